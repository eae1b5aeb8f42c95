//! Sorts any number of items in constant memory, through temporary files.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Seek, Write};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Result;
use crate::source::temporary_file_error;

const ITEMS_IN_MEMORY: usize = 2048;
/// This many files of one size are merged into one of the next, which bounds the open files and their buffers.
const FAN_IN: usize = 16;

/// Items in rising order.
pub(super) type Sorted<T> = Box<dyn Iterator<Item = Result<T>> + Send>;

pub(super) struct Sorter<T> {
    items: Vec<T>,
    /// Sorted files, by how often their items have been merged.
    levels: Vec<Vec<File>>,
}

impl<T: Ord + Serialize + DeserializeOwned + Send + 'static> Sorter<T> {
    pub fn new() -> Self {
        Self { items: Vec::new(), levels: Vec::new() }
    }

    pub fn push(&mut self, item: T) -> Result<()> {
        self.items.push(item);
        if self.items.len() < ITEMS_IN_MEMORY {
            return Ok(());
        }
        self.items.sort_unstable();
        let mut file = spill(self.items.drain(..).map(Ok))?;
        for level in &mut self.levels {
            level.push(file);
            if level.len() < FAN_IN {
                return Ok(());
            }
            file = spill(merge(level.drain(..).map(read_back::<T>))?)?;
        }
        self.levels.push(vec![file]);
        Ok(())
    }

    pub fn finish(mut self) -> Result<Sorted<T>> {
        self.items.sort_unstable();
        let in_memory: Sorted<T> = Box::new(self.items.into_iter().map(Ok));
        merge(self.levels.into_iter().flatten().map(read_back).chain([in_memory]))
    }
}

pub(super) fn write_line(mut out: impl Write, item: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut out, item)?;
    out.write_all(b"\n")
}

fn spill<T: Serialize>(items: impl Iterator<Item = Result<T>>) -> Result<File> {
    let mut out = BufWriter::new(tempfile::tempfile().map_err(temporary_file_error)?);
    for item in items {
        write_line(&mut out, &item?).map_err(temporary_file_error)?;
    }
    out.rewind().and_then(|()| Ok(out.into_inner()?)).map_err(temporary_file_error)
}

fn read_back<T: DeserializeOwned>(file: File) -> Sorted<T> {
    let parse = |line: io::Result<String>| Ok(serde_json::from_str(&line?)?);
    Box::new(BufReader::new(file).lines().map(move |line| parse(line).map_err(temporary_file_error)))
}

/// Merges streams that are each in order.
pub(super) fn merge<T: Ord + Send + 'static>(streams: impl IntoIterator<Item = Sorted<T>>) -> Result<Sorted<T>> {
    let mut streams: Vec<_> = streams.into_iter().collect();
    let mut heads = BinaryHeap::new();
    for (index, stream) in streams.iter_mut().enumerate() {
        heads.extend(stream.next().transpose()?.map(|item| Reverse((item, index))));
    }
    // A stream is advanced only when the next item is wanted, so that its error never displaces an item.
    let mut spent: Option<usize> = None;
    Ok(Box::new(std::iter::from_fn(move || {
        if let Some(index) = spent.take() {
            match streams[index].next() {
                Some(Ok(item)) => heads.push(Reverse((item, index))),
                Some(Err(error)) => return Some(Err(error)),
                None => {}
            }
        }
        let Reverse((item, index)) = heads.pop()?;
        spent = Some(index);
        Some(Ok(item))
    })))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sorts_across_every_level() {
        for count in [0, 1, ITEMS_IN_MEMORY, ITEMS_IN_MEMORY * (FAN_IN + 2) + 7] {
            let mut items: Vec<_> = (0..count).map(|item| item * 7919 % 10_007).collect();
            let mut sorter = Sorter::new();
            items.iter().try_for_each(|&item| sorter.push(item)).unwrap();
            items.sort_unstable();
            assert!(sorter.finish().unwrap().map(Result::unwrap).eq(items));
        }
    }
}
