//! `pdf-parser inspect`.

use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::document::{PartArgs, source_parser};
use super::resources::ResourceArgs;
use super::stdout::to_stdout;
use crate::Result;
use crate::output::Inspector;
use crate::source::{Source, io_error};

#[derive(clap::Args)]
pub(super) struct InspectArgs {
    /// A path, a gs://bucket/object URL, or - for standard input
    #[arg(value_parser = source_parser())]
    source: Source,
    /// The HTML file to write [default: standard output]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    part: PartArgs,
    #[command(flatten)]
    resources: ResourceArgs,
}

impl InspectArgs {
    pub fn run(self) -> Result<ExitCode> {
        let extractor = self.resources.extractor(self.part.selection.ocr)?;
        let draw = |out: &mut dyn Write| {
            extractor.run(&self.source, &self.part.into(), &extractor.deadline(), &mut Inspector::new(out))
        };
        match self.out {
            Some(path) => write_whole(&path, draw).map(|()| ExitCode::SUCCESS),
            None => to_stdout(draw),
        }
    }
}

/// Leaves `path` as it was unless `write` succeeds.
fn write_whole(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let failed = |error| io_error(path.display(), &error);
    let mut draft = BufWriter::new(tempfile::spooled_tempfile(1 << 20));
    write(&mut draft)?;
    let mut draft = draft.into_inner().map_err(|error| failed(error.into_error()))?;
    draft.rewind().map_err(failed)?;
    File::create(path).and_then(|mut file| io::copy(&mut draft, &mut file)).map_err(failed)?;
    Ok(())
}
