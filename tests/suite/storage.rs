//! Sources: files, and the real storage client against the fake.

use std::io::Write;
use std::os::fd::AsRawFd;
use std::process::Command;
use std::time::Duration;
use std::{fs, thread};

use pdf_parser::internals::{Budget, ByteSource, Deadline};
use pdf_parser::{Error, ErrorCode, Extractor, Resources, Result, Source, Storage};

use crate::support::binary::run;
use crate::support::fake_gcs::{FakeGcs, Fault, Object};
use crate::support::pdf::{pages, text};

const MIB: usize = 1 << 20;
const URL: &str = "gs://docs/report.pdf";
const PATIENCE: Duration = Duration::from_secs(120);

/// Bytes that differ from place to place, so that a read of the wrong range shows.
fn pattern(length: usize) -> Vec<u8> {
    (0..length as u32).map(|index| (index.wrapping_mul(2_654_435_761) >> 24) as u8).collect()
}

struct Setup {
    gcs: FakeGcs,
    storage: Storage,
    budget: Budget,
}

impl Setup {
    fn with(object: impl Into<Object>) -> Self {
        let gcs = FakeGcs::start();
        gcs.put(URL, object);
        let extractor =
            Extractor::new(Resources::default().with_threads(1).with_memory(96 * MIB).with_timeout(PATIENCE)).unwrap();
        Self { storage: Storage::emulated(&gcs.url()), gcs, budget: extractor.budget().clone() }
    }

    fn open_until(&self, url: &str, deadline: &Deadline) -> Result<Box<dyn ByteSource>> {
        self.storage.open(&Source::parse(url)?, &self.budget, deadline)
    }

    fn open(&self, url: &str) -> Box<dyn ByteSource> {
        self.open_until(url, &Deadline::after(PATIENCE)).unwrap()
    }

    fn failure(&self, url: &str) -> Error {
        self.open_until(url, &Deadline::after(PATIENCE)).err().expect("it fails")
    }

    fn read_all(&self, url: &str) -> Vec<u8> {
        let source = self.open(url);
        source.read(0..source.size()).unwrap().into()
    }
}

#[test]
fn a_mebibyte_takes_one_request() {
    let setup = Setup::with(pattern(MIB));
    assert!(setup.read_all(URL) == pattern(MIB));
    assert_eq!(setup.gcs.take_log().0.len(), 1);
    assert_eq!(setup.storage.bytes_fetched(), MIB as u64);
}

#[test]
fn ranges_past_four_gibibytes_are_read_in_one_round_trip() {
    let offsets = [7, 3 << 30, (4 << 30) + 9];
    let pieces = offsets.map(|offset: u64| (offset, offset.to_be_bytes().to_vec()));
    let setup = Setup::with(Object::sparse(5 << 30, pieces.to_vec()));
    setup.gcs.set_latency(Duration::from_millis(500));
    let read = setup.open(URL).read_many(&offsets.map(|offset| offset..offset + 8)).unwrap();
    assert_eq!(read, pieces.map(|(_, bytes)| bytes));
    let log = setup.gcs.take_log();
    assert_eq!((log.round_trips(), log.bytes()), (2, MIB + 24));
}

#[test]
fn names_are_literal() {
    let setup = Setup::with("");
    for name in ["a b+c.pdf", "50%25 #1?x=y&z.pdf", "年报/2024 年.pdf", "[draft]*~'.pdf"] {
        setup.gcs.put(&format!("gs://docs/{name}"), name);
        assert_eq!(setup.read_all(&format!("gs://docs/{name}")), name.as_bytes());
    }
}

#[test]
fn a_name_is_never_taken_for_a_similar_one() {
    let setup = Setup::with("secret");
    for url in ["gs://docs//report.pdf", "gs://docs/report.pdf/", "gs://docs/a/../report.pdf", "gs://docs"] {
        assert_eq!(setup.failure(url).code(), ErrorCode::ValidationError, "{url}");
    }
    assert!(setup.gcs.take_log().0.is_empty());
}

#[test]
fn denied_is_told_from_missing() {
    let setup = Setup::with("x");
    assert_eq!(setup.failure("gs://docs/other.pdf").code(), ErrorCode::NotFound);
    for status in [401, 403] {
        setup.gcs.set_faults(move |_| Some(Fault::Status(status)));
        assert_eq!(setup.failure(URL).code(), ErrorCode::PermissionDenied);
    }
    assert_eq!(setup.gcs.take_log().0.len(), 3, "none is retried");
}

#[test]
fn an_overwritten_or_deleted_object_is_never_mixed_in() {
    let setup = Setup::with(pattern(2 * MIB));
    let source = setup.open(URL);
    setup.gcs.put(URL, vec![1; 2 * MIB]);
    assert_eq!(source.read(0..10).unwrap_err().code(), ErrorCode::SourceChanged);
    setup.gcs.delete(URL);
    assert_eq!(source.read(0..10).unwrap_err().code(), ErrorCode::SourceChanged);
}

#[test]
fn an_object_overwritten_while_its_body_is_resumed_is_never_mixed_in() {
    let setup = Setup::with(pattern(MIB));
    let mut faults = [Fault::CutBody, Fault::Replace(vec![1; MIB].into())].into_iter();
    setup.gcs.set_faults(move |_| faults.next());
    assert!(setup.failure(URL).code().is_retryable());
}

#[test]
fn passing_faults_are_retried() {
    let setup = Setup::with(pattern(MIB));
    let mut faults = [Fault::Status(429), Fault::Status(503), Fault::CutBody].into_iter();
    setup.gcs.set_faults(move |_| faults.next());
    assert!(setup.read_all(URL) == pattern(MIB));
    assert_eq!(setup.gcs.take_log().bytes(), MIB, "a cut body is resumed");
}

