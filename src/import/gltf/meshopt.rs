//! Buffer views under EXT_meshopt_compression and KHR_meshopt_compression.

use anyhow::{Result, bail, ensure};
use meshopt::ffi;

use super::schema::{BufferView, Meshopt};
use crate::import::budget::Budget;

pub fn of(view: &BufferView) -> Option<&Meshopt> {
    view.extensions.khr_meshopt.as_ref().or(view.extensions.ext_meshopt.as_ref())
}

/// The crate's safe functions need the stride when they are compiled, so this calls the library's own.
pub fn decode(json: &Meshopt, encoded: &[u8], budget: &Budget) -> Result<Vec<u8>> {
    let count = json.count;
    let stride = json.byte_stride;
    let mode = json.mode.as_str();
    let decode = match (mode, stride) {
        ("ATTRIBUTES", 4..=256) if stride.is_multiple_of(4) => ffi::meshopt_decodeVertexBuffer,
        ("TRIANGLES", 2 | 4) if count.is_multiple_of(3) => ffi::meshopt_decodeIndexBuffer,
        ("INDICES", 2 | 4) => ffi::meshopt_decodeIndexSequence,
        _ => bail!("meshopt has no mode {mode:?} for {count} elements of {stride} bytes"),
    };
    let filter = match (json.filter.as_deref(), stride) {
        (None | Some("NONE"), _) => None,
        (Some("OCTAHEDRAL"), 4 | 8) => Some(ffi::meshopt_decodeFilterOct as unsafe extern "C" fn(_, _, _)),
        (Some("QUATERNION"), 8) => Some(ffi::meshopt_decodeFilterQuat as _),
        (Some("COLOR"), 4 | 8) => Some(ffi::meshopt_decodeFilterColor as _),
        (Some("EXPONENTIAL"), 4..) => Some(ffi::meshopt_decodeFilterExp as _),
        (Some(filter), _) => bail!("meshopt has no filter {filter:?} for elements of {stride} bytes"),
    };
    budget.spend(count as u64, stride)?;
    let mut words = vec![0u32; (count * stride).div_ceil(4)];
    // SAFETY: `words` holds `count` aligned elements, and the strides are those that each function allows.
    unsafe {
        let status = decode(words.as_mut_ptr().cast(), count, stride, encoded.as_ptr(), encoded.len());
        ensure!(status == 0, "its meshopt data is damaged");
        if let Some(filter) = filter {
            filter(words.as_mut_ptr().cast(), count, stride);
        }
    }
    Ok(bytemuck::cast_slice(&words)[..count * stride].to_vec())
}
