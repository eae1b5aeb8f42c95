//! Decides which elements are headings.

use super::census::{LookCensus, growth};
use super::levels::Levels;
use super::traits::Traits;
use super::wording::{Wording, outer_words};
use super::{Element, Role, Structure};
use crate::evidence::weigh;
use crate::page::Look;
use crate::text::{Numerals, Punctuation, Series};

/// The score at which a text is a heading.
const ENOUGH: i32 = 10;
/// What the word of a bookmark or a tag adds to a score. It does not outweigh the looks of a sentence.
const DECLARED: i32 = 8;
/// Smaller type, in points, is for the labels of charts and for small print.
const SMALLEST_POINTS: f32 = 7.0;
/// Below this share of a page's height there is no room for a heading and its text.
const FOOT: f32 = 0.92;
/// Above this share stand running headers, whose page numbers are higher than a chapter's number is likely to be.
const HEAD: f32 = 0.1;
const MOST_CHAPTERS: u32 = 15;
/// A line that is this wide was broken for want of room.
const FULL_LINE: f32 = 28.0;
const MOST_LINES: usize = 4;
/// A page with this much text in one look, as [`LookCensus`] counts it, has a body text of its own.
const OWN_BODY: usize = 2400;

/// What a text is compared with.
pub struct Setting<'a> {
    pub census: &'a LookCensus,
    pub levels: &'a Levels,
    /// Whether the file's bookmarks or tags call an element a heading.
    pub is_declared: &'a mut dyn FnMut(&Element) -> bool,
}

/// A text that could be a heading, and its neighbours in the reading order.
struct HeadingCandidate<'a> {
    traits: &'a Traits,
    wording: Wording,
    before: Option<&'a Element>,
    after: Option<&'a Element>,
    body: Look,
    page: &'a Structure,
    /// Whether one of the next few elements is more than a short line.
    has_text_soon: bool,
    is_link: bool,
    text: &'a str,
    /// Whether several headings of earlier pages are set and numbered as it is.
    has_known_style: bool,
}

/// Gives the headings of `page` their role. Their levels come later.
pub fn mark(page: &mut Structure, setting: Setting) {
    let mut own = LookCensus::default();
    own.add(&page.elements);
    // A letter in larger type may open a report, while a page of small print has the report's headings.
    let ((common, _), (local, amount)) = (setting.census.body(), own.body());
    let body = if amount >= OWN_BODY && local.size >= common.size { local } else { common };
    let content: Vec<usize> = (0..page.elements.len()).filter(|&index| is_in_flow(&page.elements[index])).collect();
    for (position, &index) in content.iter().enumerate() {
        let element = &page.elements[index];
        let could_be =
            element.role.is_running_text() && element.traits.lines <= MOST_LINES && !element.traits.follows_title;
        let Some(wording) = element.traits.wording.filter(|_| could_be) else { continue };
        let neighbour = |position: usize| content.get(position).map(|&index| &page.elements[index]);
        let candidate = HeadingCandidate {
            traits: &element.traits,
            wording,
            before: neighbour(position.wrapping_sub(1)),
            after: neighbour(position + 1),
            body,
            page,
            has_text_soon: (position + 1..=position + 3).filter_map(neighbour).any(is_substance),
            is_link: element.text.links().first().is_some_and(|(part, _)| 2 * part.len() > element.text.as_str().len()),
            text: element.text.as_str(),
            has_known_style: setting.levels.knows(element, body),
        };
        let score = candidate.score(setting.census);
        if score >= ENOUGH || score + DECLARED >= ENOUGH && (setting.is_declared)(element) {
            page.elements[index].role = Role::Heading { level: 1 };
        }
    }
    page.elements.dedup_by(|next, heading| {
        let is_rest = heading.role.is_heading() && is_rest_of_title(&heading.traits, next);
        if is_rest {
            heading.rejoin(std::mem::take(next));
        }
        is_rest
    });
}

/// Whether `element` is what a heading stands over, as a label or a line of an address is not.
fn is_substance(element: &Element) -> bool {
    element.traits.is_prose() || element.traits.ends_sentence || element.role != Role::Paragraph
}

