//! Generated stonework for the demo: a repeating course of blocks as colour, roughness and normal maps.

use glam::{UVec2, Vec2, Vec3, Vec3Swizzles, vec2, vec3};
use rayon::prelude::*;

use super::skies::smoothstep;
use crate::{
    import::mipmaps,
    scene::{
        Scene,
        color::srgb_from_linear,
        geometry::Geometry,
        material::{Material, Slot},
        texture::{Encoding, ImageLevel},
    },
};

/// Along each side of a map.
const TEXELS: u32 = 512;
/// The width and height that one repeat covers.
const METRES: f32 = 4.0;

pub struct Masonry {
    /// Blocks across and down one repeat.
    pub blocks: Vec2,
    /// How far every other row is shifted, in blocks.
    pub stagger: f32,
    /// Blocks take these by turns.
    pub colors: [Vec3; 2],
    pub roughness: f32,
    /// The depth of the stone's grain, in metres.
    pub grain: f32,
}

/// The surface at one texel.
struct Stone {
    color: Vec3,
    roughness: f32,
    /// Above the joints, in metres.
    height: f32,
}

impl Masonry {
    pub fn material(&self, scene: &mut Scene, name: &str) -> usize {
        let stone = |index| self.stone((texel_at(index).as_vec2() + 0.5) / TEXELS as f32);
        let stones: Vec<_> = (0..TEXELS * TEXELS).into_par_iter().map(stone).collect();
        // It wraps, so that the normal map tiles.
        let at = |texel: UVec2| &stones[(texel.y % TEXELS * TEXELS + texel.x % TEXELS) as usize];
        let color = add_map(scene, Encoding::Srgb, &|texel| at(texel).color.map(srgb_from_linear));
        let roughness = add_map(scene, Encoding::Linear, &|texel| vec3(0.0, at(texel).roughness, 0.0));
        let normal = add_map(scene, Encoding::Linear, &|texel| {
            let slope = |step| (at(texel + step).height - at(texel).height) * TEXELS as f32 / METRES;
            vec3(-slope(UVec2::X), slope(UVec2::Y), 1.0).normalize() * 0.5 + 0.5
        });
        let material = Material::default()
            .with_texture(Slot::BaseColor, color)
            .with_texture(Slot::MetallicRoughness, roughness)
            .with_texture(Slot::Normal, normal);
        scene.add_material(material.named(name))
    }

    fn stone(&self, uv: Vec2) -> Stone {
        let row = (uv.y * self.blocks.y).floor();
        let in_blocks = uv * self.blocks + vec2(row % 2.0 * self.stagger, 0.0);
        let block = in_blocks.floor() % self.blocks;
        let to_joint = ((0.5 - (in_blocks.fract() - 0.5).abs()) * METRES / self.blocks).min_element();
        // 0 in a joint, rising over the bevel to 1 on the block's face.
        let face = smoothstep(0.002, 0.018, to_joint);
        let [coarse, medium, fine] = [8.0, 24.0, 96.0].map(|cells| noise(uv * cells, cells) - 0.5);
        let tone = 0.8 + 0.3 * hash(block) + 0.2 * coarse + 0.12 * medium;
        Stone {
            color: self.colors[(block.x + block.y) as usize % 2] * tone * (0.4 + 0.6 * face),
            roughness: (self.roughness * (1.0 + 0.5 * coarse + 0.3 * medium)).max(0.9 * (1.0 - face)),
            height: 0.005 * face + self.grain * (medium + 0.5 * fine),
        }
    }
}

fn texel_at(index: u32) -> UVec2 {
    UVec2::new(index % TEXELS, index / TEXELS)
}

/// `value` gives each texel's channels from 0 to 1, already encoded.
fn add_map(scene: &mut Scene, encoding: Encoding, value: &dyn Fn(UVec2) -> Vec3) -> usize {
    let texel = |index| (value(texel_at(index)).extend(1.0) * 255.0 + 0.5).to_array().map(|channel| channel as u8);
    let level = ImageLevel { size: UVec2::splat(TEXELS), texels: (0..TEXELS * TEXELS).map(texel).collect() };
    scene.add_image(mipmaps::build(level, encoding))
}

/// Lays the texture over each face from the axis nearest its normal, so that courses run level and to scale.
pub fn project_texture(geometry: &mut Geometry) {
    for (vertex, (position, normal)) in geometry.positions.iter().zip(&geometry.normals).enumerate() {
        let (uv, tangent, up) = match normal.abs().max_position() {
            0 => (position.zy(), Vec3::Z, Vec3::NEG_Y),
            1 => (position.xz(), Vec3::X, Vec3::NEG_Z),
            _ => (position.xy(), Vec3::X, Vec3::NEG_Y),
        };
        geometry.uv_sets[0][vertex] = uv / METRES;
        geometry.tangents[vertex] = tangent.extend(normal.cross(tangent).dot(up).signum());
    }
}

fn hash(cell: Vec2) -> f32 {
    fastrand::Rng::with_seed((cell.x as u64) << 32 | cell.y as u64).f32()
}

/// Value noise that repeats after `period` cells.
fn noise(point: Vec2, period: f32) -> f32 {
    let corner = |x, y| hash((point.floor() + vec2(x, y)) % period);
    let blend = point.fract().map(|t| smoothstep(0.0, 1.0, t));
    let columns = vec2(corner(0.0, 0.0), corner(1.0, 0.0)).lerp(vec2(corner(0.0, 1.0), corner(1.0, 1.0)), blend.y);
    columns.dot(vec2(1.0 - blend.x, blend.x))
}
