//! Reads the colour spaces that a page's resources define.

use super::{PageResources, tint};
use crate::Result;
use crate::content::color::Space;
use crate::pdf::{Object, Resolved, one_or_many};

/// A palette of spot colours that are defined in a device space has three levels, and no valid space has more.
const DEEPEST: usize = 3;

impl Space {
    /// The space that needs no more than its `name`.
    pub fn named(name: &[u8]) -> Option<Self> {
        Some(match name {
            b"DeviceGray" | b"CalGray" => Self::Grey,
            b"DeviceRGB" | b"CalRGB" => Self::Rgb,
            b"DeviceCMYK" => Self::Cmyk,
            b"Lab" => Self::Lab,
            b"Pattern" => Self::Pattern,
            _ => return None,
        })
    }
}

impl PageResources<'_> {
    pub fn load_space(&mut self, definition: &Resolved) -> Result<Space> {
        self.space_within(definition, DEEPEST)
    }

    fn space_within(&mut self, definition: &Object, levels: usize) -> Result<Space> {
        let document = self.reader.document;
        let definition = document.resolve(definition)?;
        let ([family, parameters @ ..], 1..) = (one_or_many(&definition), levels) else { return Ok(Space::Unknown) };
        let family = document.resolve(family)?;
        Ok(match (family.as_name().unwrap_or_default(), parameters) {
            (b"ICCBased", [profile, ..]) => match document.resolve(profile)?.dict() {
                Some(profile) => Space::of_device(document.number(profile, b"N")?.unwrap_or(0.0) as usize),
                None => Space::Unknown,
            },
            (b"Indexed", [base, _, table, ..]) => {
                let base = self.space_within(base, levels - 1)?;
                self.indexed(base, &document.resolve(table)?)?
            }
            (b"Separation" | b"DeviceN", [names, alternate, function, ..]) => {
                let (names, function) = (document.resolve(names)?, document.resolve(function)?);
                let names = one_or_many(&names);
                let alternate = self.space_within(alternate, levels - 1)?;
                match tint::ends(document, &function, names.len(), self.allowance)? {
                    _ if names.iter().all(|name| name.as_name() == Some(b"None")) => Space::NoInk,
                    Some(ends) => {
                        let [none, full] = ends.map(|components| alternate.color(&components, &self.palettes));
                        Space::Tints { inks: names.len() as u8, none, full }
                    }
                    None => Space::Unknown,
                }
            }
            (name, _) => Space::named(name).unwrap_or(Space::Unknown),
        })
    }

    fn indexed(&mut self, base: Space, table: &Resolved) -> Result<Space> {
        // The bytes of a Lab colour are in ranges of its own.
        let (Ok(number), false) = (u16::try_from(self.palettes.len()), base == Space::Lab) else {
            return Ok(Space::Unknown);
        };
        let mut data = Vec::new();
        if table.as_stream().is_some() {
            self.reader.document.decode(table, &mut data, self.allowance)?;
        }
        let color = |bytes: &[u8]| {
            let components: Vec<f64> = bytes.iter().map(|&byte| f64::from(byte) / 255.0).collect();
            base.color(&components, &self.palettes)
        };
        let entries = table.as_string().unwrap_or(&data).chunks_exact(base.components().max(1));
        let palette: Vec<_> = entries.take(256).map(color).collect();
        self.allowance.give_back(data.capacity());
        self.allowance.take(size_of_val(&*palette))?;
        self.palettes.push(palette);
        Ok(Space::Indexed(number))
    }
}
