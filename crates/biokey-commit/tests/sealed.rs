//! Sealed files.

use biokey_commit::{
    Factor,
    sealed::{self, Error},
};
use data_encoding::HEXLOWER;
use rand::{SeedableRng, rngs::StdRng};

fn secret(first: u8) -> Factor {
    Factor::secret(&Vec::from_iter(first..first + 32)).expect("32 different bytes")
}

fn seal(kind: &str, content: &[u8], secret: &Factor) -> Result<Vec<u8>, Error> {
    sealed::seal(kind, content, secret, &mut StdRng::seed_from_u64(0))
}

/// The ciphertext is from Python's `cryptography`, by the format's description.
#[test]
fn a_stored_file_opens() {
    let body = HEXLOWER.decode(b"f255b1918ef161f5c260e92ca0368f23806d2d5188c11b").unwrap();
    let file = [&b"biokey-sealed\x01\x05model"[..], &[7; 32], &body].concat();
    assert_eq!(*sealed::open("model", &file, &secret(0)).unwrap(), b"weights");
}

#[test]
fn only_the_whole_file_with_its_secret_opens() {
    for content in [&b""[..], b"the weights"] {
        let file = seal("model", content, &secret(0)).unwrap();
        assert_eq!(*sealed::open("model", &file, &secret(0)).unwrap(), content);
        assert!(!file.windows(7).any(|part| part == b"weights"));
        assert_eq!(sealed::open("model", &file, &secret(1)), Err(Error::Unopened));
        for at in 0..file.len() {
            let mut changed = file.clone();
            changed[at] ^= 1;
            let kind = sealed::kind(&changed).unwrap_or("model");
            assert!(sealed::open(kind, &changed, &secret(0)).is_err());
            assert!(sealed::open("model", &file[..at], &secret(0)).is_err());
        }
    }
}

#[test]
fn errors_name_the_cause() {
    let mut file = seal("model", b"", &secret(0)).unwrap();
    assert!(matches!(sealed::open("other", &file, &secret(0)), Err(Error::Kind { .. })));
    file[13] = 2;
    assert_eq!(sealed::kind(&file), Err(Error::Newer(2)));
    assert_eq!(sealed::kind(b"GIF89a"), Err(Error::NotSealed));
    assert_eq!(seal("two\nlines", b"", &secret(0)), Err(Error::Limit));
    let passphrase = Factor::passphrase("long enough").unwrap();
    assert!(matches!(seal("model", b"", &passphrase), Err(Error::Factor(_))));
}
