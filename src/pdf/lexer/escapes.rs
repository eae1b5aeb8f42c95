//! The values of strings and names, from how they are written.

use std::borrow::Cow;

static HEX_VALUES: [u8; 256] = {
    let mut values = [u8::MAX; 256];
    let mut byte = 0;
    while byte < 256 {
        if let Some(value) = (byte as u8 as char).to_digit(16) {
            values[byte] = value as u8;
        }
        byte += 1;
    }
    values
};

#[inline]
fn hex_value(digit: u8) -> Option<u8> {
    Some(HEX_VALUES[usize::from(digit)]).filter(|&value| value < 16)
}

/// The byte that two hexadecimal digits spell.
#[inline(always)]
pub fn hex_byte(high: u8, low: u8) -> Option<u8> {
    let (high, low) = (HEX_VALUES[usize::from(high)], HEX_VALUES[usize::from(low)]);
    (high | low < 16).then_some(high << 4 | low)
}

/// Appends the bytes that `digits` spell. Other characters are skipped, and an odd last digit is followed by 0.
#[inline(always)]
pub fn decode_hex(mut digits: &[u8], out: &mut Vec<u8>) {
    while let [high, low, rest @ ..] = digits
        && let Some(byte) = hex_byte(*high, *low)
    {
        out.push(byte);
        digits = rest;
    }
    if !digits.is_empty() {
        decode_untidy_hex(digits, out);
    }
}

fn decode_untidy_hex(digits: &[u8], out: &mut Vec<u8>) {
    let mut values = digits.iter().filter_map(|&digit| hex_value(digit));
    while let Some(high) = values.next() {
        out.push(high << 4 | values.next().unwrap_or(0));
    }
}

/// Appends the value of a literal string.
pub fn unescape_string(raw: &[u8], out: &mut Vec<u8>) {
    let mut bytes = raw.iter().copied().peekable();
    while let Some(byte) = bytes.next() {
        if byte != b'\\' {
            out.push(byte);
            continue;
        }
        match bytes.next() {
            Some(b'n') => out.push(b'\n'),
            Some(b'r') => out.push(b'\r'),
            Some(b't') => out.push(b'\t'),
            Some(b'b') => out.push(0x08),
            Some(b'f') => out.push(0x0c),
            Some(first @ b'0'..=b'7') => {
                let more = std::iter::from_fn(|| bytes.next_if(|digit| (b'0'..=b'7').contains(digit))).take(2);
                out.push(more.fold(first - b'0', |value, digit| value << 3 | (digit - b'0')));
            }
            Some(b'\r') => _ = bytes.next_if_eq(&b'\n'),
            Some(b'\n') | None => {}
            Some(other) => out.push(other),
        }
    }
}

/// The value of a name, with each `#xx` replaced.
#[inline]
pub fn unescape_name(raw: &[u8]) -> Cow<'_, [u8]> {
    if raw.iter().all(|&byte| byte != b'#') { Cow::Borrowed(raw) } else { Cow::Owned(replace_escapes(raw)) }
}

#[cold]
fn replace_escapes(raw: &[u8]) -> Vec<u8> {
    let mut name = Vec::with_capacity(raw.len());
    let mut rest = raw;
    while let [byte, after @ ..] = rest {
        rest = after;
        if let (b'#', [high, low, after @ ..]) = (byte, after)
            && let Some(escaped) = hex_byte(*high, *low)
        {
            name.push(escaped);
            rest = after;
        } else {
            name.push(*byte);
        }
    }
    name
}
