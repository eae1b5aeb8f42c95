//! Finds running headers and footers: what recurs from page to page, or counts the pages.

use std::collections::VecDeque;
use std::hash::Hasher;

use rustc_hash::FxHasher;

use super::census::growth;
use super::{Element, Role, Structure};
use crate::evidence::weigh;
use crate::page::{Look, Page};
use crate::text::{is_page_number, roman};

/// How many pages before and after one are compared with it. Left and right pages differ, and chapters open bare.
pub const NEIGHBOURS: usize = 4;
/// How many elements at each edge are looked at, and how many lines each may have.
const MOST_ELEMENTS: usize = 8;
const MOST_LINES: usize = 5;
/// The share of the page's height, at its top and at its foot, in which they stand. Books have wide margins.
const EDGE: f32 = 0.16;
/// The share in which most do.
const MARGIN: f32 = 0.1;
/// The clearance of a line that has its page to itself, and so is the page's text.
const ALONE: f32 = f32::MIN;
/// Lines whose heights on their pages differ by less than this, in points, are in the same place.
const SAME_PLACE_POINTS: f32 = 4.0;
/// The shares of the body's size above which a line is as large as that, and larger.
const BODY_SIZE: f32 = 0.95;
const LARGE: f32 = 1.15;
/// "Página 100 de 120" and its like have no more bytes.
const LONGEST_NUMBER: usize = 32;
const ENOUGH: i32 = 5;
/// A number of so many digits names an account or a case, and may stand nowhere but in the header.
const IDENTIFIER_DIGITS: usize = 6;

/// An element near the top or the foot of its page.
#[derive(Debug, Clone)]
pub struct EdgeLine {
    element: usize,
    is_top: bool,
    /// How far its two sides are from its edge of the page.
    depth: (f32, f32),
    /// A hash of its letters.
    words: u64,
    numbers: Vec<u32>,
    /// Those of its first word and its last, if they are numbers.
    outer_numbers: [Option<u32>; 2],
    /// The white space between it and the rest of the page, in ems.
    clearance: f32,
    /// Whether it is nothing but a number, or the words of "Page 3 of 9".
    is_number: bool,
    is_table_caption: bool,
}

/// The edge lines of the pages around the one being judged.
#[derive(Debug, Default)]
pub struct Recurrence {
    pages: VecDeque<(usize, Vec<EdgeLine>)>,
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
            if !(1..=MOST_LINES).contains(&element.traits.lines) || depth.1 > EDGE * page.height && !is_last_word {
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
        let mut hasher = FxHasher::default();
        let letters = text.bytes().filter(|&byte| byte >= b'A' && numeral.is_none());
        letters.for_each(|byte| hasher.write_u8(byte));
        let digits = text.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty());
        let value = |digits: &str| {
            digits.bytes().fold(0_u32, |value, digit| value.wrapping_mul(10).wrapping_add((digit - b'0').into()))
        };
        let outer = |word: Option<&str>| word.and_then(|word| word.parse().ok().or_else(|| roman(word)));
        let caption = page.tables.first().and_then(|table| table.caption.as_deref());
        Self {
            element: index,
            is_top,
            depth,
            words: hasher.finish(),
            numbers: digits.map(value).chain(numeral).collect(),
            outer_numbers: [outer(text.split(' ').next()), outer(text.rsplit(' ').next())],
            clearance,
            is_number: numeral.is_some()
                || text.len() <= LONGEST_NUMBER && is_page_number(without_series(text).split(' ')),
            is_table_caption: caption.is_some_and(|caption| caption.contains(text)),
        }
    }

    fn is_in_place_of(&self, other: &Self) -> bool {
        (self.depth.0 - other.depth.0).abs() < SAME_PLACE_POINTS
    }

    /// The number in which alone `other` differs from this, if it differs by the `distance` between their pages.
    fn counts_with(&self, other: &Self, distance: i64) -> Option<u32> {
        let mut differing = self.numbers.iter().zip(&other.numbers).filter(|(own, other)| own != other);
        let is_alike = self.words == other.words && self.numbers.len() == other.numbers.len();
        let counts = |(own, other): (&u32, &u32)| i64::from(*other) - i64::from(*own) == distance;
        let first = differing.next().filter(|&pair| is_alike && counts(pair))?;
        differing.all(counts).then_some(*first.0)
    }

    /// The same for a number at either end of two lines that are otherwise unlike, as "3.2 Results 15" is.
    fn ends_count_with(&self, other: &Self, distance: i64) -> Option<u32> {
        let counts = |own: &u32| {
            other.outer_numbers.iter().flatten().any(|&other| i64::from(other) - i64::from(*own) == distance)
        };
        self.outer_numbers.into_iter().flatten().find(counts).filter(|_| self.is_in_place_of(other))
    }
}

