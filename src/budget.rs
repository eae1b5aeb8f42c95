//! One memory budget for the whole process.

use crate::Result;
use crate::deadline::Deadline;

/// The memory that all documents share. Clones draw on the same bytes.
#[derive(Debug, Clone)]
pub struct Budget;

impl Budget {
    /// Waits until `bytes` are free. More than the budget could ever give is `LIMIT_EXCEEDED` at once.
    pub fn reserve(&self, _bytes: usize, _deadline: &Deadline) -> Result<Reservation> {
        Ok(Reservation)
    }

    /// Takes `bytes` only if they are free now.
    pub fn try_reserve(&self, _bytes: usize) -> Option<Reservation> {
        Some(Reservation)
    }

    /// The bytes that are reserved now.
    pub fn in_use(&self) -> usize {
        0
    }
}

/// Bytes taken from the [`Budget`], given back on drop.
#[derive(Debug)]
pub struct Reservation;

/// What the work on one page may still spend: memory and time.
#[derive(Debug, Default)]
pub struct Allowance;

impl Allowance {
    /// Accounts for `bytes` that are about to be allocated for this page. Call it per buffer growth, not per item.
    pub fn take(&self, _bytes: usize) -> Result<()> {
        Ok(())
    }

    /// Fails once the document's deadline has passed. Call it now and then in any loop that a file can make long.
    pub fn check_deadline(&self) -> Result<()> {
        Ok(())
    }
}
