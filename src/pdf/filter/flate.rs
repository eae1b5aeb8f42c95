//! Flate: libdeflate for the usual small, sound stream, and zlib for whatever must be read in steps.

use std::sync::Mutex;

use flate2::{Decompress, FlushDecompress, Status};

use super::output::{Output, STEP};
use crate::Result;
use crate::budget::lock;
use crate::pdf::corrupt;

/// The most that is inflated in one call. Adobe's programs divide a long page into streams of half as much.
const AT_ONCE: usize = 1 << 20;

/// Given more room than this, libdeflate builds larger tables, which a short stream does not repay.
const SHORT: usize = (8 << 10) - 1;

struct Inflater {
    state: libdeflater::Decompressor,
    buffer: Vec<u8>,
}

/// There are as many as have been in use at one time, which may be far fewer than there are threads.
static IDLE: Mutex<Vec<Inflater>> = Mutex::new(Vec::new());

pub(super) fn decode(input: &[u8], out: &mut Output) -> Result<()> {
    // A line end too many often follows the `stream` keyword.
    let input = input.trim_ascii_start();
    if input.is_empty() {
        return Ok(());
    }
    let idle = lock(&IDLE).pop();
    let mut inflater =
        idle.unwrap_or_else(|| Inflater { state: libdeflater::Decompressor::new(), buffer: vec![0; AT_ONCE] });
    let Inflater { state, buffer } = &mut inflater;
    // Each is tried if the stream could expand so many times in it.
    let mut rooms = [(SHORT, 6), (AT_ONCE, 3)].into_iter().filter(|(room, expansion)| input.len() * expansion < *room);
    let result = match rooms.find_map(|(room, _)| state.zlib_decompress(input, &mut buffer[..room]).ok()) {
        Some(length) => out.extend(&buffer[..length]),
        None => decode_in_steps(input, &mut buffer[..STEP], out),
    };
    lock(&IDLE).push(inflater);
    result
}

pub(in crate::pdf) fn has_zlib_header(input: &[u8]) -> bool {
    matches!(*input, [method, flags, ..] if method & 0x8f == 8 && u16::from_be_bytes([method, flags]).is_multiple_of(31))
}

fn decode_in_steps(input: &[u8], buffer: &mut [u8], out: &mut Output) -> Result<()> {
    let damaged = || corrupt("a compressed stream is damaged");
    // Some producers leave out the zlib header, and then the checksum too.
    let has_header = has_zlib_header(input);
    let input = if has_header { &input[2..] } else { input };
    let (mut state, mut sum) = (Decompress::new(false), libdeflater::Adler32::new());
    loop {
        let (read, written) = (state.total_in(), state.total_out());
        let status = state.decompress(&input[read as usize..], buffer, FlushDecompress::None);
        let step = &buffer[..(state.total_out() - written) as usize];
        sum.update(step);
        out.extend(step)?;
        if status.map_err(|_| damaged())? == Status::StreamEnd {
            break;
        }
        if (read, written) == (state.total_in(), state.total_out()) {
            // A stream that was flushed and never closed is whole.
            return if input.trim_ascii_end().ends_with(b"\0\0\xff\xff") { Ok(()) } else { Err(damaged()) };
        }
    }
    let is_sound = match input[state.total_in() as usize..].first_chunk() {
        Some(&checksum) if has_header => u32::from_be_bytes(checksum) == sum.sum(),
        Some(_) => false,
        None => true,
    };
    if is_sound { Ok(()) } else { Err(damaged()) }
}
