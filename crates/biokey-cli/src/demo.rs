//! `biokey demo`

use std::{
    fs,
    path::{Path, PathBuf},
};

use biokey::{
    Capture, CaptureKind, Factor, Modality, PrivateFile, Record,
    soft_key::{self, ReproduceError},
    vision::{iris::IrisExtractor, synthetic::Eye},
};
use data_encoding::HEXLOWER;

use crate::{
    console::print,
    failure::{At, Failure, Result},
    inspect, secret,
};

const BY_HAND: &str = "
  biokey secret -o my.key
  biokey enroll my.biokey --iris enrol-1.png enrol-2.png enrol-3.png --secret-file my.key --recovery-file code.txt
  biokey derive my.biokey --iris probe-1.png --secret-file my.key
  biokey derive my.biokey --iris stranger.png --secret-file my.key
  biokey derive my.biokey --iris probe-1.png --secret-file wrong.key";

/// Enrol a synthetic eye and get its key back; needs no download and no data
#[derive(clap::Args)]
pub(crate) struct Demo {
    /// Keep the images, the secret file and the record in this folder, to repeat each step by hand
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl Demo {
    pub(crate) fn run(self) -> Result {
        let Some(out) = self.out else {
            run_in(tempfile::tempdir()?.path())?;
            return print("\nAdd `--out DIR` to keep these files and repeat each step by hand.");
        };
        let folder = empty_folder(&out)?;
        run_in(&folder)?;
        print(format_args!(
            "\nThe files are in {}. To repeat it by hand, run there:\n{BY_HAND}",
            folder.display()
        ))
    }
}

/// `out` itself, or a new folder within it if it holds anything.
fn empty_folder(out: &Path) -> Result<PathBuf> {
    fs::create_dir_all(out).at(out)?;
    if fs::read_dir(out).at(out)?.next().is_none() {
        return Ok(out.into());
    }
    Ok(tempfile::TempDir::with_prefix_in("demo-", out).at(out)?.keep())
}

fn run_in(folder: &Path) -> Result {
    print("The eyes in this demo are synthetic: drawn by biokey, and no measure of its accuracy.")?;
    let (iris, own, other) = (Modality::iris(), Eye::new(1), Eye::new(2));
    let photograph = |eye: &Eye, seed, name: &str| -> Result<Vec<Capture>> {
        let path = folder.join(name);
        eye.capture(seed).save(&path).at(&path)?;
        CaptureKind::Image.open(&path).at(&path)
    };

    let factor = secret::create(&folder.join("usb.key"))?;
    let wrong_factor = secret::create(&folder.join("wrong.key"))?;

    let names = ["enrol-1.png", "enrol-2.png", "enrol-3.png"];
    print(format_args!("\nEnrol one eye: {}, with the secret file usb.key", names.join(", ")))?;
    let captures = names.iter().zip(1..).map(|(name, seed)| photograph(&own, seed, name));
    let template = iris.template(&captures.collect::<Result<Vec<_>>>()?.concat())?;
    let point = template.operating_point();
    let record = soft_key::enroll(&[template], &factor, &mut rand::rng())?.record;
    let path = folder.join("demo.biokey");
    PrivateFile::create(&path).and_then(|file| file.finish_with(record.as_bytes())).at(&path)?;
    let (size, rate) = (record.as_bytes().len(), inspect::rate(Some(point)));
    print(format_args!("  demo.biokey has {size} bytes, at a false-match rate of {rate}"))?;
    let path = folder.join("segmentation.png");
    IrisExtractor::default().draw_segmentation(&own.capture(1).into())?.save(&path).at(&path)?;
    print("  segmentation.png shows the borders and masks that were found")?;

    let right = ("usb.key", &factor);
    let mut keys = Vec::new();
    for (title, eye, seed, name, (factor_name, factor)) in [
        ("A new capture", &own, 4, "probe-1.png", right),
        ("Another new capture", &own, 5, "probe-2.png", right),
        ("Another eye", &other, 6, "stranger.png", right),
        ("The right eye and a wrong factor", &own, 4, "probe-1.png", ("wrong.key", &wrong_factor)),
    ] {
        print(format_args!("\n{title}: {name}, with {factor_name}"))?;
        let key = derive(&iris, &record, &photograph(eye, seed, name)?, factor)?;
        print(format_args!("  {}", key.as_deref().unwrap_or("not recognised")))?;
        keys.push(key);
    }
    match &keys[..] {
        [Some(first), Some(second), None, None] if first == second => Ok(()),
        _ => Err(Failure::new("the demo did not go as it should; please report this")),
    }
}

fn derive(
    iris: &Modality,
    record: &Record,
    captures: &[Capture],
    factor: &Factor,
) -> Result<Option<String>> {
    let readings =
        captures.iter().map(|capture| Ok(iris.read(capture)?)).collect::<Result<Vec<_>>>()?;
    match soft_key::reproduce(record, &readings, factor) {
        Err(ReproduceError::NotRecognised) => Ok(None),
        key => Ok(Some(HEXLOWER.encode(&key?.derive("", 256)?))),
    }
}
