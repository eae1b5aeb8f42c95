//! How well a passage answers a query: BM25 with weighted fields, and a bonus for phrases and for telling names.

use super::query::{Hit, Query, Terms, members};

/// BM25's `k1` and `b`. Length counts for less than usual, since a long table is no worse an answer than a short one.
const SATURATION: f32 = 1.2;
const LENGTH_EFFECT: f32 = 0.5;
/// The words of an ordinary passage.
const USUAL_LENGTH: f32 = 80.0;
/// What another form of a term counts for.
const OTHER_FORM: f32 = 0.3;
/// What a contents entry or a running header counts for.
const ASIDE: f32 = 0.3;
/// The bonuses, each as a multiple of the rarity of the terms that earn it. Any one occurrence earns about 1.
const PHRASE_BONUS: f32 = 0.5;
const TITLE_BONUS: f32 = 2.0;
const LABEL_BONUS: f32 = 1.0;

/// Where in a passage some text stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Placement {
    Body,
    /// The name of a row or a column.
    Label,
    /// A heading, a caption or another short line that stands directly above.
    Title,
    /// A heading further above, which many passages share.
    Section,
}

/// How likely a passage is to be wanted, whatever its words.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Standing {
    /// A contents entry or a running header.
    Aside,
    #[default]
    Ordinary,
    /// Its title names a whole page, and earns its bonus twice.
    MainTable,
}

/// What a title or a row has of the query. These name what a passage is about.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct NameMatch {
    pub terms: Terms,
    hits: f32,
    words: usize,
}

/// What a passage has of a query.
#[derive(Debug, Clone, Default)]
pub(super) struct Evidence {
    pub standing: Standing,
    /// For each term, its occurrences in the passage itself, and in the headings above it. Empty while there are none.
    counts: Vec<[f32; 2]>,
    exact: Terms,
    in_phrase: Terms,
    length: usize,
    title: NameMatch,
    label: NameMatch,
}

/// How rare each term is among the passages so far.
#[derive(Debug)]
pub(super) struct Rarity {
    passages: usize,
    passages_with: Vec<usize>,
    /// The inverse document frequencies, as last [settled](Self::settle).
    weights: Vec<f32>,
}

impl NameMatch {
    /// Two cells as one name. One that has nothing of the query does not blur the other.
    pub fn and(self, other: Self) -> Self {
        Self { terms: self.terms | other.terms, hits: self.hits + other.hits, words: self.words + other.words }
    }
}

impl Rarity {
    pub fn new(query: &Query) -> Self {
        Self { passages: 0, passages_with: vec![0; query.term_count()], weights: vec![1.0; query.term_count()] }
    }

    pub fn count(&mut self, passage: &Evidence) {
        self.passages += 1;
        members(passage.exact).for_each(|term| self.passages_with[term] += 1);
    }

    /// Takes in the passages that have been counted.
    pub fn settle(&mut self) {
        for (weight, &with) in self.weights.iter_mut().zip(&self.passages_with) {
            *weight = ((self.passages as f32 + 1.0) / (with as f32 + 0.5)).ln();
        }
    }

    pub fn of(&self, terms: Terms) -> f32 {
        members(terms).map(|term| self.weights[term]).sum()
    }

    /// A name counts in full only if all its words were asked for.
    pub fn of_name(&self, name: NameMatch) -> f32 {
        (name.hits / name.words.max(1) as f32).min(1.0) * self.of(name.terms)
    }
}

impl Evidence {
    /// Adds `text`, and says what it has of the query by itself.
    pub fn read(&mut self, text: &str, placement: Placement, query: &mut Query) -> NameMatch {
        let (weight, is_above) = match placement {
            Placement::Body => (1.0, false),
            Placement::Label => (2.0, false),
            Placement::Title => (3.0, true),
            Placement::Section => (0.5, true),
        };
        let (term_count, mut name) = (query.term_count(), NameMatch::default());
        let words = query.scan(text, |Hit { term, is_exact, is_in_phrase, .. }| {
            let strength = if is_exact { 1.0 } else { OTHER_FORM };
            self.counts.resize(term_count, [0.0; 2]);
            self.counts[term][usize::from(is_above)] += weight * strength;
            if placement != Placement::Section {
                self.in_phrase |= Terms::from(is_in_phrase) << term;
                self.exact |= Terms::from(is_exact) << term;
            }
            (name.terms, name.hits) = (name.terms | 1 << term, name.hits + strength);
        });
        self.length += if is_above { 0 } else { words };
        if name.terms == 0 { name } else { NameMatch { words, ..name } }
    }

    /// Adds `text` and [offers](Self::offer) it, and says whether it has any of the query.
    pub fn read_name(&mut self, text: &str, placement: Placement, query: &mut Query, rarity: &Rarity) -> bool {
        let name = self.read(text, placement, query);
        self.offer(name, placement, rarity);
        name.terms != 0
    }

    /// Keeps `name` if it is the best title, or the best label. Titles come first: a label adds only what they lack.
    pub fn offer(&mut self, name: NameMatch, placement: Placement, rarity: &Rarity) {
        let (best, said) =
            if placement == Placement::Title { (&mut self.title, 0) } else { (&mut self.label, self.title.terms) };
        let name = NameMatch { terms: name.terms & !said, ..name };
        if name.terms != 0 && rarity.of_name(name) > rarity.of_name(*best) {
            *best = name;
        }
    }

    pub fn has_terms(&self) -> bool {
        !self.counts.is_empty()
    }

    /// The terms of the best title.
    pub fn titled(&self) -> Terms {
        self.title.terms
    }

    pub fn score(&self, rarity: &Rarity) -> f32 {
        let dilution = 1.0 - LENGTH_EFFECT + LENGTH_EFFECT * self.length as f32 / USUAL_LENGTH;
        let of_term = |(&[own, above], weight): (&[f32; 2], &f32)| {
            let count = own / dilution + above;
            weight * count * (SATURATION + 1.0) / (count + SATURATION)
        };
        let score = self.counts.iter().zip(&rarity.weights).map(of_term).sum::<f32>()
            + PHRASE_BONUS * rarity.of(self.in_phrase)
            + TITLE_BONUS * rarity.of_name(self.title)
            + LABEL_BONUS * rarity.of_name(self.label);
        match self.standing {
            Standing::Aside => ASIDE * score,
            Standing::Ordinary => score,
            Standing::MainTable => score + TITLE_BONUS * rarity.of_name(self.title),
        }
    }
}
