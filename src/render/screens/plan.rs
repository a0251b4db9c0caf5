//! Which mirrors and monitors get a view, and at what size.

use glam::{UVec2, Vec2, Vec4, vec4};

use crate::{
    render::{Stage, projection::Projection, view::Frame},
    scene::{
        camera::{Camera, Crop, NodeCamera},
        material::{Screen, Slot},
        settings::RenderPath,
    },
};

const MOST_VIEWS: usize = 128;
/// Sub-views are drawn at full, half and quarter size until their pixels add up to so many pictures.
const BUDGETS: [(f32, u32); 3] = [(3.0, 1), (4.0, 2), (4.5, 4)];
/// In a tiny picture, the rounding of the sizes would use up the budgets.
const LEAST_PICTURE_PIXELS: u32 = 128 * 128;
/// One that covers less of the picture gets no view.
const LEAST_SHARE: f32 = 1.0 / 20_000.0;
/// A mirror's rectangle grows to whole steps of so many pixels, so that its target lasts while the camera moves.
const STEP: u32 = 16;
/// Of the picture: how far a bumpy mirror looks aside, as lib/material.wgsl has it.
const BUMP_REACH: f32 = 0.1;

pub struct SubView {
    /// An earlier sub-view that it shows in, or `None` for the frame itself.
    pub parent: Option<usize>,
    /// Those that show it. Mirrors in one plane share a view.
    pub materials: Vec<usize>,
    pub camera: Camera,
    pub projection: Projection,
    pub path: RenderPath,
    /// What is left for the mirrors in it.
    pub mirror_depth: u32,
    /// For a mirror, from a place in its parent's picture to one in its own: a scale and an offset.
    pub placement: Vec4,
}

/// A sub-view at the size that it would like.
struct Candidate {
    view: SubView,
    /// Those that it covers in its parent.
    pixels: f32,
}

/// The view that candidates are seen in.
struct Outer<'a> {
    index: Option<usize>,
    camera: Camera,
    projection: &'a Projection,
    path: RenderPath,
    mirror_depth: u32,
}

pub fn plan(frame: &Frame) -> Vec<SubView> {
    let stage = frame.stage;
    let shows_a_view = |material: usize| stage.scene.materials[material].screen.is_some();
    let draws = frame.draws.queues().into_iter().flatten().filter(|draw| shows_a_view(draw.kind.material));
    let mut objects: Vec<_> = draws.flat_map(|draw| frame.draws.objects(draw)).copied().collect();
    objects.sort_unstable();
    objects.dedup();
    let (camera, projection, path, mirror_depth) =
        (frame.camera, &frame.projection, frame.settings.path, frame.settings.mirror_depth);
    let mut waiting = candidates(stage, &Outer { index: None, camera, projection, path, mirror_depth }, &objects);
    if waiting.is_empty() {
        return Vec::new();
    }

    let screens: Vec<_> =
        (0..stage.scene.objects.len()).filter(|&it| shows_a_view(stage.scene.objects[it].material)).collect();
    let picture = frame.projection.size.element_product().max(LEAST_PICTURE_PIXELS) as f32;
    let (mut views, mut spent) = (Vec::new(), 0.0);
    while let Some(largest) = (0..waiting.len()).max_by(|&a, &b| waiting[a].pixels.total_cmp(&waiting[b].pixels)) {
        let Candidate { mut view, pixels } = waiting.swap_remove(largest);
        if views.len() == MOST_VIEWS || pixels < LEAST_SHARE * picture {
            break;
        }
        let size_at = |divisor: u32| (view.projection.size / divisor).max(UVec2::ONE);
        let cost_at = |divisor| size_at(divisor).element_product() as f32 / picture;
        let Some((_, divisor)) = BUDGETS.into_iter().find(|&(budget, divisor)| spent + cost_at(divisor) <= budget)
        else {
            continue;
        };
        spent += cost_at(divisor);
        view.projection = Projection::new(view.camera, size_at(divisor), Vec2::ZERO);

        let SubView { camera, ref projection, path, mirror_depth, .. } = view;
        let all_bounds = stage.pose.object_bounds();
        let seen = screens.iter().copied().filter(|&it| !all_bounds[it].is_empty() && projection.sees(&all_bounds[it]));
        let outer = Outer { index: Some(views.len()), camera, projection, path, mirror_depth };
        waiting.extend(candidates(stage, &outer, &seen.collect::<Vec<_>>()));
        views.push(view);
    }
    views
}

/// Mirrors in one plane, or the objects that show one monitor.
struct Group {
    screen: Screen,
    /// A mirror's.
    plane: Vec4,
    objects: Vec<usize>,
}

