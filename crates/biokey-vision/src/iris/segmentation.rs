//! Decides which pair of circles is the iris, and fits its borders.

use std::ops::Range;

use super::IrisError;
use super::border::{Border, Circle, DIRECTIONS, EdgeKind, EdgeMap, RAYS};
use super::discs::dark_discs;
use super::lids::Lids;
use super::plane::{Pyramid, quantile};

/// The least radius of an iris, in pixels. People are asked for a little more.
const LEAST_RADIUS: f32 = 32.0;
/// The limbus's log radius less the pupil's: the pupil spans from 15% to 75% of the iris.
const RING: [f32; 2] = [0.28, 1.9];

/// The sines of the rays that lids seldom cross: to the sides, and a little below.
const SIDES: Range<f32> = -0.4..0.75;
/// The least step from a pupil to its iris, as a share of the image's range.
const LEAST_CONTRAST: f32 = 0.02;
/// A candidate with this score ends the search.
const CLEAR_SCORE: f32 = 1.7;

const ROUGH_PUPIL: EdgeKind = EdgeKind { step: 0.04, width: 2, contrast: 0.1 };
const ROUGH_LIMBUS: EdgeKind = EdgeKind { step: 0.025, width: 3, contrast: 0.05 };
const FINE_LIMBUS: EdgeKind = EdgeKind { step: 0.0125, width: 7, contrast: 0.15 };

/// Where the iris is.
pub(super) struct Segmentation {
    pub(super) pupil: Border,
    pub(super) limbus: Border,
    pub(super) lids: Lids,
    /// The brightness of the pupil.
    pub(super) black: f32,
}

impl Segmentation {
    pub(super) fn find(pyramid: &Pyramid) -> Result<Self, IrisError> {
        // The search among the smallest discs costs three times as much as all the others.
        let eye = Candidate::best(pyramid, 2)
            .filter(|eye| eye.score >= CLEAR_SCORE)
            .or_else(|| Candidate::best(pyramid, 1))
            .ok_or(IrisError::NoIris)?;
        if eye.limbus.radius < LEAST_RADIUS {
            return Err(IrisError::TooSmall);
        }
        Ok(eye.refine(pyramid))
    }
}

/// A dark disc within a ring that is darker than its surroundings.
struct Candidate {
    pupil: Pupil,
    limbus: Circle,
    /// About 2 for a clear eye, and seldom above 1 for anything else.
    score: f32,
}

impl Candidate {
    /// The likeliest eye around the discs of the pyramid's levels from `finest` on.
    fn best(pyramid: &Pyramid, finest: usize) -> Option<Self> {
        let discs = dark_discs(pyramid.levels().skip(finest));
        // In visible light the limbus is the plainer circle, so the best discs are tried as both.
        let inner = discs.iter().take(3).map(|&disc| pupil_within(pyramid, disc));
        (discs.iter().copied().chain(inner))
            .filter_map(|disc| Self::around(pyramid, disc))
            .filter(Self::is_plausible)
            .max_by(|a, b| a.score.total_cmp(&b.score))
    }

    /// A shadow of few pixels is often round by chance, so a small eye needs a higher score.
    fn is_plausible(&self) -> bool {
        self.score >= 1.15 + 0.25 * ((60.0 - self.limbus.radius) / 20.0).clamp(0.0, 1.0)
    }

    fn around(pyramid: &Pyramid, disc: Circle) -> Option<Self> {
        let pupil = Pupil::near(pyramid, disc)?;
        let best = Self::within(pyramid, pupil, RING)?;
        // A frame or the rim of glasses can outshine the limbus. The limbus then lies inside it.
        let inside = (best.limbus.radius / pupil.circle.radius).ln() - 0.25;
        let rival = (inside > 0.7).then(|| Self::within(pyramid, pupil, [0.5, inside])).flatten();
        Some(rival.filter(|rival| rival.score > best.score - 0.05).unwrap_or(best))
    }

    /// Looks for the limbus over a `span` of log radii beyond the pupil.
    fn within(pyramid: &Pyramid, pupil: Pupil, span: [f32; 2]) -> Option<Self> {
        let level = pyramid.with_pitch(pupil.circle.radius / 10.0);
        let (edge, limbus) = EdgeMap::new(level, pupil.circle, span, ROUGH_LIMBUS, &sideways())
            .best_circle(0.15, 0.06);

        let ring = |share: f32| {
            side_rays().map(move |unit| {
                let (inner, outer) = (pupil.circle.point(unit), limbus.point(unit));
                level.sample([0, 1].map(|axis| inner[axis] + share * (outer[axis] - inner[axis])))
            })
        };
        let [dark, iris, light] =
            [0.25, 0.5, 0.75].map(|q| quantile([0.3, 0.5, 0.7].into_iter().flat_map(ring), q));
        // A blurred pupil's own edge can pass for a limbus around a smaller disc.
        let is_own_edge = pupil.contrast < 0.4 * (iris - pupil.black);
        if edge < 0.2 || iris - pupil.black < LEAST_CONTRAST || is_own_edge {
            return None;
        }
        // An iris is even, next to the step from the pupil to the sclera.
        let sclera = quantile(ring(1.2), 0.75).max(iris);
        let unevenness = ((light - dark) / (sclera - pupil.black)).min(1.0);
        Some(Self { score: pupil.score + edge - unevenness, pupil, limbus })
    }

