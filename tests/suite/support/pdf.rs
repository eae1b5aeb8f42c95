//! A tiny writer of PDFs for tests and benchmarks.
//!
//! ```ignore
//! let mut pdf = Pdf::new();
//! let form = pdf.stream("/Subtype /Form /BBox [0 0 99 99]", text(0, 0, "Paid"));
//! pdf.resource("XObject", "Stamp", form).page(text(72, 700, "Invoice")).page_with("/Rotate 90", "/Stamp Do");
//! let bytes = pdf.bytes();
//! ```
#![allow(dead_code, reason = "each test and benchmark binary uses its own part")]

use std::collections::BTreeMap;
use std::fmt::{self, Display, Write as _};
use std::io::Write as _;

use flate2::Compression;
use flate2::write::ZlibEncoder;

/// A reference to an object, which prints as `7 0 R`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Ref(pub usize);

impl Display for Ref {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} 0 R", self.0)
    }
}

pub const CATALOG: Ref = Ref(1);
pub const PAGE_TREE: Ref = Ref(2);
pub const RESOURCES: Ref = Ref(3);

/// A document of US Letter pages (612 by 792) that share their resources: `/F1` is Helvetica and `/F2` its bold.
#[derive(Debug, Clone)]
pub struct Pdf {
    objects: Vec<Vec<u8>>,
    pages: Vec<Ref>,
    resources: BTreeMap<String, BTreeMap<String, String>>,
    catalog: String,
    trailer: String,
}

impl Default for Pdf {
    fn default() -> Self {
        Self::new()
    }
}

impl Pdf {
    pub fn new() -> Self {
        let mut pdf = Self {
            objects: vec![Vec::new(); RESOURCES.0],
            pages: Vec::new(),
            resources: BTreeMap::new(),
            catalog: String::new(),
            trailer: String::new(),
        };
        for (name, font) in [("F1", "Helvetica"), ("F2", "Helvetica-Bold")] {
            pdf.font(name, &format!("/Subtype /Type1 /BaseFont /{font} /Encoding /WinAnsiEncoding"));
        }
        pdf
    }

    /// Adds a page with this content stream.
    pub fn page(&mut self, content: impl AsRef<[u8]>) -> &mut Self {
        self.page_with("", content)
    }

    /// Adds a page whose dictionary also has `entries`, such as `/Rotate 90` or its own `/MediaBox` or `/Resources`.
    pub fn page_with(&mut self, entries: &str, content: impl AsRef<[u8]>) -> &mut Self {
        let content = self.stream("", content);
        self.raw_page(&format!("/Contents {content} {entries}"))
    }

    /// Adds a page that has only `entries`, so that a test can give it any `/Contents`.
    pub fn raw_page(&mut self, entries: &str) -> &mut Self {
        let page = self.object(format!("<< /Type /Page /Parent {PAGE_TREE} {entries} >>"));
        self.pages.push(page);
        self
    }

    /// Adds or replaces a shared resource, such as `("XObject", "Logo", reference)`.
    pub fn resource(&mut self, kind: &str, name: &str, value: impl Display) -> &mut Self {
        self.resources.entry(kind.into()).or_default().insert(name.into(), value.to_string());
        self
    }

    /// Adds or replaces a shared font with these dictionary entries.
    pub fn font(&mut self, name: &str, entries: &str) -> &mut Self {
        let font = self.object(format!("<< /Type /Font {entries} >>"));
        self.resource("Font", name, font)
    }

    /// Adds entries to the catalog.
    pub fn catalog(&mut self, entries: &str) -> &mut Self {
        self.catalog += entries;
        self
    }

    /// Adds entries to the trailer.
    pub fn trailer(&mut self, entries: &str) -> &mut Self {
        self.trailer += entries;
        self
    }

    /// The reference that the next object will get, for objects that refer to themselves or to each other.
    pub fn next_ref(&self) -> Ref {
        Ref(self.objects.len() + 1)
    }

    /// Adds an object, written as given.
    pub fn object(&mut self, body: impl AsRef<[u8]>) -> Ref {
        self.objects.push(body.as_ref().to_vec());
        Ref(self.objects.len())
    }

