//! Finds the tables that run on from one page to the next.

use super::{Block, BlockKind, Cell, Page, Table};
use crate::geometry::Rect;
use crate::text::{is_figure, says_continued, title_of};

/// With no repeated header to go by, a table goes on only if it reaches this far down its page.
const PAGE_FOOT: f32 = 0.66;
/// Text below this share of the page's height is a footer of some kind.
const FOOTER_ZONE: f32 = 0.86;

/// No letterhead has more blocks than this.
const MOST_BLOCKS: usize = 24;

/// Remembers how the last page ended.
#[derive(Default)]
pub struct TableJoiner {
    open: Option<OpenTable>,
}

/// The last table of a page, and what stood around it.
struct OpenTable {
    /// The header of its first part.
    headers: Vec<String>,
    /// The left and right of each column.
    columns: Vec<(f32, f32)>,
    /// The same of the text in each.
    inks: Vec<(f32, f32)>,
    /// For each column, whether it is mostly amounts.
    numeric: Vec<bool>,
    reaches_foot: bool,
    /// The text above it on its page, some of which the next page may repeat as a letterhead.
    before: Vec<String>,
    /// The text below it that is not plainly a footer.
    after: Vec<String>,
}

impl TableJoiner {
    /// Sets [`Table::continues`] on the first table of `page`. Give it every page, in order.
    pub fn link(&mut self, page: &mut Page) {
        let first = page.blocks.iter().position(Block::is_table);
        let open = self.open.take().zip(first);
        let continued =
            open.filter(|(open, first)| open.nothing_intervenes(page, *first) && open.adopt(&mut page.tables[0]));
        if page.tables.iter().any(|table| table.is_remnant) {
            drop_remnants(page);
        }
        let Some(last) = page.blocks.iter().rposition(Block::is_table) else { return };
        let table = &page.tables[page.tables.len() - 1];
        let is_footer =
            |block: &Block| block.bbox.y0 > FOOTER_ZONE * page.height && title_of(page.text_of(block)).is_none();
        let after = page.blocks[last + 1..].iter().filter(|block| !is_furniture(page, block) && !is_footer(block));
        let before = page.blocks.iter().take_while(|block| !block.is_table());
        self.open = Some(OpenTable {
            headers: continued
                .filter(|_| page.tables.len() == 1)
                .map_or_else(|| table.headers(), |(open, _)| open.headers),
            columns: column_extents(table),
            inks: table.inks.clone(),
            numeric: numeric_columns(table, table.header_rows).into_iter().map(|share| share > 0.8).collect(),
            reaches_foot: table.bbox.y1 > PAGE_FOOT * page.height,
            before: before.take(MOST_BLOCKS).map(|block| unnumbered(page.text_of(block))).collect(),
            after: after.take(MOST_BLOCKS).map(|block| unnumbered(page.text_of(block))).collect(),
        });
    }
}

impl OpenTable {
    /// Whether all that stands between this table and the block `first` of the next page is page furniture.
    fn nothing_intervenes(&self, page: &Page, first: usize) -> bool {
        let is_letterhead = |block: &Block| self.reaches_foot && self.before.contains(&unnumbered(page.text_of(block)));
        let recurs = |text: &String| {
            self.reaches_foot && page.blocks[first..].iter().any(|block| unnumbered(page.text_of(block)) == *text)
        };
        first <= MOST_BLOCKS
            && self.after.len() <= 3
            && page.blocks[..first].iter().all(|block| is_furniture(page, block) || is_letterhead(block))
            && self.after.iter().all(recurs)
    }

    /// Makes `table` this table's continuation, if its header and columns allow.
    fn adopt(&self, table: &mut Table) -> bool {
        let headers = table.headers();
        let bare = |text: &String| text.replace(' ', "");
        if !headers.is_empty() && headers.iter().map(bare).eq(self.headers.iter().map(bare)) {
            table.continues = true;
        } else if self.reaches_foot
            && !table.header_is_distinct
            && let Some(positions) = self.positions_of(table)
            && numeric_columns(table, 0)
                .iter()
                .zip(&positions)
                .all(|(share, &position)| !self.numeric[position] || *share >= 0.5 || share.is_nan())
        {
            self.spread(table, &positions);
            (table.continues, table.header_rows) = (true, 0);
        }
        table.continues
    }

