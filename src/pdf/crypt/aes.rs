//! The parts of AES encryption where lopdf is slow or strict: the 256-bit key, and the padding of streams.

use aes::cipher::consts::U16;
use aes::cipher::{Array, BlockModeDecrypt, BlockModeEncrypt, KeyIvInit};
use aes::{Aes128, Aes256};
use sha2::{Digest, Sha256, Sha384, Sha512};

const BLOCK: usize = 16;
const LONGEST_PASSWORD: usize = 127;

/// The strings of an encryption dictionary of revision 5 or 6.
pub(super) struct Lock {
    pub revision: i64,
    /// `U` and `UE`: a hash with two salts, and the key of the file as the user's password encrypts it.
    pub user: [Vec<u8>; 2],
    /// `O` and `OE`.
    pub owner: [Vec<u8>; 2],
}

impl Lock {
    /// The key of the file. The user's password is tried first: it is the usual one, and half the work.
    pub fn key(&self, password: &[u8]) -> Option<Vec<u8>> {
        let password = &password[..password.len().min(LONGEST_PASSWORD)];
        [(&self.user, &[][..]), (&self.owner, self.user[0].get(..48)?)].into_iter().find_map(|([check, key], extra)| {
            let (hash, salts) = check.get(..48)?.split_at(32);
            let mut key = key.get(..32)?.to_vec();
            (self.hash(password, &salts[..8], extra)? == hash).then_some(())?;
            decrypt_blocks(&self.hash(password, &salts[8..], extra)?, &[0; BLOCK], &mut key)?;
            Some(key)
        })
    }

    /// Algorithm 2.B of ISO 32000-2.
    fn hash(&self, password: &[u8], salt: &[u8], extra: &[u8]) -> Option<Vec<u8>> {
        let mut hash = Sha256::digest([password, salt, extra].concat()).to_vec();
        for round in (1..).take_while(|_| self.revision > 5) {
            let mut data = [password, &hash, extra].concat().repeat(64);
            cbc::Encryptor::<Aes128>::new_from_slices(&hash[..16], &hash[16..32])
                .ok()?
                .encrypt_blocks(blocks(&mut data));
            hash = match data[..BLOCK].iter().map(|&byte| u32::from(byte)).sum::<u32>() % 3 {
                0 => Sha256::digest(&data).to_vec(),
                1 => Sha384::digest(&data).to_vec(),
                _ => Sha512::digest(&data).to_vec(),
            };
            if round >= 64 && u32::from(*data.last()?) + 32 <= round {
                break;
            }
        }
        hash.truncate(32);
        Some(hash)
    }
}

/// Decrypts all whole blocks. Padding is removed where it is sound: a stream that is cut short has none.
pub(super) fn decrypt(key: &[u8], data: &[u8]) -> Option<Vec<u8>> {
    let Some((vector, rest)) = data.split_at_checked(BLOCK) else { return Some(Vec::new()) };
    let mut plain = rest[..rest.len() - rest.len() % BLOCK].to_vec();
    decrypt_blocks(key, vector, &mut plain)?;
    if let Some(&padding @ 1..=16) = plain.last()
        && plain.ends_with(&[padding; BLOCK][..padding.into()])
    {
        plain.truncate(plain.len() - usize::from(padding));
    }
    Some(plain)
}

fn decrypt_blocks(key: &[u8], vector: &[u8], data: &mut [u8]) -> Option<()> {
    match key.len() {
        16 => cbc::Decryptor::<Aes128>::new_from_slices(key, vector).ok()?.decrypt_blocks(blocks(data)),
        _ => cbc::Decryptor::<Aes256>::new_from_slices(key, vector).ok()?.decrypt_blocks(blocks(data)),
    }
    Some(())
}

fn blocks(data: &mut [u8]) -> &mut [Array<u8, U16>] {
    Array::slice_as_chunks_mut(data).0
}
