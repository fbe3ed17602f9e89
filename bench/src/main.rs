//! Times biokey beside its peers. Start it with `bench/run`.
//!
//! A family of cases is a module with a `run` function, a line in `main` and a cargo feature.

#[cfg(feature = "bch")]
mod bch;
#[cfg(feature = "goppa")]
mod goppa;
#[cfg(any(feature = "bch", feature = "goppa"))]
mod noise;
#[cfg(feature = "polar")]
mod polar;

use std::{
    hint::black_box,
    process::ExitCode,
    time::{Duration, Instant},
};

fn main() -> ExitCode {
    let (flags, filters): (Vec<_>, Vec<_>) = std::env::args().skip(1).partition(|a| a == "--json");
    let mut report =
        Report { filter: filters.last().cloned().unwrap_or_default(), rows: Vec::new() };

    #[cfg(feature = "bch")]
    bch::run(&mut report);
    #[cfg(feature = "goppa")]
    goppa::run(&mut report);
    #[cfg(feature = "polar")]
    polar::run(&mut report);

    if report.rows.is_empty() {
        eprintln!("no case has `{}` in its name; run without a filter to see them", report.filter);
        return ExitCode::from(2);
    }
    report.print(!flags.is_empty());
    ExitCode::SUCCESS
}

struct Report {
    filter: String,
    rows: Vec<(String, f64, String, f64)>,
}

impl Report {
    fn wants(&self, case: &str) -> bool {
        case.contains(&self.filter)
    }

    fn add(&mut self, case: &str, ours_us: f64, peer: &str, peer_us: f64) {
        self.rows.push((case.into(), ours_us, peer.into(), peer_us));
    }

    fn print(&self, json: bool) {
        if json {
            let rows = self.rows.iter().map(|(case, ours, peer, theirs)| {
                format!(r#"{{"case":{case:?},"ours_us":{ours:.3},"peer":{peer:?},"peer_us":{theirs:.3}}}"#)
            });
            return println!("[{}]", rows.collect::<Vec<_>>().join(",\n "));
        }
        println!("{:24} {:>10}  {:28} {:>10}", "case", "ours_us", "peer", "peer_us");
        for (case, ours, peer, theirs) in &self.rows {
            println!("{case:24} {ours:10.2}  {peer:28} {theirs:10.2}");
        }
    }
}

/// Microseconds for one call: the mean over `inputs`, in the quickest of many passes.
fn time<I, O>(inputs: &[I], mut call: impl FnMut(&I) -> O) -> f64 {
    let (start, mut least, mut passes) = (Instant::now(), Duration::MAX, 0);
    while passes < 5 || start.elapsed() < Duration::from_millis(400) {
        let pass = Instant::now();
        inputs.iter().for_each(|input| drop(black_box(call(black_box(input)))));
        least = least.min(pass.elapsed());
        passes += 1;
    }
    least.as_secs_f64() * 1e6 / inputs.len() as f64
}
