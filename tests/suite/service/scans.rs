//! Scans in the service. `tests/ocr.sh` runs these.

use super::*;
use crate::ocr::{mixed, with_models};

const SCAN: &str = "gs://docs/scan.pdf";

fn output_of(answer: Answer) -> Value {
    assert_eq!(answer.status, 200, "{}", answer.body);
    serde_json::from_str(serde_json::from_str::<Value>(&answer.body).unwrap()["output"].as_str().unwrap()).unwrap()
}

#[test]
#[ignore = "needs the models"]
fn a_long_scan_gives_the_pages_that_fit_the_deadline() {
    let service = Service::start_with(|command| with_models(command).args(["--timeout", "12s", "--threads", "1"]));
    service.gcs.put(SCAN, mixed(400, |_| true));
    for input in [json!({ "file_url": SCAN, "format": "markdown" }), json!({ "file_url": SCAN, "query": "scanned" })] {
        let output = output_of(service.invoke(input));
        let read = output["metadata"]["page_range"][1].as_u64().unwrap();
        assert_eq!(output["metadata"]["next_page_range"], json!([read, 400]));
        let [truncated, ocr] = &output["warnings"].as_array().unwrap()[..] else { panic!("{}", output["warnings"]) };
        assert_eq!((&truncated["code"], &ocr["pages"]), (&json!("truncated"), &json!((1..=read).collect::<Vec<_>>())));
    }
    let skipped = output_of(service.invoke(json!({ "file_url": SCAN, "ocr": "off" })));
    assert_eq!(skipped["warnings"][0]["code"], "needs_ocr");
}

#[test]
#[ignore = "needs the models"]
fn text_is_answered_while_more_scans_wait_than_there_are_turns() {
    let args = ["--threads", "1", "--memory", "512MiB", "--concurrency", "4", "--queue-timeout", "60s"];
    let service = Service::start_with(|command| with_models(command).args(args));
    service.gcs.put(SCAN, mixed(400, |_| true));
    let scans: Vec<_> = (0..8).map(|_| service.begin_invoke(json!({ "file_url": SCAN }))).collect();
    eventually(|| (service.gcs.take_log().count("GET", SCAN) > 0).then_some(()));
    for _ in 0..20 {
        assert_eq!(output_of(service.invoke(json!({ "file_url": REPORT })))["warnings"], json!([]));
    }
    for mut scan in scans {
        scan.set_nonblocking(true).unwrap();
        assert_eq!(scan.read(&mut [0]).unwrap_err().kind(), std::io::ErrorKind::WouldBlock);
    }
}
