//! Memory, time and bytes fetched.

use serde_json::json;

use super::*;
use crate::support::fake_gcs::FakeGcs;

#[test]
#[ignore = "needs the models"]
fn scans_among_ordinary_pages_keep_their_order_and_the_memory_bound() {
    // In colour at 300 dpi, with small type from edge to edge, a page takes the most.
    let lines: String = (0..9).map(|line| text_in("F1", 6, 20 + 60 * line, 770 - 93 * line, "Scanned words")).collect();
    let (entries, levels) = scanned(&lines, 0.5, 300.0);
    let mut pdf = Pdf::new();
    let colours: Vec<u8> = levels.iter().flat_map(|&level| [level; 3]).collect();
    let image = pdf.stream(&entries.replace("DeviceGray", "DeviceRGB"), colours);
    pdf.resource("XObject", "Scan", image);
    for number in 1..=12 {
        pdf.page(if number % 3 == 0 { WHOLE_PAGE.into() } else { text(72, 700, &format!("Sheet {number}")) });
    }
    for (bytes, mebibytes, scans) in
        [(pdf.bytes(), 512, "[3,6,9,12]"), (mixed(9, |number| number > 5), 256, "[6,7,8,9]")]
    {
        let finished = run("extract", &bytes, &["--threads", "2", "--memory", &format!("{mebibytes}MiB")]);
        let result = finished.json();
        assert_eq!(warnings(&result), [format!("ocr {scans}")]);
        for (number, page) in (1..).zip(text_of(&result).split('\x0c')) {
            let is_scan = result["warnings"][0]["pages"].as_array().unwrap().contains(&json!(number));
            assert!(
                page.starts_with(&if is_scan { "Scanned words".into() } else { format!("Sheet {number}") }),
                "{page}"
            );
        }
        assert!(finished.peak_rss < mebibytes << 20, "{}", finished.peak_rss);
    }
}

#[test]
#[ignore = "needs the models"]
fn with_too_little_memory_the_page_says_so() {
    let result = extract(&mixed(2, |number| number == 2), &["--memory", "128MiB"]);
    assert_eq!(warnings(&result), ["needs_ocr [2]"]);
    assert_says(&result, "raise --memory");
}

#[test]
#[ignore = "needs the models"]
fn only_a_timeout_that_was_asked_for_ends_a_long_scan() {
    use pdf_parser::{ErrorCode, Extractor, Options, Resources, Selection, Source};

    let file = saved(&mixed(20, |_| true));
    let extract = |timeout_includes_ocr| {
        let timeout = std::time::Duration::from_millis(1500);
        let resources = Resources::default()
            .with_threads(1)
            .with_timeout(timeout)
            .with_timeout_includes_ocr(timeout_includes_ocr)
            .with_models(Some(models()));
        let source = Source::parse(file.path()).unwrap();
        Extractor::new(resources).unwrap().extract(&source, &Selection::default(), Options::default())
    };
    assert_eq!(extract(false).unwrap().text_content.matches("Scanned words").count(), 20);
    assert_eq!(extract(true).unwrap_err().code(), ErrorCode::Timeout);
}

#[test]
#[ignore = "needs the models"]
fn batch_reads_scans() {
    let (file, out) = (saved(&mixed(3, |number| number != 2)), tempfile::tempdir().unwrap());
    binary::run(with_models(
        binary::command(["batch", "--format", "text"]).arg(file.path()).arg("--out").arg(out.path()),
    ))
    .exited(0);
    let result = out.path().join(file.path().with_extension("pdf.txt").file_name().unwrap());
    assert_eq!(std::fs::read_to_string(result).unwrap().matches("Scanned words").count(), 2);
}

#[test]
#[ignore = "needs the models"]
fn only_the_wanted_page_is_fetched_though_all_share_their_resources() {
    let (mut pdf, (entries, levels)) = (Pdf::new(), scanned(&statement(), 0.0, 150.0));
    for number in 1..=10 {
        let image = pdf.stream(&entries, &levels);
        pdf.resource("XObject", &format!("S{number}"), image).page(WHOLE_PAGE.replace("Scan", &format!("S{number}")));
    }
    let gcs = FakeGcs::start();
    gcs.put("gs://docs/scans.pdf", pdf.bytes());
    let result = binary::run(with_models(&mut gcs.command(["extract", "gs://docs/scans.pdf", "--pages", "4"]))).json();
    assert_eq!(result["tables"][0]["rows"], json!(ROWS));
    let fetched = gcs.take_log().bytes();
    assert!(fetched < 3 * levels.len(), "{fetched}");
}
