//! Tells a word that was split at a line end from a compound that has a hyphen of its own.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::LazyLock;

use memchr::memmem;

/// How far to look, each way, for the same word written on one line.
const NEARBY: usize = 4096;

/// Words that begin compounds far more often than they begin longer words.
static FIRST_WORDS: LazyLock<HashSet<&str>> = LazyLock::new(|| {
    "all anti best built cash cost cross day double dual eight eighty end fifty first five fixed forty forward four \
     fourth full good half hard high higher ill large last late long longer low lower market month near next nine \
     ninety non odd off old one open paid part peer quasi real risk same second self seven seventy short single six \
     sixty small so state stock tax then third thirty three time top twelve twenty two user vice well wholly world \
     write year zero"
        .split(' ')
        .collect()
});

/// Words that end compounds far more often than they end longer words.
static LAST_WORDS: LazyLock<HashSet<&str>> = LazyLock::new(|| {
    "adjusted art average aware backed based bearing bound called class cost defined denominated dependent \
     dimensional driven effective end exempt facing free friendly grade income known level linked looking making \
     month order oriented owned party period plus point price profit purpose quality quarter range rate related \
     risk scale sensitive series sharing sheet sized source specific speed stage state step tax term type up value \
     week weighted year"
        .split(' ')
        .collect()
});

/// Endings that are no words, and so complete whatever comes before them.
static SUFFIXES: LazyLock<HashSet<&str>> = LazyLock::new(|| {
    "able age al ally ance ary ation ed en ence er ers es est ful holder holders ial ible ic ies ing ings ion ions \
     ish ity ive ize less lies light lighted lights line ly ment ments ness or ors ous payer payers place s sion \
     sions teen tion tions ty ure ware wide"
        .split_whitespace()
        .collect()
});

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
    let has_case = |word: &str| word.chars().all(|c| c.is_lowercase() || c.is_uppercase());
    let is_address = before.contains(['/', '@']) && before.contains('.');
    if left.chars().count() < 2 || right.chars().count() < 2 || !has_case(left) || is_address {
        return Hyphen::Joins;
    }
    if left.ends_with(char::is_uppercase) != right.starts_with(char::is_uppercase) {
        return Hyphen::Joins;
    }
    let nearby = &text.as_bytes()[line.end.saturating_sub(NEARBY)..text.len().min(line.end + NEARBY)];
    let occurs = |hyphen: &str| memmem::find(nearby, [left, hyphen, right].concat().as_bytes()).is_some();
    if occurs("-") {
        return Hyphen::Joins;
    }
    if occurs("") {
        return Hyphen::SplitsWord;
    }
    if matches!(after, "and" | "or") && FIRST_WORDS.contains(&*left.to_lowercase()) | matches!(left, "pre" | "post") {
        return Hyphen::StandsAlone;
    }
    let (left, right) = (left.to_lowercase(), right.to_lowercase());
    let is_compound = FIRST_WORDS.contains(&*left)
        || LAST_WORDS.contains(&*right) && left.len() > 3
        || before.contains('-')
        || after.contains('-');
    if is_compound && !SUFFIXES.contains(&*right) { Hyphen::Joins } else { Hyphen::SplitsWord }
}
