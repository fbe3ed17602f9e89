//! Secret binary matrices.

use alloc::boxed::Box;
use core::slice::ChunksExactMut;

use biokey_core::Bits;
use zeroize::Zeroizing;

use crate::{
    alternant::{Portable, zeros},
    constant_time::{mask, reveal},
    permutation,
    sliced::Plane,
};

/// A vector of bits, with zeros up to a whole plane.
pub(crate) type Row = Zeroizing<Box<[Portable]>>;

pub(crate) struct Matrix {
    planes: Row,
    /// The planes in a row.
    width: usize,
}

impl Matrix {
    pub(crate) fn zeros(rows: usize, columns: usize) -> Self {
        let width = columns.div_ceil(Portable::LANES);
        Self { planes: zeros(rows * width), width }
    }

    pub(crate) fn row(&self, index: usize) -> &[Portable] {
        &self.planes[index * self.width..][..self.width]
    }

    pub(crate) fn rows_mut(&mut self) -> ChunksExactMut<'_, Portable> {
        self.planes.chunks_exact_mut(self.width)
    }

    /// Adds rows to each other until the square from column `first` on is the identity. It returns
    /// false if that square is singular, and reveals nothing more about a matrix that it accepts.
    pub(crate) fn reduce(&mut self, first: usize) -> bool {
        // Most squares are singular, and that is quicker to find without the columns before them.
        let skipped = first / Portable::LANES;
        let rows = self.planes.len() / self.width;
        let mut square = Self::zeros(rows, (self.width - skipped) * Portable::LANES);
        for (i, row) in square.rows_mut().enumerate() {
            row.copy_from_slice(&self.row(i)[skipped..]);
        }
        square.eliminate(first % Portable::LANES) && self.eliminate(first)
    }

    fn eliminate(&mut self, first: usize) -> bool {
        let width = self.width;
        (0..self.planes.len() / width).all(|i| {
            let (above, rest) = self.planes.split_at_mut(i * width);
            let (pivot, below) = rest.split_at_mut(width);
            for row in below.chunks_exact(width) {
                add_if(!bit(pivot, first + i), pivot, row);
            }
            for row in above.chunks_exact_mut(width).chain(below.chunks_exact_mut(width)) {
                add_if(bit(row, first + i), row, pivot);
            }
            reveal(bit(pivot, first + i))
        })
    }
}

fn add_if(condition: bool, sum: &mut [Portable], term: &[Portable]) {
    let mask = Portable::splat(mask(condition));
    sum.iter_mut().zip(term).for_each(|(sum, &term)| *sum = *sum ^ (term & mask));
}

fn bit(row: &[Portable], i: usize) -> bool {
    row[i / Portable::LANES].words()[i % Portable::LANES / 64] >> (i % 64) & 1 == 1
}

/// Adds `value` to bit `i`.
pub(crate) fn add_bit(row: &mut [Portable], i: usize, value: bool) {
    row[i / Portable::LANES].words_mut()[i % Portable::LANES / 64] ^= u64::from(value) << (i % 64);
}

/// The inner product, over the planes that both have.
pub(crate) fn dot(a: &[Portable], b: &[Portable]) -> bool {
    a.iter().zip(b).fold(Portable::default(), |sum, (&a, &b)| sum ^ (a & b)).weight() % 2 == 1
}

/// `bits`, and zeros up to at least `len` bits.
pub(crate) fn to_row(bits: &Bits, len: usize) -> Row {
    let mut row = zeros(len.div_ceil(Portable::LANES));
    permutation::load(&mut row, bits.as_bytes());
    row
}

/// The first `len` bits of `row`.
pub(crate) fn to_bits(row: &[Portable], len: usize) -> Bits {
    Bits::fill_with(len, |bytes| permutation::store(row, bytes))
}
