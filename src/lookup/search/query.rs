//! The terms of a query, and where they occur in a text.

use super::words::{WordKind, plain_number, spaced_number, stem, words};
use crate::{ErrorCode, Result, limits};

/// Two stems that share a start of this many bytes, and most of the shorter one, are forms of one word.
const SHARED_START: usize = 5;

/// A set of a query's terms: bit `n` is term `n`.
pub(super) type Terms = u64;

/// The members of a set of terms.
pub(super) fn members(terms: Terms) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(terms), |rest| Some(rest & rest.wrapping_sub(1)))
        .take_while(|&rest| rest != 0)
        .map(|rest| rest.trailing_zeros() as usize)
}

#[derive(Debug, PartialEq, Eq)]
enum Term {
    Stem(String),
    Number(String),
    /// Two neighbours stand in for a word where no spaces mark one. A query may also have a character alone.
    Characters(Option<char>, char),
}

/// One occurrence of a term.
#[derive(Debug, Clone, Copy)]
pub(super) struct Hit {
    pub term: usize,
    /// Where it starts in the text.
    pub position: usize,
    /// If not, it is another form: "termination" for "terminate", or 1234.56 for 1234.
    pub is_exact: bool,
    /// Whether it follows the term that it follows in the query.
    pub is_in_phrase: bool,
}

/// What to look for.
#[derive(Debug)]
pub(super) struct Query {
    terms: Vec<Term>,
    /// For each term, those that stand directly before it in the query.
    follows: Vec<Terms>,
    /// The terms that a word could be, by its first byte, or a character by its last. Most words end here.
    candidates: [Terms; 256],
    /// The stems by their second byte, in the same way.
    by_second: [Terms; 256],
    numbers: Terms,
    folded: String,
}

impl Query {
    pub fn new(text: &str) -> Result<Self> {
        let mut query = Self {
            terms: Vec::new(),
            follows: Vec::new(),
            candidates: [0; 256],
            by_second: [0; 256],
            numbers: 0,
            folded: String::new(),
        };
        let mut previous = 0;
        for term in terms_of(text) {
            let index = query.terms.iter().position(|known| *known == term).unwrap_or(query.terms.len());
            if index == query.terms.len() {
                limits::QUERY_TERMS.check(index + 1)?;
                match &term {
                    Term::Stem(stem) => {
                        let [first, second] = first_two(stem);
                        query.candidates[first] |= 1 << index;
                        query.by_second[second] |= 1 << index;
                    }
                    Term::Characters(_, last) => query.candidates[usize::from(*last as u8)] |= 1 << index,
                    Term::Number(_) => query.numbers |= 1 << index,
                }
                query.terms.push(term);
                query.follows.push(0);
            }
            query.follows[index] |= std::mem::replace(&mut previous, 1 << index);
        }
        match query.terms.is_empty() {
            true => Err(ErrorCode::ValidationError.because("query must have a word or a number to look for")),
            false => Ok(query),
        }
    }

    pub fn term_count(&self) -> usize {
        self.terms.len()
    }

    /// Calls `found` with each hit in `text`, in order, and says how many words it has.
    pub fn scan(&mut self, text: &str, mut found: impl FnMut(Hit)) -> usize {
        let (mut count, mut previous, mut last_character) = (0, 0, None);
        for (word, range) in words(text) {
            let position = range.start;
            let mut current = 0;
            let mut hit = |term: usize, is_exact: bool| {
                current |= Terms::from(is_exact) << term;
                found(Hit { term, position, is_exact, is_in_phrase: is_exact && self.follows[term] & previous != 0 });
            };
            match word {
                WordKind::Letters => {
                    let candidates = |word: &str| {
                        let [first, second] = first_two(word);
                        self.candidates[first] & self.by_second[second]
                    };
                    let word = &text[range];
                    if candidates(word) != 0 || !word.bytes().take(2).all(|byte| byte.is_ascii()) {
                        stem(word, &mut self.folded);
                        for term in members(candidates(&self.folded)) {
                            match &self.terms[term] {
                                Term::Stem(stem) if *stem == self.folded => hit(term, true),
                                Term::Stem(stem) if are_related(stem, &self.folded) => hit(term, false),
                                _ => {}
                            }
                        }
                    }
                }
                WordKind::Number if self.numbers != 0 => {
                    for range in spaced_number(text, range.clone()).into_iter().chain([range]) {
                        plain_number(&text[range], &mut self.folded);
                        for term in members(self.numbers) {
                            if let Term::Number(number) = &self.terms[term]
                                && let Some(rest) = self.folded.strip_prefix(number.as_str())
                                && (rest.is_empty() || rest.starts_with('.'))
                            {
                                hit(term, rest.is_empty());
                            }
                        }
                    }
                }
                WordKind::Number => {}
                // Spaces may stand between the two, as they do in a spread-out heading.
                WordKind::Character(c) => members(self.candidates[usize::from(c as u8)])
                    .filter(|&term| matches!(self.terms[term], Term::Characters(before, last) if last == c && (before.is_none() || before == last_character)))
                    .for_each(|term| hit(term, true)),
            }
            last_character = if let WordKind::Character(c) = word { Some(c) } else { None };
            (count, previous) = (count + 1, current);
        }
        count
    }
}

/// The terms of a query, in order.
fn terms_of(text: &str) -> Vec<Term> {
    let folded = |fold: fn(&str, &mut String), word: &str| {
        let mut folded = String::new();
        fold(word, &mut folded);
        Some(folded).filter(|folded| !folded.is_empty())
    };
    let found: Vec<_> = words(text).collect();
    let mut terms = Vec::new();
    for (index, (word, range)) in found.iter().enumerate() {
        let neighbour = |index: usize| match found.get(index)? {
            (WordKind::Character(c), other) if other.end == range.start || other.start == range.end => Some(*c),
            _ => None,
        };
        match *word {
            WordKind::Letters => terms.extend(folded(stem, &text[range.clone()]).map(Term::Stem)),
            WordKind::Number => {
                let ranges = spaced_number(text, range.clone()).into_iter().chain([range.clone()]);
                terms.extend(ranges.filter_map(|range| folded(plain_number, &text[range])).map(Term::Number));
            }
            WordKind::Character(c) => match (index.checked_sub(1).and_then(neighbour), neighbour(index + 1)) {
                (None, Some(_)) => {}
                (before, _) => terms.push(Term::Characters(before, c)),
            },
        }
    }
    terms
}

/// In lower case, with 0 for one that is missing.
fn first_two(word: &str) -> [usize; 2] {
    [0, 1].map(|index| word.as_bytes().get(index).map_or(0, |byte| byte.to_ascii_lowercase().into()))
}

fn are_related(one: &str, other: &str) -> bool {
    let shared = one.bytes().zip(other.bytes()).take_while(|(a, b)| a == b).count();
    shared >= SHARED_START && 4 * shared >= 3 * one.len().min(other.len())
}
