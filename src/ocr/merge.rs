//! Unites what was read from a picture with the page's real text.

use pdf_parser_ocr::{Area, Line, Reading, Shade, Word};

use super::{Recognition, Subject};
use crate::content::{Fill, Glyph, Marks, Origin, Run, Style};
use crate::geometry::{Direction, Matrix, Rect};

/// A word with a digit is in doubt below this confidence. One wrong digit spoils an amount,
const SURE_FIGURE: f32 = 0.8;
/// while a wrong letter seldom changes a meaning, until there are many.
const SURE_WORD: f32 = 0.5;
const TOLERABLE_SHARE: f32 = 0.05;
/// The white space that a glyph has on each side of its ink, in ems.
const SIDE_BEARING: f32 = 0.04;

/// Adds `reading` to `marks`. If it has more text than they have, they become those of the straightened page.
pub(super) fn merge(
    mut reading: Reading,
    pixels: [usize; 2],
    subject: Subject,
    marks: &mut Marks,
) -> Option<Recognition> {
    let displayed = [marks.width, marks.height];
    let points_per_pixel = marks.width / pixels[0] as f32;
    let ([a, b], [c, d]) = (reading.frame.across, reading.frame.down);
    let [e, f] = reading.frame.origin.map(|at| at * points_per_pixel);
    let to_page = Matrix::new([a, b, c, d, e, f].map(f64::from));
    let scale = Scale(points_per_pixel);

    if subject == Subject::Everything {
        marks.runs.clear();
    }
    let is_pictured = |rect: Rect| {
        subject != Subject::Pictures || marks.images.iter().any(|image| image.contains(to_page.bounds(rect).center()))
    };
    reading.rules.retain(|&rule| is_pictured(scale.rect(rule)));
    reading.illegible.retain(|&line| is_pictured(scale.rect(line)));
    for line in &mut reading.lines {
        let mut words = std::mem::take(&mut line.words);
        words.retain(|word| {
            let bbox = scale.bbox(line, word);
            is_pictured(bbox) && !has_text_at(marks, &word.text, to_page.bounds(bbox))
        });
        line.words = words;
    }
    reading.lines.retain(|line| !line.words.is_empty());
    if subject == Subject::Pictures {
        // A figure has marks that look like letters. Most of a picture of text can be read, or else it is worth a warning.
        if !reading.lines.iter().any(Line::is_plainly_text) {
            return None;
        }
        if 4 * reading.illegible.len() < reading.lines.len() {
            reading.illegible.clear();
        }
    }

    let words = reading.lines.iter().flat_map(|line| line.words.iter().map(move |word| (line, word)));
    let mut recognition = Recognition {
        to_page,
        displayed,
        words: words.map(|(line, word)| (scale.bbox(line, word), word.confidence)).collect(),
        doubt: doubt(&reading),
        png: None,
    };
    let mut read = scale.marks(&reading);
    if read.glyphs.len() >= marks.runs.iter().map(|run| run.glyphs.len()).sum() {
        add_text(&mut read, marks, recognition.to_upright());
        *marks = read;
    } else {
        add_text(marks, &read, to_page);
        marks.rules.extend(read.rules.iter().map(|&rule| moved_rule(rule, to_page)));
        recognition.words.iter_mut().for_each(|(bbox, _)| *bbox = to_page.bounds(*bbox));
        recognition.to_page = Matrix::IDENTITY;
    }
    Some(recognition)
}

fn doubt(reading: &Reading) -> Option<&'static str> {
    let words = || reading.lines.iter().flat_map(|line| &line.words);
    let unclear = words().filter(|word| word.confidence < SURE_WORD).count();
    if !reading.illegible.is_empty() {
        Some("what could not be read, such as handwriting, was left out")
    } else if words().any(|word| word.is_figure() && word.confidence < SURE_FIGURE) {
        Some("a number may be misread")
    } else {
        (unclear as f32 > TOLERABLE_SHARE * words().count() as f32).then_some("several words may be misread")
    }
}

