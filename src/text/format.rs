//! How the numbers of one table are written. `1,234` alone has two readings, and its neighbours tell which holds.

use super::amount::{Amount, DecimalMark, Reading, is_dash};

/// A bare row of this many digits is no amount in a table that groups its thousands.
const SHORTEST_CODE: usize = 5;
/// A bare row of this many is more often a reference number than an amount.
const SHORTEST_REFERENCE: usize = 7;
/// Account and card numbers are the only codes long enough to be wrapped.
const SHORTEST_WRAPPED_CODE: usize = 9;

/// What the numbers of a table have in common.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct NumberFormat {
    /// How many can be read only with a decimal point, and only with a decimal comma.
    votes: [usize; 2],
    is_grouped: bool,
    has_cents: bool,
}

impl NumberFormat {
    /// The format of those of `texts` that are amounts.
    pub fn of<'a>(texts: impl IntoIterator<Item = &'a str>) -> Self {
        let mut format = Self::default();
        for amount in texts.into_iter().filter_map(Amount::parse) {
            let (mark, reading) = match DecimalMark::BOTH.map(|mark| amount.read(mark)) {
                [Some(reading), None] => (Some(DecimalMark::Point), reading),
                [None, Some(reading)] => (Some(DecimalMark::Comma), reading),
                // Nobody prices in thousandths of a dollar or a pound with a comma.
                [Some(reading), Some(_)] => {
                    let is_english = reading.units.contains(',') && amount.prefix.contains(['$', '£', '¥', '￥']);
                    (is_english.then_some(DecimalMark::Point), reading)
                }
                [None, None] => continue,
            };
            mark.into_iter().for_each(|mark| format.votes[mark as usize] += 1);
            format.is_grouped |= reading.is_grouped();
            format.has_cents |= reading.fraction.len() == 2;
        }
        format
    }

    /// `text` as a plain decimal such as `-1234.56`, if it is one amount and there is no doubt about its separators.
    pub fn value(self, text: &str) -> Option<String> {
        let amount = Amount::parse(text)?;
        let is_used = |mark: DecimalMark| self.votes[mark as usize] > 0;
        let reading = match DecimalMark::BOTH.map(|mark| amount.read(mark)) {
            [Some(point), Some(comma)] if point.fraction != comma.fraction => match DecimalMark::BOTH.map(is_used) {
                [true, false] => point,
                [false, true] => comma,
                _ => return None,
            },
            [point, comma] => point.or(comma)?,
        };
        if Self::has_leading_zero(text) || self.is_code(text, SHORTEST_CODE) || self.has_cents && is_reference(text) {
            return None;
        }
        let mut value = String::with_capacity(amount.digits.len() + 2);
        value.extend((amount.is_negative && amount.digits.contains(|c| matches!(c, '1'..='9'))).then_some('-'));
        value.extend(reading.units.chars().filter(char::is_ascii_digit).chain(reading.units.is_empty().then_some('0')));
        if !reading.fraction.is_empty() {
            value.extend([".", reading.fraction]);
        }
        Some(value)
    }

    /// Whether `text` begins as codes and days do and amounts do not: `007`, `01.03`.
    pub fn has_leading_zero(text: &str) -> bool {
        matches!(text.as_bytes(), [b'0', b'0'..=b'9', ..])
    }

    /// The one rule for joining: how many of `pieces`, which are consecutive lines of a cell, are one number.
    ///
    /// Pieces are joined only if the first is not a whole number in this format and the result is one. So the
    /// answer is 1 for `473,00` above `0,00`, and 2 for `12,486,9` above `03.25`.
    pub fn pieces_of_one_number<'a>(self, pieces: impl IntoIterator<Item = &'a str>) -> usize {
        const MOST_PIECES: usize = 5;
        let mut pieces = pieces.into_iter().take(MOST_PIECES);
        let (mut joined, mut count) = (String::from(pieces.next().unwrap_or_default()), 1);
        for (index, piece) in pieces.enumerate() {
            if self.is_code(&joined, SHORTEST_WRAPPED_CODE) && self.is_code(piece, 1) && piece.len() < joined.len() {
                return 2;
            }
            // What begins with a group separator has no meaning of its own.
            let is_dangling = piece.starts_with([',', '.', '\'', '’']) && !self.is_whole(piece);
            let goes_on = piece.starts_with(|c: char| c.is_ascii_digit() || c == '.' || c == ')');
            if !(is_dangling || goes_on && !self.is_whole(&joined)) {
                break;
            }
            let is_sign = joined.chars().all(is_dash);
            joined += piece;
            // "31," and "2031" would make a number too, but not one like the table's.
            let is_typical =
                |reading: Reading| reading.is_grouped() || reading.fraction.len() == 2 && (self.has_cents || is_sign);
            if self.reading(&joined).is_some_and(is_typical) && self.is_whole(&joined) {
                count = index + 2;
            }
        }
        count
    }

    /// Whether `text` is well formed, and has the cents that the table's large amounts have.
    fn is_whole(self, text: &str) -> bool {
        self.reading(text)
            .is_some_and(|reading| !(self.has_cents && reading.is_grouped() && reading.fraction.len() < 2))
    }

    /// Pieces of wrapped numbers vote too, so a mark is ruled out only by a clear majority for the other.
    fn reading(self, text: &str) -> Option<Reading<'_>> {
        let amount = Amount::parse(text)?;
        let is_possible = |mark: &DecimalMark| self.votes[*mark as usize] * 2 >= self.votes[1 - *mark as usize];
        DecimalMark::BOTH.into_iter().filter(is_possible).find_map(|mark| amount.read(mark))
    }

    fn is_code(self, text: &str, shortest: usize) -> bool {
        self.is_grouped && is_bare(text, shortest)
    }
}

