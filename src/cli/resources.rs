//! The settings of every command that extracts.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use bytesize::ByteSize;

use super::progress;
use crate::Result;
use crate::extract::{Extractor, Resources};
use crate::ocr::Ocr;

// `--threads`, `--memory`, `--timeout` and `--models`.
#[derive(Debug, Clone, clap::Args)]
#[command(next_help_heading = "Resources")]
pub struct ResourceArgs {
    /// Pages to work on at once [default: the cores that the container allows]
    #[arg(long, env = "PDF_PARSER_THREADS", value_name = "N")]
    threads: Option<NonZeroUsize>,

    /// Bound on the peak resident size of the process, such as 512MiB [default: from the container's limit]
    #[arg(long, env = "PDF_PARSER_MEMORY", value_name = "SIZE", value_parser = parse_size)]
    memory: Option<usize>,

    /// Time allowed for each document, such as 90s or 5m [default: 120s, and outside the service as long as OCR takes]
    #[arg(long, env = "PDF_PARSER_TIMEOUT", value_name = "TIME", value_parser = parse_duration)]
    timeout: Option<Duration>,

    #[command(flatten)]
    models: ModelArgs,
}

#[derive(Debug, Clone, clap::Args)]
pub(super) struct ModelArgs {
    /// The folder of the OCR models [default: $XDG_CACHE_HOME/pdf-parser/models]
    #[arg(long, env = "PDF_PARSER_MODELS", value_name = "DIR")]
    models: Option<PathBuf>,
}

impl ModelArgs {
    pub fn folder(&self) -> Option<PathBuf> {
        self.models.clone().or_else(crate::ocr::default_folder)
    }
}

impl ResourceArgs {
    /// The settings, with what the container allows in place of those not given.
    pub fn resources(&self) -> Resources {
        let allowed = Resources::default();
        Resources {
            threads: self.threads.map_or(allowed.threads, NonZeroUsize::get),
            memory: self.memory.unwrap_or(allowed.memory),
            timeout: self.timeout.unwrap_or(allowed.timeout),
            timeout_includes_ocr: self.timeout.is_some(),
            models: self.models.folder(),
        }
    }

    /// [`ResourceArgs::resources`] for a process that has one OCR setting. With it off, OCR gets no memory.
    pub fn resources_for(&self, ocr: Ocr) -> Resources {
        let resources = self.resources();
        Resources { models: resources.models.filter(|_| ocr != Ocr::Off), ..resources }
    }

    /// An extractor that keeps within the settings, and shows its progress through scans on a terminal.
    pub fn extractor(&self, ocr: Ocr) -> Result<Extractor> {
        Extractor::new(self.resources_for(ocr)).map(progress::show_scans)
    }
}

/// Reads `512MiB`, `512Mi`, `2GB` or a number of bytes.
pub(super) fn parse_size(text: &str) -> Result<usize, String> {
    let size = text.trim().parse::<ByteSize>().ok().and_then(|size| usize::try_from(size.as_u64()).ok());
    size.ok_or_else(|| "expected a size such as 512MiB or 2GiB".into())
}

/// Reads `90s`, `5m`, `1h 30m` or a number of seconds.
pub(super) fn parse_duration(text: &str) -> Result<Duration, String> {
    let duration = match text.trim().parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => humantime::parse_duration(text).ok(),
    };
    duration
        .filter(|duration| !duration.is_zero())
        .ok_or_else(|| "expected a time above zero, such as 90s or 5m".into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_read_as_kubernetes_and_people_write_them() {
        for text in ["512MiB", "512Mi", "512 mib", "0.5GiB", "536870912"] {
            assert_eq!(parse_size(text), Ok(512 << 20), "{text}");
        }
        assert!(parse_size("plenty").is_err());
    }

    #[test]
    fn a_bare_time_is_in_seconds() {
        for text in ["90", "90s", "1m 30s"] {
            assert_eq!(parse_duration(text), Ok(Duration::from_secs(90)), "{text}");
        }
        for text in ["0", "-1", "NaN", "soon"] {
            assert!(parse_duration(text).is_err(), "{text}");
        }
    }
}
