//! Tells two tables that stand side by side, with no more between them than between their columns, from one.

use std::ops::Range;

use super::scan::Scan;
use crate::layout::{Ruling, across};
use crate::table::tracks::Tracks;

/// Fewer lines than this may be painted apart by chance.
const FEWEST_LINES: usize = 4;

/// The x between the amounts of one table and the labels of the next, if the two are painted or ruled apart.
pub fn gutter(scan: &Scan, lines: Range<usize>, tracks: &Tracks) -> Option<f32> {
    let before_labels =
        tracks.0.windows(3).skip(1).filter(|trio| trio.iter().map(|t| t.has_amounts()).eq([true, false, true]));
    before_labels.map(|trio| (trio[0].right + trio[1].left) * 0.5).take(2).find(|&x| {
        let mut painted: Vec<(u32, usize, bool)> = lines
            .clone()
            .flat_map(|line| scan.cells(line).iter().map(move |cell| (cell.painted.start, line, cell.place.x0 > x)))
            .collect();
        painted.sort_unstable();
        let crossings = painted.windows(2).filter(|pair| pair[0].2 != pair[1].2).count();
        // A table that is painted column by column crosses as seldom, but does not run along its lines.
        let along_lines = painted.windows(2).filter(|pair| pair[0].1 == pair[1].1).count();
        let is_painted_apart = crossings * FEWEST_LINES <= lines.len() && along_lines * 3 > painted.len();
        lines.len() >= FEWEST_LINES && (is_painted_apart || is_ruled_apart(scan, lines.clone(), tracks, x))
    })
}

/// Whether each side of `x` has rules across it that the other has not.
fn is_ruled_apart(scan: &Scan, lines: Range<usize>, tracks: &Tracks, x: f32) -> bool {
    let (top, bottom) = (scan.lines[lines.start].place, scan.lines[lines.end - 1].place);
    let rules = across(&scan.sheet.rulings.horizontal, top.middle()..bottom.middle());
    let (left, right) = tracks.extent();
    let covers = |rule: &Ruling, (from, to): (f32, f32)| rule.overlap(from, to) > 0.85 * (to - from);
    let has_own = |own, other: (f32, f32)| {
        let is_shared =
            |rule: &Ruling| across(rules, rule.at - 1.0..rule.at + 1.0).iter().any(|twin| covers(twin, other));
        rules.iter().any(|rule| covers(rule, own) && !is_shared(rule))
    };
    has_own((left, x), (x, right)) && has_own((x, right), (left, x))
}
