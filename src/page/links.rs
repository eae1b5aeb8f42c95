//! Finds the text that a link covers.

use std::ops::Range;

use crate::content::{Link, Marks};
use crate::geometry::{Point, Rect};
use crate::layout::{Sheet, Word};

/// Part of a page's text that leads to an address.
#[derive(Debug, Clone)]
pub struct Anchor {
    /// Within one line of [`Page::text`](super::Page::text).
    pub text: Range<usize>,
    /// An index into [`Page::links`](super::Page::links).
    pub link: usize,
}

/// A line that has been written: its words, each with its bytes in the page's text.
pub struct WrittenLine<'a> {
    pub sheet: &'a Sheet,
    pub words: &'a [Word],
    pub text: &'a str,
    /// Where `text` begins in the page's.
    pub start: usize,
}

impl WrittenLine<'_> {
    /// Each word with its offset in the page's text. It ends early where right-to-left text was reordered.
    pub fn offsets(&self) -> impl Iterator<Item = (&Word, Range<usize>)> {
        let mut offset = 0;
        self.words.iter().map_while(move |word| {
            let spelling = self.sheet.text_of(word);
            let start = offset + usize::from(self.text[offset..].starts_with(' '));
            offset = start + spelling.len();
            self.text[start..].starts_with(spelling).then_some((word, self.start + start..self.start + offset))
        })
    }

    /// Appends the parts of this line that `links` cover. Its box in page space is `bbox`.
    pub fn find_anchors(&self, bbox: Rect, links: &[Link], marks: &Marks, anchors: &mut Vec<Anchor>) {
        let first = anchors.len();
        for (link, Link { rect, .. }) in links.iter().enumerate().filter(|(_, link)| link.rect.meets(bbox)) {
            let area = self.sheet.direction.page_to_frame().bounds(*rect);
            let mut covered = self.offsets().filter_map(|(word, text)| self.part_in(area, word, text.start, marks));
            if let Some(start) = covered.next() {
                anchors.push(Anchor { text: start.start..covered.last().map_or(start.end, |last| last.end), link });
            }
        }
        anchors[first..].sort_by_key(|anchor| anchor.text.start);
        let mut end = 0;
        let overlaps = |anchor: &mut Anchor| {
            let overlaps = anchor.text.start < end;
            end = end.max(anchor.text.end);
            overlaps
        };
        anchors.extract_if(first.., overlaps).for_each(drop);
    }

    /// The characters of `word`, which is written at `start`, whose middles lie in `area`.
    fn part_in(&self, area: Rect, word: &Word, start: usize, marks: &Marks) -> Option<Range<usize>> {
        if !area.meets(word.place.bbox()) {
            return None;
        }
        let spelling = self.sheet.text_of(word);
        let mut glyphs = marks.glyphs.get(word.painted() as usize..).unwrap_or_default().iter();
        let mut inside = spelling.char_indices().filter(|&(_, character)| {
            let glyph = glyphs.next().filter(|glyph| glyph.character == character);
            let x = glyph.map_or(word.place.center(), |glyph| (glyph.left + glyph.right) / 2.0);
            area.contains(Point { x, y: word.place.middle() })
        });
        let first = inside.next()?;
        let (last, character) = inside.last().unwrap_or(first);
        Some(start + first.0..start + last + character.len_utf8())
    }
}
