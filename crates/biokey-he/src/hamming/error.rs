use biokey_core::LengthError;

use super::{MAX_ALTERNATIVES, MAX_NAME_BYTES, MAX_TEMPLATE_BITS};
use crate::{FormatError, paillier};

/// Why a step of the protocol was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The user is unknown, the signature is bad, or the challenge is forged, expired or used.
    /// A server answers this as it answers a failed match.
    #[error("not recognised")]
    Rejected,
    /// A name is empty or too long.
    #[error("a name must have 1 to {MAX_NAME_BYTES} bytes")]
    Name,
    /// A service's templates would be empty or too long.
    #[error("templates of {0} bits are not supported; use 1 to {MAX_TEMPLATE_BITS}")]
    TemplateBits(usize),
    /// A template has another length than the service's.
    #[error("the template does not fit the service: {0}")]
    Length(#[from] LengthError),
    /// A probe has no alternative, or too many.
    #[error("a probe carries 1 to {MAX_ALTERNATIVES} alternatives, not {0}")]
    Alternatives(usize),
    /// A threshold would accept unrelated templates.
    #[error("a threshold of {0} would accept a random template; use less than half of its bits")]
    Threshold(usize),
    /// A client was handed a challenge for another user or operation.
    #[error("the challenge is for another user or operation; ask for a new one")]
    Challenge,
    /// The user exists already.
    #[error("the user is enrolled already; replace the enrolment instead")]
    Enrolled,
    /// A stored row does not open.
    #[error("the stored row is damaged, or belongs to another user, service or storage key")]
    Row,
    /// A query or an answer does not come from the other server.
    #[error("the message is not from this service's other server; check the link key")]
    Link,
    /// A ciphertext or a key is not valid.
    #[error(transparent)]
    Paillier(#[from] paillier::Error),
    /// The bytes could not be read.
    #[error(transparent)]
    Format(#[from] FormatError),
}
