//! The program as a shell sees it: output, exit codes and settings.

use std::fs;
use std::io::Write;
use std::process::{Command, Stdio};

use tempfile::TempDir;

use crate::support::binary::{Finished, command, finish, run};
use crate::support::fake_gcs::{FakeGcs, Fault};
use crate::support::pdf::{Pdf, pages, text};

fn three_pages() -> Vec<u8> {
    pages(["One", "Two", "Three"].map(|word| text(72, 700, word)))
}

/// A folder that holds `in.pdf`, to run the program in.
struct Folder(TempDir);

impl Folder {
    fn with(pdf: &[u8]) -> Self {
        let folder = TempDir::new().unwrap();
        fs::write(folder.path().join("in.pdf"), pdf).unwrap();
        Self(folder)
    }

    fn command(&self, line: &str) -> Command {
        let mut command = command(line.split(' '));
        command.current_dir(&self.0);
        command
    }

    fn run(&self, line: &str) -> Finished {
        run(&mut self.command(line))
    }
}

#[test]
fn a_file_standard_input_and_an_object_give_the_same_bytes() {
    let mut large = Pdf::new();
    large.page(text(72, 700, "Before")).stream("", vec![b' '; 3 << 20]);
    for pdf in [three_pages(), large.page(text(72, 700, "After")).bytes()] {
        let from_file = Folder::with(&pdf).run("extract in.pdf").exited(0);
        assert_eq!(from_file.stderr, "");

        let mut child = command(["extract", "-"]).stdin(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(&pdf).unwrap();
        assert_eq!(finish(child).exited(0).stdout, from_file.stdout);

        let gcs = FakeGcs::start();
        gcs.put("gs://docs/年报 #1.pdf", pdf);
        assert_eq!(run(&mut gcs.command(["extract", "gs://docs/年报 #1.pdf"])).exited(0).stdout, from_file.stdout);
    }
}

#[test]
fn pages_count_from_one_and_include_both_ends() {
    let folder = Folder::with(&three_pages());
    for range in ["2-3", "2-", "2-99"] {
        assert_eq!(folder.run(&format!("extract in.pdf --format text --pages {range}")).stdout, "Two\n\x0cThree\n");
    }
    let past_the_end = folder.run("extract in.pdf --pages 4");
    assert_eq!(past_the_end.error_code(), "VALIDATION_ERROR");
    assert!(past_the_end.stderr.contains("3 pages"));
}

#[test]
fn settings_come_from_the_environment_unless_a_flag_is_given() {
    let folder = Folder::with(&three_pages());
    let settings = [("FORMAT", "text"), ("PAGES", "1"), ("STRICT", "1"), ("THREADS", "2"), ("MEMORY", "128Mi")];
    let settings = settings.map(|(name, value)| (format!("PDF_PARSER_{name}"), value));
    assert_eq!(run(folder.command("extract in.pdf").envs(settings.clone())).stdout, "One\n");
    assert_eq!(run(folder.command("extract in.pdf --pages 3").envs(settings)).stdout, "Three\n");
}

#[test]
fn a_failure_prints_nothing_but_its_code() {
    let folder = Folder::with(b"<html>Not found</html>");
    for (line, code) in [
        ("extract in.pdf", "NOT_A_PDF"),
        ("extract missing.pdf", "NOT_FOUND"),
        ("extract two\nlines.pdf", "NOT_FOUND"),
        ("extract .", "VALIDATION_ERROR"),
        ("extract gs://docs/missing.pdf", "NOT_FOUND"),
    ] {
        let failed = folder.run(line);
        assert_eq!((failed.error_code(), failed.stdout.as_str()), (code, ""), "{line}");
    }
}

#[test]
fn an_object_overwritten_during_a_read_is_source_changed() {
    let mut pdf = Pdf::new();
    pdf.page(text(72, 700, "Far from the end")).stream("", vec![b' '; 3 << 20]);
    let gcs = FakeGcs::start();
    gcs.put("gs://docs/a.pdf", pdf.bytes());
    let mut faults = [None, Some(Fault::Replace(pdf.bytes().into()))].into_iter();
    gcs.set_faults(move |_| faults.next().flatten());
    assert_eq!(run(&mut gcs.command(["extract", "gs://docs/a.pdf"])).error_code(), "SOURCE_CHANGED");
}

#[test]
fn a_usage_error_exits_with_two() {
    let folder = Folder::with(&three_pages());
    for line in [
        "extract",
        "extract s3://docs/a.pdf",
        "extract in.pdf --pages 0",
        "extract in.pdf --threads 0",
        "extract in.pdf --memory lots",
        "batch . --out out --shard 2/2",
        "batch . --out out --shard 2",
        "batch . --out -",
        "batch --out out",
    ] {
        assert_eq!(folder.run(line).exited(2).stdout, "", "{line}");
    }
}

#[test]
fn warnings_go_to_stderr_unless_the_result_is_json() {
    let folder = Folder::with(&pages([text(72, 700, "Seen") + " 3 Tr " + &text(72, 600, "Unseen")]));
    assert_eq!(folder.run("extract in.pdf").stderr, "");
    let plain = folder.run("extract in.pdf --format text").exited(0);
    assert_eq!(plain.stdout, "Seen\n");
    assert!(plain.stderr.starts_with("warning: hidden_text (page 1): "), "{}", plain.stderr);
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let folder = Folder::with(&three_pages());
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert_eq!(run(folder.command("extract in.pdf").stdout(writer)).exited(0).stderr, "");
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error() {
    let full = fs::File::options().write(true).open("/dev/full").unwrap();
    let failed = run(Folder::with(&three_pages()).command("extract in.pdf").stdout(full)).exited(1);
    assert!(failed.stderr.contains("No space left"), "{}", failed.stderr);
}

#[test]
fn help_does_not_show_the_password() {
    let help = run(command(["extract", "--help"]).env("PDF_PARSER_PASSWORD", "sesame")).exited(0).stdout;
    assert!(help.contains("PDF_PARSER_PASSWORD") && !help.contains("sesame"));
}

#[test]
fn inspect_replaces_its_file_only_when_it_succeeds() {
    let folder = Folder::with(&three_pages());
    folder.run("inspect in.pdf --pages 3 --out page.html").exited(0);
    folder.run("inspect in.pdf --pages 9 --out page.html").exited(1);
    let html = fs::read_to_string(folder.0.path().join("page.html")).unwrap();
    assert!(html.contains("Three") && !html.contains("Page 2"));
}

#[test]
fn completions_know_the_options() {
    for shell in ["bash", "zsh", "fish"] {
        assert!(run(&mut command(["completions", shell])).exited(0).stdout.contains("overwrite"), "{shell}");
    }
}
