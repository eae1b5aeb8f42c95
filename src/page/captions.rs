//! Gives each table the title and the unit line that belong to it.

use super::{Block, BlockKind, Page};
use crate::text::{Title, is_cjk, is_unit_line, title_of};

/// How far from its table, or from the next line of the caption, a caption may stand, in points.
const REACH_POINTS: f32 = 30.0;
const LONGEST_BYTES: usize = 400;

pub fn attach(page: &mut Page) {
    let mut claimed = 0;
    for index in 0..page.blocks.len() {
        let BlockKind::Table(table) = page.blocks[index].kind else { continue };
        let mut parts = above(page, claimed..index);
        claimed = index + 1;
        // A title below is this table's, unless another table follows it.
        let next_is_table = page.blocks.get(index + 2).is_some_and(Block::is_table);
        if let Some(below) = page.blocks.get(index + 1)
            && parts.is_empty()
            && !next_is_table
            && is_near(&page.blocks[index], below)
            && is_title(page, below)
        {
            parts.push(page.text_of(below));
            claimed += 1;
        }
        page.tables[table].caption = parts.into_iter().flat_map(str::lines).map(String::from).reduce(join_lines);
    }
}

/// The captions among `candidates`, which are the blocks before a table.
fn above(page: &Page, candidates: std::ops::Range<usize>) -> Vec<&str> {
    let mut parts: Vec<&str> = Vec::new();
    for index in candidates.rev().take(3) {
        let (block, text) = (&page.blocks[index], page.text_of(&page.blocks[index]));
        if !is_near(block, &page.blocks[index + 1]) {
            break;
        }
        let numbered = is_title(page, block);
        let has_title = parts.iter().any(|part| !is_unit_line(part));
        if !(numbered || !has_title && (is_unit_line(text) || block.kind == BlockKind::Title)) {
            break;
        }
        parts.insert(0, text);
        if numbered {
            break;
        }
    }
    parts
}

fn is_title(page: &Page, block: &Block) -> bool {
    let text = page.text_of(block);
    // "Table 3 shows ..." is a sentence about a table.
    let is_sentence = text.split(' ').nth(2).is_some_and(|word| word.starts_with(char::is_lowercase));
    text.len() <= LONGEST_BYTES && title_of(text) == Some(Title::Table) && !is_sentence
}

fn is_near(upper: &Block, lower: &Block) -> bool {
    let is_text = |block: &Block| !matches!(block.kind, BlockKind::Header | BlockKind::Footer | BlockKind::Watermark);
    is_text(upper) && is_text(lower) && upper.bbox.intersection(lower.bbox).height() > -REACH_POINTS
}

fn join_lines(mut text: String, line: String) -> String {
    if !(text.ends_with(is_cjk) && line.starts_with(is_cjk)) || is_unit_line(&line) {
        text.push(' ');
    }
    text + &line
}
