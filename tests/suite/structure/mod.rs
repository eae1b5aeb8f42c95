//! Pages as parts of a document, on pages that the tests draw.

mod code;
mod declared;
mod flow;
mod headings;
mod links;
mod lists;
mod properties;
mod running;

use pdf_parser::{BlockKind, Options, PageDetail};

use crate::reader::extract_as;
use crate::support::pdf::{Pdf, pages, rule, text, text_in};

const OPEN_LINE: &str = "The supplier shall deliver the goods to the premises named in the order, and the";
const LAST_LINE: &str = "buyer shall pay for them.";
/// What [`paragraph`] says.
const PARAGRAPH: &str =
    "The supplier shall deliver the goods to the premises named in the order, and the buyer shall pay for them.";

/// Lines of 10-point text from `top` down.
fn prose(x: i32, top: i32, lines: &[&str]) -> String {
    lines.iter().zip(0..).map(|(line, index)| text(x, top - 12 * index, line)).collect()
}

/// Two lines of body text.
fn paragraph(top: i32) -> String {
    prose(72, top, &[OPEN_LINE, LAST_LINE])
}

fn bold(size: i32, x: i32, y: i32, words: &str) -> String {
    text_in("F2", size, x, y, words)
}

pub fn markdown(file: &[u8]) -> String {
    extract_as(file, Options::default().with_markdown(true)).text_content
}

/// The lines of the Markdown that are not empty, after the first page marker.
fn lines(file: &[u8]) -> Vec<String> {
    markdown(file).lines().skip(1).filter(|line| !line.is_empty()).map(String::from).collect()
}

fn headings(file: &[u8]) -> Vec<String> {
    lines(file).into_iter().filter(|line| line.starts_with('#')).collect()
}

fn detail(file: &[u8]) -> Vec<PageDetail> {
    extract_as(file, Options::default().with_detail(true)).pages.unwrap()
}

fn kinds(page: &PageDetail) -> Vec<BlockKind> {
    page.blocks.iter().map(|block| block.kind).collect()
}
