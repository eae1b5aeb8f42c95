//! Brotli.

use brotli_decompressor::{BrotliDecompressStream, BrotliResult, BrotliState, StandardAlloc};

use super::output::{Output, STEP};
use crate::Result;
use crate::pdf::corrupt;

/// The most of its own output that the decoder keeps.
const LARGEST_WINDOW: usize = 16 << 20;

pub(super) fn decode(input: &[u8], out: &mut Output) -> Result<()> {
    let memory = StandardAlloc::default();
    // The other constructor accepts an extension whose window is a gibibyte.
    let mut state = BrotliState::new_strict(memory, memory, memory);
    let mut buffer = vec![0; STEP];
    let (mut unread, mut read, mut total, mut window) = (input.len(), 0, 0, 0);
    let outcome = loop {
        let (mut room, mut written) = (STEP, 0);
        let status = BrotliDecompressStream(
            &mut unread,
            &mut read,
            input,
            &mut room,
            &mut written,
            &mut buffer,
            &mut total,
            &mut state,
        );
        let growth = written.min(LARGEST_WINDOW - window);
        out.allowance.take(growth)?;
        window += growth;
        match (out.extend(&buffer[..written]), status) {
            (Ok(()), BrotliResult::NeedsMoreOutput) => {}
            (outcome @ Err(_), _) | (outcome, BrotliResult::ResultSuccess) => break outcome,
            _ => break Err(corrupt("a compressed stream is damaged")),
        }
    };
    out.allowance.give_back(window);
    outcome
}
