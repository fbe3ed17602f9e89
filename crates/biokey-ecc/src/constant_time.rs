//! Masks in place of branches, and the one place where a secret may decide a branch.

use core::hint::black_box;

/// All ones if `condition` holds. The barrier keeps the compiler from branching on it.
pub(crate) fn mask(condition: bool) -> u64 {
    black_box(u64::from(condition)).wrapping_neg()
}

/// Makes `secret` public: whether a word was decoded, or a random candidate was rejected.
///
/// The constant-time check excuses this function by name, and no other.
#[inline(never)]
pub(crate) fn reveal(secret: bool) -> bool {
    let mut public = false;
    if secret {
        *black_box(&mut public) = true;
    }
    public
}
