//! The rules and shading in a region.

use std::ops::Range;

use super::region::Region;
use crate::geometry::{Matrix, Rect};
use crate::layout::{Ruling, Sheet, across};

/// How far outside a region's bounds a rule may lie and still be its border, in points.
const BORDER_POINTS: f32 = 3.0;
/// How far from a region shading may be and still matter, in points.
const NEAR_POINTS: f32 = 20.0;

pub struct Graphics<'s> {
    pub to_page: Matrix,
    pub bounds: Rect,
    /// Whether crossing rules mark the region out.
    pub boxed: bool,
    /// The horizontal rules, and the vertical ones.
    pub rules: Vec<Ruling>,
    pub walls: Vec<Ruling>,
    /// The horizontal rules, and the edges of shading that do the work of one. From top to bottom.
    pub dividers: Vec<Ruling>,
    pub shades: Vec<Rect>,
    /// The curves and slanted lines of the whole sheet.
    pub drawings: &'s [Rect],
}

impl<'s> Graphics<'s> {
    /// The rules of `other_tables` that lie inside the region are not its own.
    pub fn of(sheet: &'s Sheet, region: &Region, other_tables: &[Rect]) -> Self {
        let (bounds @ Rect { x0, y0, x1, y1 }, rulings) = (region.bounds, &sheet.rulings);
        let mut rules: Vec<Ruling> = passing(&rulings.horizontal, y0..y1, x0..x1).collect();
        let mut walls: Vec<Ruling> = passing(&rulings.vertical, x0..x1, y0..y1).collect();
        for inner in other_tables.iter().map(|table| table.grown(1.0)).filter(|&inner| bounds.encloses(inner)) {
            rules.retain(|rule| !inner.encloses(Rect::new(rule.from, rule.at, rule.to, rule.at)));
            walls.retain(|wall| !inner.encloses(Rect::new(wall.at, wall.from, wall.at, wall.to)));
        }
        // A highlight behind a few words divides nothing, and neither does shading where rules do the work.
        let is_well_ruled = region.boxed && rules.len() > 4;
        let edges = passing(&rulings.shade_edges, y0..y1, x0..x1);
        let edges = edges.filter(|edge| !is_well_ruled && edge.overlap(x0, x1) > 0.5 * bounds.width());
        let mut dividers: Vec<Ruling> = rules.iter().copied().chain(edges).collect();
        dividers.sort_by(|a, b| a.at.total_cmp(&b.at));
        let shades = rulings.shades.iter().copied().filter(|shade| shade.meets(bounds.grown(NEAR_POINTS))).collect();
        let (to_page, drawings) = (sheet.to_page(), &rulings.drawings);
        Self { to_page, bounds, boxed: region.boxed, rules, walls, dividers, shades, drawings }
    }
}

/// The rulings whose position is in `at`, borders included, and that run along part of `along`.
fn passing(rulings: &[Ruling], at: Range<f32>, along: Range<f32>) -> impl Iterator<Item = Ruling> {
    let near = across(rulings, at.start - BORDER_POINTS..at.end + BORDER_POINTS);
    near.iter().copied().filter(move |ruling| ruling.overlap(along.start, along.end) > BORDER_POINTS)
}
