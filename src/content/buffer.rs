//! Vectors that ask the memory budget before they grow.

use crate::Result;
use crate::budget::Allowance;

pub(super) trait Buffer<T> {
    /// Makes room for `count` more items.
    fn make_room(&mut self, count: usize, allowance: &Allowance) -> Result<()>;

    fn add(&mut self, item: T, allowance: &Allowance) -> Result<()>;
}

impl<T> Buffer<T> for Vec<T> {
    #[inline(always)]
    fn make_room(&mut self, count: usize, allowance: &Allowance) -> Result<()> {
        if self.capacity() - self.len() < count { grow(self, count, allowance) } else { Ok(()) }
    }

    #[inline(always)]
    fn add(&mut self, item: T, allowance: &Allowance) -> Result<()> {
        self.make_room(1, allowance)?;
        self.push(item);
        Ok(())
    }
}

#[cold]
fn grow<T>(items: &mut Vec<T>, count: usize, allowance: &Allowance) -> Result<()> {
    let capacity = (items.len() + count).max(items.capacity() * 2).max(32);
    allowance.take((capacity - items.capacity()) * size_of::<T>())?;
    items.reserve_exact(capacity - items.len());
    Ok(())
}
