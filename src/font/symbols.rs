//! Pictorial fonts, whose bullets and ticks reach us as letters or as private-use characters.

/// Windows puts the glyph for code `n` of a symbol font at this plus `n`.
const PRIVATE_BASE: u32 = 0xf000;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Symbols {
    Symbol,
    Dingbats,
    Wingdings,
    Wingdings2,
}

impl Symbols {
    /// The font that a name in lower case stands for.
    pub fn named(name: &str) -> Option<Self> {
        match name.split([',', '-']).next()? {
            "symbol" | "symbolmt" | "standardsyml" => Some(Self::Symbol),
            "zapfdingbats" | "zapfdingbatsitc" | "dingbats" => Some(Self::Dingbats),
            "wingdings" => Some(Self::Wingdings),
            "wingdings2" => Some(Self::Wingdings2),
            _ => None,
        }
    }

    /// The character at `code`, which is a private-use one if we know of no better.
    pub fn character(self, code: u8) -> char {
        let known = match (self, code) {
            (_, b' ') => Some(' '),
            (Self::Symbol, _) => pdf_encoding::SYMBOL.get(code),
            (Self::Dingbats, _) => pdf_encoding::ZDINGBAT.get(code),
            (Self::Wingdings, _) => wingding(code),
            (Self::Wingdings2, _) => wingding2(code),
        };
        known.or(char::from_u32(PRIVATE_BASE + u32::from(code))).unwrap_or_default()
    }

    /// The bullets and ticks of Windows' own fonts by glyph number, for subsets that keep nothing else.
    pub fn glyph(self, glyph: u32) -> Option<char> {
        let code = match (self, glyph) {
            (Self::Symbol, 0x78) => 0xb7,
            (Self::Wingdings, 0x39) => 0xfc,
            (Self::Wingdings, 0x3b) => 0xfe,
            (Self::Wingdings, 0x7a) => 0x6c,
            (Self::Wingdings, 0x83) => 0xa7,
            (Self::Wingdings, 0x84) => 0x6e,
            (Self::Wingdings, 0x89) => 0x71,
            (Self::Wingdings, 0x99) => 0x76,
            (Self::Wingdings, 0xbe) => 0xd8,
            _ => return None,
        };
        Some(self.character(code))
    }
}

/// What `character` shows if it is a symbol font's private-use one, and otherwise itself.
pub(super) fn from_private_use(character: char, font: Option<Symbols>) -> char {
    let Ok(code) = u8::try_from(u32::from(character).wrapping_sub(PRIVATE_BASE)) else { return character };
    match (font, code) {
        (Some(font), _) => font.character(code),
        // The bullets of word processors, in a font that has lost its name.
        (None, b' ' | 0xb7) => Symbols::Symbol.character(code),
        (None, 0xa7 | 0xd8 | 0xfc) => Symbols::Wingdings.character(code),
        (None, _) => character,
    }
}

fn wingding(code: u8) -> Option<char> {
    Some(match code {
        0x22 => '✂',
        0x28 => '☎',
        0x2a | 0x2b => '✉',
        0x3f => '✍',
        0x45 => '☜',
        0x46 => '☞',
        0x4a => '☺',
        0x4c => '☹',
        0x6c => '●',
        0x6d => '❍',
        0x6e => '■',
        0x6f | 0x70 | 0xa8 => '☐',
        0x71 => '❑',
        0x72 => '❒',
        0x73 | 0x74 => '⧫',
        0x75 => '◆',
        0x76 => '❖',
        0x77 => '⬥',
        0x78 | 0xfd => '☒',
        0x81..=0x8a => char::from_u32(u32::from('①') + u32::from(code - 0x81))?,
        0x8c..=0x95 => char::from_u32(u32::from('❶') + u32::from(code - 0x8c))?,
        0x9e => '·',
        0x9f => '•',
        0xa0 | 0xa7 => '▪',
        0xa1..=0xa3 => '○',
        0xa4 => '◉',
        0xa5 => '◎',
        0xaa => '✦',
        0xab => '★',
        0xb2 => '⟡',
        0xd8 => '➢',
        0xdf | 0xe7 => '←',
        0xe0 | 0xe8 => '→',
        0xe1 | 0xe9 => '↑',
        0xe2 | 0xea => '↓',
        0xef => '⇦',
        0xf0 => '⇨',
        0xfb => '✗',
        0xfc => '✓',
        0xfe => '☑',
        _ => return None,
    })
}

fn wingding2(code: u8) -> Option<char> {
    Some(match code {
        0x4f => '✗',
        0x50 => '✓',
        0x51 | 0x53 | 0x54 => '☒',
        0x52 => '☑',
        0x96..=0x98 => '●',
        0x99..=0x9b => '○',
        0xa0..=0xa2 => '■',
        0x2a | 0xa3..=0xa5 => '☐',
        _ => return None,
    })
}
