//! The filters that only images use. We decode none of them, and look only at the size that their data declares.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Codec {
    Jpeg,
    Jpeg2000,
    Jbig2,
    Fax,
}

impl Codec {
    pub fn named(filter: &[u8]) -> Option<Self> {
        Some(match filter {
            b"DCTDecode" | b"DCT" => Self::Jpeg,
            b"JPXDecode" => Self::Jpeg2000,
            b"JBIG2Decode" => Self::Jbig2,
            b"CCITTFaxDecode" | b"CCF" => Self::Fax,
            _ => return None,
        })
    }

    /// The most that decoding holds for each sample. Progressive JPEG keeps its coefficients, and JPEG 2000 works in
    /// floating point.
    pub fn bytes_per_sample(self, data: &[u8]) -> usize {
        match self {
            Self::Jpeg if jpeg_frame(data).is_some_and(|frame| frame[1] == BASELINE_FRAME) => 1,
            Self::Jpeg => 3,
            Self::Jpeg2000 => 12,
            Self::Jbig2 | Self::Fax => 1,
        }
    }

    /// The width times the height in the header of `data`.
    pub fn pixels(self, data: &[u8]) -> Option<usize> {
        let (header, length) = match self {
            Self::Jpeg => (jpeg_frame(data)?.get(5..)?, 2),
            Self::Jpeg2000 => (data.get(memchr::memmem::find(data, b"\xff\x4f\xff\x51")? + 8..)?, 4),
            // The first segment is of type 48, page information.
            Self::Jbig2 => (data.get(11..).filter(|_| data[4] == 48)?, 4),
            Self::Fax => return None,
        };
        let (first, second) = header.get(..2 * length)?.split_at(length);
        // JBIG2 has this for a height that is not yet known.
        (second != [0xff; 4]).then(|| big_endian(first).saturating_mul(big_endian(second)))
    }
}

const BASELINE_FRAME: u8 = 0xc0;

/// The segment that starts the frame, from its marker on.
fn jpeg_frame(mut data: &[u8]) -> Option<&[u8]> {
    loop {
        data = &data[memchr::memchr(0xff, data)?..];
        data = match *data.get(1)? {
            BASELINE_FRAME..=0xc2 => return Some(data),
            0 | 0xd0..=0xd9 | 0xff => &data[1..],
            _ => data.get(2 + big_endian(data.get(2..4)?)..)?,
        };
    }
}

fn big_endian(bytes: &[u8]) -> usize {
    bytes.iter().fold(0, |number, &byte| number << 8 | usize::from(byte))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn headers_give_the_size() {
        let with_thumbnail =
            b"\xff\xd8\xff\xe1\x00\x0b\xff\xc0\x00\x11\x08\x00\x01\x00\x01\xff\xc2\x00\x11\x08\x01\x00\x00\x03";
        let jpeg_2000 = b"ftyp\xff\x4f\xff\x51\x00\x29\x00\x00\x00\x00\x01\x00\x00\x00\x00\x03";
        let jbig2 = b"\0\0\0\0\x30\0\x01\0\0\0\x13\0\0\x01\0\0\0\0\x03";
        for (codec, data) in [(Codec::Jpeg, &with_thumbnail[..]), (Codec::Jpeg2000, jpeg_2000), (Codec::Jbig2, jbig2)] {
            assert_eq!(codec.pixels(data), Some(768), "{codec:?}");
            assert!((0..data.len()).all(|length| codec.pixels(&data[..length]).is_none()), "{codec:?}");
        }
    }
}
