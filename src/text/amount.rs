//! Numbers as documents print them. Nothing here changes one.

use super::lexicon::{CREDIT_MARKS, CURRENCIES, DEBIT_MARKS, NIL_MARKS};

pub fn is_currency(c: char) -> bool {
    matches!(c, '$' | '¢'..='¥' | '₠'..='₿' | '＄' | '￠' | '￡' | '￥')
}

pub(super) fn is_dash(c: char) -> bool {
    matches!(c, '-' | '‐'..='―' | '−' | '－')
}

/// Whether `word` stands for no amount, as a dash does.
pub(super) fn is_nil(word: &str) -> bool {
    if word.as_bytes().first().is_some_and(u8::is_ascii_alphabetic) {
        return NIL_MARKS.has(word.strip_suffix('%').unwrap_or(word));
    }
    let word = word.trim_matches(|c| is_currency(c) || c == '%');
    !word.is_empty() && word.len() <= 9 && (word.chars().all(is_dash) || word.len() <= 4 && NIL_MARKS.has(word))
}

/// Whether `word` is a number, or the mark that stands in for none.
pub fn is_figure(word: &str) -> bool {
    is_number(word) || is_nil(word)
}

/// Whether `word` is digits with nothing but signs, brackets, separators and note marks among them. It may be a range,
/// a date or a part of a number: [`Amount`] is the strict reading.
pub fn is_number(word: &str) -> bool {
    let mut has_digit = false;
    for c in word.chars() {
        match c {
            '0'..='9' => has_digit = true,
            ',' | '.' | '(' | ')' | '%' | '+' | '*' | '\'' | '/' | ':' | '<' | '>' | '[' | ']' | '~' | '-' | '$' => {}
            _ if c.is_ascii() => return false,
            '¹' | '²' | '³' | '⁰'..='₉' => {}
            _ if is_currency(c) || is_dash(c) || "±×’†‡％（）≤≥∗↑↓°".contains(c) => {}
            _ => return false,
        }
    }
    has_digit
}

/// Whether `text` is an amount with cents or grouped thousands, and so no count, date or part of a longer number.
pub fn is_money(text: &str) -> bool {
    Amount::parse(text).is_some_and(|amount| {
        let has_cents = |mark| amount.read(mark).is_some_and(|reading| reading.fraction.len() == 2);
        has_cents(DecimalMark::Point)
            || has_cents(DecimalMark::Comma)
            || amount.read(DecimalMark::Point).is_some_and(Reading::is_grouped)
    })
}

/// The character before the decimals. The other one may group thousands, as a space or an apostrophe may.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum DecimalMark {
    Point,
    Comma,
}

impl DecimalMark {
    pub const BOTH: [Self; 2] = [Self::Point, Self::Comma];
}

/// One number, with its sign and currency taken off.
#[derive(Debug, Clone, Copy)]
pub(super) struct Amount<'a> {
    pub is_negative: bool,
    /// What stands before the digits.
    pub prefix: &'a str,
    /// The digits and the separators among them.
    pub digits: &'a str,
}

/// The digits of an [`Amount`] on the two sides of a decimal mark.
#[derive(Debug, Clone, Copy)]
pub(super) struct Reading<'a> {
    /// With its group separators.
    pub units: &'a str,
    pub fraction: &'a str,
}

