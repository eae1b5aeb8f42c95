//! Writes lines and tables as a page's text, grouped into headings, paragraphs and list items.

use super::{Block, BlockKind, Page};
use crate::geometry::Rect;
use crate::layout::{Line, Pen, Sheet, Word};
use crate::table::{Found, Table};
use crate::text::{is_cjk, is_list_marker};

/// Lines whose sizes differ by more than this share are not of one block.
const SIZE_STEP: f32 = 0.12;
/// A line that is this many times the usual distance below the last starts a block.
const PARAGRAPH_GAP: f32 = 1.25;
/// Unless its sentence runs on, as it may across double spacing.
const LOOSEST_LEADING: f32 = 2.6;
/// A line of a paragraph, other than its last, is at least this wide.
const LONG_LINE: f32 = 15.0;
/// Headings of level 1, 2 and 3 are at least this much larger than the body.
const HEADING_SCALES: [f32; 3] = [1.6, 1.25, 1.12];
const LONGEST_HEADING_BYTES: usize = 160;

/// Something that has a place in the reading order.
pub enum Piece {
    Line(Line),
    Table(Box<Found>),
}

impl Piece {
    /// Its box in its sheet's frame.
    pub fn bbox(&self) -> Rect {
        match self {
            Self::Line(line) => line.place.bbox(),
            Self::Table(found) => found.item.bbox,
        }
    }
}

pub struct BlockWriter<'a> {
    page: &'a mut Page,
    sheet: &'a Sheet,
    body_size: f32,
}

impl<'a> BlockWriter<'a> {
    pub fn new(page: &'a mut Page, sheet: &'a Sheet) -> Self {
        Self { page, sheet, body_size: sheet.body_size() }
    }

    pub fn body_size(&self) -> f32 {
        self.body_size
    }

    /// Writes each line as a block of `kind`.
    pub fn write_as(&mut self, kind: BlockKind, pieces: Vec<Piece>) {
        for piece in pieces {
            match piece {
                Piece::Line(line) => self.write_block(std::slice::from_ref(&line), Some(kind)),
                Piece::Table(found) => self.write_table(found.table),
            }
        }
    }

    pub fn write(&mut self, pieces: Vec<Piece>) {
        let mut lines = Vec::with_capacity(pieces.len());
        for piece in pieces {
            match piece {
                Piece::Line(line) => lines.push(line),
                Piece::Table(found) => {
                    self.write_lines(&lines);
                    lines.clear();
                    self.write_table(found.table);
                }
            }
        }
        self.write_lines(&lines);
    }

    fn write_lines(&mut self, lines: &[Line]) {
        let leading = usual_leading(lines);
        let mut start = 0;
        for end in 1..=lines.len() {
            if end == lines.len() || self.starts_block(&lines[start..end], &lines[end], leading) {
                self.write_block(&lines[start..end], None);
                start = end;
            }
        }
    }

