//! Follows a table downwards.
//!
//! Each line is scored as a part of the table. One that fails is passed over, and is inside the table after all if a
//! later one succeeds, as a section heading is. What was passed over counts against that later line.

use std::ops::Range;

use super::scan::{Between, Fit, HEADING_SCALE, MOST_LOOSE_LINES, PAUSE, Scan, WIDE_GAP};
use crate::evidence::weigh;
use crate::layout::{Phrase, Ruling};
use crate::table::tracks::Tracks;
use crate::table::weights::below as w;
use crate::text::{Kind, ends_in_colon, ends_sentence, is_list_marker, is_money, is_note};

/// No line is so good a fit that it makes up for this much above it.
const HOPELESS: f32 = -12.0;
/// Cells that were painted further apart than this were painted column by column.
const MOST_GLYPHS_IN_A_ROW: usize = 600;

/// A table, as far down as it has been followed.
#[derive(Default)]
pub struct Body {
    pub tracks: Tracks,
    /// The line after its last.
    pub end: usize,
    /// How many of its lines are in columns.
    pub full_lines: usize,
    /// The lines that begin in a column of text and keep to none.
    pub details: Vec<usize>,
    /// The size of the text of its first line.
    pub size: f32,
    /// The most white space that it has had just above a line in columns, in points.
    pub usual_white: f32,
    /// The least.
    least_white: Option<f32>,
    /// Its last line in columns.
    last_full: usize,
    has_amounts: bool,
    /// The latest rule across it.
    rule: Option<Ruling>,
    /// When the first and the last cell of its latest row were painted.
    painted: Range<u32>,
}

/// What has been passed over since the table's last line.
#[derive(Default)]
struct Passed {
    has_pause: bool,
    has_wide_gap: bool,
    has_rule: bool,
    has_two_rules: bool,
    prose_lines: f32,
    has_sentence: bool,
    has_heading: bool,
    has_header: bool,
    has_totals: bool,
    /// Lines with cells, but not in the columns.
    misfits: f32,
    /// A lone phrase among the labels, which ends the row above it.
    has_label: bool,
}

/// The table that begins with the first of `lines`.
pub fn follow(scan: &Scan, lines: Range<usize>) -> Body {
    let mut body = Body { size: scan.lines[lines.start].place.size, ..Body::default() };
    body.take_full(scan, lines.start);
    body.rule = scan.rule_above(lines.start, &body.tracks);
    let mut passed = Passed::default();
    for line in (lines.start + 1..lines.end).take_while(|&line| !scan.lines[line].follows_break) {
        let (between, fit) = (scan.between(line, &body.tracks), scan.fit(line, &body.tracks));
        body.rule = between.rules.map(|(first, _)| first).or(body.rule);
        passed.add(scan, line, &body, &between, &fit);
        let against = passed.score();
        if against <= HOPELESS || line >= body.end + MOST_LOOSE_LINES {
            break;
        }
        let is_detail = body.is_detail(scan, line, &fit);
        let has_cells = (fit.cells > 1 || scan.cells(line)[0].kind == Kind::Amount) && !is_detail;
        let is_displaced = has_cells && body.is_displaced(scan, line);
        let fits = has_cells && against + body.score_cells(scan, line, &between, &passed, &fit, is_displaced) > 0.0;
        body.details.extend(is_detail.then_some(line));
        if fits {
            if line == body.end && !passed.has_two_rules {
                body.usual_white = body.usual_white.max(between.white.min(2.0 * body.size));
                body.least_white = Some(body.least_white.map_or(between.white, |least| least.min(between.white)));
            }
            body.take_full(scan, line);
        }
        if fits || !is_displaced && against + body.score_rest_of_row(scan, line, &between, &passed, &fit) > 0.0 {
            (body.end, passed) = (line + 1, Passed::default());
        } else {
            passed.has_totals |= is_displaced && passed.has_pause;
            passed.misfits += f32::from(fit.cells > 1 && !is_detail);
            passed.has_label |= fit.cells == 1 && body.tracks.under(scan.lines[line].place).start == 0;
        }
    }
    body.details.retain(|&line| line < body.end);
    body
}