/// Whether `word` is a long row of digits with no separator.
pub fn is_reference(word: &str) -> bool {
    is_bare(word, SHORTEST_REFERENCE)
}

/// Whether `text` is at least so many digits, and nothing else.
fn is_bare(text: &str, shortest: usize) -> bool {
    text.len() >= shortest && text.bytes().all(|byte| byte.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The pieces, between bars, in a table that also has `others`.
    fn joined(pieces: &str, others: &str) -> usize {
        NumberFormat::of(pieces.split('|').chain(others.split('|'))).pieces_of_one_number(pieces.split('|'))
    }

    #[test]
    fn a_wrapped_number_is_one() {
        for pieces in ["12,486,903,2|15.48", "1,204.|36", "9,204.3|6", "8,204|,117.00", "-|1,200.00", "1,234|.50"] {
            assert_eq!(joined(pieces, "1,100.00|2.50|3.75"), 2, "{pieces}");
        }
        assert_eq!(joined("12,486,|903,21|5.48|7.00", "1,100.00|2.50|3.75"), 3);
        assert_eq!(joined("8,204|,117", "1,100"), 2);
        assert_eq!(joined("1.204.5|50,10", "9,90"), 2);
        assert_eq!(joined("6222000011112|222333", "8,500.00"), 2);
    }

    #[test]
    fn two_numbers_stay_two() {
        let pairs = ["473,00|0,00", "4,50|5,25", "125.50-|88.00", "1,234|5,678", "100|200", "31,|2031", "1,250.75|3"];
        for pieces in pairs.into_iter().chain(["12|.5", "-|7", "1,|2", "2025|-12", "12|5.00", "125.50|-", "1.234|567"])
        {
            for others in ["", "1,100.00|2.50", "1.100,00|2,50"] {
                assert_eq!(joined(pieces, others), 1, "{pieces} among {others}");
            }
        }
        assert_eq!(joined("185000000|26000000", "114000000"), 1);
    }

    #[test]
    fn a_value_is_a_plain_decimal() {
        let positive = ["1,234.56", "1.234,56", "1 234,56 €", "CHF 1’234.56", "$1,234.56", "1234.56 CR", "+1234,56"];
        let negative = ["-1,234.56", "1.234,56-", "(1,234.56)", "$(1,234.56)", "1,234.56 DR", "1.234,56 S", "−1234.56"];
        for (texts, value) in [(positive, "1234.56"), (negative, "-1234.56")] {
            for text in texts {
                assert_eq!(NumberFormat::of([text]).value(text).as_deref(), Some(value), "{text}");
            }
        }
        for (text, value) in [("1,23,456.00", "123456.00"), ("12.5%", "12.5"), (".5", "0.5"), ("12.–", "12")] {
            assert_eq!(NumberFormat::of([text]).value(text).as_deref(), Some(value), "{text}");
        }
    }

    #[test]
    fn a_doubtful_amount_has_no_value() {
        let value = |text, others: &str| NumberFormat::of(others.split('|')).value(text);
        assert_eq!(value("1,234", "5.50").as_deref(), Some("1234"));
        assert_eq!(value("1,234", "5,50").as_deref(), Some("1.234"));
        assert_eq!(value("1,234", "5,678|12"), None);
        assert_eq!(value("1,234", "5,50|5.50"), None);
        for other in ["00123", "182099926", "2031-03-01", "10-12", "1.2.3", "12 14", "3 kg", "-", "(5", "-(5)", "10²"]
        {
            assert_eq!(value(other, "1,100.00"), None, "{other}");
        }
    }
}
