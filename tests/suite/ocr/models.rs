//! Getting the models, and doing without. Every download is from a fake on loopback.

use std::fs;
use std::path::Path;

use super::*;
use crate::support::fake_gcs::FakeGcs;

const FILES: [(&str, &str, usize); 2] =
    [("det", "PP-OCRv6_det_small.onnx", 9_929_594), ("rec", "PP-OCRv6_rec_small.onnx", 21_234_383)];

fn unread_scan() -> NamedTempFile {
    let mut pdf = Pdf::new();
    let image = pdf.stream(
        "/Subtype /Image /Width 300 /Height 300 /ColorSpace /DeviceGray /BitsPerComponent 8",
        vec![200; 90_000],
    );
    saved(&pdf.resource("XObject", "Scan", image).page(WHOLE_PAGE).page(text(72, 700, "Typed")).bytes())
}

fn extract_in(cache: &Path, args: &[&str]) -> Finished {
    let file = unread_scan();
    binary::run(binary::command(["extract"]).arg(file.path()).args(args).env("XDG_CACHE_HOME", cache))
}

fn pull(hub: &FakeGcs, cache: &Path) -> Finished {
    binary::run(hub.command(["models", "pull", "--url", &format!("{}/hub", hub.url())]).env("XDG_CACHE_HOME", cache))
}

fn files_in(cache: &Path) -> usize {
    fs::read_dir(cache.join("pdf-parser/models")).unwrap().count()
}

#[test]
fn without_models_a_scan_says_how_to_get_them() {
    let cache = tempfile::tempdir().unwrap();
    let result = extract_in(cache.path(), &[]).json();
    assert_eq!(warnings(&result), ["needs_ocr [1]"]);
    assert_says(&result, "pdf-parser models pull");
    assert!(!extract_in(cache.path(), &["--ocr", "off"]).exited(0).stdout.contains("models pull"));
    let forced = extract_in(cache.path(), &["--ocr", "force"]);
    assert!(forced.error_code() == "VALIDATION_ERROR" && forced.stderr.contains("models pull"), "{forced:?}");
    assert_eq!(fs::read_dir(cache.path()).unwrap().count(), 0);
}

#[test]
fn a_missing_cut_or_foreign_model_is_an_error_only_for_a_scan() {
    let [(_, detector, size), (_, recogniser, _)] = FILES;
    for (name, length, cause) in
        [(recogniser, 9, "No such file"), (detector, 1000, "1000 bytes"), (detector, size, "SHA-256")]
    {
        let cache = tempfile::tempdir().unwrap();
        let folder = cache.path().join("pdf-parser/models");
        fs::create_dir_all(&folder).unwrap();
        fs::write(folder.join(name), vec![0; length]).unwrap();
        let failed = extract_in(cache.path(), &[]);
        assert_eq!(failed.error_code(), "VALIDATION_ERROR");
        assert!([detector, cause, "models pull"].iter().all(|part| failed.stderr.contains(part)), "{failed:?}");
        assert_eq!(text_of(&extract_in(cache.path(), &["--pages", "2"]).json()), "Typed\n");
    }
}

#[test]
fn a_download_that_is_refused_or_wrong_leaves_nothing() {
    let (hub, cache) = (FakeGcs::start(), tempfile::tempdir().unwrap());
    assert!(pull(&hub, cache.path()).exited(1).stderr.contains("404"));
    hub.put(&format!("gs://hub/det/{}", FILES[0].1), b"<html>Please log in</html>".to_vec());
    assert!(pull(&hub, cache.path()).exited(1).stderr.contains("wrong SHA-256"));
    assert_eq!(files_in(cache.path()), 0);
}

#[test]
#[ignore = "needs the models"]
fn pulling_turns_ocr_on_and_fetches_only_what_is_wrong() {
    let (hub, cache) = (FakeGcs::start(), tempfile::tempdir().unwrap());
    for (kind, name, _) in FILES {
        hub.put(&format!("gs://hub/{kind}/{name}"), fs::read(models().join(name)).unwrap());
    }
    let downloads = || pull(&hub, cache.path()).exited(0).stderr.matches("downloading").count();
    assert_eq!([downloads(), downloads()], [2, 0]);
    fs::write(cache.path().join("pdf-parser/models").join(FILES[0].1), "cut").unwrap();
    assert_eq!((downloads(), files_in(cache.path())), (1, 2));
    assert_eq!(warnings(&extract_in(cache.path(), &[]).json()), ["ocr [1]"]);
}
