//! What the wording of a line gives away.

use super::amount::is_money;
use super::date::is_year;
use super::lexicon::{
    CONNECTORS, CONTINUED, FIGURE_LABELS, NOTE_LABELS, PAGE_WORDS, SIGNATURE_LABELS, TABLE_LABELS, UNIT_PHRASES,
};
use super::marker::CHINESE_NUMERALS;

/// Whether `text` ends as a sentence or a clause does.
pub fn ends_sentence(text: &str) -> bool {
    text.ends_with(['.', ':', ';', '?', '!', '。', '：', '；', '？', '！'])
}

pub fn ends_in_colon(text: &str) -> bool {
    text.ends_with([':', '：'])
}

/// Whether a line that ends in `word` has to go on.
pub fn is_unfinished(word: &str) -> bool {
    let is_hyphenated = word.strip_suffix(['-', '/']).is_some_and(|stem| stem.ends_with(char::is_alphabetic));
    is_hyphenated
        || (word.len() > 1 && word.ends_with([',', '，', '、']))
        || word.len() <= 6 && CONNECTORS.has_exactly(word)
}

/// Whether a line break has parted `head` from `tail` at a hyphen inside a word or a code: not "pre-" from "and",
/// and not an amount's trailing minus from anything.
pub fn is_broken_at_hyphen(head: &str, tail: &str) -> bool {
    let Some(stem) = head.strip_suffix('-').filter(|stem| stem.ends_with(char::is_alphanumeric)) else { return false };
    tail.starts_with(char::is_alphanumeric) && !CONNECTORS.has_exactly(tail) && !is_money(stem) && !is_money(tail)
}

/// What a numbered title names.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Title {
    Table,
    Figure,
}

/// What `line` is the title of, if it begins as "Table 3", "Exhibit A-1", "Fig. 2" and "表 2" do. Its first two words
/// are enough.
pub fn title_of(line: &str) -> Option<Title> {
    let (title, rest) = match TABLE_LABELS.after(line) {
        Some(rest) => (Title::Table, rest),
        None => (Title::Figure, FIGURE_LABELS.after(line)?),
    };
    let number = rest.trim_start().split([' ', ':', '：']).next()?;
    let is_roman = !number.is_empty() && number.chars().all(|c| "IVX.".contains(c) || CHINESE_NUMERALS.contains(c));
    (is_roman || number.chars().take(5).any(|c| c.is_ascii_digit())).then_some(title)
}

/// Whether `word` may be the first of a numbered title, which is quicker to tell than whether it is.
pub fn may_begin_title(word: &str) -> bool {
    TABLE_LABELS.after(word).or_else(|| FIGURE_LABELS.after(word)).is_some()
}

/// Whether `line` says what a table's amounts are in.
pub fn is_unit_line(line: &str) -> bool {
    const LONGEST_BYTES: usize = 140;
    const LATEST_START: usize = 48;
    let begins_word = |&start: &usize| start == 0 || !line.as_bytes()[start - 1].is_ascii_alphabetic();
    let starts = (0..line.len().min(LATEST_START)).filter(begins_word);
    line.len() < LONGEST_BYTES
        && starts.filter_map(|start| line.get(start..)).any(|rest| UNIT_PHRASES.after(rest).is_some())
}

/// Whether `line` begins a note under a table.
pub fn is_note(line: &str) -> bool {
    let line = line.trim_start_matches(['(', '（']);
    !line.starts_with(char::is_lowercase) && NOTE_LABELS.after(line).is_some()
}

/// The runs of letters in `text`.
fn letters(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty())
}

/// Whether `words` are like "7", "- 7 -", "Seite 7 von 12" or "第 7 页".
pub fn is_page_number<'a>(mut words: impl Iterator<Item = &'a str> + Clone) -> bool {
    let is_part = |word: &str| {
        let has_only_dashes = word.chars().all(|c| c.is_alphanumeric() || "-–/:：".contains(c));
        letters(word).all(|word| PAGE_WORDS.has(word))
            && (has_only_dashes || word.starts_with(char::is_alphabetic))
            && word.bytes().filter(u8::is_ascii_digit).count() <= 4
            && !is_year(word)
    };
    words.clone().all(is_part) && words.any(|word| word.contains(|c: char| c.is_ascii_digit()))
}

/// Whether two texts are the same but for their page numbers, as a letterhead is on each page.
pub fn reads_alike(one: &str, other: &str) -> bool {
    let first_difference = one.bytes().zip(other.bytes()).find(|(a, b)| a != b);
    first_difference.is_none_or(|(a, b)| a.is_ascii_digit() || b.is_ascii_digit())
        && (one == other || without_page_number(one) == without_page_number(other))
}

/// `text` without the numbers that follow a word for "page".
fn without_page_number(text: &str) -> String {
    let is_digit = |c: char| c.is_ascii_digit();
    let (mut kept, mut rest) = (String::with_capacity(text.len()), text);
    while !rest.is_empty() {
        let (words, after) = rest.split_at(rest.bytes().position(|byte| byte.is_ascii_digit()).unwrap_or(rest.len()));
        let number;
        (number, rest) = after.split_at(after.len() - after.trim_start_matches(is_digit).len());
        let last_word = letters(words).next_back().unwrap_or_default();
        let counts_pages = PAGE_WORDS.has(last_word) || last_word.ends_with('第');
        kept.extend([words, if counts_pages && number.len() < 4 { "" } else { number }]);
    }
    kept
}

/// Whether `line` says that something goes on over the page.
pub fn says_continued(line: &str) -> bool {
    letters(line).any(|word| CONTINUED.has(word))
}

/// Whether `word` labels a line where someone signs, as "By:" and "Title:" do.
pub fn is_signature_label(word: &str) -> bool {
    SIGNATURE_LABELS.has(word.trim_end_matches([':', '：']))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn titles_have_a_label_and_a_number() {
        for title in ["Table 3: Output", "TABLE IV", "Exhibit A-1. Fees", "表2 资产", "Tabelle 7"] {
            assert_eq!(title_of(title), Some(Title::Table), "{title}");
        }
        assert_eq!(title_of("Fig. 2"), Some(Title::Figure));
        for other in ["Table of contents", "Tables", "表决结果", "Table"] {
            assert_eq!(title_of(other), None, "{other}");
        }
    }

    #[test]
    fn page_numbers() {
        for line in ["7", "- 7 -", "Page 7 of 12", "Seite 1 von 2", "p. 4", "第7页"] {
            assert!(is_page_number(line.split(' ')), "{line}");
        }
        for line in ["2031", "Page", "7 days", "12.50"] {
            assert!(!is_page_number(line.split(' ')), "{line}");
        }
    }
}
