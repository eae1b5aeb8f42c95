//! Streams a result in any format, within a size limit.

use std::io::{self, Write};
use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};

use super::csv::Csv;
use super::json::{self, Json, Lists};
use super::markdown::Markdown;
use super::spool::Spool;
use super::warnings::Warnings;
use super::{DocumentInfo, ExtractedPage, Metadata, Notice, Sink, Wants, Warning, WarningCode, write_failed};
use crate::{ErrorCode, Result};

/// Output leaves in pieces of about this size.
const BUFFER: usize = 32 << 10;
/// Room that a size limit keeps for the JSON's punctuation and for warnings about the whole document.
const CLOSING_ROOM: usize = 640;

/// How a result is written.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    /// Text, tables, warnings and metadata
    #[default]
    Json,
    /// The text alone, with a form feed between pages
    Text,
    /// Headings, paragraphs, lists and tables
    Markdown,
    /// The tables alone, with an empty line between them
    Csv,
}

impl Format {
    /// The extension of a file in this format, without its dot.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Json => "json",
            Self::Text => "txt",
            Self::Markdown => "md",
            Self::Csv => "csv",
        }
    }
}

/// What a result holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Options {
    pub format: Format,
    /// Whether the JSON's `text_content` is Markdown.
    pub markdown: bool,
    /// Whether the JSON and CSV have tables. Their text is in the result either way, and Markdown keeps its pipe tables.
    pub tables: bool,
    /// Whether the JSON has `pages` and `tables[].cells`.
    pub detail: bool,
    /// Whether `pages` has the text that no reader sees.
    pub hidden_text: bool,
    /// Whether a degraded result is an error.
    pub strict: bool,
    /// Ends the result at the last page that keeps it within this many bytes, even when it is quoted as a JSON
    /// string. The first page is always written. Such a result uses no temporary file.
    pub size_limit: Option<usize>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            format: Format::Json,
            markdown: false,
            tables: true,
            detail: false,
            hidden_text: false,
            strict: false,
            size_limit: None,
        }
    }
}

/// What a finished [`Writer`] wrote.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Summary {
    pub pages: usize,
    pub warnings: Vec<Warning>,
    pub degraded: bool,
    /// The pages that the size limit left out: zero-based, end excluded.
    pub next_page_range: Option<[usize; 2]>,
}

/// The part of a result that leaves page by page.
enum Body {
    Text,
    Markdown(Markdown, String),
    Csv(Csv),
}

/// A [`Sink`] that writes the result to `out`, with a buffer of its own. It is complete only after [`Self::finish`].
pub struct Writer<W> {
    out: W,
    options: Options,
    body: Body,
    buffer: Vec<u8>,
    /// A strict result waits here until it is known to be whole.
    withheld: Option<Spool>,
    lists: Option<Lists>,
    warnings: Warnings,
    metadata: Metadata,
    pages: usize,
    /// What counts towards the size limit so far.
    size: usize,
}

impl<W: Write> Writer<W> {
    pub fn new(out: W, options: Options) -> Self {
        let body = match (options.format, options.markdown) {
            (Format::Markdown, _) | (Format::Json, true) => Body::Markdown(Markdown::default(), String::new()),
            (Format::Text | Format::Json, _) => Body::Text,
            (Format::Csv, _) => Body::Csv(Csv::default()),
        };
        Self {
            out,
            options,
            body,
            buffer: Vec::new(),
            withheld: options.strict.then(|| Spool::new(options.size_limit.is_none())),
            lists: (options.format == Format::Json).then(|| Lists::new(options)),
            warnings: Warnings::default(),
            metadata: Metadata::default(),
            pages: 0,
            size: 0,
        }
    }

    /// What counts towards the size limit so far, if there is one.
    pub fn size(&self) -> usize {
        self.size
    }

    /// Completes the result. Call it only when the run has succeeded.
    pub fn finish(mut self) -> Result<Summary> {
        let warnings = std::mem::take(&mut self.warnings).into_list();
        let Metadata { degraded, next_page_range, .. } = self.metadata;
        let pages = self.pages;
        self.write_rest(&warnings).map_err(write_failed)?;
        Ok(Summary { pages, warnings, degraded, next_page_range })
    }

