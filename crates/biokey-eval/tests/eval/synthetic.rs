use biokey_eval::{Direction, Outcome, Trials};

/// The generator of `reference.py`.
pub(crate) struct Noise(pub(crate) u64);

impl Noise {
    pub(crate) fn uniform(&mut self) -> f64 {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 32) as f64 / 2f64.powi(32)
    }

    pub(crate) fn normal(&mut self) -> f64 {
        (0..12).map(|_| self.uniform()).sum::<f64>() - 6.0
    }
}

/// Four enrolled subjects, one who failed to enrol and a stranger, with two probes each.
pub(crate) fn trials(names: [&str; 6], direction: Direction) -> Trials {
    let mut trials = Trials::new(direction);
    let mut noise = Noise(5);
    for (r, reference) in names[..5].iter().enumerate() {
        for (p, subject) in names.iter().enumerate() {
            for capture in ["2.png", "3.png"] {
                let score = 0.1 * noise.normal() + if r == p { 0.8 } else { 0.0 };
                let outcome = match (r, p, capture) {
                    (4, 4, _) => Outcome::FailedToEnroll,
                    (4, _, _) => continue,
                    (_, 0, "3.png") => Outcome::FailedToAcquire,
                    _ if direction == Direction::Distance => Outcome::compared(1.0 - score, r == p),
                    _ => Outcome::compared(score, r == p || (r, p, capture) == (1, 5, "2.png")),
                };
                trials.push((reference, "1.png"), (subject, capture), outcome);
            }
        }
    }
    trials
}

#[track_caller]
pub(crate) fn assert_close(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "found {found}, expected {expected}");
}
