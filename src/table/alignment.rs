//! Proposes the regions where the phrases of consecutive lines stand in columns.

use std::ops::Range;

use super::tracks::Tracks;
use super::{REMNANT_ROWS, Region};
use crate::geometry::Rect;
use crate::layout::{Place, Ruling, Sheet, Zone, across};
use crate::text::{is_list_marker, is_note, is_page_number, is_unit_line, title_of};

/// White space of this height between two lines is a pause: what follows must prove to be of the same table.
const PAUSE: f32 = 1.1;
/// No table has more white space than this between two lines.
const WIDEST_ROW_GAP: f32 = 4.2;
/// How many lines that are not in columns may follow each other inside a table.
const MOST_LOOSE_LINES: usize = 12;
/// Text this much larger than a table's is a heading.
const HEADING_SCALE: f32 = 1.25;

/// The free phrases of one row within one page column.
struct Strip {
    phrases: Range<usize>,
    /// The places of those that are not leaders, as indices into [`Scan::places`].
    cells: Range<usize>,
    place: Place,
    zone: Zone,
}

struct Scan<'s> {
    sheet: &'s Sheet,
    strips: Vec<Strip>,
    places: Vec<Place>,
}

/// A table, as far down as it has been followed.
#[derive(Default)]
struct Growth {
    tracks: Tracks,
    /// Its last line in columns, and the size of that line's text.
    last: usize,
    size: f32,
    /// The number of its lines that are in columns.
    solid_lines: usize,
    has_body: bool,
    is_ruled: bool,
    /// The most white space between two of its lines.
    usual_white: f32,
    /// Whether there has been a pause since `last`, and how many lines have run across the columns.
    paused: bool,
    bridging_lines: usize,
}

/// How a line falls on the columns so far.
#[derive(Default)]
struct Fit {
    /// Gaps between columns that its phrases bridge.
    bridged: usize,
    /// Phrases that are in no column, or share one.
    strangers: usize,
}

/// What lies between two lines.
struct Between {
    /// The tallest stretch of white.
    white: f32,
    /// The first and the last rule that runs along most of the table.
    rules: Option<(Ruling, Ruling)>,
}

pub(super) fn regions(sheet: &Sheet) -> Vec<Region> {
    if sheet.phrases.len() < sheet.rows.len() + 2 && sheet.rows.len() > 3 {
        return Vec::new();
    }
    let scan = Scan::new(sheet);
    let (mut regions, mut floor, mut seed) = (Vec::new(), 0, 0);
    while seed < scan.strips.len() {
        match scan.is_seed(seed).then(|| scan.grow_down(seed)).flatten() {
            Some((end, tracks)) => {
                regions.push(scan.region(scan.grow_up(seed, floor, &tracks)..end, &tracks));
                (floor, seed) = (end, end);
            }
            None => seed += 1,
        }
    }
    regions
}

impl<'s> Scan<'s> {
    fn new(sheet: &'s Sheet) -> Self {
        let (mut strips, mut places) = (Vec::with_capacity(sheet.rows.len()), Vec::with_capacity(sheet.phrases.len()));
        for row in &sheet.rows {
            let mut start = row.phrases.start;
            for phrases in sheet.phrases[row.phrases.clone()].chunk_by(|a, b| a.zone == b.zone && a.taken == b.taken) {
                let first = places.len();
                let cells = phrases.iter().filter(|phrase| !phrase.taken && !sheet.is_filler(phrase));
                places.extend(cells.map(|phrase| phrase.place));
                if let Some(place) = places[first..].iter().copied().reduce(Place::joined) {
                    let (cells, zone) = (first..places.len(), phrases[0].zone);
                    strips.push(Strip { phrases: start..start + phrases.len(), cells, place, zone });
                }
                start += phrases.len();
            }
        }
        strips.sort_by_key(|strip| strip.zone);
        Self { sheet, strips, places }
    }

    fn cells(&self, index: usize) -> &[Place] {
        &self.places[self.strips[index].cells.clone()]
    }

    fn first_phrase(&self, index: usize) -> String {
        self.sheet.spell(&self.sheet.phrases[self.strips[index].phrases.start])
    }

    /// Whether the line has amounts, as a table's body does and its header does not.
    fn has_amounts(&self, index: usize) -> bool {
        let phrases = &self.sheet.phrases[self.strips[index].phrases.clone()];
        phrases.iter().skip(1).any(|phrase| phrase.kind.is_quantity())
    }

