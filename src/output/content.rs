//! The result as Rust values, a page at a time or all together. It has what the [JSON](super::json) has.

use std::ops::ControlFlow;

use super::json::hundredths;
use super::markdown::Markdown;
use super::{
    Block, Cell, DocumentInfo, ExtractedPage, Extraction, Format, Notice, Options, PageDetail, Report, Sink, Summary,
    Table, Wants, Warning, Writer,
};
use crate::geometry::Rect;
use crate::{ErrorCode, Result, page};

/// One page of a result, as [`Extractor::stream`](crate::Extractor::stream) gives it.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct PageContent {
    /// Counted from 1.
    pub number: usize,
    /// Its part of [`Extraction::text_content`], without the form feed between pages.
    pub text: String,
    /// Its tables, or its parts of them. Each part has the headers and the caption of the first.
    pub tables: Vec<Table>,
    /// Whether the first of `tables` goes on from the page before.
    pub continues_table: bool,
    /// Present with [`Options::detail`].
    pub detail: Option<PageDetail>,
    /// Those that concern this page.
    pub warnings: Vec<Warning>,
}

/// A [`Sink`] that hands each page to a function, with the text that goes between it and the one before.
struct Converter<F> {
    each: F,
    options: Options,
    report: Report,
    markdown: Option<Markdown>,
    separator: &'static str,
    /// The latest table without its rows, and how many it has printed.
    open_table: Option<(Table, usize)>,
}

impl PageContent {
    /// Calls `each` with the pages that `run` sends to its sink.
    pub(crate) fn stream(
        options: Options,
        run: impl FnOnce(&mut dyn Sink) -> Result<()>,
        mut each: impl FnMut(Self) -> ControlFlow<()>,
    ) -> Result<Summary> {
        if options.size_limit.or(options.max_chars).is_some() {
            return Err(ErrorCode::ValidationError.because("a stream takes no limit on its size: break to end it"));
        }
        convert(options, run, |page, _| each(page)).map(|report| report.summary())
    }
}

impl Extraction {
    /// Gathers in memory whatever `run` sends to its sink.
    #[doc(hidden)]
    pub fn collect(options: Options, run: impl FnOnce(&mut dyn Sink) -> Result<()>) -> Result<Self> {
        let markdown = options.markdown || options.format == Format::Markdown;
        if options.size_limit.or(options.max_chars).is_some() {
            // The limits are on the size of the JSON, so only its writer knows where they fall.
            let mut json = Vec::new();
            let mut writer = Writer::new(&mut json, Options { format: Format::Json, markdown, ..options });
            run(&mut writer).and_then(|()| writer.finish())?;
            let unreadable = |error| ErrorCode::Internal.because("the result is not JSON").with_source(error);
            return serde_json::from_slice(&json).map_err(unreadable);
        }
        let mut whole = Self { pages: options.detail.then(Vec::new), ..Self::default() };
        let report = convert(options, run, |page, separator| {
            whole.append(page, separator);
            ControlFlow::Continue(())
        })?;
        let Self { warnings, metadata, .. } = report.into_extraction();
        Ok(Self { warnings, metadata, ..whole })
    }

    fn append(&mut self, page: PageContent, separator: &str) {
        self.text_content.extend([separator, &page.text]);
        self.pages.iter_mut().zip(page.detail).for_each(|(pages, detail)| pages.push(detail));
        let mut tables = page.tables.into_iter();
        if let Some(whole) = self.tables.last_mut().filter(|_| page.continues_table)
            && let Some(part) = tables.next()
        {
            whole.rows.extend(part.rows);
            whole.pages.extend(part.pages);
            whole.cells.iter_mut().zip(part.cells).for_each(|(cells, more)| cells.extend(more));
        }
        self.tables.extend(tables);
    }
}

fn convert(
    options: Options,
    run: impl FnOnce(&mut dyn Sink) -> Result<()>,
    each: impl FnMut(PageContent, &str) -> ControlFlow<()>,
) -> Result<Report> {
    let markdown = (options.markdown || options.format == Format::Markdown).then(Markdown::default);
    let (report, separator) = (Report::new(options.strict, None), if markdown.is_some() { "" } else { "\x0c" });
    let mut converter = Converter { each, options, report, markdown, separator, open_table: None };
    run(&mut converter).map(|()| converter.report)
}

