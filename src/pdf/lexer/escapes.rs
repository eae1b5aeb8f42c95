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
pub(super) fn hex_byte(high: u8, low: u8) -> Option<u8> {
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
pub fn unescape_string(mut raw: &[u8], out: &mut Vec<u8>) {
    out.reserve(raw.len());
    while let Some((&first, after)) = raw.split_first() {
        let byte;
        (byte, raw) = if first == b'\\' { escaped_byte(after) } else { (Some(first), after) };
        out.extend(byte);
    }
}

/// What the bytes after a backslash stand for, which is nothing for a line end, and the bytes after those.
#[inline(always)]
pub(super) fn escaped_byte(escape: &[u8]) -> (Option<u8>, &[u8]) {
    let octal = |digits: &[u8]| Some(digits.iter().fold(0_u8, |value, digit| value << 3 | (digit - b'0')));
    match escape {
        [b'0'..=b'7', b'0'..=b'7', b'0'..=b'7', rest @ ..] => (octal(&escape[..3]), rest),
        [b'0'..=b'7', b'0'..=b'7', rest @ ..] => (octal(&escape[..2]), rest),
        [b'0'..=b'7', rest @ ..] => (octal(&escape[..1]), rest),
        [b'n', rest @ ..] => (Some(b'\n'), rest),
        [b'r', rest @ ..] => (Some(b'\r'), rest),
        [b't', rest @ ..] => (Some(b'\t'), rest),
        [b'b', rest @ ..] => (Some(0x08), rest),
        [b'f', rest @ ..] => (Some(0x0c), rest),
        [b'\r', b'\n', rest @ ..] | [b'\r' | b'\n', rest @ ..] | rest @ [] => (None, rest),
        [other, rest @ ..] => (Some(*other), rest),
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
