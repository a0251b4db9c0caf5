//! One scene into another.

use super::{Object, Scene, animated::Target, animation::Channel};

impl Scene {
    /// Adds all of `other` under `parent`, but for its animations. Returns the channels of one of those, looping.
    pub fn append(&mut self, mut other: Self, parent: usize, animation: Option<usize>) -> Vec<Channel> {
        let (nodes, materials, lights, cameras) =
            (self.nodes.len(), self.materials.len(), self.lights.len(), self.cameras.len());
        let (geometries, images, rigs, skins) =
            (self.geometries.len(), self.images.len(), self.rigs.len(), self.skins.len());
        other.nodes.iter_mut().for_each(|node| node.parent = Some(node.parent.map_or(parent, |it| it + nodes)));
        other
            .materials
            .iter_mut()
            .flat_map(|it| it.textures.iter_mut().flatten())
            .for_each(|texture| texture.image += images);
        other.lights.iter_mut().for_each(|light| light.node += nodes);
        other.rigs.iter_mut().filter_map(|rig| rig.skin.as_mut()).for_each(|skin| *skin += skins);
        other.skins.iter_mut().flatten().for_each(|joint| joint.node += nodes);
        (cameras..)
            .zip(&mut other.cameras)
            .for_each(|(index, camera)| (camera.index, camera.node) = (index, camera.node + nodes));
        let shifted = |it: Object| Object {
            node: it.node + nodes,
            geometry: it.geometry + geometries,
            material: it.material + materials,
            rig: it.rig.map(|rig| rig + rigs),
            ..it
        };
        self.objects.extend(other.objects.into_iter().map(shifted));

        let mut animation = animation.map(|index| other.animations.swap_remove(index)).unwrap_or_default();
        let period = Some(animation.duration()).filter(|&duration| duration > 0.0);
        for channel in &mut animation.channels {
            channel.period = period;
            for target in &mut channel.targets {
                use Target::*;
                match target {
                    Translation(it) | Rotation(it) | Scale(it) | Visible(it) => *it += nodes,
                    Weights(it) => *it += rigs,
                    Factor(it, _) | UvOffset(it, _) | UvRotation(it, _) | UvScale(it, _) => *it += materials,
                    LightColor(it) | LightIntensity(it) | LightRange(it) | InnerCone(it) | OuterCone(it) => {
                        *it += lights
                    }
                    Zoom(it) | Near(it) | Far(it) => *it += cameras,
                }
            }
        }
        self.nodes.extend(other.nodes);
        self.geometries.extend(other.geometries);
        self.materials.extend(other.materials);
        self.images.extend(other.images);
        self.lights.extend(other.lights);
        self.cameras.extend(other.cameras);
        self.rigs.extend(other.rigs);
        self.skins.extend(other.skins);
        self.warnings.extend(other.warnings);
        self.extensions
            .extend(other.extensions.into_iter().filter(|it| !self.extensions.contains(it)).collect::<Vec<_>>());
        animation.channels
    }
}
