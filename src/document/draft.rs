//! Makes elements of a page's blocks, as far as the page alone can tell. This runs on the page's thread.

use std::ops::Range;

use super::element::Printed;
use super::traits::Traits;
use super::wording::{Wording, is_finished};
use super::{Element, Passage, Role, Structure, clauses, edges, figures};
use crate::content::Marks;
use crate::geometry::Rect;
use crate::page::{Block, BlockKind, Page, PrintedLine};
use crate::text::{Numbering, roman};

/// A title with no number and no type of its own has no more bytes.
const LONGEST_PLAIN_TITLE: usize = 100;
/// So many entries in a row make a table of contents even without leaders.
const FEWEST_ENTRIES: usize = 3;

impl Structure {
    /// About how many bytes the lines of `page` and its draft take.
    pub fn cost(page: &Page) -> usize {
        page.lines.capacity() * size_of::<PrintedLine>()
            + page.blocks.len() * 2 * size_of::<Element>()
            + page.text.len()
    }

    /// The first reading of `page`, which must have been composed in detail from `marks`.
    pub fn draft(page: &Page, marks: &Marks) -> Self {
        let mut elements = Vec::with_capacity(page.blocks.len() + 2);
        let mut rest = &page.lines[..];
        for block in &page.blocks {
            rest = &rest[rest.iter().take_while(|line| line.text.start < block.text.start).count()..];
            let lines = &rest[..rest.iter().take_while(|line| line.text.end <= block.text.end).count()];
            add_block(page, marks, block, lines, &mut elements);
        }
        mark_contents(&mut elements);
        figures::insert(&mut elements, marks);
        mark_exhibits(&mut elements);
        let edges = edges::edge_lines(&elements, page);
        Self { elements, edges, width: page.width, height: page.height, ..Self::default() }
    }
}

fn add_block(page: &Page, marks: &Marks, block: &Block, lines: &[PrintedLine], elements: &mut Vec<Element>) {
    let as_is = |role, text: Passage| Element {
        printed: [Printed { text: block.text.clone(), bbox: block.bbox }].into(),
        ..Element::new(role, text)
    };
    let joined = || Passage::joined(page, block.text.clone());
    match block.kind {
        BlockKind::Table(index) if lines.is_empty() => {
            let traits = Traits { last_look: page.usual_look, ..Traits::default() };
            elements.push(Element { traits, ..as_is(Role::Table(index), Passage::default()) });
        }
        // A remnant is described as text too, which it is unless it turns out to be part of a table.
        BlockKind::Table(index) => {
            elements.push(Element { role: Role::Table(index), ..text_element(page, marks, block.text.clone(), lines) });
        }
        BlockKind::Code => elements.push(as_is(Role::Code, page.text_of(block).into())),
        BlockKind::LineNumbers => elements.push(as_is(Role::LineNumbers, joined())),
        BlockKind::Watermark => {
            let watermark = as_is(Role::Watermark, joined());
            // One that is tiled over the page is said once.
            match elements.last_mut().filter(|last| last.role == Role::Watermark && last.text == watermark.text) {
                Some(last) => last.printed.extend(watermark.printed),
                None => elements.push(watermark),
            }
        }
        _ if lines.is_empty() => elements.push(as_is(Role::Paragraph, joined())),
        _ => {
            let mut element = text_element(page, marks, block.text.clone(), lines);
            element.traits.in_margin = matches!(block.kind, BlockKind::Header | BlockKind::Footer);
            let Some(title) = clauses::run_in_title(page, &element, lines) else { return elements.push(element) };
            let split = lines.partition_point(|line| line.text.end <= title.end);
            let title_lines = lines.partition_point(|line| line.text.start < title.end);
            let mut heading = text_element(page, marks, block.text.start..title.end, &lines[..title_lines]);
            (heading.role, heading.traits.look) = (Role::Heading { level: 1 }, title.look);
            let body = page.text[title.end..block.text.end].trim_start();
            let mut body = text_element(page, marks, block.text.end - body.len()..block.text.end, &lines[split..]);
            (body.role, body.traits.follows_title, body.traits.runs_on) = (Role::Paragraph, true, false);
            body.traits.look = body.traits.last_look;
            elements.extend([heading, body]);
        }
    }
}

