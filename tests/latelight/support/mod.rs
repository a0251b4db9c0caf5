//! What the tests share: one device, small scenes, the formulas, and the program itself.

pub mod formulas;
pub mod gltf;
mod headless;
pub mod interface;
pub mod ktx;
pub mod program;
pub mod samples;
pub mod scenes;
#[cfg(target_os = "linux")]
pub mod screen;
pub mod typed;

pub use headless::Headless;
use std::sync::{Arc, LazyLock};

use glam::{UVec2, Vec4};
use latelight::{
    analysis::difference,
    gpu::{AdapterChoice, Gpu},
    scene::{
        Scene,
        settings::{AntiAliasing, Background, Environment, RenderPath, Settings},
    },
};

pub static GPU: LazyLock<Arc<Gpu>> = LazyLock::new(|| Gpu::headless().unwrap().into());

pub const PER_PIXEL_PATHS: [RenderPath; 4] =
    [RenderPath::Deferred, RenderPath::ForwardPlus, RenderPath::Forward, RenderPath::Reference];

/// Only the scene's own lights, with no shadows or smoothing, at an exposure of 1, with coverage in alpha.
pub fn plain_settings(width: u32, height: u32) -> Settings {
    Settings {
        size: UVec2::new(width, height),
        environment: Environment::None,
        background: Background::Transparent,
        exposure: Some(1.0),
        shadows: false,
        ao: false,
        aa: AntiAliasing::None,
        ..Settings::default()
    }
}

/// A device of its own, which stands in for a lesser adapter's.
pub fn lesser_gpu(restrict: impl FnOnce(&mut wgpu::DeviceDescriptor)) -> Gpu {
    let choice = AdapterChoice::default();
    Gpu::open(choice.find(&choice.headless_instance(), None).unwrap(), restrict).unwrap()
}

pub fn place(point: glam::Vec3) -> Option<glam::DVec3> {
    Some(point.into())
}

pub fn drawn(scene: &Scene, settings: &Settings) -> Headless<'static> {
    let mut headless = Headless::open(&GPU, scene.clone(), settings).unwrap();
    headless.draw(settings).unwrap();
    headless
}

pub fn radiance(scene: &Scene, settings: &Settings) -> Vec<Vec4> {
    drawn(scene, settings).target.read_radiance(&GPU).unwrap()
}

pub fn picture(scene: &Scene, settings: &Settings) -> Vec<[u8; 4]> {
    drawn(scene, settings).target.read_picture(&GPU).unwrap()
}

/// The middle pixel of a picture whose sides are odd.
pub fn middle<T: Copy>(pixels: &[T]) -> T {
    pixels[pixels.len() / 2]
}

/// The settings with `KEY=VALUE` pairs laid over them.
pub fn with_flags(mut settings: Settings, flags: &str) -> Settings {
    for (key, value) in flags.split_whitespace().map(|pair| pair.split_once('=').unwrap()) {
        settings.set(key, value).unwrap();
    }
    settings
}

/// What `render` would draw.
pub fn converged(scene: &Scene, settings: &Settings) -> Headless<'static> {
    let mut it = Headless::open(&GPU, scene.clone(), settings).unwrap();
    it.converge(settings).unwrap();
    it
}

/// Two blank pictures agree perfectly, so neither may be one.
#[track_caller]
pub fn psnr(a: &[[u8; 4]], b: &[[u8; 4]]) -> f64 {
    assert_eq!(a.len(), b.len());
    for picture in [a, b] {
        let is_shown = |pixel: &[u8; 4]| pixel[3] > 0 && pixel[..3].iter().any(|&code| code > 8);
        assert!(picture.iter().any(is_shown), "a picture is blank");
    }
    difference::psnr(a, b)
}

#[track_caller]
pub fn assert_near(found: [u8; 4], due: [u8; 3]) {
    assert!(found.iter().zip(due).all(|(found, due)| found.abs_diff(due) <= 2), "{found:?} where {due:?} is due");
}
