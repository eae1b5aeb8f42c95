//! Mends the detector's strips, so that each is one line of one cell.

use crate::band::Band;
use crate::geometry::{Area, Strip};
use crate::picture::Picture;

/// `picture` is straightened, has had its `rules` taken out, and has text that is `em` high.
pub fn mended(strips: Vec<Strip>, picture: &Picture, rules: &[Area], em: f32) -> Vec<Strip> {
    let mut walls: Vec<_> = rules.iter().copied().filter(|rule| rule.height() > rule.width()).collect();
    walls.sort_by(|a, b| a.left.total_cmp(&b.left));
    let lines = strips.into_iter().flat_map(|strip| unstacked(strip, picture, em).unwrap_or_else(|| vec![strip]));
    joined(lines.collect()).into_iter().flat_map(|strip| cut(strip, &walls)).collect()
}

/// The lines in a strip that has caught several short ones, as in a column of small numbers.
fn unstacked(strip: Strip, picture: &Picture, em: f32) -> Option<Vec<Strip>> {
    let area = Some(strip.area()).filter(|area| area.height() > 1.1 * em && area.width() < 6.0 * em)?;
    let lines = Band::around(picture, Strip::level(area), &[])?.lines();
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
fn cut(strip: Strip, walls: &[Area]) -> Vec<Strip> {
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