    fn words(&self, line: &Line) -> &'a [Word] {
        &self.sheet.words[line.words.clone()]
    }

    fn first_word(&self, line: &Line) -> &'a str {
        self.sheet.text_of(&self.sheet.words[line.words.start])
    }

    fn is_bold(&self, line: &Line) -> bool {
        self.words(line).iter().all(|word| word.style.bold)
    }

    /// Whether the line is short and names its value, as "Invoice date: 3 May" does.
    fn is_labelled(&self, line: &Line) -> bool {
        let names = |word: &Word| self.sheet.text_of(word).ends_with(':') || self.sheet.text_of(word).contains('：');
        line.place.width() < 2.0 * LONG_LINE * line.place.size && self.words(line).iter().take(3).any(names)
    }

    fn has_marker(&self, line: &Line) -> bool {
        line.words.len() > 1 && is_list_marker(self.first_word(line))
    }

    /// Whether `line` cannot be more of `block`.
    fn starts_block(&self, block: &[Line], line: &Line, leading: f32) -> bool {
        let last = &block[block.len() - 1];
        let (above, here) = (last.place, line.place);
        let drop = (here.baseline - above.baseline) / here.size;
        if !(0.5..=LOOSEST_LEADING.max(leading * PARAGRAPH_GAP)).contains(&drop)
            || (last.is_tabbed && line.is_tabbed)
            || (self.is_labelled(last) && self.is_labelled(line))
            || above.overlap(here) < 0.0
            || (above.size - here.size).abs() > SIZE_STEP * here.size
        {
            return true;
        }
        let first_word = self.first_word(line);
        let last_word = self.sheet.text_of(&self.sheet.words[last.words.end - 1]);
        let ends_sentence = last_word.ends_with(['.', ':', ';', '。', '：', '；', '?', '!']);
        let is_centered =
            (above.center() - here.center()).abs() < 0.3 * here.size && (above.x0 - here.x0).abs() > here.size;
        // The line above ended early if this one's first word would have fitted on it.
        let right = block.iter().rev().take(3).fold(here.x1, |right, line| right.max(line.place.x1));
        let needs = if first_word.starts_with(is_cjk) { here.size } else { self.words(line)[0].place.width() };
        let ended_early = right - above.x1 > needs + 1.5 * here.size && !is_centered && !self.sheet.reads_leftwards;
        let in_item = self.has_marker(&block[0]);

        // In "thirty (30) days", the number may begin a line by chance.
        let is_next_item = || in_item && is_same_series(self.first_word(&block[0]), first_word);
        if self.has_marker(line)
            && (ended_early || ends_sentence || is_next_item() || !first_word.ends_with(['.', ')']))
        {
            return true;
        }
        let is_mid_sentence = !ends_sentence && first_word.starts_with(char::is_lowercase);
        if drop > leading * PARAGRAPH_GAP {
            return !is_mid_sentence || ended_early || above.width() < LONG_LINE * above.size;
        }
        let is_indented = here.x0 - above.x0 > 0.8 * here.size && !is_centered && (block.len() > 1 || !in_item);
        let is_bold_heading = || block.len() == 1 && self.is_bold(last) && above.x1 < right - here.size;
        (ended_early && !is_mid_sentence)
            || (is_indented && ends_sentence)
            || (self.is_bold(last) != self.is_bold(line) && (ends_sentence || is_bold_heading()))
    }

    fn write_block(&mut self, lines: &[Line], kind: Option<BlockKind>) {
        let start = self.page.text.len();
        for line in lines {
            let words = self.words(line);
            Pen::new(&mut self.page.text, &mut self.page.struck).words(self.sheet, words);
            self.page.text.push('\n');
        }
        let text = start..self.page.text.len() - 1;
        let kind = kind.unwrap_or_else(|| self.kind_of(lines, &self.page.text[text.clone()]));
        let bbox = Rect::enclosing(lines.iter().map(|line| line.place.bbox()));
        self.page.blocks.push(Block { kind, text, bbox: self.sheet.direction.frame_to_page().bounds(bbox) });
    }

    fn kind_of(&self, lines: &[Line], text: &str) -> BlockKind {
        if lines.len() <= 3
            && text.len() <= LONGEST_HEADING_BYTES
            && text.chars().filter(|c| c.is_alphabetic()).nth(1).is_some()
        {
            let scale = lines[0].place.size / self.body_size;
            let is_sentence = text.ends_with(['.', ',', ';', '。', '，', '；']) && self.words(&lines[0]).len() > 6;
            let is_bold = lines.len() <= 2 && scale > 0.95 && lines.iter().all(|line| self.is_bold(line));
            let level = HEADING_SCALES.iter().position(|&least| scale >= least).or(is_bold.then_some(2));
            if let Some(level) = level.filter(|_| !is_sentence) {
                return BlockKind::Heading { level: level as u8 + 1 };
            }
        }
        if self.has_marker(&lines[0]) { BlockKind::ListItem } else { BlockKind::Paragraph }
    }

    /// Writes a table row by row, with a space between cells.
    fn write_table(&mut self, table: Table) {
        let text = &mut self.page.text;
        let start = text.len();
        for row in table.cells.chunk_by(|a, b| a.row == b.row) {
            for cell in row.iter().filter(|cell| !cell.text.is_empty()) {
                text.push_str(&table.text[cell.text.clone()]);
                text.push(' ');
            }
            text.pop();
            text.push('\n');
        }
        let kind = BlockKind::Table(self.page.tables.len());
        self.page.blocks.push(Block { kind, text: start..text.len() - 1, bbox: table.bbox });
        self.page.tables.push(table);
    }
}

/// The distance from one line of a paragraph to the next, in ems: the lower quartile of those below long lines.
fn usual_leading(lines: &[Line]) -> f32 {
    const SINGLE_SPACING: f32 = 1.2;
    let long = lines.windows(2).filter(|pair| pair[0].place.width() > LONG_LINE * pair[0].place.size);
    let drops = long.map(|pair| (pair[1].place.baseline - pair[0].place.baseline) / pair[1].place.size);
    let mut drops: Vec<f32> = drops.filter(|drop| (0.9..2.8).contains(drop)).collect();
    let quartile = drops.len() / 4;
    if drops.is_empty() { SINGLE_SPACING } else { drops.select_nth_unstable_by(quartile, f32::total_cmp).1.max(1.1) }
}

/// Whether two list markers are of one kind, as "(a)" and "(b)" are and "(a)" and "(B)" are not.
fn is_same_series(one: &str, other: &str) -> bool {
    let kind = |marker: &str| {
        let label = marker.chars().find(|c| c.is_alphanumeric()).map(|c| (c.is_lowercase(), c.is_numeric()));
        (label, marker.chars().next_back())
    };
    kind(one) == kind(other)
}
