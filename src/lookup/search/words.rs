//! Cuts text into words, and folds away the differences that a search should ignore.

use std::ops::Range;

use unicode_normalization::char::{decompose_compatible, is_combining_mark};

use crate::text::is_cjk;

/// No ending is taken from a word that would then be shorter than this.
const SHORTEST_STEM: usize = 3;
/// No number has more groups of digits than this, and to look further would take time by the square of a long run.
const MOST_GROUPS: usize = 7;
/// Plural endings that are more than an `s` or a vowel, and their singulars: bureaux, journaux, Kunden, Steuern.
const PLURALS: [(&str, &str); 6] =
    [("eaux", "eau"), ("aux", "al"), ("eux", "eu"), ("en", ""), ("ern", "er"), ("eln", "el")];

/// The least piece of text that can match.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum WordKind {
    Letters,
    /// Digits, and the points, commas and apostrophes between them.
    Number,
    /// One character of a script that is written without spaces.
    Character(char),
}

/// The words of `text`, and where each stands.
pub(super) fn words(text: &str) -> impl Iterator<Item = (WordKind, Range<usize>)> {
    let mut position = 0;
    std::iter::from_fn(move || {
        let (first, start) = loop {
            let c = char_at(text, position)?;
            position += c.len_utf8();
            if c.is_alphanumeric() {
                break (c, position - c.len_utf8());
            }
        };
        let word = if digit(first).is_some() {
            let is_digit_at = |position| char_at(text, position).and_then(digit).is_some();
            while let Some(c) = char_at(text, position)
                && (digit(c).is_some() || is_separator(c) && is_digit_at(position + c.len_utf8()))
            {
                position += c.len_utf8();
            }
            WordKind::Number
        } else if is_character(first) {
            WordKind::Character(first)
        } else {
            loop {
                position += text.as_bytes()[position..].iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
                match char_at(text, position).filter(|c| !c.is_ascii()) {
                    Some(c) if c.is_alphabetic() && !is_character(c) || is_combining_mark(c) => {
                        position += c.len_utf8()
                    }
                    _ => break WordKind::Letters,
                }
            }
        };
        Some((word, start..position))
    })
}

/// Replaces `out` with `word` in lower case, with no accents and no ending that marks a plural.
pub(super) fn stem(word: &str, out: &mut String) {
    out.clear();
    if word.is_ascii() {
        out.push_str(word);
        out.make_ascii_lowercase();
    } else {
        word.chars().for_each(|c| decompose_compatible(c, |c| c.to_lowercase().for_each(|c| push_plain(c, out))));
    }
    let is_double_s = out.ends_with("ss");
    let mut replace = |ending: &str, singular: &str| {
        let fits = out.ends_with(ending) && out.len() - ending.len() + singular.len() >= SHORTEST_STEM;
        if fits {
            out.replace_range(out.len() - ending.len().., singular);
        }
        fits
    };
    _ = is_double_s || replace("s", "");
    _ = PLURALS.iter().any(|(ending, singular)| replace(ending, singular));
    // Two, so that "companies" meets "company", as "fatture" meets "fattura".
    for _ in 0..2 {
        if out.len() > SHORTEST_STEM && out.ends_with(['a', 'e', 'i', 'o', 'u', 'y']) {
            out.pop();
        }
    }
}

/// Replaces `out` with `number` as it would be written with no grouping, and with a point before any decimals.
pub(super) fn plain_number(number: &str, out: &mut String) {
    out.clear();
    let mut pieces = number.split(|c| digit(c).is_none()).peekable();
    let mut may_group = pieces.peek().is_some_and(|first| first.chars().count() <= 3 && !first.starts_with('0'));
    out.extend(pieces.next().unwrap_or("").chars().filter_map(digit));
    while let Some(piece) = pieces.next() {
        let length = piece.chars().count();
        // Lakhs and crores are grouped in twos, before a last group of three.
        let is_lakh = || length == 2 && pieces.clone().take(MOST_GROUPS).any(|later| later.len() == 3);
        may_group &= length == 3 || is_lakh();
        let is_no_cents = !may_group && piece == "00" && pieces.peek().is_none() && !out.contains('.');
        if !is_no_cents {
            out.extend((!may_group).then_some('.').into_iter().chain(piece.chars().filter_map(digit)));
        }
    }
}

