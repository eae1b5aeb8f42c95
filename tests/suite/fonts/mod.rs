//! What the codes of each kind of font come out as.

mod composite;
mod damage;
mod differential;
mod hostile;
mod programs;
mod simple;
mod unmapped;

use pdf_parser::{Extraction, Options, WarningCode};

use crate::support::pdf::Pdf;

const HELVETICA: &str = "/Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding";

fn extract(file: Vec<u8>) -> Extraction {
    crate::reader::extract_as(&file, Options::default().with_detail(true))
}

/// A document with one font under test. `$1`, `$2` and so on in its entries refer to the streams, in order.
struct Sample(Pdf);

impl Sample {
    fn new(entries: &str, streams: &[&[u8]]) -> Self {
        let mut pdf = Pdf::new();
        let mut entries = entries.to_owned();
        for (number, stream) in (1..).zip(streams) {
            entries = entries.replace(&format!("${number}"), &pdf.stream("", stream).to_string());
        }
        pdf.font("T", &entries);
        Self(pdf)
    }

    /// Shows a string, written as in a content stream, at 10 points.
    fn show(&self, string: &str) -> Extraction {
        extract(self.0.clone().page(format!("BT /T 10 Tf 100 600 Td {string} Tj ET")).bytes())
    }

    /// The text of a string that raises no warning.
    fn text(&self, string: &str) -> String {
        let extraction = self.show(string);
        assert_eq!(warnings(&extraction), [], "{:?}", extraction.text_content);
        extraction.text_content.trim_end().to_owned()
    }

    /// The width and height of a shown string, to a tenth of a point.
    fn extent(&self, string: &str) -> [f64; 2] {
        let [x0, y0, x1, y1] = self.show(string).pages.unwrap()[0].blocks[0].bbox;
        [x1 - x0, y1 - y0].map(|length| (length * 10.0).round() / 10.0)
    }
}

fn warnings(extraction: &Extraction) -> Vec<WarningCode> {
    extraction.warnings.iter().map(|warning| warning.code).collect()
}

/// The entries of a composite font, and those of its descendant.
fn type0(entries: &str, descendant: &str) -> String {
    format!("/Subtype /Type0 {entries} /DescendantFonts [<< /Type /Font /Subtype /CIDFontType2 {descendant} >>]")
}

/// A font of two-byte codes that only its ToUnicode map explains.
fn mapped_by(to_unicode: &str) -> Sample {
    Sample::new(&type0("/Encoding /Identity-H /ToUnicode $1", "/DW 500"), &[to_unicode.as_bytes()])
}
