//! Sums and means of frames. They are kept in 32-bit floats, because a half float rounds a small share away.

use glam::Vec4;
use wgpu::TextureFormat;

use crate::{
    gpu::{Program, Recorder, Shader, Target, Texture},
    render::shaders::shader,
};

const ACCUMULATE: Shader = shader("accumulate");
const LIGHT_SUM: Target = Target::new("light sum", TextureFormat::Rgba32Float);
pub const MEAN_RADIANCE: Target = Target::new("mean radiance", TextureFormat::Rgba32Float);
pub const MEAN_UNLIT_SHARE: Target = Target::new("mean unlit share", TextureFormat::R32Float);

/// For each channel.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Weights {
    newest: Vec4,
    earlier: Vec4,
}

/// Takes the light of batch number `batch`, and returns that of all the batches so far.
pub fn add_batch(recorder: &mut Recorder, batch: usize, radiance: &Texture) -> Texture {
    // Coverage is the first batch's.
    let weights = match batch {
        0 => Weights { newest: Vec4::ONE, earlier: Vec4::ZERO },
        _ => Weights { newest: Vec4::ONE.with_w(0.0), earlier: Vec4::ONE },
    };
    let pair = [0, 1].map(|number| recorder.texture(LIGHT_SUM.numbered(number), radiance.size()));
    step(recorder, "accumulate", &pair, batch, radiance, weights)
}

/// The mean of a still view's frames so far.
#[derive(Default)]
pub struct RunningMean {
    pair: Option<[Texture; 2]>,
}

impl RunningMean {
    /// Takes in frame number `sample`, counted from 1, and returns the mean.
    pub fn add(&mut self, recorder: &mut Recorder, target: Target, sample: u32, newest: &Texture) -> Texture {
        let pair = self.pair.get_or_insert_with(|| [(); 2].map(|()| target.create(recorder.gpu, newest.size())));
        let share = 1.0 / sample as f32;
        let weights = Weights { newest: Vec4::splat(share), earlier: Vec4::splat(1.0 - share) };
        step(recorder, "converge", pair, sample as usize, newest, weights)
    }

    pub fn bytes(&self) -> u64 {
        self.pair.iter().flatten().map(Texture::bytes).sum()
    }
}

/// The two textures take turns: each step reads the one that the step before it wrote.
fn step(
    recorder: &mut Recorder,
    pass: &'static str,
    pair: &[Texture; 2],
    turn: usize,
    newest: &Texture,
    weights: Weights,
) -> Texture {
    let (total, earlier) = (&pair[turn % 2], &pair[(turn + 1) % 2]);
    let weights = recorder.uniform(&weights);
    let inputs = recorder.gpu.bind(ACCUMULATE, &[("newest", newest), ("earlier", earlier), ("weights", &weights)]);
    let program = Program::full_screen(ACCUMULATE.variant(&()), "accumulate");
    recorder.fill(pass, total, program, &[&inputs]).count_inputs(&[newest, earlier]);
    total.clone()
}
