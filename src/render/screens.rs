//! Mirrors and monitors. Each is a view of its own, drawn before the view that shows it.

use std::collections::HashMap;

use anyhow::Result;
use glam::{UVec2, Vec4};

use super::{ViewTarget, frame, target::RADIANCE_FORMAT, view::Frame};
use crate::{
    gpu::Recorder,
    scene::{
        camera::{Camera, NodeCamera},
        material::Screen,
        settings::{AntiAliasing, RenderPath, Settings, ViewMode},
    },
};

/// Returns group 1 for each such material in view. Past the depth limit there are none, and they show black.
pub fn draw(recorder: &mut Recorder, outer: &Frame) -> Result<HashMap<usize, wgpu::BindGroup>> {
    let (gpu, stage) = (outer.gpu, outer.stage);
    let (mut old, mut groups) = (std::mem::take(&mut outer.target.kept.borrow_mut().screens), HashMap::new());
    let Some(mirror_depth) = outer.settings.mirror_depth.checked_sub(1) else { return Ok(groups) };
    for draw in outer.draws.queues().into_iter().flatten() {
        let material = draw.kind.material;
        let screen = stage.scene.materials[material].screen.filter(|_| !groups.contains_key(&material));
        let Some((camera, size, path)) = screen.and_then(|screen| view_of(screen, outer, outer.draws.objects(draw)[0]))
        else {
            continue;
        };
        let settings =
            Settings { mirror_depth, path, view: ViewMode::Final, aa: AntiAliasing::None, ..outer.settings.clone() };
        let target =
            old.remove(&material).filter(|it| it.size() == size).map_or_else(|| ViewTarget::new(gpu, size), Ok)?;
        target.kept.borrow_mut().deformed_for = Some(stage.pose_number);

        let mut inner = Frame::begin(gpu, stage, camera, &settings, &target, 0)?;
        let picture = inner.texture("screen", size, RADIANCE_FORMAT);
        frame::light(recorder, &mut inner)?.inspect(|radiance| recorder.copy("screen", radiance, &picture));
        groups.insert(material, stage.materials.group_showing(gpu, material, settings.anisotropy, &picture));
        target.pool.sweep();
        outer.target.kept.borrow_mut().screens.insert(material, target);
    }
    Ok(groups)
}

/// `None` for a mirror that is seen from behind.
fn view_of(screen: Screen, outer: &Frame, object: usize) -> Option<(Camera, UVec2, RenderPath)> {
    let (scene, pose) = (&outer.stage.scene, &outer.stage.pose);
    if let Screen::Camera(camera, size) = screen {
        return Some((
            NodeCamera::placed(scene, pose, camera, size.x as f32 / size.y as f32),
            size,
            scene.cameras[camera].path.unwrap_or(outer.settings.path),
        ));
    }
    let (geometry, place) = (&scene.geometries[scene.objects[object].geometry], pose.world_from_object(object));
    let normal = (place.matrix3.inverse().transpose() * *geometry.normals.first()?).try_normalize()?;
    let plane: Vec4 = normal.extend(-normal.dot(place.transform_point3(geometry.positions[0])));
    // A little in front, so that the wall behind a mirror is cut away too.
    let clip_plane = Some(plane - Vec4::W * 1e-4 * pose.object_bounds()[object].radius());
    let is_facing =
        plane.dot(outer.camera.eye.extend(1.0)) > 0.0 && outer.projection.sees(&pose.object_bounds()[object]);
    is_facing
        .then(|| (Camera { clip_plane, ..outer.camera.mirrored(plane) }, outer.projection.size, outer.settings.path))
}