    fn write_rest(mut self, warnings: &[Warning]) -> io::Result<()> {
        let mut out = io::BufWriter::with_capacity(BUFFER, self.out);
        if let Some(withheld) = &mut self.withheld {
            withheld.drain_into(&mut out)?;
        }
        out.write_all(&self.buffer)?;
        if let Some(lists) = self.lists {
            lists.finish(warnings, &self.metadata, &mut out)?;
        }
        out.flush()
    }

    fn note(&mut self, notice: &Notice, page: Option<usize>) -> Result<()> {
        if self.options.strict && notice.code.degrades() {
            let warning = Warning::new(notice, page);
            return Err(ErrorCode::Degraded.because(format!("strict mode refuses a result with {warning}")));
        }
        self.metadata.degraded |= notice.code.degrades();
        self.warnings.add(notice, page);
        Ok(())
    }

    fn buffer_body(&mut self, page: &ExtractedPage) {
        let mut put = |text: &str| match self.lists {
            Some(_) => json::escape(text.as_bytes(), &mut self.buffer),
            None => self.buffer.extend_from_slice(text.as_bytes()),
        };
        match &mut self.body {
            Body::Text => [if self.pages > 0 { "\x0c" } else { "" }, &page.page.text].into_iter().for_each(put),
            Body::Markdown(markdown, text) => {
                text.clear();
                markdown.push_page(page, text);
                put(text);
            }
            Body::Csv(csv) if self.options.tables => csv.write(&page.page.tables, &mut self.buffer),
            Body::Csv(_) => {}
        }
    }

    fn truncate(&mut self) -> Result<()> {
        let [start, end] = self.metadata.page_range;
        self.metadata.page_range = [start, start + self.pages];
        self.metadata.next_page_range = Some([start + self.pages, end]);
        self.note(&Notice { code: WarningCode::Truncated, cause: None }, None)
    }
}

impl<W: Write> Sink for Writer<W> {
    fn wants(&self) -> Wants {
        let detail = self.lists.is_some() && self.options.detail;
        let structure = detail || matches!(self.body, Body::Markdown(..));
        Wants { structure, hidden_text: detail && self.options.hidden_text, marks: false }
    }

    fn begin(&mut self, info: &DocumentInfo) -> Result<()> {
        self.metadata = Metadata {
            page_count: info.page_count,
            file_size_kb: (info.file_size as f64 / 1024.0 * 100.0).round_ties_even() / 100.0,
            page_range: [info.page_range.start, info.page_range.end],
            degraded: false,
            next_page_range: None,
            title: info.title.clone(),
            author: info.author.clone(),
            created: info.created.clone(),
            modified: info.modified.clone(),
        };
        if self.lists.is_some() {
            self.buffer.extend_from_slice(json::OPENING);
            self.size = CLOSING_ROOM + json::quoted_length(&Json::default().value(&self.metadata).0);
        }
        Ok(())
    }

    fn page(&mut self, page: ExtractedPage) -> Result<ControlFlow<()>> {
        let start = self.buffer.len();
        self.buffer_body(&page);
        let draft = self.lists.as_ref().map(|lists| lists.draft(&page));
        if let Some(limit) = self.options.size_limit {
            self.size += json::quoted_length(&self.buffer[start..])
                + draft.as_ref().map_or(0, json::Draft::cost)
                + page.notices.iter().map(|notice| self.warnings.cost_of(notice)).sum::<usize>();
            if self.size > limit && self.pages > 0 {
                self.buffer.truncate(start);
                return self.truncate().map(ControlFlow::Break);
            }
        }
        page.notices.iter().try_for_each(|notice| self.note(notice, Some(page.number)))?;
        if let (Some(lists), Some(draft)) = (&mut self.lists, draft) {
            lists.add(draft, page.number).map_err(write_failed)?;
        }
        self.pages += 1;
        if self.buffer.len() >= BUFFER {
            match &mut self.withheld {
                Some(withheld) => withheld.write_all(&self.buffer),
                None => self.out.write_all(&self.buffer),
            }
            .map_err(write_failed)?;
            self.buffer.clear();
        }
        Ok(ControlFlow::Continue(()))
    }

    fn end(&mut self, notices: &[Notice]) -> Result<()> {
        notices.iter().try_for_each(|notice| self.note(notice, None))
    }
}
