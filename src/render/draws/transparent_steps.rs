//! How `--transparency auto` draws the transparent queue. Plain glass and plain blended objects leave their sorted order
//! for steps that are right at each pixel. What has a state or a blend mode of its own keeps its place.

use glam::UVec2;

use crate::{
    gpu::Rectangle,
    render::{
        projection::{DistanceRange, Projection},
        stage::Stage,
    },
    scene::{
        material::{Alpha, Material},
        state::{Blend, BlendMode, State},
    },
};

/// Past these, objects with a state of their own no longer interrupt the blended ones, or get a backdrop of their own.
const MOST_STEPS: usize = 16;
const MOST_BACKDROPS: usize = 8;
const MOST_GLASS_LAYERS: u8 = 8;
/// What a glass object that may cover itself is taken to have, unless it is blended, or may be a row of panes.
const LAYERS_OF_A_VESSEL: u8 = 4;
const MOST_IN_PANES: usize = 512;
/// Along each side of the picture, for finding overlaps.
const TILES: u32 = 64;

#[derive(Clone, Copy)]
pub enum TransparentStep {
    /// One object after another.
    InOrder { takes_backdrop: bool },
    /// Glass, which shows the glass behind it and the blended objects of later steps.
    Glass(GlassStep),
    /// Objects that blend linearly. Without lists, their sorted order is known to be right.
    Blended { needs_lists: bool, extent: Extent },
}

#[derive(Clone, Copy)]
pub struct GlassStep {
    /// So many of the nearest layers refract what is behind them.
    pub refracting_layers: u8,
    /// Any further ones only tint it, and add their own light.
    pub may_have_more: bool,
    pub extent: Extent,
}

impl TransparentStep {
    /// Whether the picture depends on the order of its objects.
    pub fn keeps_order(&self) -> bool {
        matches!(self, Self::InOrder { .. } | Self::Blended { needs_lists: false, .. })
    }
}

pub struct ScheduledStep {
    pub step: TransparentStep,
    /// Places in the sorted queue.
    pub members: Vec<usize>,
}

/// Where some objects are in a view.
#[derive(Clone, Copy)]
pub struct Extent {
    pub rectangle: Rectangle,
    pub distances: DistanceRange,
}

impl Extent {
    fn union(self, other: Self) -> Self {
        Self { rectangle: self.rectangle.union(other.rectangle), distances: self.distances.union(other.distances) }
    }

    fn tiles(&self, size: UVec2) -> impl Iterator<Item = usize> + use<> {
        let [first, last] = [self.rectangle.first, self.rectangle.last].map(|pixel| pixel * TILES / size);
        (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| (y * TILES + x) as usize))
    }
}

/// Objects that are gathered for one step.
#[derive(Default)]
struct Run {
    members: Vec<Member>,
    /// Of them all.
    extent: Option<Extent>,
}

struct Member {
    /// In the sorted queue.
    place: usize,
    object: usize,
    extent: Extent,
}

impl Run {
    fn push(&mut self, member: Member) {
        self.extent = Some(self.extent.map_or(member.extent, |extent| extent.union(member.extent)));
        self.members.push(member);
    }

    fn scheduled(&self, step: TransparentStep) -> ScheduledStep {
        ScheduledStep { step, members: self.members.iter().map(|member| member.place).collect() }
    }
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

/// Takes the transparent objects in their sorted order.
pub fn schedule(stage: &Stage, projection: &Projection, sorted: &[usize]) -> Vec<ScheduledStep> {
    let scheduler = Scheduler { stage, projection };
    let material_at = |place: usize| stage.scene.material_of(sorted[place]);
    let member_at = |place: usize| Member { place, object: sorted[place], extent: scheduler.extent(sorted[place]) };

    // All plain glass is one step, which stands where the nearest of it does.
    let last_glass = (0..sorted.len()).rfind(|&place| is_plain_glass(material_at(place)));
    let reads_own_backdrop =
        |&place: &usize| material_at(place).reads_backdrop() && !is_plain_glass(material_at(place));
    let backdrop_readers: Vec<_> = (0..sorted.len()).rev().filter(reads_own_backdrop).take(MOST_BACKDROPS).collect();

    let mut steps = Vec::new();
    let (mut blended, mut glass) = (Run::default(), Run::default());
    for place in 0..sorted.len() {
        let material = material_at(place);
        if blends_plainly(material) {
            blended.push(member_at(place));
        } else if is_plain_glass(material) {
            glass.push(member_at(place));
            if last_glass == Some(place) {
                steps.extend(scheduler.glass_step(&glass));
            }
        } else {
            // The blended objects so far must be drawn first if this one may cover them.
            let covers = |extent: Extent| extent.rectangle.overlaps(member_at(place).extent.rectangle);
            if material.state.order > 0 || (steps.len() < MOST_STEPS && blended.extent.is_some_and(covers)) {
                steps.extend(scheduler.blended_step(&std::mem::take(&mut blended)));
            }
            // The first step finds the opaque frame in the backdrop already.
            let takes_backdrop = !steps.is_empty() && backdrop_readers.contains(&place);
            add_in_order(&mut steps, place, takes_backdrop);
        }
    }
    steps.extend(scheduler.blended_step(&blended));
    steps
}

fn add_in_order(steps: &mut Vec<ScheduledStep>, place: usize, takes_backdrop: bool) {
    match steps.last_mut() {
        Some(ScheduledStep { step: TransparentStep::InOrder { .. }, members }) if !takes_backdrop => {
            members.push(place)
        }
        _ => steps.push(ScheduledStep { step: TransparentStep::InOrder { takes_backdrop }, members: vec![place] }),
    }
}

struct Scheduler<'a> {
    stage: &'a Stage,
    projection: &'a Projection,
}

