//! What every kind of result says of itself: its warnings and its metadata.

use super::json::{self, Json};
use super::warnings::Warnings;
use super::{DocumentInfo, ExtractedPage, Extraction, Metadata, Notice, Warning, WarningCode};
use crate::{Error, ErrorCode, Result};

/// Room for the JSON's punctuation, and for the warnings that only the end of a run can give.
const CLOSING_ROOM: usize = 640;
/// Within `max_chars`, a title or an author is cut to this many characters.
const LONGEST_FACT: usize = 200;

/// What a finished result holds.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// How many pages it has.
    pub pages: usize,
    /// What it lacks, or may have wrong.
    pub warnings: Vec<Warning>,
    /// Whether some of the content is missing.
    pub degraded: bool,
    /// The pages that a size limit left out: zero-based, end excluded.
    pub next_page_range: Option<[usize; 2]>,
}

/// The warnings and the metadata of a result, as its pages go by.
#[derive(Debug, Clone)]
pub(crate) struct Report {
    strict: bool,
    max_chars: Option<usize>,
    warnings: Warnings,
    metadata: Metadata,
    pages: usize,
    /// What the notices that are known from the start will take.
    notice_cost: usize,
}

impl Report {
    pub fn new(strict: bool, max_chars: Option<usize>) -> Self {
        let (warnings, metadata) = Default::default();
        Self { strict, max_chars, warnings, metadata, pages: 0, notice_cost: 0 }
    }

    pub fn begin(&mut self, info: &DocumentInfo) {
        self.metadata = Metadata {
            page_count: info.page_count,
            file_size_kb: (info.file_size as f64 / 1024.0 * 100.0).round_ties_even() / 100.0,
            page_range: [info.page_range.start, info.page_range.end],
            skipped_pages: info.skipped.iter().map(|pages| [pages.start, pages.end]).collect(),
            degraded: false,
            next_page_range: None,
            title: info.title.clone(),
            author: info.author.clone(),
            created: info.created.clone(),
            modified: info.modified.clone(),
            attachments: info.attachments.clone(),
            more_attachments: info.more_attachments,
        };
        self.notice_cost = self.cost_of(&info.notices);
        if let Some(max_chars) = self.max_chars {
            self.abridge_metadata(max_chars / 4);
        }
    }

    /// How many pages have been added.
    pub fn pages(&self) -> usize {
        self.pages
    }

    /// No less than what JSON with no pages takes, by `measure`.
    pub fn frame_cost(&self, measure: json::Measure) -> usize {
        CLOSING_ROOM + self.notice_cost + measure(&Json::default().value(&self.metadata).0)
    }

    /// No less than what `notices` would add to the JSON, quoted or not.
    pub fn cost_of(&self, notices: &[Notice]) -> usize {
        notices.iter().map(|notice| self.warnings.cost_of(notice)).sum()
    }

    pub fn add_page(&mut self, page: &ExtractedPage) -> Result<()> {
        self.pages += 1;
        page.notices.iter().try_for_each(|notice| self.note(notice, Some(page.number)))
    }

    pub fn end(&mut self, notices: &[Notice]) -> Result<()> {
        notices.iter().try_for_each(|notice| self.note(notice, None))
    }

    /// Says that the result ends before the page with this `number`.
    pub fn end_before(&mut self, number: usize) -> Result<()> {
        let Metadata { page_range: [_, end], next_page_range, .. } = &mut self.metadata;
        *next_page_range = Some([number - 1, std::mem::replace(end, number - 1)]);
        self.note_cut("ask for metadata.next_page_range to get the rest".into())
    }

    /// Says that the result lacks something for its size, and how to get that.
    pub fn note_cut(&mut self, remedy: String) -> Result<()> {
        self.note(&Notice { code: WarningCode::Truncated, cause: Some(remedy) }, None)
    }

    /// Shortens the warnings' lists of pages to about `chars` in all.
    pub fn abridge_warnings(&mut self, chars: usize) {
        self.warnings.abridge(chars);
    }

    pub fn summary(&self) -> Summary {
        let Metadata { degraded, next_page_range, .. } = self.metadata;
        Summary { pages: self.pages, warnings: self.warnings.clone().into_list(), degraded, next_page_range }
    }

    /// A result with no content yet.
    pub fn into_extraction(self) -> Extraction {
        Extraction { warnings: self.warnings.into_list(), metadata: self.metadata, ..Extraction::default() }
    }

    fn note(&mut self, notice: &Notice, page: Option<usize>) -> Result<()> {
        if self.strict && notice.code.degrades() {
            let warning = Warning::new(notice, page);
            return Err(ErrorCode::Degraded.because(format!("strict mode refuses a result with {warning}")));
        }
        self.metadata.degraded |= notice.code.degrades();
        self.warnings.add(notice, page);
        Ok(())
    }

    /// A file can make its metadata as long as it likes, which must not crowd out its content.
    fn abridge_metadata(&mut self, mut chars: usize) {
        let Metadata { title, author, attachments, more_attachments, .. } = &mut self.metadata;
        title.iter_mut().chain(author).for_each(|fact| *fact = shortened(fact, LONGEST_FACT));
        let fits = |attachment: &&_| {
            let rest = chars.checked_sub(json::char_count(&Json::default().value(attachment).0));
            rest.map(|rest| chars = rest).is_some()
        };
        let count = attachments.iter().take_while(fits).count();
        *more_attachments |= count < attachments.len();
        attachments.truncate(count);
    }
}

/// The error for a result that cannot keep within `max_chars`, since `what` makes it `needed` characters.
pub(crate) fn too_long(what: &str, needed: usize, max_chars: usize) -> Error {
    let message = format!("{what} needs max_chars of {needed}, and it is {max_chars}: raise it, or ask for less");
    ErrorCode::LimitExceeded.because(message)
}

/// The first `most` characters of `text`, with an ellipsis if there were more. No number is cut in two.
pub(crate) fn shortened(text: &str, most: usize) -> String {
    let Some((end, next)) = text.char_indices().nth(most) else { return text.into() };
    let is_in_number = |c: char| c.is_ascii_digit() || matches!(c, ',' | '.');
    let kept = if is_in_number(next) { text[..end].trim_end_matches(is_in_number) } else { &text[..end] };
    format!("{}…", kept.trim_end())
}
