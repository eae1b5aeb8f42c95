//! ASCII85 and ASCIIHex.

use super::Output;
use crate::Result;
use crate::pdf::corrupt;

/// The bytes before `end`, without white space. A zero is kept: it is far more likely to be damage.
fn digits(input: &[u8], end: u8) -> impl Iterator<Item = u8> {
    input.iter().copied().take_while(move |&byte| byte != end).filter(|&byte| !byte.is_ascii_whitespace())
}

pub(super) fn decode_85(input: &[u8], out: &mut Output) -> Result<()> {
    let push = |value: u32, digit: u8| value.wrapping_mul(85).wrapping_add((digit - b'!').into());
    let (mut value, mut count) = (0, 0);
    for digit in digits(input.strip_prefix(b"<~").unwrap_or(input), b'~') {
        match digit {
            b'z' if count == 0 => count = 5,
            b'!'..=b'u' => (value, count) = (push(value, digit), count + 1),
            _ => return Err(corrupt("an ASCII85 stream is damaged")),
        }
        if count == 5 {
            out.extend(&value.to_be_bytes())?;
            (value, count) = (0, 0);
        }
    }
    let padded = (count..5).fold(value, |value, _| push(value, b'u'));
    out.extend(&padded.to_be_bytes()[..count.max(1) - 1])
}

pub(super) fn decode_hex(input: &[u8], out: &mut Output) -> Result<()> {
    let value = |digit: u8| char::from(digit).to_digit(16).ok_or_else(|| corrupt("an ASCIIHex stream is damaged"));
    let mut digits = digits(input, b'>');
    while let Some(high) = digits.next() {
        out.extend(&[(value(high)? << 4 | value(digits.next().unwrap_or(b'0'))?) as u8])?;
    }
    Ok(())
}
