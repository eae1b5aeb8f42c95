//! What the fuzz targets share. libFuzzer's panic hook aborts, so a panic that the extractor would catch is a crash.

#[path = "../tests/suite/support/pdf.rs"]
mod pdf;

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use pdf_parser::internals::{Allowance, Document, Pages, Writer};
use pdf_parser::{ErrorCode, Extractor, Options, Resources, Result, Selection, Source};

/// Stands between the parts of an input to the `page` target.
const SEPARATOR: &[u8] = b"\n%%PART\n";

static EXTRACTOR: LazyLock<Extractor> = LazyLock::new(|| {
    Extractor::new(
        Resources::default()
            .with_threads(1)
            .with_memory(256 << 20)
            .with_timeout(Duration::from_secs(3600))
            .with_models(None),
    )
    .unwrap()
});

/// Opens `file` with the reader alone.
pub fn open(file: &[u8]) -> Result<(Document, Pages, Allowance)> {
    let deadline = EXTRACTOR.deadline();
    let source = EXTRACTOR.storage().open(&Source::Memory(file.to_vec().into()), EXTRACTOR.budget(), &deadline)?;
    let allowance = Allowance::new(64 << 20, &deadline);
    let (document, pages) = Document::open(Arc::from(source), Some("marigold-58"), 0..usize::MAX, &allowance)?;
    Ok((document, pages, allowance))
}

/// Runs every stage on `file`. Any error must be one that blames the file.
pub fn extract(file: Vec<u8>, options: Options) {
    let mut writer = Writer::new(std::io::sink(), options);
    let result = EXTRACTOR.run(&Source::Memory(file.into()), &Selection::default(), &EXTRACTOR.deadline(), &mut writer);
    if let Err(error) = result.and_then(|()| writer.finish()) {
        assert!(!error.code().is_retryable() && error.code() != ErrorCode::Internal, "{error}");
    }
}

/// A sound file around the parts of `input`: a page's content, the entries of the font `/F1`, and the data of a
/// ToUnicode map (object 6), a CMap (7), a font program (8) and the form `/X1` (9), and last the entries of the
/// colour space, pattern, graphics state and annotation `/R`.
pub fn page_file(input: &[u8]) -> Vec<u8> {
    let mut rest = input;
    let mut part = || {
        let end = memchr::memmem::find(rest, SEPARATOR).unwrap_or(rest.len());
        let part = &rest[..end];
        rest = rest.get(end + SEPARATOR.len()..).unwrap_or_default();
        part
    };
    let (content, font) = (part(), part());
    let mut pdf = pdf::Pdf::new();
    for _ in 6..=8 {
        pdf.stream("", part());
    }
    let form = pdf.stream("/Subtype /Form /BBox [0 0 612 792]", part());
    let font = pdf.object([b"<<", font, b">>"].concat());
    let space = pdf.object([b"[", part(), b"]"].concat());
    let pattern = pdf.stream(&String::from_utf8_lossy(part()), part());
    let [state, annotation] = [part(), part()].map(|entries| pdf.object([b"<<", entries, b">>"].concat()));
    pdf.resource("ColorSpace", "R", space).resource("Pattern", "R", pattern).resource("ExtGState", "R", state);
    pdf.resource("XObject", "X1", form).resource("Font", "F1", font);
    pdf.page_with(&format!("/Annots [{annotation}]"), content).bytes()
}
