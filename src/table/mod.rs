//! Rules and words to cells.
//!
//! Two searches propose regions: [`lattice`] where rules cross, and [`alignment`] where phrases line up. Each
//! region then takes the same path, on which rules, shading, white space and wording are all evidence for one
//! grid: a [`Draft`] of its text gets [`columns`], a [`header`], [`rows`] and [`spans`]. It is kept if it is
//! [`plausible`] as a table, and its [`cells`] are written.
//!
//! Distances are in ems of the text at hand unless a name says otherwise.

mod alignment;
mod bands;
mod cells;
mod channels;
mod charts;
mod columns;
mod draft;
mod grid;
mod header;
mod lattice;
mod lookalikes;
mod model;
mod plausible;
mod rows;
mod seams;
mod spans;
mod sweeps;
mod tracks;
mod widening;
mod wrapping;

use draft::Draft;
pub use model::{Cell, Table};
use plausible::Verdict;

use crate::Result;
use crate::geometry::Rect;
use crate::layout::{Item, Phrase, Sheet};
use crate::limits::{CELLS, COLUMNS, TABLE_REGIONS};

/// The end of a table on the page before has fewer rows of text than this above it.
const REMNANT_ROWS: usize = 8;

/// A table, and where it stands among the lines of its sheet.
pub struct Found {
    pub table: Table,
    pub item: Item,
}

/// Part of a sheet that may be a table.
struct Region {
    bounds: Rect,
    /// Indices into [`Sheet::phrases`].
    phrases: Vec<usize>,
    /// Whether crossing rules mark it out.
    boxed: bool,
}

/// Appends the tables of `sheet` to `found`, and marks their phrases as taken. Cells may hold turned text, which
/// is taken from the `others`.
pub fn find(sheet: &mut Sheet, others: &mut [Sheet], found: &mut Vec<Found>) -> Result<()> {
    let lattices = lattice::regions(sheet)?;
    read_all(sheet, others, lattices, found)?;
    read_all(sheet, others, alignment::regions(sheet), found)
}

fn read_all(sheet: &mut Sheet, others: &mut [Sheet], regions: Vec<Region>, found: &mut Vec<Found>) -> Result<()> {
    TABLE_REGIONS.check(regions.len())?;
    regions.into_iter().try_for_each(|region| read(sheet, others, region, found))
}

fn read(sheet: &mut Sheet, others: &mut [Sheet], mut region: Region, found: &mut Vec<Found>) -> Result<()> {
    region.phrases.retain(|&index| !sheet.phrases[index].taken);
    let turned = turned_phrases(sheet, others, region.bounds);
    if region.phrases.len() < 2.max(turned.len()) {
        return Ok(());
    }
    let adopted: Vec<Phrase> = turned
        .iter()
        .map(|&(other, index, bbox)| sheet.adopt(&others[other], &others[other].phrases[index], bbox))
        .collect();
    let own = || region.phrases.iter().map(|&index| &sheet.phrases[index]);

    let mut draft = Draft::new(sheet, own().chain(&adopted), &region);
    draft.ignore_rules_of(found);
    seams::open(&mut draft);
    columns::assign(&mut draft);
    if draft.columns.len() < 2 {
        return Ok(());
    }
    COLUMNS.check(draft.columns.len())?;
    let earlier_cells: usize = found.iter().map(|found| found.table.cells.len()).sum();
    CELLS.check(earlier_cells + draft.lines.len() * draft.columns.len())?;
    bands::assign(&mut draft);
    header::measure(&mut draft);
    sweeps::assign(&mut draft);
    rows::assign(&mut draft);
    let verdict = plausible::judge(&draft);
    let is_first = rows_above(sheet, region.bounds) < REMNANT_ROWS
        && found.iter().all(|earlier| earlier.item.bbox.y0 >= region.bounds.y0);
    if verdict == Verdict::Text || (verdict == Verdict::Remnant && !is_first) {
        return Ok(());
    }
    widening::apply(&mut draft);
    let grid = spans::merge(&draft);
    let Some(mut table) = cells::write(&draft, &grid) else { return Ok(()) };
    table.is_remnant = verdict == Verdict::Remnant || table.row_count == 1;

    let first = &sheet.phrases[region.phrases[0]];
    let painted = own().map(|phrase| phrase.painted.start).min().unwrap_or(0);
    found.push(Found { table, item: Item { bbox: region.bounds, painted, zone: first.zone } });
    region.phrases.iter().for_each(|&index| sheet.phrases[index].taken = true);
    turned.iter().for_each(|&(other, index, _)| others[other].phrases[index].taken = true);
    Ok(())
}

/// The phrases of other sheets that stand in `bounds`: the sheet, the phrase, and its box in the frame of `sheet`.
fn turned_phrases(sheet: &Sheet, others: &[Sheet], bounds: Rect) -> Vec<(usize, usize, Rect)> {
    let mut turned = Vec::new();
    for (number, other) in others.iter().enumerate() {
        let inwards = other.direction.frame_to_page().then(sheet.direction.page_to_frame());
        let outwards = sheet.direction.frame_to_page().then(other.direction.page_to_frame());
        for index in other.phrases_in(outwards.bounds(bounds)) {
            let bbox = inwards.bounds(other.phrases[index].place.bbox());
            if !other.phrases[index].taken && bounds.contains(bbox.center()) {
                turned.push((number, index, bbox));
            }
        }
    }
    turned
}

fn rows_above(sheet: &Sheet, bounds: Rect) -> usize {
    sheet.rows.partition_point(|row| row.baseline < bounds.y0)
}
