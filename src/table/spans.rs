//! Merges slots into the cells that span several columns or rows.

use std::ops::Range;

use super::draft::{Draft, DraftLine};
use super::fragment::Fragment;
use super::grid::Grid;
use super::header::Header;
use super::painting::Passes;
use super::rows::Rows;
use crate::text::Kind;

/// How far off centre text may be and still count as centred beside its rows.
const OFF_CENTER: f32 = 0.7;

/// The most glyphs in a label, which tells the cell painted next from one in a column painted later.
const LONGEST_LABEL: u32 = 60;

/// The grid of a table's cells.
pub fn merge(draft: &Draft, header: Header, all_rows: &Rows, passes: Option<&Passes>) -> Grid {
    let mut grid = Grid::new(all_rows.count(), draft.columns.len());
    draft.fragments.iter().for_each(|fragment| grid.fill(all_rows.of_line(fragment.line), fragment.columns.start));
    for Fragment { columns, line, .. } in draft.fragments.iter().filter(|fragment| fragment.columns.len() > 1) {
        // Text that overflows takes no cell that has text of its own.
        let row = all_rows.of_line(*line);
        let is_free =
            |&column: &usize| !grid.has_text(row, column) || grid.cell(row, column) == grid.cell(row, columns.start);
        let end = columns.clone().take_while(is_free).last().unwrap_or(columns.start);
        grid.merge(row..row + 1, grid.span(row, columns.start).columns.start..grid.span(row, end).columns.end);
    }
    let rows: Vec<&[DraftLine]> = all_rows.lines(draft).collect();
    merge_header(draft, header, &mut grid);
    for column in 0..draft.columns.len() {
        let x = draft.columns[column].center();
        if let Some(passes) = passes {
            merge_hanging(draft, &rows[header.lines..], all_rows, passes, &mut grid, column);
        }
        let mut start = header.lines;
        for stack in rows[start..].chunk_by(|_, below| !below[0].is_divided_at(x)) {
            if stack.len() > 1 && !merge_walled_stack(draft, &mut grid, stack, start, column) {
                merge_centered(draft, &mut grid, stack, start, column);
            }
            start += stack.len();
        }
    }
    grid
}

/// Joins the lines of each heading, and stretches headings over the empty slots above and below them.
fn merge_header(draft: &Draft, header: Header, grid: &mut Grid) {
    let rows = header.lines;
    for column in 0..grid.column_count {
        let mut upper: Option<usize> = None;
        for row in (0..rows).filter(|&row| draft.lines[row].in_column(column).is_some()) {
            let span = grid.span(row, column);
            let x = draft.columns[column].center();
            if let Some(above) = upper.map(|above| grid.span(above, column))
                && above.columns == span.columns
                && !draft.lines[above.rows.end.min(row)..=row].iter().any(|line| line.is_divided_at(x))
            {
                grid.merge(above.rows.start..span.rows.end, span.columns);
            }
            upper = Some(row);
        }
    }
    for (row, column) in (0..rows).flat_map(|row| (0..draft.columns.len()).map(move |column| (row, column))) {
        let span = grid.span(row, column);
        if grid.has_text(row, column) && (span.rows.start, span.columns.start) == (row, column) {
            let is_empty = |&row: &usize| span.columns.clone().all(|column| !grid.has_text(row, column));
            let top = (0..row).rev().take_while(is_empty).last().unwrap_or(row);
            let bottom = (span.rows.end..rows).take_while(is_empty).last().map_or(span.rows.end, |last| last + 1);
            grid.merge(top..bottom, span.columns);
        }
    }
}

/// Merges the rows that one cell hangs over: its lines were painted in one pass, and the lower rows in later ones.
fn merge_hanging(draft: &Draft, body: &[&[DraftLine]], rows: &Rows, passes: &Passes, grid: &mut Grid, column: usize) {
    let pass = |fragment: &Fragment| passes.of_fragment(fragment);
    let is_same_cell = |&(above, upper): &(&DraftLine, &Fragment), &(line, fragment): &(&DraftLine, &Fragment)| {
        let is_later = line.fragments.iter().any(|other| pass(other) > pass(fragment)) || line.fragments.len() == 1;
        let hangs = is_later && !draft.is_value(fragment) && !line.is_divided_at(fragment.place.center());
        pass(upper) == pass(fragment)
            && upper.columns == fragment.columns
            && (rows.of_line(above.number) == rows.of_line(line.number) || hangs)
    };
    for cell in in_column(body, column).collect::<Vec<_>>().chunk_by(is_same_cell) {
        let ((first, fragment), (last, _)) = (cell[0], cell[cell.len() - 1]);
        let (first, last) = (rows.of_line(first.number), rows.of_line(last.number));
        if first < last {
            grid.merge(first..last + 1, fragment.columns.clone());
        }
    }
}

/// The fragments that the rows of `stack` have in `column`, each with its line.
fn in_column<'d>(
    stack: &[&'d [DraftLine<'d>]],
    column: usize,
) -> impl Iterator<Item = (&'d DraftLine<'d>, &'d Fragment<'d>)> {
    stack.iter().copied().flatten().filter_map(move |line| Some((line, line.in_column(column)?)))
}

