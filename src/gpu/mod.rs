//! The device and what every pass needs from it. Nothing here knows a scene.

mod adapter;
mod binding;
mod buffer;
mod capture;
mod device;
mod fault;
mod layout;
mod library;
mod link;
mod pipeline;
mod pool;
mod program;
mod record;
mod recorder;
mod rectangle;
mod render_pass;
mod rows;
mod switches;
mod table;
mod texture;
mod timestamps;
mod uniforms;

pub use device::Gpu;

internal! {
    adapter::{AdapterChoice, NO_ADAPTER},
    binding::{BindGroup, Binding},
    buffer::Buffer,
    capture::Step,
    fault::{Fault, hush_panics_over_faults},
    library::{Library, Shader},
    link::UserCode,
    pipeline::Pipeline,
    pool::{Pool, Scratch, Target},
    program::{Program, VertexStream},
    record::{FrameRecord, PassRecord},
    recorder::{Attachments, DepthUse, Dispatch, Recorder, Submission},
    rectangle::Rectangle,
    render_pass::RenderPass,
    rows::Rows,
    switches::{ShaderDefs, Switch, Switches},
    table::{TABLE_WIDTH, Table},
    texture::Texture,
    uniforms::Uniform,
}
#[cfg(test)]
pub(crate) use layout::{assert_layout, struct_layout};
#[cfg(feature = "internals")]
pub use library::ShaderVariant;
pub(crate) use switches::switches;
