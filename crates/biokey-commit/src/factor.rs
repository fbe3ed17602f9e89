use std::fmt;

use argon2::{Algorithm, Argon2, Block, Params, Version};
use sha2::{Digest, Sha256};
use unicode_normalization::UnicodeNormalization;
use zeroize::Zeroizing;

use crate::secret::Seed;

/// What a person has or knows besides their biometric. Against a thief with a copy of the record,
/// it is the whole of the key's strength.
#[derive(Clone)]
pub struct Factor {
    kind: FactorKind,
    material: Zeroizing<Vec<u8>>,
}

/// The kind of second factor that a record asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FactorKind {
    /// None.
    BiometricOnly,
    /// Random bytes, kept in a file.
    SecretFile,
    /// A passphrase, stretched at this cost.
    Passphrase(PassphraseCost),
}

/// The parameters of Argon2id.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PassphraseCost {
    memory_kib: u32,
    passes: u32,
}

/// Why something cannot serve as a second factor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FactorError {
    /// A secret has fewer than 32 bytes.
    #[error("the secret has {0} bytes and could be guessed; it needs at least 32 random ones")]
    ShortSecret(usize),
    /// A secret has so few different bytes that it cannot be random.
    #[error("the secret repeats a few bytes and could be guessed; it needs 32 random ones")]
    RepetitiveSecret,
    /// A passphrase is nothing but white space.
    #[error("the passphrase is empty; give one of at least 8 characters")]
    EmptyPassphrase,
    /// A passphrase for a new record has fewer than 8 characters.
    #[error("the passphrase is too short; use at least 8 characters, best several random words")]
    ShortPassphrase,
    /// A passphrase holds a character that cannot be typed at a prompt, or is over 1,024 bytes.
    #[error("a passphrase is one line of at most 1024 bytes of UTF-8, with no control characters")]
    MalformedPassphrase,
}

impl Factor {
    #[cfg(feature = "hazmat")]
    pub(crate) fn none() -> Self {
        Self { kind: FactorKind::BiometricOnly, material: Zeroizing::default() }
    }

    /// The contents of a secret file: at least 32 random bytes.
    pub fn secret(bytes: &[u8]) -> Result<Self, FactorError> {
        if bytes.len() < 32 {
            return Err(FactorError::ShortSecret(bytes.len()));
        }
        // Even 32 random hexadecimal digits have 8 different ones, all but always.
        if (0..=u8::MAX).filter(|value| bytes.contains(value)).nth(7).is_none() {
            return Err(FactorError::RepetitiveSecret);
        }
        let digest = Zeroizing::new(<[u8; 32]>::from(Sha256::digest(bytes)));
        Ok(Self { kind: FactorKind::SecretFile, material: digest.to_vec().into() })
    }

    /// A passphrase, the same in composed and decomposed Unicode. White space at either end does
    /// not count, since editors and shells add it unseen.
    ///
    /// A new record needs at least 8 characters. A shorter one may be tried, and is simply wrong.
    pub fn passphrase(text: &str) -> Result<Self, FactorError> {
        let text = text.trim();
        if text.is_empty() {
            return Err(FactorError::EmptyPassphrase);
        }
        if text.len() > 1024 || text.contains(char::is_control) {
            return Err(FactorError::MalformedPassphrase);
        }
        // Composing grows text at most threefold, so no copy is left behind by a reallocation.
        let mut composed = String::with_capacity(3 * text.len());
        composed.extend(text.nfc());
        let kind = FactorKind::Passphrase(PassphraseCost::LEAST);
        Ok(Self { kind, material: composed.into_bytes().into() })
    }

    /// Which kind of factor this is.
    pub fn kind(&self) -> FactorKind {
        self.kind
    }

    /// Fails if this factor is too weak for a new record.
    pub fn check_for_enrolment(&self) -> Result<(), FactorError> {
        let characters = str::from_utf8(&self.material).map_or(0, |text| text.chars().count());
        match self.kind {
            FactorKind::Passphrase(_) if characters < 8 => Err(FactorError::ShortPassphrase),
            _ => Ok(()),
        }
    }

    /// The root of a slot's secrets, or `None` if the slot asks for another kind of factor.
    pub(crate) fn stretch(&self, wanted: FactorKind, salt: &[u8; 32]) -> Option<Seed> {
        match (self.kind, wanted) {
            (FactorKind::Passphrase(_), FactorKind::Passphrase(cost)) => {
                Some(Seed::extract(salt, &*cost.hash(&self.material, salt)))
            }
            (own, _) => (own == wanted).then(|| Seed::extract(salt, &self.material)),
        }
    }
}

impl fmt::Debug for Factor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Factor").field("kind", &self.kind).finish_non_exhaustive()
    }
}

impl fmt::Display for FactorKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::BiometricOnly => "no second factor",
            Self::SecretFile => "a secret file",
            Self::Passphrase(_) => "a passphrase",
        })
    }
}

impl PassphraseCost {
    /// RFC 9106's second recommended option, which new records use.
    const LEAST: Self = Self { memory_kib: 64 * 1024, passes: 3 };
    const MOST: Self = Self { memory_kib: 1024 * 1024, passes: 10 };
    const LANES: u32 = 4;

    /// `None` outside the limits, which keep a forged record from exhausting the machine.
    pub(crate) fn new(memory_kib: u32, passes: u32) -> Option<Self> {
        ((Self::LEAST.memory_kib..=Self::MOST.memory_kib).contains(&memory_kib)
            && (Self::LEAST.passes..=Self::MOST.passes).contains(&passes))
        .then_some(Self { memory_kib, passes })
    }

    /// The memory, in KiB.
    pub fn memory_kib(self) -> u32 {
        self.memory_kib
    }

    /// The passes over that memory.
    pub fn passes(self) -> u32 {
        self.passes
    }

    fn hash(self, passphrase: &[u8], salt: &[u8; 32]) -> Zeroizing<[u8; 32]> {
        let params = Params::new(self.memory_kib, self.passes, Self::LANES, None)
            .expect("the cost is within Argon2's limits");
        let mut memory = Zeroizing::new(vec![Block::default(); params.block_count()]);
        let mut hash = Zeroizing::new([0; 32]);
        Argon2::new(Algorithm::Argon2id, Version::V0x13, params)
            .hash_password_into_with_memory(passphrase, salt, &mut *hash, memory.as_mut_slice())
            .expect("the passphrase, salt and output are within Argon2's limits");
        hash
    }
}
