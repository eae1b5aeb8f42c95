//! What a backfill is asked to do.

use super::shard::Shard;
use crate::extract::{Resources, Selection};
use crate::output::Options;
use crate::source::Source;

/// A backfill: what to read, and where and how to write it.
pub struct Batch {
    /// Files, folders, objects and prefixes.
    pub sources: Vec<Source>,
    /// Lists with one path or URL a line.
    pub manifests: Vec<Source>,
    /// A folder or a prefix.
    pub destination: Source,
    pub shard: Shard,
    /// Whether to redo results that are there already, even those made with other options or from other sources.
    pub overwrite: bool,
    /// Whether to redo the results that an older version of this program made.
    pub upgrade: bool,
    pub selection: Selection,
    pub options: Options,
    pub resources: Resources,
}
