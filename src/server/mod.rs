//! The skill over HTTP and MCP.

mod body;
mod call;
mod connection;
mod guard;
mod log;
mod mcp;
mod metrics;
mod routes;
mod tools;

use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use serde_json::json;
use tokio::net::TcpListener;
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::watch;

use self::call::Observer;
use self::guard::Guard;
pub(crate) use self::log::{Log, Severity};
pub(crate) use self::mcp::serve_stdio;
use crate::skill::Skill;
use crate::{ErrorCode, Result};

/// What an operator chooses for HTTP.
pub(crate) struct HttpSettings {
    pub address: SocketAddr,
    pub token: Option<String>,
    pub allow_unauthenticated: bool,
    pub max_upload: usize,
    /// How long a caller may neither send nor read.
    pub idle_timeout: Duration,
}

/// What every request shares.
struct Server {
    skill: Arc<Skill>,
    observer: Arc<Observer>,
    guard: Guard,
    max_upload: usize,
    idle_timeout: Duration,
    is_draining: AtomicBool,
    /// Each request in flight holds a receiver.
    in_flight: watch::Sender<()>,
}

/// Serves until SIGTERM or SIGINT, then finishes the requests in flight. A second signal ends it at once.
pub(crate) async fn serve(skill: Arc<Skill>, settings: HttpSettings, log: Log) -> Result<()> {
    let guard = Guard::new(&settings)?;
    let failed = |error| ErrorCode::Internal.because(format!("cannot listen on {}: {error}", settings.address));
    let mut terminate = signal(SignalKind::terminate()).map_err(failed)?;
    let mut interrupt = signal(SignalKind::interrupt()).map_err(failed)?;
    let mut stop_signal = async || tokio::select! { _ = terminate.recv() => {}, _ = interrupt.recv() => {} };
    let listener = TcpListener::bind(settings.address).await.map_err(failed)?;
    let server = Arc::new(Server {
        observer: Arc::new(Observer::new(log.clone())),
        guard,
        max_upload: settings.max_upload.min(skill.uploads.largest()),
        idle_timeout: settings.idle_timeout,
        is_draining: AtomicBool::new(false),
        in_flight: watch::Sender::new(()),
        skill,
    });
    announce(&server, listener.local_addr().map_err(failed)?, &log);

    let connections = watch::Sender::new(());
    let accepting = connection::accept(listener, &server, &connections);
    // It goes on accepting while it drains, so that probes get their answers.
    let draining = async {
        stop_signal().await;
        server.is_draining.store(true, Ordering::SeqCst);
        log.write(Severity::Info, "shutting down once the requests in flight have finished", None, json!({}));
        tokio::select! { () = server.in_flight.closed() => true, () = stop_signal() => false }
    };
    let is_drained = tokio::select! { never = accepting => match never {}, is_drained = draining => is_drained };
    connections.send_replace(());
    if is_drained && tokio::select! { () = connections.closed() => true, () = stop_signal() => false } {
        Ok(())
    } else {
        Err(ErrorCode::Internal.because("stopped by a second signal, with requests in flight"))
    }
}

fn announce(server: &Server, address: SocketAddr, log: &Log) {
    let (severity, callers) = server.guard.policy();
    let settings = json!({
        "address": address,
        "version": env!("CARGO_PKG_VERSION"),
        "allowed_buckets": server.skill.access.buckets,
        "root": server.skill.access.root.as_ref().map(|root| root.to_string_lossy()),
        "memory_bytes": server.skill.memory,
        "max_upload_bytes": server.max_upload,
    });
    log.always(severity, &format!("listening on http://{address}, {callers}"), None, settings);
}
