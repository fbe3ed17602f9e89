use biokey::{Cosine, FalseMatchRate, Modality, PointError, ThresholdError};

use crate::failure::{Failure, Result};

#[derive(clap::Args)]
#[group(id = "point", multiple = false)]
#[command(next_help_heading = "Operating point")]
pub(crate) struct PointOptions {
    /// The share of strangers' attempts that may match [default: 1e-4; for an iris 1e-7]
    #[arg(long, value_name = "RATE", value_parser = rate)]
    fmr: Option<FalseMatchRate>,

    /// The cosine from which a capture matches, in place of a rate
    #[arg(long, value_name = "COSINE", value_parser = cosine, allow_negative_numbers = true)]
    threshold: Option<Cosine>,
}

impl PointOptions {
    /// Sets the modality's operating point, and fails at once if it has none.
    pub(crate) fn apply(&self, modality: Modality) -> Result<Modality> {
        let modality = match (self.fmr, self.threshold) {
            (Some(rate), _) => modality.with_false_match_rate(rate),
            (_, Some(threshold)) => modality.with_threshold(threshold),
            _ => modality,
        };
        match modality.operating_point(1) {
            Err(PointError::Unknown | PointError::Rate(ThresholdError::NotMeasured)) => {
                Err(Failure::new(
                    "the false-match rates of these features are not measured; give --threshold, \
                     or a --calibration from `biokey calibrate`",
                ))
            }
            point => Ok(point.map(|_| modality)?),
        }
    }
}

type Parsed<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

fn rate(text: &str) -> Parsed<FalseMatchRate> {
    Ok(FalseMatchRate::new(text.parse()?)?)
}

fn cosine(text: &str) -> Parsed<Cosine> {
    Ok(Cosine::new(text.parse()?)?)
}
