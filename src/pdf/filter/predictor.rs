//! Undoes the TIFF and PNG predictors, in place.

use lopdf::filters::png::{FilterType, decode_row};

use super::{DecodeParameters, Output};
use crate::Result;
use crate::pdf::corrupt;

/// No sound stream other than an image has rows that are longer.
const LONGEST_ROW: usize = 1 << 20;

pub(super) fn undo(parameters: &DecodeParameters, out: &mut Output) -> Result<()> {
    if parameters.predictor < 2 {
        return Ok(());
    }
    let (colors, bits) = (parameters.colors as usize, parameters.bits_per_component as usize);
    let samples = colors.saturating_mul(parameters.columns as usize);
    let row_bytes = samples.saturating_mul(bits).div_ceil(8);
    if !matches!(bits, 1 | 2 | 4 | 8 | 16) || !(1..=LONGEST_ROW).contains(&row_bytes) {
        return Err(corrupt("a stream's predictor has impossible parameters"));
    }
    if parameters.predictor == 2 {
        out.written().chunks_mut(row_bytes).for_each(|row| undo_tiff(row, samples, colors, bits));
        return Ok(());
    }
    let (length, result) = undo_png(out.written(), row_bytes, (colors * bits).div_ceil(8));
    out.truncate(length);
    result
}

/// Each row moves up over the type bytes before it. Returns the length that is left.
fn undo_png(data: &mut [u8], row_bytes: usize, pixel_bytes: usize) -> (usize, Result<()>) {
    let blank = vec![0; row_bytes.min(data.len())];
    let mut done = 0;
    for start in (0..data.len()).step_by(row_bytes + 1) {
        let Ok(kind) = FilterType::try_from(data[start]) else {
            return (done, Err(corrupt("a stream's predictor is damaged")));
        };
        let length = row_bytes.min(data.len() - start - 1);
        data.copy_within(start + 1..start + 1 + length, done);
        let (earlier, rest) = data.split_at_mut(done);
        let above = if done == 0 { &blank } else { &earlier[done - row_bytes..] };
        decode_row(kind, pixel_bytes.min(length), &above[..length], &mut rest[..length]);
        done += length;
    }
    (done, Ok(()))
}

fn undo_tiff(row: &mut [u8], samples: usize, colors: usize, bits: usize) {
    if bits == 16 {
        let row = row.as_chunks_mut().0;
        for index in colors..row.len() {
            row[index] =
                u16::from_be_bytes(row[index]).wrapping_add(u16::from_be_bytes(row[index - colors])).to_be_bytes();
        }
        return;
    }
    let mask = u8::MAX >> (8 - bits);
    let place = |sample: usize| (sample * bits / 8, 8 - bits - sample * bits % 8);
    for sample in colors..samples.min(row.len() * 8 / bits) {
        let ((byte, shift), (left_byte, left_shift)) = (place(sample), place(sample - colors));
        let sum = (row[byte] >> shift).wrapping_add(row[left_byte] >> left_shift) & mask;
        row[byte] = row[byte] & !(mask << shift) | sum << shift;
    }
}
