//! Objects that are packed into a stream.

use std::sync::Arc;

use super::document::missing;
use super::filter::Output;
use super::lexer::{Lexer, Token};
use super::parser::{Parsed, Parser};
use super::stream::Reach;
use super::{Document, Object, Resolved, corrupt, unless_damaged};
use crate::Result;
use crate::budget::Allowance;

pub(super) struct ObjectStream {
    data: Vec<u8>,
    /// The number of each object and its offset in `data`, by rising number.
    members: Vec<(u32, u32)>,
    pub is_damaged: bool,
}

impl ObjectStream {
    pub fn numbers(&self) -> impl Iterator<Item = u32> {
        self.members.iter().map(|&(number, _)| number)
    }

    pub fn parse(&self, number: u32, allowance: &Allowance) -> Result<Parsed> {
        let index = self.members.binary_search_by_key(&number, |&(number, _)| number).map_err(|_| missing(number))?;
        let bytes = self.data.get(self.members[index].1 as usize..).ok_or_else(|| missing(number))?;
        Parser::new(Lexer::new(bytes), allowance).object()
    }
}

impl Document {
    pub(super) fn object_stream(&self, number: u32, allowance: &Allowance) -> Result<Arc<ObjectStream>> {
        if let Some(cached) = self.object_streams.get(number) {
            return Ok(cached);
        }
        let unpacked = allowance.lend(|| self.unpack(number, allowance))?;
        let bytes = unpacked.data.capacity() + size_of_val(&*unpacked.members) + 2 * size_of::<ObjectStream>();
        if !self.object_streams.fits(bytes) {
            allowance.take(bytes)?;
        }
        Ok(self.object_streams.insert(number, unpacked, bytes, allowance))
    }

    fn unpack(&self, number: u32, allowance: &Allowance) -> Result<ObjectStream> {
        let damaged = || corrupt(format!("object stream {number} is damaged"));
        let Resolved::Indirect(id, object) = self.follow(Reach::Unpacked, (number, 0))? else { return Err(damaged()) };
        let Object::Stream(stream) = &*object else { return Err(damaged()) };
        let first = self.get_within(Reach::Unpacked, &stream.dict, b"First")?;
        let first = first.as_deref().and_then(Object::as_number).ok_or_else(damaged)? as u32;
        let mut data = Vec::new();
        let is_damaged = unless_damaged(self.decode_within(
            Reach::Unpacked,
            id,
            stream,
            Output::new(&mut data, allowance).of_syntax(),
        ))?
        .is_none();

        let mut lexer = Lexer::new(data.get(..first as usize).ok_or_else(damaged)?);
        allowance.take(4 * first as usize)?;
        let mut members = Vec::new();
        while let (Some(Token::Integer(number)), Some(Token::Integer(offset))) = (lexer.next(), lexer.next()) {
            members.push((number as u32, first.saturating_add(offset as u32)));
        }
        members.sort_unstable();
        data.shrink_to_fit();
        Ok(ObjectStream { data, members, is_damaged })
    }
}