fn candidates(stage: &Stage, outer: &Outer, objects: &[usize]) -> Vec<Candidate> {
    let mut groups: Vec<Group> = Vec::new();
    for &object in objects.iter().filter(|_| outer.mirror_depth > 0) {
        let Some(screen) = stage.scene.material_of(object).screen else { continue };
        let plane = if screen == Screen::Mirror { mirror_plane(stage, object, outer.camera) } else { Some(Vec4::ZERO) };
        let Some(plane) = plane else { continue };
        let tolerance = Vec4::splat(1e-4).with_w(1e-4 * stage.pose.object_bounds()[object].radius());
        let is_alike = |it: &&mut Group| it.screen == screen && (it.plane - plane).abs().cmple(tolerance).all();
        // Among thousands of planes, only the latest are compared.
        match groups.iter_mut().rev().take(MOST_VIEWS).find(is_alike) {
            Some(group) => group.objects.push(object),
            None => groups.push(Group { screen, plane, objects: vec![object] }),
        }
    }
    let candidate = |group: &Group| match group.screen {
        Screen::Mirror => mirror(stage, outer, group),
        Screen::Camera(camera, size) => monitor(stage, outer, group, camera, size),
    };
    groups.iter().map(candidate).collect()
}

/// `None` if the camera is behind it.
fn mirror_plane(stage: &Stage, object: usize, camera: Camera) -> Option<Vec4> {
    let geometry = &stage.scene.geometries[stage.scene.objects[object].geometry];
    let place = stage.pose.world_from_object(object);
    let normal = (place.matrix3.inverse().transpose() * *geometry.normals.first()?).try_normalize()?;
    let plane = normal.extend(-normal.dot(place.transform_point3(geometry.positions[0])));
    (plane.dot(camera.eye.extend(1.0)) > 0.0).then_some(plane)
}

/// It sees just the rectangle that the mirrors cover, pixel for pixel.
fn mirror(stage: &Stage, outer: &Outer, group: &Group) -> Candidate {
    let (mut first, mut last, mut radius, outer_size) = (UVec2::MAX, UVec2::ZERO, 0f32, outer.projection.size);
    for &object in &group.objects {
        let material = stage.scene.material_of(object);
        let is_bumpy = material.texture(Slot::Normal).is_some() || material.shader.is_some();
        let margin = if is_bumpy { (outer_size.as_vec2() * BUMP_REACH).as_uvec2() } else { UVec2::ZERO };
        let [low, high] = outer.projection.rectangle_around(stage.pose.corners(&stage.scene, object));
        (first, last) = (first.min(low.saturating_sub(margin)), last.max(high + margin));
        radius = radius.max(stage.pose.object_bounds()[object].radius());
    }
    let pixels = (last + 1 - first).element_product() as f32;
    // A pixel more for the filter.
    let (first, last) = (first.saturating_sub(UVec2::ONE), (last + 1).min(outer_size - 1));
    let size = (last + 1 - first).map(|side| side.next_multiple_of(STEP));

    // From 0 to 1 across the outer picture.
    let (start, extent) = (first.as_vec2() / outer_size.as_vec2(), size.as_vec2() / outer_size.as_vec2());
    let around = outer.camera.crop.unwrap_or(Crop { centre: Vec2::ZERO, half_size: Vec2::ONE });
    let crop = Crop {
        centre: around.centre + (2.0 * start + extent - 1.0) * around.half_size,
        half_size: extent * around.half_size,
    };
    let camera = Camera {
        // A little in front, so that the wall behind a mirror is cut away too.
        clip_plane: Some(group.plane - Vec4::W * 1e-4 * radius),
        ..Camera { crop: Some(crop), ..outer.camera }.mirrored(group.plane)
    };
    // Its picture is left for right.
    let placement = vec4(-1.0 / extent.x, 1.0 / extent.y, 1.0 + start.x / extent.x, -start.y / extent.y);
    Candidate { view: SubView { placement, ..sub_view(stage, outer, group, camera, size) }, pixels }
}

/// Its size is halved while that still leaves it more texels than it has pixels on the screen.
fn monitor(stage: &Stage, outer: &Outer, group: &Group, camera: usize, mut size: UVec2) -> Candidate {
    let (projection, mut across) = (outer.projection, 0f32);
    for &object in &group.objects {
        let bounds = stage.pose.object_bounds()[object];
        let distance = if projection.orthographic { 1.0 } else { bounds.distance_squared(projection.eye).sqrt() };
        across = across.max(bounds.radius() / (distance * projection.half_extent.y) * projection.size.y as f32);
    }
    let placed = NodeCamera::placed(&stage.scene, &stage.pose, camera, size.x as f32 / size.y as f32);
    let outer_side = projection.whole_size.max_element();
    while size.max_element() as f32 / 2.0 >= across.min(2.0 * outer_side).max(STEP as f32) {
        size = (size / 2).max(UVec2::ONE);
    }
    let path = stage.scene.cameras[camera].path.unwrap_or(outer.path);
    Candidate {
        view: SubView { path, ..sub_view(stage, outer, group, placed, size) },
        pixels: across.min(outer_side).powi(2),
    }
}

fn sub_view(stage: &Stage, outer: &Outer, group: &Group, camera: Camera, size: UVec2) -> SubView {
    let mut materials: Vec<_> = group.objects.iter().map(|&object| stage.scene.objects[object].material).collect();
    materials.dedup();
    SubView {
        parent: outer.index,
        materials,
        camera,
        projection: Projection::new(camera, size, Vec2::ZERO),
        path: outer.path,
        mirror_depth: outer.mirror_depth - 1,
        placement: Vec4::ZERO,
    }
}
