//! The fetch plan: reads what a remote file's pages will need in a few waves, not in a round trip per object.
//!
//! It only ever warms the cache. Whatever it overlooks is fetched when it is needed, with the same result.

mod wave;

use std::ops::Range;

use self::wave::{ObjectRole, Wave};
use super::lexer::Lexer;
use super::parser::object_header;
use super::stream::{END_LOOKAHEAD, Reach};
use super::table::Entry;
use super::{Document, Object, Pages};
use crate::Result;
use crate::budget::Allowance;
use crate::deadline::Deadline;

/// How much is fetched of an object that may be an image.
const HEAD: u64 = 4 << 10;
/// The same for an object that is surely needed. The rest of a longer stream comes with the next wave.
const BODY: u64 = 256 << 10;
/// Producers put what all pages share at the start, so this much of it is fetched on speculation.
const FILE_START: u64 = 256 << 10;
/// A file of up to this size is fetched whole, which takes less time than one more round trip.
const NOT_WORTH_A_PLAN: u64 = 4 << 20;
/// Forms and fields may nest without end, and what lies deeper is left to be fetched on demand.
const MOST_WAVES: usize = 12;

impl Document {
    /// Whether [`Document::fetch_pages`] has anything to do.
    pub(crate) fn is_distant(&self) -> bool {
        self.file.is_distant()
    }

    /// Fetches what the trailer refers to.
    pub(super) fn fetch_roots(&self) -> Result<()> {
        if self.is_distant() {
            let roots = self.trailer.iter().filter_map(|(_, value)| value.as_reference());
            let mut ranges: Vec<_> = roots.filter_map(|(number, _)| self.extent(number, HEAD)).collect();
            // With some of the tail again, so that no object is split between the two.
            let whole = (self.file.tail_start() + BODY).min(self.file.size());
            ranges.push(0..if whole <= self.file.room().min(NOT_WORTH_A_PLAN) { whole } else { FILE_START });
            self.file.fetch(ranges, self.file.room())?;
        }
        Ok(())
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

    /// Fetches what the pages at `indices` need, and says what share that is of the most that can be kept.
    pub(crate) fn fetch_pages(&self, pages: &Pages, indices: Range<usize>, deadline: &Deadline) -> Result<f64> {
        self.fetch_nodes(pages.unparsed(indices.clone()))?;
        // What is damaged, or too large to look into here, is left to the page that meets it.
        let allowance = Allowance::new(self.cache_allowance, deadline);
        let mut wave = Wave::default();
        for shared in [&b"AcroForm"[..], b"OCProperties"].into_iter().filter_map(|key| self.catalog().get(key)) {
            wave.add(shared, ObjectRole::Alone);
        }
        for page in indices.filter_map(|index| allowance.lend(|| allowance.cover(|| pages.get(self, index))).ok()) {
            wave.add(&page.dict, ObjectRole::Page);
            page.resources.iter().for_each(|resources| wave.add(resources, ObjectRole::Resources));
        }
        // The other half of the cache holds what the pages before these still need.
        let room = self.file.room() / 2;
        let mut fetched = 0;
        for _ in 0..MOST_WAVES {
            let ranges = allowance.cover(|| self.follow_what_is_at_hand(&mut wave, &allowance))?;
            if ranges.is_empty() {
                break;
            }
            match self.file.fetch(ranges, room - fetched)? {
                0 => return Ok(2.0),
                bytes => fetched += bytes,
            }
        }
        Ok(fetched as f64 / room as f64)
    }

    /// Takes `wave` as far as it goes without a round trip, and returns the ranges that it then lacks.
    fn follow_what_is_at_hand(&self, wave: &mut Wave, allowance: &Allowance) -> Result<Vec<Range<u64>>> {
        let (mut ranges, mut waiting) = (Vec::new(), Vec::new());
        while let Some((number, role)) = wave.objects.pop().or_else(|| self.read_operators(wave, allowance)) {
            allowance.check_deadline()?;
            let most = if matches!(
                role,
                ObjectRole::XObject | ObjectRole::Alone | ObjectRole::ColorSpace | ObjectRole::GraphicsState
            ) {
                HEAD
            } else {
                BODY
            };
            let Some(extent) = self.extent(number, most) else { continue };
            let lacking = match self.file.holds(&extent) {
                true => allowance.lend(|| self.look_into(number, role, wave)),
                false => Some(extent),
            };
            if let Some(range) = lacking {
                ranges.push(range);
                waiting.push((number, role));
            }
        }
        wave.objects = waiting;
        Ok(ranges)
    }

    /// Adds what an object refers to. If it is a stream whose data is needed and lacking, returns where that is.
    fn look_into(&self, number: u32, role: ObjectRole, wave: &mut Wave) -> Option<Range<u64>> {
        let object = (role != ObjectRole::Alone && self.is_where_listed(number))
            .then(|| self.follow(Reach::All, (number, 0)))?
            .ok()?;
        wave.add(&object, role);
        let stream = object
            .as_stream()
            .filter(|stream| role != ObjectRole::ColorSpace && !stream.dict.has_name(b"Subtype", b"Image"))?;
        let mut extent = self.extent(number, u64::MAX)?;
        if let Some(&Object::Integer(length @ 0..)) = stream.dict.get(b"Length") {
            extent.end = extent.end.min(stream.start + END_LOOKAHEAD as u64 + length as u64);
        }
        if !self.file.holds(&extent) {
            return Some(extent);
        }
        if role != ObjectRole::Whole {
            wave.operators.push(number);
        }
        None
    }

    /// Reads the content that is at hand, if that is the only way to learn what it uses, and gives the first such.
    fn read_operators(&self, wave: &mut Wave, allowance: &Allowance) -> Option<(u32, ObjectRole)> {
        while wave.has_candidates()
            && let Some(number) = wave.operators.pop()
        {
            let mut content = Vec::new();
            _ = allowance.lend(|| self.decode(&self.follow(Reach::All, (number, 0))?, &mut content, allowance));
            wave.add_used_by(&content);
        }
        wave.objects.pop()
    }

    /// To look for an object elsewhere is to repair the file, which only a page's real need may cause.
    fn is_where_listed(&self, number: u32) -> bool {
        let Some(Entry::At(offset)) = self.table.get(number) else { return true };
        self.file
            .read(offset, 1)
            .is_ok_and(|bytes| object_header(&mut Lexer::new(&bytes)).is_some_and(|id| id.0 == number))
    }

    /// Where an object is, up to `most` bytes of it. For a packed one, that is its object stream.
    fn extent(&self, number: u32, most: u64) -> Option<Range<u64>> {
        let start = self.table.offset(number)?;
        let most = if self.table.get(number) == Some(Entry::At(start)) { most } else { BODY };
        let offsets = self.offsets.get_or_init(|| {
            let mut offsets: Vec<u64> = self.table.iter().filter_map(|(number, _)| self.table.offset(number)).collect();
            offsets.sort_unstable();
            offsets
        });
        let next = offsets.get(offsets.partition_point(|&offset| offset <= start));
        let end = next.map_or(u64::MAX, |next| next + END_LOOKAHEAD as u64);
        Some(start..end.min(start.saturating_add(most)).min(self.file.size())).filter(|extent| !extent.is_empty())
    }
}
