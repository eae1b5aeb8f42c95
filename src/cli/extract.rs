//! `pdf-parser extract`.

use std::num::NonZeroUsize;
use std::process::ExitCode;

use super::document::{OutputArgs, PartArgs, source_parser};
use super::resources::ResourceArgs;
use super::stderr::tell;
use super::stdout::to_stdout;
use crate::Result;
use crate::output::{Format, Options};
use crate::source::Source;

#[derive(clap::Args)]
pub(super) struct ExtractArgs {
    /// A path, a gs://bucket/object URL, or - for standard input
    #[arg(value_parser = source_parser())]
    source: Source,
    #[command(flatten)]
    part: PartArgs,
    #[command(flatten)]
    output: OutputArgs,
    /// End the result at the last page that keeps it within this many characters
    #[arg(long, env = "PDF_PARSER_MAX_CHARS", value_name = "N")]
    max_chars: Option<NonZeroUsize>,
    #[command(flatten)]
    resources: ResourceArgs,
}

impl ExtractArgs {
    pub fn run(self) -> Result<ExitCode> {
        let extractor = self.resources.extractor(self.part.selection.ocr)?;
        let options = Options { max_chars: self.max_chars.map(NonZeroUsize::get), ..self.output.into() };
        let warnings_in_result = options.format == Format::Json;
        to_stdout(|out| {
            let summary = extractor.write(&self.source, &self.part.into(), options, out)?;
            if !warnings_in_result {
                summary.warnings.iter().for_each(|warning| tell(format_args!("warning: {warning}")));
                summary
                    .next_page_range
                    .iter()
                    .for_each(|[start, _]| tell(format_args!("the rest begins at page {}", start + 1)));
            }
            Ok(())
        })
    }
}
