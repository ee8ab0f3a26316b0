//! A layered layout. Labels are wide and low, so the layers are columns.
//!
//! DSH's graph has a few services that dozens of rows need. All arrows from one node therefore share one trunk
//! through the columns that they skip, which keeps both the picture and the work small.

use petgraph::Direction::{Incoming, Outgoing};
use petgraph::algo::{greedy_feedback_arc_set, toposort};
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::EdgeRef;

pub const BOX_HEIGHT: f32 = 24.0;
const BOX_PITCH: f32 = BOX_HEIGHT + 8.0;
const TRUNK_PITCH: f32 = 5.0;
const COLUMN_GAP: f32 = 48.0;
const MARGIN: f32 = 16.0;
const SWEEPS: usize = 8;

pub type Point = (f32, f32);

pub struct Layout {
    pub size: Point,
    /// The middle of each box's left side.
    pub boxes: Vec<Point>,
    /// For each arrow, the points that it passes: it curves from each to the next.
    pub routes: Vec<Vec<Point>>,
}

/// A box, or a trunk's passage through a column.
#[derive(Clone, Default)]
struct Slot {
    column: usize,
    pitch: f32,
    y: f32,
    left: Vec<usize>,
    right: Vec<usize>,
}

/// Lays out boxes of these widths, and arrows between their positions.
pub fn lay_out(widths: &[f32], arrows: &[(usize, usize)]) -> Layout {
    let mut columns = columns(widths.len(), arrows);
    spread_loners(&mut columns, arrows);
    let mut slots: Vec<_> =
        columns.iter().map(|&column| Slot { column, pitch: BOX_PITCH, ..Slot::default() }).collect();
    // Each box, then its trunk's slots in the columns that follow.
    let mut trunks: Vec<_> = (0..widths.len()).map(|node| vec![node]).collect();
    let join = |slots: &mut Vec<Slot>, left: usize, right: usize| {
        slots[left].right.push(right);
        slots[right].left.push(left);
    };
    for &(from, to) in arrows.iter().filter(|&&(from, to)| columns[from] < columns[to]) {
        let (trunk, span) = (&mut trunks[from], columns[to] - columns[from]);
        while trunk.len() < span {
            let next = slots.len();
            slots.push(Slot { column: columns[from] + trunk.len(), pitch: TRUNK_PITCH, ..Slot::default() });
            join(&mut slots, trunk[trunk.len() - 1], next);
            trunk.push(next);
        }
        join(&mut slots, trunk[span - 1], to);
    }
    let mut stacks = vec![Vec::new(); columns.iter().max().map_or(0, |last| last + 1)];
    slots.iter().enumerate().for_each(|(at, slot)| stacks[slot.column].push(at));
    arrange(&mut slots, &mut stacks);

    let top = slots.iter().map(|slot| slot.y - slot.pitch / 2.0).fold(f32::MAX, f32::min) - MARGIN;
    let bottom = slots.iter().map(|slot| slot.y + slot.pitch / 2.0 - top).fold(0.0, f32::max) + MARGIN;
    let mut edges = vec![MARGIN];
    for stack in &stacks {
        let widest = stack.iter().filter_map(|&slot| widths.get(slot)).fold(0.0, |a: f32, &b| a.max(b));
        edges.push(edges[edges.len() - 1] + widest + COLUMN_GAP);
    }
    let start = |slot: usize| (edges[slots[slot].column], slots[slot].y - top);
    let end = |slot: usize| (edges[slots[slot].column + 1] - COLUMN_GAP, slots[slot].y - top);
    let route = |&(from, to): &(usize, usize)| {
        let ((x, y), mut points) = (start(from), Vec::new());
        points.extend([(x + widths[from], y), end(from)]);
        let passages = trunks[from].iter().take(columns[to].saturating_sub(columns[from])).skip(1);
        points.extend(passages.flat_map(|&slot| [start(slot), end(slot)]).chain([start(to)]));
        points
    };
    Layout {
        size: ((edges[stacks.len()] - COLUMN_GAP).max(0.0) + MARGIN, bottom),
        boxes: (0..widths.len()).map(start).collect(),
        routes: arrows.iter().map(route).collect(),
    }
}

/// Each node's column, such that every arrow but those that close a cycle points right.
fn columns(count: usize, arrows: &[(usize, usize)]) -> Vec<usize> {
    let mut graph = DiGraph::<(), ()>::new();
    (0..count).for_each(|_| _ = graph.add_node(()));
    graph.extend_with_edges(arrows.iter().map(|&(from, to)| (NodeIndex::new(from), NodeIndex::new(to))));
    if toposort(&graph, None).is_err() {
        let closing: foldhash::HashSet<_> = greedy_feedback_arc_set(&graph).map(|edge| edge.id()).collect();
        graph = graph.filter_map(|_, _| Some(()), |edge, _| (!closing.contains(&edge)).then_some(()));
    }
    let order = toposort(&graph, None).unwrap_or_default();
    let mut columns = vec![0; count];
    for &node in &order {
        let after = graph.neighbors_directed(node, Incoming).map(|before| columns[before.index()] + 1);
        columns[node.index()] = after.max().unwrap_or(0);
    }
    // A provider moves up to what needs it, where that lengthens no more arrows than it shortens.
    for &node in order.iter().rev() {
        let degree = |direction| graph.neighbors_directed(node, direction).count();
        let before = graph.neighbors(node).map(|next| columns[next.index()] - 1).min();
        columns[node.index()] =
            before.filter(|_| degree(Incoming) <= degree(Outgoing)).unwrap_or(columns[node.index()]);
    }
    columns
}

