//! The tables as CSV that a spreadsheet opens safely.

use crate::page::Table;

/// Without it, Excel reads the file in a legacy encoding.
const BYTE_ORDER_MARK: &str = "\u{feff}";

const SIGNS: [char; 4] = ['-', '+', '－', '＋'];
/// Excel turns the digits after these into zeros.
const KEPT_DIGITS: usize = 15;
/// It shows a longer whole number as `1.23457E+11`, and saves it so.
const SHOWN_DIGITS: usize = 11;
/// So many after a plus are a telephone number, which needs its plus.
const TELEPHONE_DIGITS: usize = 9;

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
            write_rows(table, is_new && !table.headers().is_empty(), out)
                .expect("rows of one width are written to memory");
        }
    }
}

fn write_rows(table: &Table, with_headers: bool, out: &mut Vec<u8>) -> csv::Result<()> {
    let mut writer = csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(out);
    if with_headers {
        writer.write_record(inert_row(table.headers().iter().map(String::as_str)))?;
    }
    for row in table.body() {
        writer.write_record(inert_row(row.map(|text| &table.text[text])))?;
    }
    Ok(writer.flush()?)
}

fn inert_row<'a>(cells: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut cells: Vec<String> = cells.map(inert).collect();
    // Where the comma is the decimal point, `-1` and `5+CALL(A1)` are read as one formula.
    if let [first, second, ..] = &mut cells[..]
        && first.starts_with(SIGNS)
        && second.starts_with(|c: char| c.is_ascii_digit())
        && second.contains(['(', '|', '!'])
    {
        first.insert(0, '\'');
    }
    cells
}

/// `cell`, with an apostrophe before whatever a spreadsheet would run or change.
fn inert(cell: &str) -> String {
    let mut written = String::with_capacity(cell.len());
    // Where the separator is the semicolon, one starts a new cell even between our quotes.
    for (index, part) in cell.split_inclusive(';').enumerate() {
        let is_unsafe = match index {
            0 => could_run(part.trim_end_matches(';')) || would_change(cell.trim()),
            _ => could_run(part) || part.starts_with(SIGNS),
        };
        written.extend(is_unsafe.then_some('\''));
        written += part;
    }
    written
}

/// Whether a spreadsheet could take `text` for a formula.
fn could_run(text: &str) -> bool {
    let is_numeric = |c: char| c.is_ascii_digit() || ".,%() $€£¥￥".contains(c);
    let text = text.trim_start_matches(|c: char| c.is_whitespace() || c == '"');
    match text.strip_prefix(SIGNS) {
        // Signed numbers and nil dashes stay as they are.
        Some(rest) => !(rest.chars().all(is_numeric) || rest.chars().all(|c| c == '-')),
        None => text.starts_with(['=', '@', '＝', '＠']),
    }
}

/// Whether a spreadsheet would read `cell` as a number or a date, and then show or save other digits.
fn would_change(cell: &str) -> bool {
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let unsigned = cell.strip_prefix(SIGNS).unwrap_or(cell);
    // `12E3` is a code and `3-5` is a range.
    if let Some((left, right)) = unsigned.split_once(['e', 'E', '-', '/']) {
        let is_exponent = unsigned.contains(['e', 'E']);
        return is_digits(left) && is_digits(right) && (is_exponent || left.len().min(right.len()) <= 2);
    }
    let digits = unsigned.bytes().filter(u8::is_ascii_digit).count();
    let is_number = unsigned.split(['.', ',', ' ']).all(is_digits);
    let has_leading_zero = matches!(unsigned.as_bytes(), [b'0', b'0'..=b'9', ..]) && unsigned.matches('.').count() < 2;
    let is_identifier =
        is_digits(unsigned) && (digits > SHOWN_DIGITS || cell.starts_with('+') && digits >= TELEPHONE_DIGITS);
    is_number && (digits > KEPT_DIGITS || has_leading_zero || is_identifier)
}
