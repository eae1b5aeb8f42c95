//! Backfills through the real binary.
