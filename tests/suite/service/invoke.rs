//! The invocation protocol, over HTTP and on the command line.

use base64::prelude::*;

use super::*;
use crate::support::fake_gcs::Fault;

#[test]
fn a_base64_input_gives_what_extract_prints_as_a_string() {
    let service = Service::start(&[]);
    let input = BASE64_STANDARD.encode(json!({ "file_url": REPORT }).to_string());
    let answer = service.invoke_with(&[("X-Genkit-Trace-ID", "trace-1")], input.into());
    let printed = binary::run(&mut service.gcs.command(["extract", REPORT])).exited(0).stdout;
    let elapsed = answer.json()["metadata"]["processing_time_ms"].as_u64().unwrap();
    let metadata = json!({ "trace_id": "trace-1", "processing_time_ms": elapsed });
    assert_eq!(answer.json(), json!({ "status": "success", "output": printed, "metadata": metadata }));
    assert_eq!(answer.headers["x-genkit-trace-id"], "trace-1");
    assert_eq!(answer.headers["content-type"], "application/json");
}

#[test]
fn base64_may_be_wrapped_unpadded_or_url_safe() {
    let service = Service::start(&[]);
    let url = "gs://docs/年报 ???>>> #1%20.pdf";
    service.gcs.put(url, numbered_pages(2));
    let mut input = BASE64_URL_SAFE_NO_PAD.encode(json!({ "file_url": url }).to_string());
    assert!(input.contains(['-', '_']));
    input.insert_str(20, "\r\n");
    assert_eq!(service.invoke(input.into()).output()["metadata"]["page_count"], 2);
}

#[test]
fn arguments_are_read_as_models_write_them() {
    let service = Service::start(&[]);
    for page_range in [json!([1, 2]), json!(["1", 2.0]), json!("[1, 2]")] {
        let input = json!({ "file_url": REPORT, "page_range": page_range, "password": null, "detail": "true" });
        let output = service.invoke(input).output();
        assert_eq!(output["text_content"], "This is \"page\" 2.\n");
        assert_eq!(output["pages"][0]["page"], 2);
    }
    let output = service.invoke(json!({ "file_url": REPORT, "page_range": [2, 1e30], "format": "markdown" })).output();
    assert_eq!(output["text_content"], "<!-- page 3 -->\n\nThis is \"page\" 3.\n");
}

#[test]
fn a_bad_input_is_told_which_field_is_wrong() {
    let service = Service::start(&[]);
    for (field, value, expected) in [
        ("file_url", json!(null), "file_url"),
        ("file_url", json!("gs://docs/"), "file_url"),
        ("page_range", json!([2, 1]), "page_range"),
        ("page_range", json!([-1, 1]), "page_range"),
        ("page_range", json!([0.5, 1]), "page_range"),
        ("page_range", json!([0, 1, 2]), "page_range"),
        ("page_range", json!([3, 9]), "3 pages"),
        ("format", json!("csv"), "format"),
        ("tables", json!(2), "tables"),
        ("hidden_text", json!(true), "\"hidden_text\"; the fields are file_url, page_range, password"),
    ] {
        let mut input = json!({ "file_url": REPORT });
        input[field] = value;
        let message = service.invoke(input).failed(400, "VALIDATION_ERROR");
        assert!(message.contains(expected), "{message}");
    }
    for body in ["", "{", "[]", "{}", r#"{"input":"%%"}"#, r#"{"input":"aGk="}"#, r#"{"input":7}"#] {
        service.send("POST", INVOKE, &[], body.as_bytes()).failed(400, "VALIDATION_ERROR");
    }
}

#[test]
fn a_document_that_cannot_be_read_has_its_code_and_status() {
    let service = Service::start(&[]);
    let unknown_handler = pdf::Pdf::new().page("").trailer("/Encrypt << /Filter /Adobe.PubSec /V 4 >>").bytes();
    for (document, mut input, code) in [
        (case("file-html-error-page"), json!({}), "NOT_A_PDF"),
        (b"%PDF-1.7\nnothing more\n".to_vec(), json!({}), "CORRUPT_PDF"),
        (case("file-password-right"), json!({}), "PASSWORD_REQUIRED"),
        (case("file-password-right"), json!({ "password": "guess" }), "WRONG_PASSWORD"),
        (unknown_handler, json!({}), "UNSUPPORTED_PDF"),
        (case("text-mixed-scan"), json!({ "strict": true }), "DEGRADED"),
    ] {
        service.gcs.put(REPORT, document);
        input["file_url"] = REPORT.into();
        service.invoke(input).failed(422, code);
    }
    assert_eq!(service.invoke(json!({ "file_url": REPORT })).output()["metadata"]["degraded"], true);
}

