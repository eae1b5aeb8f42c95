//! Generates bank statements whose cells are known, in the styles that banks print.

use std::fmt;

use proptest::prelude::*;
use proptest::sample::{select, subsequence};

use super::notation::{Notation, notations, plain};
use super::surroundings::{Surroundings, surroundings};
use super::width;
use crate::support::pdf::{pages, rule, text_in};

pub const HEADERS: [&str; 5] = ["Date", "Description", "Debit", "Credit", "Balance"];
const EDGES: [f32; 6] = [40.0, 110.0, 330.0, 410.0, 490.0, 572.0];
const INSET: f32 = 4.0;
const BOTTOM: f32 = 70.0;
const WORDS: [&str; 20] = [
    "Card", "payment", "to", "HARBOUR", "GROCERS", "LTD", "Direct", "debit", "Northern", "Water", "Transfer", "from",
    "savings", "REF", "A88213", "Standing", "order", "rent", "INV-2291", "Leeds",
];

#[derive(Debug, Clone, Copy, PartialEq)]
enum Ruling {
    None,
    UnderHeader,
    BetweenRows,
    Grid,
    /// Walls, and no rules between the rows.
    Columns,
    Stripes,
}

/// The order in which the text is painted.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Painting {
    ByCells,
    ByLines,
}

#[derive(Debug, Clone)]
struct Style {
    ruling: Ruling,
    painting: Painting,
    /// Where a short cell stands beside a tall one: 0 at its top, and 1 at its bottom.
    sinking: f32,
    size: f32,
    /// The white space between rows, in points.
    padding: f32,
    repeats_header: bool,
    /// How far the whole page is turned, in degrees.
    skew: f32,
    notation: Notation,
    surroundings: Surroundings,
}

#[derive(Clone)]
pub struct Ledger {
    style: Style,
    pub rows: Vec<[String; 5]>,
    /// The `value` of each row's balance.
    pub balances: Vec<String>,
    contents: Vec<String>,
}

/// One line of a cell, and where it is.
struct Printed {
    column: usize,
    y: f32,
    text: String,
}

pub fn ledgers() -> impl Strategy<Value = Ledger> {
    use Ruling::*;
    let style = (
        select(&[None, UnderHeader, BetweenRows, Grid, Columns, Stripes][..]),
        select(&[Painting::ByCells, Painting::ByLines][..]),
        select(&[0.0_f32, 0.0, 0.5, 1.0][..]),
        select(&[8.0_f32, 9.0, 10.0][..]),
        select(&[0.0_f32, 3.0, 6.0][..]),
        (any::<bool>(), select(&[0.0_f32, 0.0, 0.0, 0.0, 0.6, -1.0][..])),
        notations(),
        surroundings(),
    );
    let style =
        style.prop_map(|(ruling, painting, sinking, size, padding, (repeats_header, skew), notation, surroundings)| {
            // Only spacing can tell a reader that a line belongs to the amount below it, or that a rule is no underline.
            let padding =
                if sinking > 0.0 || matches!(ruling, BetweenRows | Grid) { padding.max(3.0) } else { padding };
            // A turned rectangle is a drawing, and no longer shading.
            let skew = if ruling == Stripes { 0.0 } else { skew };
            Style { ruling, painting, sinking, size, padding, repeats_header, skew, notation, surroundings }
        });
    let words = prop_oneof![3 => subsequence(&WORDS[..], 2..5), 1 => subsequence(&WORDS[..], 9..20)];
    let transaction = (words, -900_000_i64..300_000, any::<bool>());
    (style, prop::collection::vec(transaction, 3..130), -2_000_000_i64..30_000_000, any::<bool>())
        .prop_map(|(style, transactions, opening, dates_all)| Ledger::new(style, &transactions, opening, dates_all))
}

