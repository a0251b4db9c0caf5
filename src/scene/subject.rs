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
    /// How many times the size of what stands on it this one may be, and still belong to the subject.
    largest: f32,
}

/// Empty if nothing shows. `sky` is what [`sky_dome::find`] returned.
pub fn bounds(scene: &Scene, pose: &Pose, sky: &[usize]) -> Bounds {
    let mut objects = shown_without_sky(scene, pose, sky);
    drop_backdrops(scene, pose, &mut objects);

    let mut standing = Bounds::EMPTY;
    let mut sheets = Vec::new();
    for object in objects {
        let bounds = pose.object_bounds()[object];
        let size = bounds.half_size();
        if size.y > THINNESS * size.x.min(size.z) {
            standing = standing.union(bounds);
            continue;
        }
        let material = &pose.values.materials[scene.objects[object].material];
        let has_thickness = size.y > 1e-3 * bounds.radius();
        let largest = if material.lets_light_through() {
            LARGEST_CLEAR
        } else if has_thickness {
            LARGEST_SLAB
        } else {
            LARGEST_PLANE
        };
        sheets.push(Sheet { bounds, largest });
    }
    if standing.is_empty() {
        standing = lying_on_the_largest(&sheets);
    }
    with_all_but_grounds(standing, &sheets)
}

/// The objects that can be seen, and are neither the sky nor far off in it.
fn shown_without_sky(scene: &Scene, pose: &Pose, sky: &[usize]) -> Vec<usize> {
    let sky = if sky_dome::is_seen_from_inside(scene, pose, sky) { sky } else { &[] };
    let dome = pose.bounds_of(sky.iter().copied());
    let mut shown = Vec::new();
    for (object, &bounds) in pose.object_bounds().iter().enumerate() {
        let material = &pose.values.materials[scene.objects[object].material];
        let is_invisible = material.alpha == Alpha::Blend
            && material.base_color.w == 0.0
            && material.shader.is_none()
            && material.hides_clear_texels();
        let is_sky = sky.contains(&object) || (!sky.is_empty() && is_far_in_the_sky(bounds, dome));
        if !(bounds.is_empty() || is_sky || is_invisible) {
            shown.push(object);
        }
    }
    shown
}

/// Grows `standing` by each sheet that is not a ground: one that lies under it and is much larger.
fn with_all_but_grounds(standing: Bounds, sheets: &[Sheet]) -> Bounds {
    // Tiles count by the whole floor that they make.
    let is_tile = |sheet: &Sheet| sheet.bounds.max.y <= standing.min.y + 0.1 * standing.half_size().y;
    let mut floor = Bounds::EMPTY;
    for sheet in sheets {
        if is_tile(sheet) {
            floor = floor.union(sheet.bounds);
        }
    }

    let mut subject = standing;
    for sheet in sheets {
        let radius = if is_tile(sheet) { floor.radius() } else { sheet.bounds.radius() };
        // A roof is no ground.
        let is_under = sheet.bounds.min.y < standing.max.y;
        let is_ground = standing.radius().is_normal() && is_under && radius > sheet.largest * standing.radius();
        if !is_ground {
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
    // Tries to drop the largest object, then the two largest, and so on. At least one object stays.
    let fewest_kept = objects.len().saturating_sub(MOST_BACKDROPS).max(1);
    for kept in (fewest_kept..objects.len()).rev() {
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
    let Some(ground) = sheets.iter().max_by(|a, b| a.bounds.radius().total_cmp(&b.bounds.radius())) else {
        return Bounds::EMPTY;
    };
    let mut above = Bounds::EMPTY;
    for sheet in sheets {
        if sheet.bounds.max.y > ground.bounds.max.y {
            above = above.union(sheet.bounds);
        }
    }
    above
}
