//! Backbones: tiny generated weights against plain loops, and the hub's weights against timm.
#![allow(clippy::unwrap_used)]

use std::collections::BTreeMap;

use biokey_core::Tensor;
use biokey_nn::{
    Engine,
    backbone::{BackboneError, Weights},
};
use safetensors::{Dtype, tensor::TensorView};

/// Indexed by channel, row and column.
type Maps = Vec<Vec<Vec<f32>>>;

fn maps(shape: [usize; 3], value: impl Fn(usize, usize, usize) -> f32) -> Maps {
    let row = |c, y| (0..shape[2]).map(|x| value(c, y, x)).collect();
    (0..shape[0]).map(|c| (0..shape[1]).map(|y| row(c, y)).collect()).collect()
}

fn image(height: usize, width: usize) -> Maps {
    maps([3, height, width], |c, y, x| {
        ((c * 31 + y * y * 7 + x * 13 + x * y) % 41) as f32 / 10. - 2.
    })
}

fn tensor(maps: &Maps) -> Tensor {
    Tensor::new(&[1, maps.len(), maps[0].len(), maps[0][0].len()], maps.concat().concat()).unwrap()
}

/// The values under a padded window, with their places in it.
fn window(map: &[Vec<f32>], y: usize, x: usize, side: usize) -> Vec<(usize, f32)> {
    let at = |origin: usize, offset: usize| (origin + offset).wrapping_sub((side - 1) / 2);
    let value = |i| Some((i, *map.get(at(y, i / side))?.get(at(x, i % side))?));
    (0..side * side).filter_map(value).collect()
}

fn halve(input: &Maps, side: usize, pool: fn(Vec<f32>) -> f32) -> Maps {
    maps([input.len(), input[0].len() / 2, input[0][0].len() / 2], |c, y, x| {
        pool(window(&input[c], 2 * y, 2 * x, side).into_iter().map(|(_, v)| v).collect())
    })
}

fn largest(values: Vec<f32>) -> f32 {
    values.into_iter().fold(f32::MIN, f32::max)
}

fn rectify(input: &Maps) -> Maps {
    maps([input.len(), input[0].len(), input[0][0].len()], |c, y, x| input[c][y][x].max(0.0))
}

/// Makes up weights as it computes a network.
#[derive(Default)]
struct Reference {
    tensors: BTreeMap<String, (Vec<usize>, Vec<u8>)>,
    outputs: Vec<(String, Tensor)>,
}

impl Reference {
    fn draw(&mut self, name: String, shape: &[usize], centre: f32) -> Vec<f32> {
        let phase = self.tensors.len();
        let values: Vec<_> = (0..shape.iter().product())
            .map(|i: usize| centre + 0.3 * ((i * i + phase) as f32).sin())
            .collect();
        let bytes = values.iter().flat_map(|value| value.to_le_bytes()).collect();
        self.tensors.insert(name, (shape.into(), bytes));
        values
    }

    fn convolve(&mut self, input: &Maps, name: &str, [out, side, stride]: [usize; 3]) -> Maps {
        let kernel = self.draw(format!("{name}.weight"), &[out, input.len(), side, side], 0.0);
        let is_vgg = name.ends_with(|c: char| c.is_ascii_digit()) && !name.contains("conv");
        let bias = is_vgg.then(|| self.draw(format!("{name}.bias"), &[out], 0.0));
        let output = maps([out, input[0].len() / stride, input[0][0].len() / stride], |o, y, x| {
            let mut sum = bias.as_ref().map_or(0.0, |bias| bias[o]);
            for (c, map) in input.iter().enumerate() {
                for (i, value) in window(map, y * stride, x * stride, side) {
                    sum += value * kernel[(o * input.len() + c) * side * side + i];
                }
            }
            sum
        });
        self.outputs.push((name.into(), tensor(&output)));
        output
    }

    fn activate(&mut self, input: &Maps, name: &str) -> Maps {
        let [gain, bias, mean, variance] =
            [("weight", 1.0), ("bias", 0.2), ("running_mean", 0.0), ("running_var", 2.0)]
                .map(|(part, centre)| self.draw(format!("{name}.{part}"), &[input.len()], centre));
        rectify(&maps([input.len(), input[0].len(), input[0][0].len()], |c, y, x| {
            (input[c][y][x] - mean[c]) / (variance[c] + 1e-5).sqrt() * gain[c] + bias[c]
        }))
    }

    fn densenet(blocks: &[usize]) -> Self {
        let mut net = Self::default();
        let stem = net.convolve(&image(16, 32), "features.conv0", [4, 7, 2]);
        let mut all = halve(&net.activate(&stem, "features.norm0"), 3, largest);
        for (block, &layers) in blocks.iter().enumerate() {
            if block > 0 {
                all = net.activate(&all, &format!("features.transition{block}.norm"));
                all = net.convolve(&all, &format!("features.transition{block}.conv"), [3, 1, 1]);
                all = halve(&all, 2, |values| values.iter().sum::<f32>() / 4.0);
            }
            for layer in 1..=layers {
                let name = format!("features.denseblock{}.denselayer{layer}", block + 1);
                let new = net.activate(&all, &format!("{name}.norm1"));
                let new = net.convolve(&new, &format!("{name}.conv1"), [5, 1, 1]);
                let new = net.activate(&new, &format!("{name}.norm2"));
                all.extend(net.convolve(&new, &format!("{name}.conv2"), [2, 3, 1]));
            }
        }
        net
    }

