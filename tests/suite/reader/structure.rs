//! Sound files of every structure.

use pdf_parser::ErrorCode;

use super::writer::{Writer, page};
use super::*;
use crate::support::pdf::{PAGE_TREE, Ref};

/// A file of 100 pages that is large enough for its counts to be used.
fn tree(fan_out: usize) -> Vec<u8> {
    let mut writer = Writer::new();
    writer.image(3, 2 * MIB as u64);
    for index in 0..100 {
        writer.stream(100 + index, "", sheet_content(index));
        writer.object(200 + index, &page(100 + index));
    }
    writer.page_tree(200..300, fan_out, 300);
    writer.bytes()
}

#[test]
fn the_title_and_the_author_carry_nothing_unseen() {
    let mut pdf = sheets(1);
    let info = pdf.object("<< /Title <feff 0041 202e 0042 db40dc41 00ad 0043> /Author <feff 200b 2066> >>");
    let metadata = extract(&pdf.trailer(&format!("/Info {info}")).bytes()).unwrap().metadata;
    assert_eq!((metadata.title.as_deref(), metadata.author), (Some("ABC"), None));
}

#[test]
fn a_range_is_found_in_a_tree_of_any_shape() {
    for fan_out in [2, 3, 10, 99, 100] {
        let file = tree(fan_out);
        for range in [0..1, 8..33, 99..100, 0..100] {
            let extraction = extract_range(&file, range.clone()).unwrap();
            assert_eq!(page_texts(&extraction), range.map(sheet).collect::<Vec<_>>());
            assert_eq!((extraction.metadata.page_count, warning_codes(&extraction)), (100, vec![]));
        }
    }
}

#[test]
fn counts_that_do_not_add_up_are_not_believed() {
    for (fan_out, old, new) in
        [(10, "/Count 100", "/Count 090"), (10, "/Count 10 ", "/Count 11 "), (100, "t 100", "t 999")]
    {
        let file = replaced(&tree(fan_out), old, new);
        let extraction = extract_range(&file, 95..97).unwrap();
        assert_eq!((page_texts(&extraction), extraction.metadata.page_count), (vec!["Sheet 95", "Sheet 96"], 100));
        assert_eq!(page_texts(&extract(&file).unwrap()).len(), 100);
    }
}

#[test]
fn the_end_of_a_range_is_clamped_and_a_start_past_the_end_is_an_error() {
    for (file, count) in [(sheets(3).bytes(), 3), (tree(10), 100)] {
        assert_eq!(extract_range(&file, 2..500).unwrap().metadata.page_range, [2, count]);
        let error = extract_range(&file, count..500).unwrap_err();
        assert_eq!(error.code(), ErrorCode::ValidationError);
        assert!(error.message().contains(&format!("{count} pages")), "{error}");
    }
}

#[test]
fn a_document_may_have_no_pages() {
    let extraction = extract(&sheets(0).bytes()).unwrap();
    assert_eq!((extraction.metadata.page_count, extraction.text_content.as_str()), (0, ""));
}

#[test]
fn pages_inherit_from_their_nearest_ancestor() {
    let mut pdf = sheets(2);
    let narrow = pdf.object("<< /Type /Pages /Count 1 /Kids [9 0 R] /CropBox [300 0 612 792] >>");
    pdf.replace(PAGE_TREE, format!("<< /Count 2 /Kids [7 0 R {narrow}] /MediaBox [612 792 0 0] /Resources 3 0 R >>"));
    assert_eq!(page_texts(&extract(&pdf.bytes()).unwrap()), ["Sheet 0", ""]);
}

#[test]
fn any_length_or_none_gives_the_same_stream() {
    let content = sheet_content(0);
    for length in ["/Length 3", "/Length 99999999999", "/Length -1", "/Length 99 0 R", "/Length 6 0 R", ""] {
        for line_end in ["\n", "\r\n", "\r", " \n"] {
            let mut pdf = sheets(1);
            pdf.replace(Ref(6), format!("<< {length} >> stream{line_end}{content}endstream"));
            let extraction = extract(&pdf.bytes()).unwrap();
            assert_eq!((page_texts(&extraction), warning_codes(&extraction)), (vec!["Sheet 0"], vec![]));
        }
    }
}

#[test]
fn filters_run_in_order() {
    let packed = crate::support::pdf::deflate(sheet_content(0).as_bytes());
    let hex: String = packed.iter().map(|byte| format!("{byte:02x}")).collect();
    let mut pdf = Pdf::new();
    let content = pdf.stream("/Filter [/ASCIIHexDecode /FlateDecode] /DecodeParms [null << /Predictor 1 >>]", hex);
    assert_eq!(page_texts(&extract(&pdf.raw_page(&format!("/Contents {content}")).bytes()).unwrap()), ["Sheet 0"]);
}

#[test]
fn a_table_with_short_lines_or_padding_after_it_needs_no_repair() {
    let file = sheets(300).bytes();
    let (body, table) = file.split_at(position(&file, "xref"));
    let short_lines = [body, str::from_utf8(table).unwrap().replace(" \n", "\n").as_bytes()].concat();
    for file in [short_lines, [&file[..], &[0; 5000]].concat()] {
        let extraction = extract(&file).unwrap();
        assert_eq!((page_texts(&extraction)[299], warning_codes(&extraction)), ("Sheet 299", vec![]));
    }
}

#[test]
fn an_object_stream_larger_than_the_cache_is_read() {
    let mut writer = Writer::new();
    let filler = format!("({})", "filler ".repeat(MIB));
    writer.object_stream(3, "", &[(4, &filler), (5, &page(6))]);
    writer.stream(6, "", sheet_content(0));
    writer.page_tree(5..6, 2, 7);
    assert_eq!(page_texts(&extract(&writer.bytes()).unwrap()), ["Sheet 0"]);
}

#[test]
fn the_title_author_and_dates_are_given() {
    let mut pdf = sheets(1);
    let info = pdf.object("<< /Title <FEFF5E7462A5> /Author ( A\\nB ) /CreationDate (D:20240301120000+08'00') >>");
    let metadata = extract(&pdf.trailer(&format!("/Info {info}")).bytes()).unwrap().metadata;
    let given = [metadata.title, metadata.author, metadata.created, metadata.modified];
    assert_eq!(
        given.each_ref().map(Option::as_deref),
        [Some("年报"), Some("A B"), Some("2024-03-01T12:00:00+08:00"), None]
    );
}

#[test]
fn only_a_dynamic_xfa_form_is_reported() {
    let mut pdf = sheets(1);
    let form = pdf.stream("", "<xdp/>");
    pdf.catalog(&format!("/AcroForm << /Fields [] /XFA {form} >>"));
    assert_eq!(warning_codes(&extract(&pdf.bytes()).unwrap()), []);
    assert_eq!(warning_codes(&extract(&pdf.catalog("/NeedsRendering true").bytes()).unwrap()), [WarningCode::XfaForm]);
}
