//! Splits a row of a manifest into its columns.
//!
//! A CSV reader would let a quote that is never closed take in the rest of the file. Here it is an ordinary character.

pub(super) struct Columns {
    pub texts: Vec<String>,
    /// Whether a column begins with a quote that a later line might close.
    pub is_open: bool,
}

impl Columns {
    pub fn of(row: &str, separator: char) -> Self {
        let (mut columns, mut rest) = (Self { texts: Vec::new(), is_open: false }, Some(row));
        while let Some(text) = rest {
            let quoted = text.trim_start_matches(' ').strip_prefix('"').map(split_at_closing_quote);
            columns.is_open |= quoted == Some(None);
            let (column, after) = match quoted.flatten() {
                Some((inside, after)) if after.is_empty() || after.starts_with(separator) => {
                    (tidy(&inside.replace("\"\"", "\"")).into(), after)
                }
                _ => {
                    let (column, after) = text.split_at(text.find(separator).unwrap_or(text.len()));
                    (tidy(column).into(), after)
                }
            };
            columns.texts.push(column);
            rest = after.strip_prefix(separator);
        }
        columns
    }

    /// Empty if there is no such column.
    pub fn get(&self, column: usize) -> &str {
        self.texts.get(column).map_or("", String::as_str)
    }
}

/// What stands before and after the first quote that is not doubled.
fn split_at_closing_quote(text: &str) -> Option<(&str, &str)> {
    let mut end = text.find('"')?;
    while text[end..].starts_with("\"\"") {
        end += 2 + text[end + 2..].find('"')?;
    }
    Some((&text[..end], text[end + 1..].trim_start_matches(' ')))
}

/// Drops what surrounds a path that was pasted: spaces, invisible marks and quotes.
fn tidy(column: &str) -> &str {
    let is_stray = |c: char| c.is_whitespace() || c.is_control() || matches!(c, '\u{feff}' | '\u{200b}' | '\u{202a}');
    let column = column.trim_matches(is_stray);
    let unquoted = ['"', '\''].iter().find_map(|&quote| column.strip_prefix(quote)?.strip_suffix(quote));
    unquoted.unwrap_or(column)
}
