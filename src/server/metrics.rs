//! Metrics for Prometheus. Every label has a small, fixed set of values.

use std::time::Duration;

use prometheus_client::metrics::counter::{ConstCounter, Counter};
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::ConstGauge;
use prometheus_client::metrics::histogram::Histogram;
use prometheus_client::registry::Registry;

use crate::ErrorCode;
use crate::output::Summary;
use crate::skill::Skill;

pub(super) const MEDIA_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

const SECONDS: [f64; 16] = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1., 2.5, 5., 10., 30., 60., 120.];

type CountsByCode = Family<[(&'static str, String); 1], Counter>;

/// What has happened so far.
pub(super) struct Metrics {
    durations: Family<[(&'static str, &'static str); 2], Histogram>,
    errors: CountsByCode,
    warnings: CountsByCode,
    pages: Counter,
}

impl Metrics {
    pub fn new() -> Self {
        Self {
            durations: Family::new_with_constructor(|| Histogram::new(SECONDS)),
            errors: Family::default(),
            warnings: Family::default(),
            pages: Counter::default(),
        }
    }

    pub fn count_request(&self, transport: &'static str, outcome: &'static str, duration: Duration) {
        self.durations.get_or_create(&[("transport", transport), ("outcome", outcome)]).observe(duration.as_secs_f64());
    }

    pub fn count_error(&self, code: ErrorCode) {
        self.errors.get_or_create(&[("code", code.to_string())]).inc();
    }

    pub fn count_result(&self, summary: &Summary) {
        self.pages.inc_by(summary.pages as u64);
        for same_code in summary.warnings.chunk_by(|a, b| a.code == b.code) {
            self.warnings.get_or_create(&[("code", same_code[0].code.to_string())]).inc();
        }
    }

    /// The counts, and the present state of `skill`, as [`MEDIA_TYPE`].
    pub fn render(&self, skill: &Skill) -> String {
        let mut registry = Registry::with_prefix("pdf_parser");
        registry.register("request_duration_seconds", "Time from a request to its result", self.durations.clone());
        registry.register("errors", "Requests that failed", self.errors.clone());
        registry.register("warnings", "Results with a warning", self.warnings.clone());
        registry.register("pages", "Pages returned", self.pages.clone());
        let fetched = ConstCounter::new(skill.extractor.storage().bytes_fetched());
        registry.register("fetched_bytes", "Bytes downloaded from Cloud Storage", fetched);
        for (name, help, value) in [
            ("queue_depth", "Requests that wait for room", skill.queue.depth()),
            ("documents_running", "Documents being extracted", skill.turns.in_use()),
            ("memory_in_use_bytes", "Budget held by uploads, extractions and responses", skill.memory_in_use()),
            ("memory_limit_bytes", "The bound on the whole process", skill.memory),
        ] {
            registry.register(name, help, ConstGauge::new(value as i64));
        }
        let mut text = String::new();
        prometheus_client::encoding::text::encode(&mut text, &registry).expect("writing to a string succeeds");
        text
    }
}
