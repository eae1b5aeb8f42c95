//! Pairs of lines that should not be in one row, because each has what a row has once.

use crate::evidence::weigh;
use crate::table::draft::{Draft, DraftLine, LOOSEST_LEADING};
use crate::table::fragment::Fragment;
use crate::table::weights::clash as w;
use crate::table::wrapping::{ends_figure, fills_column};
use crate::text::Kind;

/// Reads a body from top to bottom.
pub struct Clashes<'d> {
    draft: &'d Draft<'d>,
    /// The latest value in each column.
    values: Vec<Option<&'d Fragment<'d>>>,
    last_with_values: Option<&'d DraftLine<'d>>,
    last_label: Option<&'d Fragment<'d>>,
    /// The widest column of words, and the last column of figures.
    description: Option<usize>,
    total: Option<usize>,
}

/// What it costs for a row to reach from a line up to `upper`.
pub struct Clash {
    pub upper: usize,
    pub cost: f32,
}

impl<'d> Clashes<'d> {
    pub fn new(draft: &'d Draft) -> Self {
        let columns = draft.columns;
        let width = |&index: &usize| columns[index].ink.1 - columns[index].ink.0;
        let of_words = (0..columns.len()).filter(|&index| !columns[index].numeric);
        Self {
            draft,
            values: vec![None; columns.len()],
            last_with_values: None,
            last_label: None,
            description: of_words.max_by(|a, b| width(a).total_cmp(&width(b))),
            total: columns.iter().rposition(|column| column.numeric),
        }
    }

    /// The clashes of the next line with those above it.
    pub fn of(&mut self, line: &'d DraftLine) -> impl Iterator<Item = Clash> + use<> {
        let clashes = [self.of_stacked_values(line), self.of_other_values(line), self.of_labels(line)];
        for value in self.draft.values(line) {
            self.values[value.columns.clone()].fill(Some(value));
        }
        self.last_with_values = Some(line).filter(|line| line.has_values).or(self.last_with_values);
        self.last_label = line.label().or(self.last_label);
        clashes.into_iter().flatten()
    }

    /// With the nearest line that has values in the same columns.
    fn of_stacked_values(&self, line: &'d DraftLine) -> Option<Clash> {
        let stacked = self.draft.values(line).filter_map(|below| Some((self.values[below.columns.start]?, below)));
        let upper = stacked.clone().map(|(above, _)| above.line).max()?;
        let is_amount = |(above, below): (&Fragment, &Fragment)| {
            Some(below.columns.start) == self.total && below.kind.is_quantity() || above.is_money() && below.is_money()
        };
        // The last column is the likeliest to settle it.
        let (mut figures, mut has_amounts) = (0.0, false);
        for value in line.fragments.iter().rev().filter(|fragment| self.draft.is_value(fragment)) {
            let Some(above) = self.values[value.columns.start].filter(|above| above.line == upper) else { continue };
            if !(ends_figure(self.draft, above, value) || self.is_its_sign(above, value, line)) {
                has_amounts = is_amount((above, value)) || figures >= 2.0;
                figures += 1.0;
            }
            if has_amounts {
                break;
            }
        }
        let cost = weigh([(has_amounts, w::STACKED_AMOUNTS), (!has_amounts, w::STACKED_FIGURES * figures)]);
        Some(Clash { upper, cost })
    }

    /// Whether the dash `above` was parted from `below` by wrapping: the number has a line to itself, close under a
    /// line whose other cells are amounts.
    fn is_its_sign(&self, above: &Fragment, below: &Fragment, line: &DraftLine) -> bool {
        above.kind == Kind::Nil
            && line.fragments.len() == 1
            && fills_column(self.draft, below)
            && below.place.baseline - above.place.baseline < 1.3 * line.size
            && self.draft.values(&self.draft.lines[above.line]).any(|value| value.kind == Kind::Amount)
            && self.draft.format().pieces_of_one_number([above.last_word(), below.first_word()]) > 1
    }

    /// With the last line of values, if both have a description.
    fn of_other_values(&self, line: &'d DraftLine) -> Option<Clash> {
        let (upper, column) = (self.last_with_values.filter(|_| line.has_values)?, self.description?);
        let has_one_sum = |line: &DraftLine<'d>| {
            let mut amounts = self.draft.values(line).filter(|value| value.kind == Kind::Amount);
            amounts.next().is_some_and(Fragment::is_money) && amounts.next().is_none()
        };
        let is_stacked = self.draft.values(line).any(|value| upper.in_column(value.columns.start).is_some());
        (!is_stacked && upper.in_column(column).is_some() && line.in_column(column).is_some()).then(|| {
            let are_entries = has_one_sum(upper) && has_one_sum(line);
            Clash {
                upper: upper.number,
                cost: weigh([(are_entries, w::TWO_ENTRIES), (!are_entries, w::TWO_DESCRIPTIONS)]),
            }
        })
    }

    fn of_labels(&self, line: &DraftLine) -> Option<Clash> {
        let (above, below) = (self.last_label?, line.label()?);
        let is_apart =
            above.line + 1 < line.number && below.place.baseline - above.place.baseline > LOOSEST_LEADING * line.size;
        is_apart.then_some(Clash { upper: above.line, cost: w::TWO_LABELS })
    }
}
