//! What the default view frames: the scene without its sky, or a ground that only holds it up.

use super::{Scene, bounds::Bounds, form::Form, material::Alpha, pose::Pose, sky_dome};

/// A ground is no thicker than this share of its width.
const THINNESS: f32 = 0.12;
/// How many times the size of what stands on it a ground may be, and still belong to the subject.
const LARGEST_CLEAR: f32 = 1.0;
const LARGEST_PLANE: f32 = 3.0;
/// One with a thickness may be a board with small parts on it.
const LARGEST_SLAB: f32 = 12.0;

/// A thin, level object.
struct Sheet {
    bounds: Bounds,
    largest: f32,
}

/// Empty if nothing shows. `sky` is what [`sky_dome::find`] returned.
pub fn bounds(scene: &Scene, pose: &Pose, sky: &[usize]) -> Bounds {
    let sky = if sky_dome::is_seen_from_inside(scene, pose, sky) { sky } else { &[] };
    let (mut shown, dome) = (Vec::new(), pose.bounds_of(sky.iter().copied()));
    for (object, &bounds) in pose.object_bounds().iter().enumerate() {
        let material = &pose.values.materials[scene.objects[object].material];
        let is_invisible = material.alpha == Alpha::Blend && material.base_color.w == 0.0 && material.shader.is_none();
        let is_sky = sky.contains(&object) || (!sky.is_empty() && is_far_in_the_sky(bounds, dome));
        if !(bounds.is_empty() || is_sky || (is_invisible && material.hides_clear_texels())) {
            shown.push(object);
        }
    }
    drop_backdrops(scene, pose, &mut shown);

    let (mut standing, mut sheets) = (Bounds::EMPTY, Vec::new());
    for object in shown {
        let (bounds, material) = (pose.object_bounds()[object], &pose.values.materials[scene.objects[object].material]);
        let size = bounds.half_size();
        if size.y > THINNESS * size.x.min(size.z) {
            standing = standing.union(bounds);
            continue;
        }
        let largest = if size.y > 1e-3 * bounds.radius() { LARGEST_SLAB } else { LARGEST_PLANE };
        sheets.push(Sheet { bounds, largest: if material.lets_light_through() { LARGEST_CLEAR } else { largest } });
    }
    if standing.is_empty() {
        standing = lying_on_the_largest(&sheets);
    }

    // A roof is no ground. Tiles count by the whole floor that they make.
    let is_under = |sheet: &Sheet| sheet.bounds.min.y < standing.max.y;
    let is_tile = |sheet: &Sheet| sheet.bounds.max.y <= standing.min.y + 0.1 * standing.half_size().y;
    let floor = sheets.iter().filter(|it| is_tile(it)).fold(Bounds::EMPTY, |floor, tile| floor.union(tile.bounds));
    let mut subject = standing;
    for sheet in &sheets {
        let radius = if is_tile(sheet) { floor.radius() } else { sheet.bounds.radius() };
        if !(standing.radius().is_normal() && is_under(sheet) && radius > sheet.largest * standing.radius()) {
            subject = subject.union(sheet.bounds);
        }
    }
    subject
}

/// As a moon or a cloud is: past the dome, or high up and close to it.
fn is_far_in_the_sky(bounds: Bounds, dome: Bounds) -> bool {
    let place = (bounds.centre() - dome.centre()) / dome.half_size();
    bounds.intersection(dome).is_empty() || (place.y > 0.0 && place.length() > 0.6)
}

/// Takes out the huge open surfaces, whichever way they face: a studio's floor and wall, or a ground in a Z-up file.
fn drop_backdrops(scene: &Scene, pose: &Pose, objects: &mut Vec<usize>) {
    const MOST_BACKDROPS: usize = 4;
    let radius = |object: usize| pose.object_bounds()[object].radius();
    objects.sort_unstable_by(|&a, &b| radius(a).total_cmp(&radius(b)));
    for kept in (objects.len().saturating_sub(MOST_BACKDROPS).max(1)..objects.len()).rev() {
        let rest = pose.bounds_of(objects[..kept].iter().copied()).radius();
        let is_open = |&object: &usize| Form::of(&scene.geometries[scene.objects[object].geometry]).is_sheet;
        // A label on a wall, with nothing else, is a wall.
        let has_a_solid = || !objects[..kept].iter().all(is_open);
        if radius(objects[kept]) > LARGEST_SLAB * rest && objects[kept..].iter().all(is_open) && has_a_solid() {
            objects.truncate(kept);
        }
    }
}

/// For a scene that is all sheets, such as a book on a ground.
fn lying_on_the_largest(sheets: &[Sheet]) -> Bounds {
    let Some(ground) = sheets.iter().map(|it| it.bounds).max_by(|a, b| a.radius().total_cmp(&b.radius())) else {
        return Bounds::EMPTY;
    };
    sheets.iter().map(|it| it.bounds).filter(|it| it.max.y > ground.max.y).fold(Bounds::EMPTY, Bounds::union)
}
