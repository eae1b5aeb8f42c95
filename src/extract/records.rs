//! Records for the library's caller.

use std::ops::ControlFlow;

use super::{Extractor, Selection};
use crate::Result;
use crate::output::records::{Cutter, Record};
use crate::output::{DocumentInfo, ExtractedPage, Notice, Sink, Wants};
use crate::source::Source;

impl Extractor {
    /// Gives `each` the records of `source` in order, as they are finished, until it breaks. The text of each has at
    /// most `chunk_size` characters. [`Format::Jsonl`](crate::Format::Jsonl) writes the same records.
    ///
    /// ```
    /// # use std::ops::ControlFlow;
    /// # use pdf_parser::{Extractor, Resources, Selection, Source};
    /// let extractor = Extractor::new(Resources::default())?;
    /// let source = Source::parse("fixtures/sample-report.pdf")?;
    /// extractor.records(&source, &Selection::default(), 2000, |record| {
    ///     println!("{} (pages {:?}): {}", record.section.join(" > "), record.pages, record.text);
    ///     ControlFlow::Continue(())
    /// })?;
    /// # Ok::<(), pdf_parser::Error>(())
    /// ```
    pub fn records(
        &self,
        source: &Source,
        selection: &Selection,
        chunk_size: usize,
        each: impl FnMut(Record) -> ControlFlow<()>,
    ) -> Result<()> {
        let cutter = Cutter::new(source, chunk_size);
        self.run(
            source,
            selection,
            &self.deadline_of(selection),
            &mut RecordSink { cutter, each, flow: ControlFlow::Continue(()) },
        )
    }
}

struct RecordSink<F> {
    cutter: Cutter,
    each: F,
    flow: ControlFlow<()>,
}

impl<F: FnMut(Record) -> ControlFlow<()>> Sink for RecordSink<F> {
    fn wants(&self) -> Wants {
        Wants { structure: true, ..Wants::default() }
    }

    fn begin(&mut self, info: &DocumentInfo) -> Result<()> {
        self.cutter.begin(info)
    }

    fn page(&mut self, page: ExtractedPage) -> Result<ControlFlow<()>> {
        self.flow = self.cutter.page(page).into_iter().try_for_each(&mut self.each);
        Ok(self.flow)
    }

    fn end(&mut self, notices: &[Notice]) -> Result<()> {
        if self.flow.is_continue() {
            self.flow = self.cutter.end(notices).into_iter().try_for_each(&mut self.each);
        }
        Ok(())
    }
}
