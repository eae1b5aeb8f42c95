//! What the spacing of a table's lines says about its rows.

use crate::evidence::weigh;
use crate::table::draft::{Draft, DraftLine, LOOSEST_LEADING};
use crate::table::weights::row as w;
use crate::table::wrapping::starts_in_lower_case;

/// Lines closer than this share of the usual distance between rows are in one row.
const TIGHTER_THAN_ROWS: f32 = 0.88;

pub struct Spacing {
    /// The usual distance from the last line of a row to the first of the next, in points. Zero if it is unknown.
    pitch: f32,
    /// Whether some lines are closer than that, so that spacing tells rows apart.
    has_tight_lines: bool,
    /// Whether a row's values stand beside the last line of its text, and not the first.
    has_values_last: bool,
    /// The line of the first row, if the rest of a row from the page before stands above it.
    first_row: Option<usize>,
}

impl Spacing {
    pub fn of(body: &[DraftLine]) -> Self {
        let pitch = pitch(body);
        let has_tight_lines =
            body.windows(2).any(|pair| pair[1].baseline - pair[0].baseline < TIGHTER_THAN_ROWS * pitch);
        let may_go_on =
            body.first().is_some_and(|line| line.number == 0 || starts_in_lower_case(line.fragments[0].first_word()));
        let rows = &body[body.iter().take_while(|line| may_go_on && is_bare(line)).count()..];
        let has_values_last = has_values_last(rows);
        let first_row = rows.first().filter(|_| rows.len() < body.len() && !has_values_last).map(|line| line.number);
        Self { pitch, has_tight_lines, has_values_last, first_row }
    }

    pub fn is_tight(&self, above: &DraftLine, line: &DraftLine) -> bool {
        // A form's values may stand a little above their labels.
        let baseline = line.label().map_or(line.baseline, |label| label.place.baseline);
        baseline - above.baseline < TIGHTER_THAN_ROWS * self.pitch
    }

    /// The score of the gap between `above` and `line` for being a boundary.
    pub fn score(&self, draft: &Draft, above: &DraftLine, line: &DraftLine) -> f32 {
        let (drop, is_tight, is_staggered) =
            (line.baseline - above.baseline, self.is_tight(above, line), line.overlaps(above));
        let leading =
            line.number.checked_sub(2).map_or(f32::MAX, |before| above.baseline - draft.lines[before].baseline);
        let follows_blank_line = leading > line.size && drop > 1.7 * leading && line.is_labelled();
        let is_as_far_as_rows = self.has_tight_lines && draft.has_amounts && (is_bare(above) || is_bare(line));
        // The line that would have its row's values, if this were a boundary.
        let aligned = if self.has_values_last { above } else { line };
        weigh([
            (is_staggered, w::STAGGERED),
            (is_tight, w::TIGHT),
            (!is_tight && (drop > LOOSEST_LEADING * line.size || is_as_far_as_rows), w::LOOSE),
            (follows_blank_line && line.fragments.len() + 1 >= draft.columns.len(), w::AFTER_BLANK_LINE),
            (Some(line.number) == self.first_row && !is_tight && !is_staggered, w::AFTER_REST_OF_ROW),
            (self.pitch > 0.0, w::SPACING * ((drop - self.pitch) / line.size).clamp(-1.0, 1.0)),
            (!self.has_tight_lines && draft.has_amounts && is_bare(aligned), w::AGAINST_ALIGNMENT),
            (aligned.has_values, w::BESIDE_AMOUNTS),
        ])
    }
}

/// Whether `line` is one cell of words, and no label.
fn is_bare(line: &DraftLine) -> bool {
    line.label().is_none() && !line.is_full() && !line.has_values
}

/// The usual distance between rows: the median of the widest gaps between consecutive lines that surely are rows.
fn pitch(body: &[DraftLine]) -> f32 {
    let has_values = body.iter().filter(|line| line.has_values && line.is_full()).count() > 1;
    let is_row = |line: &DraftLine| if has_values { line.has_values && line.is_full() } else { line.is_labelled() };
    let (mut pitches, mut widest) = (Vec::with_capacity(body.len()), None);
    for (index, line) in body.iter().enumerate() {
        let drop = |widest: f32| widest.max(line.baseline - body[index - 1].baseline);
        widest = widest.filter(|_| line.dividers.is_empty()).map(drop);
        if is_row(line) {
            pitches.extend(widest.replace(0.0));
        }
    }
    let middle = pitches.len().saturating_sub(1) / 2;
    if pitches.is_empty() { 0.0 } else { *pitches.select_nth_unstable_by(middle, f32::total_cmp).1 }
}

/// Whether rows end with their values. Where a row surely begins, it shows in a line with none; where one surely
/// ends, in a line with some.
fn has_values_last(body: &[DraftLine]) -> bool {
    let begins = |line: &DraftLine| line.is_labelled() || !line.dividers.is_empty();
    let first = body.iter().find(|line| !line.is_only_a_label());
    let (mut for_last, mut for_first) = (usize::from(first.is_some_and(|line| !line.has_values)), 0);
    for (index, line) in body.iter().enumerate().filter(|(_, line)| !line.has_values && !line.is_only_a_label()) {
        for_last += usize::from(begins(line));
        for_first += usize::from(body.get(index + 1).is_none_or(|next| !next.dividers.is_empty()));
    }
    for_last > for_first
}
