//! Elements as Markdown: CommonMark with GitHub's tables and strikethrough.

mod escape;
mod inline;
mod list;

use std::collections::BTreeSet;
use std::fmt::Write;
use std::ops::Range;
use std::sync::Arc;

use self::escape::TextPlace;
use self::list::OpenLists;
use super::ExtractedPage;
use crate::document::{Element, Passage, Role};
use crate::page::{Page, Table};

/// Writes elements one after another, with the empty lines and the indentation that each needs after the last.
#[derive(Debug, Default)]
pub struct Markdown {
    has_written: bool,
    lists: OpenLists,
}

impl Markdown {
    /// Appends the marker of `page` and all its elements.
    pub fn push_page(&mut self, page: &ExtractedPage, out: &mut String) {
        self.begin_block(out);
        _ = writeln!(out, "<!-- page {} -->", page.number);
        let codes = page.notices.iter().map(|notice| notice.code).filter(|code| code.leaves_unread());
        for code in codes.collect::<BTreeSet<_>>() {
            _ = writeln!(out, "<!-- page {}: {code} -->", page.number);
        }
        page.structure.elements.iter().for_each(|element| self.push(element, &page.page, out));
    }

    /// Appends `element`, which is on `page`, up to a line feed. Running headers and the like add nothing.
    pub fn push(&mut self, element: &Element, page: &Page, out: &mut String) {
        let text = &element.text;
        match element.role {
            role if !role.is_content() => return,
            Role::ListItem { depth } => {
                let is_first = !std::mem::replace(&mut self.has_written, true);
                return self.lists.push(text, depth, is_first, out);
            }
            _ => self.begin_block(out),
        }
        match element.role {
            Role::Heading { level } => {
                out.extend(std::iter::repeat_n('#', level.into()).chain([' ']));
                inline::write(text, TextPlace::Heading, out);
                out.push('\n');
            }
            // A page marker ends a pipe table, so each part of a long table has the header again.
            Role::Table(index) => {
                let table = &page.tables[index];
                table_head(element.table_head.as_ref().map_or(&[], |head| &head.headers), out);
                table.body().for_each(|row| table_row(table, row, &element.cell_links, out));
            }
            Role::Code => code(text.as_str(), out),
            Role::Figure => out.push_str("<!-- figure -->\n"),
            _ => paragraph(text, out),
        }
    }

    fn begin_block(&mut self, out: &mut String) {
        self.lists.close();
        if std::mem::replace(&mut self.has_written, true) {
            out.push('\n');
        }
    }
}

/// Appends `text` as a paragraph of one line.
pub fn paragraph(text: &Passage, out: &mut String) {
    inline::write(text, TextPlace::LineStart, out);
    out.push('\n');
}

/// Appends the first two lines of a pipe table.
pub fn table_head(headers: &[String], out: &mut String) {
    for header in headers {
        out.push_str("| ");
        escape::write(header, TextPlace::Cell, out);
        out.push(' ');
    }
    out.push_str("|\n");
    out.extend(std::iter::repeat_n("|---", headers.len()).chain(["|\n"]));
}

/// Appends the line of one row of `table`, whose `links` are those of its element.
pub fn table_row(
    table: &Table,
    cells: impl Iterator<Item = Range<usize>>,
    links: &[(usize, Arc<str>)],
    out: &mut String,
) {
    for cell in cells {
        out.push_str("| ");
        let link = links.binary_search_by_key(&cell.start, |&(start, _)| start).ok().filter(|_| !cell.is_empty());
        let text = || Passage::verbatim(&table.text, cell.clone(), &table.struck);
        match link {
            Some(link) => inline::write(&text().linked_to(Arc::clone(&links[link].1)), TextPlace::Cell, out),
            None if table.struck.is_empty() => escape::write(&table.text[cell], TextPlace::Cell, out),
            None => inline::write(&text(), TextPlace::Cell, out),
        }
        out.push(' ');
    }
    out.push_str("|\n");
}

/// Appends `text` in a fence that is longer than any of its own.
fn code(text: &str, out: &mut String) {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(3.max(longest + 1));
    // Nothing is escaped in a fence, so an invisible word joiner keeps a listing from forging a page marker.
    _ = writeln!(out, "{fence}\n{}\n{fence}", text.replace("<!-- page", "<!--\u{2060} page"));
}
