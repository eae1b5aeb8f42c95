//! Finds the documents of one shard, in the order of their names.

use std::path::Path;
use std::sync::Arc;

use walkdir::WalkDir;

use super::manifest;
use super::named_source::{NamedSource, as_prefix, is_pdf};
use super::settings::Batch;
use super::shard::Shard;
use super::sorter::{Sorted, Sorter, merge};
use crate::deadline::Deadline;
use crate::extract::Extractor;
use crate::source::gcs::{Bucket, ListedObject, Listing};
use crate::source::{Source, Storage, absolute, in_order, io_error};
use crate::{ErrorCode, Result};

pub(super) struct Inputs {
    /// What comes in no particular order: folders, manifests and single documents.
    unordered: Sorter<NamedSource>,
    /// Prefixes are listed in order, and so can be read while they are being listed.
    listings: Vec<Sorted<NamedSource>>,
    roots: Vec<String>,
    /// Those of `roots` that have no document of any shard, as a volume that is not mounted has none.
    empty_roots: Vec<String>,
    counter: DocumentCounter,
}

/// Counts the documents, at the cost of listing each prefix a second time.
#[derive(Clone)]
pub(super) struct DocumentCounter {
    shard: Shard,
    unordered: u64,
    prefixes: Vec<(Arc<Bucket>, String)>,
    stop: Deadline,
}

impl Inputs {
    pub fn gather(batch: &Batch, extractor: &Extractor, stop: &Deadline) -> Result<Self> {
        let counter = DocumentCounter { shard: batch.shard, unordered: 0, prefixes: Vec::new(), stop: stop.clone() };
        let mut inputs = Self {
            unordered: Sorter::new(),
            listings: Vec::new(),
            roots: Vec::new(),
            empty_roots: Vec::new(),
            counter,
        };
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

    pub fn counter(&self) -> DocumentCounter {
        self.counter.clone()
    }

    /// An empty folder or prefix is an error that follows the documents of the others.
    pub fn documents(self) -> Result<Sorted<NamedSource>> {
        let documents = merge(self.listings.into_iter().chain([self.unordered.finish()?]))?;
        let complain =
            || Err(ErrorCode::NotFound.because(format!("there is no *.pdf in {}", self.empty_roots.join(" or "))));
        Ok(Box::new(documents.chain((!self.empty_roots.is_empty()).then(complain))))
    }

    fn add_root(&mut self, root: String, has_documents: bool) {
        if !has_documents {
            self.empty_roots.push(root.clone());
        }
        self.roots.push(root);
    }

    fn add(&mut self, document: NamedSource) -> Result<()> {
        if self.counter.shard.holds(&document.name) {
            self.counter.unordered += 1;
            self.unordered.push(document)?;
        }
        Ok(())
    }

    fn add_path(&mut self, root: &Path) -> Result<()> {
        if !root.is_dir() {
            return self.add(NamedSource::local(root.file_name().map_or(root, Path::new), root));
        }
        let mut has_documents = false;
        let document = |path: &Path| NamedSource::local(path.strip_prefix(root).unwrap_or(path), path);
        let has_pdf_name = |path: &Path| is_pdf(path.as_os_str().as_encoded_bytes());
        for entry in WalkDir::new(root).follow_links(true) {
            match entry {
                Ok(entry) if entry.file_type().is_file() && has_pdf_name(entry.path()) => {
                    has_documents = true;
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
                        has_documents = true;
                        self.add(document(path).with_problem(problem))?;
                    }
                }
            }
        }
        self.add_root(root.join("").to_string_lossy().into(), has_documents);
        Ok(())
    }

    /// `name` is a prefix unless it is called a PDF or has nothing below it.
    fn add_url(&mut self, storage: &Storage, bucket: &str, name: &str) -> Result<()> {
        let bucket = storage.bucket(bucket)?;
        let object = name.trim_end_matches('/');
        if !is_pdf(name.as_bytes()) {
            let prefix = as_prefix(name);
            let mut listing = Listing::new(bucket.clone(), &prefix, &self.counter.stop).peekable();
            if listing.peek().is_some() || prefix.is_empty() {
                while listing
                    .next_if(|listed| listed.as_ref().is_ok_and(|listed| !is_pdf(listed.name.as_bytes())))
                    .is_some()
                {}
                self.add_root(bucket.url(&prefix), listing.peek().is_some());
                self.counter.prefixes.push((bucket.clone(), prefix.clone()));
                self.listings.push(listed_documents(listing, bucket, prefix, self.counter.shard));
                return Ok(());
            }
        }
        self.add(NamedSource::new(object.rsplit('/').next().unwrap_or(object), bucket.url(object)))
    }
}

impl DocumentCounter {
    pub fn count(self) -> Result<u64> {
        self.prefixes.into_iter().try_fold(self.unordered, |count, (bucket, prefix)| {
            let listing = Listing::new(bucket.clone(), &prefix, &self.stop);
            listed_documents(listing, bucket, prefix, self.shard).try_fold(count, |count, next| next.map(|_| count + 1))
        })
    }
}

fn listed_documents(
    listing: impl Iterator<Item = Result<ListedObject>> + Send + 'static,
    bucket: Arc<Bucket>,
    prefix: String,
    shard: Shard,
) -> Sorted<NamedSource> {
    Box::new(listing.filter_map(move |listed| {
        let document = listed.map(|listed| {
            let name = listed.name.strip_prefix(&prefix).filter(|name| is_pdf(name.as_bytes()) && shard.holds(name))?;
            Some(NamedSource { stat: Some(listed.stat()), ..NamedSource::new(name, bucket.url(&listed.name)) })
        });
        document.transpose()
    }))
}
