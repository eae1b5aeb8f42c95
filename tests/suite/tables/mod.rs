//! Tables and layout, on pages that the tests draw.

mod charts;
mod columns;
mod continued;
mod ledger;
mod notation;
mod paragraphs;
mod properties;
mod shapes;
mod side_by_side;
mod surroundings;

use std::sync::LazyLock;

use pdf_parser::Extraction;

use crate::reader::extract;
use crate::support::pdf::{pages, text, text_in};

/// The width of `words` in Helvetica.
fn width(words: &str, size: f32) -> f32 {
    static ADVANCES: LazyLock<[f32; 128]> = LazyLock::new(|| {
        std::array::from_fn(|code| {
            let start = format!("C {code} ; WX ");
            let metrics = pdf_core_14_font_afms::HELVETICA.lines().find_map(|line| line.strip_prefix(&start));
            metrics.and_then(|line| line.split(' ').next()?.parse().ok()).unwrap_or(0.0)
        })
    });
    // The font's own encoding has the apostrophe at code 39.
    let words = words.replace('’', "'");
    words.chars().map(|character| ADVANCES.get(character as usize).unwrap_or(&1000.0)).sum::<f32>() * size / 1000.0
}

/// Lines of 10-point text from `top` down, 14 points apart, with `|` between cells. A cell starts at its column's
/// x, or ends there if that is negative. A line that starts with `*` is bold.
fn typeset(top: i32, columns: &[i32], lines: &[&str]) -> String {
    let mut content = String::new();
    for (line, y) in lines.iter().zip((0..).map(|index| top - 14 * index)) {
        let (font, line) = line.strip_prefix('*').map_or(("F1", *line), |line| ("F2", line));
        for (cell, &x) in line.split('|').zip(columns).filter(|(cell, _)| !cell.is_empty()) {
            let x = if x < 0 { -x as f32 - width(cell, 10.0) } else { x as f32 };
            content += &text_in(font, 10, x, y, cell);
        }
    }
    content
}

/// Lines of running text from `top` down.
fn prose(x: i32, top: i32, lines: &[&str]) -> String {
    lines.iter().zip(0..).map(|(line, index)| text(x, top - 12 * index, line)).collect()
}

fn read(contents: &[String]) -> Extraction {
    extract(&pages(contents)).unwrap()
}

/// Each table as lines with `|` between cells. The first is the header, which may be empty.
fn grids(result: &Extraction) -> Vec<Vec<String>> {
    let lines =
        |table: &pdf_parser::Table| [&table.headers].into_iter().chain(&table.rows).map(|row| row.join("|")).collect();
    result.tables.iter().map(lines).collect()
}
