//! Finds ruling lines.

use crate::blobs::{Run, Runs, stretches};
use crate::geometry::{Area, Strip};
use crate::picture::Picture;

/// How much darker a rule is than the paper on both its sides.
const CONTRAST: u8 = 24;
/// The shortest rule, in ems: longer than a dash, and no longer than the side of a cell.
const SHORTEST: f32 = 1.25;
/// The shortest piece of a rule, in ems.
const PIECE: f32 = 0.3;
/// The widest break, in ems, between short pieces, which may be letters, and beside a piece that is a rule already.
const BREAKS: [f32; 2] = [0.12, 0.36];
/// No run of letters makes an unbroken line of so many ems.
const SOLID: f32 = 5.0;
/// A piece that is steeper than this is a pen stroke.
const STEEPEST: f32 = 0.04;
/// No table has more.
const MOST_RULES: usize = 2_000;

/// A rule, or a piece of one, that is level in its picture.
struct Stroke {
    area: Area,
    runs: Vec<Run>,
}

/// Finds the rules of a straightened picture whose text is in `strips`, and paints them out.
pub fn take_out(picture: &mut Picture, strips: &[Strip], em: f32) -> Vec<Area> {
    // The strokes of large letters, and the serifs of small ones, look like rules.
    let text = |strip: &Strip, across: f32, down: f32| strip.area().grown(across * strip.reach(), down * strip.reach());
    let level = strokes(picture, em, strips.iter().map(|strip| text(strip, 1.0, 0.5)).collect());
    let upright = strokes(&picture.transposed(), em, strips.iter().map(|it| text(it, 0.5, 1.1).transposed()).collect());
    let width = picture.width;
    level.iter().for_each(|stroke| paint_out(&mut picture.levels, stroke, [1, width], side(em)));
    upright.iter().for_each(|stroke| paint_out(&mut picture.levels, stroke, [width, 1], side(em)));
    level.iter().map(|stroke| stroke.area).chain(upright.iter().map(|stroke| stroke.area.transposed())).collect()
}

/// How far from a rule the paper is looked at, in pixels.
fn side(em: f32) -> usize {
    ((0.2 * em) as usize).max(2)
}

/// The level rules that lie in none of `texts`.
fn strokes(picture: &Picture, em: f32, texts: Vec<Area>) -> Vec<Stroke> {
    // A rule breaks where another crosses it, and where the scanner lost it.
    let (mut open, mut done) = (Vec::<Stroke>::new(), Vec::new());
    let is_long = |stroke: &Stroke| stroke.area.width() >= SHORTEST * em;
    for mut piece in pieces(picture, em) {
        done.extend(open.extract_if(.., |stroke| stroke.area.right + BREAKS[1] * em < piece.area.left).filter(is_long));
        let is_continued = |stroke: &&mut Stroke| {
            piece.area.left - stroke.area.right <= BREAKS[usize::from(is_long(stroke) || is_long(&piece))] * em
                && (piece.area.center()[1] - stroke.area.center()[1]).abs() <= side(em) as f32
        };
        if let Some(Stroke { area, runs }) = open.iter_mut().find(is_continued) {
            let longer = if piece.area.width() > area.width() { piece.area } else { *area };
            *area = Area { left: area.left, right: area.right.max(piece.area.right), ..longer };
            runs.append(&mut piece.runs);
        } else {
            open.push(piece);
        }
    }
    let is_text = |Stroke { area, runs }: &Stroke| {
        let y = area.center()[1];
        runs.iter().all(|run| ((run.end - run.start) as f32) < SOLID * em)
            && texts.iter().any(|text| text.contains([area.left, y]) && text.contains([area.right, y]))
    };
    done.into_iter().chain(open).filter(|stroke| is_long(stroke) && !is_text(stroke)).take(MOST_RULES).collect()
}

/// The thin, level blobs that are darker than what is above and below them, from left to right.
fn pieces(picture: &Picture, em: f32) -> Vec<Stroke> {
    let (side, mut runs, mut marks) = (side(em), Runs::default(), vec![0; picture.width]);
    for y in side..picture.height.saturating_sub(side) {
        // The paper may show only close by, as between a word and its underline.
        let paper =
            |near: usize, far: usize| picture.row(near).iter().zip(picture.row(far)).map(|(near, far)| *near.max(far));
        let sides = paper(y - 2, y - side).zip(paper(y + 2, y + side));
        for ((mark, level), (above, below)) in marks.iter_mut().zip(picture.row(y)).zip(sides) {
            *mark = above.min(below).saturating_sub(*level).saturating_sub(CONTRAST);
        }
        stretches(&marks).filter(|run| run.len() as f32 >= PIECE * em).for_each(|run| runs.add(y, run));
    }
    let mut pieces = runs.blobs(|blob| {
        let area = blob.area();
        let thickness = blob.pixels() / area.width();
        let drift = area.height() - thickness;
        let is_rule = area.width() > 3.0 * thickness && drift <= 1.0 + 0.06 * em + STEEPEST * area.width();
        is_rule.then(|| Stroke { area: area.grown(0.0, -drift / 2.0), runs: blob.0.to_vec() })
    });
    pieces.sort_by(|a, b| a.area.left.total_cmp(&b.area.left));
    pieces
}

/// Gives the pixels of `stroke`, and its blurred edge, the level of the paper beside it. Letters that cross it are no
/// part of it, and stay whole. `steps` lead to the next pixel along and across the stroke.
fn paint_out(levels: &mut [u8], stroke: &Stroke, steps: [usize; 2], side: usize) {
    for run in &stroke.runs {
        let y = run.y as usize;
        for x in run.start as usize..run.end as usize {
            let at = |y: usize| x * steps[0] + y * steps[1];
            let paper = levels[at(y - side)].max(levels[at(y + side)]);
            (y - 1..=y + 1).for_each(|y| levels[at(y)] = paper);
        }
    }
}