impl<F> Converter<F> {
    fn table(&mut self, table: &page::Table, page: &ExtractedPage, continues: bool) -> Table {
        let (head, first_row) = self.open_table.take().filter(|_| continues).unwrap_or_else(|| {
            let (headers, caption) = (table.headers(), table.caption.clone());
            (Table { headers, caption, rows: Vec::new(), pages: Vec::new(), cells: None }, 0)
        });
        let cell = |(cell, value): (&page::Cell, Option<String>)| {
            let (bbox, confidence) = place(cell.bbox, page);
            Cell {
                row: first_row + cell.row,
                col: cell.column,
                row_span: cell.row_span,
                col_span: cell.column_span,
                text: table.text_of(cell).into(),
                value,
                page: page.number,
                bbox,
                confidence,
            }
        };
        let cells = self.options.detail.then(|| table.cells.iter().zip(table.values()).map(cell).collect());
        let rows = table.body().map(|row| row.map(|text| table.text[text].into()).collect()).collect();
        self.open_table = Some((head.clone(), first_row + table.row_count));
        Table { rows, pages: vec![page.number], cells, ..head }
    }
}

impl<F: FnMut(PageContent, &str) -> ControlFlow<()>> Sink for Converter<F> {
    fn wants(&self) -> Wants {
        let Options { detail, hidden_text, .. } = self.options;
        Wants { structure: detail || self.markdown.is_some(), hidden_text: detail && hidden_text, ..Wants::default() }
    }

    fn begin(&mut self, info: &DocumentInfo) -> Result<()> {
        self.report.begin(info);
        if info.is_text {
            (self.markdown, self.separator) = (None, "");
        }
        Ok(())
    }

    fn page(&mut self, mut page: ExtractedPage) -> Result<ControlFlow<()>> {
        let separator = if self.report.pages() > 0 { self.separator } else { "" };
        self.report.add_page(&page)?;
        let parts = if self.options.tables { &page.page.tables[..] } else { &[] };
        let continues_table = self.open_table.is_some() && parts.first().is_some_and(|first| first.continues);
        let tables =
            parts.iter().enumerate().map(|(index, part)| self.table(part, &page, continues_table && index == 0));
        let tables = tables.collect();
        let detail = self.options.detail.then(|| detail_of(&page));
        let mut text = String::new();
        match &mut self.markdown {
            Some(markdown) => markdown.push_page(&page, &mut text),
            None => text = std::mem::take(&mut page.page.text),
        }
        let warnings = page.notices.iter().map(|notice| Warning::new(notice, Some(page.number))).collect();
        Ok((self.each)(PageContent { number: page.number, text, tables, continues_table, detail, warnings }, separator))
    }

    fn end(&mut self, notices: &[Notice]) -> Result<()> {
        self.report.end(notices)
    }
}

fn detail_of(page: &ExtractedPage) -> PageDetail {
    let blocks = page.structure.blocks().map(|(role, block)| {
        let (bbox, confidence) = place(block.bbox, page);
        Block {
            kind: role.into(),
            level: role.level(),
            text: page.page.text[block.text.clone()].into(),
            bbox,
            confidence,
        }
    });
    let [width, height] = page.displayed_size().map(rounded);
    let (label, hidden_text) = (page.structure.label.clone(), page.hidden_text.clone());
    PageDetail { page: page.number, label, width, height, blocks: blocks.collect(), hidden_text }
}

fn place(rect: Rect, page: &ExtractedPage) -> ([f64; 4], Option<f64>) {
    let (Rect { x0, y0, x1, y1 }, confidence) = page.locate(rect);
    ([x0, y0, x1, y1].map(rounded), confidence.map(rounded))
}

fn rounded(value: f32) -> f64 {
    f64::from(hundredths(value)) / 100.0 * f64::from(value.signum())
}
