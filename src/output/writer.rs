//! Streams a result in any format, within a size limit.

use std::io::{self, Write};
use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};

use super::csv::Csv;
use super::json::{self, Lists, Measure};
use super::markdown::Markdown;
use super::records::{Cutter, DEFAULT_CHUNK_SIZE, Record};
use super::spool::Spool;
use super::{DocumentInfo, ExtractedPage, Extraction, Notice, Report, Sink, Summary, Wants, too_long, write_failed};
use crate::setters::setters;
use crate::source::Source;
use crate::{ErrorCode, Result};

/// Output leaves in pieces of about this size.
const BUFFER: usize = 32 << 10;

/// How a result is written.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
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
    /// Records for retrieval and for warehouses, one JSON object a line
    Jsonl,
}

impl Format {
    /// The extension of a file in this format, without its dot.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Json => "json",
            Self::Text => "txt",
            Self::Markdown => "md",
            Self::Csv => "csv",
            Self::Jsonl => "jsonl",
        }
    }
}

/// What a result holds.
///
/// ```
/// use pdf_parser::{Format, Options};
///
/// let options = Options::default().with_format(Format::Markdown).with_max_chars(20_000);
/// assert_eq!(options.max_chars, Some(20_000));
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// How it is written.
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
    /// The most characters in the text of one record of [`Format::Jsonl`].
    pub chunk_size: usize,
    /// Ends the result at the last page that keeps it within this many bytes, even when it is quoted as a JSON
    /// string. The first page is always written. Such a result uses no temporary file.
    pub size_limit: Option<usize>,
    /// Ends the result at the last page that keeps it within this many characters. If not even the first does, that
    /// is `LIMIT_EXCEEDED`.
    pub max_chars: Option<usize>,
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
            chunk_size: DEFAULT_CHUNK_SIZE,
            size_limit: None,
            max_chars: None,
        }
    }
}

setters!(Options {
    with_format(format: Format),
    with_markdown(markdown: bool),
    with_tables(tables: bool),
    with_detail(detail: bool),
    with_hidden_text(hidden_text: bool),
    with_strict(strict: bool),
    with_chunk_size(chunk_size: usize),
    with_size_limit(size_limit: impl Into<Option<usize>>) => size_limit.into(),
    with_max_chars(max_chars: impl Into<Option<usize>>) => max_chars.into(),
});

/// The part of a result that leaves page by page.
enum ResultBody {
    Text,
    /// An attached text, as it is.
    Verbatim,
    Markdown(Markdown, String),
    Csv(Csv),
    Records(Box<Cutter>),
}

/// A [`Sink`] that writes the result to `out`, with a buffer of its own. It is complete only after [`Self::finish`].
#[allow(missing_debug_implementations, reason = "it is no part of the API")]
pub struct Writer<W> {
    out: W,
    options: Options,
    body: ResultBody,
    buffer: Vec<u8>,
    /// A strict result waits here until it is known to be whole.
    withheld: Option<Spool>,
    lists: Option<Lists>,
    report: Report,
    /// What counts towards `size_limit` so far, and towards `max_chars`.
    size: usize,
    chars: usize,
}

impl<W: Write> Writer<W> {
    /// A writer for a document that has no name.
    pub fn new(out: W, options: Options) -> Self {
        Self::of(&Source::Stdin, out, options)
    }

    /// A writer for `source`, which records name.
    pub fn of(source: &Source, out: W, options: Options) -> Self {
        let body = match (options.format, options.markdown) {
            (Format::Markdown, _) | (Format::Json, true) => ResultBody::Markdown(Markdown::default(), String::new()),
            (Format::Text | Format::Json, _) => ResultBody::Text,
            (Format::Csv, _) => ResultBody::Csv(Csv::default()),
            (Format::Jsonl, _) => ResultBody::Records(Box::new(Cutter::new(source, options.chunk_size))),
        };
        Self {
            out,
            options,
            body,
            buffer: Vec::new(),
            withheld: options.strict.then(|| Spool::new(options.size_limit.is_none())),
            lists: (options.format == Format::Json).then(|| Lists::new(options)),
            report: Report::new(options.strict, options.max_chars),
            chars: 0,
            size: 0,
        }
    }

    /// What counts towards the size limit so far, if there is one.
    pub fn size(&self) -> usize {
        self.size
    }

    /// Completes the result. Call it only when the run has succeeded.
    pub fn finish(self) -> Result<Summary> {
        let summary = self.report.summary();
        self.write_rest().map(|()| summary).map_err(write_failed)
    }

    fn write_rest(mut self) -> io::Result<()> {
        let mut out = io::BufWriter::with_capacity(BUFFER, self.out);
        if let Some(withheld) = &mut self.withheld {
            withheld.drain_into(&mut out)?;
        }
        out.write_all(&self.buffer)?;
        if let Some(lists) = self.lists {
            let Extraction { warnings, metadata, .. } = self.report.into_extraction();
            lists.finish(&warnings, &metadata, &mut out)?;
        }
        out.flush()
    }