/// Whether `text` begins or ends with what could be the number of its page.
fn has_page_number(text: &str) -> bool {
    let is_number = |word: &str| word.parse().is_ok_and(|number: u32| (MOST_CHAPTERS + 1..1000).contains(&number));
    outer_words(text).into_iter().any(is_number)
}

fn is_contact(element: &Element) -> bool {
    element.traits.wording.is_some() && !element.traits.ends_sentence && element.text.as_str().contains('@')
}

fn is_in_flow(element: &Element) -> bool {
    element.role.is_content() && element.role != Role::Watermark
}

impl HeadingCandidate<'_> {
    fn score(&self, census: &LookCensus) -> i32 {
        let Self { traits, wording, body, .. } = *self;
        let (look, scale) = (traits.look, traits.look.size / body.size);
        let series = traits.numbering.map(|numbering| numbering.series);
        let is_named = matches!(series, Some(Series::Named(..)));
        let is_outline_number = series.is_some_and(numbers_headings);
        let growth = growth(look, body);
        let is_large = growth >= 1.08;
        let is_bold = look.bold && !body.bold;
        let has_own_typeface = look.typeface != body.typeface && census.share_of_typeface(look) < 0.15;
        let (above, below) = (self.gap_above(), self.gap_below());
        let next = self.after.map(|after| &after.traits);
        let is_like =
            |other: &Traits| other.lines > 0 && other.look.has_size_of(look) && other.look.has_emphasis_of(look);
        let is_sibling = |other: &&Element| {
            is_like(&other.traits)
                && (series.is_some() || !other.traits.is_prose())
                && other.traits.numbering.map(|numbering| numbering.series) == series
        };
        let siblings = [self.before, self.after].into_iter().flatten().filter(is_sibling).count();
        let opens_text = self.after.is_some_and(is_substance);
        let precedes_larger =
            next.is_some_and(|next| next.lines > 0 && next.look.size > 1.1 * look.size.max(body.size));
        weigh([
            // How it is set.
            (is_large, 4),
            (growth >= 1.18, 2),
            (growth >= 1.4, 2),
            (growth >= 1.8, 2),
            (scale < 0.93 && !wording.is_capitals, -3),
            (scale < 0.78, -3),
            (is_bold, 6),
            (look.underlined && !body.underlined, 4),
            (look.italic && !body.italic && !is_bold, 4),
            (look.color != body.color, 2),
            (has_own_typeface, 2),
            (wording.is_capitals, 3),
            (self.is_centered(), 2),
            (!look.has_emphasis_of(traits.last_look), -4),
            (look.size < SMALLEST_POINTS, -4),
            (self.is_link && !is_large, -4),
            (self.has_known_style, 2),
            // How it is numbered.
            (is_named, 5),
            (is_outline_number, 3),
            (matches!(series, Some(Series::Decimal(_))), 1),
            (matches!(series, Some(Series::Counter(Numerals::Chinese, _))), 2),
            (matches!(series, Some(Series::Bullet(_) | Series::Counter(_, Punctuation::Square))), -6),
            // How it is worded.
            (wording.words <= 8, 1),
            (wording.words > 14, -2),
            (wording.words > 22, -4),
            (wording.words == 0 && !is_named, -20),
            (traits.lines > 2, -2),
            (wording.is_title_case, 1),
            (wording.starts_small, -8),
            (wording.starts_small && wording.ends_with_stop, -4),
            (wording.ends_with_stop && !(series.is_some() && wording.is_title_case), -3),
            (wording.ends_with_stop && wording.words > 8 && !wording.is_title_case, -3),
            (wording.ends_with_colon && !opens_text, -2),
            (wording.breaks_off, -6),
            (wording.has_inner_stop, -2),
            (wording.has_inner_colon && !is_large && !is_bold, -3),
            (wording.is_symbolic, -7),
            (wording.is_bracketed, -6),
            (traits.is_tabbed, -8),
            // Where it stands.
            (above > 0.6, 1),
            (above > 0.6 && above > 1.15 * below, 1),
            (above < 0.35 && !is_large, -1),
            (opens_text, 2),
            (self.after.is_some_and(is_contact) && growth < 1.4, -4), // The name of an author or a sender.
            (!self.has_text_soon && !is_large && !is_outline_number, -3),
            (next.is_none(), -2),
            (next.is_none() && !is_outline_number, -2),
            (precedes_larger && !is_named, -4),
            (siblings == 1 && !is_large, -2), // Lines of an address, items of a list, labels of a chart.
            (siblings == 2, -5),
            (self.is_among_contents(), -12),
            (traits.in_margin, -2),
            (traits.in_margin && !is_bold, -3),
            (traits.first_line.y0 > FOOT * self.page.height, -4),
            (!is_named && traits.first_line.y1 < HEAD * self.page.height && has_page_number(self.text), -8),
            (traits.in_figure, -4),
            (traits.is_turned, -12),
        ])
    }

    /// The white space above it in ems, which is ample at the top of a column.
    fn gap_above(&self) -> f32 {
        let above = self.before.and_then(|before| before.printed.last()).map(|printed| printed.bbox);
        let gap = above.map(|above| (self.traits.first_line.y0 - above.y1) / self.body.size);
        gap.filter(|&gap| gap > -1.5).unwrap_or(f32::MAX)
    }

    fn gap_below(&self) -> f32 {
        self.after.map_or(0.0, |after| (after.bbox().y0 - self.traits.last_line.y1) / self.body.size)
    }

    /// Whether it is centred on the page, or over the text that follows.
    fn is_centered(&self) -> bool {
        let (line, em) = (self.traits.first_line, self.body.size);
        let is_over = |x0: f32, x1: f32| (line.center().x - (x0 + x1) / 2.0).abs() < em && line.x0 - x0 > 2.0 * em;
        let column = self.after.filter(|after| after.traits.is_prose()).map(Element::bbox);
        column.is_some_and(|column| is_over(column.x0, column.x1))
            || is_over(0.0, self.page.width) && line.width() < 0.6 * self.page.width
    }

    /// Whether it stands between the entries of a table of contents, as the name of a part does.
    fn is_among_contents(&self) -> bool {
        let is_entry = |other: Option<&Element>| other.is_some_and(|other| other.role == Role::ContentsEntry);
        is_entry(self.after) && (is_entry(self.before) || self.traits.numbering.is_some())
    }
}

