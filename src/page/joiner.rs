//! Finds the tables that run on from one page to the next.

use super::{Block, BlockKind, Page, Table};
use crate::table::{Ending, Surroundings};
use crate::text::{is_page_number, reads_alike, says_continued, title_of};

/// A table that reaches this far down its page had no room to go on.
const PAGE_FOOT: f32 = 0.66;
/// Text below this share of the page's height is a footer of some kind.
const FOOTER_ZONE: f32 = 0.86;
/// No letterhead has more blocks than this.
const MOST_BLOCKS: usize = 24;
/// A longer text is no page number and no note that something continues.
const LONGEST_FURNITURE_BYTES: usize = 120;

/// Remembers how the last page ended.
#[derive(Default)]
pub struct TableJoiner {
    open: Option<OpenTable>,
}

/// The last table of a page, and what stood around it.
struct OpenTable {
    ending: Ending,
    reaches_foot: bool,
    /// The text above the page's tables, some of which the next page may repeat as a letterhead.
    before: Vec<String>,
    /// The text below it that is not plainly a footer.
    after: Vec<String>,
}

impl TableJoiner {
    /// Sets [`Table::continues`] on the first table of `page`. Give it every page, in order, and then [`close`] each.
    ///
    /// With the page before still at hand, a row that the break has cut is made whole there, and a header that stood
    /// alone at its foot becomes the start of the table.
    ///
    /// [`close`]: Self::close
    pub fn link(&mut self, previous: Option<&mut Page>, page: &mut Page) {
        let open = self.open.take().filter(|open| previous.is_some() || !open.ending.is_only_a_header());
        let continued = open.filter(|open| open.go_on(page));
        if let Some(last) = previous.and_then(|previous| previous.tables.last_mut()).filter(|_| continued.is_some()) {
            last.is_remnant = false;
            last.mend_last_row(&mut page.tables[0]);
        }
        let last = page.tables.len().saturating_sub(1);
        keep_tables(page, |index, table| !table.is_remnant || index == last && table.header_rows == table.row_count);
        self.open = OpenTable::of(page, continued.filter(|_| page.tables.len() == 1));
    }

    /// Whether the next page may still change the page that was linked last.
    pub fn awaits_next_page(&self) -> bool {
        self.open.as_ref().is_some_and(|open| open.reaches_foot)
    }

    /// Makes a paragraph of a header that no rows have followed.
    pub fn close(page: &mut Page) {
        keep_tables(page, |_, table| !table.is_remnant);
    }
}

impl OpenTable {
    /// `earlier` is the part before, if the last table of `page` continues one.
    fn of(page: &Page, earlier: Option<Self>) -> Option<Self> {
        let (table, last) = page.tables.last().zip(page.blocks.iter().rposition(Block::is_table))?;
        let is_footer = |block: &Block| {
            block.kind == BlockKind::Footer
                || block.bbox.y0 > FOOTER_ZONE * page.height && title_of(page.text_of(block)).is_none()
        };
        let after = page.blocks[last + 1..].iter().filter(|block| !is_furniture(page, block) && !is_footer(block));
        Some(Self {
            ending: Ending::of(table, earlier.map(|earlier| earlier.ending)),
            reaches_foot: table.bbox.y1 > PAGE_FOOT * page.height,
            before: page.blocks[..last].iter().take(MOST_BLOCKS).map(|block| wording(page, block).into()).collect(),
            after: after.take(MOST_BLOCKS).map(|block| wording(page, block).into()).collect(),
        })
    }

    /// Whether this table goes on at the top of `page`. If so, that part is now the page's first table.
    fn go_on(&self, page: &mut Page) -> bool {
        let recurs = |text: &String| page.blocks.iter().any(|block| reads_alike(wording(page, block), text));
        let is_footer = || self.reaches_foot && self.after.len() <= 3 && self.after.iter().all(recurs);
        let has_text_after = !(self.after.is_empty() || is_footer());
        let mut around = Surroundings {
            reaches_foot: self.reaches_foot,
            has_text_between: has_text_after,
            ..Surroundings::default()
        };
        for index in 0..page.blocks.len().min(MOST_BLOCKS) {
            let block = &page.blocks[index];
            let is_repeated = || self.before.iter().any(|text| reads_alike(wording(page, block), text));
            let is_letterhead =
                !is_furniture(page, block) && (self.reaches_foot || block.kind == BlockKind::Header) && is_repeated();
            around.says_continued |= is_furniture(page, block) && says_continued(page.text_of(block));
            match block.kind {
                _ if is_letterhead || is_furniture(page, block) => {}
                BlockKind::Table(table) => {
                    let is_remnant = page.tables[table].is_remnant;
                    if self.ending.adopt(&mut page.tables[table], &around) {
                        keep_tables(page, |index, _| index >= table);
                        return true;
                    }
                    if !is_remnant {
                        return false;
                    }
                    around.has_new_running_head = true;
                }
                BlockKind::Header => around.has_new_running_head = true,
                _ => around.has_text_between = true,
            }
        }
        false
    }
}

/// Makes paragraphs of the tables that are not to be kept. Their text stays as it is.
fn keep_tables(page: &mut Page, is_kept: impl Fn(usize, &Table) -> bool) {
    if page.tables.iter().enumerate().all(|(index, table)| is_kept(index, table)) {
        return;
    }
    let mut tables = std::mem::take(&mut page.tables).into_iter().enumerate();
    for block in page.blocks.iter_mut().filter(|block| block.is_table()) {
        let table = tables.next().filter(|(index, table)| is_kept(*index, table));
        block.kind = if table.is_some() { BlockKind::Table(page.tables.len()) } else { BlockKind::Paragraph };
        page.tables.extend(table.map(|(_, table)| table));
    }
}

/// How `block` begins.
fn wording<'a>(page: &'a Page, block: &Block) -> &'a str {
    const COMPARED_BYTES: usize = 200;
    let text = page.text_of(block);
    &text[..text.floor_char_boundary(COMPARED_BYTES)]
}

/// Whether `block` is a watermark, a page number, or a note that something continues.
fn is_furniture(page: &Page, block: &Block) -> bool {
    let text = page.text_of(block);
    matches!(block.kind, BlockKind::Watermark | BlockKind::LineNumbers)
        || text.len() < LONGEST_FURNITURE_BYTES
            && (is_page_number(text.split_whitespace()) || !block.is_table() && says_continued(text))
}
