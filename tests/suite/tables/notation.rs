//! The ways in which statements print amounts and dates.

use proptest::prelude::*;
use proptest::sample::select;

#[derive(Debug, Clone, Copy)]
enum Sign {
    Before,
    After,
    Brackets,
    Mark(&'static str),
}

#[derive(Debug, Clone, Copy)]
pub struct Notation {
    group: &'static str,
    decimal: char,
    /// Whether digits above the last three are grouped by two.
    is_indian: bool,
    sign: Sign,
    dates: u8,
    /// What stands for no amount.
    pub nil: &'static str,
}

pub fn notations() -> impl Strategy<Value = Notation> {
    let separators = [
        (",", '.', false),
        (".", ',', false),
        (" ", ',', false),
        ("’", '.', false),
        (",", '.', true),
        ("", '.', false),
    ];
    let signs = [Sign::Before, Sign::After, Sign::Brackets, Sign::Mark("DR"), Sign::Mark("S")];
    (select(separators.to_vec()), select(signs.to_vec()), 0..4_u8, select(&["", "", "-", "—"][..])).prop_map(
        |((group, decimal, is_indian), sign, dates, nil)| Notation { group, decimal, is_indian, sign, dates, nil },
    )
}

impl Notation {
    pub fn date(self, days: usize) -> String {
        let (month, day) = (1 + days / 28, 1 + days % 28);
        match self.dates {
            0 => format!("2031-{month:02}-{day:02}"),
            1 => format!("{month:02}/{day:02}"),
            2 => format!("{day:02}.{month:02}.2031"),
            _ => format!("{day} {}", ["Jan", "Feb", "Mar", "Apr", "May"][month - 1]),
        }
    }

    pub fn money(self, cents: i64) -> String {
        let mut units = (cents.abs() / 100).to_string();
        let (mut end, step) = (units.len().saturating_sub(3), if self.is_indian { 2 } else { 3 });
        while end > 0 {
            units.insert_str(end, self.group);
            end = end.saturating_sub(step);
        }
        let digits = format!("{units}{}{:02}", self.decimal, cents.abs() % 100);
        match self.sign {
            _ if cents >= 0 => digits,
            Sign::Before => format!("-{digits}"),
            Sign::After => format!("{digits}-"),
            Sign::Brackets => format!("({digits})"),
            Sign::Mark(mark) => format!("{digits} {mark}"),
        }
    }
}

/// `cents` as a cell's `value`.
pub fn plain(cents: i64) -> String {
    format!("{}{}.{:02}", if cents < 0 { "-" } else { "" }, cents.abs() / 100, cents.abs() % 100)
}
