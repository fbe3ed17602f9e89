//! What every implementation of `Code` must do.

use biokey_ecc::{Bch, Bits, Code, Goppa, LengthError, Polar, hazmat::McEliece};
use proptest::prelude::*;

use crate::{cases, noise, rng};

/// What a code promises about flipped bits.
#[derive(Clone, Copy)]
enum Radius {
    /// It corrects this many, and never returns a codeword that is farther away.
    Bounded(usize),
    /// Its list starts with the right message after this many.
    AtLeast(usize),
}

fn conforms(code: &dyn Code, id: &str, radius: Radius) {
    assert_eq!(code.id(), id);
    refuses_wrong_lengths(code);
    is_linear(code);
    survives_any_floats(code);
    let (Radius::Bounded(t) | Radius::AtLeast(t)) = radius;
    (0..=t).for_each(|weight| corrects(code, weight, weight as u64));
    if let Radius::Bounded(t) = radius {
        let step = code.length().div_ceil(64);
        (t + 1..=code.length()).step_by(step).for_each(|weight| stays_within(code, t, weight, 0));
    }
}

fn refuses_wrong_lengths(code: &dyn Code) {
    let (n, k) = (code.length(), code.dimension());
    for found in [0, k - 1, k + 1, k + 64] {
        assert_eq!(code.encode(&Bits::zeros(found)), Err(LengthError { expected: k, found }));
    }
    for found in [0, n - 1, n + 1, n + 64] {
        assert_eq!(code.decode(&vec![1.0; found]), Err(LengthError { expected: n, found }));
    }
}

fn is_linear(code: &dyn Code) {
    let (rng, k) = (&mut rng(0), code.dimension());
    let encode = |message: &Bits| code.encode(message).unwrap();
    assert_eq!(encode(&Bits::zeros(k)), Bits::zeros(code.length()));
    for _ in 0..8 {
        let (a, b) = (Bits::random(k, rng), Bits::random(k, rng));
        assert_eq!(encode(&a.xor(&b).unwrap()), encode(&a).xor(&encode(&b)).unwrap());
    }
}

fn survives_any_floats(code: &dyn Code) {
    let odd = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, 0.0, -0.0, f32::MAX, -1e-45];
    for period in 1..=odd.len() {
        let received: Vec<f32> = (0..code.length()).map(|i| odd[i % period]).collect();
        let list = code.decode(&received).unwrap();
        assert!(list.iter().all(|message| message.len() == code.dimension()));
    }
}

fn send(code: &dyn Code, weight: usize, seed: u64) -> (Bits, Bits) {
    let rng = &mut rng(seed);
    let message = Bits::random(code.dimension(), rng);
    let word = code.encode(&message).unwrap().xor(&noise(code.length(), weight, rng)).unwrap();
    (message, word)
}

fn corrects(code: &dyn Code, weight: usize, seed: u64) {
    let (message, word) = send(code, weight, seed);
    let scale = [1.0, 1e-3, 500.0][seed as usize % 3];
    let received: Vec<f32> = word.to_signs().iter().map(|sign| sign * scale).collect();
    let list = code.decode(&received).unwrap();
    assert_eq!(list.first(), Some(&message), "{} with {weight} errors", code.id());
}

fn stays_within(code: &dyn Code, t: usize, weight: usize, seed: u64) {
    let (_, word) = send(code, weight, seed);
    let list = code.decode(&word.to_signs()).unwrap();
    assert!(list.len() <= 1);
    for message in list {
        assert!(code.encode(&message).unwrap().distance(&word).unwrap() <= t, "{}", code.id());
    }
}

/// Every weight up to t, and the weights just past it, where miscorrection is likeliest.
fn keeps_its_contract(code: &dyn Code, t: usize, seed: u64) {
    (0..=t).for_each(|weight| corrects(code, weight, seed ^ weight as u64));
    (t + 1..=code.length().min(t + 8)).for_each(|weight| stays_within(code, t, weight, seed));
}

#[test]
fn bch_conforms() {
    for (n, k, t) in [
        (7, 4, 1),
        (100, 65, 5),
        (128, 29, 21),
        (255, 131, 18),
        (511, 259, 30),
        (1023, 443, 64),
        (1023, 11, 255),
        (2048, 199, 341),
        (4200, 4096, 8),
        (65536, 65343, 12),
    ] {
        conforms(&Bch::new(n, t).unwrap(), &format!("bch-{n}-{k}-{t}"), Radius::Bounded(t));
    }
}

#[test]
fn goppa_conforms() {
    let paper = (10..=17).map(|t| (128, 128 - 7 * t, t));
    for (n, k, t) in paper.chain([(1000, 500, 50), (3488, 2720, 64), (8192, 6528, 128)]) {
        let code = Goppa::from_seed(n, t, &[1; 32]).unwrap();
        conforms(&code, &format!("goppa-{n}-{k}-{t}"), Radius::Bounded(t));
    }
}

#[test]
fn mceliece_conforms() {
    for (n, k, t) in [(20, 10, 2), (128, 30, 14), (700, 500, 20), (1024, 524, 50)] {
        let code = McEliece::from_seed(n, t, &[1; 32]).unwrap();
        conforms(&code, &format!("mceliece-{n}-{k}-{t}"), Radius::Bounded(t));
    }
}

#[test]
fn polar_conforms() {
    for (n, k, t) in [(128, 64, 3), (1024, 128, 15), (2048, 448, 15)] {
        conforms(&Polar::new(n, k).unwrap(), &format!("polar-{n}-{k}"), Radius::AtLeast(t));
    }
}

proptest! {
    #![proptest_config(cases(100))]

    #[test]
    fn any_bch_code_keeps_its_contract(n in 4..700usize, share in 0.0..1.0, seed: u64) {
        let most = Bch::with_dimension(n, 1).unwrap().errors();
        let t = 1 + (share * most as f64) as usize;
        keeps_its_contract(&Bch::new(n, t).unwrap(), t, seed);
    }

    #[test]
    fn any_goppa_code_keeps_its_contract(n in 9..300usize, share in 0.0..1.0, seed: [u8; 32]) {
        let most = (n - 1) / n.next_power_of_two().ilog2() as usize;
        let t = 2 + (share * (most - 1) as f64) as usize;
        keeps_its_contract(&Goppa::from_seed(n, t, &seed).unwrap(), t, seed[0].into());
    }
}
