//! Takes a page's marks through layout and tables, and writes its text.

use super::blocks::{BlockWriter, Piece};
use super::{BlockKind, Page, captions, margins};
use crate::content::{Marks, Run};
use crate::layout::{self, Item, Sheet};
use crate::table::{self, Found};

/// Makes pages out of marks, with buffers that one thread reuses.
#[derive(Default)]
pub struct Composer {
    /// One for each direction of text, the one with the most text first.
    sheets: Vec<Sheet>,
}

impl Composer {
    /// Lays out the visible text of `marks`.
    pub fn compose(&mut self, marks: &Marks) -> Page {
        let mut page = Page { width: marks.width, height: marks.height, ..Page::default() };
        page.text.reserve(marks.glyphs.len() + marks.glyphs.len() / 4);
        let (mut runs, mut watermarks) = (Vec::with_capacity(marks.runs.len()), Vec::new());
        for (run, is_watermark) in marks.runs.iter().zip(layout::find_watermarks(marks)) {
            if is_watermark { &mut watermarks } else { &mut runs }.push(run);
        }

        let sheets = self.lay_out(marks, runs, true);
        let mut footers = Vec::new();
        for index in 0..sheets.len() {
            let (sheet, others) = sheets[index..].split_first_mut().expect("the index is within the sheets");
            let mut tables = Vec::new();
            if !sheet.direction.is_slanted() {
                page.cut_by = table::find(sheet, others, &mut tables).err().or(page.cut_by);
            }
            let mut pieces = in_reading_order(sheet, tables);
            let mut writer = BlockWriter::new(&mut page, sheet);
            if index == 0 {
                let (headers, lower) = margins::take(&mut pieces, sheet, marks, writer.body_size());
                writer.write_as(BlockKind::Header, headers);
                footers = lower;
            }
            writer.write(pieces);
        }
        if let Some(sheet) = sheets.first() {
            BlockWriter::new(&mut page, sheet).write_as(BlockKind::Footer, footers);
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
            BlockWriter::new(page, sheet).write_as(kind, in_reading_order(sheet, Vec::new()));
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

/// The tables of `sheet` and the lines outside them.
fn in_reading_order(sheet: &Sheet, tables: Vec<Found>) -> Vec<Piece> {
    let lines = layout::lines(sheet);
    let of_lines = lines.iter().map(|line| Item { bbox: line.place.bbox(), painted: line.painted, zone: line.zone });
    let items: Vec<Item> = of_lines.chain(tables.iter().map(|found| found.item)).collect();
    let tables = tables.into_iter().map(|found| Piece::Table(Box::new(found)));
    let mut pieces: Vec<Option<Piece>> = lines.into_iter().map(Piece::Line).chain(tables).map(Some).collect();
    layout::reading_order(&items, sheet.reads_leftwards).into_iter().filter_map(|index| pieces[index].take()).collect()
}
