//! Files that hold biometric data, such as trained models, encrypted under an operator's secret.
//!
//! ```
//! use biokey_commit::{Factor, sealed};
//!
//! let secret = Factor::secret(&rand::random::<[u8; 32]>())?;
//! let file = sealed::seal("my-model", b"weights", &secret, &mut rand::rng())?;
//! assert_eq!(sealed::kind(&file)?, "my-model");
//! assert_eq!(*sealed::open("my-model", &file, &secret)?, b"weights");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | Bytes | Field |
//! |---|---|
//! | 13 | `biokey-sealed` |
//! | 1 | the version, 1 |
//! | 1, n | n, and the kind in n printable ASCII characters |
//! | 32 | a random salt, from which and the secret HKDF-SHA-256 gives this file's key |
//! | any, 16 | ChaCha20-Poly1305's ciphertext and tag, with all the above as associated data |

use chacha20poly1305::{AeadInOut, ChaCha20Poly1305, KeyInit, Nonce};
use rand_core::CryptoRng;
use zeroize::Zeroizing;

use crate::{Factor, FactorKind, secret::random_bytes};

const MAGIC: &[u8; 13] = b"biokey-sealed";
const VERSION: u8 = 1;

/// Why a file cannot be sealed or opened.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The factor is not a secret file.
    #[error("a model is sealed under a secret file, not under {0}")]
    Factor(FactorKind),
    /// The kind is not 1 to 255 printable ASCII characters, or the content is over 256 GiB.
    #[error("the kind or the size of the content is outside the format's limits")]
    Limit,
    /// The bytes do not begin as a sealed file does.
    #[error("this is not a sealed biokey model; give the file that training wrote")]
    NotSealed,
    /// The format is newer than this library.
    #[error("the model has format version {0}, which is newer than this biokey; upgrade biokey")]
    Newer(u8),
    /// The file holds something else.
    #[error("this is a model for {found}; give one for {wanted}")]
    Kind {
        /// What was asked for.
        wanted: String,
        /// What the file says that it holds.
        found: String,
    },
    /// The secret is wrong, or the file was changed. The two cannot be told apart.
    #[error("the model is damaged or sealed under another secret; give the secret of its training")]
    Unopened,
}

/// Encrypts `content`. Its `kind` and its length stay public.
pub fn seal<R: CryptoRng + ?Sized>(
    kind: &str,
    content: &[u8],
    secret: &Factor,
    rng: &mut R,
) -> Result<Vec<u8>, Error> {
    let kind_len = u8::try_from(kind.len()).ok().filter(|_| is_kind(kind)).ok_or(Error::Limit)?;
    let salt = random_bytes(rng);
    let cipher = cipher(secret, &salt)?;
    let header = [&MAGIC[..], &[VERSION, kind_len], kind.as_bytes(), &salt].concat();
    let mut file = Zeroizing::new([&header, content, &[0; 16]].concat());
    let (body, tag) = file[header.len()..].split_at_mut(content.len());
    let made = cipher.encrypt_inout_detached(&Nonce::default(), &header, body.into());
    tag.copy_from_slice(&made.map_err(|_| Error::Limit)?);
    Ok(std::mem::take(&mut file))
}

/// The content of a file of this `kind`.
pub fn open(kind: &str, file: &[u8], secret: &Factor) -> Result<Zeroizing<Vec<u8>>, Error> {
    let (found, rest) = split(file)?;
    if found != kind {
        return Err(Error::Kind { wanted: kind.into(), found: found.into() });
    }
    let (salt, rest) = rest.split_first_chunk().ok_or(Error::Unopened)?;
    let header = &file[..file.len() - rest.len()];
    let (body, tag) = rest.split_last_chunk::<16>().ok_or(Error::Unopened)?;
    let mut content = Zeroizing::new(body.to_vec());
    cipher(secret, salt)?
        .decrypt_inout_detached(&Nonce::default(), header, (&mut content[..]).into(), tag.into())
        .map_err(|_| Error::Unopened)?;
    Ok(content)
}

/// What a file says that it holds. Only [`open`] confirms it.
pub fn kind(file: &[u8]) -> Result<&str, Error> {
    Ok(split(file)?.0)
}

fn split(file: &[u8]) -> Result<(&str, &[u8]), Error> {
    match file.strip_prefix(MAGIC).ok_or(Error::NotSealed)? {
        [VERSION, len, rest @ ..] => {
            let (kind, rest) = rest.split_at_checked(usize::from(*len)).ok_or(Error::Unopened)?;
            let kind = str::from_utf8(kind).ok().filter(|kind| is_kind(kind));
            Ok((kind.ok_or(Error::Unopened)?, rest))
        }
        [version, ..] if *version > VERSION => Err(Error::Newer(*version)),
        _ => Err(Error::Unopened),
    }
}

fn is_kind(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_graphic())
}

/// The salt makes each key single-use, so the nonce can be zero.
fn cipher(secret: &Factor, salt: &[u8; 32]) -> Result<ChaCha20Poly1305, Error> {
    let root = secret.stretch(FactorKind::SecretFile, salt).ok_or(Error::Factor(secret.kind()))?;
    Ok(ChaCha20Poly1305::new((&*root.child("sealed", &[]).0).into()))
}
