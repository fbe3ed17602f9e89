use biokey_ecc::{Bch, Bits, Code, CodingError, ParameterError};
use proptest::prelude::*;

use crate::{cases, check_every_word, from_text, noise, rng};

/// Every primitive BCH code up to length 255 but the repetition codes, as (k, t): the table of
/// Lin and Costello, *Error Control Coding*.
#[rustfmt::skip]
const PUBLISHED: [(usize, &[(usize, usize)]); 6] = [
    (7, &[(4, 1)]),
    (15, &[(11, 1), (7, 2), (5, 3)]),
    (31, &[(26, 1), (21, 2), (16, 3), (11, 5), (6, 7)]),
    (63, &[(57, 1), (51, 2), (45, 3), (39, 4), (36, 5), (30, 6), (24, 7), (18, 10), (16, 11),
        (10, 13), (7, 15)]),
    (127, &[(120, 1), (113, 2), (106, 3), (99, 4), (92, 5), (85, 6), (78, 7), (71, 9), (64, 10),
        (57, 11), (50, 13), (43, 14), (36, 15), (29, 21), (22, 23), (15, 27), (8, 31)]),
    (255, &[(247, 1), (239, 2), (231, 3), (223, 4), (215, 5), (207, 6), (199, 7), (191, 8), (187, 9),
        (179, 10), (171, 11), (163, 12), (155, 13), (147, 14), (139, 15), (131, 18), (123, 19),
        (115, 21), (107, 22), (99, 23), (91, 25), (87, 26), (79, 27), (71, 29), (63, 30), (55, 31),
        (47, 42), (45, 43), (37, 45), (29, 47), (21, 55), (13, 59), (9, 63)]),
];

#[test]
fn sizes_match_the_published_table() {
    for (n, table) in PUBLISHED {
        let mut asked = 1;
        for &(k, t) in table {
            let id = format!("bch-{n}-{k}-{t}");
            assert_eq!(Bch::best(n, asked).unwrap().id(), id);
            assert_eq!(Bch::new(n, t).unwrap().id(), id);
            assert_eq!(Bch::with_dimension(n, k).unwrap().id(), id);
            asked = t + 1;
        }
        assert_eq!(Bch::best(n, asked).unwrap().id(), format!("bch-{n}-1-{}", n / 2));
    }
}

#[test]
fn generators_match_the_published_table() {
    for (n, t, octal) in [
        (7, 1, 0o13_u128),
        (15, 2, 0o721),
        (15, 3, 0o2467),
        (31, 3, 0o107657),
        (31, 7, 0o313365047),
        (63, 4, 0o166623567),
        (63, 10, 0o1363026512351725),
        (127, 2, 0o41567),
        (127, 10, 0o1206534025570773100045),
        (255, 4, 0o75626641375),
        (255, 18, 0o215713331471510151261250277442142024165471),
    ] {
        assert_eq!(
            Bch::new(n, t).unwrap().generator(),
            from_text(&format!("{octal:b}")),
            "{n} {t}"
        );
    }
}

#[test]
fn extended_codes_keep_the_dimension_and_have_even_weight() {
    for (n, k, t) in
        [(128, 29, 21), (256, 47, 42), (512, 76, 85), (1024, 123, 170), (2048, 199, 341)]
    {
        let code = Bch::with_dimension(n, k).unwrap();
        assert_eq!((code.dimension(), code.errors()), (k, t));
        let message = Bits::random(k, &mut rng(0));
        let (word, inner) = (code.encode(&message).unwrap(), Bch::new(n - 1, t).unwrap());
        assert!(word.iter().take(n - 1).eq(inner.encode(&message).unwrap().iter()));
        assert_eq!(word.weight() % 2, 0);
        // The distance is 2t + 2, so one error too many is always noticed.
        for seed in 0..20 {
            let received = word.xor(&noise(n, t + 1, &mut rng(seed))).unwrap();
            assert_eq!(code.correct(&received), Err(CodingError::TooManyErrors));
        }
    }
}

#[test]
fn every_word_of_every_short_code_decodes_to_its_nearest_codeword() {
    for n in 4..=16 {
        for code in (1..).map_while(|t| Bch::new(n, t).ok()) {
            check_every_word(&code, code.errors(), |word| code.correct(word));
        }
    }
}

#[test]
fn a_burst_is_corrected_at_every_position() {
    for (n, t) in [(255, 18), (256, 42), (600, 33)] {
        let code = Bch::new(n, t).unwrap();
        for start in 0..n {
            let burst = Bits::from_fn(n, |i| (i + n - start) % n < t);
            assert_eq!(code.correct(&burst), Ok(Bits::zeros(n)));
        }
    }
}

#[test]
fn every_field_corrects_many_errors() {
    for m in 4..=16 {
        let n = (1usize << m) - 1;
        let code = Bch::new(n, (n / 4).min(1100)).unwrap();
        let word = code.encode(&Bits::random(code.dimension(), &mut rng(m))).unwrap();
        assert_eq!(
            code.correct(&word.xor(&noise(n, code.errors(), &mut rng(m))).unwrap()),
            Ok(word)
        );
    }
}

#[test]
fn wrong_sizes_name_the_nearest() {
    let nearest = |n, t| match Bch::new(n, t) {
        Err(ParameterError::Size { nearest_length, nearest_errors, .. }) => {
            assert!(Bch::new(nearest_length, nearest_errors).is_ok());
            (nearest_length, nearest_errors)
        }
        other => panic!("{other:?}"),
    };
    assert_eq!(nearest(0, 0), (4, 1));
    assert_eq!(nearest(255, 0), (255, 1));
    assert_eq!(nearest(255, usize::MAX), (255, 127));
    assert_eq!(nearest(usize::MAX, 3), (65536, 3));
    assert_eq!(
        Bch::best(100, 40).unwrap_err().to_string(),
        "no such code has length 100 and corrects 40 errors; the nearest has length 100 and corrects 21"
    );
    assert_eq!(
        Bch::with_dimension(63, 60).unwrap_err().to_string(),
        "no such code has length 63 and dimension 60; the nearest has length 63 and dimension 57"
    );
    let wrong = Bch::new(15, 2).unwrap().correct(&Bits::zeros(16));
    assert_eq!(wrong, Err(CodingError::Length { expected: 15, found: 16 }));
}

proptest! {
    #![proptest_config(cases(60))]

    #[test]
    fn shortening_drops_leading_zeros(n in 257..511usize, t in 1..30usize, seed: u64) {
        let (short, full) = (Bch::new(n, t).unwrap(), Bch::new(511, t).unwrap());
        let pad = |bits: &Bits| {
            let dropped = 511 - n;
            Bits::from_fn(bits.len() + dropped, |i| i >= dropped && bits.get(i - dropped).unwrap())
        };
        let message = Bits::random(short.dimension(), &mut rng(seed));
        let word = short.encode(&message).unwrap();
        prop_assert!(word.iter().take(message.len()).eq(message.iter()));
        prop_assert_eq!(pad(&word), full.encode(&pad(&message)).unwrap());

        // One error away from a codeword of the full code, but the error is in a dropped bit.
        let outside = full.encode(&Bits::from_fn(full.dimension(), |i| i == 0)).unwrap();
        let word = Bits::from_fn(n, |i| outside.get(511 - n + i).unwrap());
        prop_assert_eq!(short.correct(&word), Err(CodingError::TooManyErrors));
    }
}
