//! Nothing opens that was not sealed, and whatever was sealed opens.
#![no_main]

use biokey_commit::{Factor, sealed};
use rand::{SeedableRng, rngs::StdRng};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let secret = Factor::secret(&Vec::from_iter(0..32)).unwrap();
    let file = [b"biokey-sealed", bytes].concat();
    let kind = sealed::kind(&file).unwrap_or("model");
    assert!(sealed::open(kind, &file, &secret).is_err());

    let file = sealed::seal(kind, bytes, &secret, &mut StdRng::seed_from_u64(0)).unwrap();
    assert_eq!(*sealed::open(kind, &file, &secret).unwrap(), bytes);
});
