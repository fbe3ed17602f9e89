//! The generator polynomial g, of degree r, and division by it.
//!
//! A register holds r coefficients, highest degree first: that of x^(r-1) is bit 0 of byte 0.

use core::hint::black_box;

use crate::Field;

/// The degree that the root α^`power` adds to g: none if a lower power is one of its conjugates.
const fn new_conjugates(field: Field, power: usize) -> usize {
    let (mut conjugate, mut count) = (power, 0);
    loop {
        conjugate = (conjugate << 1 | conjugate >> (field.degree() - 1)) & field.units();
        count += 1;
        if conjugate <= power {
            return if conjugate == power { count } else { 0 };
        }
    }
}

/// The degree r of the generator that corrects `errors`, which must be below 2^(m-1).
pub(super) const fn parity_bits(field: Field, errors: usize) -> usize {
    let (mut i, mut degree) = (0, 0);
    while i < errors {
        degree += new_conjugates(field, 2 * i + 1);
        i += 1;
    }
    degree
}

/// The most errors that a generator of degree at most `parity_bits` corrects.
#[cfg(feature = "alloc")]
pub(super) fn most_errors(field: Field, parity_bits: usize) -> usize {
    let mut degree = 0;
    let fits = |i: &usize| {
        degree += new_conjugates(field, 2 * i + 1);
        degree <= parity_bits
    };
    (0..field.units() / 2).take_while(fits).count()
}

/// Fills the zeroed `table` with eight registers: what each bit of a byte leaves in the register
/// when it is divided by g. The last is g itself, without its leading term.
pub(super) const fn fill_table(field: Field, errors: usize, table: &mut [u8]) {
    let width = table.len() / 8;
    let generator = table.split_at_mut(7 * width).1;
    let (mut i, mut degree) = (0, 0);
    while i < errors {
        let conjugates = new_conjugates(field, 2 * i + 1);
        if conjugates > 0 {
            degree += conjugates;
            let factor = minimal_polynomial(field, 2 * i as u32 + 1, conjugates);
            multiply(generator.split_at_mut(degree.div_ceil(8)).0, factor);
        }
        i += 1;
    }

    let mut at = 7 * width;
    while at > 0 {
        at -= 1;
        let (later, column) = (at + width, at % width);
        let carry = if column + 1 < width { table[later + 1] << 7 } else { 0 };
        let overflow = table[later - column] & 1;
        table[at] = (table[later] >> 1 | carry) ^ (overflow * table[7 * width + column]);
    }
}

/// The minimal polynomial of α^`power`, with its highest coefficient in bit 0.
const fn minimal_polynomial(field: Field, power: u32, degree: usize) -> u32 {
    let mut coefficients = [0; 17];
    coefficients[0] = 1;
    let (mut root, mut factors) = (field.pow(2, power), 0);
    while factors < degree {
        factors += 1;
        let mut i = factors;
        while i > 0 {
            coefficients[i] ^= field.mul(coefficients[i - 1], root);
            i -= 1;
        }
        root = field.mul(root, root);
    }
    let (mut bits, mut i) = (0, 0);
    while i <= degree {
        bits |= (coefficients[i] as u32) << i;
        i += 1;
    }
    bits
}

/// Multiplies a polynomial that is stored without its leading term by `factor`.
const fn multiply(register: &mut [u8], factor: u32) {
    let (mut carry, mut i) = (factor >> 1, 0);
    while i < register.len() {
        let mut bit = 0;
        while bit < 8 {
            carry ^= factor * (register[i] as u32 & 1 << bit);
            bit += 1;
        }
        register[i] = carry as u8;
        carry >>= 8;
        i += 1;
    }
}

/// Leaves the parity of `message` in the zeroed `register`, in constant time. Bit 0 of each byte
/// is its highest coefficient.
#[inline]
pub(super) fn divide(table: &[u8], message: impl Iterator<Item = u8>, register: &mut [u8]) {
    let width = register.len();
    let rows: [&[u8]; 8] = core::array::from_fn(|bit| &table[bit * width..][..width]);
    for byte in message {
        let overflow = register[0] ^ byte;
        let masks: [u8; 8] =
            black_box(core::array::from_fn(|bit| (overflow >> bit & 1).wrapping_neg()));
        register.copy_within(1.., 0);
        register[width - 1] = 0;
        for (i, byte) in register.iter_mut().enumerate() {
            *byte = (0..8).fold(*byte, |sum, bit| sum ^ (rows[bit][i] & masks[bit]));
        }
    }
}
