//! Words and ruling lines from the pixels of a page, with the PP-OCRv6 small models.
//!
//! | Step | Module |
//! |---|---|
//! | Find the lines of text, at a scale that suits their size | `detect` |
//! | Find which way is up, and straighten the page | `upright` |
//! | Find ruling lines, take them out of the picture, and find shading | `rules`, `shading` |
//! | Part and join what the detector got wrong | `strips` |
//! | Fit each line's box to its ink, and read it | `band`, `line` |
//! | Pick up the dashes and lone digits that the detector missed | `strays` |
//! | Tell commas from points where the scan is poor | `twins` |
//! | Even out sizes, tell bold type, and order the lines | `typography` |

mod band;
mod blobs;
mod detect;
mod geometry;
mod line;
mod net;
mod picture;
mod rules;
mod shading;
mod spelling;
mod strays;
mod strips;
mod twins;
mod typography;
mod upright;

use std::fmt;

pub use geometry::{Area, Frame};
pub use line::{Line, Word};
pub use picture::{Picture, append_grey};
use rten_onnx::onnx::ModelProto;
pub use shading::Shade;

use self::band::Band;
use self::geometry::Strip;
use self::net::{Detector, Recogniser};

/// The two networks. Any number of threads may read with one engine.
pub struct Engine {
    detector: Detector,
    recogniser: Recogniser,
}

/// What a picture says, in the pixels of its straightened copy.
#[derive(Debug, Default)]
pub struct Reading {
    /// From the straightened copy to the picture. The two have the same centre.
    pub frame: Frame,
    /// The width and height of the picture, swapped if its text runs up or down.
    pub size: [f32; 2],
    /// Row by row.
    pub lines: Vec<Line>,
    /// Horizontal and vertical ruling lines.
    pub rules: Vec<Area>,
    /// Shaded boxes.
    pub shades: Vec<Shade>,
    /// What looks like a line of text, and is too unclear to read.
    pub illegible: Vec<Area>,
}

impl Engine {
    /// The memory that an engine holds.
    pub const BYTES: usize = 12 << 20;

    /// The most that reading `picture` allocates.
    pub fn bytes_to_read(picture: &Picture) -> usize {
        (60 << 20) + picture.levels.len()
    }

    /// Takes the contents of the two ONNX files, which the caller has checked: those of another model give `None`
    /// at best.
    pub fn load(detector: Vec<u8>, recogniser: Vec<u8>) -> Option<Self> {
        let parse = |bytes: Vec<u8>| ModelProto::parse_buf(&bytes).ok();
        Some(Self { detector: Detector::load(parse(detector)?)?, recogniser: Recogniser::load(parse(recogniser)?)? })
    }

    /// Reads `picture`. `proceed` is asked every few milliseconds, and its error ends the work.
    pub fn read<E>(&self, picture: &Picture, proceed: &dyn Fn() -> Result<(), E>) -> Result<Reading, E> {
        let reading = self.read_with_buffers(picture, proceed);
        net::free_spare_buffers();
        reading
    }

    fn read_with_buffers<E>(&self, picture: &Picture, proceed: &dyn Fn() -> Result<(), E>) -> Result<Reading, E> {
        let letter = blobs::letter_size(picture);
        let found = detect::strips(&self.detector, picture, letter, proceed)?;
        let (frame, size) = upright::frame(&self.recogniser, picture, &found);
        let mut reading = Reading { frame, size, ..Reading::default() };
        if found.is_empty() {
            return Ok(reading);
        }
        let mut straight = picture.resampled(frame, size[0] as usize, size[1] as usize);
        // The detector runs the rows of a table together when they stand on end.
        let found = match frame.across[1].abs() > 0.5 {
            true => detect::strips(&self.detector, &straight, letter, proceed)?,
            false => found.iter().map(|strip| strip.seen_from(frame)).collect(),
        };
        net::free_spare_buffers();
        let strips: Vec<Strip> = found.into_iter().map(Strip::squared).collect();
        let em = detect::usual_em(&strips);
        reading.rules = rules::take_out(&mut straight, &strips, em);
        let walls = strips::walls(&reading.rules);
        let strips = strips::mended(strips, &straight, &reading.rules, em);
        reading.shades = shading::find(&straight, em);

        let reader = line::Reader { recogniser: &self.recogniser, picture, frame };
        for strip in &strips {
            proceed()?;
            let band = |strip: Strip| Band::around(&straight, strip, strips::room(strip, &strips, &walls));
            let Some(forward) = band(*strip).filter(|band| !band.is_flat()) else { continue };
            // Nothing says which way a line runs that is not level.
            let reverse = (!strip.is_level()).then(|| reader.read(&band(strip.reversed())?)).flatten();
            match reader.read(&forward).into_iter().chain(reverse).max_by(|a, b| a.confidence.total_cmp(&b.confidence))
            {
                Some(line) if line.is_legible() => reading.lines.push(line),
                _ if strip.is_long() => reading.illegible.push(strip.area()),
                _ => {}
            }
        }
        reading.drop_lone_guesses();
        strays::add(&reader, &straight, &mut reading, em, proceed)?;
        twins::settle(&mut reading.lines);
        typography::settle(&mut reading.lines);
        Ok(reading)
    }
}

impl Reading {
    /// With no plain text around them, odd letters are shapes in a photograph, and longer guesses are at a scrawl.
    /// A page may still have just its number, or one short word.
    fn drop_lone_guesses(&mut self) {
        if self.lines.iter().any(Line::is_plainly_text) {
            return;
        }
        let is_sure = |line: &Line| line.confidence > 0.95 && (line.letters() > 1 || line.words[0].is_figure());
        let guesses = self.lines.extract_if(.., |line| !is_sure(line));
        self.illegible.extend(guesses.filter(|line| line.letters() > 2).map(|line| line.area()));
    }
}

impl fmt::Debug for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Engine").finish_non_exhaustive()
    }
}

/// The value below which `share` of the weight lies. Items are a value and its weight.
fn quantile(items: impl IntoIterator<Item = (f32, f32)>, share: f32) -> Option<f32> {
    let mut items: Vec<_> = items.into_iter().collect();
    items.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut rest = share * items.iter().map(|item| item.1).sum::<f32>();
    let found = items.iter().find(|item| {
        rest -= item.1;
        rest <= 0.0
    });
    found.map(|item| item.0)
}
