use biokey_he::FormatError;
use biokey_he::paillier::*;
use crypto_bigint::{BoxedUint, ConcatenatingMul, Resize};
use proptest::prelude::*;

use crate::{DEFAULT, KEY, TEXTBOOK, cases, seeded, through_json};

fn number(bytes: &[u8]) -> BoxedUint {
    BoxedUint::from_be_slice_vartime(bytes)
}

proptest! {
    #![proptest_config(cases(16))]

    #[test]
    fn arithmetic_follows_the_integers(a: i64, b: i64, k: i32, seed: u64) {
        let (key, rng) = (KEY.public_key(), &mut seeded(seed));
        let open = |c: Result<Ciphertext, Error>| KEY.decrypt(&c.unwrap()).unwrap().to_i128().unwrap();
        let (x, y) = (key.encrypt(a, rng).unwrap(), key.encrypt(b, rng).unwrap());
        let (a, b) = (i128::from(a), i128::from(b));
        prop_assert_eq!(open(x.add(&y)), a + b);
        prop_assert_eq!(open(x.sub(&y)), a - b);
        prop_assert_eq!(open(x.add_plain(b)), a + b);
        prop_assert_eq!(open(x.mul_plain(k)), a * i128::from(k));
        prop_assert_eq!(open(x.mul_plain(0u8)), 0);
        let fresh = key.rerandomize(&x, rng);
        prop_assert_ne!(fresh.as_ref(), Ok(&x));
        prop_assert_eq!(open(fresh), a);
    }

    #[test]
    fn slots_of_any_width_add_and_multiply(
        bits in 3..=64u32,
        raw in prop::collection::vec(any::<u64>(), 1..150),
    ) {
        let (key, rng) = (KEY.public_key(), &mut seeded(0));
        let bound = (u64::MAX >> (64 - bits)) / 7;
        let mut values: Vec<u64> = raw.iter().map(|v| v % (bound + 1)).collect();
        values.push(bound);
        let x = Packed::encrypt(key, &values, Slots::new(bits, bound).unwrap(), rng).unwrap();
        let seven = x.mul_plain(5).unwrap().add(&x).unwrap().add_plain(&values, bound).unwrap();
        let seven = through_json(&seven.rerandomize(key, rng).unwrap());
        let expected: Vec<u64> = values.iter().map(|v| 7 * v).collect();
        prop_assert_eq!(&*seven.decrypt(&KEY).unwrap(), &expected);
        prop_assert_eq!(seven.add(&x), Err(Error::Overflow));
        prop_assert_eq!(seven.add_plain(&values, bound), Err(Error::Overflow));
        prop_assert_eq!(x.mul_plain(8), Err(Error::Overflow));
    }
}

#[test]
fn every_size_and_kind_of_key_holds_exactly_half_the_modulus_each_way() {
    let rng = &mut seeded(4);
    let largest = PrivateKey::generate(KeySize::Bits4096, rng);
    for (private, bits) in [(&*KEY, 2048), (&*TEXTBOOK, 2048), (&*DEFAULT, 3072), (&largest, 4096)]
    {
        let n = number(&private.public_key().modulus());
        assert_eq!(n.bit_width(), bits);
        // The modulus alone gives textbook noise, and spares building a table.
        let key = PublicKey::from_modulus(&n.to_be_bytes()).unwrap();
        let zero = private.public_key().encrypt(0, rng).unwrap();
        let half = Plaintext::from_be_bytes(&n.shr(1).to_be_bytes()).unwrap();
        for value in [half.clone(), -half.clone(), i128::MIN.into(), (-1).into(), 0.into()] {
            assert_eq!(private.decrypt(&zero.add_plain(&value).unwrap()).unwrap(), value);
        }
        let top = key.encrypt(&half, rng).unwrap();
        assert_eq!(private.decrypt(&top.add_plain(1).unwrap()).unwrap(), -half);
        let above = n.shr(1).wrapping_add(BoxedUint::one()).to_be_bytes();
        assert_eq!(
            key.encrypt(Plaintext::from_be_bytes(&above).unwrap(), rng),
            Err(Error::OutOfRange)
        );
    }
}

#[test]
fn plaintexts_convert_at_their_limits() {
    for value in [i128::MIN, -1, 0, i128::MAX] {
        assert_eq!(Plaintext::from(value).to_i128(), Ok(value));
    }
    assert_eq!(Plaintext::from(u128::MAX).to_i128(), Err(Error::OutOfRange));
    assert_eq!(Plaintext::from_be_bytes(&[1; 17]).unwrap().to_i128(), Err(Error::OutOfRange));
    assert_eq!(-Plaintext::from_be_bytes(&[]).unwrap(), 0u8.into());
    assert_eq!(Plaintext::from(i8::MIN), -Plaintext::from(128u64));
}

#[test]
fn ciphertexts_obey_the_printed_formula() {
    // c^φ = 1 + m·φ·n (mod n²), worked out without the Chinese remainder theorem.
    let n = number(&KEY.public_key().modulus());
    let square = n.concatenating_mul(&n).into_odd().unwrap();
    let [p, q] = KEY.primes().map(|prime| number(&prime).wrapping_sub(BoxedUint::one()));
    let phi = p.concatenating_mul(&q);
    let c = KEY.public_key().encrypt(12345, &mut seeded(5)).unwrap();
    let power = number(&c.to_be_bytes()).resize(4096).pow_mod(&phi, &square);
    let expected = phi.concatenating_mul(&n).concatenating_mul(&BoxedUint::from(12345u32));
    assert_eq!(power.wrapping_sub(BoxedUint::one()), expected.rem(square.as_nz_ref()));
}

