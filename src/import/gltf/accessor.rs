//! Accessors into plain arrays: any component type, interleaved, normalised or sparse.

use anyhow::{Context, Result, bail, ensure};
use gltf::json::{
    Accessor, Index,
    accessor::{ComponentType, sparse::Sparse},
    buffer::View,
};

use super::document::{Document, finite, lookup, span, valid};

/// With no buffer view, nothing but this bounds the memory that a few bytes of JSON can ask for.
const MOST_ELEMENTS_WITHOUT_VIEW: u64 = 1 << 24;

/// Reads elements of `N` components.
pub fn floats<const N: usize>(document: &Document, index: Index<Accessor>) -> Result<Vec<[f32; N]>> {
    with_accessor(document, index, |accessor, component| {
        let largest = match component {
            _ if !accessor.normalized => None,
            ComponentType::I8 => Some(127.0),
            ComponentType::U8 => Some(255.0),
            ComponentType::I16 => Some(32767.0),
            ComponentType::U16 => Some(65535.0),
            ComponentType::U32 | ComponentType::F32 => None,
        };
        let elements = read(document, accessor, component, |bytes| {
            let value = number(bytes, component) as f32;
            largest.map_or(value, |largest| (value / largest).max(-1.0))
        })?;
        finite(elements.as_flattened().iter().copied(), "data")?;
        Ok(elements)
    })
}

pub fn indices(document: &Document, index: Index<Accessor>) -> Result<Vec<u32>> {
    with_accessor(document, index, |accessor, component| {
        ensure!(component != ComponentType::F32, "indices must be integers");
        Ok(read::<u32, 1>(document, accessor, component, |bytes| number(bytes, component) as u32)?.into_flattened())
    })
}

/// Components in each element.
pub fn width(document: &Document, index: Index<Accessor>) -> Result<usize> {
    with_accessor(document, index, |accessor, _| Ok(valid(accessor.type_, "type")?.multiplicity()))
}

fn with_accessor<T>(
    document: &Document,
    index: Index<Accessor>,
    read: impl FnOnce(&Accessor, ComponentType) -> Result<T>,
) -> Result<T> {
    let accessor = lookup(&document.json.accessors, index.value(), "accessor")?;
    valid(accessor.component_type, "component type")
        .and_then(|component| read(accessor, component.0))
        .with_context(|| format!("accessor {index}"))
}

fn read<T: Copy + Default, const N: usize>(
    document: &Document,
    accessor: &Accessor,
    component: ComponentType,
    decode: impl Fn(&[u8]) -> T,
) -> Result<Vec<[T; N]>> {
    let found = valid(accessor.type_, "type")?.multiplicity();
    ensure!(found == N, "its elements have {found} components where {N} are needed");
    let (count, size) = (accessor.count.0, component.size());
    let element = |bytes: &[u8]| std::array::from_fn(|index| decode(&bytes[index * size..]));
    let mut elements: Vec<[T; N]> = match accessor.buffer_view {
        Some(view) => {
            let offset = accessor.byte_offset.map_or(0, |offset| offset.0);
            strided(document, view, offset, count, N * size)?.map(element).collect()
        }
        None if count <= MOST_ELEMENTS_WITHOUT_VIEW => vec![[T::default(); N]; count as usize],
        None => bail!("it has {count} elements and no buffer view; the limit is {MOST_ELEMENTS_WITHOUT_VIEW}"),
    };
    if let Some(Sparse { count, indices, values, .. }) = &accessor.sparse {
        let index_type = valid(indices.component_type, "sparse index type")?.0;
        let places = strided(document, indices.buffer_view, indices.byte_offset.0, count.0, index_type.size())?;
        let values = strided(document, values.buffer_view, values.byte_offset.0, count.0, N * size)?;
        for (place, value) in places.zip(values) {
            let place = number(place, index_type) as usize;
            *elements.get_mut(place).with_context(|| format!("its sparse index {place} is past its end"))? =
                element(value);
        }
    }
    Ok(elements)
}

/// `count` slices, each at least `size` bytes long.
fn strided(
    document: &Document,
    view: Index<View>,
    offset: u64,
    count: u64,
    size: usize,
) -> Result<impl Iterator<Item = &[u8]>> {
    let (bytes, stride) = document.view(view)?;
    let stride = stride.unwrap_or(size);
    ensure!(stride >= size, "its {size}-byte elements overlap at buffer view {view}'s stride of {stride}");
    let length = count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride as u64).saturating_add(size as u64));
    let bytes = span(bytes, offset, length).with_context(|| format!("it runs past the end of buffer view {view}"))?;
    Ok(bytes.chunks(stride))
}

/// `f64` holds every component type exactly.
fn number(bytes: &[u8], component: ComponentType) -> f64 {
    match component {
        ComponentType::I8 => (bytes[0] as i8).into(),
        ComponentType::U8 => bytes[0].into(),
        ComponentType::I16 => i16::from_le_bytes([bytes[0], bytes[1]]).into(),
        ComponentType::U16 => u16::from_le_bytes([bytes[0], bytes[1]]).into(),
        ComponentType::U32 => u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
        ComponentType::F32 => f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
    }
}
