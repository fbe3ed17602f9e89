use std::path::{Path, PathBuf};

use biokey::{
    FaceModel, Template,
    evaluate::{self, Protocol},
};
use clap::{ValueEnum, value_parser};

use super::output::{Notes, OutputOptions, with_remedy};
use crate::{
    calibrate,
    failure::{Failure, Result},
    options::{Extras, PointOptions, SetOptions},
    progress::with_bar,
};

/// Enrol real records and try every probe on each, with the victim's second factor
#[derive(clap::Args)]
pub(super) struct SoftKey {
    #[command(flatten)]
    sets: SetOptions,

    /// Further people, who probe and never enrol
    #[arg(long, value_name = "DIR")]
    strangers: Option<PathBuf>,

    /// Other people to calibrate on first, in place of a --calibration
    #[arg(long, value_name = "DIR")]
    train: Option<PathBuf>,

    #[command(flatten)]
    plan: Plan,
    #[command(flatten)]
    point: PointOptions,
    #[command(flatten)]
    extras: Extras,
    #[command(flatten)]
    output: OutputOptions,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Protocol")]
struct Plan {
    /// Which captures enrol; all others probe every enrolled subject
    #[arg(long, value_enum, default_value = "first")]
    protocol: ProtocolName,

    /// How many captures enrol, under first and random [default: 3]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=Template::MAX_CAPTURES as i64))]
    enroll: Option<u16>,

    /// How many folds there are, under folds [default: 5]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(2..))]
    folds: Option<u16>,

    /// Fixes every random choice, and so the result
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

#[derive(Clone, Copy, ValueEnum)]
enum ProtocolName {
    /// Each subject's first captures, by name
    First,
    /// Captures drawn at random
    Random,
    /// Each capture alone, against every later one
    AllPairs,
    /// All but one fold, in turn
    Folds,
}

impl SoftKey {
    pub(super) fn run(self) -> Result {
        let (kind, folder) = self.sets.only()?;
        let (protocol, described) = self.plan.protocol()?;
        let mut modality = self.extras.modality_with(kind, FaceModel::central_face)?;
        let read = |folder| evaluate::dataset(&modality, folder).map_err(with_remedy);
        let mut dataset = read(folder)?;
        if let Some(strangers) = &self.strangers {
            dataset = dataset.with_strangers(&read(strangers)?);
        }
        self.output.prepare(None)?;

        if let Some(folder) = &self.train {
            let calibration = calibrate::learn(&self.extras, kind, &modality, folder)?;
            modality = modality.with_calibration(calibration)?;
        }
        let modality = self.point.apply(modality)?;
        let seed = self.plan.seed;
        let found = with_bar(|progress| {
            evaluate::soft_key(&modality, &dataset, protocol, seed, progress)
        })??;

        let mut settings = vec![
            ("Features", modality.extractor_id().version.clone()),
            ("Protocol", described),
            ("Seed", self.plan.seed.to_string()),
            ("Impostors", "hold the victim's second factor".into()),
        ];
        for (name, path) in [
            ("Calibration", &self.extras.calibration),
            ("Calibrated on", &self.train),
            ("Strangers", &self.strangers),
        ] {
            settings.extend(path.as_deref().map(|path| (name, last_name(path))));
        }
        let title = format!("Soft key on {} ({})", last_name(folder), kind.name());
        self.output.show(
            &found.summary,
            &found.trials,
            Notes { title, settings, refusals: found.refusals },
        )
    }
}

impl Plan {
    /// The protocol, and the options that choose it.
    fn protocol(&self) -> Result<(Protocol, String)> {
        let (enroll, folds) = (self.enroll.unwrap_or(3).into(), self.folds.unwrap_or(5).into());
        Ok(match (self.protocol, self.enroll, self.folds) {
            (ProtocolName::First, _, None) => {
                (Protocol::First { enroll }, format!("first, {enroll} to enrol"))
            }
            (ProtocolName::Random, _, None) => {
                (Protocol::Random { enroll }, format!("random, {enroll} to enrol"))
            }
            (ProtocolName::AllPairs, None, None) => (Protocol::AllPairs, "all pairs".into()),
            (ProtocolName::Folds, None, _) => (Protocol::Folds { folds }, format!("{folds} folds")),
            _ => {
                let advice = "--enroll goes with --protocol first or random, and --folds with \
                              --protocol folds; leave out the one that does not apply";
                return Err(Failure::new(advice));
            }
        })
    }
}

/// A page gets passed on, so it shows no whole path.
fn last_name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).display().to_string()
}
