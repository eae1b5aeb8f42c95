//! Decides whether a draft is a table. The less its rules and figures say so, the more regular its text must be.

use super::draft::{Draft, Fragment, Line};
use super::{charts, lookalikes};
use crate::layout::Ruling;
use crate::text::Kind;

/// What a draft's rows hold.
pub struct Census {
    pub rows: usize,
    /// Rows with text in two columns or more.
    pub full_rows: usize,
    /// Rows with a value.
    value_rows: usize,
    /// Cells with a value other than a year.
    values: usize,
    /// The share of the slots that have text, among all rows and among the full ones.
    pub density: f32,
    full_density: f32,
}

/// What a draft is.
#[derive(PartialEq)]
pub enum Verdict {
    Table,
    /// Too few rows to be a table, unless they end one on the page before.
    Remnant,
    Text,
}

pub fn judge(draft: &Draft) -> Verdict {
    const LONGEST_REMNANT: usize = 4;
    let census = Census::of(draft);
    let holds = if draft.boxed { holds_as_lattice } else { holds_as_alignment };
    let verdict = if census.rows > 1 && holds(draft, &census) {
        Verdict::Table
    } else {
        let are_entries =
            census.value_rows.min(census.full_rows).min(census.values) == census.rows && draft.columns.len() > 2;
        let is_boxed_row = draft.boxed && census.rows == 1 && census.full_rows == 1;
        if census.rows <= LONGEST_REMNANT && (are_entries || is_boxed_row) { Verdict::Remnant } else { Verdict::Text }
    };
    if verdict != Verdict::Text && charts::is_chart(draft, &census) { Verdict::Text } else { verdict }
}

fn holds_as_lattice(draft: &Draft, census: &Census) -> bool {
    let is_divided = draft.lines.iter().any(|line| !line.dividers.is_empty());
    let is_blank_form = is_divided && census.full_rows == 1 && draft.columns.len() > 2;
    (census.full_rows >= 2 || is_blank_form) && (is_divided || !lookalikes::is_prose(draft))
}

fn holds_as_alignment(draft: &Draft, census: &Census) -> bool {
    let is_long = |ruling: &&Ruling| ruling.length() > 0.8 * draft.bounds.width();
    let long_dividers = draft.lines.iter().filter(|line| line.dividers.iter().any(|ruling| is_long(&ruling))).count();
    let is_ruled = long_dividers >= 3 || long_dividers >= 1 && draft.rules.iter().filter(is_long).count() >= 2;
    let is_wide = draft.columns.len() > 2;
    let is_headed = draft.header_is_distinct;
    let fills_a_row = census.values * 2 >= draft.columns.len() || is_headed && census.values > 1;
    let has_figures = census.value_rows * 2 >= census.full_rows && (census.full_rows > 2 || fills_a_row);

    let evidence = [is_ruled, has_figures, is_wide, is_headed].into_iter().filter(|&sign| sign).count();
    let is_ledger = is_wide && census.values >= 4;
    let fewest_rows = match evidence {
        0 => 5,
        1 if !(has_figures || is_ruled) => 4,
        1 => 3,
        2 if !(is_ruled || is_ledger) => 3,
        _ => 2,
    };
    if census.full_rows < fewest_rows
        || lookalikes::is_list(draft)
        || lookalikes::is_contents(draft, census)
        || (!has_figures && lookalikes::is_signature_block(draft))
    {
        return false;
    }
    let (least_aligned, least_dense) = if has_figures { (0.6, 0.45) } else { (0.85, 0.7) };
    is_ruled
        || census.full_rows * 3 >= census.rows
            && census.full_density >= least_dense
            && [draft.body(), &draft.lines].into_iter().any(|lines| aligned_share(draft, lines) >= least_aligned)
            && (has_figures && is_headed || !lookalikes::is_prose(draft))
            && !lookalikes::is_formula(draft)
            && (has_figures || !lookalikes::is_painted_by_columns(draft))
}

impl Census {
    fn of(draft: &Draft) -> Self {
        let (mut rows, mut full_rows, mut value_rows, mut filled, mut filled_in_full) = (0, 0, 0, 0, 0);
        let mut last_row = vec![usize::MAX; draft.columns.len()];
        for row in draft.lines.chunk_by(|a, b| a.row == b.row) {
            let fragments = row.iter().flat_map(|line| &line.fragments);
            let own = fragments.filter(|f| std::mem::replace(&mut last_row[f.columns.start], rows) != rows).count();
            rows += 1;
            filled += own;
            if own > 1 {
                full_rows += 1;
                filled_in_full += own;
            }
            value_rows += usize::from(row.iter().any(|line| draft.has_values(line)));
        }
        // The empty cells of a grid count against it, but tick boxes between the columns of an open table do not.
        let columns = last_row.iter().filter(|&&row| draft.boxed || row != usize::MAX).count();
        let share = |slots: usize, rows: usize| slots as f32 / (rows * columns).max(1) as f32;
        let values =
            draft.fragments().filter(|fragment| draft.is_value(fragment) && fragment.kind != Kind::Year).count();
        Self {
            rows,
            full_rows,
            value_rows,
            values,
            density: share(filled, rows),
            full_density: share(filled_in_full, full_rows),
        }
    }
}

/// The share of cells that have an edge or their centre in line with the cell above, as chance gaps do not.
fn aligned_share(draft: &Draft, lines: &[Line]) -> f32 {
    let mut previous: Vec<Option<&Fragment>> = vec![None; draft.columns.len()];
    let (mut aligned, mut pairs) = (0, 0);
    for fragment in lines.iter().flat_map(|line| &line.fragments).filter(|fragment| fragment.columns.start > 0) {
        let above = previous[fragment.columns.start].replace(fragment);
        if let Some((a, b)) = above.map(|above| (above.place, fragment.place)) {
            let slack = if fragment.kind.is_figure() { 1.0 } else { 0.25 } * b.size;
            let offsets = [a.x0 - b.x0, a.x1 - b.x1, a.center() - b.center()];
            aligned += usize::from(offsets.iter().any(|offset| offset.abs() < slack));
            pairs += 1;
        }
    }
    let filled = previous.iter().flatten().count();
    // A column with one cell in it shows nothing.
    aligned as f32 / pairs.max(filled).max(1) as f32
}
