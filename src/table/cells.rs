//! Writes the cells of a finished grid.

use super::draft::{Draft, Fragment, Line};
use super::grid::Grid;
use super::model::{Cell, Table};
use crate::geometry::Rect;
use crate::layout::{Pen, is_cjk, is_currency, is_one_code, is_one_number};

/// The table of `grid`, without the rows and columns in which no text starts. `None` if too little is left.
pub fn write(draft: &Draft, grid: &Grid) -> Option<Table> {
    let mut placed: Vec<(usize, &Fragment)> = draft
        .lines
        .iter()
        .flat_map(|line| line.fragments.iter().map(|fragment| (grid.cell(line.row, fragment.columns.start), fragment)))
        .collect();
    placed.sort_by_key(|&(cell, _)| cell);
    let rows = Kept::new(grid.row_count, placed.iter().map(|(cell, _)| cell / grid.column_count));
    let columns = Kept::new(grid.column_count, placed.iter().map(|(cell, _)| cell % grid.column_count));
    let mut table = Table {
        row_count: rows.before(grid.row_count),
        column_count: columns.before(grid.column_count),
        header_rows: rows.before(draft.header_lines),
        header_is_distinct: draft.header_is_distinct,
        cells: Vec::with_capacity(grid.row_count * grid.column_count),
        inks: (0..grid.column_count).filter(|&column| columns.has(column)).map(|c| draft.columns[c].ink).collect(),
        ..Table::default()
    };
    if table.column_count < 2 {
        return None;
    }
    let to_page = draft.sheet.direction.frame_to_page();
    table.bbox = to_page.bounds(draft.bounds);
    let tops = row_tops(draft);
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
            write_text(draft, own.iter().map(|&(_, fragment)| fragment), &mut table);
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
fn row_tops(draft: &Draft) -> Vec<f32> {
    let boundary =
        |pair: &[Line]| pair[1].dividers.first().map_or((pair[0].middle() + pair[1].middle()) * 0.5, |d| d.at);
    let inner = draft.lines.windows(2).filter(|pair| pair[0].row != pair[1].row).map(boundary);
    [draft.bounds.y0].into_iter().chain(inner).chain([draft.bounds.y1]).collect()
}

/// Writes the lines of one cell as one.
fn write_text<'f>(draft: &Draft, fragments: impl Iterator<Item = &'f Fragment>, table: &mut Table) {
    let start = table.text.len();
    let mut pen = Pen::new(&mut table.text, &mut table.struck);
    let mut previous: Option<&Fragment> = None;
    for fragment in fragments {
        if let Some(previous) = previous {
            let head = pen.text[start..].rsplit(' ').next().unwrap_or("");
            let tail = draft.first_word(fragment);
            let wraps = fragment.place.baseline - previous.place.baseline > 0.5 * fragment.place.size;
            let (cjk_before, cjk_after) = (head.ends_with(is_cjk), tail.starts_with(is_cjk));
            let in_cjk = if wraps { cjk_before || cjk_after } else { cjk_before && cjk_after };
            let is_alone = previous.words.len() == 1;
            let in_amount = head.len() < 40 && (is_alone || head != "-") && is_one_number(head, tail);
            let in_code = is_alone && fragment.words.len() == 1 && is_one_code(draft.last_word(previous), tail);
            let in_number = wraps && (in_amount || in_code);
            let after_sign = is_alone && head.chars().all(is_currency) && fragment.kind.is_figure();
            if !(in_cjk || in_number || after_sign) {
                pen.text.push(' ');
            }
        }
        pen.words(draft.sheet, draft.words(fragment));
        previous = Some(fragment);
    }
}
