//! The same document through each interface, in each format.

use std::io;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use pdf_parser::{Extractor, Format, Lookup, Options, Resources, Selection, Source, Summary};
use serde_json::{Value, json};

use crate::service::{Service, Transport, batch, program, time};
use crate::{Document, percentiles};

const ONE_THREAD: [&str; 2] = ["--threads", "1"];

/// What a Python worker does for one request.
const PYMUPDF: &str = "
import json, sys, pymupdf
pages = list(pymupdf.open(sys.argv[1]))
tables = [table.extract() for page in pages for table in page.find_tables()]
print(json.dumps({'text_content': ''.join(page.get_text() for page in pages), 'tables': tables}))
";

/// One kind of result, as each interface asks for it.
struct Variant {
    options: Options,
    flags: &'static [&'static str],
    arguments: Value,
}

pub fn page_count(path: &Path) -> usize {
    extract(&Extractor::new(Resources::default()).unwrap(), path, Options::default()).pages
}

fn extract(extractor: &Extractor, path: &Path, options: Options) -> Summary {
    let summary = extractor.write(&Source::File(path.into()), &Selection::default(), options, io::sink());
    summary.unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

/// Prints the time that each interface takes for a small and a large document.
pub fn compare(documents: [&Document; 2], python: Option<&Path>) {
    let plain = Options::default();
    let variants = [
        Variant { options: plain, flags: &[], arguments: json!({}) },
        Variant {
            options: plain.with_format(Format::Markdown),
            flags: &["--format", "markdown"],
            arguments: json!({ "format": "markdown" }),
        },
        Variant { options: plain.with_detail(true), flags: &["--detail"], arguments: json!({ "detail": true }) },
    ];
    let row = |name: &str, measure: &dyn Fn(&Document, &Variant) -> f64| {
        let cases = documents.iter().flat_map(|document| variants.iter().map(move |variant| (document, variant)));
        let cells: Vec<_> = cases.map(|(document, variant)| format!("{:.2}", measure(document, variant))).collect();
        println!("| {name} | {} |", cells.join(" | "));
    };
    let [small, large] = documents.map(|document| document.pages);
    println!("\nMedian ms a document, with one thread\n");
    println!("| Interface | {small} page: JSON | Markdown | Detail | {large} pages: JSON | Markdown | Detail |");
    println!("|---|---|---|---|---|---|---|");

    let extractor = Extractor::new(Resources::default().with_threads(1)).unwrap();
    row("Library", &|document, variant| median(|| _ = extract(&extractor, &document.path, variant.options)));
    row("CLI", &|document, variant| {
        median(|| _ = time(program().arg("extract").arg(&document.path).args(ONE_THREAD).args(variant.flags)))
    });
    row("Batch", &|document, variant| {
        let (copies, args) = (500usize.div_ceil(document.pages.max(1)), [&ONE_THREAD, variant.flags].concat());
        let times = (0..3).map(|_| batch(std::slice::from_ref(document), copies, &args));
        percentiles(times.collect(), [50])[0] / copies as f64
    });
    let call = |transport, document: &Document, arguments: &Value| {
        let service = Service::start(document, &ONE_THREAD);
        median(|| assert_eq!(service.call(transport, document, arguments), 200))
    };
    for transport in Transport::ALL {
        row(&format!("{transport:?}"), &|document, variant| call(transport, document, &variant.arguments));
    }

    lookups(&extractor, documents[1]);

    let Some(python) = python else { return };
    println!("\n| Pages | Skill call ms | Python process ms | Ratio |\n|---|---|---|---|");
    for document in documents {
        let ours = call(Transport::Invoke, document, &json!({}));
        let mut worker = Command::new(python);
        worker.args(["-c", PYMUPDF]).arg(&document.path).stdout(Stdio::null());
        let theirs = median(|| _ = time(&mut worker));
        println!("| {} | {ours:.2} | {theirs:.0} | {:.0} |", document.pages, theirs / ours);
    }
}

/// Prints what a search and an outline cost beside an extraction.
fn lookups(extractor: &Extractor, document: &Document) {
    const QUERY: &str = "consolidated statement of cash flows operating activities";
    let (source, service) = (Source::File(document.path.clone()), Service::start(document, &ONE_THREAD));
    let row = |name: &str, [read, search, outline]: [f64; 3]| {
        println!("| {name} | {read:.1} | {search:.1} | {:.2} | {outline:.1} | {:.2} |", search / read, outline / read);
    };
    println!("\nMedian ms for {} pages, with one thread\n", document.pages);
    println!("| Interface | Extraction | Search | Ratio | Outline | Ratio |\n|---|---|---|---|---|---|");
    let look_up = |lookup| median(|| _ = extractor.look_up(&source, &Selection::default(), &lookup).unwrap());
    let read = median(|| _ = extract(extractor, &document.path, Options::default()));
    row("Library", [read, look_up(Lookup::search(QUERY)), look_up(Lookup::outline())]);
    let command = |words: &[&str]| {
        median(|| _ = time(program().arg(words[0]).arg(&document.path).args(&words[1..]).args(ONE_THREAD)))
    };
    row("CLI", [&["extract"][..], &["search", QUERY], &["outline"]].map(command));
    for transport in Transport::ALL {
        let call = |arguments| median(|| assert!(matches!(service.call(transport, document, &arguments), 200 | 206)));
        row(&format!("{transport:?}"), [json!({}), json!({ "query": QUERY }), json!({ "outline": true })].map(call));
    }
}

/// The median time of `work` in milliseconds, over half a second and at least three runs.
fn median(mut work: impl FnMut()) -> f64 {
    let (first_started, mut times) = (Instant::now(), Vec::new());
    while times.len() < 3 || first_started.elapsed() < Duration::from_millis(500) {
        let started = Instant::now();
        work();
        times.push(started.elapsed());
    }
    percentiles(times, [50])[0]
}