/// What the neighbouring pages have in common with one edge line.
#[derive(Default)]
struct Echoes {
    /// The pages on which it stands unchanged, and whether one of them comes before its own.
    repeats: usize,
    was_seen: bool,
    /// The pages on which only its page number differs.
    counts: usize,
    /// The pages on which another line in its place begins or ends with their number.
    ends_count: usize,
    /// The pages that have a lone number at the same edge, which is a little higher if they come later.
    rises: usize,
    page_number: Option<u32>,
}

impl Recurrence {
    /// Takes the edge lines of the next page.
    pub fn add(&mut self, number: usize, lines: Vec<EdgeLine>) {
        self.pages.push_back((number, lines));
    }

    /// Gives the running elements of `page` their role, and the page its label. Pages are judged in order.
    pub fn mark(&mut self, page: &mut Structure, body: Look) {
        while self.pages.pop_front_if(|(number, _)| *number + NEIGHBOURS < page.number).is_some() {}
        let Some((_, lines)) = self.pages.iter().find(|(number, _)| *number == page.number) else { return };
        let mut page_number = None;
        for edge in lines.chunk_by(|a, b| a.is_top == b.is_top) {
            // Nothing is a running line if text of the page's own stands further out.
            let mut own_text = f32::MAX;
            for line in edge {
                let mut echoes = self.echoes(line, page.number);
                // What counts along with the page's number counts notes or clauses.
                if page_number.is_some() && echoes.page_number != page_number {
                    echoes.ends_count = 0;
                }
                let is_running = line.depth.0 <= own_text
                    && !matches!(page.elements[line.element].role, Role::Table(_))
                    && self.score(line, page, &echoes, body) >= ENOUGH;
                let element = &mut page.elements[line.element];
                let (traits, text) = (&element.traits, element.text.as_str());
                if !is_running {
                    let is_own = growth(traits.look, body) > BODY_SIZE && (!traits.in_margin || traits.ends_sentence);
                    own_text = own_text.min(if is_own { line.depth.1 } else { f32::MAX });
                    continue;
                }
                let counted = echoes.page_number.or(line.numbers.first().copied().filter(|_| line.is_number));
                page_number = page_number.or(counted);
                page.label = page.label.take().or_else(|| label(text, counted?));
                // The first of a run stays if it is a title, or has a number that may stand nowhere else.
                let is_telling = growth(traits.look, body) > LARGE || has_identifier(text);
                if echoes.was_seen || !is_telling || line.is_number {
                    element.role = if line.is_top { Role::Header } else { Role::Footer };
                } else {
                    element.traits.in_margin = true;
                }
            }
        }
    }

    fn echoes(&self, line: &EdgeLine, number: usize) -> Echoes {
        let mut echoes = Echoes::default();
        for (other_number, others) in
            self.pages.iter().filter(|(other, _)| (1..=NEIGHBOURS).contains(&other.abs_diff(number)))
        {
            let distance = *other_number as i64 - number as i64;
            let others = || others.iter().filter(|other| other.is_top == line.is_top);
            let repeats = others()
                .any(|other| other.words == line.words && other.numbers == line.numbers && line.is_in_place_of(other));
            let is_short = line.numbers.len() <= 2 && line.clearance > 0.5;
            let placed = others().filter(|other| is_short || line.is_in_place_of(other));
            let counted = placed.filter_map(|other| line.counts_with(other, distance)).next();
            let ends_counted = others().find_map(|other| line.ends_count_with(other, distance));
            let rises = |other: &EdgeLine| {
                other.is_number
                    && (1..=distance.abs()).any(|step| line.counts_with(other, step * distance.signum()).is_some())
            };
            echoes.rises += usize::from(line.is_number && others().any(rises));
            echoes.repeats += usize::from(repeats);
            echoes.counts += usize::from(counted.is_some());
            echoes.ends_count += usize::from(ends_counted.is_some());
            echoes.was_seen |= distance < 0 && (repeats || counted.or(ends_counted).is_some());
            echoes.page_number = counted.or(echoes.page_number).or(ends_counted);
        }
        echoes
    }

