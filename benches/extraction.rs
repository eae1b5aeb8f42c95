//! Each stage of extraction on its own, and then the whole of it beside pdf-extract. All on one thread.

#[path = "../tests/suite/support/pdf.rs"]
mod pdf;

use std::hint::black_box;
use std::io;
use std::ops::ControlFlow;

use bytes::Bytes;
use criterion::{BatchSize, Criterion, Throughput, criterion_group, criterion_main};
use pdf_parser::internals::{
    Allowance, Breaks, Composer, Document, DocumentInfo, ExtractedPage, Fonts, Lexer, Marks, Notice, Object,
    PageObject, PageReader, Pages, Resolved, Scratch, Sink, Wants, Writer,
};
use pdf_parser::{Extractor, Format, Options, Resources, Result, Selection, Source};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const REPORT: &[u8] = include_bytes!("../fixtures/sample-report.pdf");
const INVOICE: &[u8] = include_bytes!("../fixtures/invoice.pdf");
const CHINESE_STATEMENT: &[u8] = include_bytes!("../fixtures/chinese-statement.pdf");

/// A ledger of 100 pages with 50 unruled rows on each.
fn ledger() -> Bytes {
    let row = |number: usize| {
        let y = 730 - 13 * (number % 50);
        let date = format!("2025-{:02}-{:02}", 1 + number / 420, 1 + number / 15 % 28);
        let amount = format!("{}.{:02}", 100 + number * 37 % 900, number % 100);
        let cells = [(60, date), (140, format!("Transfer {number} to a supplier")), (400 + number % 2 * 80, amount)];
        cells.map(|(x, words)| pdf::text(x, y, &words)).concat()
    };
    pdf::pages((0..100).map(|page| (50 * page..50 * (page + 1)).map(row).collect::<String>())).into()
}

struct Bench(Extractor);

impl Bench {
    fn new() -> Self {
        Self(Extractor::new(Resources::default().with_threads(1)).unwrap())
    }

    fn open(&self, file: &'static [u8]) -> (Document, Pages) {
        let deadline = self.0.deadline();
        let bytes = self.0.storage().open(&Source::Memory(file.into()), self.0.budget(), &deadline).unwrap();
        Document::open(bytes.into(), None, 0..usize::MAX, &Allowance::default()).unwrap()
    }

    fn run(&self, file: &Bytes, sink: &mut dyn Sink) {
        self.0.run(&Source::Memory(file.clone()), &Selection::default(), &self.0.deadline(), sink).unwrap();
    }

    fn record(&self, file: &Bytes) -> Recording {
        let mut recording = Recording::default();
        self.run(file, &mut recording);
        recording
    }
}

/// What an extraction sends to its sink, kept as the input of the later stages.
#[derive(Default)]
struct Recording {
    info: DocumentInfo,
    pages: Vec<ExtractedPage>,
    marks: Vec<Marks>,
}

impl Sink for Recording {
    fn wants(&self) -> Wants {
        Wants { structure: true, marks: true, ..Wants::default() }
    }

    fn begin(&mut self, info: &DocumentInfo) -> Result<()> {
        self.info = info.clone();
        Ok(())
    }

    fn page(&mut self, mut page: ExtractedPage) -> Result<ControlFlow<()>> {
        self.marks.extend(page.marks.take().map(|marks| *marks));
        self.pages.push(page);
        Ok(ControlFlow::Continue(()))
    }

    fn end(&mut self, _: &[Notice]) -> Result<()> {
        Ok(())
    }
}

fn inflate(document: &Document, page: &PageObject, out: &mut Vec<u8>) {
    let contents = document.get(page.dict.as_dict().unwrap(), b"Contents").unwrap().unwrap();
    document.decode(&contents, out, &Allowance::default()).unwrap();
}

