//! Divides a page into snippets: the passages that are scored, before any is cut to be shown.

use std::ops::Range;

use super::query::Query;
use super::score::{Evidence, NameMatch, Placement, Rarity, Standing};
use crate::document::{Element, Role};
use crate::lookup::tables::{inner_titles, main_table};
use crate::output::{ExtractedPage, MatchKind};
use crate::page::{Page, Table};
use crate::text::ends_sentence;

/// A paragraph may be a title, though its type does not show it, if it has fewer bytes than these: the first if it
/// ends as a sentence does, as "Acme Inc." does too.
const SHORT_SENTENCE: usize = 50;
const SHORT_PARAGRAPH: usize = 250;
/// How many titles and short lines belong to what follows them.
const MOST_TITLES: usize = 5;
/// Paragraphs are taken together until they have this many bytes.
const LEAST_BODY: usize = 200;

/// A table or some text, with the headings, captions and short lines directly above it. Either part may be empty.
///
/// ```text
/// Acme Corporation                 \
/// Statement of Cash Flows           } titles
/// (in millions)                    /
/// | Net income | 1,200 |           body
/// ```
pub(super) struct Snippet<'a> {
    pub titles: &'a [Element],
    pub body: &'a [Element],
    pub page: &'a Page,
    /// Whether the body is its page's [main table](main_table).
    is_main: bool,
}

impl<'a> Snippet<'a> {
    pub fn all_on(page: &'a ExtractedPage) -> impl Iterator<Item = Self> {
        let main = main_table(page).map(Role::Table);
        let mut rest = &page.structure.elements[..];
        std::iter::from_fn(move || {
            rest.first()?;
            let count = rest.iter().take(2 * MOST_TITLES).take_while(|element| may_be_title(element)).count();
            let (titles, body) = match count {
                ..=MOST_TITLES => (count, body_length(&rest[count..], count > 0)),
                _ => (count - MOST_TITLES, 0),
            };
            let (titles, body) = (rest.split_off(..titles)?, rest.split_off(..body)?);
            let is_main = body.first().is_some_and(|first| Some(first.role) == main);
            Some(Self { titles, body, page: &page.page, is_main })
        })
    }

    pub fn section(&self) -> &'a [String] {
        self.body.last().or(self.titles.last()).map_or(&[], |element| &element.section)
    }

    pub fn kind(&self) -> MatchKind {
        if self.table().is_some() { MatchKind::Table } else { MatchKind::Text }
    }

    /// The body if it is a table, and the headers of that table's first part.
    pub fn table(&self) -> Option<(&'a Table, &'a [String])> {
        let Element { role: Role::Table(index), table_head: Some(head), .. } = self.body.first()? else { return None };
        Some((&self.page.tables[*index], &head.headers))
    }

    /// The table's caption, if it stands below the table or on an earlier page.
    pub fn distant_caption(&self) -> Option<&'a str> {
        let caption = self.body.first()?.table_head.as_ref()?.caption.as_deref()?;
        let is_part = |title: &Element| caption.contains(title.text.as_str()) || title.text.as_str().contains(caption);
        (!self.titles.iter().any(is_part)).then_some(caption)
    }

    pub fn evidence(&self, query: &mut Query, rarity: &Rarity) -> Evidence {
        let mut evidence = Evidence::default();
        evidence.standing = match self.body.first() {
            Some(element) if is_aside(element.role) => Standing::Aside,
            _ if self.is_main => Standing::MainTable,
            _ => Standing::Ordinary,
        };
        let (table, is_continued) = (self.table(), self.body.first().is_some_and(|element| element.continues));
        for title in self.titles {
            let is_title = title.role != Role::Paragraph || table.is_some();
            let placement = if is_title { Placement::Title } else { Placement::Label };
            if evidence.read_name(title.text.as_str(), placement, query, rarity) {
                // A company's name, a title and a date are often set as one paragraph, each on a line.
                let lines = title.printed.iter().flat_map(|printed| self.page.text[printed.text.clone()].lines());
                for line in lines.filter(|&line| table.is_some() && line != title.text.as_str()) {
                    evidence.offer(Evidence::default().read(line, placement, query), placement, rarity);
                }
            }
        }
        let inner = table.into_iter().filter(|_| self.titles.is_empty()).flat_map(|(table, _)| inner_titles(table));
        for title in self.distant_caption().filter(|_| !is_continued).into_iter().chain(inner) {
            evidence.read_name(title, Placement::Title, query, rarity);
        }
        if let Some((table, headers)) = table {
            headers.iter().for_each(|header| _ = evidence.read_name(header, Placement::Label, query, rarity));
            for row in table.body() {
                let name = read_row(table, row, &mut evidence, query);
                evidence.offer(name, Placement::Label, rarity);
            }
        }
        self.body.iter().for_each(|element| _ = evidence.read(element.text.as_str(), Placement::Body, query));
        if evidence.has_terms() {
            let above =
                self.section().iter().map(String::as_str).chain(self.distant_caption().filter(|_| is_continued));
            above.for_each(|heading| _ = evidence.read(heading, Placement::Section, query));
        }
        evidence
    }
}

/// Adds a row to `evidence`, and gives the cells that have terms as one name. The first that is filled is its label.
pub(super) fn read_row(
    table: &Table,
    cells: impl Iterator<Item = Range<usize>>,
    evidence: &mut Evidence,
    query: &mut Query,
) -> NameMatch {
    let filled = cells
        .filter(|cell| !cell.is_empty())
        .zip([Placement::Label].into_iter().chain(std::iter::repeat(Placement::Body)));
    filled
        .map(|(cell, placement)| evidence.read(&table.text[cell], placement, query))
        .fold(NameMatch::default(), NameMatch::and)
}

fn may_be_title(element: &Element) -> bool {
    let text = element.text.as_str();
    match element.role {
        Role::Heading { .. } | Role::Caption => true,
        Role::Paragraph => text.len() < SHORT_SENTENCE || text.len() < SHORT_PARAGRAPH && !ends_sentence(text),
        _ => false,
    }
}

/// Whether it only points to the content, or repeats it.
fn is_aside(role: Role) -> bool {
    !role.is_content() || matches!(role, Role::ContentsEntry | Role::Watermark)
}

/// How many of `elements` make one body.
fn body_length(elements: &[Element], has_titles: bool) -> usize {
    let stands_alone = |role| is_aside(role) || matches!(role, Role::Table(_));
    match elements.first().map(|first| first.role) {
        Some(role) if is_aside(role) => usize::from(!has_titles),
        Some(Role::Table(_)) => 1,
        _ => {
            let mut bytes = 0;
            let belongs = |element: &&Element| {
                let is_wanted = bytes < LEAST_BODY && !stands_alone(element.role) && !may_be_title(element);
                bytes += element.text.as_str().len();
                is_wanted
            };
            elements.iter().take_while(belongs).count()
        }
    }
}
