//! Mirrors and monitors. Each is a view of its own, drawn before the view that shows it. This chooses which get one,
//! largest on the screen first, and at what size.

use glam::{UVec2, Vec2, Vec4, vec4};

use super::{
    draws::list::DrawList, projection::Projection, shaders::shared::MIRROR_BUMP_REACH, stage::Stage, view::Frame,
};
use crate::{
    gpu::Rectangle,
    scene::{
        camera::{Camera, Crop, NodeCamera},
        material::{Screen, Slot},
        settings::{AntiAliasing, RenderPath, Settings, ViewMode},
    },
};

const MOST_VIEWS: usize = 128;
/// Sub-views are drawn at full, half and quarter size until their pixels add up to so many pictures.
const BUDGETS: [Budget; 3] =
    [Budget { divisor: 1, pictures: 3.0 }, Budget { divisor: 2, pictures: 4.0 }, Budget { divisor: 4, pictures: 4.5 }];
/// In a tiny picture, the rounding of the sizes would use up the budgets.
const LEAST_PICTURE_PIXELS: u32 = 128 * 128;
/// One that covers less of the picture gets no view.
const LEAST_SHARE: f32 = 1.0 / 20_000.0;
/// A mirror's rectangle grows to whole steps of so many pixels, so that its target lasts while the camera moves.
const STEP: u32 = 16;

struct Budget {
    divisor: u32,
    pictures: f32,
}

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

impl SubView {
    /// Takes the frame that it is in, however deep.
    pub fn settings(&self, outer: &Frame) -> Settings {
        Settings {
            mirror_depth: self.mirror_depth,
            path: self.path,
            view: ViewMode::Final,
            aa: AntiAliasing::None,
            shadow_mask: false,
            // No screen-space occlusion while the sky's shadow maps, which are shared, replace it.
            ao: outer.has_screen_space_ao(),
            ..outer.settings.clone()
        }
    }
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

/// A sub-view comes after the one that it shows in.
pub fn plan(frame: &Frame, list: &DrawList) -> Vec<SubView> {
    let stage = frame.stage;
    let shows_a_view = |material: usize| stage.scene.materials[material].screen.is_some();
    let draws = list.queues().into_iter().flatten().filter(|draw| shows_a_view(draw.kind.material));
    let mut objects: Vec<_> = draws.flat_map(|draw| list.objects(draw)).copied().collect();
    objects.sort_unstable();
    objects.dedup();
    let Settings { path, mirror_depth, .. } = frame.settings;
    let outermost = Outer { index: None, camera: frame.camera, projection: &frame.projection, path, mirror_depth };
    let mut waiting = candidates(stage, &outermost, &objects);
    if waiting.is_empty() {
        return Vec::new();
    }

    let screens: Vec<_> =
        (0..stage.scene.objects.len()).filter(|&object| shows_a_view(stage.scene.objects[object].material)).collect();
    let picture = frame.projection.size.element_product().max(LEAST_PICTURE_PIXELS) as f32;
    let mut views = Vec::new();
    // In pictures.
    let mut spent = 0.0;
    while let Some(largest) = (0..waiting.len()).max_by(|&a, &b| waiting[a].pixels.total_cmp(&waiting[b].pixels)) {
        let Candidate { mut view, pixels } = waiting.swap_remove(largest);
        if views.len() == MOST_VIEWS || pixels < LEAST_SHARE * picture {
            break;
        }
        let size_at = |divisor: u32| (view.projection.size / divisor).max(UVec2::ONE);
        let cost_at = |divisor| size_at(divisor).element_product() as f32 / picture;
        let Some(Budget { divisor, .. }) =
            BUDGETS.into_iter().find(|budget| spent + cost_at(budget.divisor) <= budget.pictures)
        else {
            continue;
        };
        spent += cost_at(divisor);
        view.projection = Projection::new(view.camera, size_at(divisor), Vec2::ZERO);

        let SubView { camera, ref projection, path, mirror_depth, .. } = view;
        let all_bounds = stage.pose.object_bounds();
        let seen = screens
            .iter()
            .copied()
            .filter(|&object| !all_bounds[object].is_empty() && projection.sees(&all_bounds[object]));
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
    if outer.mirror_depth == 0 {
        return Vec::new();
    }
    let mut groups: Vec<Group> = Vec::new();
    for &object in objects {
        let Some(screen) = stage.scene.material_of(object).screen else { continue };
        let plane = if screen == Screen::Mirror { mirror_plane(stage, object, outer.camera) } else { Some(Vec4::ZERO) };
        let Some(plane) = plane else { continue };
        let tolerance = Vec4::splat(1e-4).with_w(1e-4 * stage.pose.object_bounds()[object].radius());
        let is_alike =
            |group: &&mut Group| group.screen == screen && (group.plane - plane).abs().cmple(tolerance).all();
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
    let outer_size = outer.projection.size;
    let covered = |&object: &usize| {
        let material = stage.scene.material_of(object);
        let is_bumpy = material.texture(Slot::Normal).is_some() || material.shader.is_some();
        let margin = if is_bumpy { (outer_size.as_vec2() * MIRROR_BUMP_REACH).as_uvec2() } else { UVec2::ZERO };
        outer.projection.rectangle_around(stage.pose.corners(&stage.scene, object)).grown(margin, outer_size)
    };
    let covered = group.objects.iter().map(covered).reduce(Rectangle::union).expect("a group has an object");
    let radius = group.objects.iter().map(|&object| stage.pose.object_bounds()[object].radius()).fold(0.0, f32::max);
    let pixels = covered.pixel_count() as f32;
    // A pixel more for the filter.
    let seen = covered.grown(UVec2::ONE, outer_size);
    let size = seen.size().map(|side| side.next_multiple_of(STEP));

    // From 0 to 1 across the outer picture.
    let (start, extent) = (seen.first.as_vec2() / outer_size.as_vec2(), size.as_vec2() / outer_size.as_vec2());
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
    let projection = outer.projection;
    // In pixels of the outer picture.
    let mut across = 0f32;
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
