//! Rules and words to cells.
//!
//! Two searches propose a [`region`]: where rules cross, and where phrases line up. Each region then takes the same
//! steps, and each step returns what it found:
//!
//! ```text
//! Date    Item        Amount     a fragment is one line of one cell; `columns` gives it its column
//! ──────────────────────────     a divider is a rule or an edge of shading; `header` ends here
//! 1 Mar   Rent for     12.50  ╮
//!         the annex           ╯  `rows` makes one row of these two lines
//! 2 Mar   Water         7.25     the lines between two dividers are a band
//! ```
//!
//! If the [`verdict`] is that it is a table, [`spans`] merges slots and [`cells`] writes them. Wherever there is a
//! choice, named signs are added up, with the [`weights`] of one table.
//!
//! Distances are in ems of the text at hand unless a name says otherwise.

mod bands;
mod cells;
mod charts;
mod columns;
mod continuation;
mod draft;
mod fragment;
mod graphics;
mod grid;
mod header;
mod lookalikes;
mod model;
mod painting;
mod region;
mod rows;
mod spans;
mod tracks;
mod turned;
mod typed_rules;
mod verdict;
mod weights;
mod widening;
mod wrapping;

use bands::Bands;
pub use continuation::{Ending, Surroundings};
use draft::Draft;
use fragment::Fragment;
use graphics::Graphics;
pub use model::{Breaks, Cell, Table};
use painting::Passes;
use region::Region;
use turned::Turned;
use verdict::DraftVerdict;

use crate::Result;
use crate::geometry::Rect;
use crate::layout::{Item, Sheet};
use crate::limits::{CELLS, COLUMNS, TABLE_REGIONS};

/// A table, and where it stands among the lines of its sheet.
pub struct Found {
    pub table: Table,
    pub item: Item,
    /// Its phrases, as indices into those of the sheet.
    phrases: Vec<usize>,
    turned: Vec<Turned>,
}

/// Appends the tables of `sheet` to `found`, and marks their phrases as taken. Cells may hold turned text, which
/// is taken from the `others`.
pub fn find(sheet: &mut Sheet, others: &mut [Sheet], breaks: Breaks, found: &mut Vec<Found>) -> Result<()> {
    let is_taken = sheet.phrases.iter().map(|phrase| phrase.taken).collect();
    let outcome = TableSearch { sheet, others, breaks, is_taken, found }.run();
    for Found { phrases, turned, .. } in found.iter() {
        phrases.iter().for_each(|&index| sheet.phrases[index].taken = true);
        turned.iter().for_each(|turned| others[turned.sheet].phrases[turned.phrase].taken = true);
    }
    outcome
}

struct TableSearch<'s> {
    sheet: &'s Sheet,
    others: &'s [Sheet],
    breaks: Breaks,
    /// For each phrase of the sheet, whether something has it already.
    is_taken: Vec<bool>,
    found: &'s mut Vec<Found>,
}

