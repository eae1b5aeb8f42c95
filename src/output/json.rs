//! The result as JSON, written page by page. Its shape is that of [`Extraction`](super::Extraction).

use std::io::{self, Write};
use std::ops::RangeInclusive;

use serde::Serialize;

use super::spool::Spool;
use super::{BlockKind, ExtractedPage, Metadata, Options, Warning};
use crate::bytewise::{Octet, length_before};
use crate::geometry::Rect;
use crate::page;

/// What comes before the text.
pub(super) const OPENING: &[u8] = br#"{"text_content":""#;

/// Appends `text` as the inside of a JSON string. It may be cut anywhere, even within a character.
pub(crate) fn escape(mut text: &[u8], out: &mut Vec<u8>) {
    let needs_escape = |octet: Octet| octet.below(b' ') | octet.equal_to(b'"') | octet.equal_to(b'\\');
    out.reserve(text.len());
    loop {
        let (plain, rest) = text.split_at(length_before(text, needs_escape));
        out.extend_from_slice(plain);
        let Some((&special, rest)) = rest.split_first() else { return };
        match special {
            b'\n' => out.extend_from_slice(b"\\n"),
            b'\x0c' => out.extend_from_slice(b"\\f"),
            b'"' | b'\\' => out.extend_from_slice(&[b'\\', special]),
            _ => out.extend_from_slice(format!("\\u{special:04x}").as_bytes()),
        }
        text = rest;
    }
}

/// A way to size a piece of JSON.
pub(crate) type Measure = fn(&[u8]) -> usize;

/// The characters of `json`. One that takes two units in UTF-16 counts as two, as it does in JavaScript.
pub(crate) fn char_count(json: &[u8]) -> usize {
    json.iter().map(|&byte| usize::from(byte & 0xc0 != 0x80) + usize::from(byte >= 0xf0)).sum()
}

/// The length of `json` once it is itself put inside a JSON string.
pub(crate) fn quoted_length(json: &[u8]) -> usize {
    json.len() + json.iter().filter(|&&byte| byte == b'"' || byte == b'\\').count()
}

/// The size of `value` in the hundredths to which results give it.
pub(super) fn hundredths(value: f32) -> u32 {
    (f64::from(value.abs()) * 100.0 + 0.5) as u32
}

/// JSON under construction. Tables have so many cells that going through serde for each would show in a profile.
#[derive(Default)]
pub(super) struct Json(pub Vec<u8>);

impl Json {
    #[inline]
    pub fn raw(&mut self, json: &str) -> &mut Self {
        self.0.extend_from_slice(json.as_bytes());
        self
    }

    pub fn string(&mut self, text: &str) -> &mut Self {
        self.0.push(b'"');
        escape(text.as_bytes(), &mut self.0);
        self.raw("\"")
    }

    pub fn value(&mut self, value: &impl Serialize) -> &mut Self {
        serde_json::to_writer(&mut self.0, value).expect("plain data serialises to memory");
        self
    }

    /// A length in points, to two decimals.
    fn points(&mut self, points: f32) -> &mut Self {
        let hundredths = hundredths(points);
        if points < 0.0 && hundredths > 0 {
            self.0.push(b'-');
        }
        self.value(&(hundredths / 100));
        let fraction = [b'.', b'0' + (hundredths / 10 % 10) as u8, b'0' + (hundredths % 10) as u8];
        self.0.extend_from_slice(&fraction);
        self.0.truncate(self.0.len() - usize::from(fraction[2] == b'0'));
        self
    }

