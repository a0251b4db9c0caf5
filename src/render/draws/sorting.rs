//! A view's objects into the queues of a [`DrawList`], each in its own order.

use super::{
    list::{Draw, DrawKind, DrawList, FrameNeeds, Instance, Phase},
    transparent_steps::{TransparentStep, schedule},
    visibility::{all_objects, visible_objects},
};
use crate::{
    render::{
        paths::FirstPass,
        stage::{Stage, decals::Decals},
        view::Frame,
    },
    scene::{
        material::{Alpha, Material},
        settings::{AntiAliasing, Transparency},
        state::State,
    },
};

/// See the fields of [`DrawList`].
#[derive(Clone, Copy)]
enum Queue {
    Opaque,
    OpaqueFallback,
    Transparent,
    Peeled,
}

impl Queue {
    fn of(material: &Material, frame: &Frame) -> Self {
        let settings = &frame.settings;
        let peels = settings.transparency == Transparency::Peeled && settings.aa != AntiAliasing::Msaa;
        if material.alpha == Alpha::Blend && material.state.is_plain() && peels {
            Self::Peeled
        } else if material.alpha == Alpha::Blend || !material.state.is_plain() {
            Self::Transparent
        } else if settings.view.shows_gbuffer() {
            // A view of the G-buffer shows the base layer of what it cannot hold whole.
            Self::Opaque
        } else if material.reads_backdrop() {
            Self::Transparent
        } else if frame.path().first_pass == FirstPass::GBuffer && material.layers().next().is_some() {
            Self::OpaqueFallback
        } else {
            Self::Opaque
        }
    }
}

#[derive(Clone, Copy)]
struct Visible {
    instance: Instance,
    distance: f32,
}

impl Visible {
    fn new(frame: &Frame, object: usize) -> Self {
        let (stage, projection) = (frame.stage, &frame.projection);
        let bounds = &stage.pose.object_bounds()[object];
        let decals = Decals { scene: &stage.scene, pose: &stage.pose, forms: &stage.survey.forms };
        let mut instance = Instance::of(stage, object);
        instance.kind.is_clipped = projection.clip_plane.is_some_and(|plane| bounds.reaches_past(-plane));
        instance.kind.line_pull = decals.line_pull(projection, object);
        Self { instance, distance: projection.sort_distance(bounds.centre()) }
    }
}

pub fn cull_and_sort(frame: &Frame) -> DrawList {
    let stage = frame.stage;
    let shown = if frame.path().culls_objects { visible_objects(stage, &frame.projection) } else { all_objects(stage) };
    let queue_of_material: Vec<_> = stage.scene.materials.iter().map(|material| Queue::of(material, frame)).collect();
    let (mut opaque, mut opaque_fallback, mut transparent, mut peeled) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for object in shown {
        let queue = match queue_of_material[stage.scene.objects[object].material] {
            Queue::Opaque => &mut opaque,
            Queue::OpaqueFallback => &mut opaque_fallback,
            Queue::Transparent => &mut transparent,
            Queue::Peeled => &mut peeled,
        };
        queue.push(Visible::new(frame, object));
    }

    let mut list = DrawList::default();
    list.opaque = add_by_state(&mut list, stage, opaque);
    list.opaque_fallback = add_by_state(&mut list, stage, opaque_fallback);
    let transparent = back_to_front(frame, transparent);
    if frame.settings.transparency == Transparency::Auto {
        add_in_steps(&mut list, frame, &transparent);
    } else {
        list.transparent = add_in_phases(&mut list, stage, &transparent);
        list.transparent_steps.push(TransparentStep::InOrder { takes_backdrop: false });
    }
    list.peeled = add_in_phases(&mut list, stage, &back_to_front(frame, peeled));
    list.needs = needs_of(&list, stage);
    list
}

/// What makes two opaque draws need different pipelines or vertex buffers.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct DrawState {
    /// These go last, since they hinder the early depth test.
    masked: bool,
    shading: usize,
    vertex_page: usize,
    mirrored: bool,
    decal_level: u8,
}

impl DrawState {
    fn of(stage: &Stage, kind: DrawKind) -> Self {
        Self {
            masked: stage.scene.materials[kind.material].alpha == Alpha::Mask,
            shading: stage.resident.materials.shading_index(kind.material),
            vertex_page: stage.resident.meshes.all[kind.mesh].vertices.page,
            mirrored: kind.mirrored,
            decal_level: kind.decal_level,
        }
    }
}