impl Passed {
    /// Notes `line`, and the white space and rules above it.
    fn add(&mut self, scan: &Scan, line: usize, body: &Body, between: &Between, fit: &Fit) {
        let (own, size) = (&scan.lines[line], body.size);
        if let Some((first, last)) = between.rules {
            self.has_two_rules |= last.at - first.at > 0.7 * size;
            self.has_rule = true;
        }
        self.has_pause |= between.white > (PAUSE * size).max(1.3 * body.usual_white);
        self.has_wide_gap |= between.white > WIDE_GAP * size * if body.rule.is_some() { 1.5 } else { 1.0 };
        if own.amounts > 0 {
            let is_ruled_in = |line| scan.rule_above(line, &body.tracks).is_some();
            // A header of figures stands between two rules, where the rows do not.
            self.has_header |= self.has_two_rules
                && body.has_amounts
                && (line + 2 < scan.lines.len() && is_ruled_in(line + 1) && !is_ruled_in(line + 2));
            return;
        }
        // A header is often set smaller than the labels below it.
        let largest = HEADING_SCALE * size * if body.full_lines > 1 || body.has_amounts { 1.0 } else { HEADING_SCALE };
        self.has_heading |= fit.cells == 1 && own.place.size > largest || scan.is_numbered_title(line);
        let is_apart = self.has_pause || self.has_two_rules || self.has_sentence || self.prose_lines > 0.0;
        if fit.cells > 1 {
            let names_amounts = fit.words_on_amounts * 2 >= body.tracks.of_amounts().clamp(1, fit.cells)
                && !body.is_detail(scan, line, fit)
                && !scan.is_list_item(line);
            let is_bolder = body.full_lines > 1 && scan.is_bold(line) && !scan.is_bold(body.last_full);
            let has_other_columns = is_bolder && line > body.end && fit.cells > 2 && fit.bridged + fit.strangers > 1;
            self.has_header |= is_apart && (names_amounts || is_bolder || self.has_two_rules) || has_other_columns;
            return;
        }
        let is_ruled_in = between.rules.is_some() && scan.rule_below(line, &body.tracks).is_some();
        self.prose_lines += f32::from(scan.is_prose(line, &body.tracks) && !is_ruled_in);
        self.has_sentence |= between.white > 0.7 * size
            && scan.cells(line)[0].words.len() >= 10
            && own.place.x0 < body.tracks.0[0].left + size
            && ends_sentence(scan.end_of_label(line));
    }

    fn score(&self) -> f32 {
        weigh([
            (self.has_pause, w::PAUSE),
            (self.has_wide_gap, w::WIDE_GAP),
            (self.has_two_rules, w::TWO_RULES),
            (self.prose_lines > 0.0, w::PROSE * self.prose_lines),
            (self.has_sentence, w::SENTENCE),
            (self.has_heading, w::HEADING),
            (self.has_header, w::NEW_HEADER),
            (self.misfits > 0.0, w::MISFIT * self.misfits),
            (self.has_totals, w::TOTALS),
        ])
    }
}

impl Body {
    fn take_full(&mut self, scan: &Scan, line: usize) {
        scan.add_to(line, &mut self.tracks);
        (self.end, self.last_full) = (line + 1, line);
        self.full_lines += usize::from(scan.cells(line).len() > 1);
        self.has_amounts |= scan.lines[line].amounts > 0;
        if scan.lines[line].amounts > 0 || !self.has_amounts {
            let painted = scan.cells(line).iter().map(|cell| cell.painted.start);
            self.painted = painted.clone().min().unwrap_or(0)..painted.max().unwrap_or(0);
        }
    }

    /// Whether the line begins in a column of text, and then keeps to none: "List price: 4.00  Discount: 0.67".
    fn is_detail(&self, scan: &Scan, line: usize, fit: &Fit) -> bool {
        let (cells, tracks) = (scan.cells(line), &self.tracks);
        let start = tracks.under(cells[0].place).start;
        let names_a_value = fit.cells > 1 && ends_in_colon(scan.end_of_label(line));
        self.has_amounts
            && (fit.bridged > 0 || fit.cells > 1 && fit.flush <= 1)
            && (usize::from(!names_a_value)..tracks.len() - 1).contains(&start)
            && !tracks.0[start].has_amounts()
            && tracks.under(cells[cells.len() - 1].place).start < tracks.len() - 1
            && cells[0].place.x0 > tracks.0[start].left - 2.0 * self.size
            && !scan.is_bold(line)
    }

    /// Whether the line is a label and an amount, and the label stands where none of the table's does.
    fn is_displaced(&self, scan: &Scan, line: usize) -> bool {
        let [label, .., amount] = scan.cells(line) else { return false };
        let under = self.tracks.under(label.place);
        let is_elsewhere = match &self.tracks.0[under.clone()] {
            [track] => track.has_amounts() || !track.is_flush_with(label.place, label.kind),
            _ => true,
        };
        let is_total = scan.lines[line].amounts == 1 && label.kind == Kind::Text && amount.kind.is_quantity();
        is_total && under.start > 0 && is_elsewhere
    }

    fn is_above_own_rule(&self, scan: &Scan, line: usize) -> bool {
        let is_twin = |(own, other): (Ruling, Ruling)| (own.from - other.from).abs() + (own.to - other.to).abs() < 4.0;
        self.rule.is_some() && self.rule.zip(scan.rule_below(line, &self.tracks)).is_some_and(is_twin)
    }

