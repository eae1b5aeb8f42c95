//! How the current state sets text: its direction, size and look.

use super::canvas::{FARTHEST, Presence, Span, TextPaint};
use super::color::is_pale;
use super::marks::{Origin, Run, Style};
use super::resources::FontId;
use super::state::{State, TextState};
use crate::font::Font;
use crate::geometry::{Direction, Matrix};

/// Text with less alpha than this is faint.
const FAINT_ALPHA: f32 = 0.75;
/// Nobody reads text whose em is no higher than this, in points, or half as wide. The small print of maps is 1 to 2.
pub(super) const MICROSCOPIC: f32 = 0.5;
/// How far the centre line of a vertical font lies from what layout takes as its baseline, in ems.
const CENTRE_TO_BASELINE: f64 = 0.3;

/// All that stays the same while text is only moved and shown. Many producers do both for every glyph.
pub(super) struct Pen {
    pub font: FontId,
    /// What the pen's spans are like, but for their glyphs and baselines.
    pub model: Span,
    /// Whether the last span on the canvas is this pen's.
    pub has_written: bool,
    /// Takes the origin of a glyph from user space to its baseline in the frame of the text's direction.
    pub to_frame: Matrix,
    /// The length of an em along the baseline, on the page.
    pub em: f32,
    /// An em along the baseline, in text space.
    pub step: (f64, f64),
    /// The room after a glyph, in ems: without word spacing, and with it.
    pub spacing: [f32; 2],
    /// The movement for one unit of a `TJ` adjustment, in ems.
    pub adjustment: f32,
    /// What a unit of spacing is in ems.
    per_em: f32,
    /// The part of the text line matrix that turns and scales.
    line: [f64; 4],
}

impl Pen {
    /// The pen for the text line matrix `line`, after `order` areas have been painted.
    #[inline(always)]
    pub fn new(id: FontId, font: &Font, state: &State, line: &Matrix, origin: Origin, order: u32) -> Self {
        let text = &state.text;
        // The em's sides in text space: along the line, and from the baseline towards the line before.
        let width = text.size * text.stretch * if font.mirrored { -1.0 } else { 1.0 };
        let (step, up) =
            if font.vertical { ((0.0, -text.size), (width, 0.0)) } else { ((width, 0.0), (0.0, text.size)) };
        let (along, up) = (turn(line, step), turn(line, up));
        let (dx, dy) = turn(&state.ctm, along);
        let direction = if dy == 0.0 && dx >= 0.0 { Direction::RIGHT } else { Direction::of(dx, dy) };
        let mut to_frame =
            if direction == Direction::RIGHT { state.ctm } else { state.ctm.then(direction.page_to_frame()) };
        let (em, height) = (turn(&to_frame, along).0, turn(&to_frame, up).1);
        let mut size = height.abs() as f32 * font.em;
        if font.vertical {
            to_frame.f += CENTRE_TO_BASELINE * f64::from(size);
        }

        let (style, mut paint) = appearance(state, font, order);
        paint.is_loose |= height > 0.0;
        if !(size > 0.0 && size < FARTHEST) {
            (size, paint.presence) = (1.0, Presence::Absent);
        }
        let is_microscopic = size.min(2.0 * em.abs() as f32 * font.em) <= MICROSCOPIC;
        if is_microscopic && paint.presence == Presence::Painted && font.is_em_known {
            paint.presence = Presence::Absent;
        }
        // Spacing is added to a displacement, which is negative in vertical and in mirrored writing.
        let sign = if font.vertical || font.mirrored { -1.0 } else { 1.0 };
        let per_em = if text.size == 0.0 { 0.0 } else { sign / text.size as f32 };
        Self {
            per_em,
            line: [line.a, line.b, line.c, line.d],
            font: id,
            model: Span { run: Run { glyphs: 0..0, baseline: 0.0, size, direction, style, origin }, paint },
            has_written: false,
            to_frame,
            em: em as f32,
            step,
            spacing: spacing(text, per_em),
            adjustment: -sign / 1000.0,
        }
    }

    /// Whether the text line matrix `line` only moves the text that this pen was made for.
    #[inline(always)]
    pub fn suits(&self, line: &Matrix) -> bool {
        self.line == [line.a, line.b, line.c, line.d]
    }

    /// Takes up the spacing of `text`, which justified lines change all the time.
    pub fn respace(&mut self, text: &TextState) {
        self.spacing = spacing(text, self.per_em);
    }
}

#[inline(always)]
fn spacing(text: &TextState, per_em: f32) -> [f32; 2] {
    [0.0, text.word_spacing].map(|word| (text.character_spacing + word) as f32 * per_em)
}

/// What `matrix` makes of a vector.
#[inline(always)]
pub(super) fn turn(matrix: &Matrix, (x, y): (f64, f64)) -> (f64, f64) {
    (x * matrix.a + y * matrix.c, x * matrix.b + y * matrix.d)
}

/// How text looks in `state`.
#[inline(always)]
fn appearance(state: &State, font: &Font, order: u32) -> (Style, TextPaint) {
    let mode = state.text.render_mode;
    let outlines = matches!(mode, 1 | 2 | 5 | 6);
    let fills = (matches!(mode, 0 | 2 | 4 | 6 | 8..) || outlines && font.is_type3) && state.shows(state.fill);
    let strokes = outlines && state.shows(state.stroke);
    let ink = if fills { state.fill } else { state.stroke };
    let has_two_colors = fills && strokes && state.fill.color != state.stroke.color;
    let color = state.color_of(ink).filter(|_| !has_two_colors && (fills || strokes));
    let faint = (fills || strokes) && (state.alpha(ink) < FAINT_ALPHA || color.is_some_and(is_pale));
    let presence = if fills || strokes { Presence::Painted } else { Presence::Unpainted };
    (
        Style {
            bold: font.bold || (fills && strokes),
            italic: font.italic,
            faint,
            guessed_widths: font.guesses_widths,
            monospace: font.monospace,
            typeface: font.typeface,
            color: ink.color.map_or(0, |[red, green, blue]| (red >> 6) << 4 | (green >> 6) << 2 | blue >> 6),
        },
        TextPaint {
            presence,
            color,
            clip: state.clip.bounds,
            order,
            is_loose: font.em != 1.0 || !font.is_em_known,
            is_stencil: matches!(mode, 4..=7),
        },
    )
}
