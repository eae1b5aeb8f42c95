//! The subcommands that serve the skill or describe it.

use std::io::{self, Read};
use std::net::{IpAddr, SocketAddr, ToSocketAddrs};
use std::num::NonZeroUsize;
use std::ops::Range;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use clap::builder::BoolishValueParser;

use super::resources::{ResourceArgs, parse_duration, parse_size};
use super::stdout;
use crate::limits::REQUEST_BYTES;
use crate::ocr::Ocr;
use crate::output::records::bigquery_schema;
use crate::server::{self, Log, Severity};
use crate::skill::{self, Access, Delivery, Input, Skill, Trace, schema};
use crate::source::io_error;
use crate::{ErrorCode, Result};

/// `serve`, `mcp`, `invoke` and `schema`.
#[derive(clap::Subcommand)]
#[command(defer = true)]
pub(super) enum ServiceCommand {
    /// Serve the skill over HTTP and MCP
    Serve {
        #[command(flatten)]
        http: HttpArgs,
        #[command(flatten)]
        service: ServiceArgs,
    },
    /// Serve the skill to one MCP client on stdin and stdout
    Mcp(ServiceArgs),
    /// Run the skill once: its input as JSON on stdin, its envelope on stdout
    Invoke(SkillArgs),
    /// Print a schema of the skill, or that of records
    Schema { name: SchemaName },
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub(super) enum SchemaName {
    /// JSON Schema of the input
    Input,
    /// JSON Schema of the output
    Output,
    /// A tool for the Gemini API
    Gemini,
    /// The HTTP interface
    Openapi,
    /// The descriptor, skill.json
    Skill,
    /// The records of --format jsonl, for bq load
    Bigquery,
}

#[derive(clap::Args)]
#[command(next_help_heading = "HTTP")]
pub(super) struct HttpArgs {
    /// Address to listen on. With no port, it is $PORT or else 8080
    #[arg(long, env = "PDF_PARSER_LISTEN", value_name = "HOST[:PORT]", default_value = "127.0.0.1", value_parser = parse_address)]
    listen: SocketAddr,

    /// Bearer token that callers must send. Prefer the variable, since other users can see arguments
    #[arg(long, env = "PDF_PARSER_TOKEN", hide_env_values = true)]
    token: Option<String>,

    /// Listen beyond loopback with no token, where the network itself restricts callers
    #[arg(long, env = "PDF_PARSER_ALLOW_UNAUTHENTICATED", value_parser = BoolishValueParser::new())]
    allow_unauthenticated: bool,

    /// Largest PDF that /v1/extract takes; never more than 8% of --memory
    #[arg(long, env = "PDF_PARSER_MAX_UPLOAD", value_name = "SIZE", default_value = "256MiB", value_parser = parse_size)]
    max_upload: usize,

    /// How long a caller may neither send nor read
    #[arg(long, env = "PDF_PARSER_IDLE_TIMEOUT", value_name = "TIME", default_value = "15s", value_parser = parse_duration)]
    idle_timeout: Duration,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Service")]
pub(super) struct ServiceArgs {
    /// Documents in progress at once [default: 8 a thread, and at most one for each 16MiB of --memory]
    #[arg(long, env = "PDF_PARSER_CONCURRENCY", value_name = "N")]
    concurrency: Option<NonZeroUsize>,

    /// Requests that may wait for room
    #[arg(long, env = "PDF_PARSER_QUEUE_SIZE", value_name = "N", default_value_t = 256)]
    queue_size: usize,

    /// How long a request may wait for room
    #[arg(long, env = "PDF_PARSER_QUEUE_TIMEOUT", value_name = "TIME", default_value = "30s", value_parser = parse_duration)]
    queue_timeout: Duration,

    /// Least severity that is logged
    #[arg(long, env = "PDF_PARSER_LOG_LEVEL", value_name = "LEVEL", default_value = "info", ignore_case = true)]
    log_level: Severity,

    #[command(flatten)]
    skill: SkillArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Skill")]
pub(super) struct SkillArgs {
    /// Bucket that callers may read from; repeat it for more. GCS_BUCKET_NAME is allowed as well
    #[arg(long, env = "PDF_PARSER_ALLOW_BUCKET", value_name = "NAME", value_delimiter = ',')]
    allow_bucket: Vec<String>,

    /// Folder whose files callers may read, by path or file:// URL
    #[arg(long, env = "PDF_PARSER_ROOT", value_name = "DIR")]
    root: Option<PathBuf>,

    /// Pages for a request that names none, zero-based with the end excluded [default: every page]
    #[arg(long, env = "PDF_PARSER_DEFAULT_PAGE_RANGE", value_name = "START,END", value_parser = skill::parse_page_range)]
    default_page_range: Option<Range<usize>>,

    /// Which pages to read by OCR, for a request that does not say
    #[arg(long, env = "PDF_PARSER_OCR", value_name = "WHEN", default_value = "auto", ignore_case = true)]
    ocr: Ocr,

    /// Size at which a response ends, at a page boundary and with next_page_range
    #[arg(long, env = "PDF_PARSER_MAX_RESPONSE", value_name = "SIZE", default_value = "30MiB", value_parser = parse_size)]
    max_response: usize,

