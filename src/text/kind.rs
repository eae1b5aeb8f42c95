//! What the words of a cell are, taken together.

use super::amount::{is_currency, is_money, is_nil, is_number};
use super::date::{is_numeric_date, is_spelt_date, is_time, is_year};
use super::lexicon::{CURRENCIES, UNITS};
use super::script::is_letter;
use super::wording::is_unfinished;

/// No figure has more words than "EUR 1 234 567 890,00 DR" with its brackets.
const MOST_WORDS: usize = 8;

/// What a few words on one line look like.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Kind {
    #[default]
    Text,
    /// Any number that is none of the others, with its signs, currency and unit.
    Amount,
    /// A dash or the like, in place of an amount.
    Nil,
    Year,
    Date,
    Time,
    /// Digits that count nothing, as those of an account, a card or an article.
    Code,
}

impl Kind {
    /// Running text is told from its first two words, so this costs it little.
    pub fn of<'a>(words: impl Iterator<Item = &'a str> + Clone) -> Self {
        let has_digit = |word: &str| word.bytes().any(|byte| byte.is_ascii_digit());
        let mut opening = words.clone();
        let Some(first) = opening.next().filter(|_| words.size_hint().0 <= MOST_WORDS) else { return Self::Text };
        // Only "n/a", a currency and a month begin a figure with a letter, and the last two have digits after them.
        let is_a_word = first.starts_with(is_letter) && !has_digit(first);
        if is_a_word
            && !opening
                .next()
                .map_or_else(|| is_nil(first), |second| has_digit(second) || second.len() < 4 && is_nil(second))
        {
            return Self::Text;
        }
        let count = words.clone().take(MOST_WORDS + 1).count();
        if count > MOST_WORDS {
            return Self::Text;
        }
        let has_letters = || words.clone().any(|word| word.bytes().any(|byte| byte >= b'A'));
        if count <= 3 && has_letters() && words.clone().any(has_digit) && is_spelt_date(words.clone()) {
            return Self::Date;
        }
        let (mut numbers, mut nils) = (0, 0);
        let last = words.clone().last().unwrap_or(first);
        for (index, word) in words.enumerate() {
            let word = without_currency(word);
            let number = word.trim_end_matches(is_letter);
            if is_number(number) && (number.len() == word.len() || is_unit(&word[number.len()..])) {
                if is_scale(word) && numbers == 0 {
                    return Self::Text;
                }
                numbers += 1;
            } else if is_nil(word) {
                nils += 1;
            } else if !(is_sign(word) || (numbers > 0 && index + 1 == count && is_unit(word))) {
                return Self::Text;
            }
        }
        match (numbers, nils) {
            (0, 0) => Self::Text,
            (0, _) => Self::Nil,
            _ if is_numeric_date(first) => Self::Date,
            _ if is_time(first) => Self::Time,
            (1, _) if is_code(first) => Self::Code,
            // "30, 2031" ends a date that began on the line above.
            _ if is_year(first) || first.ends_with(',') && is_year(last) => Self::Year,
            _ => Self::Amount,
        }
    }

    pub fn is_figure(self) -> bool {
        self != Self::Text
    }

    /// Whether it is what a table's body has and its header has not.
    pub fn is_quantity(self) -> bool {
        matches!(self, Self::Amount | Self::Nil)
    }
}

/// `word` without the letters of a currency before its digits, as in "Rs.1,200.00".
fn without_currency(word: &str) -> &str {
    let letters = word.bytes().take(4).take_while(|&byte| byte.is_ascii_alphabetic() || byte == b'.').count();
    let (currency, amount) = word.split_at(letters);
    if letters > 1 && CURRENCIES.has_exactly(currency) && is_money(amount) { amount } else { word }
}

fn is_code(word: &str) -> bool {
    const LONGEST_COUNT: usize = 11;
    let hyphens = word.bytes().filter(|&byte| byte == b'-').count();
    word.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-')
        && (hyphens > 1 || word.len() > LONGEST_COUNT + hyphens)
}

fn is_sign(word: &str) -> bool {
    word.chars().all(|c| is_currency(c) || "()%±×/*+~<>≤≥".contains(c))
        || word.len() <= 3 && CURRENCIES.has_exactly(word)
}

/// Whether `word` says that a column is in thousands, as "£'000" and "($000)" do.
fn is_scale(word: &str) -> bool {
    word.trim_end_matches([')', 's']).strip_suffix("000").is_some_and(|start| {
        !start.is_empty() && start.chars().all(|c| is_currency(c) || matches!(c, '(' | '\'' | '’'))
    })
}

/// Whether `word`, after a number, leaves it an amount.
pub fn is_unit(word: &str) -> bool {
    let letters = word.strip_suffix('.').unwrap_or(word);
    let is_symbol = (1..=3).contains(&letters.len()) && letters.bytes().all(|byte| byte.is_ascii_alphabetic());
    if is_symbol { !is_unfinished(letters) && !matches!(letters, "st" | "nd" | "rd" | "th") } else { UNITS.has(word) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cells_are_told_apart() {
        for (kind, cells) in [
            (
                Kind::Amount,
                "1 234,56 S|CHF 1’234.50|(29,118)|20 Stk.|19 %|1.234.567|12.03|125.50-|2031-0418|Rs.1,200.00|CHF12.50",
            ),
            (Kind::Date, "2031-03-01|01.03.31|03/01|1 Mar|March 1, 2031|3月1日|01-Mar-31|2. März 2031"),
            (Kind::Year, "2031|2030-31|2031E"),
            (Kind::Nil, "—|n/a|$ -"),
            (Kind::Time, "09:15:02"),
            (Kind::Code, "5488-2926-6730-9473|4012345001235"),
            (Kind::Text, "Total|£'000|3 of|Invoice 2031|May|EUR|EUR2031"),
        ] {
            for cell in cells.split('|') {
                assert_eq!(Kind::of(cell.split(' ').collect::<Vec<_>>().into_iter()), kind, "{cell}");
            }
        }
    }
}