    fn is_list_item(&self, index: usize) -> bool {
        let first = &self.sheet.phrases[self.strips[index].phrases.start];
        self.cells(index).len() == 2
            && matches!(self.sheet.words_of(first), [word] if is_list_marker(self.sheet.text_of(word)))
            && !self.has_amounts(index)
    }

    fn is_seed(&self, index: usize) -> bool {
        self.cells(index).len() >= 2
            && !self.is_list_item(index)
            && !self.is_title(index)
            && !self.is_running_head(index)
            && !self.states_unit(index)
    }

    /// Whether the line is like "编制单位：… 2031年12月31日 单位：元", which stands above a header.
    fn states_unit(&self, index: usize) -> bool {
        let phrases = &self.sheet.phrases[self.strips[index].phrases.clone()];
        let last = self.sheet.text_of(&self.sheet.words[phrases[phrases.len() - 1].words.start]);
        phrases.len() <= 3 && last.contains('：') && is_unit_line(last)
    }

    /// Whether the line tops the page, and has the page's number at one end where the next line has none.
    fn is_running_head(&self, index: usize) -> bool {
        let is_numbered = |strip: &Strip| {
            let ends = [strip.phrases.start, strip.phrases.end - 1];
            ends.map(|phrase| is_page_number(self.sheet.texts_of(self.sheet.words_of(&self.sheet.phrases[phrase]))))
        };
        let own = &self.strips[index];
        own.phrases.start == 0 && own.phrases.len() <= 3 && {
            let (own, next) = (is_numbered(own), self.strips.get(index + 1).map_or([false; 2], is_numbered));
            own[0] != own[1] && own != next && !(own[0] && self.has_amounts(index))
        }
    }

    fn is_title(&self, index: usize) -> bool {
        self.cells(index).len() <= 2 && title_of(&self.first_phrase(index)).is_some() && !self.has_amounts(index)
    }

    /// Follows the columns of the line `seed` downwards, and returns the end of the table and its columns.
    fn grow_down(&self, seed: usize) -> Option<(usize, Tracks)> {
        let mut table = Growth { last: seed, ..Growth::default() };
        self.take(seed, &mut table);
        let zone = self.strips[seed].zone;
        let mut below = (seed + 1..self.strips.len()).take_while(|&index| self.strips[index].zone == zone);
        below.all(|index| self.offer(index, &mut table));
        let is_remnant = table.has_body && table.tracks.len() >= 3 && seed < REMNANT_ROWS;
        (table.solid_lines >= 2 || is_remnant).then(|| (self.end_of_last_row(table.last, &table.tracks), table.tracks))
    }

    fn take(&self, index: usize, table: &mut Growth) {
        table.tracks.add_line(self.cells(index));
        (table.last, table.size) = (index, self.strips[index].place.size);
        table.solid_lines += 1;
        table.has_body = table.has_body || self.has_amounts(index);
        (table.paused, table.bridging_lines) = (false, 0);
    }

    /// Adds the line to `table` or passes over it, and returns false if the table ends above it.
    fn offer(&self, index: usize, table: &mut Growth) -> bool {
        let (between, fit, size) = (self.between(index, &table.tracks), self.fit(index, &table.tracks), table.size);
        let widest_gap = WIDEST_ROW_GAP * size * if table.is_ruled { 1.5 } else { 1.0 };
        if between.white > widest_gap || index - table.last > MOST_LOOSE_LINES || self.is_title(index) {
            return false;
        }
        let two_rules = between.rules.is_some_and(|(first, last)| last.at - first.at > 0.7 * size);
        table.is_ruled |= between.rules.is_some();
        table.paused |= two_rules || between.white > (PAUSE * size).max(1.3 * table.usual_white);

        let (cells, tracks) = (self.cells(index), &table.tracks);
        let has_amounts = self.has_amounts(index);
        // Headings may run together, and wide amounts may reach from one heading to the next.
        let is_crowded = if table.has_body { has_amounts } else { table.solid_lines > 1 } && cells.len() >= 5;
        if cells.len() < 2 || (fit.bridged * 2 >= tracks.len() && !is_crowded) || self.is_list_item(index) {
            return self.pass_over(index, &fit, table);
        }
        let is_first_row = has_amounts && (!table.has_body || cells[0].x0 < tracks.0[0].0 - 4.0 * size);
        let is_aligned = (fit.bridged == 0 && fit.strangers <= usize::from(table.solid_lines < 3) + tracks.len() / 5)
            || (is_first_row && self.is_headed_by(index, tracks));
        let is_new_header = if has_amounts {
            two_rules && table.has_body && self.is_header(index, tracks)
        } else {
            two_rules || table.has_body
        };
        let is_apart = table.paused || (index > table.last + 1 && between.white > size && cells[0].x0 > tracks.0[0].1);
        if (table.paused && !is_aligned) || (is_apart && is_new_header) {
            return false;
        }
        if index == table.last + 1 && !two_rules {
            table.usual_white = table.usual_white.max(between.white.min(2.0 * size));
        }
        self.take(index, table);
        true
    }

