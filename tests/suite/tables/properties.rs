//! What holds for every generated statement, and for any jumble of words and rules.

use pdf_parser::{Extraction, Options};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::ledger::{HEADERS, ledgers};
use crate::reader::extract_as;
use crate::support::pdf::{pages, rule, text_in};

/// A word on a jumbled page. Each has a slot of its own, so that none is an overprinted copy.
#[derive(Debug, Clone)]
struct Scrap {
    text: &'static str,
    size: u8,
    is_bold: bool,
    shift: (f32, f32),
}

const COLUMNS: usize = 7;
const AMOUNTS: [&str; 8] = ["1,204.50", "(37)", "473,00", "0,00", "125.50-", "1.234,56", "5,678", "903"];

fn jumbles() -> impl Strategy<Value = (Vec<Option<Scrap>>, Vec<[usize; 4]>)> {
    const WORDS: [&str; 12] =
        ["Total", "net of", "2031", "$", "%", "Table 2", "and", "Fee:", "-", "n/a", "3 Mar", "b)"];
    let shift = prop_oneof![4 => Just((0.0, 0.0)), 1 => (0.0_f32..25.0, -2.0_f32..2.0)];
    let scrap =
        (select([&WORDS[..], &AMOUNTS].concat()), select(&[10, 10, 10, 9, 11][..]), prop::bool::weighted(0.1), shift)
            .prop_map(|(text, size, is_bold, shift)| Scrap { text, size, is_bold, shift });
    let scraps = (0.2..1.0).prop_flat_map(move |density| {
        prop::collection::vec(prop::option::weighted(density, scrap.clone()), 0..COLUMNS * 30)
    });
    (scraps, prop::collection::vec([0..2_usize, 0..32, 0..32, 0..32], 0..30))
}

fn draw(scraps: &[Option<Scrap>], rules: &[[usize; 4]]) -> String {
    let (x, y) = (|column: usize| 30.0 + 75.0 * column as f32, |row: usize| 740.0 - 17.0 * row as f32);
    let mut content = String::new();
    for (slot, scrap) in scraps.iter().enumerate().filter_map(|(slot, scrap)| Some((slot, scrap.as_ref()?))) {
        let (left, baseline) = (x(slot % COLUMNS) + 3.0 + scrap.shift.0, y(slot / COLUMNS) - 12.0 + scrap.shift.1);
        content += &text_in(if scrap.is_bold { "F2" } else { "F1" }, scrap.size, left, baseline, scrap.text);
    }
    content.extend(rules.iter().map(|&[is_wall, at, from, to]| match is_wall {
        0 => rule(x(from / 12), y(at), x(COLUMNS - to / 12), y(at)),
        _ => rule(x(at / 4), y(from / 2), x(at / 4), y(to)),
    }));
    content
}

fn glyphs<'a>(texts: impl IntoIterator<Item = &'a str>) -> Vec<char> {
    let mut glyphs: Vec<char> = texts.into_iter().flat_map(str::chars).filter(|c| !c.is_whitespace()).collect();
    glyphs.sort_unstable();
    glyphs
}

/// Checks that the cells of each table cover its grid once, and hold what its block of the text holds.
fn assert_cells_partition_tables(result: &Extraction) {
    let blocks = result.pages.iter().flatten().flat_map(|page| &page.blocks);
    let blocks: Vec<_> = blocks.filter(|block| block.kind == pdf_parser::BlockKind::Table).collect();
    assert_eq!(blocks.len(), result.tables.len());
    for (table, block) in result.tables.iter().zip(blocks) {
        let cells = table.cells.as_ref().unwrap();
        assert_eq!(glyphs(cells.iter().map(|cell| cell.text.as_str())), glyphs([block.text.as_str()]));
        let mut slots: Vec<_> = cells
            .iter()
            .flat_map(|c| {
                (c.row..c.row + c.row_span).flat_map(|row| (c.col..c.col + c.col_span).map(move |col| (row, col)))
            })
            .collect();
        slots.sort_unstable();
        let (last_row, last_column) = slots[slots.len() - 1];
        assert!(slots.into_iter().eq((0..=last_row).flat_map(|row| (0..=last_column).map(move |col| (row, col)))));
        let body = cells.iter().filter(|cell| cell.row + table.rows.len() > last_row).map(|cell| cell.text.as_str());
        assert_eq!(glyphs(table.rows.iter().flatten().map(String::as_str)), glyphs(body));
    }
}

fn config(cases: u32) -> ProptestConfig {
    let default = ProptestConfig::default();
    ProptestConfig {
        cases: default.cases.max(cases),
        rng_seed: RngSeed::Fixed(3),
        failure_persistence: None,
        ..default
    }
}

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn a_statement_comes_back_as_written(ledger in ledgers()) {
        let result = extract_as(&ledger.pdf(), Options::default().with_detail(true));
        let statement = result.tables.iter().find(|table| table.headers == HEADERS);
        prop_assert_eq!(statement.map(|table| &table.rows[..]), Some(&ledger.rows.iter().map(|row| row.to_vec()).collect::<Vec<_>>()[..]));
        let cells = statement.into_iter().flat_map(|table| table.cells.iter().flatten());
        let balances = cells.filter(|cell| cell.col == 4).filter_map(|cell| cell.value.as_ref());
        prop_assert!(balances.eq(&ledger.balances));
    }
}

proptest! {
    #![proptest_config(config(1500))]

    #[test]
    fn each_glyph_is_in_the_text_once_and_in_one_cell_at_most((scraps, rules) in jumbles()) {
        let result = extract_as(&pages([draw(&scraps, &rules)]), Options::default().with_detail(true));
        prop_assert_eq!(&result.warnings, &[]);
        prop_assert_eq!(glyphs([result.text_content.as_str()]), glyphs(scraps.iter().flatten().map(|scrap| scrap.text)));
        assert_cells_partition_tables(&result);
    }

    #[test]
    fn each_amount_is_in_the_text_as_a_whole_word((scraps, rules) in jumbles()) {
        // A dash in a cell just above a number is that number's sign, to a reader too.
        let scraps: Vec<_> = scraps.into_iter().map(|scrap| scrap.filter(|scrap| scrap.text != "-")).collect();
        let result = extract_as(&pages([draw(&scraps, &rules)]), Options::default());
        for amount in AMOUNTS {
            let found = result.text_content.split_whitespace().filter(|word| word.trim_matches(['$', '%']) == amount);
            prop_assert_eq!(found.count(), scraps.iter().flatten().filter(|scrap| scrap.text == amount).count(), "{}", amount);
        }
    }
}
