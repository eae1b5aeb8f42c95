//! Lets a document in: reserves its memory, and opens it there.

use std::ops::Range;
use std::sync::Arc;

use super::attachment::{self, Embedded, EmbeddedText};
use super::selection::without;
use super::{Extractor, Selection};
use crate::budget::{Allowance, Reservation};
use crate::deadline::Deadline;
use crate::output::{DocumentInfo, Notice, WarningCode};
use crate::pdf::{Document, Info, Pages};
use crate::source::{ByteSource, in_memory};
use crate::{ErrorCode, Result};

/// What was opened, and the memory that it may use.
pub(super) struct Admitted {
    pub opened: Opened,
    pub info: DocumentInfo,
    /// The runs of pages to read.
    pub runs: Vec<Range<usize>>,
    /// The most that finished pages may hold while they wait for the sink.
    pub window_bytes: usize,
    _room: Reservation,
}

pub(super) enum Opened {
    Pdf(Box<Document>, Pages),
    /// An attachment that is no PDF.
    Text(EmbeddedText),
}

/// One attempt to open a document, within a part of its room.
struct Opening<'a> {
    selection: &'a Selection,
    deadline: &'a Deadline,
    cache_bytes: usize,
    allowance: Allowance,
}

impl Extractor {
    /// Caches and finished pages get a fixed part of the room. If the document's structure, or the attachment that is
    /// wanted, outgrows the rest, all is given up, and it queues for more.
    pub(super) fn admit(
        &self,
        source: &Arc<dyn ByteSource>,
        selection: &Selection,
        deadline: &Deadline,
    ) -> Result<Admitted> {
        let span = selection.span()?;
        let mut room = self.first_room(source.size(), deadline)?;
        let eighth = room.bytes() / 8;
        let (cache_bytes, window_bytes, mut structure_bytes) = (5 * eighth, eighth, 2 * eighth);
        let most = self.documents.largest() - cache_bytes - window_bytes;
        loop {
            let offer = if structure_bytes < most { Allowance::provisional } else { Allowance::new };
            let opening = Opening { selection, deadline, cache_bytes, allowance: offer(structure_bytes, deadline) };
            let outcome = opening.open(source.clone());
            opening.allowance.settle();
            if !opening.allowance.is_outgrown() {
                let (opened, mut info) = outcome?;
                let runs = selection.runs(info.page_count)?;
                info.page_range = span.start.min(info.page_count)..span.end.min(info.page_count);
                info.skipped = without(info.page_range.clone(), &runs);
                return Ok(Admitted { opened, info, runs, window_bytes, _room: room });
            }
            structure_bytes = (4 * structure_bytes).min(most);
            drop((outcome, opening, room));
            room = self.reserve_room(cache_bytes + window_bytes + structure_bytes, deadline)?;
        }
    }

    /// A long file has larger caches if they are free. It does not wait for them, since they only save time.
    fn first_room(&self, size: u64, deadline: &Deadline) -> Result<Reservation> {
        let offer = self.shares.first_offer(size);
        let wait = || self.reserve_room(offer.min(self.documents.total() / 8), deadline);
        self.documents.try_reserve(offer).map_or_else(wait, Ok)
    }

    fn reserve_room(&self, bytes: usize, deadline: &Deadline) -> Result<Reservation> {
        self.documents.reserve(bytes, deadline).map_err(|error| match error.code() {
            ErrorCode::Timeout => ErrorCode::Overloaded.because("no memory came free for the document in time"),
            _ => error,
        })
    }
}

impl Opening<'_> {
    fn open(&self, mut source: Arc<dyn ByteSource>) -> Result<(Opened, DocumentInfo)> {
        let allowance = &self.allowance;
        if let Some(name) = &self.selection.attachment {
            let (carrier, _) = self.open_pdf(source, 0..1)?;
            let content = allowance.cover(|| attachment::read(&carrier, name, allowance))?;
            drop(carrier);
            allowance.reset();
            match content {
                Embedded::Pdf(bytes) => {
                    allowance.set_aside(bytes.len())?;
                    source = in_memory(bytes).into();
                }
                Embedded::Text(text) => {
                    let (page_count, file_size) = (text.part_count(), text.size);
                    let info = DocumentInfo { page_count, file_size, is_text: true, ..DocumentInfo::default() };
                    return Ok((Opened::Text(text), info));
                }
            }
        }
        let file_size = source.size();
        let (document, pages) = self.open_pdf(source, self.selection.span()?)?;
        let info = allowance.lend(|| allowance.cover(|| self.describe(&document, &pages, file_size)))?;
        Ok((Opened::Pdf(Box::new(document), pages), info))
    }

    fn open_pdf(&self, source: Arc<dyn ByteSource>, wanted: Range<usize>) -> Result<(Document, Pages)> {
        let password = self.selection.password.as_deref();
        Document::open_with_caches(source, password, wanted, self.cache_bytes, &self.allowance)
    }

    /// What a sink is told first.
    fn describe(&self, document: &Document, pages: &Pages, file_size: u64) -> Result<DocumentInfo> {
        let Info { title, author, created, modified } = document.info()?;
        let (attachments, more_attachments) = attachment::list(document, self.deadline)?;
        let notices = Notice::raised([
            (document.is_dynamic_xfa()?, WarningCode::XfaForm, None),
            (document.is_portfolio() && !attachments.is_empty(), WarningCode::Portfolio, None),
            (
                pages.may_be_incomplete,
                WarningCode::PageDamaged,
                Some("the file may have had more pages than were found"),
            ),
        ]);
        Ok(DocumentInfo {
            page_count: pages.count,
            file_size,
            title,
            author,
            created,
            modified,
            attachments,
            more_attachments,
            notices: notices.collect(),
            ..DocumentInfo::default()
        })
    }
}
