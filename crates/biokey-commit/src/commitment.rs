use std::collections::BTreeMap;

use biokey_core::{Bits, Code, LengthError, OperatingPoint};
use rand_core::CryptoRng;
use subtle::ConstantTimeEq;
use zeroize::Zeroizing;

use crate::secret::Seed;

/// What a record keeps of one modality: a random codeword, hidden under the enrolled bits and a
/// pad from the second factor.
#[derive(Clone, Debug, PartialEq)]
pub struct Commitment {
    pub(crate) description: Description,
    pub(crate) code: String,
    pub(crate) helper: Bits,
    pub(crate) check: [u8; 16],
}

/// What a commitment's bits were made from, and with what. All of it is public.
///
/// Each text is at most 255 printable ASCII characters.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Description {
    /// The kind of capture, such as `face`.
    pub modality: String,
    /// The feature algorithm and its version.
    pub features: String,
    /// The number of features.
    pub dimension: u32,
    /// The SHA-256 digest of each file that shaped the features, by role: `model`, `calibration`.
    pub digests: BTreeMap<String, [u8; 32]>,
    /// The threshold that the code was chosen for, if it has one.
    pub operating_point: Option<OperatingPoint>,
}

/// The secret of one opened commitment.
#[derive(Debug)]
pub struct Message(pub(crate) Bits);

impl Commitment {
    /// What the bits were made from.
    pub fn description(&self) -> &Description {
        &self.description
    }

    /// The [id](Code::id) of the code.
    pub fn code(&self) -> &str {
        &self.code
    }

    /// The stored bits: the codeword, the enrolled bits and the pad, added together.
    pub fn helper(&self) -> &Bits {
        &self.helper
    }

    pub(crate) fn new<R: CryptoRng + ?Sized>(
        description: Description,
        secret: &Seed,
        code: &dyn Code,
        bits: &Bits,
        rng: &mut R,
    ) -> Result<(Self, Message), LengthError> {
        let message = Bits::random(code.dimension(), rng);
        let helper = code.encode(&message)?.xor(bits)?.xor(&pad(secret, bits.len()))?;
        let check = check_value(secret, &message);
        Ok((Self { description, code: code.id(), helper, check }, Message(message)))
    }

    pub(crate) fn open(
        &self,
        secret: &Seed,
        code: &dyn Code,
        probe: &[f32],
    ) -> Result<Option<Message>, LengthError> {
        let mut received = Zeroizing::new(probe.to_vec());
        self.helper.xor(&pad(secret, self.helper.len()))?.flip_signs(&mut received)?;
        let fits = |candidate: &Bits| check_value(secret, candidate).ct_eq(&self.check).into();
        Ok(code.decode(&received)?.into_iter().find(fits).map(Message))
    }
}

fn pad(secret: &Seed, len: usize) -> Bits {
    secret.child("pad", &[]).stream(len)
}

/// Picks the message out of a decoder's list, one modality at a time.
fn check_value(secret: &Seed, message: &Bits) -> [u8; 16] {
    let value = secret.child("check", message.as_bytes());
    std::array::from_fn(|i| value.0[i])
}
