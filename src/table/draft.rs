//! A region's text on its way to a table. Each step of the pipeline fills in more of it.

use std::cell::OnceCell;
use std::ops::Range;

use super::{Found, Region};
use crate::geometry::Rect;
use crate::layout::{Phrase, Place, Ruling, Sheet, Word, across};
use crate::text::{Kind, NumberFormat, ends_in_colon, is_broken_date};

/// Baselines this close are one line of a table.
const SAME_LINE: f32 = 0.3;
/// How far outside a region's bounds a rule may lie and still be its border, in points.
const BORDER_POINTS: f32 = 3.0;

/// One line of one cell.
#[derive(Debug, Clone)]
pub struct Fragment {
    pub place: Place,
    /// Indices into [`Sheet::words`].
    pub words: Range<usize>,
    pub kind: Kind,
    pub bold: bool,
    pub columns: Range<usize>,
    /// See [`super::sweeps`].
    pub sweep: usize,
}

/// The fragments on one baseline, from left to right.
#[derive(Debug, Clone)]
pub struct Line {
    pub fragments: Vec<Fragment>,
    pub baseline: f32,
    pub size: f32,
    /// The rules and edges of shading that lie between this line and the one above.
    pub dividers: Vec<Ruling>,
    pub row: usize,
}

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

pub struct Draft<'s> {
    pub sheet: &'s Sheet,
    pub bounds: Rect,
    /// Whether crossing rules mark it out.
    pub boxed: bool,
    /// The horizontal and the vertical rules that pass through it.
    pub rules: Vec<Ruling>,
    pub walls: Vec<Ruling>,
    /// The shaded areas in and around it.
    pub shades: Vec<Rect>,
    pub lines: Vec<Line>,
    pub columns: Vec<Column>,
    /// Whether, as a rule, a divider follows each row.
    pub rows_are_divided: bool,
    pub header_lines: usize,
    pub header_is_distinct: bool,
    /// The number of columns in each sweep. See [`super::sweeps`].
    pub sweep_widths: Vec<usize>,
    format: OnceCell<NumberFormat>,
}

impl<'s> Draft<'s> {
    pub(super) fn new<'p>(sheet: &'s Sheet, phrases: impl Iterator<Item = &'p Phrase>, region: &Region) -> Self {
        let printed = phrases.filter(|phrase| !sheet.words[phrase.words.start].leader);
        let mut fragments: Vec<Fragment> = printed.map(|p| Fragment::new(sheet, p.words.clone(), p.place)).collect();
        fragments.sort_by(|a, b| a.place.baseline.total_cmp(&b.place.baseline));
        let mut lines: Vec<Line> = Vec::new();
        for fragment in fragments {
            let Place { baseline, size, .. } = fragment.place;
            match lines.last_mut() {
                Some(line) if baseline - line.baseline <= SAME_LINE * size.max(line.size) => {
                    line.fragments.push(fragment)
                }
                _ => lines.push(Line { fragments: vec![fragment], baseline, size, dividers: Vec::new(), row: 0 }),
            }
        }
        lines.iter_mut().for_each(|line| line.fragments.sort_by(|a, b| a.place.x0.total_cmp(&b.place.x0)));

