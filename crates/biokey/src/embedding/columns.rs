//! Tells a table's values from its header, row numbers and labels.

use super::EmbeddingError;
use super::dialect::{is_name, is_whole, number};

/// Headings of columns that hold no values, even if they hold numbers.
const LABELS: [&str; 10] =
    ["", "file", "filename", "id", "index", "label", "name", "path", "person", "subject"];

/// From this length on, a row that counts up is taken to be no embedding.
const LONG_COUNT: usize = 8;

/// Whether `fields`, above which there are no values, is a title or a header.
pub(super) fn is_heading(
    row: usize,
    fields: &[&str],
    next: Option<&[&str]>,
) -> Result<bool, EmbeddingError> {
    let unnamed = || fields.iter().copied().filter(|field| !field.is_empty() && !is_name(field));
    let length = unnamed().count();
    if length == 0 {
        return Ok(fields.iter().any(|field| is_name(field)));
    }
    // pandas heads its columns 0, 1, 2 and so on, and its index with nothing.
    let Some(mut numbers) = unnamed().map(column_number).collect::<Option<Vec<_>>>() else {
        return Ok(false);
    };
    let is_long = length >= LONG_COUNT;
    if is_long {
        numbers.sort_unstable();
    } else if !unnamed().all(is_whole) {
        return Ok(false);
    }
    let counts = numbers.windows(2).all(|pair| pair[0] + 1 == pair[1]);
    let rises = numbers.windows(2).all(|pair| pair[0] < pair[1]);
    let above_fractions = next.is_some_and(|next| next.iter().any(|field| is_fraction(field)));
    let from_zero = counts && numbers[0] == 0 && next.is_some();
    if counts && (is_label(fields[0]) || is_long || (length > 1 && above_fractions)) {
        Ok(true)
    } else if (rises && is_long && above_fractions)
        || (from_zero && fields.len() == length && (length > 1 || above_fractions))
    {
        Err(EmbeddingError::AmbiguousRow { row })
    } else {
        Ok(false)
    }
}

/// Reads 7, and also the 7.0 that a spreadsheet's number format makes of it.
fn column_number(field: &str) -> Option<u64> {
    let value = number(field)?;
    (f64::from(value as u32) == value).then_some(value as u64)
}

/// Splits a heading such as `e12` or `12` into its stem and its number.
fn stem_and_number(heading: &str) -> Option<(&str, u64)> {
    let stem = heading.trim_end_matches(|c: char| c.is_ascii_digit());
    match column_number(heading) {
        Some(number) => Some(("", number)),
        None => Some((stem, heading[stem.len()..].parse().ok()?)),
    }
}

fn is_fraction(field: &str) -> bool {
    !is_whole(field) && number(field).is_some()
}

fn is_label(heading: &str) -> bool {
    LABELS.iter().any(|label| heading.eq_ignore_ascii_case(label))
        || heading.starts_with("Unnamed: ")
}

/// What a column holds.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Value,
    /// A label, by its heading.
    Label,
    /// A label, as long as no row has a number there.
    Word,
}

pub(super) struct Columns {
    pub(super) roles: Vec<Role>,
    /// The columns of values, in the vector's order.
    pub(super) values: Vec<usize>,
    /// The header numbers the values, which leaves no doubt about them.
    pub(super) numbered: bool,
}

impl Columns {
    pub(super) fn new(header: &[&str], first_row: &[&str]) -> Self {
        let mut header = header.to_vec();
        if header.len() == 1 && first_row.len() > 1 {
            // A title.
            header.clear();
        } else if header.len() > 1 && header.len() + 1 == first_row.len() {
            // R, and pandas between spaces, give the row names no heading.
            header.insert(0, "");
        }
        let has_number = |heading: &&str| heading.contains(|c: char| c.is_ascii_digit());
        let values = || header.iter().copied().filter(|heading| !is_label(heading));
        let numbered = 2 * values().filter(has_number).count() > values().count();

        let width = if header.is_empty() { first_row.len() } else { header.len() };
        let leading = first_row.iter().take_while(|field| is_name(field)).count();
        let trailing = first_row.iter().rev().take_while(|field| is_name(field)).count();
        let is_no_row_number = |field: &&str| is_fraction(field) && column_number(field).is_none();
        let role = |column: usize| match header.get(column) {
            // Fractions under no heading may be an index of times, or values that lost theirs.
            Some(&"") if first_row.get(column).is_some_and(is_no_row_number) => Role::Word,
            Some(heading) if is_label(heading) && width > 1 => Role::Label,
            Some(heading) if numbered && has_number(heading) => Role::Value,
            Some(_) if numbered => Role::Label,
            _ if column < leading || column + trailing >= width => Role::Word,
            _ => Role::Value,
        };
        let roles: Vec<_> = (0..width).map(role).collect();
        let mut values: Vec<_> =
            (0..width).filter(|&column| roles[column] == Role::Value).collect();

        // Sorting columns by name gives e0, e1, e10, e11, e2.
        let key = |&column: &usize| header.get(column).and_then(|heading| stem_and_number(heading));
        let same_stem =
            |pair: &[usize]| key(&pair[0]).zip(key(&pair[1])).is_some_and(|(a, b)| a.0 == b.0);
        if values.windows(2).all(same_stem) {
            values.sort_by_cached_key(key);
        }
        Self { roles, values, numbered }
    }
}

/// Finds row numbers and numeric labels that no header announces: whole numbers in the first or
/// last column of a table of fractions.
#[derive(Default)]
pub(super) struct WholeNumbers {
    rows: usize,
    first: usize,
    last: usize,
    between: usize,
    /// The rows whose first value is their place, counted from 0 and from 1.
    counting: [usize; 2],
}

impl WholeNumbers {
    pub(super) fn add_row(&mut self, values: &[&str]) {
        if let [first, between @ .., last] = values {
            self.first += usize::from(is_whole(first));
            self.last += usize::from(is_whole(last));
            self.between += between.iter().filter(|field| is_whole(field)).count();
            for (start, rows) in self.counting.iter_mut().enumerate() {
                *rows += usize::from(first.parse() == Ok(self.rows + start));
            }
        }
        self.rows += 1;
    }

    /// Whether the first values number the rows. The arguments are for the error.
    pub(super) fn are_row_numbers(
        &self,
        first: usize,
        last: usize,
    ) -> Result<bool, EmbeddingError> {
        let only = |whole: usize| whole == self.rows && self.between == 0;
        let (only_first, only_last) =
            (only(self.first) && self.last == 0, only(self.last) && self.first == 0);
        let counts = self.counting.contains(&self.rows);
        if only_first && counts && self.rows > 1 {
            Ok(true)
        } else if only_first || (counts && self.rows > 2) {
            Err(EmbeddingError::AmbiguousColumn { column: first })
        } else if only_last {
            Err(EmbeddingError::AmbiguousColumn { column: last })
        } else {
            Ok(false)
        }
    }
}
