//! Draws the shapes and highlights that a file leaves to the viewer, since they may cover the page's text.

use super::color::{Ink, Space};
use super::interpreter::Interpreter;
use super::lookup::{get_in, numbers, numbers_in};
use super::shapes::Painting;
use crate::Result;
use crate::geometry::Rect;
use crate::pdf::{Dictionary, items};

/// The share of an ellipse's width and height that lies beside the largest box inside it, on each side.
const BESIDE_INNER_BOX: f32 = 0.147;

impl Interpreter<'_> {
    /// Paints an annotation of `subtype` that has no appearance.
    pub fn paint_markup(&mut self, subtype: &[u8], dict: &Dictionary, rect: Rect) -> Result<()> {
        let document = self.document;
        let (color_key, painting) = match subtype {
            b"Square" | b"Circle" | b"Polygon" => (&b"IC"[..], Painting::Fill),
            b"Highlight" => (&b"C"[..], Painting::Fill),
            b"Line" | b"PolyLine" | b"Ink" => (&b"C"[..], Painting::Stroke),
            _ => return Ok(()),
        };
        let Some(ink) = self.ink_of(dict, color_key)? else { return Ok(()) };
        let style = document.get(dict, b"BS")?;
        let width = get_in(document, style.as_ref(), b"W")?.and_then(|width| width.as_float());
        (self.state.fill, self.state.stroke, self.state.line.width) = (ink, ink, width.unwrap_or(1.0).abs());
        self.state.line.is_dashed = get_in(document, style.as_ref(), b"D")?.is_some();
        let corners = |rect: Rect| rect.corners().iter().flat_map(|at| [at.x.into(), at.y.into()]).collect();
        let outlines: Vec<Vec<f64>> = match subtype {
            b"Square" => {
                let [left, top, right, bottom] =
                    document.numbers(dict, b"RD")?.unwrap_or_default().map(|gap| gap as f32);
                vec![corners(Rect::new(rect.x0 + left, rect.y0 + bottom, rect.x1 - right, rect.y1 - top))]
            }
            b"Circle" => {
                let (x, y) = (rect.width() * BESIDE_INNER_BOX, rect.height() * BESIDE_INNER_BOX);
                vec![corners(Rect::new(rect.x0 + x, rect.y0 + y, rect.x1 - x, rect.y1 - y))]
            }
            b"Highlight" if dict.has(b"QuadPoints") => {
                // Most producers list the corners in the order of a Z.
                let around = |&[a, b, c, d, e, f, g, h]: &[f64; 8]| match (c - a) * (g - e) + (d - b) * (h - f) > 0.0 {
                    true => vec![a, b, c, d, g, h, e, f],
                    false => vec![a, b, c, d, e, f, g, h],
                };
                numbers(document, dict, b"QuadPoints")?.as_chunks().0.iter().map(around).collect()
            }
            b"Highlight" => vec![corners(rect)],
            b"Line" => vec![numbers(document, dict, b"L")?],
            b"Ink" => {
                let (strokes, mut outlines) = (document.get(dict, b"InkList")?, Vec::new());
                for stroke in items(strokes.as_deref()) {
                    let points = numbers_in(&*document.resolve(stroke)?);
                    self.allowance.take(size_of_val(&*points))?;
                    outlines.push(points);
                }
                outlines
            }
            _ => vec![numbers(document, dict, b"Vertices")?],
        };
        outlines.iter().try_for_each(|outline| self.paint_outline(outline, painting))
    }

    /// The ink of the colour under `key`. No components mean no paint.
    pub fn ink_of(&self, dict: &Dictionary, key: &[u8]) -> Result<Option<Ink>> {
        let components = numbers(self.document, dict, key)?;
        let mut ink = self.state.fill;
        ink.set_device_color(Space::of_device(components.len()), &components);
        Ok(ink.color.map(|_| ink))
    }

    /// Paints straight lines through the points whose coordinates are `outline`.
    fn paint_outline(&mut self, outline: &[f64], painting: Painting) -> Result<()> {
        self.count_operators(outline.len())?;
        let mut points = outline.as_chunks().0.iter().map(|&[x, y]| self.state.ctm.apply(x, y));
        let path = &mut self.workspace.path;
        path.clear();
        path.move_to(points.next().unwrap_or_default());
        points.try_for_each(|point| path.line_to(point, self.allowance))?;
        self.paint_path(painting)
    }
}
