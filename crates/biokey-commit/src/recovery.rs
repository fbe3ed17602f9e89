use std::{str::FromStr, sync::LazyLock};

use data_encoding::{Encoding, Specification};
use rand_core::CryptoRng;
use sha2::{Digest, Sha256};
use zeroize::Zeroizing;

use crate::secret::{Seed, random_bytes};

const SYMBOLS: usize = 56;

/// Crockford's base 32, which reads the letters that look like 0 and 1 as those digits.
static BASE32: LazyLock<Encoding> = LazyLock::new(|| {
    let mut specification = Specification::new();
    specification.symbols.push_str("0123456789ABCDEFGHJKMNPQRSTVWXYZ");
    specification.translate.from.push_str("OIL");
    specification.translate.to.push_str("011");
    specification.encoding().expect("the alphabet is valid")
});

/// 256 random bits that open a record by themselves, with no capture, model or factor.
///
/// Parsing ignores case, spaces, line breaks and dashes, and a checksum catches slips of the pen.
#[derive(Clone, Debug)]
pub struct RecoveryCode(pub(crate) Seed);

/// Why a text is not a recovery code. It repeats nothing of the text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RecoveryCodeError {
    /// There are too few or too many characters.
    #[error("a recovery code has 56 letters and digits, and this has {0}; give the code alone")]
    Length(usize),
    /// A character that no code has, in this group of four.
    #[error("group {0} of the recovery code has a character that no code has; check it")]
    Character(usize),
    /// The checksum does not fit.
    #[error("the recovery code has a typing mistake; check each group")]
    Checksum,
}

impl RecoveryCode {
    /// A new code.
    pub fn random<R: CryptoRng + ?Sized>(rng: &mut R) -> Self {
        Self(Seed::from_bytes(random_bytes(rng)))
    }

    /// The code for a person to keep: fourteen groups of four characters.
    pub fn to_text(&self) -> Zeroizing<String> {
        let bytes = Zeroizing::new([&self.0.0[..], &self.checksum()].concat());
        let symbols = Zeroizing::new(BASE32.encode(&bytes));
        let groups: Vec<&str> = (0..SYMBOLS).step_by(4).map(|i| &symbols[i..i + 4]).collect();
        Zeroizing::new(groups.join("-"))
    }

    fn checksum(&self) -> [u8; 3] {
        let digest = Sha256::digest(&self.0.0[..]);
        [digest[0], digest[1], digest[2]]
    }
}

impl FromStr for RecoveryCode {
    type Err = RecoveryCodeError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        // Word processors turn hyphens into other dashes, and editors add a byte-order mark.
        let filler =
            |c: &char| c.is_whitespace() || matches!(c, '-' | '‐'..='―' | '−' | '\u{feff}');
        let mut symbols = Zeroizing::new(Vec::with_capacity(text.len()));
        symbols.extend(
            (text.chars().filter(|c| !filler(c)))
                .map(|c| u8::try_from(c).unwrap_or(b'?').to_ascii_uppercase()),
        );
        if symbols.len() != SYMBOLS {
            return Err(RecoveryCodeError::Length(symbols.len()));
        }
        let mut bytes = Zeroizing::new([0; 35]);
        BASE32
            .decode_mut(&symbols, &mut *bytes)
            .map_err(|partial| RecoveryCodeError::Character(partial.error.position / 4 + 1))?;
        let code = Self(Seed::from_bytes(std::array::from_fn(|i| bytes[i])));
        if code.checksum() == bytes[32..] { Ok(code) } else { Err(RecoveryCodeError::Checksum) }
    }
}
