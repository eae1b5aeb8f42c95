//! Gives each style of heading one level.
//!
//! Headings are nested as they come, by their numbers and their looks, and each style remembers under which others
//! it has stood. Its level is fixed when its first heading leaves, by which time the pages ahead have been seen.

use std::cmp::Ordering;

use super::{Element, Role, Section};
use crate::evidence::weigh;
use crate::page::Look;
use crate::text::{Division, Numbering, Series};

const DEEPEST: u8 = 6;
/// Headings of further styles take the last one's level.
const MOST_STYLES: usize = u128::BITS as usize;
/// A style whose first headings have no bookmark or tag is taken to have none.
const HEADINGS_TO_LOOK_UP: usize = 3;

/// The styles of a document's headings.
#[derive(Debug, Default)]
pub struct Levels {
    styles: Vec<HeadingStyle>,
    /// The styles of the headings that enclose the latest one seen, and its own.
    open: Vec<usize>,
    /// The same for the latest one to leave, with their levels.
    titles: Vec<(u8, String)>,
    section: Section,
}

/// What the headings of one level have in common.
#[derive(Debug)]
struct HeadingStyle {
    look: Look,
    is_capitals: bool,
    /// That of its latest heading.
    numbering: Option<Numbering>,
    /// Whether it is larger than the body text, or in capitals.
    is_prominent: bool,
    /// The depth at which the file's bookmarks or tags have it.
    declared: Option<u8>,
    count: usize,
    /// Whether all its headings are on a cover, or right under another title. These take no level from the rest.
    is_front_matter: bool,
    /// One bit for each style that it has stood under, directly or not.
    ancestors: u128,
    /// The styles that it has stood directly under, and how often.
    parents: Vec<(usize, usize)>,
    level: Option<u8>,
}

impl Levels {
    /// Whether several headings so far have the style that `element` would have.
    pub fn knows(&self, element: &Element, body: Look) -> bool {
        let style = HeadingStyle::of(element, element.traits.numbering, body);
        let is_marked = style.numbering.is_some() || style.is_prominent || style.look.stands_out_from(body);
        is_marked
            && self
                .styles
                .iter()
                .any(|known| known.count >= 2 && known.includes(&style) && known.look.has_emphasis_of(style.look))
    }

    /// Notes the headings of the next page, and gives each its style. `declared` gives a heading's depth in the
    /// file's bookmarks or tags.
    pub fn add(&mut self, elements: &mut [Element], body: Look, mut declared: impl FnMut(&Element) -> Option<u8>) {
        let is_cover =
            !elements.iter().any(|element| element.traits.ends_sentence || matches!(element.role, Role::Table(_)));
        let mut follows_title = false;
        for element in elements {
            if element.role.is_heading() {
                let index = self.style_of(element, body);
                let style = &mut self.styles[index];
                style.is_front_matter &= is_cover || follows_title;
                style.count += 1;
                if style.count <= HEADINGS_TO_LOOK_UP {
                    style.declared = style.declared.or_else(|| declared(element));
                }
                element.traits.style = index;
                self.nest(index);
            }
            follows_title = element.role.is_heading() && element.traits.numbering.is_none()
                || follows_title && !element.traits.ends_sentence;
        }
    }

    fn style_of(&mut self, heading: &Element, body: Look) -> usize {
        let earlier = self.open.iter().filter_map(|&open| self.styles[open].numbering);
        let numbering = heading.traits.numbering.map(|numbering| earlier.fold(numbering, Numbering::after));
        let new = HeadingStyle::of(heading, numbering, body);
        match self.styles.iter().position(|style| style.includes(&new)) {
            Some(index) => {
                self.styles[index].numbering = new.numbering;
                index
            }
            None => {
                self.styles.extend((self.styles.len() < MOST_STYLES).then_some(new));
                self.styles.len() - 1
            }
        }
    }

    fn nest(&mut self, index: usize) {
        if let Some(position) = self.open.iter().position(|&open| open == index) {
            self.open.truncate(position);
        }
        let (styles, bit) = (&self.styles, 1 << index);
        while self
            .open
            .pop_if(|open| styles[*open].ancestors & bit != 0 || !styles[*open].encloses(&styles[index]))
            .is_some()
        {}
        if let Some(&parent) = self.open.last() {
            let parents = &mut self.styles[index].parents;
            match parents.iter_mut().find(|(known, _)| *known == parent) {
                Some((_, count)) => *count += 1,
                None => parents.push((parent, 1)),
            }
            let ancestors = self.styles[parent].ancestors | 1 << parent;
            self.styles[index].ancestors |= ancestors;
            self.styles
                .iter_mut()
                .filter(|style| style.ancestors & bit != 0)
                .for_each(|style| style.ancestors |= ancestors);
        }
        self.open.push(index);
    }

    /// The level of the next heading to leave, which opens a section.
    pub fn enter(&mut self, heading: &Element) -> u8 {
        let level = self.level_of(heading.traits.style);
        while self.titles.pop_if(|(open, _)| *open >= level).is_some() {}
        self.titles.push((level, heading.text.as_str().into()));
        self.section = self.titles.iter().map(|(_, title)| title.clone()).collect();
        level
    }

