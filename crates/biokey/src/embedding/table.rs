//! CSV and its relatives.

use biokey_core::Features;
use csv::StringRecord;

use super::array::{Shape, room_for};
use super::columns::{Columns, Role, WholeNumbers, is_heading};
use super::dialect::{Plain, number};
use super::{EmbeddingError, MAX_ROWS};

pub(super) fn parse(text: &str) -> Result<Vec<Features>, EmbeddingError> {
    let plain = Plain::new(text)?;
    let mut records = records(&plain).peekable();
    let mut header = StringRecord::new();
    let first = loop {
        let (row, record) = records.next().ok_or(EmbeddingError::Empty)?;
        let next = records.peek().map(|(_, next)| fields(next));
        if !is_heading(row, &fields(&record), next.as_deref())? {
            break (row, record);
        }
        header = record;
    };
    if plain.line_numbers.iter().filter(|&&row| row >= first.0).count() > MAX_ROWS {
        return Err(EmbeddingError::TooManyRows);
    }
    let columns = Columns::new(&fields(&header), &fields(&first.1));

    let mut values = room_for(&plain.text);
    let mut rows = Vec::new();
    let mut whole_numbers = WholeNumbers::default();
    let (mut points, mut commas) = (false, false);
    for (row, record) in std::iter::once(first).chain(records) {
        let cells = value_cells(row, &record, &columns)?;
        for (cell, column) in cells.iter().zip(&columns.values) {
            let missing = EmbeddingError::NotANumber { row, column: column + 1 };
            let value = number(cell).ok_or(missing)? as f32;
            if !value.is_finite() {
                return Err(EmbeddingError::NotFinite { row });
            }
            values.push(value);
            (points, commas) = (points || cell.contains('.'), commas || cell.contains(','));
        }
        if points && commas {
            return Err(EmbeddingError::MixedDecimalMarks { row });
        }
        whole_numbers.add_row(&cells);
        rows.push(row);
    }

    let skip = match columns.values[..] {
        [first, .., last] if !columns.numbered => {
            whole_numbers.are_row_numbers(first + 1, last + 1)?
        }
        _ => false,
    };
    let (width, skip) = (columns.values.len(), usize::from(skip));
    let shape = Shape::new(&[rows.len(), width - skip])?;
    let step = if width - skip == 1 { width } else { 1 };
    shape.collect(|row, column| values[row * width + skip + column * step], |row| rows[row])
}

/// Each record with the number of its line in the file.
fn records(plain: &Plain) -> impl Iterator<Item = (usize, StringRecord)> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(plain.separator as u8).has_headers(false).flexible(true);
    // Reading rows of any length from a `str` cannot fail.
    builder.from_reader(plain.text.as_bytes()).into_records().flatten().map(|record| {
        let line = record.position().map_or(1, csv::Position::line) as usize;
        (plain.line_numbers.get(line - 1).copied().unwrap_or(line), record)
    })
}

/// The fields without their padding, and without the empty ones that end a spreadsheet's rows.
fn fields(record: &StringRecord) -> Vec<&str> {
    let mut fields: Vec<_> = record.iter().map(|field| field.trim().trim_matches('"')).collect();
    while fields.len() > 1 && fields.last() == Some(&"") {
        fields.pop();
    }
    fields
}

/// The cells that hold values, once the row is known to fit the columns.
fn value_cells<'a>(
    row: usize,
    record: &'a StringRecord,
    columns: &Columns,
) -> Result<Vec<&'a str>, EmbeddingError> {
    let (mut cells, expected) = (fields(record), columns.roles.len());
    // A label at the end may be empty.
    cells.resize(cells.len().max(expected.min(record.len())), "");
    if cells.len() != expected {
        return Err(EmbeddingError::Ragged { row, expected, found: cells.len() });
    }
    let is_misplaced = |(cell, role): (&&str, &Role)| *role == Role::Word && number(cell).is_some();
    match cells.iter().zip(&columns.roles).position(is_misplaced) {
        Some(column) => Err(EmbeddingError::AmbiguousColumn { column: column + 1 }),
        None => Ok(columns.values.iter().map(|&column| cells[column]).collect()),
    }
}
