//! Runs the command on every PDF in `fixtures/cases` and holds the result against the answer beside it.

use std::path::Path;
use std::process::Command;

use serde::Deserialize;

/// What a case expects. The lists of strings speak of `text_content` with its white space collapsed.
#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
struct Answer {
    about: String,
    args: Vec<String>,
    error: Option<String>,
    contains: Vec<String>,
    absent: Vec<String>,
    once: Vec<String>,
    in_order: Vec<String>,
    /// Codes that must be present. An empty list allows none at all.
    warnings: Option<Vec<String>>,
    degraded: Option<bool>,
    tables: Option<Vec<Table>>,
}

#[derive(Deserialize)]
struct Extraction {
    text_content: String,
    tables: Vec<Table>,
    #[serde(default)]
    warnings: Vec<Warning>,
    metadata: Metadata,
}

#[derive(Deserialize)]
struct Metadata {
    degraded: bool,
}

#[derive(Deserialize)]
struct Warning {
    code: String,
}

#[derive(Deserialize, Debug, PartialEq)]
struct Table {
    headers: Vec<String>,
    rows: Vec<Vec<String>>,
}

#[test]
fn files() {
    run("file-");
}

#[test]
fn text() {
    run("text-");
}

#[test]
fn specification() {
    run("spec-");
}

#[test]
fn tables() {
    run("table-");
}

fn run(prefix: &str) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/cases");
    let files = folder.read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut names: Vec<_> = files.filter(|name| name.starts_with(prefix) && name.ends_with(".json")).collect();
    names.sort();
    assert!(!names.is_empty(), "no case starts with {prefix}");
    let mut failures = Vec::new();
    for name in &names {
        let path = folder.join(name);
        let answer: Answer = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
        let faults = faults(&path.with_extension("pdf"), &answer);
        if !faults.is_empty() {
            failures.push(format!("{name}: {}\n    {}", answer.about, faults.join("\n    ")));
        }
    }
    assert!(failures.is_empty(), "{} of {} cases failed:\n{}", failures.len(), names.len(), failures.join("\n"));
}

fn faults(pdf: &Path, answer: &Answer) -> Vec<String> {
    let run =
        Command::new(env!("CARGO_BIN_EXE_pdf-parser")).arg("extract").arg(pdf).args(&answer.args).output().unwrap();
    let stderr = String::from_utf8_lossy(&run.stderr);
    if let Some(code) = &answer.error {
        let refused =
            run.status.code() == Some(1) && run.stdout.is_empty() && stderr.contains(&format!("error: {code}:"));
        return if refused { vec![] } else { vec![format!("expected {code}, got {}: {stderr}", run.status)] };
    }
    if !run.status.success() {
        return vec![format!("{}: {stderr}", run.status)];
    }
    let extraction: Extraction = serde_json::from_slice(&run.stdout).unwrap();
    let mut faults = text_faults(&extraction.text_content, answer);
    let codes: Vec<_> = extraction.warnings.into_iter().map(|warning| warning.code).collect();
    if let Some(wanted) = &answer.warnings
        && (wanted.is_empty() != codes.is_empty() || wanted.iter().any(|code| !codes.contains(code)))
    {
        faults.push(format!("warnings are {codes:?}, not {wanted:?}"));
    }
    if answer.degraded.is_some_and(|wanted| wanted != extraction.metadata.degraded) {
        faults.push(format!("degraded is {}", extraction.metadata.degraded));
    }
    if let Some(wanted) = answer.tables.as_ref().filter(|&wanted| *wanted != extraction.tables) {
        faults.push(format!("tables are {:?}\n    and not    {wanted:?}", extraction.tables));
    }
    faults
}

fn text_faults(text: &str, answer: &Answer) -> Vec<String> {
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let count = |part: &String| text.matches(part.as_str()).count();
    let mut faults = Vec::new();
    faults.extend(answer.contains.iter().filter(|part| count(part) == 0).map(|part| format!("lacks {part:?}")));
    faults.extend(answer.absent.iter().filter(|part| count(part) > 0).map(|part| format!("has {part:?}")));
    faults.extend(answer.once.iter().filter(|part| count(part) != 1).map(|part| format!("has {part:?} not once")));
    if answer.in_order.iter().try_fold(text.as_str(), |rest, part| Some(rest.split_once(part)?.1)).is_none() {
        faults.push(format!("lacks this order: {:?}", answer.in_order));
    }
    if !faults.is_empty() {
        faults.push(format!("the text is {text:?}"));
    }
    faults
}
