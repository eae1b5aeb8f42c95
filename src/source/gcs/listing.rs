//! Lists objects in the order of their names, a page at a time.

use std::sync::Arc;

use object_store::list::{PaginatedListOptions, PaginatedListStore};

use super::bucket::Bucket;
use super::listed::{ListedObject, ListingPage, Stat};
use crate::deadline::Deadline;
use crate::{ErrorCode, Result};

/// The objects whose names begin with a prefix. It ends after an error.
pub(crate) struct Listing {
    bucket: Arc<Bucket>,
    prefix: String,
    deadline: Deadline,
    /// The request for the next page, if there is one.
    next: Option<PaginatedListOptions>,
    page: std::vec::IntoIter<ListedObject>,
}

impl Listing {
    pub fn new(bucket: Arc<Bucket>, prefix: &str, deadline: &Deadline) -> Self {
        let next = Some(PaginatedListOptions::default());
        Self { bucket, prefix: prefix.into(), deadline: deadline.clone(), next, page: Vec::new().into_iter() }
    }

    fn next_page(&mut self, request: PaginatedListOptions) -> Result<Vec<ListedObject>> {
        let prefix = Some(self.prefix.as_str()).filter(|prefix| !prefix.is_empty());
        let answer = self.bucket.ask(&self.prefix, &self.deadline, self.bucket.store.list_paginated(prefix, request));
        let mut answer =
            answer.map_err(|error| error.code().because(format!("the listing failed: {}", error.message())))?;
        let page = answer.result.extensions.remove::<ListingPage>();
        let page = page.ok_or_else(|| ErrorCode::Internal.because("the transport did not read the listing"))?;
        let page_token = page.next_token.filter(|token| !token.is_empty());
        self.next = page_token.is_some().then(|| PaginatedListOptions { page_token, ..Default::default() });
        Ok(page.objects)
    }
}

impl Iterator for Listing {
    type Item = Result<ListedObject>;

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
pub(crate) struct ObjectFinder {
    listing: Listing,
    /// `page` holds the objects that follow this name.
    after: Option<String>,
    page: Vec<ListedObject>,
}

impl ObjectFinder {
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
            }
            self.after = Some(before);
        }
        let found = self.page.binary_search_by(|listed| listed.name.as_str().cmp(name));
        Ok(found.ok().map(|index| self.page[index].stat()))
    }

    fn covers(&self, name: &str) -> bool {
        self.after.as_deref().is_some_and(|after| after < name) && (self.listing.next.is_none() || self.reaches(name))
    }

    fn reaches(&self, name: &str) -> bool {
        self.page.last().is_some_and(|last| name <= last.name.as_str())
    }
}
