//! Patches of pixels that touch.

use std::ops::Range;

use crate::geometry::Area;
use crate::picture::Picture;
use crate::quantile;

/// A picture with more runs than this is noise, and the rest of it is not looked at.
const MOST_RUNS: usize = 1_000_000;
/// The side of the squares in which the paper's brightness is measured.
const SQUARE: usize = 16;

/// Neighbouring pixels of one row.
#[derive(Debug, Clone, Copy)]
pub struct Run {
    pub y: u32,
    pub start: u32,
    pub end: u32,
}

/// Runs that touch, from top to bottom.
#[derive(Clone, Copy)]
pub struct Blob<'a>(pub &'a [Run]);

/// Collects runs row by row.
#[derive(Default)]
pub struct Runs(Vec<Run>);

impl Runs {
    /// Adds the stretches of row `y` in which `marks` are not zero.
    pub fn add_row(&mut self, y: usize, marks: &[u8]) {
        stretches(marks).for_each(|columns| self.add(y, columns));
    }

    pub fn add(&mut self, y: usize, columns: Range<usize>) {
        if self.0.len() < MOST_RUNS {
            self.0.push(Run { y: y as u32, start: columns.start as u32, end: columns.end as u32 });
        }
    }

    /// Calls `visit` with each blob, and collects what it gives.
    pub fn blobs<T>(self, mut visit: impl FnMut(Blob) -> Option<T>) -> Vec<T> {
        let runs = self.0;
        let mut parents: Vec<u32> = (0..runs.len() as u32).collect();
        let mut above = 0;
        for (index, run) in runs.iter().enumerate() {
            while (runs[above].y + 1, runs[above].end) < (run.y, run.start) {
                above += 1;
            }
            for other in (above..index).take_while(|&other| runs[other].y < run.y && runs[other].start <= run.end) {
                let (first, second) = (root(&mut parents, other), root(&mut parents, index));
                parents[first.max(second)] = first.min(second) as u32;
            }
        }
        let mut order: Vec<_> = (0..runs.len()).map(|index| (root(&mut parents, index) as u32, index as u32)).collect();
        order.sort_unstable();
        let mut members = Vec::new();
        let blobs = order.chunk_by(|a, b| a.0 == b.0).filter_map(|blob| {
            members.clear();
            members.extend(blob.iter().map(|&(_, index)| runs[index as usize]));
            visit(Blob(&members))
        });
        blobs.collect()
    }
}

fn root(parents: &mut [u32], mut index: usize) -> usize {
    while parents[index] as usize != index {
        parents[index] = parents[parents[index] as usize];
        index = parents[index] as usize;
    }
    index
}

/// The ranges in which `marks` are not zero.
pub fn stretches(marks: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let blank = 16 * marks[end..].as_chunks::<16>().0.iter().take_while(|&marks| *marks == [0; 16]).count();
        let start = end + blank + marks[end + blank..].iter().position(|&mark| mark != 0)?;
        end = start + marks[start..].iter().take_while(|&&mark| mark != 0).count();
        Some(start..end)
    })
}

impl Blob<'_> {
    /// The outer corners of its runs.
    pub fn outline(self) -> impl Iterator<Item = [f32; 2]> {
        let corners = |run: &Run| [[run.start, run.y], [run.end, run.y], [run.start, run.y + 1], [run.end, run.y + 1]];
        self.0.iter().flat_map(corners).map(|corner| corner.map(|at| at as f32))
    }

    pub fn area(self) -> Area {
        Area::around(self.outline())
    }

    pub fn pixels(self) -> f32 {
        self.0.iter().map(|run| (run.end - run.start) as f32).sum()
    }
}

/// The part of `picture` outside which all is plain, unless all of it is.
pub fn marked_area(picture: &Picture) -> Option<Area> {
    /// More than the grain of paper and JPEG, and less than a pencil line.
    const CONTRAST: u8 = 40;
    let squares = picture.extremes(SQUARE);
    let marked = squares.iter().enumerate().flat_map(|(y, row)| {
        let marked = row.iter().enumerate().filter(|(_, [darkest, brightest])| brightest - darkest > CONTRAST);
        marked.map(move |(x, _)| [x, y].map(|at| (at * SQUARE + SQUARE / 2) as f32))
    });
    Some(Area::around(marked).grown(SQUARE as f32 / 2.0, SQUARE as f32 / 2.0)).filter(|area| area.left < area.right)
}

/// The pixels that are much darker than the paper around them.
pub fn ink(picture: &Picture) -> Runs {
    let (mut runs, mut marks) = (Runs::default(), vec![0; picture.width]);
    for (index, squares) in picture.extremes(SQUARE).iter().enumerate() {
        let threshold = |&[_, paper]: &[u8; 2]| [(paper - paper / 4).saturating_sub(16); SQUARE];
        let thresholds: Vec<u8> = squares.iter().flat_map(threshold).collect();
        for (y, row) in picture.rows().enumerate().skip(index * SQUARE).take(SQUARE) {
            for ((mark, level), threshold) in marks.iter_mut().zip(row).zip(&thresholds) {
                *mark = u8::from(level < threshold);
            }
            runs.add_row(y, &marks);
        }
    }
    runs
}

/// How high the smaller letters are, whichever way the page is turned.
pub fn letter_size(picture: &Picture) -> Option<f32> {
    let sizes = ink(picture).blobs(|blob| {
        let area = blob.area();
        let (short, long) = (area.width().min(area.height()), area.width().max(area.height()));
        // Weighing by size keeps specks from outvoting letters.
        ((4.0..200.0).contains(&long) && long < 2.5 * short).then_some((long, long))
    });
    quantile(sizes, 0.25)
}
