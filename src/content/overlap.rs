//! Finds the boxes that meet a given one, among those painted before or after it.

use std::cell::Cell;
use std::ops::Range;

use super::buffer::Buffer;
use super::canvas::Canvas;
use crate::Result;
use crate::budget::Allowance;
use crate::geometry::Rect;

/// How many nodes of one level share a parent.
const FAN_OUT: usize = 8;
/// The steps that an index has to start with, and those that each search adds. Real pages need far fewer.
const STEPS_TO_START: usize = 1 << 20;
const STEPS_PER_SEARCH: usize = 256;

/// The things on one canvas, by place.
#[derive(Default)]
pub(super) struct Index {
    pub areas: Overlaps,
    /// Few pages need the text and the rules, so they are missing until [`Index::add_ink`] is called.
    pub text: Overlaps,
    pub rules: Overlaps,
    has_ink: bool,
}

impl Index {
    pub fn reset(&mut self, canvas: &Canvas, allowance: &Allowance) -> Result<()> {
        self.has_ink = false;
        self.areas.build(canvas.areas.iter().map(|area| area.rect), allowance)
    }

    pub fn add_ink(&mut self, canvas: &Canvas, allowance: &Allowance) -> Result<()> {
        if !self.has_ink {
            self.text.build(canvas.spans.iter().map(|span| canvas.core_of(span)), allowance)?;
            self.rules.build(canvas.rules.iter().map(|rule| rule.rect), allowance)?;
            self.has_ink = true;
        }
        Ok(())
    }
}

/// A tree of bounding boxes over boxes in painting order.
///
/// What is painted together mostly lies together, so a search visits few nodes. Where it does not, searches run out
/// of steps, which keeps their total time linear in their number.
#[derive(Default)]
pub(super) struct Overlaps {
    /// Each level, from the boxes themselves upwards.
    nodes: Vec<Rect>,
    levels: Vec<Range<usize>>,
    steps: Cell<usize>,
}

/// A search that ran out of steps.
pub(super) struct GaveUp;

impl Overlaps {
    fn build(&mut self, boxes: impl ExactSizeIterator<Item = Rect>, allowance: &Allowance) -> Result<()> {
        self.nodes.clear();
        self.levels.clear();
        self.steps.set(STEPS_TO_START);
        self.nodes.make_room(boxes.len() + boxes.len() / (FAN_OUT - 1) + FAN_OUT, allowance)?;
        self.nodes.extend(boxes);
        let mut level = 0..self.nodes.len();
        while level.len() > FAN_OUT {
            for first in level.clone().step_by(FAN_OUT) {
                let children = &self.nodes[first..level.end.min(first + FAN_OUT)];
                self.nodes.push(Rect::enclosing(children.iter().copied()));
            }
            self.levels.push(level.clone());
            level = level.end..self.nodes.len();
        }
        self.levels.push(level);
        Ok(())
    }

    /// The last of the boxes `among` that meets `rect` and that `accept` takes.
    pub fn last(
        &self,
        among: Range<usize>,
        rect: Rect,
        accept: impl Fn(usize) -> bool,
    ) -> Result<Option<usize>, GaveUp> {
        if among.is_empty() {
            return Ok(None);
        }
        self.steps.set(self.steps.get() + STEPS_PER_SEARCH);
        self.search(self.levels.len() - 1, 0, &among, rect, &accept)
    }

    /// Searches the nodes of `level` that share a parent with `first`.
    fn search(
        &self,
        level: usize,
        first: usize,
        among: &Range<usize>,
        rect: Rect,
        accept: &impl Fn(usize) -> bool,
    ) -> Result<Option<usize>, GaveUp> {
        self.steps.set(self.steps.get().checked_sub(FAN_OUT).ok_or(GaveUp)?);
        let nodes = &self.nodes[self.levels[level].clone()];
        let shift = level as u32 * FAN_OUT.ilog2();
        let end = nodes.len().min(first + FAN_OUT).min(((among.end - 1) >> shift) + 1);
        for node in (first.max(among.start >> shift)..end).rev().filter(|&node| nodes[node].meets(rect)) {
            let found = match level {
                0 => accept(node).then_some(node),
                _ => self.search(level - 1, node * FAN_OUT, among, rect, accept)?,
            };
            if found.is_some() {
                return Ok(found);
            }
        }
        Ok(None)
    }
}
