//! The binary form of every key and message: a kind, a version, and a body in postcard's format.

use serde::{Serialize, de::DeserializeOwned};

const VERSION: u8 = 1;

/// Bytes that are not the key or message which they were read as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FormatError {
    /// The bytes are damaged, or hold something else.
    #[error("this is not {0}, or it is damaged")]
    Malformed(&'static str),
    /// The bytes come from a later release.
    #[error("format version {0} is not known to this release; upgrade biokey-he")]
    Version(u8),
}

/// What a string of bytes holds. The tags are part of the format.
#[derive(Clone, Copy)]
pub(crate) struct Kind {
    pub(crate) tag: u8,
    pub(crate) name: &'static str,
}

impl Kind {
    /// Allocates once, so that no copy of a secret body is left behind.
    pub(crate) fn encode(self, body: &impl Serialize) -> Vec<u8> {
        let whole = (self.tag, VERSION, body);
        let size = postcard::serialize_with_flavor(&whole, postcard::ser_flavors::Size::default());
        size.and_then(|size| postcard::to_extend(&whole, Vec::with_capacity(size)))
            .expect("every body has a known length, and a vector grows")
    }

    /// Accepts only the one encoding of a body, so altered bytes never give the same value.
    pub(crate) fn decode<T: Serialize + DeserializeOwned>(
        self,
        bytes: &[u8],
    ) -> Result<T, FormatError> {
        match *bytes {
            [tag, VERSION, ref body @ ..] if tag == self.tag => postcard::from_bytes(body)
                .ok()
                .filter(|body| zeroize::Zeroizing::new(self.encode(body)).len() == bytes.len())
                .ok_or(self.malformed()),
            [tag, version, ..] if tag == self.tag => Err(FormatError::Version(version)),
            _ => Err(self.malformed()),
        }
    }

    pub(crate) fn malformed(self) -> FormatError {
        FormatError::Malformed(self.name)
    }
}

/// Implements serde through `to_bytes` and `from_bytes`, so that it makes the same checks.
/// Text formats get hexadecimal.
macro_rules! serde_as_bytes {
    ($type:ty) => {
        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serdect::slice::serialize_hex_lower_or_bin(&self.to_bytes(), serializer)
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let bytes = serdect::slice::deserialize_hex_or_bin_vec(deserializer)?;
                Self::from_bytes(&zeroize::Zeroizing::new(bytes)).map_err(serde::de::Error::custom)
            }
        }
    };
}
pub(crate) use serde_as_bytes;
