//! The lines of a sheet that no table has yet, and what lies between them.

use std::ops::Range;

use crate::layout::{Phrase, Place, Ruling, Sheet, Zone, across};
use crate::table::draft::SHORTEST_LEADING;
use crate::table::tracks::Tracks;
use crate::text::{Kind, is_list_marker, may_begin_title, title_of};

/// White space of this height between two lines is a pause, unless the table has had as much before.
pub const PAUSE: f32 = 1.1;
/// An unruled table has no more white space than this between two lines.
pub const WIDE_GAP: f32 = 4.2;
/// Text this much larger than a table's is a heading.
pub const HEADING_SCALE: f32 = 1.25;
/// How many lines that are not in columns may follow each other inside a table.
pub const MOST_LOOSE_LINES: usize = 16;

/// More shaded areas than this are a drawing, and are not all looked at.
const MOST_SHADES: usize = 2048;

/// The free phrases of one row within one page column.
pub struct FreeLine {
    /// Indices into the sheet's phrases.
    pub phrases: Range<usize>,
    /// Those that are not leaders, as indices into [`Scan::cells`].
    cells: Range<usize>,
    pub place: Place,
    pub zone: Zone,
    /// How many of its cells, the first aside, are amounts or stand for none.
    pub amounts: usize,
    /// Whether it is the first of its page column, or a table stands just above it.
    pub follows_break: bool,
}

pub struct Scan<'s> {
    pub sheet: &'s Sheet,
    /// From top to bottom, one page column after another.
    pub lines: Vec<FreeLine>,
    cells: Vec<&'s Phrase>,
}

/// What lies between two lines.
pub struct Between {
    /// The tallest stretch of white, in points.
    pub white: f32,
    /// The first and the last rule that runs along most of the table.
    pub rules: Option<(Ruling, Ruling)>,
}

/// How a line falls on the tracks of a table.
#[derive(Default)]
pub struct Fit {
    pub cells: usize,
    /// Channels that its cells run over.
    pub bridged: usize,
    /// Cells that are in no track, or share one.
    pub strangers: usize,
    /// Cells that share an edge or their centre with their track.
    pub flush: usize,
    /// Tracks of amounts under cells that are no amounts, the first cell aside if it is a label.
    pub words_on_amounts: usize,
}

impl<'s> Scan<'s> {
    pub fn new(sheet: &'s Sheet, is_taken: &[bool]) -> Self {
        let (mut lines, mut cells) = (Vec::with_capacity(sheet.rows.len()), Vec::with_capacity(sheet.phrases.len()));
        // The width and the last baseline of what is taken above, until a free line has come under it.
        let mut last_taken: Option<Place> = None;
        for row in &sheet.rows {
            let mut start = row.phrases.start;
            while start < row.phrases.end {
                let (zone, taken) = (sheet.phrases[start].zone, is_taken[start]);
                let is_alike = |&index: &usize| sheet.phrases[index].zone == zone && is_taken[index] == taken;
                let phrases = start..start + (start..row.phrases.end).take_while(is_alike).count();
                start = phrases.end;
                if taken {
                    let own = sheet.phrases[phrases.start].place.joined(sheet.phrases[phrases.end - 1].place);
                    last_taken =
                        Some(Place { baseline: own.baseline, ..last_taken.map_or(own, |above| above.joined(own)) });
                }
                let first = cells.len();
                cells.extend(sheet.phrases[phrases.clone()].iter().filter(|phrase| !taken && !sheet.is_filler(phrase)));
                let own: &[&Phrase] = &cells[first..];
                let Some(place) = own.iter().map(|cell| cell.place).reduce(Place::joined) else { continue };
                let amounts = own[1..].iter().filter(|cell| cell.kind.is_quantity()).count();
                let is_under = |taken: &mut Place| {
                    place.baseline - taken.baseline > 0.5 * place.size && taken.overlap(place) > 0.0
                };
                let follows_break = last_taken.take_if(is_under).is_some();
                lines.push(FreeLine { phrases, cells: first..cells.len(), place, zone, amounts, follows_break });
            }
        }
        lines.sort_by_key(|line| line.zone);
        lines.chunk_by_mut(|a, b| a.zone == b.zone).for_each(|column| column[0].follows_break = true);
        Self { sheet, lines, cells }
    }

    pub fn cells(&self, line: usize) -> &[&'s Phrase] {
        &self.cells[self.lines[line].cells.clone()]
    }

    pub fn add_to(&self, line: usize, tracks: &mut Tracks) {
        tracks.add_line(self.cells(line).iter().map(|cell| (cell.place, cell.kind)));
    }

