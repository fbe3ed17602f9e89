//! Run under valgrind, which reports each branch and each address that depends on undefined
//! memory. Seeds, messages and errors are marked undefined, and so is all that follows from them.

use std::{arch::asm, hint::black_box};

use biokey_ecc::{Bch, BchBytes, Bits, Code, Goppa, hazmat::McEliece};

/// Memcheck's client request MAKE_MEM_UNDEFINED, which does nothing outside valgrind.
fn mark_secret(bytes: &mut [u8]) {
    let request = [0x4d43_0001, bytes.as_mut_ptr() as usize, bytes.len(), 0, 0, 0];
    // SAFETY: the rotations add up to two whole turns, and the exchange changes nothing.
    unsafe {
        asm!(
            "rol rdi, 3", "rol rdi, 13", "rol rdi, 61", "rol rdi, 51", "xchg rbx, rbx",
            in("rax") request.as_ptr(), inout("rdx") 0usize => _,
        );
    }
}

/// `len` secret bits, of which the first `ones` are set.
fn secret(len: usize, ones: usize) -> Bits {
    Bits::fill_with(len, |bytes| {
        (0..ones).for_each(|i| bytes[i / 8] |= 1 << (i % 8));
        mark_secret(bytes);
    })
}

fn exercise(code: &dyn Code, t: usize) {
    let word = code.encode(&secret(code.dimension(), 3)).unwrap();
    for errors in [0, t, t + 9] {
        let received = word.xor(&secret(code.length(), errors)).unwrap();
        assert_eq!(code.decode(&received.to_signs()).unwrap().len(), usize::from(errors <= t));
    }
}

fn main() {
    let mut seed = [7; 32];
    mark_secret(&mut seed);
    if std::env::args().any(|argument| argument == "--leak") {
        black_box(black_box([0u8; 256])[usize::from(seed[0])]);
        return;
    }
    for (n, t) in [(100, 10), (128, 21), (255, 18), (1023, 150), (2048, 341), (40000, 12)] {
        exercise(&Bch::new(n, t).unwrap(), t);
    }
    for (n, t) in [(128, 14), (3488, 64)] {
        exercise(&Goppa::from_seed(n, t, &seed).unwrap(), t);
    }
    for (n, t) in [(128, 14), (700, 20)] {
        exercise(&McEliece::from_seed(n, t, &seed).unwrap(), t);
    }

    let code = BchBytes::<8>::new(512).unwrap();
    for damaged in [0, 1, 3] {
        let (mut data, mut parity) = ([1; 512], [0; 13]);
        mark_secret(&mut data);
        code.encode(&data, &mut parity).unwrap();
        data[..damaged].iter_mut().for_each(|byte| *byte ^= 0xff);
        assert_eq!(code.correct(&mut data, &mut parity).is_ok(), damaged <= 1);
    }
}
