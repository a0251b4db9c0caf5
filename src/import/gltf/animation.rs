use anyhow::{Context, Result, ensure};
use glam::{Vec3, Vec4};
use gltf::json;
use serde::Deserialize;

use super::{
    accessor,
    document::{Document, each, lookup, valid},
    nodes::Tree,
};
use crate::scene::{
    Scene,
    animation::{Animation, Channel, Interpolation, Property},
};

#[derive(Deserialize)]
pub struct AnimationJson {
    #[serde(default)]
    name: String,
    channels: Vec<ChannelJson>,
    samplers: Vec<json::animation::Sampler>,
}

#[derive(Deserialize)]
struct ChannelJson {
    sampler: usize,
    target: TargetJson,
}

#[derive(Deserialize)]
struct TargetJson {
    node: Option<usize>,
    path: String,
}

pub fn import(document: &Document, tree: &Tree, scene: &mut Scene) -> Result<()> {
    scene.animations = each(&document.json.animations, "animation", |animation| {
        let channels = each(&animation.channels, "channel", |json| channel(document, tree, animation, json))?;
        Ok(Animation { name: animation.name.clone(), channels: channels.into_iter().flatten().collect() })
    })?;
    Ok(())
}

/// `None` for a channel that moves no node of the scene.
fn channel(document: &Document, tree: &Tree, animation: &AnimationJson, json: &ChannelJson) -> Result<Option<Channel>> {
    let property = match json.target.path.as_str() {
        "translation" => Property::Translation,
        "rotation" => Property::Rotation,
        "scale" => Property::Scale,
        _ => return Ok(None),
    };
    let Some(&Some(node)) = json.target.node.map(|node| lookup(tree, node, "node")).transpose()? else {
        return Ok(None);
    };
    let sampler = lookup(&animation.samplers, json.sampler, "sampler")?;
    let (interpolation, values_per_key) = match valid(sampler.interpolation, "interpolation")? {
        json::animation::Interpolation::Step => (Interpolation::Step, 1),
        json::animation::Interpolation::Linear => (Interpolation::Linear, 1),
        json::animation::Interpolation::CubicSpline => (Interpolation::CubicSpline, 3),
    };
    let times = accessor::floats::<1>(document, sampler.input).context("times")?.into_flattened();
    let values: Vec<Vec4> = match property {
        Property::Rotation => accessor::floats(document, sampler.output)?.into_iter().map(Vec4::from_array).collect(),
        _ => accessor::floats(document, sampler.output)?
            .into_iter()
            .map(|xyz| Vec3::from_array(xyz).extend(0.0))
            .collect(),
    };
    ensure!(!times.is_empty(), "it has no keys");
    ensure!(times.is_sorted(), "its times are out of order");
    ensure!(values.len() == times.len() * values_per_key, "it has {} values for {} times", values.len(), times.len());
    Ok(Some(Channel { node, property, interpolation, times, values }))
}
