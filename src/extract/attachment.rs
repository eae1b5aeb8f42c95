//! Lists a document's embedded files, and reads one in its place.

use std::ops::Range;

use bytes::Bytes;

use crate::budget::Allowance;
use crate::deadline::Deadline;
use crate::document::{Element, Role};
use crate::output::{Attachment, ExtractedPage, Notice, WarningCode};
use crate::pdf::Document;
use crate::{ErrorCode, Result, limits};

/// How much may be decoded, in all, to learn the sizes that a document does not state.
const MOST_MEASURED: usize = 1 << 20;
/// A text is delivered in parts of at most this many bytes, so that it can be paged through like a PDF.
const PART: usize = 4000;
/// A PDF's header is within this many bytes of its start.
const HEADER: usize = 1024;

/// What an embedded file turns out to be.
pub(super) enum Embedded {
    Pdf(Bytes),
    Text(EmbeddedText),
}

/// An embedded file of XML or other text.
pub(super) struct EmbeddedText {
    text: String,
    /// Where each part ends.
    ends: Vec<usize>,
    has_errors: bool,
    /// In bytes, as it is embedded.
    pub size: u64,
}

/// The embedded files of `document`, and whether there are more than those.
pub(super) fn list(document: &Document, deadline: &Deadline) -> Result<(Vec<Attachment>, bool)> {
    let mut files = document.embedded_files(limits::ATTACHMENTS.max + 1)?;
    let has_more = files.len() > limits::ATTACHMENTS.max;
    files.truncate(limits::ATTACHMENTS.max);
    let allowance = (!files.is_empty()).then(|| Allowance::new(MOST_MEASURED, deadline));
    let described = files.iter().zip(allowance.iter().cycle()).map(|(file, allowance)| {
        let (media_type, size) = (file.media_type(document)?, file.size(document, allowance)?);
        Ok(Attachment { name: file.name.clone(), media_type, size })
    });
    Ok((described.collect::<Result<_>>()?, has_more))
}

/// Decodes the embedded file called `name`, at the cost of `allowance`.
pub(super) fn read(document: &Document, name: &str, allowance: &Allowance) -> Result<Embedded> {
    let files = document.embedded_files(limits::ATTACHMENTS.max)?;
    let exact = files.iter().find(|file| file.name == name);
    let Some(file) = exact.or_else(|| files.iter().find(|file| file.name.to_lowercase() == name.trim().to_lowercase()))
    else {
        let has = if files.is_empty() { "the document has none" } else { "metadata.attachments lists those it has" };
        return Err(ErrorCode::NotFound.because(format!("there is no attachment of that name: {has}")));
    };
    let mut bytes = file.read(document, allowance)?;
    if memchr::memmem::find(&bytes[..bytes.len().min(HEADER)], b"%PDF-").is_some() {
        bytes.shrink_to_fit();
        return Ok(Embedded::Pdf(bytes.into()));
    }
    let not_text = || ErrorCode::NotAPdf.because("the attachment is neither a PDF nor text");
    // Each byte that is no UTF-8 becomes three.
    allowance.take(3 * bytes.len())?;
    let (text, _, has_errors) = encoding_rs::UTF_8.decode(&bytes);
    let is_text = !text.contains('\0');
    is_text
        .then(|| Embedded::Text(EmbeddedText::new(text.into_owned(), has_errors, bytes.len() as u64)))
        .ok_or_else(not_text)
}

impl EmbeddedText {
    fn new(text: String, has_errors: bool, size: u64) -> Self {
        let next_end = |&start: &usize| {
            let most = text.floor_char_boundary(start + PART);
            let after = |mark: char| Some(start + text[start..most].rfind(mark)? + 1).filter(|_| most < text.len());
            (start < text.len()).then(|| ['\n', '>', ' '].into_iter().find_map(after).unwrap_or(most))
        };
        let ends = std::iter::successors(next_end(&0).or(Some(0)), next_end).collect();
        Self { text, ends, has_errors, size }
    }

    pub fn part_count(&self) -> usize {
        self.ends.len()
    }

    /// The parts at `indices`, each as a page that is one listing.
    pub fn pages(&self, indices: Range<usize>) -> impl Iterator<Item = ExtractedPage> {
        indices.map(|index| {
            let text = &self.text[index.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[index]];
            let mut page = ExtractedPage { number: index + 1, ..ExtractedPage::default() };
            page.page.text = text.into();
            page.structure.elements.push(Element::new(Role::Code, text.trim_end().into()));
            if self.has_errors && text.contains('\u{fffd}') {
                let cause = Some("the attachment is not in UTF-8 or UTF-16".into());
                page.notices.push(Notice { code: WarningCode::UnmappedText, cause });
            }
            page
        })
    }
}