/// Whether `series` is more usual for headings than for the items of a list.
fn numbers_headings(series: Series) -> bool {
    match series {
        Series::Decimal(_) | Series::Counter(Numerals::Chinese, _) => true,
        Series::Counter(Numerals::Arabic, punctuation) => matches!(punctuation, Punctuation::None | Punctuation::Stop),
        Series::Counter(Numerals::Roman { capital } | Numerals::Letters { capital }, Punctuation::Stop) => capital,
        Series::Counter(..) | Series::Bullet(_) | Series::Named(..) => false,
    }
}

/// Whether `next` is the second line of the heading `first`, or the title under a line such as "Article 5".
fn is_rest_of_title(first: &Traits, element: &Element) -> bool {
    let next = &element.traits;
    let Some(wording) = next.wording.filter(|_| first.lines + next.lines <= MOST_LINES) else { return false };
    let (above, below, em) = (first.last_line, next.first_line, first.look.size.max(next.look.size));
    let drop = (below.y0 - above.y1) / em;
    let is_label = first.lines == 1 && first.wording.is_some_and(|wording| wording.words == 0);
    let is_aligned = (above.x0 - below.x0).abs() < em || (above.center().x - below.center().x).abs() < em;
    let is_title = element.role.is_heading()
        || element.role == Role::Paragraph
            && !(next.ends_sentence || wording.starts_small || wording.breaks_off)
            && next.look.stands_out_from(Look::default());
    let widest_drop = if above.width() > FULL_LINE * em { 1.2 } else { 0.55 };
    let is_alike = first.last_look.has_size_of(next.look) && first.last_look.has_emphasis_of(next.look);
    next.numbering.is_none()
        && (is_label && is_title && is_aligned && (-0.5..3.0).contains(&drop)
            || element.role.is_heading() && is_alike && (-0.5..widest_drop).contains(&drop))
}