    fn vgg(stages: &[usize], normalised: bool) -> Self {
        let (mut net, mut all, mut index) = (Self::default(), image(16, 32), 0);
        for &layers in stages {
            for _ in 0..layers {
                all = net.convolve(&all, &format!("features.{index}"), [4, 3, 1]);
                if normalised {
                    index += 1;
                    all = net.activate(&all, &format!("features.{index}"));
                }
                (all, index) = (rectify(&all), index + 2);
            }
            (all, index) = (halve(&all, 2, largest), index + 1);
        }
        net
    }

    fn weights(&self) -> Result<Weights, BackboneError> {
        let views = self.tensors.iter().map(|(name, (shape, bytes))| {
            (name, TensorView::new(Dtype::F32, shape.clone(), bytes).unwrap())
        });
        Weights::from_safetensors(&safetensors::serialize(views, None).unwrap())
    }
}

fn agrees_with_plain_loops(engine: Engine) {
    let assert_close = |found: &Tensor, (name, expected): &(String, Tensor)| {
        assert_eq!(found.shape(), expected.shape(), "{name}");
        let mut pairs = found.values().iter().zip(expected.values());
        assert!(pairs.all(|(a, b)| (a - b).abs() < 1e-3), "{name}");
    };
    let vggs = [Reference::vgg(&[1, 2, 3], false), Reference::vgg(&[2, 1, 2], true)];
    for net in vggs.iter().chain([&Reference::densenet(&[2, 11, 1])]) {
        let weights = net.weights().unwrap();
        let run = |layers: &[usize], names: &[&str]| {
            weights.load(engine, layers).unwrap().run(tensor(&image(16, 32)), names)
        };
        assert_eq!(weights.layers().len(), net.outputs.len());
        let all = run(&Vec::from_iter(0..net.outputs.len()), &[]).unwrap();
        for ((layer, found), expected) in weights.layers().iter().zip(&all).zip(&net.outputs) {
            assert_eq!(layer.name, expected.0);
            assert_eq!(found.shape(), [1, layer.channels, 16 / layer.stride, 32 / layer.stride]);
            assert_close(found, expected);
        }
        assert_close(&run(&[3], &[]).unwrap()[0], &net.outputs[3]);
        assert!(run(&[3], &[&net.outputs[4].0]).is_err(), "the network goes on past its output");
    }
}

#[test]
fn rten_agrees_with_plain_loops() {
    agrees_with_plain_loops(Engine::Rten);
}

#[cfg(feature = "onnxruntime")]
#[test]
#[ignore = "needs ONNX Runtime at ORT_DYLIB_PATH"]
fn onnxruntime_agrees_with_plain_loops() {
    agrees_with_plain_loops(Engine::OnnxRuntime);
}

#[test]
fn bad_weights_and_layers_are_refused() {
    assert!(matches!(Weights::from_safetensors(b"text"), Err(BackboneError::Format(_))));
    assert!(matches!(Reference::default().weights(), Err(BackboneError::Architecture)));

    let mut net = Reference::densenet(&[1]);
    let weights = net.weights().unwrap();
    for layers in [&[][..], &[3], &[1, 1], &[2, 0]] {
        assert!(matches!(weights.load(Engine::Rten, layers), Err(BackboneError::Layers(3))));
    }
    net.draw("features.norm0.bias".into(), &[5], 0.0);
    assert!(net.weights().unwrap_err().to_string().contains("features.norm0.bias"));
}

#[cfg(feature = "download")]
mod timm {
    use biokey_nn::{Hub, backbone::Pretrained};

    use super::*;

    /// For `image(64, 96)`: a layer's index, its root mean square, and the value a third of the way
    /// through, from forward hooks on the convolutions of timm's models.
    const DENSENET: &[(usize, f32, f32)] = &[
        (0, 1.44676, -2.39775),
        (1, 4.35028, 0.0),
        (12, 0.276323, -0.03936),
        (13, 3.10466, -0.63925),
        (20, 0.57261, -0.54794),
        (38, 1.63902, -1.86134),
        (60, 0.50289, -0.04206),
        (87, 1.1074, -0.90538),
        (119, 0.0648645, 0.07153),
    ];
    const VGG: &[(usize, f32, f32)] = &[
        (0, 1.50032, -2.15372),
        (1, 4.10284, -0.72653),
        (2, 10.3086, -11.31756),
        (6, 18.4954, -1.08937),
        (9, 10.6154, -1.58127),
        (12, 5.83728, -8.28696),
    ];

    fn agrees(engine: Engine) {
        let models = [(Pretrained::densenet121(), 120, DENSENET), (Pretrained::vgg16(), 13, VGG)];
        for (model, count, expected) in models {
            let weights = model.fetch(&Hub::from_env().unwrap(), |_| {}).unwrap();
            assert_eq!(weights.layers().len(), count);
            let network = weights.load(engine, &Vec::from_iter(0..count)).unwrap();
            let maps = network.run(tensor(&image(64, 96)), &[]).unwrap();
            assert_eq!(expected.last().unwrap().0, count - 1);
            for &(layer, size, sample) in expected {
                let values = maps[layer].values();
                let energy: f64 = values.iter().map(|&v| f64::from(v * v)).sum();
                let found = (energy / values.len() as f64).sqrt() as f32;
                assert!((found - size).abs() < 1e-4 * size, "layer {layer}: {found}");
                assert!((values[values.len() / 3] - sample).abs() < 1e-3 * size, "layer {layer}");
            }
        }
    }

    #[test]
    #[ignore = "downloads 585 MB of weights"]
    fn rten_agrees() {
        agrees(Engine::Rten);
    }

    #[cfg(feature = "onnxruntime")]
    #[test]
    #[ignore = "downloads 585 MB of weights, and needs ONNX Runtime at ORT_DYLIB_PATH"]
    fn onnxruntime_agrees() {
        agrees(Engine::OnnxRuntime);
    }
}
