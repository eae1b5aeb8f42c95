//! Reads what is written in the usual way, for loops that know what to expect. Nothing here calls anything, so those
//! loops stay in registers. Each function gives what it read and the bytes after it, or else leaves them to the
//! [`Lexer`](super::Lexer).

use super::escapes::{escaped_byte, hex_byte};
use super::number::{Digits, WINDOW};
use super::{is_regular, is_space};

const LONGEST_OPERATOR: usize = 3;

/// What stands before an operator.
pub trait PlainOperands<'a> {
    fn push_number(&mut self, value: f64);
    /// `name` is as written, without its slash.
    fn push_name(&mut self, name: &'a [u8]);
}

/// Passes on the numbers and names that come next, and gives the operator after them if one does.
#[inline(always)]
pub fn operation<'a>(mut rest: &'a [u8], operands: &mut impl PlainOperands<'a>) -> (Option<&'a [u8]>, &'a [u8]) {
    while let Some(window) = rest.first_chunk::<WINDOW>() {
        rest = match window[0] {
            b'A'.. => {
                let mut length = 0;
                while length <= LONGEST_OPERATOR && is_regular(window[length]) {
                    length += 1;
                }
                if !(1..=LONGEST_OPERATOR).contains(&length) {
                    break;
                }
                let after = if is_space(window[length]) { &rest[length + 1..] } else { &rest[length..] };
                return (Some(&rest[..length]), after);
            }
            b'/' => {
                let length = window[1..].iter().take_while(|&&byte| is_regular(byte)).count();
                let Some(&end) = window.get(1 + length) else { break };
                operands.push_name(&rest[1..1 + length]);
                &rest[1 + length + usize::from(end == b' ')..]
            }
            b'-'..=b'9' => {
                let Some((value, after)) = number(rest) else { break };
                operands.push_number(value);
                after
            }
            byte if is_space(byte) => &rest[1..],
            _ => break,
        };
    }
    (None, rest)
}

/// The number that `rest` begins with. A space after it is passed over too.
#[inline(always)]
pub fn number(rest: &[u8]) -> Option<(f64, &[u8])> {
    let window = rest.first_chunk::<WINDOW>()?;
    match window[0] {
        b'0'..=b'9' | b'.' => unsigned_number(window, rest),
        b'-' => unsigned_number(&window[1..], &rest[1..]).map(|(value, after)| (0.0 - value, after)),
        _ => None,
    }
}

#[inline(always)]
fn unsigned_number<'a>(window: &[u8], rest: &'a [u8]) -> Option<(f64, &'a [u8])> {
    let digits = Digits::read(window);
    match window[digits.length] {
        b' ' => Some((digits.value(), &rest[digits.length + 1..])),
        end => Digits::may_end_at(end).then(|| (digits.value(), &rest[digits.length..])),
    }
}

/// How a string is written.
pub trait Notation {
    const END: u8;

    /// The next byte of the string, which has not ended.
    fn byte(rest: &[u8]) -> Option<(u8, &[u8])>;
}

/// `(A string)`, with no brackets in it but escaped ones.
pub struct Literal;

/// `<4120>`, with no spaces in it.
pub struct Hexadecimal;

impl Notation for Literal {
    const END: u8 = b')';

    #[inline(always)]
    fn byte(rest: &[u8]) -> Option<(u8, &[u8])> {
        match rest {
            [b'\\', escape @ ..] => {
                let (byte, after) = escaped_byte(escape);
                Some((byte?, after))
            }
            [b'(' | b')', ..] | [] => None,
            [byte, after @ ..] => Some((*byte, after)),
        }
    }
}

impl Notation for Hexadecimal {
    const END: u8 = b'>';

    #[inline(always)]
    fn byte(rest: &[u8]) -> Option<(u8, &[u8])> {
        let (&[high, low], after) = rest.split_first_chunk()?;
        Some((hex_byte(high, low)?, after))
    }
}
