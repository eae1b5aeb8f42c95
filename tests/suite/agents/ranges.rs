//! A table that began before the wanted pages.

use super::*;

/// A ledger whose header is on its first page only. No row of page 21 has an amount, and page 23 has two rows.
fn long_ledger() -> Vec<u8> {
    let page = |index: usize| {
        let mut rows = ledger(48 * index..48 * index + if index == 22 { 2 } else { 48 });
        rows.iter_mut().filter(|_| index == 20).for_each(|row| row[1].clear());
        if index == 0 {
            return text(72, 760, "Table 1: Payments") + &table(740, &rows);
        }
        let row = |(line, row): (usize, &[String; 3])| -> String {
            [72, 330, 450].iter().zip(row).map(|(x, cell)| text(x, 740 - 14 * line, cell)).collect()
        };
        rows[1..].iter().enumerate().map(row).collect()
    };
    pdf::pages((0..23).map(page))
}

fn read(file: &[u8], pages: std::ops::Range<usize>) -> Extraction {
    crate::reader::extract_range(file, pages).unwrap()
}

#[test]
fn every_range_has_the_header_the_caption_and_the_columns_of_the_whole() {
    let file = long_ledger();
    let [whole] = &read(&file, 0..23).tables[..] else { panic!("one table") };
    assert_eq!(whole.headers, ["Item", "Amount", "Fee"]);
    assert_eq!(whole.caption.as_deref(), Some("Table 1: Payments"));
    let mut rows = Vec::new();
    for pages in [0..1, 1..7, 7..20, 20..21, 21..22, 22..23] {
        let [part] = &read(&file, pages.clone()).tables[..] else { panic!("one table in {pages:?}") };
        assert_eq!((&part.headers, &part.caption), (&whole.headers, &whole.caption), "{pages:?}");
        assert_eq!(part.pages, (pages.start + 1..=pages.end).collect::<Vec<_>>());
        rows.extend_from_slice(&part.rows);
    }
    assert_eq!(rows, whole.rows);
}

#[test]
fn markdown_and_csv_have_it_too() {
    let file = long_ledger();
    let printed = |format| run_on(&file, "extract", &["--pages", "3,21", "--format", format]).exited(0).stdout;
    assert_eq!(printed("markdown").matches("| Item | Amount | Fee |\n").count(), 2);
    assert_eq!(printed("csv").matches("Item,Amount,Fee\r\n").count(), 2);
    assert!(printed("csv").contains("Payment to supplier 960,,160.25"));
}

#[test]
fn a_table_of_its_own_takes_nothing_from_the_page_before() {
    let mut other = ledger(0..20);
    other[0] = ["Supplier", "Paid", "Tax"].map(String::from);
    let file = pdf::pages([table(740, &ledger(0..48)), table(740, &other)]);
    assert_eq!(read(&file, 1..2).tables[0].headers, other[0]);
}
