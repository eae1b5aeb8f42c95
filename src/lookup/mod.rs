//! Finds the way in a long document: its outline, and the passages that match a query.
//!
//! Both are made in one pass over the pages, in memory that does not grow with them, so there is no index to keep.

mod outline;
mod search;
mod tables;

use std::ops::ControlFlow;

use serde::Serialize;

use self::outline::Outliner;
use self::search::Searcher;
use crate::Result;
use crate::output::{DocumentInfo, ExtractedPage, Extraction, Notice, Report, Sink, Summary, Wants, json, too_long};
use crate::setters::setters;

/// The characters of a reply with an outline, and of one with matches, unless the caller sets its own limit.
const OUTLINE_CHARS: usize = 20_000;
const SEARCH_CHARS: usize = 8_000;

/// What to look up in a document, in place of reading it.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Lookup {
    /// Whether to give [`Extraction::outline`].
    pub outline: bool,
    /// The words for which to give [`Extraction::matches`].
    pub query: Option<String>,
    /// The most characters that the result has as JSON. The default is 20,000 for an outline and 8,000 for matches.
    pub max_chars: Option<usize>,
    /// Whether a degraded result is an error.
    pub strict: bool,
}

impl Lookup {
    /// Asks for the headings and table captions.
    pub fn outline() -> Self {
        Self { outline: true, ..Self::default() }
    }

    /// Asks for the passages that best match `query`.
    pub fn search(query: impl Into<String>) -> Self {
        Self { query: Some(query.into()), ..Self::default() }
    }

    /// The limit that applies.
    pub(crate) fn chars(&self) -> usize {
        let usual = usize::from(self.outline) * OUTLINE_CHARS + self.query.as_ref().map_or(0, |_| SEARCH_CHARS);
        self.max_chars.unwrap_or(usual.max(SEARCH_CHARS))
    }
}

setters!(Lookup {
    with_max_chars(max_chars: impl Into<Option<usize>>) => max_chars.into(),
    with_strict(strict: bool),
});

/// A [`Sink`] that answers a [`Lookup`].
pub(crate) struct Finder {
    report: Report,
    outline: Option<Outliner>,
    search: Option<Searcher>,
    max_chars: usize,
}

impl Finder {
    /// Fails if the query has nothing to look for, or too much.
    pub fn new(lookup: &Lookup) -> Result<Self> {
        let max_chars = lookup.chars();
        Ok(Self {
            report: Report::new(lookup.strict, Some(max_chars)),
            outline: lookup.outline.then(|| Outliner::new(max_chars)),
            search: lookup.query.as_deref().map(Searcher::new).transpose()?,
            max_chars,
        })
    }

    /// About how many bytes the outline so far takes, as entries and then as JSON.
    pub fn size(&self) -> usize {
        self.outline.as_ref().map_or(0, |outline| 4 * outline.chars)
    }

    /// Call it only when the run has succeeded.
    pub fn finish(self) -> Result<(Extraction, Summary)> {
        let Self { mut report, outline, search, max_chars } = self;
        report.abridge_warnings(max_chars / 4);
        let (no_entries, no_matches) = (outline.as_ref().map(|_| Vec::new()), search.as_ref().map(|_| Vec::new()));
        let frame =
            chars_of(&Extraction { outline: no_entries, matches: no_matches, ..report.clone().into_extraction() });
        let mut room = max_chars.checked_sub(frame).ok_or_else(|| too_long("the metadata", frame, max_chars))?;

        let matches = search.map(|search| search.finish(if outline.is_some() { room / 3 } else { room }));
        let matches = matches.transpose().map_err(|needed| too_long("the best match", frame + needed, max_chars))?;
        room -= matches.iter().flatten().map(chars_of).sum::<usize>();
        let outline = outline.map(|outline| outline.finish(room, &mut report)).transpose()?;

        let summary = report.summary();
        let extraction = Extraction { outline, matches, ..report.into_extraction() };
        match chars_of(&extraction) {
            chars if chars > max_chars => Err(too_long("the shortest outline", chars, max_chars)),
            _ => Ok((extraction, summary)),
        }
    }
}

impl Sink for Finder {
    fn wants(&self) -> Wants {
        Wants { structure: true, ..Wants::default() }
    }

    fn begin(&mut self, info: &DocumentInfo) -> Result<()> {
        self.report.begin(info);
        Ok(())
    }

    fn page(&mut self, page: ExtractedPage) -> Result<ControlFlow<()>> {
        self.report.add_page(&page)?;
        self.outline.iter_mut().for_each(|outline| outline.add(&page));
        self.search.iter_mut().for_each(|search| search.add(&page));
        Ok(ControlFlow::Continue(()))
    }

    fn end_before(&mut self, number: usize) -> Result<()> {
        self.report.end_before(number)
    }

    fn end(&mut self, notices: &[Notice]) -> Result<()> {
        self.report.end(notices)
    }
}

/// The characters of `value` as JSON, with the comma or line feed after it.
fn chars_of(value: &impl Serialize) -> usize {
    json::char_count(&serde_json::to_vec(value).expect("plain data serialises")) + 1
}
