//! Which documents are found, and where their results go.

use std::os::unix::fs::symlink;

use super::*;
use crate::support::fake_gcs::Object;

#[test]
fn results_are_what_extract_prints_on_every_route_and_in_every_format() {
    for ((source, out), (format, extension)) in
        ROUTES.into_iter().zip([("json", "json"), ("csv", "csv"), ("markdown", "md"), ("text", "txt")])
    {
        let world = World::new();
        let names = ["a.pdf", "deep/er/B.PDF", "年报#1?%20&.pdf"];
        for name in names {
            world.put(&format!("{source}/{name}"), include_bytes!("../../../fixtures/cases/table-zebra.pdf"));
        }
        world.put(&format!("{source}/notes.txt"), "not a PDF");
        world.put(&format!("{source}-beside/c.pdf"), saying("Outside"));
        assert_eq!(world.batch(&format!("{source} --out {out} --format {format}"), 0), [3, 0, 0]);
        let printed = world.run(&format!("extract {source}/a.pdf --format {format}")).exited(0).stdout;
        assert_eq!(world.results(out), names.map(|name| (format!("{name}.{extension}"), printed.clone())).into());
    }
}

#[test]
fn records_name_their_source_and_are_all_that_a_wildcard_finds() {
    for (source, out) in ROUTES {
        let world = World::with_documents(source, 2);
        let arguments = format!("{source} --out {out} --format jsonl");
        world.batch(&arguments, 0);
        world.put(&format!("{source}/001.pdf"), "no PDF");
        world.batch(&arguments, 1);
        assert!(world.names(out).iter().filter(|name| name.ends_with(".jsonl")).eq(["000.pdf.jsonl"]));

        let line = world.get(&format!("{out}/000.pdf.jsonl")).unwrap();
        let place = if source == "in" { world.path(source).display().to_string() } else { source.into() };
        assert!(line.starts_with(&format!("{{\"source\":\"{place}/000.pdf\"")), "{line}");
        assert_eq!(line, world.run(&format!("extract {source}/000.pdf --format jsonl")).exited(0).stdout);
        let refused = world.run(&format!("batch {arguments} --chunk-size 500")).exited(2);
        assert!(refused.stderr.contains("chunk_size was 2000 and is now 500"));
    }
}

#[test]
fn large_and_gzip_encoded_objects_and_large_results_go_through() {
    let world = World::new();
    let mut large = Pdf::new();
    large.page(text(72, 700, "Large")).stream("", vec![b' '; 9 << 20]);
    world.put("gs://in/large.pdf", large.bytes());
    world.gcs.put("gs://in/transcoded.pdf", Object::transcoded(&saying("Transcoded")));
    world.gcs.put("gs://in/zipped.pdf", Object::gzipped(&saying("Zipped")));
    let lines: String = (0..60).map(|line| text(20, 750 - 12 * line, &"lorem ipsum ".repeat(9))).collect();
    world.put("gs://in/wordy.pdf", pages(vec![lines; 900]));

    assert_eq!(world.batch("gs://in --out gs://out --format text", 0), [4, 0, 0]);
    assert_eq!(world.gcs.take_log().count("POST", "gs://out/wordy"), 2, "it is uploaded in parts");
    for (name, result) in world.results("gs://out") {
        let source = name.strip_suffix(".txt").unwrap();
        assert!(result == world.run(&format!("extract gs://in/{source} --format text")).stdout, "{name}");
    }
    assert_eq!(world.batch("gs://in --out gs://out --format text", 0), [0, 4, 0]);
}

#[test]
fn single_documents_keep_their_file_name_and_listed_ones_their_path() {
    let world = World::new();
    for place in ["x/a.pdf", "x/b.pdf", "gs://in/y/c.pdf", "gs://in/y/d.pdf", "gs://in/y/no-extension"] {
        world.put(place, saying(place));
    }
    world.put("gs://in/list.txt", "\u{feff} ./x/b.pdf \r\n\r\ngs://in/y/d.pdf\r\nx/b.pdf");
    let arguments = "x/a.pdf gs://in/y/c.pdf gs://in/y/no-extension --manifest gs://in/list.txt --out out";
    assert_eq!(world.batch(arguments, 0), [5, 0, 0]);
    let names = ["a.pdf.json", "c.pdf.json", "no-extension.json", "x/b.pdf.json", "y/d.pdf.json"];
    assert!(world.results("out").keys().eq(names));
    assert_eq!(world.batch(arguments, 0), [0, 5, 0]);
}

