use std::{fmt, sync::Arc};

use crypto_bigint::{BoxedUint, ConcatenatingMul};
use rand_core::CryptoRng;
use zeroize::Zeroizing;

use super::factor::Factor;
use super::modulus::{bit_length, significant};
use super::ring::Secret;
use super::{Ciphertext, Error, KeySize, Plaintext, PublicKey, noise, primes};
use crate::wire::{Kind, serde_as_bytes};

const KIND: Kind = Kind { tag: b'S', name: "a Paillier private key" };

/// The two primes; then, unless it is a textbook key, the noise's two orders and its base.
type Stored = ([Vec<u8>; 2], Option<([Vec<u8>; 2], Vec<u8>)>);

/// The key that decrypts. Clones share one copy, which is wiped with the last of them.
#[derive(Clone)]
pub struct PrivateKey {
    public: PublicKey,
    secret: Arc<Factors>,
}

struct Factors {
    p: Factor,
    q: Factor,
    /// 1 / q mod p.
    q_inverse: Secret,
}

impl PrivateKey {
    /// A new key whose noise lies in a small secret subgroup. Not constant time.
    ///
    /// Each of p - 1 and q - 1 has a secret prime factor (256 bits for a 3072-bit key), and the
    /// public key includes an n-th power whose order is their product. Encryption raises it to a
    /// short random power, and decryption needs exponents of only that size. This is the subgroup
    /// variant in Paillier's own paper, with the generator kept at n + 1.
    ///
    /// It assumes that such a modulus stays hard to factor given that element, and that a random
    /// power of it cannot be told from one times a random power of n + 1. The best attacks known
    /// take the square root of one secret factor, which is sized to match the modulus. The
    /// assumption is less studied than that of [`generate_textbook`](Self::generate_textbook).
    pub fn generate<R: CryptoRng + ?Sized>(size: KeySize, rng: &mut R) -> Self {
        let orders = [(); 2].map(|()| primes::random(size.order_bits(), &BoxedUint::one(), rng));
        let [p, q] = orders.each_ref().map(|order| primes::random(size.bits() / 2, order, rng));
        let textbook = Self::assemble([&p, &q], None).expect("two random primes make a key");

        // Raising an n-th power to both cofactors leaves only the subgroup's part of it.
        let ring = &textbook.public.modulus.ring;
        let mut base = noise::uniform(&textbook.public.modulus, rng);
        for (prime, order) in [&p, &q].into_iter().zip(&orders) {
            let order = Zeroizing::new(order.to_nz().expect("a prime is not zero"));
            base = ring.pow(&base, &Zeroizing::new(prime.wrapping_div(&*order)));
        }
        Self::assemble([&p, &q], Some((orders, &ring.join(&ring.leave(&base)).to_be_bytes())))
            .expect("the base has the chosen orders, but for a chance of 2^-223")
    }

    /// A new textbook key, which assumes only that n-th powers modulo n² cannot be recognised.
    /// It encrypts and decrypts several times more slowly. Not constant time.
    pub fn generate_textbook<R: CryptoRng + ?Sized>(size: KeySize, rng: &mut R) -> Self {
        let [p, q] = [(); 2].map(|()| primes::random(size.bits() / 2, &BoxedUint::one(), rng));
        Self::assemble([&p, &q], None).expect("two random primes make a key")
    }

    /// Another library's key, from its big-endian primes, which are tested. Not constant time.
    pub fn from_primes(p: &[u8], q: &[u8]) -> Result<Self, Error> {
        Self::read([p, q], None)
    }

    /// The two primes, big-endian, which is all that another library needs.
    pub fn primes(&self) -> [Zeroizing<Vec<u8>>; 2] {
        self.factors().map(|factor| Zeroizing::new(factor.prime().to_be_bytes().into_vec()))
    }

    /// The key that encrypts to this one.
    pub fn public_key(&self) -> &PublicKey {
        &self.public
    }

    /// Decrypts modulo each prime, and joins the halves by the Chinese remainder theorem.
    ///
    /// Constant time in the key and the plaintext. A ciphertext with textbook noise, such as
    /// another library's, needs full exponents, so the time does show which kind it was.
    pub fn decrypt(&self, ciphertext: &Ciphertext) -> Result<Plaintext, Error> {
        self.public.modulus.check_same(&ciphertext.modulus)?;
        let residue = self.decrypt_short(&ciphertext.value).unwrap_or_else(|| {
            let [p, q] = self.factors().map(|f| f.decrypt(&ciphertext.value, &f.full).0);
            self.join(&p, &q)
        });
        Ok(Plaintext::from_residue(&residue, &self.public.modulus))
    }

