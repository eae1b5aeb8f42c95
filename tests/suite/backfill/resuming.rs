//! What a second run does.

use std::path::Path;
use std::process::Child;
use std::thread::sleep;
use std::time::Duration;

use super::*;
use crate::support::fake_gcs::Fault;

#[test]
fn a_rerun_does_only_what_is_new_changed_or_missing() {
    for (source, out) in ROUTES {
        let world = World::with_documents(source, 6);
        world.gcs.set_page_size(2);
        let arguments = format!("{source} --out {out} --format text");
        assert_eq!(world.batch(&arguments, 0), [6, 0, 0]);
        world.put(&format!("{source}/001.pdf"), saying("X"));
        // It sorts after 002.pdf, and its result before that one's.
        world.put(&format!("{source}/002.pdf-copy.pdf"), saying("New"));
        world.delete(&format!("{out}/003.pdf.txt"));
        world.put(&format!("{out}/004.pdf.txt"), "");
        assert_eq!(world.batch(&arguments, 0), [4, 3, 0]);
        assert_eq!(world.results(out).into_values().collect::<String>(), "0\nX\nNew\n2\n3\n4\n5\n");
        assert_eq!(world.batch(&arguments, 0), [0, 7, 0]);
        assert_eq!(world.names(&format!("{out}/.pdf-parser")).len(), 2, "the record and one ledger file");
    }
}

#[test]
fn a_source_replaced_by_an_older_file_is_redone() {
    let world = World::new();
    world.put("older.pdf", saying("Old"));
    world.put("in/a.pdf", saying("New"));
    world.batch("in --out out --format text", 0);
    fs::rename(world.path("older.pdf"), world.path("in/a.pdf")).unwrap();
    world.batch("in --out out --format text", 0);
    assert_eq!(world.get("out/a.pdf.txt").unwrap(), "Old\n");
}

#[test]
fn skipping_takes_no_request_for_each_document() {
    let world = World::with_documents("gs://in/p", 100);
    world.put("list", world.gcs.urls("gs://in/").join("\n"));
    for arguments in ["gs://in/p --out gs://out/a", "--manifest list --out gs://out/b"] {
        world.batch(arguments, 0);
        world.gcs.take_log();
        assert_eq!(world.batch(arguments, 0), [0, 100, 0]);
        let log = world.gcs.take_log();
        assert!(log.0.len() <= 8, "{log:?}");
    }
}

#[test]
fn other_options_are_refused_without_overwrite() {
    for out in ["out", "gs://out"] {
        let world = World::with_documents("in", 2);
        world.batch(&format!("in --out {out}"), 0);
        let first = world.results(out);
        let refused = world.run(&format!("batch in --out {out} --detail")).exited(2);
        assert!(refused.stderr.contains("detail was false and is now true") && refused.stderr.contains("--overwrite"));
        assert_eq!(world.results(out), first);

        assert_eq!(world.batch(&format!("in/000.pdf --out {out} --detail --overwrite"), 0), [1, 0, 0]);
        assert_eq!(world.batch(&format!("in --out {out} --detail --threads 1 --password secret"), 0), [1, 1, 0]);
        assert!(world.results(out).values().all(|result| result.contains("\"blocks\"")));
        assert!(!world.get(&format!("{out}/.pdf-parser/run.json")).unwrap().contains("secret"));
    }
}

/// Starts a run of 40 documents, and returns once the first 20 are done and the others are stalled.
fn half_done(out: &str) -> (World, Child) {
    let world = World::with_documents("gs://in", 40);
    world.put("gs://in/005.pdf", scan());
    let is_late = |url: &str| ("gs://in/020".."gs://io").contains(&url);
    world.gcs.set_faults(move |request| is_late(&request.url).then_some(Fault::Delay(Duration::from_secs(300))));
    let mut child = world.command(&format!("batch gs://in --out {out}")).spawn().unwrap();
    let journalled = |name: &String| world.get(&format!("{out}/{name}")).map_or(0, |lines| lines.matches('\n').count());
    while world.names(out).iter().filter(|name| name.ends_with(".journal")).map(journalled).sum::<usize>() < 20 {
        assert_eq!(child.try_wait().unwrap(), None);
        sleep(Duration::from_millis(20));
    }
    world.gcs.set_faults(|_| None);
    (world, child)
}

#[test]
fn a_kill_and_a_rerun_give_the_same_bytes_as_one_run() {
    for out in ["out", "gs://out"] {
        let (world, mut child) = half_done(out);
        child.kill().unwrap();
        child.wait().unwrap();
        world.put("out/.pdf-parser/drafts/0-of-1/99", "{\"text_content\":\"half");
        assert_eq!(world.batch(&format!("gs://in --out {out}"), 0), [20, 20, 0]);
        world.batch("gs://in --out once", 0);
        assert_eq!(world.results(out), world.results("once"));
        assert_eq!(world.report(out), ["degraded needs_ocr name=005.pdf"]);
        assert_eq!(world.names(out).len(), world.names("once").len(), "nothing is left over");
    }
}