    /// Whether `table` may go on below a line that is not in its columns: a section heading, or more of a cell.
    fn pass_over(&self, index: usize, fit: &Fit, table: &mut Growth) -> bool {
        let place = self.strips[index].place;
        let runs_across = fit.bridged > 0 && self.runs_across(place, &table.tracks);
        let could_be_prose = runs_across && !self.is_ruled_in(index, &table.tracks);
        // A header is often set smaller than the labels below it.
        let is_heading = place.size > HEADING_SCALE * table.size * if table.has_body { 1.0 } else { HEADING_SCALE };
        table.bridging_lines += usize::from(runs_across);
        let was_paused = table.paused;
        table.paused |= could_be_prose;
        !(table.bridging_lines > 1 || is_heading || (could_be_prose && was_paused))
    }

    /// Whether most cells of the line, other than its label, stand under headings. Those are centred, and amounts not.
    fn is_headed_by(&self, index: usize, tracks: &Tracks) -> bool {
        let (label, values) = (self.cells(index)[0], &self.cells(index)[1..]);
        let is_headed = |value: &&Place| !tracks.under(Place { x0: value.x0 - 2.0 * value.size, ..**value }).is_empty();
        let headings = tracks.0.iter().filter(|track| track.0 > label.x1).count();
        headings >= 2.max(values.len() / 2) && values.iter().filter(is_headed).count() * 4 >= values.len() * 3
    }

    fn fit(&self, index: usize, tracks: &Tracks) -> Fit {
        let (mut fit, mut previous) = (Fit::default(), 0..0);
        for under in self.cells(index).iter().map(|&place| tracks.under(place)) {
            fit.bridged += under.len().saturating_sub(1);
            fit.strangers += usize::from(under.is_empty() || under == previous);
            previous = under;
        }
        fit
    }

    /// Whether `place` is as wide as prose would be, where a long label would stop short of the last column.
    fn runs_across(&self, place: Place, tracks: &Tracks) -> bool {
        let (left, right) = extent(tracks);
        place.width() > 0.6 * (right - left) && tracks.under(place).end == tracks.len()
    }

    /// Whether a rule lies close above the line, as it does above a heading inside a table.
    fn is_ruled_in(&self, index: usize, tracks: &Tracks) -> bool {
        let place = self.strips[index].place;
        let close = |rule: Ruling| (rule.at - place.middle()).abs() < 1.3 * place.size;
        self.between(index, tracks).rules.is_some_and(|(_, rule)| close(rule))
            && self.rule_below(index, tracks).is_some_and(close)
    }

    /// Whether the line stands between two rules, as the header of a new table does.
    fn is_header(&self, index: usize, tracks: &Tracks) -> bool {
        self.is_ruled_in(index, tracks) && (index + 1 == self.strips.len() || !self.is_ruled_in(index + 1, tracks))
    }

    /// What lies between the line `index` and the one above it.
    fn between(&self, index: usize, tracks: &Tracks) -> Between {
        let (upper, lower) = (self.strips[index - 1].place, self.strips[index].place);
        let (mut white, mut y, mut rules) = (0.0_f32, upper.bbox().y1, None);
        for rule in self.long_rules(upper.middle()..lower.middle(), tracks) {
            (white, y) = (white.max(rule.at - y), rule.at);
            rules = Some((rules.map_or(rule, |(first, _)| first), rule));
        }
        Between { white: white.max(lower.bbox().y0 - y), rules }
    }

    fn long_rules(&self, ys: Range<f32>, tracks: &Tracks) -> impl DoubleEndedIterator<Item = Ruling> {
        let (left, right) = extent(tracks);
        let is_long = move |rule: &Ruling| rule.overlap(left, right) > 0.85 * (right - left);
        across(&self.sheet.rulings.horizontal, ys).iter().copied().filter(is_long)
    }

