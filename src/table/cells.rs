//! Writes the cells of a finished grid.

use super::columns::Column;
use super::draft::{Draft, DraftLine};
use super::fragment::Fragment;
use super::grid::Grid;
use super::header::Header;
use super::model::{Cell, Table};
use super::rows::Rows;
use super::wrapping::fills_column;
use crate::geometry::Rect;
use crate::layout::WordWriter;
use crate::text::{Kind, is_broken_at_hyphen, is_broken_date, is_cjk, is_currency, is_number};

/// An empty column that is narrower than this only spaces the others.
const NARROWEST_BLANK: f32 = 3.0;

/// The table of `grid`, without the rows and columns in which no text starts. `None` if too little is left.
pub fn write(draft: &Draft, header: Header, all_rows: &Rows, grid: &Grid) -> Option<Table> {
    let cell_of = |fragment: &Fragment| grid.cell(all_rows.of_line(fragment.line), fragment.columns.start);
    let mut placed: Vec<(usize, &Fragment)> =
        draft.fragments.iter().map(|fragment| (cell_of(fragment), fragment)).collect();
    // Turned lines follow each other as they do on their own sheet.
    let turned_line =
        |fragment: &Fragment| if fragment.is_turned { fragment.words[0].place.baseline } else { f32::MIN };
    placed.sort_by(|a, b| a.0.cmp(&b.0).then_with(|| turned_line(a.1).total_cmp(&turned_line(b.1))));
    let rows = Kept::new(grid.row_count, placed.iter().map(|(cell, _)| cell / grid.column_count));
    // With no header to name them, ruled columns may be empty on this page alone.
    let is_kept_empty =
        |&column: &usize| draft.graphics.boxed && !header.is_distinct && is_blank_column(draft, grid, column);
    let filled = placed.iter().map(|(cell, _)| cell % grid.column_count);
    let columns = Kept::new(grid.column_count, filled.chain((0..grid.column_count).filter(is_kept_empty)));
    let mut table = Table {
        row_count: rows.before(grid.row_count),
        column_count: columns.before(grid.column_count),
        header_rows: rows.before(header.lines),
        header_is_distinct: header.is_distinct,
        cells: Vec::with_capacity(grid.row_count * grid.column_count),
        inks: (0..grid.column_count).filter(|&column| columns.has(column)).map(|c| draft.columns[c].ink).collect(),
        ..Table::default()
    };
    if table.column_count < 2 {
        return None;
    }
    let to_page = draft.graphics.to_page;
    table.bbox = to_page.bounds(draft.graphics.bounds);
    let tops = row_tops(draft, all_rows);
    let mut placed = &placed[..];
    for row in (0..grid.row_count).filter(|&row| rows.has(row)) {
        for column in (0..grid.column_count).filter(|&column| columns.has(column)) {
            let span = grid.span(row, column);
            if (rows.before(span.rows.start), columns.before(span.columns.start))
                != (rows.before(row), columns.before(column))
            {
                continue;
            }
            let (own, rest) =
                placed.split_at(placed.iter().take_while(|(cell, _)| *cell == grid.cell(row, column)).count());
            placed = rest;
            let start = table.text.len();
            write_text(draft, own, &mut table);
            let (x0, x1) = (draft.columns[span.columns.start].left, draft.columns[span.columns.end - 1].right);
            table.cells.push(Cell {
                row: rows.before(row),
                column: columns.before(column),
                row_span: rows.before(span.rows.end) - rows.before(row),
                column_span: columns.before(span.columns.end) - columns.before(column),
                text: start..table.text.len(),
                bbox: to_page.bounds(Rect::new(x0, tops[span.rows.start], x1, tops[span.rows.end])),
            });
        }
    }
    Some(table)
}

/// Whether `column` has room for text, and is a cell of its own in every row.
fn is_blank_column(draft: &Draft, grid: &Grid, column: usize) -> bool {
    let Column { left, right, .. } = draft.columns[column];
    right - left > NARROWEST_BLANK * draft.lines[0].size
        && (0..grid.row_count).all(|row| grid.span(row, column).columns.len() == 1)
}

/// Which rows or columns stay, as the number that stay before each.
struct Kept(Vec<usize>);

impl Kept {
    fn new(count: usize, used: impl Iterator<Item = usize>) -> Self {
        let mut before = vec![0; count + 1];
        used.for_each(|index| before[index + 1] = 1);
        (1..=count).for_each(|index| before[index] += before[index - 1]);
        Self(before)
    }

    fn before(&self, index: usize) -> usize {
        self.0[index]
    }

    fn has(&self, index: usize) -> bool {
        self.0[index + 1] > self.0[index]
    }
}

/// The y at which each row starts, and the y at which the last ends.
fn row_tops(draft: &Draft, rows: &Rows) -> Vec<f32> {
    let boundary =
        |pair: &[DraftLine]| pair[1].dividers.first().map_or((pair[0].middle() + pair[1].middle()) * 0.5, |d| d.at);
    let inner = draft
        .lines
        .windows(2)
        .filter(|pair| rows.of_line(pair[0].number) != rows.of_line(pair[1].number))
        .map(boundary);
    [draft.graphics.bounds.y0].into_iter().chain(inner).chain([draft.graphics.bounds.y1]).collect()
}

/// Writes the lines of one cell as one.
fn write_text(draft: &Draft, cell: &[(usize, &Fragment)], table: &mut Table) {
    let mut pen = WordWriter::new(&mut table.text, &mut table.struck);
    let mut end_of_number = 0;
    for (index, &(_, fragment)) in cell.iter().enumerate() {
        if index > 0 && index >= end_of_number && needs_space(cell[index - 1].1, fragment) {
            pen.text.push(' ');
        }
        if index + 1 >= end_of_number && index + 1 < cell.len() {
            end_of_number = index + pieces_of_number(draft, &cell[index..]);
        }
        pen.words(fragment.sheet, fragment.words);
    }
}

/// How many of `lines` hold the number that the first ends in.
fn pieces_of_number(draft: &Draft, lines: &[(usize, &Fragment)]) -> usize {
    let first = lines[0].1;
    let head = first.last_word();
    // Among words, a dash is punctuation, and so is a comma after a number.
    let may_go_on = match first.words {
        [_] if first.kind == Kind::Nil => fills_column(draft, lines[1].1),
        [_] => is_number(head),
        _ => is_number(head) && head.ends_with(|c: char| c.is_ascii_digit()),
    };
    if !may_go_on {
        return 1;
    }
    let wraps = |(index, pair): &(usize, &[(usize, &Fragment)])| {
        pair[1].1.is_below(pair[0].1) && (*index == 0 || pair[0].1.words.len() == 1)
    };
    let tails = lines.windows(2).enumerate().take_while(wraps).map(|(_, pair)| pair[1].1.first_word());
    draft.format().pieces_of_one_number([head].into_iter().chain(tails))
}

/// Whether a space goes between two parts of a cell that are not one number.
fn needs_space(before: &Fragment, after: &Fragment) -> bool {
    let (head, tail, wraps) = (before.last_word(), after.first_word(), after.is_below(before));
    let (cjk_before, cjk_after) = (head.ends_with(is_cjk), tail.starts_with(is_cjk));
    let in_cjk = if wraps { cjk_before || cjk_after } else { cjk_before && cjk_after };
    let after_sign = before.words.len() == 1 && head.chars().all(is_currency) && after.kind.is_figure();
    !(in_cjk
        || after_sign
        || wraps
            && (is_broken_date(head, tail)
                || is_broken_at_hyphen(head, tail) && (before.words.len() > 1 || before.kind == Kind::Text)))
}
