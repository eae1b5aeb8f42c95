//! Makes a grey picture of a page.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use hayro::hayro_interpret::util::TransformExt;
use hayro::hayro_interpret::{InterpreterSettings, InterpreterWarning};
use hayro::hayro_syntax::Pdf;
use hayro::kurbo::Affine;
use hayro::vello_cpu::color::palette::css::WHITE;
use hayro::vello_cpu::{Pixmap, RasterizerSettings, RenderContext, Resources, TargetInit};
use hayro::{RenderCache, RenderSettings};
use pdf_parser_ocr::Picture;

use super::{Subject, Task};
use crate::content::Marks;
use crate::pdf::{Excerpt, ImageSize};
use crate::{ErrorCode, Result, limits};

/// In pixels a point: 200 dpi. More reads no better, and reducing a finer scan smooths its edges.
const RESOLUTION: f32 = 200.0 / 72.0;
/// A small page, such as a receipt, may have as many pixels as a letter at that resolution.
const USUAL_PIXELS: f32 = 3.7e6;
/// A picture has no more pixels than an A3 page,
const MOST_PIXELS: f32 = 7.8e6;
/// and no longer a side than the renderer's numbers allow.
const LONGEST_SIDE: f32 = 16_000.0;
/// The page is drawn in bands, since the renderer takes four bytes for a pixel.
const BAND_ROWS: u16 = 128;

/// The page that shows `marks`, whose pixels are charged to the allowance.
pub(super) fn picture(task: Task, marks: &Marks) -> Result<Picture> {
    let Task { document, page, subject, allowance, .. } = task;
    let has_text = subject == Subject::Everything;
    let (picture, pixels) = allowance.lend(|| {
        let Excerpt { bytes, images } = document.excerpt(page, has_text, allowance)?;
        images.iter().try_for_each(|image| limits::IMAGE_PIXELS.check(image.pixels))?;
        let [width, height] = size(marks, &images, has_text);
        let pixels = usize::from(width) * usize::from(height);
        // One image is decoded at a time, and all are kept, reduced to the picture's scale, in four channels.
        let decoding = images.iter().map(|image| image.pixels * image.bytes_per_pixel).max().unwrap_or(0);
        let kept: usize = images.iter().map(|image| 4 * image.pixels.min(pixels)).sum();
        allowance.take(decoding + kept + pixels)?;
        draw(bytes, [width, height], has_text).map(|picture| (picture, pixels))
    })?;
    allowance.take(pixels).map(|()| picture)
}

fn size(marks: &Marks, images: &[ImageSize], has_text: bool) -> [u16; 2] {
    let page_area = marks.width * marks.height;
    let largest_area = marks.images.iter().map(|image| image.area()).fold(0.0, f32::max);
    let most_pixels = images.iter().map(|image| image.pixels).max().unwrap_or(0);
    let native = (most_pixels as f32 / largest_area.max(1.0)).sqrt();
    let is_one_image = largest_area > 0.9 * page_area && !has_text && marks.drawings.is_empty();
    let enough = RESOLUTION.max((USUAL_PIXELS / page_area).sqrt());
    let wanted = if is_one_image { native.min(enough) } else { native.clamp(RESOLUTION, enough) };
    let scale = wanted.min((MOST_PIXELS / page_area).sqrt()).min(LONGEST_SIDE / marks.width.max(marks.height));
    [marks.width, marks.height].map(|length| ((length * scale).round() as u16).max(1))
}

fn draw(pdf: Vec<u8>, [width, height]: [u16; 2], has_text: bool) -> Result<Picture> {
    let undrawable = || ErrorCode::CorruptPdf.because("the page cannot be drawn");
    let pdf = Pdf::new(pdf).map_err(|_| undrawable())?;
    let page = pdf.pages().first().ok_or_else(undrawable)?;
    let is_damaged = Arc::new(AtomicBool::new(false));
    let flag = Arc::clone(&is_damaged);
    let warn =
        move |warning| _ = flag.fetch_or(matches!(warning, InterpreterWarning::ImageDecodeFailure), Ordering::Relaxed);
    let mut settings = InterpreterSettings { warning_sink: Arc::new(warn), ..InterpreterSettings::default() };
    if !has_text {
        settings.font_resolver = Arc::new(|_| None);
    }
    let (page_width, page_height) = page.render_dimensions();
    let scale =
        Affine::scale_non_uniform(f64::from(width) / f64::from(page_width), f64::from(height) / f64::from(page_height));
    let quality = RenderSettings { force_image_interpolation: true, hinting: false, ..RenderSettings::default() };
    let mut context = RenderContext::new(width, height);
    let transform = scale * page.initial_transform(true).to_kurbo();
    hayro::render_into(page, &RenderCache::new(), &settings, &quality, &mut context, transform);
    context.flush();
    if is_damaged.load(Ordering::Relaxed) {
        return Err(ErrorCode::CorruptPdf.because("an image cannot be decoded"));
    }

    let mut levels = Vec::with_capacity(usize::from(width) * usize::from(height));
    for top in (0..height).step_by(BAND_ROWS.into()) {
        let mut band = Pixmap::new(width, BAND_ROWS.min(height - top));
        let (target_init, offset) = (TargetInit::Clear(WHITE), (0, -i32::from(top)));
        let settings = RasterizerSettings { target_init, offset, ..RasterizerSettings::default() };
        context.render_with(&mut band, &mut Resources::default(), settings);
        pdf_parser_ocr::append_grey(band.data_as_u8_slice(), &mut levels);
    }
    Picture::new(width.into(), levels).ok_or_else(undrawable)
}

/// `picture` at a size that suits a screen.
pub(super) fn png(picture: &Picture) -> Option<Vec<u8>> {
    let picture = picture.reduced_to(1_500_000);
    let ([width, height], mut bytes) = (picture.size(), Vec::new());
    let mut writer = png::Encoder::new(&mut bytes, width as u32, height as u32).write_header().ok()?;
    // Sixteen levels leave out the grain of the paper, which would be most of the file.
    let levels: Vec<u8> = picture.rows().flatten().map(|level| level | 15).collect();
    writer.write_image_data(&levels).and_then(|()| writer.finish()).ok()?;
    Some(bytes)
}