    /// The column of this table that each column of `table` stands under. A column may be empty on a whole page.
    fn positions_of(&self, table: &Table) -> Option<Vec<usize>> {
        let own = column_extents(table);
        let widths_match = own.iter().zip(&self.columns).all(|(a, b)| ((a.1 - a.0) - (b.1 - b.0)).abs() < 3.0);
        if own.len() == self.columns.len() && widths_match {
            return Some((0..own.len()).collect());
        }
        let position = |ink: &(f32, f32)| {
            let shared = |other: &(f32, f32)| ink.1.min(other.1) - ink.0.max(other.0);
            let near = self.inks.partition_point(|other| other.1 < ink.0);
            let candidates = self.inks.iter().enumerate().skip(near).take_while(|(_, other)| other.0 < ink.1);
            let (index, best) = candidates.max_by(|a, b| shared(a.1).total_cmp(&shared(b.1)))?;
            (shared(best) > 0.6 * (ink.1 - ink.0).min(best.1 - best.0)).then_some(index)
        };
        let positions: Vec<usize> = table.inks.iter().map(position).collect::<Option<_>>()?;
        (positions.is_sorted_by(|a, b| a < b) && positions.len() * 2 > self.columns.len()).then_some(positions)
    }

    /// Moves the columns of `table` to `positions` among those of this table, with empty cells between them.
    fn spread(&self, table: &mut Table, positions: &[usize]) {
        let width = self.columns.len();
        if positions.len() == width {
            return;
        }
        let mut covered = vec![false; table.row_count * width];
        let mut extents = vec![(f32::MIN, f32::MAX); table.row_count];
        for cell in &mut table.cells {
            let end = positions[cell.column + cell.column_span - 1] + 1;
            cell.column = positions[cell.column];
            cell.column_span = end - cell.column;
            (cell.bbox.x0, cell.bbox.x1) = (self.columns[cell.column].0, self.columns[end - 1].1);
            for row in cell.row..cell.row + cell.row_span {
                covered[row * width..][cell.column..end].fill(true);
                extents[row] = (extents[row].0.max(cell.bbox.y0), extents[row].1.min(cell.bbox.y1));
            }
        }
        table.cells.extend((0..covered.len()).filter(|&slot| !covered[slot]).map(|slot| {
            let (row, column) = (slot / width, slot % width);
            let bbox = Rect::new(self.columns[column].0, extents[row].0, self.columns[column].1, extents[row].1);
            Cell { row, column, row_span: 1, column_span: 1, text: 0..0, bbox }
        }));
        table.cells.sort_by_key(|cell| (cell.row, cell.column));
        (table.column_count, table.inks) = (width, self.inks.clone());
    }
}

/// Makes a paragraph of each remnant that continues nothing.
fn drop_remnants(page: &mut Page) {
    let is_dropped = |table: &Table| table.is_remnant && !table.continues;
    let mut kept = 0;
    for block in &mut page.blocks {
        if let BlockKind::Table(index) = block.kind {
            block.kind = if is_dropped(&page.tables[index]) { BlockKind::Paragraph } else { BlockKind::Table(kept) };
            kept += usize::from(block.is_table());
        }
    }
    page.tables.retain(|table| !is_dropped(table));
}

/// The start of `text` without the number after "page", so that a letterhead reads the same on each.
fn unnumbered(text: &str) -> String {
    const COMPARED: usize = 200;
    let text = text[..text.floor_char_boundary(COMPARED)].to_lowercase();
    let Some(start) = ["page", "第", "页码", "seite"].iter().find_map(|word| Some(text.rfind(word)? + word.len()))
    else {
        return text;
    };
    [&text[..start], text[start..].trim_start_matches(|c: char| c.is_ascii_digit() || matches!(c, ' ' | ':' | '：'))]
        .concat()
}

/// Whether `block` is a running header or footer, a watermark, a page number or a note that something continues.
fn is_furniture(page: &Page, block: &Block) -> bool {
    let text = page.text_of(block);
    matches!(block.kind, BlockKind::Header | BlockKind::Footer | BlockKind::Watermark)
        || text.len() < 120 && {
            let text = text.to_lowercase();
            let words = text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
            words.clone().all(|word| matches!(word, "page" | "of" | "第" | "页" | "共" | "页共"))
                || says_continued(&text)
        }
}

/// For each column, the share of its filled cells from `first_row` on that are amounts: NaN if it has none.
fn numeric_columns(table: &Table, first_row: usize) -> Vec<f32> {
    let mut counts = vec![(0.0, 0.0); table.column_count];
    for cell in table.cells.iter().filter(|cell| cell.row >= first_row && !cell.text.is_empty()) {
        let text = &table.text[cell.text.clone()];
        counts[cell.column].0 += f32::from(is_figure(text));
        counts[cell.column].1 += 1.0;
    }
    counts.into_iter().map(|(amounts, all)| amounts / all).collect()
}

fn column_extents(table: &Table) -> Vec<(f32, f32)> {
    let mut extents = vec![(f32::MIN, f32::MAX); table.column_count];
    for cell in &table.cells {
        for extent in &mut extents[cell.column..cell.column + cell.column_span] {
            *extent = (extent.0.max(cell.bbox.x0), extent.1.min(cell.bbox.x1));
        }
    }
    extents
}
