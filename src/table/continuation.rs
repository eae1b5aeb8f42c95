//! Whether a table is the rest of one on the page before, and what then changes in it.

use std::ops::Range;

use super::model::{Cell, Table};
use super::weights::{cut_row, join as w};
use super::wrapping::starts_in_lower_case;
use crate::evidence::weigh;
use crate::geometry::Rect;
use crate::text::{Kind, ends_sentence, is_cjk, is_unfinished};

/// How many rows on each side of the break show what the columns hold.
const SAMPLE_ROWS: usize = 12;
/// Columns whose widths differ by less than this, in points, are the same.
const SAME_WIDTH_POINTS: f32 = 3.0;

/// What the next page needs to know of a table.
pub struct Ending {
    /// The letters and digits of the header of its first part.
    header: String,
    /// The left and right of each column, and of the text in each.
    columns: Vec<(f32, f32)>,
    inks: Vec<(f32, f32)>,
    /// For each column, the share of its last cells that are figures, if it has any cells.
    figures: Vec<Option<f32>>,
}

/// What stands between two tables on consecutive pages.
#[derive(Default)]
pub struct Surroundings {
    /// Whether the first reaches the foot of its page.
    pub reaches_foot: bool,
    /// Text other than page numbers, letterheads and running heads.
    pub has_text_between: bool,
    /// Text in the top margin that the page before has not.
    pub has_new_running_head: bool,
    pub says_continued: bool,
}

impl Ending {
    /// The ending of `table`, which continues the `earlier` one if there is any.
    pub fn of(table: &Table, earlier: Option<Self>) -> Self {
        let rows = table.header_rows.max(table.row_count.saturating_sub(SAMPLE_ROWS))..table.row_count;
        Self {
            header: earlier.map_or_else(|| bare_header(table), |earlier| earlier.header),
            columns: column_extents(table),
            inks: table.inks.clone(),
            figures: share_of_figures(table, rows),
        }
    }

    pub fn is_only_a_header(&self) -> bool {
        self.figures.iter().all(Option::is_none)
    }

    /// Makes `table` this table's continuation, if it is one.
    pub fn adopt(&self, table: &mut Table, around: &Surroundings) -> bool {
        let repeats_header = is_same_header(&self.header, &bare_header(table));
        let (positions, is_exact) = match self.positions_of(table) {
            _ if repeats_header && table.column_count == self.columns.len() => {
                ((0..table.column_count).collect(), true)
            }
            Some(found) => found,
            None => return false,
        };
        let own_figures = share_of_figures(table, 0..table.row_count.min(SAMPLE_ROWS));
        let differs = |(own, &position): (&Option<f32>, &usize)| {
            own.zip(self.figures[position]).is_some_and(|(own, earlier)| earlier > 0.8 && own < 0.5)
        };
        let has_gaps = positions.len() * 3 < self.columns.len() * 2 || positions.len() < 4;
        let goes_on = weigh([
            (true, w::DOUBT),
            (repeats_header, w::SAME_HEADER),
            (!repeats_header && is_exact, w::SAME_COLUMNS),
            (!repeats_header && !is_exact && !has_gaps, w::LIKE_COLUMNS),
            (around.reaches_foot, w::REACHES_FOOT),
            (self.is_only_a_header(), w::AWAITS_ROWS),
            (around.says_continued, w::SAYS_CONTINUED),
            (!repeats_header && table.header_is_distinct, w::OTHER_HEADER),
            (!repeats_header && own_figures.iter().zip(&positions).any(differs), w::OTHER_CONTENT),
            (around.has_text_between, w::TEXT_BETWEEN),
            (around.has_new_running_head && !around.reaches_foot, w::NEW_RUNNING_HEAD),
        ]) > 0.0;
        if goes_on {
            self.spread(table, &positions);
            (table.continues, table.is_remnant) = (true, false);
            table.header_rows *= usize::from(repeats_header);
        }
        goes_on
    }

