//! Groups a table's lines into rows, telling a wrapped cell from the next row.
//!
//! Each gap between two lines has a score for being a boundary, and some pairs of lines [clash](super::clashes). The
//! boundaries are chosen together, for the best sum. So two lines of amounts are parted at the likeliest gap between
//! them, whether amounts stand beside the first, the middle or the last line of their text.

use std::ops::Range;

use super::bands::Bands;
use super::clashes::{Clashes, LOOSEST_LEADING};
use super::draft::{Draft, Line};
use super::fragment::Fragment;
use super::header::Header;
use super::painting::Passes;
use super::weights::{lack, row as w};
use super::wrapping::{ends_figure, is_full, reads_on, starts_in_lower_case};
use crate::evidence::weigh;
use crate::text::{Kind, is_bullet};

/// Lines closer than this overlap, as a cell does that is centred beside a taller one.
pub const STAGGERED: f32 = 0.78;
/// Lines closer than this share of the usual distance between rows are in one row.
const TIGHTER_THAN_ROWS: f32 = 0.88;
/// A label this wide may have been wrapped though its column is no wider.
const LONG_LABEL: f32 = 14.0;
/// How many beginnings of the current row are kept in mind, which keeps the work linear.
const MOST_CHOICES: usize = 6;

/// The row of each line. Each line of the header is a row, until its cells are merged.
pub struct Rows(Vec<usize>);

impl Rows {
    pub fn count(&self) -> usize {
        self.0.last().map_or(0, |last| last + 1)
    }

    pub fn of_line(&self, line: usize) -> usize {
        self.0[line]
    }

    /// The lines of each row.
    pub fn lines<'a, 'd>(&'a self, draft: &'a Draft<'d>) -> impl Iterator<Item = &'a [Line<'d>]> {
        draft.lines.chunk_by(|a, b| self.0[a.number] == self.0[b.number])
    }
}

/// One way to read the lines so far: the line at which its last row begins, and its sum.
#[derive(Clone, Copy)]
struct Choice {
    start: usize,
    sum: f32,
}

pub fn find(draft: &Draft, bands: &Bands, header: Header, passes: Option<&Passes>) -> Rows {
    let body = &draft.lines[header.lines..];
    let (mut gaps, mut clashes) = (Gaps::new(draft, body, bands, passes), Clashes::new(draft));
    let mut choices = vec![Choice { start: header.lines, sum: 0.0 }];
    // For each line, where the row before begins if a row begins with that line.
    let mut previous_starts = vec![0; draft.lines.len()];
    let (mut latest, has_amounts) = (Latest::default(), draft.has_numeric_column());
    for line in body {
        if line.number > header.lines {
            let best = latest.best_of(&choices, has_amounts);
            previous_starts[line.number] = best.start;
            choices.push(Choice { start: line.number, sum: best.sum + gaps.score(line) });
        }
        gaps.add(line);
        for clash in clashes.of(line).filter(|_| !bands.binds(line)) {
            choices
                .iter_mut()
                .take_while(|choice| choice.start <= clash.upper)
                .for_each(|choice| choice.sum -= clash.cost);
        }
        if choices.len() > MOST_CHOICES {
            let worst = (0..choices.len()).min_by(|&a, &b| choices[a].sum.total_cmp(&choices[b].sum));
            choices.remove(worst.unwrap_or(0));
        }
        latest.add(line);
    }
    let mut starts_row: Vec<bool> = (0..draft.lines.len()).map(|line| line <= header.lines).collect();
    let mut start = latest.best_of(&choices, has_amounts).start;
    while start > header.lines {
        (starts_row[start], start) = (true, previous_starts[start]);
    }
    let count = |rows: &mut usize, starts_row: bool| {
        *rows += usize::from(starts_row);
        Some(*rows - 1)
    };
    Rows(starts_row.into_iter().scan(0, count).collect())
}

/// The latest lines that have what a row should have.
#[derive(Default)]
struct Latest {
    with_label: Option<usize>,
    with_values: Option<usize>,
    full: Option<usize>,
}

impl Latest {
    fn add(&mut self, line: &Line) {
        let update = |latest: &mut Option<usize>, has: bool| *latest = has.then_some(line.number).or(*latest);
        update(&mut self.with_label, line.label().is_some());
        update(&mut self.with_values, line.has_values);
        update(&mut self.full, line.is_full());
    }

