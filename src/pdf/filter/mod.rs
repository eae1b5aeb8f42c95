//! The standard filters, but for those that only images use. Each keeps what it decoded before an error.

mod ascii;
mod brotli;
mod flate;
mod lzw;
mod output;
mod predictor;
mod run_length;

pub(super) use flate::has_zlib_header;
pub use output::Drain;
pub(super) use output::Output;

use super::{corrupt, hole};
use crate::pdf::Object;
use crate::{ErrorCode, Result};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Filter {
    Flate(DecodeParameters),
    Lzw(DecodeParameters),
    Brotli(DecodeParameters),
    Ascii85,
    AsciiHex,
    RunLength,
    /// Changes nothing, and exempts its stream from the document's encryption.
    NotEncrypted,
}

/// A filter's `DecodeParms`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct DecodeParameters {
    predictor: u32,
    colors: u32,
    bits_per_component: u32,
    columns: u32,
    early_change: bool,
    names_a_cipher: bool,
}

impl Default for DecodeParameters {
    fn default() -> Self {
        Self { predictor: 1, colors: 1, bits_per_component: 8, columns: 1, early_change: true, names_a_cipher: false }
    }
}

impl DecodeParameters {
    pub fn set(&mut self, key: &[u8], value: &Object) {
        match (key, value.as_number().map(|number| number as u32)) {
            (b"Predictor", Some(number)) => self.predictor = number,
            (b"Colors", Some(number)) => self.colors = number,
            (b"BitsPerComponent", Some(number)) => self.bits_per_component = number,
            (b"Columns", Some(number)) => self.columns = number,
            (b"EarlyChange", Some(number)) => self.early_change = number != 0,
            (b"Name", _) => self.names_a_cipher = value.as_name().is_some_and(|name| name != b"Identity"),
            _ => {}
        }
    }
}

impl Filter {
    /// The filter called `name`, or `None` if decryption has done its work already.
    pub fn named(name: &[u8], parameters: DecodeParameters) -> Result<Option<Self>> {
        Ok(Some(match name {
            b"FlateDecode" | b"Fl" => Self::Flate(parameters),
            b"LZWDecode" | b"LZW" => Self::Lzw(parameters),
            b"BrotliDecode" => Self::Brotli(parameters),
            b"ASCII85Decode" | b"A85" => Self::Ascii85,
            b"ASCIIHexDecode" | b"AHx" => Self::AsciiHex,
            b"RunLengthDecode" | b"RL" => Self::RunLength,
            b"Crypt" if parameters.names_a_cipher => return Ok(None),
            b"Crypt" => Self::NotEncrypted,
            _ => {
                let name = name[..name.len().min(32)].escape_ascii();
                return Err(ErrorCode::UnsupportedPdf.because(format!("the filter {name} is not supported")));
            }
        }))
    }

    pub fn decode(&self, input: &[u8], out: &mut Output) -> Result<()> {
        if matches!(self, Self::Flate(with) | Self::Lzw(with) | Self::Brotli(with) if with.predictor > 1) {
            out.hold();
        }
        let (inflated, parameters) = match self {
            Self::Brotli(parameters) => (brotli::decode(input, out), parameters),
            Self::Flate(parameters) => (flate::decode(input, out), parameters),
            Self::Lzw(parameters) => (lzw::decode(input, parameters.early_change, out), parameters),
            Self::Ascii85 => return ascii::decode_85(input, out),
            Self::AsciiHex => return ascii::decode_hex(input, out),
            Self::RunLength => return run_length::decode(input, out),
            Self::NotEncrypted => return copy(input, out),
        };
        inflated.and(predictor::undo(parameters, out))
    }
}

fn copy(input: &[u8], out: &mut Output) -> Result<()> {
    input.chunks(16 * output::STEP).try_for_each(|chunk| out.extend(chunk))?;
    if out.is_syntax && hole::is_in_stream(input) { Err(corrupt("a stream is overwritten with zeros")) } else { Ok(()) }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use flate2::write::ZlibEncoder;

    use super::*;
    use crate::budget::Allowance;

    fn decode(filter: Filter, input: &[u8]) -> (Vec<u8>, Result<()>) {
        let mut data = b"kept".to_vec();
        let result = filter.decode(input, &mut Output::new(&mut data, &Allowance::default()));
        (data.strip_prefix(b"kept").unwrap().to_vec(), result)
    }

    fn whole(data: &[u8]) -> (Vec<u8>, Result<()>) {
        (data.to_vec(), Ok(()))
    }

    fn deflated(data: &[u8]) -> Vec<u8> {
        let mut encoder = ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
        encoder.write_all(data).unwrap();
        encoder.finish().unwrap()
    }

    #[test]
    fn text_filters() {
        assert_eq!(decode(Filter::Ascii85, b"9jqo^ z\nBla~>junk"), whole(b"Man \0\0\0\0is"));
        assert_eq!(decode(Filter::AsciiHex, b"48 69 7>41"), whole(b"Hip"));
        assert_eq!(decode(Filter::RunLength, b"\x01ab\xfec\x80d"), whole(b"abccc"));
    }

    #[test]
    fn lzw_with_either_code_change() {
        let data: Vec<u8> = (0..50_000_u32).map(|n| (n * n % 251) as u8).collect();
        let early = weezl::encode::Encoder::with_tiff_size_switch(weezl::BitOrder::Msb, 8).encode(&data).unwrap();
        let late = weezl::encode::Encoder::new(weezl::BitOrder::Msb, 8).encode(&data).unwrap();
        assert_eq!(decode(Filter::Lzw(DecodeParameters::default()), &early), whole(&data));
        assert_eq!(
            decode(Filter::Lzw(DecodeParameters { early_change: false, ..Default::default() }), &late),
            whole(&data)
        );
    }

    #[test]
    fn flate_keeps_what_precedes_damage_and_reports_it() {
        let flate = Filter::Flate(DecodeParameters::default());
        let data: Vec<u8> = (0..400_000).flat_map(|n: u32| n.to_string().into_bytes()).collect();
        let mut packed = deflated(&data);
        assert_eq!(decode(flate, &packed), whole(&data));
        assert_eq!(decode(flate, &packed[..packed.len() - 4]), whole(&data), "only the checksum is missing");
        let (half, result) = decode(flate, &packed[..packed.len() / 2]);
        assert!(result.is_err() && half.len() > data.len() / 3 && data.starts_with(&half));
        *packed.last_mut().unwrap() ^= 1;
        assert!(decode(flate, &packed).1.is_err());
    }

    #[test]
    fn predictors() {
        let with = |predictor| Filter::Flate(DecodeParameters { predictor, columns: 3, ..Default::default() });
        assert_eq!(decode(with(12), &deflated(&[1, 1, 1, 1, 2, 1, 1, 1, 4, 1, 0])), whole(&[1, 2, 3, 2, 3, 4, 3, 3]));
        assert_eq!(decode(with(2), &deflated(&[1, 1, 1, 5, 1, 255])), whole(&[1, 2, 3, 5, 6, 5]));
        let nibbles =
            Filter::Flate(DecodeParameters { predictor: 2, columns: 4, bits_per_component: 4, ..Default::default() });
        assert_eq!(decode(nibbles, &deflated(&[0x11, 0x1f])), whole(&[0x12, 0x32]));
    }
}
