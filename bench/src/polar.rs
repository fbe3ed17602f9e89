//! List decoding on a Gaussian channel, so noisy that a fifth to two fifths of the frames fail.
//!
//! Both decoders get the same code and frames, and a frame counts if its message is in the list.
//! The peer is timed with the shortest list that loses no more frames than ours, give or take one
//! in a hundred. The counts go to stderr.

use biokey_ecc::{Bits, Code, Polar};
use comnum_fec::polar::PolarCode;
use rand::{RngExt, SeedableRng, rngs::StdRng};

use crate::{Report, time};

const FRAMES: usize = 300;

pub fn run(report: &mut Report) {
    for (n, k, sigma) in [(1024, 512, 0.90), (2048, 128, 3.0), (2048, 448, 1.55)] {
        let case = format!("polar-{n}-{k}-list8");
        if !report.wants(&case) {
            continue;
        }
        let code = Polar::new(n, k).unwrap();
        let rng = &mut StdRng::seed_from_u64(0);
        let frames: Vec<_> = (0..FRAMES).map(|_| send(&code, sigma, rng)).collect();
        let lost = frames.iter().filter(|(m, llr)| !code.decode(llr).unwrap().contains(m)).count();

        // A message bit's input is the last position that it changes.
        let input = |i| {
            let row = code.encode(&Bits::from_fn(k, |j| j == i)).unwrap();
            (0..n).rfind(|&j| row.get(j) == Some(true)).unwrap()
        };
        let inputs: Vec<usize> = (0..k).map(input).collect();
        let widened: Vec<(Vec<u8>, Vec<f64>)> = frames
            .iter()
            .map(|(m, llr)| {
                (m.iter().map(u8::from).collect(), llr.iter().map(|&v| v.into()).collect())
            })
            .collect();
        let peer = [4, 6, 8, 9, 10, 12, 16, 32].into_iter().find_map(|list| {
            let peer = PolarCode::with_positions(n, &inputs, &[]).unwrap().with_list(list).unwrap();
            let fails =
                widened.iter().filter(|(m, llr)| !peer.decode_list(llr).unwrap().contains(m));
            let peer_lost = fails.count();
            (peer_lost <= lost + FRAMES / 100).then_some((peer, peer_lost))
        });
        let (peer, peer_lost) = peer.expect("some list size matches our error rate");
        eprintln!("{case}: of {FRAMES} frames we lose {lost} and the peer {peer_lost}");

        let ours = time(&frames[..16], |(_, llr)| code.decode(llr));
        let theirs = time(&widened[..16], |(_, llr)| peer.decode_list(llr));
        report.add(&case, ours, &format!("comnum-fec, list {}", peer.list()), theirs);
    }
}

fn send(code: &Polar, sigma: f32, rng: &mut StdRng) -> (Bits, Vec<f32>) {
    let message = Bits::random(code.dimension(), rng);
    let ratio = |sign: &f32| {
        let (radius, angle): (f32, f32) = rng.random();
        let noise = (-2.0 * (1.0 - radius).ln()).sqrt() * (std::f32::consts::TAU * angle).cos();
        2.0 * (sign + sigma * noise) / (sigma * sigma)
    };
    let ratios = code.encode(&message).unwrap().to_signs().iter().map(ratio).collect();
    (message, ratios)
}
