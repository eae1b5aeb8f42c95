//! The subcommands that serve the skill or describe it.

use std::process::ExitCode;

use crate::Result;

/// `serve`, `mcp`, `invoke` and `schema`.
#[derive(clap::Subcommand)]
pub enum Command {}

impl Command {
    pub fn run(self) -> Result<ExitCode> {
        match self {}
    }
}
