//! Backfills: many documents, resumable, in memory that does not grow with their number.
//!
//! Everything runs in the order of the results' names. `inputs` yields the documents in that order, and the
//! `ledger` what earlier runs did, so `plan` can compare the two in one pass. The `pipeline` fetches, extracts and
//! stores what is left, and the `tally` writes each outcome back to the ledger.

mod destination;
mod events;
mod inputs;
mod ledger;
mod manifest;
mod named_source;
mod pipeline;
mod plan;
mod run;
mod run_record;
mod settings;
mod shard;
mod sizing;
mod sorter;
mod tally;

pub use self::ledger::Stock;
pub use self::settings::Batch;
pub use self::shard::Shard;
pub use self::tally::{RunEnding, RunObserver, Totals};
