//! Whole backfills by the real program: `cargo bench --bench backfill [-- FOLDER_OF_PDFS]`.
//!
//! It prints how much of the speed from disk is kept when every request takes 50 ms, and how memory and the time of
//! a rerun change with the number of documents. The fake bucket runs in this process, and competes for the cores.

#[path = "../tests/suite/support"]
#[expect(dead_code, reason = "the tests use more of it")]
mod support {
    pub mod binary;
    pub mod fake_gcs;
    pub mod pdf;
}

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{env, fs};

use support::fake_gcs::{FakeGcs, Object};
use support::{binary, pdf};
use tempfile::TempDir;

const LATENCY: Duration = Duration::from_millis(50);
const DOCUMENTS_WITH_LATENCY: usize = 2000;
const ROUNDS: usize = 3;

fn main() {
    let fixtures = || Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures");
    latency(&env::args().skip(1).find(|argument| argument != "--bench").map_or_else(fixtures, PathBuf::from));
    for count in [10_000, 100_000] {
        scale(count);
    }
}

/// The seconds that a backfill takes, and its peak resident size in MiB.
fn measure(gcs: &FakeGcs, folder: &TempDir, source: &str, out: &str) -> (f64, f64) {
    let started = Instant::now();
    let run = binary::run(gcs.command(["batch", source, "--out", out, "--memory", "512MiB"]).current_dir(folder));
    (started.elapsed().as_secs_f64(), run.exited(0).peak_rss as f64 / f64::from(1 << 20))
}

/// The same documents in the folder `in` and the bucket `in`.
fn store<'a>(documents: impl Iterator<Item = &'a Vec<u8>> + Clone, count: usize) -> (FakeGcs, TempDir) {
    let (gcs, folder) = (FakeGcs::start(), TempDir::new().unwrap());
    fs::create_dir(folder.path().join("in")).unwrap();
    let objects: Vec<_> = documents.map(|bytes| (bytes, Object::from(bytes.clone()))).collect();
    for (number, (bytes, object)) in objects.iter().cycle().take(count).enumerate() {
        fs::write(folder.path().join(format!("in/{number:06}.pdf")), bytes).unwrap();
        gcs.put(&format!("gs://in/{number:06}.pdf"), object.clone());
    }
    (gcs, folder)
}

fn latency(pdfs: &Path) {
    let paths = fs::read_dir(pdfs).unwrap().map(|entry| entry.unwrap().path());
    let paths = paths.filter(|path| path.extension().is_some_and(|extension| extension == "pdf"));
    let documents: Vec<_> = paths.map(|path| fs::read(path).unwrap()).collect();
    let (gcs, folder) = store(documents.iter(), DOCUMENTS_WITH_LATENCY);
    gcs.set_latency(LATENCY);
    let (mut local, mut remote, mut peak) = (f64::MAX, f64::MAX, 0.0_f64);
    for round in 0..ROUNDS {
        local = local.min(measure(&gcs, &folder, "in", &format!("out-{round}")).0);
        let (seconds, resident) = measure(&gcs, &folder, "gs://in", &format!("gs://out-{round}"));
        (remote, peak) = (remote.min(seconds), peak.max(resident));
    }
    println!(
        "{DOCUMENTS_WITH_LATENCY} documents, best of {ROUNDS}: {local:.2} s from disk, {remote:.2} s and {peak:.0} MiB \
         with {LATENCY:?} a request, which is {:.0}% of the throughput",
        100.0 * local / remote
    );
}

fn scale(count: usize) {
    let (gcs, folder) = store([pdf::pages([pdf::text(72, 700, "A small document")])].iter(), count);
    for (source, out) in [("in", "out"), ("gs://in", "gs://out")] {
        let (seconds, peak) = measure(&gcs, &folder, source, out);
        let (rerun_seconds, rerun_peak) = measure(&gcs, &folder, source, out);
        println!(
            "{count} small documents from {source}: {seconds:.1} s and {peak:.1} MiB; \
             a rerun takes {rerun_seconds:.2} s and {rerun_peak:.1} MiB"
        );
    }
}
