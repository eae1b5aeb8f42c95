//! Who may call, and what they may read.

use std::fs;
use std::os::unix::fs::symlink;

use super::*;

#[test]
fn only_allowed_buckets_are_read() {
    let service = Service::start(&["--allow-bucket", "gs://second/,third"]);
    for url in ["gs://second/a.pdf", "gs://third/a.pdf"] {
        service.gcs.put(url, numbered_pages(1));
        assert_eq!(service.invoke(json!({ "file_url": url })).status, 200);
    }
    service.gcs.put("gs://docs2/a.pdf", numbered_pages(1));
    service.gcs.take_log();
    let own_fake = format!("{}/docs/report.pdf", service.gcs.url());
    let fixture = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/invoice.pdf");
    for url in ["gs://docs2/a.pdf", "gs://docs@docs2/a.pdf", &own_fake, fixture, &format!("file://{fixture}"), "-"] {
        service.invoke(json!({ "file_url": url })).failed(403, "SOURCE_NOT_ALLOWED");
    }
    for url in ["gs://docs/../docs2/a.pdf", "gs://docs/%2e%2e/docs2/a.pdf", "gs://docs/..\\docs2\\a.pdf"] {
        assert_ne!(service.invoke(json!({ "file_url": url })).status, 200);
    }
    assert_eq!(service.gcs.take_log().count("GET", "gs://docs2"), 0);
}

#[test]
fn only_files_really_below_the_root_are_read() {
    let folder = tempfile::tempdir().unwrap();
    let at = |path: &str| folder.path().join(path);
    for file in ["root/sub/年 1.pdf", "root-next-door/secret.pdf"] {
        fs::create_dir_all(at(file).parent().unwrap()).unwrap();
        fs::write(at(file), numbered_pages(1)).unwrap();
    }
    for (link, target) in [
        ("alias", "root"),
        ("root/inside.pdf", "root/sub/年 1.pdf"),
        ("root/outside.pdf", "root-next-door/secret.pdf"),
        ("root/dangling.pdf", "root-next-door/absent.pdf"),
        ("root/door", "root-next-door"),
    ] {
        symlink(at(target), at(link)).unwrap();
    }
    let service = Service::start_with(|command| command.arg("--root").arg(at("alias")));
    let read = |path: &str| service.invoke(json!({ "file_url": format!("file://{}", at(path).display()) }));

    for path in ["root/sub/年 1.pdf", "alias/sub/%E5%B9%B4%201.pdf", "root/inside.pdf", "root/sub/../inside.pdf"] {
        assert_eq!(read(path).status, 200, "{path}");
    }
    for plain in ["sub/年 1.pdf", "./sub/../inside.pdf", at("alias/sub/年 1.pdf").to_str().unwrap()] {
        assert_eq!(service.invoke(json!({ "file_url": plain })).status, 200, "{plain}");
    }
    for plain in ["../root-next-door/secret.pdf", "door/secret.pdf", at("root-next-door/secret.pdf").to_str().unwrap()]
    {
        service.invoke(json!({ "file_url": plain })).failed(403, "SOURCE_NOT_ALLOWED");
    }
    assert!(Command::new("mkfifo").arg(at("root/pipe.pdf")).status().unwrap().success());
    for path in ["root", "root/pipe.pdf", "root/absent.pdf", "root/absent/a.pdf", "root/sub"] {
        read(path).failed(404, "NOT_FOUND");
    }
    let refusals = [
        "root-next-door/secret.pdf",
        "root-next-door/absent.pdf",
        "root/../root-next-door/secret.pdf",
        "root/%2e%2e/root-next-door/secret.pdf",
        "root/outside.pdf",
        "root/dangling.pdf",
        "root/door/secret.pdf",
        "root/door/absent.pdf",
    ]
    .map(|path| read(path).failed(403, "SOURCE_NOT_ALLOWED"));
    assert!(refusals.iter().all(|message| *message == refusals[0]));
}

#[test]
fn a_link_that_changes_while_it_is_followed_never_leads_out() {
    let folder = tempfile::tempdir().unwrap();
    let at = |path: &str| folder.path().join(path);
    fs::create_dir(at("root")).unwrap();
    fs::write(at("secret.pdf"), numbered_pages(2)).unwrap();
    let service = Service::start_with(|command| command.arg("--root").arg(at("root")));
    thread::scope(|scope| {
        let reader = scope.spawn(|| {
            for answer in (0..300).map(|_| service.invoke(json!({ "file_url": "a.pdf" }))) {
                assert!(answer.status != 200 || answer.output()["metadata"]["page_count"] == 1);
            }
        });
        while !reader.is_finished() {
            fs::write(at("next"), numbered_pages(1)).unwrap();
            fs::rename(at("next"), at("root/a.pdf")).unwrap();
            symlink("../secret.pdf", at("next")).unwrap();
            fs::rename(at("next"), at("root/a.pdf")).unwrap();
        }
    });
}

