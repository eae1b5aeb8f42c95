//! What to read of a document and how to write it: the options that `extract`, `inspect` and `batch` share.

use std::ops::Range;

use clap::builder::{BoolishValueParser, OsStringValueParser, RangedU64ValueParser, TypedValueParser};

use crate::extract::Selection;
use crate::ocr::Ocr;
use crate::output::records::{DEFAULT_CHUNK_SIZE, SMALLEST_CHUNK_SIZE};
use crate::output::{Format, Options};
use crate::source::Source;

pub(super) fn source_parser() -> impl TypedValueParser<Value = Source> {
    OsStringValueParser::new().try_map(|text| Source::parse(text).map_err(|error| error.message().to_owned()))
}

fn chunk_size_parser() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(SMALLEST_CHUNK_SIZE as u64..)
}

#[derive(clap::Args)]
pub(super) struct SelectionArgs {
    /// Pages to read, counted from 1 with both ends included: 3, 1-10, 5- or a list such as 3,7-9 [default: all]
    #[arg(long, env = "PDF_PARSER_PAGES", value_name = "PAGES", value_parser = parse_page_list)]
    pages: Option<Selection>,

    /// User or owner password. The variable keeps it out of the process list
    #[arg(long, env = "PDF_PARSER_PASSWORD", hide_env_values = true, allow_hyphen_values = true)]
    password: Option<String>,

    /// Which pages to read by OCR
    #[arg(long, env = "PDF_PARSER_OCR", value_name = "WHEN", default_value = "auto", ignore_case = true)]
    pub ocr: Ocr,
}

impl From<SelectionArgs> for Selection {
    fn from(args: SelectionArgs) -> Self {
        Self { password: args.password, ocr: args.ocr, ..args.pages.unwrap_or_default() }
    }
}

// The selection of a command that reads one document.
#[derive(clap::Args)]
pub(super) struct PartArgs {
    #[command(flatten)]
    pub selection: SelectionArgs,

    /// Read this embedded file in place of the document: a PDF, or XML or other text
    #[arg(long, env = "PDF_PARSER_ATTACHMENT", value_name = "NAME")]
    attachment: Option<String>,
}

impl From<PartArgs> for Selection {
    fn from(args: PartArgs) -> Self {
        Self { attachment: args.attachment, ..args.selection.into() }
    }
}

#[derive(clap::Args)]
pub(super) struct OutputArgs {
    /// What to write
    #[arg(long, env = "PDF_PARSER_FORMAT", default_value = "json", ignore_case = true)]
    format: Format,

    /// In jsonl, the most characters in the text of a record
    #[arg(long, env = "PDF_PARSER_CHUNK_SIZE", value_name = "N", default_value_t = DEFAULT_CHUNK_SIZE, value_parser = chunk_size_parser())]
    chunk_size: usize,

    /// In JSON, make text_content Markdown
    #[arg(long, env = "PDF_PARSER_MARKDOWN", value_parser = BoolishValueParser::new())]
    markdown: bool,

    /// In JSON, add each page's blocks and hidden text, and each table's cells, with their boxes
    #[arg(long, env = "PDF_PARSER_DETAIL", value_parser = BoolishValueParser::new())]
    detail: bool,

    /// Leave out the tables. Their words stay in the text
    #[arg(long, env = "PDF_PARSER_NO_TABLES", value_parser = BoolishValueParser::new())]
    no_tables: bool,

    /// Fail where the result would be degraded, as by a scanned or damaged page
    #[arg(long, env = "PDF_PARSER_STRICT", value_parser = BoolishValueParser::new())]
    strict: bool,
}

impl From<OutputArgs> for Options {
    fn from(args: OutputArgs) -> Self {
        let OutputArgs { format, chunk_size, markdown, detail, no_tables, strict } = args;
        Self {
            format,
            markdown,
            tables: !no_tables,
            detail,
            hidden_text: detail,
            strict,
            chunk_size,
            size_limit: None,
            max_chars: None,
        }
    }
}

fn parse_page_list(text: &str) -> Result<Selection, String> {
    text.trim_end()
        .trim_end_matches(',')
        .split([',', '，'])
        .map(parse_pages)
        .collect::<Result<Vec<_>, _>>()
        .map(Selection::of_pages)
}

/// Turns page numbers as people type them into a zero-based range.
fn parse_pages(text: &str) -> Result<Range<usize>, String> {
    let number = |text: &str| match text.trim().parse::<usize>() {
        Ok(0) => Err("pages count from 1"),
        Ok(number) => Ok(number),
        Err(_) => Err("expected pages or ranges, such as 3, 1-10, 5- or 3,7-9"),
    };
    let (first, last) = text.split_once(['-', '–']).unwrap_or((text, text));
    let first = number(first)?;
    let last = if last.trim().is_empty() { usize::MAX } else { number(last)? };
    if last < first {
        return Err(format!("the range ends at page {last}, before it starts"));
    }
    Ok(first - 1..last)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pages_count_from_one_and_include_both_ends() {
        assert_eq!(parse_pages("3"), Ok(2..3));
        assert_eq!(parse_pages("1-10"), Ok(0..10));
        assert_eq!(parse_pages(" 2 – 4 "), Ok(1..4));
        assert_eq!(parse_pages("5-"), Ok(4..usize::MAX));
        for text in ["", "0", "0-3", "4-2", "-3", "1-2-3"] {
            assert!(parse_pages(text).is_err(), "{text}");
        }
    }
}