/// Moves each box that no arrow touches to the column that has the fewest, so that none towers over the others.
fn spread_loners(columns: &mut [usize], arrows: &[(usize, usize)]) {
    let mut is_joined = vec![false; columns.len()];
    arrows.iter().for_each(|&(from, to)| (is_joined[from], is_joined[to]) = (true, true));
    let width = columns.iter().max().map_or(0, |last| last + 1).max(columns.len().isqrt() / 2);
    let mut heights = vec![0; width];
    columns
        .iter()
        .zip(&is_joined)
        .filter(|(_, is_joined)| **is_joined)
        .for_each(|(&column, _)| heights[column] += 1);
    for (column, _) in columns.iter_mut().zip(is_joined).filter(|(_, is_joined)| !is_joined) {
        *column = (0..width).min_by_key(|&column| heights[column]).unwrap_or(0);
        heights[*column] += 1;
    }
}

/// Sweeps right and left, moving each slot toward the mean of its neighbours in the column just passed.
fn arrange(slots: &mut [Slot], stacks: &mut [Vec<usize>]) {
    for sweep in 0..=SWEEPS {
        let is_rightward = sweep % 2 == 0;
        for step in 0..stacks.len() {
            let stack = &mut stacks[if is_rightward { step } else { stacks.len() - 1 - step }];
            let wish = |&slot: &usize| {
                let near = if is_rightward { &slots[slot].left } else { &slots[slot].right };
                let mean = near.iter().map(|&other| slots[other].y).sum::<f32>() / near.len() as f32;
                (if near.is_empty() { slots[slot].y } else { mean }, slot)
            };
            let mut wishes: Vec<_> = stack.iter().map(wish).collect();
            wishes.sort_by(|a, b| a.0.total_cmp(&b.0));
            *stack = wishes.iter().map(|&(_, slot)| slot).collect();
            settle(slots, &wishes);
        }
    }
}

/// Puts slots as near their wishes as they can be without overlap: those that collide move as one block.
fn settle(slots: &mut [Slot], wishes: &[(f32, usize)]) {
    // A block is the sum of its members' wishes for the stack's top, and their count.
    let (mut blocks, mut offsets, mut offset) = (Vec::<(f32, f32)>::new(), Vec::new(), 0.0);
    for &(wish, slot) in wishes {
        offsets.push(offset + slots[slot].pitch / 2.0);
        let mut block = (wish - offset - slots[slot].pitch / 2.0, 1.0);
        offset += slots[slot].pitch;
        while let Some(above) = blocks.pop_if(|above| above.0 / above.1 > block.0 / block.1) {
            block = (block.0 + above.0, block.1 + above.1);
        }
        blocks.push(block);
    }
    let tops = blocks.iter().flat_map(|&(sum, count)| std::iter::repeat_n(sum / count, count as usize));
    for ((top, offset), &(_, slot)) in tops.zip(offsets).zip(wishes) {
        slots[slot].y = top + offset;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn boxes_never_overlap_and_arrows_join_them_whatever_the_graph() {
        let mut random = fastrand::Rng::with_seed(3);
        for round in 0..200 {
            let count = random.usize(1..30);
            let widths: Vec<_> = (0..count).map(|_| random.u8(20..200) as f32).collect();
            let is_acyclic = round % 2 == 0;
            let arrows = (0..random.usize(..60)).map(|_| (random.usize(..count), random.usize(..count)));
            let arrows: Vec<_> =
                arrows.filter(|(from, to)| from < to || (from > to && !is_acyclic)).collect();
            let Layout { size, boxes, routes } = lay_out(&widths, &arrows);
            for (at, &(x, y)) in boxes.iter().enumerate() {
                assert!(x > 0.0 && x + widths[at] < size.0 && y > 0.0 && y + BOX_HEIGHT / 2.0 < size.1);
                for (other, &(x2, y2)) in boxes[..at].iter().enumerate() {
                    assert!(x + widths[at] < x2 || x2 + widths[other] < x || (y - y2).abs() > BOX_HEIGHT);
                }
            }
            for (&(from, to), route) in arrows.iter().zip(&routes) {
                assert_eq!(route[0], (boxes[from].0 + widths[from], boxes[from].1));
                assert_eq!(route.last(), Some(&boxes[to]));
                assert!(!is_acyclic || route.is_sorted_by_key(|point| point.0));
            }
        }
    }
}