/// Draws of one state go together. Within a state they go front to back, and so do their instances.
fn add_by_state(list: &mut DrawList, stage: &Stage, mut queue: Vec<Visible>) -> Vec<Draw> {
    queue.sort_unstable_by(|a, b| a.instance.kind.cmp(&b.instance.kind).then(a.distance.total_cmp(&b.distance)));
    let mut runs: Vec<&[Visible]> = queue.chunk_by(|a, b| a.instance.kind == b.instance.kind).collect();
    runs.sort_by(|a, b| a[0].distance.total_cmp(&b[0].distance));
    runs.sort_by_cached_key(|run| DrawState::of(stage, run[0].instance.kind));
    list.add_in_order(&runs.into_iter().flatten().map(|visible| visible.instance).collect::<Vec<_>>())
}

fn back_to_front(frame: &Frame, mut queue: Vec<Visible>) -> Vec<Instance> {
    let rank = |visible: &Visible| {
        let material = &frame.stage.scene.materials[visible.instance.kind.material];
        // Only `auto` can show what is behind glass, so elsewhere glass goes before all that blends.
        let sorts_as_blended = frame.settings.transparency == Transparency::Auto && material.reads_backdrop();
        (material.state.order, material.alpha == Alpha::Blend || sorts_as_blended)
    };
    queue.sort_by(|a, b| rank(a).cmp(&rank(b)).then(b.distance.total_cmp(&a.distance)));
    queue.into_iter().map(|visible| visible.instance).collect()
}

fn add_in_steps(list: &mut DrawList, frame: &Frame, sorted: &[Instance]) {
    let objects: Vec<_> = sorted.iter().map(|instance| instance.object).collect();
    for scheduled in schedule(frame.stage, &frame.projection, &objects) {
        let mut instances: Vec<_> = scheduled.members.into_iter().map(|member| sorted[member]).collect();
        let draws = if scheduled.step.keeps_order() {
            add_in_phases(list, frame.stage, &instances)
        } else {
            instances.sort_by_key(|instance| instance.kind);
            list.add_in_order(&instances)
        };
        for mut draw in draws {
            draw.step = list.transparent_steps.len();
            list.transparent.push(draw);
        }
        list.transparent_steps.push(scheduled.step);
    }
}

/// In the order given, with two draws for each blended object that needs them.
fn add_in_phases(list: &mut DrawList, stage: &Stage, sorted: &[Instance]) -> Vec<Draw> {
    let mut draws = Vec::new();
    for draw in list.add_in_order(sorted) {
        let Some(phases) = phases_of(stage, &draw) else {
            draws.push(draw);
            continue;
        };
        for mut single in draw.one_by_one() {
            for phase in phases {
                single.phase = phase;
                draws.push(single.clone());
            }
        }
    }
    draws
}

fn phases_of(stage: &Stage, draw: &Draw) -> Option<[Phase; 2]> {
    let material = draw.material(stage);
    if material.alpha != Alpha::Blend || stage.scene.geometries[draw.kind.geometry].triangle_count() == 0 {
        None
    } else if material.state.is_depth_primed {
        Some([Phase::Prime, Phase::Whole])
    } else if material.shows_back_faces() && material.state.cull.is_none() {
        Some([Phase::Backs, Phase::Fronts])
    } else {
        None
    }
}

fn needs_of(list: &DrawList, stage: &Stage) -> FrameNeeds {
    let has_glass = list.transparent_steps.iter().any(|step| matches!(step, TransparentStep::Glass(_)));
    let mut needs = FrameNeeds { depth_writes: has_glass || !list.opaque_fallback.is_empty(), ..Default::default() };
    for material in list.transparent.iter().chain(&list.peeled).map(|draw| draw.material(stage)) {
        let state = &material.state;
        needs.backdrop |= material.reads_backdrop();
        needs.distances |= material.shader.as_ref().is_some_and(|shader| shader.reads_backdrop());
        needs.stencil |= state.stencil.is_some();
        needs.depth_writes |= state.depth_write.unwrap_or(material.alpha != Alpha::Blend) || state.is_depth_primed;
        needs.background |= state.blend != State::PLAIN.blend;
    }
    needs
}
