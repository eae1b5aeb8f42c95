//! Signs that the text of a cell was wrapped from one line to the next.

use super::draft::Draft;
use super::fragment::Fragment;
use crate::text::{Kind, is_broken_date, is_cjk, is_unfinished};

pub fn starts_in_lower_case(word: &str) -> bool {
    word.trim_start_matches('(').starts_with(char::is_lowercase)
}

/// Whether the wording of `below` goes on from `above`.
pub fn reads_on(draft: &Draft, above: &Fragment, below: &Fragment) -> bool {
    let last = above.last_word();
    let is_mid_sentence =
        starts_in_lower_case(below.first_word()) && (above.words.len() > 1 || !starts_in_lower_case(last));
    // Chinese has no capitals to go by, so its line must come near the next column.
    let room = draft.columns.get(above.columns.end).map_or(0.0, |next| next.ink.0 - above.place.x1) / above.place.size;
    let is_long_cjk = last.ends_with(is_cjk) && above.place.width() > 5.0 * above.place.size && room < 6.0;
    is_unfinished(last)
        || (is_mid_sentence && above.words.len() > 2)
        || ((is_mid_sentence || is_long_cjk) && is_full(draft, above, below))
}

/// Whether the first word of `below` would not have fitted after `above`.
pub fn is_full(draft: &Draft, above: &Fragment, below: &Fragment) -> bool {
    let (ink, size) = (draft.columns[above.columns.start].ink, above.place.size);
    let word = if below.first_word().starts_with(is_cjk) { 0.5 * size } else { below.words[0].place.width() };
    let indent = (above.place.x0 - ink.0).min(3.0 * size);
    indent + above.place.width() + 0.3 * size + word > ink.1 - ink.0
}

/// Whether `number` leaves no room for a sign in its column.
pub fn fills_column(draft: &Draft, number: &Fragment) -> bool {
    let (left, right) = draft.columns[number.columns.start].ink;
    number.place.width() + number.place.size > right - left
}

/// Whether `below` is the rest of a number or a date that `above` had no room for, or the time under a date.
///
/// A dash above a number is left to other evidence: far more often than its sign, it stands for no amount.
pub fn ends_figure(draft: &Draft, above: &Fragment, below: &Fragment) -> bool {
    let (head, tail) = (above.last_word(), below.first_word());
    match (above.kind, below.kind) {
        (Kind::Date, Kind::Time) => true,
        (Kind::Nil, _) | (_, Kind::Nil) => false,
        _ if !head.ends_with(|c: char| c.is_ascii_digit() || c.is_ascii_punctuation()) => false,
        _ => {
            matches!(above.kind, Kind::Amount | Kind::Code) && draft.format().pieces_of_one_number([head, tail]) > 1
                || is_broken_date(head, tail)
        }
    }
}
