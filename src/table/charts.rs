//! Recognises charts, whose grid lines and labels pass for rules and cells.

use super::draft::Draft;
use super::fragment::Fragment;
use super::header::Header;
use crate::geometry::Rect;
use crate::layout::across;
use crate::text::{Kind, Title, title_of};

const FEWEST_BARS: usize = 4;
const FEWEST_TICKS: usize = 4;
/// The most lines in a chart's title and the titles of its panels.
const LONGEST_HEADING: usize = 4;

/// `density` is the share of the slots that have text.
pub fn is_chart(draft: &Draft, header: Header, density: f32) -> bool {
    let curves = curves(draft);
    (curves > 0 && density < 0.55)
        || (curves > 1 && density < 0.8 && !draft.graphics.boxed)
        || (!header.is_distinct && has_bars(draft))
        || draft.fragments.iter().filter(|fragment| is_crossed(draft, fragment)).count() * 4 > draft.fragments.len()
        || is_only_axes(draft)
        || is_only_a_heading(draft)
}

/// Whether there is nothing but numbers that fall by even steps in each column, as the ticks of axes do.
fn is_only_axes(draft: &Draft) -> bool {
    let falls_evenly = |column: usize| {
        let labels = draft.lines.iter().filter_map(|line| line.in_column(column));
        // The ticks of an axis have the same decimals, so their separators do not matter.
        let ticks = labels.map(|label| label.first_word().replace([',', '.', '%'], "").parse().ok());
        ticks.collect::<Option<Vec<f64>>>().is_some_and(|ticks| {
            let mut steps = ticks.windows(2).map(|pair| pair[0] - pair[1]);
            steps.next().is_none_or(|first| steps.all(|step| (step - first).abs() < 0.01 * first))
        })
    };
    draft.lines.len() >= FEWEST_TICKS
        && draft.fragments.iter().all(|fragment| matches!(fragment.kind, Kind::Amount | Kind::Year))
        && (0..draft.columns.len()).all(falls_evenly)
}

/// Whether it is a few lines of words that begin with a figure's number.
fn is_only_a_heading(draft: &Draft) -> bool {
    let is_number = |fragment: &Fragment| {
        fragment.words.len() == 2
            && title_of(&format!("{} {}", fragment.first_word(), fragment.last_word())) == Some(Title::Figure)
    };
    !draft.has_amounts && draft.lines.len() <= LONGEST_HEADING && draft.lines[0].fragments.iter().any(is_number)
}

/// The number of curved or slanted shapes among the text that are larger than an icon and are not its frame.
fn curves(draft: &Draft) -> usize {
    let size = draft.lines[0].size;
    let inner = draft.graphics.bounds.grown(-0.5 * size);
    let is_plotted = |shape: &&Rect| {
        shape.meets(inner) && !shape.grown(size).encloses(inner) && shape.width().min(shape.height()) > 2.0 * size
    };
    draft.graphics.drawings.iter().filter(is_plotted).count()
}

/// Whether the shading is bars: of many lengths, where the shading of cells repeats a few.
fn has_bars(draft: &Draft) -> bool {
    let bars: Vec<Rect> =
        draft.graphics.shades.iter().copied().filter(|shade| !shade.encloses(draft.graphics.bounds)).collect();
    let distinct = |measure: fn(Rect) -> f32| {
        let mut values: Vec<i32> = bars.iter().map(|&bar| measure(bar).round() as i32).collect();
        values.sort_unstable();
        values.dedup();
        values.len()
    };
    bars.len() >= FEWEST_BARS
        && distinct(|bar| bar.x1) * distinct(|bar| bar.y0) > 2 * bars.len()
        && distinct(Rect::width).max(distinct(Rect::height)) * 2 > bars.len().max(FEWEST_BARS + 2)
}

/// Whether a wall passes through the text, as the grid of a chart does and the wall of a table does not.
fn is_crossed(draft: &Draft, fragment: &Fragment) -> bool {
    let place = fragment.place;
    fragment.columns.len() > 1
        && across(&draft.graphics.walls, place.x0 + 2.0..place.x1 - 2.0).iter().any(|wall| wall.covers(place.middle()))
}
