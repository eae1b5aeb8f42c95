//! Text is left out only when it is certain that nobody sees it.

use super::*;

/// Runs from x = 100 to 136, on the baseline y = 700.
const WORD: &str = "BT /Mono 10 Tf 100 700 Td (secret) Tj ET";
const BOX: &str = "90 690 60 30 re";

fn expand(template: &str) -> String {
    template.replace("WORD", WORD).replace("BOX", BOX)
}

#[test]
fn text_that_nobody_sees_is_hidden() {
    for template in [
        "3 Tr WORD",
        "7 Tr WORD",
        "/Clear gs WORD",
        "1 0 0 1 600 0 cm WORD",
        "0 0 50 50 re W n WORD",
        "0 0 0 0 re W n WORD",
        "1 g WORD",
        "0 0 0 0 k WORD",
        "/Icc cs 1 1 0.995 scn WORD",
        "1 G 1 Tr WORD",
        "0 0 1 rg BOX f WORD",
        "0 g 0 0 612 792 re f 1 g BOX f WORD",
        "WORD BOX f",
        "WORD 100 698 36 9 re 0 0 9 9 re f",
        "WORD 1 g 90 690 m 150 690 l 150 720 l 90 720 l f",
        "q 40 0 0 40 90 690 cm /Photo Do Q 1 g BOX f WORD",
        "/Trace gs WORD",
        "0.03 0 0 0.03 0 0 cm WORD",
        "1 Tz WORD",
        "/Chalk cs WORD",
        "/Ramp cs 1 sc WORD",
        "/Soot cs 0 sc WORD",
        "/Duo cs 0 0 scn WORD",
        "/NoInk cs WORD",
        "/Palette cs 1 sc WORD",
        "/L cs 100 0 0 sc WORD",
        "1 1 1 1 rg WORD",
        "1 g /Multiply gs WORD",
        "BOX f 1 g /Multiply gs WORD",
        "1 g /Overprint gs WORD",
        "1 g /Masked gs WORD",
        "1 g 4 Tr WORD",
        "q 7 Tr WORD Q 1 0 0 rg BOX f",
        "7 Tr WORD 1 g BOX f",
        "WORD /Multiply gs BOX f",
        "WORD /Soot cs 0.5 sc BOX f",
        "WORD 30 w 1 J 90 705 m 150 705 l S",
        "WORD 60 0 0 30 90 690 cm /Dot Do",
        "WORD 60 0 0 30 90 690 cm BI /IM true /W 1 /H 1 ID \0 EI",
        "3 Tr WORD 60 0 0 30 90 690 cm /Dot Do",
    ] {
        let seen = show(expand(template));
        assert_eq!((seen.visible().as_str(), seen.hidden().as_str()), ("", "secret"), "{template}");
        assert!(seen.findings.hidden_text, "{template}");
    }
}

#[test]
fn text_in_doubt_is_kept() {
    for template in [
        "BOX f 1 g WORD",
        "q 60 0 0 30 90 690 cm /Dot Do Q 1 g WORD",
        "q BOX W n /Shading sh Q 1 g WORD",
        "90 690 m 200 690 l 90 790 l f 1 g WORD",
        "30 w 90 705 m 150 705 l S 1 g WORD",
        "/Pattern cs /P scn BOX f 1 g WORD",
        "/Spot cs 1 sc WORD",
        "1 g 2 Tr WORD",
        "1 g /Difference gs WORD",
        "1 g 4 Tr WORD 0 g BOX f",
        "50 w 1 J 115 705 m 120 705 l S 1 g WORD",
        "50 w 115 600 m 115 690 l 300 690 l S 1 g WORD",
        "0 0 0 0 rg WORD",
        "0 1 1 1 rg WORD",
        "/Icc cs 0 0 0 0 sc WORD",
        "/Chalk cs 0 sc WORD",
        "/Duo cs 1 1 scn WORD",
        "/Palette cs WORD",
        "0.1 0 0 0.1 0 0 cm WORD",
        "WORD 30 w [9 9] 0 d 90 705 m 150 705 l S",
        "7 Tr WORD BOX f",
        "0.95 g WORD",
        "WORD /Half gs BOX f",
        "WORD /Multiply gs 1 1 0 rg BOX f",
        "WORD /Masked gs BOX f",
        "WORD /Unknown gs BOX f",
        "WORD /Pattern cs /P scn BOX f",
        "WORD /Spot cs 1 sc BOX f",
        "WORD BOX S",
        "WORD 0 0 612 792 re BOX f*",
        "WORD 100 702 36 4 re f",
        "WORD 0 0 m 612 0 l 612 792 l W n 0 0 612 792 re f",
        "WORD BT 7 Tr ( ) Tj ET BOX f",
        "WORD 60 0 0 30 90 690 cm BI /IM true /W 1 /H 1 /D [1 0] ID \0 EI",
        "100 705 60 30 re W n WORD",
    ] {
        let seen = show(expand(template));
        assert_eq!(
            (seen.visible().trim_end_matches([' ', '|']), seen.findings.hidden_text),
            ("secret", false),
            "{template}"
        );
    }
}