    /// The best of `choices` if its last row ends here.
    fn best_of(&self, choices: &[Choice], has_amounts: bool) -> Choice {
        let ended = choices.iter().map(|&Choice { start, sum }| {
            let [has_label, has_values, is_full] =
                [self.with_label, self.with_values, self.full].map(|line| line >= Some(start));
            let lacks = weigh([
                (!has_label, lack::LABEL),
                (has_amounts && !has_values && is_full, lack::AMOUNT),
                (has_amounts && !(has_label || has_values || is_full), lack::EVERYTHING),
            ]);
            Choice { start, sum: sum + lacks }
        });
        ended.max_by(|a, b| a.sum.total_cmp(&b.sum)).unwrap_or(choices[0])
    }
}

/// Scores the gap above each line of a body, from top to bottom.
struct Gaps<'d> {
    draft: &'d Draft<'d>,
    bands: &'d Bands,
    passes: Option<&'d Passes>,
    /// The usual distance from the last line of a row to the first of the next, in points. Zero if it is unknown.
    pitch: f32,
    /// Whether a row's values stand beside the last line of its text, and not the first.
    has_values_last: bool,
    /// Whether spacing tells rows apart.
    has_tight_lines: bool,
    /// The line of the first row, if the rest of a row from the page before stands above it.
    first_row: Option<usize>,
    /// The latest fragment in each column.
    latest: Vec<Option<&'d Fragment<'d>>>,
    /// The latest pass so far, and whether it has left the first column.
    pass: (usize, bool),
}

impl<'d> Gaps<'d> {
    fn new(draft: &'d Draft, body: &'d [Line], bands: &'d Bands, passes: Option<&'d Passes>) -> Self {
        let latest = vec![None; draft.columns.len()];
        let is_rest = |line: &&Line| {
            is_bare(line) && (body[0].number == 0 || starts_in_lower_case(body[0].fragments[0].first_word()))
        };
        let pitch = pitch(body);
        let has_tight_lines =
            body.windows(2).any(|pair| pair[1].baseline - pair[0].baseline < TIGHTER_THAN_ROWS * pitch);
        let rows = &body[body.iter().take_while(is_rest).count()..];
        let has_values_last = has_values_last(rows);
        let first_row = rows.first().filter(|_| rows.len() < body.len() && !has_values_last).map(|line| line.number);
        Self { draft, bands, passes, pitch, has_tight_lines, has_values_last, first_row, latest, pass: (0, false) }
    }

    fn add(&mut self, line: &'d Line) {
        for fragment in line.fragments {
            self.latest[fragment.columns.clone()].fill(Some(fragment));
            if let Some(passes) = self.passes {
                self.pass = self.pass.max((passes.of_fragment(fragment), fragment.columns.start > 0));
            }
        }
    }

    /// The text in `column` that `line` could be more of: close above it, or on the line before.
    fn above(&self, line: &Line, column: usize) -> Option<&'d Fragment<'d>> {
        let is_near = |above: &&Fragment| {
            above.line + 1 == line.number || line.baseline - above.place.baseline < LOOSEST_LEADING * line.size
        };
        self.latest[column].filter(is_near)
    }

    /// Each fragment of `line` that has text above it, after that text.
    fn stacked(&self, line: &'d Line) -> impl Iterator<Item = (&'d Fragment<'d>, &'d Fragment<'d>)> + Clone {
        line.fragments.iter().filter_map(move |below| Some((self.above(line, below.columns.start)?, below)))
    }

    fn score(&self, line: &'d Line) -> f32 {
        if !line.dividers.is_empty() {
            return w::DIVIDER;
        }
        let above = &self.draft.lines[line.number - 1];
        self.by_drawing(above, line)
            + self.by_spacing(above, line)
            + self.by_cells(above, line)
            + self.by_wording(above, line)
    }

    fn by_drawing(&self, above: &Line, line: &Line) -> f32 {
        let (pass, has_left_labels) = self.pass;
        let own_pass =
            self.passes.map(|passes| (passes, passes.of_fragment(&line.fragments[line.fragments.len() - 1])));
        let is_heading = |label: &Fragment| label.ends_in_colon() || label.bold && !line.fragments[0].bold;
        let is_under_heading = above.is_only_a_label()
            && line.label().is_some()
            && is_heading(&above.fragments[0])
            && (!self.draft.graphics.boxed || self.passes.is_some() && line.is_full());
        weigh([
            (self.bands.binds(line), w::UNDIVIDED),
            (is_under_heading, w::UNDER_HEADING),
            (
                own_pass.is_some_and(|(passes, own)| own > pass && has_left_labels && passes.crosses_columns(own)),
                w::NEXT_PASS,
            ),
            // A section heading shares the pass of the row below it.
            (
                own_pass.is_some_and(|(passes, _)| {
                    has_left_labels && line.fragments.iter().all(|f| passes.of_fragment(f) <= pass)
                }),
                w::SAME_PASS,
            ),
        ])
    }

    fn is_tight(&self, above: &Line, line: &Line) -> bool {
        line.baseline - above.baseline < TIGHTER_THAN_ROWS * self.pitch
    }