    /// The long rule that is the next thing below the line, if it is near.
    fn rule_below(&self, index: usize, tracks: &Tracks) -> Option<Ruling> {
        let place = self.strips[index].place;
        let next = self.strips.get(index + 1).map(|next| next.place.middle()).filter(|&y| y > place.middle());
        self.long_rules(place.middle()..next.unwrap_or(f32::MAX).min(place.middle() + 2.0 * place.size), tracks).next()
    }

    /// The long rule that is the next thing above the line, if it is near.
    fn rule_above(&self, index: usize, tracks: &Tracks) -> Option<Ruling> {
        let place = self.strips[index].place;
        let above = index.checked_sub(1).map(|above| self.strips[above].place.middle()).filter(|&y| y < place.middle());
        self.long_rules(above.unwrap_or(f32::MIN).max(place.middle() - 2.0 * place.size)..place.middle(), tracks)
            .next_back()
    }

    /// The end of the table whose last line in columns is `last`: its wrapped cells may go on below.
    fn end_of_last_row(&self, last: usize, tracks: &Tracks) -> usize {
        let (mut end, mut wrapping) = (last + 1, true);
        for index in (last + 1..self.strips.len()).take(MOST_LOOSE_LINES) {
            let (place, between) = (self.strips[index].place, self.between(index, tracks));
            let in_zone = self.strips[index].zone == self.strips[last].zone;
            if !in_zone
                || between.white > PAUSE * place.size
                || is_note(&self.first_phrase(index))
                || self.is_title(index)
            {
                break;
            }
            let under = tracks.under(place);
            if between.rules.is_some() {
                // A last row of its own, such as a total with a long label.
                let is_row = self.cells(index).len() > 1 && self.is_ruled_in(index, tracks);
                return if is_row { index + 1 } else { end };
            }
            let goes_on = under.start > 0 || self.first_phrase(index).starts_with(char::is_lowercase);
            wrapping &= under.len() == 1 && goes_on && between.white < 0.6 * place.size;
            if wrapping || (self.rule_below(index, tracks).is_some() && !self.runs_across(place, tracks)) {
                end = index + 1;
            }
        }
        end
    }

    /// The start of the table whose first line in columns is `seed`: headings over several columns may stand above.
    fn grow_up(&self, seed: usize, floor: usize, tracks: &Tracks) -> usize {
        let (mut start, mut over_values) = (seed, true);
        for index in (floor..seed).rev().take(5).take_while(|&index| self.strips[index].zone == self.strips[seed].zone)
        {
            let (place, between) = (self.strips[index].place, self.between(index + 1, tracks));
            let text = self.first_phrase(index);
            // What tops the page on its own is a running head, unless a rule ties it to the table.
            let tops_page = self.strips[index].phrases.start == 0 && self.rule_above(index, tracks).is_none();
            let widest_gap = if tops_page { 0.5 } else { PAUSE } * place.size;
            if between.white > widest_gap || title_of(&text).is_some() || self.runs_across(place, tracks) {
                break;
            }
            let under = tracks.under(place);
            let is_small = place.size <= HEADING_SCALE * self.strips[seed].place.size;
            over_values &= under.start > 0 && under.start < tracks.len() && is_small && !is_unit_line(&text);
            let below_top_rule = self.rule_above(index, tracks).is_some() && is_small;
            if between.rules.is_some()
                && !(over_values && (below_top_rule || place.x0 > tracks.0[1.min(tracks.len() - 1)].0 - place.size))
            {
                break;
            }
            if over_values || below_top_rule {
                start = index;
            }
        }
        start
    }

    fn region(&self, strips: Range<usize>, tracks: &Tracks) -> Region {
        let own = &self.strips[strips.clone()];
        let mut bounds =
            Rect::enclosing(own.iter().flat_map(|strip| &self.places[strip.cells.clone()]).map(|p| p.bbox()));
        bounds.y0 = self.rule_above(strips.start, tracks).map_or(bounds.y0, |rule| rule.at.min(bounds.y0));
        bounds.y1 = self.rule_below(strips.end - 1, tracks).map_or(bounds.y1, |rule| rule.at.max(bounds.y1));
        Region { bounds, phrases: own.iter().flat_map(|strip| strip.phrases.clone()).collect(), boxed: false }
    }
}

fn extent(tracks: &Tracks) -> (f32, f32) {
    (tracks.0[0].0, tracks.0[tracks.len() - 1].1)
}
