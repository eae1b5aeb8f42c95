//! Finds from a manifest's first lines how it is separated, whether it has a header, and where its sources are.

use std::path::Path;

use super::row::Columns;
use crate::batch::named_source::is_pdf;

/// Begins the column that chooses a result's name.
pub(in crate::batch) const NAME_COLUMN: &str = "name=";

/// In rising order of preference. With tabs, a path may hold the others.
const SEPARATORS: [char; 4] = ['|', ';', ',', '\t'];
/// In a list of one column, only these words tell a header from a file that is missing.
const HEADER_WORDS: [&str; 11] =
    ["path", "file", "name", "filename", "filepath", "url", "uri", "source", "document", "object", "pdf"];
/// What a storage inventory calls its two columns.
const BUCKET_HEADERS: [&str; 2] = ["bucket", "bucketname"];
const OBJECT_HEADERS: [&str; 5] = ["name", "key", "object", "objectname", "path"];

pub(super) struct Shape {
    pub separator: char,
    /// The lines up to and including the header.
    pub heading_lines: usize,
    /// The column of the sources. `None` is the first of each row that is not empty.
    column: Option<usize>,
    /// In a storage inventory, the column of the buckets.
    pub bucket_column: Option<usize>,
}

impl Shape {
    const PLAIN: Self = Self { separator: '\t', heading_lines: 0, column: None, bucket_column: None };

    pub fn of(first_lines: &[String]) -> Self {
        let first = first_lines.iter().map(|line| line.trim()).find(|line| !line.is_empty());
        let separators = if first.is_some_and(|line| line.contains('\t')) { &['\t'][..] } else { &SEPARATORS };
        let shapes = separators.iter().filter_map(|&separator| Self::separated_by(separator, first_lines));
        shapes.max_by_key(|(fit, _)| *fit).map_or(Self::PLAIN, |(_, shape)| shape)
    }

    /// What `row` has in the place of its source.
    pub fn source<'r>(&self, row: &'r Columns) -> &'r str {
        self.column.or_else(|| row.texts.iter().position(|text| !text.is_empty())).map_or("", |column| row.get(column))
    }

    /// With how well it fits: the likelihood of the first source, and then the width of the header.
    fn separated_by(separator: char, lines: &[String]) -> Option<((u8, usize), Self)> {
        let rows: Vec<_> = lines.iter().map(|line| Columns::of(line, separator)).collect();
        let first = rows.iter().position(|row| row.texts.iter().any(|text| likelihood(text) > 0));
        let texts = first.map_or(&[][..], |first| &rows[first].texts);
        let above = &rows[..first.unwrap_or(rows.len())];
        if !texts.iter().any(|text| likelihood(text) == CERTAIN)
            && let Some(inventory) = Self::inventory(separator, above)
        {
            return Some(((CERTAIN, usize::MAX), inventory));
        }
        let likeliest = (0..texts.len()).rev().max_by_key(|&column| likelihood(&texts[column]))?;
        let (column, heading_lines, header_width) = match above.iter().rposition(|row| is_header(row, likeliest)) {
            Some(header) => (Some(likeliest), header + 1, above[header].texts.len()),
            None => (texts.iter().position(|text| likelihood(text) > 0).filter(|_| separator != '\t'), 0, 0),
        };
        let shape = Self { separator, heading_lines, column, bucket_column: None };
        Some(((likelihood(shape.source(&rows[first?])), header_width), shape))
    }

    fn inventory(separator: char, rows: &[Columns]) -> Option<Self> {
        rows.iter().enumerate().find_map(|(index, row)| {
            let find = |headers: &[&str]| row.texts.iter().position(|text| headers.contains(&&*words(text).concat()));
            let (column, bucket_column) = (Some(find(&OBJECT_HEADERS)?), Some(find(&BUCKET_HEADERS)?));
            Some(Self { separator, heading_lines: index + 1, column, bucket_column })
        })
    }
}

const CERTAIN: u8 = 2;

/// How likely `text` is to be a source: a point for being called a PDF, and one for being a URL or a file.
pub(super) fn likelihood(text: &str) -> u8 {
    let is_url = text.get(..5).is_some_and(|scheme| scheme.eq_ignore_ascii_case("gs://"));
    let is_named_pdf = is_pdf(text.as_bytes()) && !text.starts_with(NAME_COLUMN) && !text.contains('\t');
    u8::from(is_named_pdf) + u8::from(is_url || Path::new(text).is_file())
}

/// Whether `row` has a label above the sources. In doubt it is a source, and fails where that can be seen.
fn is_header(row: &Columns, column: usize) -> bool {
    let label = row.get(column);
    let is_wide = row.texts.iter().filter(|text| !text.is_empty()).count() > 1;
    label.contains(char::is_alphabetic)
        && !label.contains(|c: char| c.is_ascii_digit() || c == '/' || c == '.')
        && (is_wide || words(label).iter().any(|word| HEADER_WORDS.contains(&word.as_str())))
}

fn words(label: &str) -> Vec<String> {
    label.split(|c: char| !c.is_alphanumeric()).map(str::to_lowercase).collect()
}
