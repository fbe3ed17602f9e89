//! The command, run as people run it. One program for all modules, since each is slow to link.

mod calibrate;
mod crypt;
mod enrolment;
mod eval;
mod files;
mod liveness;
mod photos;
mod rates;
mod recovery;
mod sandbox;

#[test]
fn output_matches_the_snapshots() {
    trycmd::TestCases::new().case("tests/snapshots/*.trycmd");
}
