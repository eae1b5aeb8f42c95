//! Every revision of the standard security handler, with each kind of password.

use std::collections::BTreeMap;
use std::sync::Arc;

use lopdf::encryption::crypt_filters::{Aes128CryptFilter, Aes256CryptFilter, CryptFilter};
use lopdf::{EncryptionState, EncryptionVersion, Permissions};
use pdf_parser::ErrorCode;

use super::*;

const OWNER: &str = "owner-päss";

/// The same document in RC4 of 40 and 128 bits, and AES of 128 and 256.
fn encrypted(user_password: &str) -> [Vec<u8>; 4] {
    let mut pdf = sheets(1);
    let info = pdf.object("<< /Title (Payroll) >>");
    let plain = pdf.trailer(&format!("/Info {info} /ID [(0123456789abcdef) (0123456789abcdef)]")).bytes();
    let document = &lopdf::Document::load_mem(&plain).unwrap();
    let (owner_password, permissions) = (OWNER, Permissions::PRINTABLE);
    let name = || b"StdCF".to_vec();
    let only = |cipher: Arc<dyn CryptFilter>| BTreeMap::from([(name(), cipher)]);
    let versions = [
        EncryptionVersion::V1 { document, owner_password, user_password, permissions },
        EncryptionVersion::V2 { document, owner_password, user_password, key_length: 128, permissions },
        EncryptionVersion::V4 {
            document,
            encrypt_metadata: false,
            crypt_filters: only(Arc::new(Aes128CryptFilter)),
            stream_filter: name(),
            string_filter: name(),
            owner_password,
            user_password,
            permissions,
        },
        EncryptionVersion::V5 {
            encrypt_metadata: true,
            crypt_filters: only(Arc::new(Aes256CryptFilter)),
            file_encryption_key: &[7; 32],
            stream_filter: name(),
            string_filter: name(),
            owner_password,
            user_password,
            permissions,
        },
    ];
    versions.map(|version| {
        let (mut document, mut file) = (document.clone(), Vec::new());
        document.encrypt(&EncryptionState::try_from(version).unwrap()).unwrap();
        document.save_to(&mut file).unwrap();
        file
    })
}

fn open(file: &[u8], password: Option<&str>) -> Result<(String, Option<String>), ErrorCode> {
    let selection = password.into_iter().fold(Selection::default(), Selection::with_password);
    let extraction = extract_selection(file, &selection).map_err(|error| error.code())?;
    Ok((page_texts(&extraction).concat(), extraction.metadata.title))
}

fn opened() -> Result<(String, Option<String>), ErrorCode> {
    Ok((sheet(0), Some("Payroll".into())))
}

#[test]
fn the_user_or_the_owner_password_opens_a_file_and_no_other_does() {
    for file in encrypted("sésame") {
        assert_eq!(open(&file, Some("sésame")), opened());
        assert_eq!(open(&file, Some(OWNER)), opened());
        assert_eq!(open(&file, Some("sesame")), Err(ErrorCode::WrongPassword));
        assert_eq!(open(&file, None), Err(ErrorCode::PasswordRequired));
    }
}

#[test]
fn a_file_that_needs_no_password_opens_with_any() {
    for file in encrypted("") {
        for password in [None, Some(OWNER), Some("meant for another file")] {
            assert_eq!(open(&file, password), opened());
        }
    }
}

#[test]
fn an_encrypted_file_is_repaired_too() {
    for file in encrypted("sesame") {
        assert_eq!(open(&replaced(&file, "startxref", "         "), Some("sesame")), opened());
    }
}

#[test]
fn a_certificate_lock_is_unsupported() {
    let file = sheets(1).trailer("/Encrypt << /Filter /Adobe.PubSec /V 4 >>").bytes();
    assert_eq!(open(&file, None), Err(ErrorCode::UnsupportedPdf));
}
