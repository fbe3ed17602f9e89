//! The step that all formats share: from values and a shape to checked rows.

use biokey_core::{Features, ValueError};
use zeroize::Zeroizing;

use super::{EmbeddingError, MAX_ROWS, MAX_VALUES};

/// Room for every number in `text`, since a vector that grows leaves copies that nobody wipes.
pub(super) fn room_for(text: &str) -> Zeroizing<Vec<f32>> {
    let ends = text.as_bytes().windows(2).filter(|w| w[0].is_ascii_digit() && w[1] != b'.');
    let numbers = ends.filter(|pair| !pair[1].is_ascii_digit()).count();
    Zeroizing::new(Vec::with_capacity(numbers + 1))
}

/// The number and the length of the rows, within the limits.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    pub(super) rows: usize,
    pub(super) columns: usize,
}

impl Shape {
    /// Drops the axes of length one.
    pub(super) fn new(axes: &[usize]) -> Result<Self, EmbeddingError> {
        let long: Vec<usize> = axes.iter().copied().filter(|&length| length != 1).collect();
        match long[..] {
            _ if long.contains(&0) => Err(EmbeddingError::Empty),
            [_, _, _, ..] => Err(EmbeddingError::Shape { shape: axes.to_vec() }),
            [.., columns] if columns > MAX_VALUES => Err(EmbeddingError::TooManyValues),
            [rows, _] if rows > MAX_ROWS => Err(EmbeddingError::TooManyRows),
            [rows, columns] => Ok(Self { rows, columns }),
            [columns] => Ok(Self { rows: 1, columns }),
            [] => Ok(Self { rows: 1, columns: 1 }),
        }
    }

    /// Builds the rows from `value(row, column)`. An error calls a row `number(row)`.
    pub(super) fn collect(
        self,
        value: impl Fn(usize, usize) -> f32,
        number: impl Fn(usize) -> usize,
    ) -> Result<Vec<Features>, EmbeddingError> {
        let build = |row| {
            let values = (0..self.columns).map(|column| value(row, column)).collect();
            Features::new(values).map_err(|error| match error {
                ValueError::Zero => EmbeddingError::Zero { row: number(row) },
                _ => EmbeddingError::NotFinite { row: number(row) },
            })
        };
        (0..self.rows).map(build).collect()
    }
}
