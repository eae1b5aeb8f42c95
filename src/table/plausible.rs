//! Tells tables from the other things that line up: prose, lists, contents pages, charts and frames.

use super::draft::{Draft, Fragment};
use super::wording::Kind;
use crate::geometry::Rect;
use crate::layout::{across, is_list_marker};

/// What a draft's rows hold.
struct Census {
    rows: usize,
    /// Rows with text in two columns or more.
    full_rows: usize,
    /// Slots with text.
    filled: usize,
    /// Rows with a value.
    value_rows: usize,
}

pub fn is_table(draft: &Draft) -> bool {
    let census = Census::of(draft);
    if is_chart(draft, &census) {
        return false;
    }
    if draft.boxed {
        return is_ruled_table(draft, &census);
    }
    let is_ruled = draft.rules.iter().filter(|rule| rule.length() > 0.8 * draft.bounds.width()).count() >= 2
        || draft.rows_are_divided;
    let has_figures = census.value_rows * 2 >= census.full_rows && census.value_rows > 0;
    let fewest_rows = match (is_ruled, has_figures, draft.columns.len()) {
        (true, true, _) | (true, _, 3..) => 2,
        (_, true, 3..)
            if draft.header_is_distinct
                || census.value_rows >= 2 && draft.columns.iter().filter(|c| c.numeric).count() >= 2 =>
        {
            2
        }
        (true, _, _) | (_, true, _) | (_, _, 3..) => 3,
        _ => 4,
    };
    census.full_rows >= fewest_rows
        && (is_ruled || census.full_rows * 3 >= census.rows)
        && !is_list(draft)
        && !is_contents(draft, &census)
        && !is_prose(draft, is_ruled)
        && (is_ruled || is_aligned(draft))
}

impl Census {
    fn of(draft: &Draft) -> Self {
        let mut census = Self { rows: 0, full_rows: 0, filled: 0, value_rows: 0 };
        let mut last_row = vec![usize::MAX; draft.columns.len()];
        for (number, row) in draft.lines.chunk_by(|a, b| a.row == b.row).enumerate() {
            let fragments = row.iter().flat_map(|line| &line.fragments);
            let filled =
                fragments.filter(|f| std::mem::replace(&mut last_row[f.columns.start], number) != number).count();
            census.rows += 1;
            census.filled += filled;
            census.full_rows += usize::from(filled > 1);
            census.value_rows += usize::from(row.iter().any(|line| draft.has_values(line)));
        }
        census
    }
}

fn is_ruled_table(draft: &Draft, census: &Census) -> bool {
    let is_divided = draft.lines.iter().any(|line| !line.dividers.is_empty());
    if is_divided {
        census.full_rows >= 2 || census.full_rows == 1 && census.filled >= 4
    } else {
        census.full_rows >= 2 && !is_prose(draft, false)
    }
}

/// Charts have curves among their text, or labels scattered over a mostly empty grid.
fn is_chart(draft: &Draft, census: &Census) -> bool {
    let size = draft.lines[0].size;
    let inner = draft.bounds.grown(-0.5 * size);
    let is_plotted = |shape: &&Rect| {
        shape.meets(inner) && !shape.grown(size).encloses(inner) && shape.width().min(shape.height()) > 2.0 * size
    };
    let curves = draft.sheet.rulings.drawings.iter().filter(is_plotted).count();
    let density = census.filled as f32 / (census.rows * draft.columns.len()) as f32;
    let full_share = census.full_rows as f32 / census.rows as f32;
    let struck_through = draft.fragments().filter(|fragment| is_crossed(draft, fragment)).count();
    (!draft.header_is_distinct && has_bars(draft))
        || (curves > 0 && (density < 0.55 || !draft.boxed && curves > 1 && density < 0.8))
        || (density < 0.3 && full_share < 0.6)
        || (draft.boxed && struck_through * 4 > draft.fragments().count())
        || (!draft.boxed && density < 0.4 && !draft.header_is_distinct)
}

/// Whether a wall passes through the text, as the grid of a chart does and the wall of a table does not.
fn is_crossed(draft: &Draft, fragment: &Fragment) -> bool {
    let place = fragment.place;
    fragment.columns.len() > 1
        && across(&draft.walls, place.x0 + 2.0..place.x1 - 2.0).iter().any(|wall| wall.covers(place.middle()))
}

