use super::*;

fn font(entries: &str) -> Sample {
    Sample::new(&format!("/Subtype /Type1 {entries}"), &[])
}

#[test]
fn named_encodings() {
    let text = |encoding: &str, string| font(&format!("/BaseFont /Times-Roman {encoding}")).text(string);
    assert_eq!(text("/Encoding /WinAnsiEncoding", r"(\2005\2556 \223caf\351\224)"), "€5-6 “café”");
    assert_eq!(text("/Encoding /MacRomanEncoding", r"(caf\216 \2435)"), "café £5");
    assert_eq!(text("", r"(it's \256ne-tuned)"), "it’s fine-tuned");
}

#[test]
fn a_code_that_shows_nothing_is_no_loss() {
    assert_eq!(Sample::new(HELVETICA, &[]).text(r"(\0001\0002)"), "12");
}

#[test]
fn glyph_names() {
    let names = "/Euro /uni4E2D /u1D400 /f_f_i /one.oldstyle /twooldstyle /parenleftBig /lessmuch /C57 /G38";
    let font = font(&format!("/BaseFont /Any /Encoding << /Differences [65 {names}] >>"));
    assert_eq!(font.text("(ABCDEFGHIJ)"), "€中𝐀ffi12(≪98");
}

#[test]
fn a_meaningless_name_is_reported_and_not_read_as_its_code() {
    let shown =
        font("/BaseFont /Any /Encoding << /BaseEncoding /WinAnsiEncoding /Differences [49 /g812] >>").show("(21)");
    assert_eq!((&*shown.text_content, warnings(&shown)), ("2\u{fffd}\n", vec![WarningCode::UnmappedText]));
}

#[test]
fn standard_fonts_and_their_aliases_need_no_widths() {
    let width = |name: &str| font(&format!("/BaseFont /{name} /Encoding /WinAnsiEncoding")).extent("(Will)")[0];
    assert_eq!(["Helvetica", "ArialMT", "Arial,Bold"].map(width), [16.1, 16.1, 17.8]);
    assert_eq!(["Times-Italic", "TimesNewRomanPS-BoldMT", "CourierNew"].map(width), [16.7, 18.3, 24.0]);
    assert_eq!(font("/BaseFont /Helvetica /FirstChar 65 /Widths [100 250]").extent("(AB)")[0], 3.5);
}

#[test]
fn the_euro_of_tex_is_no_letter() {
    assert_eq!(font("/BaseFont /ABCDEF+TeX-feymr10 /Encoding /WinAnsiEncoding").text("(e)"), "€");
}

#[test]
fn pictorial_fonts() {
    assert_eq!(font("/BaseFont /Symbol").text(r"(\267a\2635)"), "•α≥5");
    assert_eq!(font("/BaseFont /ZapfDingbats").text("(48)"), "✔✘");
    assert_eq!(font("/BaseFont /ABCDEF+Wingdings-Regular /Encoding /WinAnsiEncoding").text(r"(\374\376\250)"), "✓☑☐");
    let private = "2 beginbfchar <01> <F0B7> <02> <F02D> endbfchar";
    assert_eq!(Sample::new("/BaseFont /SymbolMT /ToUnicode $1", &[private.as_bytes()]).text("<0102>"), "•−");
}

#[test]
fn a_type_3_font_has_a_scale_of_its_own() {
    let bitmap = "/Subtype /Type3 /FontMatrix [0.1 0 0 0.1 0 0] /FirstChar 65 /Widths [11 11] \
                  /Encoding << /Differences [65 /a65 /a66] >>";
    let font = Sample::new(bitmap, &[]);
    assert_eq!(font.text("(AB)"), "AB");
    assert_eq!(font.extent("(AB)")[0], 22.0);
}

#[test]
fn the_encoding_stands_in_for_placeholders_in_to_unicode() {
    let map = "4 beginbfchar <41> <0000> <42> <FFFD> <43> <D800> <44> <005A> endbfchar";
    assert_eq!(Sample::new(&format!("{HELVETICA} /ToUnicode $1"), &[map.as_bytes()]).text("(ABCDE)"), "ABCZE");
}

#[test]
fn codes_are_not_guessed_when_to_unicode_is_lost() {
    let mut pdf = Pdf::new();
    let map = pdf.stream("/Filter /FlateDecode", "not deflated");
    pdf.font("T", &format!("/Subtype /TrueType /BaseFont /ABCDEF+Any /ToUnicode {map}"));
    let shown = Sample(pdf).show("(12)");
    assert_eq!(
        (&*shown.text_content, warnings(&shown)),
        ("\u{fffd}\u{fffd}\n", vec![WarningCode::UnmappedText, WarningCode::PageDamaged])
    );
}

#[test]
fn codes_given_out_in_order_of_use_are_not_read_as_ascii() {
    let truetype = format!("/Subtype /TrueType /BaseFont /ABCDEF+Any /FirstChar 1 /Widths [{}]", "500 600 ".repeat(30));
    let bitmap = "/Subtype /Type3 /FirstChar 0 /Widths [0 0 500] /CharProcs << /a0 $1 /a1 $1 /a2 $1 /a3 $1 /a49 $1 >> \
                  /Encoding << /Differences [49 /a49] >>";
    let hexadecimal = "/Subtype /Type3 /FirstChar 49 /Widths [500] /Encoding << /Differences [49 /g31] >>";
    for entries in [&truetype, bitmap, hexadecimal] {
        assert_eq!(Sample::new(entries, &[b""]).show("(1)").text_content, "\u{fffd}\n", "{entries}");
    }
}

#[test]
fn ligatures_and_quotes_of_tex_bitmap_fonts() {
    let names = "16 /a16 /a17 28 /a28 46 /a46 101 /a101 110 /a110";
    let entries =
        format!("/Subtype /Type3 /FirstChar 16 /Widths [{}] /Encoding << /Differences [{names}] >>", "500 ".repeat(99));
    assert_eq!(Sample::new(&entries, &[]).text(r"(\020\034ne.\021)"), "“fine.”");
}