    fn score(&self, line: &EdgeLine, page: &Structure, echoes: &Echoes, body: Look) -> i32 {
        let element = &page.elements[line.element];
        let (traits, text) = (&element.traits, element.text.as_str());
        let recurrences = echoes.repeats + echoes.counts;
        let is_clear = line.clearance > 0.8;
        let in_margin = traits.in_margin || is_clear && line.depth.1 < MARGIN * page.height;
        if line.is_number {
            let is_position = line.numbers.first() == Some(&(page.number as u32));
            return weigh([
                (echoes.counts + echoes.ends_count > 0, 5),
                (is_position || self.pages.len() == 1 || text.len() > 4 || text.contains('-'), 3), // It is this page's, or it says "Page".
                (in_margin, 2),
                (echoes.rises >= 2, 3), // A printed web page may take two sheets for one of its own.
                (is_clear, 1),
                (
                    (element.bbox().center().x - page.width / 2.0).abs() < 2.0 * traits.look.size
                        && line.clearance > 0.8,
                    1,
                ),
                (line.clearance > 1.5 && line.depth.1 < 2.0 * MARGIN * page.height, 1),
                (line.clearance == ALONE && !in_margin, -10),
            ]);
        }
        let scale = growth(traits.look, body);
        let (is_body_size, is_large) = (scale > BODY_SIZE, scale > LARGE);
        let is_emphasised = is_body_size && traits.look.stands_out_from(body);
        let is_sentence = traits.ends_sentence && !traits.wording.is_some_and(|wording| wording.is_title_case);
        let sets_count_apart = echoes.counts > 0 && (traits.is_tabbed || line.outer_numbers[0].is_some());
        let is_numbered = traits.numbering.is_some() && line.outer_numbers[0].is_none();
        weigh([
            (recurrences == 0 && echoes.ends_count < 2, -20),
            (recurrences >= 1 || echoes.ends_count >= 2, 3),
            (recurrences >= 2, 1),
            (recurrences >= NEIGHBOURS, 1),
            (sets_count_apart, 1),
            (in_margin, 2),
            (is_clear, 1),
            (!is_body_size, 1),
            (line.clearance == ALONE && !in_margin, -10),
            (is_large, -2),
            (is_large && !sets_count_apart && echoes.repeats < NEIGHBOURS, -2), // Slides repeat their titles.
            (is_emphasised, -1),
            (is_emphasised && recurrences == 0, -1),
            (is_sentence && (is_body_size || echoes.repeats == 0), -2),
            (traits.wording.is_some_and(|wording| wording.breaks_off), -3),
            (traits.runs_on && is_body_size, -1),
            (is_numbered && echoes.repeats == 0 && !traits.is_tabbed, -3), // One clause or exhibit to a page.
            (line.is_table_caption && !traits.in_margin, -3),
        ])
    }
}

/// The page number `value` as `text` prints it: "iv", "12" or "F-3".
fn label(text: &str, value: u32) -> Option<String> {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '-').map(|word| word.trim_matches('-'));
    let mut labels = words.filter(|word| {
        let number = word.rsplit('-').next().unwrap_or(word);
        word.len() <= 8 && number.parse().ok().or_else(|| roman(number)) == Some(value)
    });
    labels.next().map(String::from)
}

/// "3" for "F-3", as the financial statements of a filing count their pages.
fn without_series(text: &str) -> &str {
    text.split_once('-').filter(|(series, _)| series.len() == 1).map_or(text, |(_, number)| number)
}

fn has_identifier(text: &str) -> bool {
    let digits = |part: &str| part.bytes().filter(u8::is_ascii_digit).count();
    text.split(|c: char| c.is_alphabetic() || "./:,".contains(c)).any(|part| digits(part) >= IDENTIFIER_DIGITS)
}
