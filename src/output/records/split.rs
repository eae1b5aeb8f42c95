//! Where to end a piece of a text that is too long for one record.

use crate::text::{ends_sentence, is_cjk};

const CLOSERS: [char; 9] = ['"', '\'', '”', '’', '»', ')', '）', '」', '』'];

/// What ends at a place between two characters, from the worst place to split to the best.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Pause {
    InNumber,
    InWord,
    Word,
    Clause,
    Sentence,
    /// Only code has lines.
    Line,
}

/// The length in bytes of the best piece of at most `most` characters that `text` begins with, and what ends there.
pub(super) fn best_piece(text: &str, most: usize) -> (usize, Pause) {
    let Some((limit, _)) = text.char_indices().nth(most) else { return (text.len(), Pause::Line) };
    let enough = if text[..limit].contains('\n') { Pause::Line } else { Pause::Sentence };
    let mut best = (limit, Pause::InNumber);
    for end in text[..limit].char_indices().rev().map(|(start, c)| start + c.len_utf8()) {
        let pause = pause_between(&text[..end], &text[end..]);
        if pause > best.1 {
            best = (end, pause);
        }
        if pause >= enough {
            break;
        }
    }
    best
}

fn pause_between(before: &str, after: &str) -> Pause {
    let is_spaced = after.starts_with(' ');
    let next = after.strip_prefix(' ').unwrap_or(after);
    let is_in_number = |c: char| c.is_ascii_digit() || !is_spaced && ".,'’-−($€£¥%)".contains(c);
    if after.starts_with('\n') {
        Pause::Line
    } else if before.ends_with(is_in_number) && next.starts_with(is_in_number) {
        // Thousands may be set apart by spaces.
        Pause::InNumber
    } else if !(is_spaced || before.trim_end_matches(CLOSERS).ends_with(is_cjk) && !after.starts_with(CLOSERS)) {
        Pause::InWord
    } else {
        pause_after_word(before.trim_end_matches(CLOSERS), next)
    }
}

fn pause_after_word(before: &str, next: &str) -> Pause {
    if !ends_sentence(before) {
        return if before.ends_with([',', '，', '、']) && !next.starts_with(char::is_numeric) {
            Pause::Clause
        } else {
            Pause::Word
        };
    }
    let goes_on = before.ends_with([':', ';', '：', '；']) || next.starts_with(char::is_lowercase);
    match before.strip_suffix('.').is_some_and(ends_in_abbreviation) {
        true => Pause::Word,
        false if goes_on => Pause::Clause,
        false => Pause::Sentence,
    }
}

/// Whether the last word is like `Mr`, `No`, `J` or `U.S`. To take a word for one only costs a place to split.
fn ends_in_abbreviation(text: &str) -> bool {
    const LONGEST: usize = 3;
    let letters = text.chars().rev().take(LONGEST + 1).take_while(char::is_ascii_alphabetic).count();
    let word = &text[text.len() - letters..];
    letters == 1 || (letters <= LONGEST && word.starts_with(char::is_uppercase) && word.ends_with(char::is_lowercase))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The best piece that ends at the bar or before it.
    fn piece(text: &str) -> String {
        let most = text.chars().position(|c| c == '|').unwrap();
        let text = text.replace('|', "");
        text[..best_piece(&text, most).0].into()
    }

    #[test]
    fn a_piece_ends_at_the_best_pause() {
        for (text, expected) in [
            ("It is so. It is due; pay it| now.", "It is so."),
            ("He said “go.” Then Mr. Li of the U.S. Bank paid No. 5| too.", "He said “go.”"),
            ("It is due; pay approx. ten| now", "It is due; pay approx."),
            ("It is due, and| more", "It is due,"),
            ("The sum of 1 234 5|67,89 is due", "The sum of"),
            ("他说：“好。”然后付款，共|计", "他说：“好。”"),
            ("合计金额为1,234.|56元", "合计金额为"),
            ("x=1,234.|56", "x="),
            ("let a = 1;\nlet b = 2. Or| 3", "let a = 1;"),
            ("abcd|ef", "abcd"),
        ] {
            assert_eq!(piece(text), expected);
        }
    }
}
