//! The tables as CSV that a spreadsheet opens safely.

use std::borrow::Cow;

use crate::page::Table;

/// Without it, Excel reads the file in a legacy encoding.
const BYTE_ORDER_MARK: &str = "\u{feff}";

/// Writes tables one below another, with an empty line between them.
#[derive(Default)]
pub(super) struct Csv {
    has_tables: bool,
}

impl Csv {
    /// Appends the tables of one page.
    pub fn write(&mut self, tables: &[Table], out: &mut Vec<u8>) {
        for table in tables {
            let is_new = !(self.has_tables && table.continues);
            if is_new {
                out.extend_from_slice(if self.has_tables { "\r\n" } else { BYTE_ORDER_MARK }.as_bytes());
            }
            self.has_tables = true;
            write_rows(table, is_new && table.header_rows > 0, out).expect("rows of one width are written to memory");
        }
    }
}

fn write_rows(table: &Table, with_headers: bool, out: &mut Vec<u8>) -> csv::Result<()> {
    let mut writer = csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(out);
    if with_headers {
        writer.write_record(table.headers().iter().map(|header| inert(header)))?;
    }
    for row in table.body() {
        writer.write_record(row.map(|text| inert(&table.text[text])))?;
    }
    Ok(writer.flush()?)
}

/// `cell`, behind an apostrophe if a spreadsheet could run it as a formula.
fn inert(cell: &str) -> Cow<'_, [u8]> {
    let is_numeric = |c: char| c.is_ascii_digit() || ".,%() $€£¥￥".contains(c);
    let mut characters = cell.trim_start().chars();
    let could_run = match characters.next() {
        Some('=' | '@' | '＝' | '＠') => true,
        // Signed numbers and nil dashes stay as they are.
        Some('-' | '+' | '－' | '＋') => !(characters.clone().all(is_numeric) || characters.all(|c| c == '-')),
        _ => false,
    };
    if could_run { [b"'", cell.as_bytes()].concat().into() } else { cell.as_bytes().into() }
}
