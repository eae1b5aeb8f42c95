//! Finds the key of a file from a password.

use lopdf::dictionary;
use lopdf::encryption::{DecryptionError, PasswordAlgorithm};

use super::aes;
use crate::pdf::{Dictionary, Document, Object, Resolved, corrupt};
use crate::{Error, ErrorCode, Result};

/// The key from the empty password, or else from `password` as the user's or the owner's.
pub(super) fn find(document: &Document, encrypt: &Dictionary, version: i64, password: Option<&str>) -> Result<Vec<u8>> {
    if !encrypt.has_name(b"Filter", b"Standard") {
        let message = "the file is locked with a certificate or a rights-management plug-in, not a password";
        return Err(ErrorCode::UnsupportedPdf.because(message));
    }
    let password = password.filter(|password| !password.is_empty());
    for stub in stubs(document, encrypt, version)? {
        if let Some(key) = try_passwords(&stub, password)? {
            return Ok(key);
        }
    }
    Err(match password {
        Some(_) => ErrorCode::WrongPassword.because("the password does not open this file"),
        None => ErrorCode::PasswordRequired.because("the file is encrypted and needs a password"),
    })
}

fn try_passwords(stub: &lopdf::Document, password: Option<&str>) -> Result<Option<Vec<u8>>> {
    let algorithm = PasswordAlgorithm::try_from(stub).map_err(|error| match error {
        lopdf::Error::Decryption(DecryptionError::UnsupportedVersion) => unsupported(),
        _ => corrupt("the encryption dictionary is damaged"),
    })?;
    let value = |key: &[u8]| stub.get_encrypted().ok()?.get(key).ok();
    let revision @ 2..=6 = value(b"R").and_then(|number| number.as_i64().ok()).unwrap_or(0) else {
        return Err(unsupported());
    };
    let string = |key: &[u8]| value(key).and_then(|string| string.as_str().ok()).unwrap_or_default().to_vec();
    let lock = aes::Lock { revision, user: [string(b"U"), string(b"UE")], owner: [string(b"O"), string(b"OE")] };
    let key_from = |password: &Vec<u8>| {
        if revision >= 5 {
            return lock.key(password);
        }
        let user_password = algorithm.resolve_password_for_key_derivation(stub, password).ok()?;
        algorithm.authenticate_user_password(stub, &user_password).ok()?;
        algorithm.compute_file_encryption_key(stub, user_password).ok()
    };
    // Producers differ on how a password outside ASCII becomes bytes.
    let mut spellings: Vec<Vec<u8>> = Vec::from_iter(password.map(Vec::from));
    spellings.extend(password.and_then(|password| algorithm.sanitize_password(password).ok()));
    spellings.push(Vec::new());
    spellings.dedup();
    Ok(spellings.iter().find_map(key_from))
}

/// Documents that hold only what lopdf needs to check a password, in the strict form that it accepts: one for each
/// length that the key may have.
fn stubs(document: &Document, encrypt: &Dictionary, version: i64) -> Result<Vec<lopdf::Document>> {
    let mut common = lopdf::Dictionary::new();
    for key in [&b"R"[..], b"P", b"O", b"U", b"OE", b"UE", b"Perms", b"EncryptMetadata"] {
        if let Some(value) = document.get(encrypt, key)? {
            common.set(key, for_lopdf(&value));
        }
    }
    let id = document.get(&document.trailer, b"ID")?;
    let id = id.map_or_else(|| vec![lopdf::Object::string_literal("")].into(), |id| for_lopdf(&id));
    // Version 2 is the one in which lopdf accepts any length, and the key is made in the same way.
    let with_length = |bits: i64| dictionary! { "V" => 2, "Length" => bits };
    let mut variants = vec![dictionary! { "V" => version.max(1) }];
    match version {
        2 => variants = vec![with_length(stated_bits(document, encrypt)?.unwrap_or(40))],
        4 => {
            let filters = document.get(encrypt, b"CF")?;
            let filter = filters.as_ref().and_then(Resolved::dict).and_then(|filters| filters.iter().next());
            let filter = filter.map(|(_, filter)| document.resolve(filter)).transpose()?;
            for dict in filter.iter().filter_map(Resolved::dict).chain([encrypt]) {
                let bits = stated_bits(document, dict)?.filter(|bits| (40..128).contains(bits) && bits % 8 == 0);
                variants.extend(bits.map(with_length));
            }
        }
        _ => {}
    }
    let stub = |mut strict: lopdf::Dictionary| {
        strict.extend(&common);
        let mut stub = lopdf::Document::new();
        stub.trailer = dictionary! { "Encrypt" => stub.add_object(strict), "ID" => id.clone() };
        stub
    };
    Ok(variants.into_iter().map(stub).collect())
}

/// The kinds of value that a password is checked against.
fn for_lopdf(object: &Object) -> lopdf::Object {
    match object {
        Object::Boolean(value) => (*value).into(),
        Object::Integer(value) => (*value).into(),
        Object::String(bytes) => lopdf::Object::string_literal(bytes.clone()),
        Object::Array(items) => lopdf::Object::Array(items.iter().map(for_lopdf).collect()),
        _ => lopdf::Object::Null,
    }
}

/// The length of the key. Some files give it in bytes.
fn stated_bits(document: &Document, dict: &Dictionary) -> Result<Option<i64>> {
    Ok(document.number(dict, b"Length")?.map(|length| if length < 40.0 { length * 8.0 } else { length } as i64))
}

pub(super) fn unsupported() -> Error {
    ErrorCode::UnsupportedPdf.because("the file's kind of encryption is not supported")
}
