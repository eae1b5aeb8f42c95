//! Attacks on the file's structure.

use super::*;
use crate::reader::writer::{Writer, page};
use crate::reader::{position, replaced};
use crate::support::pdf::{PAGE_TREE, Ref, deflate};

/// A file whose last page is sound. The objects from 10 on are free, and `first_page` is put before it.
fn packed(first_page: usize) -> Writer {
    let mut writer = Writer::new();
    writer.stream(3, "", text(72, 400, SOUND));
    writer.object(4, &page(3));
    writer.page_tree([first_page, 4].into_iter(), 2, 5);
    writer
}

#[test]
fn nested_flate_that_expands_to_gigabytes() {
    let mut pdf = Pdf::new();
    let content = pdf.stream("/Filter [/Fl /Fl /Fl]", deflate(&deflate(&bomb(b' ', 8000))));
    assert_cut(pdf.raw_page(&format!("/Contents {content}")), "limit of");
}

#[test]
fn bombs_on_many_pages_and_many_in_one_page() {
    let mut pdf = Pdf::new();
    let content = pdf.stream("/Filter /FlateDecode", bomb(b' ', 30));
    for _ in 0..4 {
        pdf.raw_page(&format!("/Contents [{}]", format!("{content} ").repeat(5000)));
    }
    assert_cut(&mut pdf, "limit of");
}

#[test]
fn a_bomb_that_yields_nothing_used_again_and_again() {
    let mut pdf = Pdf::new();
    let content = pdf.stream("/Filter [/FlateDecode /ASCIIHexDecode]", bomb(b' ', 30));
    assert_cut(pdf.raw_page(&format!("/Contents [{}]", format!("{content} ").repeat(5000))), "limit of");
}

#[test]
fn a_bomb_for_an_object_stream() {
    let mut writer = packed(10);
    let fonts: String = (100..3000).map(|number| format!("/F{number} {number} 0 R ")).collect();
    writer.object(10, &format!("<< /Type /Page /Contents 11 0 R /Resources << /Font << {fonts} >> >> >>"));
    writer.stream(11, "", (100..3000).map(|number| format!("BT /F{number} 9 Tf (a) Tj ET ")).collect::<String>());
    writer.stream(12, "/Type /ObjStm /N 1 /First 4 /Filter /FlateDecode", bomb(b' ', 2000));
    writer.entries.extend((100..3000).map(|number| (number, (2, 12))));
    let warnings = warnings_of(&run(&writer.bytes()).json());
    assert!(warnings.contains("limit_reached"), "{warnings}");
}

#[test]
fn a_bomb_for_a_cross_reference_stream() {
    let mut pdf = Pdf::new();
    let table = pdf.stream("/Type /XRef /W [0 1 0] /Size 4000000000 /Filter /FlateDecode", bomb(1, 2000));
    let file = pdf.bytes();
    let start = position(&file, &format!("{} 0 obj", table.0));
    assert_eq!(run(&[file, format!("startxref\n{start}\n%%EOF").into()].concat()).error_code(), "LIMIT_EXCEEDED");
}

#[test]
fn a_batch_of_bombs_on_eight_threads_shares_one_budget() {
    let (input, output) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    for index in 0..12 {
        let mut pdf = with_content(format!("BT /F1 9 Tf 72 400 Td {} ET", "(x)'".repeat(20_000 << (index % 6))));
        for mebibytes in [1, 3, 15, 30, 100] {
            let content = pdf.stream("/Filter /FlateDecode", bomb(b' ', mebibytes));
            pdf.raw_page(&format!("/Contents {content}"));
        }
        std::fs::write(input.path().join(format!("{index}.pdf")), pdf.bytes()).unwrap();
    }
    let mut command = binary::command(["batch", "--memory", "128MiB", "--threads", "8", "--timeout", "1h", "--out"]);
    let finished = binary::run(command.args([output.path(), input.path()])).exited(0);
    println!("a batch of bombs: {} MiB of 128", finished.peak_rss / MIB);
    assert!(finished.peak_rss <= 128 * MIB);
}

#[test]
fn a_million_open_brackets_in_an_object() {
    for bracket in ["[", "<</A"] {
        let mut pdf = Pdf::new();
        let content = pdf.object(bracket.repeat(1_000_000));
        assert_cut(pdf.raw_page(&format!("/Contents {content}")), "nested arrays");
        assert_cut(Pdf::new().raw_page(&format!("/Extra {}", bracket.repeat(1_000_000))), "nested arrays");
    }
}

