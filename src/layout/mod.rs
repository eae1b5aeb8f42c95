//! Glyphs to words, phrases, lines and reading order. This sees geometry and text, never PDF objects.
//!
//! The text of one [`Direction`] is a [`Sheet`], laid out in that direction's frame as if it were upright.
//! Glyphs become [`Word`]s, words that stand close become [`Phrase`]s, and phrases on one baseline make a
//! [`Row`] across the whole page. Tables take their phrases from the sheet; the rest become [`Line`]s.
//!
//! Distances are in ems of the text at hand unless a name says otherwise.

mod drop_caps;
mod gutters;
mod joints;
mod leaders;
mod lines;
mod order;
mod overprint;
mod rows;
mod rulings;
mod skew;
mod strikes;
mod watermark;
mod words;
mod writing;

use std::ops::Range;

pub use drop_caps::settle_drop_caps;
pub use gutters::Zone;
pub use lines::{Line, lines};
pub use order::{Item, reading_order};
pub use rulings::{Ruling, Rulings, across};
pub use watermark::find_watermarks;
pub use writing::WordWriter;

use self::skew::Skew;
use crate::content::{Marks, Run, Style};
use crate::geometry::{Direction, Extremes, Matrix, Rect};
use crate::text::{self, Kind};

/// How far a typical glyph reaches above and below its baseline.
const ASCENT: f32 = 0.8;
const DESCENT: f32 = 0.2;

/// Where some text stands on its baseline.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Place {
    pub x0: f32,
    pub x1: f32,
    pub baseline: f32,
    pub size: f32,
}

impl Place {
    pub fn width(self) -> f32 {
        self.x1 - self.x0
    }

    pub fn center(self) -> f32 {
        (self.x0 + self.x1) * 0.5
    }

    /// The y that is half way up a letter.
    pub fn middle(self) -> f32 {
        self.baseline - (ASCENT - DESCENT) * 0.5 * self.size
    }

    pub fn bbox(self) -> Rect {
        Rect::new(self.x0, self.baseline - ASCENT * self.size, self.x1, self.baseline + DESCENT * self.size)
    }

    /// How much of the x axis the two share; when they share none, the gap between them, negated.
    pub fn overlap(self, other: Self) -> f32 {
        self.x1.lesser(other.x1) - self.x0.greater(other.x0)
    }

    /// The place of both, on the baseline and in the size of the wider.
    pub fn joined(self, other: Self) -> Self {
        let wider = if other.width() > self.width() { other } else { self };
        Self { x0: self.x0.lesser(other.x0), x1: self.x1.greater(other.x1), ..wider }
    }
}

/// What stands between a word and the one to its left.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Joint {
    /// Nothing is written, as between CJK characters or a currency sign and its amount.
    Tight,
    Space,
    /// More than a space: the word starts a phrase.
    Break,
}

/// Glyphs with no gap between them.
#[derive(Debug, Clone, Copy)]
pub struct Word {
    pub place: Place,
    pub joint: Joint,
    pub style: Style,
    /// Dots that lead the eye along a row.
    pub leader: bool,
    pub struck: bool,
    pub underlined: bool,
    annotation: bool,
    /// Whether the file has a space glyph before it.
    pub spaced: bool,
    /// The letter spacing that it was set with, in points.
    tracking: f32,
    /// Its bytes in [`Sheet::text`].
    text: (u32, u32),
    /// Its first glyph and the one past its last, which also tell when it was painted.
    glyphs: (u32, u32),
}

/// Words that are no more than a space apart: a line of prose, or a line of a cell.
#[derive(Debug, Clone)]
pub struct Phrase {
    pub place: Place,
    pub words: Range<usize>,
    pub kind: Kind,
    /// When it was painted: the indices of its first glyph and of the one past its last.
    pub painted: Range<u32>,
    /// The page column that it stands in. Phrases of one row differ in this only across a gutter.
    pub zone: Zone,
    /// Whether a table has it.
    pub taken: bool,
}

/// The phrases that stand level with each other, from left to right.
#[derive(Debug, Clone)]
pub struct Row {
    pub baseline: f32,
    pub phrases: Range<usize>,
}

/// The text and rules of a page that run in one direction, in that direction's frame.
#[derive(Debug, Default)]
pub struct Sheet {
    pub direction: Direction,
    /// How its text was turned before it was laid out straight.
    skew: Option<Skew>,
    pub words: Vec<Word>,
    pub phrases: Vec<Phrase>,
    /// From top to bottom.
    pub rows: Vec<Row>,
    pub rulings: Rulings,
    /// Whether most of it is read from right to left.
    pub reads_leftwards: bool,
    has_right_to_left: bool,
    /// Whether the producer has space glyphs at all, as TeX does not.
    pub has_spaces: bool,
    /// Whether most gaps between words are space glyphs.
    types_spaces: bool,
    /// The characters of all words, in no particular order.
    text: String,
    /// The words in painting order, before they are sorted into rows.
    unsorted: Vec<Word>,
}

