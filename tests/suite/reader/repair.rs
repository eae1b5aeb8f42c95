//! Damaged files: all that is left is read, and all that is lost is reported.

use pdf_parser::ErrorCode;
use pdf_parser::WarningCode::{PageDamaged, Repaired};

use super::writer::{Writer, page};
use super::*;
use crate::support::pdf::{PAGE_TREE, Ref};

#[track_caller]
fn assert_reads(file: &[u8], texts: &[&str], warnings: &[WarningCode]) {
    let extraction = extract(file).unwrap();
    assert_eq!((&page_texts(&extraction)[..], &warning_codes(&extraction)[..]), (texts, warnings));
}

fn before(file: &[u8], part: &str) -> Vec<u8> {
    file[..position(file, part)].to_vec()
}

#[test]
fn one_wrong_offset_is_repaired() {
    let file = sheets(2).bytes();
    let entry = format!("{:010}", position(&file, "8 0 obj"));
    assert_reads(&replaced(&file, &entry, "0000000020"), &["Sheet 0", "Sheet 1"], &[Repaired]);
}

#[test]
fn pages_beyond_a_cut_keep_their_numbers_and_are_reported() {
    let file = sheets(3).bytes();
    let extraction = extract(&before(&file, "Sheet 1")).unwrap();
    assert_eq!(page_texts(&extraction), ["Sheet 0", "", ""]);
    assert_eq!((extraction.warnings[0].code, &extraction.warnings[0].pages[..]), (PageDamaged, &[2, 3][..]));
}

#[test]
fn an_update_that_is_cut_short_is_not_ignored() {
    let update = format!("6 0 obj << >> stream\n{}endstream endobj\nxref\n6 1\n00000", text(72, 400, "Newer"));
    assert_reads(&[sheets(1).bytes(), update.into()].concat(), &["Newer"], &[Repaired]);
}

#[test]
fn an_update_that_has_lost_objects_is_reported() {
    let newer = |number| format!("{number} 0 obj << >> stream\n{}endstream endobj\n", text(72, 400, "Newer"));
    let cut = [sheets(2).bytes(), newer(6).into()].concat();
    assert_reads(&cut, &["Newer", "Sheet 1"], &[PageDamaged, Repaired]);
    let zeroed = [&cut[..], &[0; 80], newer(99).as_bytes(), b"xref"].concat();
    assert_reads(&zeroed, &["Newer", "Sheet 1"], &[PageDamaged, Repaired]);
}

#[test]
fn entries_that_are_lost_from_the_table_are_not_taken_for_free_ones() {
    let mut file = sheets(1).bytes();
    let trailer = position(&file, "trailer");
    file[trailer - 60..trailer].fill(0);
    assert_reads(&file, &["Sheet 0"], &[Repaired]);
}