/// Merges rows between which other columns have a rule and this one has none.
fn merge_walled_stack(draft: &Draft, grid: &mut Grid, stack: &[&[DraftLine]], start: usize, column: usize) -> bool {
    if !draft.graphics.boxed || stack[1..].iter().any(|row| row[0].dividers.is_empty()) {
        return false;
    }
    let fragments: Vec<&Fragment> = in_column(stack, column).map(|(_, fragment)| fragment).collect();
    let filled = (start..start + stack.len()).filter(|&row| grid.has_text(row, column)).count();
    let is_one_text = fragments.windows(2).all(|pair| {
        pair[1].place.baseline - pair[0].place.baseline < 2.2 * pair[0].place.size
            && !(pair[0].kind.is_figure() && pair[1].kind.is_figure())
    });
    // Labels that are merely unruled stand one beside each row.
    let one_per_row = filled == stack.len() && fragments.len() == filled && stack.iter().all(|row| row.len() == 1);
    let Some(first) = fragments.first().filter(|_| filled <= 1 || is_one_text && !one_per_row) else { return false };
    grid.merge(start..start + stack.len(), first.columns.clone())
}

/// A cell that is centred beside several rows of a stack.
struct Centered {
    rows: Range<usize>,
    /// Whether it stands between the lines of those rows, and so cannot be of one alone.
    is_staggered: bool,
    /// Whether it does, or was painted before the row above it.
    is_plain: bool,
}

/// Merges the empty slots around each label that is centred beside a group of rows.
fn merge_centered(draft: &Draft, grid: &mut Grid, stack: &[&[DraftLine]], start: usize, column: usize) {
    let (mut top, mut groups, mut covered) = (0, Vec::new(), 0);
    while let Some(own) = (top..stack.len()).find(|&row| grid.has_text(start + row, column)) {
        let own = own..(grid.span(start + own, column).rows.end - start).min(stack.len());
        let free = (own.end..stack.len()).take_while(|&row| !grid.has_text(start + row, column)).count();
        let is_label =
            column == 0 || (column == 1 && !draft.columns[1].numeric && grid.span(start + own.start, 0).rows.len() > 1);
        let group =
            centered_group(stack, column, &own, top..own.end + free).filter(|group| is_label || group.is_staggered);
        let rows = group.as_ref().map_or(own, |group| group.rows.clone());
        (top, covered) = (rows.end, covered + rows.len());
        groups.extend(group);
    }
    // A label that is level with a row may as well be the first of its group, so every row must be accounted for.
    let tiles_the_stack = covered == stack.len() && !grid.has_text(start, column);
    for Centered { rows, .. } in groups.into_iter().filter(|group| group.is_plain || tiles_the_stack) {
        grid.merge(start + rows.start..start + rows.end, column..column + 1);
    }
}

/// The rows, from the start of `room` on, beside which the cell in the rows `own` is centred.
fn centered_group(stack: &[&[DraftLine]], column: usize, own: &Range<usize>, room: Range<usize>) -> Option<Centered> {
    let mut lines = in_column(&stack[own.clone()], column);
    let (line, first) = lines.next()?;
    let y = (first.place.middle() + lines.last().map_or(first, |(_, last)| last).place.middle()) * 0.5;
    let is_staggered = line.fragments.len() == 1;
    let is_section_heading = own.start == room.start && stack[own.start].iter().all(|line| line.fragments.len() == 1);
    // A statement prints a day's date beside its first transaction.
    let dates_its_row = !is_staggered && first.kind == Kind::Date;
    if first.columns.len() > 1 || is_section_heading || dates_its_row {
        return None;
    }
    let off_center = |&end: &usize| {
        let last_row = stack[end - 1];
        ((stack[room.start][0].middle() + last_row[last_row.len() - 1].middle()) * 0.5 - y).abs()
    };
    // A subtotal may have no label. Then the next is half a line from the middle of the two, and not theirs.
    let follows_total = own.start == room.start + 1
        && !line.overlaps(&stack[room.start][0])
        && stack[room.start].iter().all(DraftLine::has_only_amounts);
    let is_one_sided = |end: usize| own.start == room.start || follows_total && end == own.end;
    let slack = |end: usize| OFF_CENTER * first.place.size * if is_one_sided(end) { 0.5 } else { 1.0 };
    let ends = (own.end.max(if is_staggered { room.start } else { own.start } + 2)..=room.end)
        .filter(|end| off_center(end) < slack(*end));
    let end = ends.min_by(|a, b| off_center(a).total_cmp(&off_center(b)))?;
    let is_painted_first = own.start > room.start
        && stack[room.start][0].fragments[0]
            .painted()
            .checked_sub(first.painted())
            .is_some_and(|glyphs| glyphs < LONGEST_LABEL);
    Some(Centered { rows: room.start..end, is_staggered, is_plain: is_staggered || is_painted_first })
}
