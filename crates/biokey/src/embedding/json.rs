//! Streams JSON into one buffer: a tree of values would take sixteen times the file's size.

use std::fmt;

use biokey_core::Features;
use serde::de::{self, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};
use zeroize::Zeroizing;

use super::array::{Shape, room_for};
use super::{EmbeddingError, MAX_ROWS, MAX_VALUES};

pub(super) fn parse(text: &str) -> Result<Vec<Features>, EmbeddingError> {
    let mut array = Array { values: room_for(text), ..Array::default() };
    let mut parser = serde_json::Deserializer::from_str(text);
    // Documents that follow each other, as in JSON Lines, are the outermost axis.
    let mut documents = 0;
    while parser.end().is_err() {
        if let Err(error) = Element(&mut array, 0).deserialize(&mut parser) {
            return Err(array.explain(text, &error));
        }
        documents += 1;
        if documents > MAX_ROWS {
            return Err(EmbeddingError::TooManyRows);
        }
    }
    let axes = array.axes.iter().map(|length| length.unwrap_or(0));
    let axes: Vec<_> = (documents > 1).then_some(documents).into_iter().chain(axes).collect();
    let shape = Shape::new(&axes)?;
    shape.collect(|row, column| array.values[row * shape.columns + column], |row| row + 1)
}

#[derive(Default)]
struct Array {
    values: Zeroizing<Vec<f32>>,
    /// The length at each depth, once an array there has ended.
    axes: Vec<Option<usize>>,
    /// The innermost arrays that have ended, and the values after them.
    rows: usize,
    columns: usize,
    /// Our reason for stopping the parser, whose own error cannot carry it.
    fault: Option<EmbeddingError>,
}

impl Array {
    fn stop<T, E: de::Error>(&mut self, fault: EmbeddingError) -> Result<T, E> {
        self.fault = Some(fault);
        Err(E::custom("stopped"))
    }

    fn not_a_number(&self) -> EmbeddingError {
        EmbeddingError::NotANumber { row: self.rows + 1, column: self.columns + 1 }
    }

    fn explain(&mut self, text: &str, error: &serde_json::Error) -> EmbeddingError {
        let line = text.split('\n').nth(error.line().saturating_sub(1)).unwrap_or_default();
        let culprit = line.as_bytes().get(error.column().saturating_sub(1)..).unwrap_or_default();
        match self.fault.take() {
            Some(fault) => fault,
            None if error.is_eof() => EmbeddingError::CutOff,
            None if error.is_data() => self.not_a_number(),
            // Python writes these words, although JSON has neither.
            None if culprit.starts_with(b"NaN") || culprit.starts_with(b"Infinity") => {
                EmbeddingError::NotFinite { row: self.rows + 1 }
            }
            None => EmbeddingError::Malformed { format: "JSON", detail: error.to_string() },
        }
    }
}

/// The next element of the array, and its depth.
struct Element<'a>(&'a mut Array, usize);

impl<'de> DeserializeSeed<'de> for Element<'_> {
    type Value = ();

    fn deserialize<D: de::Deserializer<'de>>(self, parser: D) -> Result<(), D::Error> {
        parser.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Element<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a number or an array")
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<(), E> {
        let Self(array, depth) = self;
        if depth == 0 || depth != array.axes.len() {
            return array.stop(uneven());
        }
        array.values.push(value as f32);
        array.columns += 1;
        Ok(())
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<(), E> {
        self.visit_f64(value as f64)
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<(), E> {
        self.visit_f64(value as f64)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut elements: A) -> Result<(), A::Error> {
        let Self(array, depth) = self;
        if depth == array.axes.len() {
            if !array.values.is_empty() {
                return array.stop(uneven());
            }
            array.axes.push(None);
        }
        let (row, mut found) = (array.rows + 1, 0);
        while elements.next_element_seed(Element(array, depth + 1))?.is_some() {
            found += 1;
            if array.columns > MAX_VALUES {
                return array.stop(EmbeddingError::TooManyValues);
            } else if found > MAX_ROWS {
                return array.stop(EmbeddingError::TooManyRows);
            }
        }
        let expected = *array.axes[depth].get_or_insert(found);
        if found != expected {
            return array.stop(EmbeddingError::Ragged { row, expected, found });
        }
        if depth + 1 == array.axes.len() {
            (array.rows, array.columns) = (array.rows + 1, 0);
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<(), A::Error> {
        let Self(array, depth) = self;
        let mut found = 0;
        while let Some(name) = members.next_key::<String>()? {
            if matches!(name.as_str(), "embedding" | "embeddings") {
                members.next_value_seed(Element(array, depth))?;
                found += 1;
            } else {
                members.next_value::<IgnoredAny>()?;
            }
        }
        if found == 1 {
            return Ok(());
        }
        array.stop(malformed("an object needs one member `embedding` or `embeddings`"))
    }
}

fn uneven() -> EmbeddingError {
    malformed("numbers and arrays are mixed")
}

fn malformed(detail: &str) -> EmbeddingError {
    EmbeddingError::Malformed { format: "JSON", detail: detail.to_owned() }
}
