//! Finds a draft's columns, from its walls and from the white channels between them.

use std::ops::Range;

use super::channels::{self, Ink};
use super::draft::{Column, Draft, Fragment};
use super::tracks::Tracks;
use crate::layout::{Joint, Place, Sheet};
use crate::text::Kind;
use crate::text::is_list_marker;

/// Walls closer than this, in points, are one, as the two lines of a double rule are.
const SAME_WALL_POINTS: f32 = 4.5;
/// How far text may pass a wall, in points, without spanning it.
const OVERHANG_POINTS: f32 = 2.0;
/// Edges this close, in points, are aligned.
const FLUSH_POINTS: f32 = 0.5;
/// Each cut looks at every word again, and no row of cells has so many.
const MOST_WORDS_TO_CUT: usize = 128;
/// A gap this wide is more than a space.
const WIDE_GAP: f32 = 0.42;

/// Fills [`Draft::columns`] and [`Fragment::columns`].
pub fn assign(draft: &mut Draft) {
    let edges = wall_positions(draft);
    let mut compartments = vec![Vec::new(); edges.len() - 1];
    for (line, fragments) in draft.lines.iter().map(|line| &line.fragments).enumerate() {
        for fragment in fragments {
            let place = fragment.place;
            let index = edges[1..edges.len() - 1].partition_point(|&edge| edge < place.center());
            let inside = (index == 0 || place.x0 > edges[index] - OVERHANG_POINTS)
                && (index + 2 == edges.len() || place.x1 < edges[index + 1] + OVERHANG_POINTS);
            if inside {
                let marker = fragment.words.len() == 1 && is_list_marker(draft.first_word(fragment));
                let kind = fragment.kind;
                compartments[index].push(Ink { place, line, kind, marker: marker && kind != Kind::Nil });
            }
        }
    }
    for (inks, sides) in compartments.iter().zip(edges.windows(2)) {
        let mut tracks = channels::columns(inks, edges.len() > 2 && draft.boxed);
        if tracks.0.is_empty() {
            tracks.0.push((sides[0], sides[1]));
        }
        for (index, &ink) in tracks.0.iter().enumerate() {
            let left = if index == 0 { sides[0] } else { (tracks.0[index - 1].1 + ink.0) * 0.5 };
            let right = tracks.0.get(index + 1).map_or(sides[1], |next| (ink.1 + next.0) * 0.5);
            draft.columns.push(Column { left, right, ink, walled: index == 0, numeric: false });
        }
    }
    place_fragments(draft);
    mark_numeric(draft);
}

/// The x of the table's sides and of each wall between them.
fn wall_positions(draft: &Draft) -> Vec<f32> {
    let mut edges = vec![draft.bounds.x0];
    for wall in &draft.walls {
        let is_new =
            wall.at - edges[edges.len() - 1] > SAME_WALL_POINTS && draft.bounds.x1 - wall.at > SAME_WALL_POINTS;
        // A short line that stands beside no text is the side of a tick box or a corner.
        let beside = draft.lines.partition_point(|line| line.middle() < wall.from);
        if is_new && draft.lines.get(beside).is_some_and(|line| wall.covers(line.middle()) && wall.length() > line.size)
        {
            edges.push(wall.at);
        }
    }
    edges.push(draft.bounds.x1);
    edges
}

/// Gives each fragment its columns, and parts those that are really the cells of neighbouring columns.
fn place_fragments(draft: &mut Draft) {
    let columns = &draft.columns;
    let reach = |index: usize| {
        let (column, next) = (columns[index], columns.get(index + 1));
        let left =
            if column.walled { column.ink.0.min(column.left + OVERHANG_POINTS).max(column.left) } else { column.ink.0 };
        (left, if next.is_none_or(|next| next.walled) { column.right - OVERHANG_POINTS } else { column.ink.1 })
    };
    let tracks = Tracks((0..columns.len()).map(reach).collect());
    let columns_of = |place: Place| {
        let (under, nearest) =
            (tracks.under(place), columns[1..].partition_point(|column| column.left < place.center()));
        if under.is_empty() { nearest..nearest + 1 } else { under }
    };
    let sheet = draft.sheet;
    for line in &mut draft.lines {
        let mut index = 0;
        while let Some(fragment) = line.fragments.get_mut(index) {
            fragment.columns = columns_of(fragment.place);
            index += 1;
            if let Some([left, right]) = cut(sheet, fragment, columns, columns_of) {
                *fragment = Fragment { columns: columns_of(left.place), ..left };
                line.fragments.insert(index, right);
            }
        }
    }
}

/// The two parts of a fragment that runs over a boundary between columns, if a gap there looks like a gutter.
fn cut(
    sheet: &Sheet,
    fragment: &Fragment,
    columns: &[Column],
    columns_of: impl Fn(Place) -> Range<usize>,
) -> Option<[Fragment; 2]> {
    if fragment.columns.len() < 2 || fragment.words.len() > MOST_WORDS_TO_CUT {
        return None;
    }
    let (place, Range { start, end }) = (fragment.place, fragment.words.clone());
    let gap_before = |word: usize| (sheet.words[word].place.x0 - sheet.words[word - 1].place.x1) / place.size;
    let narrowest = (start + 1..end).map(gap_before).fold(f32::MAX, f32::min);
    (start + 1..end).find_map(|word| {
        let left = Place { x1: sheet.words[word - 1].place.x1, ..place };
        let right = Place { x0: sheet.words[word].place.x0, ..place };
        let (before, after, gap) = (columns_of(left), columns_of(right), gap_before(word));
        if before.end > after.start || (sheet.words[word].joint != Joint::Space && gap <= WIDE_GAP) {
            return None;
        }
        let next = &columns[after.start];
        let is_wide = gap > WIDE_GAP || (gap > 0.3 && gap > 1.3 * narrowest);
        let starts_flush = (right.x0 - next.ink.0).abs() < FLUSH_POINTS && !next.walled && gap > 1.2 * narrowest;
        let ends_flush = after.len() == 1
            && (right.x1 - next.ink.1).abs() < FLUSH_POINTS
            && Kind::of(sheet.texts_of(&sheet.words[word..end])) == Kind::Amount;
        let is_gutter = starts_flush || ends_flush || (before.len() == 1 && (is_wide || fragment.kind.is_figure()));
        is_gutter.then(|| fragment.split(sheet, word))
    })
}

fn mark_numeric(draft: &mut Draft) {
    // The text that heads a column says nothing of its cells, so counting starts at the first figure.
    let mut counts = vec![(0, 0); draft.columns.len()];
    for fragment in draft.fragments().filter(|fragment| fragment.columns.len() == 1) {
        let (figures, all) = &mut counts[fragment.columns.start];
        *figures += usize::from(fragment.kind.is_figure());
        *all += usize::from(*figures > 0);
    }
    let mut texts = vec![0; draft.columns.len()];
    draft.fragments().filter(|f| !f.kind.is_figure()).for_each(|fragment| texts[fragment.columns.start] += 1);
    for ((column, (figures, all)), texts) in draft.columns.iter_mut().zip(counts).zip(texts) {
        column.numeric = figures * 2 > all && figures * 4 >= texts;
    }
}
