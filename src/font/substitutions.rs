//! The glyphs that an OpenType font puts in the place of others: ligatures, and variants such as tabular digits.

use read_fonts::tables::gsub::{Gsub, LigatureSubst, SingleSubst, SubstitutionSubtables};

/// More steps than the table of a text font takes. A crafted one can name the same subtable millions of times.
const STEPS: usize = 1 << 16;
const LONGEST_LIGATURE: usize = 8;

/// Calls `each` with a glyph and the glyphs that it replaces, in the order in which the font applies them.
pub(super) fn visit(table: &Gsub, each: impl FnMut(u32, &[u32])) {
    Visitor { steps: STEPS, each }.table(table);
}

struct Visitor<F> {
    steps: usize,
    each: F,
}

/// Each method stops at what cannot be read.
impl<F: FnMut(u32, &[u32])> Visitor<F> {
    fn step(&mut self) -> Option<()> {
        self.steps = self.steps.checked_sub(1)?;
        Some(())
    }

    fn table(&mut self, table: &Gsub) -> Option<()> {
        for lookup in table.original_lookup_list()?.ok()?.lookups().iter() {
            self.step()?;
            match lookup.ok()?.subtables().ok()? {
                SubstitutionSubtables::Single(all) => all.iter().try_for_each(|one| self.variants(&one.ok()?))?,
                SubstitutionSubtables::Ligature(all) => all.iter().try_for_each(|one| self.ligatures(&one.ok()?))?,
                _ => {}
            }
        }
        Some(())
    }

    fn variants(&mut self, table: &SingleSubst) -> Option<()> {
        self.step()?;
        match table {
            SingleSubst::Format1(table) => table.coverage().ok()?.iter().try_for_each(|glyph| {
                let variant = (glyph.to_u32() as u16).wrapping_add_signed(table.delta_glyph_id());
                (self.each)(variant.into(), &[glyph.to_u32()]);
                self.step()
            }),
            SingleSubst::Format2(table) => {
                table.coverage().ok()?.iter().zip(table.substitute_glyph_ids()).try_for_each(|(glyph, variant)| {
                    (self.each)(variant.get().to_u32(), &[glyph.to_u32()]);
                    self.step()
                })
            }
            _ => Some(()),
        }
    }

    fn ligatures(&mut self, table: &LigatureSubst) -> Option<()> {
        self.step()?;
        let LigatureSubst::Format1(table) = table else { return Some(()) };
        for (first, set) in table.coverage().ok()?.iter().zip(table.ligature_sets().iter()) {
            self.step()?;
            for ligature in set.ok()?.ligatures().iter() {
                self.step()?;
                let ligature = ligature.ok()?;
                if let others = ligature.component_glyph_ids()
                    && others.len() < LONGEST_LIGATURE
                {
                    let others = others.iter().map(|glyph| glyph.get().to_u32());
                    let parts: Vec<u32> = [first.to_u32()].into_iter().chain(others).collect();
                    (self.each)(ligature.ligature_glyph().to_u32(), &parts);
                }
            }
        }
        Some(())
    }
}
