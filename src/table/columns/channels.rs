//! Decides which of the white channels between tracks of text really part two columns.

use std::ops::Range;

use crate::evidence::weigh;
use crate::table::fragment::Fragment;
use crate::table::tracks::{Track, Tracks};
use crate::table::weights::channel as w;
use crate::text::{Kind, is_list_marker};

/// A heading is in one of this many first lines.
const HEADING_LINES: usize = 4;

/// How the lines of a table treat one track, and the channel on its right.
#[derive(Clone, Copy, Default)]
struct Tally {
    /// Fragments in the track, and the first and last lines that have one, counted from 0.
    fragments: usize,
    first_line: Option<usize>,
    last_line: usize,
    /// Those fragments that are amounts.
    amounts: usize,
    /// Lines with text on both sides of the channel, and the first of them.
    parted: usize,
    first_parted: Option<usize>,
    /// Those of them with a figure on each side, and those with a list marker and its item.
    figures: usize,
    markers: usize,
    /// Lines whose text runs over the channel.
    bridges: usize,
    /// The channel's width in ems.
    width: f32,
}

impl Tally {
    fn has_own_heading(&self) -> bool {
        self.first_line.is_some_and(|first| first < HEADING_LINES) && self.last_line > HEADING_LINES
    }

    fn is_bridged(&self) -> bool {
        self.bridges > self.parted
    }
}

/// The columns of `fragments`, which are in reading order. Between two walls, white space needs more to count.
pub fn tracks(fragments: &[&Fragment], between_walls: bool) -> Tracks {
    let mut tracks = tracks_of(fragments, 0);
    if tracks.len() < 2 {
        return tracks;
    }
    let line_count = fragments.chunk_by(|a, b| a.line == b.line).count();
    let mut tallies = tally(&tracks, fragments, between_walls);
    if tracks.remove(spanning_cells(&tallies)) {
        tallies = tally(&tracks, fragments, between_walls);
    }
    if tracks.join(tallies.iter().map(Tally::is_bridged)) {
        tallies = tally(&tracks, fragments, between_walls);
    }
    if tracks.join(stray_headings(&tallies, line_count).into_iter()) {
        tallies = tally(&tracks, fragments, between_walls);
    }
    tracks.join(tallies.windows(2).map(|pair| !parts_columns(&pair[0], &pair[1], line_count, between_walls)));
    tracks
}

/// The tracks of `fragments`. The fullest lines come first, since they have no spans.
fn tracks_of(fragments: &[&Fragment], depth: usize) -> Tracks {
    const DEEPEST: usize = 2;
    let mut lines: Vec<&[&Fragment]> = fragments.chunk_by(|a, b| a.line == b.line).rev().collect();
    lines.sort_by_key(|line| std::cmp::Reverse(line.len()));
    let mut tracks = Tracks::default();
    lines.iter().copied().flatten().for_each(|fragment| tracks.add(fragment.place, fragment.kind));
    if depth >= DEEPEST || tracks.len() < 2 {
        return tracks;
    }
    // A track that holds two fragments of one line may be several columns under one heading.
    let (mut inside, mut is_shared) = (vec![Vec::new(); tracks.len()], vec![false; tracks.len()]);
    let single = |fragment: &&Fragment| {
        Some(tracks.under(fragment.place)).filter(|under| under.len() == 1).map(|under| under.start)
    };
    let places: Vec<Option<usize>> = fragments.iter().map(single).collect();
    for (pair, places) in fragments.windows(2).zip(places.windows(2)) {
        if let Some(track) = places[0].filter(|_| pair[0].line == pair[1].line && places[0] == places[1]) {
            is_shared[track] = true;
        }
    }
    for (fragment, track) in fragments.iter().zip(places) {
        if let Some(track) = track.filter(|&track| is_shared[track]) {
            inside[track].push(*fragment);
        }
    }
    let parts = |(track, inside): (Track, Vec<&Fragment>)| {
        if inside.is_empty() { vec![track] } else { tracks_of(&inside, depth + 1).0 }
    };
    if is_shared.contains(&true) { Tracks(tracks.0.into_iter().zip(inside).flat_map(parts).collect()) } else { tracks }
}

