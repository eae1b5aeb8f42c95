//! Paths and images as rules, fills and drawings.

use super::*;

/// The rules of `content`, which is drawn with y growing downwards.
fn rules(content: &str) -> Vec<[f32; 4]> {
    let seen = show(format!("1 0 0 -1 0 792 cm {content}"));
    seen.marks.rules.iter().map(|rule| [rule.x0, rule.y0, rule.x1, rule.y1].map(round)).collect()
}

#[test]
fn a_line_is_one_rule_however_it_is_drawn() {
    for content in [
        "10 20 m 110 20 l S",
        "0.1 0 0 0.1 0 0 cm 10 w 1100 200 m 100 200 l S",
        "10 19.5 100 1 re f",
        "110 20.5 -100 -1 re f*",
        "10 19.5 m 110 19.5 l 110 20.5 l 10 20.5 l f",
        "10 19.5 m 110 19.5 l 109 20.5 l 11 20.5 l h f",
        "10 19.5 100 1 re W n 0 0 600 600 re f",
        "100 0 0 1 10 19.5 cm /Dot Do",
        "100 0 0 1 10 19.5 cm BI /IM true /W 1 /H 1 ID \0 EI",
    ] {
        assert_eq!(rules(content), [[10.0, 19.5, 110.0, 20.5]], "{content}");
    }
}

#[test]
fn a_box_has_four_rules() {
    let rounded = "15 10 m 105 10 l 108 10 110 12 110 15 c 110 55 l 110 58 108 60 105 60 c 15 60 l \
                   12 60 10 58 10 55 c 10 15 l 10 12 12 10 15 10 c S";
    for content in
        ["10 10 100 50 re S", "10 10 m 110 10 l 110 60 l 10 60 l s", "9 9 100 50 re 10 10 98 48 re f*", rounded]
    {
        assert_eq!(rules(content).len(), 4, "{content}");
        let Seen { marks, .. } = show(content);
        assert!(marks.fills.is_empty() && marks.drawings.is_empty(), "{content}");
    }
}

#[test]
fn curves_and_slanted_lines_are_drawings() {
    for content in ["10 10 m 60 10 l 110 90 l 160 20 l S", "10 10 m 10 60 60 60 60 10 c f"] {
        let Seen { marks, .. } = show(content);
        assert_eq!((marks.rules.len(), marks.fills.len(), marks.drawings.len()), (0, 0, 1), "{content}");
    }
}

#[test]
fn thick_boxes_and_strokes_are_fills_with_their_colour() {
    let seen = show("1 0 0 rg 10 10 100 20 re f 0 0 0 1 K 12 w 10 50 m 110 50 l S /Spot cs 1 sc 10 90 9 9 re f");
    let colors: Vec<_> = seen.marks.fills.iter().map(|fill| fill.color).collect();
    assert_eq!(colors, [Some([255, 0, 0]), Some([0, 0, 0]), None]);
}

#[test]
fn a_rule_that_cannot_be_seen_is_left_out() {
    for content in [
        "1 G 10 20 m 110 20 l S",
        "/Clear gs 10 20 100 1 re f",
        "0.9 g 10 10 100 30 re f 10 40 100 2 re f",
        "10 20 100 1 re f 1 g 0 0 200 200 re f",
        "0 0 5 5 re W n 10 20 100 1 re f",
    ] {
        assert!(rules(content).is_empty(), "{content}");
    }
}

#[test]
fn a_white_rule_between_shaded_cells_is_seen() {
    assert_eq!(rules("1 g 10 30 100 1 re f 0.5 g 10 10 100 20 re 10 31 100 20 re f").len(), 1);
}
