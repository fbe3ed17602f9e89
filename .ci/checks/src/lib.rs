//! A static library with neither the standard library nor an allocator. It would not build if
//! `biokey-ecc` needed either.
#![cfg(not(feature = "constant-time"))]
#![no_std]

use biokey_ecc::BchBytes;

static CODE: BchBytes<8> = match BchBytes::new(512) {
    Ok(code) => code,
    Err(_) => panic!("512 bytes fit in a codeword"),
};

/// Writes the parity of a sector.
#[unsafe(no_mangle)]
pub extern "C" fn sector_encode(data: &[u8; 512], parity: &mut [u8; 13]) -> bool {
    CODE.encode(data, parity).is_ok()
}

/// Corrects a sector, and returns the number of flipped bits or -1.
#[unsafe(no_mangle)]
pub extern "C" fn sector_correct(data: &mut [u8; 512], parity: &mut [u8; 13]) -> i32 {
    CODE.correct(data, parity).map_or(-1, |flipped| flipped as i32)
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    unsafe extern "C" {
        safe fn abort() -> !;
    }
    abort()
}

/// The precompiled `core` refers to this, though nothing unwinds.
#[unsafe(no_mangle)]
extern "C" fn rust_eh_personality() {}