impl TableSearch<'_> {
    fn run(&mut self) -> Result<()> {
        region::ruled(self.sheet)?.into_iter().try_for_each(|region| self.add(region))?;
        let regions = region::aligned(self.sheet, &self.is_taken, self.breaks);
        TABLE_REGIONS.check(regions.len())?;
        regions.into_iter().try_for_each(|region| self.add(region))
    }

    fn add(&mut self, mut region: Region) -> Result<()> {
        let mut turned = turned::gather(self.sheet, self.others, &mut region);
        turned.retain(|own| self.found.iter().all(|earlier| !earlier.item.bbox.contains(own.bbox.center())));
        region.phrases.retain(|&index| !self.is_taken[index]);
        if region.phrases.len() < 2.max(turned.len()) {
            return Ok(());
        }
        // A table in a cell is read as that cell's text.
        let is_nested: Vec<bool> = self.found.iter().map(|inner| self.is_in_a_cell(inner, &region)).collect();
        for (inner, _) in self.found.iter().zip(&is_nested).filter(|&(_, &is_nested)| is_nested) {
            region.details.extend(&inner.phrases);
            region.phrases.extend(&inner.phrases);
        }
        region.details.sort_unstable();
        // Rows can only end a table, and a header alone can only begin one.
        let near = region.near(self.breaks, self.sheet);
        let is_wanted = |table: &Table| {
            let is_at_its_break = if table.header_rows == table.row_count { near.after } else { near.before };
            !table.is_remnant || is_at_its_break && (region.boxed || !region.is_in_a_paragraph(self.sheet))
        };
        let rules = typed_rules::within(&region, self.sheet, &self.is_taken);
        let Some(table) = self.read(&region, &turned, &rules)?.filter(is_wanted) else { return Ok(()) };
        region.phrases.extend(rules);

        let mut is_nested = is_nested.into_iter();
        self.found.retain(|_| is_nested.next() != Some(true));
        region.phrases.iter().for_each(|&index| self.is_taken[index] = true);
        let own = region.phrases.iter().map(|&index| &self.sheet.phrases[index]);
        let painted = own.map(|phrase| phrase.painted.start).min().unwrap_or(0);
        let item = Item { bbox: region.bounds, painted, zone: self.sheet.phrases[region.phrases[0]].zone };
        self.found.push(Found { table, item, phrases: region.phrases, turned });
        Ok(())
    }

    /// Whether `inner` is a small part of the ruled `outer`, with cells of `outer` beside it.
    fn is_in_a_cell(&self, inner: &Found, outer: &Region) -> bool {
        let bounds = inner.item.bbox;
        let is_beside = |&index: &usize| {
            let place = self.sheet.phrases[index].place;
            (bounds.y0 - place.size..bounds.y1 + place.size).contains(&place.middle())
                && (place.x1 < bounds.x0 || place.x0 > bounds.x1)
        };
        outer.boxed
            && outer.bounds.encloses(bounds)
            && bounds.area() * 3.0 < outer.bounds.area()
            && inner.turned.is_empty()
            && outer.phrases.iter().any(is_beside)
    }

    fn read(&self, region: &Region, turned: &[Turned], typed_rules: &[usize]) -> Result<Option<Table>> {
        let inner_tables: Vec<Rect> = self.found.iter().map(|found| found.item.bbox).collect();
        let graphics = Graphics::of(self.sheet, region, &inner_tables);
        let own = region
            .phrases
            .iter()
            .filter_map(|&index| Fragment::of(self.sheet, index, region.details.binary_search(&index).is_ok()));
        let fragments = fragment::in_lines(own.chain(turned.iter().filter_map(|turned| turned.fragment(self.others))));
        let (columns, fragments) = columns::find(fragments, &graphics, &typed_rules::breaks(typed_rules, self.sheet));
        if columns.len() < 2 {
            return Ok(None);
        }
        let draft = Draft::new(&graphics, &columns, &fragments);
        COLUMNS.check(columns.len())?;
        let earlier_cells: usize = self.found.iter().map(|found| found.table.cells.len()).sum();
        CELLS.check(earlier_cells + draft.lines.len() * columns.len())?;

        let bands = Bands::of(&draft);
        let header = header::find(&draft, &bands);
        let passes = Passes::of(&draft, header);
        let rows = rows::find(&draft, &bands, header, passes.as_ref());
        let verdict = verdict::judge(&draft, header, &rows);
        if verdict == DraftVerdict::Text {
            return Ok(None);
        }
        let widened = widening::widen(&draft, header, &rows);
        let draft = Draft::new(&graphics, &columns, &widened);
        let grid = spans::merge(&draft, header, &rows, passes.as_ref());
        let table = cells::write(&draft, header, &rows, &grid);
        Ok(table.map(|table| Table {
            is_remnant: verdict == DraftVerdict::Remnant || table.row_count == table.header_rows,
            ..table
        }))
    }
}
