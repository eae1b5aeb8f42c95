//! Composite fonts, whose codes select character identifiers (CIDs) through a CMap.

use std::sync::OnceLock;

use lopdf::{Dictionary, Object};

use super::cmap::CMap;
use super::codespace::{Code, Codespace};
use super::descriptor::Descriptor;
use super::encoding::BaseEncoding;
use super::predefined::{Collection, Predefined};
use super::ranges::RangeMap;
use super::reader::{Reader, float, items, read_once};
use crate::Result;
use crate::limits::WIDTH_RANGES;
use crate::pdf::{Resolved, lookup};

#[derive(Default)]
pub(super) struct Composite {
    encoding: CMap,
    base: Option<&'static Predefined>,
    collection: Option<&'static Collection>,
    /// In thousandths of the font size, along the direction of writing.
    advances: RangeMap<f32>,
    default_advance: f32,
    /// The stream of glyph numbers by CID, unless the two are the same.
    glyph_map: Option<Object>,
    glyph_numbers: OnceLock<Vec<u8>>,
    /// Whether ToUnicode names an identity map, which claims that the codes are Unicode.
    claims_unicode: bool,
}

/// The CIDFont of `font`, if it is a composite one.
pub(super) fn descendant<'d>(font: &'d Dictionary, reader: Reader) -> Result<Option<Resolved<'d>>> {
    let Some(fonts) = reader.get(font, b"DescendantFonts")? else {
        return Ok((reader.name(font, b"Subtype")? == b"Type0").then_some(Resolved::Direct(&Object::Null)));
    };
    Ok(Some(match (&fonts, items(Some(&fonts)).first()) {
        (_, None) => fonts,
        (Resolved::Direct(array), Some(_)) => reader.resolve(&items(Some(array))[0])?,
        (Resolved::Indirect(id, _), Some(first)) => match reader.resolve(first)? {
            Resolved::Direct(object) => Resolved::Indirect(*id, object.clone().into()),
            Resolved::Indirect(id, object) => Resolved::Indirect(id, object),
        },
    }))
}

/// Whether `font` names, in GBK, one of the Chinese fonts of Windows. Some Chinese producers declare these as simple
/// fonts and show GBK in them all the same.
pub(super) fn is_gbk(font: &Dictionary, reader: Reader) -> Result<bool> {
    // 宋体, 黑体, 楷体, 仿宋, 新宋 and 隶书.
    const FAMILIES: [u32; 6] = [0xcbce_cce5, 0xbada_cce5, 0xbfac_cce5, 0xb7c2_cbce, 0xd0c2_cbce, 0xc1a5_cae9];
    let name = reader.name(font, b"BaseFont")?;
    Ok(name.first_chunk().is_some_and(|&start| FAMILIES.contains(&u32::from_be_bytes(start))))
}

impl Composite {
    /// A font of GBK codes whose ASCII is half as wide as the rest.
    pub fn gbk() -> Self {
        let mut advances = RangeMap::default();
        advances.push(814, 907, 500.0);
        advances.push(7716, 7716, 500.0);
        advances.finish();
        let (base, collection) = (Predefined::named(b"GBK-EUC-H"), Collection::named(b"GB1"));
        Self { base, collection, advances, default_advance: 1000.0, ..Self::default() }
    }

    pub fn read(font: &Dictionary, descendant: &Dictionary, reader: Reader) -> Result<Self> {
        let mut encoding = CMap::read(font, b"Encoding", reader)?;
        if !font.has(b"Encoding") {
            encoding.base = b"Identity-H".into();
        }
        encoding.is_vertical |= encoding.base == b"V" || encoding.base.ends_with(b"-V");
        let base = Predefined::named(&encoding.base);
        let (advances, default_advance) = if encoding.is_vertical {
            let default = reader.get(descendant, b"DW2")?;
            let default = items(default.as_deref()).get(1).and_then(float);
            (read_advances(descendant, b"W2", 3, reader)?, default.unwrap_or(1000.0))
        } else {
            (read_advances(descendant, b"W", 1, reader)?, reader.number(descendant, b"DW")?.unwrap_or(1000.0))
        };
        let system = reader.get(descendant, b"CIDSystemInfo")?;
        let ordering = system.as_ref().and_then(Resolved::dict).map(|system| reader.name(system, b"Ordering"));
        let ordering = ordering.transpose()?.unwrap_or_default();
        Ok(Self {
            encoding,
            base,
            collection: Collection::named(base.map_or(&ordering, |base| base.ordering)),
            advances,
            default_advance,
            glyph_map: lookup(descendant, b"CIDToGIDMap").filter(|map| matches!(map, Object::Reference(_))).cloned(),
            glyph_numbers: OnceLock::new(),
            claims_unicode: reader.name(font, b"ToUnicode")?.starts_with(b"Identity"),
        })
    }

    pub fn is_vertical(&self) -> bool {
        self.encoding.is_vertical
    }

    pub fn codespace(&self) -> Codespace {
        let inherited = self.base.into_iter().flat_map(Predefined::codespace);
        Codespace::new(self.encoding.codespace.iter().copied().chain(inherited).collect())
    }

