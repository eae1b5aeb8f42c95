//! What the ledger says of one document.

use serde::{Deserialize, Serialize};

use crate::ErrorCode;
use crate::output::{Summary, WarningCode};

/// A degraded document's warnings are cut to this many characters. Its result has them all.
const LONGEST_MESSAGE: usize = 500;

/// Ordered by name, and then from oldest to newest.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(in crate::batch) struct LedgerEntry {
    pub name: String,
    /// The number of the run that wrote it.
    pub run: u64,
    pub source: String,
    pub outcome: Verdict,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(in crate::batch) enum Verdict {
    Done(Done),
    /// Done before the options changed, and not redone since.
    OtherOptions(Done),
    Failed {
        code: ErrorCode,
        message: String,
        /// Whether it was seen to that no result is left under the name.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        cleared: bool,
    },
}

impl Verdict {
    pub fn result(&self) -> Option<&Done> {
        match self {
            Self::Done(done) | Self::OtherOptions(done) => Some(done),
            Self::Failed { .. } => None,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(in crate::batch) struct Done {
    /// Of the source, from before it was read.
    pub version: String,
    /// Of the result, so that one which was cut short or replaced is noticed.
    pub size: u64,
    /// The version of this program. 0.1.0 left it out.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    parser: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub degraded: Option<Degraded>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(in crate::batch) struct Degraded {
    /// Warning codes, joined by commas.
    pub codes: String,
    pub message: String,
    #[serde(default)]
    means: Means,
}

/// What a run has, of the things that a document can be degraded for want of.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(in crate::batch) struct Means {
    pub memory: usize,
    pub ocr: bool,
}

impl Done {
    pub fn new(version: String, size: u64, summary: &Summary, means: Means) -> Self {
        let degraded = summary.degraded.then(|| {
            let warnings = summary.warnings.iter().filter(|warning| warning.code.degrades());
            let (mut codes, messages): (Vec<_>, Vec<_>) =
                warnings.map(|warning| (warning.code.to_string(), warning.to_string())).unzip();
            codes.dedup();
            let message = messages.join("; ").chars().take(LONGEST_MESSAGE).collect();
            Degraded { codes: codes.join(","), message, means }
        });
        Self { version, size, parser: env!("CARGO_PKG_VERSION").into(), degraded }
    }

    /// Whether an earlier release of this program made it.
    pub fn is_older(&self) -> bool {
        let numbers = |version| str::split(version, ['.', '-']).take(3).map(|number| number.parse::<u64>().ok());
        numbers(&self.parser).lt(numbers(env!("CARGO_PKG_VERSION")))
    }

    /// Whether a run that has `means` might read what this one could not.
    pub fn could_gain_from(&self, means: Means) -> bool {
        let Some(Degraded { codes, message, means: before }) = &self.degraded else { return false };
        let has = |code: WarningCode| codes.split(',').any(|listed| listed == code.to_string());
        let wants_ocr = || has(WarningCode::NeedsOcr) || has(WarningCode::UnmappedText);
        // A message that was cut may have lost its advice.
        let may_want_memory = || has(WarningCode::LimitReached) && message.chars().count() == LONGEST_MESSAGE;
        let has_memory_for_more = means.memory > before.memory && (message.contains("--memory") || may_want_memory());
        match (before.ocr, means.ocr) {
            // What OCR read would be lost.
            (true, false) => false,
            (false, true) => has_memory_for_more || wants_ocr(),
            _ => has_memory_for_more,
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn done(parser: &str, degraded: Value) -> Done {
        serde_json::from_value(json!({"version": "", "size": 0, "parser": parser, "degraded": degraded})).unwrap()
    }

    #[test]
    fn versions_are_compared_by_number() {
        for (parser, is_older) in [("", true), ("0.1.19", true), (env!("CARGO_PKG_VERSION"), false), ("0.100.0", false)]
        {
            assert_eq!(done(parser, Value::Null).is_older(), is_older, "{parser}");
        }
    }

    #[test]
    fn only_what_was_lacking_can_help() {
        let helps = |codes: &str, message: &str, had_ocr: bool| {
            let done = done("", json!({"codes": codes, "message": message, "means": {"memory": 2, "ocr": had_ocr}}));
            [(2, false), (3, false), (2, true)].map(|(memory, ocr)| done.could_gain_from(Means { memory, ocr }))
        };
        assert_eq!(helps("limit_reached", "working memory; raise --memory", false), [false, true, false]);
        assert_eq!(helps("limit_reached", &"1, 3".repeat(LONGEST_MESSAGE / 4), false), [false, true, false]);
        assert_eq!(helps("limit_reached", "the limit of 32 nested forms", false), [false; 3]);
        assert_eq!(helps("needs_ocr,page_damaged", "", false), [false, false, true]);
        assert_eq!(helps("needs_ocr", "", true), [false; 3]);
        assert_eq!(helps("limit_reached", "raise --memory", true), [false; 3]);
    }
}
