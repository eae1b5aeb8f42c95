//! Finds a region's columns, from its walls and from the white channels between them.

mod channels;
mod cuts;

use std::ops::Range;

use super::fragment::Fragment;
use super::graphics::Graphics;
use super::tracks::{Track, Tracks};
use crate::layout::Place;

/// Walls closer than this, in points, are one, as the two lines of a double rule are.
const SAME_WALL_POINTS: f32 = 4.5;
/// How far text may pass a wall, in points, without spanning it.
const OVERHANG_POINTS: f32 = 2.0;

#[derive(Debug, Clone, Copy)]
pub struct Column {
    /// Its boundaries, which it shares with its neighbours.
    pub left: f32,
    pub right: f32,
    /// The extent of its text.
    pub ink: (f32, f32),
    /// Whether its left boundary is a rule, in some rows at least.
    pub walled: bool,
    /// Whether most of its cells are figures.
    pub numeric: bool,
}

impl Column {
    pub fn center(&self) -> f32 {
        (self.ink.0 + self.ink.1) * 0.5
    }
}

/// The columns of `fragments`, and the fragments with their columns. One that is really two cells is now two.
pub fn find<'s>(
    fragments: Vec<Fragment<'s>>,
    graphics: &Graphics,
    typed_breaks: &[f32],
) -> (Vec<Column>, Vec<Fragment<'s>>) {
    let fragments =
        if graphics.boxed { fragments } else { cuts::at_aligned_words(cuts::at_typed_breaks(fragments, typed_breaks)) };
    let edges = wall_positions(&fragments, graphics);
    let mut compartments = vec![Vec::new(); edges.len() - 1];
    for fragment in fragments.iter().filter(|fragment| !fragment.is_detail) {
        let place = fragment.place;
        let index = edges[1..edges.len() - 1].partition_point(|&edge| edge < place.center());
        if (index == 0 || place.x0 > edges[index] - OVERHANG_POINTS)
            && (index + 2 == edges.len() || place.x1 < edges[index + 1] + OVERHANG_POINTS)
        {
            compartments[index].push(fragment);
        }
    }
    let mut columns = Vec::new();
    for (inside, sides) in compartments.iter().zip(edges.windows(2)) {
        let Tracks(mut tracks) = channels::tracks(inside, edges.len() > 2 && graphics.boxed);
        if tracks.is_empty() {
            tracks.push(Track::new(sides[0], sides[1]));
        }
        for (index, track) in tracks.iter().enumerate() {
            let left = if index == 0 { sides[0] } else { (tracks[index - 1].right + track.left) * 0.5 };
            let right = tracks.get(index + 1).map_or(sides[1], |next| (track.right + next.left) * 0.5);
            columns.push(Column { left, right, ink: (track.left, track.right), walled: index == 0, numeric: false });
        }
    }
    let fragments = place(fragments, &columns);
    mark_numeric(&mut columns, &fragments);
    (columns, fragments)
}

/// The x of the table's sides and of each wall between them.
fn wall_positions(fragments: &[Fragment], graphics: &Graphics) -> Vec<f32> {
    let mut edges = vec![graphics.bounds.x0];
    for wall in &graphics.walls {
        let is_new = (wall.at - edges[edges.len() - 1]).min(graphics.bounds.x1 - wall.at) > SAME_WALL_POINTS;
        // A short line that stands beside no text is the side of a tick box or a corner.
        let beside = fragments.get(fragments.partition_point(|fragment| fragment.place.middle() < wall.from));
        if is_new && beside.is_some_and(|text| wall.covers(text.place.middle()) && wall.length() > text.place.size) {
            edges.push(wall.at);
        }
    }
    edges.push(graphics.bounds.x1);
    edges
}

/// Tells which columns some text lies over.
struct Ruler<'c> {
    columns: &'c [Column],
    /// What counts as inside each: its text, and on a walled side all that is within the wall.
    reaches: Tracks,
}

impl<'c> Ruler<'c> {
    fn new(columns: &'c [Column]) -> Self {
        let reach = |(index, column): (usize, &Column)| {
            let left = if column.walled {
                column.ink.0.min(column.left + OVERHANG_POINTS).max(column.left)
            } else {
                column.ink.0
            };
            let has_wall_after = columns.get(index + 1).is_none_or(|next| next.walled);
            Track::new(left, if has_wall_after { column.right - OVERHANG_POINTS } else { column.ink.1 })
        };
        Self { columns, reaches: Tracks(columns.iter().enumerate().map(reach).collect()) }
    }

    fn columns_of(&self, place: Place) -> Range<usize> {
        let under = self.reaches.under(place);
        if under.is_empty() {
            let nearest = self.columns[1..].partition_point(|column| column.left < place.center());
            return nearest..nearest + 1;
        }
        under
    }
}

fn place<'s>(mut fragments: Vec<Fragment<'s>>, columns: &[Column]) -> Vec<Fragment<'s>> {
    let ruler = Ruler::new(columns);
    let mut details_column = None;
    for index in 0..fragments.len() {
        let own = ruler.columns_of(fragments[index].place);
        let goes_on = index > 0 && fragments[index - 1].is_detail && fragments[index - 1].line == fragments[index].line;
        details_column = fragments[index].is_detail.then(|| details_column.filter(|_| goes_on).unwrap_or(own.start));
        fragments[index].columns = details_column.map_or(own, |column| column..column + 1);
    }
    let mut fragments = cuts::at_boundaries(fragments, &ruler);
    for id in 0..fragments.len() {
        fragments[id].id = id;
        // Text that reaches into a column that has a cell of its own stays out of it.
        if let [.., left, right] = &mut fragments[..=id]
            && left.line == right.line
            && left.columns.end > right.columns.start
        {
            let boundary = right.columns.start.max(left.columns.start + 1);
            (left.columns.end, right.columns.start) = (boundary, boundary.min(right.columns.end - 1));
        }
    }
    fragments
}

fn mark_numeric(columns: &mut [Column], fragments: &[Fragment]) {
    #[derive(Clone, Default)]
    struct Count {
        figures: usize,
        /// The text that heads a column says nothing of its cells, so this starts at the first figure.
        since_first_figure: usize,
        texts: usize,
    }
    let mut counts = vec![Count::default(); columns.len()];
    for fragment in fragments {
        let (count, is_narrow) = (&mut counts[fragment.columns.start], fragment.columns.len() == 1);
        count.figures += usize::from(is_narrow && fragment.kind.is_figure());
        count.since_first_figure += usize::from(is_narrow && count.figures > 0);
        count.texts += usize::from(!fragment.kind.is_figure());
    }
    for (column, count) in columns.iter_mut().zip(counts) {
        column.numeric = count.figures * 2 > count.since_first_figure && count.figures * 4 >= count.texts;
    }
}
