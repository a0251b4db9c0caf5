//! Group 3 of the passes that light: see lib/surroundings.wgsl.

use anyhow::Result;
use bytemuck::{Pod, Zeroable, cast_slice};
use glam::{Quat, UVec2, Vec2, Vec3};
use wgpu::{BufferUsages, TextureFormat, TextureViewDimension};

use super::{passes::backdrop, target::RADIANCE_FORMAT, view::Frame};
use crate::{
    gpu::{Gpu, Switches, Texture},
    scene::settings::RenderPath,
};

/// One texel of each kind, to bind where a frame has nothing.
pub struct Blanks {
    pub flat: Texture,
    pub layers: Texture,
    pub cubes: Texture,
    pub depth: Texture,
    /// A uniform or a storage buffer.
    pub buffer: wgpu::Buffer,
}

impl Blanks {
    pub fn new(gpu: &Gpu) -> Self {
        let layers = Texture::array_target(gpu, "blank", UVec2::ONE, 6, 1, RADIANCE_FORMAT);
        let depth = Texture::target(gpu, "blank", UVec2::ONE, TextureFormat::Depth32Float);
        let buffer = gpu.filled_buffer("blank", BufferUsages::UNIFORM | BufferUsages::STORAGE, &[0; 64]);
        Self { flat: layers.slice(0, 0), cubes: layers.seen_as(TextureViewDimension::CubeArray), layers, depth, buffer }
    }
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Detail {
    pub light_from_world: Quat,
    pub color: Vec3,
    pub shadow: f32,
    pub first_map: u32,
    pub map_count: u32,
    pub is_masked: u32,
    pub cookie_scale: f32,
    pub cookie: i32,
    pub falloff: i32,
    pub half_size: Vec2,
}

impl Detail {
    pub fn plain() -> Self {
        Self { light_from_world: Quat::IDENTITY, cookie: -1, falloff: -1, ..Self::zeroed() }
    }
}

/// See lib/fragment_lists.wgsl.
#[derive(Clone)]
pub struct FragmentLists {
    pub layout: wgpu::Buffer,
    pub lists: wgpu::Buffer,
}

#[derive(Clone)]
pub struct Surroundings {
    pub detail_of_light: wgpu::Buffer,
    /// And after them the shadow maps.
    pub details: Texture,
    pub atlas: Option<Texture>,
    pub screen_terms: Option<Texture>,
    /// The detail of the light whose shadow is in the mask, or 0.
    pub masked_detail: u32,
    pub lists: Option<FragmentLists>,
    /// They are a sub-view's, with the shadow maps of the view that it is in.
    pub is_shared: bool,
    pub switches: Switches,
}

impl Surroundings {
    /// `details` must start with a plain one and then the sky's. `lights` pairs lights with places in it.
    pub fn new<Map: Pod>(
        frame: &Frame,
        details: &[Detail],
        lights: &[(u32, u32)],
        maps: &[Map],
        atlas: Option<Texture>,
    ) -> Result<Self> {
        let (gpu, stage) = (frame.gpu, frame.stage);
        let mut of_light = vec![0; if lights.is_empty() { 0 } else { stage.lights.count() as usize }];
        lights.iter().for_each(|&(light, detail)| of_light[light as usize] = detail);
        let of_place: Vec<u32> =
            stage.lights.tree.order().iter().map_while(|&light| of_light.get(light as usize).copied()).collect();
        let any = |has: fn(&Detail) -> bool| u32::from(details.iter().any(has));
        let switches = vec![
            ("HAS_ENVIRONMENT", stage.has_ambient_light().into()),
            ("PROBES", (!stage.scene.probes.is_empty()).into()),
            ("SKY_SAMPLES", (details.len() - 1 - lights.len()) as u32),
            ("DETAILS", (!lights.is_empty()).into()),
            ("SHADOWS", any(|it| it.shadow > 0.0)),
            ("COOKIES", any(|it| it.cookie >= 0 || it.falloff >= 0)),
            ("AREA_LIGHTS", any(|it| it.half_size.x > 0.0)),
        ];
        let maps_before = (size_of_val(details) / size_of::<Map>()) as u32;
        let placed: Vec<_> = details.iter().map(|it| Detail { first_map: it.first_map + maps_before, ..*it }).collect();
        let records: Vec<u8> = [cast_slice(&placed), cast_slice(maps)].concat();
        let masked_detail = details.iter().position(|it| it.is_masked != 0).unwrap_or(0) as u32;
        Ok(Self {
            detail_of_light: gpu.storage("the lights' details", &of_place)?,
            details: gpu.table("the shadow maps", &records)?,
            atlas,
            screen_terms: None,
            masked_detail,
            lists: None,
            is_shared: false,
            switches,
        })
    }

    pub fn for_sub_view(&self, path: RenderPath) -> Self {
        let mut switches = self.switches.clone();
        switches.push(("SUB_VIEW", self.atlas.is_some().into()));
        if path == RenderPath::VertexLit {
            switches.retain(|(name, _)| ["HAS_ENVIRONMENT", "PROBES"].contains(name));
        }
        Self { masked_detail: 0, is_shared: true, switches, ..self.clone() }
    }

    pub fn switches_on_screen(&self) -> Switches {
        vec![
            ("READS_SCREEN_TERMS", self.screen_terms.is_some().into()),
            ("READS_SHADOW_MASK", (self.masked_detail > 0).into()),
        ]
    }

    pub fn bind(&self, frame: &Frame) -> wgpu::BindGroup {
        let (gpu, stage, blank) = (frame.gpu, frame.stage, &frame.stage.blank);
        gpu.bind(
            "lib/surroundings",
            &[
                ("detail_of_light", &self.detail_of_light),
                ("details", &self.details),
                ("shadow_atlas", self.atlas.as_ref().unwrap_or(&blank.depth)),
                ("shadow_sampler", &gpu.comparing_sampler),
                ("cookies", &stage.cookies.layers),
                ("screen_terms", self.screen_terms.as_ref().unwrap_or(&blank.flat)),
                ("backdrop", backdrop::texture(frame).as_ref().unwrap_or(&blank.flat)),
                ("probes", &stage.probes.uniform),
                ("probe_maps", &stage.probes.maps),
                ("surroundings_sampler", &gpu.sampler),
                ("list_layout", self.lists.as_ref().map_or(&blank.buffer, |it| &it.layout)),
                ("fragment_lists", self.lists.as_ref().map_or(&blank.buffer, |it| &it.lists)),
            ],
        )
    }
}

#[test]
fn the_detail_matches_the_shader() {
    crate::gpu::assert_layout!(
        "lib/surroundings",
        "Detail",
        Detail {
            light_from_world,
            color,
            shadow,
            first_map,
            map_count,
            is_masked,
            cookie_scale,
            cookie,
            falloff,
            half_size
        }
    );
}
