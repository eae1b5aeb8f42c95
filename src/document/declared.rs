//! What a file says about its own structure. Many say nothing and some are wrong, so it is evidence like any other.

use std::hash::Hasher;

use rustc_hash::{FxHashMap, FxHasher};

use super::Element;
use crate::text::Numbering;

/// Asking for a tag means parsing objects, so only this many are asked for on a page.
const TAGS_A_PAGE: usize = 6;

/// The parts of a file that describe its structure. By default there are none.
pub trait Declarations {
    /// Calls `each` with the title and the depth, from 1, of every bookmark.
    fn bookmarks(&self, _each: &mut dyn FnMut(&str, u8)) {}

    /// The level of the heading that part `id` of page `number` is tagged as, if it is tagged as one.
    fn tagged_level(&self, _number: usize, _id: u32) -> Option<u8> {
        None
    }

    /// The label that a viewer shows for page `number`.
    fn page_label(&self, _number: usize) -> Option<String> {
        None
    }
}

/// Looks headings up in a file's declarations.
pub struct Declared<'a> {
    pub file: &'a dyn Declarations,
    /// The depths of the bookmarks, by the hashes of their titles.
    depths: FxHashMap<u64, u8>,
    /// The page that was last asked about, and for how many tags.
    asked: (usize, usize),
}

impl<'a> Declared<'a> {
    pub fn new(file: &'a dyn Declarations) -> Self {
        let mut depths = FxHashMap::default();
        file.bookmarks(&mut |title, depth| {
            let unnumbered = Numbering::of(title).map(|numbering| &title[numbering.length..]);
            for hash in [Some(title), unnumbered].into_iter().flatten().filter_map(hash) {
                depths.entry(hash).or_insert(depth);
            }
        });
        Self { file, depths, asked: (0, 0) }
    }

    /// The depth at which the bookmarks or the tags have `element`, of page `number`, as a heading.
    pub fn depth(&mut self, number: usize, element: &Element) -> Option<u8> {
        if self.depths.is_empty() { self.tagged_level(number, element) } else { self.bookmarked_depth(element) }
    }

    /// The depth of the bookmark that has the text of `element` for its title.
    fn bookmarked_depth(&self, element: &Element) -> Option<u8> {
        let text = element.text.as_str();
        let unnumbered = element.traits.numbering.and_then(|numbering| text.get(numbering.length..));
        [Some(text), unnumbered].into_iter().flatten().find_map(|title| self.depths.get(&hash(title)?).copied())
    }

    /// The level of heading that `element`, on page `number`, is tagged as.
    fn tagged_level(&mut self, number: usize, element: &Element) -> Option<u8> {
        let id = element.traits.tagged_as?;
        self.asked = (number, if self.asked.0 == number { self.asked.1 + 1 } else { 1 });
        (self.asked.1 <= TAGS_A_PAGE).then(|| self.file.tagged_level(number, id))?
    }
}

/// A hash of the letters and digits of `title`, if it has any.
fn hash(title: &str) -> Option<u64> {
    let mut hasher = FxHasher::default();
    let characters = title.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase);
    (characters.map(|c| hasher.write_u32(c.into())).count() > 0).then(|| hasher.finish())
}
