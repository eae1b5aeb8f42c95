//! One answer to a listing request.
//!
//! The storage client would drop a slash at either end of each name, and refuse the whole answer over one `a//b`.

use object_store::ObjectMeta;
use serde::Deserialize;

/// The size of a file or object, and a mark that changes whenever its content does.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Stat {
    pub size: u64,
    pub version: String,
}

impl Stat {
    /// A listing has no generations, so the ETag is the one mark that it shares with a download.
    fn of_object(size: u64, etag: Option<&str>, modified: impl ToString) -> Self {
        Self { size, version: etag.map_or_else(|| modified.to_string(), |etag| etag.trim_matches('"').into()) }
    }
}

impl From<&ObjectMeta> for Stat {
    fn from(meta: &ObjectMeta) -> Self {
        Self::of_object(meta.size, meta.e_tag.as_deref(), meta.last_modified)
    }
}

/// Up to a thousand objects, in the order of their names.
#[derive(Clone, Deserialize)]
pub(super) struct ListingPage {
    #[serde(rename = "Contents", default)]
    pub objects: Vec<ListedObject>,
    #[serde(rename = "NextContinuationToken")]
    pub next_token: Option<String>,
}

/// An object in a listing.
#[derive(Clone, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(crate) struct ListedObject {
    #[serde(rename = "Key")]
    pub name: String,
    size: u64,
    e_tag: Option<String>,
    last_modified: String,
}

impl ListedObject {
    pub fn stat(&self) -> Stat {
        Stat::of_object(self.size, self.e_tag.as_deref(), &self.last_modified)
    }
}
