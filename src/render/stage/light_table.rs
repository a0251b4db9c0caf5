//! The lights as the shaders read them.

use anyhow::Result;
use bytemuck::{Pod, Zeroable, cast_slice};
use glam::{Vec3, Vec4};

use super::light_tree::{LightTree, UNBOUNDED};
use crate::{
    gpu::{Gpu, Table, Texture},
    scene::{
        bounds::Bounds,
        light::{LightKind, PlacedLight},
    },
};

/// A light has a *number*, by the order in which it was given, and a *place*, by the order of the tree.
pub struct LightTable {
    /// The records by place, and then the tree's nodes.
    table: Table,
    pub tree: LightTree,
    /// By number.
    placed: Vec<PlacedLight>,
}

impl LightTable {
    pub fn new(gpu: &Gpu) -> Self {
        Self { table: Table::new(gpu, "the lights"), tree: LightTree::default(), placed: Vec::new() }
    }

    pub fn place(&mut self, gpu: &Gpu, lights: impl Iterator<Item = PlacedLight>) -> Result<()> {
        self.placed.clear();
        self.placed.extend(lights);
        self.tree.update(&self.placed.iter().map(bounding_sphere).collect::<Vec<_>>());
        let records: Vec<_> = self.tree.order().iter().map(|&light| LightRecord::new(self.get(light))).collect();
        self.table.write(gpu, &[cast_slice(&records), cast_slice(self.tree.nodes())])
    }

    pub fn texture(&self) -> &Texture {
        &self.table.texture
    }

    pub fn get(&self, light: u32) -> &PlacedLight {
        &self.placed[light as usize]
    }

    pub fn record(&self, place: u32) -> &LightRecord {
        self.table.record(place as usize)
    }

    /// Calls `visit` with each light that reaches a point.
    pub fn visit_reaching(&self, point: Vec3, mut visit: impl FnMut(u32)) {
        self.tree.visit_touching(&Bounds::around(point, Vec3::ZERO), |place, _| {
            if self.record(place).arrival(point, 0.0).illuminance != Vec3::ZERO {
                visit(self.tree.order()[place as usize]);
            }
        });
    }

    pub fn count(&self) -> u32 {
        self.tree.order().len() as u32
    }
}

/// One form for all three kinds, so that the shader has no branch. See `Light` in lib/frame.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct LightRecord {
    world_position: Vec3,
    inverse_range_squared: f32,
    intensity: Vec3,
    cone_offset: f32,
    cone_axis: Vec3,
    is_local: f32,
}

pub struct Arrival {
    pub to_light: Vec3,
    /// In lux, on a surface that faces the light.
    pub illuminance: Vec3,
}

impl LightRecord {
    /// `arrival` in lib/frame.wgsl, times the intensity. A light nearer than `least_distance` is no
    /// brighter than it would be there, and the vector to it is shorter than 1.
    pub fn arrival(&self, point: Vec3, least_distance: f32) -> Arrival {
        let offset = self.world_position - point * self.is_local;
        let reach = offset.length_squared() * self.inverse_range_squared;
        let cone = self.cone_axis.dot(offset.normalize_or_zero()) + self.cone_offset;
        let distance = offset.length().max(least_distance * self.is_local).max(1e-7);
        let falloff = (1.0 - reach * reach).max(0.0) * cone.clamp(0.0, 1.0) / distance;
        Arrival { to_light: offset / distance, illuminance: self.intensity * falloff * falloff }
    }

    fn new(light: &PlacedLight) -> Self {
        let point = Self {
            world_position: light.position,
            inverse_range_squared: light.emitter.range.map_or(0.0, |range| range.powi(-2).min(f32::MAX)),
            intensity: light.emitter.intensity,
            cone_offset: 1.0,
            cone_axis: Vec3::ZERO,
            is_local: 1.0,
        };
        match light.emitter.kind {
            LightKind::Point => point,
            LightKind::Directional => {
                Self { world_position: -light.direction, inverse_range_squared: 0.0, is_local: 0.0, ..point }
            }
            // What vertex lights and harmonics make of it. Pixels get its true shape.
            LightKind::Area { .. } => Self { cone_axis: -light.direction * 1.5, cone_offset: 0.0, ..point },
            LightKind::Spot { inner, outer } => {
                // KHR_lights_punctual's ramp, with its floor for a hard-edged cone.
                let scale = 1.0 / (inner.cos() - outer.cos()).max(0.001);
                Self { cone_axis: -light.direction * scale, cone_offset: -outer.cos() * scale, ..point }
            }
        }
    }
}

/// The smallest sphere that holds all that the light reaches.
fn bounding_sphere(light: &PlacedLight) -> Vec4 {
    let (ahead, radius) = match (light.emitter.kind, light.emitter.range.filter(|&range| range < UNBOUNDED)) {
        (LightKind::Directional, _) | (_, None) => return Vec4::W * UNBOUNDED,
        (LightKind::Point | LightKind::Area { .. }, Some(range)) => (0.0, range),
        (LightKind::Spot { outer, .. }, Some(range)) if outer > std::f32::consts::FRAC_PI_4 => {
            (range * outer.cos(), range * outer.sin())
        }
        // The light itself is on this sphere, and is brightest there, so rounding needs a margin.
        (LightKind::Spot { outer, .. }, Some(range)) => (0.5 * range / outer.cos(), 0.501 * range / outer.cos()),
    };
    (light.position + light.direction * ahead).extend(radius)
}

#[test]
fn the_record_matches_the_shader() {
    crate::gpu::assert_layout!(
        crate::render::shaders::shader::<()>("lib/frame"),
        "Light",
        LightRecord { world_position, inverse_range_squared, intensity, cone_offset, cone_axis, is_local }
    );
}