/// The whole of a number that begins at `first` and has spaces between its groups, as in `1 234 567,89`.
pub(super) fn spaced_number(text: &str, first: Range<usize>) -> Option<Range<usize>> {
    let mut end = first.end;
    while first.len() <= 3
        && end - first.start < MOST_GROUPS * "000 ".len()
        && let Some(space) = char_at(text, end).filter(|&c| matches!(c, ' ' | '\u{a0}' | '\u{2009}' | '\u{202f}'))
        && let rest = &text[end + space.len_utf8()..]
        && rest.bytes().take_while(u8::is_ascii_digit).count() == 3
    {
        end += space.len_utf8() + words(rest).next()?.1.end;
    }
    (end > first.end).then_some(first.start..end)
}

#[inline]
fn char_at(text: &str, position: usize) -> Option<char> {
    match *text.as_bytes().get(position)? {
        byte @ ..0x80 => Some(byte.into()),
        _ => text[position..].chars().next(),
    }
}

#[inline]
fn digit(c: char) -> Option<char> {
    match c {
        '0'..='9' => Some(c),
        '０'..='９' => char::from_digit(c as u32 - '０' as u32, 10),
        _ => None,
    }
}

fn is_separator(c: char) -> bool {
    matches!(c, '.' | ',' | '\'' | '’' | '．')
}

fn is_character(c: char) -> bool {
    !c.is_ascii() && is_cjk(c) && !matches!(c, 'Ａ'..='ｚ')
}

/// Unicode does not take these letters apart, but people type them without their strokes and ligatures.
fn push_plain(c: char, out: &mut String) {
    match c {
        'ß' => out.push_str("ss"),
        'æ' => out.push_str("ae"),
        'œ' => out.push_str("oe"),
        'ø' => out.push('o'),
        'ł' => out.push('l'),
        'đ' => out.push('d'),
        'ı' => out.push('i'),
        'ς' => out.push('σ'),
        _ if is_combining_mark(c) => {}
        _ => out.push(c),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn folded(fold: fn(&str, &mut String), text: &str) -> String {
        let mut out = String::new();
        fold(text, &mut out);
        out
    }

    #[test]
    fn words_end_where_their_kind_does() {
        let text = "FY2022: café's (1,234.50), 7. 现金A";
        let found: Vec<_> = words(text).map(|(_, range)| &text[range]).collect();
        assert_eq!(found, ["FY", "2022", "café", "s", "1,234.50", "7", "现", "金", "A"]);
    }

    #[test]
    fn case_accents_and_plurals_fold_away() {
        let pairs = "Activities activity, taxes TAX, losses loss, fees fee, Verträge Vertrag, Rechnungen Rechnung, \
                     Steuern Steuer, journaux journal, bureaux bureau, lieux lieu, fatture fattura, condiciones condición, \
                     Straße STRASSE, ﬁlings filing, Łódź Lodz, ＥＢＩＴ ebit";
        for (one, other) in pairs.split(", ").filter_map(|pair| pair.split_once(' ')) {
            assert_eq!(folded(stem, one), folded(stem, other));
        }
        assert_ne!(folded(stem, "loss"), folded(stem, "lose"));
    }

    #[test]
    fn numbers_lose_their_grouping_and_keep_their_value() {
        for number in ["1234", "1,234", "1.234", "1'234", "1 234", "1,234.00", "１２３４"] {
            assert_eq!(folded(plain_number, number), "1234");
        }
        for (number, plain) in [
            ("1.234,56", "1234.56"),
            ("12.34", "12.34"),
            ("0.125", "0.125"),
            ("1,23,456", "123456"),
            ("4.2.1", "4.2.1"),
        ] {
            assert_eq!(folded(plain_number, number), plain);
        }
        assert_eq!(spaced_number("1 234 567,89 12", 0..1), Some(0..12));
        assert_eq!(spaced_number("31 2022", 0..2), None);
    }
}