impl Ledger {
    /// A transaction is its words, its amount in cents, and whether it begins a day.
    fn new(style: Style, transactions: &[(Vec<&str>, i64, bool)], mut balance: i64, dates_all: bool) -> Self {
        let (notation, mut rows, mut balances, mut day) = (style.notation, Vec::new(), Vec::new(), 0);
        for &(ref words, cents, is_new_day) in transactions {
            (balance, day) = (balance + cents, day + usize::from(is_new_day));
            let date = if dates_all || is_new_day || rows.is_empty() { notation.date(day) } else { "".into() };
            let [debit, credit] = [cents < 0, cents >= 0]
                .map(|is_due| if is_due { notation.money(cents.abs()) } else { notation.nil.into() });
            rows.push([date, words.join(" "), debit, credit, notation.money(balance)]);
            balances.push(plain(balance));
        }
        let (mut contents, mut rest) = (Vec::new(), &rows[..]);
        // One row alone on a last page has too little to show its skew or its columns by, so it is left out.
        while rest.len() > 1 {
            contents.push(style.page(contents.len() + 1, &mut rest));
        }
        let printed = rows.len() - rest.len();
        rows.truncate(printed);
        balances.truncate(printed);
        Self { style, rows, balances, contents }
    }

    pub fn pdf(&self) -> Vec<u8> {
        pages(&self.contents)
    }
}

impl fmt::Debug for Ledger {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{:?}", self.style)?;
        self.rows.iter().try_for_each(|row| writeln!(f, "{}", row.join("|")))
    }
}

impl Style {
    /// A page with as many of `rows` as fit, which it takes.
    fn page(&self, number: usize, rows: &mut &[[String; 5]]) -> String {
        let (mut content, top) = self.surroundings.above(number);
        let mut y = top;
        if self.repeats_header || number == 1 {
            y = self.row(&HEADERS.map(String::from), "F2", y, &mut content);
            if matches!(self.ruling, Ruling::UnderHeader | Ruling::Columns) {
                content += &rule(EDGES[0], y, EDGES[5], y);
            }
        }
        while let [row, rest @ ..] = rows
            && y - self.height(row) > BOTTOM
        {
            if self.ruling == Ruling::Stripes && rest.len() % 2 == 0 {
                content += &format!("q 0.92 g {} {y} {} -{} re f Q\n", EDGES[0], EDGES[5] - EDGES[0], self.height(row));
            }
            (y, *rows) = (self.row(row, "F1", y, &mut content), rest);
        }
        if matches!(self.ruling, Ruling::Grid | Ruling::Columns) {
            content.extend(EDGES.map(|x| rule(x, top, x, y)));
            content.extend([top, y].map(|y| rule(EDGES[0], y, EDGES[5], y)));
        }
        if rows.is_empty() {
            content += &self.surroundings.below(y, self.size, self.notation);
        }
        let (sin, cos) = self.skew.to_radians().sin_cos();
        format!("{cos} {sin} {} {cos} 0 0 cm\n{content}", -sin)
    }

    /// Draws a row from `top` down, and returns its bottom.
    fn row(&self, row: &[String; 5], font: &str, top: f32, content: &mut String) -> f32 {
        let tallest = self.wrapped(&row[1]).len();
        let mut printed = Vec::new();
        for (column, cell) in row.iter().enumerate() {
            let lines = self.wrapped(cell);
            let first = top - self.padding / 2.0 - 0.9 * self.size;
            let first = first - (tallest - lines.len()) as f32 * self.sinking * self.leading();
            let place = |(line, text)| Printed { column, y: first - line as f32 * self.leading(), text };
            printed.extend(lines.into_iter().enumerate().map(place));
        }
        if self.painting == Painting::ByLines {
            printed.sort_by(|a, b| b.y.total_cmp(&a.y));
        }
        for Printed { column, y, text } in printed {
            let x =
                if column < 2 { EDGES[column] + INSET } else { EDGES[column + 1] - INSET - width(&text, self.size) };
            *content += &text_in(font, self.size, x, y, &text);
        }
        let bottom = top - self.height(row);
        if matches!(self.ruling, Ruling::BetweenRows | Ruling::Grid) {
            *content += &rule(EDGES[0], bottom, EDGES[5], bottom);
        }
        bottom
    }

    fn leading(&self) -> f32 {
        1.2 * self.size
    }

    fn height(&self, row: &[String; 5]) -> f32 {
        self.wrapped(&row[1]).len() as f32 * self.leading() + self.padding
    }

    fn wrapped(&self, cell: &str) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        for word in cell.split_whitespace() {
            match lines.last_mut() {
                Some(line) if width(&format!("{line} {word}"), self.size) < EDGES[2] - EDGES[1] - 2.0 * INSET => {
                    *line += &format!(" {word}");
                }
                _ => lines.push(word.into()),
            }
        }
        lines
    }
}