    pub fn first_word(&self, line: usize) -> &'s str {
        self.sheet.text_of(self.sheet.first_word(self.cells(line)[0]))
    }

    /// The last word of the line's first cell.
    pub fn end_of_label(&self, line: usize) -> &'s str {
        self.sheet.text_of(self.sheet.last_word(self.cells(line)[0]))
    }

    /// Whether the line is so close under the one above that the two overlap.
    pub fn overlaps_above(&self, line: usize) -> bool {
        let (above, own) = (self.lines[line - 1].place, self.lines[line].place);
        own.baseline - above.baseline < SHORTEST_LEADING * own.size
    }

    pub fn is_bold(&self, line: usize) -> bool {
        self.cells(line).iter().all(|cell| self.sheet.first_word(cell).style.bold)
    }

    pub fn is_shaded(&self, line: usize) -> bool {
        let cells = self.cells(line);
        let spot = cells[cells.len() - 1].place.bbox().center();
        self.sheet.rulings.shades.iter().take(MOST_SHADES).any(|shade| shade.contains(spot))
    }

    pub fn is_list_item(&self, line: usize) -> bool {
        let cells = self.cells(line);
        cells.len() == 2
            && cells[0].words.len() == 1
            && self.lines[line].amounts == 0
            && is_list_marker(self.first_word(line))
    }

    pub fn is_numbered_title(&self, line: usize) -> bool {
        let cells = self.cells(line);
        cells.len() <= 2
            && self.lines[line].amounts == 0
            && may_begin_title(self.first_word(line))
            && title_of(&self.sheet.spell(cells[0])).is_some()
    }

    /// Whether the line is one phrase from the labels to the last column, where a long label would stop short.
    pub fn is_prose(&self, line: usize, tracks: &Tracks) -> bool {
        let ((left, right), place) = (tracks.extent(), self.cells(line)[0].place);
        let under = tracks.under(place);
        place.width() > 0.6 * (right - left) && under.start == 0 && under.end == tracks.len() && under.len() > 1
    }

    pub fn fit(&self, line: usize, tracks: &Tracks) -> Fit {
        let (mut fit, mut previous) = (Fit { cells: self.cells(line).len(), ..Fit::default() }, 0..0);
        for cell in self.cells(line) {
            let under = tracks.under(cell.place);
            let own = &tracks.0[under.clone()];
            fit.bridged += under.len().saturating_sub(1);
            fit.strangers += usize::from(under.is_empty() || under == previous);
            fit.flush += usize::from(matches!(own, [track] if track.is_flush_with(cell.place, cell.kind)));
            if !cell.kind.is_quantity() && (under.start > 0 && cell.kind != Kind::Time) {
                fit.words_on_amounts += own.iter().filter(|track| track.has_amounts()).count();
            }
            previous = under;
        }
        fit
    }

    /// What lies between `line` and the one above it.
    pub fn between(&self, line: usize, tracks: &Tracks) -> Between {
        let (upper, lower) = (self.lines[line - 1].place, self.lines[line].place);
        let (mut white, mut y, mut rules) = (0.0_f32, upper.bbox().y1, None);
        for rule in self.long_rules(upper.middle()..lower.middle(), tracks) {
            (white, y) = (white.max(rule.at - y), rule.at);
            rules = Some((rules.map_or(rule, |(first, _)| first), rule));
        }
        Between { white: white.max(lower.bbox().y0 - y), rules }
    }

    fn long_rules(&self, ys: Range<f32>, tracks: &Tracks) -> impl DoubleEndedIterator<Item = Ruling> {
        let (left, right) = tracks.extent();
        let is_long = move |rule: &Ruling| rule.overlap(left, right) > 0.85 * (right - left);
        across(&self.sheet.rulings.horizontal, ys).iter().copied().filter(is_long)
    }

    /// The long rule that is the next thing below the line, if it is near.
    pub fn rule_below(&self, line: usize, tracks: &Tracks) -> Option<Ruling> {
        let place = self.lines[line].place;
        let next = self.lines.get(line + 1).map(|next| next.place.middle()).filter(|&y| y > place.middle());
        self.long_rules(place.middle()..next.unwrap_or(f32::MAX).min(place.middle() + 2.0 * place.size), tracks).next()
    }

    /// The long rule that is the next thing above the line, if it is near.
    pub fn rule_above(&self, line: usize, tracks: &Tracks) -> Option<Ruling> {
        let place = self.lines[line].place;
        let above = line.checked_sub(1).map(|above| self.lines[above].place.middle()).filter(|&y| y < place.middle());
        self.long_rules(above.unwrap_or(f32::MIN).max(place.middle() - 2.6 * place.size)..place.middle(), tracks)
            .next_back()
    }

    /// Whether the two lines are in one box, or both in none.
    pub fn share_frame(&self, upper: usize, lower: usize) -> bool {
        let size = self.lines[upper].place.size;
        match (self.frame(upper), self.frame(lower)) {
            (Some(upper), Some(lower)) => (upper.at - lower.at).abs() < 2.0 && lower.from < upper.to + 0.5 * size,
            (upper, lower) => upper == lower,
        }
    }

    /// The left side of the innermost box around the line, if it has vertical rules on both sides.
    pub fn frame(&self, line: usize) -> Option<Ruling> {
        /// A page of more vertical rules than this beside one line is a drawing.
        const NEAREST: usize = 24;
        let (walls, place) = (&self.sheet.rulings.vertical, self.lines[line].place);
        let beside = |wall: &&Ruling| wall.covers(place.middle());
        across(walls, place.x1 - 1.0..f32::MAX).iter().take(NEAREST).find(beside)?;
        across(walls, f32::MIN..place.x0 + 1.0).iter().rev().take(NEAREST).find(beside).copied()
    }
}
