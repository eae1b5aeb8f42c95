//! Pictorial fonts, whose bullets and ticks reach us as letters or as private-use characters.

use super::character_sets::{DINGBATS, SYMBOL};
use super::clean::ICON;

/// Windows puts the glyph for code `n` of a symbol font at this plus `n`.
const PRIVATE_BASE: u32 = 0xf000;

// From code 32 on, with `_` where there is no character. They are the ones that Unicode 7 gave these fonts, but that
// bullets, boxes, ticks and arrows are their everyday look-alikes.
const WINGDINGS: &str = "\
    _🖉✂✁👓🕭🕮🕯☎✆✉✉📪📫📬📭🗀🗁🗎🗏🗐🗄⌛🖮🖰🖲🖳🖴🖫🖬✇✍\
    🖎✌🖏👍👎☜☞☝☟🖐☺😐☹💣🕱🏳🏱✈☼🌢❄🕆✞🕈✠✡☪☯🕉☸♈♉\
    ♊♋♌♍♎♏♐♑♒♓🙰🙵●❍■☐☐❑❒⧫⧫◆❖⬥☒⮹⌘🏵🏶🙶🙷_\
    ⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿🙢🙠🙡🙣🙞🙜🙝🙟·•\
    ▪○○○◉◎🔿▪☐🟁✦★🟋🟏🟓🟑⯐⌖⟡⯏⯑✪✰🕐🕑🕒🕓🕔🕕🕖🕗🕘\
    🕙🕚🕛⮰⮱⮲⮳⮴⮵⮶⮷🙪🙫🙕🙔🙗🙖🙐🙑🙒🙓⌫⌦⮘➢⮙⮛⮈⮊⮉⮋←\
    →↑↓🡬🡭🡯🡮←→↑↓🡼🡽🡿🡾⇦⇨⇧⇩⬄⇳⬁⬀⬃⬂🢬🢭✗✓☒☑_";
const WINGDINGS_2: &str = "\
    _🖊🖋🖌🖍✄✀☎🕽🗅☐🗇🗈🗉🗊🗋🗌🗍📋🗑🗔🖵🖶🖷🖸🖭🖯🖱🖒🖓🖘🖙\
    🖚🖛👈👉🖜🖝🖞🖟🖠🖡👆👇🖢🖣🖑✗✓☒☑☒☒⮾⮿🛇⦸🙱🙴🙲🙳‽🙹🙺\
    🙻🙦🙤🙥🙧🙚🙘🙙🙛⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿_\
    ☉🌕☽☾⸿✝🕇🕜🕝🕞🕟🕠🕡🕢🕣🕤🕥🕦🕧🙨🙩⋅●●●○○○🞉⊙⦿🞌\
    ■■■☐☐☐🞓🞔▣🞕🞖🞗🞘⬩⬥◇🞚◈🞛🞜🞝🞞⬪⬧◊🞠◖◗⯊⯋⯀⯁\
    ⬟⯂⬣⬢⯃⯄🞡🞢🞣🞤🞥🞦🞧✕✕🞪🞫🞬🞭🞮🞯🞰🞱🞲🞳🞴🞵🞶🞷🞸🞹🞺\
    🞻🞼🞽🞾🞿🟀🟂🟄🟆🟉🟊✶🟌🟎🟐🟒✹🟃🟇✯🟍🟔⯌⯍※⁂______";
