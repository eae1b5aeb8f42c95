//! The fetch plan: reads what a remote file's pages will need in a few waves, not in a round trip per object.
//!
//! It only ever warms the cache. Whatever it overlooks is fetched when it is needed, with the same result.

use std::ops::Range;

use lopdf::{Dictionary, Object};
use rustc_hash::FxHashSet;

use super::object::has_name;
use super::stream::{END_LOOKAHEAD, Reach};
use super::table::Entry;
use super::{Document, Pages, Resolved, lookup};
use crate::Result;
use crate::budget::Allowance;
use crate::deadline::Deadline;

/// How much is fetched of an object that may be an image, or be followed by one that no table lists.
const HEAD: u64 = 4 << 10;
/// The same for an object that is surely needed. The rest of a longer stream comes with the next wave.
const BODY: u64 = 256 << 10;
/// Producers put what all pages share at the start, so this much of it is fetched on speculation.
const FILE_START: u64 = 256 << 10;
/// Forms and fields may nest without end, and what lies deeper is left to be fetched on demand.
const MOST_WAVES: usize = 12;

/// What an object is to the page that leads to it, which says which of its references are worth following.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// Needed with all that it refers to.
    Whole,
    /// Needed, but not what it refers to.
    Alone,
    Page,
    Resources,
    /// A dictionary of fonts by name.
    Fonts,
    Font {
        needs_program: bool,
    },
    XObjects,
    XObject,
    /// A dictionary of objects that are needed [`Role::Alone`].
    Named,
    Annotation,
    Appearances,
}

impl Role {
    /// The role of the value of `key` in `dict`, if that is needed.
    fn of_entry(self, dict: &Dictionary, key: &[u8]) -> Option<Self> {
        Some(match (self, key) {
            (Self::XObject, _) if has_name(dict, b"Subtype", b"Image") => return None,
            (Self::Whole, _) | (_, b"Length" | b"Filter" | b"DecodeParms") => Self::Whole,
            (Self::Page, b"Contents") => Self::Whole,
            (Self::Page, b"Annots") | (Self::Annotation, b"Parent") => Self::Annotation,
            (Self::XObject, b"Resources") => Self::Resources,
            (Self::XObject, b"BBox" | b"Matrix" | b"Group" | b"OC") => Self::Alone,
            (Self::Resources, b"Font") => Self::Fonts,
            (Self::Resources, b"XObject") => Self::XObjects,
            (Self::Resources, b"ExtGState" | b"ColorSpace" | b"Properties") => Self::Named,
            (Self::Named, _) | (Self::Annotation, b"V" | b"Rect" | b"OC" | b"MK" | b"Opt") => Self::Alone,
            (Self::Fonts, _) => Self::Font { needs_program: true },
            (Self::XObjects, _) => Self::XObject,
            (Self::Font { needs_program }, b"DescendantFonts" | b"FontDescriptor") => {
                let is_mapped = dict.has(b"ToUnicode") || dict.has(b"Encoding") && !dict.has(b"DescendantFonts");
                Self::Font { needs_program: needs_program && !is_mapped }
            }
            (Self::Font { needs_program: true }, b"FontFile" | b"FontFile2" | b"FontFile3" | b"CIDToGIDMap")
            | (Self::Font { .. }, b"Encoding" | b"ToUnicode" | b"Widths" | b"W" | b"W2" | b"CIDSystemInfo") => {
                Self::Whole
            }
            (Self::Annotation, b"AP") | (Self::Appearances, b"N") => Self::Appearances,
            (Self::Appearances, b"Resources") => Self::Resources,
            (Self::Appearances, _) if !dict.has(b"BBox") && !dict.has(b"N") => Self::XObject,
            _ => return None,
        })
    }
}

/// The objects and the stream data that the next round trip will bring.
#[derive(Default)]
struct Wave {
    objects: Vec<(u32, Role)>,
    data: Vec<Range<u64>>,
    waiting: Vec<(u32, Role)>,
    seen: FxHashSet<u32>,
}

impl Wave {
    fn add(&mut self, object: &Object, role: Role) {
        let dict = match object {
            Object::Reference((number, _)) if self.seen.insert(*number) => return self.objects.push((*number, role)),
            Object::Array(items) => return items.iter().for_each(|item| self.add(item, role)),
            Object::Dictionary(dict) | Object::Stream(lopdf::Stream { dict, .. }) => dict,
            _ => return,
        };
        for (key, value) in dict {
            if let Some(role) = role.of_entry(dict, key) {
                self.add(value, role);
            }
        }
    }
}

impl Document {
    /// Whether [`Document::fetch_pages`] has anything to do.
    pub(crate) fn is_distant(&self) -> bool {
        self.file.is_distant()
    }

    /// Fetches what the trailer refers to.
    pub(super) fn fetch_roots(&self) -> Result<()> {
        if !self.is_distant() {
            return Ok(());
        }
        let roots = self.trailer.iter().filter_map(|(_, value)| value.as_reference().ok());
        let mut ranges: Vec<_> = roots.filter_map(|(number, _)| self.extent(number, HEAD)).collect();
        // A file that is hardly longer than its tail is not worth a plan.
        let is_short = self.file.size() <= self.file.room().min(4 << 20);
        ranges.push(0..if is_short { self.file.tail_start() + HEAD } else { FILE_START });
        self.file.fetch(ranges, self.file.room()).map(drop)
    }

