//! The work on one page: from its object to its text, its tables and its warnings.

use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::budget::Allowance;
use crate::content::{Findings, Marks, PageReader, Scratch};
use crate::deadline::Deadline;
use crate::document::Structure;
use crate::output::{ExtractedPage, Notice, Wants, WarningCode};
use crate::page::Composer;
use crate::pdf::{Document, Pages};
use crate::{Error, ErrorCode, Result};

/// The right to work on a page, and the buffers that go with it.
#[derive(Default)]
pub(super) struct Slot(Option<Box<Workspace>>);

#[derive(Default)]
struct Workspace {
    scratch: Scratch,
    composer: Composer,
    /// No less than the buffers of `scratch` hold: what the pages so far have taken to read.
    read_bytes: usize,
}

/// What the pages of one document have in common.
pub(super) struct Job<'a> {
    pub document: &'a Document,
    pub pages: &'a Pages,
    pub reader: PageReader<'a>,
    pub wants: Wants,
    pub deadline: &'a Deadline,
}

impl Slot {
    /// Frees the buffers.
    pub fn clear(&mut self) {
        self.0 = None;
    }
}

impl Job<'_> {
    /// Whatever is wrong with the page itself is among its notices. An error ends the document.
    pub fn extract(&self, index: usize, slot: &mut Slot, allowance: &Allowance) -> Result<ExtractedPage> {
        self.deadline.check()?;
        let mut workspace = slot.0.take().unwrap_or_default();
        let mut page = ExtractedPage { number: index + 1, ..ExtractedPage::default() };
        let work = || allowance.cover(|| self.fill(&mut page, &mut workspace, allowance));
        match catch_unwind(AssertUnwindSafe(work)) {
            Ok(Ok(())) if workspace.read_bytes <= allowance.limit() => slot.0 = Some(workspace),
            Ok(Ok(())) => {}
            Ok(Err(error)) if error.is_local_to_page() => page.notices.push(notice_of(&error)),
            Ok(Err(error)) => return Err(error),
            Err(_panic) => page.notices.push(notice_of(&ErrorCode::Internal.because("a fault in this program"))),
        }
        Ok(page)
    }

    fn fill(&self, out: &mut ExtractedPage, workspace: &mut Workspace, allowance: &Allowance) -> Result<()> {
        let Workspace { scratch, composer, read_bytes } = workspace;
        let object = self.pages.get(self.document, out.number - 1)?;
        let findings = self.reader.read(&object, scratch, allowance)?;
        *read_bytes += allowance.used();
        out.notices = notices_of(&findings);
        allowance.take(layout_bytes(&scratch.marks))?;
        if self.wants.structure {
            out.page = composer.compose_in_detail(&scratch.marks, self.reader.links(&object, allowance)?);
            out.structure = Structure::draft(&out.page, &scratch.marks);
        } else {
            out.page = composer.compose(&scratch.marks);
        }
        out.notices.extend(out.page.cut_by.as_ref().map(notice_of));
        out.hidden_text = self.wants.hidden_text.then(|| composer.hidden_text(&scratch.marks));
        out.marks = self.wants.marks.then(|| Box::new(scratch.marks.clone()));
        Ok(())
    }
}

/// What laying out `marks` and holding the result may take.
fn layout_bytes(marks: &Marks) -> usize {
    48 * marks.glyphs.len()
        + 128 * (marks.runs.len() + marks.hidden_runs.len())
        + 96 * (marks.rules.len() + marks.fills.len())
}

fn notices_of(findings: &Findings) -> Vec<Notice> {
    let flags = [
        (findings.needs_ocr, WarningCode::NeedsOcr),
        (findings.ocr_layer, WarningCode::OcrLayer),
        (findings.hidden_text, WarningCode::HiddenText),
    ];
    let raised = flags.into_iter().filter_map(|(is_raised, code)| is_raised.then_some(Notice { code, cause: None }));
    let unmapped =
        findings.unmapped_extent().map(|extent| Notice { code: WarningCode::UnmappedText, cause: Some(extent.into()) });
    raised.chain(unmapped).chain(findings.faults.iter().map(notice_of)).collect()
}

fn notice_of(fault: &Error) -> Notice {
    let is_limit = fault.code() == ErrorCode::LimitExceeded;
    let code = if is_limit { WarningCode::LimitReached } else { WarningCode::PageDamaged };
    Notice { code, cause: Some(fault.message().to_owned()) }
}
