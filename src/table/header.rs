//! Finds where a draft's header ends.

use super::draft::{Draft, Fragment, Line};
use crate::text::Kind;

/// No header has more lines than this.
const MOST_LINES: usize = 12;

/// Fills [`Draft::header_lines`] and [`Draft::header_is_distinct`].
pub fn measure(draft: &mut Draft) {
    if draft.lines.len() < 2 {
        return;
    }
    let lines = &draft.lines[..draft.lines.len().min(MOST_LINES + 1)];
    let first_data = lines.iter().position(|line| is_data(draft, line));
    let count = match (ruled_off(draft, lines), first_data) {
        (Some(ruled), Some(data)) if data < ruled => {
            if figures_head_columns(draft, data, ruled) {
                ruled
            } else {
                before_data(draft, data)
            }
        }
        (Some(ruled), _) => with_lower_levels(draft, ruled, first_data),
        (None, Some(data)) => before_data(draft, data),
        (None, None) if draft.rows_are_divided && draft.lines.iter().all(|line| line.dividers.is_empty()) => 0,
        (None, None) => first_row(draft),
    };
    draft.header_lines = if is_form(draft, count) { 0 } else { count };
    let (header, body) = draft.lines.split_at(draft.header_lines);
    let names_figures = |heading: &Fragment| draft.columns[heading.columns.start].numeric && !heading.kind.is_figure();
    let has_words_over_figures = header.iter().flat_map(|line| &line.fragments).any(names_figures)
        && body.iter().any(|line| draft.has_values(line));
    draft.header_is_distinct = has_words_over_figures || is_set_apart(draft, draft.header_lines);
}

/// Whether `line` has amounts, or years down a column of years.
fn is_data(draft: &Draft, line: &Line) -> bool {
    let values = || line.fragments.iter().filter(|fragment| draft.is_value(fragment));
    let amounts = values().filter(|fragment| fragment.kind != Kind::Year).count();
    let words_over_figures = line
        .fragments
        .iter()
        .filter(|f| !f.kind.is_figure() && f.columns.start > 0 && draft.columns[f.columns.start].numeric);
    amounts > 0 && amounts + 1 > words_over_figures.count() && amounts * 2 >= values().count()
}

/// Whether a divider runs above `line` in all columns, the first aside.
fn is_ruled_off(draft: &Draft, line: &Line) -> bool {
    let divided = |index: usize| line.is_divided_at(draft.columns[index].center());
    !line.dividers.is_empty()
        && (1..draft.columns.len()).all(divided)
        && (divided(0) || !draft.boxed && line.label().is_some() && line.is_only_a_label())
}

/// The number of lines above the first divider that crosses the table, if that could be the end of a header.
fn ruled_off(draft: &Draft, lines: &[Line]) -> Option<usize> {
    let count = lines.iter().position(|line| is_ruled_off(draft, line))?;
    let full = lines[..count].iter().filter(|line| line.label().is_some() && line.fragments.len() > 1).count();
    let data_begins_here = lines.iter().position(|line| is_data(draft, line)) == Some(count);
    let is_short = full <= 3 && count * 3 <= draft.lines.len() * 2;
    (draft.rows_are_divided || data_begins_here || is_short).then_some(count)
}

/// Whether the figures of the line `data`, above the first rule, are headings, such as sizes or percentiles.
fn figures_head_columns(draft: &Draft, data: usize, ruled: usize) -> bool {
    let line = &draft.lines[data];
    if ruled > 4 || draft.lines[data + 1..ruled].iter().any(|line| is_data(draft, line)) {
        return false;
    }
    let has_cents =
        |word: &str| word.len() > 3 && word.bytes().rev().nth(2).is_some_and(|byte| matches!(byte, b'.' | b','));
    let values = line.fragments.iter().filter(|f| draft.is_value(f)).map(|f| draft.first_word(f));
    let is_money = values.clone().any(|word| has_cents(word) || word.contains(','));
    let is_entry = values.clone().all(has_cents) && values.clone().any(|word| word.len() > 5);
    let has_own_header = draft.lines[..data]
        .iter()
        .any(|above| above.fragments.len() >= line.fragments.len() && above.label().is_some());
    if !line.is_bold() && (is_entry || has_own_header && (is_money || line.label().is_some())) {
        return false;
    }
    is_set_apart(draft, ruled)
        || draft.lines[ruled - 1].label().is_none() && (ruled > 1 || line.fragments[0].kind.is_figure())
        || !draft.rows_are_divided && !is_money && !has_own_header && draft.lines.len() > ruled + 1
}

