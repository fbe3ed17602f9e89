use csv::{ByteRecord, ReaderBuilder};

use crate::{CsvError, Direction};

/// Where a file's rows start, and what their cells mean.
#[derive(Debug, Default)]
pub(super) struct Layout {
    /// The offset of the first row of scores.
    pub(super) start: usize,
    pub(super) delimiter: u8,
    pub(super) width: usize,
    pub(super) direction: Option<Direction>,
    pub(super) score: usize,
    pub(super) label: Option<usize>,
    pub(super) outcome: Option<usize>,
    /// The reference's subject and capture, then the probe's.
    pub(super) names: [Option<usize>; 4],
}

/// The names of each column, as [`word`] spells them, in the order of [`Layout`]'s fields.
const COLUMNS: [&[&str]; 7] = [
    &["score", "scores", "similarity", "distance"],
    &["label", "labels", "genuine", "isgenuine", "mated", "target", "same", "issame", "ytrue"],
    &["outcome"],
    &["referencesubject", "referencesubjectid", "biorefsubjectid"],
    &["reference", "referenceid"],
    &["probesubject", "probesubjectid"],
    &["probe", "probeid"],
];

impl Layout {
    /// Finds the header, or else the first row of a score and a label, past any title lines.
    pub(super) fn find(head: &[u8], line_end: u8) -> Result<Self, CsvError> {
        let mut start = 0;
        // Without a header, passing over what may be a trial would change the rates in silence.
        let mut passed_a_trial = false;
        for line in head.split_inclusive(|&byte| byte == line_end).take(200) {
            let mut may_be_a_trial = false;
            for delimiter in *b";\t,| " {
                let mut row = ByteRecord::new();
                reader(delimiter).from_reader(line).read_byte_record(&mut row).map_err(io_error)?;
                let cells: Vec<_> = cells(&row, delimiter).collect();
                if let Some(layout) = Self::from_header(&cells)? {
                    return Ok(Self { start: start + line.len(), delimiter, ..layout });
                }
                if let Some(layout) = Self::from_row(&cells, delimiter).filter(|_| !passed_a_trial)
                {
                    return Ok(Self { start, delimiter, ..layout });
                }
                let is_value = |cell: &&[u8]| number(cell, true).is_some() || label(cell).is_some();
                may_be_a_trial |= cells.iter().take(2).any(is_value);
            }
            passed_a_trial |= may_be_a_trial;
            start += line.len();
        }
        Err(CsvError::Columns)
    }

    fn from_header(cells: &[&[u8]]) -> Result<Option<Self>, CsvError> {
        let words: Vec<_> = cells.iter().map(|cell| word(cell)).collect();
        let places = COLUMNS.map(|names| {
            (0..words.len()).filter(|&i| names.contains(&&*words[i])).collect::<Vec<_>>()
        });
        let [score, label, outcome, names @ ..] = places.each_ref().map(|all| all.first().copied());
        let Some(score) = score.filter(|_| label.is_some() || names[0].and(names[2]).is_some())
        else {
            return Ok(None);
        };
        if let Some(twice) = places.iter().find(|places| places.len() > 1) {
            return Err(CsvError::Duplicate(words[twice[0]].clone(), words[twice[1]].clone()));
        }
        let direction = [Direction::Similarity, Direction::Distance]
            .into_iter()
            .find(|direction| direction.name() == words[score]);
        Ok(Some(Self {
            width: cells.len(),
            direction,
            score,
            label,
            outcome,
            names,
            ..Self::default()
        }))
    }

    fn from_row(cells: &[&[u8]], delimiter: u8) -> Option<Self> {
        let filled = cells.iter().rposition(|cell| !cell.is_empty())? + 1;
        let fits = |score: usize| {
            number(cells[score], delimiter == b';').is_some() && label(cells[1 - score]).is_some()
        };
        let score = (0..2).find(|&score| filled == 2 && fits(score))?;
        Some(Self { width: 2, score, label: Some(1 - score), ..Self::default() })
    }
}

pub(super) fn reader(delimiter: u8) -> ReaderBuilder {
    let mut builder = ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(delimiter);
    builder
}

pub(super) fn io_error(error: csv::Error) -> CsvError {
    CsvError::Io(error.into())
}

/// A row's cells. A run of spaces is one separator.
pub(super) fn cells(row: &ByteRecord, delimiter: u8) -> impl Iterator<Item = &[u8]> {
    row.iter().filter(move |cell| delimiter != b' ' || !cell.is_empty())
}

/// A finite number. Where semicolons part the cells, a comma may mark the decimals.
pub(super) fn number(cell: &[u8], decimal_comma: bool) -> Option<f64> {
    let text = str::from_utf8(cell).ok()?.trim();
    let respelt =
        || text.replace('\u{2212}', "-").replace(',', if decimal_comma { "." } else { "," });
    text.parse().or_else(|_| respelt().parse()).ok().filter(|value: &f64| value.is_finite())
}

/// Whether a label says genuine.
pub(super) fn label(cell: &[u8]) -> Option<bool> {
    match cell {
        b"1" | b"genuine" => return Some(true),
        b"0" | b"impostor" => return Some(false),
        _ => {}
    }
    match number(cell, true) {
        Some(1.0) => Some(true),
        Some(0.0 | -1.0) => Some(false),
        Some(_) => None,
        None => match &*word(cell) {
            "genuine" | "mated" | "match" | "same" | "target" | "true" | "yes" => Some(true),
            "impostor" | "imposter" | "nonmated" | "nonmatch" | "different" | "nontarget"
            | "false" | "no" => Some(false),
            _ => None,
        },
    }
}

/// Only the letters and digits, in lower case.
pub(super) fn word(cell: &[u8]) -> String {
    let kept = cell.iter().filter(|byte| byte.is_ascii_alphanumeric());
    kept.map(|&byte| char::from(byte.to_ascii_lowercase())).collect()
}
