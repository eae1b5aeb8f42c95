//! Puts back the pages that a damaged tree no longer leads to.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{Node, Walk};
use crate::pdf::page::Inherited;
use crate::pdf::{Dictionary, Document, Object, unless_damaged};
use crate::{Result, limits};

/// Real trees are not this deep, so a longer line of parents is a loop.
const MOST_ANCESTORS: usize = 32;

/// Adds to `leaves` the pages in the file that they lack, and says whether still more may be missing.
///
/// A page whose line of parents ends at a lost node takes that node's place. Any other is added at the end, but
/// only while the root claims more pages: it may have been deleted on purpose.
pub(super) fn restore(walk: &mut Walk, leaves: &mut Vec<Node>, claimed: usize) -> Result<bool> {
    let document = walk.document;
    let listed = leaves.iter().filter_map(|leaf| match *leaf {
        Node::Page(number, _) | Node::Parsed(Some(number), _) => Some(number),
        _ => None,
    });
    let listed: FxHashSet<u32> = listed.collect();
    let mut orphans: BTreeMap<u32, Vec<Node>> = BTreeMap::new();
    let mut in_file_order = Vec::new();
    let has_root = !matches!(leaves[..], [Node::Lost(_)]) || claimed > 0;
    for number in document.find_all(b"Type", b"Page")? {
        if !listed.contains(&number) {
            document.allowance.take(2 * size_of::<Node>() + size_of::<Inherited>())?;
            let (top, inherited) = document.allowance.lend(|| ancestry(document, number))?;
            let group = if has_root { orphans.entry(top).or_default() } else { &mut in_file_order };
            group.push(Node::Page(number, Arc::new(inherited)));
        }
    }
    if !has_root {
        *leaves = in_file_order;
        return Ok(true);
    }
    for leaf in std::mem::take(leaves) {
        match leaf {
            Node::Lost(number) if orphans.contains_key(&number) => {
                leaves.extend(orphans.remove(&number).into_iter().flatten());
            }
            leaf => leaves.push(leaf),
        }
    }
    let found = leaves.iter().filter(|leaf| leaf.is_page()).count();
    let has_lost = found < leaves.len();
    leaves.extend(orphans.into_values().flatten().take(claimed.saturating_sub(found)));
    limits::PAGES.check(leaves.len())?;
    // With nothing lost and no page left over, it is only the count that is wrong.
    Ok(has_lost && leaves.len() != claimed || !leaves.iter().any(Node::is_page))
}

/// The last object in the line of parents of a page, readable or not, and what the readable ones hand down.
fn ancestry(document: &Document, page: u32) -> Result<(u32, Inherited)> {
    let mut line = Vec::new();
    let mut top = page;
    while line.len() < MOST_ANCESTORS
        && let Some(Object::Dictionary(node)) =
            unless_damaged(document.follow(crate::pdf::stream::Reach::All, (top, 0)))?.as_deref()
    {
        // Kids are left out, or each page would copy the list of all its siblings.
        let inheritable = node.iter().filter(|(key, _)| **key != *b"Kids");
        line.push(Vec::from_iter(inheritable.cloned()).into());
        let Some(&Object::Reference((parent, _))) = node.get(b"Parent") else { break };
        top = parent;
    }
    let is_whole = line.last().is_some_and(|root: &Dictionary| !root.has(b"Parent"));
    let highest = if is_whole { Inherited::default() } else { Inherited::of_lost_node() };
    let mut ancestors = line.iter_mut().skip(1).rev();
    Ok((top, ancestors.try_fold(highest, |above, node| above.with(document, node))?))
}