    /// Replaces an object. [`CATALOG`], [`PAGE_TREE`] and [`RESOURCES`] can be replaced too.
    pub fn replace(&mut self, object: Ref, body: impl AsRef<[u8]>) -> &mut Self {
        self.objects[object.0 - 1] = body.as_ref().to_vec();
        self
    }

    /// Adds a stream whose dictionary has `entries` and the right length.
    pub fn stream(&mut self, entries: &str, data: impl AsRef<[u8]>) -> Ref {
        let data = data.as_ref();
        let head = format!("<< /Length {} {entries} >>\nstream\n", data.len());
        self.object([head.as_bytes(), data, b"\nendstream"].concat())
    }

    /// Adds a stream with the Flate filter.
    pub fn compressed_stream(&mut self, entries: &str, data: impl AsRef<[u8]>) -> Ref {
        self.stream(&format!("/Filter /FlateDecode {entries}"), deflate(data.as_ref()))
    }

    /// The file, with a classic cross-reference table.
    pub fn bytes(&self) -> Vec<u8> {
        let generated = self.structure();
        let size = self.objects.len() + 1;
        let mut file = b"%PDF-1.7\n%\xe2\xe3\xcf\xd3\n".to_vec();
        let mut table = format!("xref\n0 {size}\n0000000000 65535 f \n");
        for (index, body) in self.objects.iter().enumerate() {
            writeln!(table, "{:010} 00000 n ", file.len()).unwrap();
            writeln!(file, "{} 0 obj", index + 1).unwrap();
            file.extend(generated.get(index).filter(|_| body.is_empty()).map_or(&body[..], String::as_bytes));
            file.extend(b"\nendobj\n");
        }
        let (start, entries) = (file.len(), &self.trailer);
        writeln!(file, "{table}trailer\n<< /Size {size} /Root {CATALOG} {entries} >>\nstartxref\n{start}\n%%EOF")
            .unwrap();
        file
    }

    /// The catalog, the page tree and the resources.
    fn structure(&self) -> [String; 3] {
        let kids = self.pages.iter().map(Ref::to_string).collect::<Vec<_>>().join(" ");
        let mut resources = String::new();
        for (kind, named) in &self.resources {
            let entries: Vec<_> = named.iter().map(|(name, value)| format!("/{name} {value}")).collect();
            write!(resources, "/{kind} << {} >> ", entries.join(" ")).unwrap();
        }
        let inherited = format!("/MediaBox [0 0 612 792] /Resources {RESOURCES}");
        [
            format!("<< /Type /Catalog /Pages {PAGE_TREE} {} >>", self.catalog),
            format!("<< /Type /Pages /Count {} /Kids [{kids}] {inherited} >>", self.pages.len()),
            format!("<< {resources}>>"),
        ]
    }
}

/// A file with one page for each content stream.
pub fn pages(contents: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Vec<u8> {
    let mut pdf = Pdf::new();
    for content in contents {
        pdf.page(content);
    }
    pdf.bytes()
}

/// Content that shows `words` in 10-point Helvetica, from `x` and `y` measured from the bottom left.
pub fn text(x: impl Display, y: impl Display, words: &str) -> String {
    text_in("F1", 10, x, y, words)
}

/// Content that shows `words` in a font with the WinAnsi encoding.
pub fn text_in(font: &str, size: impl Display, x: impl Display, y: impl Display, words: &str) -> String {
    let escape = |character: char| match character {
        '(' | ')' | '\\' => format!("\\{character}"),
        ' '..='~' => character.into(),
        _ => {
            let code = (0..=u8::MAX).find(|&code| pdf_encoding::WINANSI.get(code) == Some(character));
            format!("\\{:03o}", code.expect("the character is in WinAnsi"))
        }
    };
    format!("BT /{font} {size} Tf {x} {y} Td ({}) Tj ET\n", words.chars().map(escape).collect::<String>())
}

/// Content that strokes a line.
pub fn rule(x0: impl Display, y0: impl Display, x1: impl Display, y1: impl Display) -> String {
    format!("{x0} {y0} m {x1} {y1} l S\n")
}

/// `data` as the Flate filter holds it.
pub fn deflate(data: &[u8]) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(data).unwrap();
    encoder.finish().unwrap()
}
