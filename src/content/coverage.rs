//! How much of a page is images, or shapes that look like letters.

use crate::geometry::Rect;

/// How much of the page its images cover. Overlaps count twice.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Coverage {
    area: f32,
    pub bilevel_area: f32,
    bounds: Option<Rect>,
    /// How many small shapes were filled next to each other, as the letters of outlined text are.
    pub letter_shapes: usize,
    last_shape: Rect,
}

impl Coverage {
    pub fn add_image(&mut self, rect: Rect, is_bilevel: bool) {
        if rect.area() == 0.0 {
            return;
        }
        self.area += rect.area();
        self.bilevel_area += if is_bilevel { rect.area() } else { 0.0 };
        self.bounds = Some(self.bounds.map_or(rect, |bounds| bounds.union(rect)));
    }

    /// Notes a filled shape that has the size and the intricacy of a letter.
    pub fn add_shape(&mut self, shape: Rect) {
        let last = std::mem::replace(&mut self.last_shape, shape);
        let (size, shared) = (shape.height().max(last.height()), shape.intersection(last));
        let differs = (shape.width() - last.width()).abs() + (shape.height() - last.height()).abs() > size / 100.0;
        let is_next = |along: f32, across: f32| (-size..size / 4.0).contains(&along) && across > size / 3.0;
        let follows = is_next(shared.width(), shared.height()) || is_next(shared.height(), shared.width());
        self.letter_shapes += usize::from(differs && follows);
    }

    pub fn share_of(&self, page: Rect) -> f32 {
        self.area.min(self.bounds.map_or(0.0, Rect::area)) / page.area()
    }
}
