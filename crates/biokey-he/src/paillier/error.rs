use crate::FormatError;

/// Why a Paillier operation was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The modulus has a size that is not supported.
    #[error("a key of {0} bits is not supported; use 2048, 3072 or 4096")]
    KeySize(usize),
    /// The numbers do not form a key.
    #[error("not a valid Paillier key: {0}")]
    InvalidKey(&'static str),
    /// The number is not a unit modulo n².
    #[error("not a valid ciphertext under this key")]
    InvalidCiphertext,
    /// A ciphertext was made under another key.
    #[error("the ciphertext was made under another key")]
    WrongKey,
    /// A value is larger than the key, or the type asked for, can hold.
    #[error("the value is out of range")]
    OutOfRange,
    /// A slot's width is not supported.
    #[error("a slot of {0} bits is not supported; use 1 to 64")]
    SlotWidth(u32),
    /// A slot could overflow into its neighbour.
    #[error("a slot could overflow; use wider slots or a smaller bound")]
    Overflow,
    /// Packed vectors differ in their length or in their slots' width.
    #[error("the packed vectors differ in length or slot width")]
    Shape,
    /// The bytes could not be read.
    #[error(transparent)]
    Format(#[from] FormatError),
}