#[test]
fn retries_end_at_the_deadline() {
    let setup = Setup::with("x");
    setup.gcs.set_faults(|_| Some(Fault::Status(503)));
    let error = setup.open_until(URL, &Deadline::after(Duration::from_millis(300))).err().unwrap();
    assert_eq!(error.code(), ErrorCode::Timeout);
}

#[test]
fn cancelling_ends_a_stalled_request() {
    let setup = Setup::with("x");
    let deadline = Deadline::after(PATIENCE);
    let canceller = deadline.clone();
    setup.gcs.set_faults(move |_| {
        canceller.cancel();
        Some(Fault::Delay(PATIENCE))
    });
    assert!(setup.open_until(URL, &deadline).err().unwrap().message().contains("cancelled"));
}

#[test]
fn gzip_encoded_objects_are_read_decompressed() {
    for length in [100, 3 * MIB] {
        let bytes = pattern(length);
        for object in [Object::transcoded(&bytes), Object::gzipped(&bytes)] {
            assert!(Setup::with(object).read_all(URL) == bytes);
        }
    }
}

#[test]
fn a_gzip_bomb_stays_within_the_budget() {
    let setup = Setup::with(Object::gzipped(&vec![0; 100 * MIB]));
    assert_eq!(setup.failure(URL).code(), ErrorCode::LimitExceeded);
    assert_eq!(setup.budget.in_use(), 0);
}

#[test]
fn a_false_gzip_label_is_named() {
    let setup = Setup::with(Object::from("%PDF-1.7 and so on").with_header("Content-Encoding", "gzip"));
    assert!(setup.failure(URL).message().contains("not valid gzip"));
}

#[test]
fn an_empty_object_is_an_empty_document() {
    assert_eq!(Setup::with("").open(URL).size(), 0);
}

#[test]
fn a_chinese_file_name_in_a_header_is_harmless() {
    let object = Object::from("x").with_header("Content-Disposition", "attachment; filename=年报.pdf");
    assert_eq!(Setup::with(object.with_header("x-goog-meta-title", "年报")).read_all(URL), b"x");
}

/// `extract` with credentials, where the fake is both the storage service and the metadata server.
fn signed_extract(gcs: &FakeGcs) -> Command {
    gcs.put(URL, pages([text(72, 700, "Signed")]));
    let host = gcs.url().replace("http://", "");
    let mut command = gcs.command(["extract", URL]);
    command.env("GOOGLE_BASE_URL", gcs.url()).env("GCE_METADATA_HOST", &host).env("GCE_METADATA_IP", &host);
    command.env("STORAGE_EMULATOR_HOST", "");
    command
}

#[test]
fn workload_identity_signs_requests_but_never_those_to_an_emulator() {
    let gcs = FakeGcs::start();
    let token = r#"{"access_token": "abc", "expires_in": 3600}"#;
    gcs.put("gs://computeMetadata/v1/instance/service-accounts/default/token", token);
    let sent = || gcs.take_log().0.pop().unwrap().authorization;
    run(signed_extract(&gcs).env("SERVICE_ACCOUNT", "genkit-sa")).exited(0);
    assert_eq!(sent().as_deref(), Some("Bearer abc"));
    run(signed_extract(&gcs).env("STORAGE_EMULATOR_HOST", gcs.url())).exited(0);
    assert_eq!(sent(), None);
}

#[test]
fn missing_and_unsupported_credentials_are_named() {
    let gcs = FakeGcs::start();
    assert!(run(&mut signed_extract(&gcs)).exited(1).stderr.contains("no access token"));

    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, r#"{"type": "external_account"}"#).unwrap();
    let refused = run(signed_extract(&gcs).env("GOOGLE_APPLICATION_CREDENTIALS", file.path()));
    assert!(refused.exited(1).stderr.contains("external_account credential files are not supported"));
}

#[test]
fn a_large_file_is_read_by_range_until_it_changes() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let bytes = pattern(3 * MIB);
    fs::write(&file, &bytes).unwrap();
    let source = Setup::with("").open(file.path().to_str().unwrap());
    assert!(source.tail().len() < MIB && bytes.ends_with(&source.tail()));
    assert_eq!(source.read(5..50).unwrap(), bytes[5..50]);
    assert_eq!(source.read(0..u64::MAX).unwrap_err().code(), ErrorCode::CorruptPdf);
    file.as_file().set_len(20).unwrap();
    assert_eq!(source.read(40..90).unwrap(), bytes[40..90], "what was read ahead is of the file as it was opened");
    assert_eq!(source.read(50_000..50_050).unwrap_err().code(), ErrorCode::SourceChanged);
}

#[test]
fn reads_of_any_length_and_order_give_the_bytes_of_the_file() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let bytes = pattern(MIB + 200_000);
    fs::write(&file, &bytes).unwrap();
    let source = Setup::with("").open(file.path().to_str().unwrap());
    for step in 0..2000 {
        let start = step * 7919 % bytes.len();
        let end = bytes.len().min(start + step * 104_729 % 40_000);
        assert!(source.read(start as u64..end as u64).unwrap() == bytes[start..end], "{start}..{end}");
    }
}

#[test]
fn a_pipe_of_any_length_is_read_to_its_end() {
    for length in [10, MIB, 3 * MIB + 1] {
        let (reader, mut writer) = std::io::pipe().unwrap();
        thread::spawn(move || writer.write_all(&pattern(length)));
        assert!(Setup::with("").read_all(&format!("/dev/fd/{}", reader.as_raw_fd())) == pattern(length));
    }
}