    fn refine(&self, pyramid: &Pyramid) -> Segmentation {
        let Pupil { circle: pupil, black, contrast, .. } = self.pupil;
        let lids = Lids::find(pyramid, pupil, self.limbus);
        let uncovered = |circle: Circle| {
            DIRECTIONS.map(|unit| (lids.clearance(circle.point(unit)) / 0.1).clamp(0.02, 1.0))
        };

        let level = pyramid.with_pitch(pupil.radius / 25.0);
        let kind = EdgeKind { step: 0.015, width: 3, contrast };
        let pupil = EdgeMap::new(level, pupil, [-0.25, 0.25], kind, &uncovered(pupil))
            .best_border([0.0, 0.0, 8.0, 60.0, 100.0]);

        // Lids leave little evidence of the limbus's height, so it leans towards the pupil's.
        let mut limbus = self.limbus;
        limbus.centre[1] += 0.5 * (self.pupil.circle.centre[1] - limbus.centre[1]);
        let level = pyramid.with_pitch(limbus.radius / 35.0);
        let limbus = EdgeMap::new(level, limbus, [-0.2, 0.2], FINE_LIMBUS, &uncovered(limbus))
            .best_border([0.0, 5.0, 15.0, 100.0, 1000.0]);
        Segmentation { pupil, limbus, lids, black }
    }
}

/// A round, dark and even disc.
#[derive(Clone, Copy)]
struct Pupil {
    circle: Circle,
    score: f32,
    black: f32,
    /// How much brighter its surroundings are.
    contrast: f32,
}

impl Pupil {
    fn near(pyramid: &Pyramid, disc: Circle) -> Option<Self> {
        let level = pyramid.with_pitch(disc.radius / 12.0);
        // The upper lid may cut off the top.
        let weights = DIRECTIONS.map(|[_, down]| if down < -0.5 { 0.4 } else { 1.0 });
        let (edge, circle) =
            EdgeMap::new(level, disc, [-0.4, 0.4], ROUGH_PUPIL, &weights).best_circle(0.25, 0.0);
        let brightness = |radii: [f32; 3], fraction| {
            let offsets = DIRECTIONS.iter().flat_map(|unit| radii.map(|r| unit.map(|u| u * r)));
            quantile(offsets.map(|offset| level.sample(circle.point(offset))), fraction)
        };
        // Glare may fill more than half of the pupil.
        let [darkest, black, lightest] = [0.05, 0.2, 0.35].map(|q| brightness([0.3, 0.7, 0.87], q));
        let contrast = brightness([1.15, 1.2, 1.25], 0.6) - black;
        let unevenness = 1.5 * (lightest - darkest) / contrast;
        if edge < 0.15 || contrast < LEAST_CONTRAST || unevenness > 0.5 {
            return None;
        }
        // Only on a true circle does a narrow filter see the whole contrast on every ray.
        let kind = EdgeKind { step: 0.02, width: 2, contrast };
        let level = pyramid.with_pitch(circle.radius / 20.0);
        let (roundness, circle) =
            EdgeMap::new(level, circle, [-0.12, 0.12], kind, &sideways()).best_circle(0.08, 0.0);
        Some(Self { circle, score: edge + 2.0 * roundness - unevenness - black, black, contrast })
    }
}

/// The likeliest pupil, if `limbus` is one.
fn pupil_within(pyramid: &Pyramid, limbus: Circle) -> Circle {
    let level = pyramid.with_pitch(limbus.radius / 30.0);
    EdgeMap::new(level, limbus, [-RING[1], -0.4], ROUGH_PUPIL, &[1.0; RAYS]).best_circle(0.5, 0.0).1
}

/// Weights for the rays, by how seldom a lid crosses them.
fn sideways() -> [f32; RAYS] {
    DIRECTIONS.map(|[_, down]| match down {
        _ if SIDES.contains(&down) => 1.0,
        -0.7..0.9 => 0.4,
        _ => 0.0,
    })
}

fn side_rays() -> impl Iterator<Item = [f32; 2]> {
    DIRECTIONS.iter().copied().filter(|[_, down]| SIDES.contains(down))
}
