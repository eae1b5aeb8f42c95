//! Writes lines and tables as a page's text and its blocks.

use super::links::WrittenLine;
use super::look::{Lead, Look, PrintedLine};
use super::paragraphs::{self, SetLine};
use super::{Block, BlockKind, Page};
use crate::content::Marks;
use crate::geometry::Rect;
use crate::layout::{Item, Line, Sheet, WordWriter};
use crate::table::Found;
use crate::text::{Numbering, is_letter};

/// A title is at least this much larger than the body, or else bold.
const TITLE_SCALE: f32 = 1.12;
const LONGEST_TITLE_BYTES: usize = 160;

/// Something that has a place in the reading order.
pub enum Piece {
    Line(Line),
    /// A line that is a block of this kind by itself.
    Apart(Line, BlockKind),
    Table(Box<Found>),
    Verbatim(Box<Verbatim>),
}

/// A block whose text is settled before the page's lines are made.
pub struct Verbatim {
    pub kind: BlockKind,
    pub text: String,
    pub item: Item,
}

impl Piece {
    /// Its box in its sheet's frame.
    pub fn bbox(&self) -> Rect {
        match self {
            Self::Line(line) | Self::Apart(line, _) => line.place.bbox(),
            Self::Table(found) => found.item.bbox,
            Self::Verbatim(verbatim) => verbatim.item.bbox,
        }
    }

    /// This piece, as a block of `kind` if it is a line.
    pub fn apart(self, kind: BlockKind) -> Self {
        match self {
            Self::Line(line) => Self::Apart(line, kind),
            other => other,
        }
    }
}

pub struct BlockWriter<'a> {
    pub page: &'a mut Page,
    pub sheet: &'a Sheet,
    pub body_size: f32,
    /// The marks of the page, if its lines and the text of its links are wanted.
    pub detail: Option<&'a Marks>,
    /// Whether the sheet is not the page's main one.
    pub is_turned: bool,
    /// Numbers from the margin, each of which is written before the paragraph that it stands beside.
    pub numbers: Vec<Verbatim>,
}

