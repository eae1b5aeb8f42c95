//! Backfills: many documents, resumable.
