//! The shape of a record, for `bq load`.

use serde_json::{Value, json};

/// The schema of the lines that `--format jsonl` prints, in BigQuery's JSON form.
pub fn bigquery_schema() -> Value {
    let cell = [
        field("text", "STRING", "REQUIRED", "As it is printed"),
        field("value", "NUMERIC", "NULLABLE", "Its amount, with no unit or scale applied"),
    ];
    let row = [group("cells", "REPEATED", "One for each column", &cell)];
    let table = [
        field("index", "INTEGER", "REQUIRED", "Which of the document's tables, from 0"),
        field("caption", "STRING", "NULLABLE", "Its title or unit line"),
        field("headers", "STRING", "REPEATED", "One for each column, or none"),
        group("rows", "REPEATED", "The rows that this record holds", &row),
    ];
    json!([
        field("source", "STRING", "REQUIRED", "The document's path or gs:// URL"),
        field("parser", "STRING", "REQUIRED", "The version of pdf-parser"),
        field("index", "INTEGER", "REQUIRED", "Its place among the document's records, from 0"),
        field("kind", "STRING", "REQUIRED", "text, table or empty"),
        field("section", "STRING", "REPEATED", "The enclosing headings, the outermost first"),
        field("pages", "INTEGER", "REPEATED", "Counted from 1"),
        field("warnings", "STRING", "REPEATED", "The codes of the warnings on its pages"),
        field("text", "STRING", "REQUIRED", "Markdown"),
        group("table", "NULLABLE", "Present when the kind is table", &table),
    ])
}

fn field(name: &str, kind: &str, mode: &str, description: &str) -> Value {
    json!({ "name": name, "type": kind, "mode": mode, "description": description })
}

fn group(name: &str, mode: &str, description: &str, fields: &[Value]) -> Value {
    let mut group = field(name, "RECORD", mode, description);
    group["fields"] = fields.into();
    group
}
