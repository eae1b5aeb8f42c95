//! What the words of a short text say about its being a title.

use crate::bytewise::words;
use crate::text::{ends_in_colon, ends_sentence, is_cjk, is_letter, is_unfinished};

/// No title is longer, in bytes.
const LONGEST_TITLE: usize = 220;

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

/// How many characters of each kind a text has.
#[derive(Default)]
struct CharacterCounts {
    capitals: usize,
    small: usize,
    cjk: usize,
    /// Letters of any other script.
    caseless: usize,
    /// A sign of a formula or an address counts as many digits do.
    symbols: usize,
    has_inner_stop: bool,
    has_inner_colon: bool,
}

impl CharacterCounts {
    #[inline(always)]
    fn add(&mut self, c: char) {
        self.small += usize::from(c.is_ascii_lowercase());
        self.capitals += usize::from(c.is_ascii_uppercase());
        if !c.is_ascii_alphabetic() {
            self.add_other(c);
        }
    }

    fn add_other(&mut self, c: char) {
        match c {
            '0'..='9' => self.symbols += 1,
            '=' | '@' | '<' | '>' | '{' | '}' | '_' | '|' | '©' | '□' | '←'..='⋿' => self.symbols += 8,
            ':' | '：' => self.has_inner_colon = true,
            '，' | '；' | '。' => self.has_inner_stop = true,
            // CJK punctuation comes first, since it is among the characters of that script.
            '\0'..='¿' | '\u{3000}'..='\u{303f}' | '\u{ff00}'..='\u{ff20}' => {}
            _ if is_cjk(c) => self.cjk += 1,
            _ if c.is_lowercase() => self.small += 1,
            _ if c.is_uppercase() => self.capitals += 1,
            _ => self.caseless += usize::from(c.is_alphabetic()),
        }
    }

    fn spaced_letters(&self) -> usize {
        self.capitals + self.small + self.caseless
    }
}

impl Wording {
    /// `None` if `text` is too long for a title.
    pub fn of(text: &str) -> Option<Self> {
        let text = without_note_mark(Some(text).filter(|text| text.len() <= LONGEST_TITLE)?).trim();
        let inside = text.trim_end_matches([':', '：', '。']);
        let (mut tally, mut wording) = (CharacterCounts::default(), Self::default());
        let (mut long_small_words, mut after_stop) = (0, false);
        for (index, word) in words(inside).enumerate() {
            let (letters, capitals, small) = (tally.spaced_letters(), tally.capitals, tally.small);
            word.chars().for_each(|c| tally.add(c));
            let is_small = tally.capitals == capitals && tally.small > small && word.starts_with(is_letter);
            wording.words += usize::from(tally.spaced_letters() > letters);
            wording.starts_small |= index == 0 && is_small && tally.cjk == 0;
            long_small_words +=
                usize::from(is_small && word.len() > 3 && (long_small_words > 2 || !is_unfinished(word)));
            tally.has_inner_stop |= after_stop;
            // Shorter words with a stop are abbreviations.
            after_stop = tally.small - small > 4 && word.ends_with('.');
        }
        let is_cased = tally.capitals > 0 && tally.cjk == 0;
        let is_address = tally.has_inner_colon && text.contains("://") || text.starts_with("www.");
        Some(Self {
            words: wording.words + tally.cjk.div_ceil(2),
            is_capitals: is_cased && tally.capitals >= 4 && tally.small * 8 <= tally.capitals,
            is_title_case: is_cased && !wording.starts_small && long_small_words * 7 <= wording.words,
            ends_with_stop: text.ends_with(['.', '。', '!']),
            ends_with_colon: ends_in_colon(text),
            breaks_off: text.ends_with([',', ';', '，', '；', '、']),
            has_inner_stop: tally.has_inner_stop,
            has_inner_colon: tally.has_inner_colon,
            is_symbolic: is_address
                || !text.is_empty() && 3 * tally.symbols.max(1) > 2 * tally.spaced_letters() + 6 * tally.cjk,
            is_bracketed: text.starts_with(['(', '（', '[']) && text.ends_with([')', '）', ']']),
            ..wording
        })
    }
}

/// `text` without a final `²` or `(²)`.
fn without_note_mark(text: &str) -> &str {
    let bracketed = text.strip_suffix(')').and_then(|open| open.trim_end_matches(is_note_mark).strip_suffix('('));
    bracketed.unwrap_or_else(|| text.trim_end_matches(is_note_mark))
}

/// The first word of `text` and its last.
pub fn outer_words(text: &str) -> [&str; 2] {
    [words(text).next(), text.split_ascii_whitespace().next_back()].map(Option::unwrap_or_default)
}

pub fn is_note_mark(c: char) -> bool {
    matches!(c, '⁰'..='⁹' | '¹' | '²' | '³' | '⁽' | '⁾' | '*' | '∗' | '†' | '‡')
}

/// Whether `text` ends as a sentence does, perhaps inside quotes or brackets, or before the mark of a note.
pub fn is_finished(text: &str) -> bool {
    let text = text.trim_end_matches(|c| is_note_mark(c) || matches!(c, '"' | '\'' | '”' | '’' | ')' | '）' | '」'));
    ends_sentence(text)
}
