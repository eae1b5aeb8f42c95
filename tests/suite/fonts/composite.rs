use super::*;

#[test]
fn every_form_of_to_unicode_entry() {
    let font = mapped_by(
        "2 beginbfrange <0010> <0019> <0030> <0020> <0021> [<0041> <00660069>] endbfrange
         4 beginbfchar <0001> <D840DC0B> <0002> /Euro <0003> <> <0004> <42> endbfchar",
    );
    assert_eq!(font.text("<0002 0011 0019 0020 0021 0004 0003>"), "€19AfiB");
    assert_eq!(font.text("<0001>"), "𠀋");
}

#[test]
fn a_later_entry_overrides_an_earlier_one() {
    let font = mapped_by("1 beginbfrange <0000> <FFFF> <0000> endbfrange 1 beginbfchar <0032> <0078> endbfchar");
    assert_eq!(font.text("<003100320033>"), "1x3");
}

#[test]
fn a_bad_entry_costs_only_itself() {
    for bad in ["<0002>", "<0002> oops", "oops <0032>", "<0002> <0032> <0032>", "] ) >>"] {
        let font = mapped_by(&format!("9 beginbfchar\n<0001> <0031>\n{bad}\n<0003> <0033>\n<0004> <0034>\nendbfchar"));
        assert_eq!(font.text("<000100030004>"), "134", "after {bad}");
    }
}

#[test]
fn entries_may_be_broken_over_lines() {
    let font = mapped_by(
        "2 beginbfchar\n<0001>\n<0031>\n<0002>\n<0032>\nendbfchar beginbfrange\n<0003> <0005>\n[<0033> <0034> <0035>]",
    );
    assert_eq!(font.text("<00010002000300040005>"), "12345");
}

#[test]
fn codes_that_share_a_slot_of_the_memo_stay_apart() {
    let font = mapped_by("3 beginbfchar <0001> <0031> <1001> <0032> <F001> <00330034> endbfchar");
    assert_eq!(font.text("<0001 1001 F001 0001 F001 1001>"), "12341342");
}

#[test]
fn predefined_cmaps() {
    for (name, string, text) in [
        ("GBK-EUC-H", "<D6D0CEC43132>", "中文12"),
        ("GBK2K-H", "<D6D08139EE39>", "中㐀"),
        ("UniGB-UTF16-H", "<4E2DD840DC87>", "中𠂇"),
        ("UniGB-UTF8-H", "<E4B8AD41F0A08287>", "中A𠂇"),
        ("UniJIS2004-UTF32-H", "<000065E500000031>", "日1"),
        ("ETenms-B5-H", "<A4A4A4E541>", "中文A"),
        ("90ms-RKSJ-H", "<93FA967BB1>", "日本ｱ"),
        ("KSCms-UHC-H", "<C7D1B1DB>", "한글"),
    ] {
        assert_eq!(Sample::new(&type0(&format!("/Encoding /{name}"), ""), &[]).text(string), text, "{name}");
    }
}

#[test]
fn an_unknown_cmap_is_reported() {
    let font = Sample::new(&type0("/Encoding /Private-H", "/CIDSystemInfo << /Ordering (GB1) >>"), &[]);
    assert_eq!(warnings(&font.show("<11CF>")), [WarningCode::UnmappedText]);
}

#[test]
fn an_embedded_cmap_of_mixed_lengths() {
    let cmap = "2 begincodespacerange <00> <7F> <8000> <FFFF> endcodespacerange
                1 begincidrange <30> <39> 17 endcidrange 1 begincidchar <8001> 4559 endcidchar";
    let descendant = "/CIDSystemInfo << /Registry (Adobe) /Ordering (GB1) >> /W [17 26 500]";
    let font = Sample::new(&type0("/Encoding $1", descendant), &[cmap.as_bytes()]);
    assert_eq!(font.text("<37800139>"), "7中9");
    assert_eq!(font.extent("<37800139>")[0], 20.0);
}

#[test]
fn widths_go_by_cid() {
    let font = Sample::new(&type0("/Encoding /UniGB-UCS2-H", "/DW 900 /W [18 [100 200] 20 21 300]"), &[]);
    assert_eq!(font.extent("<0031 0032 0034 4E2D>")[0], 15.0);
    let font = Sample::new(&type0("/Encoding /UniGB-UTF8-H", "/DW 900 /W [1 95 500]"), &[]);
    assert_eq!(font.extent("<31 32 E4B8AD>")[0], 19.0);
}

#[test]
fn vertical_advances() {
    let font = Sample::new(&type0("/Encoding /UniGB-UCS2-V", "/DW2 [880 -1100] /W2 [4559 [-900 500 880]]"), &[]);
    assert_eq!(font.text("<4E2D65876587>"), "中文文");
    assert_eq!(font.extent("<4E2D65876587>")[1], 31.0);
}

#[test]
fn arial_is_read_by_its_glyph_order_only_if_the_widths_agree() {
    let arial = |widths: &str| {
        Sample::new(
            &type0(
                "/Encoding /Identity-H",
                &format!("/BaseFont /ArialMT /W [{widths}] /FontDescriptor << /FontFile2 $1 >>"),
            ),
            &[b"stripped"],
        )
    };
    assert_eq!(arial("20 [556] 43 [722] 76 [222]").text("<002B004C0014>"), "Hi1");
    assert_eq!(warnings(&arial("20 [556] 43 [222] 76 [722]").show("<0014>")), [WarningCode::UnmappedText]);
}

#[test]
fn well_known_fonts_are_read_by_their_glyph_numbers() {
    let font = |name: &str| Sample::new(&type0("/Encoding /Identity-H", &format!("/BaseFont /{name}")), &[]);
    assert_eq!(font("CourierNewPSMT").text("<0014 00B1 0015 0070>"), "1–2é");
    assert_eq!(font("Wingdings-Regular").text("<0099 0084>"), "❖■");
}

#[test]
fn gbk_in_a_font_that_is_declared_simple() {
    let font = Sample::new("/Subtype /TrueType /BaseFont /#CB#CE#CC#E5 /Encoding /WinAnsiEncoding", &[]);
    assert_eq!(font.text("<D3E0B6EE3A2D31322E35>"), "余额:-12.5");
    assert_eq!(font.extent("<D3E0203132>")[0], 25.0);
}

#[test]
fn a_space_that_a_map_adds_to_the_decimal_point_is_left_out() {
    let font = mapped_by("3 beginbfchar <0001> <0034> <0002> <0020002E> <0003> <0020> endbfchar");
    assert_eq!(font.text("<00010002000100030001>"), "4.4 4");
}
