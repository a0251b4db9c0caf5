//! Second-order spherical harmonics, in the matrix form of Ramamoorthi and Hanrahan (2001).

use glam::{Mat4, Vec3};

use crate::{
    render::stage::light_table::{Arrival, LightRecord},
    scene::bounds::Bounds,
};

/// For each of red, green and blue, a matrix `M`: the irradiance on a normal `n` is `(n, 1)ᵀ M (n, 1)`.
pub type Harmonics = [Mat4; 3];

/// Adds a share of a light as the middle of `bounds` gets it. A light within them spreads evenly.
pub fn add_light(harmonics: &mut Harmonics, light: &LightRecord, share: f32, bounds: &Bounds) {
    let Arrival { to_light, illuminance } = light.arrival(bounds.centre(), bounds.radius());
    if illuminance == Vec3::ZERO {
        return;
    }
    // The first three bands of the clamped cosine are 1/4 + cos/2 + 5/32 (3 cos² - 1).
    let column = (to_light * (15.0 / 32.0)).extend(0.25);
    let last = (to_light * 0.25).extend(0.25 - 5.0 / 32.0 * to_light.length_squared());
    let form = Mat4::from_cols(column * to_light.x, column * to_light.y, column * to_light.z, last);
    for (sum, amount) in harmonics.iter_mut().zip(illuminance.to_array()) {
        *sum += form * (amount * share);
    }
}
