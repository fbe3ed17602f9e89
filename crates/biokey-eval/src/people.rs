use std::collections::HashMap;

use rand_chacha::ChaCha8Rng;
use rand_core::{Rng, SeedableRng};

use crate::Error;

/// Deals subjects into `folds` parts with no person in two of them, and returns each part's
/// indices in order. The parts' numbers of people differ by one at most.
///
/// Subjects whose names share the text before the first `_`, such as `012_left` and `012_right`,
/// are one person's. Where all of them do, as `subject_1` and `subject_2`, each is a person.
pub fn person_folds(
    subjects: &[impl AsRef<str>],
    folds: usize,
    seed: u64,
) -> Result<Vec<Vec<usize>>, Error> {
    let (people, count) = number_people(subjects.iter().map(AsRef::as_ref));
    if folds == 0 || count < folds {
        return Err(Error::TooFewPeople { people: count, parts: folds });
    }
    let places = shuffled(0..count, seed, 0);
    let mut parts = vec![Vec::new(); folds];
    for (subject, &person) in people.iter().enumerate() {
        parts[places[person as usize] % folds].push(subject);
    }
    Ok(parts)
}

/// Two halves with no person in both, as [`person_folds`] deals them.
pub fn split_people(subjects: &[impl AsRef<str>], seed: u64) -> Result<[Vec<usize>; 2], Error> {
    let mut halves = person_folds(subjects, 2, seed)?;
    Ok([halves.swap_remove(0), halves.swap_remove(0)])
}

/// Each subject's person, numbered from zero, and the number of people.
pub(crate) fn number_people<'a>(
    subjects: impl Iterator<Item = &'a str> + Clone,
) -> (Vec<u32>, usize) {
    let by_prefix = number(subjects.clone().map(|name| name.split('_').next().unwrap_or(name)));
    if by_prefix.1 > 1 { by_prefix } else { number(subjects) }
}

/// Numbers names in the order of their first appearance, and counts them.
pub(crate) fn number<'a>(names: impl Iterator<Item = &'a str>) -> (Vec<u32>, usize) {
    let mut known = HashMap::new();
    let numbers = names.map(|name| {
        let next = known.len() as u32;
        *known.entry(name).or_insert(next)
    });
    (numbers.collect(), known.len())
}

/// Sorts by ChaCha output, so that a seed keeps its meaning on every platform and in every release.
pub(crate) fn shuffled(items: impl Iterator<Item = usize>, seed: u64, stream: u64) -> Vec<usize> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    rng.set_stream(stream);
    let mut keyed: Vec<_> = items.map(|item| (rng.next_u64(), item)).collect();
    keyed.sort_unstable();
    keyed.into_iter().map(|(_, item)| item).collect()
}
