//! `biokey liveness`, and the model behind `--liveness`.

use std::path::{Path, PathBuf};

use biokey::{
    Capture, CaptureKind, FaceModel, Modality, evaluate,
    image::DynamicImage,
    liveness::{self, Liveness, LivenessError, Model, Presentation, Rates, Refusal, Source},
};
use data_encoding::HEXLOWER;
use indicatif::ProgressBar;
use serde_json::json;

use crate::{
    console,
    failure::{At, Failure, Result},
    files,
    options::{Extras, SetOptions, Trait},
};

const NEEDS_PICTURES: &str =
    "liveness is judged on pictures, not embeddings; give --face or --iris";

/// Train and test a check that tells live captures from fakes
#[derive(clap::Subcommand)]
pub(crate) enum Command {
    Train(Train),
    Test(Test),
}

/// Train a model on DIR/live/<subject>/<captures> and DIR/fake/<subject>/<captures>
#[derive(clap::Args)]
#[command(mut_args(without_record_options))]
pub(crate) struct Train {
    /// The model's file, which must not exist
    #[arg(short, long, value_name = "MODEL")]
    output: PathBuf,

    /// Also draw each layer's merit, in this new SVG file
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,

    /// Print the result as JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    set: SetOptions,

    #[command(flatten)]
    extras: Extras,
}

/// Measure a model on other captures, best from another day
#[derive(clap::Args)]
#[command(mut_args(without_record_options))]
pub(crate) struct Test {
    /// The file that `biokey liveness train` wrote
    #[arg(value_name = "MODEL")]
    file: PathBuf,

    /// A folder that holds live/<subject>/<captures> and fake/<subject>/<captures>
    #[arg(value_name = "DIR")]
    folder: PathBuf,

    /// Print the result as JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    extras: Extras,
}

impl Command {
    pub(crate) fn run(self) -> Result {
        match self {
            Self::Train(command) => command.run(),
            Self::Test(command) => command.run(),
        }
    }
}

impl Train {
    fn run(self) -> Result {
        let (kind, folder) = self.set.only()?;
        if kind == Trait::Embedding {
            return Err(Failure::new(NEEDS_PICTURES));
        }
        let output = files::create(&self.output)?;
        let chart =
            self.chart.as_deref().map(|path| Ok::<_, Failure>((path, files::create(path)?)));
        let chart = chart.transpose()?;
        let presentations = presentations(folder)?;
        let source = match kind == Trait::Face && !self.extras.cropped {
            true => Source::face(self.extras.face_model()?.central_face()),
            false => Source::whole(kind.name()),
        };
        let (weights, engine) = (self.extras.backbone.weights(None)?, self.extras.engine()?);

        let bar = ProgressBar::new(presentations.len() as u64);
        let training = liveness::train(&source, &weights, engine, &presentations, load(&bar));
        bar.finish_and_clear();
        let training = training.at(folder)?;
        tell_refused(&presentations, &training.refused, "Left out");
        output.finish_with(&training.model.to_bytes()).at(&self.output)?;
        if let Some((path, file)) = chart {
            let chart = training.search.chart("Liveness by layer", "Merit");
            file.finish_with(chart.to_string().as_bytes()).at(path)?;
        }

        let (layer, rates) = (training.model.origin().layer, training.validation.rates);
        let name = &weights.layers()[layer].name;
        console::note(format_args!(
            "Wrote {}, on layer {} of {} ({name}). Cross-validation flatters: test it on another day's captures.",
            self.output.display(),
            layer + 1,
            weights.layers().len(),
        ));
        if rates.acer() > Some(0.1) {
            console::note(
                "An ACER above 10% is poor; check that no capture is in the wrong folder.",
            );
        }
        report(&training.model, rates, training.refused.len(), self.json)
    }
}

impl Test {
    fn run(self) -> Result {
        let model = read(&self.file)?;
        let presentations = presentations(&self.folder)?;
        let source = match Source::needs_detector(model.origin()) && !self.extras.cropped {
            true => Source::face(self.extras.face_model()?.central_face()),
            false => Source::whole(&model.origin().modality),
        };
        let liveness = bind(&self.file, model, source, &self.extras)?;

        let bar = ProgressBar::new(presentations.len() as u64);
        let test = liveness.test(&presentations, load(&bar));
        bar.finish_and_clear();
        let test = test.at(&self.file)?;
        tell_refused(&presentations, &test.refused, "Counted as not live");
        report(liveness.model(), test.rates, test.refused.len(), self.json)
    }
}

