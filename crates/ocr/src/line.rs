//! Reads one line, and finds its words in its ink.

use std::ops::Range;

use crate::band::Band;
use crate::geometry::{Area, Frame};
use crate::net::{Recogniser, Tensor};
use crate::picture::Picture;
use crate::quantile;
use crate::spelling::{self, Letter, is_wide};

/// Words on one baseline. Its coordinates are those of the straightened page, turned by `angle` about the origin.
#[derive(Debug, Clone, Default)]
pub struct Line {
    /// Clockwise, in radians. It is zero for all but labels that stand on end, and stamps.
    pub angle: f32,
    /// The y of the baseline.
    pub baseline: f32,
    /// The height of the em.
    pub size: f32,
    /// Whether its strokes are thicker than those of most lines.
    pub is_bold: bool,
    /// At least one, from left to right.
    pub words: Vec<Word>,
    /// The mean of its characters'.
    pub(crate) confidence: f32,
    /// See [`Band::stroke_weight`].
    pub(crate) stroke_weight: f32,
}

/// Characters with no gap between them.
#[derive(Debug, Clone)]
pub struct Word {
    /// Not empty, and with no white space.
    pub text: String,
    /// Where its ink starts.
    pub left: f32,
    /// Where its ink ends.
    pub right: f32,
    /// From 0 to 1: that of its least certain character.
    pub confidence: f32,
    /// For each character, [`Letter::twin`].
    pub(crate) twins: Vec<f32>,
}

impl Word {
    /// Whether it has a digit, so that one wrong character changes a number.
    pub fn is_figure(&self) -> bool {
        self.text.contains(|character: char| character.is_ascii_digit())
    }
}

impl Line {
    /// Whether this is text, and no guess at a smudge, a drawing or a scrawl.
    pub(crate) fn is_legible(&self) -> bool {
        self.confidence >= LEGIBLE && (self.angle.abs() < 0.5 || self.is_plainly_text())
    }

    /// Whether it is too long and too clear to be a shape that happens to look like a letter.
    pub fn is_plainly_text(&self) -> bool {
        self.letters() > 2 && self.confidence > 0.9
    }

    /// How many letters and digits it has.
    pub(crate) fn letters(&self) -> usize {
        self.words.iter().flat_map(|word| word.text.chars()).filter(|it| it.is_alphanumeric()).count()
    }

    /// The upright box around `word` on the straightened page.
    pub fn area_of(&self, word: &Word) -> Area {
        let (top, bottom) = (self.baseline - 0.85 * self.size, self.baseline + 0.25 * self.size);
        let own = Area { left: word.left, top, right: word.right, bottom };
        Area::around(own.corners().map(|corner| Frame::turned(self.angle, [0.0; 2]).outward(corner)))
    }

    pub(crate) fn area(&self) -> Area {
        Area::around(self.words.iter().flat_map(|word| self.area_of(word).corners()))
    }
}

/// Reads lines from the picture as it came, which is sharper than its straightened copy.
pub struct Reader<'a> {
    pub recogniser: &'a Recogniser,
    pub picture: &'a Picture,
    /// From the straightened copy to `picture`.
    pub frame: Frame,
}

/// A line is shown this much higher than its ink. With more, the letters are small and commas become points.
const CROP_HEIGHT: f32 = 1.4;
/// Letters that are all small, as in "annum", are not enlarged beyond this share of the detector's box.
const LEAST_CROP_HEIGHT: f32 = 0.7;
/// What is shown before and after the ink, as a share of the height.
const CROP_MARGIN: f32 = 0.25;
/// Below this mean confidence, a line is a guess.
const LEGIBLE: f32 = 0.6;
/// A longer line is squeezed, which bounds the recogniser's memory. This has room for 250 letters.
const WIDEST_INPUT: usize = 4_000;
/// A line that slants by less than this, in radians, is level text on paper that was not flat.
const WARP: f32 = 0.06;

