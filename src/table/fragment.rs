//! One line of one cell.

use std::ops::Range;

use crate::layout::{Place, Sheet, Word};
use crate::text::{Kind, ends_in_colon};

/// Baselines this close are one line of a table.
const SAME_LINE: f32 = 0.3;

#[derive(Debug, Clone)]
pub struct Fragment<'s> {
    pub sheet: &'s Sheet,
    pub words: &'s [Word],
    pub place: Place,
    pub kind: Kind,
    pub bold: bool,
    /// Whether it keeps to no column. See [`super::region::Region::details`].
    pub is_detail: bool,
    pub is_turned: bool,
    /// Whether dots lead from it to the next.
    pub has_leader: bool,
    /// Its line, and its position among all the fragments of the table.
    pub line: usize,
    pub id: usize,
    pub columns: Range<usize>,
}

/// Sorts `fragments` into lines, each from left to right.
pub fn in_lines<'s>(fragments: impl Iterator<Item = Fragment<'s>>) -> Vec<Fragment<'s>> {
    let mut fragments: Vec<Fragment> = fragments.collect();
    fragments.sort_by(|a, b| a.place.baseline.total_cmp(&b.place.baseline));
    let (mut rest, mut number) = (&mut fragments[..], 0);
    while let Some(first) = rest.first().map(|first| first.place) {
        let is_level =
            |other: &&Fragment| other.place.baseline - first.baseline <= SAME_LINE * other.place.size.max(first.size);
        let line;
        (line, rest) = rest.split_at_mut(rest.iter().take_while(is_level).count().max(1));
        line.iter_mut().for_each(|fragment| fragment.line = number);
        line.sort_by(|a, b| a.place.x0.total_cmp(&b.place.x0));
        number += 1;
    }
    fragments
}

impl<'s> Fragment<'s> {
    /// The phrase `index` of `sheet`, unless it is a leader.
    pub fn of(sheet: &'s Sheet, index: usize, is_detail: bool) -> Option<Self> {
        let phrase = &sheet.phrases[index];
        let words = sheet.words_of(phrase);
        (!words[0].leader).then(|| Self {
            sheet,
            words,
            place: phrase.place,
            kind: if is_detail { Kind::Text } else { phrase.kind },
            bold: words.iter().all(|word| word.style.bold),
            is_detail,
            is_turned: false,
            has_leader: sheet.words.get(phrase.words.end).is_some_and(|word| word.leader),
            line: 0,
            id: 0,
            columns: 0..1,
        })
    }

    /// The words before `word`, and the rest.
    pub fn split(&self, word: usize) -> [Self; 2] {
        <[_; 2]>::from(self.words.split_at(word)).map(|words| self.part(words))
    }

    /// The fragment of some of its `words`.
    pub fn part(&self, words: &'s [Word]) -> Self {
        Self {
            words,
            place: Place { x0: words[0].place.x0, x1: words[words.len() - 1].place.x1, ..self.place },
            kind: Kind::of(self.sheet.texts_of(words)),
            bold: words.iter().all(|word| word.style.bold),
            ..self.clone()
        }
    }

    pub fn first_word(&self) -> &'s str {
        self.sheet.text_of(&self.words[0])
    }

    pub fn last_word(&self) -> &'s str {
        self.sheet.text_of(&self.words[self.words.len() - 1])
    }

    pub fn ends_in_colon(&self) -> bool {
        ends_in_colon(self.last_word())
    }

    /// Whether it has cents or grouped thousands.
    pub fn is_money(&self) -> bool {
        self.kind == Kind::Amount && self.sheet.texts_of(self.words).any(crate::text::is_money)
    }

    /// Whether it is on a later line than `other`.
    pub fn is_below(&self, other: &Self) -> bool {
        self.place.baseline - other.place.baseline > 0.5 * self.place.size
    }

    pub fn painted(&self) -> u32 {
        self.words[0].painted()
    }
}
