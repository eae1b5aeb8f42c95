//! Puts the document stage between a run and a sink that wants structure.

use std::collections::VecDeque;
use std::ops::ControlFlow;

use super::job::Job;
use crate::Result;
use crate::budget::Allowance;
use crate::document::{Analysis, Declarations};
use crate::output::{DocumentInfo, ExtractedPage, Notice, Sink, Wants};

/// How far the stage reads ahead of the sink. These depend on no setting, since they bear on the result.
const PAGES_AHEAD: usize = 24;
const BYTES_AHEAD: usize = 512 << 10;
/// A page that is read by OCR takes so long that few should be read for a reply that ends before them.
const SCANS_AHEAD: usize = 3;
/// A larger file is not fetched whole, so following its bookmarks and tags could take a round trip for each.
const LARGEST_TO_LOOK_INTO: u64 = 4 << 20;
/// What one look into the declarations may parse.
const LOOKUP_BYTES: usize = 2 << 20;

/// Calls `run` with `sink`, or with the document stage before it if it wants structure.
pub(super) fn with_structure(
    job: &Job,
    info: &DocumentInfo,
    sink: &mut dyn Sink,
    run: impl FnOnce(&mut dyn Sink) -> Result<ControlFlow<()>>,
) -> Result<ControlFlow<()>> {
    if !job.wants.structure {
        return run(sink);
    }
    let file = FileDeclarations { job, is_small: info.file_size <= LARGEST_TO_LOOK_INTO };
    let mut stage = Structuring { sink, analysis: Analysis::new(&file), waiting: VecDeque::new(), bytes: 0 };
    if run(&mut stage)?.is_break() {
        return Ok(ControlFlow::Break(()));
    }
    stage.analysis.catch_up();
    stage.deliver_down_to(0)
}

/// A [`Sink`] that holds pages back until they have their structure.
struct Structuring<'a> {
    sink: &'a mut dyn Sink,
    analysis: Analysis<'a>,
    /// Each with its size, and without its structure, which `analysis` has.
    waiting: VecDeque<(ExtractedPage, usize)>,
    bytes: usize,
}

impl Structuring<'_> {
    fn deliver_down_to(&mut self, pages: usize) -> Result<ControlFlow<()>> {
        while (self.waiting.len() > pages || self.bytes > BYTES_AHEAD)
            && let Some(((mut page, bytes), structure)) = self.waiting.pop_front().zip(self.analysis.pop())
        {
            self.bytes -= bytes;
            page.structure = structure;
            if self.sink.page(page)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    }
}

impl Sink for Structuring<'_> {
    fn wants(&self) -> Wants {
        self.sink.wants()
    }

    fn begin(&mut self, info: &DocumentInfo) -> Result<()> {
        self.sink.begin(info)
    }

    fn expect_scans(&mut self) -> Result<()> {
        self.sink.expect_scans()
    }

    fn page(&mut self, mut page: ExtractedPage) -> Result<ControlFlow<()>> {
        let cells = page.page.tables.iter().map(|table| size_of_val(&*table.cells) + table.text.len());
        let bytes = page.page.text.len() + page.structure.size() + cells.sum::<usize>();
        let bytes = if page.recognition.is_some() { bytes.max(BYTES_AHEAD / SCANS_AHEAD) } else { bytes };
        self.analysis.push(page.number, &page.page, std::mem::take(&mut page.structure));
        page.page.lines = Vec::new();
        self.bytes += bytes;
        self.waiting.push_back((page, bytes));
        self.deliver_down_to(PAGES_AHEAD)
    }

    fn end_before(&mut self, number: usize) -> Result<()> {
        self.analysis.catch_up();
        if self.deliver_down_to(0)?.is_break() { Ok(()) } else { self.sink.end_before(number) }
    }

    fn end(&mut self, notices: &[Notice]) -> Result<()> {
        self.sink.end(notices)
    }
}

/// The declarations of an open file. They are only evidence, so one that cannot be read is one that is not there.
struct FileDeclarations<'a> {
    job: &'a Job<'a>,
    is_small: bool,
}

impl FileDeclarations<'_> {
    /// Reading all the pages takes so many round trips that a few more do not count.
    fn is_within_reach(&self) -> bool {
        self.is_small || self.job.pages.range.len() == self.job.pages.count
    }

    fn look_up<T>(&self, is_wanted: bool, read: impl FnOnce() -> Result<Option<T>>) -> Option<T> {
        is_wanted.then(|| Allowance::new(LOOKUP_BYTES, self.job.deadline).cover(read).ok()?)?
    }
}

impl Declarations for FileDeclarations<'_> {
    fn bookmarks(&self, each: &mut dyn FnMut(&str, u8)) {
        self.look_up(self.is_within_reach(), || self.job.document.bookmarks(each).map(Some));
    }

    fn tagged_level(&self, number: usize, id: u32) -> Option<u8> {
        let Job { document, pages, .. } = *self.job;
        self.look_up(self.is_small, || {
            pages.get(document, number - 1)?.dict.as_dict().map_or(Ok(None), |page| document.tagged_level(page, id))
        })
    }

    fn page_label(&self, number: usize) -> Option<String> {
        self.look_up(self.is_within_reach(), || self.job.document.page_label(number - 1))
    }
}
