//! Pages as Markdown: CommonMark with GitHub's tables and strikethrough.

mod escape;
mod flow;
mod hyphen;

use std::fmt::Write;

use self::escape::Place;
use self::flow::Flow;
use crate::page::{Block, BlockKind, Page, Table};

const BULLETS: [char; 20] =
    ['-', '*', '•', '◦', '▪', '▫', '■', '□', '●', '○', '‣', '⁃', '∙', '·', '◆', '◇', '►', '➢', '\u{f0b7}', '\u{f0a7}'];

/// Renders a document's pages, in order.
#[derive(Default)]
pub(super) struct Markdown {
    pipe_tables: bool,
    out: String,
    flow: Flow,
    has_pages: bool,
    /// Whether the page before ended in the middle of a paragraph.
    paragraph_is_open: bool,
    /// Those of the latest table, for its continuation.
    headers: Vec<String>,
}

impl Markdown {
    pub fn new(pipe_tables: bool) -> Self {
        Self { pipe_tables, ..Self::default() }
    }

    /// The Markdown of the next page, which is `number` of `count`.
    pub fn render(&mut self, page: &Page, number: usize, count: usize) -> &str {
        self.out.clear();
        if std::mem::replace(&mut self.has_pages, true) {
            self.out.push('\n');
        }
        _ = writeln!(self.out, "<!-- page {number} -->");
        let mut previous = None;
        for block in self.arrange(page, number == count) {
            if (previous, block.kind) != (Some(BlockKind::ListItem), BlockKind::ListItem) {
                self.out.push('\n');
            }
            self.block(page, &block);
            previous = Some(block.kind);
        }
        &self.out
    }

    /// The blocks in reading order, but with running headers and footers moved out of a paragraph that crosses pages.
    fn arrange(&mut self, page: &Page, is_last: bool) -> Vec<Block> {
        let is_running =
            |block: &Block| matches!(block.kind, BlockKind::Header | BlockKind::Footer | BlockKind::Watermark);
        let mut blocks = page.blocks.clone();
        blocks.dedup_by(|next, block| join_across_columns(page, block, next));
        let Some(first) = blocks.iter().position(|block| !is_running(block)) else { return blocks };
        let last = blocks.iter().rposition(|block| !is_running(block)).unwrap_or(first);
        let continues = self.paragraph_is_open && blocks[first].kind == BlockKind::Paragraph;
        self.paragraph_is_open = !is_last
            && matches!(blocks[last].kind, BlockKind::Paragraph | BlockKind::ListItem)
            && !ends_sentence(page.text_of(&blocks[last]));
        if self.paragraph_is_open {
            blocks[last..].rotate_left(1);
        }
        if continues && !(self.paragraph_is_open && first == last) {
            blocks[..=first].rotate_right(1);
        }
        blocks
    }

    fn block(&mut self, page: &Page, block: &Block) {
        let mut text = block.text.clone();
        let mut place = Place::LineStart;
        match block.kind {
            BlockKind::Table(index) if self.pipe_tables => return self.table(&page.tables[index]),
            BlockKind::Table(_) => {
                for (index, line) in flow::lines(&page.text, text).enumerate() {
                    self.out.push_str(if index > 0 { "\n" } else { "" });
                    escape::write(self.flow.join(&page.text, line, &page.struck), place, &mut self.out);
                    self.out.push('\n');
                }
                return;
            }
            BlockKind::Heading { level } => {
                self.out.extend(std::iter::repeat_n('#', level.into()).chain([' ']));
                place = Place::Heading;
            }
            BlockKind::ListItem => {
                let item = &page.text[text.clone()];
                let (marker, rest) = split_marker(item);
                self.out.extend([marker, " "]);
                text.start += item.len() - rest.len();
            }
            BlockKind::Paragraph | BlockKind::Header | BlockKind::Footer | BlockKind::Watermark => {}
        }
        escape::write(self.flow.join(&page.text, text, &page.struck), place, &mut self.out);
        self.out.push('\n');
    }

    /// A page marker ends a pipe table, so each part of a long table has the header again.
    fn table(&mut self, table: &Table) {
        if !table.continues || self.headers.len() != table.column_count {
            self.headers = table.headers();
            self.headers.resize(table.column_count, String::new());
        }
        let cell = |text: &str, out: &mut String| {
            out.push_str("| ");
            escape::write(text, Place::Cell, out);
            out.push(' ');
        };
        self.headers.iter().for_each(|header| cell(header, &mut self.out));
        self.out.push_str("|\n");
        self.out.extend(std::iter::repeat_n("|---", table.column_count).chain(["|\n"]));
        for row in table.body() {
            row.for_each(|text| cell(self.flow.join(&table.text, text, &table.struck), &mut self.out));
            self.out.push_str("|\n");
        }
    }
}

/// Extends `block` over `next` if its sentence runs on there, at the top of another column.
fn join_across_columns(page: &Page, block: &mut Block, next: &Block) -> bool {
    let runs_on = matches!((block.kind, next.kind), (BlockKind::Paragraph | BlockKind::ListItem, BlockKind::Paragraph))
        && next.bbox.x0 > block.bbox.x1
        && next.bbox.y0 < block.bbox.y1
        && page.text_of(next).starts_with(char::is_lowercase)
        && !ends_sentence(page.text_of(block));
    if runs_on {
        (block.text.end, block.bbox) = (next.text.end, next.bbox);
    }
    runs_on
}

/// Markdown's marker for a list item, and the text that follows it. Labels such as `(a)` stay in the text.
fn split_marker(item: &str) -> (&str, &str) {
    if let Some(length) = escape::list_number_length(item) {
        return (&item[..length], item[length..].trim_start());
    }
    // A dash or star that touches its text may be a sign or a footnote mark.
    let is_bullet = |rest: &&str| rest.starts_with(' ') || !item.starts_with(['-', '*']);
    ("-", item.strip_prefix(BULLETS).filter(is_bullet).map_or(item, str::trim_start))
}

fn ends_sentence(text: &str) -> bool {
    let text = text.trim_end_matches(['"', '\'', '”', '’', ')', '）', '」']);
    text.ends_with(['.', '!', '?', ':', '。', '！', '？', '：'])
}
