//! Accessors into plain arrays: any component type, interleaved, normalised or sparse.

use anyhow::{Context, Result, ensure};
use gltf::json::{
    Accessor,
    accessor::{ComponentType, sparse::Sparse},
};

use super::{
    document::Document,
    place::{Place, finite, lookup, span, valid},
};

/// An accessor's components, one after another.
pub struct Numbers {
    pub all: Vec<f32>,
    /// Components in each element.
    pub width: usize,
}

impl Numbers {
    /// From components as they are stored.
    pub fn new(mut all: Vec<f32>, accessor: &Accessor) -> Result<Self> {
        let largest = match valid(accessor.component_type, "componentType")?.0 {
            ComponentType::I8 => Some(127.0),
            ComponentType::U8 => Some(255.0),
            ComponentType::I16 => Some(32767.0),
            ComponentType::U16 => Some(65535.0),
            ComponentType::U32 | ComponentType::F32 => None,
        };
        if let Some(largest) = largest.filter(|_| accessor.normalized) {
            all.iter_mut().for_each(|number| *number = (*number / largest).max(-1.0));
        }
        finite(all.iter().copied())?;
        Ok(Self { all, width: width(accessor)? })
    }

    pub fn elements<T, const N: usize>(self, convert: impl Fn([f32; N]) -> T) -> Result<Vec<T>> {
        ensure!(self.width == N, "its elements have {} components where {N} are needed", self.width);
        Ok(self.all.as_chunks().0.iter().copied().map(convert).collect())
    }
}

pub fn width(accessor: &Accessor) -> Result<usize> {
    Ok(valid(accessor.type_, "type")?.multiplicity())
}

pub fn numbers(document: &Document, index: usize) -> Result<Numbers> {
    let accessor = lookup(&document.json.accessors, index, "accessors")?;
    read(document, accessor, |number| number as f32)
        .and_then(|all| Numbers::new(all, accessor))
        .in_referred("accessors", index)
}

pub fn indices(document: &Document, index: usize) -> Result<Vec<u32>> {
    let accessor = lookup(&document.json.accessors, index, "accessors")?;
    let is_float = matches!(valid(accessor.component_type, ""), Ok(it) if it.0 == ComponentType::F32);
    ensure!(
        !is_float && width(accessor).is_ok_and(|width| width == 1),
        "accessors[{index}] does not hold single integers"
    );
    read(document, accessor, |number| number as u32).in_referred("accessors", index)
}

fn read<T: Copy + Default>(document: &Document, accessor: &Accessor, convert: impl Fn(f64) -> T) -> Result<Vec<T>> {
    let (component, width) = (valid(accessor.component_type, "componentType")?.0, width(accessor)?);
    let (count, size) = (accessor.count.0, component.size());
    let fill = |(element, bytes): (&mut [T], &[u8])| {
        element.iter_mut().zip(bytes.chunks(size)).for_each(|(it, bytes)| *it = convert(number(bytes, component)));
    };
    let offset = accessor.byte_offset.map_or(0, |offset| offset.0);
    let stored =
        accessor.buffer_view.map(|view| strided(document, view.value(), offset, count, width * size)).transpose()?;
    // It is copied once more on its way into the scene.
    document.budget.spend(count, 2 * width * size_of::<T>())?;
    let mut all = vec![T::default(); count as usize * width];
    all.chunks_mut(width).zip(stored.into_iter().flatten()).for_each(fill);
    if let Some(Sparse { count, indices, values, .. }) = &accessor.sparse {
        let index_type = valid(indices.component_type, "sparse.indices.componentType")?.0;
        let places = strided(document, indices.buffer_view.value(), indices.byte_offset.0, count.0, index_type.size());
        let values = strided(document, values.buffer_view.value(), values.byte_offset.0, count.0, width * size);
        for (place, value) in places.at("sparse.indices")?.zip(values.at("sparse.values")?) {
            let place = number(place, index_type) as usize;
            fill((
                all.chunks_mut(width)
                    .nth(place)
                    .with_context(|| format!("its sparse index {place} is past its end"))?,
                value,
            ));
        }
    }
    Ok(all)
}

/// `count` slices, each at least `size` bytes long.
fn strided(
    document: &Document,
    view: usize,
    offset: u64,
    count: u64,
    size: usize,
) -> Result<impl Iterator<Item = &[u8]>> {
    let (bytes, stride) = document.view(view)?;
    let stride = stride.unwrap_or(size);
    ensure!(stride >= size, "its {size}-byte elements overlap at the stride of bufferViews[{view}], {stride}");
    let length = count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride as u64).saturating_add(size as u64));
    let bytes = span(bytes, offset, length).with_context(|| format!("it runs past the end of bufferViews[{view}]"))?;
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