#[test]
fn the_search_for_a_catalog_does_not_parse_every_object() {
    let mut pdf = sheets(1);
    for _ in 0..300_000 {
        pdf.object("1");
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("cut.pdf");
    std::fs::write(&path, before(&pdf.bytes(), "trailer")).unwrap();
    let extraction = SHARED.extract(&Source::File(path), &Selection::default(), Options::default()).unwrap();
    assert_eq!((page_texts(&extraction), warning_codes(&extraction)), (vec!["Sheet 0"], vec![Repaired]));
}

#[test]
fn pages_are_found_without_a_tree_but_may_not_be_all() {
    let mut writer = Writer::new();
    writer.object_stream(3, "", &[(4, &page(6)), (5, &page(7))]);
    writer.stream(6, "", sheet_content(0));
    writer.stream(7, "", sheet_content(1));
    writer.page_tree(4..6, 2, 8);
    let file = writer.bytes();
    assert_reads(&before(&file, "8 0 obj"), &["Sheet 0", "Sheet 1"], &[Repaired]);
    assert_reads(&before(&file, "2 0 obj"), &["Sheet 0", "Sheet 1"], &[PageDamaged, Repaired]);
    assert_eq!(extract(&before(&file, "3 0 obj")).unwrap_err().code(), ErrorCode::CorruptPdf);
}

#[test]
fn the_pages_of_a_lost_node_take_its_place() {
    let mut pdf = sheets(4);
    pdf.replace(PAGE_TREE, "<< /Type /Pages /Count 4 /Kids [7 0 R 99 0 R 13 0 R] /Resources 3 0 R >>");
    for (entries, warnings) in [("/MediaBox [0 0 612 792]", &[Repaired][..]), ("", &[PageDamaged, Repaired])] {
        for page in [9, 11] {
            let dict =
                format!("<< /Type /Page /Parent 99 0 R /Contents {} 0 R /Resources 3 0 R {entries} >>", page - 1);
            pdf.replace(Ref(page), dict);
        }
        assert_reads(&pdf.bytes(), &["Sheet 0", "Sheet 1", "Sheet 2", "Sheet 3"], warnings);
    }
}

#[test]
fn a_page_that_is_counted_but_not_listed_is_found() {
    let file = replaced(&sheets(2).bytes(), "9 0 R]", "     ]");
    assert_reads(&file, &["Sheet 0", "Sheet 1"], &[Repaired]);
    assert_reads(&replaced(&file, "/Count 2", "/Count 1"), &["Sheet 0"], &[]);
}

#[test]
fn a_damaged_page_object_costs_only_that_page() {
    let mut pdf = sheets(3);
    pdf.replace(Ref(9), "<< /Type /Page ] 7 >>");
    assert_reads(&pdf.bytes(), &["Sheet 0", "", "Sheet 2"], &[PageDamaged, Repaired]);
}

#[test]
fn a_damaged_object_stream_gives_what_it_can_and_is_reported() {
    let mut writer = Writer::new();
    writer.object_stream(3, "", &[(4, &page(5))]);
    writer.stream(5, "", sheet_content(0));
    writer.page_tree(4..5, 2, 6);
    let mut file = writer.bytes();
    let checksum = position(&file, "\nendstream") - 1;
    file[checksum] ^= 1;
    assert_reads(&file, &["Sheet 0"], &[PageDamaged]);
}

#[test]
fn a_table_that_is_numbered_from_one_is_read() {
    assert_reads(&replaced(&sheets(1).bytes(), "xref\n0 ", "xref\n1 "), &["Sheet 0"], &[]);
}

#[test]
fn an_attached_pdf_does_not_replace_its_host() {
    let attached = crate::support::pdf::pages([text(72, 400, "Attached")]);
    let mut direct = sheets(1);
    direct.stream("/Type /EmbeddedFile", &attached);
    let mut indirect = sheets(1);
    indirect.object([b"<< /Type /EmbeddedFile /Length 9 0 R >> stream\n", &attached[..], b"\nendstream"].concat());
    indirect.object(attached.len().to_string());
    for file in [direct.bytes(), indirect.bytes()] {
        assert_reads(&file[..file.len() - 30], &["Sheet 0"], &[Repaired]);
    }
}

#[test]
fn a_scan_crosses_the_chunks_of_a_large_file() {
    let mut pdf = Pdf::new();
    for index in 0..2000 {
        pdf.page(sheet_content(index) + &" ".repeat(index));
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("cut.pdf");
    std::fs::write(&path, before(&pdf.bytes(), "xref")).unwrap();
    let extractor = extractor(2, 64 * MIB);
    let run = |sink: &mut dyn pdf_parser::internals::Sink| {
        extractor.run(&Source::File(path), &Selection::default(), &extractor.deadline(), sink)
    };
    let extraction = Extraction::collect(Options::default(), run).unwrap();
    assert_eq!(page_texts(&extraction), (0..2000).map(sheet).collect::<Vec<_>>());
}
