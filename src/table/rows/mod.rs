//! Groups a table's lines into rows, telling a wrapped cell from the next row.
//!
//! Each gap between two lines has a score for being a boundary, and some pairs of lines [clash](clashes). The
//! boundaries are chosen together, for the best sum. So two lines of amounts are parted at the likeliest gap between
//! them, whether amounts stand beside the first, the middle or the last line of their text.

mod clashes;
mod gaps;
mod spacing;

use self::clashes::Clashes;
use self::gaps::Gaps;
use super::bands::Bands;
use super::draft::{Draft, DraftLine};
use super::header::Header;
use super::painting::Passes;
use super::weights::lack;
use crate::evidence::weigh;

/// How many beginnings of the current row are kept in mind, which keeps the work linear.
const MOST_CHOICES: usize = 6;

/// The row of each line. Each line of the header is a row, until its cells are merged.
pub struct Rows(Vec<usize>);

impl Rows {
    pub fn count(&self) -> usize {
        self.0.last().map_or(0, |last| last + 1)
    }

    pub fn of_line(&self, line: usize) -> usize {
        self.0[line]
    }

    /// The lines of each row.
    pub fn lines<'a, 'd>(&'a self, draft: &'a Draft<'d>) -> impl Iterator<Item = &'a [DraftLine<'d>]> {
        draft.lines.chunk_by(|a, b| self.0[a.number] == self.0[b.number])
    }
}

/// One way to read the lines so far: the line at which its last row begins, and its sum.
#[derive(Clone, Copy)]
struct Choice {
    start: usize,
    sum: f32,
}

pub fn find(draft: &Draft, bands: &Bands, header: Header, passes: Option<&Passes>) -> Rows {
    let body = &draft.lines[header.lines..];
    let (mut gaps, mut clashes) = (Gaps::new(draft, body, bands, passes), Clashes::new(draft));
    let mut choices = vec![Choice { start: header.lines, sum: 0.0 }];
    // For each line, where the row before begins if a row begins with that line.
    let mut previous_starts = vec![0; draft.lines.len()];
    let (mut latest, has_amounts) = (Latest::default(), draft.has_amounts);
    for line in body {
        if line.number > header.lines {
            let best = latest.best_of(&choices, has_amounts);
            previous_starts[line.number] = best.start;
            choices.push(Choice { start: line.number, sum: best.sum + gaps.score(line) });
        }
        gaps.add(line);
        for clash in clashes.of(line).filter(|_| !bands.binds(line)) {
            choices
                .iter_mut()
                .take_while(|choice| choice.start <= clash.upper)
                .for_each(|choice| choice.sum -= clash.cost);
        }
        if choices.len() > MOST_CHOICES {
            let worst = (0..choices.len()).min_by(|&a, &b| choices[a].sum.total_cmp(&choices[b].sum));
            choices.remove(worst.unwrap_or(0));
        }
        latest.add(line);
    }
    let mut starts_row: Vec<bool> = (0..draft.lines.len()).map(|line| line <= header.lines).collect();
    let mut start = latest.best_of(&choices, has_amounts).start;
    while start > header.lines {
        (starts_row[start], start) = (true, previous_starts[start]);
    }
    let count = |rows: &mut usize, starts_row: bool| {
        *rows += usize::from(starts_row);
        Some(*rows - 1)
    };
    Rows(starts_row.into_iter().scan(0, count).collect())
}

/// The latest lines that have what a row should have.
#[derive(Default)]
struct Latest {
    with_label: Option<usize>,
    with_values: Option<usize>,
    full: Option<usize>,
}

impl Latest {
    fn add(&mut self, line: &DraftLine) {
        let update = |latest: &mut Option<usize>, has: bool| *latest = has.then_some(line.number).or(*latest);
        update(&mut self.with_label, line.label().is_some());
        update(&mut self.with_values, line.has_values);
        update(&mut self.full, line.is_full());
    }

    /// The best of `choices` if its last row ends here.
    fn best_of(&self, choices: &[Choice], has_amounts: bool) -> Choice {
        let ended = choices.iter().map(|&Choice { start, sum }| {
            let [has_label, has_values, is_full] =
                [self.with_label, self.with_values, self.full].map(|line| line >= Some(start));
            let lacks = weigh([
                (!has_label, lack::LABEL),
                (has_amounts && !has_values && is_full, lack::AMOUNT),
                (has_amounts && !(has_label || has_values || is_full), lack::EVERYTHING),
            ]);
            Choice { start, sum: sum + lacks }
        });
        ended.max_by(|a, b| a.sum.total_cmp(&b.sum)).unwrap_or(choices[0])
    }
}
