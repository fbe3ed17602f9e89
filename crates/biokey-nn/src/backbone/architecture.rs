//! The order of a network's operations, read off the names of its tensors.

use safetensors::SafeTensors;

use super::{
    BackboneError,
    graph::{Builder, Graph, Maps},
};

pub(super) fn build(tensors: &SafeTensors<'_>) -> Result<Graph, BackboneError> {
    let (mut net, image) = Builder::new(tensors);
    // A `conv1` beside `conv0` is timm's deep stem, whose pooling the names do not tell.
    if net.has("features.denseblock1.denselayer1.conv1.weight") && !net.has("features.conv1.weight")
    {
        densenet(&mut net, &image)?;
    } else if net.has("features.0.weight") {
        vgg(&mut net, image)?;
    } else {
        return Err(BackboneError::Architecture);
    }
    Ok(net.finish())
}

/// Huang, Liu, van der Maaten and Weinberger 2017.
fn densenet(net: &mut Builder<'_>, image: &Maps) -> Result<(), BackboneError> {
    let stem = net.convolve(image, "features.conv0", 7, 2)?;
    let stem = net.normalise(&stem, "features.norm0")?;
    let stem = net.rectify(&stem);
    let mut maps = net.halve(&stem, "MaxPool", 3)?;
    let unit = |net: &mut Builder<'_>, maps: &Maps, parent: &str, number: &str, kernel| {
        let maps = net.normalise(maps, &format!("{parent}.norm{number}"))?;
        let maps = net.rectify(&maps);
        net.convolve(&maps, &format!("{parent}.conv{number}"), kernel, 1)
    };
    for block in 1.. {
        for layer in 1.. {
            let name = format!("features.denseblock{block}.denselayer{layer}");
            if !net.has(&format!("{name}.conv1.weight")) {
                break;
            }
            let bottleneck = unit(net, &maps, &name, "1", 1)?;
            let grown = unit(net, &bottleneck, &name, "2", 3)?;
            maps = net.concatenate(&maps, &grown);
        }
        let name = format!("features.transition{block}");
        if !net.has(&format!("{name}.conv.weight")) {
            break;
        }
        let narrowed = unit(net, &maps, &name, "", 1)?;
        maps = net.halve(&narrowed, "AveragePool", 2)?;
    }
    Ok(())
}

/// Simonyan and Zisserman 2015. Every operation takes a number, so a gap marks a pooling.
fn vgg(net: &mut Builder<'_>, mut maps: Maps) -> Result<(), BackboneError> {
    let mut index = 0;
    loop {
        maps = net.convolve(&maps, &format!("features.{index}"), 3, 1)?;
        if net.has(&format!("features.{}.running_mean", index + 1)) {
            index += 1;
            maps = net.normalise(&maps, &format!("features.{index}"))?;
        }
        maps = net.rectify(&maps);
        index += 2;
        if net.has(&format!("features.{index}.weight")) {
            continue;
        }
        index += 1;
        if !net.has(&format!("features.{index}.weight")) {
            return Ok(());
        }
        maps = net.halve(&maps, "MaxPool", 2)?;
    }
}
