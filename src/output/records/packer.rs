//! Fills records with paragraphs and rows, up to the chunk size.

use std::ops::Range;
use std::sync::Arc;

use super::record::{Record, RecordKind, TablePart};
use super::split::{Pause, best_piece};
use crate::document::{Element, Passage, Role, Section};
use crate::output::WarningCode;
use crate::output::markdown::{self, Markdown};
use crate::page::{Page, Table};

/// The page that an element's text is from, from one of its bytes on.
#[derive(Clone)]
pub(super) struct FromPage {
    pub offset: usize,
    pub page: usize,
    pub warnings: Vec<WarningCode>,
}

/// Part of an element that is too long for one record.
struct Portion {
    /// Where it ends in the element's text, and what ends there.
    end: usize,
    pause: Pause,
    text: String,
    /// The writer of `text`, for what follows it.
    markdown: Markdown,
}

pub(super) struct Packer {
    /// The most characters in a record's text.
    pub size: usize,
    /// The record that is being filled. It leaves only when the next begins.
    open: Record,
    /// The characters of its text, whose last line feed will be dropped.
    length: usize,
    has_only_heading: bool,
    markdown: Markdown,
    pub finished: Vec<Record>,
}

impl Packer {
    pub fn new(source: Arc<str>, size: usize) -> Self {
        let (section, pages, warnings, text) = Default::default();
        let open = Record { source, index: 0, kind: RecordKind::Empty, section, pages, warnings, text, table: None };
        Self { size, open, length: 0, has_only_heading: false, markdown: Markdown::default(), finished: Vec::new() }
    }

    /// Adds an element that is no table.
    pub fn push_text(&mut self, element: &Element, origins: &[FromPage]) {
        let is_heading = matches!(element.role, Role::Heading { .. });
        let is_in_section = Arc::ptr_eq(&self.open.section, &element.section) || self.open.section == element.section;
        if is_heading || self.open.kind != RecordKind::Text || !is_in_section {
            self.begin(RecordKind::Text, element.section.clone(), None);
        }
        self.place(element, origins);
        self.has_only_heading = is_heading;
    }

    /// Adds the part of a table that is on one page. Each of its records begins with the header.
    pub fn push_table(&mut self, table: &Table, part: TablePart, element: &Element, origin: &FromPage) {
        let mut head = String::new();
        markdown::table_head(part.column_titles(), &mut head);
        let head_length = head.chars().count();
        self.begin(RecordKind::Table, element.section.clone(), Some(part));
        let mut values =
            table.cells.iter().zip(table.values()).filter_map(|(cell, value)| Some((cell, value?))).peekable();
        let (mut cells, mut line, mut has_head) = (Vec::new(), String::new(), false);
        for (row, texts) in (table.header_rows..).zip(table.body()) {
            cells.clear();
            cells.extend(texts);
            line.clear();
            markdown::table_row(table, cells.iter().cloned(), &element.cell_links, &mut line);
            let length = line.chars().count();
            if !(has_head && self.has_room_for(length)) {
                self.go_on();
                has_head = self.has_room_for(head_length + length);
                if has_head {
                    self.append(&head, head_length, origin);
                }
            }
            if let Some(part) = &mut self.open.table {
                for (column, text) in cells.iter().enumerate() {
                    let value = values.next_if(|(cell, _)| (cell.row, cell.column) == (row, column));
                    part.push_cell(&table.text[text.clone()], value.as_ref().map(|(_, value)| value.as_str()));
                }
            }
            if has_head { self.append(&line, length, origin) } else { self.spell_out(table, &cells, origin) }
        }
        if table.header_rows == table.row_count {
            if self.has_room_for(head_length) {
                self.append(&head, head_length, origin);
            } else {
                self.spell_out(table, &[], origin);
            }
        }
    }

    /// Adds the record of a page that gave nothing.
    pub fn push_empty(&mut self, origin: &FromPage) {
        self.begin(RecordKind::Empty, self.open.section.clone(), None);
        self.note(origin);
    }

    /// Finishes the last record, which is the only one of a document with no pages.
    pub fn end(&mut self, warnings: impl IntoIterator<Item = WarningCode>) {
        self.open.warn(warnings);
        self.finish_open();
    }

    /// Writes a row that is too long for a pipe table as a paragraph for each cell, under the title of its column.
    /// With no `cells`, it writes the titles.
    fn spell_out(&mut self, table: &Table, cells: &[Range<usize>], origin: &FromPage) {
        self.note(origin);
        let part = self.open.table.as_ref().map(TablePart::sequel);
        for (column, title) in part.iter().flat_map(TablePart::column_titles).enumerate() {
            let text = match cells.get(column) {
                None => title.as_str().into(),
                Some(cell) if title.is_empty() || cell.is_empty() => {
                    Passage::verbatim(&table.text, cell.clone(), &table.struck)
                }
                Some(cell) => {
                    let mut text = Passage::from(format!("{title}:").as_str());
                    text.append(&Passage::verbatim(&table.text, cell.clone(), &table.struck));
                    text
                }
            };
            if !text.as_str().is_empty() {
                self.place(&Element::new(Role::Paragraph, text), std::slice::from_ref(origin));
            }
        }
    }