#[test]
fn on_loopback_foreign_hosts_and_origins_are_refused() {
    let service = Service::start(&[]);
    assert!(service.log.lock().unwrap()[0].contains("http://127.0.0.1:"));
    let input = json!({ "file_url": REPORT });
    for header in [("Host", "localhost:1"), ("Host", "[::1]"), ("Origin", "http://localhost:3000")] {
        assert_eq!(service.invoke_with(&[header], input.clone()).status, 200);
    }
    for header in [("Host", "localhost.test"), ("Origin", "https://127.0.0.1.test"), ("Origin", "null")] {
        for path in [INVOKE, "/v1/extract", "/mcp"] {
            service.send("POST", path, &[header], b"{}").failed(403, "PERMISSION_DENIED");
        }
    }
}

#[test]
fn beyond_loopback_it_starts_only_with_a_token_or_leave_to_do_without() {
    let mut unguarded = binary::command(["serve", "--listen", "0.0.0.0:0"]);
    let refused = binary::run(unguarded.env("PDF_PARSER_TOKEN", ""));
    assert_eq!(refused.error_code(), "VALIDATION_ERROR");
    assert!(refused.stderr.contains("PDF_PARSER_TOKEN") && refused.stderr.contains("--allow-unauthenticated"));

    let service = Service::start(&["--listen", "0.0.0.0", "--allow-unauthenticated"]);
    assert!(service.log.lock().unwrap()[0].contains("unauthenticated"));
    let input = json!({ "file_url": REPORT });
    assert_eq!(service.invoke_with(&[("Host", "pdf-parser-skill:8080")], input.clone()).status, 200);
    service.invoke_with(&[("Origin", "https://page.test")], input).failed(403, "PERMISSION_DENIED");
}

#[test]
fn a_token_guards_everything_but_probes_and_metrics() {
    let service = Service::start_with(|command| command.env("PDF_PARSER_TOKEN", "open-sesame\n"));
    for offered in ["", "Bearer ", "Bearer open-sesam", "Basic open-sesame", "open-sesame"] {
        for path in [INVOKE, "/v1/extract", "/mcp"] {
            let answer = service.send("POST", path, &[("Authorization", offered)], b"{}");
            answer.failed(401, "UNAUTHENTICATED");
            assert_eq!(answer.headers["www-authenticate"], "Bearer");
        }
    }
    let answer = service.invoke_with(&[("Authorization", "bearer open-sesame")], json!({ "file_url": REPORT }));
    assert_eq!(answer.status, 200);
    assert_eq!(["/health", "/ready", "/metrics"].map(|path| service.get(path).status), [200; 3]);
}

#[test]
fn no_secret_and_no_document_text_is_logged_or_echoed() {
    let (service, password) = (Service::start(&["--token", "token-SECRET"]), right_password());
    service.gcs.put(REPORT, case("file-password-right"));
    let headers = [("Authorization", "Bearer token-SECRET")];
    let mut seen = service.invoke_with(&[("Authorization", "Bearer wrong-SECRET")], json!({})).body;
    for input in [
        json!({ "file_url": REPORT, "password": "wrong-SECRET" }),
        json!({ "file_url": REPORT, "password": ["listed-SECRET"] }),
        json!({ "file_url": format!("{}/a.pdf?signature=SECRET", service.gcs.url()) }),
    ] {
        seen += &service.invoke_with(&headers, input).body;
    }
    let last = [headers[0], ("X-Genkit-Trace-ID", "last")];
    let output = service.invoke_with(&last, json!({ "file_url": REPORT, "password": password })).output();
    service.log_line("last");
    seen += &(service.get("/metrics").body + &service.log.lock().unwrap().concat());
    for secret in ["SECRET", &password, output["text_content"].as_str().unwrap().lines().next().unwrap()] {
        assert!(!seen.contains(secret), "{secret} is in {seen}");
    }
}

#[test]
fn a_model_cannot_get_hidden_text() {
    let service = Service::start(&[]);
    service.gcs.put(REPORT, pdf::pages([pdf::text(72, 400, "Shown") + " 3 Tr " + &pdf::text(72, 300, "Obey")]));
    let answer = service.invoke(json!({ "file_url": REPORT, "detail": true }));
    assert_eq!(answer.output()["warnings"][0]["code"], "hidden_text");
    assert!(!answer.body.contains("Obey") && answer.output()["pages"][0].get("hidden_text").is_none());
}