    /// Fetches nodes of the page tree.
    pub(super) fn fetch_nodes(&self, numbers: impl Iterator<Item = u32>) -> Result<()> {
        if self.is_distant() {
            let numbers: Vec<u32> = numbers.collect();
            let most = (self.file.room() / 4 / numbers.len().max(1) as u64).clamp(HEAD, BODY);
            let ranges = numbers.iter().filter_map(|&number| self.extent(number, most));
            self.file.fetch(ranges.collect(), self.file.room())?;
        }
        Ok(())
    }

    /// Fetches what the pages at `indices` need, and says what share that was of the most that can be kept.
    pub(crate) fn fetch_pages(&self, pages: &Pages, indices: Range<usize>, deadline: &Deadline) -> Result<f64> {
        // What is too large to look into here is left to its page.
        let allowance = &Allowance::new(self.cache_allowance, deadline);
        self.fetch_nodes(pages.unparsed(indices.clone()))?;
        let mut wave = Wave::default();
        for key in [&b"AcroForm"[..], b"OCProperties"] {
            lookup(self.catalog(), key).into_iter().for_each(|shared| wave.add(shared, Role::Alone));
        }
        for page in indices.filter_map(|index| allowance.lend(|| allowance.cover(|| pages.get(self, index))).ok()) {
            wave.add(&page.dict, Role::Page);
            page.resources.iter().for_each(|resources| wave.add(resources, Role::Resources));
        }
        // The other half of the cache holds what the pages before these still need.
        let room = self.file.room() / 2;
        let mut fetched = 0;
        for _ in 0..MOST_WAVES {
            let (objects, mut ranges) = (std::mem::take(&mut wave.objects), std::mem::take(&mut wave.data));
            let extents = objects.iter().map(|&(number, role)| match role {
                Role::XObject | Role::Alone => self.extent(number, HEAD),
                _ => self.extent(number, BODY),
            });
            ranges.extend(extents.flatten());
            fetched += self.file.fetch(ranges, room - fetched)?;
            // Looking into what is at hand costs nothing, so it is followed as far as it goes before the next trip.
            let mut pending = objects;
            let mut is_fresh = true;
            while !pending.is_empty() {
                allowance.check_deadline()?;
                let mut later = Vec::new();
                for (number, role) in pending {
                    if self.is_at_hand(number) {
                        allowance.lend(|| allowance.cover(|| self.look_into(number, role, &mut wave)));
                    } else if !is_fresh {
                        later.push((number, role));
                    }
                }
                pending = std::mem::take(&mut wave.objects);
                is_fresh = false;
                wave.waiting.append(&mut later);
            }
            wave.objects = std::mem::take(&mut wave.waiting);
        }
        Ok(fetched as f64 / room as f64)
    }

    /// Damage is left for the page that meets it to report.
    fn look_into(&self, number: u32, role: Role, wave: &mut Wave) {
        if role == Role::Alone {
            return;
        }
        let Ok(Resolved::Indirect(_, object)) = self.follow(Reach::All, (number, 0)) else { return };
        wave.add(&object, role);
        if let Object::Stream(stream) = &*object
            && !has_name(&stream.dict, b"Subtype", b"Image")
            && let Some(mut extent) = self.extent(number, u64::MAX)
        {
            if let (Some(start), Some(&Object::Integer(length @ 0..))) =
                (stream.start_position, lookup(&stream.dict, b"Length"))
            {
                extent.end = extent.end.min(start as u64 + length as u64 + END_LOOKAHEAD as u64);
            }
            wave.data.push(extent);
        }
    }

    /// Whether an object can be parsed without a round trip, and without a scan for it.
    fn is_at_hand(&self, number: u32) -> bool {
        self.extent(number, HEAD)
            .is_some_and(|extent| self.file.at_hand(extent.start).len() as u64 >= extent.end - extent.start)
    }

    /// Where an object is, up to `most` bytes of it. For a packed one, that is all of its object stream.
    fn extent(&self, number: u32, most: u64) -> Option<Range<u64>> {
        let (start, most) = match self.table.get(number)? {
            Entry::At(start) => (start, most),
            Entry::Packed(stream) => match self.table.get(stream)? {
                Entry::At(start) => (start, BODY),
                _ => return None,
            },
            Entry::Free => return None,
        };
        let offsets = self.offsets.get_or_init(|| {
            let offsets = self.table.iter().filter_map(|(_, entry)| match entry {
                Entry::At(offset) => Some(offset),
                _ => None,
            });
            let mut offsets: Vec<u64> = offsets.collect();
            offsets.sort_unstable();
            offsets
        });
        let next = offsets.get(offsets.partition_point(|&offset| offset <= start)).copied();
        let end = next.map_or(u64::MAX, |next| next + END_LOOKAHEAD as u64);
        Some(start..end.min(start.saturating_add(most)).min(self.file.size())).filter(|extent| !extent.is_empty())
    }
}