/// How a line is shown to the recogniser.
#[derive(Clone, Copy)]
struct View {
    /// Its width, as a share of the natural one. The recogniser's time is in proportion.
    squeeze: f32,
    /// The grey columns after it, with which most lines ended in training.
    padding: usize,
}

const GLANCE: View = View { squeeze: 0.75, padding: 8 };
const CLOSE_LOOK: View = View { squeeze: 1.05, padding: 64 };

impl Reader<'_> {
    /// Takes a glance, which is enough for clean print, and a closer look if that leaves doubt.
    pub fn read(&self, band: &Band) -> Option<Line> {
        let glance = self.glance(band);
        let is_sure = |word: &Word| word.confidence >= if word.is_figure() { 0.95 } else { 0.7 };
        if glance.as_ref().is_some_and(|line| line.words.iter().all(is_sure)) {
            return glance;
        }
        let look = self.read_in(band, CLOSE_LOOK);
        glance.into_iter().chain(look).max_by(|a, b| a.confidence.total_cmp(&b.confidence))
    }

    pub fn glance(&self, band: &Band) -> Option<Line> {
        self.read_in(band, GLANCE)
    }

    fn read_in(&self, band: &Band, view: View) -> Option<Line> {
        let ink = band.area();
        let height = (ink.height() * CROP_HEIGHT).max(band.box_height * LEAST_CROP_HEIGHT);
        let crop = ink.grown(CROP_MARGIN * height, (height - ink.height()) / 2.0);
        let wanted = crop.width() / height * Recogniser::HEIGHT as f32 * view.squeeze;
        let width = (wanted as usize).clamp(1, WIDEST_INPUT).next_multiple_of(Recogniser::STEP);
        let frame = band.frame.within(self.frame).fitted(crop, width, Recogniser::HEIGHT);
        let mut levels = Vec::new();
        for row in self.picture.rescaled(frame, width, Recogniser::HEIGHT).rows() {
            levels.extend_from_slice(row);
            levels.resize(levels.len() + view.padding, 128);
        }
        let letters = spelling::letters(&self.recogniser.apply(&Tensor::of_levels(width + view.padding, &levels)));
        let step_width = crop.width() / (width / Recogniser::STEP) as f32;
        line_of(band, &letters, |letter| crop.left + letter.step * step_width)
    }
}

fn line_of(band: &Band, letters: &[Letter], x_of: impl Fn(&Letter) -> f32) -> Option<Line> {
    let (rough_size, _) = measure(band, letters, band.columns.clone()).unwrap_or((band.rows.len() as f32, 0.0));
    let (mut pieces, mut first, mut left) = (Vec::new(), 0, band.columns.start);
    for (index, pair) in letters.windows(2).enumerate() {
        let (from, to) = (x_of(&pair[0]), x_of(&pair[1]));
        let gaps = band.marks.windows(2).map(|marks| marks[0].end..marks[1].start).filter(|gap| gap.start > left);
        let gap = gaps.filter(|gap| (from..to).contains(&((gap.start + gap.end) as f32 / 2.0))).max_by_key(Range::len);
        let middle = (((from + to) / 2.0) as usize).clamp(left, band.columns.end);
        let gap = gap.unwrap_or(middle..middle);
        if is_word_gap(&pair[0], &pair[1], gap.len() as f32 / rough_size) {
            pieces.push((&letters[first..=index], left..gap.start));
            (first, left) = (index + 1, gap.end);
        }
    }
    pieces.push((letters.get(first..).filter(|rest| !rest.is_empty())?, left..band.columns.end));

    let measures: Vec<_> = pieces
        .iter()
        .filter_map(|(letters, columns)| Some((measure(band, letters, columns.clone())?, letters.len() as f32)))
        .collect();
    let size =
        quantile(measures.iter().map(|&((size, _), weight)| (size, weight)), 0.5).unwrap_or(band.box_height * 0.7);
    let baseline = quantile(measures.iter().map(|&((_, baseline), weight)| (baseline, weight)), 0.5);
    let baseline = baseline.unwrap_or(band.area().center()[1] + 0.3 * size);

    let angle = Some(band.frame.angle()).filter(|angle| angle.abs() > WARP).unwrap_or(0.0);
    let place = |x: f32| Frame::turned(angle, [0.0; 2]).inward(band.frame.outward([x, baseline]));
    let words = pieces.iter().map(|(letters, columns)| Word {
        text: letters.iter().map(|letter| letter.character).collect(),
        left: place(columns.start as f32)[0],
        right: place(columns.end as f32)[0],
        confidence: letters
            .iter()
            .map(|letter| letter.confidence)
            .fold(ceiling(band, letters, columns, size), f32::min)
            .max(0.0),
        twins: letters.iter().map(|letter| letter.twin).collect(),
    });
    Some(Line {
        angle,
        baseline: place(band.area().center()[0])[1],
        size,
        is_bold: false,
        words: words.collect(),
        confidence: letters.iter().map(|letter| letter.confidence).sum::<f32>() / letters.len() as f32,
        stroke_weight: band.stroke_weight(),
    })
}

