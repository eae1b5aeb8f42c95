//! Reading order: the order of painting, corrected where geometry contradicts it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use super::Zone;
use crate::geometry::Rect;

/// A line or a table.
#[derive(Debug, Clone, Copy)]
pub struct Item {
    pub bbox: Rect,
    /// When it was painted.
    pub painted: u32,
    pub zone: Zone,
}

/// Items that were painted one below the other, and so are read without a break.
struct Chain {
    /// Positions in the painting order.
    items: Range<usize>,
    bbox: Rect,
}

/// The indices of `items` in the order in which they are read.
pub fn reading_order(items: &[Item], right_to_left: bool) -> Vec<usize> {
    let painted = painting_order(items, right_to_left);
    let chains = chains(items, &painted);
    let early = early_columns(items, &painted, &chains, right_to_left);
    // Most pages are painted from top to bottom.
    if early.is_empty() && chains.is_sorted_by(|upper, lower| upper.bbox.y0 <= lower.bbox.y0) {
        return painted;
    }
    let edges = above_and_below(&chains);

    // A chain waits for all that stand above it. A small one that was painted late moves up to take its turn,
    // so that no label, and no pile of labels, can hold back the column below it.
    let mut turns: Vec<usize> = (0..chains.len()).collect();
    let mut waits_for = vec![0_u32; chains.len()];
    let mut largest_held: Vec<f32> = chains.iter().map(|chain| chain.bbox.area()).collect();
    let mut pulls = edges.clone();
    pulls.sort_by(|a, b| chains[b.0].bbox.y0.total_cmp(&chains[a.0].bbox.y0));
    for (upper, lower) in pulls {
        waits_for[lower] += 1;
        if chains[upper].bbox.area() < largest_held[lower] && turns[lower] < turns[upper] {
            (turns[upper], largest_held[upper]) = (turns[lower], largest_held[lower]);
        }
    }
    for (chain, turn) in early {
        turns[chain] = turn;
    }
    let mut ready: BinaryHeap<_> =
        (0..chains.len()).filter(|&chain| waits_for[chain] == 0).map(|chain| Reverse((turns[chain], chain))).collect();
    let mut order = Vec::with_capacity(items.len());
    while let Some(Reverse((_, chain))) = ready.pop() {
        order.extend_from_slice(&painted[chains[chain].items.clone()]);
        let first = edges.partition_point(|edge| edge.0 < chain);
        for &(_, lower) in edges[first..].iter().take_while(|edge| edge.0 == chain) {
            waits_for[lower] -= 1;
            if waits_for[lower] == 0 {
                ready.push(Reverse((turns[lower], lower)));
            }
        }
    }
    order
}

/// The order of painting, except that page columns which were painted row by row come one after the other.
fn painting_order(items: &[Item], right_to_left: bool) -> Vec<usize> {
    let mut painted: Vec<usize> = (0..items.len()).collect();
    painted.sort_by_key(|&index| items[index].painted);
    for columns in painted.chunk_by_mut(|&a, &b| items[a].zone.is_column() && items[b].zone.is_column()) {
        let crossings = columns.windows(2).filter(|pair| items[pair[0]].zone != items[pair[1]].zone).count();
        if crossings < 4 || crossings * 3 < columns.len() {
            continue;
        }
        columns.sort_by_key(|&index| items[index].zone);
        let mut zones: Vec<(Rect, Vec<usize>)> = columns
            .chunk_by(|&a, &b| items[a].zone == items[b].zone)
            .map(|zone| (Rect::enclosing(zone.iter().map(|&index| items[index].bbox)), zone.to_vec()))
            .collect();
        let start = |bbox: &Rect| if right_to_left { -bbox.x1 } else { bbox.x0 };
        zones.sort_by(|a, b| start(&a.0).total_cmp(&start(&b.0)));
        columns.iter_mut().zip(zones.into_iter().flat_map(|zone| zone.1)).for_each(|(slot, index)| *slot = index);
    }
    painted
}

