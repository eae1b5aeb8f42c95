//! Describes what stands at the top and the foot of a page, so that pages can be compared.

use std::hash::Hasher;

use rustc_hash::FxHasher;
use tinyvec::TinyVec;

use super::wording::outer_words;
use super::{Element, Role};
use crate::page::Page;
use crate::text::{is_page_number, roman};

/// How many elements at each edge are looked at, and how many lines each may have.
const MOST_ELEMENTS: usize = 8;
const MOST_LINES: usize = 5;
/// The share of the page's height, at its top and at its foot, in which they stand. Books have wide margins.
pub const EDGE: f32 = 0.16;
/// The clearance of a line that has its page to itself, and so is the page's text.
pub const ALONE: f32 = f32::MIN;
/// Lines whose heights on their pages differ by less than this, in points, are in the same place.
const SAME_PLACE_POINTS: f32 = 4.0;

/// An element near the top or the foot of its page.
#[derive(Debug, Clone)]
pub struct EdgeLine {
    pub element: usize,
    pub is_top: bool,
    /// How far its two sides are from its edge of the page.
    pub depth: (f32, f32),
    /// A hash of its letters.
    pub words: u64,
    pub numbers: TinyVec<[u32; 4]>,
    /// Those of its first word and its last, if they are numbers.
    pub outer_numbers: [Option<u32>; 2],
    /// The white space between it and the rest of the page, in ems.
    pub clearance: f32,
    pub number_form: Option<NumberForm>,
    pub is_table_caption: bool,
}

/// The ways in which a line can be nothing but a page number.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NumberForm {
    /// "7" or "vii".
    Bare,
    /// "7/12", which may as well be a date.
    Fraction,
    /// "Page 7 of 12", "- 7 -" or "F-7", which can be nothing else.
    Explicit,
}

/// The elements that could be running ones, those of each edge from the outside in.
pub fn edge_lines(elements: &[Element], page: &Page) -> Vec<EdgeLine> {
    let mut lines = Vec::new();
    let is_placed = |element: &Element| {
        !matches!(element.role, Role::Watermark | Role::LineNumbers | Role::Figure) && !element.traits.is_turned
    };
    let mut order: Vec<(usize, (f32, f32))> = Vec::with_capacity(elements.len());
    for is_top in [true, false] {
        order.clear();
        order.extend(elements.iter().enumerate().filter(|(_, element)| is_placed(element)).map(|(index, element)| {
            let bbox = element.bbox();
            (index, if is_top { (bbox.y0, bbox.y1) } else { (page.height - bbox.y1, page.height - bbox.y0) })
        }));
        order.sort_unstable_by(|a, b| a.1.0.total_cmp(&b.1.0).then(a.0.cmp(&b.0)));
        for (rank, &(index, depth)) in order.iter().enumerate().take(MOST_ELEMENTS) {
            let element = &elements[index];
            // A footer may follow the text of a short page directly, as it does in a printed web page.
            let is_last_word = !is_top && rank <= 1 && element.traits.lines == 1;
            let is_body = element.traits.lines > 2 && element.traits.look.size >= page.usual_look.size;
            if is_body
                || !(1..=MOST_LINES).contains(&element.traits.lines)
                || depth.1 > EDGE * page.height && !is_last_word
            {
                break;
            }
            let inner = order[rank + 1..].iter().take(MOST_ELEMENTS).find(|(_, other)| other.0 >= depth.1 - 1.0);
            let clearance = inner.map_or(ALONE, |(_, inner)| (inner.0 - depth.1) / element.traits.look.size);
            lines.push(EdgeLine::new(element, index, is_top, depth, clearance, page));
        }
    }
    lines
}

impl EdgeLine {
    fn new(element: &Element, index: usize, is_top: bool, depth: (f32, f32), clearance: f32, page: &Page) -> Self {
        let text = element.text.as_str();
        let bare = text.trim_matches(|c: char| !c.is_alphanumeric());
        let numeral = roman(bare);
        let (mut hasher, mut numbers, mut in_number) = (FxHasher::default(), TinyVec::<[u32; 4]>::new(), false);
        for byte in text.bytes().filter(|_| numeral.is_none()) {
            match (byte, numbers.last_mut()) {
                (b'A'.., _) => hasher.write_u8(byte),
                (b'0'..=b'9', Some(number)) if in_number => {
                    *number = number.wrapping_mul(10).wrapping_add((byte - b'0').into());
                }
                (b'0'..=b'9', _) => numbers.push((byte - b'0').into()),
                _ => {}
            }
            in_number = byte.is_ascii_digit();
        }
        numbers.extend(numeral);
        let caption = page.tables.first().and_then(|table| table.caption.as_deref());
        Self {
            element: index,
            is_top,
            depth,
            words: hasher.finish(),
            outer_numbers: outer_words(text).map(|word| word.parse().ok().or_else(|| roman(word))),
            clearance,
            number_form: numeral.map(|_| NumberForm::Bare).or_else(|| NumberForm::of(text, &numbers)),
            numbers,
            is_table_caption: caption.is_some_and(|caption| caption.contains(text)),
        }
    }

    pub fn is_in_place_of(&self, other: &Self) -> bool {
        (self.depth.0 - other.depth.0).abs() < SAME_PLACE_POINTS
    }

    /// The number in which alone `other`, which has the same words, differs, if it does so by the `distance` between
    /// their pages.
    pub fn counts_with(&self, other: &Self, distance: i64) -> Option<u32> {
        if self.numbers.len() != other.numbers.len() {
            return None;
        }
        let mut differing = self.numbers.iter().zip(&other.numbers).filter(|(own, other)| own != other);
        let counts = |(own, other): (&u32, &u32)| i64::from(*other) - i64::from(*own) == distance;
        let first = differing.next().filter(|&pair| counts(pair))?;
        differing.all(counts).then_some(*first.0)
    }

    /// The same for a number at either end of two lines that are otherwise unlike, as "3.2 Results 15" is.
    pub fn ends_count_with(&self, other: &Self, distance: i64) -> Option<u32> {
        let counts = |own: &u32| {
            other.outer_numbers.iter().flatten().any(|&other| i64::from(other) - i64::from(*own) == distance)
        };
        self.outer_numbers.into_iter().flatten().find(counts).filter(|_| self.is_in_place_of(other))
    }
}

impl NumberForm {
    fn of(text: &str, numbers: &[u32]) -> Option<Self> {
        const LONGEST: usize = "Página 1000 de 1200".len();
        let is_dashed = text.starts_with(['-', '–']) && text.ends_with(['-', '–']);
        // The financial statements of a filing count their pages in a series of their own.
        let in_series =
            text.split_once('-').filter(|(series, _)| series.len() == 1 && series.starts_with(char::is_uppercase));
        let number = in_series.map_or(text, |(_, number)| number);
        if !(numbers.len() <= 2
            && numbers.is_sorted()
            && text.len() <= 2 * LONGEST
            && is_page_number(number.split(' ')))
        {
            return None;
        }
        match numbers {
            _ if is_dashed || text.contains(char::is_alphabetic) => Some(Self::Explicit),
            [_] => text.bytes().all(|byte| byte.is_ascii_digit()).then_some(Self::Bare),
            _ => text.contains('/').then_some(Self::Fraction),
        }
    }
}