/// Whether the real text in `bbox` is much like `text`, as when a program has laid it over its own picture. A stamp
/// that only crosses the word is not.
fn has_text_at(marks: &Marks, text: &str, bbox: Rect) -> bool {
    let mut real = Vec::new();
    for run in marks.runs.iter().filter(|run| !run.direction.is_slanted()) {
        let area = run.direction.page_to_frame().bounds(bbox).grown(0.2 * run.size);
        if (area.y0..area.y1).contains(&(run.baseline - 0.3 * run.size)) {
            let within = marks.glyphs_of(run).iter().filter(|glyph| area.x0 < glyph.right && glyph.left < area.x1);
            real.extend(within.map(|glyph| glyph.character));
        }
    }
    let shared = text
        .chars()
        .filter(|character| real.iter().position(|it| it == character).map(|at| real.swap_remove(at)).is_some());
    3 * shared.count() >= 2 * text.chars().count()
}

/// Points per pixel.
#[derive(Clone, Copy)]
struct Scale(f32);

impl Scale {
    fn rect(self, area: Area) -> Rect {
        Rect::new(area.left * self.0, area.top * self.0, area.right * self.0, area.bottom * self.0)
    }

    fn bbox(self, line: &Line, word: &Word) -> Rect {
        self.rect(line.area_of(word))
    }

    fn marks(self, reading: &Reading) -> Marks {
        let [width, height] = reading.size.map(|length| length * self.0);
        let rules = reading.rules.iter().map(|&rule| self.rect(rule)).collect();
        let fill = |shade: &Shade| Fill { rect: self.rect(shade.area), color: Some([shade.level; 3]) };
        let mut marks =
            Marks { width, height, rules, fills: reading.shades.iter().map(fill).collect(), ..Marks::default() };
        for line in &reading.lines {
            let (size, first) = (line.size * self.0, marks.glyphs.len() as u32);
            for word in &line.words {
                let (left, right) =
                    (word.left * self.0 - SIDE_BEARING * size, word.right * self.0 + SIDE_BEARING * size);
                if let Some(last) = marks.glyphs[first as usize..].last() {
                    marks.glyphs.push(Glyph { left: last.right, right: left.max(last.right), character: ' ' });
                }
                let edge = |index: usize| left + (right - left) * index as f32 / word.text.chars().count() as f32;
                let glyph = |(index, character)| Glyph { left: edge(index), right: edge(index + 1), character };
                marks.glyphs.extend(word.text.chars().enumerate().map(glyph));
            }
            let (sin, cos) = f64::from(line.angle).sin_cos();
            let run = Run {
                glyphs: first..marks.glyphs.len() as u32,
                baseline: line.baseline * self.0,
                size,
                direction: Direction::of(cos, sin),
                style: Style { bold: line.is_bold, ..Style::default() },
                origin: Origin::Content,
            };
            marks.runs.push(run);
        }
        marks
    }
}

/// Adds the text of `other`, which `turn` takes to the space of `marks`. Each run stays straight, and about its middle.
fn add_text(marks: &mut Marks, other: &Marks, turn: Matrix) {
    for (runs, others) in [(&mut marks.runs, &other.runs), (&mut marks.hidden_runs, &other.hidden_runs)] {
        for run in others {
            let (glyphs, to_marks) = (other.glyphs_of(run), run.direction.frame_to_page().then(turn));
            let direction = Direction::of(to_marks.a, to_marks.b);
            let middle = (glyphs[0].left + glyphs[glyphs.len() - 1].right) / 2.0;
            let moved = to_marks.then(direction.page_to_frame()).apply(middle.into(), run.baseline.into());
            let (shift, first) = (moved.x - middle, marks.glyphs.len() as u32);
            marks.glyphs.extend(glyphs.iter().map(|it| Glyph {
                left: it.left + shift,
                right: it.right + shift,
                ..*it
            }));
            // As with an annotation, only its place says where it is read.
            let origin = if run.origin == Origin::Content { Origin::Annotation } else { run.origin };
            runs.push(Run { glyphs: first..marks.glyphs.len() as u32, baseline: moved.y, direction, origin, ..*run });
        }
    }
}

/// A rule stays level or upright, and as thin as it was.
fn moved_rule(rule: Rect, turn: Matrix) -> Rect {
    let (center, is_sideways) = (turn.bounds(rule).center(), turn.b.abs() > turn.a.abs());
    let [x, y] = if is_sideways { [rule.height(), rule.width()] } else { [rule.width(), rule.height()] };
    Rect::new(center.x - x / 2.0, center.y - y / 2.0, center.x + x / 2.0, center.y + y / 2.0)
}