        let Rect { x0, y0, x1, y1 } = region.bounds;
        let near = region.bounds.grown(lines.first().map_or(0.0, |line| 2.0 * line.size));
        Self {
            sheet,
            bounds: region.bounds,
            boxed: region.boxed,
            rules: passing(&sheet.rulings.horizontal, y0..y1, x0..x1),
            walls: passing(&sheet.rulings.vertical, x0..x1, y0..y1),
            shades: sheet.rulings.shades.iter().copied().filter(|shade| shade.meets(near)).collect(),
            lines,
            columns: Vec::new(),
            rows_are_divided: false,
            header_lines: 0,
            header_is_distinct: false,
            sweep_widths: Vec::new(),
            format: OnceCell::new(),
        }
    }

    /// Forgets the rules of the tables that are nested in this one.
    pub fn ignore_rules_of(&mut self, tables: &[Found]) {
        for inner in tables.iter().map(|found| found.item.bbox.grown(1.0)).filter(|&inner| self.bounds.encloses(inner))
        {
            self.rules.retain(|rule| !inner.encloses(Rect::new(rule.from, rule.at, rule.to, rule.at)));
            self.walls.retain(|wall| !inner.encloses(Rect::new(wall.at, wall.from, wall.at, wall.to)));
        }
    }

    pub fn words(&self, fragment: &Fragment) -> &'s [Word] {
        &self.sheet.words[fragment.words.clone()]
    }

    pub fn first_word(&self, fragment: &Fragment) -> &'s str {
        self.sheet.text_of(&self.sheet.words[fragment.words.start])
    }

    pub fn last_word(&self, fragment: &Fragment) -> &'s str {
        self.sheet.text_of(&self.sheet.words[fragment.words.end - 1])
    }

    pub fn ends_in_colon(&self, fragment: &Fragment) -> bool {
        ends_in_colon(self.last_word(fragment))
    }

    pub fn fragments(&self) -> impl Iterator<Item = &Fragment> {
        self.lines.iter().flat_map(|line| &line.fragments)
    }

    pub fn body(&self) -> &[Line] {
        &self.lines[self.header_lines..]
    }

    pub fn row_count(&self) -> usize {
        self.lines.last().map_or(0, |line| line.row + 1)
    }

    /// Whether `fragment` is a figure in a column of figures, other than the one that labels the rows.
    pub fn is_value(&self, fragment: &Fragment) -> bool {
        fragment.kind.is_figure() && fragment.columns.start > 0 && self.columns[fragment.columns.start].numeric
    }

    pub fn format(&self) -> NumberFormat {
        let amounts = self.fragments().filter(|fragment| fragment.kind == Kind::Amount);
        *self
            .format
            .get_or_init(|| NumberFormat::of(amounts.flat_map(|amount| self.sheet.texts_of(self.words(amount)))))
    }

    /// Whether `below` is the rest of a number that `above` had no room for.
    pub fn is_one_number(&self, above: &Fragment, below: &Fragment) -> bool {
        let (head, tail) = (self.last_word(above), self.first_word(below));
        above.kind != Kind::Nil && (self.format().pieces_of_one_number([head, tail]) > 1 || is_broken_date(head, tail))
    }

    pub fn has_values(&self, line: &Line) -> bool {
        line.fragments.iter().any(|fragment| self.is_value(fragment))
    }
}

/// The rulings whose position is in `at`, borders included, and that run along part of `along`.
pub fn passing(rulings: &[Ruling], at: Range<f32>, along: Range<f32>) -> Vec<Ruling> {
    let near = across(rulings, at.start - BORDER_POINTS..at.end + BORDER_POINTS);
    near.iter().filter(|ruling| ruling.overlap(along.start, along.end) > BORDER_POINTS).copied().collect()
}

impl Fragment {
    pub fn new(sheet: &Sheet, words: Range<usize>, place: Place) -> Self {
        let own = &sheet.words[words.clone()];
        Self {
            place,
            kind: Kind::of(sheet.texts_of(own)),
            bold: own.iter().all(|word| word.style.bold),
            columns: 0..1,
            sweep: 0,
            words,
        }
    }

    /// Whether it is on a later line than `other`.
    pub fn is_below(&self, other: &Self) -> bool {
        self.place.baseline - other.place.baseline > 0.5 * self.place.size
    }

    /// The words before `word`, and the rest.
    pub fn split(&self, sheet: &Sheet, word: usize) -> [Self; 2] {
        [
            Self::new(sheet, self.words.start..word, Place { x1: sheet.words[word - 1].place.x1, ..self.place }),
            Self::new(sheet, word..self.words.end, Place { x0: sheet.words[word].place.x0, ..self.place }),
        ]
    }
}

impl Line {
    /// The y that is half way up its letters.
    pub fn middle(&self) -> f32 {
        Place { baseline: self.baseline, size: self.size, ..Place::default() }.middle()
    }

    /// The fragment in the first column, which labels a row.
    pub fn label(&self) -> Option<&Fragment> {
        self.fragments.first().filter(|fragment| fragment.columns.start == 0)
    }

    /// The first fragment that has a part in `column`.
    pub fn in_column(&self, column: usize) -> Option<&Fragment> {
        let index = self.fragments.partition_point(|fragment| fragment.columns.end <= column);
        self.fragments.get(index).filter(|fragment| fragment.columns.contains(&column))
    }

    pub fn is_only_a_label(&self) -> bool {
        self.fragments.last().is_some_and(|fragment| fragment.columns.start == 0)
    }

    pub fn is_bold(&self) -> bool {
        self.fragments.iter().filter(|fragment| fragment.bold).count() * 2 > self.fragments.len()
    }

    /// Whether a divider lies above this line at `x`.
    pub fn is_divided_at(&self, x: f32) -> bool {
        self.dividers.iter().any(|divider| divider.covers(x))
    }
}

impl Column {
    pub fn center(&self) -> f32 {
        (self.ink.0 + self.ink.1) * 0.5
    }
}