impl<'a> Amount<'a> {
    /// `text`, if it is digits and separators with at most one sign, as in `-5`, `5-`, `(5)` and `5 DR`.
    pub fn parse(text: &'a str) -> Option<Self> {
        let (first, last) = (text.find(|c: char| c.is_ascii_digit())?, text.rfind(|c: char| c.is_ascii_digit())?);
        let has_bare_fraction =
            text[..first].strip_suffix('.').is_some_and(|rest| !rest.ends_with(char::is_alphabetic));
        let start = first - usize::from(has_bare_fraction);
        let (prefix, digits, suffix) = (&text[..start], &text[start..=last], &text[last + 1..]);
        if prefix.is_empty() && suffix.is_empty() {
            return Some(Self { is_negative: false, prefix, digits });
        }
        // "12.–" and "12,-" are twelve with no cents.
        let suffix = suffix.strip_prefix(['.', ',']).and_then(|rest| rest.strip_prefix(is_dash)).unwrap_or(suffix);

        let (opens, closes) = (prefix.matches(['(', '（']).count(), suffix.matches([')', '）']).count());
        let mut minuses = opens + prefix.matches(is_dash).count() + suffix.matches(is_dash).count();
        let is_sign = |c: char| is_currency(c) || is_dash(c) || c.is_whitespace() || "+%％".contains(c);
        for word in prefix.split(|c| is_sign(c) || matches!(c, '(' | '（')).filter(|word| !word.is_empty()) {
            let names_a_dollar =
                word.len() <= 2 && prefix.contains('$') && word.bytes().all(|b| b.is_ascii_uppercase());
            (names_a_dollar || CURRENCIES.has_exactly(word)).then_some(())?;
        }
        for word in suffix.split(|c| is_sign(c) || matches!(c, ')' | '）')).filter(|word| !word.is_empty()) {
            let is_debit = DEBIT_MARKS.has_exactly(word);
            (is_debit || CREDIT_MARKS.has_exactly(word) || CURRENCIES.has_exactly(word)).then_some(())?;
            minuses += usize::from(is_debit);
        }
        (opens == closes && minuses <= 1).then_some(Self { is_negative: minuses == 1, prefix, digits })
    }

    /// Its parts, if it is well formed with `mark` before its decimals.
    pub fn read(self, mark: DecimalMark) -> Option<Reading<'a>> {
        let (decimal, other) = if mark == DecimalMark::Point { ('.', ',') } else { (',', '.') };
        let (units, fraction) = self.digits.split_once([decimal]).unwrap_or((self.digits, ""));
        let is_plain = |digits: &str| digits.bytes().all(|byte| byte.is_ascii_digit());
        let is_well_grouped = |separator: char| {
            let Some((first, rest)) = units.split_once([separator]) else { return false };
            let (middle, last) =
                rest.rsplit_once([separator]).map_or((None, rest), |(middle, last)| (Some(middle), last));
            // India groups by two, above the last three.
            let are_all = |size: usize| {
                (1..=size).contains(&first.len())
                    && middle.is_none_or(|middle| middle.split([separator]).all(|g| g.len() == size && is_plain(g)))
            };
            (separator == other || matches!(separator, '\'' | '’') || separator.is_whitespace())
                && is_plain(first)
                && !first.starts_with('0')
                && (last.len() == 3 && is_plain(last))
                && (are_all(3) || separator == ',' && are_all(2))
        };
        let is_well_formed =
            is_plain(fraction) && units.chars().find(|c| !c.is_ascii_digit()).is_none_or(is_well_grouped);
        is_well_formed.then_some(Reading { units, fraction })
    }
}

impl Reading<'_> {
    pub fn is_grouped(self) -> bool {
        !self.units.bytes().all(|byte| byte.is_ascii_digit())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_digits_among_signs() {
        for number in ["1,234.50", "(29,118)", "$48", "−3.3", "12%", "24.91²", "2031-03-01", "1’234.50"] {
            assert!(is_number(number), "{number}");
        }
        for other in ["", "—", "A4", "$", "5kg"] {
            assert!(!is_number(other), "{other}");
        }
    }

    #[test]
    fn money_has_cents_or_thousands() {
        for money in ["473,00", "1,234", "1.234,56-", "(12.50)", "1,23,456.00", "€9,90"] {
            assert!(is_money(money), "{money}");
        }
        for other in ["473", "12,486,903,2", "01.03.2031", "1.5", "(12.50"] {
            assert!(!is_money(other), "{other}");
        }
    }
}
