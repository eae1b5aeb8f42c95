//! `pdf-parser extract`.

use std::process::ExitCode;

use super::document::{OutputArgs, SelectionArgs, source_parser};
use super::resources::ResourceArgs;
use super::stdout::to_stdout;
use super::tell;
use crate::Result;
use crate::output::{Format, Options};
use crate::source::Source;

#[derive(clap::Args)]
pub(super) struct ExtractArgs {
    /// A path, a gs://bucket/object URL, or - for standard input
    #[arg(value_parser = source_parser())]
    source: Source,
    #[command(flatten)]
    selection: SelectionArgs,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    resources: ResourceArgs,
}

impl ExtractArgs {
    pub fn run(self) -> Result<ExitCode> {
        let extractor = self.resources.extractor()?;
        let options = Options::from(self.output);
        let warnings_in_result = options.format == Format::Json;
        to_stdout(|out| {
            let summary = extractor.write(&self.source, &self.selection.into(), options, out)?;
            if !warnings_in_result {
                summary.warnings.iter().for_each(|warning| tell(format_args!("warning: {warning}")));
            }
            Ok(())
        })
    }
}
