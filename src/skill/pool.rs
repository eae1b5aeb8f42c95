//! Memory for uploads and responses, which are held while the network is waited for.

use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::budget::{Budget, Reservation};

/// The bytes that one permit stands for.
const UNIT: usize = 4 << 10;
/// The most that a holder may have and still count as small.
const SMALL: usize = 2 << 20;

/// A capped part of a [`Budget`] that tasks can wait for. It is given out first come, first served, with some kept
/// for small holders so that none of them has to wait behind a large one.
pub(crate) struct Pool {
    budget: Budget,
    kept: Arc<Semaphore>,
    common: Arc<Semaphore>,
    kept_units: usize,
    common_units: usize,
}

impl Pool {
    pub fn new(budget: &Budget, bytes: usize) -> Self {
        let units = (bytes / UNIT).min(u32::MAX as usize);
        let (kept_units, common_units) = (units / 5, units - units / 5);
        let [kept, common] = [kept_units, common_units].map(|units| Arc::new(Semaphore::new(units)));
        Self { budget: budget.clone(), kept, common, kept_units, common_units }
    }

    /// The most that a small holder has.
    pub fn small(&self) -> usize {
        SMALL.min(self.kept_units * UNIT / 2)
    }

    /// The most that any holder can have.
    pub fn largest(&self) -> usize {
        self.common_units * UNIT
    }

    /// Waits until `charge` covers `bytes`, or [`Self::largest`] if that is less.
    pub async fn grow(&self, charge: &mut Charge, bytes: usize) {
        let missing = bytes.min(self.largest()).saturating_sub(charge.bytes).div_ceil(UNIT);
        if missing == 0 {
            return;
        }
        let permit = tokio::select! {
            biased;
            permit = acquire(&self.kept, missing), if bytes <= self.small() => permit,
            permit = acquire(&self.common, missing) => permit,
        };
        self.add(charge, permit).await;
    }

    /// Waits for a charge of at most [`Self::small`] that is in nobody's way while it waits to grow large.
    pub async fn begin_small(&self, charge: &mut Charge, bytes: usize) {
        self.add(charge, acquire(&self.kept, bytes.div_ceil(UNIT)).await).await;
    }

    async fn add(&self, charge: &mut Charge, permit: OwnedSemaphorePermit) {
        let bytes = permit.num_permits() * UNIT;
        // The caps make this wait rare.
        let reservation = loop {
            match self.budget.try_reserve(bytes) {
                Some(reservation) => break reservation,
                None => tokio::time::sleep(Duration::from_millis(5)).await,
            }
        };
        charge.parts.push((reservation, permit));
        charge.bytes += bytes;
    }
}

async fn acquire(semaphore: &Arc<Semaphore>, units: usize) -> OwnedSemaphorePermit {
    Arc::clone(semaphore).acquire_many_owned(units as u32).await.expect("the semaphore is never closed")
}

/// Bytes taken from a [`Pool`], given back on drop.
#[derive(Default)]
pub(crate) struct Charge {
    parts: Vec<(Reservation, OwnedSemaphorePermit)>,
    bytes: usize,
}

impl Charge {
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// The same `bytes`, which keep this charge for as long as anything refers to them.
    pub fn attach(self: &Arc<Self>, bytes: impl AsRef<[u8]> + Send + 'static) -> Bytes {
        Bytes::from_owner(Charged { bytes, _charge: Arc::clone(self) })
    }
}

struct Charged<T> {
    bytes: T,
    _charge: Arc<Charge>,
}

impl<T: AsRef<[u8]>> AsRef<[u8]> for Charged<T> {
    fn as_ref(&self) -> &[u8] {
        self.bytes.as_ref()
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    #[test]
    fn a_small_holder_passes_a_large_one_that_waits() {
        let pool = Pool::new(&Budget::new(100 << 20), 50 << 20);
        let [mut first, mut second, mut small] = [(); 3].map(|()| Charge::default());
        assert!(pool.grow(&mut first, 30 << 20).now_or_never().is_some());
        let mut waiting = Box::pin(pool.grow(&mut second, 30 << 20));
        assert!(waiting.as_mut().now_or_never().is_none());
        assert!(pool.grow(&mut small, 1 << 20).now_or_never().is_some());
        drop(first);
        assert!(waiting.now_or_never().is_some());
        assert_eq!(pool.budget.in_use(), 31 << 20);
    }

    #[test]
    fn a_charge_lasts_as_long_as_its_bytes() {
        let (pool, mut charge) = (Pool::new(&Budget::new(100 << 20), 50 << 20), Charge::default());
        pool.grow(&mut charge, UNIT).now_or_never();
        let slice = Arc::new(charge).attach(vec![0; UNIT]).slice(1..2);
        assert_eq!(pool.budget.in_use(), UNIT);
        drop(slice);
        assert_eq!(pool.budget.in_use(), 0);
    }
}
