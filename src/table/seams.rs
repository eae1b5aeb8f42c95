//! Parts cells that stand closer than words do, as a spreadsheet's do where text follows a right-aligned number.

use super::draft::{Draft, Fragment};
use crate::layout::Word;
use crate::text::{is_cjk, is_number, is_unit};

/// Fewer words than this start at one x by chance.
const FEWEST_ALIGNED: usize = 4;
const ALIGNED_POINTS: f32 = 0.3;

/// Cuts fragments at each x where different words follow numbers with no space typed.
pub fn open(draft: &mut Draft) {
    if draft.boxed {
        return;
    }
    let mut starts: Vec<(f32, &str)> = draft.fragments().filter_map(|fragment| after_number(draft, fragment)).collect();
    starts.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let aligned = starts.chunk_by(|a, b| b.0 - a.0 < ALIGNED_POINTS);
    let seams = aligned.filter(|words| words.len() >= FEWEST_ALIGNED && words.iter().any(|word| word.1 != words[0].1));
    let seams: Vec<f32> = seams.map(|words| words[0].0).collect();
    let sheet = draft.sheet;
    let is_on_seam = |&word: &usize| {
        let Word { place, spaced, .. } = sheet.words[word];
        let next = seams.get(seams.partition_point(|&seam| seam < place.x0 - ALIGNED_POINTS));
        !spaced && next.is_some_and(|&seam| seam < place.x0 + ALIGNED_POINTS)
    };
    for line in draft.lines.iter_mut().filter(|_| !seams.is_empty()) {
        for fragment in std::mem::take(&mut line.fragments) {
            match fragment.words.clone().skip(1).find(is_on_seam) {
                Some(word) => line.fragments.extend(fragment.split(sheet, word)),
                None => line.fragments.push(fragment),
            }
        }
    }
}

/// The x and the text of the word after the number that `fragment` begins with, if a space there would be typed.
fn after_number<'s>(draft: &Draft<'s>, fragment: &Fragment) -> Option<(f32, &'s str)> {
    let [_, word, ..] = draft.words(fragment) else { return None };
    let text = draft.sheet.text_of(word);
    let lacks_its_space =
        !word.spaced && if text.starts_with(is_cjk) { !is_unit(text) } else { draft.sheet.has_spaces };
    (lacks_its_space && text.starts_with(char::is_alphabetic) && is_number(draft.first_word(fragment)))
        .then_some((word.place.x0, text))
}
