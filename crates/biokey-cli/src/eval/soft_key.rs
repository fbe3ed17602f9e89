use std::path::{Path, PathBuf};

use biokey::{
    FaceModel, Template,
    evaluate::{self, Progress, Protocol},
};
use clap::{ValueEnum, value_parser};
use indicatif::{ProgressBar, ProgressStyle};

use super::output::{Notes, OutputOptions, with_remedy};
use crate::{
    failure::{Failure, Result},
    options::{Extras, PointOptions, Trait},
};

/// Enrol real records and try every probe on each, with the victim's second factor
#[derive(clap::Args)]
pub(super) struct SoftKey {
    #[command(flatten)]
    sets: Sets,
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
#[command(next_help_heading = "Captures, as DIR/<subject>/<captures>")]
struct Sets {
    /// Photos; of several faces in one, the central one is taken
    #[arg(long, value_name = "DIR")]
    face: Option<PathBuf>,

    /// Close-ups of eyes; folders such as 012_left and 012_right are one person's
    #[arg(long, value_name = "DIR")]
    iris: Option<PathBuf>,

    #[arg(long, value_name = "DIR", hide = true)]
    fingerprint: Option<PathBuf>,

    #[arg(long, value_name = "DIR", hide = true)]
    vein: Option<PathBuf>,

    /// Feature vectors, one in each .npy, CSV or JSON file
    #[arg(long, value_name = "DIR")]
    embedding: Option<PathBuf>,

    /// Further people, who probe and never enrol
    #[arg(long, value_name = "DIR")]
    strangers: Option<PathBuf>,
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
        let modality =
            self.point.apply(self.extras.modality_with(kind, FaceModel::central_face)?)?;
        let read = |folder| evaluate::dataset(&modality, folder).map_err(with_remedy);
        let mut dataset = read(folder)?;
        if let Some(strangers) = &self.sets.strangers {
            dataset = dataset.with_strangers(&read(strangers)?);
        }
        self.output.prepare(None)?;

        let style = "{msg} {wide_bar} {human_pos}/{human_len}, {eta} left";
        let bar = ProgressBar::no_length().with_style(ProgressStyle::with_template(style)?);
        let begin = |stage, total| {
            bar.reset();
            bar.set_length(total);
            bar.set_message(stage);
        };
        let found =
            evaluate::soft_key(&modality, &dataset, protocol, self.plan.seed, &|step| match step {
                Progress::Captures(total) => begin("Captures", total),
                Progress::Trials(total) => begin("Trials", total),
                Progress::Done(count) => bar.inc(count),
            });
        bar.finish_and_clear();
        let found = found?;

        let mut settings = vec![
            ("Features", modality.extractor_id().version.clone()),
            ("Protocol", described),
            ("Seed", self.plan.seed.to_string()),
            ("Impostors", "hold the victim's second factor".into()),
        ];
        for (name, path) in
            [("Calibration", &self.extras.calibration), ("Strangers", &self.sets.strangers)]
        {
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

impl Sets {
    fn only(&self) -> Result<(Trait, &Path)> {
        let all = [
            (Trait::Face, &self.face),
            (Trait::Iris, &self.iris),
            (Trait::Fingerprint, &self.fingerprint),
            (Trait::Vein, &self.vein),
            (Trait::Embedding, &self.embedding),
        ];
        let mut given =
            all.into_iter().filter_map(|(kind, folder)| Some((kind, folder.as_deref()?)));
        match (given.next(), given.next()) {
            (Some(one), None) => Ok(one),
            (None, _) => {
                Err(Failure::new("no captures; give a folder with --face, --iris or --embedding"))
            }
            _ => Err(evaluate::EvaluateError::SeveralModalities.into()),
        }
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
