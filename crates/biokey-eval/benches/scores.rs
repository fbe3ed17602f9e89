//! Times each step on ten million synthetic scores: `cargo bench -p biokey-eval`.
#![allow(clippy::print_stdout)]

use std::{error::Error, time::Instant};

use biokey_eval::{Direction, Outcome, Report, ScoreFile, Summary, Trials};
use rand_chacha::ChaCha8Rng;
use rand_core::{Rng, SeedableRng};

fn timed<T>(step: &str, work: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = work();
    println!("{step:<28}{:.2} s", start.elapsed().as_secs_f64());
    result
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    let names: Vec<_> = (0..1000).map(|number| format!("s{number}")).collect();
    let mut trials = Trials::new(Direction::Similarity);
    for reference in &names {
        for (subject, capture) in names.iter().flat_map(|s| names[..10].iter().map(move |c| (s, c)))
        {
            let noise: f64 = (0..4).map(|_| f64::from(rng.next_u32()) / 2f64.powi(34)).sum();
            let score = noise + if reference == subject { 0.6 } else { 0.0 };
            trials.push(
                (reference, "first"),
                (subject, capture),
                Outcome::compared(score, score > 0.9),
            );
        }
    }
    timed("sort, EER and AUC", || trials.scores().map(|scores| (scores.eer(), scores.auc())))?;
    let summary = timed("summary, with intervals", || Summary::new(&trials))?;
    timed("report page", || Report::new("", &summary, &trials).map(|page| page.to_string()))?;
    let mut csv = Vec::new();
    timed("write CSV", || trials.write_csv(&mut csv))?;
    timed("read CSV", || ScoreFile::read(&*csv, None))?;
    Ok(())
}