    fn by_spacing(&self, above: &Line, line: &Line) -> f32 {
        let drop = line.baseline - above.baseline;
        let is_tight = self.is_tight(above, line);
        let leading =
            line.number.checked_sub(2).map_or(f32::MAX, |before| above.baseline - self.draft.lines[before].baseline);
        let is_blank_above = leading > line.size && drop > 1.7 * leading && line.is_labelled();
        let is_as_far_as_rows =
            self.has_tight_lines && self.draft.has_numeric_column() && (is_bare(above) || is_bare(line));
        let spacing = ((drop - self.pitch) / line.size).clamp(-1.0, 1.0);
        weigh([
            (drop < STAGGERED * line.size, w::STAGGERED),
            (is_tight, w::TIGHT),
            (!is_tight && (drop > LOOSEST_LEADING * line.size || is_as_far_as_rows), w::LOOSE),
            (is_blank_above && line.fragments.len() + 1 >= self.draft.columns.len(), w::AFTER_BLANK_LINE),
            (Some(line.number) == self.first_row && !is_tight && drop >= STAGGERED * line.size, w::AFTER_REST_OF_ROW),
            (self.pitch > 0.0, w::SPACING * spacing),
            (
                !self.has_tight_lines
                    && self.draft.has_numeric_column()
                    && is_bare(if self.has_values_last { above } else { line }),
                w::AGAINST_ALIGNMENT,
            ),
            (if self.has_values_last { above.has_values } else { line.has_values }, w::BESIDE_AMOUNTS),
        ])
    }

    fn by_cells(&self, above: &Line, line: &'d Line) -> f32 {
        let draft = self.draft;
        let labels = line.label().and_then(|below| Some((self.above(line, 0)?, below)));
        let is_new_label = |(above, below): (&Fragment, &Fragment)| {
            above.bold != below.bold
                || above.ends_in_colon()
                || below.ends_in_colon() && !reads_on(draft, above, below) && self.draft.lines[above.line].is_full()
                || is_bullet(below.first_word(), true)
        };
        let heads_a_group = |(upper, label): (&Fragment, &Fragment)| {
            let next = draft.lines.get(line.number + 1).and_then(Line::label);
            above.is_only_a_label()
                && label.place.x0 > upper.place.x0 + 1.0
                && next.is_some_and(|next| next.place.x0 > label.place.x0 - 1.0)
        };
        let not_tight = self.stacked(line).filter(|_| !self.is_tight(above, line));
        let is_figure_under_words = |(above, below): (&Fragment, &Fragment)| {
            (above.kind, below.kind) == (Kind::Text, Kind::Amount) && (draft.is_value(below) || line.is_labelled())
        };
        let is_words_under_value = |(above, below): (&Fragment, &Fragment)| {
            draft.is_value(above) && (above.kind, below.kind) == (Kind::Amount, Kind::Text)
        };
        weigh([
            (line.label().is_some(), w::LABEL),
            (labels.is_some(), w::LABEL_UNDER_LABEL),
            (!line.has_values && line.is_full() && line.fragments.len() + 1 >= draft.columns.len(), w::FILLS_COLUMNS),
            (not_tight.clone().any(is_figure_under_words), w::FIGURE_UNDER_WORDS),
            (line.is_full() && not_tight.clone().any(is_words_under_value), w::WORDS_UNDER_VALUE),
            (self.is_split_differently(line), w::SPLIT_DIFFERENTLY),
            (labels.is_some_and(is_new_label), w::NEW_LABEL),
            (labels.is_some_and(heads_a_group), w::INDENTED_GROUP),
        ])
    }

    fn by_wording(&self, above: &Line, line: &'d Line) -> f32 {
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
        let is_second_thought =
            if has_label { above.is_only_a_label() && line.has_values } else { !draft.has_numeric_column() };
        let ends_figure = !(line.has_values && has_label && line.fragments.len() >= above.fragments.len())
            && self.stacked(line).any(|(above, below)| ends_figure(draft, above, below));
        weigh([
            (reads_on, w::READS_ON),
            (!reads_on && !line.has_values && !line.is_full() && speaking.clone().any(is_lower_case), w::LOWER_CASE),
            (is_under_full, w::UNDER_FULL_LINE),
            (is_under_full && is_long, w::UNDER_LONG_LABEL),
            (is_second_thought && has_room(), w::ROOM_LEFT),
            (ends_figure, w::ENDS_FIGURE),
        ])
    }

    /// Whether `line` has two cells under one, or one under two. Text that overflows its column is neither.
    fn is_split_differently(&self, line: &Line) -> bool {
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

/// Whether `line` is one cell of words, and no label.
fn is_bare(line: &Line) -> bool {
    line.label().is_none() && !line.is_full() && !line.has_values
}

/// The usual distance between rows: the median of the widest gaps between consecutive lines that surely are rows.
fn pitch(body: &[Line]) -> f32 {
    let has_values = body.iter().filter(|line| line.has_values && line.is_full()).count() > 1;
    let is_row = |line: &Line| if has_values { line.has_values && line.is_full() } else { line.is_labelled() };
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
fn has_values_last(body: &[Line]) -> bool {
    let begins = |line: &Line| line.is_labelled() || !line.dividers.is_empty();
    let first = body.iter().find(|line| !line.is_only_a_label());
    let (mut for_last, mut for_first) = (usize::from(first.is_some_and(|line| !line.has_values)), 0);
    for (index, line) in body.iter().enumerate().filter(|(_, line)| !line.has_values && !line.is_only_a_label()) {
        for_last += usize::from(begins(line));
        for_first += usize::from(body.get(index + 1).is_none_or(|next| !next.dividers.is_empty()));
    }
    for_last > for_first
}
