//! Objects by name.

use std::slice;

use super::Object;

/// The bytes of a name, without its slash or escapes. Nearly all are short enough to need no allocation.
pub type Name = tinyvec::TinyVec<[u8; 14]>;

/// Up to this many keys, comparing each is quicker than sorting them.
const MOST_UNSORTED: usize = 32;

/// Of two entries with one key, the later counts. The order of the entries means nothing.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Dictionary(Vec<(Name, Object)>);

impl Dictionary {
    /// The value of `key` as it is written, which may be a reference.
    #[inline]
    pub fn get(&self, key: &[u8]) -> Option<&Object> {
        self.position(key).map(|index| &self.0[index].1)
    }

    #[inline]
    pub fn has(&self, key: &[u8]) -> bool {
        self.position(key).is_some()
    }

    /// Whether `key` is written as the name `name`.
    #[inline]
    pub fn has_name(&self, key: &[u8], name: &[u8]) -> bool {
        self.get(key).and_then(Object::as_name) == Some(name)
    }

    pub fn set(&mut self, key: &[u8], value: Object) {
        self.remove(key);
        self.0.push((key.into(), value));
        *self = Self::from(std::mem::take(&mut self.0));
    }

    pub fn remove(&mut self, key: &[u8]) -> Option<Object> {
        self.0.extract_if(.., |(name, _)| **name == *key).last().map(|(_, value)| value)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> slice::Iter<'_, (Name, Object)> {
        self.0.iter()
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut Object> {
        self.0.iter_mut().map(|(_, value)| value)
    }

    #[inline]
    fn position(&self, key: &[u8]) -> Option<usize> {
        // Keys are so short that a call to compare them takes longer than a loop.
        let is_key = |(name, _): &(Name, Object)| name.len() == key.len() && name.iter().zip(key).all(|(a, b)| a == b);
        if self.0.len() <= MOST_UNSORTED {
            return self.0.iter().rposition(is_key);
        }
        let last = self.0.partition_point(|(name, _)| **name <= *key).checked_sub(1)?;
        is_key(&self.0[last]).then_some(last)
    }
}

impl From<Vec<(Name, Object)>> for Dictionary {
    #[inline]
    fn from(mut entries: Vec<(Name, Object)>) -> Self {
        if entries.len() > MOST_UNSORTED {
            entries.sort_by(|a, b| a.0.cmp(&b.0));
        }
        Self(entries)
    }
}

impl<const N: usize> From<[(&str, Object); N]> for Dictionary {
    fn from(entries: [(&str, Object); N]) -> Self {
        Vec::from(entries.map(|(key, value)| (key.as_bytes().into(), value))).into()
    }
}

impl<'a> IntoIterator for &'a Dictionary {
    type Item = &'a (Name, Object);
    type IntoIter = slice::Iter<'a, (Name, Object)>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_later_of_two_entries_counts_at_any_size() {
        for keys in [1, 3, MOST_UNSORTED as i64 / 2, 100] {
            let key = |number: i64| Name::from(format!("K{}", number % keys).as_bytes());
            let mut dict = Dictionary::from(Vec::from_iter((0..2 * keys).map(|n| (key(n), Object::Integer(n)))));
            dict.set(b"A", Object::Null);
            for number in keys..2 * keys {
                assert_eq!(dict.get(&key(number)), Some(&Object::Integer(number)));
            }
            assert_eq!(dict.remove(b"K0"), Some(Object::Integer(keys)));
            assert!(dict.has(b"A") && !dict.has(b"K0") && !dict.has(b""));
        }
    }
}
