//! `POST /v1/extract`.

use super::*;

#[test]
fn an_upload_gives_the_plain_output() {
    let service = Service::start(&[]);
    let answer = service.send("POST", "/v1/extract?page_range=1,3&tables=false", &[], &numbered_pages(3));
    let printed = binary::run(&mut service.gcs.command(["extract", REPORT, "--pages", "2-3", "--no-tables"]));
    assert_eq!((answer.status, answer.body), (200, printed.stdout));
}

#[test]
fn the_password_goes_in_a_header() {
    let (service, document, password) = (Service::start(&[]), case("file-password-right"), right_password());
    assert_eq!(service.send("POST", "/v1/extract", &[("X-PDF-Password", &password)], &document).status, 200);
    let message = service.send("POST", "/v1/extract?password=x", &[], &document).failed(400, "VALIDATION_ERROR");
    assert!(message.contains("X-PDF-Password"));
}

#[test]
fn what_is_no_pdf_is_explained() {
    let service = Service::start(&[]);
    service.send("POST", "/v1/extract", &[], b"").failed(422, "NOT_A_PDF");
    let form = service.send("POST", "/v1/extract", &[("Content-Type", "multipart/form-data; boundary=x")], b"--x");
    assert!(form.failed(400, "VALIDATION_ERROR").contains("--data-binary"));
}

#[test]
fn an_upload_of_unknown_length_is_read_up_to_the_limit() {
    let service = Service::start(&["--max-upload", "4MiB"]);
    let chunked = [("Transfer-Encoding", "chunked")];
    let mut document = pdf::Pdf::new();
    document.page(pdf::text(72, 400, "Padded")).stream("", vec![b' '; 3 << 20]);
    assert_eq!(service.send("POST", "/v1/extract", &chunked, &document.bytes()).json()["text_content"], "Padded\n");
    service.send("POST", "/v1/extract", &chunked, &vec![b' '; 5 << 20]).failed(413, "LIMIT_EXCEEDED");
}

#[test]
fn a_caller_who_is_still_sending_learns_why_it_was_refused() {
    let service = Service::start(&["--max-upload", "1MiB"]);
    let message = service.send("POST", "/v1/extract", &[], &vec![b' '; 24 << 20]).failed(413, "LIMIT_EXCEEDED");
    assert!(message.contains("1048576 bytes in an upload (--max-upload"), "{message}");
    for path in [INVOKE, "/mcp"] {
        service.send("POST", path, &[], &vec![b' '; 8 << 20]).failed(413, "LIMIT_EXCEEDED");
    }
}
