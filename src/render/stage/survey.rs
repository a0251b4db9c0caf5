//! What a scene's shapes and materials are taken to mean: which objects are a sky, a bulb or a decal.

use super::{decals::Decals, object_tree::ObjectTrees};
use crate::scene::{Casting, Scene, bounds::Bounds, form::Form, glow::Glow, pose::Pose, sky_dome, subject};

pub struct Survey {
    /// Its objects, in order.
    sky_dome: Vec<usize>,
    /// For each material, as the scene was opened.
    pub glows: Vec<Glow>,
    /// For each geometry.
    pub forms: Vec<Form>,
    /// For each object: how many surfaces it lies on.
    pub decal_levels: Vec<u8>,
}

impl Survey {
    /// The scene must still have its images, and the pose must be at rest.
    pub fn new(scene: &Scene, pose: &Pose) -> Self {
        let glows: Vec<_> = scene.materials.iter().map(|material| Glow::of(material, &scene.images)).collect();
        let forms = scene.geometries.iter().map(Form::of).collect();
        Self { sky_dome: sky_dome::find(scene, pose, &glows), glows, forms, decal_levels: Vec::new() }
    }

    /// The pose must be at rest.
    pub fn find_sky_dome(&mut self, scene: &Scene, pose: &Pose) {
        self.sky_dome = sky_dome::find(scene, pose, &self.glows);
    }

    pub fn find_decals(&mut self, scene: &Scene, pose: &Pose, trees: &ObjectTrees) {
        self.decal_levels = Decals { scene, pose, forms: &self.forms }.levels(trees);
    }

    /// Whether it is part of a sky dome that has not been told to cast, and so takes no part in shadows or sizes.
    pub fn is_sky(&self, scene: &Scene, object: usize) -> bool {
        self.sky_dome.contains(&object) && scene.objects[object].casts != Casting::On
    }

    pub fn bounds_without_sky(&self, scene: &Scene, pose: &Pose) -> Bounds {
        pose.bounds_of((0..scene.objects.len()).filter(|&object| !self.is_sky(scene, object))).with_a_size()
    }

    /// What a default view of this pose frames. Empty if nothing shows.
    pub fn subject(&self, scene: &Scene, pose: &Pose) -> Bounds {
        subject::bounds(scene, pose, &self.sky_dome)
    }
}
