//! The files that a document carries: an e-invoice's XML, or the members of a portfolio.

use rustc_hash::FxHashSet;

use super::info::{one_line, optional};
use super::{Dictionary, Document, Object, Resolved, one_or_many};
use crate::budget::Allowance;
use crate::{Result, limits};

/// Names and media types are cut to this many characters.
const LONGEST_NAME: usize = 200;

/// One embedded file.
pub(crate) struct EmbeddedFile {
    /// On one line, and unlike that of any other.
    pub name: String,
    stream: Resolved<'static>,
}

impl Document {
    /// Whether the pages only stand in for the embedded files, which are the real content.
    pub(crate) fn is_portfolio(&self) -> bool {
        self.catalog().get(b"Collection").is_some_and(|collection| !collection.is_null())
    }

    /// The first `most` embedded files, in the document's order. What is damaged is left out.
    pub(crate) fn embedded_files(&self, most: usize) -> Result<Vec<EmbeddedFile>> {
        let mut specifications = self.named_specifications(most)?;
        let associated = optional(self.get(self.catalog(), b"AF"))?;
        let associated = associated.as_deref().map_or(&[][..], one_or_many).iter().take(most);
        specifications.extend(associated.map(|specification| (String::new(), specification.clone())));
        self.fetch_referents(specifications.iter().map(|(_, specification)| specification))?;

        let mut found = Vec::new();
        for (key, specification) in &specifications {
            found.extend(optional(self.name_and_stream(key, specification))?);
        }
        self.fetch_referents(found.iter().map(|(_, stream)| stream))?;

        let (mut files, mut streams, mut names) = (Vec::new(), FxHashSet::default(), FxHashSet::default());
        for (name, stream) in found {
            if let Some(Resolved::Indirect(id, stream)) = optional(self.resolve(&stream).map(Some))?
                && matches!(*stream, Object::Stream(_))
                && streams.insert(id)
                && files.len() < most
            {
                let mut name = if name.is_empty() { "unnamed".into() } else { name };
                while !names.insert(name.clone()) {
                    name = format!("{name} ({})", files.len() + 1);
                }
                files.push(EmbeddedFile { name, stream: Resolved::Indirect(id, stream) });
            }
        }
        Ok(files)
    }

    /// The keys and values of the tree of embedded files, which is read a level at a time.
    fn named_specifications(&self, most: usize) -> Result<Vec<(String, Object)>> {
        let names = optional(self.get(self.catalog(), b"Names"))?;
        let root = names.as_ref().and_then(Resolved::dict).and_then(|names| names.get(b"EmbeddedFiles"));
        let (mut level, mut entries): (Vec<_>, _) = (root.into_iter().cloned().collect(), Vec::new());
        // This also ends a tree that leads back into itself.
        let mut nodes_left = limits::ATTACHMENTS.max;
        while !level.is_empty() {
            self.fetch_referents(level.iter())?;
            for node in std::mem::take(&mut level) {
                let node = optional(self.resolve(&node).map(Some))?;
                let Some(node) = node.as_ref().and_then(Resolved::dict) else { continue };
                let [pairs, kids] = [&b"Names"[..], b"Kids"].map(|key| optional(self.get(node, key)));
                let (pairs, kids) = (pairs?, kids?);
                let pairs = pairs.as_deref().map_or(&[][..], one_or_many).as_chunks().0.iter();
                entries.extend(pairs.take(most - entries.len()).map(|[key, value]| (name_in(key), value.clone())));
                let kids = kids.as_deref().map_or(&[][..], one_or_many);
                let kids = &kids[..kids.len().min(nodes_left).min(most - entries.len())];
                nodes_left -= kids.len();
                level.extend_from_slice(kids);
            }
        }
        Ok(entries)
    }

    /// What a file specification calls its file, or else `key`, and where the file's data is.
    fn name_and_stream(&self, key: &str, specification: &Object) -> Result<Option<(String, Object)>> {
        let specification = self.resolve(specification)?;
        let Some(specification) = specification.dict() else { return Ok(None) };
        let mut name = key.to_owned();
        for key in [&b"F"[..], b"UF"] {
            name = self
                .get(specification, key)?
                .map(|name| name_in(&name))
                .filter(|name| !name.is_empty())
                .unwrap_or(name);
        }
        let streams = self.get(specification, b"EF")?;
        let stream = |streams: &Dictionary| streams.get(b"UF").or_else(|| streams.get(b"F")).cloned();
        Ok(streams.as_ref().and_then(Resolved::dict).and_then(stream).map(|stream| (name, stream)))
    }

    fn fetch_referents<'a>(&self, objects: impl Iterator<Item = &'a Object>) -> Result<()> {
        self.fetch_nodes(objects.filter_map(|object| Some(object.as_reference()?.0)))
    }
}

impl EmbeddedFile {
    /// What the document says that the file is.
    pub fn media_type(&self, document: &Document) -> Result<String> {
        let stated = self.entry(document, self.stream.dict(), b"Subtype")?.map(|name| name_in(&name));
        Ok(stated.filter(|name| name.contains('/')).unwrap_or_else(|| "application/octet-stream".into()))
    }

    /// Its bytes, as stated or measured. Of one that states none and outgrows `allowance`, those that are stored.
    pub fn size(&self, document: &Document, allowance: &Allowance) -> Result<u64> {
        let count = |dict, key| Ok(self.entry(document, dict, key)?.as_deref().and_then(Object::as_count));
        let parameters = self.entry(document, self.stream.dict(), b"Params")?;
        if let Some(stated) = count(parameters.as_ref().and_then(Resolved::dict), b"Size")?.filter(|&size| size > 0) {
            return Ok(stated.min(u32::MAX.into()));
        }
        match self.read(document, allowance) {
            Ok(bytes) => Ok(bytes.len() as u64),
            Err(error) if error.code().is_retryable() => Err(error),
            Err(_) => count(self.stream.dict(), b"Length").map(|stored| stored.unwrap_or(0).min(document.file.size())),
        }
    }

    /// Its content, charged to `allowance`.
    pub fn read(&self, document: &Document, allowance: &Allowance) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        document.decode(&self.stream, &mut bytes, allowance).map(|()| bytes)
    }

    fn entry<'a>(&self, document: &Document, dict: Option<&'a Dictionary>, key: &[u8]) -> Result<Option<Resolved<'a>>> {
        dict.map_or(Ok(None), |dict| optional(document.get(dict, key)))
    }
}

fn name_in(object: &Object) -> String {
    let bytes = object.as_name_or_string().unwrap_or_default();
    one_line(&bytes[..bytes.len().min(4 * LONGEST_NAME)])
        .chars()
        .take(LONGEST_NAME)
        .collect::<String>()
        .trim_end()
        .into()
}
