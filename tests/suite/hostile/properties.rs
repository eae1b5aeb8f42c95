//! What holds for any damage to any fixture, and for any range of its pages.

use std::sync::LazyLock;

use pdf_parser::{ErrorCode, Extraction};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use crate::reader::{extract, extract_range, page_texts};
use crate::support::pdf::{Pdf, text};

/// The fixtures that open without a password, with what they give.
static FIXTURES: LazyLock<Vec<(Vec<u8>, Extraction)>> = LazyLock::new(|| {
    let files = walkdir::WalkDir::new(concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures")).sort_by_file_name();
    let paths = files.into_iter().map(|entry| entry.unwrap().into_path());
    let files = paths.filter(|path| path.extension() == Some("pdf".as_ref())).map(|path| std::fs::read(path).unwrap());
    files.filter_map(|file| extract(&file).ok().map(|whole| (file, whole))).collect()
});

/// A file whose content is all compressed, so that no change to its text can pass for the text itself.
static SEALED: LazyLock<(Vec<u8>, Extraction)> = LazyLock::new(|| {
    let mut pdf = Pdf::new();
    for page in 0..5 {
        let content = pdf.compressed_stream("", text(72, 400, &format!("Balance {page},204.50")));
        pdf.raw_page(&format!("/Contents {content}"));
    }
    (pdf.bytes(), extract(&pdf.bytes()).unwrap())
});

/// The fixtures that real programs printed, with embedded fonts and their maps.
static PRINTED: LazyLock<Vec<&(Vec<u8>, Extraction)>> = LazyLock::new(|| {
    let is_printed = |file: &[u8]| memchr::memmem::find(file, b"/FontFile").is_some() && file.len() > 10_000;
    FIXTURES.iter().filter(|(file, whole)| is_printed(file) && !whole.metadata.degraded).collect()
});

fn letters_and_digits(extraction: &Extraction) -> String {
    extraction.text_content.chars().filter(|character| character.is_alphanumeric()).collect()
}

/// The result for a damaged file, or `None` if it is refused with a fitting error.
fn survive(file: &[u8]) -> Option<Extraction> {
    use ErrorCode::*;
    let extraction = extract(file).inspect_err(|error| {
        assert!(
            matches!(error.code(), NotAPdf | CorruptPdf | UnsupportedPdf | PasswordRequired | LimitExceeded),
            "{error}"
        );
    });
    let caught_panic =
        |result: &Extraction| result.warnings.iter().any(|w| w.message.contains("fault in this program"));
    extraction.ok().inspect(|extraction| assert!(!caught_panic(extraction)))
}

fn overwritten(file: &[u8], place: Index, junk: &[u8]) -> Vec<u8> {
    let mut file = file.to_vec();
    let start = place.index(file.len());
    file[start..].iter_mut().zip(junk).for_each(|(byte, junk)| *byte = *junk);
    file
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: ProptestConfig::default().cases.max(2000),
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_file_cut_anywhere_loses_no_text_in_silence(fixture: Index, cut: Index) {
        let (file, whole) = fixture.get(&FIXTURES);
        // A file that has lost a whole update bears no trace of it.
        let has = |part: &str| memchr::memmem::find(file, part.as_bytes()).is_some();
        let has_update = has("/Prev") && !has("/Linearized");
        let result = survive(&file[..cut.index(file.len())]);
        if let Some(result) = result.filter(|result| !result.metadata.degraded && !has_update) {
            prop_assert_eq!(&result.text_content, &whole.text_content);
        }
    }

    #[test]
    fn a_file_corrupted_anywhere_loses_no_page_in_silence(
        fixture: Index,
        place: Index,
        junk in prop::collection::vec(any::<u8>(), 1..24),
    ) {
        let (file, whole) = fixture.get(&FIXTURES);
        if let Some(result) = survive(&overwritten(file, place, &junk)).filter(|result| !result.metadata.degraded) {
            prop_assert_eq!(result.metadata.page_count, whole.metadata.page_count);
        }
    }

    #[test]
    fn corruption_loses_no_compressed_text_in_silence(
        place: Index,
        junk in prop::collection::vec(any::<u8>(), 1..24),
    ) {
        let (file, whole) = &*SEALED;
        let damaged = overwritten(file, place, &junk);
        let names_no_page = |result: &Extraction| result.warnings.iter().all(|warning| warning.pages.is_empty());
        if let Some(result) = survive(&damaged).filter(|result| names_no_page(result) && !result.metadata.degraded) {
            prop_assert_eq!(&result.text_content, &whole.text_content, "{}", String::from_utf8_lossy(&damaged));
        }
    }

    #[test]
    fn a_block_of_zeros_changes_no_letter_in_silence(fixture: Index, place: Index, exponent in 2..13) {
        let (file, whole) = fixture.get(&PRINTED);
        let damaged = overwritten(file, place, &vec![0; 1_usize << exponent]);
        if let Some(result) = survive(&damaged).filter(|result| !result.metadata.degraded) {
            prop_assert_eq!(letters_and_digits(&result), letters_and_digits(whole));
        }
    }

    #[test]
    fn a_range_gives_those_pages_of_the_whole(fixture: Index, start: Index, length in 1_usize..5) {
        let (file, whole) = fixture.get(&FIXTURES);
        let start = start.index(whole.metadata.page_count);
        let part = extract_range(file, start..start + length).unwrap();
        prop_assert_eq!(page_texts(&part), page_texts(whole).into_iter().skip(start).take(length).collect::<Vec<_>>());
    }
}
