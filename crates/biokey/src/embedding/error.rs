use super::{MAX_BYTES, MAX_ROWS, MAX_VALUES};

/// Why a file gave no embeddings. Each message is one line, with the cause and the remedy.
///
/// Rows and columns count from 1. In CSV, a row's number is its line's, as in a spreadsheet.
/// No message quotes a value, since an embedding is a template.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum EmbeddingError {
    /// The file holds no values.
    #[error("the file holds no numbers; save the embedding again, as .npy, CSV or JSON")]
    Empty,
    /// The file is longer than [`MAX_BYTES`].
    #[error(
        "the file is over the limit of {} MB for embeddings; keep only this person's rows",
        MAX_BYTES / 1_000_000
    )]
    TooManyBytes,
    /// The file has more rows than [`MAX_ROWS`].
    #[error("the file has more rows than the limit of {MAX_ROWS}; keep only this person's rows")]
    TooManyRows,
    /// A row is longer than [`MAX_VALUES`].
    #[error("a row has more values than the limit of {MAX_VALUES}; put one embedding in each row")]
    TooManyValues,
    /// The file is a picture.
    #[error("the file is an image, not an embedding; give it as a face or an iris instead")]
    Image,
    /// The file is in a format, or holds a type of array, that is not read.
    #[error("the file is {format}; save the embedding as floats in .npy, CSV or JSON")]
    OtherFormat {
        /// What the file is.
        format: String,
    },
    /// The file ends before its array does.
    #[error("the file is cut off; save or copy it again")]
    CutOff,
    /// The file breaks its format's rules.
    #[error("the {format} file is malformed ({detail}); save the embedding again")]
    Malformed {
        /// The format's common name.
        format: &'static str,
        /// What the parser met.
        detail: String,
    },
    /// The array has three or more axes that are longer than one.
    #[error("the array has the shape {shape:?}, as an image might; put one embedding in each row")]
    Shape {
        /// The length of each axis.
        shape: Vec<usize>,
    },
    /// A row's length differs from the header's or the first row's.
    #[error("row {row} has a length of {found}, not {expected}; give every row the same length")]
    Ragged {
        /// The row that differs.
        row: usize,
        /// The length of the rows before it.
        expected: usize,
        /// Its length.
        found: usize,
    },
    /// A value is missing, or is not a number.
    #[error("row {row}, column {column} is empty or not a number; correct it or remove the row")]
    NotANumber {
        /// The value's row.
        row: usize,
        /// The value's column.
        column: usize,
    },
    /// A row holds a value that is not finite as an `f32`.
    #[error("row {row} holds a NaN, an infinity or a value beyond float32; compute it again")]
    NotFinite {
        /// The row.
        row: usize,
    },
    /// A row has no direction.
    #[error("row {row} is all zeros, as when an engine finds no face; compute it again")]
    Zero {
        /// The row.
        row: usize,
    },
    /// A row of whole numbers could be a header or values.
    #[error("row {row} could be a header or values; remove the header, or save as .npy or JSON")]
    AmbiguousRow {
        /// The row.
        row: usize,
    },
    /// A column of whole numbers could be labels or values.
    #[error(
        "column {column} could be row labels or values; remove it, head it `id`, or write its \
         values like 0.0"
    )]
    AmbiguousColumn {
        /// The column.
        column: usize,
    },
    /// Decimal commas and points are mixed, so one of them may group thousands.
    #[error("row {row} mixes decimal commas and points in one file; use points throughout")]
    MixedDecimalMarks {
        /// The first row with the second mark.
        row: usize,
    },
}
