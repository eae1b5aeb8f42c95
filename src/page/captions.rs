//! Gives each table the title and the unit line that belong to it.
//!
//! ```text
//! Consolidated Statement of Income        a title
//! Years ended December 31, 2031 and 2030  a line between the two
//! (in millions)                           the unit
//! ```

use std::ops::Range;

use super::{Block, BlockKind, Page, Table};
use crate::text::{Title, ends_sentence, is_cjk, is_unit_line, title_of};

/// How far from its table, or from the next line of the caption, a part of a caption may stand, in points.
const REACH_POINTS: f32 = 30.0;
/// The same for a title over a unit line or a period, which have shown that there is a caption.
const LONG_REACH_POINTS: f32 = 48.0;
/// Titles that are closer than this, in points, are one, as a company's name and its statement's are.
const STACKED_POINTS: f32 = 14.0;
/// The boxes of two tightly set lines may overlap by this much, in points.
const OVERLAP_POINTS: f32 = 5.0;
const MOST_BLOCKS: usize = 6;
const LONGEST_BYTES: usize = 400;
const LONGEST_LINE_BYTES: usize = 130;

/// What a block could be in a caption.
#[derive(Clone, Copy, PartialEq)]
enum CaptionPart {
    /// "Table 3: …", which is always its top.
    NumberedTitle,
    Title,
    Unit,
    /// Any other short line, which is of the caption only under its title.
    Line,
}

pub fn attach(page: &mut Page) {
    let mut claimed = 0;
    for index in 0..page.blocks.len() {
        let BlockKind::Table(table) = page.blocks[index].kind else { continue };
        let mut blocks = above(page, claimed..index);
        claimed = index + 1;
        // A title below is this table's, unless another table follows it.
        let next_is_table = page.blocks.get(index + 2).is_some_and(Block::is_table);
        if let Some(below) = page.blocks.get(index + 1).filter(|_| blocks.is_empty() && !next_is_table)
            && gap(&page.blocks[index], below) < REACH_POINTS
            && part(page, below) == Some(CaptionPart::NumberedTitle)
        {
            (blocks, claimed) = (claimed..claimed + 1, claimed + 1);
        }
        let mut lines: Vec<&str> = page.blocks[blocks].iter().flat_map(|block| page.text_of(block).lines()).collect();
        if !lines.iter().any(|line| is_unit_line(line)) {
            lines.extend(unit_inside(&page.tables[table]));
        }
        page.tables[table].caption = lines.into_iter().map(String::from).reduce(join_lines);
    }
}

/// The caption among `candidates`, which are the blocks before a table.
fn above(page: &Page, candidates: Range<usize>) -> Range<usize> {
    let (mut start, mut has_title, mut has_unit) = (candidates.end, false, false);
    for index in candidates.clone().rev().take(MOST_BLOCKS) {
        let Some(part) = part(page, &page.blocks[index]) else { break };
        let reach = match part {
            CaptionPart::Title if has_title && start == index + 1 => STACKED_POINTS,
            CaptionPart::Title | CaptionPart::Unit
                if has_unit || part == CaptionPart::Unit || index + 1 < candidates.end =>
            {
                LONG_REACH_POINTS
            }
            _ => REACH_POINTS,
        };
        // Over one line of text, a title is that text's. Over a unit line, it is the table's.
        let is_cut_off =
            start > index + 1 && !has_unit && part == CaptionPart::Title && !names_a_period(page, index + 1..start);
        // What stands side by side is the references of a letterhead.
        let is_beside = part == CaptionPart::Line
            && index + 1 < candidates.end
            && gap(&page.blocks[index], &page.blocks[index + 1]) < -OVERLAP_POINTS;
        if gap(&page.blocks[index], &page.blocks[index + 1]) > reach
            || is_beside
            || is_cut_off
            || has_title && part == CaptionPart::Line
        {
            break;
        }
        has_title |= part == CaptionPart::Title;
        has_unit |= part == CaptionPart::Unit;
        start = if part == CaptionPart::Line { start } else { index };
        if part == CaptionPart::NumberedTitle {
            break;
        }
    }
    start..candidates.end
}

/// Whether each of `blocks` is in brackets or has a number, as "(Unaudited)" and "As of June 30, 2031" do.
fn names_a_period(page: &Page, blocks: Range<usize>) -> bool {
    page.blocks[blocks].iter().all(|block| page.text_of(block).contains(|c: char| c == '(' || c.is_ascii_digit()))
}

fn part(page: &Page, block: &Block) -> Option<CaptionPart> {
    let text = page.text_of(block);
    if text.len() > LONGEST_BYTES || !matches!(block.kind, BlockKind::Title | BlockKind::Paragraph | BlockKind::Header)
    {
        return None;
    }
    // "Table 3 shows ..." is a sentence about a table.
    let is_about_a_table = text.split(' ').nth(2).is_some_and(|word| word.starts_with(char::is_lowercase));
    if title_of(text) == Some(Title::Table) && !is_about_a_table {
        return Some(CaptionPart::NumberedTitle);
    }
    let is_sentence = ends_sentence(text) && (text.split(' ').count() > 6 || text.ends_with(['。', '：']));
    if is_sentence || text.lines().any(|line| line.len() > LONGEST_LINE_BYTES) {
        return None;
    }
    let is_in_capitals = text.lines().any(is_capitalised);
    if block.kind == BlockKind::Title && !is_unit_line(text.lines().next()?) || is_in_capitals && !text.starts_with('(')
    {
        Some(CaptionPart::Title)
    } else if text.lines().any(is_unit_line) {
        Some(CaptionPart::Unit)
    } else {
        (block.kind != BlockKind::Header).then_some(CaptionPart::Line)
    }
}

/// Whether each longer word of `line` begins with a capital, as in a title that is neither bold nor large.
fn is_capitalised(line: &str) -> bool {
    let mut words = line.split(' ').filter(|word| word.len() > 3);
    words.clone().count() > 2 && !line.contains(':') && words.all(|word| word.starts_with(char::is_uppercase))
}

/// The unit line that a table has among its headings, or as its first row.
fn unit_inside(table: &Table) -> Option<&str> {
    let top = table.cells.iter().take_while(|cell| cell.row <= table.header_rows);
    let is_for_all = |cell: &&super::Cell| {
        cell.column == 0 || cell.column_span + 1 >= table.column_count || table.text_of(cell).starts_with('(')
    };
    top.filter(is_for_all).map(|cell| table.text_of(cell)).find(|text| is_unit_line(text))
}

/// The white space between two blocks, one above the other.
fn gap(upper: &Block, lower: &Block) -> f32 {
    -upper.bbox.intersection(lower.bbox).height()
}

fn join_lines(mut text: String, line: String) -> String {
    if !(text.ends_with(is_cjk) && line.starts_with(is_cjk)) || is_unit_line(&line) {
        text.push(' ');
    }
    text + &line
}
