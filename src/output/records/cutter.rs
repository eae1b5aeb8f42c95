//! Turns pages into records.

use super::packer::{FromPage, Packer};
use super::record::{Record, TablePart};
use crate::document::{Element, Role};
use crate::output::{DocumentInfo, ExtractedPage, Notice, WarningCode};
use crate::source::Source;
use crate::{ErrorCode, Result};

/// The most characters in a record's text, unless the options say otherwise.
pub const DEFAULT_CHUNK_SIZE: usize = 2000;
/// Below this, the markup around a single character might not fit.
pub const SMALLEST_CHUNK_SIZE: usize = 40;
/// A paragraph is followed over pages up to this many bytes, so that text with no end takes no more memory.
const LONGEST_PARAGRAPH: usize = 64 << 10;

/// Takes a document's pages in order, and gives its records as soon as each is known to be complete.
pub(crate) struct Cutter {
    packer: Packer,
    /// Those that concern every page.
    warnings: Vec<WarningCode>,
    /// The paragraph that the last page ended with, which the next may continue.
    unfinished: Option<(Element, Vec<FromPage>)>,
    tables_begun: usize,
}

impl Cutter {
    pub fn new(source: &Source, chunk_size: usize) -> Self {
        let packer = Packer::new(source.full_name().into(), chunk_size);
        Self { packer, warnings: Vec::new(), unfinished: None, tables_begun: 0 }
    }

    pub fn begin(&mut self, info: &DocumentInfo) -> Result<()> {
        if self.packer.size < SMALLEST_CHUNK_SIZE {
            return Err(
                ErrorCode::ValidationError.because(format!("chunk_size must be at least {SMALLEST_CHUNK_SIZE}"))
            );
        }
        self.warnings = codes(&info.notices).collect();
        Ok(())
    }

    pub fn page(&mut self, page: ExtractedPage) -> Vec<Record> {
        let ExtractedPage { number, page, notices, mut structure, .. } = page;
        let origin =
            FromPage { offset: 0, page: number, warnings: codes(&notices).chain(self.warnings.clone()).collect() };
        let table_indices: Vec<_> = page
            .tables
            .iter()
            .map(|table| {
                self.tables_begun += usize::from(!table.continues);
                self.tables_begun.saturating_sub(1)
            })
            .collect();
        let says_something = |element: &&mut Element| match element.role {
            Role::Table(_) => true,
            role => role.is_content() && !element.text.as_str().is_empty(),
        };
        let mut elements = structure.elements.iter_mut().filter(says_something).peekable();
        if elements.peek().is_none() {
            self.end_paragraph();
            self.packer.push_empty(&origin);
        }
        if let Some((paragraph, origins)) = &mut self.unfinished
            && paragraph.text.as_str().len() < LONGEST_PARAGRAPH
            && let Some(rest) = elements.next_if(|element| element.continues && element.role.is_running_text())
        {
            paragraph.text.append(&rest.text);
            origins
                .push(FromPage { offset: paragraph.text.as_str().len() - rest.text.as_str().len(), ..origin.clone() });
        }
        while let Some(element) = elements.next() {
            self.end_paragraph();
            match element.role {
                Role::Table(index) => {
                    let (table, head) = (&page.tables[index], element.table_head.clone().unwrap_or_default());
                    let part = TablePart::new(table_indices[index], head, table.column_count);
                    self.packer.push_table(table, part, element, &origin);
                }
                role if role.is_running_text() && elements.peek().is_none() => {
                    self.unfinished = Some((std::mem::take(element), vec![origin.clone()]));
                }
                _ => self.packer.push_text(element, std::slice::from_ref(&origin)),
            }
        }
        std::mem::take(&mut self.packer.finished)
    }

    /// `notices` are those that concern the whole document.
    pub fn end(&mut self, notices: &[Notice]) -> Vec<Record> {
        self.end_paragraph();
        self.packer.end(codes(notices));
        std::mem::take(&mut self.packer.finished)
    }

    fn end_paragraph(&mut self) {
        if let Some((paragraph, origins)) = self.unfinished.take() {
            self.packer.push_text(&paragraph, &origins);
        }
    }
}

fn codes(notices: &[Notice]) -> impl Iterator<Item = WarningCode> {
    notices.iter().map(|notice| notice.code)
}