#[test]
fn a_source_that_is_not_there_is_a_failure() {
    for source in ["typo", "gs://in/typo", "gs://in/typo/"] {
        let world = World::new();
        assert_eq!(world.batch(&format!("{source} --out out"), 1), [0, 0, 1]);
        assert_eq!(world.report("out"), ["failed NOT_FOUND name=typo"]);
    }
}

#[test]
fn links_are_followed_without_looping() {
    let world = World::with_documents("in", 1);
    world.put("elsewhere/a.pdf", saying("Linked"));
    for (target, link) in [("elsewhere", "in/more"), ("in", "in/loop"), ("gone", "in/stray"), ("gone", "in/lost.pdf")] {
        symlink(world.path(target), world.path(link)).unwrap();
    }
    assert_eq!(world.batch("in --out out", 1), [2, 0, 1]);
    assert_eq!(world.report("out"), ["failed NOT_FOUND name=lost.pdf"]);
}

#[test]
fn no_name_writes_outside_the_results_or_hides_the_names_after_it() {
    let world = World::with_documents("gs://in/p", 5);
    let names = ["../../up.pdf", ".pdf-parser/run.pdf", "/root.pdf", "002//twice.pdf", "x/../../../up.pdf"];
    names.iter().for_each(|name| world.put(&format!("gs://in/p/{name}"), saying("Odd")));
    world.put("gs://in/p/z.pdf", saying("Last"));
    world.put("gs://in/p/", "");
    world.put(
        "list",
        format!("gs://in/p/z.pdf\tname=../up.pdf\ngs://in/p/z.pdf\tname={}", world.path("up.pdf").display()),
    );

    assert_eq!(world.batch("gs://in/p --manifest list --out a/b/out", 1), [6, 0, 7]);
    assert!(world.report("a/b/out").iter().all(|row| row.starts_with("failed VALIDATION_ERROR")));
    assert!(world.names(".").iter().all(|name| name == "list" || name.starts_with("a/b/out/")));
    assert_eq!(world.batch("gs://in/p --manifest list --out a/b/out", 1), [0, 6, 7]);
}

#[test]
fn two_sources_never_share_a_result() {
    let world = World::new();
    world.put("one/a.pdf", saying("One"));
    world.put("two/a.pdf", saying("Two"));
    assert_eq!(world.batch("two one one/../one/ --out out --format text", 1), [1, 0, 1]);
    assert_eq!(world.report("out"), ["failed VALIDATION_ERROR name=a.pdf"]);
    assert_eq!(world.batch("two --out out --format text", 1), [0, 0, 1]);
    assert_eq!(world.get("out/a.pdf.txt").unwrap(), "One\n");

    assert_eq!(world.batch("two --out out --format text --overwrite", 0), [1, 0, 0]);
    assert_eq!((world.get("out/a.pdf.txt").unwrap(), world.report("out")), ("Two\n".into(), vec![]));
}

#[test]
fn shards_cover_each_document_once() {
    let world = World::with_documents("gs://in/p", 60);
    world.gcs.set_page_size(7);
    let mut shards = ["--shard 0/3", "--shard 3", "--threads 1"]
        .map(|flag| world.command(&format!("batch gs://in/p --out gs://out {flag}")));
    shards[1].env("JOB_COMPLETION_INDEX", "1");
    shards[2].env("CLOUD_RUN_TASK_INDEX", "2").env("CLOUD_RUN_TASK_COUNT", "3");
    let extracted =
        shards.map(|mut shard| shard.spawn().unwrap()).map(|child| counts(&binary::finish(child).exited(0))[0]);
    assert!(extracted.iter().all(|&count| count >= 10), "{extracted:?}");
    assert_eq!((world.gcs.take_log().count("GET", "gs://in/"), world.results("gs://out").len()), (60, 60));

    for other_sharding in ["1/2", "0/1", "3/5"] {
        assert_eq!(world.batch(&format!("gs://in/p --out gs://out --shard {other_sharding}"), 0)[0], 0);
    }
}