fn tally(tracks: &Tracks, fragments: &[&Fragment], between_walls: bool) -> Vec<Tally> {
    let mut tallies = vec![Tally::default(); tracks.len()];
    for (tally, pair) in tallies.iter_mut().zip(tracks.0.windows(2)) {
        tally.width = (pair[1].left - pair[0].right) / fragments[fragments.len() / 2].place.size;
    }
    for (number, line) in fragments.chunk_by(|a, b| a.line == b.line).enumerate() {
        let mut previous: Option<(Range<usize>, &&Fragment)> = None;
        for fragment in line {
            let under = tracks.under(fragment.place);
            match &mut tallies[under.clone()] {
                [] => continue,
                [own] => {
                    (own.fragments, own.last_line) = (own.fragments + 1, number);
                    own.first_line.get_or_insert(number);
                    own.amounts += usize::from(fragment.kind == Kind::Amount);
                }
                // A heading on a line of its own may run across any column.
                [bridged @ .., _] if line.len() > 1 || between_walls || tracks.len() == 2 => {
                    bridged.iter_mut().for_each(|tally| tally.bridges += 1);
                }
                _ => {}
            }
            if let Some((_, before)) = previous.filter(|(before, _)| before.end == under.start) {
                let tally = &mut tallies[under.start - 1];
                tally.parted += 1;
                tally.first_parted.get_or_insert(number);
                tally.figures += usize::from(before.kind.is_figure() && fragment.kind.is_figure());
                tally.markers += usize::from(is_marker(before) && !fragment.kind.is_figure());
            }
            previous = Some((under, fragment));
        }
    }
    tallies
}

/// For each track, whether it is only a short cell or two that are centred across the columns on its sides.
fn spanning_cells(tallies: &[Tally]) -> impl Iterator<Item = bool> {
    let is_spanning = |trio: &[Tally]| {
        trio[0].is_bridged() && trio[1].is_bridged() && trio[1].fragments * 2 < trio[0].fragments.min(trio[2].fragments)
    };
    [false].into_iter().chain(tallies.windows(3).map(is_spanning))
}

/// The channels to close so that each heading that misses its figures, as one set flush left over figures set
/// flush right does, joins the column beside it that has no heading.
fn stray_headings(tallies: &[Tally], line_count: usize) -> Vec<bool> {
    let mut joins = vec![false; tallies.len()];
    for (index, own) in tallies.iter().enumerate() {
        let is_heading = own.fragments <= 3 && own.last_line < HEADING_LINES.min(line_count.div_ceil(2));
        let is_between = own.fragments == 1 && index > 0 && index + 1 < tallies.len();
        if !(is_heading || is_between) || (index > 0 && joins[index - 1]) {
            continue;
        }
        let left_is_headed = index > 1 && joins[index - 2];
        let left = index.checked_sub(1).filter(|&left| tallies[left].parted == 0 && !left_is_headed);
        let right = Some(index).filter(|_| own.parted == 0 && index + 1 < tallies.len());
        // A lone amount that stands well apart is a column, as the one credit on a page of debits is.
        let channels = left.into_iter().chain(right).filter(|&c| own.amounts < own.fragments || tallies[c].width < 1.0);
        if let Some(channel) = channels.min_by(|&a, &b| tallies[a].width.total_cmp(&tallies[b].width)) {
            joins[channel] = true;
        }
    }
    joins
}

fn is_marker(fragment: &Fragment) -> bool {
    fragment.words.len() == 1 && fragment.kind != Kind::Nil && is_list_marker(fragment.first_word())
}

/// Whether the channel on the right of the track `left` is a boundary between columns.
fn parts_columns(left: &Tally, right: &Tally, line_count: usize, between_walls: bool) -> bool {
    let is_headed = left.first_parted.is_some_and(|line| line < 2);
    let is_rare = left.fragments.min(right.fragments) * 4 <= left.fragments.max(right.fragments);
    let is_clear = left.bridges == 0;
    let has_figures =
        left.figures >= 3 || is_clear && left.figures > 0 && left.width > 0.7 && right.fragments > right.amounts;
    let parts_headings = is_clear
        && left.parted >= 2
        && (is_headed && left.figures > 0 || left.first_parted == Some(0) && left.width > 0.9);
    let follows_markers = left.markers >= left.fragments.max(left.parted).max(1) && (between_walls || left.width < 2.0);
    weigh([
        (true, w::WHITE),
        (between_walls, w::BETWEEN_WALLS),
        (left.parted >= 2 && left.parted * 2 > line_count, w::REGULAR),
        (has_figures, w::BETWEEN_FIGURES),
        (parts_headings, w::HEADED),
        (left.width < 1.0 && left.parted == 0 && !(left.has_own_heading() && right.has_own_heading()), w::RAGGED_EDGE),
        (left.width < 1.5 && left.figures == 0 && is_rare && !is_headed, w::STRAY_GAP),
        (follows_markers, w::AFTER_MARKERS),
    ]) > 0.0
}
