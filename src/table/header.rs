//! Finds where a table's header ends.

use super::bands::Bands;
use super::draft::{Draft, DraftLine, LOOSEST_LEADING};
use super::fragment::Fragment;
use super::weights::header as w;
use crate::evidence::weigh;
use crate::text::Kind;

/// No header has more lines than this.
const MOST_LINES: usize = 12;
/// More words than this on one line are a sentence, and no heading.
const MOST_WORDS: usize = 9;
/// How many lines below the header show what the body looks like.
const SAMPLE_LINES: usize = 8;

#[derive(Debug, Clone, Copy, Default)]
pub struct Header {
    /// How many of the first lines it has.
    pub lines: usize,
    /// Whether type, shading or content sets it apart, so that it cannot be a row like the others.
    pub is_distinct: bool,
}

/// The header whose lines and end have the best score. No header at all scores zero.
pub fn find(draft: &Draft, bands: &Bands) -> Header {
    let lines = &draft.lines;
    let (mut best, mut best_score, mut sum) = (Header::default(), 0.0, 0.0);
    let (mut is_distinct, mut is_in_a_row) = (false, false);
    for (index, line) in lines.iter().enumerate().take(MOST_LINES) {
        let (above, below) = (&lines[..index], &lines[index + 1..]);
        let stands_out = stands_out(draft, line, below);
        let names_figures = names_figures(draft, line) && below.iter().any(|line| line.has_values);
        let is_as_fine = |above: &DraftLine| above.is_full() && above.fragments.len() * 2 > line.fragments.len();
        is_in_a_row |=
            line.is_labelled() && !line.is_bold() && is_ruled_off(draft, line) && above.iter().any(is_as_fine);
        sum += score_line(draft, line, above, stands_out, names_figures) + weigh([(is_in_a_row, w::IN_A_ROW)]);
        is_distinct |= stands_out && line.is_full() || names_figures;
        let end = match below.first() {
            Some(next) => score_end(draft, bands, line, next),
            // A header may be all that its page has room for.
            None if is_distinct => 0.0,
            None => break,
        };
        if sum + end > best_score {
            (best, best_score) = (Header { lines: index + 1, is_distinct }, sum + end);
        }
        if sum < best_score - 4.0 * w::RULED_OFF {
            break;
        }
    }
    best
}

fn score_line(draft: &Draft, line: &DraftLine, above: &[DraftLine], stands_out: bool, names_figures: bool) -> f32 {
    let is_first = above.is_empty();
    let follows_data = above.iter().any(|line| draft.values(line).any(Fragment::is_money));
    let amounts = draft.values(line).filter(|value| value.kind.is_quantity()).count();
    let periods = draft.values(line).filter(|value| matches!(value.kind, Kind::Year | Kind::Date)).count();
    let words = line.fragments.iter().filter(|fragment| is_word_over_figures(draft, fragment)).count();
    let has_amounts = amounts > 0 && amounts >= words && amounts >= periods;
    let widest_above = above.iter().map(|line| line.fragments.len()).max().unwrap_or(0);
    let spans_above = above.iter().flat_map(|line| line.fragments).any(|fragment| fragment.columns.len() > 1);
    let signs_of_form = [!draft.has_amounts, line.fragments[0].ends_in_colon(), draft.columns.len() == 2];
    let is_form = line.is_labelled() && signs_of_form.into_iter().filter(|&sign| sign).count() >= 2;
    let is_note = line.fragments.len() == 1 && !line.is_bold() && line.fragments[0].words.len() > 5;
    let is_over_figures = line.fragments.iter().any(|fragment| draft.columns[fragment.columns.end - 1].numeric);
    let is_over_amounts = |period: &Fragment| {
        let below = draft.lines[line.number + 1..].iter().take(SAMPLE_LINES);
        below.filter_map(|line| line.in_column(period.columns.start)).any(|cell| cell.kind.is_quantity())
    };
    let is_finer = line.fragments.len() > widest_above + usize::from(!spans_above)
        && widest_above > 0
        && (line.is_bold() && !has_amounts || spans_above && line.label().is_none());
    let is_under_full_headings =
        has_amounts && above.iter().any(|above| above.is_labelled() && above.fragments.len() >= line.fragments.len());
    let is_next_row = |upper: &DraftLine| {
        !draft.graphics.boxed && upper.is_labelled() && line.baseline - upper.baseline > LOOSEST_LEADING * line.size
    };
    let has_another_label = line.is_labelled()
        && !stands_out
        && (above.iter().filter(|line| line.is_labelled()).count() > usize::from(names_figures)
            || above.last().is_some_and(is_next_row));
    let (has_periods, is_next_field) = (periods > 0 && !has_amounts && !names_figures, has_another_label && is_form);
    let is_note_under_header = is_note
        && above.iter().any(DraftLine::is_bold)
        && line.fragments[0].columns.len() > 1
        && widest_above + 1 >= draft.columns.len();
    weigh([
        (true, w::LINE),
        (line.is_full() && widest_above < 2, w::FIRST),
        (names_figures && !has_amounts && !follows_data, w::WORDS_OVER_FIGURES),
        (has_periods && !is_next_field && draft.values(line).all(is_over_amounts), w::PERIODS),
        (stands_out && !line.is_only_a_label(), w::STANDS_OUT),
        (is_finer, w::FINER),
        (line.label().is_none() && !follows_data && (is_over_figures || is_first && line.is_full()), w::UNLABELLED),
        (has_amounts, w::AMOUNTS),
        (has_amounts && draft.values(line).any(Fragment::is_money), w::MONEY),
        (is_under_full_headings, w::UNDER_FULL_HEADINGS),
        (line.is_only_a_label(), w::ONLY_A_LABEL),
        (has_another_label, w::ANOTHER_LABEL),
        (is_first && is_form, w::FORM),
        (is_note_under_header, w::NOTE),
        (is_ruled_off(draft, line), w::RULE_INSIDE),
    ])
}

