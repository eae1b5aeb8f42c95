//! Whole objects, down and up.

use std::io::Read;

use bytes::Bytes;
use futures_util::{StreamExt, TryStreamExt, stream};
use object_store::{Attribute, Attributes, MultipartUpload, ObjectStore, ObjectStoreExt};

use super::{Bucket, Stat};
use crate::Result;
use crate::deadline::Deadline;
use crate::source::temporary_file_error;

/// The smallest part of an upload that the service takes.
const PART: usize = 5 << 20;
const PARALLEL_DELETES: usize = 32;

impl Bucket {
    /// Runs `task` on the storage threads, which must not be blocked.
    pub fn spawn(&self, task: impl Future<Output = ()> + Send + 'static) {
        self.network.handle.spawn(task);
    }

    pub async fn stat(&self, name: &str) -> Result<Stat> {
        let meta = self.store.head(&self.path(name)?).await.map_err(|error| self.error(name, &error))?;
        Ok(Stat::from(&meta))
    }

    /// The object's stat, with its bytes if it is stored plainly and has no more than `most`.
    pub async fn download(&self, name: &str, most: u64) -> Result<(Stat, Option<Bytes>)> {
        match self.get_tail(name, most.max(1)).await? {
            Some(tail) if tail.range.start == 0 => Ok((Stat::from(&tail.meta), Some(self.collect(name, tail).await?))),
            Some(tail) => Ok((Stat::from(&tail.meta), None)),
            None => Ok((self.stat(name).await?, None)),
        }
    }

    pub async fn put(&self, name: &str, bytes: Bytes) -> Result<()> {
        let outcome = self.store.put_opts(&self.path(name)?, bytes.into(), content_type(name).into()).await;
        outcome.map(drop).map_err(|error| self.error(name, &error))
    }

    /// Stores all of `content`, holding one part in memory at a time. The object appears whole or not at all.
    pub fn upload(&self, name: &str, mut content: impl Read, deadline: &Deadline) -> Result<()> {
        let mut next_part = || {
            let mut part = Vec::with_capacity(PART);
            let read = content.by_ref().take(PART as u64).read_to_end(&mut part);
            read.map(|_| Bytes::from(part)).map_err(temporary_file_error)
        };
        let mut part = next_part()?;
        if part.len() < PART {
            return self.wait(deadline, self.put(name, part));
        }
        let path = self.path(name)?;
        let mut upload = self.ask(name, deadline, self.store.put_multipart_opts(&path, content_type(name).into()))?;
        let mut send = |upload: &mut dyn MultipartUpload| {
            while !part.is_empty() {
                self.ask(name, deadline, upload.put_part(std::mem::take(&mut part).into()))?;
                part = next_part()?;
            }
            self.ask(name, deadline, upload.complete()).map(drop)
        };
        send(&mut *upload).inspect_err(|_| {
            // Parts that stay behind are billed, but the first error is the one to report.
            let _ = self.ask(name, &Deadline::after(super::SILENCE), upload.abort());
        })
    }

    /// Deletes those of `names` that exist.
    pub fn delete(&self, names: &[String], deadline: &Deadline) -> Result<()> {
        let deletes = stream::iter(names).map(async |name| match self.store.delete(&self.path(name)?).await {
            Ok(()) | Err(object_store::Error::NotFound { .. }) => Ok(()),
            Err(error) => Err(self.error(name, &error)),
        });
        self.wait(deadline, deletes.buffer_unordered(PARALLEL_DELETES).try_collect())
    }
}

fn content_type(name: &str) -> Attributes {
    let media_type = match name.rsplit('.').next() {
        Some("json") => "application/json",
        Some("md") => "text/markdown; charset=utf-8",
        Some("csv") => "text/csv; charset=utf-8",
        Some("gz") => "application/gzip",
        _ => "text/plain; charset=utf-8",
    };
    Attributes::from_iter([(Attribute::ContentType, media_type)])
}
