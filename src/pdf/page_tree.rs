//! Lists a document's pages.
//!
//! The tree is read a level at a time, so that each level is one round trip. `/Count` serves only to skip the
//! unwanted parts of a large file, and only while it adds up.

mod salvage;

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::page::Inherited;
use super::parser::Parsed;
use super::{Dictionary, Document, Object, PageObject, corrupt, one_or_many, unless_damaged};
use crate::budget::Allowance;
use crate::{Error, ErrorCode, Result, limits};

/// Up to this size, reading every node costs too little to be worth trusting `/Count`.
const SMALL_FILE: u64 = 1 << 20;
/// How many nodes are fetched in one round trip.
const NODES_A_WAVE: usize = 512;

/// The pages that were asked for.
pub struct Pages {
    /// How many the whole document has.
    pub count: usize,
    /// Those that are listed, counted from 0.
    pub range: Range<usize>,
    /// Whether the file may once have had pages that leave no trace in `count`.
    pub may_be_incomplete: bool,
    leaves: Vec<Node>,
}

enum Node {
    /// An object that has not been looked at.
    Unread(u32, Arc<Inherited>),
    /// A node that is written inside its parent.
    Inline(Box<Dictionary>, Arc<Inherited>),
    /// A page, to be parsed again when its turn comes.
    Page(u32, Arc<Inherited>),
    Parsed(Option<u32>, Box<PageObject>),
    /// An inner node, with the number of pages that it claims.
    Branch(Option<u32>, Box<[Node]>),
    /// So many pages that are not wanted.
    Skipped(usize),
    /// An object that should be a node, and cannot be read.
    Lost(u32),
}

impl Pages {
    /// Lists the `wanted` pages, at the cost of `allowance`.
    pub(crate) fn find(document: &Document, wanted: Range<usize>, allowance: &Allowance) -> Result<Self> {
        let mut walk = Walk::new(document, allowance);
        let mut root = walk.root()?;
        let claimed = root.claimed().unwrap_or(0);
        if (wanted.start > 0 || wanted.end < claimed) && document.file.size() > SMALL_FILE && !document.is_rebuilt {
            if walk.by_count(&mut root, &wanted)? {
                return Self::select(root.into_leaves(), wanted, false);
            }
            walk = Walk::new(document, allowance);
            root = walk.root()?;
        }
        walk.all(&mut root)?;
        let mut leaves = root.into_leaves();
        let is_sound = leaves.len() >= claimed && !leaves.iter().any(|leaf| matches!(leaf, Node::Lost(_)));
        if is_sound {
            return Self::select(leaves, wanted, false);
        }
        if !document.is_rebuilt {
            return Err(corrupt("the page tree is damaged"));
        }
        let may_be_incomplete = salvage::restore(&mut walk, &mut leaves, claimed)?;
        if leaves.iter().all(|leaf| matches!(leaf, Node::Lost(_))) && may_be_incomplete {
            return Err(corrupt("the file is damaged, and none of its pages could be found"));
        }
        Self::select(leaves, wanted, may_be_incomplete)
    }

    fn select(mut leaves: Vec<Node>, wanted: Range<usize>, may_be_incomplete: bool) -> Result<Self> {
        let mut count = 0;
        leaves.retain(|leaf| {
            let first = count;
            count += leaf.claimed().unwrap_or(1);
            wanted.contains(&first) && !matches!(leaf, Node::Skipped(_))
        });
        limits::PAGES.check(count)?;
        let start = wanted.start.min(count);
        Ok(Self { count, range: start..start + leaves.len(), may_be_incomplete, leaves })
    }

    /// The page at `index` in the document, which must be in `range`.
    pub fn get(&self, document: &Document, index: usize) -> Result<PageObject> {
        let page = match &self.leaves[index - self.range.start] {
            Node::Parsed(_, page) => Ok((**page).clone()),
            Node::Page(number, inherited) => match document.load(*number, &Allowance::current())?.object {
                Object::Dictionary(dict) => inherited.page(document, dict),
                _ => Err(lost_page()),
            },
            _ => Err(lost_page()),
        }?;
        page.check_content_is_not_lost(document)?;
        Ok(page)
    }

