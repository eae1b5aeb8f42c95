//! Finds a draft's columns, from its walls and from the white channels between them.

use std::ops::Range;

use super::draft::{Column, Draft, Fragment};
use super::tracks::Tracks;
use super::wording::Kind;
use crate::layout::{Joint, Place, is_list_marker};

/// Walls closer than this, in points, are one, as the two lines of a double rule are.
const SAME_WALL_POINTS: f32 = 4.5;
/// How far text may pass a wall, in points, without spanning it.
const OVERHANG_POINTS: f32 = 2.0;

/// A fragment, as far as columns care.
#[derive(Clone, Copy)]
struct Ink {
    place: Place,
    line: usize,
    figure: bool,
    marker: bool,
}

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
                let figure = fragment.kind.is_figure();
                compartments[index].push(Ink { place, line, figure, marker: marker && fragment.kind != Kind::Nil });
            }
        }
    }
    for (inks, sides) in compartments.iter().zip(edges.windows(2)) {
        let mut tracks = tracks_of(inks, 0);
        join_tracks(&mut tracks, inks, edges.len() > 2 && draft.boxed);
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

/// The tracks of `inks`, which are in reading order. The fullest lines come first, since they have no spans.
fn tracks_of(inks: &[Ink], depth: usize) -> Tracks {
    let mut lines: Vec<&[Ink]> = inks.chunk_by(|a, b| a.line == b.line).rev().collect();
    lines.sort_by_key(|line| std::cmp::Reverse(line.len()));
    let mut tracks = Tracks::default();
    for ink in lines.iter().copied().flatten() {
        tracks.add(ink.place);
    }
    if depth >= 2 || tracks.len() < 2 {
        return tracks;
    }
    // A track that holds two fragments of one line may be several columns under one heading.
    let shared = inks.windows(2).filter(|pair| pair[0].line == pair[1].line).filter_map(|pair| {
        let under = tracks.under(pair[0].place);
        (under.len() == 1 && under == tracks.under(pair[1].place)).then_some(under.start)
    });
    let mut shared: Vec<usize> = shared.collect();
    shared.sort_unstable();
    shared.dedup();
    for &index in shared.iter().rev() {
        let inside: Vec<Ink> =
            inks.iter().filter(|ink| tracks.under(ink.place) == (index..index + 1)).copied().collect();
        tracks.0.splice(index..=index, tracks_of(&inside, depth + 1).0);
    }
    tracks
}

/// How the lines of a table treat the channel between two tracks.
#[derive(Clone, Copy, Default)]
struct Votes {
    /// Lines with text in the track on its left, and in the track on its right.
    left: usize,
    right: usize,
    /// Lines with both, and those of them that have two figures there, or a list marker and its item.
    both: usize,
    figures: usize,
    markers: usize,
    /// Lines whose text runs over it.
    bridges: usize,
    /// The last line with text on its left, and on its right, and the first of each.
    last: (usize, usize),
    first: Option<(usize, usize)>,
}

/// Joins the tracks whose channel is an accident, and not the space between two columns.
fn join_tracks(tracks: &mut Tracks, inks: &[Ink], between_walls: bool) {
    if tracks.len() < 2 {
        return;
    }
    let mut votes = vec![Votes::default(); tracks.len()];
    let mut line_count = 0;
    for line in inks.chunk_by(|a, b| a.line == b.line) {
        line_count += 1;
        let mut previous: Option<(Range<usize>, &Ink)> = None;
        for ink in line {
            let under = tracks.under(ink.place);
            if under.len() == 1 {
                votes[under.start].left += 1;
                votes[under.start].last.0 = line_count;
            }
            if let (1, Some(channel)) = (under.len(), under.start.checked_sub(1)) {
                votes[channel].right += 1;
                votes[channel].last.1 = line_count;
            }
            if line.len() > 1 || between_walls || tracks.len() == 2 {
                votes[under.start..under.end.max(under.start + 1) - 1].iter_mut().for_each(|vote| vote.bridges += 1);
            }
            if let Some((_, before)) = previous.filter(|(before, _)| before.end == under.start && !before.is_empty()) {
                let vote = &mut votes[under.start - 1];
                vote.both += 1;
                vote.figures += usize::from(before.figure && ink.figure);
                vote.markers += usize::from(before.marker && !ink.figure);
                vote.first.get_or_insert((line_count, 0));
            }
            previous = Some((under, ink));
        }
    }
    let size = inks[0].place.size;
    let width = |index: usize| (tracks.0[index + 1].0 - tracks.0[index].1) / size;
    let is_orphan =
        |index: usize| votes[index].left == 1 || votes[index].left <= 3 && votes[index].last.0 <= 4.min(line_count / 2);
    let joins: Vec<bool> = (0..tracks.len() - 1)
        .map(|index| {
            let vote = votes[index];
            // A heading that misses the figures below it belongs to the nearer column that has no heading.
            let is_nearer = |other: usize| {
                other < tracks.len() - 1 && votes[other].both == 0 && (width(other), other) < (width(index), index)
            };
            let (left_is_free, right_is_free) = (!is_nearer(index.wrapping_sub(1)), !is_nearer(index + 1));
            let stray_heading =
                vote.both == 0 && ((is_orphan(index) && left_is_free) || (is_orphan(index + 1) && right_is_free));
            let rare = vote.left.min(vote.right) * 4 <= vote.left.max(vote.right)
                && vote.first.is_none_or(|first| first.0 > 2);
            let is_headed = vote.first.is_some_and(|first| first.0 <= 2) && vote.bridges == 0 && vote.figures > 0;
            let too_weak =
                between_walls && !is_headed && (vote.both < 2 || (vote.both * 2 <= line_count && vote.figures < 3));
            vote.bridges > vote.both
                || (vote.both == 0 && width(index) < 1.0 && left_is_free && right_is_free)
                || stray_heading
                || (rare && vote.both > 0 && width(index) < 1.5 && vote.figures == 0)
                || (vote.markers > 0
                    && vote.markers >= vote.left
                    && vote.markers == vote.both
                    && (between_walls || width(index) < 2.0))
                || too_weak
        })
        .collect();
    let mut joins = joins.into_iter();
    tracks.0.dedup_by(|next, kept| {
        let join = joins.next().unwrap_or(false);
        if join {
            kept.1 = next.1;
        }
        join
    });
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
            if fragment.columns.len() < 2 {
                continue;
            }
            let Fragment { place, ref words, .. } = *fragment;
            let gap = |word: usize| (sheet.words[word].place.x0 - sheet.words[word - 1].place.x1) / place.size;
            let narrowest = (words.start + 1..words.end).map(gap).fold(f32::MAX, f32::min);
            let parts = |word: usize| {
                (
                    Place { x1: sheet.words[word - 1].place.x1, ..place },
                    Place { x0: sheet.words[word].place.x0, ..place },
                )
            };
            let cut = (words.start + 1..words.end).find(|&word| {
                let (left, right) = parts(word);
                let (before, after) = (columns_of(left), columns_of(right));
                let next = &columns[after.start];
                let is_figure = |range: Range<usize>| Kind::of(sheet, &sheet.words[range]).is_figure();
                let is_wide = gap(word) > 0.42 || (gap(word) > 0.3 && gap(word) > 1.3 * narrowest);
                let is_flush = (right.x0 - next.ink.0).abs() < 0.5 && !next.walled && gap(word) > 1.2 * narrowest;
                let ends_flush = after.len() == 1
                    && (right.x1 - next.ink.1).abs() < 0.5
                    && Kind::of(sheet, &sheet.words[word..words.end]) == Kind::Amount;
                before.end <= after.start
                    && (sheet.words[word].joint == Joint::Space || gap(word) > 0.42)
                    && (is_wide && before.len() == 1
                        || is_flush
                        || ends_flush
                        || is_figure(words.clone()) && before.len() == 1)
            });
            if let Some(word) = cut {
                let ((left, right), end) = (parts(word), words.end);
                *fragment = Fragment { columns: columns_of(left), ..Fragment::new(sheet, words.start..word, left) };
                line.fragments.insert(index, Fragment::new(sheet, word..end, right));
            }
        }
    }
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
