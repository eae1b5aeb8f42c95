//! Whole objects, down and up.

use std::io::Read;
use std::time::Duration;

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
const BETWEEN_LOOKS: Duration = Duration::from_millis(250);

impl Bucket {
    /// Runs `task` on the storage threads, which must not be blocked.
    pub fn spawn(&self, task: impl Future<Output = ()> + Send + 'static) {
        self.network.handle.spawn(task);
    }

    pub async fn stat(&self, name: &str) -> Result<Stat> {
        let meta = self.store.head(&self.path(name)?).await.map_err(|error| self.error(name, error))?;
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
        outcome.map(drop).map_err(|error| self.error(name, error))
    }

    /// Sees to it that `name` holds `bytes`, which other processes may be storing too. A name takes one write a
    /// second, so this waits for `delay` first, and gives up its own attempts as soon as the bytes are there.
    pub async fn put_in_common(&self, name: &str, bytes: Bytes, delay: Duration) -> Result<()> {
        let stored = async {
            tokio::time::sleep(delay).await;
            self.put(name, bytes.clone()).await
        };
        let is_there =
            async || matches!(self.download(name, bytes.len() as u64).await, Ok((_, Some(found))) if found == bytes);
        let seen = async {
            tokio::time::sleep(BETWEEN_LOOKS).await;
            while !is_there().await {
                tokio::time::sleep(BETWEEN_LOOKS).await;
            }
        };
        tokio::select! {
            outcome = stored => outcome,
            () = seen => Ok(()),
        }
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
            Err(error) => Err(self.error(name, error)),
        });
        self.wait(deadline, deletes.buffer_unordered(PARALLEL_DELETES).try_collect())
    }
}

fn content_type(name: &str) -> Attributes {
    let media_type = match name.rsplit('.').next() {
        Some("json") => "application/json",
        Some("jsonl") => "application/x-ndjson",
        Some("md") => "text/markdown; charset=utf-8",
        Some("csv") => "text/csv; charset=utf-8",
        Some("gz") => "application/gzip",
        _ => "text/plain; charset=utf-8",
    };
    Attributes::from_iter([(Attribute::ContentType, media_type)])
}
