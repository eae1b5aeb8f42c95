//! Finds what divides a draft's lines: rules, and the edges of shading.
//!
//! The lines between two dividers are a *band*. A band may be one row with wrapped cells, or many rows.

use super::draft::{Draft, Fragment, Line, passing};
use super::wrapping::reads_on;
use crate::layout::across;
use crate::text::is_cjk;

/// Fills [`Line::dividers`] and [`Draft::rows_are_divided`].
pub fn assign(draft: &mut Draft) {
    let bounds = draft.bounds;
    let mut edges = passing(&draft.sheet.rulings.shade_edges, bounds.y0..bounds.y1, bounds.x0..bounds.x1);
    // A highlight behind a few words divides nothing, and neither does shading where rules do the work.
    let well_ruled = draft.boxed && draft.rules.len() > 4;
    edges.retain(|edge| !well_ruled && edge.overlap(bounds.x0, bounds.x1) > 0.5 * bounds.width());
    for index in 1..draft.lines.len() {
        let between = draft.lines[index - 1].middle()..draft.lines[index].middle();
        draft.lines[index].dividers = [across(&draft.rules, between.clone()), across(&edges, between)].concat();
    }

    let (mut single, mut multiple, mut tallest) = (0, 0, 0);
    for band in bands(&draft.lines) {
        *if holds_several_rows(draft, band) { &mut multiple } else { &mut single } += 1;
        tallest = tallest.max(band.iter().filter(|line| line.label().is_some() && line.fragments.len() > 1).count());
    }
    // With a rule under the header and no other, the body is not one row.
    let (tallest_row, fewest_rows) = if draft.boxed { (3, 2) } else { (1, 3) };
    let is_one_body = single + multiple <= 3 && tallest > tallest_row;
    draft.rows_are_divided = (!is_one_body && single >= fewest_rows.max(3 * multiple))
        || (single + multiple == 1 && has_upright_label(draft));
}

/// Whether the first column is one Chinese label that is written downwards, a character to a line.
fn has_upright_label(draft: &Draft) -> bool {
    let mut labels = draft.lines.iter().filter_map(Line::label);
    draft.boxed && labels.clone().count() > 2 && labels.all(|label| draft.first_word(label).parse().is_ok_and(is_cjk))
}

pub fn bands(lines: &[Line]) -> impl Iterator<Item = &[Line]> {
    lines.chunk_by(|_, next| next.dividers.is_empty())
}

/// Whether `band` has lines that cannot be the same row.
pub fn holds_several_rows(draft: &Draft, band: &[Line]) -> bool {
    band.len() > 1 && (stacks_values(draft, band) || stacks_records(draft, band))
}

/// Whether each line fills the same columns, and was painted whole before the next. Wrapped cells end raggedly.
fn stacks_records(draft: &Draft, band: &[Line]) -> bool {
    let records: Vec<&Line> = band.iter().filter(|line| line.fragments.len() > 1).collect();
    let painted = |fragment: &Fragment| draft.words(fragment)[0].painted();
    let follows = |pair: &&[&Line]| {
        let pairs = pair[0]
            .fragments
            .iter()
            .rev()
            .zip(pair[1].fragments.iter().rev())
            .take_while(|(a, b)| a.columns == b.columns);
        let longest = pair[0].fragments.len().max(pair[1].fragments.len());
        let (count, wraps) = pairs.clone().fold((0, 0), |(count, wraps), (a, b)| {
            (count + 1, wraps + usize::from(reads_on(draft, a, b) || draft.is_one_number(a, b)))
        });
        let by_lines =
            pairs.clone().next().zip(pairs.last()).is_some_and(|(last, first)| painted(last.0) < painted(first.1));
        count >= 2.max(longest - 1) && count + 2 >= draft.columns.len() && wraps * 2 < count && by_lines
    };
    records.len() > 1
        && records.windows(2).filter(follows).count() * 4 >= (records.len() - 1) * 3
        && !std::ptr::eq(&band[0], &draft.lines[0])
}

/// Whether several lines have figures of their own.
fn stacks_values(draft: &Draft, band: &[Line]) -> bool {
    let mut records = band.iter().filter(|line| draft.has_values(line));
    let Some(mut above) = records.next() else { return false };
    let (mut labelled, mut unlabelled) = (0, 0);
    for line in records {
        let stacked = line.fragments.iter().filter(|fragment| draft.is_value(fragment)).filter(|fragment| {
            let over = above.fragments.partition_point(|over| over.columns.start < fragment.columns.start);
            above.fragments.get(over).is_some_and(|over| {
                over.columns == fragment.columns
                    && over.kind.is_figure()
                    && !draft.is_one_number(over, fragment)
                    && (!draft.first_word(fragment).starts_with(['(', '[', '（'])
                        || line.label().is_some() && above.label().is_some())
            })
        });
        let stacked = stacked.count();
        let both_labelled = !draft.is_value(&line.fragments[0]) && !draft.is_value(&above.fragments[0]);
        labelled += usize::from(stacked > 0 && both_labelled);
        unlabelled += usize::from(stacked > 1 || (stacked > 0 && !draft.boxed));
        above = line;
    }
    labelled > 0 || unlabelled > usize::from(draft.boxed)
}
