//! The stretches of the x axis that columns of text occupy.

use std::ops::Range;

use crate::layout::Place;

/// Text may reach this far into a track, in points, without being in it.
const GRAZE_POINTS: f32 = 0.5;

/// Disjoint intervals, from left to right.
#[derive(Debug, Clone, Default)]
pub struct Tracks(pub Vec<(f32, f32)>);

impl Tracks {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// The tracks that `place` overlaps. If there are none, the empty range is where its own would go.
    pub fn under(&self, place: Place) -> Range<usize> {
        let graze = GRAZE_POINTS.min(place.width() * 0.4);
        let start = self.0.partition_point(|track| track.1 < place.x0 + graze);
        start..start + self.0[start..].iter().take_while(|track| track.0 <= place.x1 - graze).count()
    }

    /// Widens the track that `place` is in, or gives it one. Text that bridges tracks changes none.
    pub fn add(&mut self, place: Place) {
        let under = self.under(place);
        match &mut self.0[under.clone()] {
            [] => self.0.insert(under.start, (place.x0, place.x1)),
            [track] => *track = (track.0.min(place.x0), track.1.max(place.x1)),
            _ => {}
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
                kept.1 = next.1;
            }
            close
        });
        self.len() < before
    }

    /// Adds the places of one line. A track that has several of them in it was a heading over several columns.
    pub fn add_line(&mut self, places: &[Place]) {
        for pair in places.windows(2) {
            let under = self.under(pair[0]);
            if under.len() == 1 && under == self.under(pair[1]) {
                self.0.splice(under, pair.iter().map(|place| (place.x0, place.x1)));
            }
        }
        places.iter().for_each(|&place| self.add(place));
    }
}