fn score_end(draft: &Draft, bands: &Bands, line: &DraftLine, next: &DraftLine) -> f32 {
    let is_staggered = next.overlaps(line) && next.dividers.is_empty();
    let is_early = next.number * 3 <= draft.lines.len() * 2 || next.has_values;
    let is_inside_row =
        is_staggered || bands.part_rows && !is_ruled_off(draft, next) && (bands.binds(next) || draft.graphics.boxed);
    let is_over_plain_row = line.is_bold() && !next.is_bold() && next.is_labelled() && next.has_values;
    weigh([
        (!bands.part_rows && is_early && is_ruled_off(draft, next), w::RULED_OFF),
        (is_inside_row, w::INSIDE_ROW),
        (is_inside_row && is_over_plain_row, w::OVER_PLAIN_ROW),
    ])
}

fn is_word_over_figures(draft: &Draft, fragment: &Fragment) -> bool {
    fragment.kind == Kind::Text && fragment.columns.start > 0 && draft.columns[fragment.columns.end - 1].numeric
}

/// Whether `line` has headings over columns of figures. "Company: Acme" above "Amount: 12.50" has none.
fn names_figures(draft: &Draft, line: &DraftLine) -> bool {
    !matches!(line.fragments, [label, _] if label.columns.start == 0 && label.ends_in_colon())
        && line
            .fragments
            .iter()
            .any(|fragment| is_word_over_figures(draft, fragment) && fragment.words.len() <= MOST_WORDS)
}

/// Whether a divider runs above `line` in all columns, the first aside.
fn is_ruled_off(draft: &Draft, line: &DraftLine) -> bool {
    let is_divided = |index: usize| line.is_divided_at(draft.columns[index].center());
    !line.dividers.is_empty()
        && (1..draft.columns.len()).all(is_divided)
        && (is_divided(0) || !draft.graphics.boxed && line.is_only_a_label())
}

/// Whether `line` is bold or shaded, and the first lines of the body mostly are not.
fn stands_out(draft: &Draft, line: &DraftLine, below: &[DraftLine]) -> bool {
    let is_shaded = |line: &DraftLine| {
        let spot = line.fragments[line.fragments.len() - 1].place.bbox().center();
        draft.graphics.shades.iter().any(|shade| shade.contains(spot))
    };
    // A header that is all there is has one line with a heading for every column.
    let is_a_row = |line: &&DraftLine| line.fragments.len() >= draft.columns.len() || !line.dividers.is_empty();
    let is_all_there_is = || draft.lines.iter().filter(is_a_row).nth(1).is_none();
    let is_apart = |test: &dyn Fn(&DraftLine) -> bool| {
        let headings = below.iter().take(MOST_LINES).take_while(|line| test(line) && !line.has_values).count();
        let body = &below[headings..below.len().min(headings + SAMPLE_LINES)];
        draft.lines[..line.number].iter().all(|line| test(line) || !line.is_labelled())
            && if body.is_empty() {
                is_all_there_is()
            } else {
                body.iter().filter(|line| test(line)).count() * 3 <= body.len()
            }
    };
    line.is_bold() && is_apart(&|line| line.is_bold()) || is_shaded(line) && is_apart(&is_shaded)
}
