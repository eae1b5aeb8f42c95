//! The operands that wait for their operator.

use super::resources::Properties;
use crate::pdf::lexer::Token;
use crate::pdf::lexer::plain::PlainOperands;

/// No operator that we act on takes more numbers than this.
const KEPT_NUMBERS: usize = 8;

/// Operands, sorted by type. Where there are too many, the last ones count, as on a stack.
#[derive(Default)]
pub(super) struct Operands<'a> {
    numbers: [f64; KEPT_NUMBERS],
    count: usize,
    /// The last name, as written.
    pub name: &'a [u8],
    /// The name before it.
    pub tag: &'a [u8],
    pub string: Option<Token<'a>>,
    pub properties: Option<Properties>,
}

impl<'a> PlainOperands<'a> for Operands<'a> {
    #[inline(always)]
    fn push_number(&mut self, value: f64) {
        self.numbers[self.count % KEPT_NUMBERS] = value;
        self.count += 1;
    }

    #[inline(always)]
    fn push_name(&mut self, name: &'a [u8]) {
        (self.tag, self.name) = (self.name, name);
    }
}

impl Operands<'_> {
    /// The last `N` numbers, if there are so many.
    #[inline(always)]
    pub fn last<const N: usize>(&self) -> Option<[f64; N]> {
        let first = self.count.checked_sub(N)?;
        Some(std::array::from_fn(|index| self.numbers[(first + index) % KEPT_NUMBERS]))
    }

    /// All the numbers, or none if there are too many.
    #[inline(always)]
    pub fn numbers(&self) -> &[f64] {
        self.numbers.get(..self.count).unwrap_or_default()
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.count = 0;
    }
}
