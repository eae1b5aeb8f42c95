//! How a line is set, and what else the document stage needs to know of it.

use std::ops::Range;

use crate::geometry::{Extremes, Rect};
use crate::layout::{Sheet, Word};

/// A property that this share of a line's width has is the line's: a symbol or a number may differ from the rest.
const MOST: f32 = 0.7;

/// The type in which some text is set.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Look {
    /// In points.
    pub size: f32,
    pub bold: bool,
    pub italic: bool,
    pub underlined: bool,
    /// As in [`Style`](crate::content::Style).
    pub typeface: u8,
    pub color: u8,
}

/// One line of a block of text.
#[derive(Debug, Clone)]
pub struct PrintedLine {
    /// Its bytes in [`Page::text`](super::Page::text).
    pub text: Range<usize>,
    /// In page space.
    pub bbox: Rect,
    pub look: Look,
    /// For the first line of a paragraph, its first words, if they are emphasised and its last is not.
    pub lead: Option<Lead>,
    /// The index of its first glyph.
    pub painted: u32,
    /// Whether it has a leader, or a gap that no running text has.
    pub is_tabbed: bool,
    /// Whether it runs in another direction than most of the page.
    pub is_turned: bool,
    /// Whether it goes on from the line before it, which for a line in the margin is in another block.
    pub runs_on: bool,
}

/// The emphasised words with which a line begins.
#[derive(Debug, Clone, Copy)]
pub struct Lead {
    /// Where they end in [`Page::text`](super::Page::text).
    pub end: usize,
    pub look: Look,
}

impl Look {
    /// Plain type of `size`, in the typeface and colour of a word from the middle of `sheet`.
    pub(super) fn usual(sheet: &Sheet, size: f32) -> Self {
        let plain = Self { size, ..Self::default() };
        let mut words = sheet.words[sheet.words.len() / 2..].iter();
        let word = words.find(|word| plain.has_size_of(Self { size: word.place.size, ..plain }));
        word.map_or(plain, |word| Self { typeface: word.style.typeface, color: word.style.color, ..plain })
    }

    /// The look that most of `words` share. There is at least one.
    pub(super) fn of(words: &[Word], size: f32) -> Self {
        let of_word = |word: &Word| Self {
            size,
            bold: word.style.bold,
            italic: word.style.italic,
            underlined: word.underlined,
            typeface: word.style.typeface,
            color: word.style.color,
        };
        let first = &words[0];
        let is_like_first = |word: &Word| (word.style == first.style) & (word.underlined == first.underlined);
        if first.place.size == size && words[1..].iter().all(|word| is_like_first(word) && word.place.size == size) {
            return of_word(first);
        }
        let widest = words.iter().max_by(|a, b| a.place.width().total_cmp(&b.place.width())).map_or(first, |word| word);
        let (widest, largest) = (of_word(widest), words.iter().fold(size, |size, word| size.greater(word.place.size)));
        let (mut widths, mut total, mut largest_width) = ([0.0; 4], 0.0, 0.0);
        for word in words {
            let has = [word.style.bold, word.style.italic, word.underlined, word.style.color == widest.color];
            widths.iter_mut().zip(has).for_each(|(width, has)| *width += f32::from(has) * word.place.width());
            total += word.place.width();
            largest_width += f32::from(word.place.size == largest) * word.place.width();
        }
        let [bold, italic, underlined, has_color] = widths.map(|width| width >= MOST * total);
        // A long word in small capitals does not make its line smaller.
        let size = if largest_width >= (1.0 - MOST) * total { largest } else { size };
        Self { size, bold, italic, underlined, color: if has_color { widest.color } else { 0 }, ..widest }
    }

    /// Whether the two sizes differ by no more than rounding, or than one font from another in a scan.
    pub fn has_size_of(self, other: Self) -> bool {
        (self.size - other.size).abs() <= 0.04 * self.size.greater(other.size)
    }

    /// Whether the two have the same weight, slant, underlining and colour.
    pub fn has_emphasis_of(self, other: Self) -> bool {
        let emphasis = |look: Self| (look.bold, look.italic, look.underlined, look.color);
        emphasis(self) == emphasis(other)
    }

    /// Whether it has some emphasis that `other` lacks.
    pub fn stands_out_from(self, other: Self) -> bool {
        (self.bold && !other.bold)
            || (self.italic && !other.italic)
            || (self.underlined && !other.underlined)
            || (self.color != 0 && other.color == 0)
    }
}
