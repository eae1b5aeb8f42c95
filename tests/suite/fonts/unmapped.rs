//! Glyphs that no map explains: what can be recovered is, an icon costs nothing, and the rest is reported.

use super::*;

/// A composite font called `name`, with a font program that says nothing.
fn stripped(name: &str, widths: &str, to_unicode: &str) -> Sample {
    let descendant = format!("/BaseFont /{name} /DW 500 /W [{widths}] /FontDescriptor << /FontFile2 $1 >>");
    let map = format!("beginbfchar {to_unicode} endbfchar");
    Sample::new(&type0("/Encoding /Identity-H /ToUnicode $2", &descendant), &[b"stripped", map.as_bytes()])
}

/// A subset as macOS makes them, with codes from `!` on.
fn in_order_of_use(name: &str, widths: &str, to_unicode: &str) -> Sample {
    let entries = format!("/Subtype /TrueType /BaseFont /ABCDEF+{name} /FirstChar 33 /Widths [{widths}]");
    let map = format!("beginbfchar {to_unicode} endbfchar");
    Sample::new(&format!("{entries} /FontDescriptor << /FontFile2 $1 >> /ToUnicode $2"), &[b"stripped", map.as_bytes()])
}

#[test]
fn an_icon_costs_nothing() {
    assert_eq!(stripped("FontAwesome", "", "<0009> <F095>").text("<00090010>"), "\u{fffc}\u{fffc}");
    assert_eq!(stripped("Any", "", "<0009> <DBC0DF3E>").text("<0009>"), "\u{fffc}");
    assert_eq!(stripped("Any", "", "<0009> <D83D>").text("<0009>"), "\u{fffc}");
    assert_eq!(stripped("Any", "", "<0009> <E0B0> <0003> <0020> <0004> <0031>").text("<000900030004>"), "\u{e0b0} 1");
    assert_eq!(warnings(&stripped("AnySemiCondensed", "", "").show("<0009>")), [WarningCode::UnmappedText]);
}

#[test]
fn private_use_inside_a_word_is_lost_text() {
    let shown = stripped("Any", "", "<0001> <E031> <0002> <E032>").show("<00010002>");
    assert_eq!((&*shown.text_content, warnings(&shown)), ("\u{fffd}\u{fffd}\n", vec![WarningCode::UnmappedText]));
}

#[test]
fn a_letter_in_a_pictorial_font_is_its_picture() {
    assert_eq!(stripped("Wingdings-Regular", "", "<0079> <0079> <0003> <00FE>").text("<00790003>"), "•☑");
    assert_eq!(stripped("Wingdings3", "", "").text("<0060>"), "▸");
    assert_eq!(stripped("Webdings", "", "<0009> <F061>").text("<0009>"), "✔");
    assert_eq!(stripped("SymbolMT", "", "<0009> <0061> <000A> <00D7>").text("<0009000A>"), "α×");
}

#[test]
fn a_mark_that_opens_several_lines_is_a_bullet_but_numbers_are_not() {
    let list = |first: &str, second: &str, words: &str| {
        let item = |mark| format!("/T 10 Tf <{mark}> Tj /F1 10 Tf ( {words}) Tj 0 -12 Td ");
        extract(stripped("Any", "", "").0.page(format!("BT 100 600 Td {}{} ET", item(first), item(second))).bytes())
    };
    let bulleted = list("0001", "0001", "Rent");
    assert_eq!((&*bulleted.text_content, warnings(&bulleted)), ("• Rent\n• Rent\n", vec![]));
    assert_eq!(warnings(&list("0001", "0002", "Rent")), [WarningCode::UnmappedText]);
    assert_eq!(warnings(&list("0001", "0001", "12.50")), [WarningCode::UnmappedText]);
}

#[test]
fn codes_in_order_of_use_do_not_pass_as_punctuation() {
    assert_eq!(in_order_of_use("Any", "507 226 507", "").show("(!\"#)").text_content, "\u{fffd}\u{fffd}\u{fffd}\n");
    let map = "beginbfchar <41> <0066> <42> <0065> <43> <0073> endbfchar";
    let entries = "/Subtype /TrueType /Encoding /WinAnsiEncoding /FontDescriptor << /FontFile2 $1 >> /ToUnicode $2";
    assert_eq!(Sample::new(entries, &[b"stripped", map.as_bytes()]).show("(ABCD)").text_content, "fes\u{fffd}\n");
}

#[test]
fn the_ligatures_of_calibri_are_known_by_number_and_by_width() {
    assert_eq!(stripped("Calibri", "", "<0102> <0061>").text("<010201A9>"), "att");
    assert_eq!(stripped("CIDFont+F1", "", "<011E> <0065> <019F> <019F>").text("<019F011E>"), "tie");
    assert_eq!(in_order_of_use("Calibri", "498 557", "<21> <0065>").text("(\"!)"), "tie");
}

#[test]
fn the_usual_orders_of_glyphs_are_believed_when_the_widths_fit_them() {
    let lower_case = "520 570 500 570 520 260 560 540 190 190 480 190 830 540 560 570 570 310 480 300";
    assert_eq!(stripped("Any", &format!("68 [{lower_case}]"), "").text("<004B004C>"), "hi");
    assert_eq!(stripped("Any", &format!("66 [{lower_case}]"), "").text("<0049004A>"), "hi");
    assert_eq!(
        warnings(&stripped("Any", &format!("67 [{lower_case}]"), "").show("<004B>")),
        [WarningCode::UnmappedText]
    );
}

#[test]
fn the_warning_says_how_much_is_unmapped() {
    let font = stripped("Any", "", "<0001> <0061>");
    for (letters, extent) in [(0, "50% or more"), (4, "10% to 50%"), (40, "1% to 10%"), (100, "under 1%")] {
        let message = font.show(&format!("<0002{}>", "0001".repeat(letters))).warnings.remove(0).message;
        assert!(message.contains(extent), "{message}");
    }
}
