//! The work on one page: from its object to its text, its tables and its warnings.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::scanner::Lack;
use crate::budget::Allowance;
use crate::content::{Findings, Marks, PageReader, Scratch};
use crate::deadline::Deadline;
use crate::document::Structure;
use crate::ocr::{Ocr, OcrReader, Recognition, Subject, Task};
use crate::output::{ExtractedPage, Notice, Wants, WarningCode};
use crate::page::{Breaks, Composer};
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
    pub ocr: Ocr,
    pub ocr_lacks: Option<Lack>,
}

impl Slot {
    /// Frees the buffers.
    pub fn clear(&mut self) {
        self.0 = None;
    }
}

impl Job<'_> {
    /// Whatever is wrong with the page itself is among its notices. An error ends the document.
    /// `None` is a page for OCR, which takes too long to be done in a slot.
    pub fn extract(&self, index: usize, slot: &mut Slot, allowance: &Allowance) -> Result<Option<ExtractedPage>> {
        self.extract_with(None, index, slot, allowance)
    }

    /// [`Job::extract`], which gives every page if it has `ocr`.
    pub fn extract_with(
        &self,
        ocr: Option<&OcrReader>,
        index: usize,
        slot: &mut Slot,
        allowance: &Allowance,
    ) -> Result<Option<ExtractedPage>> {
        self.deadline.check()?;
        let mut workspace = slot.0.take().unwrap_or_default();
        let mut page = ExtractedPage { number: index + 1, ..ExtractedPage::default() };
        let work = || allowance.cover(|| self.fill(ocr, &mut page, &mut workspace, allowance));
        match catch_unwind(AssertUnwindSafe(work)) {
            Ok(Ok(is_filled)) => {
                slot.0 = (workspace.read_bytes <= allowance.limit()).then_some(workspace);
                return Ok(is_filled.then_some(page));
            }
            Ok(Err(error)) if error.is_local_to_page() => page.notices.push(notice_of(&error)),
            Ok(Err(error)) => return Err(error),
            Err(_panic) => page.notices.push(notice_of(&ErrorCode::Internal.because("a fault in this program"))),
        }
        Ok(Some(page))
    }

    /// Says whether it could be done.
    fn fill(
        &self,
        ocr: Option<&OcrReader>,
        out: &mut ExtractedPage,
        workspace: &mut Workspace,
        allowance: &Allowance,
    ) -> Result<bool> {
        let Workspace { scratch, composer, read_bytes } = workspace;
        let object = self.pages.get(self.document, out.number - 1)?;
        let findings = self.reader.read(&object, scratch, allowance)?;
        *read_bytes += allowance.used();
        out.notices = notices_of(&findings);
        match (self.ocr.subject(&scratch.marks, &findings), self.ocr_lacks, ocr) {
            (None, ..) | (Some(Subject::Pictures), Some(_), _) => {}
            (Some(subject), Some(lack), _) => note_unread(subject, lack.remedy(), &mut out.notices),
            (Some(_), None, None) => return Ok(false),
            (Some(subject), None, Some(ocr)) => {
                let task = Task {
                    document: self.document,
                    page: &object,
                    subject,
                    wants_picture: self.wants.marks,
                    allowance,
                };
                note_ocr(subject, ocr.read(task, &mut scratch.marks), out)?;
            }
        }
        allowance.take(layout_bytes(&scratch.marks))?;
        let breaks = Breaks { before: out.number > 1, after: out.number < self.pages.count };
        if self.wants.structure {
            let mut links = findings.links;
            if let Some(recognition) = &out.recognition {
                links.iter_mut().for_each(|link| link.rect = recognition.to_upright().bounds(link.rect));
            }
            out.page = composer.compose_in_detail(&scratch.marks, breaks, links);
            allowance.take(Structure::cost(&out.page))?;
            out.structure = Structure::draft(&out.page, &scratch.marks);
        } else {
            out.page = composer.compose(&scratch.marks, breaks);
        }
        out.notices.extend(out.page.cut_by.as_ref().map(notice_of));
        out.hidden_text = self.wants.hidden_text.then(|| composer.hidden_text(&scratch.marks));
        out.marks = self.wants.marks.then(|| Box::new(scratch.marks.clone()));
        Ok(true)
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

/// Replaces the notices of what OCR has now read with its own.
fn note_ocr(subject: Subject, outcome: Result<Option<Recognition>>, out: &mut ExtractedPage) -> Result<()> {
    match outcome {
        Ok(None) => {}
        Ok(Some(recognition)) => {
            out.notices.retain(|notice| match notice.code {
                WarningCode::NeedsOcr => false,
                WarningCode::UnmappedText | WarningCode::OcrLayer => subject != Subject::Everything,
                _ => true,
            });
            out.notices.push(Notice { code: WarningCode::Ocr, cause: None });
            let uncertain = |doubt: &str| Notice { code: WarningCode::OcrUncertain, cause: Some(doubt.into()) };
            out.notices.extend(recognition.doubt.map(uncertain));
            out.recognition = Some(Box::new(recognition));
        }
        Err(error) if !error.is_local_to_page() => return Err(error),
        Err(error) if subject == Subject::Pictures => {
            out.notices
                .push(notice_of(&error.code().because(format!("its pictures were not read: {}", error.message()))));
        }
        Err(error) => note_unread(subject, error.message(), &mut out.notices),
    }
    Ok(())
}

/// Says why OCR has not read a page, in the notice that asks for it.
fn note_unread(subject: Subject, why: &str, notices: &mut Vec<Notice>) {
    let asks = |notice: &&mut Notice| {
        notice.code == WarningCode::NeedsOcr
            || notice.code == WarningCode::UnmappedText && subject == Subject::Everything
    };
    match notices.iter_mut().find(asks) {
        Some(Notice { cause: Some(cause), .. }) => *cause = format!("{cause}; {why}"),
        Some(notice) => notice.cause = Some(why.into()),
        None => notices.push(Notice { code: WarningCode::NeedsOcr, cause: Some(why.into()) }),
    }
}

fn notice_of(fault: &Error) -> Notice {
    let is_limit = fault.code() == ErrorCode::LimitExceeded;
    let code = if is_limit { WarningCode::LimitReached } else { WarningCode::PageDamaged };
    Notice { code, cause: Some(fault.message().to_owned()) }
}
