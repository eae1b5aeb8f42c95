//! Logs, metrics and shutdown.

use super::*;

#[test]
fn each_request_has_a_line_that_cloud_logging_reads() {
    let service = Service::start_with(|command| command.env("GCP_PROJECT_ID", "acme"));
    let id = "4bf92f3577b34da6a3ce929d0e0e4736";
    let answer =
        service.invoke_with(&[("traceparent", &format!("00-{id}-00f067aa0ba902b7-01"))], json!({ "file_url": REPORT }));
    assert_eq!(answer.json()["metadata"]["trace_id"], id);
    let line = service.log_line(id);
    assert_eq!(line["logging.googleapis.com/trace"], format!("projects/acme/traces/{id}"));
    assert_eq!([&line["severity"], &line["source"], &line["pages"]], [&json!("INFO"), &json!(REPORT), &json!(3)]);
    assert!(humantime::parse_rfc3339(line["time"].as_str().unwrap()).is_ok());

    let forged = service.invoke(json!({ "file_url": "gs://docs/a\n{\"severity\":\"ERROR\"}" })).json();
    let line = service.log_line(forged["metadata"]["trace_id"].as_str().unwrap());
    assert_eq!([&line["severity"], &line["error_code"]], [&json!("WARNING"), &forged["error_code"]]);
}

#[test]
fn metrics_count_outcomes_errors_pages_and_bytes() {
    let service = Service::start(&["--memory", "256MiB"]);
    service.invoke(json!({ "file_url": REPORT }));
    service.invoke(json!({ "file_url": "gs://docs/absent.pdf" }));
    service.send("POST", "/v1/extract", &[], &case("text-mixed-scan"));
    for (series, value) in [
        (r#"request_duration_seconds_count{transport="invoke",outcome="success"}"#, 1),
        (r#"request_duration_seconds_count{transport="invoke",outcome="error"}"#, 1),
        (r#"request_duration_seconds_count{transport="extract",outcome="degraded"}"#, 1),
        (r#"errors_total{code="NOT_FOUND"}"#, 1),
        (r#"warnings_total{code="needs_ocr"}"#, 1),
        ("fetched_bytes_total", numbered_pages(3).len()),
        ("memory_limit_bytes", 256 << 20),
    ] {
        assert_eq!(service.metric(series), value as f64, "{series}");
    }
}

#[test]
fn sigterm_fails_readiness_and_lets_requests_finish() {
    let mut service = Service::start(&["--idle-timeout=1h"]);
    let document = dense_pages(3);
    let mut in_flight = service.begin("/v1/extract", document.len(), &document[..100]);
    let _idle = service.connect();
    eventually(|| (service.metric("memory_in_use_bytes") > 0.0).then_some(()));

    binary::signal(&service.child, "TERM");
    eventually(|| (service.get("/ready").status == 503).then_some(()));
    assert_eq!(service.get("/health").status, 200);
    service.invoke(json!({ "file_url": REPORT })).failed(503, "OVERLOADED");

    in_flight.write_all(&document[100..]).unwrap();
    let response = rest_of(in_flight);
    assert!(response.starts_with("HTTP/1.1 200") && response.ends_with("}}\n"), "{response}");
    assert_eq!(eventually(|| service.child.try_wait().unwrap()).code(), Some(0));
}

#[test]
fn a_port_in_use_is_a_clear_error() {
    let service = Service::start(&[]);
    let second = binary::run(binary::command(["serve"]).env("PORT", service.address.port().to_string())).exited(1);
    assert!(second.stderr.contains(&format!("cannot listen on {}", service.address)), "{}", second.stderr);
}
