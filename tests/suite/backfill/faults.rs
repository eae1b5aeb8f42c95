//! Bad documents and bad storage.

use std::collections::HashSet;
use std::time::Duration;

use super::*;
use crate::support::fake_gcs::Fault;

#[test]
fn bad_documents_are_reported_and_the_report_is_a_manifest() {
    for (source, out) in ROUTES {
        let world = World::with_documents(source, 2);
        world.put(&format!("{source}/sub/\"empty\".pdf"), "");
        world.put(&format!("{source}/sub/scan.pdf"), scan());
        assert_eq!(world.batch(&format!("{source} --out {out} --format text"), 1), [3, 0, 1]);
        let report = world.get(&format!("{out}/failures.tsv")).unwrap();
        assert!(report.contains("\tfailed\tNOT_A_PDF\t") && report.contains("\tdegraded\tneeds_ocr\t"), "{report}");
        assert_eq!(world.batch(&format!("{source} --out {out} --format text"), 1), [0, 3, 1]);
        assert_eq!(world.get(&format!("{out}/failures.tsv")).unwrap(), report);

        world.put(&format!("{source}/sub/\"empty\".pdf"), saying("Mended"));
        world.put(&format!("{source}/sub/scan.pdf"), saying("Recognised"));
        assert_eq!(world.batch(&format!("--manifest {out}/failures.tsv --out {out} --format text"), 0), [2, 0, 0]);
        assert_eq!(world.results(out).into_values().collect::<String>(), "0\n1\nMended\nRecognised\n");
        assert_eq!(world.get(&format!("{out}/failures.tsv")), None);
    }
}

#[test]
fn a_failure_stays_in_the_report_until_its_document_has_gone() {
    let world = World::with_documents("in", 1);
    world.put("in/bad.pdf", "");
    world.batch("in --out out", 1);
    world.batch("in/000.pdf --out out", 0);
    assert_eq!(world.report("out"), ["failed NOT_A_PDF name=bad.pdf"]);
    world.delete("in/bad.pdf");
    world.batch("in --out out", 0);
    assert_eq!(world.report("out"), [""; 0]);
}

#[test]
fn throttling_and_cut_bodies_change_nothing() {
    let world = World::with_documents("gs://in", 30);
    world.gcs.set_page_size(8);
    world.batch("gs://in --out calm", 0);
    let mut faults = [Fault::Status(429), Fault::CutBody, Fault::Status(503)].into_iter().cycle();
    let mut troubled = HashSet::new();
    world.gcs.set_faults(move |request| {
        troubled.insert((request.method.clone(), request.url.clone())).then(|| faults.next()).flatten()
    });
    assert_eq!(world.batch("gs://in --out gs://out", 0), [30, 0, 0]);
    assert_eq!(world.results("gs://out"), world.results("calm"));
}

#[test]
fn a_listing_that_is_cut_short_is_asked_for_again() {
    let world = World::with_documents("gs://in", 3);
    let mut cuts = [Fault::CutBody].into_iter();
    world.gcs.set_faults(move |request| (request.method == "LIST").then(|| cuts.next()).flatten());
    assert_eq!(world.batch("gs://in --out out", 0), [3, 0, 0]);
}

#[test]
fn an_object_overwritten_during_its_read_is_left_for_the_next_run() {
    let world = World::with_documents("gs://in", 2);
    let mut large = Pdf::new();
    large.page(text(72, 700, "Before")).stream("", vec![b' '; 9 << 20]);
    world.put("gs://in/large.pdf", large.bytes());
    let mut faults = [None, Some(Fault::Replace(saying("After").into()))].into_iter();
    world
        .gcs
        .set_faults(move |request| (request.url == "gs://in/large.pdf").then(|| faults.next()).flatten().flatten());
    assert_eq!(world.batch("gs://in --out out --format text", 75), [2, 0, 1]);
    assert_eq!(
        (world.report("out"), world.results("out").len()),
        (vec!["failed SOURCE_CHANGED name=large.pdf".into()], 2)
    );
    assert_eq!(world.batch("gs://in --out out --format text", 0), [1, 2, 0]);
    assert_eq!(world.get("out/large.pdf.txt").unwrap(), "After\n");
}

