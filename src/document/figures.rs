//! Finds the pictures and charts of a page, and gives each its place among the text.

use super::element::Printed;
use super::{Element, Passage, Role};
use crate::content::Marks;
use crate::geometry::Rect;
use crate::text::{Division, Series};

/// Graphics that are this close, in points, are one figure.
const NEAR_POINTS: f32 = 10.0;
/// Anything narrower or lower is an icon, a logo or a signature.
const SMALLEST_SIDE_POINTS: f32 = 45.0;
const SMALLEST_PAGE_SHARE: f32 = 0.012;
/// Fewer paths than this are a frame or an ornament.
const FEWEST_PATHS: usize = 6;
/// Graphics that have this share of their area under paragraphs or tables are a background.
const BACKGROUND_SHARE: f32 = 0.2;
/// The share of the page's height, at its top and at its foot, in which graphics belong to the letterhead.
const LETTERHEAD: f32 = 0.14;
/// How far from its figure a caption may stand, in points. The labels of an axis come between them.
const CAPTION_REACH_POINTS: f32 = 60.0;
/// This bounds the work.
const MOST_GROUPS: usize = 48;

/// Graphics that stand together.
#[derive(Clone, Copy)]
struct GraphicsCluster {
    bbox: Rect,
    /// An image counts as enough.
    paths: usize,
}

/// Adds an element for each figure: before its caption, or else before the text that follows it.
pub fn insert(elements: &mut Vec<Element>, marks: &Marks) {
    let mut figures: Vec<Rect> = groups(elements, marks).into_iter().filter_map(|group| group.figure(marks)).collect();
    figures.retain(|&figure| !is_background(figure, elements));
    for element in elements.iter_mut().filter(|element| !element.traits.is_prose()) {
        element.traits.in_figure = figures.iter().any(|figure| figure.contains(element.bbox().center()));
    }
    let mut places: Vec<(usize, Rect)> = Vec::new();
    for (index, caption) in elements.iter().enumerate().filter(|(_, element)| is_figure_caption(element)) {
        let caption = caption.bbox();
        let is_near = |figure: &mut Rect| {
            let shared = figure.intersection(caption);
            shared.width() > 0.0 && shared.height() > -CAPTION_REACH_POINTS
        };
        // A chart that is all bars and rules is known by its caption alone.
        let unseen = Rect { y1: caption.y0, ..caption };
        let distance = |figure: &Rect| -figure.intersection(caption).height();
        let nearest = figures.iter_mut().filter_map(|figure| is_near(figure).then_some(*figure));
        let nearest = nearest.min_by(|a, b| distance(a).total_cmp(&distance(b)));
        let is_level = |figure: &mut Rect| nearest.is_some_and(|nearest| nearest.intersection(*figure).height() > 0.0);
        let panels = figures.extract_if(.., |figure| is_near(figure) && is_level(figure));
        places.push((index, panels.reduce(Rect::union).unwrap_or(unseen)));
    }
    places.extend(figures.into_iter().map(|figure| (place_of(figure, elements), figure)));
    if places.is_empty() {
        return;
    }
    places.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.y0.total_cmp(&b.1.y0)));
    let mut places = places.into_iter().peekable();
    let figure = |(_, bbox)| Element {
        printed: [Printed { text: 0..0, bbox }].into(),
        ..Element::new(Role::Figure, Passage::default())
    };
    for (index, element) in std::mem::take(elements).into_iter().enumerate() {
        elements.extend(std::iter::from_fn(|| places.next_if(|place| place.0 == index)).map(figure));
        elements.push(element);
    }
    elements.extend(places.map(figure));
}

fn groups(elements: &[Element], marks: &Marks) -> Vec<GraphicsCluster> {
    let page = Rect::new(0.0, 0.0, marks.width, marks.height);
    let images = marks.images.iter().map(|&bbox| GraphicsCluster { bbox, paths: FEWEST_PATHS });
    let mut groups: Vec<GraphicsCluster> = Vec::new();
    // What covers the page would join all the rest to itself.
    let is_backdrop = |group: &GraphicsCluster| group.bbox.area() > 0.7 * page.area() && !elements.is_empty();
    for mut group in images.chain(marks.drawings.iter().map(|&bbox| GraphicsCluster { bbox, paths: 1 })) {
        group.bbox = group.bbox.intersection(page);
        if is_backdrop(&group) {
            continue;
        }
        let reach = group.bbox.grown(NEAR_POINTS);
        for near in groups.extract_if(.., |other| other.bbox.meets(reach)) {
            group = GraphicsCluster { bbox: group.bbox.union(near.bbox), paths: group.paths + near.paths };
        }
        if groups.len() < MOST_GROUPS {
            groups.push(group);
        }
    }
    groups
}

impl GraphicsCluster {
    fn figure(self, marks: &Marks) -> Option<Rect> {
        let bbox = self.bbox;
        let is_large = bbox.width().min(bbox.height()) >= SMALLEST_SIDE_POINTS
            && bbox.area() >= SMALLEST_PAGE_SHARE * marks.width * marks.height;
        let is_letterhead = bbox.y1 < LETTERHEAD * marks.height || bbox.y0 > (1.0 - LETTERHEAD) * marks.height;
        (is_large && self.paths >= FEWEST_PATHS && !is_letterhead).then_some(bbox)
    }
}

fn is_background(figure: Rect, elements: &[Element]) -> bool {
    let text = elements.iter().filter(|element| element.traits.is_prose() || matches!(element.role, Role::Table(_)));
    text.map(|element| element.bbox().intersection(figure).area()).sum::<f32>() > BACKGROUND_SHARE * figure.area()
}

fn is_figure_caption(element: &Element) -> bool {
    let series = element.traits.numbering.map(|numbering| numbering.series);
    element.role == Role::Caption && matches!(series, Some(Series::Named(Division::Figure, _)))
}

/// The index of the element that follows `figure`: the one after the nearest above it, or else the first below.
fn place_of(figure: Rect, elements: &[Element]) -> usize {
    let in_line =
        elements.iter().map(Element::bbox).enumerate().filter(|(_, bbox)| bbox.intersection(figure).width() > 0.0);
    let above =
        in_line.clone().filter(|(_, bbox)| bbox.center().y < figure.y0).max_by(|a, b| a.1.y1.total_cmp(&b.1.y1));
    let below = || in_line.clone().next().map(|(index, _)| index);
    let level = || elements.iter().position(|element| element.bbox().y1 > figure.y0);
    above.map(|(index, _)| index + 1).or_else(below).or_else(level).unwrap_or(elements.len())
}
