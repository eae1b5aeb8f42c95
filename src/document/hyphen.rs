//! Tells a word that was split at a line end from a compound that has a hyphen of its own.

use memchr::memmem;

use crate::evidence::weigh;

/// How far to look, each way, for the same words written on one line.
const NEARBY: usize = 4096;
/// How much is read on each side of the hyphen, which is enough to tell the language.
const SAMPLE: usize = 400;

/// English words that begin compounds far more often than they begin longer words.
const FIRST_WORDS: &str = "above all anti arm attorney below best broker built case cash company cost cross day \
    double dual eighty end far fifty fine first fixed forty forward fourth full good half hard heavy high higher ill \
    industry key know large last late least long longer low lower market month most multiple near next ninety non odd \
    off old open paid part peer quasi real right risk same second self seventy short single sixty small state stock \
    straight tax then third thirty three time top twelve twenty two user value vice well wholly world write year zero";

/// English words that end compounds far more often than they end longer words.
const LAST_WORDS: &str = "adjusted along alone art average aware backed based bearing bound called class compliant \
    controlled cost defined denominated dependent dimensional driven effective end exempt facing free friendly funded \
    generated grade half held hour income intensive known leading led length level linked lived looking made making \
    month off only operated order oriented owned party period plus point price profit protected purpose quality \
    quarter range rate related risk scale sensitive series service sharing sheet sized source speaking specific speed \
    sponsored stage state step style tax term third thirds to traded type up upon value week weighted year";

/// English beginnings that look like words, but are written with no hyphen.
const PREFIXES: &str = "after counter ever every fore further here inter more other over some super their them there \
    through trans under what where with";

/// English endings that complete whatever comes before them, and words that are written as one with it.
const SUFFIXES: &str = "able age ages al ally ance ary ation ed en ened ence er ers es est ful ial ible ic ier ies \
    ing ings ion ions ish ist istic ity ive ize ized less lies ly ment ments ness or ors ous ses ship sion sions sis \
    teen tion tions ty ure ward wards wise \
    back board book coming comings cut cuts fall falls fold frame hand hold holder holders holding holdings house \
    land light lighted lights line lines list load payer payers piles place room stone stones ware way ways wide work";

/// The commonest words of English, and of the other languages of Europe.
const ENGLISH: [&str; 8] = ["the", "of", "and", "to", "is", "that", "for", "with"];
const NOT_ENGLISH: [&str; 22] = [
    "le", "la", "les", "de", "des", "du", "et", "un", "une", "der", "die", "das", "und", "den", "el", "y", "que", "il",
    "di", "e", "het", "van",
];

/// What follows the open end of a compound, as in "Ein- und Ausgang". No longer word ends in these.
const CONJUNCTIONS: [&str; 4] = ["und", "oder", "bzw.", "sowie"];

/// What a hyphen at the end of a line is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Hyphen {
    /// The typesetter's, as in `agree-ment`.
    SplitsWord,
    /// The author's, as in `third-party` and `2023-24`.
    Joins,
    /// A dash or a sign, or the first of `pre- and post-tax`.
    StandsAlone,
}

/// The part of `text` that is evidence for a hyphen at `offset`.
pub fn surroundings(text: &str, offset: usize) -> &str {
    &text[text.floor_char_boundary(offset.saturating_sub(NEARBY))..text.floor_char_boundary(offset + NEARBY)]
}

/// Judges the hyphen between `line` and `next`.
pub fn judge(line: &str, next: &str, surroundings: &str) -> Hyphen {
    let line = &line[line.floor_char_boundary(line.len().saturating_sub(SAMPLE))..];
    let next = &next[..next.floor_char_boundary(SAMPLE)];
    let before = line.rsplit(' ').next().unwrap_or_default();
    let after = next.split(' ').next().unwrap_or_default();
    let left = &before[before.trim_end_matches(char::is_alphabetic).len()..];
    let right = &after[..after.len() - after.trim_start_matches(char::is_alphabetic).len()];
    let is_amount = before.contains(['.', ',']) && !before.contains(char::is_alphabetic);
    let is_open_end = CONJUNCTIONS.contains(&after)
        || matches!(after, "and" | "or") && (is_in(FIRST_WORDS, left) || is_in("pre post", left));
    if before.is_empty() || is_amount || is_open_end {
        return Hyphen::StandsAlone;
    }
    let could_be_syllables =
        |word: &str| word.chars().count() >= 2 && word.chars().all(|c| c.is_lowercase() || c.is_uppercase());
    let is_address = before.contains(['/', '@']) && before.contains('.');
    let changes_case = left.ends_with(char::is_uppercase) != right.starts_with(char::is_uppercase);
    if !could_be_syllables(left) || !could_be_syllables(right) || is_address || changes_case {
        return Hyphen::Joins;
    }

    let seen = Sightings::of(left, right, surroundings);
    let (first, last) = (left.to_lowercase(), right.to_lowercase());
    let english_compound = is_in(FIRST_WORDS, &first)
        || first.len() > 3 && is_in(LAST_WORDS, &last)
        || first.len() > 4 && first.ends_with("ly");
    let both_are_long = first.len() > 3 && last.len() > 3;
    let for_compound = weigh([
        (seen.hyphenated, 20),
        (seen.whole, -10),
        (before.contains('-') || after.contains('-'), 1), // Typesetters do not split the parts of a compound.
        ((english_compound || both_are_long && seen.first_alone) && !is_foreign(line, next), 1),
    ]);
    let is_affixed = || !seen.hyphenated && (is_in(SUFFIXES, &last) || is_in(PREFIXES, &first));
    if for_compound > 0 && !is_affixed() { Hyphen::Joins } else { Hyphen::SplitsWord }
}

/// How the two halves are written elsewhere.
#[derive(Default)]
struct Sightings {
    hyphenated: bool,
    whole: bool,
    first_alone: bool,
}

impl Sightings {
    fn of(left: &str, right: &str, text: &str) -> Self {
        // The word may have another ending there.
        let stem = &right[..right.floor_char_boundary(5)];
        let mut seen = Self::default();
        for start in memmem::find_iter(text.as_bytes(), left) {
            let rest = &text[start + left.len()..];
            seen.hyphenated |= rest.strip_prefix('-').is_some_and(|rest| rest.starts_with(stem));
            seen.whole |= rest.starts_with(stem);
            seen.first_alone |= rest.starts_with([' ', ',', '.']) && (start == 0 || text[..start].ends_with(' '));
        }
        seen
    }
}

/// Whether the text around the hyphen is in another language than the lists.
fn is_foreign(line: &str, next: &str) -> bool {
    let words = line.split(' ').chain(next.split(' '));
    words.map(|word| i32::from(NOT_ENGLISH.contains(&word)) - i32::from(ENGLISH.contains(&word))).sum::<i32>() > 0
}

fn is_in(list: &str, word: &str) -> bool {
    let is_edge = |index: usize| list.as_bytes().get(index).is_none_or(|&byte| byte == b' ');
    !word.is_empty()
        && memmem::find_iter(list.as_bytes(), word)
            .any(|start| is_edge(start.wrapping_sub(1)) && is_edge(start + word.len()))
}
