//! Gives a table that began before the wanted pages the header and the columns that it has in the whole document.

use std::ops::ControlFlow;

use super::Extractor;
use super::job::Job;
use super::run::Run;
use crate::Result;
use crate::budget::Allowance;
use crate::content::PageReader;
use crate::ocr::Ocr;
use crate::output::{DocumentInfo, ExtractedPage, Notice, Sink, Wants};
use crate::page::{Page, Table, TableJoiner};
use crate::pdf::Pages;

/// How many earlier pages are read, one try after another, until the table's header is among them.
const REACHES: [usize; 7] = [1, 4, 16, 64, 256, 1024, 4096];
/// Scans take a second each, and get only so many of those tries.
const TRIES_FOR_SCANS: usize = 2;

/// What the pages before a range leave open.
#[derive(Default)]
pub(super) struct Resumption {
    /// As it would be if it had seen those pages.
    joiner: TableJoiner,
    /// The first part of the latest table.
    head: Option<Head>,
    pages_seen: usize,
}

struct Head {
    headers: Vec<String>,
    caption: Option<String>,
    /// If not, it may itself go on from a page that has not been read.
    is_certain: bool,
}

impl Resumption {
    /// Reads back from `first`, the first page of a range, for as long as the table at its top goes back.
    pub fn before(first: &ExtractedPage, extractor: &Extractor, job: &Job, window_bytes: usize) -> Result<Self> {
        let (index, is_scan) = (first.number - 1, first.recognition.is_some());
        let mut resumption = Self::default();
        for reach in REACHES.into_iter().take(if is_scan { TRIES_FOR_SCANS } else { usize::MAX }) {
            let (earlier, document) = (index.saturating_sub(reach)..index, job.document);
            let allowance = Allowance::new(document.cache_allowance(), job.deadline);
            let pages = match allowance.cover(|| Pages::find(document, earlier.clone(), &allowance)) {
                Ok(pages) if pages.range == earlier => pages,
                Err(error) if !error.is_local_to_page() => return Err(error),
                _ => break,
            };
            let (reader, ocr) = (PageReader::new(document), if is_scan { job.ocr } else { Ocr::Off });
            let job = Job { pages: &pages, reader, wants: Wants::default(), ocr, ..*job };
            resumption = Self::default();
            _ = Run::new(extractor, &job, earlier.clone(), window_bytes).looking_back().deliver(&mut resumption)?;
            let is_certain = resumption.head.as_ref().is_none_or(|head| head.is_certain);
            if is_certain || earlier.start == 0 || !resumption.goes_on(&first.page) {
                break;
            }
        }
        Ok(resumption)
    }

    /// Links the range's first page, and gives the joiner for the next. A table that goes on from an earlier page
    /// becomes the start of one, since the sink has seen no other.
    pub fn link(mut self, first: &mut Page) -> TableJoiner {
        self.joiner.link(None, first);
        if let Some((table, head)) = first.tables.first_mut().filter(|table| table.continues).zip(self.head) {
            table.continues = false;
            table.caption = head.caption.or(table.caption.take());
            table.earlier_headers = head.headers;
        }
        self.joiner
    }

    fn goes_on(&self, page: &Page) -> bool {
        let mut page = page.clone();
        self.joiner.clone().link(None, &mut page);
        page.tables.first().is_some_and(|table| table.continues)
    }
}

impl Sink for Resumption {
    fn wants(&self) -> Wants {
        Wants::default()
    }

    fn begin(&mut self, _: &DocumentInfo) -> Result<()> {
        Ok(())
    }

    fn page(&mut self, ExtractedPage { mut page, .. }: ExtractedPage) -> Result<ControlFlow<()>> {
        self.joiner.link(None, &mut page);
        self.pages_seen += 1;
        let head = |table: &Table| Head {
            headers: table.headers(),
            caption: table.caption.clone(),
            is_certain: self.pages_seen > 1 || page.tables.len() > 1 || table.header_is_distinct,
        };
        self.head = match page.tables.last() {
            Some(table) if table.continues => self.head.take(),
            last => last.map(head),
        };
        Ok(ControlFlow::Continue(()))
    }

    fn end(&mut self, _: &[Notice]) -> Result<()> {
        Ok(())
    }
}
