//! What a page that was read by OCR has besides its marks.

use crate::geometry::{Matrix, Rect};

/// How sure OCR is of a page, and how it turned the page to lay it out.
#[derive(Debug, Clone)]
pub struct Recognition {
    /// From the space of the page's marks, blocks and cells, in which its text is level and upright, to page space.
    pub to_page: Matrix,
    /// The width and height of the page as displayed.
    pub displayed: [f32; 2],
    /// Each word's box and confidence.
    pub words: Vec<(Rect, f32)>,
    /// Why the text is not to be trusted, if it is not.
    pub doubt: Option<&'static str>,
    /// The picture that was read, which covers the page as displayed. Present when the sink wants marks.
    pub png: Option<Vec<u8>>,
}

impl Recognition {
    /// From 0 to 1, that of the least certain word in `bbox`. Real text and empty cells are certain.
    pub fn confidence_in(&self, bbox: Rect) -> f32 {
        self.words.iter().filter(|(word, _)| bbox.contains(word.center())).map(|word| word.1).fold(1.0, f32::min)
    }

    /// The reverse of [`Recognition::to_page`], which only turns and moves.
    pub fn to_upright(&self) -> Matrix {
        let Matrix { a, b, c, d, e, f } = self.to_page;
        Matrix::new([a, c, b, d, -(a * e + b * f), -(c * e + d * f)])
    }

    /// The memory that it holds.
    pub(crate) fn size(&self) -> usize {
        size_of_val(&*self.words) + self.png.as_ref().map_or(0, Vec::len)
    }
}
