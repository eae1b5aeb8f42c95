//! Copies one page into a small, clean PDF of its own, for a renderer that wants a whole file.
//!
//! Only what the page draws is fetched. The copy is decrypted, and filtered by nothing but image codecs, so that our
//! own limits have seen all that the renderer will unpack.

use std::io::Write;

use rustc_hash::{FxHashMap, FxHashSet};

use super::codec::Codec;
use super::filter::Output;
use super::lexer::{is_regular, unescape_name};
use super::stream::Reach;
use super::{Dictionary, Document, Object, ObjectId, PageObject, Resolved, Stream, one_or_many, unless_damaged};
use crate::Result;
use crate::budget::Allowance;

/// The entries of a page that bear on how it looks, besides those that it can inherit.
const PAGE_KEYS: [&[u8]; 3] = [b"Contents", b"Annots", b"Group"];
/// The entries that lead away from the page, or to large things that are never drawn.
const DEAD_ENDS: [&str; 17] = [
    "P",
    "Parent",
    "Popup",
    "IRT",
    "A",
    "AA",
    "Dest",
    "V",
    "FS",
    "Sound",
    "Movie",
    "3DD",
    "RichMediaContent",
    "Metadata",
    "PieceInfo",
    "Alternates",
    "Ref",
];
/// What an object costs besides its bytes.
const OBJECT_BYTES: usize = 128;

/// A PDF of one page.
#[derive(Debug)]
pub struct Excerpt {
    pub bytes: Vec<u8>,
    pub images: Vec<ImageSize>,
}

/// How large an image is once it is decoded.
#[derive(Debug, Clone, Copy)]
pub struct ImageSize {
    pub pixels: usize,
    /// No less than the bytes that decoding takes for each.
    pub bytes_per_pixel: usize,
}

impl Document {
    /// Without `fonts`, the page shows all but its text.
    pub fn excerpt(&self, page: &PageObject, fonts: bool, allowance: &Allowance) -> Result<Excerpt> {
        let mut copier = Copier {
            document: self,
            allowance,
            fonts,
            excerpt: Excerpt { bytes: b"%PDF-1.7\n".to_vec(), images: Vec::new() },
            offsets: vec![0; 3],
            numbers: FxHashMap::default(),
            queue: Vec::new(),
            unused: FxHashMap::default(),
            used: FxHashSet::default(),
        };
        let crop = page.crop_box;
        let mut leaf = Dictionary::from([
            ("Type", Object::name("Page")),
            ("MediaBox", Object::Array([crop.x0, crop.y0, crop.x1, crop.y1].map(|at| Object::Real(at.into())).into())),
            ("Rotate", Object::Integer(page.rotation.into())),
            ("Resources", page.resources.as_deref().cloned().unwrap_or(Object::Null)),
        ]);
        let own = PAGE_KEYS.into_iter().filter_map(|key| Some((key, page.dict.as_dict()?.get(key)?)));
        own.for_each(|(key, value)| leaf.set(key, value.clone()));
        let layers = self.catalog().get(b"OCProperties").map_or(Ok(Object::Null), |it| copier.copy(it, Part::Other))?;
        let mut leaf = copier.copy_dictionary(&leaf, Part::Other)?;
        let (tree, kids) = (Object::Reference((2, 0)), Object::Array(vec![Object::Reference((3, 0))]));
        leaf.set(b"Parent", tree.clone());
        let catalog = [("Type", Object::name("Catalog")), ("Pages", tree), ("OCProperties", layers)];
        let tree = [("Type", Object::name("Pages")), ("Kids", kids), ("Count", Object::Integer(1))];
        for (number, dict) in (1..).zip([catalog.into(), tree.into(), leaf]) {
            copier.write(number, &Object::Dictionary(dict), None)?;
        }
        while let Some((id, part)) = copier.queue.pop() {
            copier.copy_object(id, part)?;
        }
        copier.finish()
    }
}

/// What an object is to the one that refers to it.
#[derive(Clone, Copy, PartialEq)]
enum Part {
    Resources,
    /// The resources of one kind, by name. Pages often share one such list, with the images of them all.
    Named,
    Other,
}

struct Copier<'a> {
    document: &'a Document,
    allowance: &'a Allowance,
    fonts: bool,
    excerpt: Excerpt,
    /// Where each object of the copy starts, from number 1 on. Zero until it is written.
    offsets: Vec<usize>,
    /// The number that each object has in the copy, and whether it has been queued.
    numbers: FxHashMap<ObjectId, (u32, bool)>,
    queue: Vec<(ObjectId, Part)>,
    /// The resources whose names no content has mentioned so far.
    unused: FxHashMap<Vec<u8>, Vec<ObjectId>>,
    used: FxHashSet<Vec<u8>>,
}

