//! Text that is turned in a table, as the headings of narrow columns are. It lies on another sheet.

use super::fragment::Fragment;
use super::region::Region;
use crate::geometry::Rect;
use crate::layout::{Place, Sheet};

/// How far above an unruled table its turned headings may end.
const REACH: f32 = 2.5;

/// A phrase of another sheet.
pub struct Turned {
    pub sheet: usize,
    pub phrase: usize,
    /// In the frame of the table's sheet.
    pub bbox: Rect,
}

/// The turned phrases of `region`. An unruled one grows upwards to hold those that head its columns.
pub fn gather(sheet: &Sheet, others: &[Sheet], region: &mut Region) -> Vec<Turned> {
    let Some(&first) = region.phrases.first().filter(|_| !others.is_empty()) else { return Vec::new() };
    if !region.boxed {
        let (bounds, size) = (region.bounds, sheet.phrases[first].place.size);
        let mut headings = within(sheet, others, Rect { y0: bounds.y0 - 12.0 * size, ..bounds });
        headings.retain(|heading| heading.bbox.y1 > bounds.y0 - REACH * size);
        if headings.len() > 1 {
            region.bounds.y0 = headings.iter().fold(bounds.y0, |top, heading| top.min(heading.bbox.y0));
            region.phrases.splice(..0, sheet.phrases_in(Rect { y1: bounds.y0, ..region.bounds }));
        }
    }
    within(sheet, others, region.bounds)
}

fn within(sheet: &Sheet, others: &[Sheet], bounds: Rect) -> Vec<Turned> {
    let mut turned = Vec::new();
    for (number, other) in others.iter().enumerate() {
        let inwards = other.direction.frame_to_page().then(sheet.direction.page_to_frame());
        let outwards = sheet.direction.frame_to_page().then(other.direction.page_to_frame());
        for phrase in other.phrases_in(outwards.bounds(bounds)).filter(|&phrase| !other.phrases[phrase].taken) {
            let bbox = inwards.bounds(other.phrases[phrase].place.bbox());
            turned.extend(bounds.contains(bbox.center()).then_some(Turned { sheet: number, phrase, bbox }));
        }
    }
    turned
}

impl Turned {
    /// It stands as an upright word would in the middle of its box.
    pub fn fragment<'s>(&self, others: &'s [Sheet]) -> Option<Fragment<'s>> {
        let fragment = Fragment::of(&others[self.sheet], self.phrase, false)?;
        let (bbox, size) = (self.bbox, fragment.place.size);
        let place = Place { x0: bbox.x0, x1: bbox.x1, baseline: bbox.center().y + 0.3 * size, size };
        Some(Fragment { place, is_turned: true, ..fragment })
    }
}