/// The columns of text that were painted before one that is read first, each with the turn that it has to wait for.
fn early_columns(items: &[Item], painted: &[usize], chains: &[Chain], right_to_left: bool) -> Vec<(usize, usize)> {
    /// Only so many are compared, which bounds the work.
    const MOST_COLUMNS: usize = 48;
    const FEWEST_LINES: usize = 4;
    let columns =
        || chains.iter().enumerate().filter(|(_, chain)| chain.items.len() >= FEWEST_LINES).take(MOST_COLUMNS);
    // Text that flows around a figure is wider below it, so the second line tells where a column stands.
    let line = |chain: &Chain| items[painted[chain.items.start + usize::from(chain.items.len() > 1)]].bbox;
    let is_before =
        |first: Rect, second: Rect| if right_to_left { second.x1 <= first.x0 } else { first.x1 <= second.x0 };
    let mut early = Vec::new();
    for (index, chain) in columns() {
        let is_read_first = |other: &Chain| {
            is_before(line(other), line(chain))
                && other.bbox.intersection(chain.bbox).height() > 0.5 * other.bbox.height().min(chain.bbox.height())
                && other.bbox.width() > 0.7 * chain.bbox.width()
        };
        if let Some((first, _)) =
            columns().filter(|&(other, _)| other > index).filter(|(_, other)| is_read_first(other)).last()
        {
            let rest = chains[first + 1..].iter().take_while(|next| is_before(next.bbox, line(chain)));
            early.push((index, first + 1 + rest.count()));
        }
    }
    early
}

fn chains(items: &[Item], painted: &[usize]) -> Vec<Chain> {
    let follows = |&upper: &usize, &lower: &usize| {
        let (upper, lower) = (items[upper].bbox, items[lower].bbox);
        let height = upper.height().min(lower.height()).min(14.0);
        // A line that reaches far back may be under other text too, which is read before it.
        upper.intersection(lower).width() > 0.0
            && upper.x0 - lower.x0 < upper.width().max(10.0 * height)
            && (-0.5 * height..0.9 * height).contains(&(lower.y0 - upper.y1))
    };
    let mut start = 0;
    let chain = |members: &[usize]| {
        start += members.len();
        Chain {
            items: start - members.len()..start,
            bbox: Rect::enclosing(members.iter().map(|&index| items[index].bbox)),
        }
    };
    painted.chunk_by(follows).map(chain).collect()
}

/// Each chain with those that stand directly below it, sorted.
fn above_and_below(chains: &[Chain]) -> Vec<(usize, usize)> {
    /// The page is swept in this many vertical strips, each of which remembers the lowest chain so far.
    const STRIPS: usize = 96;
    let page = Rect::enclosing(chains.iter().map(|chain| chain.bbox));
    let strip = |x: f32| (((x - page.x0) / page.width() * STRIPS as f32) as usize).min(STRIPS - 1);
    let mut downwards: Vec<usize> = (0..chains.len()).collect();
    downwards.sort_by(|&a, &b| chains[a].bbox.y0.total_cmp(&chains[b].bbox.y0));
    let mut lowest = [usize::MAX; STRIPS];
    let mut edges = Vec::new();
    for lower in downwards {
        let bbox = chains[lower].bbox;
        let Some(own) = lowest.get_mut(strip(bbox.x0)..=strip(bbox.x1)) else { continue };
        let is_above = |upper: &Chain| upper.bbox.intersection(bbox).width() > 0.0 && upper.bbox.y0 < bbox.y0 - 2.0;
        let uppers = own.chunk_by(|a, b| a == b).map(|strips| strips[0]);
        edges.extend(uppers.filter(|&upper| chains.get(upper).is_some_and(is_above)).map(|upper| (upper, lower)));
        own.fill(lower);
    }
    edges.sort_unstable();
    edges
}
