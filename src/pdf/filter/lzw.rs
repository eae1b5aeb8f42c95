//! LZW.

use weezl::decode::Decoder;
use weezl::{BitOrder, LzwStatus};

use super::output::{Output, STEP};
use crate::Result;
use crate::pdf::corrupt;

pub(super) fn decode(mut input: &[u8], early_change: bool, out: &mut Output) -> Result<()> {
    let mut decoder =
        if early_change { Decoder::with_tiff_size_switch(BitOrder::Msb, 8) } else { Decoder::new(BitOrder::Msb, 8) };
    let mut buffer = vec![0; STEP];
    loop {
        let step = decoder.decode_bytes(input, &mut buffer);
        input = &input[step.consumed_in..];
        out.extend(&buffer[..step.consumed_out])?;
        // The end code is often left out.
        if let LzwStatus::Done | LzwStatus::NoProgress = step.status.map_err(|_| corrupt("an LZW stream is damaged"))? {
            return Ok(());
        }
    }
}
