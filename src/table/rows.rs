//! Groups a draft's lines into rows, telling a wrapped cell from the next row.
//!
//! The evidence, from the strongest: dividers, a second set of values, the order of painting, the spacing of the
//! lines, and their wording.

use super::bands::{bands, holds_several_rows};
use super::draft::{Draft, Fragment, Line};
use super::wrapping::{is_full, reads_on, wraps_upwards};
use crate::text::{Kind, is_bullet, is_money};

/// Lines closer than this overlap, as a cell does that is centred beside a taller one.
const STAGGERED: f32 = 0.78;
/// The lines of one cell are never further apart than this.
const LOOSEST_LEADING: f32 = 1.75;
/// Lines closer than this share of the usual distance between rows are in one row.
const TIGHTER_THAN_ROWS: f32 = 0.88;
/// A line belongs with its nearer neighbour if the other is this many times as far.
const CLEARLY_FURTHER: f32 = 1.12;

/// Reads the body from top to bottom, and holds the row so far.
struct Reader<'d> {
    draft: &'d Draft<'d>,
    /// The usual distance from the last line of a row to the first of the next.
    pitch: f32,
    /// Whether a row's values stand beside the last line of its text, and not the first.
    wraps_upwards: bool,
    /// The latest fragment in each column of the row.
    latest: Vec<Option<&'d Fragment>>,
    has_values: bool,
    /// The number of columns with text.
    filled: usize,
    /// The latest sweep that has a part in the row.
    sweep: usize,
}

/// A line, and its distances from its neighbours in its band.
struct Step<'d> {
    line: &'d Line,
    next: Option<&'d Line>,
    drop: f32,
    next_drop: f32,
    /// Whether it is closer to the line above than rows are to each other.
    is_tight: bool,
}

/// Fills [`Line::row`]. Each line of the header is a row, until its cells are merged.
pub fn assign(draft: &mut Draft) {
    let mut starts = vec![true; draft.header_lines];
    let mut reader = Reader::new(draft);
    for band in bands(draft.body()) {
        let is_one_row = draft.rows_are_divided && !holds_several_rows(draft, band);
        for (index, line) in band.iter().enumerate() {
            let starts_row = index == 0
                || reader.is_split_differently(line)
                || reader.starts_sweep(line)
                || if is_one_row { reader.starts_afresh(&band[..=index]) } else { !reader.continues(band, index) };
            starts.push(starts_row);
            reader.add(line, starts_row);
        }
    }
    let mut count = 0;
    for (line, starts_row) in draft.lines.iter_mut().zip(starts) {
        count += usize::from(starts_row);
        line.row = count - 1;
    }
}

impl<'d> Reader<'d> {
    fn new(draft: &'d Draft) -> Self {
        let wraps_upwards = wraps_upwards(draft);
        let is_labelled = |line: &Line| line.label().is_some() && line.fragments.len() > 1;
        let between_rows = draft
            .body()
            .windows(2)
            .filter(|pair| is_labelled(&pair[usize::from(!wraps_upwards)]) && pair[1].dividers.is_empty());
        let mut pitches: Vec<f32> = between_rows.map(|pair| pair[1].baseline - pair[0].baseline).collect();
        pitches.sort_unstable_by(f32::total_cmp);
        let pitch = pitches.get(pitches.len() / 2).copied().unwrap_or(0.0);
        Self {
            draft,
            pitch,
            wraps_upwards,
            latest: vec![None; draft.columns.len()],
            has_values: false,
            filled: 0,
            sweep: 0,
        }
    }

    fn add(&mut self, line: &'d Line, starts_row: bool) {
        if starts_row {
            self.latest.fill(None);
            (self.has_values, self.filled) = (false, 0);
        }
        self.has_values |= self.draft.has_values(line);
        for fragment in &line.fragments {
            self.sweep = self.sweep.max(fragment.sweep);
            self.filled += usize::from(self.latest[fragment.columns.start].is_none());
            self.latest[fragment.columns.clone()].fill(Some(fragment));
        }
    }

    /// Each fragment of `line` that has one above it in the row, after that one.
    fn stacked(&self, line: &'d Line) -> impl Iterator<Item = (&'d Fragment, &'d Fragment)> + Clone {
        line.fragments.iter().filter_map(|below| Some((self.latest[below.columns.start]?, below)))
    }

    fn reads_on(&self, (above, below): (&Fragment, &Fragment)) -> bool {
        reads_on(self.draft, above, below)
    }

    fn is_only_a_label(&self) -> bool {
        self.filled == 1 && self.latest[0].is_some()
    }

