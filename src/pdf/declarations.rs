//! What a file declares about its structure: bookmarks, tags and page labels.

use rustc_hash::FxHashSet;

use super::{Dictionary, Document, Object, ObjectId, Resolved, text_string};
use crate::Result;

const MOST_BOOKMARKS: usize = 4096;
/// No sound tree is deeper, and a loop is.
const DEEPEST_TREE: usize = 16;
/// Text may be tagged as a span in a link in a heading.
const DEEPEST_INSIDE_HEADING: usize = 3;
const LONGEST_LABEL: usize = 32;

impl Document {
    /// Calls `each` with the title and the depth, from 1, of every bookmark, in order.
    pub(crate) fn bookmarks(&self, each: &mut dyn FnMut(&str, u8)) -> Result<()> {
        let link = |node: &Resolved, key: &[u8]| node.dict()?.get(key)?.as_reference();
        let root = self.get(self.catalog(), b"Outlines")?;
        let mut pending: Vec<(ObjectId, u8)> = Vec::from_iter(root.and_then(|root| link(&root, b"First")).zip(Some(1)));
        let mut seen = FxHashSet::default();
        while let Some((id, depth)) = pending.pop().filter(|_| seen.len() < MOST_BOOKMARKS) {
            if !seen.insert(id) {
                continue;
            }
            let reference = Object::Reference(id);
            let item = self.resolve(&reference)?;
            if let Some(Object::String(title)) = self.get_in(Some(&item), b"Title")?.as_deref() {
                each(&text_string(title), depth);
            }
            pending.extend(link(&item, b"Next").zip(Some(depth)));
            pending.extend(link(&item, b"First").zip(depth.checked_add(1)));
        }
        Ok(())
    }

    /// The level of heading that the marked content `id` of `page` is tagged as.
    pub(crate) fn tagged_level(&self, page: &Dictionary, id: u32) -> Result<Option<u8>> {
        let Some(key) = self.number(page, b"StructParents")? else { return Ok(None) };
        let root = self.get(self.catalog(), b"StructTreeRoot")?;
        let Some(tree) = self.get_in(root.as_ref(), b"ParentTree")? else { return Ok(None) };
        let Some((_, owners)) = self.entry_at(&tree, key as i64, 0)?.filter(|entry| entry.0 == key as i64) else {
            return Ok(None);
        };
        let owners = self.resolve(&owners)?;
        let mut next = owners.as_array().and_then(|owners| owners.get(id as usize)).cloned();
        let roles = self.get_in(root.as_ref(), b"RoleMap")?;
        for _ in 0..DEEPEST_INSIDE_HEADING {
            let Some(reference) = next else { break };
            let element = self.resolve(&reference)?;
            let kind = self.get_in(Some(&element), b"S")?;
            let kind = kind.as_deref().and_then(|kind| kind.as_name()).unwrap_or_default();
            let role = self.get_in(roles.as_ref(), kind)?;
            match role.as_deref().and_then(|role| role.as_name()).unwrap_or(kind) {
                &[b'H', level @ b'1'..=b'6'] => return Ok(Some(level - b'0')),
                b"P" | b"TD" | b"LBody" => break,
                _ => next = element.dict().and_then(|dict| dict.get(b"P")).cloned(),
            }
        }
        Ok(None)
    }

    /// The label that a viewer shows for the page at `index`.
    pub(crate) fn page_label(&self, index: usize) -> Result<Option<String>> {
        let Some(tree) = self.get(self.catalog(), b"PageLabels")? else { return Ok(None) };
        let Some((first, range)) = self.entry_at(&tree, index as i64, 0)? else { return Ok(None) };
        let range = self.resolve(&range)?;
        let Some(range) = range.dict() else { return Ok(None) };
        let start = self.number(range, b"St")?.unwrap_or(1.0).clamp(1.0, 1e6) as usize;
        let number = start + index.saturating_sub(first.max(0) as usize);
        let prefix = self.get(range, b"P")?;
        let prefix = prefix.as_deref().and_then(|prefix| prefix.as_string()).unwrap_or_default();
        let prefix = text_string(&prefix[..prefix.len().min(4 * LONGEST_LABEL)]);
        let numeral = match self.get(range, b"S")?.as_deref().and_then(|style| style.as_name()) {
            Some(b"D") => number.to_string(),
            Some(b"R") => roman(number),
            Some(b"r") => roman(number).to_lowercase(),
            Some(&[first @ (b'A' | b'a')]) => char::from(first + ((number - 1) % 26) as u8)
                .to_string()
                .repeat(number.div_ceil(26).min(LONGEST_LABEL + 1)),
            _ => String::new(),
        };
        let label = prefix.replace(char::is_control, "") + &numeral;
        Ok((1..=LONGEST_LABEL).contains(&label.len()).then_some(label))
    }

    fn get_in<'a>(&self, parent: Option<&'a Resolved>, key: &[u8]) -> Result<Option<Resolved<'a>>> {
        parent.and_then(Resolved::dict).map_or(Ok(None), |dict| self.get(dict, key))
    }

    /// The entry of the number tree `node` that has the greatest key up to `key`.
    fn entry_at(&self, node: &Resolved, key: i64, depth: usize) -> Result<Option<(i64, Object)>> {
        if let Some(Object::Array(entries)) = self.get_in(Some(node), b"Nums")?.as_deref() {
            let (entries, _) = entries.as_chunks::<2>();
            let end = entries.partition_point(|[own, _]| own.as_integer().is_some_and(|own| own <= key));
            return Ok(entries[..end].last().and_then(|[own, value]| Some((own.as_integer()?, value.clone()))));
        }
        let kids = self.get_in(Some(node), b"Kids")?.filter(|_| depth < DEEPEST_TREE);
        let Some(Object::Array(kids)) = kids.as_deref() else { return Ok(None) };
        let begins_in_time = |kid: &Object| {
            let limits = self.resolve(kid).ok().and_then(|kid| self.numbers::<2>(kid.dict()?, b"Limits").ok()?);
            limits.is_some_and(|[least, _]| least <= key as f64)
        };
        let Some(kid) = kids[..kids.partition_point(begins_in_time)].last() else { return Ok(None) };
        self.entry_at(&self.resolve(kid)?, key, depth + 1)
    }
}

fn roman(number: usize) -> String {
    const DIGITS: [&str; 10] = ["", "a", "aa", "aaa", "ab", "b", "ba", "baa", "baaa", "ac"];
    let place = |digit: usize, [one, five, ten]: [&str; 3]| {
        DIGITS[digit % 10].replace('a', one).replace('b', five).replace('c', ten)
    };
    "M".repeat(number / 1000)
        + &place(number / 100, ["C", "D", "M"])
        + &place(number / 10, ["X", "L", "C"])
        + &place(number, ["I", "V", "X"])
}