    pub fn advance(&self, code: Code) -> f32 {
        let listed = self.cid(code).and_then(|cid| self.advances.get(cid));
        let advance = listed.map_or(self.default_advance, |(advance, _)| advance) / 1000.0;
        if self.is_vertical() { advance.abs() } else { advance }
    }

    /// The text of a code that ToUnicode does not explain.
    pub fn text(&self, code: Code, descriptor: &Descriptor, reader: Reader) -> Result<Option<String>> {
        if let Some(text) = self.as_unicode(code) {
            return Ok(Some(text));
        }
        let Some(cid) = self.cid(code) else { return Ok(None) };
        if let Some(text) = self.collection.and_then(|collection| collection.text(cid)) {
            return Ok(Some(text.into()));
        }
        let glyph = self.glyph(cid, reader)?;
        let text = descriptor.program(reader)?.text(glyph, descriptor.symbols);
        let claimed = || char::from_u32(code.value).filter(|_| self.claims_unicode);
        let usual = || self.by_usual_order(glyph, descriptor).or_else(|| descriptor.symbols?.glyph(glyph));
        Ok(text.or_else(|| claimed().or_else(usual).map(String::from)))
    }

    pub fn size(&self) -> usize {
        size_of::<Self>() + self.encoding.size() + self.advances.size() + self.glyph_numbers.get().map_or(0, Vec::len)
    }

    fn cid(&self, code: Code) -> Option<u32> {
        let is_identity = self.encoding.base.starts_with(b"Identity");
        self.encoding.cid(code.value).or_else(|| match self.base {
            Some(base) => base.cid(code),
            None => is_identity.then_some(code.value),
        })
    }

    /// The codes of the `Uni…-UCS2` and `Uni…-UTF16` CMaps are the text itself, but for those of private use.
    fn as_unicode(&self, code: Code) -> Option<String> {
        let units = [(code.value >> 16) as u16, code.value as u16];
        let is_unicode = self.encoding.base.starts_with(b"Uni")
            && self.encoding.cid(code.value).is_none()
            && !(0xe000..0xf900).contains(&code.value);
        is_unicode.then(|| String::from_utf16(&units[usize::from(code.length <= 2)..]).ok())?
    }

    fn glyph(&self, cid: u32, reader: Reader) -> Result<u32> {
        let Some(map) = &self.glyph_map else { return Ok(cid) };
        let numbers = read_once(&self.glyph_numbers, || Ok(std::mem::take(&mut reader.data(map)?.bytes)))?;
        let listed = numbers.as_chunks().0.get(cid as usize).map(|&number| u16::from_be_bytes(number).into());
        Ok(listed.unwrap_or(if numbers.is_empty() { cid } else { 0 }))
    }

    /// Arial, Times New Roman and their kin share an order of glyphs. An embedded subset may have been renumbered, so
    /// there the order is believed only if every width bears it out, which a monospaced font's cannot.
    fn by_usual_order(&self, glyph: u32, descriptor: &Descriptor) -> Option<char> {
        let (found, standard) = (usual_character(glyph)?, descriptor.standard.filter(|font| font.is_latin())?);
        let listed = (3..=97).filter_map(|glyph| Some((usual_character(glyph)?, self.advances.get(glyph)?.0)));
        let mut listed = listed.filter(|&(_, width)| width > 0.0).peekable();
        let agrees = |(character, width): (char, f32)| {
            standard.width(character).is_some_and(|known| (known - width).abs() < 2.0)
        };
        let is_borne_out =
            standard.is_proportional() && self.glyph_map.is_none() && listed.peek().is_some() && listed.all(agrees);
        (is_borne_out || !descriptor.is_embedded()).then_some(found)
    }
}

/// The order is that of MacRoman from glyph 3, without its delete and its no-break space.
fn usual_character(glyph: u32) -> Option<char> {
    let skipped = match glyph {
        3..=97 => 29,
        98..=171 => 30,
        172..=184 => 31,
        _ => return None,
    };
    BaseEncoding::MacRoman.character(glyph as u8 + skipped)
}

/// Reads a `W` or `W2` array, which has `stride` numbers for each glyph, the advance first.
fn read_advances(font: &Dictionary, key: &[u8], stride: usize, reader: Reader) -> Result<RangeMap<f32>> {
    let mut advances = RangeMap::default();
    let array = reader.get(font, key)?;
    let mut rest = items(array.as_deref());
    while let [first, second, after @ ..] = rest {
        let Some(first) = reader.float(first)? else { break };
        let second = reader.resolve(second)?;
        if let Object::Array(list) = &*second {
            WIDTH_RANGES.check(advances.len() + list.len() / stride)?;
            for (cid, advance) in (first as u32..=u32::MAX).zip(list.iter().step_by(stride)) {
                advances.push(cid, cid, reader.float(advance)?.unwrap_or(0.0));
            }
            rest = after;
        } else {
            let (Some(last), Some((numbers, after))) = (float(&second), after.split_at_checked(stride)) else { break };
            WIDTH_RANGES.check(advances.len() + 1)?;
            advances.push(first as u32, last as u32, reader.float(&numbers[0])?.unwrap_or(0.0));
            rest = after;
        }
    }
    reader.allowance.take(advances.size())?;
    advances.finish();
    Ok(advances)
}
