//! How much the gap above a line looks like a boundary between rows.

use std::ops::Range;

use super::spacing::Spacing;
use crate::evidence::weigh;
use crate::table::bands::Bands;
use crate::table::draft::{Draft, DraftLine, LOOSEST_LEADING};
use crate::table::fragment::Fragment;
use crate::table::painting::Passes;
use crate::table::weights::row as w;
use crate::table::wrapping::{ends_figure, is_full, reads_on, starts_in_lower_case};
use crate::text::{Kind, is_bullet};

/// A label this wide may have been wrapped though its column is no wider.
const LONG_LABEL: f32 = 14.0;

/// Scores the gap above each line of a body, from top to bottom.
pub struct Gaps<'d> {
    draft: &'d Draft<'d>,
    bands: &'d Bands,
    passes: Option<&'d Passes>,
    spacing: Spacing,
    /// The latest fragment in each column.
    latest: Vec<Option<&'d Fragment<'d>>>,
    /// The latest pass so far, and whether it has left the first column. Until it has, it may be a section
    /// heading, which shares the pass of the row below it.
    pass: (usize, bool),
}

impl<'d> Gaps<'d> {
    pub fn new(draft: &'d Draft, body: &'d [DraftLine], bands: &'d Bands, passes: Option<&'d Passes>) -> Self {
        Self {
            draft,
            bands,
            passes,
            spacing: Spacing::of(body),
            latest: vec![None; draft.columns.len()],
            pass: (0, false),
        }
    }

    pub fn add(&mut self, line: &'d DraftLine) {
        for fragment in line.fragments {
            self.latest[fragment.columns.clone()].fill(Some(fragment));
            if let Some(passes) = self.passes {
                self.pass = self.pass.max((passes.of_fragment(fragment), fragment.columns.start > 0));
            }
        }
    }

    /// The text in `column` that `line` could be more of: close above it, or on the line before.
    fn above(&self, line: &DraftLine, column: usize) -> Option<&'d Fragment<'d>> {
        let is_near = |above: &&Fragment| {
            above.line + 1 == line.number || line.baseline - above.place.baseline < LOOSEST_LEADING * line.size
        };
        self.latest[column].filter(is_near)
    }

    /// Each fragment of `line` that has text above it, after that text.
    fn stacked(&self, line: &'d DraftLine) -> impl Iterator<Item = (&'d Fragment<'d>, &'d Fragment<'d>)> + Clone {
        line.fragments.iter().filter_map(move |below| Some((self.above(line, below.columns.start)?, below)))
    }

    pub fn score(&self, line: &'d DraftLine) -> f32 {
        if !line.dividers.is_empty() {
            return w::DIVIDER;
        }
        let above = &self.draft.lines[line.number - 1];
        self.by_drawing(above, line)
            + self.spacing.score(self.draft, above, line)
            + self.by_cells(above, line)
            + self.by_wording(above, line)
    }

    fn by_drawing(&self, above: &DraftLine, line: &DraftLine) -> f32 {
        let (pass, has_left_labels) = self.pass;
        let (is_next_pass, is_same_pass) = self.passes.filter(|_| has_left_labels).map_or((false, false), |passes| {
            let own = passes.of_fragment(&line.fragments[line.fragments.len() - 1]);
            (own > pass && passes.crosses_columns(own), line.fragments.iter().all(|f| passes.of_fragment(f) <= pass))
        });
        let is_heading = |label: &Fragment| label.ends_in_colon() || label.bold && !line.fragments[0].bold;
        let is_under_heading = above.is_only_a_label()
            && line.label().is_some()
            && is_heading(&above.fragments[0])
            && (!self.draft.graphics.boxed || self.passes.is_some() && line.is_full());
        weigh([
            (self.bands.binds(line), w::UNDIVIDED),
            (is_under_heading, w::UNDER_HEADING),
            (is_next_pass, w::NEXT_PASS),
            (is_same_pass, w::SAME_PASS),
        ])
    }