impl Copier<'_> {
    fn number(&mut self, id: ObjectId) -> &mut (u32, bool) {
        self.numbers.entry(id).or_insert_with(|| {
            self.offsets.push(0);
            (self.offsets.len() as u32, false)
        })
    }

    fn enqueue(&mut self, id: ObjectId, part: Part) {
        if !std::mem::replace(&mut self.number(id).1, true) {
            self.queue.push((id, part));
        }
    }

    fn copy(&mut self, object: &Object, part: Part) -> Result<Object> {
        Ok(match object {
            &Object::Reference(id) => {
                self.allowance.take(OBJECT_BYTES)?;
                self.enqueue(id, part);
                Object::Reference((self.number(id).0, 0))
            }
            Object::Array(items) => {
                Object::Array(items.iter().map(|item| self.copy(item, part)).collect::<Result<_>>()?)
            }
            Object::Dictionary(dict) => Object::Dictionary(self.copy_dictionary(dict, part)?),
            _ => object.clone(),
        })
    }

    fn copy_dictionary(&mut self, dict: &Dictionary, part: Part) -> Result<Dictionary> {
        let is_typed = dict.get(b"Subtype").is_some();
        let mut copy = Vec::new();
        for (name, value) in dict {
            let key = &name[..];
            let value = match (part, value) {
                (Part::Named, &Object::Reference(id)) if !self.used.contains(key) => {
                    self.allowance.take(OBJECT_BYTES + key.len())?;
                    self.unused.entry(key.to_vec()).or_default().push(id);
                    Object::Reference((self.number(id).0, 0))
                }
                (Part::Named, _) => self.copy(value, Part::Other)?,
                _ if key == b"Font" && !self.fonts => continue,
                (Part::Resources, _) if matches!(key, b"XObject" | b"Font" | b"Pattern" | b"Shading") => {
                    self.copy(value, Part::Named)?
                }
                _ if is_typed && DEAD_ENDS.iter().any(|end| end.as_bytes() == key) => continue,
                _ => self.copy(value, if key == b"Resources" { Part::Resources } else { Part::Other })?,
            };
            copy.push((name.clone(), value));
        }
        Ok(copy.into())
    }

    fn copy_object(&mut self, id: ObjectId, part: Part) -> Result<()> {
        self.allowance.check_deadline()?;
        let reference = Object::Reference(id);
        let Some(object) = unless_damaged(self.document.resolve(&reference))? else { return Ok(()) };
        let number = self.number(id).0;
        match &*object {
            Object::Stream(stream) => self.copy_stream(number, object.id().unwrap_or(id), stream),
            Object::Dictionary(dict) if dict.has_name(b"Type", b"Page") => Ok(()),
            other => self.copy(other, part).and_then(|copy| self.write(number, &copy, None)),
        }
    }

    fn copy_stream(&mut self, number: u32, id: ObjectId, stream: &Stream) -> Result<()> {
        let list = |key: &[u8]| -> Result<Vec<Object>> {
            Ok(self.document.get(&stream.dict, key)?.map_or_else(Vec::new, |list| one_or_many(&list).to_vec()))
        };
        let (mut filters, parameters) = (list(b"Filter")?, list(b"DecodeParms")?);
        let last = filters.last().map(|name| self.document.resolve(name)).transpose()?;
        let codec = last.and_then(|name| Codec::named(name.as_name()?));
        let mut dict = stream.dict.clone();
        for key in ["Filter", "DecodeParms", "Length"] {
            dict.remove(key.as_bytes());
        }
        if let Some(name) = filters.pop_if(|_| codec.is_some()) {
            dict.set(b"Filter", name);
            dict.set(b"DecodeParms", parameters.get(filters.len()).cloned().unwrap_or(Object::Null));
        }
        let (mut up_to_codec, mut data) = (stream.clone(), Vec::new());
        up_to_codec.dict.set(b"Filter", Object::Array(filters));
        let decoded = self.document.decode_within(Reach::All, id, &up_to_codec, Output::new(&mut data, self.allowance));
        if codec.is_some() || dict.has_name(b"Subtype", b"Image") {
            decoded?;
            let size = self.image_size(&dict, codec, &data)?;
            self.excerpt.images.push(size);
        } else {
            // Damage to the operators has been reported with the page's text.
            unless_damaged(decoded)?;
            self.note_names(&data)?;
        }
        let mut dict = self.copy_dictionary(&dict, Part::Other)?;
        dict.set(b"Length", Object::Integer(data.len() as i64));
        let written = self.write(number, &Object::Dictionary(dict), Some(&data));
        self.allowance.give_back(data.capacity());
        written
    }

    /// Whatever follows a slash may be the name of a resource.
    fn note_names(&mut self, content: &[u8]) -> Result<()> {
        for slash in memchr::memchr_iter(b'/', content) {
            let rest = &content[slash + 1..];
            let name = unescape_name(&rest[..rest.iter().take_while(|&&byte| is_regular(byte)).count()]);
            if !self.used.contains(&*name) {
                self.allowance.take(2 * (size_of::<Vec<u8>>() + name.len()))?;
                self.unused.remove(&*name).into_iter().flatten().for_each(|id| self.enqueue(id, Part::Other));
                self.used.insert(name.into_owned());
            }
        }
        Ok(())
    }

    /// The larger of what the dictionary and the codec's own header say.
    fn image_size(&self, dict: &Dictionary, codec: Option<Codec>, data: &[u8]) -> Result<ImageSize> {
        let number = |dict: &Dictionary, key: &[u8]| self.document.number(dict, key).map(|it| it.unwrap_or(0.0));
        let parameters = self.document.get(dict, b"DecodeParms")?;
        let (mut width, mut height) = (number(dict, b"Width")?, number(dict, b"Height")?);
        if let Some(parameters) = parameters.as_ref().and_then(Resolved::dict) {
            (width, height) = (width.max(number(parameters, b"Columns")?), height.max(number(parameters, b"Rows")?));
        }
        let pixels = ((width * height) as usize).max(codec.and_then(|codec| codec.pixels(data)).unwrap_or(0));
        let space = self.document.get(dict, b"ColorSpace")?;
        let is_named = |name: &[u8]| space.as_ref().is_some_and(|space| space.as_name() == Some(name));
        let profile = space.as_deref().and_then(|space| one_or_many(space).get(1)).map(|it| self.document.resolve(it));
        let inks =
            profile.transpose()?.as_ref().and_then(Resolved::dict).map_or(Ok(0.0), |profile| number(profile, b"N"))?;
        // Any colours but the first two kinds are held both as they are and as RGB.
        let channels = match codec {
            Some(Codec::Fax | Codec::Jbig2) => 1,
            _ if is_named(b"DeviceGray") || space.is_none() && codec.is_none() => 1,
            _ if is_named(b"DeviceRGB") => 3,
            _ if is_named(b"DeviceCMYK") || inks == 4.0 => 7,
            _ => 4,
        };
        Ok(ImageSize { pixels, bytes_per_pixel: channels * codec.map_or(1, |codec| codec.bytes_per_sample(data)) })
    }

    fn write(&mut self, number: u32, object: &Object, data: Option<&[u8]>) -> Result<()> {
        let mut head = format!("{number} 0 obj\n").into_bytes();
        serialise(object, &mut head);
        let parts: [&[u8]; 4] = match data {
            Some(data) => [&head, b"stream\n", data, b"\nendstream\nendobj\n"],
            None => [&head, b"", b"", b"\nendobj\n"],
        };
        self.offsets[number as usize - 1] = self.excerpt.bytes.len();
        parts.into_iter().try_for_each(|part| self.append(part))
    }

    /// The file grows by little more than is needed, as most of it is one image.
    fn append(&mut self, part: &[u8]) -> Result<()> {
        let bytes = &mut self.excerpt.bytes;
        if part.len() > bytes.capacity() - bytes.len() {
            let more = part.len() + bytes.len() / 8 + (64 << 10);
            self.allowance.take(bytes.len() + more - bytes.capacity())?;
            bytes.reserve_exact(more);
        }
        bytes.extend_from_slice(part);
        Ok(())
    }

    fn finish(mut self) -> Result<Excerpt> {
        let (start, size) = (self.excerpt.bytes.len(), self.offsets.len() + 1);
        let entry = |&offset: &usize| format!("{offset:010} 00000 {} \n", if offset == 0 { 'f' } else { 'n' });
        let entries: String = [0].iter().chain(&self.offsets).map(entry).collect();
        let end = format!("xref\n0 {size}\n{entries}trailer\n<</Size {size}/Root 1 0 R>>\nstartxref\n{start}\n%%EOF\n");
        self.append(end.as_bytes()).map(|()| self.excerpt)
    }
}