/// Whether each column of words has bullets or numbers beside it, and nothing else is there.
fn is_list(draft: &Draft) -> bool {
    let is_marker = |fragment: &Fragment| {
        let word = draft.first_word(fragment);
        let is_section = word.len() <= 8
            && word.starts_with(|c: char| c.is_ascii_digit())
            && word.chars().all(|c| c.is_ascii_digit() || c == '.');
        is_list_marker(word) && fragment.kind != Kind::Nil
            || (is_section && fragment.words.len() == 1 && fragment.columns.start == 0)
    };
    let starts = draft.lines.iter().filter(|line| line.fragments.len() > 1);
    let (marked, all) = starts.fold((0, 0), |(marked, all), line| {
        let texts = line.fragments.iter().filter(|fragment| !(is_marker(fragment) && fragment.words.len() == 1));
        let is_item = is_marker(&line.fragments[0])
            && !draft.has_values(line)
            && (texts.count() <= 1 || line.fragments[1..].iter().any(is_marker));
        (marked + usize::from(is_item), all + 1)
    });
    marked * 3 >= all * 2 && !draft.header_is_distinct
}

/// Whether the last column is page numbers that rise, beside titles.
fn is_contents(draft: &Draft, census: &Census) -> bool {
    let last = draft.columns.len() - 1;
    if last > 3 || draft.columns[1..last].iter().rev().take(1).any(|column| column.numeric) {
        return false;
    }
    let numbers = draft
        .body()
        .iter()
        .filter_map(|line| line.fragments.last().filter(|f| f.columns.start == last && f.words.len() == 1));
    let pages: Vec<u16> =
        numbers.filter_map(|fragment| draft.first_word(fragment).parse().ok()).filter(|&page| page < 1500).collect();
    let rising = pages.windows(2).filter(|pair| pair[0] <= pair[1]).count();
    let has_leaders = draft.fragments().any(|f| draft.sheet.words.get(f.words.end).is_some_and(|word| word.leader));
    let headed_page = draft.lines[..draft.header_lines].iter().flat_map(|line| line.fragments.last()).all(|f| {
        draft.first_word(f).eq_ignore_ascii_case("page")
            || draft.first_word(f).starts_with('页')
            || f.columns.start < last
    });
    pages.len() * 10 >= (census.full_rows - 1) * 7
        && pages.len() >= if has_leaders { 2 } else { 4 }
        && (rising + 1) * 10 >= pages.len() * 9
        && (headed_page || has_leaders)
}

/// Whether the text runs on from line to line in every column.
fn is_prose(draft: &Draft, is_ruled: bool) -> bool {
    let mut counts = vec![(0, 0); draft.columns.len()];
    for fragment in draft.fragments() {
        let is_long = fragment.place.width() > 11.0 * fragment.place.size && !fragment.kind.is_figure();
        counts[fragment.columns.start].0 += usize::from(is_long);
        counts[fragment.columns.start].1 += 1;
    }
    let bridging = draft
        .body()
        .iter()
        .filter(|line| line.fragments.iter().any(|f| f.columns.len() > 1 && f.words.len() > 5))
        .count();
    !is_ruled && (counts.iter().all(|&(long, all)| long * 2 >= all) || bridging * 3 > draft.lines.len())
}

/// Whether the cells of each column share an edge or a centre, as gaps that meet by chance do not.
fn is_aligned(draft: &Draft) -> bool {
    let mut previous: Vec<Option<&Fragment>> = vec![None; draft.columns.len()];
    let (mut aligned, mut pairs) = (0, 0);
    for fragment in draft.lines.iter().flat_map(|line| &line.fragments).filter(|fragment| fragment.columns.start > 0) {
        if let Some(above) = previous[fragment.columns.start].replace(fragment) {
            let (a, b) = (above.place, fragment.place);
            let slack = if fragment.kind.is_figure() { 1.0 } else { 0.25 } * b.size;
            aligned += usize::from(
                [a.x0 - b.x0, a.x1 - b.x1, a.center() - b.center()].iter().any(|offset| offset.abs() < slack),
            );
            pairs += 1;
        }
    }
    aligned * 10 >= pairs * 6 && pairs > 0
}

/// Whether the shading is bars: of many lengths, where the shading of cells repeats a few.
fn has_bars(draft: &Draft) -> bool {
    const FEWEST_BARS: usize = 4;
    let near = draft.bounds.grown(2.0 * draft.lines[0].size);
    let bars: Vec<Rect> = draft
        .sheet
        .rulings
        .shades
        .iter()
        .copied()
        .filter(|shade| shade.meets(near) && !shade.encloses(draft.bounds))
        .collect();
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