/// A header whose last line spans columns goes on below its rule.
fn with_lower_levels(draft: &Draft, mut count: usize, first_data: Option<usize>) -> usize {
    let limit = first_data.unwrap_or(MOST_LINES).min(draft.lines.len() - 1);
    while let Some(next) = (count + 1..=limit).find(|&index| is_ruled_off(draft, &draft.lines[index])) {
        let filled = |lines: &[Line]| {
            let mut columns: Vec<usize> =
                lines.iter().flat_map(|line| &line.fragments).map(|f| f.columns.start).collect();
            columns.sort_unstable();
            columns.dedup();
            columns.len()
        };
        let (above, below) = (filled(&draft.lines[..count]), filled(&draft.lines[count..next]));
        let spans = draft.lines[..count].iter().flat_map(|line| &line.fragments).any(|f| f.columns.len() > 1);
        let is_finer = below > above + usize::from(!spans)
            || (first_data.is_some() && below > 1 && below >= above && draft.lines[count].label().is_none());
        if !is_finer || (first_data.is_none() && !draft.lines[count].is_bold() && above > 1) {
            break;
        }
        count = next;
    }
    count
}

/// The lines above the first with data, less the section headings and wrapped labels just above it.
fn before_data(draft: &Draft, data: usize) -> usize {
    let lines = &draft.lines[..data];
    let over_figures = |line: &Line| {
        line.fragments
            .iter()
            .any(|f| f.columns.end > 1 && draft.columns[f.columns.end - 1].numeric && f.columns.start > 0)
    };
    let count = lines.iter().rposition(over_figures).map_or(0, |last| last + 1);
    let labelled = lines[..count].iter().filter(|line| line.label().is_some() && line.fragments.len() > 1).count();
    if labelled > 2 && !is_set_apart(draft, count) { first_row(draft) } else { count }
}

/// The header of a table of words with no rule to go by: its bold lines, or else its first.
fn first_row(draft: &Draft) -> usize {
    let bold = draft.lines.iter().take_while(|line| line.is_bold()).count();
    if (1..=4).contains(&bold) && bold < draft.lines.len() {
        bold
    } else {
        usize::from(draft.lines[0].fragments.len() > 1 && draft.lines.len() > 1)
    }
}

/// Whether the first `count` lines are bold or shaded, and the body mostly is not.
fn is_set_apart(draft: &Draft, count: usize) -> bool {
    let stands_out = |line: &Line, test: &dyn Fn(&Line) -> bool| {
        let body = &draft.lines[count..draft.lines.len().min(count + 8)];
        test(line) && body.iter().filter(|line| test(line)).count() * 3 <= body.len()
    };
    let is_shaded = |line: &Line| {
        let spot = line.fragments[line.fragments.len() - 1].place.bbox().center();
        draft.shades.iter().any(|shade| shade.contains(spot))
    };
    let fullest = draft.lines[..count].iter().max_by_key(|line| line.fragments.len());
    fullest.is_some_and(|line| stands_out(line, &Line::is_bold) || stands_out(line, &is_shaded))
}

/// Whether the table pairs names with values, so that its first row is like any other.
fn is_form(draft: &Draft, count: usize) -> bool {
    let Some(label) = draft.lines[0].label().filter(|_| count > 0) else { return false };
    let names_a_value = draft.last_word(label).ends_with([':', '：']) && draft.lines[0].fragments.len() > 1;
    let plain_pairs = draft.columns.len() == 2
        && !draft.columns[1].numeric
        && (draft.rows_are_divided || draft.lines[count].dividers.is_empty());
    (names_a_value && !draft.columns.iter().any(|column| column.numeric) || plain_pairs) && !is_set_apart(draft, count)
}