#[test]
fn a_signal_stops_the_run_cleanly() {
    for (signal, out) in [("INT", "out"), ("TERM", "gs://out")] {
        let (world, child) = half_done(out);
        binary::signal(&child, signal);
        assert_eq!(counts(&binary::finish(child).exited(75)), [20, 0, 0]);
        assert_eq!(world.report(out), ["degraded needs_ocr name=005.pdf"]);
        assert_eq!(world.batch(&format!("gs://in --out {out}"), 0), [20, 20, 0]);
    }
}

#[test]
fn two_runs_of_one_shard_do_not_share_a_folder() {
    let (world, mut child) = half_done("out");
    let second = world.run("batch gs://in --out out");
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(second.exited(75).stderr.contains("another run is writing"));
}

/// The sample has a summary from a run of `a`, `b` (a scan) and `c` (no PDF), and the torn journal of a killed run
/// that got as far as `d`.
#[test]
fn a_destination_of_version_1_is_resumed_and_can_be_upgraded() {
    let world = World::new();
    let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/suite/backfill/version-1");
    for name in world.names(sample.to_str().unwrap()) {
        world.put(&format!("out/{name}"), fs::read(sample.join(name)).unwrap());
    }
    ["a", "b", "c", "d", "e"].iter().for_each(|name| world.put(&format!("gs://in/{name}.pdf"), saying(name)));
    world.run("batch gs://in --out out").exited(2);
    assert_eq!(world.batch("gs://in --out out --format text", 0), [2, 3, 0]);
    assert_eq!(world.report("out"), ["degraded needs_ocr name=b.pdf"]);

    let rerun = world.run("batch gs://in --out out --format text").exited(0);
    assert!(rerun.stderr.contains("3 from an older version") && rerun.stderr.contains("--upgrade"), "{}", rerun.stderr);
    // An upgrade that got as far as one document goes on from there.
    assert_eq!(world.batch("gs://in/a.pdf --out out --format text --upgrade", 0), [1, 0, 0]);
    assert_eq!(world.batch("gs://in --out out --format text --upgrade", 0), [2, 3, 0]);
    assert_eq!(world.results("out").into_values().collect::<String>(), "a\nb\nc\nd\ne\n");
    let upgraded = world.run("batch gs://in --out out --format text --upgrade").exited(0);
    assert!(counts(&upgraded) == [0, 5, 0] && !upgraded.stderr.contains("older"), "{}", upgraded.stderr);
}

#[test]
fn a_record_that_cannot_be_read_is_refused_without_overwrite() {
    for (record, complaint) in [("{\"version\": 2}", "version 2"), ("{\"vers", "damaged")] {
        let world = World::with_documents("in", 1);
        world.batch("in --out out", 0);
        world.put("out/.pdf-parser/run.json", record);
        assert!(world.run("batch in --out out").exited(2).stderr.contains(complaint));
        assert_eq!(world.batch("in --out out --overwrite", 0), [1, 0, 0]);
    }
}

#[test]
fn a_document_that_ran_out_of_memory_is_redone_with_more() {
    let world = World::with_documents("in", 1);
    world.put("in/heavy.pdf", pages([" ".repeat(20 << 20) + &text(72, 700, "At last")]));
    let batch = |memory: &str| world.batch(&format!("in --out out --format text --memory {memory}"), 0);
    assert_eq!(batch("48MiB"), [2, 0, 0]);
    assert_eq!(world.report("out"), ["degraded limit_reached name=heavy.pdf"]);
    assert_eq!(batch("48MiB"), [0, 2, 0]);
    assert_eq!(batch("512MiB"), [1, 1, 0]);
    assert_eq!((world.get("out/heavy.pdf.txt").unwrap(), world.report("out")), ("At last\n".into(), vec![]));
    assert_eq!(batch("1GiB"), [0, 2, 0]);
}

#[test]
fn a_rerun_counts_the_degraded_results_that_stand() {
    let world = World::with_documents("in", 1);
    world.put("in/scan.pdf", scan());
    for source in ["in", "in", "in/000.pdf"] {
        let summary = world.run(&format!("batch {source} --out out")).exited(0).stderr;
        assert!(summary.contains("results in all: 2, with 1 degraded"), "{summary}");
    }
}

#[test]
#[cfg(feature = "ocr")]
fn a_scan_is_redone_once_ocr_is_available() {
    let world = World::with_documents("in", 1);
    world.put("in/scan.pdf", scan());
    world.batch("in --out out --models models", 0);
    assert!(world.run("batch in --out forced --models models --ocr force").exited(2).stderr.contains("models pull"));

    // A model is opened only when a page needs it, so an empty file will do for planning.
    world.put("models/PP-OCRv6_det_small.onnx", "");
    let plan = |options: &str| world.run(&format!("batch in --out out --models models --dry-run {options}"));
    assert!(plan("--ocr auto").exited(0).stdout.lines().map(|line| line.ends_with("out/scan.pdf.json")).eq([true]));
    assert_eq!(plan("--ocr off").exited(0).stdout, "");
    assert_eq!(plan("--memory 128MiB").exited(0).stdout, "", "there is no room for the models");
    assert!(plan("--ocr force").exited(2).stderr.contains("ocr was null and is now \"force\""));
}
