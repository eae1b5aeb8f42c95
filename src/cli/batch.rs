//! `pdf-parser batch`.

use std::env;
use std::process::ExitCode;

use clap::builder::BoolishValueParser;

use super::document::{OutputArgs, SelectionArgs, source_parser};
use super::progress::{Progress, TRY_AGAIN};
use super::resources::ResourceArgs;
use super::stderr::{one_line, tell};
use super::stdout::to_stdout;
use crate::batch::{Batch, Shard};
use crate::source::{Source, io_error};
use crate::{Error, ErrorCode, Result};

const USAGE_ERROR: u8 = 2;

#[derive(clap::Args)]
pub(super) struct BatchArgs {
    /// Files, folders, gs:// objects or gs:// prefixes. Folders and prefixes are searched for *.pdf, in any case
    #[arg(value_name = "SOURCE", value_parser = source_parser(), required_unless_present = "manifest")]
    sources: Vec<Source>,

    /// A list of documents, one path or URL a line, or a CSV: a file, a gs:// object, or - for standard input
    #[arg(long, env = "PDF_PARSER_MANIFEST", value_name = "FILE", value_parser = source_parser())]
    manifest: Vec<Source>,

    /// The folder or gs:// prefix for the results
    #[arg(long, env = "PDF_PARSER_OUT", value_name = "DEST", value_parser = source_parser())]
    out: Source,

    /// Do part I of N, counted from 0. With N alone, I is JOB_COMPLETION_INDEX or CLOUD_RUN_TASK_INDEX
    #[arg(long, env = "PDF_PARSER_SHARD", value_name = "I/N", value_parser = parse_shard)]
    shard: Option<Shard>,

    /// Redo every result, even one made with other options or from another source
    #[arg(long, env = "PDF_PARSER_OVERWRITE", value_parser = BoolishValueParser::new())]
    overwrite: bool,

    /// Also redo the results that an older version of this program made. Run it again to go on
    #[arg(long, env = "PDF_PARSER_UPGRADE", value_parser = BoolishValueParser::new())]
    upgrade: bool,

    /// List each document that would be done, with its result, and write nothing
    #[arg(long, env = "PDF_PARSER_DRY_RUN", value_parser = BoolishValueParser::new())]
    dry_run: bool,

    #[command(flatten)]
    selection: SelectionArgs,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    resources: ResourceArgs,
}

impl BatchArgs {
    pub fn run(self) -> ExitCode {
        let outcome = self.shard.map_or_else(platform_shard, Ok).and_then(|shard| {
            let batch = Batch {
                sources: self.sources,
                manifests: self.manifest,
                destination: self.out,
                shard,
                overwrite: self.overwrite,
                upgrade: self.upgrade,
                resources: self.resources.resources_for(self.selection.ocr),
                selection: self.selection.into(),
                options: self.output.into(),
            };
            if self.dry_run { dry_run(&batch) } else { run(&batch) }
        });
        outcome.unwrap_or_else(|error| give_up(&error))
    }
}

fn run(batch: &Batch) -> Result<ExitCode> {
    let mut progress = Progress::start()?;
    let ending = batch.run(&mut progress)?;
    progress.finish(&ending);
    Ok(match ending.stopped_by {
        Some(error) => give_up(&error),
        None if ending.totals.retryable > 0 => TRY_AGAIN.into(),
        None if ending.totals.failed > 0 => ExitCode::FAILURE,
        None => ExitCode::SUCCESS,
    })
}

fn dry_run(batch: &Batch) -> Result<ExitCode> {
    to_stdout(|out| {
        let (mut to_do, mut refused) = (0, 0);
        let skipped = batch.dry_run(|source, result| match result {
            Ok(result) => {
                to_do += 1;
                writeln!(out, "{}\t{}", one_line(source), one_line(result)).map_err(|error| io_error("stdout", &error))
            }
            Err(error) => {
                refused += 1;
                tell(format_args!("would fail: {source}: {error}"));
                Ok(())
            }
        })?;
        tell(format_args!("dry run: {to_do} to extract, {skipped} up to date, {refused} would fail"));
        Ok(())
    })
}

fn give_up(error: &Error) -> ExitCode {
    tell(format_args!("error: {error}"));
    match error.code() {
        ErrorCode::ValidationError => USAGE_ERROR.into(),
        code if code.is_retryable() => TRY_AGAIN.into(),
        _ => ExitCode::FAILURE,
    }
}

fn parse_shard(text: &str) -> Result<Shard, String> {
    if text.trim().parse::<u32>().is_err() {
        return text.parse();
    }
    let index = ["JOB_COMPLETION_INDEX", "CLOUD_RUN_TASK_INDEX"].iter().find_map(|name| env::var(name).ok());
    let index = index.ok_or("give I/N, or set JOB_COMPLETION_INDEX or CLOUD_RUN_TASK_INDEX")?;
    format!("{index}/{text}").parse()
}

/// The shard of a process that was given none. Cloud Run tells its tasks their count, and Kubernetes does not.
fn platform_shard() -> Result<Shard> {
    let shard = match (env::var("CLOUD_RUN_TASK_COUNT"), env::var_os("JOB_COMPLETION_INDEX")) {
        (Ok(count), _) => parse_shard(&count).map_err(|problem| format!("CLOUD_RUN_TASK_COUNT: {problem}")),
        (_, Some(_)) => Err("JOB_COMPLETION_INDEX is set, so give --shard N with the Job's completions, or every \
                             pod would do all the work"
            .into()),
        _ => Ok(Shard::WHOLE),
    };
    shard.map_err(|problem| ErrorCode::ValidationError.because(problem))
}
