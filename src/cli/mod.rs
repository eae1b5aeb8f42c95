//! The command line.

mod document;
mod extract;
mod inspect;
pub mod resources;
pub mod service;
mod stdout;

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::Result;

/// Extracts text and tables from PDFs on disk or in Google Cloud Storage.
#[derive(Parser)]
#[command(name = "pdf-parser", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Print the text and tables of one PDF
    Extract(extract::ExtractArgs),
    /// Draw what was found on each page as HTML: words, rules, blocks and table cells
    Inspect(inspect::InspectArgs),
    #[command(flatten)]
    Service(service::Command),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

/// Runs the command that the process was started with.
pub fn run() -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::Extract(args) => args.run(),
        Command::Inspect(args) => args.run(),
        Command::Service(command) => command.run(),
        Command::Completions { shell } => print_completions(shell),
    };
    outcome.unwrap_or_else(|error| {
        tell(format_args!("error: {error}"));
        ExitCode::FAILURE
    })
}

fn print_completions(shell: clap_complete::Shell) -> Result<ExitCode> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "pdf-parser", &mut script);
    stdout::to_stdout(|out| out.write_all(&script).map_err(|error| crate::source::io_error("stdout", &error)))
}

/// Writes one line to stderr. Control characters in a file's name can neither add a line nor steer the terminal.
fn tell(message: impl Display) {
    let mut line = String::new();
    for c in message.to_string().chars() {
        if c.is_control() { line.extend(c.escape_default()) } else { line.push(c) }
    }
    line.push('\n');
    // With stderr closed there is nobody left to tell.
    let _ = io::stderr().write_all(line.as_bytes());
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arguments_are_consistent() {
        Cli::command().debug_assert();
    }
}
