//! A region's text in lines and columns: what the later steps read.

use std::cell::OnceCell;

use super::columns::Column;
use super::fragment::Fragment;
use super::graphics::Graphics;
use crate::layout::{Place, Ruling, across};
use crate::text::{Kind, NumberFormat};

/// Lines whose baselines are closer than this overlap.
pub const SHORTEST_LEADING: f32 = 0.78;
/// The lines of one cell are never further apart than this.
pub const LOOSEST_LEADING: f32 = 1.75;

pub struct Draft<'d> {
    pub graphics: &'d Graphics<'d>,
    pub columns: &'d [Column],
    pub fragments: &'d [Fragment<'d>],
    pub lines: Vec<DraftLine<'d>>,
    /// Whether a column other than the first is one of figures.
    pub has_amounts: bool,
    format: OnceCell<NumberFormat>,
}

/// The fragments on one baseline, from left to right.
#[derive(Debug, Clone)]
pub struct DraftLine<'d> {
    pub number: usize,
    pub fragments: &'d [Fragment<'d>],
    pub baseline: f32,
    pub size: f32,
    /// Those that lie between this line and the one above.
    pub dividers: &'d [Ruling],
    /// Whether any of its fragments is a value. See [`Draft::is_value`].
    pub has_values: bool,
}

impl<'d> Draft<'d> {
    pub fn new(graphics: &'d Graphics, columns: &'d [Column], fragments: &'d [Fragment]) -> Self {
        let has_amounts = columns.iter().skip(1).any(|column| column.numeric);
        let mut draft = Self { graphics, columns, fragments, lines: Vec::new(), has_amounts, format: OnceCell::new() };
        draft.lines.reserve(fragments.last().map_or(0, |last| last.line + 1));
        for (number, own) in fragments.chunk_by(|a, b| a.line == b.line).enumerate() {
            let highest = own.iter().map(|fragment| fragment.place).min_by(|a, b| a.baseline.total_cmp(&b.baseline));
            let place @ Place { baseline, size, .. } = highest.unwrap_or_default();
            let dividers = draft.lines.last().map(|above| across(&graphics.dividers, above.middle()..place.middle()));
            let has_values = own.iter().any(|fragment| draft.is_value(fragment));
            draft.lines.push(DraftLine {
                number,
                fragments: own,
                baseline,
                size,
                dividers: dividers.unwrap_or(&[]),
                has_values,
            });
        }
        draft
    }

    /// Whether `fragment` is a figure in a column of figures, other than the one that labels the rows.
    pub fn is_value(&self, fragment: &Fragment) -> bool {
        fragment.kind.is_figure() && fragment.columns.start > 0 && self.columns[fragment.columns.start].numeric
    }

    pub fn values(&self, line: &DraftLine<'d>) -> impl Iterator<Item = &'d Fragment<'d>> + Clone {
        line.fragments.iter().filter(|fragment| self.is_value(fragment))
    }

    /// How its amounts are written.
    pub fn format(&self) -> NumberFormat {
        let amounts = self.fragments.iter().filter(|fragment| fragment.kind == Kind::Amount);
        *self.format.get_or_init(|| NumberFormat::of(amounts.flat_map(|amount| amount.sheet.texts_of(amount.words))))
    }
}

impl<'d> DraftLine<'d> {
    /// The y that is half way up its letters.
    pub fn middle(&self) -> f32 {
        Place { baseline: self.baseline, size: self.size, ..Place::default() }.middle()
    }

    /// Whether it is so close under `above` that the two overlap, as a cell does that is centred beside a taller one.
    pub fn overlaps(&self, above: &Self) -> bool {
        self.baseline - above.baseline < SHORTEST_LEADING * self.size
    }

    /// The fragment in the first column, which labels a row.
    pub fn label(&self) -> Option<&'d Fragment<'d>> {
        self.fragments.first().filter(|fragment| fragment.columns.start == 0)
    }

    /// The first fragment that has a part in `column`.
    pub fn in_column(&self, column: usize) -> Option<&'d Fragment<'d>> {
        let index = self.fragments.partition_point(|fragment| fragment.columns.end <= column);
        self.fragments.get(index).filter(|fragment| fragment.columns.contains(&column))
    }

    pub fn is_only_a_label(&self) -> bool {
        self.fragments[self.fragments.len() - 1].columns.start == 0
    }

    /// Whether it is amounts and nothing else, as a subtotal may be.
    pub fn has_only_amounts(&self) -> bool {
        self.label().is_none() && self.fragments.iter().all(|fragment| fragment.kind.is_quantity())
    }

    /// Whether it has text in two columns or more.
    pub fn is_full(&self) -> bool {
        self.fragments[0].columns.start != self.fragments[self.fragments.len() - 1].columns.start
    }

    /// Whether it has a label and something beside it.
    pub fn is_labelled(&self) -> bool {
        self.label().is_some() && self.is_full()
    }

    pub fn is_bold(&self) -> bool {
        self.fragments.iter().filter(|fragment| fragment.bold).count() * 2 > self.fragments.len()
    }

    /// Whether a divider lies above this line at `x`.
    pub fn is_divided_at(&self, x: f32) -> bool {
        self.dividers.iter().any(|divider| divider.covers(x))
    }
}
