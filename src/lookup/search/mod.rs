//! The passages that best match a query.
//!
//! How rare a term is, is known only at the end. So the best passages so far are kept with their [`Evidence`], in
//! far greater numbers than are returned, and are scored again as the rarities settle.

mod excerpt;
mod query;
mod score;
mod snippet;
mod words;

use self::query::Query;
use self::score::{Evidence, Rarity, Standing};
use self::snippet::Snippet;
use super::chars_of;
use crate::Result;
use crate::output::{ExtractedPage, Match, shortened};

/// How many passages are kept.
const CANDIDATES: usize = 48;
/// They are scored again after this many pages.
const PAGES_A_ROUND: usize = 8;
/// A match counts for this much less with each better one on its page, since a reader will turn to that page anyway.
const SAME_PAGE: f32 = 0.7;
/// A match with less than this share of the best score has only the common words of the query.
const LEAST_SHARE: f32 = 0.2;
/// The headings in a match's `section` are cut to this many characters.
const LONGEST_HEADING: usize = 100;

pub(super) struct Searcher {
    query: Query,
    rarity: Rarity,
    candidates: Vec<Contender>,
    /// The score to beat, once there are enough candidates.
    threshold: f32,
}

struct Contender {
    found: Match,
    evidence: Evidence,
    score: f32,
}

impl Searcher {
    pub fn new(query: &str) -> Result<Self> {
        let query = Query::new(query)?;
        Ok(Self { rarity: Rarity::new(&query), query, candidates: Vec::new(), threshold: 0.0 })
    }

    pub fn add(&mut self, page: &ExtractedPage) {
        for snippet in Snippet::all_on(page) {
            let evidence = snippet.evidence(&mut self.query, &self.rarity);
            self.rarity.count(&evidence);
            let score = evidence.score(&self.rarity);
            if score > self.threshold {
                let section = snippet.section().iter().map(|heading| shortened(heading, LONGEST_HEADING)).collect();
                let text = excerpt::of(&snippet, evidence.titled(), &mut self.query, &self.rarity);
                let found = Match { page: page.number, section, kind: snippet.kind(), text };
                self.candidates.push(Contender { found, evidence, score });
            }
            if self.candidates.len() >= 2 * CANDIDATES {
                self.rank();
            }
        }
        if page.number.is_multiple_of(PAGES_A_ROUND) {
            self.rank();
        }
    }

    /// The best matches that fit in `room` characters, or else the characters that the very best needs.
    pub fn finish(mut self, mut room: usize) -> Result<Vec<Match>, usize> {
        self.rank();
        let least = self.candidates.first().map_or(0.0, |best| LEAST_SHARE * best.score);
        self.candidates.retain(|candidate| candidate.score >= least);
        let mut pages = Vec::new();
        for Contender { found, score, .. } in &mut self.candidates {
            *score *= SAME_PAGE.powi(pages.iter().filter(|&&page| page == found.page).count() as i32);
            pages.push(found.page);
        }
        self.candidates.sort_by(|a, b| b.score.total_cmp(&a.score));

        let mut matches = Vec::new();
        for Contender { found, .. } in self.candidates {
            match room.checked_sub(chars_of(&found)) {
                Some(rest) => room = rest,
                None if matches.is_empty() => return Err(chars_of(&found)),
                None => break,
            }
            matches.push(found);
        }
        Ok(matches)
    }

    /// Keeps the best candidates, the earlier of two equals first.
    fn rank(&mut self) {
        self.rarity.settle();
        self.candidates.iter_mut().for_each(|candidate| candidate.score = candidate.evidence.score(&self.rarity));
        self.candidates.sort_by(|a, b| b.score.total_cmp(&a.score).then(a.found.page.cmp(&b.found.page)));
        // A running header is the same on every page.
        self.candidates
            .dedup_by(|next, kept| next.evidence.standing == Standing::Aside && next.found.text == kept.found.text);
        self.candidates.truncate(CANDIDATES);
        self.threshold = self.candidates.get(CANDIDATES - 1).map_or(0.0, |last| last.score);
    }
}
