//! Finds the documents of one shard, in the order of their names.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use walkdir::WalkDir;

use super::document::{Document, is_pdf};
use super::sorter::{Sorted, Sorter, merge};
use super::{Batch, Shard, manifest};
use crate::deadline::Deadline;
use crate::extract::Extractor;
use crate::source::gcs::{Bucket, Listing};
use crate::source::{Source, Storage, in_order, io_error};
use crate::{ErrorCode, Result};

pub(super) struct Inputs {
    /// What comes in no particular order: folders, manifests and single documents.
    unordered: Sorter<Document>,
    /// Prefixes are listed in order, and so can be read while they are being listed.
    listings: Vec<Sorted<Document>>,
    roots: Vec<String>,
    census: Census,
}

/// Counts the documents, at the cost of listing each prefix a second time.
#[derive(Clone)]
pub(super) struct Census {
    shard: Shard,
    unordered: u64,
    prefixes: Vec<(Arc<Bucket>, String)>,
    stop: Deadline,
}

impl Inputs {
    pub fn gather(batch: &Batch, extractor: &Extractor, stop: &Deadline) -> Result<Self> {
        let census = Census { shard: batch.shard, unordered: 0, prefixes: Vec::new(), stop: stop.clone() };
        let mut inputs = Self { unordered: Sorter::new(), listings: Vec::new(), roots: Vec::new(), census };
        for source in &batch.sources {
            match source {
                Source::File(path) => inputs.add_path(&absolute(path)?)?,
                Source::Object { bucket, name } => inputs.add_url(extractor.storage(), bucket, name)?,
                Source::Memory(_) | Source::Stdin => {
                    return Err(ErrorCode::ValidationError
                        .because(format!("{source} has no name for its result; to give a list, use --manifest")));
                }
            }
        }
        for source in &batch.manifests {
            let text = in_order(extractor.storage().open(source, extractor.budget(), stop)?);
            manifest::read(text, source, |document| inputs.add(document))?;
        }
        Ok(inputs)
    }

    /// The folders and prefixes that are searched, each ending in a slash.
    pub fn roots(&self) -> Vec<String> {
        self.roots.clone()
    }

    pub fn census(&self) -> Census {
        self.census.clone()
    }

    pub fn documents(self) -> Result<Sorted<Document>> {
        merge(self.listings.into_iter().chain([self.unordered.finish()?]))
    }

    fn add(&mut self, document: Document) -> Result<()> {
        if self.census.shard.holds(&document.name) {
            self.census.unordered += 1;
            self.unordered.push(document)?;
        }
        Ok(())
    }

    fn add_path(&mut self, root: &Path) -> Result<()> {
        if !root.is_dir() {
            return self.add(Document::local(root.file_name().map_or(root, Path::new), root));
        }
        self.roots.push(root.join("").to_string_lossy().into());
        let document = |path: &Path| Document::local(path.strip_prefix(root).unwrap_or(path), path);
        let has_pdf_name = |path: &Path| is_pdf(path.as_os_str().as_encoded_bytes());
        for entry in WalkDir::new(root).follow_links(true) {
            match entry {
                Ok(entry) if entry.file_type().is_file() && has_pdf_name(entry.path()) => {
                    self.add(document(entry.path()))?;
                }
                Ok(_) => {}
                Err(error) => {
                    // A link back to a folder above hides no document, and neither does a stray broken link.
                    let (path, Some(cause)) = (error.path().unwrap_or(root), error.io_error()) else { continue };
                    let problem = io_error(path.display(), cause);
                    if path == root {
                        return Err(problem);
                    } else if problem.code() != ErrorCode::NotFound || has_pdf_name(path) {
                        self.add(document(path).with_problem(problem))?;
                    }
                }
            }
        }
        Ok(())
    }

    /// `name` is a prefix unless it is called a PDF or has nothing below it.
    fn add_url(&mut self, storage: &Storage, bucket: &str, name: &str) -> Result<()> {
        let bucket = storage.bucket(bucket)?;
        let object = name.trim_end_matches('/');
        if !is_pdf(name.as_bytes()) {
            let prefix = as_prefix(name);
            let mut listing = Listing::new(bucket.clone(), &prefix, &self.census.stop).peekable();
            if listing.peek().is_some() || prefix.is_empty() {
                self.roots.push(bucket.url(&prefix));
                self.census.prefixes.push((bucket.clone(), prefix.clone()));
                self.listings.push(listed_documents(listing, bucket, prefix, self.census.shard));
                return Ok(());
            }
        }
        self.add(Document::new(object.rsplit('/').next().unwrap_or(object), bucket.url(object)))
    }
}

impl Census {
    pub fn count(self) -> Result<u64> {
        self.prefixes.into_iter().try_fold(self.unordered, |count, (bucket, prefix)| {
            let listing = Listing::new(bucket.clone(), &prefix, &self.stop);
            listed_documents(listing, bucket, prefix, self.shard).try_fold(count, |count, next| next.map(|_| count + 1))
        })
    }
}

fn listed_documents(
    listing: impl Iterator<Item = <Listing as Iterator>::Item> + Send + 'static,
    bucket: Arc<Bucket>,
    prefix: String,
    shard: Shard,
) -> Sorted<Document> {
    Box::new(listing.filter_map(move |listed| {
        let document = listed.map(|listed| {
            let name = listed.name.strip_prefix(&prefix).filter(|name| is_pdf(name.as_bytes()) && shard.holds(name))?;
            Some(Document { stat: listed.stat, ..Document::new(name, bucket.url(&listed.name)) })
        });
        document.transpose()
    }))
}

/// An object name as the start of the names below it.
pub(super) fn as_prefix(name: &str) -> String {
    if name.is_empty() || name.ends_with('/') { name.into() } else { format!("{name}/") }
}

/// One spelling for a path, from whichever folder it was typed. Links are resolved only as far as `..` needs.
pub(super) fn absolute(path: &Path) -> Result<PathBuf> {
    let mut resolved = PathBuf::new();
    for part in std::path::absolute(path).map_err(|error| io_error(path.display(), &error))?.components() {
        resolved.push(part);
        if part == Component::ParentDir {
            resolved = resolved.canonicalize().unwrap_or(resolved);
        }
    }
    Ok(resolved)
}
