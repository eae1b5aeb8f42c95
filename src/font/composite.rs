//! Composite fonts, whose codes select character identifiers (CIDs) through a CMap.

use std::sync::OnceLock;

use super::clean::is_private_use;
use super::cmap::CMap;
use super::codespace::{Code, Codespace};
use super::descriptor::Descriptor;
use super::glyph_order;
use super::predefined::{Collection, Predefined};
use super::reader::{Reader, Salvaged};
use super::standard::{AVERAGE_WIDTH, Standard};
use super::unicode_form::UnicodeForm;
use super::widths::Widths;
use crate::Result;
use crate::pdf::{Dictionary, Document, Object, Resolved, items};

#[derive(Default)]
pub(super) struct Composite {
    encoding: CMap,
    base: Option<&'static Predefined>,
    collection: Option<&'static Collection>,
    /// How the codes spell their text, if they are Unicode.
    form: Option<UnicodeForm>,
    advances: Widths,
    /// `None` if the font is damaged, since the usual default is twice the width of a letter.
    default_advance: Option<f32>,
    /// The stream of glyph numbers by CID, unless the two are the same.
    glyph_map: Option<Object>,
    glyph_numbers: OnceLock<Salvaged<Vec<u8>>>,
    /// Whether ToUnicode names an identity map, which claims that the codes are Unicode.
    claims_unicode: bool,
}

