//! Merges slots into the cells that span several columns or rows.

use std::ops::Range;

use super::draft::{Draft, Fragment, Line};
use super::grid::Grid;
use super::wording::is_date;
use crate::layout::across;

/// How far off centre text may be and still count as centred over its columns or beside its rows.
const OFF_CENTER: f32 = 0.7;
/// How far from a column's boundary its wall may be, in points.
const WALL_POINTS: f32 = 5.0;

/// The grid of a draft whose lines have their rows.
pub fn merge(draft: &mut Draft) -> Grid {
    for line in 0..draft.lines.len() {
        for index in 0..draft.lines[line].fragments.len() {
            draft.lines[line].fragments[index].columns = widened(draft, line, index);
        }
    }
    let mut grid = Grid::new(draft.row_count(), draft.columns.len());
    for line in &draft.lines {
        for Fragment { columns, .. } in &line.fragments {
            let (first, last) = (grid.span(line.row, columns.start), grid.span(line.row, columns.end - 1));
            grid.merge(line.row..line.row + 1, first.columns.start..last.columns.end);
            grid.fill(line.row, columns.start);
        }
    }
    let rows: Vec<&[Line]> = draft.lines.chunk_by(|a, b| a.row == b.row).collect();
    merge_header(draft, &mut grid);
    for column in 0..draft.columns.len() {
        let x = draft.columns[column].center();
        merge_hanging(draft, &mut grid, column);
        let mut start = draft.header_lines;
        for stack in rows[start..].chunk_by(|_, below| !below[0].is_divided_at(x)) {
            if stack.len() > 1 && !merge_walled_stack(draft, &mut grid, stack, start, column) {
                merge_centered(draft, &mut grid, stack, start, column);
            }
            start += stack.len();
        }
    }
    grid
}

/// The columns that a fragment stands for, which may be more than those that it touches.
fn widened(draft: &Draft, line_index: usize, index: usize) -> Range<usize> {
    let line = &draft.lines[line_index];
    let own = line.fragments[index].columns.clone();
    let in_header = line_index < draft.header_lines;
    if !in_header && !draft.boxed {
        return own;
    }
    let left = index.checked_sub(1).map_or(0, |left| line.fragments[left].columns.end).min(own.start);
    let right = line.fragments.get(index + 1).map_or(draft.columns.len(), |right| right.columns.start).max(own.end);
    let is_open = |column: usize| {
        let boundary = draft.columns[column].left;
        let walls = across(&draft.walls, boundary - 0.5..boundary + WALL_POINTS);
        !walls.iter().any(|wall| wall.covers(line.middle()))
    };
    let start = (left + 1..=own.start).rev().take_while(|&column| is_open(column)).last().map_or(own.start, |c| c - 1);
    let end = (own.end..right).take_while(|&column| is_open(column)).last().map_or(own.end, |column| column + 1);
    let room = start..end;
    if room == own {
        return own;
    }
    let is_closed = |column: usize| column == 0 || column == draft.columns.len() || !is_open(column);
    let is_central =
        ((draft.columns[start].left + draft.columns[end - 1].right) * 0.5 - line.fragments[index].place.center()).abs()
            < line.size;
    let all_walled = draft.columns[room.clone()].iter().all(|column| column.walled);
    if draft.boxed
        && is_closed(start)
        && is_closed(end)
        && (all_walled || own.len() > 1 || line_index + 1 < draft.header_lines && start > 0 && is_central)
    {
        let shared = row_of(draft, line_index).flat_map(|line| &line.fragments).any(|other| {
            other.columns.start < end
                && start < other.columns.end
                && other.place.overlap(line.fragments[index].place) < -8.0 * line.size
        });
        return if shared { own } else { room };
    }
    if line_index + 1 >= draft.header_lines {
        return own;
    }
    underlined(draft, line_index, index, &room).unwrap_or_else(|| centered(draft, line_index, index, &room))
}

fn row_of<'d>(draft: &'d Draft, line: usize) -> impl Iterator<Item = &'d Line> {
    let row = draft.lines[line].row;
    draft.lines[draft.lines.partition_point(|line| line.row < row)..]
        .iter()
        .take_while(move |line| line.row == row)
        .take(8)
}