#[test]
fn an_array_of_ten_million_numbers() {
    let mut pdf = Pdf::new();
    let widths = pdf.object(format!("[{}]", "0 ".repeat(10_000_000)));
    pdf.font("Wide", &format!("/Subtype /Type1 /FirstChar 0 /Widths {widths}"));
    assert_cut(pdf.page("BT /Wide 9 Tf (a) Tj ET"), "working memory");
}

#[test]
fn loops_in_the_page_tree() {
    let mut pdf = Pdf::new();
    let inner = pdf.object("<< /Type /Pages /Count 1 /Kids [2 0 R 6 0 R 6 0 R] /Parent 6 0 R >>");
    warnings(pdf.replace(PAGE_TREE, format!("<< /Count 1 /Kids [2 0 R {inner} 8 0 R] /Resources 3 0 R >>")));
}

#[test]
fn a_page_tree_that_fans_out_tenfold_over_twelve_levels() {
    let mut pdf = Pdf::new();
    let mut node = Ref(pdf.page(text(72, 400, SOUND)).next_ref().0 - 1);
    for _ in 0..12 {
        node = pdf.object(format!("<< /Type /Pages /Kids [{}] >>", format!("{node} ").repeat(10)));
    }
    pdf.replace(PAGE_TREE, format!("<< /Count 1000000000000 /Kids [{node}] /Resources 3 0 R >>"));
    warnings_of(&run(&pdf.bytes()).json());
}

#[test]
fn a_page_tree_a_hundred_thousand_deep() {
    let mut pdf = Pdf::new();
    let mut node = pdf.object("<< /Type /Page >>");
    for _ in 0..100_000 {
        node = pdf.object(format!("<< /Type /Pages /Count 1 /Kids [{node}] >>"));
    }
    pdf.replace(PAGE_TREE, format!("<< /Count 1 /Kids [{node}] >>"));
    assert!(run(&pdf.bytes()).exited(1).stderr.contains("levels in the page tree"));
}

#[test]
fn a_loop_in_prev() {
    let mut pdf = Pdf::new();
    let start = position(&pdf.page(text(72, 400, SOUND)).bytes(), "xref");
    assert!(warnings_of(&run(&pdf.trailer(&format!("/Prev {start}")).bytes()).json()).starts_with("repaired"));
}

#[test]
fn loops_in_length_and_in_references() {
    let mut pdf = Pdf::new();
    pdf.object("7 0 R");
    pdf.object("6 0 R");
    let content = pdf.object("<< /Length 6 0 R >> stream\nq Q\nendstream");
    assert_eq!(warnings(pdf.clone().raw_page(&format!("/Contents {content}"))), "");
    assert!(warnings(pdf.raw_page("/Contents 6 0 R")).contains("loop"));
}

#[test]
fn object_streams_inside_themselves_and_each_other() {
    let mut own_length = packed(10);
    own_length.object_stream(11, "/Length 12 0 R /Extends 11 0 R", &[(10, "<< /Type /Page >>"), (12, "5")]);
    assert_eq!(warnings_of(&run(&own_length.bytes()).json()), "");

    let mut mutual = packed(10);
    mutual.entries.extend([(10, (2, 11)), (11, (2, 12)), (12, (2, 11))]);
    assert!(warnings_of(&run(&mutual.bytes()).json()).contains("page_damaged"));
}

#[test]
fn a_count_or_size_of_billions() {
    let file = crate::support::pdf::pages([text(72, 400, SOUND)]);
    for (old, new) in [("/Count 1", "/Count 4000000000"), ("/Size 8", "/Size 4000000000"), ("\n0 8", "\n0 4000000000")]
    {
        let result = run(&replaced(&file, old, new)).json();
        assert!(!warnings_of(&result).contains("page_damaged") && result["metadata"]["page_count"] == 1);
    }
}

#[test]
fn a_million_objects_that_never_end() {
    for opening in ["1 0 obj (", "1 0 obj <<>> stream ", "trailer <</A("] {
        assert_eq!(run(format!("%PDF-1.7\n{}", opening.repeat(1_000_000)).as_bytes()).error_code(), "CORRUPT_PDF");
    }
    let numbered: String = (1..300_000).map(|number| format!("{number} 0 obj (")).collect();
    assert_eq!(run(format!("%PDF-1.7\n{numbered}").as_bytes()).exited(1).stdout, "");
}
