//! What runs here must run on Metal and Direct3D 12, and on any adapter that meets wgpu's default limits.

use std::collections::{BTreeSet, HashSet};

use glam::{Vec3, Vec4};
use latelight::{
    gpu::{Gpu, Recorder, ShaderVariant},
    import,
    render::{
        self, Moment, Stage, View, ViewTarget,
        inspect::{Channels, Guides, Lookup, TargetName, probe, show_target},
    },
    scene::{
        Scene,
        material::{Alpha, Factor, Material, Model, Slot},
        node::Transform,
        settings::{Choice, Settings, ViewMode},
        texture::{Sampler, Wrap},
    },
};
use naga::{
    back::{hlsl, msl, pipeline_constants::process_overrides},
    valid::{Capabilities, ValidationFlags, Validator},
};
use rayon::prelude::*;
use walkdir::WalkDir;

use crate::support::{
    gltf::write,
    lesser_gpu, samples,
    scenes::{ball, clutter},
    typed::open_in,
};

/// A ball with every stream, texture and layer; one that is masked and specular-glossy; blended glass; and a hull.
fn everything() -> Scene {
    let mut material = Material::default();
    Factor::ALL.iter().for_each(|&factor| material.set(factor, &[0.5; 4]));
    for (index, &slot) in Slot::ALL.iter().enumerate() {
        material = material.with_texture(slot, 0);
        let texture = material.textures[slot as usize].as_mut().unwrap();
        let wraps = [Wrap::Repeat, Wrap::Mirror, Wrap::Clamp];
        (texture.uv_set, texture.sampler) =
            (index % 8, Sampler { wrap: [wraps[index % 3], wraps[index / 3 % 3]], ..Sampler::default() });
    }
    let mut scene = ball(material.clone());
    scene.images = import::open("demo".as_ref()).unwrap().0.images;
    let sphere = &mut scene.geometries[0];
    (sphere.uv_sets, sphere.colors) = (vec![sphere.uv_sets[0].clone(); 8], sphere.tangents.clone());
    let other = scene.add_material(Material { model: Model::SpecularGlossiness, alpha: Alpha::Mask, ..material });
    scene.place(0, other, Transform::at(Vec3::X));
    let veil = scene.add_material(Material { alpha: Alpha::Blend, transmission: 1.0, ..Material::default() });
    scene.place(0, veil, Transform::at(Vec3::Y));
    let hull = Material { model: Model::Unlit, alpha: Alpha::Mask, borrows_holes: true, ..Material::default() };
    let hull = scene.add_material(hull);
    scene.place(0, hull, Transform::at(Vec3::NEG_X));
    scene
}

/// Makes the pipelines of two frames, and runs only the first draw of each.
fn record(gpu: &Gpu, stage: &mut Stage, own: &Settings, flags: &str) {
    let mut settings = Settings { size: [16, 16].into(), ..own.clone() };
    flags
        .split_whitespace()
        .filter_map(|it| it.split_once('='))
        .for_each(|(key, text)| settings.set(key, text).unwrap());
    let target = &mut ViewTarget::new(gpu, settings.size).unwrap();
    for sample in [0, u32::from(flags.contains("samples"))] {
        stage.update(gpu, &settings, Moment::at(Some(1.0))).unwrap();
        let (mut recorder, camera) = (Recorder::stopping_after(gpu, 0), stage.camera(&settings).unwrap());
        render::refine(&mut recorder, stage, View { camera, settings: &settings, target }, sample).unwrap();
        recorder.submit();
    }
}

fn use_every_feature(gpu: &Gpu) {
    let open = |(scene, own): (Scene, Settings)| {
        (Stage::open(gpu, scene, &Settings { exposure: Some(1.0), ..own.clone() }).unwrap(), own)
    };
    for example in import::examples().skip(1) {
        let (mut scene, own) = import::open(example.as_ref()).unwrap();
        scene.geometries.iter_mut().for_each(|it| it.colors = vec![Vec4::ONE; it.positions.len()]);
        let (mut stage, own) = open((scene, own));
        ["", "path=forward aa=taa transparency=peeled"].iter().for_each(|flags| record(gpu, &mut stage, &own, flags));
    }
    let (mut stage, own) = open((everything(), Settings::default()));
    let variations = [
        "samples=2 anisotropy=1 fog=1",
        "path=vertex-lit fog=1",
        "path=forward-plus aa=ssaa",
        "path=forward lights=9",
        "path=reference lights=5000",
    ];
    let views = ViewMode::ALL.iter().map(|view| format!("view={}", view.name()));
    variations.map(str::to_owned).into_iter().chain(views).for_each(|flags| record(gpu, &mut stage, &own, &flags));

    // With no normals, which makes it flat, and with normals and tangents.
    let flat = samples::open(&samples::skinned());
    let mut smooth = flat.clone();
    smooth.geometries[0].is_flat = false;
    smooth.geometries[0].tangents = vec![Vec4::X + Vec4::W; smooth.geometries[0].positions.len()];
    let folder = tempfile::tempdir().unwrap();
    let shader = "fn move_vertex(c: ptr<function, Corner>) { c.position += 0.0 * to_world(camera_position()); }";
    write(folder.path(), "own.wgsl", shader.as_bytes());
    let text = "version = 1\nmaterials.m.shader = 'own.wgsl'\nshapes = [{ shape = 'square', material = 'm' }]";
    for scene in [flat, smooth, open_in(folder.path(), text).unwrap().0] {
        let (mut stage, own) = open((scene, Settings::default()));
        record(gpu, &mut stage, &own, "");
    }

    let (mut stage, settings) = open((clutter(1, 9), Settings { size: [16, 16].into(), ..Settings::default() }));
    record(gpu, &mut stage, &settings, "aa=msaa shadow-mask=on bloom=0.1 fog=1 background-blur=0.5");
    let (camera, settings, target) =
        (stage.camera(&settings).unwrap(), &settings, &mut ViewTarget::new(gpu, settings.size).unwrap());
    Guides { grid: true, wireframe: true, outlined: vec![0], line_width: 1.0 }
        .draw(gpu, &stage, View { camera, settings, target })
        .unwrap();
    probe(gpu, &stage, View { camera, settings, target }, [8, 8].into()).unwrap();
    show_target(gpu, target, Lookup { target: TargetName::Rt0, channels: Channels::Rgb, levels: [0.0, 1.0] }).unwrap();
    gpu.wait_until_idle().unwrap();
}

