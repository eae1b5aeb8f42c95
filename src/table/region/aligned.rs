//! Proposes the regions where the phrases of consecutive lines stand in columns.
//!
//! A table is surest of itself where it has amounts, so it is followed down and up from its first line with one.
//! Tables of words are then looked for in what is left.

use std::ops::Range;

use super::scan::{MOST_LOOSE_LINES, Scan};
use super::{Region, above, below, beside};
use crate::geometry::Rect;
use crate::layout::{Phrase, Sheet};
use crate::table::model::Breaks;
use crate::table::tracks::Tracks;
use crate::text::{Kind, is_money, is_page_number, is_reference, is_unit_line};

/// The regions among the phrases of `sheet` that are not taken.
pub fn aligned(sheet: &Sheet, is_taken: &[bool], breaks: Breaks) -> Vec<Region> {
    let mut regions = Vec::new();
    if sheet.phrases.len() > sheet.rows.len() {
        AlignedSearch { scan: &Scan::new(sheet, is_taken), breaks, may_split: true, regions: &mut regions }.run();
    }
    regions
}

struct AlignedSearch<'s> {
    scan: &'s Scan<'s>,
    breaks: Breaks,
    /// Whether to look for tables side by side. Each side is not split again, which bounds the work.
    may_split: bool,
    regions: &'s mut Vec<Region>,
}

impl AlignedSearch<'_> {
    fn run(&mut self) {
        for lines in self.among(0..self.scan.lines.len(), true) {
            self.among(lines, false);
        }
    }

    /// Adds the regions among `lines`, and returns the lines between them.
    fn among(&mut self, lines: Range<usize>, needs_amounts: bool) -> Vec<Range<usize>> {
        let (scan, mut left_over, mut free) = (self.scan, Vec::new(), lines.start);
        let mut next_seed = lines.start;
        for seed in lines.clone() {
            if seed < free.max(next_seed) || (needs_amounts && !has_sure_amount(scan, seed)) || !is_seed(scan, seed) {
                continue;
            }
            let body = below::follow(scan, seed..lines.end);
            if needs_amounts && !is_of_amounts(scan, seed..body.end) {
                next_seed = body.end;
                continue;
            }
            let (start, headings) = above::follow(scan, free..seed, &body);
            let mut own = start..body.end;
            let region = region(scan, own.clone(), &body.details, &body.tracks);
            let is_form = body.end > seed + 2 && scan.rule_below(body.end - 1, &body.tracks).is_some();
            // What is long is taken whatever it is, so that no line is followed again and again.
            let is_long = body.end > seed + MOST_LOOSE_LINES;
            let near = region.near(self.breaks, scan.sheet);
            if body.full_lines + headings < 2 && !is_form && !is_long && !near.before && !near.after {
                continue;
            }
            match beside::gutter(scan, own.clone(), &body.tracks).filter(|_| self.may_split) {
                Some(x) => own = self.split(x, own, free..lines.end),
                None => self.regions.push(region),
            }
            left_over.push(free..own.start);
            free = own.end;
        }
        left_over.push(free..lines.end);
        left_over
    }

    /// Searches each side of `x` by itself, in `lines` and as far around them in `room` as no text crosses it.
    fn split(&mut self, x: f32, lines: Range<usize>, room: Range<usize>) -> Range<usize> {
        let Scan { sheet, lines: all, .. } = self.scan;
        let is_clear = |&line: &usize| {
            all[line].zone == all[lines.start].zone
                && self.scan.cells(line).iter().all(|cell| cell.place.x1 < x || cell.place.x0 > x)
        };
        let end = lines.end + (lines.end..room.end).take_while(is_clear).count();
        for is_left in [true, false] {
            let mut is_taken = vec![true; sheet.phrases.len()];
            for index in all[lines.start..end].iter().flat_map(|line| line.phrases.clone()) {
                is_taken[index] = (sheet.phrases[index].place.center() < x) != is_left;
            }
            AlignedSearch {
                scan: &Scan::new(sheet, &is_taken),
                breaks: self.breaks,
                may_split: false,
                regions: self.regions,
            }
            .run();
        }
        lines.start..end
    }
}

/// Whether the line has an amount that is not as likely to be the reference number of a letterhead.
fn has_sure_amount(scan: &Scan, line: usize) -> bool {
    let is_sure =
        |cell: &&Phrase| cell.kind.is_quantity() && !is_reference(scan.sheet.text_of(scan.sheet.first_word(cell)));
    let has_amounts = |line: usize| scan.lines.get(line).is_some_and(|line| line.amounts > 0);
    has_amounts(line) && (has_amounts(line + 1) || scan.cells(line)[1..].iter().any(is_sure))
}

/// Whether `lines` are a table of amounts, and not one of words that has a number here and there.
fn is_of_amounts(scan: &Scan, lines: Range<usize>) -> bool {
    let has_money = |line: usize| {
        scan.cells(line)[1..]
            .iter()
            .any(|cell| cell.kind == Kind::Amount && scan.sheet.texts_of(scan.sheet.words_of(cell)).any(is_money))
    };
    let with_amounts = lines.clone().filter(|&line| scan.lines[line].amounts > 0).count();
    let full = lines.clone().filter(|&line| scan.cells(line).len() > 1).count();
    scan.lines[lines.start].amounts > 1 || with_amounts > 1 && with_amounts * 2 > full || has_money(lines.start)
}

fn is_seed(scan: &Scan, line: usize) -> bool {
    let cells = scan.cells(line);
    let states_unit = || {
        // "编制单位：… 2031年12月31日 单位：元" stands above a header.
        let last = scan.sheet.text_of(&scan.sheet.words[cells[cells.len() - 1].words.start]);
        cells.len() <= 3 && last.contains('：') && is_unit_line(last)
    };
    cells.len() >= 2
        && !(scan.is_list_item(line) || scan.is_numbered_title(line) || is_running_head(scan, line) || states_unit())
}

/// Whether the line tops the page, and has the page's number at one end where the next line has none.
pub(super) fn is_running_head(scan: &Scan, line: usize) -> bool {
    let numbered_ends = |line: usize| {
        let cells = scan.cells(line);
        [cells[0], cells[cells.len() - 1]].map(|cell| is_page_number(scan.sheet.texts_of(scan.sheet.words_of(cell))))
    };
    scan.lines[line].phrases.start == 0 && (scan.cells(line).len() <= 3 || scan.lines[line].amounts == 1) && {
        let (own, next) = (numbered_ends(line), (line + 1 < scan.lines.len()).then(|| numbered_ends(line + 1)));
        own[0] != own[1] && Some(own) != next && !(own[0] && scan.lines[line].amounts > 0)
    }
}

fn region(scan: &Scan, lines: Range<usize>, details: &[usize], tracks: &Tracks) -> Region {
    let cells = lines.clone().flat_map(|line| scan.cells(line));
    let mut bounds = Rect::enclosing(cells.map(|cell| cell.place.bbox()));
    bounds.y0 = scan.rule_above(lines.start, tracks).map_or(bounds.y0, |rule| rule.at.min(bounds.y0));
    bounds.y1 = scan.rule_below(lines.end - 1, tracks).map_or(bounds.y1, |rule| rule.at.max(bounds.y1));
    let phrases_of = |line: usize| scan.lines[line].phrases.clone();
    Region {
        bounds,
        phrases: lines.flat_map(phrases_of).collect(),
        details: details.iter().copied().flat_map(phrases_of).collect(),
        boxed: false,
    }
}
