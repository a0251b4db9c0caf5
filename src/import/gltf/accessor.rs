//! Accessors into plain arrays: any component type, interleaved, normalised or sparse.

use anyhow::{Context, Result, ensure};
use gltf::json::{
    Accessor,
    accessor::{ComponentType, GenericComponentType, sparse::Sparse},
};

use super::{
    document::{Document, ViewData},
    place::{Place, finite, lookup, span, valid},
};

/// An accessor's components, one after another.
pub struct Numbers {
    pub components: Vec<f32>,
    /// Components in each element.
    pub width: usize,
}

impl Numbers {
    /// From components as they are stored. Normalised integers are scaled to the range from -1, or 0, to 1.
    pub fn new(mut components: Vec<f32>, accessor: &Accessor) -> Result<Self> {
        let largest = match component_type(accessor)? {
            ComponentType::I8 => Some(127.0),
            ComponentType::U8 => Some(255.0),
            ComponentType::I16 => Some(32767.0),
            ComponentType::U16 => Some(65535.0),
            ComponentType::U32 | ComponentType::F32 => None,
        };
        if accessor.normalized
            && let Some(largest) = largest
        {
            for component in &mut components {
                // The least signed integer would be just below -1.
                *component = (*component / largest).max(-1.0);
            }
        }
        finite(components.iter().copied())?;
        Ok(Self { components, width: width(accessor)? })
    }

    /// Fails unless each element has `N` components.
    pub fn elements<T, const N: usize>(self, convert: impl Fn([f32; N]) -> T) -> Result<Vec<T>> {
        ensure!(self.width == N, "its elements have {} components where {N} are needed", self.width);
        let (elements, _) = self.components.as_chunks::<N>();
        Ok(elements.iter().copied().map(convert).collect())
    }
}

fn component_type(accessor: &Accessor) -> Result<ComponentType> {
    let GenericComponentType(component) = valid(accessor.component_type, "componentType")?;
    Ok(component)
}

/// Components in each element.
pub fn width(accessor: &Accessor) -> Result<usize> {
    Ok(valid(accessor.type_, "type")?.multiplicity())
}

pub fn numbers(document: &Document, index: usize) -> Result<Numbers> {
    let accessor = lookup(&document.json.accessors, index, "accessors")?;
    read(document, accessor, |number| number as f32)
        .and_then(|components| Numbers::new(components, accessor))
        .in_referred("accessors", index)
}

/// Reads an accessor whose elements must have `N` components.
pub fn elements<T, const N: usize>(
    document: &Document,
    index: usize,
    convert: impl Fn([f32; N]) -> T,
) -> Result<Vec<T>> {
    numbers(document, index)?.elements(convert)
}

pub fn indices(document: &Document, index: usize) -> Result<Vec<u32>> {
    let accessor = lookup(&document.json.accessors, index, "accessors")?;
    let is_float = matches!(component_type(accessor), Ok(ComponentType::F32));
    ensure!(
        !is_float && width(accessor).is_ok_and(|width| width == 1),
        "accessors[{index}] does not hold single integers"
    );
    read(document, accessor, |number| number as u32).in_referred("accessors", index)
}

/// Every component of every element: the buffer view's, or zeros if it has none, with the sparse values written over.
fn read<T: Copy + Default>(document: &Document, accessor: &Accessor, convert: impl Fn(f64) -> T) -> Result<Vec<T>> {
    let component = component_type(accessor)?;
    let width = width(accessor)?;
    let count = accessor.count.0;
    let component_bytes = component.size();
    let element_bytes = width * component_bytes;
    let decode_element = |element: &mut [T], bytes: &[u8]| {
        for (value, bytes) in element.iter_mut().zip(bytes.chunks(component_bytes)) {
            *value = convert(number(bytes, component));
        }
    };

    let offset = accessor.byte_offset.map_or(0, |offset| offset.0);
    let stored = match accessor.buffer_view {
        Some(view) => Some(strided(document, view.value(), offset, count, element_bytes)?),
        None => None,
    };
    // It is copied once more on its way into the scene.
    document.budget.spend(count, 2 * width * size_of::<T>())?;
    let mut components = vec![T::default(); count as usize * width];
    if let Some(stored) = stored {
        for (element, bytes) in components.chunks_mut(width).zip(stored) {
            decode_element(element, bytes);
        }
    }

    if let Some(Sparse { count, indices, values, .. }) = &accessor.sparse {
        let index_type = valid(indices.component_type, "sparse.indices.componentType")?.0;
        let indices = strided(document, indices.buffer_view.value(), indices.byte_offset.0, count.0, index_type.size())
            .at("sparse.indices")?;
        let values = strided(document, values.buffer_view.value(), values.byte_offset.0, count.0, element_bytes)
            .at("sparse.values")?;
        for (index_bytes, value_bytes) in indices.zip(values) {
            let index = number(index_bytes, index_type) as usize;
            let element = components
                .chunks_mut(width)
                .nth(index)
                .with_context(|| format!("its sparse index {index} is past its end"))?;
            decode_element(element, value_bytes);
        }
    }
    Ok(components)
}

/// `count` slices, each at least `size` bytes long.
fn strided(
    document: &Document,
    view: usize,
    offset: u64,
    count: u64,
    size: usize,
) -> Result<impl Iterator<Item = &[u8]>> {
    let ViewData { bytes, stride } = document.view(view)?;
    let stride = stride.unwrap_or(size);
    ensure!(stride >= size, "its {size}-byte elements overlap at the stride of bufferViews[{view}], {stride}");
    // The last element needs only its own bytes, not a whole stride.
    let length = if count == 0 { 0 } else { (count - 1).saturating_mul(stride as u64).saturating_add(size as u64) };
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
