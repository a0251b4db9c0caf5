//! Each format that latelight reads, damaged at random: it may be refused, but nothing may panic or harm the device.

use std::path::Path;

use fastrand::Rng;
use image::ImageFormat;
use latelight::{
    app::Preferences,
    import,
    scene::settings::{Environment, Settings},
};
use serde_json::{Value, json};

use crate::{
    materials::with_every_layer,
    support::{
        GPU, Headless,
        gltf::{File, data_uri, encode, png, write, zipped},
        ktx, plain_settings,
        samples::{QUARTERS, rigged, skinned, textured},
    },
};

/// The faults that lengths, counts and offsets meet: a changed byte, an extreme word, a cut and a gap.
fn mutated(bytes: &[u8], random: &mut Rng) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    // Headers come first, and decide the most.
    let reach = if random.bool() { bytes.len().min(256) } else { bytes.len() };
    let place = random.usize(..reach);
    match random.u8(..8) {
        0 => bytes.truncate(place),
        1 => _ = bytes.remove(place),
        2..=4 => bytes[place] = random.u8(..),
        _ => {
            let word = [0, 1, 0xffff, 0x7fff_ffff, u32::MAX][random.usize(..5)].to_le_bytes();
            bytes[place / 4 * 4..].iter_mut().zip(word).for_each(|(byte, new)| *byte = new);
        }
    }
    bytes
}

/// `is_accepted` must take the sample, and must refuse some of what is made from it.
#[track_caller]
fn assert_survives(name: &str, sample: &[u8], rounds: usize, mut is_accepted: impl FnMut(&[u8]) -> bool) {
    assert!(is_accepted(sample), "{name} is refused whole");
    let random = &mut Rng::with_seed(sample.len() as u64);
    let refused = (0..rounds).filter(|_| !is_accepted(&mutated(sample, random))).count();
    assert!(refused > 0, "no damage to {name} was noticed");
}

fn draws(file: &Path) -> bool {
    let settings = Settings { time: Some(1.0), lights: 3, ..plain_settings(1, 1) };
    let drawn = import::open(file)
        .map_err(anyhow::Error::from)
        .and_then(|(scene, _)| Headless::open(&GPU, scene, &settings)?.draw(&settings));
    GPU.check().unwrap();
    drawn.is_ok()
}

/// As far as the texels that would go to the device.
fn decodes_as_texture(folder: &Path, image: &[u8]) -> bool {
    let model = write(folder, "a.glb", &textured().with("/images/0/uri", data_uri(image).into()).binary());
    let access = import::Access::default();
    access.hand_images_to(latelight::render::image_uploader(&GPU));
    let opened = import::open_with(&model, &access, &|settings| settings);
    GPU.check().unwrap();
    opened.is_ok()
}

fn pointers_to_values(value: &Value, pointer: String) -> Vec<String> {
    let children: Vec<(String, &Value)> = match value {
        Value::Object(fields) => fields.iter().map(|(key, field)| (key.clone(), field)).collect(),
        Value::Array(items) => items.iter().enumerate().map(|(index, item)| (index.to_string(), item)).collect(),
        _ => return vec![pointer],
    };
    children.into_iter().flat_map(|(key, child)| pointers_to_values(child, format!("{pointer}/{key}"))).collect()
}

#[test]
fn any_value_in_a_gltf_file() {
    let (folder, mut opened, random) = (tempfile::tempdir().unwrap(), 0, &mut Rng::with_seed(1));
    for (sample, share) in [(rigged(), 1.0), (skinned(), 0.5), (with_every_layer(), 0.15)] {
        let pointers = pointers_to_values(&sample.json, String::new());
        for pointer in pointers.iter().filter(|it| !it.contains("/joints/") || it.ends_with("/299")) {
            let values = [json!(0), json!(-1), json!(u32::MAX), json!(1e38), json!("?"), Value::Null];
            for value in values.into_iter().filter(|_| random.f32() < share) {
                let mut file = sample.clone();
                *file.json.pointer_mut(pointer).unwrap() = value;
                opened += usize::from(draws(&write(folder.path(), "a.gltf", &file.embedded())));
            }
        }
    }
    assert!(opened > 100);
}

#[test]
fn containers() {
    let folder = tempfile::tempdir().unwrap();
    let model = textured().with("/images/0/uri", "a.png".into()).binary();
    let archive = zipped(&[("a.glb", &model), ("a.png", &png(2, &QUARTERS))]);
    for (name, sample) in [("a.glb", rigged().binary()), ("b.glb", skinned().binary()), ("a.zip", archive)] {
        assert_survives(name, &sample, 200, |bytes| draws(&write(folder.path(), name, bytes)));
    }
}

fn noise() -> image::DynamicImage {
    let mut random = Rng::with_seed(1);
    image::RgbImage::from_fn(16, 8, |_, _| [(); 3].map(|()| random.u8(..)).into()).into()
}

#[test]
fn textures() {
    let folder = tempfile::tempdir().unwrap();
    let samples = [
        ("PNG", encode(&noise(), ImageFormat::Png)),
        ("JPEG", encode(&noise(), ImageFormat::Jpeg)),
        ("WebP", encode(&noise(), ImageFormat::WebP)),
        ("UASTC", ktx::uastc([9; 4])),
        ("supercompressed UASTC", ktx::uastc_of(ktx::RGBA, [9; 4], true)),
        ("ETC1S", ktx::etc1s_of_two_channels()),
        ("plain KTX2", ktx::plain([9; 4])),
    ];
    for (name, sample) in samples {
        assert_survives(name, &sample, 500, |bytes| decodes_as_texture(folder.path(), bytes));
    }
}

