//! Derived keys and recovery codes.

use biokey_commit::{Key, RecoveryCode, RecoveryCodeError};
use rand::{SeedableRng, rngs::StdRng};

#[test]
fn purposes_and_lengths_give_unrelated_keys() {
    let key = Key::random(&mut StdRng::seed_from_u64(1));
    let derive = |purpose, bits| key.derive(purpose, bits).unwrap();
    assert_eq!(derive("caf\u{e9}", 192), derive("cafe\u{301}", 192));
    assert_eq!(derive("disk", 192).len(), 24);
    assert_ne!(derive("disk", 128)[..], derive("disk", 256)[..16]);
    assert_ne!(derive("disk", 256), derive("mail", 256));
    assert_ne!(derive("x25519", 256)[..], key.x25519_secret()[..]);
    for bits in [0, 12, 65_288, usize::MAX] {
        assert!(key.derive("", bits).is_err());
    }
}

#[test]
fn a_recovery_code_survives_being_typed() {
    let text = RecoveryCode::random(&mut StdRng::seed_from_u64(1)).to_text();
    for typed in [
        text.to_lowercase(),
        text.replace('-', ""),
        text.replace('-', " \u{2013} "),
        text.replace('0', "o").replace('1', "l"),
        format!("\u{feff} {}\r\n\r\n", text.replace('-', "\r\n")),
    ] {
        assert_eq!(typed.parse::<RecoveryCode>().unwrap().to_text(), text);
    }
}

#[test]
fn each_slip_of_the_pen_is_caught() {
    let text = RecoveryCode::random(&mut StdRng::seed_from_u64(2)).to_text().replace('-', "");
    let parse = |text: &str| text.parse::<RecoveryCode>().err();
    for (i, right) in text.char_indices() {
        let with = |wrong: char| parse(&format!("{}{wrong}{}", &text[..i], &text[i + 1..]));
        for wrong in "0123456789ABCDEFGHJKMNPQRSTVWXYZ".chars().filter(|&c| c != right) {
            assert_eq!(with(wrong), Some(RecoveryCodeError::Checksum));
        }
        assert_eq!(with('é'), Some(RecoveryCodeError::Character(i / 4 + 1)));
    }
    assert_eq!(parse(&text[1..]), Some(RecoveryCodeError::Length(55)));
}
