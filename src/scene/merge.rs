//! Models in a larger scene. However often one is placed, its geometries and images are there once.

use std::{
    collections::{HashMap, hash_map::Entry},
    ops::Range,
};

use super::{
    Object, Scene,
    animated::{Owner, Target},
    animation::{Channel, Clips, longest_duration},
    camera::NodeCamera,
    light::Light,
    node::Node,
    origins::{List, Spans},
    rig::{Joint, Rig},
};

/// A model whose geometries and images have moved into a scene.
pub struct SharedModel {
    /// The rest of it. Its objects and materials point at the geometries and images in their new places.
    pub parts: Scene,
    /// For each choice of clips, its channels in the scene's animation. All the copies share their keys.
    channels: HashMap<Clips, Range<usize>>,
}

/// Where one copy's things start in the scene's lists.
struct Offsets {
    nodes: usize,
    rigs: usize,
    /// These two are `None` in a copy that shares another's.
    materials: Option<usize>,
    cameras: Option<usize>,
    lights: usize,
}

impl Scene {
    /// Moves a model's geometries, images, warnings and extensions into this scene.
    pub fn share(&mut self, mut model: Self) -> SharedModel {
        for object in &mut model.objects {
            object.geometry += self.geometries.len();
        }
        for material in &mut model.materials {
            for texture in material.textures.iter_mut().flatten() {
                texture.image += self.images.len();
            }
        }
        self.geometries.append(&mut model.geometries);
        self.images.append(&mut model.images);
        self.warnings.append(&mut model.warnings);
        for extension in model.extensions.drain(..) {
            if !self.extensions.contains(&extension) {
                self.extensions.push(extension);
            }
        }
        SharedModel { parts: model, channels: HashMap::new() }
    }

    /// Puts a copy of the model under each parent, with the clips looping in the scene's first animation.
    /// The copies share one new set of materials, and only the first has cameras.
    pub fn place_model(&mut self, model: &mut SharedModel, parents: &[usize], clips: Option<Clips>) -> Vec<Spans> {
        let first_material = self.materials.len();
        self.materials.extend_from_slice(&model.parts.materials);
        let mut copies = Vec::new();
        for &parent in parents {
            let is_first = copies.is_empty();
            let offsets = Offsets {
                nodes: self.nodes.len(),
                rigs: self.rigs.len(),
                materials: is_first.then_some(first_material),
                cameras: is_first.then_some(self.cameras.len()),
                lights: self.lights.len(),
            };
            let before = self.spans_since(&Spans::default());
            self.add_copy(&model.parts, parent, first_material, &offsets);
            if let Some(clips) = clips {
                self.animate_copy(model, clips, &offsets);
            }
            let mut spans = self.spans_since(&before);
            spans[List::Materials as usize].start = first_material;
            // Nodes that the importer put in front of the model's own have no address.
            let model_spans = &model.parts.origins.models[0][0];
            spans[List::Nodes as usize].start += model_spans[List::Nodes as usize].start;
            copies.push(spans);
        }
        copies
    }

    fn add_copy(&mut self, model: &Self, parent: usize, first_material: usize, offsets: &Offsets) {
        let first_skin = self.skins.len();
        for node in &model.nodes {
            let parent = match node.parent {
                Some(own_parent) => offsets.nodes + own_parent,
                None => parent,
            };
            self.nodes.push(Node { parent: Some(parent), ..node.clone() });
        }
        for object in &model.objects {
            self.objects.push(Object {
                node: offsets.nodes + object.node,
                material: first_material + object.material,
                rig: object.rig.map(|rig| offsets.rigs + rig),
                ..*object
            });
        }
        for light in &model.lights {
            self.lights.push(Light { node: offsets.nodes + light.node, ..light.clone() });
        }
        for rig in &model.rigs {
            self.rigs.push(Rig { skin: rig.skin.map(|skin| first_skin + skin), ..rig.clone() });
        }
        for joints in &model.skins {
            self.skins.push(joints.iter().map(|joint| Joint { node: offsets.nodes + joint.node, ..*joint }).collect());
        }
        if offsets.cameras.is_some() {
            for camera in &model.cameras {
                let index = self.cameras.len();
                self.cameras.push(NodeCamera { index, node: offsets.nodes + camera.node, ..camera.clone() });
            }
        }
    }

    /// The first copy to play these clips adds their channels. Each copy then adds only its targets to them.
    fn animate_copy(&mut self, model: &mut SharedModel, clips: Clips, offsets: &Offsets) {
        let animations = model.parts.clips(Some(clips));
        let model_channels = || animations.iter().flat_map(|clip| &clip.channels);
        let scene_channels = &mut self.animations[0].channels;
        let shared = match model.channels.entry(clips) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(new) => {
                let duration = longest_duration(animations);
                let period = (duration > 0.0).then_some(duration);
                let first = scene_channels.len();
                for channel in model_channels() {
                    scene_channels.push(Channel { targets: Vec::new(), period, ..channel.clone() });
                }
                new.insert(first..scene_channels.len()).clone()
            }
        };
        for (scene_channel, model_channel) in scene_channels[shared].iter_mut().zip(model_channels()) {
            scene_channel.targets.extend(model_channel.targets.iter().filter_map(|&target| offsets.shifted(target)));
        }
    }
}

impl Offsets {
    /// A model's target as it is in this copy. `None` if the copy has no such thing of its own.
    fn shifted(&self, mut target: Target) -> Option<Target> {
        let (owner, index) = target.owner_mut();
        *index += match owner {
            Owner::Node => self.nodes,
            Owner::Rig => self.rigs,
            Owner::Material => self.materials?,
            Owner::Light => self.lights,
            Owner::Camera => self.cameras?,
        };
        Some(target)
    }
}