const WINGDINGS_3: &str = "\
    _←→↑↓⭦⭧⭩⭨⭰⭲⭱⭳⭶⭸⭻⭽⭤⭥⭪⭬⭫⭭⭍⮠⮡⮢⮣⮤⮥⮦⮧\
    ⮐⮑⮒⮓⮀⮃⭾⭿⮄⮆⮅⮇⮏⮍⮎⮌⭮⭯⎋⌤⌃⌥␣⍽⇪⮸🢠🢡🢢🢣🢤🢥\
    🢦🢧🢨🢩🢪🢫🡐🡒🡑🡓🡔🡕🡗🡖🡘🡙▲▼△▽◀▶◁▷◣◢◤◥◂▸▴_\
    ▾▲▼◀▶⮜➤⮝⮟🠐🠒🠑🠓🠔🠖🠕🠗🠘🠚🠙🠛🠜🠞🠝🠟🠀🠂🠁🠃🠄🠆🠅\
    🠇🠈🠊🠉🠋🠠🠢🠤🠦🠨🠪🠬🢜🢝🢞🢟🠮🠰🠲🠴🠶🠸🠺🠹🠻🢘🢚🢙🢛🠼🠾🠽\
    🠿🡀🡂🡁🡃🡄🡆🡅🡇⮨⮩⮪⮫⮬⮭⮮⮯🡠🡢🡡🡣🡤🡥🡧🡦🡰🡲🡱🡳🡴🡵🡷\
    🡶🢀🢂🢁🢃🢄🢅🢇🢆🢐🢒🢑🢓🢔🢖🢕🢗_______________";
const WEBDINGS: &str = "\
    _🕷🕸🕲🕶🏆🎖🖇🗨🗩🗰🗱🌶🎗🙾🙼🗕🗖🗗◂▸▴▾⏪⏩⏮⏭⏸■●🗚🗳\
    🛠🏗🏘🏙🏚🏜🏭🏛🏠🏖🏝🛣🔍🏔👁👂🏞🏕🛤🏟🛳🕬🕫🕨🔈🎔🎕🗬🙽🗭🗪🗫\
    ⮔✔🚲☐🛡📦🛱■🚑🛈🛩🛰🟈🕴●🛥🚔🗘✗❓🛲🚇🚍⛳⦸⊖🚭🗮⏐🗯🗲_\
    🚹🚺🛉🛊🚼👽🏋⛷🏂🏌🏊🏄🏍🏎🚘🗠🛢💰🏷💳👪🗡🗢🗣✯🖄🖅🖃🖆🖹🖺🖻\
    🕵🕰🖽🖾📋🗒🗓🕮📚🗞🗟🗃🗂🖼🎭🎜🎘🎙🎧💿🎞📷🎟🎬📽📹📾📻🎚🎛📺💻\
    🖥🖦🖧🕹🎮🕻🕼📟🖁🖀🖨🖩🖿🖪🗜🔒🔓🗝📥📤🕳🌣🌤🌥🌦☁🌨🌧🌩🌪🌬🌫\
    🌜🌡🛋🛏🍽🍸🛎🛍Ⓟ♿🛆🖈🎓🗤🗥🗦🗧🛪🐿🐦🐟🐕🐈🙬🙮🙭🙯🗺🌍🌏🌎🕊";

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Symbols {
    Symbol,
    Dingbats,
    Wingdings,
    Wingdings2,
    Wingdings3,
    Webdings,
}

impl Symbols {
    /// The font that a name in lower case stands for.
    pub fn named(name: &str) -> Option<Self> {
        match name.split([',', '-']).next()?.trim_end_matches("regular") {
            "symbol" | "symbolmt" | "symbolstd" | "symbolps" | "standardsyml" => Some(Self::Symbol),
            "dingbats" | "monotypesorts" => Some(Self::Dingbats),
            "wingdings" => Some(Self::Wingdings),
            "wingdings2" => Some(Self::Wingdings2),
            "wingdings3" => Some(Self::Wingdings3),
            "webdings" => Some(Self::Webdings),
            other => other.contains("zapfdingbats").then_some(Self::Dingbats),
        }
    }

    /// The character at `code`, which is a private-use one if the font has none there.
    pub fn character(self, code: u8) -> char {
        let listed = |table: &str| table.chars().nth(code.checked_sub(b' ')?.into()).filter(|&found| found != '_');
        let known = match (self, code) {
            (_, b' ') => Some(' '),
            (Self::Symbol, _) => SYMBOL[usize::from(code)],
            (Self::Dingbats, _) => DINGBATS[usize::from(code)],
            (Self::Wingdings, _) => listed(WINGDINGS),
            (Self::Wingdings2, _) => listed(WINGDINGS_2),
            (Self::Wingdings3, _) => listed(WINGDINGS_3),
            (Self::Webdings, _) => listed(WEBDINGS),
        };
        known.or(char::from_u32(PRIVATE_BASE + u32::from(code))).unwrap_or(ICON)
    }

