//! How `--transparency auto` draws the late queue. Plain glass and plain blended objects leave their sorted order for
//! steps that are right at each pixel. What has a state or a blend mode of its own keeps its place.

use glam::{UVec2, Vec2};

use crate::{
    render::{Stage, projection::Projection},
    scene::{
        material::{Alpha, Material},
        state::{Blend, BlendMode, State},
    },
};

/// Past these, objects with a state of their own no longer interrupt the blended ones, or get a backdrop of their own.
const MOST_STEPS: usize = 16;
const MOST_BACKDROPS: usize = 8;
pub const MOST_GLASS_LAYERS: u8 = 8;
/// What a glass object that may cover itself is taken to have, unless it is blended, or may be a row of panes.
const LAYERS_OF_A_VESSEL: u8 = 4;
const MOST_IN_PANES: usize = 512;
/// Along each side of the picture, for finding overlaps.
const TILES: u32 = 64;

#[derive(Clone, Copy)]
pub enum LateStep {
    /// One object after another.
    InOrder { takes_backdrop: bool },
    /// Glass, which shows the glass behind it and the blended objects of later steps.
    Glass { layers: GlassLayers, extent: Extent },
    /// Objects that blend linearly. Without lists, their sorted order is known to be right.
    Blended { needs_lists: bool, extent: Extent },
}

#[derive(Clone, Copy)]
pub struct GlassLayers {
    /// So many of the nearest refract what is behind them.
    pub refracting: u8,
    /// Any further ones only tint it, and add their own light.
    pub may_have_more: bool,
}

/// Where some objects are in a view.
#[derive(Clone, Copy)]
pub struct Extent {
    /// The first and last pixel.
    pub rectangle: [UVec2; 2],
    /// The least and greatest, along the view.
    pub distances: Vec2,
}

impl Extent {
    fn of(stage: &Stage, projection: &Projection, object: usize) -> Self {
        let corners = stage.pose.corners(&stage.scene, object);
        // Lines and points reach a little past their bounds.
        let [first, last] = projection.rectangle_around(corners);
        let mut rectangle = [first.saturating_sub(UVec2::ONE), (last + 1).min(projection.size - 1)];
        if stage.scene.material_of(object).moves_vertices() {
            rectangle = [UVec2::ZERO, projection.size - 1];
        }
        Self { rectangle, distances: projection.distances_around(corners) }
    }

    fn union(self, other: Self) -> Self {
        Self {
            rectangle: [self.rectangle[0].min(other.rectangle[0]), self.rectangle[1].max(other.rectangle[1])],
            distances: Vec2::new(self.distances.x.min(other.distances.x), self.distances.y.max(other.distances.y)),
        }
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.rectangle[0].cmple(other.rectangle[1]).all() && other.rectangle[0].cmple(self.rectangle[1]).all()
    }

    fn tiles(&self, size: UVec2) -> impl Iterator<Item = usize> + use<> {
        let [first, last] = self.rectangle.map(|pixel| pixel * TILES / size);
        (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| (y * TILES + x) as usize))
    }
}

#[derive(Clone, Copy)]
struct Placed {
    object: usize,
    extent: Extent,
}

/// Whether its colours can be weighted and added up in any order.
fn blends_plainly(material: &Material) -> bool {
    material.alpha == Alpha::Blend
        && material.state.is_plain()
        && material.state.blend.is_linear()
        && !material.reads_backdrop()
}

/// A blended shader that reads the frame is for effects such as soft particles, which must not hide one another.
fn is_plain_glass(material: &Material) -> bool {
    let is_effect = material.shader.as_ref().is_some_and(|shader| shader.reads_backdrop());
    let blends_as_glass = material.state.blend == State::PLAIN.blend && !is_effect;
    material.reads_backdrop() && material.state.is_plain() && (material.alpha != Alpha::Blend || blends_as_glass)
}

