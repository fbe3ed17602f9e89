use biokey_ecc::{Field, ParameterError};
use proptest::prelude::*;

use crate::cases;

#[test]
fn alpha_generates_every_field() {
    for m in 3..=16 {
        let field = Field::new(m).unwrap();
        let powers = std::iter::successors(Some(2), |&a| Some(field.mul(a, 2)));
        assert_eq!(powers.take(1 << m).position(|a| a == 1), Some((1 << m) - 2));
        assert_eq!(u32::from(field.pow(2, m)), field.polynomial() ^ 1 << m);
        assert_eq!(field.inverse(0), 0);
    }
}

#[test]
fn a_wrong_degree_names_the_nearest() {
    assert_eq!(Field::new(2), Err(ParameterError::Degree { nearest: 3 }));
    assert_eq!(Field::new(u32::MAX), Err(ParameterError::Degree { nearest: 16 }));
}

proptest! {
    #![proptest_config(cases(2000))]

    #[test]
    fn the_field_laws_hold(m in 3..=16u32, wide: [u16; 3], i in 0..1u32 << 20, j in 0..1u32 << 20) {
        let f = Field::new(m).unwrap();
        let [a, b, c] = wide.map(|value| value & u16::MAX >> (16 - m));
        prop_assert_eq!(f.mul(wide[0], wide[1]), f.mul(a, b));
        prop_assert_eq!(f.mul(a, 1), a);
        prop_assert_eq!(f.mul(a, b), f.mul(b, a));
        prop_assert_eq!(f.mul(f.mul(a, b), c), f.mul(a, f.mul(b, c)));
        prop_assert_eq!(f.mul(a, b ^ c), f.mul(a, b) ^ f.mul(a, c));
        prop_assert_eq!(f.mul(a, f.inverse(a)), u16::from(a != 0));
        prop_assert_eq!(f.pow(a, i + j), f.mul(f.pow(a, i), f.pow(a, j)));
    }
}
