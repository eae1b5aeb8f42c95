//! Gives lines the few sizes and weights that a typesetter would have used, and puts them in order.

use crate::line::Line;
use crate::quantile;

/// Measured sizes within this ratio of a common one are that size.
const SAME_SIZE: f32 = 1.13;
/// Strokes that are this much thicker than the usual ones are bold.
const BOLD: f32 = 1.22;

pub fn settle(lines: &mut [Line]) {
    let usual = quantile(lines.iter().map(|line| (line.stroke_width, weight(line))), 0.4).unwrap_or(0.0);
    lines.iter_mut().for_each(|line| line.is_bold = line.stroke_width > BOLD * usual);
    even_out_sizes(lines.iter_mut().collect());
    sort_by_rows(lines);
}

fn weight(line: &Line) -> f32 {
    line.words.iter().map(|word| word.text.len() as f32).sum()
}

/// The size in the middle takes those near it. Then the same is done for the smaller and the larger.
fn even_out_sizes(lines: Vec<&mut Line>) {
    let Some(usual) = quantile(lines.iter().map(|line| (line.size, weight(line))), 0.5) else { return };
    let (mut smaller, mut larger) = (Vec::new(), Vec::new());
    for line in lines {
        // A few letters say less of their size than many.
        let tolerance = if weight(line) < 4.0 { SAME_SIZE.powi(2) } else { SAME_SIZE };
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
