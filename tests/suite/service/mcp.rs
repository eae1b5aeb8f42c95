//! The skill as an MCP tool.

use super::*;

const HEADERS: [(&str, &str); 2] =
    [("Content-Type", "application/json"), ("Accept", "application/json, text/event-stream")];

fn request(method: &str, params: Value) -> Value {
    json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params })
}

pub fn call(arguments: Value) -> Value {
    call_tool("pdf_parser", arguments)
}

fn call_tool(name: &str, arguments: Value) -> Value {
    request("tools/call", json!({ "name": name, "arguments": arguments }))
}

fn initialize() -> Value {
    let client = json!({ "name": "test", "version": "1" });
    request("initialize", json!({ "protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client }))
}

fn post(service: &Service, headers: &[(&str, &str)], message: &Value) -> Value {
    let answer = service.send("POST", "/mcp", &[&HEADERS, headers].concat(), message.to_string().as_bytes());
    assert_eq!(answer.status, 200, "{}", answer.body);
    assert!(!answer.headers.contains_key("mcp-session-id"));
    answer.json()["result"].take()
}

#[test]
fn the_tool_has_the_skills_schemas_and_output() {
    let service = Service::start(&[]);
    assert_eq!(post(&service, &[], &initialize())["protocolVersion"], "2025-11-25");
    let tool = &post(&service, &[], &request("tools/list", json!({})))["tools"][0];
    assert_eq!(tool["inputSchema"]["properties"], pdf_parser::internals::input_schema()["properties"]);
    assert_eq!(tool["outputSchema"]["properties"], pdf_parser::internals::output_schema()["properties"]);
    assert!(!tool.to_string().contains("$schema"));
    assert!(tool["description"].as_str().unwrap().ends_with("This server reads only objects in gs://docs/."));

    let result = post(&service, &[("X-Genkit-Trace-ID", "by-mcp")], &call(json!({ "file_url": REPORT })));
    let output = service.invoke(json!({ "file_url": REPORT })).output();
    assert_eq!(result["structuredContent"], output);
    assert_eq!(serde_json::from_str::<Value>(result["content"][0]["text"].as_str().unwrap()).unwrap(), output);
    assert_eq!(service.log_line("by-mcp")["transport"], "mcp");
}

#[test]
fn the_lookups_are_tools_of_their_own_and_cover_the_whole_document() {
    let service =
        Service::start(&["--root", concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures"), "--default-page-range=0,10"]);
    let tools = post(&service, &[], &request("tools/list", json!({})))["tools"].take();
    assert_eq!([&tools[1]["name"], &tools[2]["name"]], ["pdf_outline", "pdf_search"]);
    assert_eq!(tools[2]["inputSchema"]["required"], json!(["file_url", "query"]));
    let output = |name, arguments| post(&service, &[], &call_tool(name, arguments))["structuredContent"].take();

    let input = json!({ "file_url": "annual-report.pdf", "query": "dividends paid" });
    let found = output("pdf_search", input.clone());
    assert_eq!((&found["matches"][0]["page"], &found), (&json!(69), &service.invoke(input).output()));
    let outline = output("pdf_outline", json!({ "file_url": "annual-report.pdf", "query": "" }));
    assert!(outline["outline"].to_string().contains("Cash Flows") && outline.get("matches").is_none());
    for result in [&found, &outline] {
        jsonschema::validate(&tools[1]["outputSchema"], result).unwrap();
    }
    assert_eq!(post(&service, &[], &call_tool("pdf_search", json!({ "file_url": REPORT })))["isError"], true);
}

#[test]
fn a_result_is_by_default_one_that_clients_take_whole() {
    let service = Service::start(&[]);
    service.gcs.put(REPORT, dense_pages(30));
    let result = post(&service, &[], &call(json!({ "file_url": REPORT })));
    assert!((30_000..=35_000).contains(&result["content"][0]["text"].as_str().unwrap().len()));
    assert_eq!(result["structuredContent"]["metadata"]["degraded"], true);
    let whole = post(&service, &[], &call(json!({ "file_url": REPORT, "max_chars": "200000" })));
    assert_eq!(whole["structuredContent"]["metadata"]["page_range"], json!([0, 30]));
}

#[test]
fn the_newest_revision_needs_no_handshake() {
    let mut message = call(json!({ "file_url": REPORT }));
    message["params"]["_meta"] = json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {},
    });
    let headers = [("MCP-Protocol-Version", "2026-07-28"), ("Mcp-Method", "tools/call"), ("Mcp-Name", "pdf_parser")];
    assert_eq!(post(&Service::start(&[]), &headers, &message)["structuredContent"]["metadata"]["page_count"], 3);
}

#[test]
fn a_failure_is_a_result_that_the_model_can_read() {
    let result = post(&Service::start(&[]), &[], &call(json!({ "file_url": "gs://other/a.pdf" })));
    assert_eq!(result["isError"], true);
    assert!(result["content"][0]["text"].as_str().unwrap().contains("SOURCE_NOT_ALLOWED"));
}

#[test]
fn both_copies_of_the_output_count_towards_the_response_limit() {
    let service = Service::start(&["--max-response", "64KiB"]);
    service.gcs.put(REPORT, dense_pages(12));
    let result = post(&service, &[], &call(json!({ "file_url": REPORT })));
    assert!(result.to_string().len() <= 64 << 10);
    assert_eq!(result["structuredContent"]["metadata"]["next_page_range"][1], 12);
}

#[test]
fn stdio_serves_one_client_until_it_leaves() {
    let gcs = FakeGcs::start();
    gcs.put(REPORT, numbered_pages(3));
    let mut command = gcs.command(["mcp", "--allow-bucket", "docs"]);
    let mut child = command.stdin(std::process::Stdio::piped()).spawn().unwrap();
    let mut replies = BufReader::new(child.stdout.take().unwrap()).lines();
    let mut ask = |messages: String| {
        writeln!(child.stdin.as_mut().unwrap(), "{messages}").unwrap();
        serde_json::from_str::<Value>(&replies.next().unwrap().unwrap()).unwrap()["result"].take()
    };
    assert_eq!(ask(initialize().to_string())["serverInfo"]["name"], "pdf-parser");
    let initialized = json!({ "jsonrpc": "2.0", "method": "notifications/initialized" });
    let result = ask(format!("{initialized}\n{}", call(json!({ "file_url": REPORT }))));
    assert_eq!(result["structuredContent"]["metadata"]["page_count"], 3);
    binary::finish(child).exited(0);
}