impl Sheet {
    /// Replaces this sheet with the layout of `runs`, which share a direction and are in painting order.
    pub fn lay_out(&mut self, marks: &Marks, runs: &[&Run], with_rules: bool) {
        self.direction = runs.first().map_or(Direction::RIGHT, |run| run.direction);
        self.skew = Skew::of(marks, runs);
        self.text.clear();
        self.unsorted.clear();
        self.words.clear();
        self.phrases.clear();
        self.rows.clear();
        self.rulings.clear();
        if with_rules {
            self.rulings.gather(marks, self.direction, self.skew);
        }
        rows::arrange(self, marks, runs);
        self.has_right_to_left = text::has_right_to_left(&self.text);
        self.reads_leftwards = self.has_right_to_left && writing::reads_leftwards(&self.text);
        rulings::resolve_decorations(self);
        gutters::assign_zones(self);
    }

    /// Whether this sheet's frame is page space.
    pub fn is_upright(&self) -> bool {
        self.direction == Direction::RIGHT && self.skew.is_none()
    }

    /// Takes this sheet's frame to page space.
    pub fn to_page(&self) -> Matrix {
        let turn = self.direction.frame_to_page();
        self.skew.map_or(turn, |skew| skew.restore().then(turn))
    }

    pub fn text_of(&self, word: &Word) -> &str {
        word.text(&self.text)
    }

    pub fn words_of(&self, phrase: &Phrase) -> &[Word] {
        &self.words[phrase.words.clone()]
    }

    pub fn first_word(&self, phrase: &Phrase) -> &Word {
        &self.words[phrase.words.start]
    }

    pub fn last_word(&self, phrase: &Phrase) -> &Word {
        &self.words[phrase.words.end - 1]
    }

    pub fn texts_of<'a>(&'a self, words: &'a [Word]) -> impl ExactSizeIterator<Item = &'a str> + Clone {
        words.iter().map(|word| self.text_of(word))
    }

    /// The text of `phrase`.
    pub fn spell(&self, phrase: &Phrase) -> String {
        let mut text = String::with_capacity(128);
        WordWriter::new(&mut text, &mut Vec::new()).words(self, self.words_of(phrase));
        text
    }

    /// Whether `phrase` is a leader, or a line typed as dashes: no text for a cell.
    pub fn is_filler(&self, phrase: &Phrase) -> bool {
        // A short run of dashes stands for no amount, unless it is part of a longer line.
        let around = &self.words[phrase.words.start.saturating_sub(1)..self.words.len().min(phrase.words.end + 1)];
        let is_long_rule = |word: &Word| {
            let text = self.text_of(word);
            text.len() > 4
                && text::is_typed_rule(text)
                && (word.place.baseline - phrase.place.baseline).abs() < DESCENT * word.place.size
        };
        self.first_word(phrase).leader
            || self.texts_of(self.words_of(phrase)).all(text::is_typed_rule) && around.iter().any(is_long_rule)
    }

    /// The size of most of the text: the median by width.
    pub fn body_size(&self) -> f32 {
        const STEPS_PER_POINT: f32 = 4.0;
        let (mut widths, mut total) = ([0.0; 256], 0.0);
        for Phrase { place, .. } in &self.phrases {
            let ems = place.width() / place.size;
            widths[usize::from((place.size * STEPS_PER_POINT + 0.5) as u8).max(1)] += ems;
            total += ems;
        }
        let mut rest = total * 0.5;
        let median = widths.iter().position(|width| {
            rest -= width;
            rest < 0.0
        });
        median.unwrap_or(1) as f32 / STEPS_PER_POINT
    }

    /// The indices of the phrases whose middles lie inside `area`.
    pub fn phrases_in(&self, area: Rect) -> impl Iterator<Item = usize> {
        let first = self.rows.partition_point(|row| row.baseline < area.y0 - rows::TALLEST_ROW_POINTS);
        let rows = self.rows[first..].iter().take_while(move |row| row.baseline < area.y1 + rows::TALLEST_ROW_POINTS);
        rows.flat_map(|row| row.phrases.clone())
            .filter(move |&index| area.contains(self.phrases[index].place.bbox().center()))
    }
}

impl Phrase {
    /// Whether nothing but spaces can have been painted between `left` and this.
    fn is_painted_after(&self, left: &Self) -> bool {
        const SPACES: u32 = 3;
        let gap = (self.place.x0 - left.place.x1) / left.place.size.max(self.place.size);
        self.painted.start.wrapping_sub(left.painted.end) <= SPACES + (gap.max(0.0) * 4.0).min(40.0) as u32
    }
}

impl Word {
    /// When it was painted, as the index of its first glyph.
    pub fn painted(&self) -> u32 {
        self.glyphs.0
    }

    /// Whether it is a sign or two, and begins with no letter or digit of ASCII.
    #[inline(always)]
    fn is_short_symbol(&self, all: &str) -> bool {
        !matches!(all.as_bytes()[self.text.0 as usize], b'0'..=b'z') & (self.text.1 - self.text.0 <= 3)
    }

    /// Its text, if it is such a symbol.
    #[inline]
    fn short_symbol<'a>(&self, all: &'a str) -> Option<&'a str> {
        self.is_short_symbol(all).then(|| self.text(all))
    }

    #[inline(always)]
    fn text<'a>(&self, all: &'a str) -> &'a str {
        &all[self.text.0 as usize..self.text.1 as usize]
    }
}
