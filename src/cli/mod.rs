//! The command line.

mod batch;
mod document;
mod extract;
mod inspect;
mod lookup;
#[cfg(feature = "ocr")]
mod models;
mod progress;
mod resources;
mod service;
mod stderr;
mod stdout;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use self::stderr::tell;
use crate::{Lookup, Result};

/// Extracts text and tables from PDFs on disk or in Google Cloud Storage.
#[derive(Parser)]
#[command(name = "pdf-parser", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

// Building the options of every command would take longer than reading an invoice. Built late, a group of options
// would give its doc comment to the command, so none has one.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Print the text and tables of one PDF
    Extract(extract::ExtractArgs),
    /// Print the headings and table captions of one PDF, with their pages
    Outline(lookup::LookupArgs),
    /// Print the passages of one PDF that best match some words
    Search {
        #[command(flatten)]
        args: lookup::LookupArgs,
        /// The words or numbers to look for
        #[arg(required = true, allow_negative_numbers = true)]
        query: Vec<String>,
    },
    /// Extract every PDF in folders, prefixes or a manifest. Running it again finishes what is left
    Batch(batch::BatchArgs),
    /// Draw what was found on each page as HTML: words, rules, blocks and table cells
    Inspect(inspect::InspectArgs),
    #[command(flatten)]
    Service(service::ServiceCommand),
    /// Install the models that read scans
    #[cfg(feature = "ocr")]
    #[command(subcommand)]
    Models(models::ModelsCommand),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

/// Runs the command that the process was started with.
pub fn run() -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::Extract(args) => args.run(),
        Command::Outline(args) => args.run(Lookup::outline()),
        Command::Search { args, query } => args.run(Lookup::search(query.join(" "))),
        Command::Batch(args) => Ok(args.run()),
        Command::Inspect(args) => args.run(),
        Command::Service(command) => command.run(),
        #[cfg(feature = "ocr")]
        Command::Models(command) => command.run(),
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arguments_are_consistent() {
        Cli::command().debug_assert();
    }

    #[test]
    fn a_command_keeps_its_description_once_its_options_are_built() {
        let descriptions = |cli: &clap::Command| -> Vec<_> {
            cli.get_subcommands().filter(|it| it.get_name() != "help").map(|it| it.get_about().cloned()).collect()
        };
        let mut built = Cli::command();
        built.build();
        assert_eq!(descriptions(&built), descriptions(&Cli::command()));
    }
}
