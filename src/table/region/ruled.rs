//! Proposes the regions where horizontal and vertical rules cross.

use super::Region;
use crate::Result;
use crate::evidence::weigh;
use crate::geometry::Rect;
use crate::layout::{Phrase, Ruling, Sheet, across};
use crate::limits::{RULE_PAIRS, TABLE_REGIONS};
use crate::table::weights::unwalled as w;
use crate::text::{is_note, is_unit_line, title_of};

/// Rules that come this close, in points, meet.
const REACH_POINTS: f32 = 3.2;
/// A vertical rule this far from both sides of its lattice, in points, is between two columns.
const INSIDE_POINTS: f32 = 7.0;

/// A strip that is lower than this, in points, has no room for a line of text.
const NO_LINE_POINTS: f32 = 10.0;

/// The lattices of `sheet`, the smallest first: a table inside a frame is read before the frame.
pub fn ruled(sheet: &Sheet) -> Result<Vec<Region>> {
    let (rules, walls) = (&sheet.rulings.horizontal, &sheet.rulings.vertical);
    if rules.is_empty() || walls.is_empty() || sheet.phrases.len() < 3 {
        return Ok(Vec::new());
    }
    let mut groups = Groups((0..rules.len() + walls.len()).collect());
    let mut pairs = 0;
    let mut walled = vec![Walled::default(); rules.len()];
    for (index, wall) in walls.iter().enumerate() {
        let first = rules.partition_point(|rule| rule.at < wall.from - REACH_POINTS);
        let near = across(rules, wall.from - REACH_POINTS..wall.to + REACH_POINTS);
        pairs += near.len();
        RULE_PAIRS.check(pairs)?;
        for (offset, rule) in near.iter().enumerate().filter(|(_, rule)| rule.overlap(wall.at, wall.at) > -REACH_POINTS)
        {
            groups.unite(first + offset, rules.len() + index);
            let at_an_end = wall.at < rule.from + INSIDE_POINTS || wall.at > rule.to - INSIDE_POINTS;
            walled[first + offset].inside |= !at_an_end;
            walled[first + offset].at_an_end |= at_an_end;
        }
        // The parts of a wall that is interrupted at each row.
        if let Some(above) = index.checked_sub(1).map(|above| walls[above])
            && above.at == wall.at
            && wall.from - above.to < 2.0 * REACH_POINTS
            && crossings(across(rules, above.to - 1.0..wall.from + 1.0), wall.at) < 2
        {
            groups.unite(rules.len() + index - 1, rules.len() + index);
        }
    }
    join_stacked(sheet, &mut groups, &walled)?;
    let mut members: Vec<(usize, usize)> = (0..groups.0.len()).map(|index| (groups.root(index), index)).collect();
    members.sort_unstable();
    let mut regions = Vec::new();
    for group in members.chunk_by(|a, b| a.0 == b.0) {
        let (own_rules, own_walls) = group.split_at(group.partition_point(|member| member.1 < rules.len()));
        if !own_rules.is_empty() && !own_walls.is_empty() {
            let own_rules: Vec<Ruling> = own_rules.iter().map(|member| rules[member.1]).collect();
            let own_walls: Vec<Ruling> = own_walls.iter().map(|member| walls[member.1 - rules.len()]).collect();
            regions.extend(enclosed(sheet, &own_rules, own_walls));
            TABLE_REGIONS.check(regions.len())?;
        }
    }
    regions.sort_by(|a, b| a.bounds.area().total_cmp(&b.bounds.area()));
    Ok(regions)
}

fn crossings(rules: &[Ruling], x: f32) -> usize {
    rules.iter().filter(|rule| rule.overlap(x, x) > -1.0).count()
}

/// Where walls meet a rule.
#[derive(Clone, Copy, Default)]
struct Walled {
    inside: bool,
    at_an_end: bool,
}

/// In a table with open sides, the walls may stop for a header or a section heading. Rules of one length tie it together.
fn join_stacked(sheet: &Sheet, groups: &mut Groups, walled: &[Walled]) -> Result<()> {
    const NEIGHBOURS: usize = 12;
    let mut bands = 0;
    let rules = &sheet.rulings.horizontal;
    for (upper, rule) in rules.iter().enumerate() {
        let is_twin =
            |&lower: &usize| (rules[lower].from - rule.from).abs() + (rules[lower].to - rule.to).abs() < REACH_POINTS;
        let Some(lower) = (upper + 1..rules.len()).take(NEIGHBOURS).find(is_twin) else { continue };
        let (above, below) = (walled[upper], walled[lower]);
        if !(above.inside || below.inside)
            || above.at_an_end
            || below.at_an_end
            || groups.root(upper) == groups.root(lower)
        {
            continue;
        }
        bands += 1;
        TABLE_REGIONS.check(bands)?;
        if belongs(sheet, Rect::new(rule.from, rule.at, rule.to, rules[lower].at), StripPosition::Unframed) {
            groups.unite(upper, lower);
        }
    }
    Ok(())
}

