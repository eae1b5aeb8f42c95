//! `pdf-parser models`.

use std::io::{self, IsTerminal};
use std::process::ExitCode;

use indicatif::{ProgressBar, ProgressFinish};

use super::progress::style;
use super::resources::ModelArgs;
use super::stderr::tell;
use crate::{ErrorCode, Result, ocr};

#[derive(clap::Subcommand)]
pub(super) enum ModelsCommand {
    /// Download the two OCR models (30 MiB), which turns OCR on
    Pull {
        #[command(flatten)]
        models: ModelArgs,
        /// Where to get det/PP-OCRv6_det_small.onnx and rec/PP-OCRv6_rec_small.onnx, such as a mirror of your own
        #[arg(long, env = "PDF_PARSER_MODELS_URL", value_name = "URL", default_value = ocr::HUB)]
        url: String,
    },
}

impl ModelsCommand {
    pub fn run(self) -> Result<ExitCode> {
        let Self::Pull { models, url } = self;
        let homeless =
            || ErrorCode::ValidationError.because("there is no home folder to keep the models in; give --models");
        let folder = models.folder().ok_or_else(homeless)?;
        let bar = ProgressBar::no_length().with_style(style("{msg} {wide_bar} {bytes}/{total_bytes}, {eta} left"));
        let bar = bar.with_finish(ProgressFinish::AndClear);
        ocr::pull(&url, &folder, &mut |name, bytes, size| {
            if bar.message() != name {
                bar.reset();
                bar.set_length(size);
                bar.set_message(name.to_owned());
                if !io::stderr().is_terminal() {
                    tell(format_args!("downloading {name}, {}", bytesize::ByteSize(size)));
                }
            }
            bar.set_position(bytes);
        })?;
        drop(bar);
        tell(format_args!("the OCR models are in {}", folder.display()));
        Ok(ExitCode::SUCCESS)
    }
}