    fn buffer_body(&mut self, page: &ExtractedPage) {
        let mut put = |text: &str| match self.lists {
            Some(_) => json::escape(text.as_bytes(), &mut self.buffer),
            None => self.buffer.extend_from_slice(text.as_bytes()),
        };
        match &mut self.body {
            ResultBody::Text => {
                [if self.report.pages() > 0 { "\x0c" } else { "" }, &page.page.text].into_iter().for_each(put)
            }
            ResultBody::Verbatim => put(&page.page.text),
            ResultBody::Markdown(markdown, text) => {
                text.clear();
                markdown.push_page(page, text);
                put(text);
            }
            ResultBody::Csv(csv) if self.options.tables => csv.write(&page.page.tables, &mut self.buffer),
            ResultBody::Csv(_) | ResultBody::Records(_) => {}
        }
    }

    fn write_records(&mut self, records: Vec<Record>) -> Result<()> {
        records.into_iter().try_for_each(|record| {
            if self.options.tables { record } else { record.without_table() }.write_line(&mut self.buffer);
            self.pass_on_if_full()
        })
    }

    fn pass_on_if_full(&mut self) -> Result<()> {
        if self.buffer.len() >= BUFFER {
            match &mut self.withheld {
                Some(withheld) => withheld.write_all(&self.buffer),
                None => self.out.write_all(&self.buffer),
            }
            .map_err(write_failed)?;
            self.buffer.clear();
        }
        Ok(())
    }

    /// Counts `page`, whose body begins at `start` in the buffer, and says whether the result has room for it.
    fn has_room_for(&mut self, page: &ExtractedPage, start: usize, draft: Option<&json::PageEntries>) -> Result<bool> {
        let cost = |measure: Measure| {
            let lists = draft.map_or(0, |draft| draft.cost(measure) + self.report.cost_of(&page.notices));
            measure(&self.buffer[start..]) + lists
        };
        let Options { size_limit, max_chars, .. } = self.options;
        let (size, chars) = (size_limit.map(|_| cost(json::quoted_length)), max_chars.map(|_| cost(json::char_count)));
        (self.size, self.chars) = (self.size + size.unwrap_or(0), self.chars + chars.unwrap_or(0));
        match (max_chars.filter(|&most| self.chars > most), self.report.pages()) {
            (Some(most), 0) => Err(too_long(&format!("page {}", page.number), self.chars, most)),
            (Some(_), _) => Ok(false),
            (None, pages) => Ok(pages == 0 || size_limit.is_none_or(|most| self.size <= most)),
        }
    }
}

impl<W: Write> Sink for Writer<W> {
    fn wants(&self) -> Wants {
        let detail = self.lists.is_some() && self.options.detail;
        let structure = detail || matches!(self.body, ResultBody::Markdown(..) | ResultBody::Records(_));
        Wants { structure, hidden_text: detail && self.options.hidden_text, ..Wants::default() }
    }

    fn begin(&mut self, info: &DocumentInfo) -> Result<()> {
        self.report.begin(info);
        if let ResultBody::Records(cutter) = &mut self.body {
            if self.options.size_limit.or(self.options.max_chars).is_some() {
                return Err(
                    ErrorCode::ValidationError.because("records take no limit on their total size: choose pages")
                );
            }
            cutter.begin(info)?;
        }
        if info.is_text && matches!(self.body, ResultBody::Text | ResultBody::Markdown(..)) {
            self.body = ResultBody::Verbatim;
        }
        if self.lists.is_some() {
            self.buffer.extend_from_slice(json::OPENING);
            self.size = self.options.size_limit.map_or(0, |_| self.report.frame_cost(json::quoted_length));
            self.chars = self.options.max_chars.map_or(0, |_| self.report.frame_cost(json::char_count));
        }
        Ok(())
    }

    fn page(&mut self, page: ExtractedPage) -> Result<ControlFlow<()>> {
        let start = self.buffer.len();
        self.buffer_body(&page);
        let draft = self.lists.as_ref().map(|lists| lists.draft(&page));
        if !self.has_room_for(&page, start, draft.as_ref())? {
            self.buffer.truncate(start);
            return self.report.end_before(page.number).map(ControlFlow::Break);
        }
        self.report.add_page(&page)?;
        if let (Some(lists), Some(draft)) = (&mut self.lists, draft) {
            lists.add(draft, page.number).map_err(write_failed)?;
        }
        if let ResultBody::Records(cutter) = &mut self.body {
            let records = cutter.page(page);
            self.write_records(records)?;
        }
        self.pass_on_if_full().map(ControlFlow::Continue)
    }

    fn end_before(&mut self, number: usize) -> Result<()> {
        self.report.end_before(number)
    }

    fn end(&mut self, notices: &[Notice]) -> Result<()> {
        self.report.end(notices)?;
        let ResultBody::Records(cutter) = &mut self.body else { return Ok(()) };
        let records = cutter.end(notices);
        self.write_records(records)
    }
}