/// The regions of one lattice: usually one, but a frame may hold titles, notes and several tables.
fn enclosed(sheet: &Sheet, rules: &[Ruling], mut walls: Vec<Ruling>) -> Vec<Region> {
    let boxes = rules.iter().map(|rule| Rect::new(rule.from, rule.at, rule.to, rule.at));
    let frame = Rect::enclosing(boxes.chain(walls.iter().map(|wall| Rect::new(wall.at, wall.from, wall.at, wall.to))));
    walls.retain(|wall| wall.at > frame.x0 + INSIDE_POINTS && wall.at < frame.x1 - INSIDE_POINTS);
    walls.sort_by(|a, b| a.from.total_cmp(&b.from));
    let Some(first) = walls.first() else { return Vec::new() };

    // Where no wall stands, there is either a row that spans the table or something that is not of it.
    let band = |y0: f32, y1: f32| Rect { y0, y1, ..frame };
    let mut top = if belongs(sheet, band(frame.y0, first.from), StripPosition::Top) { frame.y0 } else { first.from };
    let mut bottom = first.to;
    let mut areas = Vec::new();
    for wall in &walls {
        let gap = band(bottom, wall.from);
        let columns_above = || 1 + walls.iter().filter(|wall| (wall.to - bottom).abs() < REACH_POINTS).count();
        if gap.height() > INSIDE_POINTS
            && !belongs(sheet, gap, StripPosition::Inside { columns_above: columns_above() })
        {
            areas.push(band(top, bottom));
            top = wall.from;
        }
        bottom = bottom.max(wall.to);
    }
    areas
        .push(band(top, if belongs(sheet, band(bottom, frame.y1), StripPosition::Bottom) { frame.y1 } else { bottom }));
    let region =
        |bounds: Rect| Region { bounds, phrases: sheet.phrases_in(bounds).collect(), details: Vec::new(), boxed: true };
    areas.into_iter().map(region).collect()
}

/// Where a strip with no walls lies in its lattice.
#[derive(Clone, Copy, PartialEq)]
enum StripPosition {
    Top,
    Inside {
        columns_above: usize,
    },
    Bottom,
    /// No rule joins it to the lattice: its own two are only as long as the lattice's.
    Unframed,
}

/// Whether the text in `strip` is part of the table.
fn belongs(sheet: &Sheet, strip: Rect, side: StripPosition) -> bool {
    let phrases: Vec<&Phrase> = sheet.phrases_in(strip).map(|index| &sheet.phrases[index]).collect();
    let Some((first, last)) = phrases.first().zip(phrases.last()) else {
        return side != StripPosition::Unframed || strip.height() < NO_LINE_POINTS;
    };
    let is_beside = |left: &&Phrase, right: &&Phrase| {
        left.place.x1 < right.place.x0 && (right.place.baseline - left.place.baseline).abs() < left.place.size
    };
    let lines = || phrases.chunk_by(is_beside);
    let is_in_columns = (phrases.len() - lines().count()) * 3 >= phrases.len();
    let (text, is_inside) = (sheet.spell(first), matches!(side, StripPosition::Inside { .. }));
    let has_own_columns = matches!(side, StripPosition::Inside { columns_above }
        if lines().filter(|line| line.len() > columns_above.max(3)).count() >= 2);
    let is_roomy =
        first.place.bbox().y0 - strip.y0 > first.place.size || strip.y1 - last.place.bbox().y1 > last.place.size;
    weigh([
        (side != StripPosition::Unframed, w::FRAMED),
        (phrases.len() == 1, w::ONE_PHRASE),
        (is_in_columns && phrases.iter().all(|phrase| phrase.place.width() < 0.6 * strip.width()), w::IN_COLUMNS),
        (is_roomy, w::ROOMY),
        (title_of(&text).is_some(), w::NUMBERED_TITLE),
        (!is_inside && lines().count() == phrases.len() && (is_note(&text) || is_unit_line(&text)), w::NOTE),
        (!is_inside && !is_in_columns && phrases.len() > 1 + usize::from(side == StripPosition::Bottom), w::PARAGRAPH),
        (has_own_columns, w::OWN_COLUMNS),
    ]) > 0.0
}

/// Disjoint sets of rulings.
struct Groups(Vec<usize>);

impl Groups {
    fn root(&mut self, mut index: usize) -> usize {
        while self.0[index] != index {
            self.0[index] = self.0[self.0[index]];
            index = self.0[index];
        }
        index
    }

    fn unite(&mut self, a: usize, b: usize) {
        let (a, b) = (self.root(a), self.root(b));
        self.0[a.max(b)] = a.min(b);
    }
}
