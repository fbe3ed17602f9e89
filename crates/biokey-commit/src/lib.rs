#![doc = include_str!("../README.md")]

mod attempt;
mod builder;
mod commitment;
mod factor;
mod file;
mod key;
mod permutation;
mod projection;
mod record;
mod recovery;
pub mod sealed;
mod secret;
mod slot;

pub use attempt::{Attempt, OpenError};
pub use builder::{RecordBuilder, SealError};
pub use commitment::{Commitment, Description, Message};
pub use factor::{Factor, FactorError, FactorKind, PassphraseCost};
pub use file::PrivateFile;
pub use key::{Key, KeyLengthError};
pub use permutation::Permutation;
pub use projection::Projection;
pub use record::{Record, RecordError};
pub use recovery::{RecoveryCode, RecoveryCodeError};
pub use secret::Seed;

/// Sharp edges.
#[cfg(feature = "hazmat")]
pub mod hazmat {
    /// No second factor. Anyone with a copy of such a record can search for a matching reading
    /// offline, and a match gives both the key and the template.
    pub fn biometric_only() -> crate::Factor {
        crate::Factor::none()
    }
}
