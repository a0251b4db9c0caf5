//! What the default view frames: the scene without its sky, or a ground that only holds it up.

use super::{Scene, bounds::Bounds, material::Alpha, pose::Pose, sky_dome};

/// A ground is no thicker than this share of its width.
const THINNESS: f32 = 0.05;
/// A ground more than this many times the size of what stands on it is left out. A clear one need only be larger.
const HUGE: f32 = 3.0;

/// Empty if nothing shows. `sky` is what [`sky_dome::find`] returned.
pub fn bounds(scene: &Scene, pose: &Pose, sky: &[usize]) -> Bounds {
    let sky = if sky_dome::is_seen_from_inside(scene, pose, sky) { sky } else { &[] };
    let (mut standing, mut grounds) = (Bounds::EMPTY, Vec::new());
    for (object, &bounds) in pose.object_bounds().iter().enumerate() {
        let material = &pose.values.materials[scene.objects[object].material];
        let is_invisible = material.alpha == Alpha::Blend && material.base_color.w == 0.0 && material.shader.is_none();
        if bounds.is_empty() || sky.contains(&object) || (is_invisible && material.hides_clear_texels()) {
            continue;
        }
        let size = bounds.half_size();
        if size.y <= THINNESS * size.x.min(size.z) {
            grounds.push((bounds, material.lets_light_through()));
        } else {
            standing = standing.union(bounds);
        }
    }
    // Tiles count by the whole floor that they make. A roof is no ground.
    let is_under = |ground: &Bounds| ground.max.y < standing.centre().y || standing.is_empty();
    let floor = grounds.iter().map(|(ground, _)| *ground).filter(is_under).fold(Bounds::EMPTY, Bounds::union);
    let mut subject = standing;
    for (ground, is_clear) in grounds {
        let largest = standing.radius() * if is_clear { 1.0 } else { HUGE };
        let is_large = ground.radius() > largest || (ground.radius() > standing.radius() && floor.radius() > largest);
        if !(standing.radius().is_normal() && is_under(&ground) && is_large) {
            subject = subject.union(ground);
        }
    }
    subject
}
