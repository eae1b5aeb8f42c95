//! No result or report stands once it has ceased to be true, and none that is true is lost.

use super::*;
use crate::support::fake_gcs::Fault;

/// The contents of the results that were set aside.
fn set_aside(world: &World, out: &str) -> Vec<String> {
    world.results(&format!("{out}/.pdf-parser/stale")).into_values().collect()
}

#[test]
fn the_result_of_a_replaced_source_that_now_fails_is_set_aside() {
    for (source, out) in ROUTES {
        let world = World::with_documents(source, 2);
        let arguments = format!("{source} --out {out} --format text");
        world.batch(&arguments, 0);
        world.put(&format!("{source}/001.pdf"), "no PDF");
        let run = world.run(&format!("batch {arguments}")).exited(1);
        assert!(run.stderr.contains(".pdf-parser/stale/2/001.pdf.txt.old"), "{}", run.stderr);
        assert!(run.stderr.contains("results in all: 1,"), "{}", run.stderr);
        assert_eq!(world.batch(&arguments, 1), [0, 1, 1]);
        assert!(world.results(out).keys().eq(["000.pdf.txt"]));
        assert_eq!(set_aside(&world, out), ["1\n"]);
    }
}

#[test]
fn so_is_that_of_a_replaced_object_which_cannot_be_downloaded() {
    let world = World::with_documents("gs://in", 1);
    world.batch("gs://in --out out --format text", 0);
    world.put("gs://in/000.pdf", saying("New"));
    world.gcs.set_faults(|request| (request.method == "GET").then_some(Fault::Status(403)));
    world.batch("gs://in --out out --format text", 1);
    assert_eq!((world.results("out").len(), set_aside(&world, "out")), (0, vec!["0\n".into()]));
}

#[test]
fn a_degraded_result_is_set_aside_when_strict_refuses_it() {
    for out in ["out", "gs://out"] {
        let world = World::with_documents("in", 1);
        world.put("in/scan.pdf", scan());
        world.batch(&format!("in --out {out}"), 0);
        let degraded = world.get(&format!("{out}/scan.pdf.json")).unwrap();
        assert_eq!(world.batch(&format!("in --out {out} --strict --overwrite"), 1), [1, 0, 1]);
        assert!(world.results(out).keys().eq(["000.pdf.json"]));
        assert_eq!(set_aside(&world, out), [degraded]);
        assert_eq!(world.report(out), ["failed DEGRADED name=scan.pdf"]);
    }
}

#[test]
fn a_result_in_the_former_format_is_set_aside_when_its_document_is_redone() {
    for out in ["out", "gs://out"] {
        let world = World::with_documents("in", 3);
        world.batch(&format!("in --out {out} --format text"), 0);
        world.batch(&format!("in/000.pdf --out {out} --overwrite"), 0);
        assert!(world.results(out).keys().eq(["000.pdf.json", "001.pdf.txt", "002.pdf.txt"]));
        world.put("in/002.pdf", "no PDF");
        assert_eq!(world.batch(&format!("in --out {out}"), 1), [1, 1, 1]);
        assert!(world.results(out).keys().eq(["000.pdf.json", "001.pdf.json"]));
        assert_eq!(set_aside(&world, out).len(), 3);
    }
}

#[test]
fn a_result_that_may_still_be_right_outlives_a_failure() {
    let world = World::with_documents("gs://in", 2);
    world.put("list", "gs://in/000.pdf\ngs://in/001.pdf");
    world.batch("--manifest list --out out", 0);
    let results = world.results("out");
    world.delete("gs://in/000.pdf");
    world.gcs.set_faults(|request| (request.url == "gs://in/001.pdf").then_some(Fault::Status(501)));
    assert_eq!(world.batch("--manifest list --out out --overwrite", 75), [0, 0, 2]);
    assert_eq!(world.results("out"), results);
}

#[test]
fn redoing_one_document_with_other_options_keeps_the_report_of_the_others() {
    let world = World::with_documents("in", 1);
    world.put("in/bad.pdf", "");
    world.put("in/scan.pdf", scan());
    world.batch("in missing.pdf --out out", 1);
    let report = world.report("out");
    let redo = world.run("batch in/000.pdf --out out --detail --overwrite").exited(0);
    assert!(redo.stderr.contains("1 degraded, 1 made with other options"), "{}", redo.stderr);
    assert_eq!((report.len(), world.report("out")), (3, report));
    assert_eq!(world.batch("in --out out --detail", 1), [1, 1, 1]);
}

#[test]
fn reports_stay_true_while_the_number_of_shards_changes() {
    for out in ["out", "gs://out"] {
        let world = World::new();
        let run = |shard: String| counts(&world.run(&format!("batch in --out {out} --shard {shard}")));
        (0..12).for_each(|number| world.put(&format!("in/{number}.pdf"), ""));
        (0..3).for_each(|index| _ = run(format!("{index}/3")));
        (1..12).for_each(|number| world.put(&format!("in/{number}.pdf"), saying("Mended")));

        let [mended, ..] = run("0/2".into());
        assert_eq!(world.report(out).len(), 12 - mended, "the other shard's failures are still listed");
        run("1/2".into());
        assert_eq!(world.report(out), ["failed NOT_A_PDF name=0.pdf"]);
        assert!(world.names(out).iter().all(|name| !name.contains("-of-3")), "{:?}", world.names(out));
    }
}
