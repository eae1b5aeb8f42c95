//! Follows a paragraph from one column or page to the next, past whatever interrupts it.

use super::traits::Traits;
use super::{Element, Role};
use crate::evidence::weigh;
use crate::text::{is_cjk, is_unfinished};

/// A chart between the two halves of a sentence may have this many labels.
const MOST_ASIDES: usize = 64;
const ENOUGH: i32 = 4;

/// Joins the lines of the margin that turned out not to be running ones to the text that they are part of.
pub fn rejoin_margins(elements: &mut Vec<Element>) {
    elements.dedup_by(|next, element| {
        let joins =
            next.traits.runs_on && next.role.is_running_text() && element.role.is_content() && element.traits.lines > 0;
        if joins {
            element.rejoin(std::mem::take(next));
        }
        joins
    });
}

/// Makes one element of each paragraph that goes on in another column, or below a figure.
pub fn join_within_page(elements: &mut Vec<Element>) {
    // Elements are large, and most pages join none, so they are moved only from the first that is joined on.
    let mut kept = 0;
    for index in 0..elements.len() {
        let (joined, element) = (&elements[..kept], &elements[index]);
        let open = (element.role == Role::Paragraph).then(|| last_paragraph(joined, &element.traits)).flatten();
        if let Some(open) = open.filter(|&open| goes_on(&joined[open], element, &joined[open + 1..], false)) {
            let rest = std::mem::take(&mut elements[index]);
            elements[open].absorb(rest);
            continue;
        }
        if kept < index {
            elements.swap(kept, index);
        }
        kept += 1;
    }
    elements.truncate(kept);
}

/// If a paragraph runs from `page` to `next`, marks its second part, and moves what stood between the two aside.
pub fn join_across_pages(page: &mut Vec<Element>, next: &mut [Element]) {
    let candidates = next.iter().enumerate().take(MOST_ASIDES).filter(|(_, element)| element.role == Role::Paragraph);
    let mut pairs = candidates.filter_map(|(rest, element)| {
        let are_asides = next[..rest].iter().all(|earlier| is_aside(earlier, &element.traits));
        Some((last_paragraph(page, &element.traits).filter(|_| are_asides)?, rest))
    });
    let Some((open, rest)) = pairs
        .find(|&(open, rest)| goes_on(&page[open], &next[rest], page[open + 1..].iter().chain(&next[..rest]), true))
    else {
        return;
    };
    next[rest].continues = true;
    page[open].text.finish_word(&mut next[rest].text);
    if let Some(first) = next.iter().position(|element| element.role.is_content()) {
        next[first..=rest].rotate_right(1);
    }
    let last = page.iter().rposition(|element| element.role.is_content()).unwrap_or(open);
    if last > open {
        // Notes stay after as much of their paragraph as is finished on their page.
        let stays = page[open].continues || page[open..].iter().any(|aside| aside.role == Role::Footnote);
        match stays.then(|| split_last_sentence(&mut page[open])).flatten() {
            Some(sentence) => page.insert(last + 1, sentence),
            None => page[open..=last].rotate_left(1),
        }
    }
}

/// The index of the paragraph or item among `elements` that text set like `rest` could go on from.
fn last_paragraph(elements: &[Element], rest: &Traits) -> Option<usize> {
    let (index, last) = elements.iter().enumerate().rev().take(MOST_ASIDES).find(|(_, last)| !is_aside(last, rest))?;
    (last.role.is_running_text() && last.traits.lines > 0 && rest.lines > 0).then_some(index)
}

/// Whether `element` can interrupt a sentence that is set like `text`.
fn is_aside(element: &Element, text: &Traits) -> bool {
    let traits = &element.traits;
    match element.role {
        Role::Heading { .. } | Role::Code | Role::ContentsEntry => false,
        Role::Paragraph | Role::ListItem { .. } => {
            traits.in_figure
                || traits.is_turned != text.is_turned
                || traits.last_look.size < 0.95 * text.look.size
                || traits.in_margin && !traits.fills_last_line() && !traits.ends_sentence
        }
        _ => true,
    }
}

/// Whether `rest` is more of the sentence in which `open` breaks off.
fn goes_on<'a>(
    open: &Element,
    rest: &Element,
    asides: impl IntoIterator<Item = &'a Element>,
    is_next_page: bool,
) -> bool {
    let (before, after) = (&open.traits, &rest.traits);
    if before.ends_sentence || after.follows_title || !before.last_look.has_size_of(after.look) {
        return false;
    }
    let (end, start) = (open.text.as_str(), rest.text.as_str());
    let (mut passes_text, mut passes_float) = (false, false);
    for aside in asides.into_iter().filter(|aside| aside.role.is_content()) {
        passes_text |= aside.role.is_running_text() && !aside.traits.in_figure && !aside.traits.in_margin;
        passes_float |= matches!(aside.role, Role::Table(_) | Role::Figure | Role::Caption);
    }
    let is_next_column = after.first_line.x0 > before.last_line.x1 && after.first_line.y0 < before.last_line.y0;
    let is_indented = after.lines > 1 && after.first_line.x0 - after.last_line.x0 > 0.8 * after.look.size;
    weigh([
        (!(is_next_page || is_next_column || passes_float), -20), // The page has had its say on these two.
        (start.starts_with(char::is_lowercase), 3),
        (end.ends_with(['，', '、']), 1),
        (end.ends_with(is_cjk) && start.starts_with(is_cjk), 1),
        (before.fills_last_line(), 2),
        (before.is_prose(), 1),
        (before.is_prose() && before.lines > 2 && open.role == Role::Paragraph, 2),
        (end.rsplit(' ').next().is_some_and(is_unfinished), 2),
        (after.is_prose() || after.ends_sentence, 1),
        (is_indented, -2),
        (after.numbering.is_some(), -2),
        (passes_float || passes_text, -1),
        ((passes_float || passes_text) && !before.fills_last_line(), -10), // What follows is what it announced.
        (!before.last_look.has_emphasis_of(after.look), -1),
        (after.is_tabbed || after.in_figure || before.in_figure, -4),
    ]) >= ENOUGH
}

/// Takes the unfinished sentence off the end of `paragraph`, if another comes before it.
fn split_last_sentence(paragraph: &mut Element) -> Option<Element> {
    let text = paragraph.text.as_str();
    let is_start = |&(offset, stop): &(usize, &str)| {
        let (before, after) = (&text[..offset], &text[offset + stop.len()..]);
        let ends_word = before.bytes().rev().take(3).filter(u8::is_ascii_lowercase).count() == 3;
        stop == "。" || ends_word && after.strip_prefix(' ').is_some_and(|after| after.starts_with(char::is_uppercase))
    };
    let (offset, stop) = text.rmatch_indices(['.', '。']).find(is_start)?;
    let (end, start) = (offset + stop.len(), text.len() - text[offset + stop.len()..].trim_start().len());
    let sentence = paragraph.text.slice(start..text.len());
    paragraph.text = paragraph.text.slice(0..end);
    Some(Element { traits: paragraph.traits, ..Element::new(Role::Paragraph, sentence) })
}