    /// The column of this table that each column of `table` stands under, and whether each lines up with it. A column
    /// may be empty on a whole page.
    fn positions_of(&self, table: &Table) -> Option<(Vec<usize>, bool)> {
        let width = |extent: &(f32, f32)| extent.1 - extent.0;
        let own = column_extents(table);
        let is_as_wide = |(own, earlier)| (width(own) - width(earlier)).abs() < SAME_WIDTH_POINTS;
        if own.len() == self.columns.len() && own.iter().zip(&self.columns).all(is_as_wide) {
            return Some(((0..own.len()).collect(), true));
        }
        let (mut positions, mut is_exact) = (Vec::with_capacity(own.len()), true);
        for ink in &table.inks {
            // Where they share nothing, this is the gap between them, negated.
            let shared = |&index: &usize| ink.1.min(self.inks[index].1) - ink.0.max(self.inks[index].0);
            let first = positions.last().map_or(0, |last| last + 1);
            let end = self.inks.partition_point(|other| other.0 < ink.1).max(first) + 1;
            let best = (first..end.min(self.inks.len())).max_by(|a, b| shared(a).total_cmp(&shared(b)))?;
            if ink.1.min(self.columns[best].1) < ink.0.max(self.columns[best].0) {
                return None;
            }
            is_exact &= shared(&best) > 0.6 * width(ink).min(width(&self.inks[best]));
            positions.push(best);
        }
        (positions.len() * 2 > self.columns.len()).then_some((positions, is_exact))
    }

    /// Moves the columns of `table` to `positions` among those of this table, with empty cells between them.
    fn spread(&self, table: &mut Table, positions: &[usize]) {
        let width = self.columns.len();
        if positions.len() == width {
            return;
        }
        let mut covered = vec![false; table.row_count * width];
        let mut extents = vec![(f32::MIN, f32::MAX); table.row_count];
        for cell in &mut table.cells {
            let end = positions[cell.column + cell.column_span - 1] + 1;
            cell.column = positions[cell.column];
            cell.column_span = end - cell.column;
            (cell.bbox.x0, cell.bbox.x1) = (self.columns[cell.column].0, self.columns[end - 1].1);
            for row in cell.row..cell.row + cell.row_span {
                covered[row * width..][cell.column..end].fill(true);
                extents[row] = (extents[row].0.max(cell.bbox.y0), extents[row].1.min(cell.bbox.y1));
            }
        }
        table.cells.extend((0..covered.len()).filter(|&slot| !covered[slot]).map(|slot| {
            let (row, column) = (slot / width, slot % width);
            let bbox = Rect::new(self.columns[column].0, extents[row].0, self.columns[column].1, extents[row].1);
            Cell { row, column, row_span: 1, column_span: 1, text: 0..0, bbox }
        }));
        table.cells.sort_by_key(|cell| (cell.row, cell.column));
        (table.column_count, table.inks) = (width, self.inks.clone());
    }
}

impl Table {
    /// Moves the first row of `next`, which continues this table, into the last row of this if they are one row.
    pub fn mend_last_row(&mut self, next: &mut Self) {
        let (last, first) = (self.row_count.saturating_sub(1), next.header_rows);
        let is_plain = |table: &Self, row: usize| {
            let cells = table.cells_of(row);
            cells.len() == table.column_count && table.cells[cells].iter().all(|cell| cell.row_span == 1)
        };
        let can_be_joined =
            is_plain(self, last) && is_plain(next, first) && self.struck.is_empty() && next.struck.is_empty();
        if last < self.header_rows || !can_be_joined {
            return;
        }
        let (heads, tails) = (self.cells_of(last), next.cells_of(first));
        let pairs: Vec<(&str, &str)> = heads
            .clone()
            .zip(tails.clone())
            .map(|(head, tail)| (self.text_of(&self.cells[head]), next.text_of(&next.cells[tail])))
            .collect();
        if !is_one_row(&pairs) {
            return;
        }
        let texts: Vec<String> = pairs.into_iter().map(join).collect();
        for (cell, text) in self.cells[heads].iter_mut().zip(texts) {
            if text.len() > cell.text.len() {
                cell.text = self.text.len()..self.text.len() + text.len();
                self.text.push_str(&text);
            }
        }
        next.cells.drain(tails.clone());
        next.cells[tails.start..].iter_mut().for_each(|cell| cell.row -= 1);
        next.row_count -= 1;
    }

    /// The positions of the cells that begin in `row`.
    fn cells_of(&self, row: usize) -> Range<usize> {
        self.cells.partition_point(|cell| cell.row < row)..self.cells.partition_point(|cell| cell.row <= row)
    }
}

