//! The device and what every pass needs from it. Nothing here knows a scene.

mod buffer;
mod device;
mod pipeline;
mod record;
mod recorder;
mod shader;
mod texture;
mod timestamps;

pub use buffer::GrowingBuffer;
pub use device::{Gpu, NO_ADAPTER};
pub use pipeline::{Program, Switches, VertexStream};
pub use record::{FrameRecord, PassRecord};
pub use recorder::{Attachments, DepthUse, Recorder, RenderPass, Submission};
pub use shader::Binding;
#[cfg(test)]
pub(crate) use shader::assert_layout;
pub use texture::Texture;
