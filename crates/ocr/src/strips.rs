//! Mends the detector's strips, so that each is one line of one cell.

use std::ops::Range;

use crate::band::{ANY_ROOM, Band};
use crate::geometry::{Area, Strip};
use crate::picture::Picture;

/// The detector confuses rows only in columns of fewer ems than this.
const NARROW: f32 = 6.0;

/// The upright ones among `rules`, from left to right.
pub fn walls(rules: &[Area]) -> Vec<Area> {
    let mut walls: Vec<_> = rules.iter().copied().filter(|rule| rule.height() > rule.width()).collect();
    walls.sort_by(|a, b| a.left.total_cmp(&b.left));
    walls
}

/// How far the ink of `strip` may reach from its centre: half way to the next of `strips`, and up to the next wall.
pub fn room(strip: Strip, strips: &[Strip], walls: &[Area]) -> Range<f32> {
    let (frame, half) = (strip.frame(), strip.length / 2.0);
    let neighbours = strips.iter().filter(|other| other.center != strip.center).filter_map(|other| {
        let [x, y] = frame.inward(other.center);
        let is_in_line = y.abs() < 0.75 * strip.thickness.max(other.thickness) && other.is_level() == strip.is_level();
        is_in_line.then(|| (half + (x.abs() - half - other.length / 2.0).max(0.0) / 2.0).copysign(x))
    });
    let walls = walls.iter().filter(|wall| strip.angle == 0.0 && (wall.top..wall.bottom).contains(&strip.center[1]));
    let faces = walls.filter_map(|wall| {
        let x = wall.center()[0] - strip.center[0];
        let distance = x.abs() - wall.width() / 2.0 - 1.0;
        (distance > (half - strip.thickness).max(0.0)).then(|| distance.copysign(x))
    });
    neighbours
        .chain(faces)
        .fold(ANY_ROOM, |room, x| if x < 0.0 { room.start.max(x)..room.end } else { room.start..room.end.min(x) })
}

/// `picture` is straightened, has had its `rules` taken out, and has text that is `em` high.
pub fn mended(strips: Vec<Strip>, picture: &Picture, rules: &[Area], em: f32) -> Vec<Strip> {
    let walls = walls(rules);
    let cells = strips.into_iter().flat_map(|strip| cut_between_rows(strip, rules, em));
    let lines = cells.flat_map(|strip| unstacked(strip, picture, em).unwrap_or_else(|| vec![strip]));
    joined(lines.collect()).into_iter().flat_map(|strip| cut_at_walls(strip, &walls)).collect()
}

/// Cuts a narrow strip that has caught cells on both sides of a level rule.
fn cut_between_rows(strip: Strip, rules: &[Area], em: f32) -> Vec<Strip> {
    let area = strip.area();
    let inner = area.grown(0.0, -0.5 * em);
    let crosses = |rule: &&Area| {
        rule.left < area.left + em && area.right - em < rule.right && inner.top < rule.top && rule.bottom < inner.bottom
    };
    let Some(rule) =
        rules.iter().filter(|rule| area.width() < NARROW * em && rule.width() > area.width()).find(crosses)
    else {
        return vec![strip];
    };
    let parts = [Area { bottom: rule.top - 0.2 * em, ..area }, Area { top: rule.bottom + 0.2 * em, ..area }];
    parts.into_iter().flat_map(|part| cut_between_rows(Strip::level(part), rules, em)).collect()
}

/// The lines in a strip that has caught several short ones, as in a column of small numbers.
fn unstacked(strip: Strip, picture: &Picture, em: f32) -> Option<Vec<Strip>> {
    let area = Some(strip.area()).filter(|area| area.height() > 1.1 * em && area.width() < NARROW * em)?;
    let lines = Band::around(picture, Strip::level(area), ANY_ROOM)?.lines();
    let is_line = |line: &Area| (0.45 * em..1.3 * em).contains(&line.height());
    let are_apart = lines.windows(2).all(|pair| pair[1].top - pair[0].bottom > 0.25 * pair[0].height());
    let core = |line: &Area| Strip::level(line.grown(0.0, -0.15 * line.height()));
    (lines.len() > 1 && lines.iter().all(is_line) && are_apart).then(|| lines.iter().map(core).collect())
}

/// Joins the level strips that are so close that a word may be in both.
fn joined(mut strips: Vec<Strip>) -> Vec<Strip> {
    strips.sort_by(|a, b| a.area().left.total_cmp(&b.area().left));
    let mut whole = Vec::<Strip>::new();
    for strip in strips {
        let is_continued = |before: &&mut Strip| {
            let (thinner, thicker) = (before.thickness.min(strip.thickness), before.thickness.max(strip.thickness));
            (before.center[1] - strip.center[1]).abs() < 0.4 * thinner
                && strip.center[0] - before.center[0] - (strip.length + before.length) / 2.0 < 0.7 * thinner
                && thicker < 1.8 * thinner
                && [before.angle, strip.angle] == [0.0; 2]
        };
        match whole.iter_mut().find(is_continued) {
            Some(before) => *before = Strip::level(before.area().union(strip.area())),
            None => whole.push(strip),
        }
    }
    whole
}

/// Cuts a level strip where an upright rule crosses it, so that the amounts of two cells never become one.
fn cut_at_walls(strip: Strip, walls: &[Area]) -> Vec<Strip> {
    let (mut pieces, mut rest) = (Vec::new(), strip.area());
    for wall in walls.iter().filter(|_| strip.angle == 0.0) {
        let inner = rest.grown(-rest.height(), rest.height() / 2.0);
        if inner.left < wall.left && wall.right < inner.right && wall.top < inner.top && inner.bottom < wall.bottom {
            pieces.push(Strip::level(Area { right: wall.left, ..rest }));
            rest.left = wall.right;
        }
    }
    pieces.push(if pieces.is_empty() { strip } else { Strip::level(rest) });
    pieces
}
