use biokey_ecc::{Bits, Code, Goppa, ParameterError, hazmat::McEliece};

use crate::{check_every_word, noise, rng};

/// FNV-1a of the codeword of a fixed message.
fn fingerprint(code: &dyn Code) -> u64 {
    let word = code.encode(&Bits::from_fn(code.dimension(), |i| i % 3 != 1)).unwrap();
    let step = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    word.as_bytes().iter().fold(0xcbf2_9ce4_8422_2325, step)
}

/// Stored records depend on these values. They must never change.
#[test]
fn a_seed_gives_the_same_code_in_every_release() {
    let seed = std::array::from_fn(|i| i as u8);
    let found = [(128, 10), (128, 14), (128, 17), (1000, 40), (3488, 64)].map(|(n, t)| {
        let (goppa, mceliece) = (Goppa::from_seed(n, t, &seed), McEliece::from_seed(n, t, &seed));
        (fingerprint(&goppa.unwrap()), fingerprint(&mceliece.unwrap()))
    });
    let pinned = [
        (0xfee667af3065483c, 0x246d099da31a1275),
        (0xf1f078eb4d04cf3e, 0xe4023a9690a5464b),
        (0x6797162b0afc62e8, 0xb454919cdc54561a),
        (0x4b4e98d9b7242f70, 0x4bde927a1f157dd3),
        (0x2852a0942fe38d6c, 0x41c9250159d847cd),
    ];
    assert_eq!(found, pinned);
}

#[test]
fn another_seed_gives_another_code_with_the_same_id() {
    let [a, b] = [1, 2].map(|seed| McEliece::from_seed(128, 14, &[seed; 32]).unwrap());
    assert_ne!(fingerprint(&a), fingerprint(&b));
    assert_eq!((a.id(), format!("{a:?}")), (b.id(), format!("{b:?}")));
}

#[test]
fn every_word_of_every_short_code_decodes_to_its_nearest_codeword() {
    for n in 8..=16 {
        for code in (2..).map_while(|t| Goppa::from_seed(n, t, &[n as u8; 32]).ok()) {
            check_every_word(&code, code.errors(), |word| code.correct(word));
        }
    }
}

/// At full length one position belongs to the element zero, which needs its own rule.
#[test]
fn every_position_is_corrected_alone_and_among_others() {
    let code = Goppa::from_seed(128, 14, &[3; 32]).unwrap();
    for (start, weight) in (0..128).flat_map(|start| [(start, 1), (start, 13), (start, 14)]) {
        let burst = Bits::from_fn(128, |i| (i + 128 - start) % 128 < weight);
        assert_eq!(code.correct(&burst), Ok(Bits::zeros(128)));
    }
}

#[test]
fn every_small_size_has_a_code() {
    for n in (8..=66).chain([127, 128, 129]) {
        for code in (2..).map_while(|t| Goppa::from_seed(n, t, &[0; 32]).ok()) {
            assert_eq!(code.correct(&noise(n, code.errors(), &mut rng(0))), Ok(Bits::zeros(n)));
        }
    }
}

#[test]
fn wrong_sizes_name_the_nearest() {
    let nearest = |n, t| match Goppa::from_seed(n, t, &[0; 32]) {
        Err(ParameterError::Size { nearest_length, nearest_errors, .. }) => {
            (nearest_length, nearest_errors)
        }
        other => panic!("{other:?}"),
    };
    assert_eq!(nearest(0, 0), (8, 2));
    assert_eq!(nearest(128, 19), (128, 18));
    assert_eq!(nearest(usize::MAX, usize::MAX), (8192, 256));
}

#[test]
fn a_ciphertext_has_exactly_t_errors_and_decrypts() {
    let rng = &mut rng(0);
    for (n, t) in [(30, 3), (128, 10), (128, 17), (1000, 40)] {
        let key = McEliece::from_seed(n, t, &[4; 32]).unwrap();
        let public = key.public_key();
        assert_eq!((public.rows().len(), public.errors()), (key.dimension(), t));
        for _ in 0..10 {
            let message = Bits::random(key.dimension(), rng);
            let ciphertext = public.encrypt(&message, rng).unwrap();
            assert_eq!(ciphertext.distance(&key.encode(&message).unwrap()), Ok(t));
            assert_eq!(key.decrypt(&ciphertext), Ok(message));
        }
        assert!(public.encrypt(&Bits::zeros(n), rng).is_err());
    }
}

#[test]
fn errors_fall_everywhere_and_the_public_key_is_not_systematic() {
    let (rng, key) = (&mut rng(0), McEliece::from_seed(100, 10, &[4; 32]).unwrap());
    let public = key.public_key();
    let column = |rows: &[Bits], i| rows.iter().filter(|row| row.get(i).unwrap()).count();
    assert!((0..100).all(|i| column(public.rows(), i) > 1));
    let errors: Vec<_> =
        (0..1000).map(|_| public.encrypt(&Bits::zeros(30), rng).unwrap()).collect();
    assert!((0..100).all(|i| (60..140).contains(&column(&errors, i))));
}