#[test]
fn a_white_digit_on_a_black_glyph_or_on_thin_stripes_is_kept() {
    assert_eq!(show("BT /Mono 30 Tf 98 695 Td (\\225) Tj 1 g /Mono 10 Tf 6 6 Td (1) Tj ET").visible(), "•|1");
    let stripes: String = (690..720).map(|y| format!("90 {y} 60 1 re f ")).collect();
    assert_eq!(show(format!("{stripes} 1 g {WORD}")).visible(), "secret");
}

#[test]
fn a_run_is_divided_where_it_is_partly_hidden() {
    let seen = show(format!("{WORD} 112 697 12 12 re f"));
    assert_eq!((seen.visible().as_str(), seen.hidden().as_str()), ("se|et", "cr"));
    assert_eq!(show(format!("0 0 115 792 re W n {WORD}")).visible(), "sec");
}

#[test]
fn hidden_spaces_are_no_hidden_text() {
    assert!(!show("1 g BT /Mono 10 Tf 100 700 Td (  ) Tj ET").findings.hidden_text);
}

#[test]
fn a_form_clips_to_its_box_and_a_translucent_group_covers_nothing() {
    let mut pdf = stocked();
    pdf.resource("ExtGState", "Solid", "<< /ca 1 >>");
    add_form(&mut pdf, "Small", "/BBox [0 0 50 50]", WORD);
    add_form(&mut pdf, "Group", "/Group << /S /Transparency >>", &format!("/Solid gs {BOX} f"));
    assert_eq!(read(pdf.clone().page("/Small Do")).hidden(), "secret");
    assert_eq!(read(pdf.clone().page(format!("{WORD} /Group Do"))).hidden(), "secret");
    assert_eq!(read(pdf.page(format!("{WORD} /Half gs /Group Do"))).visible(), "secret");
}

#[test]
fn layers_follow_the_default_configuration() {
    for (configuration, owner, is_hidden) in [
        ("/OFF [B]", "B", true),
        ("/OFF [B]", "A", false),
        ("/BaseState /OFF /ON [A]", "B", true),
        ("/BaseState /OFF /ON [A]", "A", false),
        ("/AS [<< /Event /View /OCGs [B] /Category [/View] >>]", "B", true),
        ("/OFF [B]", "<< /OCGs B >>", true),
        ("/OFF [B]", "<< /OCGs [A B] >>", false),
        ("/OFF [B]", "<< /OCGs [A B] /P /AllOn >>", true),
        ("/OFF [B]", "<< /OCGs [B] /P /AllOff >>", false),
        ("/OFF [B]", "<< /OCGs [] >>", false),
        ("/OFF [B]", "<< /VE [/And A [/Not B]] >>", false),
        ("/OFF [B]", "<< /VE [/Or B [/Not A]] >>", true),
    ] {
        let mut pdf = stocked();
        let a = pdf.object("<< /Type /OCG >>").to_string();
        let b = pdf.object("<< /Type /OCG /Usage << /View << /ViewState /OFF >> >> >>").to_string();
        let link = |text: &str| {
            let parts = text.split_inclusive([' ', '[', ']']);
            parts
                .map(|part| match part.trim_end_matches([' ', '[', ']']) {
                    "A" => part.replace('A', &a),
                    "B" => part.replace('B', &b),
                    _ => part.into(),
                })
                .collect::<String>()
        };
        pdf.catalog(&link(&format!("/OCProperties << /OCGs [A B] /D << {configuration} >> >>")));
        pdf.resource("Properties", "L", link(owner));
        add_form(&mut pdf, "X", &format!("/OC {}", link(owner)), WORD);
        for content in [format!("/OC /L BDC /P BMC EMC {WORD} EMC"), "/X Do".into()] {
            let seen = read(pdf.clone().page(format!("{content} BT /Mono 10 Tf 9 9 Td (end) Tj ET")));
            assert_eq!(seen.visible(), if is_hidden { "end" } else { "secret|end" }, "{configuration} {owner}");
        }
    }
}

#[test]
fn a_fill_on_a_layer_that_is_off_covers_nothing() {
    let mut pdf = stocked();
    let layer = pdf.object("<< /Type /OCG >>");
    pdf.catalog(&format!("/OCProperties << /D << /OFF [{layer}] >> >>")).resource("Properties", "L", layer);
    assert_eq!(read(pdf.page(format!("{WORD} /OC /L BDC {BOX} f EMC"))).visible(), "secret");
}
