//! What is printed around a statement, and must add nothing to it.

use proptest::prelude::*;
use proptest::sample::select;

use super::notation::Notation;
use super::width;
use crate::support::pdf::{text, text_in};

#[derive(Debug, Clone, Copy, PartialEq)]
enum Totals {
    None,
    Plain,
    Boxed,
}

#[derive(Debug, Clone, Copy)]
pub struct Surroundings {
    /// Whether every page has the letterhead, and not only the first.
    repeats_letterhead: bool,
    has_references: bool,
    has_sentence: bool,
    totals: Totals,
    has_small_print: bool,
}

pub fn surroundings() -> impl Strategy<Value = Surroundings> {
    (any::<[bool; 4]>(), select(&[Totals::None, Totals::Plain, Totals::Boxed][..])).prop_map(
        |([repeats_letterhead, has_references, has_sentence, has_small_print], totals)| Surroundings {
            repeats_letterhead,
            has_references,
            has_sentence,
            totals,
            has_small_print,
        },
    )
}

impl Surroundings {
    /// What stands above the table on page `number`, and the y at which the table begins.
    pub fn above(self, number: usize) -> (String, f32) {
        let mut content = text(280, 30, &format!("Page {number}"));
        if number > 1 && !self.repeats_letterhead {
            return (content, 740.0);
        }
        content +=
            &(text_in("F2", 16, 40, 740, "Example Savings Bank") + &text(40, 722, "Statement for account 0042 7719"));
        if self.has_references {
            for (label, value, y) in [("Reference", "482991597", 740), ("Date", "02/04/2031", 727)] {
                content += &(text(400, y, label) + &text(568.0 - width(value, 10.0), y, value));
            }
        }
        if self.has_sentence && number == 1 {
            content += &text(
                44,
                698,
                "Please check the entries below, and tell us within thirty days if any of them is wrong.",
            );
        }
        (content, 690.0)
    }

    /// What stands under a table that ends at `bottom`. It is left out if it does not fit.
    pub fn below(self, bottom: f32, size: f32, notation: Notation) -> String {
        let mut content = String::new();
        if bottom < 170.0 {
            return content;
        }
        let totals = [("Fees", 1_250), ("Interest", 47_300), ("Total", 148_550)];
        for ((label, cents), line) in totals.into_iter().filter(|_| self.totals != Totals::None).zip(0_u8..) {
            let (amount, y) = (notation.money(cents), bottom - 2.8 * size - 1.3 * size * f32::from(line));
            content +=
                &(text_in("F1", size, 365, y, label) + &text_in("F1", size, 568.0 - width(&amount, size), y, &amount));
        }
        if self.totals == Totals::Boxed {
            content += &format!("361 {} 211 {} re S\n", bottom - 6.0 * size, 4.4 * size);
        }
        let small_print = [
            ["Example Savings Bank plc", "IBAN XX00 1234 5678", "Tel. 0100 555 0199"],
            ["Leeds", "BIC ABCDXX22", "example.com"],
        ];
        for (cells, line) in small_print.into_iter().filter(|_| self.has_small_print).zip(0_u8..) {
            let y = bottom - 9.0 * size - 8.0 * f32::from(line);
            content.extend(cells.into_iter().zip([40, 260, 500]).map(|(cell, x)| text_in("F1", 6.5, x, y, cell)));
        }
        content
    }
}
