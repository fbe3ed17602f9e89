//! The iris extractor on IIT Delhi's eyes, at the level of cosines. `--nocapture` shows the figures.
#![allow(clippy::print_stdout)]

use std::path::{Path, PathBuf};

use biokey_core::{Extractor, FalseMatchRate, Features, Probe};
use biokey_vision::iris::IrisExtractor;
use image::imageops::{self, FilterType};
use image::{GrayImage, Luma};
use rand::{RngExt, SeedableRng, rngs::StdRng};

/// The first captures of each eye enrol, and the others probe.
const ENROLMENT: usize = 3;
/// The standard deviation of the decoder's threshold.
const DECODER_SPREAD: f64 = 0.02;

fn entries(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().expect("the benchmark data");
    let mut paths: Vec<_> = entries.map(|entry| entry.expect("a readable folder").path()).collect();
    paths.sort();
    paths
}

fn subjects(set: &str) -> Vec<PathBuf> {
    entries(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/data").join(set))
}

fn open(path: &Path) -> GrayImage {
    image::open(path).expect("an image").into_luma8()
}

fn extract(image: GrayImage) -> Option<Probe> {
    IrisExtractor::default().extract(&image.into()).ok()
}

/// The people with odd numbers served to choose the extractor's constants.
#[derive(Clone, Copy, Debug, PartialEq)]
enum People {
    Tuning,
    HeldOut,
}

fn eyes(people: People) -> Vec<PathBuf> {
    let is_odd = |eye: &Path| {
        let name = eye.file_name().expect("a folder").to_string_lossy();
        name[..3].parse::<u32>().expect("a person's number") % 2 == 1
    };
    let mut eyes = subjects("iris/iitd");
    eyes.retain(|eye| is_odd(eye) == (people == People::Tuning));
    eyes
}

/// A camera: its scale, then its blur and noise, as standard deviations in pixels and levels.
#[derive(Clone, Copy, Debug)]
struct Camera(f32, f32, f32);

const GOOD: Camera = Camera(1.0, 0.0, 0.0);

impl Camera {
    /// For each eye, the probe of each capture that is not refused.
    fn captures(self, people: People) -> Vec<Vec<Option<Probe>>> {
        let mut rng = StdRng::seed_from_u64(1);
        let mut capture = |path: &PathBuf| extract(self.film(open(path), &mut rng));
        eyes(people).iter().map(|eye| entries(eye).iter().map(&mut capture).collect()).collect()
    }

    fn film(self, image: GrayImage, rng: &mut StdRng) -> GrayImage {
        let Self(scale, blur, noise) = self;
        let [width, height] = [image.width(), image.height()].map(|n| (n as f32 * scale) as u32);
        let mut image = imageops::resize(&image, width, height, FilterType::Triangle);
        if blur > 0.0 {
            image = imageops::blur(&image, blur);
        }
        for shade in image.iter_mut().filter(|_| noise > 0.0) {
            let normal: f32 = (0..3).map(|_| rng.random_range(-1.0..1.0)).sum();
            *shade = (f32::from(*shade) + noise * normal).round() as u8;
        }
        image
    }
}

/// The mean of the usable captures, each turned to the first, and the default threshold for it.
fn enrol(captures: &[Option<Probe>]) -> Option<(Features, f32)> {
    let usable: Vec<_> = captures.iter().flatten().collect();
    let anchor = usable.first()?.primary();
    let aligned = usable.iter().map(|probe| probe.closest(anchor).expect("one dimension").0);
    let rate = FalseMatchRate::new(1e-7).expect("a fraction");
    let threshold = IrisExtractor::default().operating_point(rate, usable.len()).threshold;
    Some((Features::mean(aligned).expect("a direction"), threshold.get()))
}

/// Probes every template, asserts that no stranger is near to passing, and returns the share of
/// the owners' probes that pass. A refusal is a miss.
fn trial(
    label: &str,
    enrolment: &[Vec<Option<Probe>>],
    count: usize,
    probes: &[Vec<Option<Probe>>],
) -> f64 {
    let templates: Vec<_> = enrolment.iter().map(|captures| enrol(&captures[..count])).collect();
    let (mut owners, mut strangers) = (Vec::new(), Vec::new());
    for (eye, captures) in probes.iter().enumerate() {
        for probe in captures[ENROLMENT..].iter().flatten() {
            for (owner, template) in templates.iter().enumerate() {
                let Some((template, threshold)) = template else { continue };
                let cosine = probe.closest(template).expect("one dimension").1.get();
                if owner == eye { &mut owners } else { &mut strangers }.push((cosine, *threshold));
            }
        }
    }
    let passes = |scores: &[(f32, f32)]| -> f64 {
        let shortfalls = scores.iter().map(|(cosine, threshold)| f64::from(threshold - cosine));
        shortfalls.map(|gap| libm::erfc(gap / DECODER_SPREAD / 2_f64.sqrt()) / 2.0).sum()
    };
    let attempts: usize = probes.iter().map(|captures| captures.len() - ENROLMENT).sum();
    let lowest = owners.iter().map(|score| score.0).fold(f32::NAN, f32::min);
    let highest = strangers.iter().map(|score| score.0).fold(f32::NAN, f32::max);
    println!(
        "{label}, {count} to enrol: {:.1} of {attempts} pass, {} compared, lowest {lowest:.3}; \
         {} strangers, highest {highest:.3}, expected passes {:.0e}",
        passes(&owners),
        owners.len(),
        strangers.len(),
        passes(&strangers),
    );
    assert!(passes(&strangers) < 0.01, "{label}");
    passes(&owners) / attempts as f64
}

#[test]
#[ignore = "needs the benchmark data"]
fn owners_pass_and_strangers_do_not() {
    for people in [People::Tuning, People::HeldOut] {
        let captures = GOOD.captures(people);
        assert!(trial(&format!("{people:?}"), &captures, 3, &captures) >= 0.98);
        assert!(trial(&format!("{people:?}"), &captures, 1, &captures) >= 0.95);
    }
}

/// Uses each camera for enrolment, for probes and for both; `least` of the owners must pass.
fn assert_threshold_holds(cameras: &[(Camera, f64)]) {
    let good = GOOD.captures(People::HeldOut);
    for &(camera, least) in cameras {
        let poor = camera.captures(People::HeldOut);
        assert!(trial(&format!("{camera:?} enrols"), &poor, 3, &good) >= least);
        assert!(trial(&format!("{camera:?} probes"), &good, 3, &poor) >= least);
        assert!(trial(&format!("{camera:?} does both"), &poor, 3, &poor) >= least);
        trial(&format!("{camera:?} does both"), &poor, 1, &poor);
    }
}

#[test]
#[ignore = "needs the benchmark data"]
fn the_threshold_holds_for_a_small_or_noisy_camera() {
    assert_threshold_holds(&[
        (Camera(0.5, 0.0, 0.0), 0.95),
        (Camera(1.0, 0.0, 15.0), 0.95),
        (Camera(0.5, 1.0, 6.0), 0.85),
    ]);
}

#[test]
#[ignore = "needs the benchmark data"]
fn the_threshold_holds_for_a_blurred_camera() {
    assert_threshold_holds(&[
        (Camera(1.0, 2.0, 0.0), 0.7),
        (Camera(1.0, 2.7, 0.0), 0.0),
        (Camera(0.5, 1.5, 2.0), 0.0),
    ]);
}

#[test]
#[ignore = "needs the benchmark data"]
fn size_and_framing_do_not_matter() {
    let eyes = eyes(People::HeldOut);
    // The scale, and the frame's size and shade, and how many eyes may be missed. A white frame's
    // edge can be taken for the limbus.
    for (scale, [width, height], shade, misses) in [
        (0.45, [320, 240], 128, 3),
        (1.0, [640, 480], 0, 3),
        (1.4, [640, 480], 255, 8),
        (3.2, [1600, 1200], 40, 3),
    ] {
        let recognised = eyes.iter().filter(|eye| {
            let captures = entries(eye);
            let Some((template, threshold)) = enrol(&[extract(open(&captures[2]))]) else {
                return false;
            };
            let image =
                Camera(scale, 0.0, 0.0).film(open(&captures[3]), &mut StdRng::seed_from_u64(1));
            let mut frame = GrayImage::from_pixel(width, height, Luma([shade]));
            imageops::replace(&mut frame, &image, (width - image.width() - 9).into(), 21);
            extract(frame)
                .is_some_and(|probe| probe.closest(&template).unwrap().1.get() > threshold)
        });
        let recognised = recognised.count();
        println!("scale {scale} in {width} by {height}: {recognised} of {}", eyes.len());
        assert!(recognised + misses >= eyes.len());
    }
}

#[test]
#[ignore = "needs the benchmark data"]
fn faces_and_fingers_are_refused() {
    let sets = [
        "face/orl",
        "face/yaleb",
        "face/lfw",
        "fingerprint/uareu",
        "fingerprint/fvc2002-db1",
        "vein/mmcbnu",
    ];
    for set in sets {
        let paths: Vec<_> = subjects(set).iter().flat_map(|subject| entries(subject)).collect();
        let accepted: Vec<_> = paths.iter().filter(|path| extract(open(path)).is_some()).collect();
        println!("{set}: {} of {} accepted", accepted.len(), paths.len());
        assert!(accepted.is_empty(), "{accepted:?}");
    }
}
