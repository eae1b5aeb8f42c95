//! The standard security handler, mostly on lopdf's ciphers.

mod aes;
mod key;
mod rc4;

use std::sync::Arc;

use bytes::Bytes;
use lopdf::encryption::crypt_filters::{Aes128CryptFilter, Aes256CryptFilter, CryptFilter, Rc4CryptFilter};

use self::key::unsupported;
use super::filter::has_zlib_header;
use super::table::Entry;
use super::{Dictionary, Document, Object, ObjectId, Resolved, corrupt, one_or_many, unless_damaged};
use crate::{Error, Result};

/// `None` leaves the data as it is.
type Cipher = Option<Arc<dyn CryptFilter>>;

/// The key of an open document.
pub(super) struct Crypt {
    /// A file that encrypts only its attachments is open without it.
    key: Result<Vec<u8>>,
    streams: Cipher,
    strings: Cipher,
    /// For embedded files, and for any stream that asks for a cipher by name.
    attachments: Result<Cipher>,
}

impl Crypt {
    /// Finds the key from the empty password, or else from `password` as the user's or the owner's.
    pub fn unlock(document: &Document, encrypt: &Dictionary, password: Option<&str>) -> Result<Self> {
        let version = document.number(encrypt, b"V")?.unwrap_or(1.0) as i64;
        let key = key::find(document, encrypt, version, password);
        let cipher =
            |key| if version < 4 { Ok(Some(Arc::new(Rc4CryptFilter) as _)) } else { cipher(document, encrypt, key) };
        let attachments = cipher(if encrypt.has(b"EFF") { &b"EFF"[..] } else { b"StmF" });
        match (key, cipher(b"StmF"), cipher(b"StrF")) {
            (key, Ok(None), Ok(None)) if encrypt.has(b"EFF") || encrypt.has(b"StmF") => {
                Ok(Self { key, streams: None, strings: None, attachments })
            }
            (key, streams, strings) => {
                let mut crypt = Self { key: Ok(key?), streams: streams?, strings: strings?, attachments };
                if version == 4 {
                    crypt.pad_short_key(document)?;
                }
                Ok(crypt)
            }
        }
    }

    /// Version 4 has keys of 16 bytes. Some producers use a shorter one as it is and others pad it with zeros, so
    /// the first compressed stream decides.
    fn pad_short_key(&mut self, document: &Document) -> Result<()> {
        const OBJECTS_TRIED: usize = 256;
        let Some(mut padded) = self.key.clone().ok().filter(|key| key.len() < 16) else { return Ok(()) };
        let mut is_padded = self.streams.as_ref().is_some_and(|cipher| cipher.method() == b"AESV2");
        for (number, _) in document.table.iter().take(if is_padded { 0 } else { OBJECTS_TRIED }) {
            let Some(Entry::At(offset)) = document.table.get(number) else { continue };
            if let Some((id, parsed)) =
                unless_damaged(document.parse_object(offset, None, &document.allowance))?.flatten()
                && let Object::Stream(stream) = parsed.object
                && stream.dict.has_name(b"Filter", b"FlateDecode")
                && !stream.dict.has_name(b"Type", b"XRef")
                && let Some(head) = document.file.read(stream.start, 2)?.get(..2)
            {
                is_padded = !has_zlib_header(&self.decrypt_stream(id, &stream.dict, head)?);
                break;
            }
        }
        if is_padded {
            padded.resize(16, 0);
            self.key = Ok(padded);
        }
        Ok(())
    }

    pub fn decrypt_stream(&self, id: ObjectId, dict: &Dictionary, data: &[u8]) -> Result<Bytes> {
        let filters = dict.get(b"Filter").map_or(&[][..], one_or_many);
        let names_a_cipher =
            self.streams.is_none() && filters.first().is_some_and(|first| first.as_name() == Some(b"Crypt"));
        let cipher = match names_a_cipher || dict.has_name(b"Type", b"EmbeddedFile") {
            true => self.attachments.as_ref().map_err(Error::clone)?,
            false => &self.streams,
        };
        let Some(cipher) = cipher else { return Ok(Bytes::copy_from_slice(data)) };
        let key = cipher.compute_key(self.key.as_ref().map_err(Error::clone)?, id);
        let plain = key.ok().and_then(|key| match cipher.method() {
            b"AESV2" | b"AESV3" => aes::decrypt(&key, data),
            _ => Some(rc4::decrypt(&key, data)),
        });
        plain.map(Bytes::from).ok_or_else(|| corrupt("the file's key does not fit its cipher"))
    }

    /// A string that cannot be decrypted was probably never encrypted, and stays as it is.
    pub fn decrypt_strings(&self, id: ObjectId, object: &mut Object) {
        match object {
            Object::String(bytes) => {
                if let (Some(cipher), Ok(key)) = (&self.strings, &self.key)
                    && let Ok(plain) = cipher.compute_key(key, id).and_then(|key| cipher.decrypt(&key, bytes))
                {
                    *bytes = plain;
                }
            }
            Object::Array(items) => items.iter_mut().for_each(|item| self.decrypt_strings(id, item)),
            Object::Dictionary(dict) => dict.values_mut().for_each(|value| self.decrypt_strings(id, value)),
            Object::Stream(stream) => stream.dict.values_mut().for_each(|value| self.decrypt_strings(id, value)),
            _ => {}
        }
    }
}

/// The cipher that `key` of the encryption dictionary names.
fn cipher(document: &Document, encrypt: &Dictionary, key: &[u8]) -> Result<Cipher> {
    let name = encrypt.get(key).and_then(|name| name.as_name()).unwrap_or(b"Identity");
    if name == b"Identity" {
        return Ok(None);
    }
    let all = document.get(encrypt, b"CF")?;
    let own = document.get(all.as_ref().and_then(Resolved::dict).ok_or_else(unsupported)?, name)?;
    let method = own.as_ref().and_then(Resolved::dict).and_then(|own| own.get(b"CFM")?.as_name());
    match method {
        Some(b"V2") => Ok(Some(Arc::new(Rc4CryptFilter))),
        Some(b"AESV2") => Ok(Some(Arc::new(Aes128CryptFilter))),
        Some(b"AESV3") => Ok(Some(Arc::new(Aes256CryptFilter))),
        Some(b"None") => Ok(None),
        _ => Err(unsupported()),
    }
}