    /// Puts `element` in the open record, or else whole in the next, or else in as many as it takes.
    fn place(&mut self, element: &Element, origins: &[FromPage]) {
        let is_too_long = || element.text.as_str().chars().nth(self.size).is_some();
        if element.text.as_str().len() <= self.size || !is_too_long() {
            if self.try_whole(element, origins) || (self.go_on() && self.try_whole(element, origins)) {
                return;
            }
        } else if !self.has_only_heading {
            self.go_on();
        }
        let (text, mut start) = (element.text.as_str(), 0);
        while start < text.len() {
            let Portion { end, pause, text: portion, markdown } = self.next_portion(element, start);
            let length = portion.chars().count();
            // Rather than end within a sentence, or hold too much, it leaves the heading alone.
            let is_good = pause >= Pause::Sentence && self.has_room_for(length);
            if !is_good && self.go_on() {
                continue;
            }
            let first = origins.partition_point(|origin| origin.offset <= start) - 1;
            self.append(&portion, length, &origins[first]);
            origins[first..].iter().take_while(|origin| origin.offset < end).for_each(|origin| self.note(origin));
            self.markdown = markdown;
            start = end + usize::from(text[end..].starts_with([' ', '\n']));
            if start < text.len() {
                self.go_on();
            }
        }
    }

    fn try_whole(&mut self, element: &Element, origins: &[FromPage]) -> bool {
        let start = self.open.text.len();
        self.markdown.push(element, &Page::default(), &mut self.open.text);
        let length = self.open.text[start..].chars().count();
        let fits = self.has_room_for(length);
        if fits {
            self.length += length;
            origins.iter().for_each(|origin| self.note(origin));
        } else {
            self.open.text.truncate(start);
        }
        fits
    }

    /// The best portion of `element` from `start` on for the room in the open record, or else a single character.
    fn next_portion(&self, element: &Element, start: usize) -> Portion {
        let role = if start == 0 || element.role == Role::Code { element.role } else { Role::Paragraph };
        let room = self.size.saturating_sub(self.length);
        let mut most = room.max(1);
        loop {
            let (length, pause) = best_piece(&element.text.as_str()[start..], most);
            let mut text = element.text.slice(start..start + length);
            if text.links().iter().any(|(_, address)| address.len() > self.size / 4) {
                // The words matter more than an address that would crowd them out.
                text = Passage::verbatim(text.as_str(), 0..length, text.struck());
            }
            let characters = text.as_str().chars().count();
            let (mut markdown, mut out) = (Markdown::default(), String::from(if self.length > 0 { "\n" } else { "" }));
            markdown.push(&Element::new(role, text), &Page::default(), &mut out);
            // Markup makes a portion longer, by how much is known only now.
            let written = out.chars().count() - 1;
            if written <= room || characters == 1 {
                return Portion { end: start + length, pause, text: out, markdown };
            }
            most = (characters * room / written).max(1);
        }
    }

    fn has_room_for(&self, length: usize) -> bool {
        self.length + length <= self.size.saturating_add(1)
    }

    fn append(&mut self, markdown: &str, length: usize, origin: &FromPage) {
        self.open.text.push_str(markdown);
        self.length += length;
        self.note(origin);
    }

    fn note(&mut self, origin: &FromPage) {
        if self.open.pages.last() != Some(&origin.page) {
            self.open.pages.push(origin.page);
            self.open.warn(origin.warnings.iter().copied());
        }
    }

    /// Begins another record like the open one, unless that is still without text. Says whether it did.
    fn go_on(&mut self) -> bool {
        let has_text = self.length > 0;
        if has_text {
            self.begin(self.open.kind, self.open.section.clone(), self.open.table.as_ref().map(TablePart::sequel));
        }
        has_text
    }

    fn begin(&mut self, kind: RecordKind, section: Section, table: Option<TablePart>) {
        if !self.open.pages.is_empty() {
            self.finish_open();
        }
        (self.open.kind, self.open.section, self.open.table) = (kind, section, table);
        (self.length, self.has_only_heading, self.markdown) = (0, false, Markdown::default());
    }

    fn finish_open(&mut self) {
        let Record { source, index, kind, section, pages, warnings, text, table } = &mut self.open;
        self.finished.push(Record {
            source: source.clone(),
            index: std::mem::replace(index, *index + 1),
            kind: *kind,
            section: section.clone(),
            pages: std::mem::take(pages),
            warnings: std::mem::take(warnings),
            text: text.strip_suffix('\n').unwrap_or(text).into(),
            table: table.take(),
        });
        text.clear();
    }
}
