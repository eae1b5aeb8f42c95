//! Widens each fragment to the columns that it stands for: a heading over several, or a cell with no walls inside.

use std::borrow::Cow;
use std::ops::Range;

use super::draft::{Draft, DraftLine};
use super::fragment::Fragment;
use super::header::Header;
use super::rows::Rows;
use super::weights::span as w;
use super::wrapping::reads_on;
use crate::evidence::weigh;
use crate::layout::across;

/// How far off centre a heading may be and still count as centred over its columns.
const OFF_CENTER: f32 = 0.7;
/// How far from a column's boundary its wall may be, in points.
const WALL_POINTS: f32 = 5.0;

/// The fragments of `draft`, with the columns that they stand for.
pub fn widen<'d>(draft: &Draft<'d>, header: Header, rows: &Rows) -> Cow<'d, [Fragment<'d>]> {
    let mut fragments = Cow::Borrowed(draft.fragments);
    for line in &draft.lines[..if draft.graphics.boxed { draft.lines.len() } else { header.lines }] {
        let mut left = 0;
        for (index, fragment) in line.fragments.iter().enumerate() {
            let columns = widened(draft, header, rows, line.number, index, left.min(fragment.columns.start));
            left = columns.end;
            if columns != fragment.columns {
                fragments.to_mut()[fragment.id].columns = columns;
            }
        }
    }
    fragments
}

/// The columns of the fragment `index` of a line, which has room from the column `left` on.
fn widened(draft: &Draft, header: Header, rows: &Rows, line_index: usize, index: usize, left: usize) -> Range<usize> {
    let line = &draft.lines[line_index];
    let own = line.fragments[index].columns.clone();
    if line.fragments[index].is_detail {
        return own;
    }
    let right = line.fragments.get(index + 1).map_or(draft.columns.len(), |right| right.columns.start).max(own.end);
    let is_open = |column: usize| {
        let boundary = draft.columns[column].left;
        let walls = across(&draft.graphics.walls, boundary - 0.5..boundary + WALL_POINTS);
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
    let is_upper_heading = line_index + 1 < header.lines;
    let fills_its_room = all_walled || own.len() > 1 || (is_upper_heading && start > 0 && is_central);
    if draft.graphics.boxed && is_closed(start) && is_closed(end) && fills_its_room {
        let shared = row_of(draft, rows, line_index).flat_map(|line| line.fragments).any(|other| {
            other.columns.start < end
                && start < other.columns.end
                && other.place.overlap(line.fragments[index].place) < -8.0 * line.size
        });
        return if shared { own } else { room };
    }
    if !is_upper_heading {
        return own;
    }
    underlined(draft, header, line_index, index, &room)
        .unwrap_or_else(|| centered(draft, header, line_index, index, &room))
}

/// The first lines of the row that `line` is in.
fn row_of<'d>(draft: &'d Draft, rows: &Rows, line: usize) -> impl Iterator<Item = &'d DraftLine<'d>> {
    let row = rows.of_line(line);
    let first = draft.lines.partition_point(|line| rows.of_line(line.number) < row);
    draft.lines[first..].iter().take_while(move |line| rows.of_line(line.number) == row).take(8)
}

/// The columns above whose headings a rule runs under this fragment alone.
fn underlined(draft: &Draft, header: Header, line: usize, index: usize, room: &Range<usize>) -> Option<Range<usize>> {
    let fragments = draft.lines[line].fragments;
    let place = fragments[index].place;
    let below = draft.lines[line + 1..header.lines].iter().take(2);
    let rule = below.flat_map(|line| line.dividers).find(|rule| rule.covers(place.center()))?;
    if fragments.iter().filter(|fragment| rule.covers(fragment.place.center())).count() > 1 {
        return None;
    }
    let mut covered = room.clone().filter(|&column| rule.covers(draft.columns[column].center()));
    let first = covered.next()?;
    let columns = first..covered.next_back().unwrap_or(first) + 1;
    (columns.start > 0 || fragments[index].columns.start == 0).then_some(columns)
}

/// The columns over which a heading is centred.
fn centered(draft: &Draft, header: Header, line: usize, index: usize, room: &Range<usize>) -> Range<usize> {
    const WIDEST_SPAN: usize = 16;
    let fragment = &draft.lines[line].fragments[index];
    let (own, place) = (fragment.columns.clone(), fragment.place);
    if own.start == 0 {
        return own;
    }
    let below = &draft.lines[line + 1..header.lines];
    let heading_below = |column: usize| below.iter().find_map(|line| line.in_column(column));
    let ink = draft.columns[own.start].ink;
    let tops_a_stack = own.len() == 1
        && heading_below(own.start).is_some_and(|lower| {
            let offsets = [lower.place.center() - place.center(), lower.place.x0 - place.x0, lower.place.x1 - place.x1];
            offsets.iter().any(|offset| offset.abs() < 0.15 * place.size) && ink.0 <= place.x0 && place.x1 <= ink.1
        });
    // Over headings that repeat, as "Male" and "Female" do under each year, a heading spans however narrow it is.
    let repeats = heading_below(own.start).is_some_and(|lower| {
        let twins = below.iter().flat_map(|line| line.fragments).filter(|f| f.first_word() == lower.first_word());
        twins.count() > 1 && draft.lines[line].fragments.len() * 2 <= draft.columns.len()
    });
    let over_values = |line: &DraftLine| line.fragments.iter().filter(|fragment| fragment.columns.start > 0).count();
    let is_under_span = draft.lines[..line].iter().any(|above| over_values(above) >= over_values(&draft.lines[line]));
    let goes_on_below = own.len() == 1
        && tops_a_stack
        && heading_below(own.start).is_some_and(|lower| reads_on(draft, fragment, lower));
    let spans = weigh([
        (own.len() > 1 || heading_below(own.start).is_some(), w::CENTRED),
        (tops_a_stack, w::IN_LINE),
        (repeats, w::OVER_REPEATS),
        (own.len() == 1 && repeats && is_under_span, w::UNDER_SPAN),
        (goes_on_below, w::READS_ON),
    ]);
    if spans <= 0.0 {
        return own;
    }
    let starts = room.start.max(1).max(own.end.saturating_sub(WIDEST_SPAN))..=own.start;
    let spans = starts.flat_map(|start| (own.end..=room.end.min(start + WIDEST_SPAN)).map(move |end| start..end));
    let neighbours = draft.lines[line].fragments;
    let fair = |span: &Range<usize>| {
        // Each column goes to the heading that it is nearest to.
        [span.start, span.end - 1].into_iter().all(|column| {
            let distance = |f: &Fragment| (f.place.center() - draft.columns[column].center()).abs();
            let rivals = neighbours.iter().filter(|other| other.columns.start > 0 && other.id != fragment.id);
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
