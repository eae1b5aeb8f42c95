//! Finds running headers and footers: what recurs from page to page, or counts the pages.

use std::collections::VecDeque;

use super::census::growth;
use super::edges::{ALONE, EDGE, EdgeLine, NumberForm};
use super::{Role, Structure};
use crate::evidence::weigh;
use crate::page::Look;
use crate::text::roman;

/// How many pages before and after one are compared with it. Left and right pages differ, and chapters open bare.
pub const NEIGHBOURS: usize = 4;
/// The share of the page's height, at its top and at its foot, in which most running lines stand.
const MARGIN: f32 = 0.1;
/// The shares of the body's size above which a line is as large as that, and larger.
const BODY_SIZE: f32 = 0.95;
const LARGE: f32 = 1.15;
const ENOUGH: i32 = 5;
/// A number of so many digits names an account or a case, and may stand nowhere but in the header.
const IDENTIFIER_DIGITS: usize = 6;

/// The edge lines of the pages around the one being judged.
#[derive(Debug, Default)]
pub struct Recurrence {
    pages: VecDeque<(usize, Vec<EdgeLine>)>,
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
                let counted =
                    echoes.page_number.or(line.numbers.first().copied().filter(|_| line.number_form.is_some()));
                page_number = page_number.or(counted);
                page.label = page.label.take().or_else(|| label(text, counted?));
                // The first of a run stays if it is a title, or has a number that may stand nowhere else.
                let is_telling = growth(traits.look, body) > LARGE || has_identifier(text);
                if echoes.was_seen || !is_telling || line.number_form.is_some() {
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
            let is_short = line.numbers.len() <= 2 && line.clearance > 0.5;
            let (mut repeats, mut rises, mut counted, mut ends_counted) = (false, false, None, None);
            for other in others.iter().filter(|other| other.is_top == line.is_top) {
                ends_counted = ends_counted.or_else(|| line.ends_count_with(other, distance));
                if other.words != line.words {
                    continue;
                }
                let is_in_place = line.is_in_place_of(other);
                repeats |= is_in_place && other.numbers == line.numbers;
                counted = counted.or_else(|| line.counts_with(other, distance).filter(|_| is_short || is_in_place));
                rises |= line.number_form.and(other.number_form).is_some()
                    && (1..=distance.abs()).any(|step| line.counts_with(other, step * distance.signum()).is_some());
            }
            echoes.rises += usize::from(rises);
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
        let traits = &element.traits;
        let recurrences = echoes.repeats + echoes.counts;
        let is_clear = line.clearance > 0.8;
        let in_margin = traits.in_margin || is_clear && line.depth.1 < MARGIN * page.height;
        if let Some(form) = line.number_form {
            let is_explicit = form == NumberForm::Explicit;
            let is_position = line.numbers[0] as usize == page.number;
            // With no other page to compare it with, a number must be small and stand where page numbers do.
            let is_plausible = self.pages.len() == 1
                && form == NumberForm::Bare
                && line.numbers[0] < 1000
                && line.depth.1 < 2.0 * MARGIN * page.height;
            let is_centered = (element.bbox().center().x - page.width / 2.0).abs() < 2.0 * traits.look.size;
            return weigh([
                (echoes.counts + echoes.ends_count > 0, 5),
                (is_explicit || is_position || is_plausible, 3),
                (echoes.rises >= 2, 3), // A printed web page may take two sheets for one of its own.
                (in_margin, 2),
                (is_clear, 1),
                (is_clear && (is_centered || is_explicit), 1),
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
            (line.depth.1 > EDGE * page.height && echoes.counts == 0, -3), // The last line of a form.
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

fn has_identifier(text: &str) -> bool {
    let digits = |part: &str| part.bytes().filter(u8::is_ascii_digit).count();
    text.split(|c: char| c.is_alphabetic() || "./:,".contains(c)).any(|part| digits(part) >= IDENTIFIER_DIGITS)
}
