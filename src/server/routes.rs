//! The HTTP endpoints.

use std::convert::Infallible;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use axum::body::{Body, HttpBody};
use axum::extract::{Query, Request, State};
use axum::http::header::{CONNECTION, CONTENT_LENGTH, CONTENT_TYPE, RETRY_AFTER, WWW_AUTHENTICATE};
use axum::http::{HeaderMap, HeaderValue, StatusCode};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Extension, Json, Router};
use bytes::Bytes;
use serde_json::json;

use super::{Server, body, mcp, metrics};
use crate::skill::{self, Arguments, Delivery, INVOKE_PATH, Input, Trace, schema};
use crate::source::Source;
use crate::{Error, ErrorCode, Result};

const TRACE_HEADER: &str = "x-genkit-trace-id";
const PASSWORD_HEADER: &str = "x-pdf-password";
/// Probes and scrapers send no token, and learn nothing of any document.
const OPEN_PATHS: [&str; 3] = ["/health", "/ready", "/metrics"];

pub(super) fn router(server: &Arc<Server>) -> Router {
    let mcp = Arc::new(mcp::Endpoint::new(server));
    Router::new()
        .route(INVOKE_PATH, post(invoke))
        .route("/v1/extract", post(extract))
        .route("/mcp", post(move |server, trace, request| call_mcp(mcp, server, trace, request)))
        .route("/v1/skills/pdf_parser", get(async || Json(schema::descriptor())))
        .route("/health", get(async || Json(json!({ "status": "ok" }))))
        .route("/ready", get(ready))
        .route("/metrics", get(render_metrics))
        .fallback(no_such_path)
        .layer(middleware::from_fn_with_state(Arc::clone(server), admit))
        .with_state(Arc::clone(server))
}

/// Gives each request its trace, and turns away those that may not come in.
async fn admit(State(server): State<Arc<Server>>, mut request: Request, next: Next) -> Response {
    let trace = Trace::start(trace_id(request.headers()));
    let is_open = OPEN_PATHS.contains(&request.uri().path());
    let _in_flight = (!is_open).then(|| server.in_flight.subscribe());
    let admitted = server.guard.check_origin(request.headers()).and_then(|()| match is_open {
        true => Ok(()),
        false => server.guard.check_token(request.headers()).and_then(|()| check_running(&server)),
    });
    let has_body = !request.body().is_end_stream();
    let mut response = match admitted {
        Ok(()) => {
            request.extensions_mut().insert(trace.clone());
            next.run(request).await
        }
        Err(error) => refuse(&server, &error, &trace),
    };
    // A refused body may be unread, and a connection with the rest of it cannot be used again.
    if has_body && !response.status().is_success() {
        response.headers_mut().insert(CONNECTION, HeaderValue::from_static("close"));
    }
    if let Ok(id) = HeaderValue::try_from(trace.id) {
        response.headers_mut().insert(TRACE_HEADER, id);
    }
    response
}

/// The caller's own id, or that of a W3C `traceparent`.
fn trace_id(headers: &HeaderMap) -> Option<&str> {
    let header = |name| headers.get(name)?.to_str().ok();
    let is_trace_id = |id: &&str| id.len() == 32 && id.bytes().all(|byte| byte.is_ascii_hexdigit());
    let own = header(TRACE_HEADER).filter(|id| (1..=256).contains(&id.len()));
    own.or_else(|| header("traceparent")?.split('-').nth(1).filter(is_trace_id))
}

fn check_running(server: &Server) -> Result<()> {
    match server.is_draining.load(Ordering::SeqCst) {
        true => Err(ErrorCode::Overloaded.because("this replica is shutting down")),
        false => Ok(()),
    }
}

async fn invoke(State(server): State<Arc<Server>>, Extension(trace): Extension<Trace>, body: Body) -> Response {
    let input = async { Input::from_request(&body::json(&server, body).await?) };
    match server.observer.call("invoke", &trace).invoke(&server.skill, input, Delivery::Quoted).await {
        Ok(reply) => json_response(skill::success(reply, &trace)),
        Err(error) => error_response(&error, &trace),
    }
}

