//! The device and what every pass needs from it. Nothing here knows a scene.

mod adapter;
mod buffer;
mod capture;
mod compose;
mod device;
mod fault;
mod pipeline;
mod pool;
mod record;
mod recorder;
mod render_pass;
mod shader;
mod table;
mod texture;
mod timestamps;

pub use adapter::{AdapterChoice, NO_ADAPTER};
pub use buffer::GrowingBuffer;
pub use capture::Step;
pub use compose::{Switches, check_plug};
pub use device::Gpu;
pub use fault::{Fault, hush_panics_over_faults};
pub use pipeline::{Pipeline, Program, VertexStream};
pub use pool::Pool;
pub use record::{FrameRecord, PassRecord};
pub use recorder::{Attachments, DepthUse, Recorder, Submission};
pub use render_pass::RenderPass;
pub use shader::Binding;
#[cfg(test)]
pub(crate) use shader::assert_layout;
pub use texture::Texture;