/// The columns above whose headings a rule runs under this fragment alone.
fn underlined(draft: &Draft, line: usize, index: usize, room: &Range<usize>) -> Option<Range<usize>> {
    let fragments = &draft.lines[line].fragments;
    let place = fragments[index].place;
    let below = draft.lines[line + 1..draft.header_lines].iter().take(2);
    let rule = below.flat_map(|line| &line.dividers).find(|rule| rule.covers(place.center()))?;
    if fragments.iter().filter(|fragment| rule.covers(fragment.place.center())).count() > 1 {
        return None;
    }
    let mut covered = room.clone().filter(|&column| rule.covers(draft.columns[column].center()));
    let first = covered.next()?;
    let columns = first..covered.next_back().unwrap_or(first) + 1;
    (columns.start > 0 || fragments[index].columns.start == 0).then_some(columns)
}

/// The columns over which a heading is centred.
fn centered(draft: &Draft, line: usize, index: usize, room: &Range<usize>) -> Range<usize> {
    const WIDEST_SPAN: usize = 16;
    let fragment = &draft.lines[line].fragments[index];
    let (own, place) = (fragment.columns.clone(), fragment.place);
    if own.start == 0 {
        return own;
    }
    let below = &draft.lines[line + 1..draft.header_lines];
    let heading_below =
        |column: usize| below.iter().flat_map(|line| &line.fragments).find(|f| f.columns.contains(&column));
    let ink = draft.columns[own.start].ink;
    let tops_a_stack = own.len() == 1
        && heading_below(own.start).is_some_and(|lower| {
            let offsets = [lower.place.center() - place.center(), lower.place.x0 - place.x0, lower.place.x1 - place.x1];
            offsets.iter().any(|offset| offset.abs() < 0.15 * place.size) && ink.0 <= place.x0 && place.x1 <= ink.1
        });
    // Over headings that repeat, as "Male" and "Female" do under each year, a heading spans however narrow it is.
    let repeats = heading_below(own.start).is_some_and(|lower| {
        let twins =
            below.iter().flat_map(|line| &line.fragments).filter(|f| draft.first_word(f) == draft.first_word(lower));
        twins.count() > 1 && draft.lines[line].fragments.len() * 2 <= draft.columns.len()
    });
    if tops_a_stack && !repeats {
        return own;
    }
    let starts = room.start.max(1).max(own.end.saturating_sub(WIDEST_SPAN))..=own.start;
    let spans = starts.flat_map(|start| (own.end..=room.end.min(start + WIDEST_SPAN)).map(move |end| start..end));
    let neighbours = &draft.lines[line].fragments;
    let fair = |span: &Range<usize>| {
        // Each column goes to the heading that it is nearest to.
        [span.start, span.end - 1].into_iter().all(|column| {
            let distance = |f: &Fragment| (f.place.center() - draft.columns[column].center()).abs();
            let rivals = neighbours.iter().filter(|other| other.columns.start > 0 && other.words != fragment.words);
            own.contains(&column)
                || heading_below(column).is_some()
                    && rivals.clone().all(|other| distance(other) > 0.6 * distance(fragment))
        })
    };
    let is_centered = |span: &Range<usize>| {
        let (x0, x1) = (draft.columns[span.start].ink.0, draft.columns[span.end - 1].ink.1);
        ((x0 + x1) * 0.5 - place.center()).abs() < (OFF_CENTER * place.size).max(0.06 * (x1 - x0))
    };
    spans.filter(|span| is_centered(span) && fair(span)).max_by_key(Range::len).unwrap_or(own.clone())
}

