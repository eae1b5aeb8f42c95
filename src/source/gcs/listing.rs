//! Lists objects in the order of their names, a page at a time.

use std::sync::Arc;

use object_store::ObjectMeta;
use object_store::list::{PaginatedListOptions, PaginatedListStore};
use object_store::path::Error as PathError;

use super::Bucket;
use crate::Result;
use crate::deadline::Deadline;

/// The most names that the service puts in a page.
const PAGE: usize = 1000;

/// The size of a file or object, and a mark that changes whenever its content does.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Stat {
    pub size: u64,
    pub version: String,
}

impl From<&ObjectMeta> for Stat {
    fn from(meta: &ObjectMeta) -> Self {
        // A listing has no generations, so the ETag is the one mark that it shares with a download.
        let etag = meta.e_tag.as_deref().map(|etag| etag.trim_matches('"').into());
        Self { size: meta.size, version: etag.unwrap_or_else(|| meta.last_modified.to_string()) }
    }
}

pub(crate) struct Listed {
    pub name: String,
    /// `None` for a name that the client cannot use.
    pub stat: Option<Stat>,
}

/// The objects whose names begin with a prefix. It ends after an error.
pub(crate) struct Listing {
    bucket: Arc<Bucket>,
    prefix: String,
    deadline: Deadline,
    /// The request for the next page, if there is one.
    next: Option<PaginatedListOptions>,
    page: std::vec::IntoIter<Listed>,
}

impl Listing {
    pub fn new(bucket: Arc<Bucket>, prefix: &str, deadline: &Deadline) -> Self {
        let next = Some(PaginatedListOptions::default());
        Self { bucket, prefix: prefix.into(), deadline: deadline.clone(), next, page: Vec::new().into_iter() }
    }

    /// One name such as `a//b` makes the client refuse its whole page. So the page shrinks until it holds that
    /// name alone, and the listing goes on after it.
    fn next_page(&mut self, mut request: PaginatedListOptions) -> Result<Vec<Listed>> {
        let prefix = Some(self.prefix.as_str()).filter(|prefix| !prefix.is_empty());
        loop {
            let size = request.max_keys.unwrap_or(PAGE);
            let page = self.bucket.store.list_paginated(prefix, request.clone());
            match self.bucket.wait(&self.deadline, async { Ok(page.await) })? {
                Ok(page) => {
                    let max_keys = Some(size * 2).filter(|&size| size < PAGE);
                    let next = |token| PaginatedListOptions { page_token: Some(token), max_keys, ..Default::default() };
                    self.next = page.page_token.filter(|token| !token.is_empty()).map(next);
                    let listed =
                        |meta: &ObjectMeta| Listed { name: meta.location.to_string(), stat: Some(meta.into()) };
                    return Ok(page.result.objects.iter().map(listed).collect());
                }
                Err(object_store::Error::InvalidPath { .. }) if size > 1 => request.max_keys = Some(size / 2),
                Err(object_store::Error::InvalidPath {
                    source: PathError::EmptySegment { path: name } | PathError::BadSegment { path: name, .. },
                }) if request.offset.as_ref() != Some(&name) => {
                    let offset = Some(name.clone());
                    self.next = Some(PaginatedListOptions { offset, max_keys: Some(1), ..Default::default() });
                    return Ok(vec![Listed { name, stat: None }]);
                }
                Err(error) => {
                    let error = self.bucket.error(&self.prefix, &error);
                    return Err(error.code().because(format!("the listing failed: {}", error.message())));
                }
            }
        }
    }
}

impl Iterator for Listing {
    type Item = Result<Listed>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.page.len() == 0 {
            let request = self.next.take()?;
            match self.next_page(request) {
                Ok(page) => self.page = page.into_iter(),
                Err(error) => return Some(Err(error)),
            }
        }
        self.page.next().map(Ok)
    }
}

/// Looks up objects through a listing. Names asked for in rising order cost one request for each thousand.
pub(crate) struct Finder {
    listing: Listing,
    /// `page` holds the objects that follow this name.
    after: Option<String>,
    page: Vec<Listed>,
}

impl Finder {
    pub fn new(bucket: Arc<Bucket>, prefix: &str, deadline: &Deadline) -> Self {
        Self { listing: Listing::new(bucket, prefix, deadline), after: None, page: Vec::new() }
    }

    pub fn find(&mut self, name: &str) -> Result<Option<Stat>> {
        if !self.covers(name) {
            let mut before = name.to_owned();
            before.pop();
            self.after = None;
            self.listing.next = Some(PaginatedListOptions { offset: Some(before.clone()), ..Default::default() });
            self.page.clear();
            while !self.reaches(name)
                && let Some(request) = self.listing.next.take()
            {
                if let Some(last) = self.page.pop() {
                    before = last.name;
                }
                self.page = self.listing.next_page(request)?;
                // A folder marker `a/` is listed as `a`, out of order.
                self.page.sort_by(|a, b| a.name.cmp(&b.name));
            }
            self.after = Some(before);
        }
        let found = self.page.binary_search_by(|listed| listed.name.as_str().cmp(name));
        Ok(found.ok().and_then(|index| self.page[index].stat.clone()))
    }

    fn covers(&self, name: &str) -> bool {
        self.after.as_deref().is_some_and(|after| after < name) && (self.listing.next.is_none() || self.reaches(name))
    }

    fn reaches(&self, name: &str) -> bool {
        self.page.last().is_some_and(|last| name <= last.name.as_str())
    }
}