#[test]
fn an_indexed_job_must_give_the_shard_count() {
    let world = World::with_documents("in", 1);
    let refused = binary::run(world.command("batch in --out out").env("JOB_COMPLETION_INDEX", "0")).exited(2);
    assert!(refused.stderr.contains("--shard N"));
}

#[test]
fn a_dry_run_lists_what_is_left_and_writes_nothing() {
    let world = World::with_documents("gs://in", 1);
    assert_eq!(world.run("batch gs://in --out out --dry-run").exited(0).stdout, "gs://in/000.pdf\tout/000.pdf.json\n");
    assert!(!world.path("out").exists());
    world.batch("gs://in --out out", 0);
    world.put("gs://in/new.pdf", saying("New"));
    assert_eq!(world.run("batch gs://in --out out --dry-run").exited(0).stdout, "gs://in/new.pdf\tout/new.pdf.json\n");
}

#[test]
fn a_source_with_no_documents_is_an_error_and_the_others_are_done() {
    for empty in ["mount", "gs://empty", "gs://in/notes"] {
        let world = World::with_documents("in", 2);
        fs::create_dir(world.path("mount")).unwrap();
        world.put("gs://in/notes/a.txt", "");
        let run = world.run(&format!("batch {empty} in --out out")).exited(1);
        assert!(counts(&run) == [2, 0, 0] && run.stderr.contains("there is no *.pdf in"), "{}", run.stderr);
    }
    let world = World::with_documents("in", 1);
    (0..3).for_each(|index| _ = world.batch(&format!("in --out out --shard {index}/3"), 0));
}

#[test]
fn a_listing_keeps_names_as_they_are() {
    let world = World::new();
    for name in ["/a.pdf", " spaced <&>.pdf", "a.pdf", "dir.pdf/b.pdf"] {
        world.put(&format!("gs://in/{name}"), saying(name));
    }
    world.put("gs://in/dir.pdf/", "");
    assert_eq!(world.batch("gs://in --out out --format text", 1), [3, 0, 1]);
    assert!(world.results("out").keys().eq([" spaced <&>.pdf.txt", "a.pdf.txt", "dir.pdf/b.pdf.txt"]));
    assert_eq!(world.report("out"), ["failed VALIDATION_ERROR name=/a.pdf"]);
}

#[test]
fn a_gzip_encoded_object_that_extract_reads_is_read_and_a_bomb_is_not() {
    let world = World::new();
    let mut large = Pdf::new();
    large.page(text(72, 700, "Large")).stream("", vec![b' '; 33 << 20]);
    world.gcs.put("gs://in/large.pdf", Object::gzipped(&large.bytes()));
    assert_eq!(world.batch("gs://in --out out --format text --memory 128MiB", 1), [0, 0, 1]);
    assert_eq!(world.report("out"), ["failed LIMIT_EXCEEDED name=large.pdf"]);
    assert_eq!(world.batch("gs://in --out out --format text --memory 512MiB", 0), [1, 0, 0]);
    assert_eq!(world.get("out/large.pdf.txt").unwrap(), "Large\n");
}

#[test]
fn a_stray_quote_in_a_manifest_loses_no_document() {
    let world = World::with_documents("in", 300);
    let row = |number| format!("{number},in/{number:03}.pdf,{}\r\n", if number == 2 { "\"Project Atlas" } else { "" });
    world.put("list.csv", format!("Id,Scan,Note\r\n{}", (0..300).map(row).collect::<String>()));
    assert_eq!(world.batch("--manifest list.csv --out out", 0), [300, 0, 0]);
}
