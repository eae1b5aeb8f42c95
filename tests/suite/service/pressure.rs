//! The queue, the memory bound, and callers who stall or leave.

use super::*;
use crate::support::fake_gcs::Fault;

const STUCK: &str = "gs://docs/stuck.pdf";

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
    let mut huge = pdf::Pdf::new();
    let content = huge.compressed_stream("", "q Q ".repeat(500_000));
    (0..20_000).for_each(|_| _ = huge.raw_page(&format!("/Contents {content}")));
    service.gcs.put("gs://docs/huge.pdf", huge.bytes());
    let running = service.begin_invoke(json!({ "file_url": "gs://docs/huge.pdf" }));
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
    let mut padded = pdf::Pdf::new();
    padded.page(pdf::text(72, 400, "Padded")).stream("", vec![b' '; 4 << 20]);
    let (padded, chunked) = (padded.bytes(), [("Transfer-Encoding", "chunked")]);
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
