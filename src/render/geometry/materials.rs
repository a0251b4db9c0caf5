//! Materials as bind groups, and as the switches of their shaders. See lib/maps.wgsl.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, OnceLock},
};

use glam::{UVec2, Vec3, Vec4};

use super::images::{create_sampler, stack};
use crate::{
    gpu::{Binding, Gpu, Switches, Texture},
    scene::{
        material::{Alpha, Factor, Layer, Material, Model, Screen, Slot},
        settings::Choice,
        shader::UserShader,
        texture::{Sampler, UvTransform},
    },
};

/// The five core slots have the first bindings to themselves, and the other slots share the rest.
const CORE_SLOTS: usize = 5;
const BINDINGS: [[&str; 2]; 8] = [
    ["base_color_map", "base_color_sampler"],
    ["metallic_roughness_map", "metallic_roughness_sampler"],
    ["normal_map", "normal_sampler"],
    ["occlusion_map", "occlusion_sampler"],
    ["emission_map", "emission_sampler"],
    ["first_extra_map", "first_extra_sampler"],
    ["second_extra_map", "second_extra_sampler"],
    ["third_extra_map", "third_extra_sampler"],
];
const PLACEMENTS: usize = 31;

/// An image and how it is read.
type Source = (usize, Sampler);

pub struct Materials {
    textures: Vec<Texture>,
    /// Bound where a material has nothing, and never read.
    placeholder: Texture,
    prepared: Vec<Prepared>,
    pub shadings: Vec<Shading>,
    /// For each anisotropy that has been asked for.
    groups: [OnceLock<Vec<wgpu::BindGroup>>; 16],
    /// By their anisotropy too. A driver allows only some thousands.
    samplers: Mutex<HashMap<(Sampler, u16), wgpu::Sampler>>,
}

/// Materials with the same one can share pipelines.
#[derive(PartialEq)]
pub struct Shading {
    pub switches: Switches,
    pub plug: Option<Arc<str>>,
}

struct Prepared {
    uniform: wgpu::Buffer,
    /// At rest.
    numbers: Vec<f32>,
    /// For each binding, and then each overflow layer.
    sources: Vec<Option<Source>>,
    overflow: Texture,
    shading: usize,
}

impl Materials {
    pub fn new(gpu: &Gpu, materials: &[Material], textures: Vec<Texture>) -> Self {
        let placeholder =
            Texture::from_levels(gpu, "placeholder", UVec2::ONE, wgpu::TextureFormat::Rgba8Unorm, &[&[0; 4]]);
        let mut it = Self {
            textures,
            placeholder,
            prepared: Vec::new(),
            shadings: Vec::new(),
            groups: Default::default(),
            samplers: Default::default(),
        };
        it.prepare(gpu, materials);
        it
    }

    /// Takes up any change to the materials. One whose textures are as they were keeps its buffer and its group.
    pub fn prepare(&mut self, gpu: &Gpu, materials: &[Material]) {
        let (no_overflow, mut earlier) = (
            self.placeholder.seen_as(wgpu::TextureViewDimension::D2Array),
            std::mem::take(&mut self.prepared).into_iter(),
        );
        for material in materials {
            let ((sources, switches), numbers) = (arrange(material), uniform(material, Vec4::ZERO));
            let shading = Shading { switches, plug: material.shader.as_ref().map(|shader| shader.code.clone()) };
            let known = self.shadings.iter().position(|known| *known == shading);
            self.shadings.extend(known.is_none().then_some(shading));
            let shading = known.unwrap_or(self.shadings.len() - 1);
            if let Some(kept) = earlier.next().filter(|it| it.sources == sources) {
                if kept.numbers != numbers {
                    gpu.queue.write_buffer(&kept.uniform, 0, bytemuck::cast_slice(&numbers));
                }
                self.prepared.push(Prepared { numbers, shading, ..kept });
                continue;
            }
            let overflow = sources.iter().skip(BINDINGS.len()).flatten();
            let overflow: Vec<_> = overflow.map(|&(image, sampler)| (&self.textures[image], sampler)).collect();
            let overflow = if overflow.is_empty() { no_overflow.clone() } else { stack(gpu, &overflow) };
            let uniform = gpu.filled_buffer("a material", wgpu::BufferUsages::UNIFORM, bytemuck::cast_slice(&numbers));
            self.prepared.push(Prepared { uniform, numbers, sources, overflow, shading });
            self.groups = Default::default();
        }
    }

