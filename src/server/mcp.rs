//! The skill as MCP tools: stateless over HTTP, or on standard input and output.

use std::sync::{Arc, OnceLock};

use axum::body::Body;
use axum::extract::Request;
use axum::http::request::Parts;
use axum::response::Response;
use http_body_util::BodyExt;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};

use super::call::Observer;
use super::tools::Tool;
use super::{Log, Server};
use crate::budget::Reservation;
use crate::skill::{self, Delivery, Reply, Skill, Trace};
use crate::{ErrorCode, Result};

/// Serves one client on standard input and output, until it closes them.
pub(crate) async fn serve_stdio(skill: Arc<Skill>, log: Log) -> Result<()> {
    let handler = Handler { skill, observer: Arc::new(Observer::new(log)) };
    match handler.serve(rmcp::transport::stdio()).await {
        Ok(session) => session.waiting().await.map(drop).map_err(|_| ErrorCode::Internal.because("the session failed")),
        Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
        // The library's message would quote the request.
        Err(_) => Err(ErrorCode::ValidationError.because("the client did not begin as MCP prescribes")),
    }
}

/// `/mcp`. It keeps no sessions, so that any replica can answer any request.
pub(super) struct Endpoint(StreamableHttpService<Handler, NeverSessionManager>);

/// Takes a reply's room from the handler to the response, which outlives it.
#[derive(Clone, Default)]
struct Handover(Arc<OnceLock<Arc<Reservation>>>);

impl Endpoint {
    pub fn new(server: &Server) -> Self {
        let handler = Handler { skill: Arc::clone(&server.skill), observer: Arc::clone(&server.observer) };
        // Host and Origin are checked for all paths alike, before a request gets here.
        let config = StreamableHttpServerConfig::default().disable_allowed_hosts();
        let config = config.with_legacy_session_mode(false).with_json_response(true);
        Self(StreamableHttpService::new(move || Ok(handler.clone()), Arc::default(), config))
    }

    pub async fn handle(&self, mut request: Request) -> Response {
        let handover = Handover::default();
        request.extensions_mut().insert(handover.clone());
        let response = self.0.handle(request).await;
        let Some(room) = handover.0.get().cloned() else { return response.map(Body::new) };
        response.map(|body| Body::new(body.map_frame(move |frame| frame.map_data(|data| room.attach(data)))))
    }
}

#[derive(Clone)]
struct Handler {
    skill: Arc<Skill>,
    observer: Arc<Observer>,
}

impl ServerHandler for Handler {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("pdf-parser", env!("CARGO_PKG_VERSION")))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(Tool::ALL.map(|tool| tool.describe(&self.skill.access)).into()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let Some(tool) = Tool::ALL.into_iter().find(|tool| request.name == tool.name()) else {
            let names = Tool::ALL.map(Tool::name).join(", ");
            return Err(ErrorData::invalid_params(format!("the tools are {names}"), None));
        };
        let http = context.extensions.get::<Parts>().map(|head| &head.extensions);
        let trace = http.and_then(|http| http.get().cloned()).unwrap_or_else(|| Trace::start(None));
        let input = async { tool.input(request.arguments.unwrap_or_default().into()) };
        let call = self.observer.call("mcp", &trace).invoke(&self.skill, input, Delivery::Structured);
        let result = match context.ct.run_until_cancelled(call).await {
            Some(Ok(reply)) => {
                if let Some(Handover(handover)) = http.and_then(|http| http.get()) {
                    handover.get_or_init(|| Arc::clone(&reply.room));
                }
                structured(reply)
            }
            // A tool's error, unlike the protocol's, reaches the model, which can then correct its call.
            Some(Err(error)) => CallToolResult::error(vec![ContentBlock::text(skill::failure(&error, &trace))]),
            None => return Err(ErrorData::internal_error("cancelled", None)),
        };
        Ok(result.into())
    }
}

/// The output as structured content, and as text for the clients that read only that.
fn structured(reply: Reply) -> CallToolResult {
    let text =
        reply.output.chunks.into_iter().map(|json| ContentBlock::text(String::from_utf8(json).unwrap_or_default()));
    let mut result = CallToolResult::success(text.collect());
    result.structured_content = reply.output.tree;
    result
}
