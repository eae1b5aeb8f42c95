//! Bullets, and the numbers of items and clauses.

pub(super) const CHINESE_NUMERALS: &str = "一二三四五六七八九十";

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
        1 => all(|c| c.is_ascii_alphanumeric() || CHINESE_NUMERALS.contains(c)),
        2..=8 => {
            label.split('.').all(|part| (1..=2).contains(&part.len()) && part.bytes().all(|b| b.is_ascii_digit()))
                || all(|c| "ivx".contains(c))
                || all(|c| "IVX".contains(c))
                || all(|c| CHINESE_NUMERALS.contains(c))
        }
        _ => false,
    }
}

/// Whether `word` is a line that is typed, as `-----` is.
pub fn is_typed_rule(word: &str) -> bool {
    word.bytes().all(|byte| matches!(byte, b'-' | b'=' | b'_')) && word.len() > 1
}

/// Whether `word` is like "7", "4.2.1" or "A.3".
pub fn is_clause_number(word: &str) -> bool {
    word.len() <= if word.contains('.') { 10 } else { 2 }
        && word.chars().skip(1).all(|c| c.is_ascii_digit() || c == '.')
        && word.contains(|c: char| c.is_ascii_digit())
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
