//! Files in the [age](https://age-encryption.org/v1) format, for an identity that follows from
//! the key. Both directions stream, in constant memory.
//!
//! The format does not say who encrypted a file, and its X25519 is not post-quantum.

use std::{
    io::{self, BufRead, BufReader, Cursor, Read, Write},
    iter,
};

use age::{DecryptError, Decryptor, Encryptor, armor::ArmoredReader, x25519};
use bech32::{Bech32, Hrp};
use biokey_commit::{Key, Record};
use zeroize::Zeroizing;

/// The format's chunk of plaintext, and our limit on the bytes of a header.
const CHUNK: usize = 64 * 1024;
/// Parsing a header takes time quadratic in its lines. This allows about 250 recipients.
const MOST_HEADER_LINES: usize = 512;

/// Why a file was not encrypted or decrypted.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum AgeError {
    /// The input could not be read.
    #[error(transparent)]
    Read(io::Error),
    /// The output could not be written.
    #[error(transparent)]
    Write(io::Error),
    /// The record's public key is one that no enrolment makes.
    #[error("the record's public key is forged; restore the record from a backup")]
    Recipient,
    /// The input does not begin as an age file does.
    #[error("this is not an age file, or its header is cut off or over 64 KiB or 512 lines")]
    NotAge,
    /// The file was encrypted to someone else.
    #[error("this file was not encrypted to this record's key; give the record that it is for")]
    OtherKey,
    /// The file fails its authentication.
    #[error("the encrypted file is damaged or cut off; restore it from a backup")]
    Damaged,
}

/// The record's public key, `age1…`, to which anyone can encrypt.
pub fn recipient(record: &Record) -> String {
    encode("age", &record.recipient())
}

/// The secret key, `AGE-SECRET-KEY-1…`, with which the `age` tool decrypts.
pub fn identity(key: &Key) -> Zeroizing<String> {
    let mut identity = Zeroizing::new(encode("age-secret-key-", &key.x25519_secret()));
    identity.make_ascii_uppercase();
    identity
}

/// Encrypts to the record's [`recipient`]. Compare that with a value that you trust if someone
/// else could have replaced the record.
#[expect(deprecated, reason = "the age 1.1 of current distributions reads no other recipient")]
pub fn encrypt(record: &Record, input: impl Read, output: impl Write) -> Result<(), AgeError> {
    // A point of low order gives a shared secret of zero, on which the age crate panics.
    if x25519_dalek::x25519([1; 32], record.recipient()) == [0; 32] {
        return Err(AgeError::Recipient);
    }
    let recipient: x25519::Recipient = recipient(record).parse().or(Err(AgeError::Recipient))?;
    let encryptor = Encryptor::with_recipients(iter::once(&recipient as &dyn age::Recipient));
    let encryptor = encryptor.or(Err(AgeError::Recipient))?;
    let mut stream = encryptor.wrap_output(output).map_err(AgeError::Write)?;
    copy(input, &mut stream, AgeError::Read)?;
    stream.finish().and_then(|mut output| output.flush()).map_err(AgeError::Write)
}

/// Decrypts a binary or armoured age file.
///
/// Each chunk is authenticated before it is written, but after an error the output holds only a
/// part of the file: discard it, as a [`PrivateFile`](crate::PrivateFile) does.
pub fn decrypt(key: &Key, input: impl Read, mut output: impl Write) -> Result<(), AgeError> {
    let mut input = BufReader::new(ArmoredReader::new(input));
    let header = header(&mut input)?;
    let identity: x25519::Identity = identity(key).parse().or(Err(AgeError::OtherKey))?;
    let plaintext = Decryptor::new_buffered(Cursor::new(header).chain(input))
        .and_then(|decryptor| decryptor.decrypt(iter::once(&identity as &dyn age::Identity)))
        .map_err(|error| match error {
            DecryptError::NoMatchingKeys => AgeError::OtherKey,
            DecryptError::UnknownFormat => AgeError::NotAge,
            DecryptError::Io(error) => ciphertext_error(error),
            _ => AgeError::Damaged,
        })?;
    copy(plaintext, &mut output, ciphertext_error)?;
    output.flush().map_err(AgeError::Write)
}

/// The header, read within limits that the age crate does not have.
fn header(input: impl BufRead) -> Result<Vec<u8>, AgeError> {
    let (mut input, mut header) = (input.take(CHUNK as u64), Vec::new());
    for _ in 0..MOST_HEADER_LINES {
        let line = header.len();
        match input.read_until(b'\n', &mut header).map_err(ciphertext_error) {
            Ok(_) if !header.starts_with(b"age-encryption.org/") => break,
            Ok(_) if header[line..].starts_with(b"--- ") => return Ok(header),
            Ok(_) => {}
            Err(AgeError::Damaged) if header.is_empty() => break,
            Err(error) => return Err(error),
        }
    }
    Err(AgeError::NotAge)
}

fn ciphertext_error(error: io::Error) -> AgeError {
    match error.kind() {
        io::ErrorKind::InvalidData | io::ErrorKind::UnexpectedEof => AgeError::Damaged,
        _ => AgeError::Read(error),
    }
}

/// `io::copy` would not tell which side failed, nor wipe its buffer.
fn copy(
    mut input: impl Read,
    output: &mut impl Write,
    read_error: fn(io::Error) -> AgeError,
) -> Result<(), AgeError> {
    let mut chunk = Zeroizing::new(vec![0; CHUNK]);
    loop {
        match input.read(&mut chunk) {
            Ok(0) => return Ok(()),
            Ok(len) => output.write_all(&chunk[..len]).map_err(AgeError::Write)?,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(read_error(error)),
        }
    }
}

fn encode(prefix: &str, key: &[u8; 32]) -> String {
    // Room for all of it, so that no part of a secret is left behind by a reallocation.
    let mut text = String::with_capacity(80);
    bech32::encode_to_fmt::<Bech32, _>(&mut text, Hrp::parse_unchecked(prefix), key)
        .expect("32 bytes are within Bech32's limit");
    text
}