    /// Whether `line` has two cells under one of the row, or one under two.
    fn is_split_differently(&self, line: &Line) -> bool {
        let same = |a: usize, b: usize| self.latest[a].zip(self.latest[b]).map(|(a, b)| a.words == b.words);
        let two_under_one = |pair: &[Fragment]| {
            pair[0].columns != pair[1].columns && same(pair[0].columns.start, pair[1].columns.start) == Some(true)
        };
        line.fragments.windows(2).any(two_under_one)
            || line.fragments.iter().any(|f| same(f.columns.start, f.columns.end - 1) == Some(false))
    }

    /// Whether `line` begins a pass of its own over several columns.
    fn starts_sweep(&self, line: &Line) -> bool {
        let sweep = line.fragments[line.fragments.len() - 1].sweep;
        sweep > self.sweep && self.filled > 1 && self.draft.sweep_widths[sweep] > 1
    }

    /// Whether the last of `lines` starts a row although no divider says so: after a section heading, or after a line
    /// that is blank in every column.
    fn starts_afresh(&self, lines: &[Line]) -> bool {
        let (draft, line) = (self.draft, &lines[lines.len() - 1]);
        let Some((above, label)) = self.latest[0].zip(line.label()) else { return false };
        if self.filled == 1 {
            let is_heading = draft.ends_in_colon(above) || (above.bold && !label.bold);
            return is_heading && (!draft.boxed || !draft.sweep_widths.is_empty() && line.fragments.len() > 1);
        }
        let [.., before, last, _] = lines else { return false };
        let leading = last.baseline - before.baseline;
        leading > line.size && line.baseline - last.baseline > 1.7 * leading && line.fragments.len() >= self.filled
    }

    /// Whether `band[index]` is more of the row.
    fn continues(&self, band: &'d [Line], index: usize) -> bool {
        let (line, next) = (&band[index], band.get(index + 1));
        let drop = line.baseline - band[index - 1].baseline;
        let next_drop = next.map_or(f32::INFINITY, |next| next.baseline - line.baseline);
        let step = Step { line, next, drop, next_drop, is_tight: drop < TIGHTER_THAN_ROWS * self.pitch };
        if let Some(verdict) = self
            .by_time(line)
            .or_else(|| self.by_values(&step))
            .or_else(|| self.by_painting(line))
            .or_else(|| self.by_spacing(&step))
        {
            return verdict;
        }
        match (self.latest[0], line.label()) {
            (_, None) => self.continues_unlabelled(&step),
            (None, Some(_)) => self.gains_label(&step),
            (Some(above), Some(label)) => self.continues_label(&step, above, label),
        }
    }

    /// A time of day under a date is of that date's row.
    fn by_time(&self, line: &'d Line) -> Option<bool> {
        let draft = self.draft;
        let is_timed = |(above, below): (&Fragment, &Fragment)| below.kind == Kind::Time && above.kind == Kind::Date;
        let has_money = || line.fragments.iter().any(|f| draft.is_value(f) && is_money(draft.first_word(f)));
        (self.stacked(line).any(is_timed) && !(self.has_values && has_money())).then_some(true)
    }

    /// A row has one set of values, though a long one may be wrapped.
    fn by_values(&self, step: &Step<'d>) -> Option<bool> {
        let draft = self.draft;
        let mut values = step.line.fragments.iter().filter(|fragment| draft.is_value(fragment)).peekable();
        values.peek()?;
        let goes_on = |below: &Fragment| {
            self.latest[below.columns.start]
                .is_some_and(|above| draft.is_one_number(above, below) || self.is_stranded_minus(step, above, below))
        };
        if values.all(goes_on) {
            return Some(true);
        }
        let mut stacked = self.stacked(step.line);
        let is_second_set =
            self.has_values || !step.is_tight && stacked.clone().any(|(_, below)| draft.is_value(below));
        is_second_set.then(|| step.drop < STAGGERED * step.line.size && stacked.next().is_none())
    }

    /// Whether the dash `above` is the sign of `below`, which has a line to itself where the row has other values.
    fn is_stranded_minus(&self, step: &Step<'d>, above: &Fragment, below: &Fragment) -> bool {
        let draft = self.draft;
        step.line.fragments.len() == 1
            && step.drop < 1.3 * step.line.size
            && self.latest.iter().flatten().any(|other| draft.is_value(other) && other.kind == Kind::Amount)
            && draft.format().pieces_of_one_number([draft.last_word(above), draft.first_word(below)]) > 1
    }