/// The CIDFont of `font`, if it is a composite one.
pub(super) fn descendant<'d>(font: &'d Dictionary, reader: Reader) -> Result<Option<Resolved<'d>>> {
    let fonts = match reader.get(font, b"DescendantFonts")? {
        Some(fonts) => fonts,
        None if reader.name(font, b"Subtype")? == b"Type0" => Resolved::Direct(&Object::Null),
        None => return Ok(None),
    };
    let descendant = match (&fonts, items(Some(&fonts)).first()) {
        (_, None) => fonts,
        (Resolved::Direct(array), Some(_)) => reader.resolve(&items(Some(array))[0])?,
        (Resolved::Indirect(id, _), Some(first)) => match reader.resolve(first)? {
            Resolved::Direct(object) => Resolved::Indirect(*id, object.clone().into()),
            Resolved::Indirect(id, object) => Resolved::Indirect(id, object),
        },
    };
    if descendant.dict().is_none() {
        reader.lose("its descendant font is missing");
    }
    Ok(Some(descendant))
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
        let advances = Widths::uniform(&[(814, 907), (7716, 7716)], 500.0);
        let (base, collection) = (Predefined::named(b"GBK-EUC-H"), Collection::named(b"GB1"));
        Self { base, collection, advances, default_advance: Some(1000.0), ..Self::default() }
    }

    pub fn read(font: &Dictionary, descendant: &Dictionary, reader: Reader) -> Result<Self> {
        let mut encoding = CMap::read(font, b"Encoding", reader)?;
        if !font.has(b"Encoding") {
            encoding.base = b"Identity-H".into();
        }
        encoding.is_vertical |= encoding.base == b"V" || encoding.base.ends_with(b"-V");
        let form = UnicodeForm::of_cmap(&encoding.base);
        let base = Predefined::named(&encoding.base).or_else(|| Predefined::in_utf16(&encoding.base));
        let (advances, default_advance) = if encoding.is_vertical {
            let default = reader.get(descendant, b"DW2")?;
            let default = items(default.as_deref()).get(1).and_then(Object::as_float);
            (Widths::read(descendant, b"W2", 3, reader)?, default.unwrap_or(1000.0))
        } else {
            (Widths::read(descendant, b"W", 1, reader)?, reader.number(descendant, b"DW")?.unwrap_or(1000.0))
        };
        let system = reader.get(descendant, b"CIDSystemInfo")?;
        let ordering = system.as_ref().and_then(Resolved::dict).map(|system| reader.name(system, b"Ordering"));
        let ordering = ordering.transpose()?.unwrap_or_default();
        Ok(Self {
            encoding,
            base,
            collection: Collection::named(base.map_or(&ordering, |base| base.ordering)),
            form,
            advances,
            default_advance: Some(default_advance).filter(|_| !reader.has_lost()),
            glyph_map: descendant.get(b"CIDToGIDMap").filter(|map| matches!(map, Object::Reference(_))).cloned(),
            glyph_numbers: OnceLock::new(),
            claims_unicode: reader.name(font, b"ToUnicode")?.starts_with(b"Identity"),
        })
    }

    pub fn is_vertical(&self) -> bool {
        self.encoding.is_vertical
    }

    pub fn codespace(&self) -> Codespace {
        let inherited = self.form.and_then(UnicodeForm::codespace);
        let inherited = inherited.unwrap_or_else(|| self.base.into_iter().flat_map(Predefined::codespace).collect());
        Codespace::new(self.encoding.codespace.iter().copied().chain(inherited).collect())
    }

    pub fn advance(&self, code: Code, text: Option<&str>) -> f32 {
        let listed = self.cid(code).and_then(|cid| self.advances.get(cid)).or(self.default_advance);
        let estimate = || text.map_or(AVERAGE_WIDTH, |text| Standard::default().measure(text));
        let advance = listed.map_or_else(estimate, |advance| advance / 1000.0);
        if self.is_vertical() { advance.abs() } else { advance }
    }

    /// What the font program says about the glyph of `code`.
    pub fn named_text(&self, code: Code, descriptor: &Descriptor, reader: Reader) -> Result<Option<String>> {
        let Some(glyph) = self.glyph(code, reader)? else { return Ok(None) };
        let program = descriptor.program(reader)?;
        Ok(program.text(glyph, descriptor.symbols).or_else(|| program.macintosh_text(glyph)))
    }

    /// The text of a code that ToUnicode does not explain.
    pub fn text(&self, code: Code, descriptor: &Descriptor, reader: Reader) -> Result<Option<String>> {
        if let Some(character) = self.as_unicode(code).filter(|&character| !is_private_use(character)) {
            return Ok(Some(character.into()));
        }
        if let Some(text) = self.collection.and_then(|collection| collection.text(self.cid(code)?)) {
            return Ok(Some(text.into()));
        }
        let Some(glyph) = self.glyph(code, reader)? else { return Ok(None) };
        let named = self.named_text(code, descriptor, reader)?;
        let by_number = || match descriptor.symbols {
            Some(symbols) => symbols.glyph(glyph),
            None if self.claims_unicode => char::from_u32(code.value),
            None => glyph_order::in_usual_order(glyph, self.glyph_map.is_none().then_some(&self.advances), descriptor),
        };
        Ok(named.or_else(|| glyph_order::in_family(descriptor.family, glyph)).or_else(|| by_number().map(String::from)))
    }

    pub fn size(&self) -> usize {
        let glyph_numbers = self.glyph_numbers.get().map_or(0, |numbers| numbers.parts().0.len());
        size_of::<Self>() + self.encoding.size() + self.advances.size() + glyph_numbers
    }

    fn cid(&self, code: Code) -> Option<u32> {
        let is_identity = self.encoding.base.starts_with(b"Identity");
        self.encoding.cid(code.value).or_else(|| match (self.base, self.form) {
            (Some(base), Some(form)) => base.cid(UnicodeForm::utf16_code(form.character(code)?)),
            (Some(base), None) => base.cid(code),
            (None, _) => is_identity.then_some(code.value),
        })
    }

    fn as_unicode(&self, code: Code) -> Option<char> {
        self.form?.character(code).filter(|_| self.encoding.cid(code.value).is_none())
    }

    fn glyph(&self, code: Code, reader: Reader) -> Result<Option<u32>> {
        let (Some(cid), Some(map)) = (self.cid(code), &self.glyph_map) else { return Ok(self.cid(code)) };
        let read = |reader: Reader| match &*reader.resolve(map)? {
            Object::Name(_) => Ok(Vec::new()),
            _ => Ok(std::mem::take(&mut reader.data(map, Document::decode)?.bytes)),
        };
        let numbers = reader.once(&self.glyph_numbers, read)?;
        let listed = numbers.as_chunks().0.get(cid as usize).map(|&number| u16::from_be_bytes(number).into());
        Ok(Some(listed.unwrap_or(if numbers.is_empty() { cid } else { 0 })))
    }
}
