//! The skill's input, read as leniently as models write it. No error repeats a value, which may be a password.

use std::ops::Range;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT;
use schemars::JsonSchema;
use serde_json::Value;

use super::schema;
use crate::extract::Selection;
use crate::lookup::Lookup;
use crate::ocr::Ocr;
use crate::output::{Format, Options};
use crate::{Error, ErrorCode, Result};

/// Which PDF to read, and how.
#[derive(JsonSchema)]
#[schemars(deny_unknown_fields)]
pub(crate) struct Input {
    /// The PDF's address, as gs://bucket/object with the object's name as it is: do not percent-encode it.
    /// Where the operator allows a local folder, a path below it works too.
    #[schemars(length(min = 1))]
    pub file_url: String,
    #[schemars(flatten)]
    pub arguments: Arguments,
}

#[derive(Default, JsonSchema)]
pub(crate) struct Arguments {
    /// The pages to read, as [start, end]: zero-based, end excluded, so [0, 10] is the first ten pages. An end past
    /// the last page is clamped. Leave it out for every page.
    page_range: Option<[usize; 2]>,
    /// The user or owner password, if the PDF needs one.
    pub password: Option<String>,
    /// What text_content holds: "text" (the default), or "markdown" with headings, lists, tables and page markers.
    #[schemars(extend("default" = "text"))]
    format: Option<TextFormat>,
    /// Whether to return tables as headers and rows (default true). Their text is in text_content either way.
    #[schemars(extend("default" = true))]
    tables: Option<bool>,
    /// Whether to add the position of every block and table cell (default false). The result is then much longer.
    #[schemars(extend("default" = false))]
    detail: Option<bool>,
    /// Whether a result that lacks some of the content, such as a scanned page, is an error (default false).
    #[schemars(extend("default" = false))]
    strict: Option<bool>,
    /// Words or numbers to search for, as the document would print them. The result is then matches, the best
    /// passages with their pages, in place of the text. Start here to answer a question about a long document.
    pub query: Option<String>,
    /// Whether to return the headings and table captions with their pages, in place of the text (default false).
    #[schemars(extend("default" = false))]
    pub outline: Option<bool>,
    /// The most characters that the result may have. Text then ends at a page, with metadata.next_page_range.
    /// A search has 8000 by default, and an outline 20000.
    #[schemars(range(min = 1))]
    pub max_chars: Option<usize>,
    /// A name from metadata.attachments, to read that embedded PDF, XML or text file in place of the document.
    attachment: Option<String>,
    /// Which pages to read by OCR, at about a second each: "auto" (the default) for scans and large pictures, "off"
    /// for none, or "force" for all, which helps when a page's own text is garbled.
    #[schemars(with = "Option<String>", extend("default" = "auto", "enum" = ["auto", "off", "force"]))]
    ocr: Option<Ocr>,
}

#[derive(Clone, Copy, PartialEq, Eq, JsonSchema)]
#[schemars(rename_all = "lowercase")]
enum TextFormat {
    Text,
    Markdown,
}

impl Input {
    /// Reads the body of an invocation: `{"input": ...}`, with base64-encoded JSON or a plain object.
    pub fn from_request(body: &[u8]) -> Result<Self> {
        Self::from_field(parse_json(body, "the request body")?.get_mut("input").map(Value::take))
    }

    /// Reads the input itself, or the body of an invocation.
    pub fn from_json(json: &[u8]) -> Result<Self> {
        let mut value = parse_json(json, "the input")?;
        match value.get_mut("input") {
            Some(input) => Self::from_field(Some(input.take())),
            None => Self::from_value(value),
        }
    }

    fn from_field(input: Option<Value>) -> Result<Self> {
        let expected = "the skill's input as base64-encoded JSON, or as a JSON object";
        match input {
            Some(Value::String(text)) => {
                // Some encoders wrap their lines, and some use the alphabet for URLs.
                let text = text.replace(char::is_whitespace, "").replace('-', "+").replace('_', "/");
                let json = STANDARD_PAD_INDIFFERENT.decode(text).map_err(|_| invalid("input", expected))?;
                Self::from_value(parse_json(&json, "input, once decoded from base64,")?)
            }
            Some(object @ Value::Object(_)) => Self::from_value(object),
            _ => Err(invalid("input", expected)),
        }
    }

    /// Reads the input as a JSON object.
    pub fn from_value(value: Value) -> Result<Self> {
        let Value::Object(mut fields) = value else { return Err(invalid("input", "a JSON object")) };
        let file_url = fields.shift_remove("file_url");
        let arguments = Arguments::from_fields(fields)?;
        match file_url {
            Some(Value::String(file_url)) if !file_url.is_empty() => Ok(Self { file_url, arguments }),
            _ => Err(invalid("file_url", "given, as a string such as gs://bucket/report.pdf")),
        }
    }
}

