//! Years, dates and times of day.

use super::lexicon::MONTHS;

/// Whether `word` is a year or a span of years, which heads a column more often than it fills one.
pub(super) fn is_year(word: &str) -> bool {
    matches!(word.as_bytes(), [b'1', b'9', ..] | [b'2', b'0', ..])
        && word.bytes().take_while(u8::is_ascii_digit).count() == 4
        && !matches!(word.as_bytes()[4..], [b'.' | b',', ..] | [b'-' | b'/', b'0' | b'3'..=b'9', _, b'0'..=b'9', ..])
}

/// Whether `word` is a date in figures: "2031-03-01", "01.03.31", "01.03." or "03/01".
pub fn is_numeric_date(word: &str) -> bool {
    let Some(separator) = word.chars().find(|c| !c.is_ascii_digit()).filter(|c| matches!(c, '-' | '/' | '.')) else {
        return false;
    };
    let mut lengths = word.split(separator).map(|part| part.bytes().all(|b| b.is_ascii_digit()).then_some(part.len()));
    match [(); 4].map(|()| lengths.next()) {
        [Some(Some(first)), Some(Some(month)), Some(Some(last)), None] => {
            matches!((first, month, last), (4, 1 | 2, 1 | 2) | (1 | 2, 1 | 2, 4) | (2, 2, 2))
                || matches!((separator, first, month, last), ('/', 1 | 2, 1 | 2, 2) | ('.', 2, 2, 0))
        }
        [Some(Some(2)), Some(Some(2)), None, _] => separator == '/',
        _ => false,
    }
}

/// Whether `words` name a day or a month with a word: "1 Mar", "March 1, 2031", "01-Mar-31" or "3月1日".
pub(super) fn is_spelt_date<'a>(words: impl Iterator<Item = &'a str>) -> bool {
    let (mut numbers, mut months) = (0, 0);
    for word in words {
        months += usize::from(word.contains('月'));
        for part in word.split(['-', '/', '.', ',', '年', '月', '日']).filter(|part| !part.is_empty()) {
            if matches!(part.len(), 1 | 2 | 4) && part.bytes().all(|byte| byte.is_ascii_digit()) {
                numbers += 1;
            } else if part.len() >= 3 && MONTHS.has_beginning(part) {
                months += 1;
            } else {
                return false;
            }
        }
    }
    months == 1 && (1..=3).contains(&numbers)
}

/// Whether `word` is like "09:15" or "18:40:11".
pub(super) fn is_time(word: &str) -> bool {
    matches!(word.as_bytes(), [b'0'..=b'2', b'0'..=b'9', b':', b'0'..=b'5', b'0'..=b'9', ..])
}

/// Whether `head` ends and `tail` begins a date in figures that a line break has cut in two.
pub fn is_broken_date(head: &str, tail: &str) -> bool {
    let is_part = |c: char| c.is_ascii_digit() || matches!(c, '-' | '/');
    let head = &head[head.trim_end_matches(is_part).len()..];
    let tail = &tail[..tail.len() - tail.trim_start_matches(is_part).len()];
    head.len() + tail.len() == "2031-03-01".len()
        && !(head.is_empty() || tail.is_empty())
        && is_numeric_date(&[head, tail].concat())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_date_is_mended_and_a_negative_number_is_not() {
        assert!(is_broken_date("2024-03-", "01至2025") && is_broken_date("至2025", "-02-28"));
        assert!(!is_broken_date("2025", "-12") && !is_broken_date("125.50-", "88.00"));
    }
}
