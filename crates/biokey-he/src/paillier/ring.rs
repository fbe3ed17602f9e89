//! Arithmetic modulo a square, s², in constant time: n² for ciphertexts, and p² for decryption.
//!
//! A residue is kept as its two digits in base s, a + b·s. The term b₁·b₂·s² of a product vanishes,
//! and both digits are reduced modulo s alone. So a product takes 5k² multiplications of words and
//! a square 4k², where Montgomery's method on the whole number takes 8k² and 6k².

use crypto_bigint::{BoxedUint, ConcatenatingMul, CtEq, CtSelect, Odd, WideWord, Word};
use zeroize::Zeroizing;

/// An integer that is wiped when dropped.
pub(super) type Secret = Zeroizing<BoxedUint>;
/// Word i of a and of b, side by side. Both digits are below s.
pub(super) type Digits = Zeroizing<Vec<[Word; 2]>>;

/// The residues modulo s². With R = 2^(the precision of s), x·R is the Montgomery form of x.
pub(super) struct Ring {
    root: Zeroizing<Odd<BoxedUint>>,
    /// -1 / s modulo a word.
    inverse: Zeroizing<Word>,
    /// 1 - R modulo s.
    offset: Secret,
    r_squared: Digits,
}

impl Ring {
    pub(super) fn new(root: &Odd<BoxedUint>) -> Self {
        let bits = root.bits_precision();
        let power = |shift| BoxedUint::one_with_precision(shift + 1).shl(shift);
        let r = Zeroizing::new(power(bits).rem(root.as_nz_ref()));
        // Each of Newton's steps doubles the correct bits, from three.
        let low = root.as_words()[0];
        let step = |x: Word, _| x.wrapping_mul(low.wrapping_mul(x).wrapping_neg().wrapping_add(2));
        let mut ring = Self {
            root: Zeroizing::new(root.clone()),
            inverse: Zeroizing::new((0..5).fold(low, step).wrapping_neg()),
            offset: BoxedUint::one_with_precision(bits).sub_mod(&r, root.as_nz_ref()).into(),
            r_squared: Digits::default(),
        };
        ring.r_squared = ring.split(&power(2 * bits));
        ring
    }

    /// s.
    pub(super) fn root(&self) -> &Odd<BoxedUint> {
        &self.root
    }

    /// The digits of any number, modulo s².
    pub(super) fn split(&self, x: &BoxedUint) -> Digits {
        let (quotient, a) = x.div_rem(self.root.as_nz_ref());
        let b = Zeroizing::new(quotient).rem(self.root.as_nz_ref());
        self.digits(&Zeroizing::new(a), &Zeroizing::new(b))
    }

    /// a + b·s, for a and b below s.
    pub(super) fn digits(&self, a: &BoxedUint, b: &BoxedUint) -> Digits {
        let word = |x: &BoxedUint, i: usize| x.as_words().get(i).copied().unwrap_or(0);
        Zeroizing::new((0..self.root.nlimbs()).map(|i| [word(a, i), word(b, i)]).collect())
    }

    /// The number with these digits, at twice the precision of s.
    pub(super) fn join(&self, x: &Digits) -> Secret {
        let [a, b] = parts(x);
        let mut sum = Zeroizing::new(b.concatenating_mul(&**self.root));
        sum.wrapping_add_assign(&*a);
        sum
    }

    /// The Montgomery form of any number.
    pub(super) fn enter(&self, x: &BoxedUint) -> Digits {
        self.mul(&self.split(x), &self.r_squared)
    }

    /// The plain digits of a Montgomery form.
    pub(super) fn leave(&self, x: &[[Word; 2]]) -> Digits {
        self.mul(x, &self.digits(&BoxedUint::one(), &BoxedUint::zero()))
    }

    /// x·y / R. So the product of two Montgomery forms is one, and that of a Montgomery form and
    /// plain digits is plain.
    pub(super) fn mul(&self, x: &[[Word; 2]], y: &[[Word; 2]]) -> Digits {
        let mut product = self.zero();
        self.product::<false>(x, y, &mut product);
        product
    }

    /// The Montgomery forms of x⁰ to x^(count - 1), end to end.
    pub(super) fn powers(&self, x: &[[Word; 2]], count: usize) -> Digits {
        let mut powers = Zeroizing::new(Vec::with_capacity(count * x.len()));
        powers.extend_from_slice(&self.leave(&self.r_squared));
        for _ in 1..count {
            let next = self.mul(&powers[powers.len() - x.len()..], x);
            powers.extend_from_slice(&next);
        }
        powers
    }

    /// Entry `index` of such a table. It reads them all.
    pub(super) fn look_up(&self, table: &[[Word; 2]], index: usize) -> Digits {
        let mut chosen = self.zero();
        for (i, entry) in table.chunks_exact(chosen.len()).enumerate() {
            let mask = Word::MIN.ct_select(&Word::MAX, i.ct_eq(&index));
            let words = chosen.as_flattened_mut().iter_mut().zip(entry.as_flattened());
            words.for_each(|(chosen, word)| *chosen |= word & mask);
        }
        chosen
    }

    /// A Montgomery form to a power. The time depends on the exponent's precision alone.
    pub(super) fn pow(&self, x: &[[Word; 2]], exponent: &BoxedUint) -> Digits {
        let table = self.powers(x, 16);
        let bytes = Zeroizing::new(exponent.to_be_bytes());
        let mut nibbles = bytes.iter().flat_map(|byte| [byte >> 4, byte & 15]).map(usize::from);
        let (mut power, mut spare) =
            (self.look_up(&table, nibbles.next().unwrap_or(0)), self.zero());
        for nibble in nibbles {
            for _ in 0..2 {
                self.product::<true>(&power, &power, &mut spare);
                self.product::<true>(&spare, &spare, &mut power);
            }
            self.product::<false>(&power, &self.look_up(&table, nibble), &mut spare);
            std::mem::swap(&mut power, &mut spare);
        }
        power
    }