impl Arguments {
    /// Reads every field of the input but `file_url`.
    pub fn from_fields(fields: impl IntoIterator<Item = (String, Value)>) -> Result<Self> {
        let mut arguments = Self::default();
        for (name, value) in fields {
            let flag = || read(&name, &value, "true or false", boolean);
            match name.as_str() {
                "page_range" => arguments.page_range = read(&name, &value, PAGE_RANGE, page_range)?,
                "password" => arguments.password = read(&name, &value, "a string", text)?,
                "format" => arguments.format = read(&name, &value, r#""text" or "markdown""#, text_format)?,
                "tables" => arguments.tables = flag()?,
                "detail" => arguments.detail = flag()?,
                "strict" => arguments.strict = flag()?,
                "query" => arguments.query = read(&name, &value, "a string", text)?.filter(is_filled),
                "outline" => arguments.outline = flag()?,
                "max_chars" => arguments.max_chars = read(&name, &value, "a whole number above 0", count)?,
                "attachment" => arguments.attachment = read(&name, &value, "a string", text)?.filter(is_filled),
                "ocr" => arguments.ocr = read(&name, &value, r#""auto", "off" or "force""#, ocr)?,
                _ => return Err(unknown_field(&name)),
            }
        }
        Ok(arguments)
    }

    /// The operator's `default_pages` do not narrow a lookup, which would then miss what it is for.
    pub(super) fn selection(&self, default_pages: Option<Range<usize>>, default_ocr: Ocr) -> Result<Selection> {
        let default_pages = default_pages.filter(|_| self.lookup().is_none());
        Ok(Selection {
            pages: self.page_range.map(in_order).transpose()?.or(default_pages),
            password: self.password.clone().filter(|password| !password.is_empty()),
            attachment: self.attachment.clone(),
            ocr: self.ocr.unwrap_or(default_ocr),
            ..Selection::default()
        })
    }

    /// What to look up, if the text itself is not wanted.
    pub fn lookup(&self) -> Option<Lookup> {
        let (outline, strict) = (self.outline == Some(true), self.strict == Some(true));
        let lookup = Lookup { outline, query: self.query.clone(), max_chars: self.max_chars, strict };
        (outline || lookup.query.is_some()).then_some(lookup)
    }

    pub(super) fn options(&self, size_limit: usize) -> Options {
        Options {
            format: Format::Json,
            markdown: self.format == Some(TextFormat::Markdown),
            tables: self.tables.unwrap_or(true),
            detail: self.detail.unwrap_or(false),
            // Hidden text can carry instructions to the model that reads the result.
            hidden_text: false,
            strict: self.strict.unwrap_or(false),
            size_limit: Some(size_limit),
            max_chars: self.max_chars,
            ..Options::default()
        }
    }
}

const PAGE_RANGE: &str = "[start, end] with 0 <= start < end: zero-based, end excluded, so [0, 1] is the first page";

/// Reads `0,10` as the input's `[0, 10]`.
pub(crate) fn parse_page_range(text: &str) -> Result<Range<usize>> {
    page_range(&text.into()).ok_or_else(|| invalid("page_range", PAGE_RANGE)).and_then(in_order)
}

fn in_order([start, end]: [usize; 2]) -> Result<Range<usize>> {
    if start < end { Ok(start..end) } else { Err(invalid("page_range", PAGE_RANGE)) }
}

/// Reads the field `name` with `parse`, and `null` as absent.
fn read<T>(name: &str, value: &Value, expected: &str, parse: fn(&Value) -> Option<T>) -> Result<Option<T>> {
    (!value.is_null()).then(|| parse(value).ok_or_else(|| invalid(name, expected))).transpose()
}

fn page_range(value: &Value) -> Option<[usize; 2]> {
    match value {
        Value::Array(ends) if ends.len() == 2 => Some([index(&ends[0])?, index(&ends[1])?]),
        Value::String(text) => page_range(&text.trim().trim_matches(['[', ']']).split(',').collect()),
        _ => None,
    }
}

fn index(value: &Value) -> Option<usize> {
    let number = value.as_f64().or_else(|| value.as_str()?.trim().parse().ok())?;
    (number >= 0.0 && number.fract() == 0.0).then_some(number as usize)
}

fn count(value: &Value) -> Option<usize> {
    index(value).filter(|&count| count > 0)
}

/// A password or a query of digits often arrives as a number.
fn text(value: &Value) -> Option<String> {
    value.as_str().map(str::to_owned).or_else(|| value.as_number().map(ToString::to_string))
}

/// Models fill a field that they do not need with an empty string.
fn is_filled(text: &impl AsRef<str>) -> bool {
    !text.as_ref().trim().is_empty()
}

fn boolean(value: &Value) -> Option<bool> {
    value.as_bool().or_else(|| value.as_str()?.to_lowercase().parse().ok())
}

fn text_format(value: &Value) -> Option<TextFormat> {
    match value.as_str()?.to_lowercase().as_str() {
        "text" => Some(TextFormat::Text),
        "markdown" => Some(TextFormat::Markdown),
        _ => None,
    }
}

fn ocr(value: &Value) -> Option<Ocr> {
    let flag = boolean(value).map(|is_on| if is_on { Ocr::Auto } else { Ocr::Off });
    flag.or_else(|| clap::ValueEnum::from_str(value.as_str()?, true).ok())
}

fn parse_json(json: &[u8], what: &str) -> Result<Value> {
    serde_json::from_slice(json.strip_prefix("\u{feff}".as_bytes()).unwrap_or(json))
        .map_err(|error| ErrorCode::ValidationError.because(format!("{what} is not JSON: {error}")))
}

fn invalid(field: &str, expected: &str) -> Error {
    ErrorCode::ValidationError.because(format!("{field} must be {expected}"))
}

fn unknown_field(name: &str) -> Error {
    let known = schema::input_fields().map(|(name, _)| name).collect::<Vec<_>>().join(", ");
    ErrorCode::ValidationError.because(format!("unknown field \"{name:.64}\"; the fields are {known}"))
}