impl Scheduler<'_> {
    fn extent(&self, object: usize) -> Extent {
        let corners = self.stage.pose.corners(&self.stage.scene, object);
        let rectangle = if self.stage.scene.material_of(object).moves_vertices() {
            Rectangle::whole(self.projection.size)
        } else {
            // Lines and points reach a little past their bounds.
            self.projection.rectangle_around(corners).grown(UVec2::ONE, self.projection.size)
        };
        Extent { rectangle, distances: self.projection.distances_around(corners) }
    }

    fn is_convex(&self, object: usize) -> bool {
        let (scene, geometry) = (&self.stage.scene, self.stage.scene.objects[object].geometry);
        // Without culling, its faces are drawn in any order.
        let has_ordered_faces =
            scene.material_of(object).state.cull.is_none() && !scene.material_of(object).moves_vertices();
        has_ordered_faces && self.stage.survey.forms[geometry].is_convex(&scene.geometries[geometry])
    }

    /// `None` if the run is empty.
    fn blended_step(&self, run: &Run) -> Option<ScheduledStep> {
        let extent = run.extent?;
        let blend_of = |member: &Member| self.stage.scene.material_of(member.object).state.blend;
        let only_adds = run.members.iter().all(|member| blend_of(member) == Blend::Named(BlendMode::Additive));
        let is_in_order =
            only_adds || (self.are_apart(run) && run.members.iter().all(|member| self.is_convex(member.object)));
        Some(run.scheduled(TransparentStep::Blended { needs_lists: !is_in_order, extent }))
    }

    /// Whether each is wholly in front of all the earlier ones that it may overlap.
    fn are_apart(&self, run: &Run) -> bool {
        let mut nearest = vec![f32::INFINITY; (TILES * TILES) as usize];
        for Member { extent, .. } in &run.members {
            for tile in extent.tiles(self.projection.size) {
                if extent.distances.far * 1.001 >= nearest[tile] {
                    return false;
                }
                nearest[tile] = extent.distances.near;
            }
        }
        true
    }

    /// Counts the layers that may lie over any one tile. `None` if the run is empty.
    fn glass_step(&self, run: &Run) -> Option<ScheduledStep> {
        let mut step = GlassStep { refracting_layers: 0, may_have_more: false, extent: run.extent? };
        let mut layers_on_tile = vec![0u8; (TILES * TILES) as usize];
        for &Member { object, extent, .. } in &run.members {
            step.may_have_more |= !self.is_convex(object);
            let own_layers = self.layers_of(object);
            for tile in extent.tiles(self.projection.size) {
                layers_on_tile[tile] += own_layers;
                step.refracting_layers = step.refracting_layers.max(layers_on_tile[tile]);
            }
            if step.refracting_layers > MOST_GLASS_LAYERS {
                step.refracting_layers = MOST_GLASS_LAYERS;
                step.may_have_more = true;
                break;
            }
        }
        Some(run.scheduled(TransparentStep::Glass(step)))
    }

    /// Exact for a convex object, and otherwise a guess.
    fn layers_of(&self, object: usize) -> u8 {
        let (material, geometry) = (self.stage.scene.material_of(object), self.stage.scene.objects[object].geometry);
        if self.is_convex(object) {
            let is_flat = self.stage.survey.forms[geometry].flat_normal.is_some();
            if material.shows_back_faces() && !is_flat { 2 } else { 1 }
        } else if material.alpha == Alpha::Blend
            || self.stage.scene.geometries[geometry].triangle_count() <= MOST_IN_PANES
        {
            MOST_GLASS_LAYERS
        } else {
            LAYERS_OF_A_VESSEL
        }
    }
}
