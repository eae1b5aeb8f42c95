//! Reads numbers, which are most of a page's content.

use super::Token;

/// The most digits on either side of the point that [`Digits`] has.
const PLAIN_DIGITS: usize = 9;
/// So many bytes hold those with their sign, their point and what follows, so that no index needs a check.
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

/// The same, if it is written in the usual way.
#[inline(always)]
fn plain_number(bytes: &[u8; WINDOW]) -> Option<(Token<'static>, usize)> {
    let sign = usize::from(bytes[0] == b'-');
    let digits = Digits::read(&bytes[sign..]);
    let digits = Digits { all: if sign == 0 { digits.all } else { -digits.all }, ..digits };
    let token = if digits.decimals.is_some() { Token::Real(digits.value()) } else { Token::Integer(digits.all) };
    Digits::may_end_at(bytes[sign + digits.length]).then_some((token, sign + digits.length))
}

/// The start of a number, after its sign.
#[derive(Clone, Copy)]
pub(super) struct Digits {
    /// Its value without the point.
    all: i64,
    /// How many follow the point, if it has one.
    decimals: Option<usize>,
    pub length: usize,
}

impl Digits {
    #[inline(always)]
    pub fn read(window: &[u8]) -> Self {
        let mut all = 0;
        let point = add_digits(window, &mut all);
        if window[point] != b'.' {
            return Self { all, decimals: None, length: point };
        }
        let decimals = add_digits(&window[point + 1..], &mut all);
        Self { all, decimals: Some(decimals), length: point + 1 + decimals }
    }

    /// Whether they are the whole number, if `next` follows them.
    #[inline(always)]
    pub fn may_end_at(next: u8) -> bool {
        !ENDS_NO_NUMBER[usize::from(next)]
    }

    #[inline(always)]
    pub fn value(self) -> f64 {
        const POWERS_OF_TEN: [f64; PLAIN_DIGITS + 1] = [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9];
        self.decimals.map_or(self.all as f64, |decimals| self.all as f64 / POWERS_OF_TEN[decimals])
    }
}

/// Appends the digits that `bytes` begin with to `value`, and returns how many it took.
#[inline(always)]
fn add_digits(bytes: &[u8], value: &mut i64) -> usize {
    for (count, &byte) in bytes[..PLAIN_DIGITS].iter().enumerate() {
        match i64::from(byte) - i64::from(b'0') {
            digit @ 0..=9 => *value = *value * 10 + digit,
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
