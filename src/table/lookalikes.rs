//! Recognises text that lines up without being a table.

use super::draft::{Draft, DraftLine};
use super::fragment::Fragment;
use super::header::Header;
use super::rows::Rows;
use crate::text::Kind;
use crate::text::{is_clause_number, is_list_marker, is_signature_label};

/// A line of running text is at least this wide.
const PROSE_WIDTH: f32 = 11.0;

fn full_lines<'d>(draft: &'d Draft) -> impl Iterator<Item = &'d DraftLine<'d>> + Clone {
    draft.lines.iter().filter(|line| line.fragments.len() > 1)
}

/// Whether at least `share` of the lines in columns pass `test`.
fn most_lines(draft: &Draft, share: f32, test: impl Fn(&DraftLine) -> bool) -> bool {
    full_lines(draft).filter(|line| test(line)).count() as f32 >= share * full_lines(draft).count() as f32
}

/// Whether the lines are items with bullets or numbers beside them, and nothing else.
pub fn is_list(draft: &Draft) -> bool {
    let first_label = full_lines(draft).next().map(|line| line.fragments[0].first_word());
    let is_marker = |fragment: &Fragment| {
        let word = fragment.first_word();
        let is_bracketed = word.starts_with('(') && word.contains(')') && word.len() < 12;
        let is_plain_marker = fragment.kind != Kind::Nil && (is_list_marker(word) || is_bracketed);
        // Symbol fonts make bullets of any character.
        let is_repeated_sign = word.chars().count() <= 2 && Some(word) == first_label;
        let is_label = fragment.columns.start == 0 && (is_clause_number(word) || is_repeated_sign);
        fragment.words.len() == 1 && (is_plain_marker || is_label)
    };
    let is_item = |line: &DraftLine| {
        let markers = line.fragments.iter().filter(|fragment| is_marker(fragment)).count();
        is_marker(&line.fragments[0]) && !line.has_values && markers * 2 >= line.fragments.len()
    };
    most_lines(draft, 0.6, is_item)
}

/// Whether the last column is page numbers that rise, beside titles.
pub fn is_contents(draft: &Draft, full_rows: usize) -> bool {
    const MOST_PAGES: u16 = 1500;
    let last = draft.columns.len() - 1;
    if last > 3 || (last > 1 && draft.columns[last - 1].numeric) {
        return false;
    }
    let ends = draft.lines.iter().filter_map(|line| line.fragments.last().filter(|f| f.columns.start == last));
    let numbers = ends.clone().filter(|fragment| fragment.words.len() == 1).filter_map(|f| f.first_word().parse().ok());
    let pages: Vec<u16> = numbers.filter(|&page| page < MOST_PAGES).collect();
    let falls = pages.windows(2).filter(|pair| pair[0] > pair[1]).count();
    let has_leaders = draft.fragments.iter().any(|fragment| fragment.has_leader);
    let is_page_heading = |fragment: &Fragment| {
        let word = fragment.first_word();
        fragment.kind == Kind::Amount
            || word.eq_ignore_ascii_case("page")
            || word.starts_with('页')
            || word.chars().all(|c| "ivx".contains(c))
    };
    pages.len() * 10 >= (full_rows - 1) * 7
        && pages.len() >= if has_leaders { 2 } else { 4 }
        && falls * 10 <= pages.len()
        && (has_leaders || ends.take(1).all(is_page_heading))
}

/// Whether the text is paragraphs: in every column, across the columns, or in one column with notes beside it.
pub fn is_prose(draft: &Draft, header: Header, rows: &Rows) -> bool {
    let is_long =
        |fragment: &Fragment| fragment.place.width() > PROSE_WIDTH * fragment.place.size && !fragment.kind.is_figure();
    let mut counts = vec![(0, 0); draft.columns.len()];
    for fragment in draft.fragments {
        counts[fragment.columns.start].0 += usize::from(is_long(fragment));
        counts[fragment.columns.start].1 += 1;
    }
    let bridging = draft.lines[header.lines..]
        .iter()
        .filter(|line| line.fragments.iter().any(|f| f.columns.len() > 1 && is_long(f)));
    // A table's rows start afresh, where a note in the margin falls in the middle of a sentence.
    let starts = draft.lines.windows(2).filter(|pair| rows.of_line(pair[0].number) != rows.of_line(pair[1].number));
    let cut_sentences = starts.filter(|pair| {
        let long = |line: &'_ DraftLine| {
            line.fragments.iter().find(|f| is_long(f) && f.words.len() > 5).map(|f| f.columns.start)
        };
        let below = long(&pair[0]).and_then(|column| pair[1].fragments.iter().find(|f| f.columns.start == column));
        below.is_some_and(|below| below.first_word().starts_with(char::is_lowercase))
            && pair[0].fragments.iter().all(|f| !f.last_word().ends_with('.'))
    });
    let is_mostly_paragraphs =
        counts[0].0 * 10 >= draft.lines.len() * 6 && !draft.columns.iter().any(|column| column.numeric);
    counts.iter().all(|&(long, all)| long * 2 >= all)
        || bridging.count() * 3 > draft.lines.len()
        || is_mostly_paragraphs && full_lines(draft).count() * 10 < draft.lines.len() * 7
        || cut_sentences.count() * 4 > rows.count()
}

/// Whether the lines are mostly ink from side to side, and each runs on into the next.
pub fn is_justified_text(draft: &Draft) -> bool {
    let bounds = draft.graphics.bounds;
    let runs_on = |pair: &&[DraftLine]| {
        let (last, next) = (&pair[0].fragments[pair[0].fragments.len() - 1], &pair[1].fragments[0]);
        let ink = || pair[0].fragments.iter().map(|fragment| fragment.place.width()).sum::<f32>();
        bounds.x1 - last.place.x1 < 0.5 * last.place.size
            && next.place.x0 - bounds.x0 < 3.0 * next.place.size
            && last.kind == Kind::Text
            && next.first_word().starts_with(char::is_lowercase)
            && ink() > 0.7 * bounds.width()
    };
    draft.lines.windows(2).filter(runs_on).count() * 5 >= draft.lines.len() * 2
}

/// Whether no gap is wider than a space may be stretched, as in a line of a bold paragraph.
pub fn has_only_spaces(draft: &Draft) -> bool {
    const WIDEST_SPACE: f32 = 1.5;
    let is_space = |pair: &[Fragment]| pair[1].place.x0 - pair[0].place.x1 < WIDEST_SPACE * pair[0].place.size;
    draft.lines.iter().all(|line| line.fragments.windows(2).all(is_space))
}

/// Whether the lines are equations, aligned on their signs.
pub fn is_formula(draft: &Draft) -> bool {
    let is_sign = |word: &str| {
        word.chars().all(|c| matches!(c, '=' | '≡' | '≈' | '≠' | '∧' | '∨' | '⊢' | '⇒' | '\u{338}' | '⎛'..='⎭'))
    };
    most_lines(draft, 0.4, |line| line.fragments.iter().any(|f| is_sign(f.first_word()) || is_sign(f.last_word())))
}

/// Whether the lines are where people sign.
pub fn is_signature_block(draft: &Draft, header: Header) -> bool {
    let is_caption = |fragment: &Fragment| is_signature_label(fragment.first_word());
    draft.fragments.iter().any(|fragment| fragment.first_word().starts_with("/s/") || fragment.first_word() == "By:")
        && !header.is_distinct
        || most_lines(draft, 0.6, |line| line.fragments.iter().any(is_caption))
}