    /// Takes up a change to one material's numbers.
    pub fn update(&self, gpu: &Gpu, index: usize, material: &Material) {
        gpu.queue.write_buffer(&self.prepared[index].uniform, 0, bytemuck::cast_slice(&uniform(material, Vec4::ZERO)));
    }

    pub fn image(&self, image: usize) -> &Texture {
        &self.textures[image]
    }

    pub fn shading(&self, material: usize) -> usize {
        self.prepared[material].shading
    }

    /// Group 1 for each material.
    pub fn groups(&self, gpu: &Gpu, anisotropy: u16) -> &[wgpu::BindGroup] {
        self.groups[usize::from(anisotropy - 1)]
            .get_or_init(|| self.prepared.iter().map(|it| self.bind(gpu, it, anisotropy, &it.uniform, None)).collect())
    }

    /// Group 1 for a mirror or a monitor, with its picture as the emission texture.
    pub fn group_showing(
        &self,
        gpu: &Gpu,
        (index, material): (usize, &Material),
        anisotropy: u16,
        picture: &Texture,
        placement: Vec4,
    ) -> wgpu::BindGroup {
        let numbers = uniform(material, placement);
        let uniform = gpu.filled_buffer("a mirror", wgpu::BufferUsages::UNIFORM, bytemuck::cast_slice(&numbers));
        self.bind(gpu, &self.prepared[index], anisotropy, &uniform, Some(picture))
    }

    fn bind(
        &self,
        gpu: &Gpu,
        it: &Prepared,
        anisotropy: u16,
        uniform: &wgpu::Buffer,
        emission: Option<&Texture>,
    ) -> wgpu::BindGroup {
        let mut samplers = self.samplers.lock().expect("no panic under the lock");
        let mut sampler = |sampler| {
            samplers.entry((sampler, anisotropy)).or_insert_with(|| create_sampler(gpu, sampler, anisotropy)).clone()
        };
        let mut bound: [_; BINDINGS.len()] = std::array::from_fn(|place| {
            let source = it.sources.get(place).copied().flatten();
            (source.map_or(&self.placeholder, |it| &self.textures[it.0]), sampler(source.unwrap_or_default().1))
        });
        emission.into_iter().for_each(|picture| bound[Slot::Emission as usize].0 = picture);
        let repeating = sampler(Sampler::default());
        let mut variables: Vec<(&str, &dyn Binding)> =
            vec![("material", uniform), ("overflow_maps", &it.overflow), ("overflow_sampler", &repeating)];
        for ([texture_name, sampler_name], (texture, sampler)) in BINDINGS.into_iter().zip(&bound) {
            variables.extend([(texture_name, *texture as &dyn Binding), (sampler_name, sampler)]);
        }
        gpu.bind("lib/maps", &variables)
    }

    pub fn bytes(&self) -> u64 {
        self.textures.iter().chain(self.prepared.iter().map(|it| &it.overflow)).map(Texture::bytes).sum()
    }
}

/// `base-color` into `BASE_COLOR` and the suffix, once for each choice.
pub(super) fn switch_names<T: Choice>(suffix: &str) -> Vec<&'static str> {
    T::ALL.iter().map(|it| &*format!("{}{suffix}", it.name().to_uppercase().replace(['-', ' '], "_")).leak()).collect()
}

