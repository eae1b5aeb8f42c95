//! Writing systems, and the raised, lowered and combining forms of characters.

/// Whether `c` belongs to a script that is written without spaces: Chinese, Japanese and their punctuation.
#[inline]
pub fn is_cjk(c: char) -> bool {
    matches!(c, '\u{2e80}'..='\u{312f}' | '\u{3190}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{fe10}'..='\u{fe4f}'
        | '\u{ff01}'..='\u{ff9f}' | '\u{20000}'..='\u{3ffff}')
}

/// Whether `c` is alphabetic. The standard library takes ten times as long to say so of a Chinese character.
#[inline]
pub fn is_letter(c: char) -> bool {
    matches!(c, '\u{4e00}'..='\u{9fff}') || c.is_alphabetic()
}

/// Whether `c` is in the blocks of Hebrew, Arabic and their neighbours.
pub fn is_right_to_left(c: char) -> bool {
    matches!(c, '\u{0590}'..='\u{08ff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}')
}

pub fn has_right_to_left(text: &str) -> bool {
    // Their first two bytes rule most pages out in one pass that the compiler vectorises.
    let pairs = text.as_bytes().iter().zip(text.as_bytes().get(1..).unwrap_or_default());
    let may_have = pairs.fold(false, |found, (first, second)| {
        found | (0xd6..=0xe0).contains(first) | (*first == 0xef) & (0xac..=0xbb).contains(second)
    });
    may_have && text.contains(is_right_to_left)
}

/// The superscript form of a character of a number.
pub fn superscript(c: char) -> Option<char> {
    match c {
        '0'..='9' => "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(c as usize - '0' as usize),
        '+' => Some('⁺'),
        '-' | '−' | '–' => Some('⁻'),
        '(' => Some('⁽'),
        ')' => Some('⁾'),
        _ => None,
    }
}

pub fn subscript(c: char) -> Option<char> {
    c.to_digit(10).and_then(|digit| char::from_u32('₀' as u32 + digit))
}

/// The combining form of an accent that was painted as a glyph of its own, as TeX does.
pub fn combining_accent(c: char) -> Option<char> {
    Some(match c {
        '`' => '\u{300}',
        '´' => '\u{301}',
        'ˆ' => '\u{302}',
        '˜' => '\u{303}',
        '¯' | 'ˉ' => '\u{304}',
        '˘' => '\u{306}',
        '˙' => '\u{307}',
        '¨' => '\u{308}',
        '˚' => '\u{30a}',
        '˝' => '\u{30b}',
        'ˇ' => '\u{30c}',
        '¸' => '\u{327}',
        '˛' => '\u{328}',
        _ => return None,
    })
}