/// Adds the check of `--liveness`, if it is given. `faces` is a face modality's model.
pub(crate) fn require(
    modality: Modality,
    faces: Option<FaceModel>,
    extras: &Extras,
) -> Result<Modality> {
    let Some(path) = &extras.liveness else { return Ok(modality) };
    if modality.capture_kind() != CaptureKind::Image {
        return Err(Failure::new(NEEDS_PICTURES));
    }
    let source = faces.filter(|_| !extras.cropped).map(Source::face);
    let source = source.unwrap_or_else(|| Source::whole(modality.name()));
    modality.with_liveness(bind(path, read(path)?, source, extras)?).at(path)
}

/// Of the shared options, takes away those that only a record can use.
fn without_record_options(option: clap::Arg) -> clap::Arg {
    let refuse = |_: &str| Err::<PathBuf, _>("this option is for enrolling and unlocking");
    match option.get_long() {
        Some("calibration" | "liveness" | "model") => option.hide(true).value_parser(refuse),
        _ => option,
    }
}

fn read(path: &Path) -> Result<Model> {
    Model::from_bytes(&files::read(path, "a liveness model", Model::MAX_LEN)?).at(path)
}

fn bind(path: &Path, model: Model, source: Source, extras: &Extras) -> Result<Liveness> {
    let weights = extras.backbone.weights(model.origin().network.as_ref())?;
    match Liveness::new(model, source, &weights, extras.engine()?) {
        Err(error @ LivenessError::Features { .. }) => {
            Err(Failure::at(path, format_args!("{error} (see --cropped)")))
        }
        liveness => liveness.at(path),
    }
}

fn presentations(folder: &Path) -> Result<Vec<Presentation<PathBuf>>> {
    let mut all = Vec::new();
    for (name, live) in [("live", true), ("fake", false)] {
        if !folder.join(name).is_dir() {
            let cause = format_args!("no folder {name}/ here; give one that holds live/ and fake/");
            return Err(Failure::at(folder, cause));
        }
        // Every modality of pictures lists the same files.
        let set = evaluate::dataset(&Modality::iris(), &folder.join(name))?;
        if let [first, ..] = set.skipped() {
            let (count, first) = (set.skipped().len(), first.display());
            console::note(format_args!(
                "Skipped {count} that are no subject's pictures, such as {first}"
            ));
        }
        all.extend(set.captures().iter().map(|capture| Presentation {
            capture: capture.files[0].clone(),
            subject: set.subjects()[capture.subject].name.clone(),
            live,
        }));
    }
    Ok(all)
}

fn load(bar: &ProgressBar) -> impl Fn(&PathBuf) -> std::result::Result<DynamicImage, Refusal> {
    move |path| {
        bar.inc(1);
        match CaptureKind::Image.open(path)?.pop() {
            Some(Capture::Image(image)) => Ok(image),
            _ => Err("this is not a picture".into()),
        }
    }
}

fn tell_refused(all: &[Presentation<PathBuf>], refused: &[(usize, Refusal)], what: &str) {
    const NAMED: usize = 5;
    for (index, cause) in refused.iter().take(NAMED) {
        console::note(format_args!("{what}: {}: {cause}", all[*index].capture.display()));
    }
    if refused.len() > NAMED {
        console::note(format_args!("{what}: {} more", refused.len() - NAMED));
    }
}

fn report(model: &Model, rates: Rates, refused: usize, json: bool) -> Result {
    let Rates { live, live_rejected, fake, fake_accepted } = rates;
    if json {
        return console::print(format_args!(
            "{:#}",
            json!({
                "apcer": rates.apcer(),
                "bpcer": rates.bpcer(),
                "acer": rates.acer(),
                "live": live,
                "live_rejected": live_rejected,
                "fake": fake,
                "fake_accepted": fake_accepted,
                "failed_to_acquire": refused,
                "layer": model.origin().layer + 1,
                "digest": HEXLOWER.encode(&model.digest()),
            })
        ));
    }
    let [apcer, bpcer, acer] =
        [rates.apcer(), rates.bpcer(), rates.acer()].map(|rate| 100.0 * rate.unwrap_or(f64::NAN));
    console::print(format_args!(
        "APCER {apcer:6.2}%  {fake_accepted} of {fake} fakes accepted\n\
         BPCER {bpcer:6.2}%  {live_rejected} of {live} live captures rejected\n\
         ACER  {acer:6.2}%"
    ))
}