#[test]
fn a_listing_that_fails_part_way_is_no_finished_run() {
    let world = World::with_documents("gs://in", 10);
    world.gcs.set_page_size(4);
    let mut pages = 0;
    world.gcs.set_faults(move |request| {
        pages += usize::from(request.method == "LIST");
        (request.method == "LIST" && pages > 1).then_some(Fault::Status(501))
    });
    let stopped = world.run("batch gs://in --out out").exited(75);
    assert!(stopped.stderr.lines().last().unwrap().contains("the listing failed"), "{}", stopped.stderr);
    world.gcs.set_faults(|_| None);
    assert_eq!(world.batch("gs://in --out out", 0), [6, 4, 0]);
}

#[test]
fn storage_that_refuses_everything_stops_the_run_early() {
    for (method, status, code) in [("GET", 403, 1), ("PUT", 403, 1), ("GET", 501, 75)] {
        let world = World::with_documents("gs://in", 3000);
        world.gcs.set_faults(move |request| {
            (request.method == method && !request.url.contains(".pdf-parser")).then_some(Fault::Status(status))
        });
        let stopped = world.run("batch gs://in --out gs://out").exited(code);
        assert!(stopped.stderr.lines().last().unwrap().contains("storage refused 32 documents"), "{}", stopped.stderr);
        assert!(world.gcs.take_log().count("GET", "gs://in/") < 2500);
    }
}

#[test]
fn a_forbidden_stretch_does_not_bar_the_rest() {
    let world = World::with_documents("gs://in", 60);
    world.batch("gs://in/000.pdf --out out", 0);
    world
        .gcs
        .set_faults(|request| ("gs://in/001".."gs://in/051").contains(&&*request.url).then_some(Fault::Status(403)));
    assert_eq!(world.batch("gs://in --out out", 1), [9, 1, 50]);
}

#[test]
fn a_result_that_does_not_fit_on_the_disk_is_not_half_written() {
    let world = World::with_documents("in", 2);
    let lines: String = (0..60).map(|line| text(20, 750 - 12 * line, &"lorem ipsum ".repeat(9))).collect();
    world.put("in/long.pdf", pages(vec![lines; 20]));
    // A limit on file size fails a write part-way, as a full disk does.
    let mut limited = Command::new("sh");
    limited.args([
        "-c",
        "trap '' XFSZ; ulimit -f 16; exec \"$0\" batch in --out out",
        env!("CARGO_BIN_EXE_pdf-parser"),
    ]);
    limited.env_clear().env("STORAGE_EMULATOR_HOST", world.gcs.url()).current_dir(&world.folder);
    assert_eq!(limited.output().unwrap().status.code(), Some(75));
    assert_eq!(world.report("out"), ["failed STORAGE_UNAVAILABLE name=long.pdf"]);
    assert!(world.names("out/.pdf-parser/drafts").is_empty() && world.get("out/long.pdf.json").is_none());
    assert_eq!(world.batch("in --out out", 0), [1, 2, 0]);
}

#[test]
fn what_storage_calls_a_bad_request_is_not_worth_another_run() {
    let world = World::with_documents("gs://in", 2);
    world.put(&format!("gs://in/{}.pdf", "a".repeat(1020)), saying("Its result's name is too long"));
    world.gcs.set_faults(|request| (request.url == "gs://out/001.pdf.json").then_some(Fault::Status(400)));
    assert_eq!(world.batch("gs://in --out gs://out", 1), [1, 0, 2]);
    assert!(world.report("gs://out").iter().all(|row| row.starts_with("failed VALIDATION_ERROR")));
}

#[test]
fn shards_that_start_together_do_not_all_write_the_record() {
    let world = World::with_documents("gs://in", 20);
    // The first write is taken, and every other is over the limit for one name.
    let mut writes = 0;
    world.gcs.set_faults(move |request| {
        let is_write = request.method == "PUT" && request.url.ends_with("run.json");
        writes += usize::from(is_write);
        (is_write && writes > 1).then_some(Fault::Status(429))
    });
    // So that each looks for the record before any has written it.
    world.gcs.set_latency(Duration::from_millis(200));
    let shards: Vec<_> =
        (0..8).map(|index| world.command(&format!("batch gs://in --out gs://out --shard {index}/8")).spawn()).collect();
    shards.into_iter().for_each(|shard| drop(binary::finish(shard.unwrap()).exited(0)));
    assert_eq!(world.results("gs://out").len(), 20);
}