/// What is at each binding and then each overflow layer, and the switches that tell the shader so.
fn arrange(material: &Material) -> (Vec<Option<Source>>, Switches) {
    static NAMES: OnceLock<[Vec<&str>; 2]> = OnceLock::new();
    let [maps, layers] = NAMES.get_or_init(|| [switch_names::<Slot>("_MAP"), switch_names::<Layer>("")]);
    let mut sources: Vec<_> =
        material.textures[..CORE_SLOTS].iter().map(|it| it.map(|it| (it.image, it.sampler))).collect();
    let shader_has = |test: fn(&UserShader) -> bool| material.shader.as_deref().is_some_and(test);
    let is_masked = material.alpha == Alpha::Mask || material.borrows_holes;
    let features = [
        ("MASKED", is_masked),
        ("MASK_TEXTURE", is_masked && material.texture(Slot::BaseColor).is_some()),
        ("BORROWS_HOLES", material.borrows_holes),
        ("DOUBLE_SIDED", material.shows_back_faces() || material.state.cull.is_some()),
        ("SPECULAR_GLOSSINESS", material.model == Model::SpecularGlossiness),
        ("UNLIT", material.model == Model::Unlit),
        ("LAMBERT", matches!(material.model, Model::Lambert | Model::HalfLambert | Model::Ramp)),
        ("LAYERED", material.layers().any(|layer| layer != Layer::LightingModel)),
        ("RIM", material.rim_color != Vec3::ZERO),
        ("EXTRUDED", material.extrusion + material.extrusion_pixels > 0.0),
        ("SCREEN", material.screen.is_some()),
        ("MIRROR", material.screen == Some(Screen::Mirror)),
        ("MONITOR", matches!(material.screen, Some(Screen::Camera(..)))),
        ("USER_SHADER", material.shader.is_some()),
        ("USER_MOVES", shader_has(|it| it.defines("move_vertex"))),
        ("USER_EDITS", shader_has(|it| it.defines("edit_surface"))),
        ("READS_BACKDROP", shader_has(UserShader::reads_backdrop)),
    ];
    let mut switches: Switches = features.into_iter().filter_map(|(name, is_on)| is_on.then_some((name, 1))).collect();
    switches.extend(material.has(Layer::LightingModel).then_some(("MODEL", material.model as u32)));
    switches.extend(material.layers().map(|layer| (layers[layer as usize], 1)));
    for (slot, texture) in material.textures.iter().enumerate().filter_map(|(slot, texture)| Some((slot, (*texture)?)))
    {
        let source = Some((texture.image, texture.sampler));
        let mut extra = 0;
        if slot >= CORE_SLOTS {
            extra = sources[CORE_SLOTS..].iter().position(|&it| it == source).unwrap_or(sources.len() - CORE_SLOTS);
            sources.extend((CORE_SLOTS + extra == sources.len()).then_some(source));
        }
        let map =
            1 | usize::from(texture.transform.is_some()) << 1 | texture.uv_set.min(7) << 2 | slot << 5 | extra << 10;
        switches.push((maps[slot], map as u32));
    }
    (sources, switches)
}

fn uniform(material: &Material, reflection_placement: Vec4) -> Vec<f32> {
    let mut numbers: Vec<_> = Factor::ALL.iter().flat_map(|&factor| material.factor(factor)).copied().collect();
    numbers.resize(numbers.len().next_multiple_of(4), 0.0);
    let placement = |slot: usize| {
        let Some(&Some(texture)) = material.textures.get(slot) else { return [Vec4::ZERO; 2] };
        let matrix = glam::Mat3::from(texture.transform.unwrap_or(UvTransform::IDENTITY).matrix());
        [0, 1].map(|axis| matrix.row(axis).extend(f32::from(texture.sampler.wrap[axis] as u8)))
    };
    numbers.extend((0..PLACEMENTS).flat_map(placement).flat_map(|row| row.to_array()));
    numbers.extend(reflection_placement.to_array());
    numbers.extend(material.shader.as_ref().map_or([Vec4::ZERO; _], |it| it.values()).iter().flat_map(Vec4::to_array));
    numbers
}

#[test]
fn the_uniform_matches_the_shader() {
    let (material, (fields, bytes)) = (Material::default(), Gpu::struct_layout("lib/maps", "Material"));
    let offsets = Factor::ALL.iter().scan(0, |end, &it| {
        Some((it.name().to_owned(), std::mem::replace(end, *end + size_of_val(material.factor(it)))))
    });
    assert_eq!(offsets.collect::<Vec<_>>(), fields[..Factor::ALL.len()]);
    assert_eq!(size_of_val(&uniform(&material, Vec4::ZERO)[..]), bytes);
}
