//! Which inputs carry the message, and the order of the decoder's work that follows from that.

use alloc::vec::Vec;

/// One operation on the node of the code's tree that has `1 << level` bits from `start` on.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub(super) kind: Kind,
    pub(super) level: u8,
    pub(super) start: u16,
}

#[derive(Clone, Copy)]
pub(super) enum Kind {
    /// Find the ratios of the left child.
    Left,
    /// Find the ratios of the right child, given the left one's bits.
    Right,
    /// Join the children's bits.
    Join,
    /// The node's bits are all zero.
    Frozen,
    /// The node's bits are all equal.
    Repetition,
}

/// The `dimension` inputs of highest polarization weight, ascending.
pub(super) fn information_set(length: usize, dimension: usize) -> Vec<u16> {
    // Bit j of an index weighs 2^(j/4). Integers keep the order the same on every machine.
    const QUARTER_POWERS: [u32; 4] = [16_777_216, 19_951_585, 23_726_566, 28_215_802];
    let mut weights = Vec::with_capacity(length);
    weights.push((0u32, 0u16));
    for j in 0..length.ilog2() as usize {
        weights.extend_from_within(..);
        for (weight, index) in &mut weights[1 << j..] {
            *weight += QUARTER_POWERS[j % 4] << (j / 4);
            *index += 1 << j;
        }
    }
    weights.select_nth_unstable(length - dimension);
    let mut inputs: Vec<u16> = weights[length - dimension..].iter().map(|w| w.1).collect();
    inputs.sort_unstable();
    inputs
}

/// The steps of a depth-first walk that stops at nodes which decode in one pass.
pub(super) fn schedule(length: usize, information: &[u16]) -> Vec<Step> {
    let mut steps = Vec::new();
    split(length.ilog2() as u8, 0, information, &mut steps);
    steps
}

fn split(level: u8, start: u16, information: &[u16], steps: &mut Vec<Step>) {
    let middle = start + (1 << (level - 1));
    let (left, right) = information.split_at(information.partition_point(|&i| i < middle));
    steps.push(Step { kind: Kind::Left, level, start });
    visit(level - 1, start, left, steps);
    steps.push(Step { kind: Kind::Right, level, start });
    visit(level - 1, middle, right, steps);
    steps.push(Step { kind: Kind::Join, level, start });
}

fn visit(level: u8, start: u16, information: &[u16], steps: &mut Vec<Step>) {
    match information {
        [] => steps.push(Step { kind: Kind::Frozen, level, start }),
        // A node's last input always has its highest weight.
        [_] => steps.push(Step { kind: Kind::Repetition, level, start }),
        _ => split(level, start, information, steps),
    }
}
