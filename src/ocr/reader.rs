//! Takes one page from its objects to its marks.

use std::sync::OnceLock;

use pdf_parser_ocr::Engine;

use super::models::MODELS;
use super::{Models, Recognition, Task, merge, render};
use crate::budget::{Shares, allocator};
use crate::content::Marks;
use crate::{ErrorCode, Result};

const _: () = assert!(Engine::BYTES <= Shares::OCR_WEIGHTS);

/// The OCR of a process. It loads the models when it meets its first page.
#[derive(Debug)]
pub struct OcrReader {
    models: Models,
    engine: OnceLock<Result<Engine>>,
}

impl OcrReader {
    pub(crate) fn new(models: Models) -> Option<Self> {
        Some(Self { models, engine: OnceLock::new() })
    }

    /// Changes `marks`, which are the page's own, to have what its picture says. `None` if its pictures hold no text.
    pub(crate) fn read(&self, task: Task, marks: &mut Marks) -> Result<Option<Recognition>> {
        let engine = self.engine.get_or_init(|| self.load()).as_ref().map_err(Clone::clone)?;
        let allowance = task.allowance;
        allowance.lend(|| {
            let picture = render::picture(task, marks)?;
            allocator::release_freed();
            allowance.take(Engine::bytes_to_read(&picture))?;
            let reading = engine.read(&picture, &|| allowance.check_deadline())?;
            let mut recognition = merge::merge(reading, picture.size(), task.subject, marks);
            if let Some(recognition) = recognition.as_mut().filter(|_| task.wants_picture) {
                recognition.png = render::png(&picture);
            }
            Ok(recognition)
        })
    }

    /// It is done in the room of the page that comes first, which is not yet in use.
    fn load(&self) -> Result<Engine> {
        let [detector, recogniser] = MODELS.each_ref().map(|model| self.models.read(model));
        let engine = Engine::load(detector?, recogniser?);
        allocator::release_freed();
        engine.ok_or_else(|| ErrorCode::Internal.because("the OCR models do not have the expected layers"))
    }
}
