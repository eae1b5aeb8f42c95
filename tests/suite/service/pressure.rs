//! The queue, the memory bound, and callers who stall or leave.

use super::*;
use crate::support::fake_gcs::{Fault, Object};

const STUCK: &str = "gs://docs/stuck.pdf";
const ENDLESS: &str = "gs://docs/endless.pdf";

/// A document that takes far longer than any test.
fn endless(padding: usize) -> Vec<u8> {
    let mut pdf = pdf::Pdf::new();
    pdf.stream("", vec![b' '; padding]);
    let slow = pdf.compressed_stream("", "q Q ".repeat(100_000));
    (0..10_000).for_each(|_| _ = pdf.raw_page(&format!("/Contents {slow}")));
    pdf.bytes()
}

/// One page, in a file of over `size` bytes.
fn padded(size: usize) -> Vec<u8> {
    let mut pdf = pdf::Pdf::new();
    pdf.page(pdf::text(72, 400, "Padded")).stream("", vec![b' '; size]);
    pdf.bytes()
}

/// Starts a request that takes a turn, and keeps it until its connection is dropped.
fn occupy(service: &Service) -> TcpStream {
    service.gcs.set_faults(|request| (request.url == STUCK).then_some(Fault::Delay(2 * PATIENCE)));
    let stream = service.begin_invoke(json!({ "file_url": STUCK }));
    service.await_metric("documents_running", 1.0);
    stream
}

