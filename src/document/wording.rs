//! What the words of a short text say about its being a title.

use crate::text::{ends_sentence, is_cjk, is_unfinished};

/// No title is longer, in bytes.
const LONGEST_TITLE: usize = 240;

/// How a short text is worded, apart from the number with which it begins.
#[derive(Debug, Clone, Copy, Default)]
pub struct Wording {
    /// Two CJK characters count as one.
    pub words: usize,
    pub is_capitals: bool,
    /// Whether all its longer words begin with a capital.
    pub is_title_case: bool,
    pub starts_small: bool,
    pub ends_with_stop: bool,
    pub ends_with_colon: bool,
    /// Whether it ends with a comma or the like.
    pub breaks_off: bool,
    /// Whether a sentence or a clause ends inside it.
    pub has_inner_stop: bool,
    /// Whether it names a value, as "Date: 3 May" does.
    pub has_inner_colon: bool,
    /// Whether digits and symbols make up much of it, as in a date, an address or a formula.
    pub is_symbolic: bool,
    pub is_bracketed: bool,
}

impl Wording {
    /// `None` if `text` is too long for a title.
    pub fn of(text: &str) -> Option<Self> {
        let text = text.trim_end_matches(|c| is_note_mark(c) || c == ' ');
        let text = text
            .strip_suffix(')')
            .map_or(text, |open| open.trim_end_matches(is_note_mark).strip_suffix('(').unwrap_or(text));
        let text = Some(text.trim()).filter(|text| text.len() <= LONGEST_TITLE)?;
        let (mut capitals, mut small, mut others, mut cjk, mut symbols) = (0, 0, 0, 0, 0);
        for c in text.chars() {
            match c {
                _ if c.is_lowercase() => small += 1,
                _ if c.is_uppercase() => capitals += 1,
                _ if c.is_alphabetic() => *(if is_cjk(c) { &mut cjk } else { &mut others }) += 1,
                '0'..='9' => symbols += 1,
                '=' | '@' | '<' | '>' | '{' | '}' | '_' | '|' | '©' | '□' | '←'..='⋿' => symbols += 8,
                _ => {}
            }
        }
        let (mut words, mut long_small_words, mut has_inner_stop) = (0, 0, text.contains(['，', '；']));
        let mut after_stop = false;
        let is_small = |word: &str| word.starts_with(char::is_lowercase) && !word.contains(char::is_uppercase);
        for word in text.split(' ') {
            words += usize::from(word.contains(|c: char| c.is_alphabetic() && !is_cjk(c)));
            long_small_words += usize::from(word.len() > 3 && is_small(word) && !is_unfinished(word));
            has_inner_stop |= after_stop;
            after_stop =
                word.len() > 5 && word.strip_suffix('.').is_some_and(|word| word.ends_with(char::is_lowercase));
        }
        let starts_small = text.split(' ').next().is_some_and(is_small);
        let inside = text.trim_end_matches([':', '：', '。']);
        Some(Self {
            words: words + usize::div_ceil(cjk, 2),
            is_capitals: capitals >= 4 && small * 8 <= capitals && cjk == 0,
            is_title_case: capitals > 0 && cjk == 0 && !starts_small && long_small_words * 7 <= words,
            starts_small,
            ends_with_stop: text.ends_with(['.', '。', '!']),
            ends_with_colon: text.ends_with([':', '：']),
            breaks_off: text.ends_with([',', ';', '，', '；', '、']),
            has_inner_stop: has_inner_stop || inside.contains('。'),
            has_inner_colon: inside.contains([':', '：']),
            is_symbolic: (3 * symbols).max(3) > 2 * (capitals + small + others + 3 * cjk) && !text.is_empty()
                || text.contains("://")
                || text.contains("www."),
            is_bracketed: text.starts_with(['(', '（', '[']) && text.ends_with([')', '）', ']']),
        })
    }
}

pub fn is_note_mark(c: char) -> bool {
    matches!(c, '⁰'..='⁹' | '¹' | '²' | '³' | '⁽' | '⁾' | '*' | '∗' | '†' | '‡')
}

/// Whether `text` ends as a sentence does, perhaps inside quotes or brackets, or before the mark of a note.
pub fn is_finished(text: &str) -> bool {
    let text = text.trim_end_matches(|c| is_note_mark(c) || matches!(c, '"' | '\'' | '”' | '’' | ')' | '）' | '」'));
    ends_sentence(text)
}
