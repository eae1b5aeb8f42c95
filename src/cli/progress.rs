//! Shows how a backfill or a long scan is going, and turns signals into a clean stop.

use std::io::{self, IsTerminal};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use super::stderr::tell;
use crate::batch::{RunEnding, RunObserver, Stock, Totals};
use crate::extract::Extractor;
use crate::{Error, ErrorCode, Result};

/// `EX_TEMPFAIL`: running the same command again could help.
pub(super) const TRY_AGAIN: u8 = 75;

const BETWEEN_FRAMES: Duration = Duration::from_millis(100);
const BETWEEN_LOG_LINES: Duration = Duration::from_secs(10);
const WHILE_COUNTING: &str = "{spinner} {human_pos} documents, {msg}";
const ONCE_COUNTED: &str = "{wide_bar} {human_pos}/{human_len} documents, {msg}, {eta} left";
const READING_SCANS: &str = "{wide_bar} page {pos}/{len}, reading scans, {eta} left";

pub(super) struct Progress {
    /// Present on a terminal.
    bar: Option<ProgressBar>,
    started: Instant,
    shown: Instant,
    signalled: Arc<AtomicBool>,
    /// Set while there is nothing to save, and after a first signal, so that the next one ends the process.
    exit_on_signal: Arc<AtomicBool>,
}

impl Progress {
    pub fn start() -> Result<Self> {
        let (signalled, exit_on_signal) = (Arc::new(AtomicBool::new(false)), Arc::new(AtomicBool::new(true)));
        for signal in [SIGINT, SIGTERM] {
            flag::register_conditional_shutdown(signal, TRY_AGAIN.into(), exit_on_signal.clone())
                .and_then(|_| flag::register(signal, signalled.clone()))
                .map_err(|error| ErrorCode::Internal.because(format!("signals cannot be handled: {error}")))?;
        }
        let bar = || ProgressBar::no_length().with_style(style(WHILE_COUNTING)).with_finish(ProgressFinish::AndClear);
        let now = Instant::now();
        Ok(Self { bar: io::stderr().is_terminal().then(bar), started: now, shown: now, signalled, exit_on_signal })
    }

    pub fn finish(self, ending: &RunEnding) {
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
        let word = if ending.stopped_by.is_some() { "stopped" } else { "finished" };
        let stock = ending.stock.as_ref();
        tell(format_args!(
            "{word}: {}{}",
            self.describe(&ending.totals),
            stock.map(describe_stock).unwrap_or_default()
        ));
        if let Some(report) = stock.and_then(|stock| stock.report.as_ref()) {
            tell(format_args!("failed and degraded documents are listed in {report}"));
        }
        if stock.is_some_and(|stock| stock.older > 0) {
            tell("to redo the results of an older version, add --upgrade");
        }
        if ending.totals.retryable > 0 {
            tell(format_args!("{} of the failures may pass on another run", ending.totals.retryable));
        }
    }

    fn pages_a_second(&self, totals: &Totals) -> f64 {
        totals.pages as f64 / self.started.elapsed().as_secs_f64().max(0.001)
    }

    fn describe(&self, totals: &Totals) -> String {
        let Totals { extracted, skipped, failed, pages, .. } = totals;
        let (seconds, rate) = (self.started.elapsed().as_secs_f64(), self.pages_a_second(totals));
        format!(
            "{extracted} extracted, {skipped} up to date, {failed} failed; \
             {pages} pages in {seconds:.1} s, {rate:.0} a second"
        )
    }

    fn draw(&self, bar: &ProgressBar, totals: &Totals) {
        if let (None, Some(expected)) = (bar.length(), totals.expected) {
            bar.set_length(expected);
            bar.set_style(style(ONCE_COUNTED));
        }
        bar.set_position(totals.extracted + totals.skipped + totals.failed);
        if totals.extracted == 0 {
            // Skipping is so quick that it would spoil the estimate.
            bar.reset_eta();
        }
        bar.set_message(format!(
            "{} failed, {:.0} pages/s{}",
            totals.failed,
            self.pages_a_second(totals),
            scans(totals)
        ));
        bar.tick();
    }
}

/// The results of all runs so far, since a rerun that did nothing may still leave some that need attention.
fn describe_stock(&Stock { results, degraded, older, with_other_options, .. }: &Stock) -> String {
    let mut text = format!("; results in all: {results}, with {degraded} degraded");
    for (count, kind) in [(older, "from an older version"), (with_other_options, "made with other options")] {
        if count > 0 {
            text += &format!(", {count} {kind}");
        }
    }
    text
}

/// A long scan may be the only document in progress for minutes.
fn scans(totals: &Totals) -> String {
    if totals.scans > 0 { format!(", {} pages read by OCR", totals.scans) } else { String::new() }
}

/// Has `extractor` draw a bar once it meets a scan. The bar goes when the extractor does.
pub(super) fn show_scans(extractor: Extractor) -> Extractor {
    let bar = OnceLock::new();
    extractor.with_scan_observer(move |done, pages| {
        let new =
            || ProgressBar::new(pages as u64).with_style(style(READING_SCANS)).with_finish(ProgressFinish::AndClear);
        let bar = bar.get_or_init(new);
        // The last page takes the bar away before the rest of the result is printed.
        if done < pages { bar.set_position(done as u64) } else { bar.finish_and_clear() }
    })
}

pub(super) fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).expect("the template is valid")
}

impl RunObserver for Progress {
    fn wants_total(&self) -> bool {
        self.bar.is_some()
    }

    fn progress(&mut self, totals: &Totals) -> bool {
        if self.shown.elapsed() >= if self.bar.is_some() { BETWEEN_FRAMES } else { BETWEEN_LOG_LINES } {
            self.shown = Instant::now();
            match &self.bar {
                Some(bar) => self.draw(bar, totals),
                None => tell(format_args!("progress: {}{}", self.describe(totals), scans(totals))),
            }
        }
        let signalled = self.signalled.load(Ordering::Relaxed);
        self.exit_on_signal.store(signalled, Ordering::Relaxed);
        !signalled
    }

    fn failed(&mut self, source: &str, error: &Error) {
        let line = || tell(format_args!("failed: {source}: {error}"));
        self.bar.as_ref().map_or_else(line, |bar| bar.suspend(line));
    }
}