/// Whether the cells above a page break and those below it, given in pairs, are parts of one row.
fn is_one_row(pairs: &[(&str, &str)]) -> bool {
    let stacked = || pairs.iter().filter(|(head, tail)| !head.is_empty() && !tail.is_empty());
    let has_amount = |side: fn(&(&'_ str, &'_ str)) -> bool| pairs[1..].iter().any(side);
    let (above, below) =
        (has_amount(|pair| kind_of(pair.0).is_quantity()), has_amount(|pair| kind_of(pair.1).is_quantity()));
    let reads_on = |&(head, tail): &(&str, &str)| {
        let is_long_cjk = head.ends_with(is_cjk) && head.chars().count() > 12 && !ends_sentence(head);
        is_unfinished(head.rsplit(' ').next().unwrap_or(head))
            || starts_in_lower_case(tail) && head.contains(' ')
            || is_long_cjk && pairs[0].1.is_empty()
    };
    let filled = |side: fn(&(&'_ str, &'_ str)) -> bool| pairs.iter().filter(|pair| side(pair)).count();
    let stacks_figures =
        above && below || stacked().any(|(head, tail)| kind_of(head).is_figure() && kind_of(tail).is_figure());
    weigh([
        (true, cut_row::DOUBT),
        (pairs[0].1.is_empty(), cut_row::NO_LABEL),
        (above != below, cut_row::ONE_SET_OF_AMOUNTS),
        (filled(|pair| !pair.1.is_empty()) * 2 <= filled(|pair| !pair.0.is_empty()), cut_row::FEWER_CELLS),
        (stacked().next().is_some() && stacked().all(reads_on), cut_row::READS_ON),
        (stacks_figures, cut_row::STACKED_FIGURES),
    ]) > 0.0
}

fn join((head, tail): (&str, &str)) -> String {
    let is_tight = head.is_empty() || tail.is_empty() || head.ends_with(is_cjk) || tail.starts_with(is_cjk);
    [head, if is_tight { "" } else { " " }, tail].concat()
}

fn kind_of(text: &str) -> Kind {
    Kind::of(text.split_ascii_whitespace())
}

fn bare_header(table: &Table) -> String {
    let cells = table.cells.iter().take_while(|cell| cell.row < table.header_rows);
    cells.flat_map(|cell| table.text_of(cell).chars().filter(|c| c.is_alphanumeric())).collect()
}

/// Whether two headers differ by no more than a letter that OCR has misread. No digit may differ.
fn is_same_header(one: &str, other: &str) -> bool {
    const SHORTEST_FOR_A_SLIP: usize = 20;
    let start = one.bytes().zip(other.bytes()).take_while(|(a, b)| a == b).count();
    let (one, other) = (&one.as_bytes()[start..], &other.as_bytes()[start..]);
    let end = one.iter().rev().zip(other.iter().rev()).take_while(|(a, b)| a == b).count();
    let is_slip = |rest: &[u8]| matches!(rest[..rest.len() - end], [] | [b'A'..=b'z']);
    start > 0 && one.is_empty() && other.is_empty()
        || start + end >= SHORTEST_FOR_A_SLIP && is_slip(one) && is_slip(other)
}

/// For each column, the share of its filled cells in `rows` that are figures.
fn share_of_figures(table: &Table, rows: Range<usize>) -> Vec<Option<f32>> {
    let mut counts = vec![(0.0, 0.0); table.column_count];
    let cells = &table.cells[table.cells_of(rows.start).start..table.cells_of(rows.end).start];
    for cell in cells.iter().filter(|cell| !cell.text.is_empty()) {
        counts[cell.column].0 += f32::from(kind_of(table.text_of(cell)).is_figure());
        counts[cell.column].1 += 1.0;
    }
    counts.into_iter().map(|(figures, all)| (all > 0.0).then(|| figures / all)).collect()
}

fn column_extents(table: &Table) -> Vec<(f32, f32)> {
    let mut extents = vec![(f32::MIN, f32::MAX); table.column_count];
    for cell in &table.cells {
        for extent in &mut extents[cell.column..cell.column + cell.column_span] {
            *extent = (extent.0.max(cell.bbox.x0), extent.1.min(cell.bbox.x1));
        }
    }
    extents
}
