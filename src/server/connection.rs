//! Accepts connections in bounded numbers, and closes those that stall.

use std::convert::Infallible;
use std::io::{self, IoSlice};
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll, ready};
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use serde_json::json;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, ReadBuf};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;
use tokio::time::{Sleep, sleep, timeout};

use super::{Server, Severity, routes};
use crate::budget::{Budget, Route};

/// The most that a connection buffers, and so the longest head of a request.
const BUFFER: usize = 32 << 10;
/// One connection is allowed for this much of the memory bound. With its buffers full it takes about a tenth of that.
const MEMORY_PER_CONNECTION: usize = 512 << 10;
/// How long a new connection waits for a place before idle ones must give way, and then for the head of its
/// first request before it must give way itself.
const CROWDED: Duration = Duration::from_millis(500);

/// Serves every connection to `listener`, for as long as it is polled. Each holds a receiver of `open`, and closes
/// after its present request when that is signalled.
pub(super) async fn accept(listener: TcpListener, server: &Arc<Server>, open: &watch::Sender<()>) -> Infallible {
    let service = TowerToHyperService::new(routes::router(server));
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(server.idle_timeout).max_buf_size(BUFFER);
    let places = Budget::in_order(server.skill.memory / MEMORY_PER_CONNECTION);
    loop {
        let stream = match listener.accept().await {
            Ok((stream, _)) => stream,
            Err(error) => {
                server.observer.log.write(Severity::Warning, &format!("cannot accept: {error}"), None, json!({}));
                sleep(Duration::from_millis(100)).await;
                continue;
            }
        };
        let place = loop {
            match timeout(CROWDED, places.claim(1, Route::Main)).await {
                Ok(place) => break place,
                // Connections that are merely kept open must not lock out probes and new callers.
                Err(_) => open.send_replace(()),
            }
        };
        _ = stream.set_nodelay(true);
        let connection = serve(stream, http.clone(), service.clone(), open.subscribe(), server.idle_timeout);
        tokio::spawn(async move {
            connection.await;
            drop(place);
        });
    }
}

async fn serve(
    stream: TcpStream,
    http: http1::Builder,
    service: TowerToHyperService<Router>,
    mut closing: watch::Receiver<()>,
    patience: Duration,
) {
    let has_asked = AtomicBool::new(false);
    let service = service_fn(|request| {
        has_asked.store(true, Ordering::Relaxed);
        service.call(request)
    });
    let mut connection = http.serve_connection(TokioIo::new(Impatient { stream, patience, stalled: None }), service);
    let time_to_close = async {
        _ = closing.changed().await;
        if !has_asked.load(Ordering::Relaxed) {
            sleep(CROWDED).await;
        }
    };
    let served = tokio::select! {
        served = &mut connection => served,
        () = time_to_close => {
            // A graceful shutdown would wait for the rest of a half-sent head.
            if !has_asked.load(Ordering::Relaxed) {
                return;
            }
            Pin::new(&mut connection).graceful_shutdown();
            (&mut connection).await
        }
    };
    if served.is_ok() {
        _ = timeout(patience, linger(connection.into_parts().io.into_inner().stream)).await;
    }
}

/// Discards what the caller is still sending. To close on it would reset the connection, and the caller of a refused
/// upload would never read why.
async fn linger(mut stream: TcpStream) -> io::Result<()> {
    let mut discarded = Vec::with_capacity(BUFFER / 2);
    while timeout(Duration::from_millis(500), stream.read_buf(&mut discarded)).await?? > 0 {
        discarded.clear();
    }
    Ok(())
}

/// A socket whose writes fail when the caller stops reading, so that it cannot hold a response's memory for ever.
struct Impatient {
    stream: TcpStream,
    patience: Duration,
    stalled: Option<Pin<Box<Sleep>>>,
}

impl AsyncRead for Impatient {
    fn poll_read(mut self: Pin<&mut Self>, cx: &mut Context<'_>, buffer: &mut ReadBuf<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_read(cx, buffer)
    }
}

impl AsyncWrite for Impatient {
    fn poll_write(self: Pin<&mut Self>, cx: &mut Context<'_>, bytes: &[u8]) -> Poll<io::Result<usize>> {
        self.poll_write_vectored(cx, &[IoSlice::new(bytes)])
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        slices: &[IoSlice<'_>],
    ) -> Poll<io::Result<usize>> {
        if let Poll::Ready(written) = Pin::new(&mut self.stream).poll_write_vectored(cx, slices) {
            self.stalled = None;
            return Poll::Ready(written);
        }
        let patience = self.patience;
        ready!(self.stalled.get_or_insert_with(|| Box::pin(sleep(patience))).as_mut().poll(cx));
        Poll::Ready(Err(io::ErrorKind::TimedOut.into()))
    }

    fn is_write_vectored(&self) -> bool {
        true
    }

    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_flush(cx)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(cx)
    }
}
