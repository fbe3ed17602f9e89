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
    let Some(start) = counts_up_from(unnamed()) else { return Ok(false) };
    let has_fraction = |row: &[&str]| row.iter().any(|f| !is_whole(f) && number(f).is_some());
    if is_label(fields[0]) || length >= LONG_COUNT || (length > 1 && next.is_some_and(has_fraction))
    {
        Ok(true)
    } else if start == 0 && next.is_some_and(|next| length > 1 || has_fraction(next)) {
        // A lone 0 beside a name is more likely a value than a heading.
        if fields.len() > length { Ok(false) } else { Err(EmbeddingError::AmbiguousRow { row }) }
    } else {
        Ok(false)
    }
}

fn counts_up_from<'a>(mut fields: impl Iterator<Item = &'a str>) -> Option<u64> {
    let start = u64::from(fields.next()?.parse::<u32>().ok()?);
    fields.zip(start + 1..).all(|(field, count)| field.parse() == Ok(count)).then_some(start)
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
        let role = |column: usize| match header.get(column) {
            Some(heading) if is_label(heading) && width > 1 => Role::Label,
            Some(heading) if numbered && has_number(heading) => Role::Value,
            Some(_) if numbered => Role::Label,
            _ if column < leading || column + trailing >= width => Role::Word,
            _ => Role::Value,
        };
        Self { roles: (0..width).map(role).collect(), numbered }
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