    /// The objects that [`Pages::get`] will read for `indices`.
    pub(super) fn unparsed(&self, indices: Range<usize>) -> impl Iterator<Item = u32> {
        indices.filter_map(|index| match self.leaves[index - self.range.start] {
            Node::Page(number, _) => Some(number),
            _ => None,
        })
    }
}

fn lost_page() -> Error {
    corrupt("the page is missing from the file")
}

impl Node {
    fn claimed(&self) -> Option<usize> {
        match *self {
            Self::Branch(claimed, _) => claimed.map(|count| count as usize),
            Self::Skipped(count) => Some(count),
            Self::Lost(_) => None,
            _ => Some(1),
        }
    }

    fn is_page(&self) -> bool {
        matches!(self, Self::Page(..) | Self::Parsed(..))
    }

    fn kids(&mut self) -> &mut [Self] {
        if let Self::Branch(_, kids) = self { kids } else { &mut [] }
    }

    fn into_leaves(self) -> Vec<Self> {
        let (mut leaves, mut pending) = (Vec::new(), vec![self]);
        while let Some(node) = pending.pop() {
            match node {
                Self::Branch(_, kids) => pending.extend(kids.into_iter().rev()),
                leaf => leaves.push(leaf),
            }
        }
        leaves
    }
}

struct Walk<'d> {
    document: &'d Document,
    allowance: &'d Allowance,
    /// The inner nodes that have been read. To meet one again is a loop.
    branches: FxHashSet<u32>,
    nodes: usize,
    /// How many more bytes of parsed pages are kept, which spares a short document parsing them twice.
    spare: usize,
}

impl<'d> Walk<'d> {
    fn new(document: &'d Document, allowance: &'d Allowance) -> Self {
        Self {
            document,
            allowance,
            branches: FxHashSet::default(),
            nodes: 0,
            spare: document.cache_allowance.min(8 << 20) / 4,
        }
    }

    fn root(&mut self) -> Result<Node> {
        let mut root = Self::kid(self.document.catalog().get(b"Pages").unwrap_or(&Object::Null), &Arc::default());
        self.read(&mut [&mut root])?;
        Ok(root)
    }

    fn kid(object: &Object, inherited: &Arc<Inherited>) -> Node {
        match object {
            Object::Reference((number, _)) => Node::Unread(*number, inherited.clone()),
            Object::Dictionary(dict) => Node::Inline(Box::new(dict.clone()), inherited.clone()),
            _ => Node::Lost(0),
        }
    }

    /// Reads everything below `root`.
    fn all(&mut self, root: &mut Node) -> Result<()> {
        let mut level = vec![root];
        for depth in 0.. {
            level = level.into_iter().flat_map(Node::kids).collect();
            if level.is_empty() {
                break;
            }
            limits::PAGE_TREE_DEPTH.check(depth)?;
            self.read(&mut level)?;
        }
        Ok(())
    }

    /// Reads the nodes on the way to the `wanted` pages, and says whether their counts added up.
    fn by_count(&mut self, root: &mut Node, wanted: &Range<usize>) -> Result<bool> {
        let mut level = vec![(0, root)];
        for depth in 0.. {
            if level.is_empty() {
                break;
            }
            limits::PAGE_TREE_DEPTH.check(depth)?;
            let mut unread = Vec::new();
            for (first, branch) in &mut level {
                // With as many pages as kids, each kid is one page.
                let is_flat = branch.claimed() == Some(branch.kids().len());
                for (index, kid) in (*first..).zip(branch.kids()) {
                    if is_flat && !wanted.contains(&index) { *kid = Node::Skipped(1) } else { unread.push(kid) }
                }
            }
            self.read(&mut unread)?;
            let mut next = Vec::new();
            for (mut first, branch) in level {
                let Some(end) = branch.claimed().map(|claimed| first + claimed) else { return Ok(false) };
                for kid in branch.kids() {
                    let Some(count) = kid.claimed() else { return Ok(false) };
                    if first + count <= wanted.start || wanted.end <= first {
                        *kid = Node::Skipped(count);
                    } else if !kid.is_page() {
                        next.push((first, kid));
                    }
                    first += count;
                }
                if first != end {
                    return Ok(false);
                }
            }
            level = next;
        }
        Ok(true)
    }

