//! How a table is spelled: its lines, its separator and its numbers.

use zeroize::Zeroizing;

use super::{EmbeddingError, MAX_ROWS, MAX_VALUES};

/// Room beyond the limits for headers and labels.
const MARGIN: usize = 64;

/// A table without blank lines and comments, and with one separator between fields.
pub(super) struct Plain {
    pub(super) text: Zeroizing<String>,
    pub(super) separator: char,
    /// The number that each line has in the file.
    pub(super) line_numbers: Vec<usize>,
}

impl Plain {
    pub(super) fn new(text: &str) -> Result<Self, EmbeddingError> {
        let lines = text.lines().flat_map(|line| line.split('\r'));
        let (line_numbers, lines): (Vec<usize>, Vec<&str>) =
            (1..).zip(lines).filter(|(_, line)| has_content(line)).take(MAX_ROWS + MARGIN).unzip();
        if lines.len() == MAX_ROWS + MARGIN {
            return Err(EmbeddingError::TooManyRows);
        }
        let separator = separator(&lines);
        let mut plain = Zeroizing::new(String::with_capacity(text.len() + 1));
        for line in lines {
            let start = plain.len();
            if separator == ' ' {
                line.split_whitespace().for_each(|field| plain.extend([field, " "]));
                plain.pop();
            } else {
                plain.push_str(line);
            }
            if plain[start..].matches(separator).nth(MAX_VALUES + MARGIN).is_some() {
                return Err(EmbeddingError::TooManyValues);
            }
            plain.push('\n');
        }
        Ok(Self { text: plain, separator, line_numbers })
    }
}

/// False for an empty row, a comment of `numpy.savetxt`, and Excel's `sep=` hint.
fn has_content(line: &str) -> bool {
    line.contains(|c: char| !c.is_whitespace() && c != ',' && c != ';')
        && !line.starts_with("# ")
        && !line.starts_with("sep=")
}

fn separator(lines: &[&str]) -> char {
    // The line with the most digits is neither a title nor a footer.
    let digits = |line: &&&str| line.bytes().filter(u8::is_ascii_digit).count();
    let line = lines.iter().take(MARGIN).max_by_key(digits).map_or("", |line| line.trim());
    let count = |mark: char| line.matches(mark).count();
    // Each field beside another separator can hold a decimal comma.
    let separates = |&mark: &char| count(mark) > 0 && 2 * count(mark) >= count(',');
    let has_decimal_comma = |field: &str| {
        field.split_once(',').is_some_and(|(whole, fraction)| {
            is_whole(whole) && fraction.starts_with(|c: char| c.is_ascii_digit())
        }) && number(field).is_some()
    };
    let is_column = |line: &&str| has_decimal_comma(line.trim()) || !line.contains(',');
    if line.contains(",\t") {
        ','
    } else if let Some(mark) = [';', '\t'].into_iter().find(separates) {
        mark
    } else if !line.contains([',', ' ']) {
        // One column, whose title may hold spaces and commas.
        '\t'
    } else if count(',') == 0
        || (count(' ') > 0 && line.split_whitespace().all(|f| has_decimal_comma(f) || is_whole(f)))
    {
        ' '
    } else if lines.len() > 2 && lines.iter().all(is_column) {
        // One column of decimal commas, not two of whole numbers.
        ';'
    } else {
        ','
    }
}

/// Reads a number with a decimal point or comma, and a hyphen or a typeset minus.
pub(super) fn number(field: &str) -> Option<f64> {
    field.parse().ok().or_else(|| {
        field.find([',', '−'])?;
        let plain = |c| match c {
            ',' => '.',
            '−' => '-',
            c => c,
        };
        let mut respelled = Zeroizing::new(String::with_capacity(field.len()));
        respelled.extend(field.chars().map(plain));
        respelled.parse().ok()
    })
}

/// Whether the field is written without a fraction or an exponent.
pub(super) fn is_whole(field: &str) -> bool {
    let digits = field.strip_prefix(['-', '−', '+']).unwrap_or(field);
    !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether the field is a word, rather than a number that is missing or mistyped.
pub(super) fn is_name(field: &str) -> bool {
    let missing = ["na", "n/a", "null", "none", "<na>"];
    let starts_like_number = field.starts_with(|c: char| c.is_numeric() || "+-−.[".contains(c));
    let ends_like_number =
        field.rsplit_once('.').is_some_and(|(_, tail)| tail.len() > 1 && is_whole(tail));
    let is_path = field.starts_with("./") || field.starts_with("../");
    let is_spreadsheet_error = field.starts_with('#') && field.ends_with(['!', '?', 'A']);
    (is_path || !starts_like_number)
        && !ends_like_number
        && !field.is_empty()
        && !is_spreadsheet_error
        && number(field).is_none()
        && !missing.iter().any(|word| field.eq_ignore_ascii_case(word))
}
