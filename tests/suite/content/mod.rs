//! Operators, visibility and annotations, tested on the marks of a page.

mod annotations;
mod damage;
mod graphics;
mod hidden;
mod scans;
mod stencils;
mod text;

use std::time::Duration;

use pdf_parser::internals::{Allowance, Budget, Deadline, Document, Findings, Marks, PageReader, Run, Scratch};
use pdf_parser::{Source, Storage};

use crate::support::pdf::Pdf;

/// What was read from a page.
struct Seen {
    marks: Marks,
    findings: Findings,
}

impl Seen {
    fn visible(&self) -> String {
        self.spell(&self.marks.runs)
    }

    fn hidden(&self) -> String {
        self.spell(&self.marks.hidden_runs)
    }

    /// The text of `runs`, with a bar between them.
    fn spell(&self, runs: &[Run]) -> String {
        let spell = |run| self.marks.glyphs_of(run).iter().map(|glyph| glyph.character).collect();
        runs.iter().map(spell).collect::<Vec<String>>().join("|")
    }

    fn faults(&self) -> String {
        self.findings.faults.iter().map(|fault| fault.message()).collect::<Vec<_>>().join("; ")
    }

    /// The left edge of each glyph, to a tenth of a point.
    fn lefts(&self) -> Vec<f32> {
        self.marks.glyphs.iter().map(|glyph| round(glyph.left)).collect()
    }
}

fn round(value: f32) -> f32 {
    (value * 10.0).round() / 10.0
}

fn read_within(pdf: &Pdf, allowance: &Allowance) -> pdf_parser::Result<Seen> {
    let source = Source::Memory(pdf.bytes().into());
    let source = Storage::default().open(&source, &Budget::new(1 << 30), &Deadline::after(Duration::MAX))?;
    let (document, pages) = Document::open(source.into(), None, 0..1, &Allowance::default())?;
    let mut scratch = Scratch::default();
    let findings = PageReader::new(&document).read(&pages.get(&document, 0)?, &mut scratch, allowance)?;
    Ok(Seen { marks: scratch.marks, findings })
}

/// Reads the first page of `pdf`.
fn read(pdf: &Pdf) -> Seen {
    read_within(pdf, &Allowance::default()).unwrap()
}

/// Reads a page that has `content`, and may use what [`stocked`] provides.
fn show(content: impl AsRef<[u8]>) -> Seen {
    read(stocked().page(content))
}

/// A document with the monospaced font `/Mono`, whose glyphs are 0.6 em wide, and some effects and images.
fn stocked() -> Pdf {
    let mut pdf = Pdf::new();
    pdf.font("Mono", "/Subtype /Type1 /BaseFont /Courier /Encoding /WinAnsiEncoding");
    for (name, entries) in [
        ("Half", "/ca 0.5"),
        ("Clear", "/ca 0"),
        ("Trace", "/ca 0.003"),
        ("Multiply", "/BM /Multiply"),
        ("Difference", "/BM /Difference"),
        ("Overprint", "/op true"),
        ("Masked", "/SMask << >>"),
    ] {
        pdf.resource("ExtGState", name, format!("<< {entries} >>"));
    }
    pdf.resource("ColorSpace", "Spot", "[/Separation /Gold /DeviceGray null]");
    let profile = pdf.stream("/N 3", "");
    let sampled = pdf.stream("/FunctionType 0 /Size [2] /BitsPerSample 8 /Range [0 1]", [255, 0]);
    let calculated = pdf.stream("/FunctionType 4", "{ add dup 0.5 mul exch 0 0 4 2 roll }");
    for (name, space) in [
        ("Icc", format!("[/ICCBased {profile}]")),
        ("Chalk", "[/Separation /Chalk /DeviceGray << /FunctionType 2 /N 1 >>]".into()),
        ("Ramp", "[/Separation /R /DeviceGray << /FunctionType 3 /Functions [<< /FunctionType 2 >>] >>]".into()),
        ("Soot", format!("[/Separation /Soot /DeviceGray {sampled}]")),
        ("Duo", format!("[/DeviceN [/A /B] /DeviceCMYK {calculated}]")),
        ("NoInk", "[/Separation /None /DeviceGray null]".into()),
        ("Palette", "[/Indexed /DeviceRGB 1 <000000 FFFFFF>]".into()),
        ("L", "[/Lab << >>]".into()),
    ] {
        pdf.resource("ColorSpace", name, space);
    }
    for (name, entries) in [
        ("Photo", "/Width 1200 /Height 1600 /BitsPerComponent 8"),
        ("Fax", "/Width 1700 /Height 2200 /BitsPerComponent 1"),
        ("Dot", "/Width 1 /Height 1 /BitsPerComponent 8"),
    ] {
        let image = pdf.stream(&format!("/Subtype /Image /ColorSpace /DeviceGray {entries}"), "");
        pdf.resource("XObject", name, image);
    }
    pdf
}

/// Adds the form `/name`, which is as large as the page unless `entries` say otherwise.
fn add_form(pdf: &mut Pdf, name: &str, entries: &str, content: &str) {
    let bounds = if entries.contains("/BBox") { "" } else { "/BBox [0 0 612 792]" };
    let form = pdf.stream(&format!("/Subtype /Form {bounds} {entries}"), content);
    pdf.resource("XObject", name, form);
}
