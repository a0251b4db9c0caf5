//! What runs here must run on Metal and Direct3D 12, and on any adapter that meets wgpu's default limits.

use std::collections::{BTreeSet, HashSet};

use glam::{Vec3, Vec4};
use latelight::{
    gpu::{Gpu, Program, Recorder},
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
    lesser_gpu,
    scenes::{ball, clutter},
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

/// One entry point at a time, with the switches as constants, as wgpu does it.
fn translate(program: &Program) {
    let module = naga::front::wgsl::parse_str(&program.source()).unwrap();
    let info = Validator::new(ValidationFlags::all(), Capabilities::default()).validate(&module).unwrap();
    let value = |name: &str| program.switches.iter().rfind(|it| it.0 == name).map_or(0.0, |it| it.1.into());
    let constants = module
        .overrides
        .iter()
        .filter_map(|(_, it)| it.name.clone())
        .map(|name| (name.clone(), value(&name)))
        .collect();
    let is_used = |name: &str| name == program.vertex || Some(name) == program.fragment;
    for entry in module.entry_points.iter().filter(|it| is_used(&it.name) || it.stage == naga::ShaderStage::Compute) {
        let place = format!("{} of {}", entry.name, program.shader);
        let (module, info) =
            process_overrides(&module, &info, Some((entry.stage, &entry.name)), &constants).expect(&place);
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

#[test]
fn every_variant_fits_the_default_limits_and_translates_to_metal_and_hlsl() {
    let gpu = lesser_gpu(|device| {
        device.required_limits = wgpu::Limits::default();
        device.required_features &= wgpu::Features::POLYGON_MODE_LINE;
    });
    use_every_feature(&gpu);
    let computing = [
        ("light_culling", ""),
        ("deform", "MORPHS FLAT"),
        ("deform", "INFLUENCE_SETS DEFORMING_STREAMS SMOOTH TANGENTS"),
    ]
    .map(|(shader, switches)| Program::full_screen(shader, "", switches.split(' ').map(|name| (name, 5)).collect()));
    let interface = Program { vertex: "place", ..Program::full_screen("interface", "paint", Vec::new()) };
    let bare = |it: Program| Program {
        vertex: it.vertex,
        fragment: it.fragment,
        plug: it.plug,
        ..Program::full_screen(it.shader, "", it.switches)
    };
    let programs: HashSet<_> = gpu.programs().into_iter().chain(computing).chain([interface]).map(bare).collect();
    programs.par_iter().for_each(translate);

    // No line of any shader has escaped.
    let sources: Vec<_> = programs.iter().map(Program::source).collect();
    let seen: HashSet<_> = sources.iter().flat_map(|source| source.lines()).map(str::trim).collect();
    let files = WalkDir::new(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders")).into_iter().map(Result::unwrap);
    let texts: Vec<_> = files.flat_map(|file| std::fs::read_to_string(file.path())).collect();
    let lines = texts.iter().flat_map(|text| text.lines()).filter_map(|line| line.split(" #if ").next()).map(str::trim);
    let missed: BTreeSet<_> = lines.filter(|line| !line.starts_with(['#', '/']) && !seen.contains(line)).collect();
    assert!(missed.is_empty(), "no variant has {missed:#?}");
}
