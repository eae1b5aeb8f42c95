//! The schemas and descriptors, in the forms that their readers accept.

use super::*;

fn schema(name: &str) -> binary::Finished {
    binary::run(&mut binary::command(["schema", name])).exited(0)
}

#[test]
fn the_committed_descriptor_is_current_and_is_the_one_served() {
    let printed = schema("skill");
    let committed = include_str!("../../../skills/pdf-parser/skill.json");
    assert!(printed.stdout == committed, "run: cargo run -- schema skill > skills/pdf-parser/skill.json");
    let descriptor = Service::start(&[]).get("/v1/skills/pdf_parser").json();
    assert_eq!(descriptor, printed.json());
    assert_eq!(descriptor["inputSchema"]["properties"]["file_url"]["x-genkit-required"], true);
    assert_eq!(descriptor["outputSchema"]["$schema"], "https://genkit.dev/schemas/v1/output.json");
}

#[test]
fn the_instructions_name_every_field() {
    let instructions = include_str!("../../../skills/pdf-parser/SKILL.md");
    for field in schema("input").json()["properties"].as_object().unwrap().keys() {
        assert!(instructions.contains(&format!("`{field}`")), "{field}");
    }
}

#[test]
fn the_input_schema_is_flat_draft_07() {
    let input = schema("input").json();
    assert_eq!(input["$schema"], "http://json-schema.org/draft-07/schema#");
    assert_eq!((&input["required"], &input["additionalProperties"]), (&json!(["file_url"]), &json!(false)));
    assert!(input["properties"].as_object().unwrap().values().all(|field| field["type"].is_string()));
    assert!(jsonschema::draft7::is_valid(&input, &json!({ "file_url": REPORT, "page_range": [0, 10] })));
}

#[test]
fn gemini_gets_only_keywords_that_it_accepts() {
    let tool = schema("gemini");
    assert_eq!(tool.json()["functionDeclarations"][0]["parameters"]["properties"]["page_range"]["type"], "array");
    for keyword in ["additionalProperties", "$schema", "$ref", "\"x-"] {
        assert!(!tool.stdout.contains(keyword), "{keyword}");
    }
}

#[test]
fn envelopes_match_the_openapi_document() {
    let (service, openapi) = (Service::start(&[]), schema("openapi").json());
    for (url, name) in [(REPORT, "Success"), ("gs://docs/absent.pdf", "Error")] {
        let answer = service.invoke(json!({ "file_url": url }));
        jsonschema::draft202012::validate(&openapi["components"]["schemas"][name], &answer.json()).unwrap();
        assert!(openapi["paths"][INVOKE]["post"]["responses"][answer.status.to_string()].is_object());
    }
}
