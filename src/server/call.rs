//! Logs and counts each request once, however it ends.

use std::sync::Arc;

use serde_json::{Value, json};

use super::log::{Log, Severity};
use super::metrics::Metrics;
use crate::skill::{Delivery, Input, Reply, Skill, Trace, http_status};
use crate::{Error, ErrorCode, Result};

/// Where calls are recorded.
pub(super) struct Observer {
    pub log: Log,
    pub metrics: Metrics,
}

impl Observer {
    pub fn new(log: Log) -> Self {
        Self { log, metrics: Metrics::new() }
    }

    pub fn call<'a>(&'a self, transport: &'static str, trace: &'a Trace) -> Call<'a> {
        Call { observer: self, transport, trace, source: None, is_recorded: false }
    }
}

/// One request. If it is dropped before it has an outcome, its caller has gone.
pub(super) struct Call<'a> {
    observer: &'a Observer,
    transport: &'static str,
    trace: &'a Trace,
    /// Known once it is allowed: any other URL could hold a secret.
    source: Option<String>,
    is_recorded: bool,
}

impl Call<'_> {
    /// Runs the skill on `input`, once that has arrived.
    pub async fn invoke(
        mut self,
        skill: &Arc<Skill>,
        input: impl Future<Output = Result<Input>>,
        delivery: Delivery,
    ) -> Result<Reply> {
        let result = async {
            let Input { file_url, arguments } = input.await?;
            let source = skill.access.locate(&file_url)?;
            self.source = Some(format!("{:.1024}", source.to_string()));
            skill.run(source, arguments, delivery).await
        };
        let result = result.await;
        self.finish(result)
    }

    /// Records `result`, and passes it on.
    pub fn finish(mut self, result: Result<Reply>) -> Result<Reply> {
        let summary = match &result {
            Ok(reply) => &reply.output.summary,
            Err(error) => {
                self.fail(error);
                return result;
            }
        };
        self.observer.metrics.count_result(summary);
        let warnings: Vec<_> = summary.warnings.iter().map(|warning| warning.code).collect();
        let fields = json!({ "pages": summary.pages, "warnings": (!warnings.is_empty()).then_some(warnings) });
        self.record(Severity::Info, if summary.degraded { "degraded" } else { "success" }, "extracted", fields);
        result
    }

    pub fn fail(mut self, error: &Error) {
        let code = error.code();
        self.observer.metrics.count_error(code);
        let is_ours = http_status(code) >= 500 && !matches!(code, ErrorCode::Overloaded | ErrorCode::SourceChanged);
        let severity = if is_ours { Severity::Error } else { Severity::Warning };
        self.record(severity, "error", &format!("{:.2048}", error.to_string()), json!({ "error_code": code }));
    }

    fn record(&mut self, severity: Severity, outcome: &'static str, message: &str, mut fields: Value) {
        self.is_recorded = true;
        let duration = self.trace.elapsed();
        self.observer.metrics.count_request(self.transport, outcome, duration);
        fields["outcome"] = outcome.into();
        fields["transport"] = self.transport.into();
        fields["source"] = self.source.take().into();
        fields["duration_ms"] = (duration.as_micros() as f64 / 1000.0).into();
        self.observer.log.write(severity, message, Some(self.trace), fields);
    }
}

impl Drop for Call<'_> {
    fn drop(&mut self) {
        if !self.is_recorded {
            self.record(Severity::Info, "cancelled", "the caller has gone, so the work was stopped", json!({}));
        }
    }
}
