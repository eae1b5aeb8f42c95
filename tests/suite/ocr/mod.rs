//! Reads scans that are made here, from pages whose text is known.
//!
//! The tests that need the models are ignored by default. `tests/ocr.sh` fetches a copy and runs them.

mod models;
mod reading;
mod scheduling;

use std::path::PathBuf;
use std::process::Command;

use hayro::hayro_interpret::InterpreterSettings;
use hayro::vello_cpu::color::palette::css::WHITE;
use hayro::{PixmapSettings, RenderCache, RenderSettings};
use serde_json::Value;
use tempfile::NamedTempFile;

use crate::support::binary::{self, Finished};
use crate::support::pdf::{self, Pdf, rule, text, text_in};

/// Content that fills a page with the image `/Scan`.
const WHOLE_PAGE: &str = "q 612 0 0 792 0 0 cm /Scan Do Q\n";

fn models() -> PathBuf {
    std::env::var_os("PDF_PARSER_MODELS").expect("PDF_PARSER_MODELS names the models: run tests/ocr.sh").into()
}

pub fn with_models(command: &mut Command) -> &mut Command {
    command.env("PDF_PARSER_MODELS", models())
}

fn saved(bytes: &[u8]) -> NamedTempFile {
    let file = NamedTempFile::with_suffix(".pdf").unwrap();
    std::fs::write(&file, bytes).unwrap();
    file
}

/// Runs `pdf-parser COMMAND FILE ARGS` with the models.
fn run(command: &str, bytes: &[u8], args: &[&str]) -> Finished {
    let file = saved(bytes);
    binary::run(with_models(binary::command([command]).arg(file.path()).args(args)))
}

fn extract(bytes: &[u8], args: &[&str]) -> Value {
    run("extract", bytes, args).json()
}

fn text_of(result: &Value) -> &str {
    result["text_content"].as_str().unwrap()
}

/// Each warning as its code and its pages, such as `ocr [1]`.
fn warnings(result: &Value) -> Vec<String> {
    let each = result["warnings"].as_array().unwrap().iter();
    each.map(|warning| format!("{} {}", warning["code"].as_str().unwrap(), warning["pages"])).collect()
}

#[track_caller]
fn assert_says(result: &Value, part: &str) {
    assert!(result["warnings"].to_string().contains(part), "{}", result["warnings"]);
}

/// Numbers from 0 to 1 that are the same on every run.
fn noise(mut state: u64) -> impl FnMut() -> f32 {
    move || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 40) as f32 / (1 << 24) as f32
    }
}

/// What a scanner at `dpi` makes of a page with `content`, which lies on the glass turned clockwise by `degrees`.
/// It is the image's dictionary entries and its grey levels.
fn scanned(content: &str, degrees: f32, dpi: f32) -> (String, Vec<u8>) {
    let (sin, cos) = (-degrees).to_radians().sin_cos();
    let turn = format!("1 0 0 1 306 396 cm {cos:.6} {sin:.6} {:.6} {cos:.6} 0 0 cm 1 0 0 1 -306 -396 cm\n", -sin);
    let original = hayro::hayro_syntax::Pdf::new(pdf::pages([turn + content])).unwrap();
    let size = PixmapSettings { x_scale: dpi / 72.0, y_scale: dpi / 72.0, bg_color: WHITE };
    let quality = RenderSettings { hinting: false, glyph_caching: false, ..RenderSettings::default() };
    let pixels =
        hayro::render(&original.pages()[0], &RenderCache::new(), &InterpreterSettings::default(), &quality, &size);
    let mut grain = noise(1);
    let grain: Vec<u8> = (0..4099).map(|_| (grain() * 12.0) as u8).collect();
    let levels = pixels.data().iter().zip(grain.iter().cycle()).map(|(pixel, grain)| 20 + pixel.g / 8 * 7 + grain);
    let (width, height) = (pixels.width(), pixels.height());
    (
        format!("/Subtype /Image /Width {width} /Height {height} /ColorSpace /DeviceGray /BitsPerComponent 8"),
        levels.collect(),
    )
}

/// Makes `/Scan` a scan of `content`, and adds no page.
fn with_scan(content: &str, degrees: f32) -> Pdf {
    let (mut pdf, (entries, levels)) = (Pdf::new(), scanned(content, degrees, 150.0));
    let image = pdf.stream(&entries, levels);
    pdf.resource("XObject", "Scan", image);
    pdf
}

fn scan(content: &str, degrees: f32) -> Vec<u8> {
    with_scan(content, degrees).page(WHOLE_PAGE).bytes()
}

/// Pages that say their number: scans where `is_scan`, with a stamp that does.
pub fn mixed(pages: usize, is_scan: impl Fn(usize) -> bool) -> Vec<u8> {
    let mut pdf = with_scan(&text(100, 600, "Scanned words"), 0.5);
    for number in 1..=pages {
        pdf.page(if is_scan(number) { WHOLE_PAGE } else { "" }.to_owned() + &text(72, 30, &format!("Sheet {number}")));
    }
    pdf.bytes()
}

const HEADERS: [&str; 4] = ["Date", "Description", "Debit", "Balance"];
const ROWS: [[&str; 4]; 5] = [
    ["03.01.2031", "Rent for the quarter", "1,200.00", "18,440.10"],
    ["04.01.2031", "Gebühr für März", "7", "18,433.10"],
    ["07.01.2031", "Interest", "—", "18,433.10"],
    ["09.01.2031", "Café crème", "-96.05", "18,529.15"],
    ["11.01.2031", "Transfer to savings", "(11,000.00)", "7,529.15"],
];

/// A table under a shaded header, whose first row is at `top`.
fn table(top: usize, rows: &[[&str; 4]]) -> String {
    let mut content = format!("0.85 g 96 {} 420 20 re f 0 g 0.6 w\n", top - 6);
    for (index, row) in [HEADERS].iter().chain(rows).enumerate() {
        let (y, font) = (top - 20 * index, if index == 0 { "F2" } else { "F1" });
        content.extend([100, 180, 350, 440].iter().zip(row).map(|(x, cell)| text_in(font, 10, x, y, cell)));
        content += &rule(96, y - 6, 516, y - 6);
    }
    content
}

/// A heading, a sentence and a table, which stay on the page however it is turned.
fn statement() -> String {
    text_in("F2", 18, 100, 600, "Account statement")
        + &text(100, 570, "Please check the entries below and tell us if any of them is wrong.")
        + &table(530, &ROWS)
}
