//! The standard security handler, mostly on lopdf's ciphers.

mod aes;

use std::sync::Arc;

use bytes::Bytes;
use lopdf::encryption::crypt_filters::{
    Aes128CryptFilter, Aes256CryptFilter, CryptFilter, IdentityCryptFilter, Rc4CryptFilter,
};
use lopdf::encryption::{DecryptionError, PasswordAlgorithm};
use lopdf::{Dictionary, Object, ObjectId, dictionary};

use super::object::has_name;
use super::{Document, Resolved, corrupt, lookup};
use crate::{Error, ErrorCode, Result};

/// The key of an open document.
pub(super) struct Crypt {
    key: Vec<u8>,
    streams: Arc<dyn CryptFilter>,
    strings: Arc<dyn CryptFilter>,
}

impl Crypt {
    /// Finds the key from the empty password, or else from `password` as the user's or the owner's.
    pub fn unlock(document: &Document, encrypt: &Dictionary, password: Option<&str>) -> Result<Self> {
        if !has_name(encrypt, b"Filter", b"Standard") {
            let message = "the file is locked with a certificate or a rights-management plug-in, not a password";
            return Err(ErrorCode::UnsupportedPdf.because(message));
        }
        let version = document.number(encrypt, b"V")?.unwrap_or(1.0) as i64;
        let stub = stub(document, encrypt, version)?;
        let algorithm = PasswordAlgorithm::try_from(&stub).map_err(|error| match error {
            lopdf::Error::Decryption(DecryptionError::UnsupportedVersion) => unsupported(),
            _ => corrupt("the encryption dictionary is damaged"),
        })?;
        let revision = document.number(encrypt, b"R")?.unwrap_or(0.0) as i64;
        if !(2..=6).contains(&revision) {
            return Err(unsupported());
        }
        let string = |key: &[u8]| {
            let value = stub.get_encrypted().ok().and_then(|strict| lookup(strict, key)?.as_str().ok());
            value.unwrap_or_default().to_vec()
        };
        let lock = aes::Lock { revision, user: [string(b"U"), string(b"UE")], owner: [string(b"O"), string(b"OE")] };
        let key_from = |password: &Vec<u8>| {
            if revision >= 5 {
                return lock.key(password);
            }
            let user_password = algorithm.resolve_password_for_key_derivation(&stub, password).ok()?;
            algorithm.authenticate_user_password(&stub, &user_password).ok()?;
            algorithm.compute_file_encryption_key(&stub, user_password).ok()
        };
        let password = password.filter(|password| !password.is_empty());
        // Producers differ on how a password outside ASCII becomes bytes.
        let mut spellings: Vec<Vec<u8>> = Vec::from_iter(password.map(Vec::from));
        spellings.extend(password.and_then(|password| algorithm.sanitize_password(password).ok()));
        spellings.push(Vec::new());
        spellings.dedup();
        let key = spellings.iter().find_map(key_from).ok_or_else(|| match password {
            Some(_) => ErrorCode::WrongPassword.because("the password does not open this file"),
            None => ErrorCode::PasswordRequired.because("the file is encrypted and needs a password"),
        })?;
        let cipher = |key| if version < 4 { Ok(Arc::new(Rc4CryptFilter) as _) } else { cipher(document, encrypt, key) };
        Ok(Self { key, streams: cipher(b"StmF")?, strings: cipher(b"StrF")? })
    }

    pub fn decrypt_stream(&self, id: ObjectId, data: &[u8]) -> Result<Bytes> {
        let plain = self.streams.compute_key(&self.key, id).ok().and_then(|key| match self.streams.method() {
            b"AESV2" | b"AESV3" => aes::decrypt(&key, data),
            _ => self.streams.decrypt(&key, data).ok(),
        });
        plain.map(Bytes::from).ok_or_else(|| corrupt("the file's key does not fit its cipher"))
    }

    /// A string that cannot be decrypted was probably never encrypted, and stays as it is.
    pub fn decrypt_strings(&self, id: ObjectId, object: &mut Object) {
        match object {
            Object::String(bytes, _) => {
                let key = self.strings.compute_key(&self.key, id);
                if let Ok(plain) = key.and_then(|key| self.strings.decrypt(&key, bytes)) {
                    *bytes = plain;
                }
            }
            Object::Array(items) => items.iter_mut().for_each(|item| self.decrypt_strings(id, item)),
            Object::Dictionary(dict) | Object::Stream(lopdf::Stream { dict, .. }) => {
                dict.iter_mut().for_each(|(_, value)| self.decrypt_strings(id, value));
            }
            _ => {}
        }
    }
}

/// A document that holds only what lopdf needs to check a password, in the strict form that it accepts.
fn stub(document: &Document, encrypt: &Dictionary, version: i64) -> Result<lopdf::Document> {
    let mut strict = dictionary! { "V" => version.max(1) };
    for key in [&b"R"[..], b"P", b"O", b"U", b"OE", b"UE", b"Perms", b"EncryptMetadata"] {
        if let Some(value) = document.get(encrypt, key)? {
            strict.set(key, (*value).clone());
        }
    }
    // Other versions have one key length, whatever the file says. Some files give it in bytes.
    if let (2, Some(length)) = (version, document.number(encrypt, b"Length")?) {
        strict.set("Length", if length < 40.0 { length * 8.0 } else { length } as i64);
    }
    let mut stub = lopdf::Document::new();
    let strict = stub.add_object(strict);
    let id = document.get(&document.trailer, b"ID")?;
    let id = id.map_or_else(|| vec![Object::string_literal("")].into(), |id| (*id).clone());
    stub.trailer = dictionary! { "Encrypt" => strict, "ID" => id };
    Ok(stub)
}

/// The cipher that `key` of the encryption dictionary names.
fn cipher(document: &Document, encrypt: &Dictionary, key: &[u8]) -> Result<Arc<dyn CryptFilter>> {
    let name = lookup(encrypt, key).and_then(|name| name.as_name().ok()).unwrap_or(b"Identity");
    if name == b"Identity" {
        return Ok(Arc::new(IdentityCryptFilter));
    }
    let all = document.get(encrypt, b"CF")?;
    let own = document.get(all.as_ref().and_then(Resolved::dict).ok_or_else(unsupported)?, name)?;
    let method = own.as_ref().and_then(Resolved::dict).and_then(|own| lookup(own, b"CFM")?.as_name().ok());
    match method {
        Some(b"V2") => Ok(Arc::new(Rc4CryptFilter)),
        Some(b"AESV2") => Ok(Arc::new(Aes128CryptFilter)),
        Some(b"AESV3") => Ok(Arc::new(Aes256CryptFilter)),
        Some(b"None") => Ok(Arc::new(IdentityCryptFilter)),
        _ => Err(unsupported()),
    }
}

fn unsupported() -> Error {
    ErrorCode::UnsupportedPdf.because("the file's kind of encryption is not supported")
}
