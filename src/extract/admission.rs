//! Lets a document in: reserves its memory, and opens it there.

use std::ops::Range;
use std::sync::Arc;

use super::{Extractor, Selection};
use crate::budget::{Allowance, Reservation};
use crate::deadline::Deadline;
use crate::output::DocumentInfo;
use crate::pdf::{Document, Info, Pages};
use crate::source::ByteSource;
use crate::{ErrorCode, Result};

/// An open document, and the memory that it may use.
pub(super) struct Admitted {
    pub document: Document,
    pub pages: Pages,
    pub info: DocumentInfo,
    pub is_xfa: bool,
    /// The most that finished pages may hold while they wait for the sink.
    pub window_bytes: usize,
    _room: Reservation,
}

impl Extractor {
    /// Caches and finished pages get a fixed part of the room. If the document's structure outgrows the rest, all
    /// is given up, and it queues for more.
    pub(super) fn admit(
        &self,
        source: &Arc<dyn ByteSource>,
        selection: &Selection,
        deadline: &Deadline,
    ) -> Result<Admitted> {
        let wanted = selection.pages.clone().unwrap_or(0..usize::MAX);
        if wanted.is_empty() {
            return Err(ErrorCode::ValidationError.because("page_range must end after it starts"));
        }
        let password = selection.password.as_deref();
        let mut room = self.first_room(source.size(), deadline)?;
        let eighth = room.bytes() / 8;
        let (cache_bytes, window_bytes, mut structure_bytes) = (5 * eighth, eighth, 2 * eighth);
        let most = self.documents.largest() - cache_bytes - window_bytes;
        loop {
            let offer = if structure_bytes < most { Allowance::provisional } else { Allowance::new };
            let allowance = offer(structure_bytes, deadline);
            let opened = Document::open_with_caches(source.clone(), password, wanted.clone(), cache_bytes, &allowance);
            let opened = opened.and_then(|(document, pages)| {
                let (info, is_xfa) =
                    allowance.lend(|| allowance.cover(|| describe(&document, &pages, source.size())))?;
                Ok(Admitted { document, pages, info, is_xfa, window_bytes, _room: room })
            });
            allowance.settle();
            if !allowance.is_outgrown() {
                return opened.and_then(|admitted| check_start(&wanted, admitted.pages.count).map(|()| admitted));
            }
            structure_bytes = (4 * structure_bytes).min(most);
            drop(opened);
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

/// What a sink is told first, and whether the document is a dynamic XFA form.
fn describe(document: &Document, pages: &Pages, file_size: u64) -> Result<(DocumentInfo, bool)> {
    let Info { title, author, created, modified } = document.info()?;
    let (page_count, page_range) = (pages.count, pages.range.clone());
    let info = DocumentInfo { page_count, file_size, page_range, title, author, created, modified };
    Ok((info, document.is_dynamic_xfa()?))
}

fn check_start(wanted: &Range<usize>, count: usize) -> Result<()> {
    if wanted.start < count.max(1) {
        return Ok(());
    }
    let pages = if count == 1 { "page" } else { "pages" };
    Err(ErrorCode::ValidationError
        .because(format!("page_range starts past the end of the document, which has {count} {pages}")))
}
