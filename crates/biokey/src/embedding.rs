//! Reads embeddings that another program wrote, as `.npy`, CSV or JSON.
//!
//! ```
//! let from_pandas = biokey::embedding::parse(b",0,1,2\n0,0.6,0.0,-0.8\n1,0.0,1.0,0.0\n")?;
//! let from_json = biokey::embedding::parse(b"[[0.6, 0, -0.8], [0, 1, 0]]")?;
//! assert_eq!(from_pandas, from_json);
//! assert_eq!(from_json[0].values(), [0.6, 0.0, -0.8]);
//! # Ok::<(), biokey::embedding::EmbeddingError>(())
//! ```

mod array;
mod columns;
mod dialect;
mod error;
mod json;
mod npy;
mod table;

use std::borrow::Cow;

use biokey_core::Features;
use zeroize::Zeroizing;

pub use self::error::EmbeddingError;

/// The longest file that [`parse`] accepts.
///
/// Read at most one byte more than this from a file or a pipe, and let [`parse`] refuse it.
pub const MAX_BYTES: usize = 32_000_000;

/// The most embeddings in one file.
pub const MAX_ROWS: usize = 65_536;

/// The most values in one embedding.
pub const MAX_VALUES: usize = 65_536;

/// Gives one unit vector for each row of a file, whose format it recognises by the content.
///
/// The result is never empty, and its vectors have one length. Axes of length one are ignored,
/// so a single column is one vector. Values are rounded to `f32`.
///
/// - **`.npy`**: float16, float32 or float64, in either byte order and either axis order.
/// - **CSV**: separated by commas, semicolons, tabs or spaces, with decimal points or commas.
///   Headers, row numbers and columns of labels are left out. Where they cannot be told from
///   values, that is an error. Numbered columns are put in the order of their numbers.
/// - **JSON**: a flat or nested array, or one array a line. An object stands for its member
///   `embedding` or `embeddings`.
pub fn parse(bytes: &[u8]) -> Result<Vec<Features>, EmbeddingError> {
    if bytes.len() > MAX_BYTES {
        return Err(EmbeddingError::TooManyBytes);
    }
    if bytes.starts_with(npy::MAGIC) {
        return npy::parse(bytes);
    }
    refuse_other_formats(&bytes[..bytes.len().min(4096)])?;
    let decoded;
    let text = match encoding_rs::UTF_8.decode(bytes).0 {
        Cow::Borrowed(text) => text,
        Cow::Owned(text) => {
            decoded = Zeroizing::new(text);
            decoded.as_str()
        }
    };
    // Each byte that is not UTF-8 has grown to three.
    if text.len() > MAX_BYTES {
        return Err(EmbeddingError::TooManyBytes);
    }
    if text.trim_start().starts_with(['[', '{']) { json::parse(text) } else { table::parse(text) }
}

fn refuse_other_formats(head: &[u8]) -> Result<(), EmbeddingError> {
    // A PNM image can be all text, and would pass for a table under a title.
    if matches!(head, [b'P', b'1'..=b'7', b'\n' | b'\r' | b' ', ..]) {
        return Err(EmbeddingError::Image);
    }
    let text = Zeroizing::new(encoding_rs::UTF_8.decode(head).0.into_owned());
    let is_binary = |c: char| c < ' ' && !c.is_ascii_whitespace();
    if !text.contains(is_binary) && !text.starts_with("%PDF") {
        return Ok(());
    }
    Err(match infer::get(head) {
        Some(kind) if kind.matcher_type() == infer::MatcherType::Image => EmbeddingError::Image,
        Some(kind) if kind.extension() == "zip" => other_format("a ZIP archive (.npz, .pt, .xlsx)"),
        Some(kind) => other_format(&kind.extension().to_uppercase()),
        None if matches!(head, [0x80, 2..=5, ..]) => other_format("a Python pickle"),
        None => other_format("binary data of an unknown kind"),
    })
}

fn other_format(format: &str) -> EmbeddingError {
    EmbeddingError::OtherFormat { format: format.to_owned() }
}