impl BlockWriter<'_> {
    /// Writes the text alone, for a page whose blocks nothing asks for. It has no tables and no `numbers`.
    pub fn write_text(mut self, pieces: Vec<Piece>) {
        for piece in pieces {
            match piece {
                Piece::Line(line) | Piece::Apart(line, _) => {
                    WordWriter::new(&mut self.page.text, &mut self.page.struck)
                        .words(self.sheet, &self.sheet.words[line.words]);
                    self.page.text.push('\n');
                }
                Piece::Table(found) => self.write_table(*found),
                Piece::Verbatim(verbatim) => self.write_verbatim(&verbatim),
            }
        }
    }

    pub fn write(mut self, pieces: Vec<Piece>) {
        let mut lines = Vec::with_capacity(pieces.len());
        for piece in pieces {
            if matches!(piece, Piece::Table(_) | Piece::Verbatim(_)) {
                self.write_lines(&lines);
                lines.clear();
            }
            match piece {
                Piece::Line(line) => lines.push(SetLine::new(self.sheet, line, None)),
                Piece::Apart(line, kind) => lines.push(SetLine::new(self.sheet, line, Some(kind))),
                Piece::Table(found) => self.write_table(*found),
                Piece::Verbatim(verbatim) => self.write_verbatim(&verbatim),
            }
        }
        self.write_lines(&lines);
        self.write_numbers_above(f32::MAX);
    }

    fn write_lines(&mut self, lines: &[SetLine]) {
        for paragraph in paragraphs::split(self.sheet, lines) {
            self.write_numbers_above(paragraph[paragraph.len() - 1].place.baseline);
            for (index, block) in paragraph.chunk_by(|a, b| a.apart.is_none() && b.apart.is_none()).enumerate() {
                self.write_block(block, index > 0);
            }
        }
    }

    fn write_numbers_above(&mut self, y: f32) {
        while let Some(number) = self.numbers.pop_if(|number| number.item.bbox.y0 < y) {
            self.write_verbatim(&number);
        }
    }

    fn write_block(&mut self, lines: &[SetLine], runs_on: bool) {
        let start = self.page.text.len();
        for (index, line) in lines.iter().enumerate() {
            let line_start = self.page.text.len();
            WordWriter::new(&mut self.page.text, &mut self.page.struck).words(self.sheet, line.words);
            if let Some(marks) = self.detail {
                self.describe(line, line_start, runs_on || index > 0, marks);
            }
            self.page.text.push('\n');
        }
        let is_title = || self.is_title(lines, self.page.text[start..].trim_end());
        let kind = lines[0].apart.unwrap_or_else(|| if is_title() { BlockKind::Title } else { BlockKind::Paragraph });
        self.end_block(kind, start, self.to_page(Rect::enclosing(lines.iter().map(|line| line.place.bbox()))));
    }

    /// Notes how the line that was just written from `start` is set, and which parts of it are links.
    fn describe(&mut self, line: &SetLine, start: usize, runs_on: bool, marks: &Marks) {
        let bbox = self.to_page(line.place.bbox());
        let Page { text, lines, links, anchors, .. } = self.page;
        let written = WrittenLine { sheet: self.sheet, words: line.words, text: &text[start..], start };
        written.find_anchors(bbox, links, marks, anchors);
        lines.push(PrintedLine {
            text: start..text.len(),
            bbox,
            look: line.look,
            lead: if runs_on { None } else { lead_of(&written, line.look.size) },
            painted: line.words[0].painted(),
            is_tabbed: line.is_tabbed,
            is_turned: self.is_turned,
            runs_on,
        });
    }

    fn is_title(&self, lines: &[SetLine], text: &str) -> bool {
        let scale = lines[0].place.size / self.body_size;
        let is_bold = lines.len() <= 2 && scale > 0.95 && lines.iter().all(|line| line.look.bold);
        (is_bold || scale >= TITLE_SCALE)
            && lines.len() <= 3
            && text.len() <= LONGEST_TITLE_BYTES
            && text.chars().filter(|&c| is_letter(c)).nth(1).is_some()
            && !(text.ends_with(['.', ',', ';', '。', '，', '；']) && lines[0].words.len() > 6)
    }

    fn write_verbatim(&mut self, verbatim: &Verbatim) {
        let start = self.page.text.len();
        self.page.text.extend([&verbatim.text, "\n"]);
        self.end_block(verbatim.kind, start, self.to_page(verbatim.item.bbox));
    }

    /// Writes a table row by row, with a space between cells.
    fn write_table(&mut self, Found { table, item, .. }: Found) {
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
        // A remnant may continue no table, and be a numbered heading or a running header instead.
        let phrases = || self.sheet.phrases_in(item.bbox).map(|index| &self.sheet.phrases[index]);
        if table.is_remnant
            && self.detail.is_some()
            && let Some(widest) = phrases().max_by(|a, b| a.place.width().total_cmp(&b.place.width()))
        {
            let is_lettered = table.cells.first().is_some_and(|cell| cell.text.len() == 1);
            let is_numbered = table.column_count == 2 && (is_lettered || Numbering::of(&text[start..]).is_some());
            self.page.lines.push(PrintedLine {
                text: start..text.len() - 1,
                bbox: table.bbox,
                look: Look::of(self.sheet.words_of(widest), widest.place.size),
                lead: None,
                painted: widest.painted.start,
                is_tabbed: !is_numbered || table.row_count > 1,
                is_turned: self.is_turned,
                runs_on: false,
            });
        }
        self.end_block(BlockKind::Table(self.page.tables.len()), start, table.bbox);
        self.page.tables.push(table);
    }

    fn end_block(&mut self, kind: BlockKind, start: usize, bbox: Rect) {
        self.page.blocks.push(Block { kind, text: start..self.page.text.len() - 1, bbox });
    }

    fn to_page(&self, bbox: Rect) -> Rect {
        if self.sheet.is_upright() { bbox } else { self.sheet.to_page().bounds(bbox) }
    }
}

/// The first words of `line` that stand out from its last. A number in plain type may come before them.
fn lead_of(line: &WrittenLine, size: f32) -> Option<Lead> {
    const LONGEST_NUMBER_WORDS: usize = 2;
    let look = |index: usize| Look::of(&line.words[index..=index], size);
    let plain = look(line.words.len() - 1);
    let first =
        (0..line.words.len()).take(LONGEST_NUMBER_WORDS + 1).find(|&index| look(index).stands_out_from(plain))?;
    let last = (first..line.words.len()).take_while(|&index| look(index).stands_out_from(plain)).last()?;
    Some(Lead { end: line.offsets().nth(last)?.1.end, look: look(last) })
}
