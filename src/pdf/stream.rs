//! Finds a stream's data in the file, and takes it through decryption and its filters.

use bytes::Bytes;

use super::filter::{DecodeParameters, Drain, Filter, Output};
use super::lexer::is_space;
use super::object::one_or_many;
use super::{Dictionary, Document, Object, ObjectId, Resolved, Stream, corrupt, unless_damaged};
use crate::budget::Allowance;
use crate::{Result, limits};

/// How much is read after a stream's data to see that it ends there.
pub(super) const END_LOOKAHEAD: usize = 32;

/// Drawings compress by less than this, and a stream that is made to exhaust us by far more.
const MOST_EXPANSION: usize = 32;

/// Which objects a reference may lead to.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reach {
    All,
    /// None in an object stream. This is all that an object stream may use, so that reading one never needs itself.
    Unpacked,
}

pub(super) fn begins_with_end(bytes: &[u8]) -> bool {
    let spaces = bytes.iter().take(END_LOOKAHEAD / 2).take_while(|&&byte| is_space(byte)).count();
    is_end(&bytes[spaces..])
}

pub(super) fn find_end(bytes: &[u8]) -> Option<usize> {
    memchr::memmem::find_iter(bytes, b"end").find(|&found| is_end(&bytes[found..]))
}

fn is_end(bytes: &[u8]) -> bool {
    bytes.starts_with(b"endstream") || bytes.starts_with(b"endobj")
}

impl Document {
    /// Appends the data of `stream` to `out`, decrypted and unfiltered, and charges it to `allowance`.
    /// On an error, `out` keeps what could be decoded before it.
    pub fn decode(&self, stream: &Resolved, out: &mut Vec<u8>, allowance: &Allowance) -> Result<()> {
        self.decode_to(stream, Output::new(out, allowance))
    }

    /// [`Document::decode`] for a stream of operators, in which a run of zeros is damage.
    pub fn decode_syntax(&self, stream: &Resolved, out: &mut Vec<u8>, allowance: &Allowance) -> Result<()> {
        self.decode_to(stream, Output::new(out, allowance).of_syntax())
    }

    /// [`Document::decode_syntax`] for a stream that may be too long to hold. Whenever `out` is full, `drain` is called.
    pub fn decode_in_pieces(
        &self,
        stream: &Resolved,
        out: &mut Vec<u8>,
        allowance: &Allowance,
        drain: Drain,
    ) -> Result<()> {
        self.decode_to(stream, Output::new(out, allowance).of_syntax().drained_by(drain, self.most_decoded()))
    }

    /// The most that all the file's streams could honestly decode to, in bytes.
    pub fn most_decoded(&self) -> usize {
        (self.file.size() as usize).saturating_mul(MOST_EXPANSION)
    }

    fn decode_to(&self, stream: &Resolved, out: Output) -> Result<()> {
        match (stream.id(), &**stream) {
            (Some(id), Object::Stream(stream)) => self.decode_within(Reach::All, id, stream, out),
            _ => Err(corrupt("a stream is missing")),
        }
    }

    pub(super) fn decode_within(&self, reach: Reach, id: ObjectId, stream: &Stream, mut out: Output) -> Result<()> {
        let allowance = out.allowance;
        allowance.count_read(0)?;
        let filters = self.filters(reach, &stream.dict)?;
        let (mut data, mut outcome) = self.raw_data(reach, stream, allowance)?;
        let mut borrowed = data.len();
        allowance.count_read(data.len())?;
        if let Some(crypt) = self.crypt.as_ref().filter(|_| !filters.contains(&Filter::NotEncrypted)) {
            allowance.take(data.len())?;
            borrowed += data.len();
            data = crypt.decrypt_stream(id, &stream.dict, &data)?;
        }
        let (last, earlier) = filters.split_last().unwrap_or((&Filter::NotEncrypted, &[]));
        for filter in earlier {
            let mut stage = Vec::new();
            match filter.decode(&data, &mut Output::new(&mut stage, allowance)) {
                Err(error) if !error.is_local_to_page() => return Err(error),
                result => outcome = outcome.and(result),
            }
            allowance.give_back(std::mem::replace(&mut borrowed, stage.capacity()));
            data = stage.into();
        }
        let result = last.decode(&data, &mut out);
        allowance.give_back(borrowed);
        match result {
            Err(error) if !error.is_local_to_page() => Err(error),
            result => outcome.and(result),
        }
    }

    /// The data as it is stored, charged to `allowance`, and whether all of it is there.
    fn raw_data(&self, reach: Reach, stream: &Stream, allowance: &Allowance) -> Result<(Bytes, Result<()>)> {
        let start = stream.start;
        let stated = unless_damaged(self.get_within(reach, &stream.dict, b"Length"))?.flatten();
        let stated = stated.as_deref().and_then(Object::as_number).map(|length| length as u64);
        if let Some(length) = stated.filter(|&length| length < self.file.size().saturating_sub(start))
            && let Some(data) = self.data_of_length(start, length as usize, allowance)?
        {
            return Ok((data, Ok(())));
        }
        let (length, outcome) = self.file.parse_at(start, allowance, |bytes, is_last| match find_end(bytes) {
            Some(end) => {
                let data = bytes[..end].strip_suffix(b"\n").unwrap_or(&bytes[..end]);
                Ok(Some((data.strip_suffix(b"\r").unwrap_or(data).len(), Ok(()))))
            }
            None if is_last => Ok(Some((bytes.len(), Err(corrupt("a stream is cut short"))))),
            None => limits::STREAM_BYTES.check(bytes.len()).map(|()| None),
        })?;
        allowance.take(length)?;
        Ok((self.file.read(start, length)?.slice(..length), outcome))
    }

    /// The `length` bytes at `start`, if a stream ends after them.
    fn data_of_length(&self, start: u64, length: usize, allowance: &Allowance) -> Result<Option<Bytes>> {
        const WORTH_A_LOOK_FIRST: usize = 256 << 10;
        if length > WORTH_A_LOOK_FIRST && !begins_with_end(&self.file.read(start + length as u64, END_LOOKAHEAD)?) {
            return Ok(None);
        }
        limits::STREAM_BYTES.check(length)?;
        allowance.take(length)?;
        let bytes = self.file.read(start, length + END_LOOKAHEAD)?;
        if begins_with_end(&bytes[length..]) {
            return Ok(Some(bytes.slice(..length)));
        }
        allowance.give_back(length);
        Ok(None)
    }

    fn filters(&self, reach: Reach, dict: &Dictionary) -> Result<Vec<Filter>> {
        let Some(names) = self.get_within(reach, dict, b"Filter")? else { return Ok(Vec::new()) };
        limits::FILTERS.check(one_or_many(&names).len())?;
        let all_parameters = self.get_within(reach, dict, b"DecodeParms")?;
        let mut all_parameters = all_parameters.as_deref().map_or(&[][..], one_or_many).iter();
        let mut filters = Vec::new();
        for name in one_or_many(&names) {
            let own = all_parameters.next().map(|own| self.resolve_within(reach, own)).transpose()?;
            let mut parameters = DecodeParameters::default();
            for (key, value) in own.as_ref().and_then(Resolved::dict).into_iter().flatten() {
                parameters.set(key, &*self.resolve_within(reach, value)?);
            }
            let Object::Name(name) = &*self.resolve_within(reach, name)? else {
                return Err(corrupt("a stream's filter is not a name"));
            };
            filters.extend(Filter::named(name, parameters)?);
        }
        Ok(filters)
    }
}
