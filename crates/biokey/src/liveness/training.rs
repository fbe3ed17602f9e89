use biokey_eval::{LayerSearch, person_folds};
use image::DynamicImage;
use rayon::prelude::*;
use zeroize::Zeroizing;

use super::{
    Classifier, Example, LivenessError, Model, ModelError, Presentation, Refusal, Source,
    Validation, source,
};
use crate::backbone::{Backbone, Engine, Weights};

/// The most captures of each class whose features are held at every layer.
const SEARCHED: usize = 256;
const FOLDS: usize = 5;

/// The outcome of [`train`].
#[derive(Debug)]
#[non_exhaustive]
pub struct Training {
    /// Trained on every capture, at the best layer.
    pub model: Model,
    /// The cross-validation at that layer. It flatters: the layer was chosen on the same people.
    pub validation: Validation,
    /// Every layer's [merit](Validation::merit).
    pub search: LayerSearch,
    /// The index of each presentation that was left out, with the reason.
    pub refused: Vec<(usize, Refusal)>,
}

/// A presentation's index, and its features at some layers.
type Read = (usize, Vec<Zeroizing<Vec<f32>>>);

/// Finds the best layer by cross-validation between people, and trains on it.
///
/// The search takes an even sample of at most 512 captures. Of the others only the best layer is
/// computed, and about a kilobyte kept. `load` is called once for each, from several threads.
/// Fails if cross-validation is near chance.
pub fn train<C: Sync>(
    source: &Source,
    weights: &Weights,
    engine: Engine,
    presentations: &[Presentation<C>],
    load: impl Fn(&C) -> Result<DynamicImage, Refusal> + Sync,
) -> Result<Training, LivenessError> {
    let folds = folds(presentations).ok_or(ModelError::OneClass)?;
    let mut refused = Vec::new();
    let mut read = |backbone: Backbone, indices: &[usize]| {
        let each = |&i: &usize| match source.load(&presentations[i].capture, &load) {
            Ok(frame) => source::features(&backbone, &frame).map(|features| Ok((i, features))),
            Err(refusal) => Ok(Err((i, refusal))),
        };
        let all: Vec<_> = indices.par_iter().map(each).collect::<Result<_, _>>()?;
        let good = all.into_iter().filter_map(|read| read.map_err(|r| refused.push(r)).ok());
        Ok::<Vec<Read>, LivenessError>(good.collect())
    };
    let validate = |set: &[Read], layer| {
        let folds = Vec::from_iter(set.iter().map(|(i, _)| folds[*i]));
        Validation::run(&examples(presentations, set, layer), &folds)
    };

    let (sample, rest) = sample(presentations);
    let mut set = read(Backbone::all_layers(weights, engine)?, &sample)?;
    let layers = Vec::from_iter(0..weights.layers().len());
    let search = LayerSearch::run(&layers, |&layer| validate(&set, layer).map(|v| v.merit))?;
    let (layer, _) = search.best().ok_or(ModelError::Features)?;
    validate(&set, layer)?.check_above_chance()?;

    set.iter_mut().for_each(|(_, features)| *features = vec![features.swap_remove(layer)]);
    set.extend(read(Backbone::new(weights, engine, &[layer])?, &rest)?);
    set.sort_unstable_by_key(|(i, _)| *i);
    let validation = validate(&set, 0)?;
    validation.check_above_chance()?;
    let classifier = Classifier::fit(&examples(presentations, &set, 0))?;
    let model = Model::new(source.origin(weights, layer), classifier)?;
    refused.sort_unstable_by_key(|(i, _)| *i);
    Ok(Training { model, validation, search, refused })
}

fn examples<'a, C>(all: &[Presentation<C>], set: &'a [Read], layer: usize) -> Vec<Example<'a>> {
    set.iter().map(|(i, layers)| Example { features: &layers[layer], live: all[*i].live }).collect()
}

/// Each presentation's fold, such that either class lies in at least two.
fn folds<C>(presentations: &[Presentation<C>]) -> Option<Vec<usize>> {
    let subjects = Vec::from_iter(presentations.iter().map(|p| &p.subject));
    let deal = |seed| (2..=FOLDS).rev().find_map(|count| person_folds(&subjects, count, seed).ok());
    let spread = |parts: &Vec<Vec<usize>>, live| {
        parts.iter().filter(|part| part.iter().any(|&i| presentations[i].live == live)).count() > 1
    };
    // If only two people have fakes, one deal in five puts them together.
    let parts =
        (0..32).filter_map(deal).find(|parts| spread(parts, true) && spread(parts, false))?;
    let mut folds = vec![0; presentations.len()];
    for (fold, part) in parts.iter().enumerate() {
        part.iter().for_each(|&i| folds[i] = fold);
    }
    Some(folds)
}

/// The indices for the search, evenly spaced within each class, and all others.
fn sample<C>(presentations: &[Presentation<C>]) -> (Vec<usize>, Vec<usize>) {
    let mut chosen = vec![false; presentations.len()];
    for live in [true, false] {
        let class = Vec::from_iter((0..chosen.len()).filter(|&i| presentations[i].live == live));
        let count = class.len().min(SEARCHED);
        (0..count).for_each(|k| chosen[class[k * class.len() / count]] = true);
    }
    (0..chosen.len()).partition(|&i| chosen[i])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn presentation(subject: String, live: bool) -> Presentation<()> {
        Presentation { capture: (), subject, live }
    }

    #[test]
    fn a_person_lies_in_one_fold_and_either_class_in_two() {
        for other in 1..30 {
            let live = (0..60).map(|i| presentation(format!("{}_{}", i / 2, i % 2), true));
            let fakes = [0, other].map(|person| presentation(format!("{person}_0"), false));
            let all = Vec::from_iter(live.chain(fakes));
            let folds = folds(&all).unwrap();
            assert!(folds[..60].chunks(2).all(|eyes| eyes[0] == eyes[1]));
            assert_eq!([folds[60], folds[61]], [folds[0], folds[2 * other]]);
            assert_ne!(folds[60], folds[61]);
            assert_eq!(super::folds(&all[..61]), None);
        }
    }

    #[test]
    fn the_search_holds_a_bounded_sample_from_all_over_the_set() {
        let all = Vec::from_iter((0..10_000).map(|i| presentation(String::new(), i >= 100)));
        let (sample, rest) = sample(&all);
        assert_eq!((sample.len(), rest.len()), (100 + SEARCHED, 9900 - SEARCHED));
        assert!(sample.last() > Some(&9900));
    }
}
