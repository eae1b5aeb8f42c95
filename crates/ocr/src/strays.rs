//! Picks up what the detector overlooks in tables: a dash for nil, a currency sign, a lone digit.

use crate::band::{ANY_ROOM, Band};
use crate::blobs;
use crate::geometry::{Area, Strip};
use crate::line::{Line, Reader, Word};
use crate::picture::Picture;
use crate::{Reading, quantile};

/// More than this is the grain of a picture, and no table's.
const MOST_STRAYS: usize = 400;
/// With nothing but its shape to go by, a stray must be plain to read.
const LEAST_CONFIDENCE: f32 = 0.85;

/// Adds to `reading` the short texts in the straightened `picture` that stand level with one of its lines, and are in none.
pub fn add<E>(
    reader: &Reader,
    picture: &Picture,
    reading: &mut Reading,
    em: f32,
    proceed: &dyn Fn() -> Result<(), E>,
) -> Result<(), E> {
    let Reading { lines, illegible, .. } = reading;
    let taken: Vec<_> = lines.iter().map(|line| line.area().grown(0.1 * line.size, 0.0)).collect();
    let mut areas = blobs::ink(picture).blobs(|blob| {
        let area = blob.area();
        let is_small = area.width() < 3.0 * em && area.height() < 2.0 * em;
        (is_small && !taken.iter().any(|it| it.contains(area.center()))).then_some(area)
    });
    areas.sort_by(|a, b| a.left.total_cmp(&b.left));
    let (mut strays, mut dashes) = (Vec::new(), Vec::new());
    for area in clusters(areas, em).into_iter().take(MOST_STRAYS) {
        proceed()?;
        let [x, y] = area.center();
        let level = lines
            .iter()
            .zip(&taken)
            .filter(|(line, _)| line.angle == 0.0 && (0.08..0.55).contains(&((line.baseline - y) / line.size)));
        let distance = |area: &Area| (area.left - x).max(x - area.right);
        let Some((neighbour, _)) = level.min_by(|a, b| distance(a.1).total_cmp(&distance(b.1))) else { continue };
        let (width, height) = (area.width() / neighbour.size, area.height() / neighbour.size);
        if height < 0.22 && width > 1.25 * height && (0.18..1.3).contains(&width) {
            dashes.push((area, neighbour));
        } else if (0.5..1.3).contains(&height) {
            match letters(reader, picture, area) {
                Some(line) => {
                    illegible.retain(|unread| !unread.contains(area.center()));
                    strays.push(line);
                }
                None if is_among_figures(area, lines) => illegible.push(area),
                None => {}
            }
        }
    }
    // One of several in a row is part of a dashed line.
    let areas: Vec<_> = dashes.iter().map(|(area, _)| area.grown(1.5 * em, 0.2 * em)).collect();
    dashes.retain(|(dash, _)| areas.iter().filter(|area| area.contains(dash.center())).count() == 1);
    // The recogniser cannot tell one dash from another with no text around it. Their length can, though many have
    // lost some of it.
    let dash = match quantile(dashes.iter().map(|(area, neighbour)| (area.width() / neighbour.size, 1.0)), 0.8) {
        Some(0.72..) => "—",
        Some(0.45..) => "–",
        _ => "-",
    };
    strays.extend(dashes.into_iter().map(|(Area { left, right, .. }, neighbour)| {
        let word = Word { text: dash.into(), left, right, confidence: neighbour.confidence, twins: vec![0.0] };
        Line { words: vec![word], ..*neighbour }
    }));
    lines.append(&mut strays);
    Ok(())
}

/// Whether there are numbers just above and below `area`, so that it is likely one too.
fn is_among_figures(area: Area, lines: &[Line]) -> bool {
    let [x, y] = area.center();
    let has_figure = |side: f32| {
        let mut near = lines.iter().filter(|line| (0.0..3.0).contains(&(side * (line.baseline - y) / line.size - 0.5)));
        near.any(|line| line.words.iter().any(|word| word.is_figure() && (word.left..word.right).contains(&x)))
    };
    has_figure(-1.0) && has_figure(1.0)
}

/// Unites the `areas`, which come from left to right, that are as close as the parts of a word.
fn clusters(areas: Vec<Area>, em: f32) -> Vec<Area> {
    let (mut open, mut done) = (Vec::<Area>::new(), Vec::new());
    for area in areas {
        done.extend(open.extract_if(.., |cluster| cluster.right + 0.4 * em < area.left));
        match open
            .iter_mut()
            .find(|cluster| cluster.top < area.bottom + 0.15 * em && area.top < cluster.bottom + 0.15 * em)
        {
            Some(cluster) => *cluster = cluster.union(area),
            None => open.push(area),
        }
    }
    done.extend(open);
    done
}

fn letters(reader: &Reader, picture: &Picture, area: Area) -> Option<Line> {
    let core = Strip::level(area.grown(0.0, -0.2 * area.height()));
    let line = reader.read(&Band::around(picture, core, ANY_ROOM)?)?;
    // An upright stroke is as likely a piece of a rule.
    let is_stroke = line.words.iter().all(|word| word.text.chars().all(|it| "|Il![]丨".contains(it)));
    (line.confidence >= LEAST_CONFIDENCE && !is_stroke).then_some(line)
}