#[test]
fn panoramas() {
    let folder = tempfile::tempdir().unwrap();
    for (name, format) in [("a.hdr", ImageFormat::Hdr), ("a.exr", ImageFormat::OpenExr)] {
        assert_survives(name, &encode(&noise().to_rgb32f().into(), format), 1000, |bytes| {
            import::environment(&Environment::File(write(folder.path(), name, bytes))).is_ok()
        });
    }
}

#[test]
fn compressed_meshes() {
    let (folder, sphere) = (tempfile::tempdir().unwrap(), latelight::scene::shapes::sphere(4));
    let opens = |file: File| import::open(&write(folder.path(), "a.glb", &file.binary())).is_ok();
    let with_primitive = |file: File, primitive| file.with("/meshes/0/primitives", json!([primitive]));

    let (vertices, indices) = (sphere.positions.len(), sphere.indices.len());
    let points: Vec<_> = sphere.positions.iter().map(|it| it.to_array()).collect();
    let streams = [
        ("ATTRIBUTES", 12, vertices, meshopt::encode_vertex_buffer(&points).unwrap()),
        ("TRIANGLES", 4, indices, meshopt::encode_index_buffer(&sphere.indices, vertices).unwrap()),
    ];
    for (mode, stride, count, sample) in streams {
        assert_survives(mode, &sample, 300, |bytes| {
            let mut file = File::square();
            let (plain, view) = (file.floats(&points), file.view(bytes));
            let mut extension = file.json["bufferViews"][view].clone();
            (extension["mode"], extension["byteStride"], extension["count"]) =
                (mode.into(), stride.into(), count.into());
            file.json["bufferViews"][view]["extensions"] = json!({"EXT_meshopt_compression": extension});
            let (component, kind) = if mode == "TRIANGLES" { (5125, "SCALAR") } else { (5126, "VEC3") };
            let packed = file.push(
                "accessors",
                json!({"bufferView": view, "componentType": component, "type": kind, "count": count}),
            );
            opens(with_primitive(
                file,
                match mode {
                    "TRIANGLES" => json!({"attributes": {"POSITION": plain}, "indices": packed}),
                    _ => json!({"attributes": {"POSITION": packed}}),
                },
            ))
        });
    }

    assert_survives("Draco", &draco(&points, &sphere.indices), 1000, |bytes| {
        let mut file = File::square();
        let draco =
            json!({"KHR_draco_mesh_compression": {"bufferView": file.view(bytes), "attributes": {"POSITION": 0}}});
        opens(with_primitive(file, json!({"attributes": {"POSITION": 0}, "extensions": draco})))
    });
}

fn draco(points: &[[f32; 3]], indices: &[u32]) -> Vec<u8> {
    use draco_core::{DataType, EncoderBuffer, EncoderOptions, FaceIndex, GeometryAttributeType, PointAttribute};
    let (mut mesh, mut positions) = (draco_core::Mesh::new(), PointAttribute::new());
    positions.init(GeometryAttributeType::Position, 3, DataType::Float32, false, points.len());
    positions.buffer_mut().write(0, bytemuck::cast_slice(points));
    mesh.add_attribute(positions);
    mesh.set_num_faces(indices.len() / 3);
    for (face, corners) in (0..).zip(indices.as_chunks::<3>().0) {
        mesh.set_face(FaceIndex(face), corners.map(Into::into));
    }
    let (mut encoder, mut encoded) = (draco_core::MeshEncoder::new(), EncoderBuffer::new());
    encoder.set_mesh(mesh);
    encoder.encode(&EncoderOptions::new(), &mut encoded).unwrap();
    encoded.data().to_vec()
}

#[test]
fn scene_files_shaders_and_preferences() {
    let folder = tempfile::tempdir().unwrap();
    let text = "version = 1\nsettings.fov = 40\ncameras = [{ position = [0, 1, 5], near = 0.1 }]\n\
                materials.m = { base-color = 'e07040', opacity = 0.5, shader = 's.wgsl', outline = { pixels = 2 } }\n\
                shapes = [{ shape = 'plane', material = 'm', segments = 2, copies = 2, step = 1, spin = 9 }]\n\
                lights = [{ type = 'spot', range = 4, falloff = [1, 0], outer-angle = 30 }]\n";
    let shader =
        b"#parameter gloss 1 0 1\nfn edit_surface(s: ptr<function, Surface>, at: Point) { s.roughness = gloss(); }";
    write(folder.path(), "s.wgsl", shader);
    assert_survives("a scene file", text.as_bytes(), 300, |bytes| draws(&write(folder.path(), "a.toml", bytes)));
    let scene = write(folder.path(), "a.toml", text.as_bytes());
    assert_survives("a shader", shader, 100, |bytes| {
        write(folder.path(), "s.wgsl", bytes);
        draws(&scene)
    });
    assert_survives(
        "preferences",
        b"version = 1\nzoom = 1.5\nwindow-size = [800, 600]\nrecent = ['/a']",
        200,
        |bytes| {
            let preferences = Preferences::in_file(write(folder.path(), "preferences.toml", bytes));
            preferences.save();
            assert!((0.2..=5.0).contains(&preferences.zoom));
            preferences.zoom == 1.5
        },
    );
}
