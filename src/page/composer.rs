//! Takes a page's marks through layout and tables, and writes its text.

use super::blocks::{BlockWriter, Piece, Verbatim};
use super::{BlockKind, Look, Page, captions, listings, margin_numbers, margins};
use crate::content::{Link, Marks, Run};
use crate::layout::{self, Item, Sheet};
use crate::table::{self, Breaks, Found};

/// Makes pages out of marks, with buffers that one thread reuses.
#[derive(Default)]
pub struct Composer {
    /// One for each direction of text, the one with the most text first.
    sheets: Vec<Sheet>,
}

impl Composer {
    /// Lays out the visible text of `marks`.
    pub fn compose(&mut self, marks: &Marks, breaks: Breaks) -> Page {
        self.fill(Page::default(), marks, breaks, false)
    }

    /// The same, with what the document stage needs: how each line is set, and the text that `links` cover.
    pub fn compose_in_detail(&mut self, marks: &Marks, breaks: Breaks, links: Vec<Link>) -> Page {
        self.fill(Page { links, lines: Vec::with_capacity(64), ..Page::default() }, marks, breaks, true)
    }

    fn fill(&mut self, mut page: Page, marks: &Marks, breaks: Breaks, in_detail: bool) -> Page {
        let settled = layout::settle_drop_caps(marks);
        let marks = settled.as_ref().unwrap_or(marks);
        (page.width, page.height) = (marks.width, marks.height);
        page.text.reserve(marks.glyphs.len() + marks.glyphs.len() / 4);
        let (mut runs, mut watermarks) = (Vec::with_capacity(marks.runs.len()), Vec::new());
        for (run, is_watermark) in marks.runs.iter().zip(layout::find_watermarks(marks)) {
            if is_watermark { &mut watermarks } else { &mut runs }.push(run);
        }

        let sheets = self.lay_out(marks, runs, true);
        for index in 0..sheets.len() {
            let (sheet, others) = sheets[index..].split_first_mut().expect("the index is within the sheets");
            let numbers = margin_numbers::take(sheet);
            let listings = listings::take(sheet);
            let mut tables = Vec::new();
            if !sheet.direction.is_slanted() {
                page.cut_by = table::find(sheet, others, breaks, &mut tables)
                    .err()
                    .filter(|_| !marks.is_drawing())
                    .or(page.cut_by);
            }
            // Tables look to the blocks around them, and a paragraph's number is written before it.
            let needs_blocks =
                in_detail || index + others.len() > 0 || !tables.is_empty() || !numbers.of_paragraphs.is_empty();
            let (mut pieces, body_size) = (in_reading_order(sheet, tables, listings), sheet.body_size());
            let (headers, footers) =
                if index == 0 { margins::take(&mut pieces, sheet, marks, body_size) } else { Default::default() };
            pieces.splice(..0, headers.into_iter().map(|piece| piece.apart(BlockKind::Header)));
            pieces.extend(footers.into_iter().map(|piece| piece.apart(BlockKind::Footer)));
            pieces.extend(numbers.of_lines.into_iter().map(|numbers| Piece::Verbatim(Box::new(numbers))));
            if in_detail && index == 0 {
                page.usual_look = Look::usual(sheet, body_size);
            }
            let (detail, is_turned) = (in_detail.then_some(marks), index > 0);
            let writer =
                BlockWriter { page: &mut page, sheet, body_size, detail, is_turned, numbers: numbers.of_paragraphs };
            if needs_blocks { writer.write(pieces) } else { writer.write_text(pieces) }
        }
        self.write_plainly(marks, watermarks, BlockKind::Watermark, &mut page);
        captions::attach(&mut page);
        page
    }

    /// The lines of the text that no reader sees.
    pub fn hidden_text(&mut self, marks: &Marks) -> String {
        let mut page = Page::default();
        self.write_plainly(marks, marks.hidden_runs.iter().collect(), BlockKind::Paragraph, &mut page);
        page.text
    }

    /// Writes `runs` line by line, with no tables and no paragraphs.
    fn write_plainly(&mut self, marks: &Marks, runs: Vec<&Run>, kind: BlockKind, page: &mut Page) {
        for sheet in self.lay_out(marks, runs, false) {
            let lines = in_reading_order(sheet, Vec::new(), Vec::new()).into_iter().map(|line| line.apart(kind));
            let body_size = sheet.body_size();
            BlockWriter { page, sheet, body_size, detail: None, is_turned: false, numbers: Vec::new() }
                .write(lines.collect());
        }
    }

    fn lay_out(&mut self, marks: &Marks, mut runs: Vec<&Run>, with_rules: bool) -> &mut [Sheet] {
        runs.sort_by_key(|run| run.direction);
        let mut groups: Vec<&[&Run]> = runs.chunk_by(|a, b| a.direction == b.direction).collect();
        groups.sort_by_cached_key(|runs| std::cmp::Reverse(runs.iter().map(|run| run.glyphs.len()).sum::<usize>()));
        self.sheets.resize_with(groups.len().max(1), Sheet::default);
        for (sheet, runs) in self.sheets.iter_mut().zip(&groups) {
            sheet.lay_out(marks, runs, with_rules && !runs[0].direction.is_slanted());
        }
        &mut self.sheets[..groups.len()]
    }
}

/// The tables and listings of `sheet`, and the lines outside them.
fn in_reading_order(sheet: &Sheet, tables: Vec<Found>, listings: Vec<Verbatim>) -> Vec<Piece> {
    let lines = layout::lines(sheet);
    let of_lines = lines.iter().map(|line| Item { bbox: line.place.bbox(), painted: line.painted, zone: line.zone });
    let items: Vec<Item> =
        of_lines.chain(tables.iter().map(|found| found.item)).chain(listings.iter().map(|code| code.item)).collect();
    let tables = tables.into_iter().map(|found| Piece::Table(Box::new(found)));
    let listings = listings.into_iter().map(|code| Piece::Verbatim(Box::new(code)));
    let mut others: Vec<Option<Piece>> = tables.chain(listings).map(Some).collect();
    let mut pieces = Vec::with_capacity(items.len());
    for index in layout::reading_order(&items, sheet.reads_leftwards) {
        match lines.get(index) {
            Some(line) => pieces.push(Piece::Line(line.clone())),
            None => pieces.extend(others[index - lines.len()].take()),
        }
    }
    pieces
}
