//! Follows a table upwards, from its first line of amounts to the top of its header.

use std::ops::Range;

use super::aligned::is_running_head;
use super::below::Body;
use super::scan::{HEADING_SCALE, MOST_LOOSE_LINES, PAUSE, Scan, WIDE_GAP};
use crate::evidence::weigh;
use crate::layout::{Phrase, Place, Ruling};
use crate::table::tracks::Tracks;
use crate::table::weights::above as w;
use crate::text::{Kind, ends_in_colon, ends_sentence, is_unit_line};

/// No line is so good a fit that it makes up for this much below it.
const HOPELESS: f32 = -12.0;
/// The lines of a header interleave, so this many may be passed over inside it.
const LOOSE_HEADER_LINES: usize = 2;

/// The top of a table so far, and what has been passed over above it.
struct Top<'s> {
    scan: &'s Scan<'s>,
    body: &'s Body,
    start: usize,
    /// How many of the lines that were taken are in columns.
    full_lines: usize,
    /// Whether the table begins with headings, so that only more of them can stand above.
    has_header: bool,
    passed: PassedAbove,
}

#[derive(Default)]
struct PassedAbove {
    has_pause: bool,
    has_wide_gap: bool,
    has_rule: bool,
    prose_lines: f32,
    misfits: f32,
    has_larger_type: bool,
    has_heading: bool,
}

/// The first line of the table whose `body` begins just below `lines`, and how many lines in columns that adds.
pub fn follow(scan: &Scan, lines: Range<usize>, body: &Body) -> (usize, usize) {
    let has_header = scan.lines[lines.end].amounts == 0;
    let mut top = Top { scan, body, start: lines.end, full_lines: 0, has_header, passed: PassedAbove::default() };
    for line in lines.rev().take_while(|&line| !scan.lines[line + 1].follows_break) {
        let is_crowded = !top.has_header && is_crowded_headings(scan, line, &body.tracks);
        let against = top.pass(line, is_crowded);
        if against <= HOPELESS
            || top.start - line > 1 + if top.has_header { LOOSE_HEADER_LINES } else { MOST_LOOSE_LINES }
        {
            break;
        }
        // The first line of a cell is no heading, though amounts that are centred beside it stand a little lower.
        let is_beside_amounts = scan.lines[line + 1].amounts > 0 && scan.overlaps_above(line + 1);
        let heads_amounts = !is_beside_amounts && heads_amounts(scan, line, &body.tracks);
        if against + top.score(line, heads_amounts, is_crowded) > 0.0 {
            (top.start, top.passed) = (line, PassedAbove::default());
            top.full_lines += usize::from(scan.cells(line).len() > 1 || is_crowded);
            top.has_header |= heads_amounts || is_crowded;
        } else {
            top.passed.misfits += f32::from(scan.cells(line).len() > 1);
        }
    }
    (top.start, top.full_lines)
}

