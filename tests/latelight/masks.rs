//! Cut-outs and their textures, from near and far.

use glam::Vec3;
use latelight::scene::{
    Scene,
    settings::{Settings, ViewMode},
};

use crate::support::{
    GPU, PER_PIXEL_PATHS, converged,
    gltf::png,
    middle, picture, radiance,
    samples::{head_on, open_scene_file},
    with_flags,
};

const TEXELS: u32 = 256;

/// A square from -1 to 1 with this texture, and whatever `more` adds.
fn painted(keys: &str, more: &str, texel: impl Fn(u32, u32) -> [u8; 4]) -> Scene {
    let texels: Vec<_> = (0..TEXELS * TEXELS).map(|index| texel(index % TEXELS, index / TEXELS)).collect();
    let text = format!(
        "materials.m = {{ model = 'unlit', base-color = 1, textures.base-color = 'a.png', {keys} }}
        shapes = [{{ shape = 'square', material = 'm', scale = 2 }}, {more}]"
    );
    open_scene_file(&text, &[("a.png", &png(TEXELS, &texels))]).unwrap()
}

fn filling(side: u32) -> Settings {
    head_on(ViewMode::Final, side)
}

#[test]
fn a_fence_and_its_negative_keep_their_coverage_at_any_distance() {
    for (is_negative, due) in [(false, 15.0 / 64.0), (true, 49.0 / 64.0)] {
        let is_wire = |x: u32, y: u32| (x % 16 < 2 || y % 16 < 2) != is_negative;
        let fence = painted("alpha = 'mask'", "", |x, y| [255, 255, 255, 255 * u8::from(is_wire(x, y))]);
        for (path, side) in PER_PIXEL_PATHS.into_iter().flat_map(|path| [256, 90, 32, 16].map(|side| (path, side))) {
            let texels = radiance(&fence, &Settings { path, ..filling(side) });
            let found = texels.iter().map(|texel| texel.w).sum::<f32>() / texels.len() as f32;
            assert!((found - due).abs() < 0.06, "{path:?} at {side} pixels: {found} where {due} is due");
        }
    }
}

#[test]
fn clear_texels_lend_no_colour_to_their_neighbours() {
    for alpha in ["alpha = 'mask'", "alpha = 'blend'"] {
        let leaves =
            painted(alpha, "", |x, y| if (x / 3 + y / 3) % 3 > 0 { [255, 188, 0, 255] } else { [0, 0, 90, 0] });
        for side in [300, 64, 9] {
            let texels = radiance(&leaves, &filling(side));
            let sum: glam::Vec4 = texels.iter().sum();
            let found = sum.truncate() / sum.w;
            assert!(found.abs_diff_eq(Vec3::new(1.0, 0.503, 0.0), 0.01), "{alpha} at {side} pixels: {found}");
        }
    }
}

#[test]
fn an_even_part_of_a_texture_shows_no_texel_from_elsewhere() {
    let is_inner = |x: u32, y: u32| x.min(y) >= 32 && x.max(y) < TEXELS - 32;
    let mut wall = painted("", "", |x, y| if is_inner(x, y) { [128, 128, 128, 255] } else { [255, 0, 0, 255] });
    wall.geometries[0].uv_sets[0].iter_mut().for_each(|uv| *uv = *uv * 0.5 + 0.25);
    for side in [32, 48, 64, 96, 128] {
        let settings = with_flags(filling(side), "aa=auto samples=4 eye=2,1,4 fov=45");
        let pixels = converged(&wall, &settings).target.read_picture(&GPU).unwrap();
        let greys: Vec<_> = pixels.iter().filter(|pixel| pixel[3] == 255).collect();
        assert!(greys.len() > 100 && greys.iter().all(|it| it[0].abs_diff(it[1]) <= 1), "{side} pixels");
    }
}

#[test]
fn outlines_and_x_rays_have_the_holes_of_the_mask() {
    let ring = |x: u32, y: u32| [255, 255, 255, 255 * u8::from(x.abs_diff(128).max(y.abs_diff(128)) > 64)];
    let outlined = painted("alpha = 'mask', outline = { pixels = 2 }, double-sided = true", "", ring);
    for eye in ["eye=0,0,1", "eye=0,0,-1"] {
        let pixels = picture(&outlined, &with_flags(filling(17), eye));
        assert_eq!([middle(&pixels)[3], pixels[8 * 17 + 2][3]], [0, 255], "{eye}");
    }
    let cover = "{ shape = 'square', position = [0, 0, 0.2], scale = 4 }";
    let hidden = picture(&painted("alpha = 'mask', x-ray = [0, 0, 1]", cover, ring), &filling(17));
    assert!(middle(&hidden)[2] == 0 && hidden[8 * 17 + 2][2] > 150, "{:?}", [middle(&hidden), hidden[8 * 17 + 2]]);
}