    /// The character of a glyph by its number in Windows' own font, for subsets that keep nothing else.
    pub fn glyph(self, glyph: u32) -> Option<char> {
        let code = match (self, u8::try_from(glyph).ok()?) {
            // A subset that has been numbered anew has only its first few.
            (Self::Dingbats, _) | (Self::Symbol, ..0x20) | (_, ..8) => return None,
            (Self::Wingdings, glyph) => wingdings_code(glyph)?,
            (_, glyph @ ..=0x61) => glyph + 29,
            (Self::Symbol, glyph) => glyph.checked_add(63)?,
            (_, glyph) => glyph.checked_add(30)?,
        };
        Some(self.character(code))
    }

    /// The code that `text` only echoes, if it is a character that this font has no glyph for.
    pub fn echoed_code(self, text: &str) -> Option<u8> {
        let character = text.parse::<char>().ok()?;
        let is_foreign = match self {
            Self::Symbol => character.is_ascii_alphabetic(),
            _ => !character.is_whitespace() && !matches!(character, '·' | '×'),
        };
        u8::try_from(character).ok().filter(|_| is_foreign)
    }
}

/// Wingdings alone keeps its glyphs in an order of its own. These are its bullets, boxes, ticks and arrows.
fn wingdings_code(glyph: u8) -> Option<u8> {
    Some(match glyph {
        0x39 => 0xfc,
        0x3b => 0xfe,
        0x79 => 0x9f,
        0x7a => 0x6c,
        0x83 => 0xa7,
        0x84 => 0x6e,
        0x85 => 0x6f,
        0x86 => 0xa8,
        0x88 => 0x72,
        0x89 => 0x71,
        0x99 => 0x76,
        0xbe => 0xd8,
        0xc5 => 0xdf,
        0xc6 => 0xe0,
        _ => return None,
    })
}

/// Whether a name in lower case is that of a font of pictures with no text.
pub(super) fn is_icon_font(name: &str) -> bool {
    const PARTS: [&str; 11] = [
        "icons", "icomoon", "awesome", "fontello", "emoji", "ornament", "dingbat", "dings", "picto", "marlett", "mdl2",
    ];
    let is_text_font = has_part(name, ["headings", "semicon", "lexicon"]);
    !is_text_font && (name.starts_with("iconfont") || has_part(name, PARTS))
}

/// Whether a font's name contains any of `parts`. A name is too short for `str::contains` to be quick.
#[inline(always)]
pub(super) fn has_part<const N: usize>(name: &str, parts: [&str; N]) -> bool {
    let name = name.as_bytes();
    (0..name.len()).any(|start| {
        parts.iter().any(|part| name[start] == part.as_bytes()[0] && name[start..].starts_with(part.as_bytes()))
    })
}

/// What `character` shows if it is a symbol font's private-use one, and otherwise itself.
pub(super) fn from_private_use(character: char, font: Option<Symbols>) -> char {
    let Some(code) = private_code(character) else { return character };
    match (font, code) {
        (Some(font), _) => font.character(code),
        // The bullets of word processors, in a font that has lost its name.
        (None, b' ' | 0xb7) => Symbols::Symbol.character(code),
        (None, 0xa7 | 0xd8 | 0xfc) => Symbols::Wingdings.character(code),
        (None, _) => character,
    }
}

/// The code that `character` stands for, if it is one of those that Windows gives the glyphs of a symbol font.
pub(super) fn private_code(character: char) -> Option<u8> {
    u8::try_from(u32::from(character).wrapping_sub(PRIVATE_BASE)).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_table_has_a_place_for_every_code() {
        assert_eq!([WINGDINGS, WINGDINGS_2, WINGDINGS_3, WEBDINGS].map(|table| table.chars().count()), [224; 4]);
    }
}