    fn bbox(&mut self, rect: Rect) -> &mut Self {
        self.raw(r#","bbox":["#).points(rect.x0).raw(",").points(rect.y0).raw(",");
        self.points(rect.x1).raw(",").points(rect.y1).raw("]")
    }

    /// The box of a block or a cell of `page`, and how sure OCR is of the text in it.
    fn place(&mut self, rect: Rect, page: &ExtractedPage) -> &mut Self {
        match page.locate(rect) {
            (rect, None) => self.bbox(rect),
            (rect, Some(confidence)) => self.bbox(rect).raw(r#","confidence":"#).points(confidence),
        }
    }

    /// Writes a comma before every item of a list but the first.
    fn separate(&mut self, has_items: &mut bool) -> &mut Self {
        if std::mem::replace(has_items, true) { self.raw(",") } else { self }
    }

    pub fn list<T>(&mut self, items: impl IntoIterator<Item = T>, mut write: impl FnMut(&mut Self, T)) -> &mut Self {
        let mut has_items = false;
        self.raw("[");
        items.into_iter().for_each(|item| write(self.separate(&mut has_items), item));
        self.raw("]")
    }
}

/// What one page adds to the lists that follow the text.
#[derive(Default)]
pub(super) struct PageEntries {
    tables: Vec<TableDraft>,
    detail: Json,
}

impl PageEntries {
    /// No less than what this adds to the result, by `measure`.
    pub fn cost(&self, measure: Measure) -> usize {
        let table = |table: &TableDraft| {
            let parts = [&table.opening, &table.rows, &table.cells, &table.caption];
            parts.map(|part| measure(&part.0)).iter().sum::<usize>() + r#"],\"pages\":[1000000],\"cells\":[]},,"#.len()
        };
        self.tables.iter().map(table).sum::<usize>() + measure(&self.detail.0) + 1
    }
}

/// What one page adds to one table.
#[derive(Default)]
struct TableDraft {
    /// Up to the start of the rows. Empty when the table began on an earlier page.
    opening: Json,
    rows: Json,
    cells: Json,
    caption: Json,
    row_count: usize,
}

/// The latest table, which the next page may continue.
struct UnclosedTable {
    pages: RangeInclusive<usize>,
    caption: Json,
    /// The rows printed so far, headers included.
    row_count: usize,
    has_body: bool,
    has_cells: bool,
}

/// The lists `tables` and `pages`, which wait until the text has ended.
pub(super) struct Lists {
    options: Options,
    tables: Spool,
    open_table: Option<UnclosedTable>,
    cells_of_open_table: Spool,
    pages: Spool,
    has_pages: bool,
}

impl Lists {
    pub fn new(options: Options) -> Self {
        let [tables, cells_of_open_table, pages] = [(); 3].map(|()| Spool::new(options.size_limit.is_none()));
        Self { options, tables, open_table: None, cells_of_open_table, pages, has_pages: false }
    }

    pub fn draft(&self, page: &ExtractedPage) -> PageEntries {
        let mut draft = PageEntries::default();
        for (index, table) in page.page.tables.iter().enumerate().filter(|_| self.options.tables) {
            let continued = self.open_table.as_ref().filter(|_| index == 0 && table.continues);
            draft.tables.push(self.draft_table(table, page, continued));
        }
        if self.options.detail {
            write_detail(page, &mut draft.detail);
        }
        draft
    }

    fn draft_table(&self, table: &page::Table, page: &ExtractedPage, continued: Option<&UnclosedTable>) -> TableDraft {
        let mut draft = TableDraft { row_count: table.row_count, ..TableDraft::default() };
        if continued.is_none() {
            draft.opening.raw(r#"{"headers":"#).value(&table.headers()).raw(r#","rows":["#);
            if let Some(caption) = &table.caption {
                draft.caption.raw(r#","caption":"#).string(caption);
            }
        }
        draft.rows.0.reserve(table.text.len() + 4 * table.cells.len() + 16);
        let mut has_body = continued.is_some_and(|open| open.has_body);
        for row in table.body() {
            draft.rows.separate(&mut has_body).list(row, |json, text| _ = json.string(&table.text[text]));
        }
        if self.options.detail {
            draft.cells.0.reserve(table.text.len() + 112 * table.cells.len());
            let (first_row, mut has_cells) = continued.map_or((0, false), |open| (open.row_count, open.has_cells));
            for (cell, value) in table.cells.iter().zip(table.values()) {
                let json = draft.cells.separate(&mut has_cells);
                json.raw(r#"{"row":"#).value(&(first_row + cell.row)).raw(r#","col":"#).value(&cell.column);
                json.raw(r#","row_span":"#).value(&cell.row_span).raw(r#","col_span":"#).value(&cell.column_span);
                json.raw(r#","text":"#).string(table.text_of(cell));
                if let Some(value) = value {
                    json.raw(r#","value":"#).string(&value);
                }
                json.raw(r#","page":"#).value(&page.number).place(cell.bbox, page).raw("}");
            }
        }
        draft
    }

    /// Adds the draft of page `number`.
    pub fn add(&mut self, draft: PageEntries, number: usize) -> io::Result<()> {
        for table in draft.tables {
            if !table.opening.0.is_empty() {
                self.close_table(b",")?;
                self.tables.write_all(&table.opening.0)?;
            }
            let open = self.open_table.get_or_insert(UnclosedTable {
                pages: number..=number,
                caption: table.caption,
                row_count: 0,
                has_body: false,
                has_cells: false,
            });
            open.pages = *open.pages.start()..=number;
            open.row_count += table.row_count;
            open.has_body |= !table.rows.0.is_empty();
            open.has_cells |= !table.cells.0.is_empty();
            self.tables.write_all(&table.rows.0)?;
            self.cells_of_open_table.write_all(&table.cells.0)?;
        }
        if self.options.detail && std::mem::replace(&mut self.has_pages, true) {
            self.pages.write_all(b",")?;
        }
        self.pages.write_all(&draft.detail.0)
    }

    fn close_table(&mut self, separator: &[u8]) -> io::Result<()> {
        let Some(table) = self.open_table.take() else { return Ok(()) };
        self.tables
            .write_all(&Json::default().raw(r#"],"pages":"#).list(table.pages, |json, n| _ = json.value(&n)).0)?;
        self.tables.write_all(&table.caption.0)?;
        if self.options.detail {
            self.tables.write_all(br#","cells":["#)?;
            self.cells_of_open_table.drain_into(&mut self.tables)?;
            self.tables.write_all(b"]")?;
        }
        self.tables.write_all(b"}")?;
        self.tables.write_all(separator)
    }

    /// Writes all that follows the text.
    pub fn finish(mut self, warnings: &[Warning], metadata: &Metadata, out: &mut dyn Write) -> io::Result<()> {
        self.close_table(b"")?;
        out.write_all(br#"","tables":["#)?;
        self.tables.drain_into(out)?;
        if self.options.detail {
            out.write_all(br#"],"pages":["#)?;
            self.pages.drain_into(out)?;
        }
        let mut end = Json::default();
        end.raw(r#"],"warnings":"#).value(&warnings).raw(r#","metadata":"#).value(metadata).raw("}\n");
        out.write_all(&end.0)
    }
}

fn write_detail(extracted: &ExtractedPage, json: &mut Json) {
    let page = &extracted.page;
    json.0.reserve(page.text.len() + 80 * page.blocks.len() + 128);
    json.raw(r#"{"page":"#).value(&extracted.number);
    if let Some(label) = &extracted.structure.label {
        json.raw(r#","label":"#).string(label);
    }
    let [width, height] = extracted.displayed_size();
    json.raw(r#","width":"#).points(width).raw(r#","height":"#).points(height);
    json.raw(r#","blocks":"#).list(extracted.structure.blocks(), |json, (role, block)| {
        json.raw(r#"{"kind":"#).value(&BlockKind::from(role));
        if let Some(level) = role.level() {
            json.raw(r#","level":"#).value(&level);
        }
        json.raw(r#","text":"#).string(&page.text[block.text.clone()]).place(block.bbox, extracted).raw("}");
    });
    if let Some(hidden_text) = &extracted.hidden_text {
        json.raw(r#","hidden_text":"#).string(hidden_text);
    }
    json.raw("}");
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_character_survives_escaping_at_every_offset() {
        for special in (0..=0xff).filter_map(char::from_u32).chain(['表']) {
            for offset in 0..18 {
                let text = format!("{}{special}0123456789", "a".repeat(offset));
                assert_eq!(serde_json::from_slice::<String>(&Json::default().string(&text).0).unwrap(), text);
            }
        }
    }

    #[test]
    fn points_have_two_decimals_at_most() {
        for (points, expected) in
            [(612.0, "612.0"), (0.054, "0.05"), (-3.456, "-3.46"), (-0.001, "0.0"), (9.999, "10.0")]
        {
            assert_eq!(Json::default().points(points).0, expected.as_bytes());
        }
    }
}
