//! Measures the service on loopback, and compares the interfaces with each other. It needs Linux.
//!
//! ```sh
//! cargo build --release --bins --example load && target/release/examples/load FOLDER
//! ```

mod fairness;
mod interfaces;
#[path = "../../tests/suite/support/pdf.rs"]
mod pdf;
mod service;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};
use std::{fs, thread};

use clap::{Parser, ValueEnum};
use serde_json::json;

use self::service::{Service, Transport, batch};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const MEMORY: [&str; 2] = ["--memory", "128MiB"];
/// How often each document is sent in one measurement of the crowd.
const ROUNDS: usize = 10;

#[derive(Parser)]
struct Args {
    /// A folder of PDFs
    folder: PathBuf,
    /// The parts to run [default: all]
    #[arg(long, value_delimiter = ',')]
    only: Vec<Part>,
    /// A Python that has PyMuPDF, to compare one skill call with one process for each request
    #[arg(long)]
    python: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    Crowd,
    Fairness,
    Soak,
    Interfaces,
}

struct Document {
    path: PathBuf,
    bytes: Vec<u8>,
    pages: usize,
}

impl Document {
    fn read(path: &Path) -> Self {
        let path = path.canonicalize().expect("the document exists");
        Self { bytes: fs::read(&path).expect("the document is readable"), pages: interfaces::page_count(&path), path }
    }
}

fn main() {
    let args = Args::parse();
    let wants = |part| args.only.is_empty() || args.only.contains(&part);
    let mut paths: Vec<_> = fs::read_dir(&args.folder).expect("a folder").map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "pdf"));
    paths.sort();
    let documents: Vec<_> = paths.iter().map(|path| Document::read(path)).collect();
    let small = Document::read(concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/invoice.pdf").as_ref());
    if wants(Part::Crowd) {
        crowd(&documents);
    }
    if wants(Part::Fairness) {
        fairness::measure(&small, &documents);
    }
    if wants(Part::Soak) {
        soak(&small);
    }
    if wants(Part::Interfaces) {
        let large = documents.iter().max_by_key(|document| document.pages).expect("the folder has a PDF");
        interfaces::compare([&small, large], args.python.as_deref());
    }
}

/// Many callers under a tight memory bound, beside `batch` on the same documents.
fn crowd(documents: &[Document]) {
    let (requests, pages) = (ROUNDS * documents.len(), documents.iter().map(|document| document.pages).sum::<usize>());
    println!("\n{} documents with {pages} pages, each {ROUNDS} times, under {}\n", documents.len(), MEMORY.join(" "));
    println!("| Interface | Callers | Statuses | Pages/s | Of batch | p50 ms | p99 ms | Peak MiB |");
    println!("|---|---|---|---|---|---|---|---|");
    let batch_rate = (ROUNDS * pages) as f64 / batch(documents, ROUNDS, &MEMORY).as_secs_f64();
    println!("| batch | | | {batch_rate:.0} | | | | |");
    for callers in [64, 1] {
        for transport in Transport::ALL {
            let service = Service::start(&documents[0], &MEMORY);
            let document = |index: usize| &documents[index % documents.len()];
            let started = Instant::now();
            let calls = in_parallel(callers, requests, |index| service.call(transport, document(index), &json!({})));
            let served = calls.iter().filter(|call| call.status == 200).map(|call| document(call.index).pages);
            let rate = served.sum::<usize>() as f64 / started.elapsed().as_secs_f64();
            let [p50, p99] = percentiles(calls.iter().map(|call| call.time).collect(), [50, 99]);
            let (statuses, share, peak) = (statuses(&calls), 100.0 * rate / batch_rate, service.mebibytes("VmHWM"));
            println!(
                "| {transport:?} | {callers} | {statuses} | {rate:.0} | {share:.0}% | {p50:.1} | {p99:.1} | {peak:.1} |"
            );
        }
    }
}

/// Whether memory stays flat. One request in ten is invalid.
fn soak(document: &Document) {
    const STEP: usize = 20_000;
    println!("\nA one-page document through every transport in turn, from 8 callers\n");
    println!("| Requests | Statuses | Resident MiB |\n|---|---|---|");
    let service = Service::start(document, &MEMORY);
    for done in (STEP..=100_000).step_by(STEP) {
        let calls = in_parallel(8, STEP, |index| {
            let arguments = if index % 10 == 0 { json!({ "format": "unknown" }) } else { json!({}) };
            service.call(Transport::ALL[index % Transport::ALL.len()], document, &arguments)
        });
        println!("| {done} | {} | {:.1} |", statuses(&calls), service.mebibytes("VmRSS"));
    }
}

struct Call {
    index: usize,
    status: u16,
    time: Duration,
}

/// Makes `count` calls from `callers` threads, each of which starts its next as soon as it has an answer.
fn in_parallel(callers: usize, count: usize, call: impl Fn(usize) -> u16 + Sync) -> Vec<Call> {
    let next = AtomicUsize::new(0);
    let caller = || {
        let indices =
            std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed)).take_while(|&index| index < count);
        let timed = |index| {
            let started = Instant::now();
            Call { index, status: call(index), time: started.elapsed() }
        };
        indices.map(timed).collect::<Vec<_>>()
    };
    thread::scope(|scope| {
        let threads: Vec<_> = (0..callers).map(|_| scope.spawn(caller)).collect();
        threads.into_iter().flat_map(|thread| thread.join().unwrap()).collect()
    })
}

fn statuses(calls: &[Call]) -> String {
    let mut counts = BTreeMap::<u16, usize>::new();
    calls.iter().for_each(|call| *counts.entry(call.status).or_default() += 1);
    counts.iter().map(|(status, count)| format!("{count} × {status}")).collect::<Vec<_>>().join(", ")
}

/// In milliseconds.
fn percentiles<const N: usize>(mut times: Vec<Duration>, percents: [usize; N]) -> [f64; N] {
    times.sort();
    percents.map(|percent| times[(times.len() * percent).div_ceil(100) - 1].as_secs_f64() * 1000.0)
}