    /// What was painted in the row's own sweep is of the row. A section heading shares the sweep of the row below it.
    fn by_painting(&self, line: &Line) -> Option<bool> {
        let is_known = !self.draft.sweep_widths.is_empty() && !self.is_only_a_label();
        (is_known && line.fragments.iter().all(|fragment| fragment.sweep <= self.sweep)).then_some(true)
    }

    fn by_spacing(&self, step: &Step<'d>) -> Option<bool> {
        let (staggered, loosest) = (STAGGERED * step.line.size, LOOSEST_LEADING * step.line.size);
        if step.drop < staggered {
            let mut stacked = self.stacked(step.line);
            let is_close = stacked.clone().all(|(above, below)| below.place.baseline - above.place.baseline < loosest);
            return Some(is_close && (stacked.clone().count() < 2 || stacked.any(|pair| self.reads_on(pair))));
        }
        // The first line of a tall cell, beside which the rest of the next row is centred.
        let leads_next = step.next_drop < staggered && (self.has_values || step.drop > 2.2 * step.next_drop);
        (leads_next || step.drop > loosest && !step.is_tight).then_some(false)
    }

    /// A line with nothing in the first column is a wrapped cell, unless it begins the next row or is one.
    fn continues_unlabelled(&self, step: &Step<'d>) -> bool {
        let (draft, line) = (self.draft, step.line);
        let leads = |next: &Line| draft.has_values(next) || next.label().is_none();
        let (drop, next_drop) = self.drops_in_column(step).unwrap_or((step.drop, step.next_drop));
        let leads_next = drop > CLEARLY_FURTHER * next_drop && step.next.is_some_and(leads);
        let trails_last = next_drop > CLEARLY_FURTHER * drop;
        if self.has_values && (leads_next || self.wraps_upwards && !trails_last) {
            return false;
        }
        let is_record =
            !draft.has_values(line) && line.fragments.len() >= 2.max(draft.columns.len() - 1) && self.filled > 1;
        // With no figures to count rows by, a short line that no wrapping explains is a row.
        let is_entry = !draft.columns.iter().any(|column| column.numeric)
            && self.stacked(line).any(|(above, below)| !is_full(draft, above, below));
        step.is_tight || !(is_record || is_entry) || self.stacked(line).any(|pair| self.reads_on(pair))
    }

    /// The line's distances from the text above and below it in its own column. Other fonts may sit a little higher.
    fn drops_in_column(&self, step: &Step<'d>) -> Option<(f32, f32)> {
        let (above, own) = self.stacked(step.line).next()?;
        let below = step.next?.in_column(own.columns.start)?;
        let drop = own.place.baseline - above.place.baseline;
        (drop < step.drop + 0.5 * step.line.size).then_some((drop, below.place.baseline - own.place.baseline))
    }

    /// Whether a row that has no label yet gets it on this line.
    fn gains_label(&self, step: &Step<'d>) -> bool {
        if step.line.is_only_a_label() {
            return step.is_tight;
        }
        let wraps = |(above, below): (&Fragment, &Fragment)| above.bold == below.bold && above.columns == below.columns;
        !self.has_values && self.draft.has_values(step.line) && self.stacked(step.line).any(wraps)
    }

    /// Whether `label` is more of the label `above`, and not the next row's.
    fn continues_label(&self, step: &Step<'d>, above: &Fragment, label: &Fragment) -> bool {
        let draft = self.draft;
        let both_figures = above.kind.is_figure() && label.kind.is_figure();
        if both_figures
            || above.bold != label.bold
            || draft.ends_in_colon(above)
            || is_bullet(draft.first_word(label), true)
        {
            return false;
        }
        let (reads_on, is_full) = (self.reads_on((above, label)), is_full(draft, above, label));
        if self.filled == 1 {
            // Either the label wraps, with the rest of its row beside its last line, or it heads a section.
            let stays_indented = |next: &Fragment| next.place.x0 > label.place.x0 - 1.0;
            let heads_a_group =
                label.place.x0 > above.place.x0 + 1.0 && step.next.and_then(Line::label).is_some_and(stays_indented);
            let is_long = above.place.width() > 14.0 * above.place.size && !heads_a_group;
            return reads_on || is_full && (is_long || step.is_tight);
        }
        let is_partial = step.line.fragments.len() < self.filled;
        let is_wrapped = step.is_tight && (is_partial || is_full)
            || reads_on && (is_partial || self.stacked(step.line).all(|pair| self.reads_on(pair)));
        is_wrapped && !draft.has_values(step.line) && !draft.ends_in_colon(label)
    }
}
