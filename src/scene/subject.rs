//! What the default view frames: the scene without its sky, or a ground that only holds it up.

use super::{Scene, bounds::Bounds, material::Alpha, pose::Pose, sky_dome};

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
    let (mut standing, mut sheets) = (Bounds::EMPTY, Vec::new());
    for (object, &bounds) in pose.object_bounds().iter().enumerate() {
        let material = &pose.values.materials[scene.objects[object].material];
        let is_invisible = material.alpha == Alpha::Blend && material.base_color.w == 0.0 && material.shader.is_none();
        if bounds.is_empty() || sky.contains(&object) || (is_invisible && material.hides_clear_texels()) {
            continue;
        }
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

/// For a scene that is all sheets, such as a book on a ground.
fn lying_on_the_largest(sheets: &[Sheet]) -> Bounds {
    let Some(ground) = sheets.iter().map(|it| it.bounds).max_by(|a, b| a.radius().total_cmp(&b.radius())) else {
        return Bounds::EMPTY;
    };
    sheets.iter().map(|it| it.bounds).filter(|it| it.max.y > ground.max.y).fold(Bounds::EMPTY, Bounds::union)
}