    fn by_cells(&self, above: &DraftLine, line: &'d DraftLine) -> f32 {
        let draft = self.draft;
        let labels = line.label().and_then(|below| Some((self.above(line, 0)?, below)));
        let is_new_label = |(above, below): (&Fragment, &Fragment)| {
            above.bold != below.bold
                || above.words.len() > 1
                    && above.first_word() == below.first_word()
                    && !starts_in_lower_case(below.first_word())
                || above.ends_in_colon()
                || below.ends_in_colon() && !reads_on(draft, above, below) && self.draft.lines[above.line].is_full()
                || is_bullet(below.first_word(), true)
        };
        let heads_a_group = |(upper, label): (&Fragment, &Fragment)| {
            let next = draft.lines.get(line.number + 1).and_then(DraftLine::label);
            above.is_only_a_label()
                && label.place.x0 > upper.place.x0 + 1.0
                && next.is_some_and(|next| next.place.x0 > label.place.x0 - 1.0)
        };
        let not_tight = self.stacked(line).filter(|_| !self.spacing.is_tight(above, line));
        let is_figure_under_words = |(above, below): (&Fragment, &Fragment)| {
            (above.kind, below.kind) == (Kind::Text, Kind::Amount) && (draft.is_value(below) || line.is_labelled())
        };
        let is_words_under_value = |(above, below): (&Fragment, &Fragment)| {
            draft.is_value(above) && (above.kind, below.kind) == (Kind::Amount, Kind::Text)
        };
        weigh([
            (line.label().is_some(), w::LABEL),
            (labels.is_some(), w::LABEL_UNDER_LABEL),
            (line.label().is_some() && above.has_only_amounts() && !line.overlaps(above), w::LABEL_UNDER_TOTAL),
            (!line.has_values && line.is_full() && line.fragments.len() + 1 >= draft.columns.len(), w::FILLS_COLUMNS),
            (not_tight.clone().any(is_figure_under_words), w::FIGURE_UNDER_WORDS),
            (line.is_full() && not_tight.clone().any(is_words_under_value), w::WORDS_UNDER_VALUE),
            (self.is_split_differently(line), w::SPLIT_DIFFERENTLY),
            (labels.is_some_and(is_new_label), w::NEW_LABEL),
            (labels.is_some_and(heads_a_group), w::INDENTED_GROUP),
        ])
    }

    fn by_wording(&self, above: &DraftLine, line: &'d DraftLine) -> f32 {
        let draft = self.draft;
        // A label speaks for its row.
        let has_label = line.label().is_some() && self.above(line, 0).is_some();
        let stacked = self.stacked(line).filter(|(_, below)| !below.kind.is_figure());
        let speaking = stacked.clone().take_while(|(_, below)| !has_label || below.columns.start == 0);
        let is_wrapped = |(above, below): (&Fragment, &Fragment)| {
            is_full(draft, above, below) && (above.words.len() > 1 || above.place.width() > 5.0 * above.place.size)
        };
        let is_under_full = stacked.clone().next().is_some() && stacked.clone().all(is_wrapped);
        let goes_on = |(above, below): (&Fragment, &Fragment)| reads_on(draft, above, below);
        let is_record = has_label && line.is_full() && line.fragments.len() >= above.fragments.len() && above.is_full();
        let reads_on = if is_record { self.stacked(line).all(goes_on) } else { speaking.clone().any(goes_on) };
        let is_lower_case = |(above, below): (&Fragment, &Fragment)| {
            starts_in_lower_case(below.first_word()) && !starts_in_lower_case(above.first_word())
        };
        let has_room = || stacked.clone().any(|(above, below)| !is_full(draft, above, below));
        let is_long = above.is_only_a_label() && above.fragments[0].place.width() > LONG_LABEL * above.size;
        let has_no_other_sign = if has_label { above.is_only_a_label() && line.has_values } else { !draft.has_amounts };
        let ends_figure = !(line.has_values && has_label && line.fragments.len() >= above.fragments.len())
            && self.stacked(line).any(|(above, below)| ends_figure(draft, above, below));
        weigh([
            (reads_on, w::READS_ON),
            (!reads_on && !line.has_values && !line.is_full() && speaking.clone().any(is_lower_case), w::LOWER_CASE),
            (is_under_full, w::UNDER_FULL_LINE),
            (is_under_full && is_long, w::UNDER_LONG_LABEL),
            (has_no_other_sign && has_room(), w::ROOM_LEFT),
            (ends_figure, w::ENDS_FIGURE),
        ])
    }

    /// Whether `line` has two cells under one, or one under two. Text that overflows its column is neither.
    fn is_split_differently(&self, line: &DraftLine) -> bool {
        let is_one = |columns: Range<usize>| {
            self.above(line, columns.start).zip(self.above(line, columns.end - 1)).map(|(a, b)| a.id == b.id)
        };
        let overflows = |fragment: &Fragment| {
            let above = self.above(line, fragment.columns.start);
            fragment.columns.start > 0 && above.is_some_and(|above| (above.place.x0 - fragment.place.x0).abs() < 1.0)
        };
        let two_under_one = |pair: &[Fragment]| {
            pair[0].columns != pair[1].columns && is_one(pair[0].columns.start..pair[1].columns.start + 1) == Some(true)
        };
        let one_under_two = |fragment: &Fragment| {
            let Range { start, end } = fragment.columns;
            end > start + 1
                && self.above(line, end - 1).is_some()
                && is_one(start..end) != Some(true)
                && !overflows(fragment)
        };
        line.fragments.windows(2).any(two_under_one) || line.fragments.iter().any(one_under_two)
    }
}