    #[command(flatten)]
    resources: ResourceArgs,
}

impl ServiceCommand {
    pub(super) fn run(self) -> Result<ExitCode> {
        match self {
            Self::Serve { http, service } => service.run(0, |skill, log| server::serve(skill, http.settings(), log)),
            // Standard input and output each take a thread.
            Self::Mcp(service) => service.run(2, server::serve_stdio),
            Self::Invoke(args) => invoke(args),
            Self::Schema { name } => print(&[format!("{:#}\n", name.schema()).into()]),
        }
    }
}

impl SchemaName {
    fn schema(self) -> serde_json::Value {
        match self {
            Self::Input => schema::input(),
            Self::Output => schema::output(),
            Self::Gemini => schema::gemini(),
            Self::Openapi => schema::openapi(),
            Self::Skill => schema::descriptor(),
            Self::Bigquery => bigquery_schema(),
        }
    }
}

impl HttpArgs {
    fn settings(self) -> server::HttpSettings {
        let Self { listen: address, token, allow_unauthenticated, max_upload, idle_timeout } = self;
        // Longer times would overflow the clock.
        let idle_timeout = idle_timeout.min(Duration::from_secs(u32::MAX.into()));
        server::HttpSettings { address, token, allow_unauthenticated, max_upload, idle_timeout }
    }
}

impl ServiceArgs {
    fn run<F: Future<Output = Result<()>>>(
        self,
        io_threads: usize,
        serve: impl FnOnce(Arc<Skill>, Log) -> F,
    ) -> Result<ExitCode> {
        let (queue_size, queue_timeout) = (self.queue_size, self.queue_timeout);
        let concurrency = self.concurrency.map(NonZeroUsize::get);
        let settings = skill::Settings { concurrency, queue_size, queue_timeout, ..self.skill.settings()? };
        // These threads only move bytes, so one keeps up with several that extract.
        let workers = settings.resources.threads.div_ceil(8);
        let skill = Skill::new(settings)?;
        let log = Log::start(self.log_level, std::env::var("GCP_PROJECT_ID").ok().as_deref());
        let outcome =
            block_on(workers, skill.turns.total().saturating_add(io_threads), serve(Arc::clone(&skill), log.clone()));
        log.flush();
        outcome.map(|()| ExitCode::SUCCESS)
    }
}

impl SkillArgs {
    /// The settings for one request at a time.
    fn settings(self) -> Result<skill::Settings> {
        let from_environment = std::env::var("GCS_BUCKET_NAME").unwrap_or_default();
        let buckets = self.allow_bucket.into_iter().chain(from_environment.split(',').map(str::to_owned));
        Ok(skill::Settings {
            resources: self.resources.resources(),
            access: Access::new(buckets, self.root.as_deref())?,
            default_page_range: self.default_page_range,
            default_ocr: self.ocr,
            max_response: self.max_response,
            concurrency: Some(1),
            queue_size: 0,
            queue_timeout: Duration::ZERO,
        })
    }
}

fn invoke(args: SkillArgs) -> Result<ExitCode> {
    let trace = Trace::start(None);
    let reply = args.settings().and_then(Skill::new).and_then(|skill| {
        let mut json = Vec::new();
        let mut stdin = io::stdin().take(REQUEST_BYTES.max as u64 + 1);
        stdin.read_to_end(&mut json).map_err(|error| io_error("standard input", &error))?;
        REQUEST_BYTES.check(json.len())?;
        let Input { file_url, arguments } = Input::from_json(&json)?;
        block_on(1, 1, skill.run(skill.access.locate(&file_url)?, arguments, Delivery::Quoted))
    });
    match reply {
        Ok(reply) => print(&skill::success(reply, &trace)),
        Err(error) => print(&[skill::failure(&error, &trace).into()]).and(Err(error)),
    }
}

/// No more than `blocking` threads are started for blocking work, since each keeps some freed memory to itself.
fn block_on<T>(workers: usize, blocking: usize, work: impl Future<Output = Result<T>>) -> Result<T> {
    let mut builder = tokio::runtime::Builder::new_multi_thread();
    let runtime = builder.worker_threads(workers).max_blocking_threads(blocking.min(1 << 20)).enable_all().build();
    let runtime = runtime.map_err(|error| ErrorCode::Internal.because(format!("cannot start threads: {error}")))?;
    let outcome = runtime.block_on(work);
    // A read of standard input cannot be cancelled, so it is not waited for.
    runtime.shutdown_background();
    outcome
}

fn print(pieces: &[Bytes]) -> Result<ExitCode> {
    stdout::to_stdout(|out| {
        pieces.iter().try_for_each(|piece| out.write_all(piece)).map_err(|error| io_error("stdout", &error))
    })
}

/// Reads `HOST:PORT`, or a host alone.
fn parse_address(text: &str) -> Result<SocketAddr, String> {
    let port = || match std::env::var("PORT") {
        Ok(port) if !port.trim().is_empty() => {
            port.trim().parse().map_err(|_| format!("PORT={port} is no port number"))
        }
        _ => Ok(8080),
    };
    let addresses = match text.trim_matches(['[', ']']).parse::<IpAddr>() {
        Ok(ip) => return Ok(SocketAddr::new(ip, port()?)),
        Err(_) if text.contains(':') => text.to_socket_addrs(),
        Err(_) => (text, port()?).to_socket_addrs(),
    };
    let address = addresses.ok().and_then(|addresses| addresses.min_by_key(SocketAddr::is_ipv6));
    address.ok_or_else(|| "expected an address such as 127.0.0.1:8080 or 0.0.0.0".into())
}
