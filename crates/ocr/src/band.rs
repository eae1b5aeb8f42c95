//! The ink of one line of text, which says more exactly than the detector where the line and its words are.

use std::ops::Range;

use crate::blobs::stretches;
use crate::geometry::{Area, Frame, Strip};
use crate::picture::Picture;

/// The surroundings of a line, cut out along it.
pub struct Band {
    /// Where `darkness` lies on the page.
    pub frame: Frame,
    /// From 0 for the background to 255 for full ink, whichever of the two is darker.
    darkness: Picture,
    /// The rows and columns of the line itself.
    pub rows: Range<usize>,
    pub columns: Range<usize>,
    /// The stretches of `columns` that hold ink.
    pub marks: Vec<Range<usize>>,
    /// The height that the detector expects of the line, margins included.
    pub box_height: f32,
    /// The grey levels between background and ink.
    contrast: f32,
}

/// From this darkness on, a pixel is ink.
const INK: u8 = 112;
/// Up to this darkness, it is the grain of the paper.
const GRAIN: u8 = 24;
/// Less than this between ink and background is no text.
const LEAST_CONTRAST: u8 = 16;

/// The room of a line that has no neighbours.
pub const ANY_ROOM: Range<f32> = f32::MIN..f32::MAX;

impl Band {
    /// The line whose core is `strip`. It takes no ink beyond `room`, which is measured from its centre.
    pub fn around(picture: &Picture, strip: Strip, room: Range<f32>) -> Option<Self> {
        let (core, reach) = (strip.core(), strip.reach());
        let box_height = strip.thickness + 2.0 * reach;
        let mut area = core.grown(reach + box_height, reach.max(0.7 * strip.thickness));
        (area.left, area.right) = (area.left.max(room.start), area.right.min(room.end));
        let frame = Frame::turned(strip.angle, strip.frame().outward([area.left, area.top]).map(f32::round));
        let (width, height) = (area.width().ceil() as usize, area.height().ceil() as usize);
        let span = |start: f32, end: f32, most: usize| start.round() as usize..(end.round() as usize).min(most);
        let columns = span(core.left - area.left, core.right - area.left, width);
        let rows = span(core.top - area.top, core.bottom - area.top, height);
        if rows.is_empty() || columns.is_empty() {
            return None;
        }
        let (darkness, contrast) = darkness(picture.resampled(frame, width, height), &columns)?;
        let mut band = Self { frame, darkness, rows, columns, marks: Vec::new(), box_height, contrast };
        band.fit_rows();
        band.fit_columns(reach)?;
        band.fit_rows();
        band.rows = band.inked_rows(band.columns.clone())?;
        Some(band)
    }

    fn ink_in_row(&self, y: usize, columns: Range<usize>) -> usize {
        self.darkness.row(y)[columns].iter().filter(|&&darkness| darkness >= INK).count()
    }

    /// Grows the rows up to the emptiest one on each side, which parts this line from the next.
    fn fit_rows(&mut self) {
        let ink = |&y: &usize| self.ink_in_row(y, self.columns.clone());
        let top = (0..self.rows.start).rev().min_by_key(ink).map_or(0, |y| y + 1);
        self.rows = top..(self.rows.end..self.darkness.height).min_by_key(ink).unwrap_or(self.darkness.height);
    }