fn serialise(object: &Object, out: &mut Vec<u8>) {
    let name = |name: &[u8], out: &mut Vec<u8>| {
        out.push(b'/');
        for &byte in name {
            if byte.is_ascii_alphanumeric() { out.push(byte) } else { _ = write!(out, "#{byte:02x}") }
        }
    };
    match object {
        Object::Null | Object::Stream(_) => out.extend(b"null"),
        Object::Boolean(value) => _ = write!(out, "{value}"),
        Object::Integer(value) => _ = write!(out, "{value}"),
        Object::Real(value) => _ = write!(out, "{value}"),
        Object::Reference((number, _)) => _ = write!(out, "{number} 0 R"),
        Object::Name(bytes) => name(bytes, out),
        Object::String(bytes) => {
            out.push(b'<');
            bytes.iter().for_each(|byte| _ = write!(out, "{byte:02x}"));
            out.push(b'>');
        }
        Object::Array(items) => {
            out.push(b'[');
            items.iter().for_each(|item| serialise(item, out));
            out.push(b']');
        }
        Object::Dictionary(dict) => {
            out.extend(b"<<");
            for (key, value) in dict.iter().filter(|(_, value)| !value.is_null()) {
                name(key, out);
                out.push(b' ');
                serialise(value, out);
            }
            out.extend(b">>");
        }
    }
    out.push(b' ');
}
