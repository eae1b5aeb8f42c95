//! What the order of painting says about rows.
//!
//! Most producers paint a table cell by cell: every line of one cell, then the cell to its right. A *sweep* is one
//! such pass from left to right, and so one row. Others paint line by line or column by column, so sweeps count
//! only in a table that proves to be painted by cells.

use super::draft::{Draft, Fragment};

/// Fills [`Fragment::sweep`] and [`Draft::sweep_widths`], which stays empty unless the body is painted by cells.
pub fn assign(draft: &mut Draft) {
    let positions = draft.lines.iter().enumerate().skip(draft.header_lines);
    let mut order: Vec<(u32, usize, usize)> = positions
        .flat_map(|(line, own)| own.fragments.iter().enumerate().map(move |(index, f)| (line, index, f)))
        .map(|(line, index, fragment)| (draft.words(fragment)[0].painted(), line, index))
        .collect();
    if order.is_sorted() {
        return;
    }
    order.sort_unstable();
    let fragment = |position: usize| -> &Fragment { &draft.lines[order[position].1].fragments[order[position].2] };
    let (mut widths, mut sweeps) = (vec![1], vec![0]);
    let (mut climbs, mut stacked_values) = (0, 0);
    for position in 1..order.len() {
        let (before, here) = (fragment(position - 1), fragment(position));
        if here.columns.start < before.columns.start {
            widths.push(1);
        } else if here.columns.start > before.columns.start {
            widths[sweeps[position - 1]] += 1;
            let after_wrap = position > 1 && fragment(position - 2).columns == before.columns;
            let before_wrap = position + 1 < order.len() && fragment(position + 1).columns == here.columns;
            climbs += usize::from(
                (after_wrap || before_wrap) && before.place.baseline - here.place.baseline > 0.4 * here.place.size,
            );
        } else {
            stacked_values += usize::from(draft.is_value(before) && draft.is_value(here));
        }
        sweeps.push(widths.len() - 1);
    }
    if climbs > stacked_values && widths.len() > 1 {
        for (&(_, line, index), sweep) in order.iter().zip(sweeps) {
            draft.lines[line].fragments[index].sweep = sweep;
        }
        draft.sweep_widths = widths;
    }
}