fn fonts_of(document: &Document, page: &PageObject) -> Vec<Resolved<'static>> {
    let resources = document.resolve(page.resources.as_ref().unwrap()).unwrap();
    let fonts = document.get(resources.dict().unwrap(), b"Font").unwrap().unwrap();
    let font = |(_, font): &(_, Object)| match document.resolve(font).unwrap() {
        Resolved::Indirect(id, object) => Resolved::Indirect(id, object),
        Resolved::Direct(_) => panic!("the report's fonts are indirect objects"),
    };
    fonts.dict().unwrap().iter().map(font).collect()
}

/// The stages that read the file, over the three pages of the report.
fn reading(criterion: &mut Criterion) {
    let bench = Bench::new();
    let (document, tree) = bench.open(REPORT);
    let count = bench.record(&REPORT.into()).pages.len();
    let pages: Vec<_> = (0..count).map(|index| tree.get(&document, index).unwrap()).collect();
    let mut group = criterion.benchmark_group("stage");

    group.bench_function("open", |bencher| bencher.iter(|| bench.open(REPORT)));

    let mut content = Vec::new();
    group.bench_function("inflate", |bencher| {
        bencher.iter(|| {
            content.clear();
            pages.iter().for_each(|page| inflate(&document, page, &mut content));
        });
    });

    content.clear();
    pages.iter().for_each(|page| inflate(&document, page, &mut content));
    group.bench_function("lex", |bencher| bencher.iter(|| Lexer::new(&content).map(black_box).count()));

    let fonts = fonts_of(&document, &pages[0]);
    group.bench_function("load fonts", |bencher| {
        bencher.iter(|| {
            let (cache, allowance) = (Fonts::default(), Allowance::default());
            fonts.iter().for_each(|font| drop(cache.load(&document, font, &allowance).unwrap()));
        });
    });

    let (reader, mut scratch) = (PageReader::new(&document), Scratch::default());
    group.bench_function("inflate, lex and interpret", |bencher| {
        // An allowance that went from page to page would run out, and the rest would time its refusal.
        let mut read = |page| reader.read(page, &mut scratch, &Allowance::default()).unwrap();
        bencher.iter(|| pages.iter().for_each(|page| assert!(read(page).faults.is_empty())));
    });
}

/// The stages that make the result, over the three pages of the report.
fn composing(criterion: &mut Criterion) {
    let Recording { info, pages, marks } = Bench::new().record(&REPORT.into());
    let mut group = criterion.benchmark_group("stage");

    let mut composer = Composer::default();
    group.bench_function("layout and tables", |bencher| {
        bencher.iter(|| {
            marks
                .iter()
                .for_each(|marks| drop(black_box(composer.compose(marks, Breaks { before: true, after: true }))))
        });
    });

    for format in [Format::Json, Format::Markdown] {
        let write = |pages: Vec<ExtractedPage>| {
            let mut writer = Writer::new(io::sink(), Options::default().with_format(format));
            writer.begin(&info).unwrap();
            pages.into_iter().for_each(|page| _ = writer.page(page).unwrap());
            writer.end(&[]).unwrap();
            writer.finish().unwrap()
        };
        group.bench_function(format!("write {format:?}"), |bencher| {
            bencher.iter_batched(|| pages.clone(), write, BatchSize::SmallInput);
        });
    }
}

/// From bytes to JSON with tables, against pdf-extract's text alone. An element is a page.
fn end_to_end(criterion: &mut Criterion) {
    let bench = Bench::new();
    let files = [
        ("report", REPORT.into()),
        ("invoice", INVOICE.into()),
        ("chinese statement", CHINESE_STATEMENT.into()),
        ("ledger", ledger()),
    ];
    for (name, file) in files {
        let mut group = criterion.benchmark_group(name);
        group.throughput(Throughput::Elements(bench.record(&file).pages.len() as u64));
        group.bench_function("pdf-parser", |bencher| {
            let source = Source::Memory(file.clone());
            bencher.iter(|| bench.0.write(&source, &Selection::default(), Options::default(), io::sink()).unwrap());
        });
        group.bench_function("pdf-extract", |bencher| {
            bencher.iter(|| pdf_extract::extract_text_from_mem(&file).unwrap())
        });
    }
}

criterion_group!(benches, reading, composing, end_to_end);
criterion_main!(benches);