/// The most confidence that a word can have. The recogniser passes over a blotted digit with no sign of doubt, so a
/// number is held against its ink.
fn ceiling(band: &Band, letters: &[Letter], columns: &Range<usize>, size: f32) -> f32 {
    /// In ems, no less than in most typefaces.
    const DIGIT_WIDTH: f32 = 0.6;
    let is_number = letters
        .iter()
        .all(|letter| matches!(letter.character, '0'..='9' | '.' | ',' | '(' | ')' | '-' | '$' | '€' | '£'));
    let count = |kinds: &str| letters.iter().filter(|letter| kinds.contains(letter.character)).count();
    let is_tall = |mark: &&Range<usize>| {
        band.inked_rows((*mark).clone())
            .is_some_and(|rows| rows.len() as f32 > if mark.len() as f32 > 0.3 * size { 0.22 } else { 0.5 } * size)
    };
    let marks = band.marks.iter().filter(|mark| columns.contains(&mark.start)).filter(is_tall);
    let widths: Vec<_> = marks.map(|mark| (mark.len() as f32 / (DIGIT_WIDTH * size)).round() as usize).collect();
    // A thin mark may also be half of a broken digit.
    let thin = widths.iter().filter(|&&digits| digits == 0).count().min(count("1()"));
    if is_number && widths.iter().sum::<usize>() + thin > letters.len() - count(".,-") { 0.5 } else { 1.0 }
}

/// The recogniser sees most spaces. The wider the `gap`, which is in ems, the less its word is needed.
fn is_word_gap(before: &Letter, after: &Letter, gap: f32) -> bool {
    // Square punctuation leaves most of its em empty.
    let is_roomy = [before, after].iter().any(|it| is_wide(it.character) && !it.character.is_alphanumeric());
    let gap = if is_roomy { gap - 0.75 } else { gap };
    // To part a number is worse than to join two words.
    let is_in_number = [before, after].iter().all(|it| matches!(it.character, '0'..='9' | '.' | ','));
    let enough: &[_] = if is_in_number { &[(0.1, 0.3)] } else { &[(0.03, 0.15), (0.005, 0.24)] };
    after.space > 0.5 || enough.iter().any(|&(space, width)| after.space > space && gap > width) || gap > 0.65
}

/// The size and the baseline at which `letters` would fill the ink of `columns`.
fn measure(band: &Band, letters: &[Letter], columns: Range<usize>) -> Option<(f32, f32)> {
    let extents = letters.iter().filter_map(|letter| spelling::extent(letter.character));
    let [above, below] = extents.reduce(|a, b| [a[0].max(b[0]), a[1].max(b[1])]).filter(|extent| extent[0] > 0.0)?;
    let rows = band.inked_rows(columns)?;
    let size = rows.len() as f32 / (above + below);
    Some((size, rows.end as f32 - below * size))
}
