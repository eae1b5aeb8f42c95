//! Columns with no more than a space between them.

use super::{grids, read, typeset};
use crate::reader::extract;
use crate::support::pdf::{Pdf, text_in};

#[test]
fn a_spreadsheet_has_numbers_flush_right_against_others_flush_left() {
    let rows = [
        "Voucher|Account|Credit|Cost centre",
        "110|4400|1,661.03|200 Sales",
        "962|1200|51.25|100 Admin",
        "887|4400|2,687.22|100 Admin",
        "520|1200|474.53|200 Sales",
        "202|4400||200 Sales",
    ];
    assert_eq!(grids(&read(&[typeset(700, &[-120, 122, -300, 302], &rows)])), [rows]);
}

#[test]
fn three_digits_begin_a_cell_where_a_heading_does() {
    let rows = [
        "Item|Qty|Unit|Net price",
        "Bolts|250|100 pack|4.50",
        "Nuts|12|500 pack|2.10",
        "Pins|120|100 pack|0.90",
        "Hooks|8|200 pack|7.25",
    ];
    assert_eq!(grids(&read(&[typeset(700, &[72, -200, 202, -380], &rows)])), [rows]);
}

#[test]
fn groups_of_digits_are_no_columns() {
    let rows = ["Rent paid|12|345,00", "Water used|7|120,50", "Wages due|98|004,10", "Other costs|3|990,00"];
    let read = read(&[typeset(700, &[72, -300, 302], &rows)]);
    assert!(grids(&read)[0].contains(&"Wages due|98 004,10".to_string()), "{:?}", grids(&read));
    let rows = ["Mass found|1.007|27", "Mass lost|0.548|58", "Mass gained|2.014|10", "Mass in all|4.002|60"];
    let read = super::read(&[typeset(700, &[72, -300, 302], &rows)]);
    assert!(read.tables[0].rows.iter().any(|row| row[..] == ["Mass in all", "4.002 60"]), "{:?}", grids(&read));
}

#[test]
fn the_space_that_ends_an_amount_does_not_tie_it_to_the_next_label() {
    let rows = [
        "Cash|327,082.48 |Payables|272,991.13",
        "Stock|158,851.65 |Share capital|559,366.60",
        "Land|841,917.01 |Accruals|413,791.55",
        "Plant|34,730.28 |Loans|115,716.25",
    ];
    let grid = &grids(&read(&[typeset(700, &[72, -250, 251, -450], &rows)]))[0];
    assert_eq!(grid.last().unwrap(), "Plant|34,730.28|Loans|115,716.25");
}

#[test]
fn dashes_under_typed_headings_mark_the_columns() {
    let lines = [
        "INVOICE TY  QTY DESCRIPTION     AMOUNT    BALANCE",
        "------- -- ---- ----------- ---------- ----------",
        "5674193 CM 1500 PAPER A4    14,259.65  496,831.99",
        "9317551 IN    1 TONER 22000 12,511.46-  60,211.20",
        "                            ========== ==========",
        "4253660 IN   20 FREIGHT      7,951.39  107,017.18",
    ];
    let content: String = lines.iter().zip(0..).map(|(line, row)| text_in("M", 9, 72, 700 - 11 * row, line)).collect();
    let file = Pdf::new().font("M", "/Subtype /Type1 /BaseFont /Courier").page(content).bytes();
    let read = extract(&file).unwrap();
    assert!(read.text_content.ends_with("107,017.18\n"), "{}", read.text_content);
    let grid = &grids(&read)[0];
    assert_eq!((grid.len(), &*grid[0]), (4, "INVOICE|TY|QTY|DESCRIPTION|AMOUNT|BALANCE"));
    assert_eq!(grid[2], "9317551|IN|1|TONER 22000|12,511.46-|60,211.20");
}