#[test]
fn a_storage_failure_has_its_code_and_status() {
    let service = Service::start(&[]);
    service.invoke(json!({ "file_url": "gs://docs/absent.pdf" })).failed(404, "NOT_FOUND");
    for (fault, status, code) in
        [(Fault::Status(403), 403, "PERMISSION_DENIED"), (Fault::Status(418), 503, "STORAGE_UNAVAILABLE")]
    {
        service.gcs.set_faults(move |_| Some(fault.clone()));
        service.invoke(json!({ "file_url": REPORT })).failed(status, code);
    }
}

#[test]
fn a_deadline_ends_the_work() {
    let service = Service::start(&["--timeout", "100ms"]);
    service.gcs.set_latency(2 * PATIENCE);
    service.invoke(json!({ "file_url": REPORT })).failed(504, "TIMEOUT");
    assert_eq!(service.metric("documents_running"), 0.0);
}

#[test]
fn an_overwrite_during_a_read_is_retryable() {
    let service = Service::start(&[]);
    let mut large = pdf::Pdf::new();
    large.page(pdf::text(72, 400, "Old")).stream("", vec![b' '; 8 << 20]);
    service.gcs.put(REPORT, large.bytes());
    let mut requests = 0..;
    service.gcs.set_faults(move |_| (requests.next() == Some(1)).then(|| Fault::Replace(numbered_pages(1).into())));
    service.invoke(json!({ "file_url": REPORT })).failed(503, "SOURCE_CHANGED");
}

#[test]
fn an_operator_can_set_a_default_page_range() {
    let service = Service::start(&["--default-page-range", "0,2"]);
    assert_eq!(service.invoke(json!({ "file_url": REPORT })).output()["metadata"]["page_range"], json!([0, 2]));
    let asked = service.invoke(json!({ "file_url": REPORT, "page_range": [0, 9] }));
    assert_eq!(asked.output()["metadata"]["page_range"], json!([0, 3]));
}

#[test]
fn following_next_page_range_gives_every_page_once() {
    let service = Service::start(&["--max-response", "4KiB"]);
    service.gcs.put(REPORT, numbered_pages(60));
    let (mut texts, mut page_range) = (Vec::new(), json!([0, 1000]));
    while !page_range.is_null() {
        let answer = service.invoke(json!({ "file_url": REPORT, "page_range": page_range, "detail": true }));
        assert!(answer.body.len() <= 4096);
        let output = answer.output();
        page_range = output["metadata"]["next_page_range"].clone();
        assert_eq!(output["warnings"][0]["code"] == "truncated", !page_range.is_null());
        assert_eq!(output["metadata"]["degraded"], !page_range.is_null());
        texts.push(output["text_content"].as_str().unwrap().to_owned());
    }
    assert!(texts.len() > 2);
    assert_eq!(texts.join("\x0c"), binary::run(&mut service.gcs.command(["extract", REPORT])).json()["text_content"]);
    service.invoke(json!({ "file_url": REPORT, "detail": true, "strict": true })).failed(422, "DEGRADED");
}

#[test]
fn the_invoke_command_prints_the_envelope() {
    let gcs = FakeGcs::start();
    gcs.put(REPORT, numbered_pages(3));
    let input = json!({ "file_url": REPORT, "page_range": [0, 1] });
    for stdin in [format!("\u{feff}{input}\r\n"), json!({ "input": input }).to_string()] {
        let envelope = run_with_input(&mut gcs.command(["invoke", "--allow-bucket", "docs"]), &stdin).json();
        let output: Value = serde_json::from_str(envelope["output"].as_str().unwrap()).unwrap();
        assert_eq!(output["text_content"], "This is \"page\" 1.\n");
    }
    let refused = run_with_input(&mut gcs.command(["invoke"]), &input.to_string());
    assert_eq!(refused.error_code(), "SOURCE_NOT_ALLOWED");
    assert_eq!(serde_json::from_str::<Value>(&refused.stdout).unwrap()["error_code"], "SOURCE_NOT_ALLOWED");
}
