//! Reads numbers, which are most of a page's content.

use super::Token;

/// The most digits on either side of the point that [`plain_number`] reads.
const PLAIN_DIGITS: usize = 9;
/// How many bytes it wants to see.
pub(super) const WINDOW: usize = 2 * PLAIN_DIGITS + 4;

/// The number that `bytes` begin with, and its length.
#[inline(always)]
pub(super) fn read(bytes: &[u8]) -> (Token<'static>, usize) {
    if let Some(window) = bytes.first_chunk()
        && let Some(number) = plain_number(window)
    {
        return number;
    }
    any_number(bytes)
}

/// The same, if it is written in the usual way. Since they are more than
/// enough, no index needs a check.
#[inline(always)]
pub(super) fn plain_number(bytes: &[u8; WINDOW]) -> Option<(Token<'static>, usize)> {
    const POWERS_OF_TEN: [f64; PLAIN_DIGITS + 1] = [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9];
    if let [digit @ b'0'..=b'9', b' ', ..] = *bytes {
        return Some((Token::Integer((digit - b'0').into()), 1));
    }
    let mut value = 0;
    let is_odd_end = |byte: u8| ENDS_NO_NUMBER[usize::from(byte)];
    let sign = usize::from(bytes[0] == b'-');
    let point = sign + add_digits(&bytes[sign..], &mut value);
    if bytes[point] != b'.' {
        return (!is_odd_end(bytes[point])).then_some((Token::Integer(if sign == 0 { value } else { -value }), point));
    }
    let decimals = add_digits(&bytes[point + 1..], &mut value);
    let length = point + 1 + decimals;
    let value = if sign == 0 { value } else { -value };
    (!is_odd_end(bytes[length])).then(|| (Token::Real(value as f64 / POWERS_OF_TEN[decimals]), length))
}

/// Appends the digits that `bytes` begin with to `value`, and returns how many it took.
#[inline(always)]
fn add_digits(bytes: &[u8], value: &mut i64) -> usize {
    for (count, byte) in bytes[..PLAIN_DIGITS].iter().enumerate() {
        match byte.wrapping_sub(b'0') {
            digit @ 0..=9 => *value = *value * 10 + i64::from(digit),
            _ => return count,
        }
    }
    PLAIN_DIGITS
}

/// The bytes that may be more of a number.
static ENDS_NO_NUMBER: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0;
    while byte < 256 {
        table[byte] = matches!(byte as u8, b'0'..=b'9' | b'-' | b'+' | b'e' | b'E');
        byte += 1;
    }
    table
};

#[cold]
fn any_number(bytes: &[u8]) -> (Token<'static>, usize) {
    let past = |from: usize, is_wanted: fn(&u8) -> bool| {
        from + bytes[from..].iter().take_while(|byte| is_wanted(byte)).count()
    };
    // Some producers double the sign.
    let start = past(0, |byte| matches!(byte, b'-' | b'+'));
    let point = past(start, u8::is_ascii_digit);
    let mut end = if bytes.get(point) == Some(&b'.') { past(point + 1, u8::is_ascii_digit) } else { point };
    // PDF has no exponents, but some producers print `6.1e-17` all the same.
    if let [b'e' | b'E', b'0'..=b'9', ..] | [b'e' | b'E', b'-' | b'+', b'0'..=b'9', ..] = bytes[end..] {
        end = past(end + 2, u8::is_ascii_digit);
    }
    let text = str::from_utf8(&bytes[start..end]).unwrap_or_default();
    let sign = if bytes[0] == b'-' { -1 } else { 1 };
    let token = match text.parse::<i64>() {
        Ok(value) => Token::Integer(sign * value),
        Err(_) if text.is_empty() => Token::Integer(0),
        Err(_) => Token::Real(sign as f64 * text.parse().unwrap_or(0.0)),
    };
    (token, end)
}

#[cfg(test)]
mod tests {
    use super::Token::*;
    use super::*;

    proptest::proptest! {
        #![proptest_config(proptest::test_runner::Config {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            ..Default::default()
        })]

        #[test]
        fn the_quick_way_reads_the_same_number(text in r"[-+.0-9][0-9]{0,11}\.?[0-9]{0,11}[-+. eT]?[0-9]? {22}") {
            let quick = text.as_bytes().first_chunk().and_then(plain_number);
            match (quick, any_number(text.as_bytes())) {
                (Some((Real(quick), length)), (Real(exact), exact_length)) => {
                    assert!((quick - exact).abs() <= exact.abs() * 1e-15 && length == exact_length);
                }
                (quick, exact) => assert!(quick.is_none_or(|quick| quick == exact)),
            }
        }
    }
}
