//! Which part of a document to read.

use std::fmt;
use std::ops::Range;

use crate::deadline::Cancellation;
use crate::ocr::Ocr;
use crate::setters::setters;
use crate::{ErrorCode, Result};

/// Which part of a document to read, and how to open it.
///
/// ```
/// use pdf_parser::Selection;
///
/// // Pages 3 and 7 to 9, as people count them.
/// let selection = Selection::of_pages([2..3, 6..9]);
/// assert_eq!((selection.pages, selection.skip), (Some(2..9), vec![3..6]));
/// ```
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Selection {
    /// Zero-based, end excluded. `None` is every page.
    pub pages: Option<Range<usize>>,
    /// Those of `pages` to leave out.
    pub skip: Vec<Range<usize>>,
    /// The user or owner password.
    pub password: Option<String>,
    /// The name of an embedded file to read in place of the document. `pages` are then those of that file.
    pub attachment: Option<String>,
    /// Which pages to read by OCR.
    pub ocr: Ocr,
    /// Lets another thread stop the work.
    pub cancellation: Option<Cancellation>,
}

impl Selection {
    /// The pages in any of `ranges`, each once and in the document's order.
    pub fn of_pages(ranges: impl IntoIterator<Item = Range<usize>>) -> Self {
        let ranges: Vec<_> = ranges.into_iter().filter(|range| !range.is_empty()).collect();
        let (start, end) = (ranges.iter().map(|range| range.start).min(), ranges.iter().map(|range| range.end).max());
        let pages = start.unwrap_or(0)..end.unwrap_or(0);
        Self { skip: without(pages.clone(), &ranges), pages: Some(pages), ..Self::default() }
    }

    /// From the first page that is wanted to the last.
    pub(super) fn span(&self) -> Result<Range<usize>> {
        let span = self.pages.clone().unwrap_or(0..usize::MAX);
        match span.is_empty() {
            true => Err(ErrorCode::ValidationError.because("page_range must end after it starts")),
            false => Ok(span),
        }
    }

    /// The runs of pages to read in a document of `count`. Each may end past its last page, but none may start there.
    pub(crate) fn runs(&self, count: usize) -> Result<Vec<Range<usize>>> {
        let runs = without(self.span()?, &self.skip);
        if runs.last().is_some_and(|last| last.start >= count.max(1) && self.pages.is_some()) {
            let pages = if count == 1 { "page" } else { "pages" };
            let message = format!("page_range starts past the end of the document, which has {count} {pages}");
            return Err(ErrorCode::ValidationError.because(message));
        }
        Ok(runs.into_iter().map(|run| run.start..run.end.min(count)).filter(|run| !run.is_empty()).collect())
    }
}

setters!(Selection {
    with_pages(pages: Range<usize>) => Some(pages),
    with_password(password: impl Into<String>) => Some(password.into()),
    with_attachment(attachment: impl Into<String>) => Some(attachment.into()),
    with_ocr(ocr: Ocr),
    with_cancellation(cancellation: Cancellation) => Some(cancellation),
});

/// The password is left out.
impl fmt::Debug for Selection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Selection");
        fields.field("pages", &self.pages).field("skip", &self.skip).field("attachment", &self.attachment);
        fields.field("ocr", &self.ocr).finish_non_exhaustive()
    }
}

/// The parts of `whole` that are in none of `parts`, in order.
pub(super) fn without(whole: Range<usize>, parts: &[Range<usize>]) -> Vec<Range<usize>> {
    let mut parts: Vec<_> = parts.iter().filter(|part| !part.is_empty()).cloned().collect();
    parts.sort_by_key(|part| part.start);
    let mut start = whole.start;
    let gaps = parts.into_iter().chain(std::iter::once(whole.end..whole.end)).map(|part| {
        let gap = start..part.start.min(whole.end);
        start = start.max(part.end);
        gap
    });
    gaps.filter(|gap| !gap.is_empty()).collect()
}
