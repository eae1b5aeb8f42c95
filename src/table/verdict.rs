//! Decides whether a draft is a table.

use super::draft::{Draft, DraftLine};
use super::fragment::Fragment;
use super::header::Header;
use super::rows::Rows;
use super::tracks::lines_up;
use super::weights::verdict as w;
use super::{charts, lookalikes, painting};
use crate::evidence::weigh;
use crate::layout::Ruling;
use crate::text::Kind;

/// More rows than this that make no table are not the end of one either.
const LONGEST_REMNANT: usize = 4;

/// What a draft is.
#[derive(PartialEq)]
pub enum DraftVerdict {
    Table,
    /// Too little to be a table, unless it is part of one on the page before or after.
    Remnant,
    Text,
}

/// What a draft's rows hold.
struct Census {
    rows: usize,
    /// Rows with text in two columns or more.
    full_rows: usize,
    /// Rows with a value.
    value_rows: usize,
    /// Cells with a value other than a year.
    values: usize,
    /// The share of the slots that have text, among all rows and among the full ones.
    density: f32,
    full_density: f32,
}

pub fn judge(draft: &Draft, header: Header, rows: &Rows) -> DraftVerdict {
    let census = Census::of(draft, header, rows);
    let is_blank_form = census.full_rows == 1 && census.rows > 2 && header.lines > 0;
    let verdict = if census.has_entries(draft) && !lookalikes::is_formula(draft)
        || census.rows > 1 && is_table(draft, header, rows, &census, is_blank_form)
    {
        DraftVerdict::Table
    } else if census.rows <= LONGEST_REMNANT && is_remnant(draft, header, rows, &census) {
        DraftVerdict::Remnant
    } else {
        return DraftVerdict::Text;
    };
    let is_scattered = census.density < 0.3 && census.full_rows * 10 < census.rows * 6;
    if !is_blank_form && (is_scattered || charts::is_chart(draft, header, census.density)) {
        DraftVerdict::Text
    } else {
        verdict
    }
}

fn is_remnant(draft: &Draft, header: Header, rows: &Rows, census: &Census) -> bool {
    let are_entries = census.value_rows.min(census.full_rows) > 0;
    // Two bold cells are more often a heading with its number.
    let is_only_a_header = header.is_distinct && header.lines == draft.lines.len() && draft.columns.len() > 2;
    let has_money = draft.fragments.iter().any(Fragment::is_money);
    let is_text = || {
        lookalikes::has_only_spaces(draft)
            || lookalikes::is_list(draft)
            || lookalikes::is_justified_text(draft)
            || lookalikes::is_formula(draft)
            || lookalikes::is_contents(draft, census.full_rows.max(1))
            || !is_only_a_header
                && !has_money
                && (lookalikes::is_signature_block(draft, header) || lookalikes::is_prose(draft, header, rows))
    };
    (are_entries || is_only_a_header) && (draft.graphics.boxed || !is_text())
        || draft.graphics.boxed && census.rows == 1
}

fn is_table(draft: &Draft, header: Header, rows: &Rows, census: &Census, is_blank_form: bool) -> bool {
    let (graphics, columns) = (draft.graphics, draft.columns.len());
    let is_long = |ruling: &Ruling| ruling.length() > 0.8 * graphics.bounds.width();
    let inner_rules = draft.lines.iter().filter(|line| line.dividers.iter().any(is_long)).count();
    let is_ruled =
        inner_rules >= 3 || inner_rules >= 1 && graphics.rules.iter().filter(|rule| is_long(rule)).count() >= 2;
    let long_dividers = || graphics.dividers.iter().filter(|divider| is_long(divider));
    let is_framed = long_dividers().any(|divider| divider.at < draft.lines[0].middle())
        && long_dividers().any(|divider| divider.at > draft.lines[draft.lines.len() - 1].middle());
    // One row of figures says little, unless they fill it or are money.
    let has_money = || draft.fragments.iter().any(|fragment| draft.is_value(fragment) && fragment.is_money());
    let is_convincing = || census.values > 1 && (census.values * 2 >= columns || header.is_distinct) || has_money();
    let has_figures = census.value_rows * 2 >= census.full_rows && (census.full_rows > 2 || is_convincing());
    let is_divided = draft.lines.iter().any(|line| !line.dividers.is_empty());
    let for_it = weigh([
        (true, w::DOUBT),
        (true, w::FULL_ROW * census.full_rows.min(5) as f32),
        (graphics.boxed && (census.full_rows > 1 || is_divided && columns > 2), w::BOXED),
        (is_ruled && !graphics.boxed, w::RULED),
        (is_framed && !graphics.boxed && (census.full_rows > 2 || header.is_distinct), w::FRAMED),
        (has_figures && census.full_rows > 1, w::FIGURES),
        (columns > 2, w::WIDE),
        (columns > 2 && census.values >= 4, w::LEDGER),
        (header.is_distinct, w::DISTINCT_HEADER),
        (is_blank_form && is_framed, w::BLANK_FORM),
    ]);
    if for_it <= 0.0 || graphics.boxed {
        return for_it > 0.0 && (is_divided || !lookalikes::is_prose(draft, header, rows));
    }
    // Rules vouch for text that would otherwise be too irregular.
    let is_vouched = is_ruled && (census.full_rows > 2 || has_figures) || is_blank_form && is_framed;
    let (least_aligned, least_dense) = if has_figures { (0.6, 0.45) } else { (0.85, 0.7) };
    let is_sparse = census.full_rows * 3 < census.rows || census.full_density < least_dense;
    let is_ragged =
        || [header.lines, 0].iter().all(|&first| aligned_share(draft, &draft.lines[first..]) < least_aligned);
    let is_plain = has_figures
        && header.is_distinct
        && (census.full_rows > 2 || draft.lines[0].is_bold() || census.values > 2 || has_money());
    let is_a_grid = header.is_distinct && columns > 2 && census.density > 0.95 && rows.count() == draft.lines.len();
    let is_by_columns = !is_vouched && !has_figures && !is_a_grid && painting::is_by_columns(draft, census.rows);
    let against = weigh([
        (!is_vouched && is_sparse, w::SPARSE),
        (!is_vouched && (!is_plain || census.full_rows > 2) && is_ragged(), w::RAGGED),
        (!is_vouched && !is_plain && lookalikes::is_prose(draft, header, rows), w::PROSE),
        (lookalikes::is_justified_text(draft), w::JUSTIFIED),
        (!is_vouched && lookalikes::is_formula(draft), w::FORMULA),
        (is_by_columns, w::PAINTED_BY_COLUMNS),
        (!header.is_distinct && lookalikes::is_list(draft), w::LIST),
        (lookalikes::is_contents(draft, census.full_rows), w::CONTENTS),
        (lookalikes::is_signature_block(draft, header) && !has_money(), w::SIGNATURES),
    ]);
    for_it + against > 0.0
}

