//! Models in a larger scene. However often one is placed, its geometries and images are there once.

use std::{collections::HashMap, ops::Range};

use super::{
    Object, Scene,
    animated::{Owner, Target},
    animation::{Animation, Channel, Clips},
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
struct Starts {
    nodes: usize,
    rigs: usize,
    /// These two are `None` in a copy that shares another's.
    materials: Option<usize>,
    cameras: Option<usize>,
    lights: usize,
}

impl Scene {
    pub fn share(&mut self, mut model: Self) -> SharedModel {
        model.objects.iter_mut().for_each(|object| object.geometry += self.geometries.len());
        let textures = model.materials.iter_mut().flat_map(|it| it.textures.iter_mut().flatten());
        textures.for_each(|texture| texture.image += self.images.len());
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
            let starts = Starts {
                nodes: self.nodes.len(),
                rigs: self.rigs.len(),
                materials: copies.is_empty().then_some(first_material),
                cameras: copies.is_empty().then_some(self.cameras.len()),
                lights: self.lights.len(),
            };
            let before = self.spans_since(&Spans::default());
            self.add_copy(&model.parts, parent, first_material, &starts);
            if let Some(clips) = clips {
                self.animate_copy(model, clips, &starts);
            }
            let mut spans = self.spans_since(&before);
            spans[List::Materials as usize].start = first_material;
            spans[List::Nodes as usize].start += model.parts.origins.models[0][0][List::Nodes as usize].start;
            copies.push(spans);
        }
        copies
    }

    fn add_copy(&mut self, model: &Self, parent: usize, first_material: usize, starts: &Starts) {
        let first_skin = self.skins.len();
        for node in &model.nodes {
            self.nodes.push(Node { parent: Some(node.parent.map_or(parent, |it| starts.nodes + it)), ..node.clone() });
        }
        for object in &model.objects {
            self.objects.push(Object {
                node: starts.nodes + object.node,
                material: first_material + object.material,
                rig: object.rig.map(|rig| starts.rigs + rig),
                ..*object
            });
        }
        for light in &model.lights {
            self.lights.push(Light { node: starts.nodes + light.node, ..light.clone() });
        }
        for rig in &model.rigs {
            self.rigs.push(Rig { skin: rig.skin.map(|skin| first_skin + skin), ..rig.clone() });
        }
        for joints in &model.skins {
            self.skins.push(joints.iter().map(|it| Joint { node: starts.nodes + it.node, ..*it }).collect());
        }
        for camera in model.cameras.iter().filter(|_| starts.cameras.is_some()) {
            let (index, node) = (self.cameras.len(), starts.nodes + camera.node);
            self.cameras.push(NodeCamera { index, node, ..camera.clone() });
        }
    }

    fn animate_copy(&mut self, model: &mut SharedModel, clips: Clips, starts: &Starts) {
        let (animations, channels) = (model.parts.clips(Some(clips)), &mut self.animations[0].channels);
        let own = || animations.iter().flat_map(|clip| &clip.channels);
        let shared = model.channels.entry(clips).or_insert_with(|| {
            let duration = animations.iter().map(Animation::duration).fold(0.0, f32::max);
            let (first, period) = (channels.len(), (duration > 0.0).then_some(duration));
            channels.extend(own().map(|it| Channel { targets: Vec::new(), period, ..it.clone() }));
            first..channels.len()
        });
        for (shared, own) in channels[shared.clone()].iter_mut().zip(own()) {
            shared.targets.extend(own.targets.iter().filter_map(|&target| starts.shifted(target)));
        }
    }
}

impl Starts {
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
