//! The window of pages in which a document is read.

use std::collections::VecDeque;
use std::sync::Arc;

use super::census::LookCensus;
use super::declared::{Declarations, Declared};
use super::headings::{self, Setting};
use super::levels::Levels;
use super::lists::Nesting;
use super::running::{NEIGHBOURS, Recurrence};
use super::traits::Traits;
use super::{Element, Passage, Role, Structure, TableHead, clauses, flow, notes};
use crate::content::Link;
use crate::page::{BlockKind, Page};

/// How many pages are counted before the first is judged: a cover and a table of contents have no body text.
const PAGES_TO_KNOW_THE_BODY: usize = 12;

/// Takes the drafts of a document's pages in order, and gives them back finished.
///
/// The more pages it holds when it is asked for one, the more it knows. Its memory is theirs, and a bounded rest.
pub struct Analysis<'a> {
    pages: VecDeque<Structure>,
    /// How many of `pages` have their roles.
    judged: usize,
    added: usize,
    declared: Declared<'a>,
    census: LookCensus,
    recurrence: Recurrence,
    levels: Levels,
    nesting: Nesting,
    latest_table: Option<Arc<TableHead>>,
}

impl<'a> Analysis<'a> {
    pub fn new(file: &'a dyn Declarations) -> Self {
        Self {
            pages: VecDeque::new(),
            judged: 0,
            added: 0,
            declared: Declared::new(file),
            census: LookCensus::default(),
            recurrence: Recurrence::default(),
            levels: Levels::default(),
            nesting: Nesting::default(),
            latest_table: None,
        }
    }

    /// Takes the `draft` of page `number`, whose tables have been joined to those of the page before.
    pub fn push(&mut self, number: usize, page: &Page, mut draft: Structure) {
        draft.number = number;
        for element in draft.elements.iter_mut().filter(|element| matches!(element.role, Role::Table(_))) {
            self.settle_table(element, page);
        }
        self.census.add(&draft.elements);
        self.recurrence.add(number, std::mem::take(&mut draft.edges));
        self.pages.push_back(draft);
        self.added += 1;
        while self.added >= PAGES_TO_KNOW_THE_BODY && self.judged + NEIGHBOURS < self.pages.len() {
            self.judge_next();
        }
    }

    /// Judges all the pages that it holds, since no more are coming soon.
    pub fn catch_up(&mut self) {
        while self.judged < self.pages.len() {
            self.judge_next();
        }
    }

    /// Finishes the earliest page that it holds.
    pub fn pop(&mut self) -> Option<Structure> {
        // The second page tells whether the first ends in the middle of a paragraph.
        while self.judged < self.pages.len().min(2) {
            self.judge_next();
        }
        let mut page = self.pages.pop_front()?;
        self.judged -= 1;
        for element in &mut page.elements {
            if element.role.is_heading() {
                element.role = Role::Heading { level: self.levels.enter(element) };
            }
            self.nesting.place(element);
            element.section = Arc::clone(self.levels.section());
        }
        let label = page.label.take().or_else(|| self.declared.file.page_label(page.number));
        page.label = label.filter(|label| label.parse() != Ok(page.number));
        Some(page)
    }

    /// Joining tables may have renumbered them, or made text of one.
    fn settle_table(&mut self, element: &mut Element, page: &Page) {
        let text = element.printed[0].text.clone();
        let block = page.blocks.get(page.blocks.partition_point(|block| block.text.start < text.start));
        let Some(BlockKind::Table(index)) = block.map(|block| block.kind) else {
            element.text = Passage::joined(page, text);
            element.role = element.role_by_numbering();
            return;
        };
        element.text = Passage::default();
        element.traits = Traits { last_look: page.usual_look, ..Traits::default() };
        let table = &page.tables[index];
        let continued =
            self.latest_table.take().filter(|head| table.continues && head.headers.len() == table.column_count);
        (element.role, element.continues) = (Role::Table(index), table.continues);
        element.table_head = continued.or_else(|| Some(Arc::new(TableHead::of(table))));
        let links = page.links.iter().filter(|link| link.rect.meets(table.bbox));
        let linked_cell = |link: &Link| {
            let cell =
                table.cells.iter().find(|cell| cell.bbox.contains(link.rect.center()) && !cell.text.is_empty())?;
            Some((cell.text.start, Arc::clone(&link.target)))
        };
        element.cell_links = links.filter_map(linked_cell).collect();
        element.cell_links.sort_by_key(|&(start, _)| start);
        self.latest_table.clone_from(&element.table_head);
    }

    fn judge_next(&mut self) {
        let (earlier, rest) = self.pages.make_contiguous().split_at_mut(self.judged);
        let (page, (body, _)) = (&mut rest[0], self.census.body());
        let (number, declared) = (page.number, &mut self.declared);
        self.recurrence.mark(page, body);
        flow::rejoin_margins(&mut page.elements);
        clauses::reconsider(&mut page.elements, body);
        let is_declared = &mut |element: &Element| declared.depth(number, element).is_some();
        headings::mark(page, Setting { census: &self.census, levels: &self.levels, is_declared });
        notes::mark(page, body);
        flow::join_within_page(&mut page.elements);
        if let Some(previous) = earlier.last_mut().filter(|previous| previous.number + 1 == number) {
            flow::join_across_pages(&mut previous.elements, &mut page.elements);
        }
        self.levels.add(&mut page.elements, body, |heading| declared.depth(number, heading));
        self.judged += 1;
    }
}
