//! Whether dividers part a table's rows. The lines between two dividers are a *band*, which may be one row with
//! wrapped cells or many rows.

use super::draft::{Draft, DraftLine};
use super::fragment::Fragment;
use super::wrapping::{ends_figure, reads_on};
use crate::text::is_cjk;

pub struct Bands {
    /// Whether, as a rule, a divider follows each row.
    pub part_rows: bool,
    /// For each line, whether its band is one row.
    is_one_row: Vec<bool>,
}

impl Bands {
    pub fn of(draft: &Draft) -> Self {
        let (mut single, mut multiple, mut tallest) = (0, 0, 0);
        let mut is_one_row = Vec::with_capacity(draft.lines.len());
        for band in draft.lines.chunk_by(|_, next| next.dividers.is_empty()) {
            let has_several = band.len() > 1
                && (stacks_values(draft, band) || stacks_records(draft, band) || holds_header(draft, band));
            *if has_several { &mut multiple } else { &mut single } += 1;
            tallest = tallest.max(band.iter().filter(|line| line.is_labelled()).count());
            is_one_row.extend(band.iter().map(|_| !has_several));
        }
        // With a rule under the header and no other, the body is not one row.
        let (tallest_row, fewest_rows) = if draft.graphics.boxed { (3, 2) } else { (1, 3) };
        let is_one_body = single + multiple <= 3 && tallest > tallest_row;
        let part_rows = (!is_one_body && single >= fewest_rows.max(3 * multiple))
            || (single + multiple == 1 && has_upright_label(draft));
        Self { part_rows, is_one_row }
    }

    /// Whether dividers say that `line` is of the same row as the line above it.
    pub fn binds(&self, line: &DraftLine) -> bool {
        self.part_rows && self.is_one_row[line.number] && line.dividers.is_empty()
    }
}

/// Whether the first column is one Chinese label that is written downwards, a character to a line.
fn has_upright_label(draft: &Draft) -> bool {
    let mut labels = draft.lines.iter().filter_map(DraftLine::label);
    draft.graphics.boxed
        && labels.clone().count() > 2
        && labels.all(|label| label.first_word().parse().is_ok_and(is_cjk))
}

/// Whether the table's first band has a row under its headings, as it has above the first stripe of shading.
fn holds_header(draft: &Draft, band: &[DraftLine]) -> bool {
    let is_headed =
        |value: &Fragment| band[0].in_column(value.columns.start).is_some_and(|heading| !heading.kind.is_quantity());
    band[0].number == 0
        && band[1..].iter().any(|line| {
            line.has_values && draft.values(line).all(is_headed) && draft.values(line).any(Fragment::is_money)
        })
}

/// Whether each line fills the same columns, and was painted whole before the next. Wrapped cells end raggedly.
fn stacks_records(draft: &Draft, band: &[DraftLine]) -> bool {
    let records: Vec<&DraftLine> = band.iter().filter(|line| line.is_full()).collect();
    let follows = |pair: &&[&DraftLine]| {
        let (upper, lower) = (pair[0].fragments, pair[1].fragments);
        let pairs = upper.iter().rev().zip(lower.iter().rev()).take_while(|(a, b)| a.columns == b.columns);
        let count = pairs.clone().count();
        let wraps = || pairs.clone().filter(|(a, b)| reads_on(draft, a, b) || ends_figure(draft, a, b)).count();
        count >= 2.max(upper.len().max(lower.len()) - 1)
            && count + 2 >= draft.columns.len()
            && upper[upper.len() - 1].painted() < lower[lower.len() - count].painted()
            && wraps() * 2 < count
    };
    band[0].number > 0 && records.len() > 1 && records.windows(2).filter(follows).count() * 4 >= (records.len() - 1) * 3
}

/// Whether several lines have figures of their own.
fn stacks_values(draft: &Draft, band: &[DraftLine]) -> bool {
    let records = band.iter().filter(|line| line.has_values);
    let mut unlabelled = 0;
    records.clone().zip(records.skip(1)).any(|(above, line)| {
        let are_labelled = above.label().is_some() && line.label().is_some();
        let is_stacked = |value: &&Fragment| {
            let is_aside = value.first_word().starts_with(['(', '[', '（']) && !are_labelled;
            above.in_column(value.columns.start).is_some_and(|over| {
                over.columns == value.columns && over.kind.is_figure() && !is_aside && !ends_figure(draft, over, value)
            })
        };
        let stacked = draft.values(line).filter(is_stacked).take(2).count();
        let are_named = !draft.is_value(&line.fragments[0]) && !draft.is_value(&above.fragments[0]);
        // A ruled cell may well hold two numbers.
        unlabelled += usize::from(stacked > usize::from(draft.graphics.boxed));
        (stacked > 0 && are_named) || unlabelled > usize::from(draft.graphics.boxed)
    })
}
