//! Text that is lost is reported, and no content passes a limit.

use pdf_parser::ErrorCode;
use pdf_parser::internals::{FORM_CALLS, FORM_DEPTH, GLYPHS, NESTING, OPERATORS, RULES, SAVED_STATES};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;
use crate::support::pdf::text;

#[test]
fn damage_is_reported_and_the_rest_is_read() {
    for (content, cause) in [
        ("BT /Gone 10 Tf 9 9 Td (guess) Tj ET", "font is missing"),
        ("BT 9 9 Td (guess) Tj ET", "font is missing"),
        ("/Gone Do", "form or image is missing"),
        ("BT (lost) T? ET", "unknown operator"),
        ("BT (lost) ET", "no operator shows"),
        ("BT /F1 9 Tf [(lost)] 0 Tc ET", "no operator shows"),
        ("BT /F1 9 Tf (lost) [] TJ ET", "no operator shows"),
        ("BT /F1 9 Tf (a) Tj \0\0\0\0\0\0 ET", "zeros"),
        ("BT /F1 9 Tf (a\0\0\0\0\0\0\0\0b) Tj ET", "zeros"),
        ("BT /F1 9 Tf [(a) 1 (b) TJ ET", "no end"),
    ] {
        let seen = show(format!("{content} {}", text(72, 700, "kept")));
        assert!(seen.faults().contains(cause) && seen.visible().ends_with("kept"), "{content}: {}", seen.faults());
    }
    for content in ["(never closed", "BI /W 1 /H 1 /F /DCT ID data"] {
        assert!(!show(format!("{content} {}", text(72, 700, "lost"))).faults().is_empty(), "{content}");
    }
    assert!(read(Pdf::new().raw_page("/Contents 99 0 R")).faults().contains("missing"));
}

#[test]
fn sloppiness_that_loses_nothing_is_no_damage() {
    for content in [
        "Q Q EMC ET",
        "q BT ETQq",
        "BT /F1 9 Tf [() 0 Tc ()] TJ ET",
        "BT /Gone 10 Tf ET",
        "BX (x) future EX",
        "1 2 cm re f",
        "q\0Q BI /W 9 /H 1 /BPC 8 /CS /G ID \0\0\0\0\0\0\0\0\0 EI",
        "/Gone cs /Gone gs",
    ] {
        let seen = show(format!("{content} {}", text(72, 700, "kept")));
        assert_eq!(seen.visible() + &seen.faults(), "kept", "{content}");
    }
    assert_eq!(read(Pdf::new().raw_page("")).faults(), "");
}

#[test]
fn a_resource_that_cannot_be_read_is_damage() {
    for (kind, content) in [
        ("ExtGState", "/R gs"),
        ("ColorSpace", "/R cs"),
        ("Pattern", "/Pattern cs /R scn"),
        ("Properties", "/OC /R BDC"),
    ] {
        let mut pdf = Pdf::new();
        let garbled = pdf.object("<< ] >>");
        let seen = read(pdf.resource(kind, "R", garbled).page(format!("{content} {}", text(72, 700, "kept"))));
        assert_eq!((seen.visible().as_str(), seen.faults().as_str()), ("kept", "an object is malformed"), "{kind}");
    }
}

#[test]
fn more_rules_than_the_limit_cost_no_text() {
    let seen = show("9 9 50 1 re f ".repeat(RULES.max + 1) + &text(72, 700, "kept"));
    assert_eq!((seen.visible() + &seen.faults(), seen.marks.rules.len()), ("kept".into(), RULES.max));
}

#[test]
fn each_limit_is_named_and_keeps_the_text_before_it() {
    let mut pdf = stocked();
    add_form(&mut pdf, "Loop", "", "/Loop Do");
    for level in 0..12 {
        add_form(&mut pdf, &format!("Fan{level}"), "", &format!("/Fan{} Do ", level + 1).repeat(10));
    }
    add_form(&mut pdf, "Fan12", "", "BT /F1 9 Tf (x) Tj ET");
    add_form(&mut pdf, "Long", "", &format!("%{}", "-".repeat(1 << 20)));
    for (content, limit) in [
        ("q ".repeat(SAVED_STATES.max + 1), SAVED_STATES),
        ("[".repeat(1000), NESTING),
        ("<<".repeat(1000), NESTING),
        ("/Loop Do".into(), FORM_DEPTH),
        ("/Fan0 Do".into(), FORM_CALLS),
        ("/Long Do ".repeat(1000), OPERATORS),
        (text(9, 9, &"x".repeat(GLYPHS.max)), GLYPHS),
    ] {
        let seen = read(pdf.clone().page(text(72, 700, "kept") + &content));
        assert_eq!(seen.findings.faults, [limit.exceeded()]);
        assert!(seen.visible().starts_with("kept"), "{}", limit.name);
    }
}

#[test]
fn memory_and_time_are_bounded_by_the_allowance() {
    let mut pdf = Pdf::new();
    pdf.page(text(9, 9, &"x".repeat(100_000)));
    let seen = read_within(&pdf, &Allowance::new(500_000, &Deadline::after(Duration::MAX))).unwrap();
    assert!(seen.faults().contains("memory"), "{}", seen.faults());
    let late = read_within(&pdf, &Allowance::new(usize::MAX, &Deadline::after(Duration::ZERO)));
    assert_eq!(late.err().map(|error| error.code()), Some(ErrorCode::Timeout));
}

fn operation() -> impl Strategy<Value = String> {
    let huge = "9".repeat(400);
    let numbers =
        ["0", "1", "-1", "0.5", "40", "700", "99999999999999999999999999999999999999", &huge].map(String::from);
    let operators = "cm,Tm,Td,Tz,Tc,Ts,Tr,w,g,m,l,c,re,re f,re W n,h,S,f,q,Q,BT,(ab) Tj,(a) ',[(a) 9 (b)] TJ,/Mono Tf,\
                     /Photo Do,/Span << /ActualText (x y z) >> BDC,EMC,/S sh";
    let operators: Vec<_> = operators.split(',').collect();
    (prop::collection::vec(prop::sample::select(numbers.to_vec()), 6), prop::sample::select(operators))
        .prop_map(|(numbers, operator)| format!("{} {operator} ", numbers.join(" ")))
}

proptest! {
    #![proptest_config(Config { cases: 400, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_operators_give_finite_marks_and_each_glyph_once(operations in prop::collection::vec(operation(), 0..40)) {
        let Seen { marks, .. } = show(operations.concat());
        let runs = || marks.runs.iter().chain(&marks.hidden_runs);
        let mut glyphs: Vec<u32> = runs().flat_map(|run| run.glyphs.clone()).collect();
        glyphs.sort_unstable();
        prop_assert!(glyphs.into_iter().eq(0..marks.glyphs.len() as u32));
        prop_assert!(runs().all(|run| run.baseline.is_finite() && run.size > 0.0 && run.size.is_finite()));
        prop_assert!(marks.glyphs.iter().all(|glyph| (glyph.right - glyph.left).is_finite() && glyph.left <= glyph.right));
        let fills = marks.fills.iter().map(|fill| &fill.rect);
        let mut boxes = marks.rules.iter().chain(&marks.images).chain(&marks.drawings).chain(fills);
        prop_assert!(boxes.all(|rect| rect.x0 >= 0.0 && rect.x0 <= rect.x1 && rect.x1 <= 612.0 && rect.y0 <= rect.y1));
    }
}