#[test]
fn another_key_is_an_error() {
    let rng = &mut seeded(6);
    let ours = KEY.public_key().encrypt(1, rng).unwrap();
    let theirs = through_json(&TEXTBOOK.public_key().encrypt(1, rng).unwrap());
    assert_eq!(KEY.decrypt(&theirs), Err(Error::WrongKey));
    assert_eq!(DEFAULT.decrypt(&ours), Err(Error::WrongKey));
    assert_eq!(ours.add(&theirs), Err(Error::WrongKey));
    assert_eq!(KEY.public_key().rerandomize(&theirs, rng), Err(Error::WrongKey));
}

#[test]
fn keys_and_ciphertexts_survive_storage() {
    for private in [&*KEY, &*TEXTBOOK] {
        let c = private.public_key().encrypt(-7, &mut seeded(7)).unwrap();
        assert_eq!(&through_json(private.public_key()), private.public_key());
        assert_eq!(private.public_key().ciphertext(&c.to_be_bytes()).unwrap(), c);
        let [p, q] = private.primes();
        for copy in [through_json(private), PrivateKey::from_primes(&q, &p).unwrap()] {
            assert_eq!(copy.decrypt(&through_json(&c)).unwrap(), (-7).into());
        }
    }
}

#[test]
fn bad_keys_are_refused() {
    let invalid = |error: Option<Error>| assert!(matches!(error, Some(Error::InvalidKey(_))));
    let [p, q] = KEY.primes();
    assert_eq!(PublicKey::from_modulus(&p), Err(Error::KeySize(1024)));
    assert_eq!(PublicKey::from_modulus(&[]), Err(Error::KeySize(0)));
    assert_eq!(PublicKey::from_modulus(&[0xff; 9999]), Err(Error::KeySize(79992)));
    invalid(PublicKey::from_modulus(&[0xfe; 256]).err());
    invalid(PublicKey::from_modulus(&[0xff; 256]).err());
    invalid(PrivateKey::from_primes(&p, &p).err());
    invalid(PrivateKey::from_primes(&p, &q[1..]).err());
    invalid(PrivateKey::from_primes(&p, &[0xff; 128]).err());

    // The base is the last 512 bytes. A base of 1 would leave every plaintext in the clear.
    let mut public = KEY.public_key().to_bytes();
    let base = public.len() - 512;
    public[base..].fill(0);
    invalid(PublicKey::from_bytes(&public).err());
    *public.last_mut().unwrap() = 1;
    invalid(PublicKey::from_bytes(&public).err());

    let private = KEY.to_bytes();
    for i in (0..private.len()).step_by(29) {
        let mut altered = private.clone();
        altered[i] ^= 2;
        assert!(PrivateKey::from_bytes(&altered).is_err(), "byte {i}");
    }
}

#[test]
fn bad_ciphertexts_and_vectors_are_refused() {
    let (key, rng) = (KEY.public_key(), &mut seeded(8));
    for number in [&[][..], &key.modulus(), &KEY.primes()[1], &[0xff; 512], &[1; 513]] {
        assert_eq!(key.ciphertext(number), Err(Error::InvalidCiphertext));
    }
    let mut stored = key.encrypt(1, rng).unwrap().to_bytes();
    assert!(matches!(PublicKey::from_bytes(&stored), Err(Error::Format(_))));
    assert!(Ciphertext::from_bytes(&[&stored[..], &[0]].concat()).is_err());
    stored[1] = 2;
    assert_eq!(Ciphertext::from_bytes(&stored), Err(FormatError::Version(2).into()));

    assert_eq!(Slots::new(0, 0), Err(Error::SlotWidth(0)));
    assert_eq!(Slots::new(8, 256), Err(Error::Overflow));
    let slots = Slots::new(8, 9).unwrap();
    assert_eq!(Packed::encrypt(key, &[10], slots, rng), Err(Error::OutOfRange));
    assert_eq!(Packed::encrypt(key, &[], slots, rng), Err(Error::Shape));
    let pair = Packed::encrypt(key, &[9, 9], slots, rng).unwrap();
    assert_eq!(pair.add(&Packed::encrypt(key, &[1], slots, rng).unwrap()), Err(Error::Shape));
    assert_eq!(Packed::from_be_bytes(key, &[], slots, usize::MAX), Err(Error::Shape));
    // A sender who lies about the bound or the length is found out at decryption.
    for (bound, len) in [(8, 2), (9, 1)] {
        let lie =
            Packed::from_be_bytes(key, &pair.to_be_bytes(), Slots::new(8, bound).unwrap(), len);
        assert_eq!(lie.unwrap().decrypt(&KEY), Err(Error::OutOfRange));
    }
}

#[test]
fn secrets_print_nothing() {
    assert_eq!(format!("{:?}", *KEY), "PrivateKey { size: Bits2048, .. }");
    assert_eq!(format!("{:?}", Plaintext::from(5)), "Plaintext { .. }");
}
