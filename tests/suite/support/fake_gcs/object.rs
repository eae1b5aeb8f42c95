//! A stored object.

use std::io::Write;
use std::ops::Range;
use std::sync::Arc;

/// Pieces of content at offsets, with zeros between them, and the headers that it is served with.
#[derive(Debug, Clone, Default)]
pub struct Object {
    pub(super) size: u64,
    pieces: Arc<Vec<(u64, Vec<u8>)>>,
    pub(super) generation: u64,
    pub(super) headers: Vec<(&'static str, String)>,
    /// Set when the object is decompressed as it is served, which ignores ranges.
    pub(super) stored_size: Option<usize>,
}

impl<T: Into<Vec<u8>>> From<T> for Object {
    fn from(bytes: T) -> Self {
        let bytes = bytes.into();
        Self::sparse(bytes.len() as u64, vec![(0, bytes)])
    }
}

impl Object {
    /// An object of any size that takes only the memory of `pieces`, each an offset and the bytes there.
    pub fn sparse(size: u64, pieces: Vec<(u64, Vec<u8>)>) -> Self {
        Self { size, pieces: pieces.into(), ..Self::default() }
    }

    /// Uploaded with `Content-Encoding: gzip`: it is served decompressed and whole.
    pub fn transcoded(bytes: &[u8]) -> Self {
        Self { stored_size: Some(gzip(bytes).len()), ..bytes.into() }
    }

    /// Uploaded as `gsutil cp -Z` does: it is served compressed.
    pub fn gzipped(bytes: &[u8]) -> Self {
        Self::from(gzip(bytes)).with_header("Content-Encoding", "gzip").with_header("Cache-Control", "no-transform")
    }

    pub fn with_header(mut self, name: &'static str, value: &str) -> Self {
        self.headers.push((name, value.into()));
        self
    }

    pub(super) fn with_generation(self, generation: u64) -> Self {
        Self { generation, ..self }
    }

    pub(super) fn bytes(&self) -> Vec<u8> {
        self.read(0..self.size)
    }

    pub(super) fn read(&self, range: Range<u64>) -> Vec<u8> {
        let mut bytes = vec![0; (range.end - range.start) as usize];
        for (offset, piece) in self.pieces.iter() {
            let (start, end) = (range.start.max(*offset), range.end.min(offset + piece.len() as u64));
            if start < end {
                let from = |base: u64| (start - base) as usize..(end - base) as usize;
                bytes[from(range.start)].copy_from_slice(&piece[from(*offset)]);
            }
        }
        bytes
    }
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}