    /// The section that the latest heading to leave has opened.
    pub fn section(&self) -> &Section {
        &self.section
    }

    /// One below the deepest of the styles that it usually stands under.
    fn level_of(&mut self, index: usize) -> u8 {
        if let Some(level) = self.styles[index].level {
            return level;
        }
        let style = &self.styles[index];
        let usual = style.parents.iter().filter(|(_, count)| 6 * count >= style.count).map(|(parent, _)| *parent);
        let mut level = 1;
        for parent in usual.collect::<Vec<_>>() {
            let (above, parent) = (self.level_of(parent), &self.styles[parent]);
            let takes_a_level = above == 1 || !parent.is_front_matter || parent.count > 2 || parent.numbering.is_some();
            level = level.max(above + u8::from(takes_a_level)).min(DEEPEST);
        }
        self.styles[index].level = Some(level);
        level
    }
}

impl HeadingStyle {
    fn of(heading: &Element, numbering: Option<Numbering>, body: Look) -> Self {
        let traits = &heading.traits;
        // One word in capitals may be an acronym.
        let is_capitals = traits.wording.is_some_and(|wording| wording.is_capitals) && heading.text.as_str().len() > 7;
        Self {
            // Small capitals are the capitals of a smaller size.
            look: Look { size: traits.look.size.max(if is_capitals { body.size } else { 0.0 }), ..traits.look },
            is_capitals,
            numbering: numbering.filter(|numbering| !matches!(numbering.series, Series::Bullet(_))),
            is_prominent: is_capitals || traits.look.size > 1.08 * body.size,
            declared: None,
            count: 0,
            is_front_matter: true,
            ancestors: 0,
            parents: Vec::new(),
            level: None,
        }
    }

    fn series(&self) -> Option<Series> {
        self.numbering.map(|numbering| numbering.series)
    }

    /// Whether a heading like `other` is of this style. A number tells more than a look does.
    fn includes(&self, other: &Self) -> bool {
        let has_size = self.look.has_size_of(other.look);
        let is_next = self.numbering.zip(other.numbering).is_some_and(|(last, next)| next.ordinal == last.ordinal + 1);
        self.series() == other.series()
            && match self.series() {
                Some(Series::Named(..)) => true,
                Some(Series::Decimal(_)) => has_size,
                Some(_) => has_size && (self.look.bold == other.look.bold || is_next),
                None => has_size && self.look.has_emphasis_of(other.look) && self.is_capitals == other.is_capitals,
            }
    }

    /// Whether a heading of style `inner` that follows one of this style stands under it.
    fn encloses(&self, inner: &Self) -> bool {
        let (own, other) = (self.series(), inner.series());
        let lead = |ordering: Ordering, weight: i32| (true, ordering as i32 * weight);
        let both = |rank: fn(Series) -> u8| own.map(rank).zip(other.map(rank));
        let shallower = |depths: Option<(u8, u8)>| depths.map_or(Ordering::Equal, |(own, other)| other.cmp(&own));
        let size = match self.look.has_size_of(inner.look) {
            true => Ordering::Equal,
            false => self.look.size.total_cmp(&inner.look.size),
        };
        let are_numbered = own.is_some() && other.is_some();
        // "References" is set like "7 Conclusion", and is its equal.
        let is_top = |style: &Self| style.is_prominent && style.series().is_some_and(is_outermost);
        weigh([
            lead(shallower(self.declared.zip(inner.declared)), 100),
            lead(shallower(both(rank_of_name)), 50),
            lead(size, 16),
            lead(
                size,
                if self.look.size.max(inner.look.size) > 1.3 * self.look.size.min(inner.look.size) { 12 } else { 0 },
            ),
            lead(is_of_filing(own).cmp(&is_of_filing(other)), 22), // Whatever is set larger than these is within them.
            lead(shallower(both(Series::parts)), 12),
            (are_numbered && own != other, 5), // A new series begins inside the one that is open.
            lead(self.look.bold.cmp(&inner.look.bold), 4),
            lead(self.is_capitals.cmp(&inner.is_capitals), 3),
            lead(inner.look.italic.cmp(&self.look.italic), 2),
            lead((self.look.color != 0).cmp(&(inner.look.color != 0)), 1),
            lead(self.look.underlined.cmp(&inner.look.underlined), 1),
            (own.is_some() && other.is_none() && !is_top(self), 2),
            (own.is_none() && other.is_some() && !is_top(inner), -1),
        ]) > 0
    }
}

/// Sections and articles have no order of their own: either may hold the other.
fn rank_of_name(series: Series) -> u8 {
    match series {
        Series::Named(Division::Part | Division::Annex, _) => 0,
        Series::Named(Division::Chapter, _) => 1,
        Series::Named(Division::Item, _) => 2,
        _ => 3,
    }
}

fn is_of_filing(series: Option<Series>) -> bool {
    matches!(series, Some(Series::Named(Division::Part | Division::Item, _)))
}

fn is_outermost(series: Series) -> bool {
    matches!(series, Series::Counter(..) | Series::Named(Division::Chapter | Division::Annex, 1))
}
