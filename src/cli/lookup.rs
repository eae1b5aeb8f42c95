//! `pdf-parser outline` and `pdf-parser search`.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::process::ExitCode;

use clap::builder::BoolishValueParser;

use super::document::{PartArgs, source_parser};
use super::resources::ResourceArgs;
use super::stderr::{one_line, tell};
use super::stdout::to_stdout;
use crate::Result;
use crate::lookup::Lookup;
use crate::output::{Extraction, Match, OutlineEntry, OutlineKind};
use crate::source::{Source, io_error};

#[derive(clap::Args)]
pub(super) struct LookupArgs {
    /// A path, a gs://bucket/object URL, or - for standard input
    #[arg(value_parser = source_parser())]
    source: Source,

    /// What to write
    #[arg(long, env = "PDF_PARSER_LOOKUP_FORMAT", default_value = "json", ignore_case = true)]
    format: LookupFormat,

    /// The most characters that the result has as JSON [default: 20000 for an outline, 8000 for a search]
    #[arg(long, env = "PDF_PARSER_MAX_CHARS", value_name = "N")]
    max_chars: Option<NonZeroUsize>,

    /// Fail where the result would be degraded, as by a scanned or damaged page
    #[arg(long, env = "PDF_PARSER_STRICT", value_parser = BoolishValueParser::new())]
    strict: bool,

    #[command(flatten)]
    part: PartArgs,
    #[command(flatten)]
    resources: ResourceArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum LookupFormat {
    /// As the skill gives it
    Json,
    /// For people to read
    Text,
}

impl LookupArgs {
    pub fn run(self, mut lookup: Lookup) -> Result<ExitCode> {
        (lookup.max_chars, lookup.strict) = (self.max_chars.map(NonZeroUsize::get), self.strict);
        let found =
            self.resources.extractor(self.part.selection.ocr)?.look_up(&self.source, &self.part.into(), &lookup)?;
        to_stdout(|out| {
            let written = match self.format {
                LookupFormat::Json => out.write_all(&found.to_json_line()),
                LookupFormat::Text => write_text(&found, out),
            };
            written.map_err(|error| io_error("stdout", &error))
        })
    }
}

fn write_text(found: &Extraction, out: &mut dyn Write) -> io::Result<()> {
    for OutlineEntry { level, title, page, label, kind } in found.outline.iter().flatten() {
        let indent = "  ".repeat(usize::from(*level) - 1);
        let kind = if *kind == OutlineKind::Table { "Table: " } else { "" };
        let label = label.as_ref().map(|label| format!(" [printed {label}]")).unwrap_or_default();
        writeln!(out, "{page:>5}  {indent}{kind}{}", one_line(format_args!("{title}{label}")))?;
    }
    for Match { page, section, text, .. } in found.matches.iter().flatten() {
        let section: String = section.iter().flat_map(|heading| [" > ", heading]).collect();
        writeln!(out, "page {page}{}", one_line(section))?;
        text.lines().try_for_each(|line| writeln!(out, "    {}", one_line(line)))?;
        writeln!(out)?;
    }
    found.warnings.iter().for_each(|warning| tell(format_args!("warning: {warning}")));
    Ok(())
}