/// The element that is `page.text[part]`, which is on `lines`.
fn text_element(page: &Page, marks: &Marks, part: Range<usize>, lines: &[PrintedLine]) -> Element {
    let (first, last) = (&lines[0], &lines[lines.len() - 1]);
    let passage = Passage::joined(page, part.clone());
    let text = passage.as_str();
    let numbering = Numbering::of(text);
    let tagged_part = marks.parts[..marks.parts.partition_point(|part| part.first_glyph <= first.painted)].last();
    let usual = page.usual_look;
    let is_usual =
        first.look.has_size_of(usual) && first.look.has_emphasis_of(usual) && first.look.typeface == usual.typeface;
    let is_sentence = text.len() > LONGEST_PLAIN_TITLE || text.ends_with(['.', '。']);
    let is_running_text = is_usual && is_sentence && numbering.is_none();
    let traits = Traits {
        lines: lines.len(),
        look: first.look,
        last_look: last.look,
        first_line: first.bbox,
        last_line: last.bbox,
        numbering,
        wording: (!is_running_text)
            .then(|| Wording::of(&text[numbering.map_or(0, |numbering| numbering.length)..]))
            .flatten(),
        ends_sentence: is_finished(text),
        is_tabbed: last.is_tabbed,
        is_turned: first.is_turned,
        runs_on: first.runs_on,
        tagged_as: tagged_part.and_then(|part| part.id),
        ..Traits::default()
    };
    let printed = [Printed { text: part, bbox: Rect::enclosing(lines.iter().map(|line| line.bbox)) }].into();
    let element = Element { printed, traits, ..Element::new(Role::Paragraph, passage) };
    Element { role: element.role_by_numbering(), ..element }
}

/// Finds the entries of a table of contents: titles that end, after a leader or a gap, with rising page numbers.
fn mark_contents(elements: &mut [Element]) {
    let entries: Vec<(usize, u32)> =
        elements.iter().enumerate().filter_map(|(index, element)| Some((index, page_referred_to(element)?))).collect();
    for run in entries.chunk_by(|a, b| b.0 - a.0 <= 3 && a.1 <= b.1) {
        for &(index, _) in run {
            let text = elements[index].text.as_str();
            if run.len() >= FEWEST_ENTRIES || ["....", ". . .", "……"].iter().any(|leader| text.contains(leader)) {
                elements[index].role = Role::ContentsEntry;
            }
        }
    }
}

/// An exhibit is a table or a figure in a report, and an annex in a contract.
fn mark_exhibits(elements: &mut [Element]) {
    for index in 1..elements.len() {
        let is_shown = matches!(elements[index].role, Role::Table(_) | Role::Figure);
        let title = &mut elements[index - 1];
        let has_words = title.traits.numbering.and(title.traits.wording).is_some_and(|wording| wording.words > 2);
        if is_shown && has_words && title.role == Role::Paragraph && title.text.as_str().starts_with("Exhibit") {
            title.role = Role::Caption;
        }
    }
}

fn page_referred_to(element: &Element) -> Option<u32> {
    let is_text = !matches!(element.role, Role::Table(_));
    let text =
        Some(element.text.as_str()).filter(|_| is_text && element.traits.is_tabbed && element.traits.lines <= 3)?;
    let (title, number) = text.rsplit_once([' ', '…'])?;
    let page = number.trim_start_matches('.').parse().ok().or(roman(number).map(|_| 0));
    page.filter(|&page| page < 2000 && title.contains(char::is_alphabetic))
}
