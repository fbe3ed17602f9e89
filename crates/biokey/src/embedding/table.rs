//! CSV and its relatives.

use biokey_core::Features;
use csv::StringRecord;

use super::EmbeddingError;
use super::array::{Shape, room_for};
use super::columns::{Columns, Role, WholeNumbers, is_heading};
use super::dialect::{Plain, number};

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
    let Columns { roles, numbered } = Columns::new(&fields(&header), &fields(&first.1));
    let value_columns: Vec<usize> = (0..roles.len()).filter(|&c| roles[c] == Role::Value).collect();

    let mut values = room_for(&plain.text);
    let mut rows = Vec::new();
    let mut whole_numbers = WholeNumbers::default();
    let (mut points, mut commas) = (false, false);
    for (row, record) in std::iter::once(first).chain(records) {
        let cells = value_cells(row, &record, &roles)?;
        for (cell, column) in cells.iter().zip(&value_columns) {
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

    let skip = match value_columns[..] {
        [first, .., last] if !numbered => whole_numbers.are_row_numbers(first + 1, last + 1)?,
        _ => false,
    };
    let (width, skip) = (value_columns.len(), usize::from(skip));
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

fn value_cells<'a>(
    row: usize,
    record: &'a StringRecord,
    roles: &[Role],
) -> Result<Vec<&'a str>, EmbeddingError> {
    let mut cells = fields(record);
    // A label at the end may be empty.
    cells.resize(cells.len().max(roles.len().min(record.len())), "");
    if cells.len() != roles.len() {
        return Err(EmbeddingError::Ragged { row, expected: roles.len(), found: cells.len() });
    }
    let mut values = Vec::with_capacity(cells.len());
    for (column, (cell, role)) in (1..).zip(cells.into_iter().zip(roles)) {
        match role {
            Role::Value => values.push(cell),
            Role::Word if number(cell).is_some() => {
                return Err(EmbeddingError::AmbiguousColumn { column });
            }
            Role::Word | Role::Label => {}
        }
    }
    Ok(values)
}
