//! Whether some callers can hold up others, at the manifests' memory and threads.

use std::io::Write;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::{Duration, Instant};
use std::{fs, thread};

use serde_json::json;

use crate::pdf::{self, Pdf};
use crate::service::{Service, Transport};
use crate::{Call, Document, in_parallel, percentiles, statuses};

const MANIFEST: [&str; 4] = ["--memory", "512MiB", "--threads", "2"];

pub fn measure(small: &Document, documents: &[Document]) {
    let folder = tempfile::tempdir().unwrap();
    let save = |name: &str, bytes: &[u8]| {
        fs::write(folder.path().join(name), bytes).unwrap();
        Document::read(&folder.path().join(name))
    };
    let (statement, small) = (save("statement.pdf", &statement()), save("small.pdf", &small.bytes));
    let mut padded = Pdf::new();
    padded.page(pdf::text(72, 400, "Padded")).stream("", vec![b' '; 3_800_000]);
    let padded = save("padded.pdf", &padded.bytes());
    let read = |service: &Service, document: &Document| service.call(Transport::Invoke, document, &json!({}));

    println!("\nUnder {}, unless a row says otherwise\n", MANIFEST.join(" "));
    println!("| Callers | Statuses | p50 ms | Slowest ms | Peak MiB |\n|---|---|---|---|---|");
    for callers in [1, 8] {
        let service = Service::start(&small, &MANIFEST);
        let calls = in_parallel(callers, callers, |_| read(&service, &statement));
        report(&format!("{callers} at once for a statement of {} pages", statement.pages), &calls, &service);
    }

    for transport in Transport::ALL {
        let service = Service::start(&small, &MANIFEST);
        // Over MCP, so long a document is searched and not read.
        let arguments = if transport == Transport::Mcp { json!({ "query": "supplier 777" }) } else { json!({}) };
        let refused = AtomicUsize::new(0);
        let long = || {
            _ = refused.fetch_add((service.call(transport, &statement, &arguments) != 200).into(), Ordering::Relaxed)
        };
        let calls = beside(24, long, || service.call(transport, &small, &json!({})));
        let refused = refused.into_inner();
        report(
            &format!("One page beside 24 for the statement ({refused} refused), by {transport:?}"),
            &calls,
            &service,
        );
    }

    let service = Service::start(&small, &MANIFEST);
    let chunk = |size: usize| format!("{size:x}\r\n{}\r\n", " ".repeat(size));
    let head = "POST /v1/extract HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\n\r\n";
    let slow = service.begin(format!("{head}{}", chunk(2_200_000)).as_bytes());
    let trickle = || {
        (&slow).write_all(chunk(4000).as_bytes()).unwrap();
        thread::sleep(Duration::from_millis(100));
    };
    let calls = beside(1, trickle, || service.call(Transport::Upload, &padded, &json!({})));
    report("An upload of 3.8 MB beside one that trickles", &calls, &service);

    let service = Service::start(&documents[0], &["--memory", "48MiB", "--threads", "2"]);
    let half_head = format!("POST /v1/extract HTTP/1.1\r\nX-Padding: {}", "a".repeat(30_000));
    let _stalled: Vec<_> = (0..150).map(|_| service.begin(half_head.as_bytes())).collect();
    let calls = in_parallel(24, 5 * documents.len(), |index| read(&service, &documents[index % documents.len()]));
    report("24 for the folder beside 150 half-sent heads, at 48 MiB", &calls, &service);
}

/// Makes 40 calls, at intervals, while `others` threads each do `background` over and over.
fn beside(others: usize, background: impl Fn() + Sync, call: impl Fn() -> u16) -> Vec<Call> {
    let is_done = AtomicBool::new(false);
    thread::scope(|scope| {
        for _ in 0..others {
            scope.spawn(|| {
                while !is_done.load(Ordering::Relaxed) {
                    background();
                }
            });
        }
        let timed = |index| {
            thread::sleep(Duration::from_millis(100));
            let started = Instant::now();
            Call { index, status: call(), time: started.elapsed() }
        };
        let calls = (0..40).map(timed).collect();
        is_done.store(true, Ordering::Relaxed);
        calls
    })
}

fn report(callers: &str, calls: &[Call], service: &Service) {
    let [p50, slowest] = percentiles(calls.iter().map(|call| call.time).collect(), [50, 100]);
    println!("| {callers} | {} | {p50:.0} | {slowest:.0} | {:.0} |", statuses(calls), service.mebibytes("VmHWM"));
}

/// A bank statement of 1,500 pages, whose result has about 11 MiB.
fn statement() -> Vec<u8> {
    let line = |y: usize, font: &str, cells: [&str; 4]| -> String {
        [50, 130, 400, 490].iter().zip(cells).map(|(x, cell)| pdf::text_in(font, 9, x, y, cell)).collect()
    };
    let mut pdf = Pdf::new();
    for page in 0..1500 {
        let row = |row: usize| {
            let entry = 55 * page + row;
            let (date, payee) = (format!("2025-03-{:02}", entry % 28 + 1), format!("Payment to supplier {entry}"));
            let [amount, balance] =
                [entry * 37, entry * 91].map(|n| format!("{},{:03}.{:02}", n % 9 + 1, n % 1000, n % 97));
            line(735 - 12 * row, "F1", [&date, &payee, &amount, &balance])
        };
        let header = line(750, "F2", ["Date", "Description", "Amount", "Balance"]);
        let content = pdf.compressed_stream("", header + &(0..55).map(row).collect::<String>());
        pdf.raw_page(&format!("/Contents {content}"));
    }
    pdf.bytes()
}
