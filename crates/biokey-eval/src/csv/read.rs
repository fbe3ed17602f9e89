use std::io::Read;

use csv::{ByteRecord, Terminator};

use super::layout::{self, Layout};
use crate::{CsvError, Direction, Outcome, Trials, trials::Trial};

/// The trials in a CSV file, ours or any other matcher's.
///
/// The header names a column `score`, `similarity` or `distance`, and one `label`; a file of just
/// a score and a label needs none. With `reference_subject` and `probe_subject`, the label is
/// optional and intervals allow for repeated people; with `probe` too, there are ranks.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ScoreFile {
    /// The rows.
    pub trials: Trials,
    /// Whether there is an `outcome` column. If not, all are rejected until [`Trials::decide`].
    pub has_decisions: bool,
}

/// How far into a file the header may stand.
const HEAD: u64 = 1 << 16;

impl ScoreFile {
    /// Reads a file as a stream. `direction` overrides the header. Where neither tells, the scores
    /// are similarities, and are refused if the genuine ones are the lower on average.
    pub fn read(mut reader: impl Read, direction: Option<Direction>) -> Result<Self, CsvError> {
        let mut head = Vec::new();
        reader.by_ref().take(HEAD).read_to_end(&mut head)?;
        if head.contains(&0) {
            return Err(CsvError::Encoding);
        }
        // Left to find line ends itself, the CSV reader miscounts lines that end in CR LF.
        let end = if head.contains(&b'\n') { b'\n' } else { b'\r' };
        let layout = Layout::find(&head, end)?;
        let (above, rows) = head.split_at(layout.start);
        let lines_above = above.iter().filter(|&&byte| byte == end).count() as u64;
        let last_end = [end];
        let mut rows = layout::reader(layout.delimiter)
            .terminator(Terminator::Any(end))
            .from_reader(rows.chain(reader).chain(&last_end[..]));

        let stated = direction.or(layout.direction);
        let mut trials = Trials::new(stated.unwrap_or(Direction::Similarity));
        let mut parser = Parser { layout: &layout, decimal_mark: None };
        let mut row = ByteRecord::new();
        while rows.read_byte_record(&mut row).map_err(layout::io_error)? {
            let line = lines_above + rows.position().record().max(rows.position().line() - 1);
            parser.add(&row, line, &mut trials)?;
        }
        if stated.is_none() && mean(&trials, true) < mean(&trials, false) {
            return Err(CsvError::Direction);
        }
        Ok(Self { trials, has_decisions: layout.outcome.is_some() })
    }
}

struct Parser<'a> {
    layout: &'a Layout,
    /// The first one seen. Beside it, the other could be a thousands separator.
    decimal_mark: Option<u8>,
}

impl Parser<'_> {
    fn add(&mut self, row: &ByteRecord, line: u64, trials: &mut Trials) -> Result<(), CsvError> {
        let layout = self.layout;
        let cells = || layout::cells(row, layout.delimiter);
        let is_blank = |cell: &[u8]| cell.trim_ascii().is_empty();
        if cells().all(is_blank) {
            return Ok(());
        }
        if row.len() > layout.width && !cells().skip(layout.width).all(is_blank) {
            return Err(CsvError::Width(line));
        }
        let cell = |column: usize| match layout.delimiter {
            b' ' => cells().nth(column).unwrap_or_default(),
            _ => row.get(column).unwrap_or_default(),
        };
        let bad = |column: usize, expected| {
            let value = String::from_utf8_lossy(cell(column)).trim().chars().take(40).collect();
            CsvError::Value { line, value, expected }
        };

        let mut score = || {
            let text = cell(layout.score);
            let value = layout::number(text, layout.delimiter == b';');
            let value =
                value.ok_or_else(|| bad(layout.score, "a score, such as 0.75 or -1.5e3"))?;
            match text.iter().find(|byte| matches!(byte, b'.' | b',')) {
                Some(mark) if mark != self.decimal_mark.get_or_insert(*mark) => {
                    Err(bad(layout.score, "written with the decimal mark of the scores above"))
                }
                _ => Ok(value),
            }
        };
        let outcome = match layout.outcome {
            None => Outcome::Rejected(score()?),
            Some(column) => match &*layout::word(cell(column)) {
                "accepted" => Outcome::Accepted(score()?),
                "rejected" => Outcome::Rejected(score()?),
                "failedtoacquire" => Outcome::FailedToAcquire,
                "failedtoenroll" => Outcome::FailedToEnroll,
                _ => {
                    return Err(bad(
                        column,
                        "accepted, rejected, failed_to_acquire or failed_to_enroll",
                    ));
                }
            },
        };

        let texts = layout.names.map(|column| column.map(|c| String::from_utf8_lossy(cell(c))));
        let names = texts.each_ref().map(|text| {
            let name = text.as_deref().unwrap_or_default().trim();
            name.strip_prefix('\'').unwrap_or(name)
        });
        let genuine = match (layout.label, layout.names) {
            (Some(column), _) => layout::label(cell(column))
                .ok_or_else(|| bad(column, "a label: 1 or genuine, 0 or impostor"))?,
            (None, [Some(column), ..]) if names[0].is_empty() => {
                return Err(bad(column, "a subject"));
            }
            (None, [_, _, Some(column), _]) if names[2].is_empty() => {
                return Err(bad(column, "a subject"));
            }
            (None, _) => names[0] == names[2],
        };
        let (reference, probe) = match trials.all.last() {
            Some(last) if layout.names == [None; 4] => (last.reference, last.probe),
            _ => (trials.party(names[0], names[1]), trials.party(names[2], names[3])),
        };
        trials.all.push(Trial { reference, probe, genuine, outcome });
        Ok(())
    }
}

/// A NaN where there is no such score.
fn mean(trials: &Trials, genuine: bool) -> f64 {
    let class = trials.all.iter().filter(|trial| trial.genuine == genuine);
    let scores = class.filter_map(|trial| trial.outcome.score());
    let (sum, count) = scores.fold((0.0, 0.0), |(sum, count), score| (sum + score, count + 1.0));
    sum / count
}