    fn zero(&self) -> Digits {
        Zeroizing::new(vec![[0; 2]; self.root.nlimbs()])
    }

    /// Montgomery's reduction finds the m with a₁·a₂ + m·s = t·R. Modulo s², the product over R is
    /// therefore t + s·(a₁·b₂ + b₁·a₂ - m) / R, and a second reduction gives that high digit.
    ///
    /// Both run column by column. `out` holds their multipliers until the result replaces them.
    fn product<const SQUARE: bool>(&self, x: &[[Word; 2]], y: &[[Word; 2]], out: &mut [[Word; 2]]) {
        let (s, k) = (self.root.as_words(), out.len());
        let (mut low, mut high) = (Column::default(), Column::default());
        out.fill([0; 2]);
        for i in 0..2 * k {
            let span = (i + 1).saturating_sub(k)..k.min(i + 1);
            let rising = x[span.clone()].iter().zip(&out[span.clone()]);
            let falling = y[span.clone()].iter().zip(&s[span]).rev();
            for ((x, m), (y, &s)) in rising.zip(falling) {
                low.add(wide(x[0], y[0]));
                low.add(wide(m[0], s));
                high.add(wide(m[1], s));
                let cross = wide(x[0], y[1]);
                high.add(cross);
                high.add(if SQUARE { cross } else { wide(x[1], y[0]) });
            }
            if i < k {
                let m = low.cancel(s[0], *self.inverse);
                // -m is its complement plus 1 - R, which keeps the sum positive.
                high.add(WideWord::from(!m) + WideWord::from(self.offset.as_words()[i]));
                out[i] = [m, high.cancel(s[0], *self.inverse)];
            } else {
                out[i - k] = [low.shift(), high.shift()];
            }
        }
        // The low digit is under 2s, and carries into the high one, which is under 3s.
        let mut tops = [low.shift(), high.shift()];
        let mut carry = self.reduce(out, 0, &mut tops[0]);
        for [_, b] in out.iter_mut() {
            (*b, carry) = b.overflowing_add(carry.into());
        }
        tops[1] += Word::from(carry);
        for _ in 0..2 {
            self.reduce(out, 1, &mut tops[1]);
        }
    }

    /// Subtracts s from one digit, whose extra word is `top`, unless it is less. Says if it did.
    fn reduce(&self, x: &mut [[Word; 2]], digit: usize, top: &mut Word) -> bool {
        let s = self.root.as_words();
        let borrow =
            x.iter().zip(s).fold(false, |borrow, (x, &s)| x[digit].borrowing_sub(s, borrow).1);
        let less = top.borrowing_sub(0, borrow).1;
        let mask = Word::MIN.ct_select(&Word::MAX, Word::from(less).ct_eq(&0));
        let mut borrow = false;
        for (x, &s) in x.iter_mut().zip(s) {
            (x[digit], borrow) = x[digit].borrowing_sub(s & mask, borrow);
        }
        *top -= Word::from(borrow);
        !less
    }
}

/// a and b.
pub(super) fn parts(x: &Digits) -> [Secret; 2] {
    [0, 1].map(|digit| Zeroizing::new(BoxedUint::from_words(x.iter().map(|words| words[digit]))))
}

/// The sum of a column of products, in three words.
#[derive(Default)]
struct Column(WideWord, Word);

impl Column {
    fn add(&mut self, term: WideWord) {
        let (sum, carry) = self.0.overflowing_add(term);
        *self = Self(sum, self.1.wrapping_add(carry.into()));
    }

    /// Takes off the lowest word.
    fn shift(&mut self) -> Word {
        let word = self.0 as Word;
        *self = Self(self.0 >> Word::BITS | WideWord::from(self.1) << Word::BITS, 0);
        word
    }

    /// Adds the multiple of `s` that clears the lowest word, takes that off, and gives the multiplier.
    fn cancel(&mut self, s: Word, inverse: Word) -> Word {
        let multiplier = (self.0 as Word).wrapping_mul(inverse);
        self.add(wide(multiplier, s));
        self.shift();
        multiplier
    }
}

fn wide(x: Word, y: Word) -> WideWord {
    WideWord::from(x) * WideWord::from(y)
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    /// Mostly the words at which carries go wrong.
    fn number(len: usize) -> impl Strategy<Value = BoxedUint> {
        let word = prop_oneof![0..3 as Word, Word::MAX - 2..=Word::MAX, any::<Word>()];
        prop::collection::vec(word, len).prop_map(BoxedUint::from_words)
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 3000,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn products_and_powers_agree_with_crypto_bigint(
            (mut s, x, y, e) in (1..6usize).prop_flat_map(|k| (number(k), number(2 * k), number(2 * k), number(1))),
        ) {
            s.as_mut_words()[0] |= 3;
            let square = s.concatenating_mul(&s).into_odd().unwrap();
            let ring = Ring::new(&s.into_odd().unwrap());
            let [x, y] = [x, y].map(|x| x.rem(square.as_nz_ref()));
            // The largest residues have the largest digits.
            for x in [x.neg_mod(square.as_nz_ref()), x] {
                let product = ring.mul(&ring.enter(&x), &ring.split(&y));
                prop_assert_eq!(&product, &ring.split(&x.concatenating_mul(&y)));
                prop_assert_eq!(&*ring.join(&product), &x.mul_mod(&y, square.as_nz_ref()));
                let power = ring.leave(&ring.pow(&ring.enter(&x), &e));
                prop_assert_eq!(&*ring.join(&power), &x.pow_mod(&e, &square));
            }
        }
    }
}
