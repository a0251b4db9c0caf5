//! Sets the scene's camera up to draw the picture that latelight draws.

use bevy::{
    asset::RenderAssetUsages,
    camera::{Exposure, Hdr, RenderTarget},
    core_pipeline::{
        prepass::{DeferredPrepass, DepthPrepass},
        tonemapping::{DebandDither, Tonemapping},
    },
    light::cluster::{ClusterConfig, ClusterZConfig},
    prelude::*,
    render::{
        occlusion_culling::OcclusionCulling,
        render_resource::{Extent3d, TextureDimension, TextureFormat, TextureUsages},
    },
};

use crate::options::{Options, RenderPath};

pub fn find(world: &mut World) -> Option<Entity> {
    let mut cameras = world.query_filtered::<Entity, With<Camera3d>>();
    cameras.iter(world).next()
}

pub fn new_target(world: &mut World, width: u32, height: u32) -> Handle<Image> {
    let mut target = Image::new_uninit(
        Extent3d { width, height, depth_or_array_layers: 1 },
        TextureDimension::D2,
        TextureFormat::Rgba8UnormSrgb,
        RenderAssetUsages::RENDER_WORLD,
    );
    target.texture_descriptor.usage |= TextureUsages::RENDER_ATTACHMENT;
    world.resource_mut::<Assets<Image>>().add(target)
}

pub fn configure(world: &mut World, camera: Entity, target: Handle<Image>, options: &Options) {
    // Bevy scales radiance by 2^-ev100 / 1.2, so this scales it by 1.
    let unit_exposure = Exposure { ev100: -f32::log2(1.2) };
    let mut camera = world.entity_mut(camera);
    camera.insert((Hdr, unit_exposure, Tonemapping::KhronosPbrNeutral, DebandDither::Disabled, Msaa::Off));
    camera.insert(RenderTarget::from(target));
    // Bevy reads the new target's size only if the projection has changed.
    camera.get_mut::<Projection>().expect("every camera has a projection").set_changed();

    match options.path {
        RenderPath::Forward => {}
        RenderPath::ForwardPrepass => {
            camera.insert(DepthPrepass);
        }
        RenderPath::Deferred => {
            camera.insert((DepthPrepass, DeferredPrepass));
        }
    }
    if let Some(clusters) = options.clusters {
        camera.insert(light_grid(clusters));
    }
    if options.occlusion_culling {
        camera.insert(OcclusionCulling);
    }
}

fn light_grid(clusters: u32) -> ClusterConfig {
    ClusterConfig::FixedZ {
        total: clusters,
        z_slices: 24,
        z_config: ClusterZConfig { first_slice_depth: 1.0, ..default() },
        dynamic_resizing: false,
    }
}