    /// Finds out what each of `nodes` is.
    fn read(&mut self, nodes: &mut [&mut Node]) -> Result<()> {
        let allowance = self.allowance;
        for wave in nodes.chunks_mut(NODES_A_WAVE) {
            allowance.check_deadline()?;
            self.document.fetch_nodes(wave.iter().filter_map(|node| match node {
                Node::Unread(number, _) => Some(*number),
                _ => None,
            }))?;
            for node in wave {
                let mut kept = 0;
                **node = allowance.lend(|| self.classify(std::mem::replace(node, Node::Lost(0)), &mut kept))?;
                allowance.take(kept)?;
            }
        }
        Ok(())
    }

    /// Adds to `kept` the memory that the answer holds.
    fn classify(&mut self, node: Node, kept: &mut usize) -> Result<Node> {
        let document = self.document;
        let (number, mut dict, bytes, inherited) = match node {
            Node::Inline(dict, inherited) => (None, *dict, 0, inherited),
            Node::Unread(number, _) if self.branches.contains(&number) => {
                return Ok(Node::Branch(None, Box::default()));
            }
            Node::Unread(number, inherited) => match document.load(number, self.allowance) {
                Ok(Parsed { object: Object::Dictionary(dict), bytes }) => (Some(number), dict, bytes, inherited),
                // The error is met again, and reported, when the page's turn comes.
                Err(error) if error == limits::NESTING.exceeded() && self.nodes > 0 => {
                    return Ok(Node::Page(number, inherited));
                }
                Err(error) if error.code() != ErrorCode::CorruptPdf => return Err(error),
                _ => return Ok(Node::Lost(number)),
            },
            other => return Ok(other),
        };
        let lost = Node::Lost(number.unwrap_or(0));
        if is_page(&dict) {
            if let Some(number) = number.filter(|_| bytes > self.spare) {
                return Ok(Node::Page(number, inherited));
            }
            self.spare -= bytes;
            *kept += bytes;
            return Ok(Node::Parsed(number, Box::new(inherited.page(document, dict)?)));
        }
        self.branches.extend(number);
        let inherited = Arc::new(inherited.with(document, &mut dict)?);
        let claimed = unless_damaged(document.number(&dict, b"Count"))?.flatten();
        let Some(kids) = unless_damaged(document.get(&dict, b"Kids"))?.flatten() else { return Ok(lost) };
        let kids = one_or_many(&kids);
        self.nodes += kids.len();
        limits::PAGES.check(self.nodes / 2)?;
        // Each node is in the tree, in a level and in the list of leaves. Resources and inline nodes are kept too.
        let references = kids.iter().filter(|kid| matches!(kid, Object::Reference(_))).count();
        *kept += 2 * size_of::<Node>() * kids.len() + bytes.saturating_sub(2 * references * size_of::<Object>());
        let kids = kids.iter().map(|kid| Self::kid(kid, &inherited)).collect();
        Ok(Node::Branch(claimed.map(|count| count as u32), kids))
    }
}

/// The type is often missing or wrong.
fn is_page(node: &Dictionary) -> bool {
    node.get(b"Kids").is_none() && (node.has_name(b"Type", b"Page") || node.has(b"Contents"))
}