    /// The stored form, which serde uses too. It is not encrypted.
    pub fn to_bytes(&self) -> Zeroizing<Vec<u8>> {
        let primes = self.primes();
        let orders = self.factors().map(|factor| {
            factor.short.as_ref().map(|order| Zeroizing::new(order.value.to_be_bytes()))
        });
        let subgroup = match (&orders, self.public.base()) {
            ([Some(a), Some(b)], Some(base)) => Some(([&a[..], &b[..]], base)),
            _ => None,
        };
        Zeroizing::new(KIND.encode(&([&primes[0][..], &primes[1][..]], subgroup)))
    }

    /// Reads and validates the stored form. Not constant time.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let (primes, subgroup): Stored = KIND.decode(bytes)?;
        let [p, q] = primes.map(Zeroizing::new);
        match subgroup.map(|(orders, base)| (orders.map(Zeroizing::new), base)) {
            Some(([a, b], base)) => Self::read([&p, &q], Some(([&a, &b], &base))),
            None => Self::read([&p, &q], None),
        }
    }

    fn read([p, q]: [&[u8]; 2], subgroup: Option<([&[u8]; 2], &[u8])>) -> Result<Self, Error> {
        let size = KeySize::of_modulus(2 * bit_length(p))?;
        let prime = |bytes: &[u8], bits: u32| {
            if bit_length(bytes) != bits as usize {
                return Err(Error::InvalidKey("a prime has the wrong size"));
            }
            let x = Zeroizing::new(BoxedUint::from_be_slice_truncated(significant(bytes), bits));
            primes::is_prime(&x).then_some(x).ok_or(Error::InvalidKey("a factor is not prime"))
        };
        let order = |bytes| prime(bytes, size.order_bits());
        let subgroup = match subgroup {
            Some(([a, b], base)) => Some(([order(a)?, order(b)?], base)),
            None => None,
        };
        let (p, q) = (prime(p, size.bits() / 2)?, prime(q, size.bits() / 2)?);
        Self::assemble([&p, &q], subgroup)
    }

    fn assemble(
        [p, q]: [&BoxedUint; 2],
        subgroup: Option<([Secret; 2], &[u8])>,
    ) -> Result<Self, Error> {
        let (orders, base) = subgroup.unzip();
        let public = PublicKey::from_parts(&p.concatenating_mul(q).to_be_bytes(), base)?;
        // Fermat's method factors a product of close primes; the margin is that of FIPS 186.
        let gap = Zeroizing::new(p.max(q).wrapping_sub(p.min(q)));
        if gap.bit_width() <= public.size().bits() / 2 - 100 {
            return Err(Error::InvalidKey("the primes are too close"));
        }
        let [a, b] = orders.map_or([None, None], |orders| orders.map(Some));
        let (p, q) = (Factor::new(p, q, a)?, Factor::new(q, p, b)?);
        for factor in [&p, &q] {
            let Some((fixed, order)) = public.fixed_base.as_ref().zip(factor.short.as_ref()) else {
                break;
            };
            let (plaintext, removed) = factor.decrypt(&fixed.base, order);
            if !(removed & plaintext.is_zero()).to_bool() {
                return Err(Error::InvalidKey("the base of the noise has another order"));
            }
        }
        let q_inverse =
            Zeroizing::new(q.prime().rem(p.prime().as_nz_ref())).invert_odd_mod(p.prime());
        let q_inverse = Zeroizing::new(q_inverse.expect("the primes differ"));
        Ok(Self { public, secret: Arc::new(Factors { p, q, q_inverse }) })
    }

    /// Both halves are always computed, so that the time does not tell which of them failed.
    fn decrypt_short(&self, c: &BoxedUint) -> Option<Secret> {
        let [p, q] = self.factors().map(|f| Some(f.decrypt(c, f.short.as_ref()?)));
        let ((p, p_removed), (q, q_removed)) = (p?, q?);
        (p_removed & q_removed).to_bool().then(|| self.join(&p, &q))
    }

    /// Garner's formula: m = m_q + q·((m_p - m_q) / q mod p).
    fn join(&self, mod_p: &BoxedUint, mod_q: &BoxedUint) -> Secret {
        let Factors { p, q, q_inverse } = &*self.secret;
        let p = p.prime().as_nz_ref();
        let difference = Zeroizing::new(mod_p.sub_mod(&Zeroizing::new(mod_q.rem(p)), p));
        let multiple = Zeroizing::new(difference.mul_mod(q_inverse, p));
        let mut residue = Zeroizing::new(multiple.concatenating_mul(q.prime().as_ref()));
        residue.wrapping_add_assign(mod_q);
        residue
    }

    fn factors(&self) -> [&Factor; 2] {
        [&self.secret.p, &self.secret.q]
    }
}

serde_as_bytes!(PrivateKey);

impl fmt::Debug for PrivateKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PrivateKey").field("size", &self.public.size()).finish_non_exhaustive()
    }
}
