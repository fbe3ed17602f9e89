//! `biokey calibrate`

use std::path::{Path, PathBuf};

use biokey::{Calibration, FaceModel, FalseMatchRate, Modality, evaluate};

use crate::{
    console,
    failure::{At, Failure, Result},
    files, inspect,
    options::{Extras, SetOptions, Trait},
    progress::with_bar,
};

/// Learn centring, whitening and thresholds from people who will not be users
///
/// One capture of each person is enough. It takes at least 50 people, and about 250 to measure a
/// false-match rate of 1e-4; lower rates are extrapolated. Give the file to `enroll` and `derive`
/// with --calibration, and keep it: a record made with it needs it to open.
#[derive(clap::Args)]
pub(crate) struct Calibrate {
    /// The file to create
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,

    #[command(flatten)]
    sets: SetOptions,

    #[command(flatten)]
    extras: Extras,
}

impl Calibrate {
    pub(crate) fn run(self) -> Result {
        let (kind, folder) = self.sets.only()?;
        files::create(&self.output)?;
        let modality = self.extras.modality_with(kind, FaceModel::central_face)?;
        let calibration = learn(&self.extras, kind, &modality, folder)?;
        files::create(&self.output)?.finish_with(&calibration.to_bytes()).at(&self.output)?;

        console::print(format_args!(
            "Calibrated on {} people. With 3 enrolment captures:",
            calibration.people()
        ))?;
        for rate in [1e-2, 1e-3, 1e-4, 1e-5, 1e-6] {
            let point = calibration.thresholds().operating_point(FalseMatchRate::new(rate)?, 3)?;
            let (threshold, rate) = (point.threshold.get(), inspect::rate(Some(point)));
            console::print(format_args!(
                "  cosine {threshold:.3} for a false-match rate of {rate}"
            ))?;
        }
        Ok(())
    }
}

/// Learns from the people in `folder`, and says what was left out.
pub(crate) fn learn(
    extras: &Extras,
    kind: Trait,
    modality: &Modality,
    folder: &Path,
) -> Result<Calibration> {
    if kind == Trait::Iris {
        return Err(Failure::new(
            "irises need no calibration, which serves --face and --embedding",
        ));
    }
    if extras.calibration.is_some() {
        return Err(Failure::new(
            "a calibration is learnt from plain features; leave out --calibration",
        ));
    }
    let dataset = evaluate::dataset(modality, folder)?;
    let (calibration, refusals) =
        with_bar(|progress| evaluate::calibrate(modality, &dataset, progress))?.at(folder)?;
    if let [first, ..] = &refusals[..] {
        let (count, name, reason) = (refusals.len(), &first.name, &first.reason);
        console::note(format_args!("Captures left out: {count}, such as {name}: {reason}"));
    }
    if let skipped @ 1.. = dataset.skipped().len() {
        console::note(format_args!("Stray files skipped: {skipped}"));
    }
    Ok(calibration)
}
