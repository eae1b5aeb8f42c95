//! Tables that a page break divides.

use super::{grids, read, typeset};
use crate::support::pdf::{text, text_in};

const LEDGER: [i32; 5] = [72, 150, -360, -440, -520];
const HEADER: &str = "*Date|Item|Debit|Credit|Balance";

/// A statement whose first page is full, with `second` at the top of the next.
fn continued(second: &str) -> Vec<Vec<String>> {
    let rows = ["1 Mar|Rent|12.50||87.50", "2 Mar|Refund of||4.00|91.50"].repeat(20);
    grids(&read(&[typeset(680, &LEDGER, &[&[HEADER], &rows[..]].concat()), second.into()]))
}

#[test]
fn an_amount_stays_in_its_column_on_a_page_where_the_others_are_empty() {
    for row in ["3 Mar|Fee|1.00||90.50", "3 Mar|Interest||1.00|92.50", "|Interest||1.00|92.50"] {
        for count in 1..4 {
            let tables = continued(&typeset(700, &LEDGER, &[row].repeat(count)));
            assert_eq!(tables.len(), 1);
            assert_eq!(tables[0][41..], [row].repeat(count));
        }
    }
}

#[test]
fn a_table_does_not_continue_across_a_heading() {
    let rows = [HEADER, "1 Mar|Fee|1.00||9.00", "2 Mar|Interest||2.00|11.00"];
    for heading in ["Savings account", "2032"] {
        assert_eq!(continued(&(text_in("F2", 14, 72, 690, heading) + &typeset(660, &LEDGER, &rows))).len(), 2);
    }
}

#[test]
fn a_row_that_the_break_cuts_is_one_row() {
    let rest = ["|the deposit", "3 Mar|Fee|1.00||90.50", "4 Mar|Fee|1.00||89.50"];
    for lines in [rest.to_vec(), [&[HEADER], &rest[..]].concat()] {
        let tables = continued(&typeset(700, &LEDGER, &lines));
        assert_eq!(tables[0][40..], ["2 Mar|Refund of the deposit||4.00|91.50", rest[1], rest[2]]);
    }
}

#[test]
fn a_header_alone_at_the_foot_heads_the_rows_on_the_next_page() {
    let rows = ["3 Mar|Fee|1.00||90.50", "4 Mar|Interest||2.00|92.50", "5 Mar|Fee|1.00||91.50"];
    let first = text(72, 700, "Your transactions follow.") + &typeset(90, &LEDGER, &[HEADER]);
    let result = read(&[first.clone(), typeset(700, &LEDGER, &rows)]);
    assert_eq!(grids(&result), [[&HEADER[1..], rows[0], rows[1], rows[2]]]);
    assert_eq!(result.tables[0].pages, [1, 2]);
    assert_eq!(read(&[first, text(72, 700, "There were none.")]).tables, []);
}
