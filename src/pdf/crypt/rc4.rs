//! The cipher of most encrypted filings. lopdf's takes nearly twice as long.

pub(super) fn decrypt(key: &[u8], data: &[u8]) -> Vec<u8> {
    let mut state: [u32; 256] = std::array::from_fn(|index| index as u32);
    let mut j = 0;
    for (i, &byte) in (0..256).zip(key.iter().cycle()) {
        j = (j + state[i] as usize + usize::from(byte)) % 256;
        state.swap(i, j);
    }
    let (mut i, mut j, mut at_i) = (1, 0, state[1]);
    let mut plain = data.to_vec();
    for byte in &mut plain {
        j = (j + at_i as usize) % 256;
        // The next entry is read before the swap, so that the processor need not wait for that.
        let next = (i + 1) % 256;
        let (at_j, at_next) = (state[j], state[next]);
        (state[i], state[j]) = (at_j, at_i);
        *byte ^= state[(at_i + at_j) as usize % 256] as u8;
        (i, at_i) = (next, if next == j { at_i } else { at_next });
    }
    plain
}

#[cfg(test)]
mod tests {
    use lopdf::encryption::crypt_filters::{CryptFilter, Rc4CryptFilter};

    #[test]
    fn it_agrees_with_lopdf() {
        let data: Vec<u8> = (0..20_000_u32).map(|n| (n * n % 251) as u8).collect();
        for key in [&b"5byte"[..], b"sixteen bytes...", b"k"] {
            assert_eq!(super::decrypt(key, &data), Rc4CryptFilter.decrypt(key, &data).unwrap());
        }
    }
}
