//! `biokey inspect`

use std::{collections::BTreeMap, path::PathBuf};

use biokey::{Basis, Commitment, FactorKind, OperatingPoint, Record};
use data_encoding::HEXLOWER;
use serde::Serialize;

use crate::{console, failure::Result, files};

/// Show what a record needs, its error rate and its strength
#[derive(clap::Args)]
pub(crate) struct Inspect {
    /// The record that `biokey enroll` wrote
    record: PathBuf,

    /// Print JSON, with rates as fractions
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Json<'a> {
    version: u16,
    scheme: &'a str,
    modalities: Vec<ModalityJson<'a>>,
    second_factor: &'static str,
    recovery: bool,
    recipient: String,
    strength: String,
}

#[derive(Serialize)]
struct ModalityJson<'a> {
    modality: &'a str,
    features: &'a str,
    dimension: u32,
    digests: BTreeMap<&'a str, String>,
    code: &'a str,
    threshold: Option<f32>,
    fmr: Option<f64>,
    fmr_basis: &'static str,
}

impl Inspect {
    pub(crate) fn run(self) -> Result {
        let record = files::record(&self.record)?;
        console::print(if self.json { json(&record)? } else { table(&record) })
    }
}

/// A false-match rate, with what it rests on.
pub(crate) fn rate(point: Option<OperatingPoint>) -> String {
    match point.and_then(|point| point.rate) {
        Some((rate, _)) => format!("{:.1e} ({})", rate.get(), basis(point)).replace(".0e", "e"),
        None => basis(point).into(),
    }
}

/// Never a number of bits: neither the key's length nor the code's is strength.
pub(crate) fn strength(factor: FactorKind) -> String {
    let name = match factor {
        FactorKind::SecretFile => "secret file",
        FactorKind::Passphrase(_) => "passphrase",
        FactorKind::BiometricOnly => {
            return "With no second factor, anyone who copies the record can try irises against it \
                    offline, without limit; a match exposes both the key and your iris template."
                .into();
        }
    };
    format!(
        "Against a thief with a copy of the record, the strength is the {name}'s alone. The \
         biometric stops only someone who has the {name} but cannot run code on the record."
    )
}

fn basis(point: Option<OperatingPoint>) -> &'static str {
    match point.and_then(|point| point.rate) {
        Some((_, Basis::Measured)) => "measured",
        Some((_, Basis::Extrapolated)) => "extrapolated",
        None => "not measured",
    }
}

fn table(record: &Record) -> String {
    let mut rows = vec![("Scheme", format!("{}, format {}", record.scheme(), record.version()))];
    for commitment in record.commitments() {
        let description = commitment.description();
        let point = description.operating_point;
        rows.push(("Modality", description.modality.clone()));
        rows.push((
            "  Features",
            format!("{}, {} values", description.features, description.dimension),
        ));
        let digests = description.digests.iter();
        rows.extend(
            digests
                .map(|(role, digest)| ("  Needs", format!("{role} {}", HEXLOWER.encode(digest)))),
        );
        rows.push(("  Code", commitment.code().into()));
        rows.extend(
            point.map(|point| ("  Threshold", format!("cosine {:.3}", point.threshold.get()))),
        );
        rows.push(("  False-match rate", rate(point)));
    }
    let factor = match record.factor() {
        FactorKind::Passphrase(cost) => {
            format!(
                "a passphrase (Argon2id, {} MiB, {} passes)",
                cost.memory_kib() / 1024,
                cost.passes()
            )
        }
        other => other.to_string(),
    };
    rows.extend([
        ("Second factor", factor),
        ("Recovery code", if record.has_recovery() { "yes" } else { "none" }.into()),
        ("Recipient", biokey::age::recipient(record)),
        ("Strength", strength(record.factor())),
    ]);
    rows.iter().map(|(name, value)| format!("{name:<20}{value}")).collect::<Vec<_>>().join("\n")
}

fn json(record: &Record) -> serde_json::Result<String> {
    serde_json::to_string_pretty(&Json {
        version: record.version(),
        scheme: record.scheme(),
        modalities: record.commitments().iter().map(modality_json).collect(),
        second_factor: match record.factor() {
            FactorKind::BiometricOnly => "none",
            FactorKind::SecretFile => "secret-file",
            FactorKind::Passphrase(_) => "passphrase",
        },
        recovery: record.has_recovery(),
        recipient: biokey::age::recipient(record),
        strength: strength(record.factor()),
    })
}

fn modality_json(commitment: &Commitment) -> ModalityJson<'_> {
    let description = commitment.description();
    let (point, digests) = (description.operating_point, description.digests.iter());
    ModalityJson {
        modality: &description.modality,
        features: &description.features,
        dimension: description.dimension,
        digests: digests.map(|(role, digest)| (role.as_str(), HEXLOWER.encode(digest))).collect(),
        code: commitment.code(),
        threshold: point.map(|point| point.threshold.get()),
        fmr: point.and_then(|point| point.rate).map(|(rate, _)| rate.get()),
        fmr_basis: basis(point),
    }
}