impl Top<'_> {
    /// Notes `line` and the white space and rules below it, and scores all that lies between it and the table.
    fn pass(&mut self, line: usize, is_crowded: bool) -> f32 {
        let Self { scan, body, passed, .. } = self;
        let (between, size) = (scan.between(line + 1, &body.tracks), body.size);
        passed.has_pause |=
            between.white > (PAUSE * size).max(if self.has_header { 0.0 } else { 1.3 * body.usual_white });
        passed.has_wide_gap |= between.white > WIDE_GAP * size;
        passed.has_rule |= between.rules.is_some();
        passed.prose_lines +=
            f32::from(scan.is_prose(line, &body.tracks) && !is_crowded && !is_title_bar(scan, line, &body.tracks));
        let scale = if self.has_header || scan.cells(line).len() < 3 {
            scan.lines[line].place.size / size.max(scan.lines[self.start].place.size)
        } else {
            1.0
        };
        passed.has_larger_type |= scale > HEADING_SCALE;
        passed.has_heading |=
            scale > HEADING_SCALE.powi(if self.has_header { 1 } else { 2 }) || scan.is_numbered_title(line);
        weigh([
            (passed.has_pause, w::PAUSE),
            (passed.has_wide_gap, w::WIDE_GAP),
            (passed.has_rule && self.has_header, w::OVER_TOP_RULE),
            (passed.prose_lines > 0.0, w::PROSE * passed.prose_lines),
            (passed.misfits > 0.0, w::MISFIT * passed.misfits),
            (passed.has_larger_type, w::LARGER),
            (passed.has_heading, w::HEADING),
        ])
    }

    fn score(&self, line: usize, heads_amounts: bool, is_crowded: bool) -> f32 {
        let Self { scan, body, has_header, .. } = *self;
        let (cells, place, tracks) = (scan.cells(line), scan.lines[line].place, &body.tracks);
        let (under, white) = (tracks.under(cells[0].place), scan.between(line + 1, tracks).white);
        let (is_single, rule_above) = (cells.len() == 1, scan.rule_above(line, tracks));
        let is_over_values = under.start > 0 && under.start < tracks.len() && line + 1 == self.start;
        let label_below = scan.cells(self.start)[0];
        let is_like_label = line + 1 == self.start
            && !self.passed.has_rule
            && under.end <= 1
            && (label_below.place.x0 - place.x0).abs() < 2.0 * place.size
            && (label_below.place.size - place.size).abs() < 0.05 * place.size
            && scan.is_bold(line) == scan.sheet.first_word(label_below).style.bold
            && white < if has_header { 0.3 * place.size } else { body.usual_white + 0.1 * place.size };
        let ends_text = !scan.lines[line].follows_break
            && (scan.is_prose(line - 1, tracks) || scan.is_numbered_title(line - 1))
            && rule_above.is_none()
            && scan.between(line, tracks).white < (0.5 * place.size).min(white + 0.1 * place.size)
            && (scan.first_word(line).starts_with(char::is_lowercase) || scan.end_of_label(line).ends_with(['.', ':']));
        let tops_page = scan.lines[line].phrases.start == 0 && rule_above.is_none();
        let stands_out = !is_single && (scan.is_bold(line) || scan.is_shaded(line));
        let is_apart =
            if is_single { white > 0.5 * place.size } else { self.passed.has_pause && cells.len() <= 3 && !stands_out };
        // "Revenues (in millions)" is a heading.
        let states_unit = cells.len() <= 3 && (is_single || has_header) && {
            let last = scan.sheet.spell(cells[cells.len() - 1]);
            is_unit_line(&last) && (last.contains('：') || is_single && (under.start == 0 || !last.contains(" (")))
        };
        let is_over_years = scan.cells(self.start)[1..].iter().all(|cell| cell.kind == Kind::Year)
            && scan.cells(self.start).len() > 1
            && cells.len() == 2
            && tracks.under(cells[1].place).start > 0;
        let has_label_and_value = |cell: &&Phrase| {
            let but_last = &scan.sheet.words[cell.words.start..cell.words.end - 1];
            but_last.iter().any(|word| ends_in_colon(scan.sheet.text_of(word)))
        };
        let names_a_value = match cells {
            [name, value] if name.kind == Kind::Text && matches!(value.kind, Kind::Date | Kind::Code) => {
                self.passed.has_pause && !stands_out
            }
            _ => {
                (2..=4).contains(&cells.len())
                    && (ends_in_colon(scan.end_of_label(line)) || cells.iter().all(has_label_and_value))
            }
        };
        let (left, _) = tracks.extent();
        let is_running_text = is_single
            && (ends_text || cells[0].words.len() > 5 && under.start == 0 && ends_sentence(scan.end_of_label(line)));
        let crosses_labels = (has_header || self.passed.has_pause)
            && under.start == 0
            && under.len() > 1
            && !is_title_bar(scan, line, tracks);
        let is_centred_on = |rule: Ruling| (place.center() - (rule.from + rule.to) / 2.0).abs() < 0.3 * place.size;
        let is_one_text = cells.windows(2).all(|pair| pair[1].place.x0 - pair[0].place.x1 < place.size);
        let is_a_title = is_one_text
            && scan.is_bold(line)
            && has_header
            && !self.passed.has_rule
            && rule_above.is_some_and(is_centred_on)
            && scan.cells(self.start).len() > 2;
        weigh([
            (is_a_title, w::CENTRED_TITLE),
            (!is_single && !scan.is_list_item(line), w::IN_COLUMNS),
            (!has_header && heads_amounts, w::HEADS_AMOUNTS),
            (!has_header && stands_out, w::STANDS_OUT),
            (is_crowded, w::CROWDED_HEADINGS),
            (is_single && is_over_values, w::OVER_VALUES),
            (self.passed.has_rule && is_over_values && place.x0 > tracks.0[1].left - place.size, w::CLEAR_OF_LABELS),
            (is_over_years, w::OVER_YEARS),
            (is_single && is_like_label, w::LIKE_LABEL_BELOW),
            (rule_above.is_some() && !(has_header && self.passed.has_pause), w::UNDER_RULE),
            (states_unit, w::UNIT_LINE),
            (is_running_text, w::ENDS_TEXT),
            (crosses_labels, w::CROSSES_LABELS),
            (!is_single && cells[1].place.x1 < left && place.x0 < left - 8.0 * place.size, w::WIDER),
            (names_a_value, w::NAMES_A_VALUE),
            (tops_page && (is_apart || is_running_head(scan, line)), w::RUNNING_HEAD),
            (scan.frame(self.start).is_some() && !scan.share_frame(line, self.start), w::OUTSIDE_FRAME),
        ])
    }
}

/// Whether the line is shaded and under a rule, as a title is that the table's frame takes in.
fn is_title_bar(scan: &Scan, line: usize, tracks: &Tracks) -> bool {
    scan.rule_above(line, tracks).is_some() && scan.is_shaded(line)
}

/// Whether the line has text over most tracks of amounts. Headings are often centred where amounts are not.
fn heads_amounts(scan: &Scan, line: usize, tracks: &Tracks) -> bool {
    let widened = |place: Place| Place { x0: place.x0 - 2.0 * place.size, x1: place.x1 + 2.0 * place.size, ..place };
    let headings = scan.cells(line).iter().filter(|cell| tracks.under(cell.place).start > 0);
    let (mut headed, mut end) = (0, 1);
    for under in headings.map(|cell| tracks.under(widened(cell.place))) {
        headed += tracks.0[under.start.max(end)..under.end.max(end)].iter().filter(|track| track.has_amounts()).count();
        end = end.max(under.end);
    }
    headed > 0 && headed * 2 >= tracks.of_amounts()
}

/// Whether the line is one bold phrase that has a word at the start of every track.
fn is_crowded_headings(scan: &Scan, line: usize, tracks: &Tracks) -> bool {
    let [cell] = scan.cells(line) else { return false };
    let mut words = scan.sheet.words_of(cell).iter();
    tracks.len() > 2
        && scan.is_bold(line)
        && tracks.0.iter().all(|track| words.any(|word| track.starts_with(word.place)))
}
