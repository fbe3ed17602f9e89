use biokey_core::Features;
use npyz::{DType, NpyFile, Order, TypeChar};
use zeroize::Zeroizing;

use super::array::Shape;
use super::{EmbeddingError, other_format};

pub(super) const MAGIC: &[u8] = b"\x93NUMPY";

pub(super) fn parse(bytes: &[u8]) -> Result<Vec<Features>, EmbeddingError> {
    let data_length = check_header(bytes)?;
    let file = NpyFile::new(bytes).map_err(|_| malformed("its header is unreadable"))?;
    let size = match file.dtype() {
        dtype if dtype.uses_pickled_array() => {
            return Err(other_format("a pickled array of objects, which is unsafe to load"));
        }
        DType::Plain(kind) if kind.type_char() == TypeChar::Float && kind.size_field() <= 8 => {
            kind.size_field() as usize
        }
        dtype => return Err(other_format(&format!("an array of type {}", dtype.descr()))),
    };
    let axis = |&length: &u64| usize::try_from(length).unwrap_or(usize::MAX);
    let shape = Shape::new(&file.shape().iter().map(axis).collect::<Vec<_>>())?;
    let claimed = file.len() * size as u64;
    if claimed > data_length as u64 {
        return Err(EmbeddingError::CutOff);
    } else if claimed < data_length as u64 {
        return Err(malformed("more data follows its array"));
    }

    let (row_step, column_step) = match file.order() {
        Order::C => (shape.columns, 1),
        Order::Fortran => (1, shape.rows),
    };
    let values = match size {
        2 => read(file, npyz::half::f16::to_f32),
        4 => read(file, |value: f32| value),
        _ => read(file, |value: f64| value as f32),
    }?;
    shape.collect(|row, column| values[row * row_step + column * column_step], |row| row + 1)
}

/// Gives the length of what follows the header, if that is fit for `npyz`, which allocates the
/// length that a header claims, recurses on brackets, and multiplies axes without a check.
fn check_header(bytes: &[u8]) -> Result<usize, EmbeddingError> {
    let (length, rest) = match bytes[MAGIC.len()..] {
        [1, _, a, b, ref rest @ ..] => (u32::from_le_bytes([a, b, 0, 0]), rest),
        [_, _, a, b, c, d, ref rest @ ..] => (u32::from_le_bytes([a, b, c, d]), rest),
        _ => return Err(EmbeddingError::CutOff),
    };
    let (header, data) = rest.split_at_checked(length as usize).ok_or(EmbeddingError::CutOff)?;
    let header = str::from_utf8(header).ok().filter(|header| header.len() <= 4096);
    let header = header.ok_or_else(|| malformed("its header is unreadable"))?;
    if header.matches(['{', '(', '[']).count() > 2 || header.contains('[') {
        return Err(other_format("an array of records"));
    }
    let axes = header.split(['(', ')']).nth(1).unwrap_or_default().split(',').map(str::trim);
    axes.filter(|axis| !axis.is_empty())
        .try_fold(1_u64, |product, axis| product.checked_mul(axis.parse::<u64>().ok()?.max(1)))
        .ok_or_else(|| malformed("its shape is impossible"))?;
    Ok(data.len())
}

fn read<T: npyz::Deserialize>(
    file: NpyFile<&[u8]>,
    to_f32: impl Fn(T) -> f32,
) -> Result<Zeroizing<Vec<f32>>, EmbeddingError> {
    let mut values = Zeroizing::new(Vec::with_capacity(file.len() as usize));
    for value in file.data().map_err(|_| malformed("its type is unreadable"))? {
        values.push(to_f32(value.map_err(|_| EmbeddingError::CutOff)?));
    }
    Ok(values)
}

fn malformed(detail: &str) -> EmbeddingError {
    EmbeddingError::Malformed { format: ".npy", detail: detail.to_owned() }
}
