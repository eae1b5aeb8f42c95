//! The encoding of a simple font: a named base, and glyph names for the codes that differ from it.

use std::ops::Range;

use super::character_sets::{MAC_EXPERT, MAC_ROMAN, STANDARD, WIN_ANSI};
use super::glyph_names::NAME_BYTES;
use super::reader::{Reader, is_array};
use crate::Result;
use crate::pdf::{Dictionary, Object, is_garbled, items};

/// Twice what it takes to give every code a number and a name.
const DIFFERENCES: usize = 1024;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) enum BaseEncoding {
    #[default]
    Standard,
    WinAnsi,
    MacRoman,
    MacExpert,
}

impl BaseEncoding {
    fn named(name: &[u8], reader: Reader) -> Option<Self> {
        const ALL: [(&[u8], BaseEncoding); 4] = [
            (b"WinAnsiEncoding", BaseEncoding::WinAnsi),
            (b"MacRomanEncoding", BaseEncoding::MacRoman),
            (b"StandardEncoding", BaseEncoding::Standard),
            (b"MacExpertEncoding", BaseEncoding::MacExpert),
        ];
        let &(known, encoding) = ALL.iter().find(|(known, _)| *known == name || is_garbled(name, known))?;
        if known != name {
            reader.lose("the name of its encoding is garbled");
        }
        Some(encoding)
    }

    pub fn character(self, code: u8) -> Option<char> {
        match (self, code) {
            (_, b'\t' | b'\n' | b'\r') => Some(' '),
            (_, ..b' ') => None,
            // The table has rare look-alikes for these three.
            (Self::Standard, 0xa4) => Some('⁄'),
            (Self::Standard, 0xb4) => Some('·'),
            (Self::Standard, 0xc5) => Some('¯'),
            (Self::Standard, _) => STANDARD[usize::from(code)],
            // The specification shows each unused code as a bullet.
            (Self::WinAnsi, _) => Some(WIN_ANSI[usize::from(code)].filter(|c| !c.is_control()).unwrap_or('•')),
            (Self::MacRoman, _) => MAC_ROMAN[usize::from(code)],
            (Self::MacExpert, _) => MAC_EXPERT[usize::from(code)],
        }
    }
}

#[derive(Default)]
pub(super) struct Encoding {
    pub base: Option<BaseEncoding>,
    pub is_lost: bool,
    /// For each code, where its name is in `names`. Empty if no code has one.
    differences: Vec<Range<u16>>,
    names: Vec<u8>,
}

impl Encoding {
    pub fn read(font: &Dictionary, reader: Reader) -> Result<Self> {
        let mut encoding = Self::default();
        let is_encoding = |value: &Object| matches!(value, Object::Name(_) | Object::Dictionary(_));
        match reader.essential(font, b"Encoding", is_encoding)?.as_deref() {
            Some(Object::Name(name)) => encoding.base = BaseEncoding::named(name, reader),
            Some(Object::Dictionary(dict)) => {
                encoding.base = BaseEncoding::named(&reader.name(dict, b"BaseEncoding")?, reader);
                let mut code = 0_i64;
                let differences = reader.essential(dict, b"Differences", is_array)?;
                for item in items(differences.as_deref()).iter().take(DIFFERENCES) {
                    match &*reader.resolve(item)? {
                        Object::Name(name) => {
                            encoding.set_name(code, name);
                            code = code.saturating_add(1);
                        }
                        other => code = other.as_float().map_or(code, |first| first as i64),
                    }
                }
            }
            _ => encoding.is_lost = matches!(font.get(b"Encoding"), Some(Object::Reference(_))),
        }
        Ok(encoding)
    }

    pub fn set_name(&mut self, code: i64, name: &[u8]) {
        let (Ok(code), Ok(end)) = (u8::try_from(code), u16::try_from(self.names.len() + name.len())) else { return };
        if name.len() <= NAME_BYTES && name != b".notdef" {
            self.differences.resize(256, 0..0);
            self.differences[usize::from(code)] = self.names.len() as u16..end;
            self.names.extend_from_slice(name);
        }
    }

    pub fn name(&self, code: u8) -> Option<&[u8]> {
        let place = self.differences.get(usize::from(code)).filter(|place| !place.is_empty())?;
        Some(&self.names[place.start.into()..place.end.into()])
    }

    pub fn size(&self) -> usize {
        size_of_val(&*self.differences) + self.names.len()
    }
}