/// Joins the lines of each heading, and stretches headings over the empty slots above and below them.
fn merge_header(draft: &Draft, grid: &mut Grid) {
    let rows = draft.header_lines;
    for column in 0..grid.column_count {
        let mut upper: Option<usize> = None;
        for row in (0..rows).filter(|&row| draft.lines[row].fragments.iter().any(|f| f.columns.contains(&column))) {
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

/// Merges the rows that one cell hangs over: its lines were painted in one sweep, and the lower rows in later ones.
fn merge_hanging(draft: &Draft, grid: &mut Grid, column: usize) {
    if draft.sweep_widths.is_empty() {
        return;
    }
    let body = [draft.body()];
    let mut above: Option<(usize, &Fragment)> = None;
    for (line, fragment) in in_column(&body, column) {
        let is_later = line.fragments.iter().any(|other| other.sweep > fragment.sweep) || line.fragments.len() == 1;
        if let Some((row, upper)) = above.replace((line.row, fragment))
            && row < line.row
            && upper.sweep == fragment.sweep
            && upper.columns == fragment.columns
            && is_later
            && !draft.is_value(fragment)
            && !line.is_divided_at(fragment.place.center())
        {
            grid.merge(grid.span(row, column).rows.start..line.row + 1, fragment.columns.clone());
        }
    }
}

/// The fragments that the rows of `stack` have in `column`, each with its line.
fn in_column<'d>(stack: &[&'d [Line]], column: usize) -> impl Iterator<Item = (&'d Line, &'d Fragment)> {
    stack.iter().copied().flatten().filter_map(move |line| Some((line, line.in_column(column)?)))
}

/// Merges rows between which other columns have a rule and this one has none.
fn merge_walled_stack(draft: &Draft, grid: &mut Grid, stack: &[&[Line]], start: usize, column: usize) -> bool {
    if !draft.boxed || stack[1..].iter().any(|row| row[0].dividers.is_empty()) {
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
}

/// Merges the empty slots around each label that is centred beside a group of rows.
fn merge_centered(draft: &Draft, grid: &mut Grid, stack: &[&[Line]], start: usize, column: usize) {
    let (mut top, mut groups, mut covered) = (0, Vec::new(), 0);
    while let Some(own) = (top..stack.len()).find(|&row| grid.has_text(start + row, column)) {
        let own = own..(grid.span(start + own, column).rows.end - start).min(stack.len());
        let free = (own.end..stack.len()).take_while(|&row| !grid.has_text(start + row, column)).count();
        let is_label =
            column == 0 || (column == 1 && !draft.columns[1].numeric && grid.span(start + own.start, 0).rows.len() > 1);
        let group = centered_group(draft, stack, column, &own, top..own.end + free)
            .filter(|group| is_label || group.is_staggered);
        let rows = group.as_ref().map_or(own, |group| group.rows.clone());
        (top, covered) = (rows.end, covered + rows.len());
        groups.extend(group);
    }
    // A label that is level with a row may as well be the first of its group, so every row must be accounted for.
    let first_heads_a_group = grid.has_text(start, column) && !grid.has_text(start + 1, column);
    let tiles_the_stack = covered == stack.len() && !first_heads_a_group;
    for Centered { rows, .. } in groups.into_iter().filter(|group| group.is_staggered || tiles_the_stack) {
        grid.merge(start + rows.start..start + rows.end, column..column + 1);
    }
}

/// The rows, from the start of `room` on, beside which the cell in the rows `own` is centred.
fn centered_group(
    draft: &Draft,
    stack: &[&[Line]],
    column: usize,
    own: &Range<usize>,
    room: Range<usize>,
) -> Option<Centered> {
    let mut lines = in_column(&stack[own.clone()], column);
    let (line, first) = lines.next()?;
    let y = (first.place.middle() + lines.last().map_or(first, |(_, last)| last).place.middle()) * 0.5;
    let is_staggered = line.fragments.len() == 1;
    let is_section_heading = own.start == room.start && stack[own.start].iter().all(|line| line.fragments.len() == 1);
    // A statement prints a day's date beside its first transaction.
    let dates_its_row = !is_staggered && is_date(draft.sheet, draft.words(first));
    if first.columns.len() > 1 || is_section_heading || dates_its_row {
        return None;
    }
    let off_center = |&end: &usize| {
        let last_row = stack[end - 1];
        ((stack[room.start][0].middle() + last_row[last_row.len() - 1].middle()) * 0.5 - y).abs()
    };
    let slack = OFF_CENTER * first.place.size * if own.start > room.start { 1.0 } else { 0.5 };
    let ends = (own.end.max(own.start + 2)..=room.end).filter(|end| off_center(end) < slack);
    let end = ends.min_by(|a, b| off_center(a).total_cmp(&off_center(b)))?;
    Some(Centered { rows: room.start..end, is_staggered })
}
