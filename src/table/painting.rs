//! What the order of painting says about rows.
//!
//! Most producers paint a table cell by cell: every line of one cell, then the cell to its right. One such *pass*
//! from left to right is one row. Others paint line by line or column by column, and a scan has no order, so passes
//! count only in a table that proves to be painted by cells.

use super::draft::{Draft, LOOSEST_LEADING};
use super::fragment::Fragment;
use super::header::Header;

pub struct Passes {
    /// The pass of each fragment, counted from 0.
    of_fragment: Vec<usize>,
    /// The number of columns in each pass.
    widths: Vec<usize>,
}

impl Passes {
    /// The passes over the body, if it is painted by cells.
    pub fn of(draft: &Draft, header: Header) -> Option<Self> {
        let body = &draft.fragments[draft.lines.get(header.lines)?.fragments[0].id..];
        if body.is_sorted_by_key(Fragment::painted) {
            return None;
        }
        let mut order: Vec<&Fragment> = body.iter().collect();
        order.sort_by_key(|fragment| fragment.painted());
        let mut passes = Self { of_fragment: vec![0; draft.fragments.len()], widths: vec![1] };
        let (mut climbs, mut stacked_cells, mut loose_column) = (0, 0, None);
        for position in 1..order.len() {
            let (before, here) = (order[position - 1], order[position]);
            if here.columns.start < before.columns.start {
                passes.widths.push(1);
            } else if here.columns.start > before.columns.start {
                passes.widths[passes.of_fragment[before.id]] += 1;
                let after_wrap = position > 1 && order[position - 2].columns == before.columns;
                let before_wrap = order.get(position + 1).is_some_and(|next| next.columns == here.columns);
                let rises = before.place.baseline - here.place.baseline > 0.4 * here.place.size;
                climbs += usize::from((after_wrap || before_wrap) && rises);
            } else {
                let is_loose = before.words.len() <= 3
                    && here.place.baseline - before.place.baseline > LOOSEST_LEADING * here.place.size;
                // A form is painted column by column, with wider spacing than a cell's lines. Labels that span rows
                // are so in one column alone.
                let is_next_field = is_loose && *loose_column.get_or_insert(here.columns.start) != here.columns.start;
                stacked_cells += usize::from(is_next_field || draft.is_value(before) && draft.is_value(here));
            }
            passes.of_fragment[here.id] = passes.widths.len() - 1;
        }
        (climbs > stacked_cells && passes.widths.len() > 1).then_some(passes)
    }

    pub fn of_fragment(&self, fragment: &Fragment) -> usize {
        self.of_fragment[fragment.id]
    }

    pub fn crosses_columns(&self, pass: usize) -> bool {
        self.widths[pass] > 1
    }
}

/// Whether each column was painted whole, as lists side by side are.
pub fn is_by_columns(draft: &Draft, row_count: usize) -> bool {
    let mut painted: Vec<(u32, usize)> = draft.fragments.iter().map(|f| (f.painted(), f.columns.start)).collect();
    painted.sort_unstable();
    painted.windows(2).filter(|pair| pair[1].1 < pair[0].1).count() * 4 < row_count - 1
}