#[test]
fn a_full_queue_is_overloaded_and_a_caller_who_leaves_makes_room() {
    let service = Service::start(&["--concurrency=1", "--queue-size=1", "--queue-timeout=1h", "--timeout=1h"]);
    let running = occupy(&service);
    let waiting = service.begin_invoke(json!({ "file_url": REPORT }));
    service.await_metric("queue_depth", 1.0);
    assert!(service.invoke(json!({ "file_url": REPORT })).failed(503, "OVERLOADED").contains("--queue-size"));
    assert_eq!(service.get("/health").status, 200);

    drop(running);
    assert!(rest_of(waiting).starts_with("HTTP/1.1 200"));
    assert_eq!(service.metric(r#"request_duration_seconds_count{transport="invoke",outcome="cancelled"}"#), 1.0);
    service.await_metric("memory_in_use_bytes", 0.0);
}

#[test]
fn too_long_a_wait_is_overloaded() {
    let service = Service::start(&["--concurrency=1", "--queue-timeout=50ms"]);
    let _running = occupy(&service);
    assert!(service.invoke(json!({ "file_url": REPORT })).failed(503, "OVERLOADED").contains("--queue-timeout"));
}

#[test]
fn an_mcp_caller_who_leaves_stops_the_work() {
    let service = Service::start(&["--timeout=1h"]);
    service.gcs.set_latency(2 * PATIENCE);
    let call = super::mcp::call(json!({ "file_url": REPORT })).to_string();
    let stream = service.begin("/mcp", call.len(), call.as_bytes());
    service.await_metric("documents_running", 1.0);
    drop(stream);
    service.await_metric("documents_running", 0.0);
}

#[test]
fn a_small_document_is_served_while_a_huge_one_runs_and_leaving_stops_that() {
    let service = Service::start(&["--threads=1", "--timeout=1h"]);
    service.gcs.put(ENDLESS, endless(0));
    let running = service.begin_invoke(json!({ "file_url": ENDLESS }));
    service.await_metric("documents_running", 1.0);
    for _ in 0..5 {
        assert_eq!(service.invoke(json!({ "file_url": REPORT })).status, 200);
    }
    assert_eq!(service.metric("documents_running"), 1.0);
    drop(running);
    service.await_metric("documents_running", 0.0);
    assert_eq!(service.metric("pages_total"), 15.0);
}

#[test]
fn callers_who_stall_are_cut_off() {
    let service = Service::start(&["--idle-timeout=2s"]);
    let mut half_a_head = service.connect();
    half_a_head.write_all(b"POST /v1/extract HTTP/1.1\r\n").unwrap();
    let half_bodies = [INVOKE, "/v1/extract", "/mcp"].map(|path| service.begin(path, 1000, b"{"));
    assert_eq!(rest_of(half_a_head), "");
    for response in half_bodies.map(rest_of) {
        assert!(response.starts_with("HTTP/1.1 504") && response.contains("--idle-timeout"), "{response}");
    }
}

#[test]
fn idle_connections_give_way_to_new_ones() {
    let service = Service::start(&["--memory=48MiB", "--idle-timeout=1h"]);
    let _idle: Vec<_> = (0..200).map(|_| service.connect()).collect();
    assert_eq!(service.get("/health").status, 200);
}

#[test]
fn a_caller_who_does_not_read_loses_its_response() {
    let service = Service::start(&["--idle-timeout=2s"]);
    service.gcs.put(REPORT, dense_pages(2500));
    let mut stream = service.begin_invoke(json!({ "file_url": REPORT, "detail": true }));
    service.await_metric("pages_total", 2500.0);
    service.await_metric("memory_in_use_bytes", 0.0);
    let mut response = Vec::new();
    _ = stream.read_to_end(&mut response);
    assert!(response.starts_with(b"HTTP/1.1 200") && !response.ends_with(b"}}\n"));
}

#[test]
#[cfg(target_os = "linux")]
fn many_callers_stay_within_the_memory_bound() {
    let service = Service::start(&["--memory=96MiB", "--threads=2", "--queue-timeout=2m", "--idle-timeout=2m"]);
    let (padded, chunked) = (padded(4 << 20), [("Transfer-Encoding", "chunked")]);
    service.gcs.put(REPORT, dense_pages(100));
    thread::scope(|scope| {
        for _ in 0..20 {
            scope.spawn(|| assert_eq!(service.send("POST", "/v1/extract", &chunked, &padded).status, 200));
            scope.spawn(|| assert_eq!(service.send("POST", "/v1/extract", &[], &padded).status, 200));
            scope.spawn(|| assert_eq!(service.invoke(json!({ "file_url": REPORT })).status, 200));
        }
    });
    assert!(binary::peak_rss(service.child.id()).unwrap() <= 96 << 20);
    service.await_metric("memory_in_use_bytes", 0.0);
}

#[test]
fn long_responses_that_do_not_fit_together_take_turns() {
    // Each is over a third of the room for responses, so any three that held a part and waited would be stuck.
    let service = Service::start(&["--memory=64MiB", "--threads=2", "--queue-timeout=1h", "--timeout=1h"]);
    service.gcs.put(REPORT, dense_pages(500));
    let whole = || service.invoke(json!({ "file_url": REPORT })).output()["metadata"]["page_range"].take();
    thread::scope(|scope| (0..8).for_each(|_| _ = scope.spawn(|| assert_eq!(whole(), json!([0, 500])))));
    service.await_metric("memory_in_use_bytes", 0.0);
}

#[test]
fn a_slow_upload_leaves_room_for_others() {
    let service = Service::start(&["--memory=512MiB", "--idle-timeout=1h", "--queue-size=0"]);
    let upload = || service.send("POST", "/v1/extract", &[], &padded(3_800_000)).status;
    let mut chunked = service.connect();
    let head = "POST /v1/extract HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked";
    write!(chunked, "{head}\r\n\r\n{:x}\r\n{}\r\n", 2_200_000, " ".repeat(2_200_000)).unwrap();
    service.await_metric("memory_in_use_bytes", 2_200_000.0);
    assert_eq!(upload(), 200);

    let _largest = service.begin("/v1/extract", 36 << 20, b"%PDF-");
    service.await_metric("memory_in_use_bytes", f64::from(2_200_000 + (36 << 20)));
    assert_eq!(upload(), 200);
}

#[test]
fn a_short_request_passes_more_long_ones_than_there_are_turns() {
    let service = Service::start(&["--memory=512MiB", "--threads=2", "--timeout=1h", "--queue-timeout=1h"]);
    service.gcs.put(ENDLESS, endless(0));
    service.gcs.put("gs://docs/large.pdf", endless(5 << 20));
    for url in [ENDLESS, "gs://docs/large.pdf"] {
        let long: Vec<_> = (0..24).map(|_| service.begin_invoke(json!({ "file_url": url }))).collect();
        eventually(|| (service.metric("queue_depth") >= 12.0).then_some(()));
        assert_eq!(service.invoke(json!({ "file_url": REPORT })).status, 200);
        assert_eq!(service.invoke(json!({ "file_url": url, "page_range": [7, 8] })).status, 200);
        drop(long);
        service.await_metric("memory_in_use_bytes", 0.0);
    }
    assert_eq!(service.metric("pages_total"), 8.0);
}

#[test]
#[cfg(target_os = "linux")]
fn half_sent_heads_count_towards_the_memory_bound() {
    let service = Service::start(&["--memory=48MiB", "--threads=2", "--queue-timeout=1h"]);
    service.gcs.put(REPORT, dense_pages(120));
    let half_head = |size: usize| {
        let mut stream = service.connect();
        _ = write!(stream, "POST /v1/extract HTTP/1.1\r\nX-Padding: {}", "a".repeat(size));
        stream
    };
    let _stalled: Vec<_> = (0..150).map(|_| half_head(30_000)).collect();
    let call = || assert_eq!(service.invoke(json!({ "file_url": REPORT })).status, 200);
    thread::scope(|scope| (0..24).for_each(|_| _ = scope.spawn(call)));
    let peak = binary::peak_rss(service.child.id()).unwrap();
    assert!(peak <= 48 << 20, "{peak}");
}

#[test]
fn a_gzip_encoded_object_gets_the_room_that_it_needs() {
    let service = Service::start(&["--memory=128MiB"]);
    service.gcs.put(REPORT, Object::gzipped(&padded(7 << 20)));
    assert_eq!(service.invoke(json!({ "file_url": REPORT })).output()["text_content"], "Padded\n");
    service.gcs.put(REPORT, Object::gzipped(&padded(20 << 20)));
    assert!(service.invoke(json!({ "file_url": REPORT })).failed(413, "LIMIT_EXCEEDED").contains("--memory"));
}
