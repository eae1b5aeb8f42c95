//! Turns the characters that fonts give into those that people type.
//!
//! Only forms that exist for typesetting are replaced. Superscripts, fractions and full-width forms stay, because
//! their compatibility decompositions would change numbers.

use unicode_normalization::UnicodeNormalization;

use crate::pdf::is_invisible;

/// What is written for a picture in a font, such as a telephone, that has no character of its own.
pub const ICON: char = '\u{fffc}';
/// A code that nothing explains is added to this, the last plane of private use, so that such codes can be told apart.
pub const FIRST_UNMAPPED: char = '\u{100000}';

/// The ideograph for each radical from U+2E80, or the radical itself if it is only ever part of one.
const RADICALS: &str = "\
    ⺀⺁乛乚乙亻冂几刀刂卜㔾小小兀尣尢𡯂巳幺彑彐忄心扌攵⺚旡日月歺\
    母民氵氺灬爫爫丬牛犭王𤴔目示礻竹糹纟罓罒㓁冗𦉫羊𦍌𦍋耂肀聿肉𦥑艹\
    艹艹虎衤覀西见角𧢲讠贝𧾷车辶辶辶邑钅長镸长门𨸏阝雨青韦页风飞食𩙿\
    飠饣𩠐马骨鬼鱼鸟卤麦黄黾斉齐歯齿竜龙龜亀龟";

/// The ornaments and the parts of tall signs that Adobe put from U+F8D7.
const SIGN_PIECES: &str = "❨❩❪❫❬❭❮❯❰❱❲❳❴❵‾⏐⎯®©™⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪⎮⎞⎟⎠⎤⎥⎦⎫⎬⎭";

/// Appends `text` to `out`, cleaned as a `Meaning` is. For text that comes from no font, such as
/// ActualText.
pub fn clean(text: &str, out: &mut impl Extend<char>) {
    text.chars().for_each(|character| push(character, out));
}

pub(super) fn push(character: char, out: &mut impl Extend<char>) {
    let from = |table: &str, first: char| table.chars().nth(character as usize - first as usize);
    match character {
        ' '..='~' => out.extend([character]),
        _ if character.is_whitespace() => out.extend([' ']),
        _ if character.is_control() || is_invisible(character) => {}
        // A soft hyphen that has a glyph is being shown.
        '\u{ad}' => out.extend(['-']),
        '\u{2e80}'..='\u{2ef3}' => out.extend(from(RADICALS, '\u{2e80}')),
        // These two decompose to older forms than the simplified Chinese fonts that give them draw.
        '\u{2f3e}' => out.extend(['户']),
        '\u{2fad}' => out.extend(['青']),
        // Kangxi radicals, ligatures, and the positional forms of Arabic, whose lone marks decompose with a space.
        '\u{2f00}'..='\u{2fd5}' | '\u{fb00}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}' => {
            out.extend([character].into_iter().nfkc().skip_while(|&part| part == ' '));
        }
        // Adobe's private use: old-style digits and small capitals, then odds and ends.
        '\u{f721}'..='\u{f77a}' | '\u{f7a1}'..='\u{f7ff}' => out.extend([char::from(character as u8)]),
        '\u{f6be}' => out.extend(['ȷ']),
        '\u{f6d9}' => out.extend(['©']),
        '\u{f6da}' => out.extend(['®']),
        '\u{f6db}' => out.extend(['™']),
        '\u{f6dc}' => out.extend(['1']),
        '\u{f8d7}'..='\u{f8fe}' => out.extend(from(SIGN_PIECES, '\u{f8d7}')),
        _ => out.extend([character]),
    }
}

/// Whether `character` is what producers write for a glyph whose meaning they do not know.
pub(super) fn is_placeholder(character: char) -> bool {
    matches!(character, '\u{fffd}'..='\u{ffff}') || character.is_control() && !character.is_whitespace()
}

/// Whether `character` means whatever its font draws for it, and so nothing to us.
pub fn is_private_use(character: char) -> bool {
    matches!(character, '\u{e000}'..='\u{f8ff}' | '\u{f0000}'..)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cleaned(text: &str) -> String {
        let mut out = Vec::new();
        clean(text, &mut out);
        out.into_iter().collect()
    }

    #[test]
    fn typesetting_forms_become_plain_text() {
        assert_eq!(cleaned("o\u{fb03}ce\u{a0}co\u{ad}op\u{200b}\u{7}\u{f731}\u{f732}"), "office co-op12");
        assert_eq!(cleaned("\u{fefb}\u{fe91}\u{fe76}"), "\u{644}\u{627}\u{628}\u{64e}");
        assert_eq!(cleaned("\u{2f24}\u{2e9f}\u{2ea0}\u{2ec4}\u{2ed3}\u{2ed8}\u{2ee2}\u{2ef3}"), "大母民西长青马龟");
        assert_eq!(cleaned("账\u{2f3e}"), "账户");
    }

    #[test]
    fn numbers_never_change() {
        assert_eq!(cleaned("10² 1½ １２，３４ −5 ①"), "10² 1½ １２，３４ −5 ①");
    }
}
