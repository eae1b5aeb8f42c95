//! Gives a table that began before the wanted pages the header and the columns that it has in the whole document.

use std::ops::ControlFlow;

use super::job::Job;
use super::run::PageRun;
use crate::Result;
use crate::budget::Allowance;
use crate::content::PageReader;
use crate::ocr::Ocr;
use crate::output::{DocumentInfo, ExtractedPage, Notice, Sink, Wants};
use crate::page::{Table, TableJoiner};
use crate::pdf::Pages;

/// How many earlier pages are read, one try after another, until the table's header is among them.
const REACHES: [usize; 7] = [1, 4, 16, 64, 256, 1024, 4096];
/// Scans take a second each, and get only so many of those tries.
const TRIES_FOR_SCANS: usize = 2;

/// What the pages before a range leave open.
#[derive(Default)]
struct Lookback {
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

impl PageRun<'_> {
    /// Links `first`, the first page of this run, to the pages before it, and gives the joiner for the next. A table
    /// that goes on from those becomes the start of one, since the sink has seen no other.
    pub(super) fn resume(&self, first: &mut ExtractedPage) -> Result<TableJoiner> {
        let Lookback { mut joiner, head, .. } = self.look_back(first.recognition.is_some())?;
        joiner.link(None, &mut first.page);
        if let Some((table, head)) = first.page.tables.first_mut().filter(|table| table.continues).zip(head) {
            table.continues = false;
            table.caption = head.caption.or(table.caption.take());
            table.earlier_headers = head.headers;
        }
        Ok(joiner)
    }

    fn look_back(&self, is_scan: bool) -> Result<Lookback> {
        let Job { document, deadline, ocr, .. } = *self.job;
        let mut lookback = Lookback::default();
        for reach in REACHES.into_iter().take(if is_scan { TRIES_FOR_SCANS } else { usize::MAX }) {
            let earlier = self.indices.start.saturating_sub(reach)..self.indices.start;
            let allowance = Allowance::new(document.cache_allowance(), deadline);
            let pages = match allowance.cover(|| Pages::find(document, earlier.clone(), &allowance)) {
                Ok(pages) if pages.range == earlier => pages,
                Err(error) if !error.is_local_to_page() => return Err(error),
                _ => break,
            };
            let (reader, ocr) = (PageReader::new(document), if is_scan { ocr } else { Ocr::Off });
            let job = Job { pages: &pages, reader, wants: Wants::default(), ocr, ..*self.job };
            let mut run = PageRun::new(self.extractor, &job, earlier.clone(), self.window_bytes);
            (run.resumes, lookback) = (false, Lookback::default());
            _ = run.deliver(&mut lookback)?;
            if earlier.start == 0 || lookback.head.as_ref().is_none_or(|head| head.is_certain) {
                break;
            }
        }
        Ok(lookback)
    }
}

impl Sink for Lookback {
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
            // The first page that is read may lack a column, and so fail to be joined to the second.
            is_certain: self.pages_seen > 2 || page.tables.len() > 1 || table.header_is_distinct,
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
