//! Measures how far a page's text is turned, as that of a scan is, so that it can be laid out straight.
//!
//! One degree moves the right end of a row a whole line away from its left end. The angle is read from where the
//! runs stand, since an OCR layer may set each word upright at a skewed position.

use crate::content::{Marks, Run};
use crate::geometry::{Matrix, Point, Rect};

/// Text that is turned further than this, in radians, is meant to be.
const STEEPEST: f32 = 0.06;
/// Less than this moves no word out of its row.
const FLATTEST: f32 = 0.002;
/// Fewer steps than this may agree by chance.
const FEWEST_STEPS: usize = 6;

/// A small turn of a sheet's text about its middle.
#[derive(Debug, Clone, Copy)]
pub struct Skew {
    /// How far a baseline falls for each point to the right.
    pub slope: f32,
    center: Point,
}

/// From the start of one run to that of the next, further along the same line.
struct RunStep {
    dx: f32,
    dy: f32,
    size: f32,
}

impl Skew {
    /// The skew that explains the steps between the runs of each line, if there is one.
    pub fn of(marks: &Marks, runs: &[&Run]) -> Option<Self> {
        let start = |run: &Run| Point { x: marks.glyphs[run.glyphs.start as usize].left, y: run.baseline };
        let steps = runs.windows(2).filter_map(|pair| {
            let (from, to, size) = (start(pair[0]), start(pair[1]), pair[1].size);
            let (dx, dy) = (to.x - from.x, to.y - from.y);
            (dx > 2.0 * size && dy.abs() < STEEPEST * dx).then_some(RunStep { dx, dy, size })
        });
        if steps.clone().filter(|step| step.dy.abs() > FLATTEST * step.dx).count() < FEWEST_STEPS.max(runs.len() / 3) {
            return None;
        }
        let mut steps: Vec<RunStep> = steps.collect();
        steps.sort_unstable_by(|a, b| (a.dy / a.dx).total_cmp(&(b.dy / b.dx)));
        // The median by length, since short steps are mostly noise.
        let length = steps.iter().map(|step| step.dx).sum::<f32>();
        let mut rest = length * 0.5;
        let median = steps.iter().find(|step| {
            rest -= step.dx;
            rest <= 0.0
        })?;
        let slope = median.dy / median.dx;
        steps.retain(|step| (step.dy - slope * step.dx).abs() < (0.05 * step.dy.abs()).max(0.08 * step.size));
        steps.sort_unstable_by(|a, b| a.dx.total_cmp(&b.dx));
        // Steps of one length are from a wrapped cell to its neighbour, in a straight table.
        let is_varied = steps.get(steps.len() * 3 / 4)?.dx > 1.3 * steps[steps.len() / 4].dx;
        let explains_enough = steps.iter().map(|step| step.dx).sum::<f32>() > 0.45 * length;
        let center = Rect::around(runs.iter().map(|run| start(run))).center();
        (slope.abs() > FLATTEST && is_varied && explains_enough).then_some(Self { slope, center })
    }

    /// How far straightening moves what stands at `point`.
    pub fn shift_at(self, point: Point) -> Point {
        Point { x: self.slope * (point.y - self.center.y), y: -self.slope * (point.x - self.center.x) }
    }

    /// Takes the straightened sheet back to where its text is printed.
    pub fn restore(self) -> Matrix {
        let [slope, x, y] = [self.slope, self.center.x, self.center.y].map(f64::from);
        Matrix::new([1.0, slope, -slope, 1.0, slope * y, -slope * x])
    }
}
