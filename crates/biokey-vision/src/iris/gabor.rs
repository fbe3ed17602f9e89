//! Gabor responses of the rubber sheet, read out at each rotation.

use std::f32::consts::TAU;
use std::sync::LazyLock;

use biokey_core::{Features, Probe, ValueError};

use super::plane::Plane;
use super::sheet::{ANGLES, Sheet, across_rings, along_rings};

/// The sheet is turned by up to this many columns each way.
const TURNS: isize = 16;
pub(super) const ALTERNATIVES: usize = 2 * TURNS as usize + 1;

/// Responses are taken on every second ring, short of the limbus, where little is stable.
const ROWS: usize = 14;
/// The weight of the outermost row; the innermost has 1.
const OUTER_WEIGHT: f32 = 0.7;
/// A response well above this share of its filter's mean amplitude keeps only its phase.
const FAINT: f32 = 0.3;

/// One scale of the filter bank. Its filters are complex along the angle, so they pass nothing
/// that is the same all round the pupil, as its border and the limbus are.
struct Band {
    /// Periods in a full turn.
    cycles: f32,
    /// Columns between two responses that are kept.
    stride: usize,
    weight: f32,
}

const BANDS: [Band; 3] = [
    Band { cycles: 13.0, stride: 8, weight: 1.0 },
    Band { cycles: 24.0, stride: 8, weight: 1.0 },
    Band { cycles: 44.0, stride: 4, weight: 0.9 },
];
/// The envelope's standard deviation along the angle, in periods.
const ENVELOPE: f32 = 0.33;

/// Across the rings, each band has an even filter and an odd one; these are their taps.
const PROFILES: [[f32; 6]; 2] =
    [[0.0, 0.03, 0.47, 0.47, 0.03, 0.0], [-0.11, -0.49, -0.44, 0.44, 0.49, 0.11]];

/// The real and imaginary taps of each band.
static TAPS: LazyLock<[[Vec<f32>; 2]; BANDS.len()]> = LazyLock::new(|| BANDS.map(taps));

fn taps(band: Band) -> [Vec<f32>; 2] {
    let period = ANGLES as f32 / band.cycles;
    let reach = (3.0 * ENVELOPE * period).ceil() as i32;
    let offsets = || (-reach..=reach).map(|offset| offset as f32 / period);
    let envelope = |x: f32| (-0.5 * (x / ENVELOPE).powi(2)).exp();
    let area: f32 = offsets().map(envelope).sum();
    let bias = offsets().map(|x| envelope(x) * (TAU * x).cos()).sum::<f32>() / area;
    [
        offsets().map(|x| envelope(x) * ((TAU * x).cos() - bias) / area).collect(),
        offsets().map(|x| envelope(x) * (TAU * x).sin() / area).collect(),
    ]
}

/// What every filter answers at every angle.
pub(super) struct Responses {
    channels: Vec<Channel>,
    /// The share of the rows that is not masked.
    pub(super) visible: f32,
}

/// The real and imaginary responses of one filter.
struct Channel {
    parts: [Plane; 2],
    stride: usize,
}

impl Channel {
    /// Between responses that lie `lag` places apart in reading order.
    fn squared_correlation(&self, lag: usize) -> f32 {
        let [real, imaginary] = self.parts.each_ref().map(|part| &part.values[..]);
        let dot = |a: &[f32], b: &[f32], lag: usize| -> f32 {
            a.iter().zip(&b[lag..]).step_by(self.stride).map(|(a, b)| a * b).sum()
        };
        let in_phase = |lag| dot(real, real, lag) + dot(imaginary, imaginary, lag);
        let quadrature = dot(real, imaginary, lag) - dot(imaginary, real, lag);
        (in_phase(lag).hypot(quadrature) / in_phase(0)).powi(2)
    }
}

impl Responses {
    pub(super) fn new(sheet: &Sheet) -> Self {
        let centres = || (0..ROWS).map(|row| 2 * row + 2);
        let mut weights = across_rings(&sheet.visible, &PROFILES[0], centres());
        let visible = weights.values.iter().sum::<f32>() / (ROWS * ANGLES) as f32;
        for row in 0..ROWS {
            let weight = 1.0 - (1.0 - OUTER_WEIGHT) * row as f32 / (ROWS - 1) as f32;
            weights.row_mut(row).iter_mut().for_each(|value| *value *= weight);
        }
        let mut channels = Vec::new();
        for profile in PROFILES {
            let rows = across_rings(&sheet.texture, &profile, centres());
            for (band, taps) in BANDS.iter().zip(&*TAPS) {
                let mut parts = taps.each_ref().map(|taps| along_rings(&rows, taps));
                level_out(&mut parts, &weights, band.weight * (band.stride as f32).sqrt());
                channels.push(Channel { parts, stride: band.stride });
            }
        }
        Self { channels, visible }
    }

    /// How much each response repeats its neighbours: the mean squared correlation with the next
    /// row, plus that with the next kept column. Blur and a lack of pixels raise it.
    pub(super) fn redundancy(&self) -> f32 {
        let each = self.channels.iter().map(|channel| {
            channel.squared_correlation(ANGLES) + channel.squared_correlation(channel.stride)
        });
        each.sum::<f32>() / self.channels.len() as f32
    }

    /// The upright reading, then ever larger turns each way.
    pub(super) fn probe(&self) -> Result<Probe, ValueError> {
        let turns = std::iter::once(0).chain((1..=TURNS).flat_map(|turn| [turn, -turn]));
        Probe::new(turns.map(|turn| self.turned(turn)).collect::<Result<_, _>>()?)
    }

    fn turned(&self, turn: isize) -> Result<Features, ValueError> {
        // Growing would leave copies behind that nothing wipes.
        let dimension =
            self.channels.iter().map(|channel| 2 * ROWS * ANGLES / channel.stride).sum();
        let mut values = Vec::with_capacity(dimension);
        for Channel { parts, stride } in &self.channels {
            for row in parts.iter().flat_map(|part| part.values.as_chunks::<ANGLES>().0) {
                let columns =
                    (0..ANGLES / stride).map(|index| (index * stride).wrapping_add_signed(turn));
                values.extend(columns.map(|column| row[column % ANGLES]));
            }
        }
        Features::new(values)
    }
}

/// Gives all but faint responses one amplitude, so that a few crypts or lashes cannot dominate.
fn level_out([real, imaginary]: &mut [Plane; 2], weights: &Plane, gain: f32) {
    let responses = real.values.iter().zip(imaginary.values.iter()).zip(weights.values.iter());
    let total: f32 = responses.map(|((a, b), weight)| weight * (a * a + b * b).sqrt()).sum();
    let faint = FAINT * total / weights.values.iter().sum::<f32>();
    let responses = real.values.iter_mut().zip(imaginary.values.iter_mut());
    for ((a, b), weight) in responses.zip(weights.values.iter()) {
        let scale = gain * weight / (*a * *a + *b * *b + faint * faint).sqrt();
        (*a, *b) = (*a * scale, *b * scale);
    }
}
