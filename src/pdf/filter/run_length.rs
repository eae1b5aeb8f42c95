//! Run-length encoding.

use super::Output;
use crate::Result;
use crate::pdf::corrupt;

pub(super) fn decode(mut input: &[u8], out: &mut Output) -> Result<()> {
    loop {
        input = match *input {
            [] | [128, ..] => return Ok(()),
            [length @ 129..=255, byte, ref rest @ ..] => {
                out.extend(&[byte; 128][..257 - usize::from(length)])?;
                rest
            }
            [length, ref rest @ ..] => {
                let (literal, rest) = rest
                    .split_at_checked(usize::from(length) + 1)
                    .ok_or_else(|| corrupt("a run-length stream is cut short"))?;
                out.extend(literal)?;
                rest
            }
        };
    }
}
