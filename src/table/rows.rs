//! Groups a draft's lines into rows, telling a wrapped cell from the next row.

use super::bands::{bands, holds_several_rows};
use super::draft::{Draft, Fragment, Line};
use super::wording::is_unfinished;
use crate::layout::{is_bullet, is_cjk};

/// Lines closer than this overlap, as a cell does that is centred beside a taller one.
const STAGGERED: f32 = 0.78;
/// The lines of one cell are never further apart than this.
const LOOSEST_LEADING: f32 = 1.75;
/// Lines closer than this share of the usual distance between rows are in one row.
const TIGHTER_THAN_ROWS: f32 = 0.88;

/// The row that is being read.
struct Row<'d> {
    /// The latest fragment in each column.
    latest: Vec<Option<&'d Fragment>>,
    has_values: bool,
    /// The number of columns with text.
    filled: usize,
    /// The latest sweep that has a part in it.
    sweep: usize,
}

/// Fills [`Line::row`]. Each line of the header is a row, until its cells are merged.
pub fn assign(draft: &mut Draft) {
    let pitch = row_pitch(draft);
    let mut starts = vec![true; draft.header_lines];
    let mut row = Row { latest: vec![None; draft.columns.len()], has_values: false, filled: 0, sweep: 0 };
    for band in bands(draft.body()) {
        let whole = draft.rows_are_divided && !holds_several_rows(draft, band);
        for (index, line) in band.iter().enumerate() {
            let starts_row = index == 0
                || row.is_split_differently(line)
                || starts_sweep(draft, &row, line)
                || if whole {
                    ends_section_heading(draft, &row, line) || follows_blank_line(&row, &band[..=index])
                } else {
                    !continues(draft, &row, band, index, pitch)
                };
            starts.push(starts_row);
            row.add(draft, line, starts_row);
        }
    }
    let mut count = 0;
    for (line, starts_row) in draft.lines.iter_mut().zip(starts) {
        count += usize::from(starts_row);
        line.row = count - 1;
    }
}

/// The usual distance from a line down to the next one that has a label and more, and so likely starts a row.
fn row_pitch(draft: &Draft) -> f32 {
    let starts = draft.body().windows(2).filter(|pair| pair[1].label().is_some() && pair[1].fragments.len() > 1);
    let mut pitches: Vec<f32> = starts.map(|pair| pair[1].baseline - pair[0].baseline).collect();
    pitches.sort_unstable_by(f32::total_cmp);
    pitches.get(pitches.len() / 2).copied().unwrap_or(0.0)
}

impl<'d> Row<'d> {
    fn add(&mut self, draft: &Draft, line: &'d Line, starts_row: bool) {
        if starts_row {
            self.latest.fill(None);
            (self.has_values, self.filled) = (false, 0);
        }
        self.has_values |= draft.has_values(line);
        for fragment in &line.fragments {
            self.sweep = self.sweep.max(fragment.sweep);
            self.filled += usize::from(self.latest[fragment.columns.start].is_none());
            self.latest[fragment.columns.clone()].fill(Some(fragment));
        }
    }

    /// Each fragment of `line` that has one above it in this row, with that one.
    fn stacked<'l>(&self, line: &'l Line) -> impl Iterator<Item = (&'d Fragment, &'l Fragment)> {
        line.fragments.iter().filter_map(|below| Some((self.latest[below.columns.start]?, below)))
    }

    /// Whether `line` has two cells under one of this row, or one under two.
    fn is_split_differently(&self, line: &Line) -> bool {
        let same = |a: Option<&Fragment>, b: Option<&Fragment>| a.zip(b).map(|(a, b)| a.words == b.words);
        let two_under_one = line.fragments.windows(2).any(|pair| {
            pair[0].columns != pair[1].columns
                && same(self.latest[pair[0].columns.start], self.latest[pair[1].columns.start]) == Some(true)
        });
        two_under_one
            || line
                .fragments
                .iter()
                .any(|f| same(self.latest[f.columns.start], self.latest[f.columns.end - 1]) == Some(false))
    }
}

/// Whether `line` begins a pass of its own over several columns.
fn starts_sweep(draft: &Draft, row: &Row, line: &Line) -> bool {
    let sweep = line.fragments[line.fragments.len() - 1].sweep;
    sweep > row.sweep && row.filled > 1 && draft.sweep_widths[sweep] > 1
}

/// Whether the last of `lines` starts every column of `row` afresh, after a line that is blank in all of them.
fn follows_blank_line(row: &Row, lines: &[Line]) -> bool {
    let [.., before, above, line] = lines else { return false };
    let (leading, drop) = (above.baseline - before.baseline, line.baseline - above.baseline);
    leading > line.size
        && drop > 1.7 * leading
        && row.filled > 1
        && line.label().is_some()
        && line.fragments.len() >= row.filled
}

