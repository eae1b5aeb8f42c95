//! What both lookups make of a table's place and its first lines.

use crate::document::Role;
use crate::output::ExtractedPage;
use crate::page::Table;
use crate::text::{is_cjk, is_figure};

/// A main table has so many rows, and no more than so many lines above it.
const MAIN_ROWS: usize = 10;
const MOST_ABOVE_MAIN: usize = 5;
/// A title that was taken for part of its table is within this many rows of the top.
const TITLE_ROWS: usize = 3;

/// The index of the table that `page` is about, if it is about one: a long table that begins at its top. That is how
/// a financial statement, a price list or a schedule is printed.
pub(super) fn main_table(page: &ExtractedPage) -> Option<usize> {
    let content = page.structure.elements.iter().filter(|element| element.role.is_content());
    content.take(MOST_ABOVE_MAIN + 1).find_map(|element| match element.role {
        Role::Table(index) if !element.continues && page.page.tables[index].row_count >= MAIN_ROWS => Some(index),
        _ => None,
    })
}

/// The cells at the top of `table` that may be its title: the first of a row that has no figures, if it has several words.
pub(super) fn inner_titles(table: &Table) -> impl Iterator<Item = &str> {
    let rows = table.cells.chunk_by(|a, b| a.row == b.row).take(if table.continues { 0 } else { TITLE_ROWS });
    rows.filter_map(|row| {
        let mut texts = row.iter().map(|cell| &table.text[cell.text.clone()]).filter(|text| !text.is_empty());
        let first =
            texts.next().filter(|first| first.contains(' ') || first.chars().filter(|&c| is_cjk(c)).count() > 3)?;
        texts.all(|text| !is_figure(text)).then_some(first)
    })
}
