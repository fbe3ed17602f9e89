use biokey_ecc::{Bch, BchBytes, Bits, Code, CodingError, ParameterError};
use rand::Rng;

use crate::{noise, rng};

fn to_bits(bytes: &[u8], len: usize) -> Bits {
    Bits::from_fn(len, |i| bytes[i / 8] << (i % 8) & 0x80 != 0)
}

/// `Bch` finds syndromes and roots in another way, and must agree on every word.
fn agrees_with_bch<const T: usize>(data_len: usize, n: usize) {
    let (code, oracle) = (BchBytes::<T>::new(data_len).unwrap(), Bch::new(n, T).unwrap());
    let rng = &mut rng(n as u64);
    let mut sent = vec![0; data_len + code.parity_len()];
    rng.fill_bytes(&mut sent);
    let (data, parity) = sent.split_at_mut(data_len);
    code.encode(data, parity).unwrap();
    assert_eq!(to_bits(&sent, n), oracle.encode(&to_bits(&sent, 8 * data_len)).unwrap());
    assert_eq!(to_bits(&sent, 8 * sent.len()).weight(), to_bits(&sent, n).weight());

    for weight in (0..T).step_by(T.div_ceil(12)).chain(T..T + 6) {
        let mut received = sent.clone();
        let errors = noise(n, weight, rng);
        received.iter_mut().zip(errors.as_bytes()).for_each(|(byte, e)| *byte ^= e.reverse_bits());
        let before = to_bits(&received, n);
        let (data, parity) = received.split_at_mut(data_len);
        let flipped = code.correct(data, parity);
        let expected = oracle.correct(&before);
        assert_eq!(flipped, expected.clone().map(|word| word.distance(&before).unwrap()));
        assert_eq!(to_bits(&received, n), expected.unwrap_or(before));
        assert!(weight > T || received == sent);
    }
}

#[test]
fn bytes_and_bits_are_the_same_code() {
    agrees_with_bch::<1>(1, 12);
    agrees_with_bch::<2>(2, 26);
    agrees_with_bch::<8>(512, 4200);
    agrees_with_bch::<18>(16, 252);
    agrees_with_bch::<31>(32, 561);
    agrees_with_bch::<32>(64, 827);
    agrees_with_bch::<128>(16, 1360);
    agrees_with_bch::<4>(8000, 64064);
}

/// The expected value comes from the kernel's code, through the Python package `bchlib`.
#[test]
fn parity_is_that_of_the_linux_kernel() {
    let data: Vec<u8> = (0..512).map(|i| (7 * i) as u8).collect();
    let mut parity = [0; 13];
    BchBytes::<8>::new(512).unwrap().encode(&data, &mut parity).unwrap();
    assert_eq!(parity, 0x7a3ee29a13c7e4a6ab7c21f269_u128.to_be_bytes()[3..]);
}

#[test]
fn unused_parity_bits_are_ignored() {
    let code = BchBytes::<2>::new(2).unwrap();
    let (mut data, mut parity) = (*b"hi", [0; 2]);
    code.encode(&data, &mut parity).unwrap();
    parity[1] ^= 0x3f;
    data[0] ^= 0x81;
    assert_eq!(code.correct(&mut data, &mut parity), Ok(2));
    assert_eq!(&data, b"hi");
}

#[test]
fn wrong_sizes_are_named() {
    let error = |bytes| BchBytes::<8>::new(bytes).unwrap_err();
    assert_eq!(error(0), ParameterError::DataLength { bytes: 0, nearest: 1 });
    assert_eq!(error(usize::MAX), ParameterError::DataLength { bytes: usize::MAX, nearest: 8175 });
    let code = BchBytes::<8>::new(8175).unwrap();
    let length = |expected, found| CodingError::Length { expected, found };
    assert_eq!(code.encode(&[0; 5], &mut [0; 16]), Err(length(8175, 5)));
    assert_eq!(code.correct(&mut [0; 8175], &mut []), Err(length(16, 0)));
}