impl Census {
    /// Whether most rows have several amounts, and money among them, as only items and transactions have.
    fn has_entries(&self, draft: &Draft) -> bool {
        const FEWEST_AMOUNTS: usize = 3;
        let amounts =
            draft.fragments.iter().filter(|fragment| fragment.columns.start > 0 && fragment.kind == Kind::Amount);
        let rows = self.value_rows.max(self.full_rows.div_ceil(2)).max(1);
        draft.columns.iter().any(|column| !column.numeric)
            && amounts.clone().count() >= FEWEST_AMOUNTS * rows
            && amounts.filter(|amount| amount.is_money()).nth(2 * rows - 1).is_some()
    }

    fn of(draft: &Draft, header: Header, all_rows: &Rows) -> Self {
        let (mut rows, mut full_rows, mut value_rows, mut filled, mut filled_in_full) = (0, 0, 0, 0, 0);
        let mut last_row = vec![usize::MAX; draft.columns.len()];
        let head = Some(&draft.lines[..header.lines]).filter(|head| !head.is_empty());
        for row in head.into_iter().chain(all_rows.lines(draft).skip(header.lines)) {
            let fragments = row.iter().flat_map(|line| line.fragments);
            let own = fragments.filter(|f| std::mem::replace(&mut last_row[f.columns.start], rows) != rows).count();
            rows += 1;
            filled += own;
            if own > 1 {
                full_rows += 1;
                filled_in_full += own;
            }
            value_rows += usize::from(row.iter().any(|line| line.has_values));
        }
        // The empty cells of a grid count against it, but tick boxes between the columns of an open table do not.
        let columns = last_row.iter().filter(|&&row| draft.graphics.boxed || row != usize::MAX).count();
        let share = |slots: usize, rows: usize| slots as f32 / (rows * columns).max(1) as f32;
        let values = draft.fragments.iter().filter(|f| draft.is_value(f) && f.kind != Kind::Year).count();
        let (density, full_density) = (share(filled, rows), share(filled_in_full, full_rows));
        Self { rows, full_rows, value_rows, values, density, full_density }
    }
}

/// The share of cells that have an edge or their centre in line with the cell above, as chance gaps do not.
fn aligned_share(draft: &Draft, lines: &[DraftLine]) -> f32 {
    let mut previous: Vec<Option<&Fragment>> = vec![None; draft.columns.len()];
    let (mut aligned, mut pairs) = (0, 0);
    for fragment in lines.iter().flat_map(|line| line.fragments).filter(|f| f.columns.start > 0 && !f.is_detail) {
        if let Some(above) = previous[fragment.columns.start].replace(fragment) {
            // After indented details, the next entry returns to the edge of the column.
            let is_at_edge = fragment.place.x0 - draft.columns[fragment.columns.start].ink.0 < 0.1
                && draft.lines[fragment.line].has_values
                && !draft.lines[above.line].is_full();
            aligned += usize::from(is_at_edge || lines_up(fragment.place, above.place, fragment.kind));
            pairs += 1;
        }
    }
    // A column with one cell in it shows nothing.
    aligned as f32 / pairs.max(previous.iter().flatten().count()).max(1) as f32
}
