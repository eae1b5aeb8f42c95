//! What the writers make of pages, in each format.

mod csv;
mod inspect;
mod json;
mod markdown;
mod records;

use pdf_parser::internals::{
    Analysis, Block, BlockKind, Cell, Declarations, DocumentInfo, ExtractedPage, Marks, Page, Rect, Sink, Structure,
    Table, Writer,
};
use pdf_parser::{Format, Options, Result};

/// A page of these blocks.
fn page(blocks: &[(BlockKind, &str)]) -> Page {
    let mut page = Page { width: 612.0, height: 792.0, ..Page::default() };
    for &(kind, text) in blocks {
        let start = page.text.len();
        page.blocks.push(Block { kind, text: start..start + text.len(), bbox: Rect::new(1.0, 2.5, 3.126, 4.0) });
        page.text.extend([text, "\n"]);
    }
    page
}

/// A page with nothing but one table.
fn table_page(header_rows: usize, rows: &[&[&str]]) -> Page {
    let mut table = Table { header_rows, row_count: rows.len(), column_count: rows[0].len(), ..Table::default() };
    for (row, cells) in rows.iter().enumerate() {
        for (column, cell) in cells.iter().enumerate() {
            let text = table.text.len()..table.text.len() + cell.len();
            table.cells.push(Cell { row, column, row_span: 1, column_span: 1, text, bbox: Rect::default() });
            table.text.push_str(cell);
        }
    }
    let lines: Vec<_> = rows.iter().map(|row| row.join(" ")).collect();
    Page { tables: vec![table], ..page(&[(BlockKind::Table(0), &lines.join("\n"))]) }
}

fn continued(mut page: Page) -> Page {
    page.tables[0].continues = true;
    page
}

struct Undeclared;

impl Declarations for Undeclared {}

fn numbered(pages: impl IntoIterator<Item = Page>) -> Vec<ExtractedPage> {
    let mut analysis = Analysis::new(&Undeclared);
    let extracted = |(number, page)| {
        analysis.push(number, &page, Structure::draft(&page, &Marks::default()));
        ExtractedPage { number, page, structure: analysis.pop().unwrap(), ..ExtractedPage::default() }
    };
    (1..).zip(pages).map(extracted).collect()
}

/// Sends `pages` to `sink` as an extractor would.
fn feed(pages: Vec<ExtractedPage>, sink: &mut dyn Sink) -> Result<()> {
    let count = pages.len();
    sink.begin(&DocumentInfo { page_count: count, file_size: 86_231, page_range: 0..count, ..Default::default() })?;
    for page in pages {
        if sink.page(page)?.is_break() {
            break;
        }
    }
    sink.end(&[])
}

fn written(options: Options, pages: Vec<ExtractedPage>) -> String {
    let mut out = Vec::new();
    let mut writer = Writer::new(&mut out, options);
    feed(pages, &mut writer).unwrap();
    writer.finish().unwrap();
    String::from_utf8(out).unwrap()
}

fn written_as(format: Format, pages: impl IntoIterator<Item = Page>) -> String {
    written(Options::default().with_format(format), numbered(pages))
}

#[test]
fn text_has_a_form_feed_between_pages_even_empty_ones() {
    let pages = [Page::default(), page(&[(BlockKind::Paragraph, "Two")]), Page::default()];
    assert_eq!(written_as(Format::Text, pages), "\x0cTwo\n\x0c");
}
