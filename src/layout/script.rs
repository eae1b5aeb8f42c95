//! What layout needs to know about characters and words.

use super::{Sheet, Word, is_year};

/// Whether `c` belongs to a script that is written without spaces: Chinese, Japanese and their punctuation.
#[inline]
pub fn is_cjk(c: char) -> bool {
    matches!(c, '\u{2e80}'..='\u{312f}' | '\u{3190}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{fe10}'..='\u{fe4f}'
        | '\u{ff01}'..='\u{ff9f}' | '\u{20000}'..='\u{3ffff}')
}

/// Whether `c` is in the blocks of Hebrew, Arabic and their neighbours.
pub fn is_right_to_left(c: char) -> bool {
    matches!(c, '\u{0590}'..='\u{08ff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}')
}

pub fn has_right_to_left(text: &str) -> bool {
    // Their first bytes rule most pages out in one pass that the compiler vectorises.
    let may_have = text.bytes().fold(false, |found, byte| found | (0xd6..=0xe0).contains(&byte) | (byte == 0xef));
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

/// Whether `word` can only be a bullet. A dash is one where it starts a row, and a nil amount elsewhere.
pub fn is_bullet(word: &str, starts_row: bool) -> bool {
    word.parse().is_ok_and(|c: char| {
        matches!(c, '•' | '·' | '‣' | '⁃' | '∙' | '▪' | '■' | '◦' | '►' | '➢' | '❖' | '\u{e000}'..='\u{f8ff}')
            || (starts_row && matches!(c, '-' | '–' | '−' | '●' | '○' | '◆'))
    })
}

/// Whether `word` is a bullet, or numbers an item as `2.`, `(b)`, `iv)`, `[7]` and `三、` do.
pub fn is_list_marker(word: &str) -> bool {
    let mut chars = word.chars();
    if let (Some(only), None) = (chars.next(), chars.next()) {
        return matches!(
            only,
            '•' | '·' | '‣' | '⁃' | '∙' | '-' | '–' | '—' | '*' | 'o' | '§' | '→' | '⇒' | '\u{fffd}'
        ) || matches!(only, '①'..='⒛' | '■'..='➿' | '\u{e000}'..='\u{f8ff}');
    }
    let Some(label) = word.strip_suffix(['.', ')', ']', '）', '、', '．']) else { return false };
    let label = label.trim_start_matches(['(', '[', '（']);
    let all = |allowed: fn(char) -> bool| label.chars().all(allowed);
    match label.chars().count() {
        0 => false,
        1 => all(|c| c.is_ascii_alphanumeric() || "一二三四五六七八九十".contains(c)),
        2..=8 => {
            label.split('.').all(|part| (1..=2).contains(&part.len()) && part.bytes().all(|b| b.is_ascii_digit()))
                || all(|c| "ivx".contains(c))
                || all(|c| "IVX".contains(c))
                || all(|c| "一二三四五六七八九十".contains(c))
        }
        _ => false,
    }
}

/// Whether `words` are like "7", "- 7 -", "Page 7 of 12" or "第 7 页".
pub fn is_page_number(sheet: &Sheet, words: &[Word]) -> bool {
    let texts = words.iter().map(|word| sheet.text_of(word));
    let is_part = |word: &str| {
        ["page", "p.", "of"].iter().any(|label| word.eq_ignore_ascii_case(label))
            || word.chars().all(|c| c.is_ascii_digit() || matches!(c, '-' | '/' | '第' | '页' | '共'))
                && word.bytes().filter(u8::is_ascii_digit).count() <= 4
                && !is_year(word)
    };
    texts.clone().all(is_part) && texts.clone().any(|word| word.contains(|c: char| c.is_ascii_digit()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn list_markers() {
        for marker in ["•", "1.", "12)", "(a)", "(iv)", "2.3.", "[7]", "（三）", "十二、"] {
            assert!(is_list_marker(marker), "{marker}");
        }
        for word in ["1", "A", "end.", "2031.", "(1,260)", "()", "4.25"] {
            assert!(!is_list_marker(word), "{word}");
        }
    }
}
