//! Counts how much running text is set in each look, and so knows the document's body text.

use super::{Element, Role};
use crate::page::Look;

/// Looks past this number are too rare to be the body's.
const MOST_LOOKS: usize = 64;
/// Tables are often set smaller than the text, so none counts for more than a paragraph does.
const LARGEST_TABLE: usize = 600;

/// The bytes of text in each look.
#[derive(Debug, Default)]
pub struct LookCensus(Vec<(Look, usize)>);

impl LookCensus {
    pub fn add(&mut self, elements: &[Element]) {
        for element in elements {
            // A form or a slide may have no paragraph, so short lines and tables count too, though for less.
            let (traits, length) = (&element.traits, element.printed.first().map_or(0, |printed| printed.text.len()));
            let weight = match element.role {
                Role::Paragraph | Role::ListItem { .. } if traits.is_prose() => 8 * length,
                Role::Paragraph | Role::ListItem { .. } | Role::ContentsEntry => 2 * length,
                Role::Table(_) => length.min(LARGEST_TABLE),
                _ => continue,
            };
            let is_full = self.0.len() == MOST_LOOKS;
            match self.0.iter_mut().find(|(known, _)| is_same(*known, traits.last_look)) {
                Some((_, total)) => *total += weight,
                None if traits.last_look.size > 0.0 && !is_full => self.0.push((traits.last_look, weight)),
                None => {}
            }
        }
    }

    /// The look of most text, and how much that is.
    pub fn body(&self) -> (Look, usize) {
        self.0.iter().copied().max_by_key(|&(_, total)| total).unwrap_or_default()
    }

    /// The share of the text that is in the typeface of `look`.
    pub fn share_of_typeface(&self, look: Look) -> f32 {
        let total = |typeface: Option<u8>| {
            let looks = self.0.iter().filter(|(known, _)| typeface.is_none_or(|typeface| known.typeface == typeface));
            looks.map(|(_, total)| total).sum::<usize>() as f32
        };
        total(Some(look.typeface)) / total(None).max(1.0)
    }
}

fn is_same(one: Look, other: Look) -> bool {
    one.has_size_of(other) && one.has_emphasis_of(other) && one.typeface == other.typeface
}

/// How many times larger `look` is than the `body`. Where that is small print, ordinary type is not large.
pub fn growth(look: Look, body: Look) -> f32 {
    const SMALLEST_BODY_POINTS: f32 = 7.5;
    look.size / body.size.max(SMALLEST_BODY_POINTS)
}