/// Whether the row so far is a heading that shares its band with the row `line`.
fn ends_section_heading(draft: &Draft, row: &Row, line: &Line) -> bool {
    let Some((above, below)) = row.latest[0].zip(line.label()) else { return false };
    row.filled == 1
        && (!draft.boxed || draft.sweep_widths.len() > 1 && line.fragments.len() > 1)
        && (draft.last_word(above).ends_with([':', '：']) || (above.bold && !below.bold))
}

/// Whether `band[index]` is more of `row`.
fn continues(draft: &Draft, row: &Row, band: &[Line], index: usize, pitch: f32) -> bool {
    let line = &band[index];
    let drop = line.baseline - band[index - 1].baseline;
    let next_drop = band.get(index + 1).map_or(f32::MAX, |next| next.baseline - line.baseline);
    let has_values = draft.has_values(line);
    let mut values = line.fragments.iter().filter(|fragment| draft.is_value(fragment));
    if has_values
        && values.all(|below| row.latest[below.columns.start].is_some_and(|above| draft.is_one_number(above, below)))
    {
        return true;
    }
    let staggered = drop < STAGGERED * line.size;
    if has_values && row.has_values {
        return staggered && row.stacked(line).next().is_none();
    }
    if !draft.sweep_widths.is_empty()
        && row.filled > 1
        && line.fragments.iter().all(|fragment| fragment.sweep <= row.sweep)
    {
        return true;
    }
    if staggered {
        return row
            .stacked(line)
            .all(|(above, below)| below.place.baseline - above.place.baseline < LOOSEST_LEADING * line.size)
            && (row.stacked(line).count() < 2
                || row.stacked(line).any(|(above, below)| reads_on(draft, above, below)));
    }
    // The first line of a tall cell, beside which the rest of the next row is centred.
    let leads_next = next_drop < STAGGERED * line.size && (row.has_values || drop > next_drop * 2.2);
    if drop > LOOSEST_LEADING * line.size && drop > TIGHTER_THAN_ROWS * pitch || leads_next {
        return false;
    }
    let tight = drop < TIGHTER_THAN_ROWS * pitch;
    let reads_on = |(above, below)| reads_on(draft, above, below);
    let Some(label) = line.label() else {
        let starts_next =
            row.has_values && drop > 1.25 * next_drop && band.get(index + 1).is_some_and(|next| draft.has_values(next));
        let is_record = !has_values && line.fragments.len() >= 2.max(draft.columns.len() - 1) && row.filled > 1;
        // With no figures to count rows by, a short line that no wrapping explains is a row.
        let is_entry = !draft.columns.iter().any(|column| column.numeric)
            && row.stacked(line).any(|(above, below)| !is_full(draft, above, below));
        return !starts_next && (tight || !(is_record || is_entry) || row.stacked(line).any(reads_on));
    };
    let Some(above) = row.latest[0] else { return line.is_only_a_label() && tight };
    if is_bullet(draft.first_word(label), true)
        || draft.last_word(above).ends_with([':', '：'])
        || above.bold != label.bold
        || (above.kind.is_figure() && label.kind.is_figure())
    {
        return false;
    }
    if row.filled == 1 {
        // A label that wraps, with the rest of its row beside its last line; or else a section heading.
        let is_long = above.place.width() > 14.0 * above.place.size && is_full(draft, above, label);
        return reads_on((above, label)) || is_long || (tight && is_full(draft, above, label));
    }
    let is_heading = draft.last_word(label).ends_with([':', '：']);
    let is_partial = line.fragments.len() < row.filled;
    !has_values
        && !is_heading
        && (tight && (is_partial || is_full(draft, above, label))
            || reads_on((above, label)) && (is_partial || row.stacked(line).all(reads_on)))
}

/// Whether the wording of `below` goes on from `above`.
pub fn reads_on(draft: &Draft, above: &Fragment, below: &Fragment) -> bool {
    let (first, last) = (draft.first_word(below), draft.last_word(above));
    let starts_small = |word: &str| word.trim_start_matches('(').starts_with(char::is_lowercase);
    is_unfinished(last)
        || (starts_small(first)
            && (above.words.len() > 1 || !starts_small(draft.first_word(above)))
            && (above.words.len() > 2 || is_full(draft, above, below)))
        || (last.ends_with(is_cjk) && above.place.width() > 5.0 * above.place.size && is_full(draft, above, below))
}

/// Whether the first word of `below` would not have fitted after `above`.
fn is_full(draft: &Draft, above: &Fragment, below: &Fragment) -> bool {
    let ink = draft.columns[above.columns.start].ink;
    let word = if draft.first_word(below).starts_with(is_cjk) {
        0.5 * below.place.size
    } else {
        draft.words(below)[0].place.width()
    };
    let indent = (above.place.x0 - ink.0).min(3.0 * above.place.size);
    indent + above.place.width() + 0.3 * above.place.size + word > ink.1 - ink.0
}
