//! Lighting in double precision, from the specifications. It shares no code with the renderer.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use glam::{DVec3, dvec3};
use latelight::scene::{
    light::{LightKind, PlacedLight},
    material::Material,
};

/// A point of a surface that faces +Z, as one eye sees it.
pub struct Spot {
    position: DVec3,
    to_eye: DVec3,
    color: DVec3,
    metallic: f64,
    alpha: f64,
    white_metal_albedo: f64,
}

impl Spot {
    pub fn new(material: &Material, position: DVec3, eye: DVec3) -> Self {
        let (to_eye, alpha) = ((eye - position).normalize(), f64::from(material.roughness).powi(2));
        let (color, metallic) = (material.base_color.truncate().as_dvec3(), material.metallic.into());
        Self { position, to_eye, color, metallic, alpha, white_metal_albedo: white_metal_albedo(alpha, to_eye) }
    }

    pub fn radiance(&self, light: &PlacedLight) -> DVec3 {
        let (to_light, share) = arriving(light, self.position);
        if to_light.z <= 0.0 {
            return DVec3::ZERO;
        }
        self.brdf(to_light) * light.emitter.intensity.as_dvec3() * share * to_light.z
    }

    /// glTF 2.0's appendix B, with the specular lobe scaled as in Turquin 2019.
    fn brdf(&self, to_light: DVec3) -> DVec3 {
        let grazing = (1.0 - (to_light + self.to_eye).normalize().dot(self.to_eye)).powi(5);
        let f0 = DVec3::splat(0.04).lerp(self.color, self.metallic);
        let compensation = 1.0 + f0 * (1.0 / self.white_metal_albedo - 1.0);
        let specular = f0.lerp(DVec3::ONE, grazing) * microfacets(self.alpha, self.to_eye, to_light) * compensation;
        specular + self.color * (1.0 - self.metallic) * (1.0 - (0.04 + 0.96 * grazing)) / PI
    }
}

/// The direction to a light, and the share of its intensity that arrives, by KHR_lights_punctual.
fn arriving(light: &PlacedLight, position: DVec3) -> (DVec3, f64) {
    let (offset, axis) = (light.position.as_dvec3() - position, light.direction.as_dvec3());
    let window = light.emitter.range.map_or(1.0, |range| (1.0 - (offset.length() / f64::from(range)).powi(4)).max(0.0));
    let falloff = window * window / offset.length_squared();
    match light.emitter.kind {
        LightKind::Directional => (-axis, 1.0),
        LightKind::Area { .. } => unreachable!("an area light is tested as a grid of points"),
        LightKind::Point => (offset.normalize(), falloff),
        LightKind::Spot { inner, outer } => {
            let (inner, outer) = (f64::from(inner).cos(), f64::from(outer).cos());
            let cone = ((axis.dot(-offset.normalize()) - outer) / (inner - outer)).clamp(0.0, 1.0);
            (offset.normalize(), falloff * cone * cone)
        }
    }
}

/// GGX times height-correlated Smith visibility.
fn microfacets(alpha: f64, to_eye: DVec3, to_light: DVec3) -> f64 {
    let (squared, n_dot_h) = (alpha * alpha, (to_eye + to_light).normalize().z);
    let distribution = squared / (PI * (n_dot_h * n_dot_h * (squared - 1.0) + 1.0).powi(2));
    let root = |cosine: f64| (cosine * cosine * (1.0 - squared) + squared).sqrt();
    distribution * 0.5 / (to_light.z * root(to_eye.z) + to_eye.z * root(to_light.z))
}

/// By the midpoint rule, which is fine for rough surfaces only.
fn white_metal_albedo(alpha: f64, to_eye: DVec3) -> f64 {
    const STEPS: u32 = 96;
    let term = |index: u32| {
        let [tilt, turn] = [index / STEPS, index % STEPS].map(|step| (f64::from(step) + 0.5) / f64::from(STEPS));
        let ((sin, cos), turn) = ((tilt * FRAC_PI_2).sin_cos(), turn * TAU);
        microfacets(alpha, to_eye, dvec3(sin * turn.cos(), sin * turn.sin(), cos)) * cos * sin
    };
    (0..STEPS * STEPS).map(term).sum::<f64>() * FRAC_PI_2 * TAU / f64::from(STEPS * STEPS)
}
