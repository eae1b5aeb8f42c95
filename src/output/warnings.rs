//! Warnings, and their merging across pages.

use std::collections::BTreeMap;
use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::json::{self, Json};

/// Past this many causes of one code, further pages are listed under the code alone.
const CAUSES_PER_CODE: usize = 20;

/// The kinds of warning.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum WarningCode {
    /// A scan, or text drawn as outlines, was not read.
    NeedsOcr,
    /// Some glyphs have no known meaning, and are U+FFFD.
    UnmappedText,
    /// Text may be missing or wrong because of damage.
    PageDamaged,
    /// A page passed a limit, and was cut short.
    LimitReached,
    /// The pages only stand in for an XFA form.
    XfaForm,
    /// The pages only stand in for the attachments.
    Portfolio,
    /// A size limit left pages out.
    Truncated,
    /// Some text was too unclear for OCR.
    OcrUncertain,
    /// Text was read by OCR.
    Ocr,
    /// The text is someone else's OCR.
    OcrLayer,
    /// Text that no reader sees was left out.
    HiddenText,
    /// The cross-reference table was rebuilt.
    Repaired,
}

impl WarningCode {
    /// Whether a result with this warning lacks some of the document's content.
    pub fn degrades(self) -> bool {
        !matches!(self, Self::Ocr | Self::OcrLayer | Self::HiddenText | Self::Repaired)
    }

    /// Whether a page with this warning lacks text, with nothing in its place to show it.
    pub(super) fn leaves_unread(self) -> bool {
        matches!(self, Self::NeedsOcr | Self::PageDamaged | Self::LimitReached)
    }

    fn meaning(self) -> &'static str {
        match self {
            Self::NeedsOcr => "the page is a scan, or its text is drawn as outlines, so reading it takes OCR",
            Self::UnmappedText => "glyphs with no recoverable meaning were written as U+FFFD",
            Self::PageDamaged => "part or all of the page could not be read",
            Self::LimitReached => "the page was cut short",
            Self::XfaForm => "the real content is an XFA form, and the pages are only its placeholder",
            Self::Portfolio => "the real content is in metadata.attachments, and the pages are only its placeholder",
            Self::Truncated => "the response limit was reached",
            Self::OcrUncertain => "some of the text that OCR met was too unclear to trust",
            Self::Ocr => "text was read from pixels by OCR",
            Self::OcrLayer => "the text is someone's OCR of a scan, and may hold its errors",
            Self::HiddenText => "text that no reader sees was left out",
            Self::Repaired => "the file's cross-reference table was broken, and was rebuilt",
        }
    }
}

impl fmt::Display for WarningCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// A reason for a warning, on one page or on the whole document.
#[derive(Debug, Clone)]
pub struct Notice {
    /// The warning that it gives.
    pub code: WarningCode,
    /// The particular cause, where the code alone does not say it.
    pub cause: Option<String>,
}

impl Notice {
    /// The notices whose condition holds.
    pub(crate) fn raised<'a>(
        cases: impl IntoIterator<Item = (bool, WarningCode, Option<&'a str>)>,
    ) -> impl Iterator<Item = Self> {
        cases.into_iter().filter(|case| case.0).map(|(_, code, cause)| Self { code, cause: cause.map(Into::into) })
    }
}

/// Something that the result lacks, or may have wrong.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Warning {
    /// What kind of warning it is.
    pub code: WarningCode,
    /// The pages that it concerns, counted from 1. Empty when it concerns the whole document.
    pub pages: Vec<usize>,
    /// Its meaning and its cause, in words.
    pub message: String,
}

impl Warning {
    pub(super) fn new(notice: &Notice, page: Option<usize>) -> Self {
        let meaning = notice.code.meaning();
        let message = notice.cause.as_ref().map_or_else(|| meaning.into(), |cause| format!("{meaning}: {cause}"));
        Self { code: notice.code, pages: page.into_iter().collect(), message }
    }
}

/// One line, such as `needs_ocr (pages 1-3, 7): the page is a scan`.
impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let run = |run: &[usize]| match run {
            [first, .., last] => format!("{first}-{last}"),
            _ => run[0].to_string(),
        };
        let runs: Vec<_> = self.pages.chunk_by(|a, b| a + 1 == *b).map(run).collect();
        match self.pages.len() {
            0 => write!(f, "{}: {}", self.code, self.message),
            1 => write!(f, "{} (page {}): {}", self.code, runs[0], self.message),
            _ => write!(f, "{} (pages {}): {}", self.code, runs.join(", "), self.message),
        }
    }
}

/// The warnings of one document, one for each code and cause.
#[derive(Debug, Clone, Default)]
pub(super) struct Warnings(BTreeMap<WarningCode, Vec<Warning>>);

impl Warnings {
    /// Adds a notice. Pages must come in order.
    pub fn add(&mut self, notice: &Notice, page: Option<usize>) {
        let known = self.0.entry(notice.code).or_default();
        let mut warning = Warning::new(notice, page);
        if known.len() >= CAUSES_PER_CODE && known.iter().all(|other| other.message != warning.message) {
            warning.message = notice.code.meaning().into();
        }
        match known.iter_mut().find(|other| other.message == warning.message) {
            Some(same) if same.pages.last() == page.as_ref() => {}
            Some(same) => same.pages.extend(page),
            None => known.push(warning),
        }
    }

    /// No less than what `notice` would add to the warnings as JSON, quoted or not.
    pub fn cost_of(&self, notice: &Notice) -> usize {
        let message = Warning::new(notice, None).message;
        let is_known = self.0.get(&notice.code).is_some_and(|known| known.iter().any(|other| other.message == message));
        if is_known { "1000000,".len() } else { 80 + json::quoted_length(&Json::default().value(&message).0) }
    }

    /// If they take more than about `chars`, leaves one for each code, with its first pages and a count of the rest.
    pub fn abridge(&mut self, chars: usize) {
        if Json::default().value(&self.0.values().collect::<Vec<_>>()).0.len() <= chars {
            return;
        }
        let most_pages = (chars / self.0.len().max(1) / "1000,".len() / 2).max(1);
        for (&code, warnings) in &mut self.0 {
            let mut pages: Vec<_> = warnings.iter().flat_map(|warning| &warning.pages).copied().collect();
            pages.sort_unstable();
            pages.dedup();
            let rest = pages.split_off(most_pages.min(pages.len()));
            let cause = rest.last().map(|last| format!("also on {} more pages, up to page {last}", rest.len()));
            *warnings = vec![Warning { pages, ..Warning::new(&Notice { code, cause }, None) }];
        }
    }

    pub fn into_list(self) -> Vec<Warning> {
        self.0.into_values().flatten().collect()
    }
}
