//! What a font's name and descriptor say about it.

use std::sync::OnceLock;

use super::program::Program;
use super::reader::{Reader, Salvaged};
use super::standard::Standard;
use super::symbols::{Symbols, has_part, is_icon_font};
use crate::Result;
use crate::pdf::{Dictionary, Document, Object, Resolved};

const FIXED_PITCH_FLAG: u32 = 1;
const ITALIC_FLAG: u32 = 1 << 6;
const FORCE_BOLD_FLAG: u32 = 1 << 18;

/// Parts of names, with the abbreviations of URW, Linotype and TeX.
const BOLD_NAMES: [&str; 11] =
    ["bold", "black", "heavy", "demi", "-medi", "-bd", "cmbx", "cmb10", "cmssbx", "sfbx", "sfsx"];
const ITALIC_NAMES: [&str; 7] = ["ital", "obli", "-obl", "-it", "cmti", "cmsl", "sfti"];
const MONOSPACE_NAMES: [&str; 9] =
    ["courier", "mono", "consol", "typewriter", "menlo", "monaco", "nimbusmon", "cmtt", "sftt"];

/// The typefaces whose glyphs are known by their numbers or places.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) enum Family {
    Calibri,
    CambriaMath,
    /// TeX's font for the euro sign, which has it in the place of `e`.
    Eurosym,
    #[default]
    Other,
}

#[derive(Default)]
pub(super) struct Descriptor {
    pub bold: bool,
    pub italic: bool,
    pub monospace: bool,
    pub typeface: u8,
    pub missing_width: f32,
    /// The standard font that has the same widths.
    pub standard: Option<Standard>,
    pub symbols: Option<Symbols>,
    /// Whether all its glyphs are pictures, so that one with no character is no loss of text.
    pub has_only_icons: bool,
    pub family: Family,
    file: Option<Object>,
    program: OnceLock<Salvaged<Program>>,
}

impl Descriptor {
    pub fn read(font: &Dictionary, reader: Reader) -> Result<Self> {
        let empty = Dictionary::default();
        let descriptor = reader.get(font, b"FontDescriptor")?;
        let dict = descriptor.as_ref().and_then(Resolved::dict).unwrap_or(&empty);
        let mut name = reader.name(font, b"BaseFont")?;
        if name.is_empty() {
            name = reader.name(dict, b"FontName")?;
        }
        let name = plain_name(&name);
        let flags = reader.number(dict, b"Flags")?.unwrap_or(0.0) as u32;
        let bold = has_part(&name, BOLD_NAMES) && !name.contains("-medium")
            || flags & FORCE_BOLD_FLAG != 0
            || reader.number(dict, b"FontWeight")?.is_some_and(|weight| weight >= 600.0);
        let italic = has_part(&name, ITALIC_NAMES) || flags & ITALIC_FLAG != 0;
        let file = [&b"FontFile"[..], b"FontFile2", b"FontFile3"].iter().find_map(|key| dict.get(key));
        let symbols = Symbols::named(&name);
        Ok(Self {
            bold,
            italic,
            monospace: has_part(&name, MONOSPACE_NAMES) && !name.contains("monotype") || flags & FIXED_PITCH_FLAG != 0,
            typeface: typeface(&name),
            missing_width: reader.number(dict, b"MissingWidth")?.unwrap_or(0.0),
            standard: Standard::named(&name, bold, italic),
            symbols,
            has_only_icons: symbols.map_or_else(|| is_icon_font(&name), |symbols| symbols != Symbols::Symbol),
            family: match &name {
                name if name.starts_with("calibri") => Family::Calibri,
                name if name.starts_with("cambriamath") => Family::CambriaMath,
                name if ["feym", "feyb"].iter().any(|start| name.trim_start_matches("tex-").starts_with(start)) => {
                    Family::Eurosym
                }
                _ => Family::Other,
            },
            file: file.filter(|file| file.as_reference().is_some()).cloned(),
            program: OnceLock::new(),
        })
    }

    /// The embedded font program, opened now if it has not been. A font with none has an empty one.
    pub fn program(&self, reader: Reader) -> Result<&Program> {
        reader.once(&self.program, |reader| match &self.file {
            Some(file) => Program::parse(&reader.data(file, Document::decode)?.bytes, reader.allowance),
            None => Ok(Program::default()),
        })
    }

    pub fn is_embedded(&self) -> bool {
        self.file.is_some()
    }

    pub fn size(&self) -> usize {
        self.program.get().map_or(0, |program| program.parts().0.size())
    }
}

/// A hash of the first letters of `name`, which a family's weights and styles share.
fn typeface(name: &str) -> u8 {
    name.bytes().take(5).fold(0, |hash: u8, byte| hash.wrapping_mul(31).wrapping_add(byte))
}

/// A font's name in lower case, without spaces or the tag of a subset.
fn plain_name(name: &[u8]) -> String {
    let name = if name.get(6) == Some(&b'+') { &name[7..] } else { name };
    name.iter().filter(|byte| byte.is_ascii_graphic()).map(|byte| char::from(byte.to_ascii_lowercase())).collect()
}
