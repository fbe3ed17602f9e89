//! Secret irreducible polynomials over GF(2^m).

use alloc::{vec, vec::Vec};

use chacha20::{ChaCha20Rng, rand_core::Rng};
use zeroize::Zeroizing;

use crate::{
    Field,
    alternant::{Portable, zeros},
    constant_time::{mask, reveal},
    locator::KeyEquation,
    sliced::add_elements,
};

/// A monic polynomial g of degree t.
pub(super) struct Polynomial {
    field: Field,
    degree: usize,
    /// For each i below m, the t low coefficients of α^i·g, lowest first.
    multiples: Zeroizing<Vec<u16>>,
}

impl Polynomial {
    /// Draws polynomials until one is irreducible. The time tells only about those rejected.
    pub(super) fn irreducible(field: Field, degree: usize, rng: &mut ChaCha20Rng) -> Self {
        loop {
            let mut multiples = Zeroizing::new(vec![0; degree * field.degree() as usize]);
            for i in 0..multiples.len() {
                multiples[i] = match i.checked_sub(degree) {
                    None => rng.next_u32() as u16 & field.units() as u16,
                    Some(previous) => field.mul(multiples[previous], 2),
                };
            }
            let candidate = Self { field, degree, multiples };
            if candidate.is_irreducible() {
                return candidate;
            }
        }
    }

    pub(super) fn evaluate(&self, point: u16) -> u16 {
        let coefficients = self.multiples[..self.degree].iter().rev();
        coefficients.fold(1, |sum, coefficient| self.field.mul(sum, point) ^ coefficient)
    }

    /// Ben-Or's test: g has a factor whose degree divides i if it shares one with x^(q^i) - x.
    fn is_irreducible(&self) -> bool {
        let t = self.degree;
        let mut power = Zeroizing::new(vec![0; 2 * t]);
        power[1] = 1;
        (0..t / 2).all(|_| {
            for _ in 0..self.field.degree() {
                for i in (0..t).rev() {
                    (power[2 * i], power[2 * i + 1]) = (self.field.mul(power[i], power[i]), 0);
                }
                self.divide(&mut power);
            }
            let mut difference = Zeroizing::new(vec![0; 3 * t]);
            difference[2 * t..].copy_from_slice(&power[..t]);
            difference[2 * t + 1] ^= 1;
            reveal(self.is_coprime_to(&mut difference))
        })
    }

    /// Takes h·x^2t, for an h of lower degree than g. The series h/g needs a recurrence of length
    /// t exactly if the fraction is in lowest terms, so the decoder stands in for Euclid.
    fn is_coprime_to(&self, shifted: &mut [u16]) -> bool {
        let (field, t) = (self.field, self.degree);
        self.divide(shifted);
        let blocks = KeyEquation::blocks::<Portable>(t);
        let mut scratch = zeros::<Portable>(32 * blocks);
        let (series, spare) = scratch.as_chunks_mut().0.split_at_mut(blocks);
        add_elements(field, series, shifted[t..].iter().rev().copied());
        KeyEquation { field, errors: t, narrow_sense: false }.solve(series, spare) == t
    }

    /// Leaves the remainder by g in the first t coefficients, and the quotient in the others.
    fn divide(&self, coefficients: &mut [u16]) {
        for top in (self.degree..coefficients.len()).rev() {
            let digit = coefficients[top];
            let below = &mut coefficients[top - self.degree..top];
            for (bit, multiple) in self.multiples.chunks_exact(self.degree).enumerate() {
                let mask = mask(digit >> bit & 1 == 1) as u16;
                below.iter_mut().zip(multiple).for_each(|(sum, term)| *sum ^= term & mask);
            }
        }
    }
}
