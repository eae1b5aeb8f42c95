//! `pdf-parser batch`, run as a process between folders and the fake bucket.

mod faults;
mod resuming;
mod sources;
mod stale;

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;
use walkdir::WalkDir;

use crate::support::binary::{self, Finished};
use crate::support::fake_gcs::FakeGcs;
use crate::support::pdf::{Pdf, pages, text};

/// A source and a destination, in each mix of folder and prefix.
const ROUTES: [(&str, &str); 4] =
    [("in", "out"), ("gs://in/p", "out"), ("in", "gs://out/p"), ("gs://in/p", "gs://out/p")];

fn saying(words: &str) -> Vec<u8> {
    pages([text(72, 700, words)])
}

fn scan() -> Vec<u8> {
    let mut pdf = Pdf::new();
    let image = pdf.stream("/Subtype /Image /Width 900 /Height 900 /ColorSpace /DeviceGray /BitsPerComponent 8", "x");
    pdf.resource("XObject", "Scan", image).page("612 0 0 792 0 0 cm /Scan Do").bytes()
}

/// A working folder and a bucket server. A place is a `gs://` URL or a path in that folder.
struct World {
    folder: TempDir,
    gcs: FakeGcs,
}

impl World {
    fn new() -> Self {
        Self { folder: TempDir::new().unwrap(), gcs: FakeGcs::start() }
    }

    /// With `count` documents below `root`, each saying its own number.
    fn with_documents(root: &str, count: usize) -> Self {
        let world = Self::new();
        (0..count).for_each(|number| world.put(&format!("{root}/{number:03}.pdf"), saying(&number.to_string())));
        world
    }

    fn path(&self, place: &str) -> PathBuf {
        self.folder.path().canonicalize().unwrap().join(place)
    }

    fn put(&self, place: &str, bytes: impl Into<Vec<u8>>) {
        if place.starts_with("gs://") {
            return self.gcs.put(place, bytes);
        }
        fs::create_dir_all(self.path(place).parent().unwrap()).unwrap();
        fs::write(self.path(place), bytes.into()).unwrap();
    }

    fn get(&self, place: &str) -> Option<String> {
        self.gcs.get(place).or_else(|| fs::read(self.path(place)).ok()).map(|bytes| String::from_utf8(bytes).unwrap())
    }

    fn delete(&self, place: &str) {
        if place.starts_with("gs://") { self.gcs.delete(place) } else { fs::remove_file(self.path(place)).unwrap() }
    }

    /// The names of all files below `root`.
    fn names(&self, root: &str) -> Vec<String> {
        let folder = self.path(root);
        let files = WalkDir::new(&folder).into_iter().flatten().filter(|entry| entry.file_type().is_file());
        let files = files.map(|file| file.path().strip_prefix(&folder).unwrap().to_str().unwrap().into());
        files.chain(self.gcs.urls(&format!("{root}/")).iter().map(|url| url[root.len() + 1..].into())).collect()
    }

    /// The results below `root`, by name.
    fn results(&self, root: &str) -> BTreeMap<String, String> {
        let names =
            self.names(root).into_iter().filter(|name| !name.starts_with(".pdf-parser/") && !name.ends_with(".tsv"));
        names.map(|name| (name.clone(), self.get(&format!("{root}/{name}")).unwrap())).collect()
    }

    /// The status, code and name in each row of the reports.
    fn report(&self, root: &str) -> Vec<String> {
        let names = self.names(root).into_iter().filter(|name| name.starts_with("failures"));
        let report: String = names.map(|name| self.get(&format!("{root}/{name}")).unwrap()).collect();
        report.lines().map(|row| row.split('\t').collect::<Vec<_>>()[1..4].join(" ")).collect()
    }

    fn command(&self, line: &str) -> Command {
        let mut command = self.gcs.command(line.split(' '));
        command.current_dir(&self.folder);
        command
    }

    fn run(&self, line: &str) -> Finished {
        binary::run(&mut self.command(line))
    }

    /// Runs `batch`, checks its exit code, and returns the documents extracted, up to date and failed.
    #[track_caller]
    fn batch(&self, arguments: &str, code: i32) -> [usize; 3] {
        counts(&self.run(&format!("batch {arguments}")).exited(code))
    }
}

#[track_caller]
fn counts(run: &Finished) -> [usize; 3] {
    let summary = run.stderr.lines().find(|line| line.starts_with("finished: ") || line.starts_with("stopped: "));
    let numbers: Vec<usize> = summary.expect(&run.stderr).split(' ').filter_map(|word| word.parse().ok()).collect();
    numbers[..3].try_into().unwrap()
}
