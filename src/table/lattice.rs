//! Proposes the regions where horizontal and vertical rules cross.

use super::Region;
use crate::Result;
use crate::geometry::Rect;
use crate::layout::{Place, Ruling, Sheet, across};
use crate::limits::{RULE_PAIRS, TABLE_REGIONS};
use crate::text::{is_note, is_unit_line, title_of};

/// Rules that come this close, in points, meet.
const REACH_POINTS: f32 = 3.2;
/// A vertical rule this far from both sides of its lattice, in points, is between two columns.
const INSIDE_POINTS: f32 = 7.0;

/// The lattices of `sheet`, the smallest first: a table inside a frame is read before the frame.
pub(super) fn regions(sheet: &Sheet) -> Result<Vec<Region>> {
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
        let band = Rect::new(rule.from, rule.at, rule.to, rules[lower].at);
        let places: Vec<Place> = sheet.phrases_in(band).map(|index| sheet.phrases[index].place).collect();
        let Some((first, last)) = places.first().zip(places.last()) else { continue };
        let is_snug = first.bbox().y0 - band.y0 < first.size && band.y1 - last.bbox().y1 < last.size;
        let side_by_side = places.windows(2).filter(|pair| pair[0].overlap(pair[1]) < 0.0).count();
        let is_header =
            side_by_side * 3 >= places.len() && places.iter().all(|place| place.width() < 0.6 * band.width());
        if is_snug && (places.len() == 1 || is_header) {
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
    let mut top = if is_apart(sheet, band(frame.y0, first.from), 2) { first.from } else { frame.y0 };
    let mut bottom = first.to;
    let mut areas = Vec::new();
    for wall in &walls {
        let gap = band(bottom, wall.from);
        if gap.height() > INSIDE_POINTS && (is_apart(sheet, gap, usize::MAX) || has_own_columns(sheet, gap, &walls)) {
            areas.push(band(top, bottom));
            top = wall.from;
        }
        bottom = bottom.max(wall.to);
    }
    areas.push(band(top, if is_apart(sheet, band(bottom, frame.y1), 3) { bottom } else { frame.y1 }));
    let region = |bounds: Rect| Region { bounds, phrases: sheet.phrases_in(bounds).collect(), boxed: true };
    areas.into_iter().map(region).collect()
}

/// Whether `band` has rows of more cells than the walls above it make, as the items in an invoice's frame do.
fn has_own_columns(sheet: &Sheet, band: Rect, walls: &[Ruling]) -> bool {
    let columns_above = 1 + walls.iter().filter(|wall| (wall.to - band.y0).abs() < REACH_POINTS).count();
    let places: Vec<Place> = sheet.phrases_in(band).map(|index| sheet.phrases[index].place).collect();
    places.chunk_by(|left, right| left.x1 < right.x0).filter(|row| row.len() > columns_above.max(3)).count() >= 2
}

/// Whether the text in `band` is a title, a note or at least `lines` lines with one phrase each.
fn is_apart(sheet: &Sheet, band: Rect, lines: usize) -> bool {
    let phrases: Vec<_> = sheet.phrases_in(band).map(|index| &sheet.phrases[index]).collect();
    let Some(first) = phrases.first() else { return false };
    let text = sheet.spell(first);
    let side_by_side = phrases.windows(2).filter(|pair| pair[0].place.overlap(pair[1].place) < 0.0).count();
    title_of(&text).is_some()
        || (lines < usize::MAX && side_by_side == 0 && (is_note(&text) || is_unit_line(&text)))
        || (phrases.len() >= lines && side_by_side * 3 < phrases.len())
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
