//! Finds the title with which a numbered clause begins: "1. Definitions. In this agreement ...".

use super::wording::Wording;
use super::{Element, Role};
use crate::evidence::weigh;
use crate::page::{Look, Page, PrintedLine};
use crate::text::{Division, Numerals, Punctuation, Series};

/// No title that is run in is longer, in bytes.
const LONGEST: usize = 120;
/// Text below this share of the body's size is that of notes and references.
const SMALL_PRINT: f32 = 0.9;
const ENOUGH: i32 = 4;

/// A title that shares its line with the text that follows.
pub struct RunInTitle {
    /// Where it ends in the page's text. Some text of the element comes after that.
    pub end: usize,
    pub look: Look,
}

/// The title with which `element`, which is on `lines`, begins.
pub fn run_in_title(page: &Page, element: &Element, lines: &[PrintedLine]) -> Option<RunInTitle> {
    let numbering = element.traits.numbering.filter(|numbering| numbers_clauses(numbering.series))?;
    let (first, block_end) = (&lines[0], lines[lines.len() - 1].text.end);
    let start = first.text.start + numbering.length;
    let text = page.text.get(start..block_end)?;
    let lead = first.lead.filter(|lead| lead.end > start);
    let length =
        match lead {
            Some(lead) => lead.end - start + usize::from(page.text[lead.end..].starts_with(['.', ':'])),
            None => text[..text.floor_char_boundary(LONGEST)].match_indices('.').map(|(offset, _)| offset + 1).find(
                |&end| text[end..].starts_with([' ', '\n']) && !text[..end - 1].ends_with(|c: char| !c.is_alphabetic()),
            )?,
        };
    let (title, rest) = (text[..length].trim(), text[length..].trim_start());
    let wording = Wording::of(title).filter(|wording| wording.words > 0 && !wording.is_symbolic && !rest.is_empty())?;
    let is_closed = title.ends_with(['.', ':', '?']) || rest.starts_with(['-', '–', '—']);
    let score = weigh([
        (lead.is_some(), 3),
        (lead.is_none() && wording.is_title_case, 3),
        (is_closed, 1),
        (numbering.series.parts() > 1 && lead.is_some(), 2),
        (wording.is_capitals, 1),
        (wording.words > 8, -1),
        (wording.words > 14, -3),
        (title.starts_with(['"', '“']), -3), // A term that is being defined.
        (wording.starts_small || rest.starts_with(char::is_lowercase), -3), // The sentence goes on.
        (lead.is_none() && title.contains(',') && wording.words > 3, -1), // The authors of a cited work.
        (lead.is_none() && (rest.contains("http") || rest.contains("doi")), -2),
        (rest.len() < 60 && !rest.ends_with(':'), -2), // An item of a list, with a remark.
        (first.is_tabbed || element.traits.in_margin && !element.traits.fills_last_line(), -3),
    ]);
    (score >= ENOUGH).then(|| RunInTitle { end: start + length, look: lead.map_or(first.look, |lead| lead.look) })
}

/// Joins a title to its text again where it is in small print, or where most items of its list have none.
pub fn reconsider(elements: &mut Vec<Element>, body: Look) {
    let series = |element: &Element| element.traits.numbering.map(|numbering| numbering.series);
    let Some(titled) = elements.windows(2).find(|pair| pair[1].traits.follows_title).map(|pair| series(&pair[0]))
    else {
        return;
    };
    let of_series = || elements.iter().filter(|element| series(element) == titled);
    let titles = of_series().filter(|element| element.role.is_heading() || element.traits.lines == 1).count();
    let is_exception = 2 * titles < of_series().count();
    elements.dedup_by(|text, title| {
        let is_none = text.traits.follows_title
            && (text.traits.look.size < SMALL_PRINT * body.size || is_exception && series(title) == titled);
        if is_none {
            title.rejoin(std::mem::take(text));
            let is_item = series(title).is_some_and(Series::makes_list);
            title.role = if is_item { Role::ListItem { depth: 1 } } else { Role::Paragraph };
        }
        is_none
    });
}

/// Letters and numbers in brackets are for the items within a clause.
fn numbers_clauses(series: Series) -> bool {
    matches!(
        series,
        Series::Counter(Numerals::Arabic | Numerals::Roman { capital: true }, Punctuation::Stop)
            | Series::Decimal(_)
            | Series::Named(Division::Section | Division::Article | Division::Item, _)
    )
}