async fn extract(State(server): State<Arc<Server>>, Extension(trace): Extension<Trace>, request: Request) -> Response {
    let call = server.observer.call("extract", &trace);
    let result = async {
        let arguments = upload_arguments(&request)?;
        let document = body::upload(&server, request.into_body()).await?;
        server.skill.run(Source::Memory(document), arguments, Delivery::Plain).await
    };
    match call.finish(result.await) {
        Ok(reply) => json_response(reply.into_pieces().collect()),
        Err(error) => error_response(&error, &trace),
    }
}

fn upload_arguments(request: &Request) -> Result<Arguments> {
    let invalid = |message: &str| ErrorCode::ValidationError.because(message);
    if request.headers().get(CONTENT_TYPE).is_some_and(|value| value.as_bytes().starts_with(b"multipart/")) {
        return Err(invalid("send the PDF itself as the body, not a form: curl --data-binary @file.pdf"));
    }
    let Query(fields) = Query::<Vec<(String, String)>>::try_from_uri(request.uri())
        .map_err(|_| invalid("the query string is malformed"))?;
    if fields.iter().any(|(name, _)| name == "password") {
        return Err(invalid("password goes in the X-PDF-Password header, since proxies log URLs"));
    }
    if fields.iter().any(|(name, _)| name == "file_url") {
        return Err(invalid("file_url has no use here, where the body is the PDF"));
    }
    let mut arguments = Arguments::from_fields(fields.into_iter().map(|(name, value)| (name, value.into())))?;
    let password = request.headers().get(PASSWORD_HEADER);
    arguments.password = password.map(|password| String::from_utf8_lossy(password.as_bytes()).into_owned());
    Ok(arguments)
}

async fn call_mcp(
    mcp: Arc<mcp::Endpoint>,
    State(server): State<Arc<Server>>,
    Extension(trace): Extension<Trace>,
    request: Request,
) -> Response {
    let (head, body) = request.into_parts();
    match body::json(&server, body).await {
        Ok(message) => mcp.handle(Request::from_parts(head, message.into())).await,
        Err(error) => refuse(&server, &error, &trace),
    }
}

async fn ready(State(server): State<Arc<Server>>, Extension(trace): Extension<Trace>) -> Response {
    match check_running(&server) {
        Ok(()) => Json(json!({ "status": "ready" })).into_response(),
        Err(error) => error_response(&error, &trace),
    }
}

async fn render_metrics(State(server): State<Arc<Server>>) -> Response {
    ([(CONTENT_TYPE, metrics::MEDIA_TYPE)], server.observer.metrics.render(&server.skill)).into_response()
}

async fn no_such_path(Extension(trace): Extension<Trace>) -> Response {
    let message = format!("no such path: POST to {INVOKE_PATH}, /v1/extract or /mcp");
    error_response(&ErrorCode::NotFound.because(message), &trace)
}

/// Records and answers a request that never reached the skill.
fn refuse(server: &Server, error: &Error, trace: &Trace) -> Response {
    server.observer.call("http", trace).fail(error);
    error_response(error, trace)
}

fn json_response(pieces: Vec<Bytes>) -> Response {
    let length = pieces.iter().map(Bytes::len).sum::<usize>();
    let body = Body::from_stream(futures_util::stream::iter(pieces.into_iter().map(Ok::<_, Infallible>)));
    ([(CONTENT_TYPE, HeaderValue::from_static("application/json")), (CONTENT_LENGTH, length.into())], body)
        .into_response()
}

fn error_response(error: &Error, trace: &Trace) -> Response {
    let mut response = json_response(vec![skill::failure(error, trace).into()]);
    let status = StatusCode::from_u16(skill::http_status(error.code())).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
    *response.status_mut() = status;
    response.headers_mut().extend(match status {
        StatusCode::SERVICE_UNAVAILABLE => Some((RETRY_AFTER, HeaderValue::from_static("1"))),
        StatusCode::UNAUTHORIZED => Some((WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"))),
        _ => None,
    });
    response
}
