//! Hands out pages to be worked on, and takes them back in order.

use std::collections::{BTreeSet, VecDeque};

use crate::Result;
use crate::output::ExtractedPage;

#[expect(clippy::large_enum_variant, reason = "nearly every outcome is a page")]
pub(super) enum Outcome {
    Done(Result<ExtractedPage>),
    /// The page needs more than an ordinary allowance.
    Outgrown,
}

/// The pages from the next one to deliver up to the last one handed out.
pub(super) struct Window {
    /// The index of the first of `pages`.
    first: usize,
    /// Each with its size, or `None` while it is being worked on.
    pages: VecDeque<Option<(Outcome, usize)>>,
    bytes: usize,
    most_pages: usize,
    most_bytes: usize,
    /// The pages that have turned out to need OCR, and wait for a thread.
    pub scans: BTreeSet<usize>,
    /// How many threads are reading such pages.
    pub scanning: usize,
    /// No page from this index on is handed out.
    pub end: usize,
}

impl Window {
    pub fn new(first: usize, most_pages: usize, most_bytes: usize) -> Self {
        Self {
            first,
            pages: VecDeque::new(),
            bytes: 0,
            most_pages,
            most_bytes,
            scans: BTreeSet::new(),
            scanning: 0,
            end: first,
        }
    }

    /// The index that [`Window::claim`] will give next.
    pub fn unclaimed(&self) -> usize {
        self.first + self.pages.len()
    }

    /// How many pages could be handed out now.
    pub fn available(&self) -> usize {
        let room = if self.bytes < self.most_bytes { self.most_pages.saturating_sub(self.pages.len()) } else { 0 };
        self.end.saturating_sub(self.unclaimed()).min(room)
    }

    pub fn claim(&mut self) -> Option<usize> {
        (self.available() > 0).then(|| {
            self.pages.push_back(None);
            self.unclaimed() - 1
        })
    }

    pub fn finish(&mut self, index: usize, outcome: Outcome) {
        let bytes = if let Outcome::Done(Ok(page)) = &outcome { size_of_page(page) } else { 0 };
        self.bytes += bytes;
        self.pages[index - self.first] = Some((outcome, bytes));
    }

    /// Takes back the page that [`Window::next`] gave last, to be finished anew.
    pub fn reopen(&mut self) {
        self.first -= 1;
        self.pages.push_front(None);
    }

    /// Whether the next page to deliver is still being worked on.
    pub fn is_pending(&self) -> bool {
        matches!(self.pages.front(), Some(None))
    }

    /// The next page in order, if it is finished.
    pub fn next(&mut self) -> Option<Outcome> {
        let (outcome, bytes) = self.pages.pop_front_if(|page| page.is_some())??;
        self.first += 1;
        self.bytes -= bytes;
        Some(outcome)
    }
}

fn size_of_page(ExtractedPage { page, structure, hidden_text, marks, recognition, .. }: &ExtractedPage) -> usize {
    let tables = page.tables.iter().map(|table| table.text.capacity() + size_of_val(&*table.cells));
    let marks =
        marks.iter().map(|marks| size_of_val(&*marks.glyphs) + size_of_val(&*marks.runs) + size_of_val(&*marks.rules));
    let text = page.text.capacity()
        + hidden_text.as_ref().map_or(0, String::capacity)
        + recognition.as_ref().map_or(0, |it| it.size());
    text + size_of_val(&*page.blocks)
        + size_of_val(&*page.lines)
        + structure.size()
        + tables.chain(marks).sum::<usize>()
}
