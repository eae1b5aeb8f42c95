//! Gives lines the few sizes and weights that a typesetter would have used, and puts them in order.

use crate::line::Line;
use crate::quantile;

/// Measured sizes within this ratio of a common one are that size.
const SAME_SIZE: f32 = 1.13;
/// Strokes that are this much thicker than the usual ones are bold.
const BOLD: f32 = 1.2;

pub fn settle(lines: &mut [Line]) {
    even_out_sizes(lines.iter_mut().collect());
    // Blur adds as much to a thin stroke as to a thick one, so weight grows more slowly than size.
    let blackness = |line: &Line| line.stroke_weight / line.size.powf(0.8);
    let usual = quantile(lines.iter().map(|line| (blackness(line), weight(line))), 0.4).unwrap_or(0.0);
    lines.iter_mut().for_each(|line| line.is_bold = blackness(line) > leeway(BOLD, line) * usual);
    sort_by_rows(lines);
}

fn weight(line: &Line) -> f32 {
    line.words.iter().map(|word| word.text.len() as f32).sum()
}

/// A few letters are harder to measure than many.
fn leeway(ratio: f32, line: &Line) -> f32 {
    if weight(line) < 4.0 { ratio.powf(1.7) } else { ratio }
}

/// The size in the middle takes those near it. Then the same is done for the smaller and the larger.
fn even_out_sizes(lines: Vec<&mut Line>) {
    let Some(usual) = quantile(lines.iter().map(|line| (line.size, weight(line))), 0.5) else { return };
    let (mut smaller, mut larger) = (Vec::new(), Vec::new());
    for line in lines {
        let tolerance = leeway(SAME_SIZE, line);
        if line.size * tolerance < usual {
            smaller.push(line);
        } else if line.size > usual * tolerance {
            larger.push(line);
        } else {
            line.size = usual;
        }
    }
    even_out_sizes(smaller);
    even_out_sizes(larger);
}

/// Lines that are nearly level with each other get one baseline, and come from left to right.
fn sort_by_rows(mut lines: &mut [Line]) {
    lines.sort_by(|a, b| a.angle.abs().total_cmp(&b.angle.abs()).then(a.baseline.total_cmp(&b.baseline)));
    while let Some(first) = lines.first() {
        let is_level = |line: &&Line| {
            line.angle == first.angle && line.baseline - first.baseline <= 0.25 * first.size.min(line.size)
        };
        let (row, rest) = lines.split_at_mut(lines.iter().take_while(is_level).count().max(1));
        let baseline = row[row.len() / 2].baseline;
        row.iter_mut().for_each(|line| line.baseline = baseline);
        row.sort_by(|a, b| a.words[0].left.total_cmp(&b.words[0].left));
        lines = rest;
    }
}
