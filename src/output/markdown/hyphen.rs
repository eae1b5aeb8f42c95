//! Tells a word that was split at a line end from a compound that has a hyphen of its own.

use std::ops::Range;

use memchr::memmem;

/// How far to look, each way, for the same words written on one line.
const NEARBY: usize = 4096;

/// Words that begin compounds far more often than they begin longer words.
const FIRST_WORDS: &str = "above all anti arm attorney below best broker built case cash company cost cross day \
    double dual eight eighty end far fifty fine first five fixed forty forward four fourth full good half hard heavy \
    high higher ill industry key know large last late least long longer low lower market month most multiple near \
    next nine ninety non odd off old one open paid part peer quasi real right risk same second self seven seventy \
    short single six sixty small state stock straight tax then third thirty three time top twelve twenty two user \
    value vice well wholly world write year zero";

/// Words that end compounds far more often than they end longer words.
const LAST_WORDS: &str = "adjusted along alone art average aware backed based bearing bound called class compliant \
    controlled cost defined denominated dependent dimensional driven effective end exempt facing free friendly funded \
    generated grade held income intensive known leading led length level linked lived looking made making month off \
    only operated order oriented owned party period plus point price profit protected purpose quality quarter range \
    rate related risk scale sensitive series service sharing sheet sized source speaking specific speed sponsored \
    stage state step style tax term to traded type up upon value week weighted year";

/// Beginnings that look like words, but are written with no hyphen.
const PREFIXES: &str = "after counter ever every fore further here inter more other over some super their them there \
    through trans under what where with";

/// Endings that complete whatever comes before them.
const SUFFIXES: &str = "able age al ally ance ary ation ed en ence er ers es est ful holder holders ial ible ic ies \
    ing ings ion ions ish istic ity ive ize less lies light lighted lights line lines ly ment ments ness or ors ous \
    payer payers place ses ship sion sions sis teen tion tions ty ure ware wide work";

/// What a hyphen at the end of a line is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Hyphen {
    /// The typesetter's, as in `agree-ment`.
    SplitsWord,
    /// The author's, as in `third-party` and `2023-24`.
    Joins,
    /// A dash or a sign, or the first of `pre- and post-tax`.
    StandsAlone,
}

/// Judges the hyphen between `text[line]` and `text[next]`.
pub(super) fn judge(text: &str, line: Range<usize>, next: Range<usize>) -> Hyphen {
    let before = text[line.clone()].rsplit(' ').next().unwrap_or_default();
    let after = text[next].split(' ').next().unwrap_or_default();
    let left = &before[before.trim_end_matches(char::is_alphabetic).len()..];
    let right = &after[..after.len() - after.trim_start_matches(char::is_alphabetic).len()];
    let is_amount = before.contains(['.', ',']) && !before.contains(char::is_alphabetic);
    if before.is_empty() || is_amount {
        return Hyphen::StandsAlone;
    }
    let could_be_syllables =
        |word: &str| word.chars().count() >= 2 && word.chars().all(|c| c.is_lowercase() || c.is_uppercase());
    let is_address = before.contains(['/', '@']) && before.contains('.');
    let changes_case = left.ends_with(char::is_uppercase) != right.starts_with(char::is_uppercase);
    if !could_be_syllables(left) || !could_be_syllables(right) || is_address || changes_case {
        return Hyphen::Joins;
    }

    let nearby = &text.as_bytes()[line.end.saturating_sub(NEARBY)..text.len().min(line.end + NEARBY)];
    let occurs = |parts: [&str; 3]| memmem::find(nearby, parts.concat().as_bytes()).is_some();
    if occurs([left, "-", right]) {
        return Hyphen::Joins;
    }
    if occurs([left, "", right]) {
        return Hyphen::SplitsWord;
    }
    let (first, last) = (left.to_lowercase(), right.to_lowercase());
    if matches!(after, "and" | "or") && (is_in(FIRST_WORDS, &first) || is_in("pre post", &first)) {
        return Hyphen::StandsAlone;
    }
    let is_word = |word: &str| word.len() > 3 && occurs([" ", word, " "]);
    let is_compound = || {
        is_in(FIRST_WORDS, &first)
            || first.len() > 3 && is_in(LAST_WORDS, &last)
            || first.len() > 4 && first.ends_with("ly")
            || before.contains('-')
            || after.contains('-')
            || first.len() > 3 && last.len() > 3 && (is_word(left) || is_word(right))
    };
    if !is_in(SUFFIXES, &last) && !is_in(PREFIXES, &first) && is_compound() {
        Hyphen::Joins
    } else {
        Hyphen::SplitsWord
    }
}

fn is_in(list: &str, word: &str) -> bool {
    let is_edge = |index: usize| list.as_bytes().get(index).is_none_or(|&byte| byte == b' ');
    memmem::find_iter(list.as_bytes(), word).any(|start| is_edge(start.wrapping_sub(1)) && is_edge(start + word.len()))
}
