//! The stretches of the x axis that columns of text occupy.
//!
//! ```text
//! Rent          12.50     1,200
//! Water rates    7.25        80
//! ├─ track ─┤   ├───┤     ├───┤
//!            ╰┬╯ channel
//! ```

use std::ops::Range;

use crate::geometry::Extremes;
use crate::layout::Place;
use crate::text::Kind;

/// Text may reach this far into a track, in points, without being in it.
const GRAZE_POINTS: f32 = 0.5;

#[derive(Debug, Clone, Copy, Default)]
pub struct Track {
    pub left: f32,
    pub right: f32,
    /// The text that was added last.
    latest: Place,
    amounts: u32,
    words: u32,
}

impl Track {
    pub fn new(left: f32, right: f32) -> Self {
        Self { left, right, ..Self::default() }
    }

    pub fn has_amounts(&self) -> bool {
        self.amounts * 2 > self.words
    }

    pub fn has_only_words(&self) -> bool {
        self.amounts == 0 && self.words > 1
    }

    /// Whether `place` starts where this track, or its latest text, does.
    pub fn starts_with(&self, place: Place) -> bool {
        [self.left, self.latest.x0].iter().any(|left| (left - place.x0).abs() < 0.3 * place.size)
    }

    /// Whether `place` shares an edge or its centre with this track's text.
    pub fn is_flush_with(&self, place: Place, kind: Kind) -> bool {
        self.starts_with(place) || lines_up(place, self.latest, kind)
    }
}

/// Whether `text` shares an edge or its centre with `other`. A figure may be further off: its bracket hangs outside.
pub fn lines_up(text: Place, other: Place, kind: Kind) -> bool {
    let slack = if kind.is_figure() { 1.0 } else { 0.25 } * text.size;
    [text.x0 - other.x0, text.x1 - other.x1, text.center() - other.center()].iter().any(|offset| offset.abs() < slack)
}

/// Disjoint tracks, from left to right.
#[derive(Debug, Clone, Default)]
pub struct Tracks(pub Vec<Track>);

impl Tracks {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// From the left of the first to the right of the last.
    pub fn extent(&self) -> (f32, f32) {
        (self.0[0].left, self.0[self.len() - 1].right)
    }

    /// How many of them hold amounts, the labels aside.
    pub fn of_amounts(&self) -> usize {
        self.0[1..].iter().filter(|track| track.has_amounts()).count()
    }

    /// The tracks that `place` overlaps. If there are none, the empty range is where its own would go.
    pub fn under(&self, place: Place) -> Range<usize> {
        let graze = GRAZE_POINTS.lesser(place.width() * 0.4);
        let start = self.0.partition_point(|track| track.right < place.x0 + graze);
        start..start + self.0[start..].iter().take_while(|track| track.left <= place.x1 - graze).count()
    }

    /// Widens the track that `place` is in, or gives it one. Text that bridges tracks changes none.
    pub fn add(&mut self, place: Place, kind: Kind) {
        let under = self.under(place);
        if under.is_empty() {
            self.0.insert(under.start, Track::new(place.x0, place.x1));
        }
        if under.len() <= 1 {
            let track = &mut self.0[under.start];
            (track.left, track.right, track.latest) =
                (track.left.lesser(place.x0), track.right.greater(place.x1), place);
            track.amounts += u32::from(kind.is_quantity());
            track.words += u32::from(kind == Kind::Text);
        }
    }

    /// Adds the cells of one line. A track that has two of them in it was a heading over several columns.
    pub fn add_line(&mut self, cells: impl Iterator<Item = (Place, Kind)>) {
        let mut previous: Option<(Place, Kind)> = None;
        for (place, kind) in cells {
            let under = self.under(place);
            if let Some((left, left_kind)) = previous.filter(|(left, _)| under.len() == 1 && left.x1 <= place.x0)
                && self.0[under.start].left <= left.x0
            {
                self.0.remove(under.start);
                self.add(left, left_kind);
            }
            self.add(place, kind);
            previous = Some((place, kind));
        }
    }

    /// Removes each track for which `removes` says so, and returns whether there was one.
    pub fn remove(&mut self, mut removes: impl Iterator<Item = bool>) -> bool {
        let before = self.len();
        self.0.retain(|_| removes.next() != Some(true));
        self.len() < before
    }

    /// Closes the channel on the right of each track for which `closes` says so, and returns whether there was one.
    pub fn join(&mut self, mut closes: impl Iterator<Item = bool>) -> bool {
        let before = self.len();
        self.0.dedup_by(|next, kept| {
            let close = closes.next().unwrap_or(false);
            if close {
                kept.right = next.right;
            }
            close
        });
        self.len() < before
    }
}