/// Takes the late objects in their sorted order, and returns each step with its objects.
pub fn schedule(stage: &Stage, projection: &Projection, sorted: &[usize]) -> Vec<(LateStep, Vec<usize>)> {
    let material = |object: usize| stage.scene.material_of(object);
    let place = |object| Placed { object, extent: Extent::of(stage, projection, object) };
    let glass: Vec<_> = sorted.iter().copied().filter(|&it| is_plain_glass(material(it))).map(place).collect();
    let is_own_reader = |&it: &usize| material(it).reads_backdrop() && !is_plain_glass(material(it));
    let nearest_readers: Vec<_> = sorted.iter().copied().rev().filter(is_own_reader).take(MOST_BACKDROPS).collect();

    let (mut steps, mut waiting, mut waiting_extent) = (Vec::new(), Vec::new(), None::<Extent>);
    for &object in sorted {
        if blends_plainly(material(object)) {
            let extent = waiting.push_mut(place(object)).extent;
            waiting_extent = Some(waiting_extent.map_or(extent, |it| it.union(extent)));
        } else if !is_plain_glass(material(object)) {
            let interrupts = |it: &mut Extent| steps.len() < MOST_STEPS && it.overlaps(&place(object).extent);
            if let Some(extent) = waiting_extent.take_if(|it| material(object).state.order > 0 || interrupts(it)) {
                steps.push(blended_step(stage, projection, &std::mem::take(&mut waiting), extent));
            }
            let takes_backdrop = !steps.is_empty() && nearest_readers.contains(&object);
            match steps.last_mut() {
                Some((LateStep::InOrder { .. }, objects)) if !takes_backdrop => objects.push(object),
                _ => steps.push((LateStep::InOrder { takes_backdrop }, vec![object])),
            }
        }
        if glass.last().is_some_and(|nearest| nearest.object == object) {
            steps.push(glass_step(stage, projection, &glass));
        }
    }
    steps.extend(waiting_extent.map(|extent| blended_step(stage, projection, &waiting, extent)));
    steps
}

fn is_convex(stage: &Stage, object: usize) -> bool {
    let it = &stage.scene.objects[object];
    let material = &stage.scene.materials[it.material];
    // Without culling, its faces are drawn in any order.
    let has_ordered_faces = material.state.cull.is_none() && !material.moves_vertices();
    has_ordered_faces && stage.forms[it.geometry].is_convex(&stage.scene.geometries[it.geometry])
}

fn blended_step(stage: &Stage, projection: &Projection, run: &[Placed], extent: Extent) -> (LateStep, Vec<usize>) {
    let objects: Vec<_> = run.iter().map(|it| it.object).collect();
    let only_adds =
        objects.iter().all(|&object| stage.scene.material_of(object).state.blend == Blend::Named(BlendMode::Additive));
    let is_in_order = only_adds || (are_apart(projection, run) && objects.iter().all(|&it| is_convex(stage, it)));
    (LateStep::Blended { needs_lists: !is_in_order, extent }, objects)
}

/// Whether each is wholly in front of all the earlier ones that it may overlap.
fn are_apart(projection: &Projection, sorted: &[Placed]) -> bool {
    let mut nearest = vec![f32::INFINITY; (TILES * TILES) as usize];
    for Placed { extent, .. } in sorted {
        for tile in extent.tiles(projection.size) {
            if extent.distances.y * 1.001 >= nearest[tile] {
                return false;
            }
            nearest[tile] = extent.distances.x;
        }
    }
    true
}

fn glass_step(stage: &Stage, projection: &Projection, glass: &[Placed]) -> (LateStep, Vec<usize>) {
    let material = |object: usize| stage.scene.material_of(object);
    let (mut counts, mut layers, mut may_have_more) = (vec![0u8; (TILES * TILES) as usize], 0, false);
    for &Placed { object, extent } in glass {
        let is_flat = stage.forms[stage.scene.objects[object].geometry].flat_normal.is_some();
        let sides = 1 + u8::from(material(object).shows_back_faces() && !is_flat);
        may_have_more |= !is_convex(stage, object);
        let own = match stage.scene.geometries[stage.scene.objects[object].geometry].triangle_count() {
            _ if is_convex(stage, object) => sides,
            _ if material(object).alpha == Alpha::Blend => MOST_GLASS_LAYERS,
            ..=MOST_IN_PANES => MOST_GLASS_LAYERS,
            _ => LAYERS_OF_A_VESSEL,
        };
        for tile in extent.tiles(projection.size) {
            counts[tile] += own;
            layers = layers.max(counts[tile]);
        }
        if layers > MOST_GLASS_LAYERS {
            (layers, may_have_more) = (MOST_GLASS_LAYERS, true);
            break;
        }
    }
    let extent = glass.iter().map(|it| it.extent).reduce(Extent::union).expect("some glass");
    let layers = GlassLayers { refracting: layers, may_have_more };
    (LateStep::Glass { layers, extent }, glass.iter().map(|it| it.object).collect())
}