    /// Takes the ink within `reach` of the core, and then what follows closely: a lost minus sign changes a number.
    fn fit_columns(&mut self, reach: f32) -> Option<()> {
        let mut inked = vec![0; self.darkness.width];
        for y in self.rows.clone() {
            inked.iter_mut().zip(self.darkness.row(y)).for_each(|(any, &darkness)| *any |= u8::from(darkness >= INK));
        }
        // What the band's end cuts off belongs to a neighbour.
        let is_foreign = |mark: &Range<usize>| {
            mark.start == 0 && mark.end < self.columns.start || mark.end == inked.len() && mark.start > self.columns.end
        };
        let marks: Vec<_> = stretches(&inked).filter(|mark| !is_foreign(mark)).collect();
        let (slack, widest_gap) = ((reach * 0.6) as usize, (0.35 * self.rows.len() as f32) as usize);
        let mut first = marks.iter().position(|mark| mark.end + slack > self.columns.start)?;
        let mut last = marks.iter().rposition(|mark| mark.start < self.columns.end + slack)?;
        while first > 0 && marks[first].start - marks[first - 1].end <= widest_gap {
            first -= 1;
        }
        while last + 1 < marks.len() && marks[last + 1].start - marks[last].end <= widest_gap {
            last += 1;
        }
        self.marks = marks.get(first..=last)?.to_vec();
        self.columns = self.marks.first()?.start..self.marks.last()?.end;
        Some(())
    }

    /// The line's rows in which `columns` hold ink, from the first to the last.
    pub fn inked_rows(&self, columns: Range<usize>) -> Option<Range<usize>> {
        let is_inked = |&y: &usize| self.ink_in_row(y, columns.clone()) > 0;
        Some(self.rows.clone().find(is_inked)?..self.rows.clone().rfind(is_inked)? + 1)
    }

    /// Whether its ink is no higher than a dash or a row of dots.
    pub fn is_flat(&self) -> bool {
        (self.rows.len() as f32) < 0.25 * self.box_height
    }

    pub fn area(&self) -> Area {
        Area::around(
            [[self.columns.start, self.rows.start], [self.columns.end, self.rows.end]].map(|it| it.map(|at| at as f32)),
        )
    }

    /// The parts of its ink that blank rows keep apart, on the page. The band is level.
    pub fn lines(&self) -> Vec<Area> {
        let inked: Vec<_> = self.rows.clone().map(|y| u8::from(self.ink_in_row(y, self.columns.clone()) > 0)).collect();
        let (area, [x, y]) = (self.area(), self.frame.origin);
        let (left, right, top) = (x + area.left, x + area.right, y + area.top);
        stretches(&inked)
            .map(|rows| Area { left, right, top: top + rows.start as f32, bottom: top + rows.end as f32 })
            .collect()
    }

    /// The ink for each pixel along a stroke. Unlike a width, blur does not change it.
    pub fn stroke_weight(&self) -> f32 {
        let (mut ink, mut outline) = (0, 1);
        for y in self.rows.clone() {
            let [above, row] = [y.saturating_sub(1), y].map(|y| &self.darkness.row(y)[self.columns.clone()]);
            for (pair, &above) in row.windows(2).zip(above) {
                let [here, right, above] = [pair[0], pair[1], above].map(|darkness| darkness.saturating_sub(GRAIN));
                ink += u64::from(here);
                outline += u64::from(here.abs_diff(right)) + u64::from(here.abs_diff(above));
            }
        }
        self.contrast * ink as f32 / outline as f32
    }
}

/// Stretches the levels between the background, which most of `columns` is, and the ink, and gives their distance.
fn darkness(mut picture: Picture, columns: &Range<usize>) -> Option<(Picture, f32)> {
    let mut counts = [0; 256];
    picture.rows().flat_map(|row| &row[columns.clone()]).for_each(|&level| counts[usize::from(level)] += 1);
    let level_at = |share: f32| {
        let mut rest = (share * (columns.len() * picture.height) as f32) as isize;
        let found = counts.iter().position(|count| {
            rest -= count;
            rest < 0
        });
        found.unwrap_or(255) as f32
    };
    let (darkest, background, brightest) = (level_at(0.02), level_at(0.5), level_at(0.98));
    let ink = if 2.0 * (background - darkest) >= brightest - background { darkest } else { brightest };
    if (ink - background).abs() < LEAST_CONTRAST.into() {
        return None;
    }
    let table: [u8; 256] =
        std::array::from_fn(|level| (255.0 * (level as f32 - background) / (ink - background)) as u8);
    picture.levels.iter_mut().for_each(|level| *level = table[usize::from(*level)]);
    Some((picture, (ink - background).abs()))
}