    /// The signs that a line of several cells, or an amount, is in the table's columns.
    fn score_cells(
        &self,
        scan: &Scan,
        line: usize,
        between: &Between,
        passed: &Passed,
        fit: &Fit,
        is_displaced: bool,
    ) -> f32 {
        let (own, cells, tracks) = (&scan.lines[line], scan.cells(line), &self.tracks);
        let is_on_amounts = |cell: &&Phrase| {
            cell.kind.is_quantity() && tracks.0[tracks.under(cell.place)].iter().any(|track| track.has_amounts())
        };
        let is_on_words = |cell: &&Phrase| {
            cell.kind == Kind::Amount
                && matches!(&tracks.0[tracks.under(cell.place)], [track] if track.has_only_words())
        };
        let has_room = usize::from(self.full_lines < 3) + tracks.len() / 5;
        // Headings may run together, and wide amounts may reach from one heading to the next.
        let is_crowded = fit.cells >= 5 && (own.amounts > 0 || !self.has_amounts);
        let is_flush = !is_displaced && fit.flush >= 2 && fit.flush * 3 >= fit.cells * 2;
        let is_only_a_header = self.full_lines < 2 && !self.has_amounts;
        let has_stray_words = self.has_amounts
            && own.amounts == 0
            && !is_flush
            && fit.words_on_amounts + fit.strangers + fit.bridged + usize::from(between.rules.is_some()) > 0
            && cells.iter().all(|cell| matches!(cell.kind, Kind::Text | Kind::Code));
        let has_more_columns = self.has_amounts
            && self.full_lines <= 3
            && (passed.has_pause || between.white > PAUSE * own.place.size)
            && fit.strangers > 0
            && fit.flush < 2;
        weigh([
            (fit.cells > 1, w::IN_COLUMNS),
            (is_flush, w::FLUSH),
            (cells[usize::from(fit.cells > 1)..].iter().any(is_on_amounts), w::AMOUNT_UNDER_AMOUNTS),
            (fit.cells == 1 && between.white < 0.3 * self.size && is_money(scan.first_word(line)), w::CLOSE_AMOUNT),
            (fit.cells - fit.strangers >= 3.max(tracks.len() - 1), w::FILLS_COLUMNS),
            (is_displaced && self.is_above_own_rule(scan, line), w::LAST_ABOVE_RULE),
            (fit.bridged > 0, w::BRIDGES_A_GAP),
            (fit.bridged * 2 >= tracks.len() && !is_crowded, w::BRIDGES_MOST_GAPS),
            (fit.strangers > has_room || is_displaced && fit.strangers > 0, w::NEW_COLUMNS),
            (has_stray_words, w::STRAY_WORDS),
            (is_displaced, w::DISPLACED_LABEL),
            (own.amounts == 0 && own.place.size < 0.85 * self.size, w::SMALL_PRINT),
            (own.amounts > 0 && !(0.75..1.33).contains(&(own.place.size / self.size)), w::OTHER_SIZE),
            (self.has_amounts && cells[1..].iter().any(is_on_words), w::AMOUNT_UNDER_WORDS),
            (has_more_columns, w::MORE_COLUMNS),
            (scan.is_list_item(line), w::LIST_ITEM),
            (!is_only_a_header && !scan.share_frame(self.last_full, line), w::OTHER_FRAME),
        ])
    }

    /// The signs that a line which is not in the columns is more of the last row.
    fn score_rest_of_row(&self, scan: &Scan, line: usize, between: &Between, passed: &Passed, fit: &Fit) -> f32 {
        let (first, tracks) = (scan.cells(line)[0], &self.tracks);
        let under = tracks.under(first.place);
        let track = tracks.0.get(under.start).filter(|_| !passed.has_label && !passed.has_rule);
        let word = scan.first_word(line);
        let is_close = between.white < 0.6 * first.place.size;
        let text_track =
            track.filter(|track| under.start > 0 && (is_close || self.has_amounts && !track.has_amounts()));
        let is_wrapped = word.starts_with(char::is_lowercase) && is_close
            || self.least_white.is_some_and(|least| between.white < least - 0.2 * self.size)
                && first.place.x0 > tracks.0[0].left - 1.0;
        let is_painted_within =
            self.painted.len() < MOST_GLYPHS_IN_A_ROW && self.painted.contains(&first.painted.start);
        let is_sentence =
            scan.cells(line).len() == 1 && first.words.len() > 2 && ends_sentence(scan.end_of_label(line));
        let is_flush_detail =
            text_track.is_some_and(|track| self.has_amounts && (track.left - first.place.x0).abs() < self.size);
        let is_above_rule = (under.start > 0 || !passed.has_pause && !is_sentence && passed.misfits == 0.0)
            && self.is_above_own_rule(scan, line);
        weigh([
            (is_painted_within && !passed.has_rule, w::PAINTED_WITHIN),
            (text_track.is_some_and(|track| first.place.x0 < track.right + self.size), w::DETAIL),
            (is_flush_detail, w::FLUSH_DETAIL),
            (track.is_some() && under == (0..1) && is_wrapped, w::WRAPPED_LABEL),
            (line == self.end && scan.overlaps_above(line), w::STAGGERED),
            (is_above_rule, w::ABOVE_RULE),
            (passed.has_pause && fit.strangers > 1, w::OWN_COLUMNS),
            (passed.has_rule, w::UNDER_RULE),
            (under.start == 0 && (is_note(word) || is_list_marker(word) && !is_painted_within), w::NOTE),
            (scan.frame(self.last_full).is_some() && !scan.share_frame(self.last_full, line), w::OTHER_FRAME),
        ])
    }
}