fn translate(shader: &ShaderVariant, module: &naga::Module) {
    let info = Validator::new(ValidationFlags::all(), Capabilities::default()).validate(module).expect(shader.file);
    for entry in &module.entry_points {
        let place = format!("{} of {}", entry.name, shader.file);
        // One entry point at a time, as wgpu does it.
        let (module, info) =
            process_overrides(module, &info, Some((entry.stage, &entry.name)), &Default::default()).expect(&place);
        let options = msl::Options { lang_version: (2, 3), ..Default::default() };
        let (metal, translated) = msl::write_string(&module, &info, &options, &Default::default()).expect(&place);
        let (mut text, options, pipeline) = (String::new(), hlsl::Options::default(), hlsl::PipelineOptions::default());
        let reflection = hlsl::Writer::new(&mut text, &options, &pipeline).write(&module, &info, None).expect(&place);
        let [for_metal, for_hlsl] = [
            translated.entry_point_names[0].as_ref().expect(&place),
            reflection.entry_point_names[0].as_ref().expect(&place),
        ];
        assert!(metal.contains(for_metal) && text.contains(for_hlsl), "{place}");
    }
}

/// The functions and `#if` branches of the shaders that none of these variants has.
fn untried(compiled: &[(ShaderVariant, naga::Module)]) -> BTreeSet<String> {
    let (mut functions, mut switches_on) = (HashSet::new(), HashSet::new());
    for (shader, module) in compiled {
        let names = module.functions.iter().filter_map(|(_, function)| function.name.as_ref());
        let mut files = HashSet::from([shader.file]);
        for name in names.chain(module.entry_points.iter().map(|entry| &entry.name)) {
            files.insert(shader.file_declaring(name));
            functions.insert(name.split("X_naga_oil").next().unwrap().to_owned());
        }
        for switch in shader.defs.names_of_those_set() {
            switches_on.extend(files.iter().map(|&file| (file.to_owned(), switch.clone())));
        }
    }

    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/");
    let mut untried = BTreeSet::new();
    for file in WalkDir::new(folder).into_iter().map(Result::unwrap).filter(|file| file.file_type().is_file()) {
        let name = file.path().strip_prefix(folder).unwrap().with_extension("").to_str().unwrap().replace('\\', "/");
        for line in std::fs::read_to_string(file.path()).unwrap().lines() {
            let is_tried = match line.split([' ', '(']).collect::<Vec<_>>()[..] {
                ["fn", function, ..] => functions.contains(function),
                // A file of helpers is linked into others.
                ["#if", ..] if name.ends_with("_helpers") => true,
                ["#if", switch, ..] | ["#else", "if", switch, ..] => {
                    switches_on.contains(&(name.clone(), switch.into()))
                }
                _ => true,
            };
            if !is_tried {
                untried.insert(format!("{name}: {line}"));
            }
        }
    }
    untried
}

#[test]
fn every_variant_leaves_room_in_the_default_limits_and_translates_to_metal_and_hlsl() {
    let gpu = lesser_gpu(|device| {
        let default = wgpu::Limits::default();
        device.required_limits = wgpu::Limits {
            max_sampled_textures_per_shader_stage: default.max_sampled_textures_per_shader_stage - 3,
            max_samplers_per_shader_stage: default.max_samplers_per_shader_stage - 7,
            max_storage_buffers_per_shader_stage: default.max_storage_buffers_per_shader_stage - 3,
            max_storage_textures_per_shader_stage: default.max_storage_textures_per_shader_stage - 1,
            ..default
        };
        device.required_features &= wgpu::Features::POLYGON_MODE_LINE;
    });
    use_every_feature(&gpu);
    let compiled = gpu.compiled_shaders();
    compiled.par_iter().for_each(|(shader, module)| translate(shader, module));
    assert_eq!(untried(&compiled), BTreeSet::new());
}
