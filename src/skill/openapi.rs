//! The HTTP interface as an OpenAPI document.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::envelope::{Envelope, http_status};
use super::{INVOKE_PATH, schema};

/// The OpenAPI 3.1 document of `pdf-parser serve`.
pub fn openapi() -> Value {
    let envelope = schema::of::<Envelope>();
    let (success, error) = (&envelope["oneOf"][0], &envelope["oneOf"][1]);
    let component = |mut schema: Value| {
        schema.as_object_mut().map(|schema| schema.shift_remove("$schema"));
        schema
    };
    json!({
        "openapi": "3.1.0",
        "info": { "title": "pdf-parser", "version": env!("CARGO_PKG_VERSION"), "description": schema::DESCRIPTION },
        "security": [{ "token": [] }, {}],
        "paths": {
            INVOKE_PATH: { "post": invoke(error) },
            "/v1/extract": { "post": extract(error) },
            "/v1/skills/pdf_parser": { "get": {
                "operationId": "describe",
                "summary": "The skill's descriptor, with its schemas",
                "responses": responses(json!({ "type": "object" }), error, |status| matches!(status, 401 | 403)),
            } },
            "/health": probe("health", "Whether the process is alive", "application/json"),
            "/ready": probe("ready", "Whether it takes requests", "application/json"),
            "/metrics": probe("metrics", "Metrics for Prometheus", "application/openmetrics-text"),
        },
        "components": {
            "securitySchemes": { "token": { "type": "http", "scheme": "bearer" } },
            "schemas": {
                "Input": component(lenient_input()),
                "Output": component(schema::output()),
                "Success": success,
                "Error": error,
            },
        },
    })
}

/// The input's schema, widened by the spellings that are accepted from models. Tools get the plain one, since Genkit
/// drops a property that has alternatives.
fn lenient_input() -> Value {
    let mut input = schema::input();
    for (name, mut plain) in schema::input_fields().filter(|(name, _)| name != "file_url") {
        let mut spellings = vec![json!({ "type": "null" })];
        match name.as_str() {
            "page_range" => {
                plain["items"] = json!({ "anyOf": [plain["items"], { "type": "string", "pattern": "^[0-9]+$" }] })
            }
            "password" | "query" | "attachment" => spellings.push(json!({ "type": "number" })),
            "max_chars" => spellings.push(json!({ "type": "string", "pattern": "^0*[1-9][0-9]*$" })),
            _ if plain["type"] == "boolean" => spellings.push(json!({ "enum": ["true", "false"] })),
            _ => {}
        }
        spellings.insert(0, plain);
        input["properties"][name] = json!({ "anyOf": spellings });
    }
    input
}

fn invoke(error: &Value) -> Value {
    let encoded = json!({
        "type": "string",
        "format": "byte",
        "contentEncoding": "base64",
        "contentMediaType": "application/json",
        "contentSchema": reference("Input"),
    });
    json!({
        "operationId": "invoke",
        "summary": "Extract a PDF from an allowed bucket or folder",
        "parameters": [trace_header()],
        "requestBody": { "required": true, "content": { "application/json": {
            "schema": {
                "type": "object",
                "required": ["input"],
                "properties": { "input": { "oneOf": [reference("Input"), encoded] } },
            },
            "example": { "input": { "file_url": "gs://bucket/file.pdf" } },
        } } },
        "responses": responses(reference("Success"), error, |_| true),
    })
}

fn extract(error: &Value) -> Value {
    let parameter = |(name, schema): (String, Value)| match name.as_str() {
        "file_url" => None,
        "password" => Some(json!({ "name": "X-PDF-Password", "in": "header", "schema": schema })),
        _ => Some(json!({ "name": name, "in": "query", "explode": false, "schema": schema })),
    };
    let pdf = json!({ "schema": { "type": "string", "format": "binary" } });
    json!({
        "operationId": "extract",
        "summary": "Extract the PDF in the request's body",
        "parameters": schema::input_fields().filter_map(parameter).chain([trace_header()]).collect::<Value>(),
        "requestBody": { "required": true, "content": { "application/pdf": pdf, "application/octet-stream": pdf } },
        "responses": responses(reference("Output"), error, |_| true),
    })
}

fn probe(id: &str, summary: &str, media_type: &str) -> Value {
    let mut responses = json!({
        "200": { "description": "Success", "content": { media_type: {} } },
        "403": json_response("A foreign Host or Origin", reference("Error")),
    });
    if id == "ready" {
        responses["503"] = json_response("It is shutting down", reference("Error"));
    }
    json!({ "get": { "operationId": id, "summary": summary, "security": [], "responses": responses } })
}

/// The response to a success, and those to the codes of `error` whose status `can_occur`.
fn responses(success: Value, error: &Value, can_occur: fn(u16) -> bool) -> Value {
    let mut codes = BTreeMap::<u16, Vec<&str>>::new();
    for code in error["properties"]["error_code"]["enum"].as_array().into_iter().flatten() {
        let status = http_status(serde_json::from_value(code.clone()).expect("the schema lists the codes"));
        codes.entry(status).or_default().extend(code.as_str());
    }
    let errors = codes.into_iter().filter(|(status, _)| can_occur(*status)).map(|(status, codes)| {
        let mut response = json_response(&codes.join(", "), reference("Error"));
        if status == 503 {
            response["headers"] = json!({ "Retry-After": { "schema": { "type": "integer" } } });
        }
        (status.to_string(), response)
    });
    [("200".to_owned(), json_response("Success", success))].into_iter().chain(errors).collect()
}

fn json_response(description: &str, schema: Value) -> Value {
    json!({ "description": description, "content": { "application/json": { "schema": schema } } })
}

fn trace_header() -> Value {
    let description = "Taken as trace_id, echoed and logged.";
    json!({ "name": "X-Genkit-Trace-ID", "in": "header", "description": description, "schema": { "type": "string" } })
}

fn reference(name: &str) -> Value {
    json!({ "$ref": format!("#/components/schemas/{name}") })
}
