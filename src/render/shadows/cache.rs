//! Keeps the atlas, and draws only the maps whose light or casters have changed.

use std::{
    collections::HashMap,
    hash::{DefaultHasher, Hash, Hasher},
};

use anyhow::Result;
use bytemuck::Zeroable;
use glam::{UVec2, Vec3};

use super::{
    Census,
    atlas::{Layout, corner},
    casters::{Faces, casts, faces},
    map::{Map, MapRecord},
    plan::{MapKey, largest_atlas},
};
use crate::{
    gpu::{Attachments, DepthUse, GrowingBuffer, Program, Recorder, Texture},
    render::{
        DrawList, Stage,
        geometry::{Draw, MeshPass, ObjectTree, draw_meshes},
        uniform::ViewUniform,
        view::Frame,
    },
    scene::{material::Factor, settings::Choice},
};

/// The first and last texel, within a tile.
type Rectangle = [UVec2; 2];

#[derive(Default)]
pub struct Shadows {
    pub census: Census,
    atlas: Option<Texture>,
    /// The same without the moving casters, while there are any.
    stills: Option<Texture>,
    tiles: HashMap<MapKey, Tile>,
    /// The stage's still objects, and its pose, when the tiles were last checked.
    checked: (u64, u64),
}

struct Tile {
    map: Map,
    cell: usize,
    /// The casters' fingerprints. `None` if they are not drawn yet.
    still: Option<u64>,
    moving: Option<u64>,
    /// Where the moving ones are.
    disturbed: Option<Rectangle>,
}

/// Work on one tile of one atlas: first a rectangle is cleared or mended, and then casters are drawn.
struct Job {
    map: Map,
    corner: UVec2,
    rectangle: Option<Rectangle>,
    draws: Vec<Draw>,
    /// Those that cast with their front faces alone.
    front_draws: Vec<Draw>,
}

/// An object, and its faces that cast.
type Caster = (usize, Faces);

impl Job {
    fn new(stage: &Stage, list: &mut DrawList, tile: &Tile, rectangle: Option<Rectangle>, casters: &[Caster]) -> Self {
        let [draws, front_draws] = [Faces::Both, Faces::Front].map(|wanted| {
            let objects = casters.iter().filter(|(_, faces)| *faces == wanted).map(|&(object, _)| object);
            list.add_unordered(stage, &objects.collect::<Vec<_>>())
        });
        Self { map: tile.map, corner: corner(tile.cell), rectangle, draws, front_draws }
    }
}

impl Shadows {
    pub fn atlas(&self) -> Option<&Texture> {
        self.atlas.as_ref()
    }

    pub fn bytes(&self) -> u64 {
        self.atlas.iter().chain(&self.stills).map(Texture::bytes).sum()
    }

    pub fn update(
        &mut self,
        recorder: &mut Recorder,
        frame: &Frame,
        maps: &[Option<(MapKey, Map)>],
    ) -> Result<Vec<MapRecord>> {
        let stage = frame.stage;
        let movers: Vec<_> = stage.pose.moving.objects.iter().copied().filter(|&object| casts(stage, object)).collect();
        self.make_room(frame, &maps.iter().flatten().copied().collect::<Vec<_>>(), !movers.is_empty());
        // A surface shader may follow the clock and the camera.
        let is_restless = movers.iter().any(|&object| stage.scene.material_of(object).is_restless());
        let mut hasher = DefaultHasher::new();
        let watched =
            frame.camera.rotation.to_array().into_iter().chain(frame.camera.eye.extend(stage.clock).to_array());
        watched.filter(|_| is_restless).for_each(|number| number.to_bits().hash(&mut hasher));
        let instant = hasher.finish().wrapping_add(stage.pose_number);
        let before = std::mem::replace(&mut self.checked, (stage.still_number, instant));

        let (mut list, mut still_jobs, mut moving_jobs) = (DrawList::default(), Vec::new(), Vec::new());
        for tile in self.tiles.values_mut().filter(|tile| tile.still.is_none() || before != self.checked) {
            let (map, sees) = (tile.map, tile.map.sees());
            let casters_among = |tree: &ObjectTree| -> Vec<_> {
                let seen = tree.objects_where(|group| sees(&group.bounds)).into_iter();
                seen.map(|it| (it, faces(stage, it, map.eye()))).filter(|&(_, faces)| faces != Faces::Neither).collect()
            };
            if tile.still.is_none() || before.0 != self.checked.0 {
                let casters = casters_among(&stage.still_objects);
                if replaces(&mut tile.still, fingerprint(stage, &casters, instant)) {
                    let whole = Some([UVec2::ZERO, UVec2::splat(map.side - 1)]);
                    let job = still_jobs.push_mut(Job::new(stage, &mut list, tile, whole, &casters));
                    // The sky has hundreds of maps, and no one of them shows as an edge.
                    if map.is_sky {
                        list.coarsen(frame.gpu, stage, &mut job.draws, map.texel_size() / 2.0);
                    }
                    (tile.moving, tile.disturbed) = (None, whole);
                }
            }
            let casters = casters_among(&stage.moving_objects);
            if replaces(&mut tile.moving, fingerprint(stage, &casters, instant)) && self.stills.is_some() {
                let rectangles = casters.iter().map(|&(object, _)| map.rectangle(&stage.pose.object_bounds()[object]));
                let rectangle =
                    std::mem::replace(&mut tile.disturbed, rectangles.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]));
                moving_jobs.push(Job::new(stage, &mut list, tile, rectangle, &casters));
            }
        }
        if let Some(atlas) = self.atlas.as_ref().filter(|_| still_jobs.len() + moving_jobs.len() > 0) {
            let instances = GrowingBuffer::new("the shadow casters", wgpu::BufferUsages::VERTEX)
                .write(frame.gpu, &list.instances(stage, Vec3::ZERO))?;
            run(recorder, frame, self.stills.as_ref().unwrap_or(atlas), None, &instances, &list, &still_jobs);
            run(recorder, frame, atlas, self.stills.as_ref(), &instances, &list, &moving_jobs);
        }
        let record = |it: &Option<(MapKey, Map)>| {
            it.map_or(MapRecord::zeroed(), |(key, map)| map.record(corner(self.tiles[&key].cell)))
        };
        Ok(maps.iter().map(record).collect())
    }

    /// Leaves a tile for each map, and none for any other.
    fn make_room(&mut self, frame: &Frame, maps: &[(MapKey, Map)], has_movers: bool) {
        let texels: u64 = maps.iter().map(|(_, map)| u64::from(map.side).pow(2)).sum();
        let needed = (((texels as f64).sqrt().ceil() as u32).next_power_of_two()).min(largest_atlas(frame));
        if maps.is_empty() {
            // A still view's sky maps come and go, so the atlas is kept while they may come again.
            self.tiles.clear();
            self.atlas.take_if(|_| !frame.settings.shadows && !frame.settings.ao);
            self.stills.take_if(|_| self.atlas.is_none());
            return;
        }
        let side = self.atlas.as_ref().map_or(0, |atlas| atlas.size().x).max(needed);
        if self.atlas.as_ref().is_none_or(|atlas| atlas.size().x != side) || self.stills.is_some() != has_movers {
            let new =
                || Texture::target(frame.gpu, "shadow atlas", UVec2::splat(side), wgpu::TextureFormat::Depth32Float);
            (self.atlas, self.stills, self.tiles) = (Some(new()), has_movers.then(new), HashMap::new());
        }
        let mut maps = maps.to_vec();
        maps.sort_by_key(|(_, map)| std::cmp::Reverse(map.side));
        let old = std::mem::take(&mut self.tiles);
        self.tiles = arrange(side, &maps, old)
            .or_else(|| arrange(side, &maps, HashMap::new()))
            .expect("the plan fits the atlas");
    }
}

/// `None` if the tiles that are kept leave the room in pieces that are too small.
fn arrange(side: u32, maps: &[(MapKey, Map)], mut old: HashMap<MapKey, Tile>) -> Option<HashMap<MapKey, Tile>> {
    let mut layout = Layout::new(side);
    let kept = maps.iter().filter_map(|(key, map)| old.remove_entry(key).filter(|(_, tile)| tile.map == *map));
    let mut tiles: HashMap<_, _> = kept.inspect(|(_, tile)| layout.keep(tile.cell, tile.map.side)).collect();
    for &(key, map) in maps {
        if let std::collections::hash_map::Entry::Vacant(entry) = tiles.entry(key) {
            entry.insert(Tile { map, cell: layout.take(map.side)?, still: None, moving: None, disturbed: None });
        }
    }
    Some(tiles)
}

fn replaces(old: &mut Option<u64>, new: u64) -> bool {
    old.replace(new) != Some(new)
}

/// Changes with anything that their shadows depend on.
fn fingerprint(stage: &Stage, casters: &[Caster], instant: u64) -> u64 {
    let of_one = |&(index, faces): &Caster| {
        let (object, mut hasher) = (stage.scene.objects[index], DefaultHasher::new());
        let material = &stage.pose.values.materials[object.material];
        let varies =
            object.rig.is_some() || material.is_restless() || stage.pose.moving.materials.contains(&object.material);
        (stage.number, index, faces, material.alpha, varies.then_some(instant)).hash(&mut hasher);
        let factors = Factor::ALL
            .iter()
            .filter(|_| material.lets_light_through() || material.moves_vertices())
            .flat_map(|&factor| material.factor(factor));
        stage
            .pose
            .world_from_object(index)
            .to_cols_array()
            .iter()
            .chain(factors)
            .for_each(|number| number.to_bits().hash(&mut hasher));
        hasher.finish()
    };
    casters.iter().map(of_one).fold(0, u64::wrapping_add)
}

/// A job's rectangle is copied from `source`, or with none is cleared.
fn run(
    recorder: &mut Recorder,
    frame: &Frame,
    atlas: &Texture,
    source: Option<&Texture>,
    instances: &wgpu::Buffer,
    casters: &DrawList,
    jobs: &[Job],
) {
    if jobs.iter().all(|job| job.rectangle.is_none() && job.draws.is_empty() && job.front_draws.is_empty()) {
        return;
    }
    let (gpu, view) =
        (frame.gpu, ViewUniform::new(frame.stage, &frame.projection, &frame.settings, &frame.cascades, 0));
    let inputs = gpu.bind("load", &[("source", source.unwrap_or(&frame.stage.blank.flat))]);
    let mut pass =
        recorder.render_pass("shadows", Attachments { depth: Some((atlas, DepthUse::Write)), ..Default::default() });
    pass.raw.set_vertex_buffer(0, instances.slice(..));
    pass.forget_traffic();
    for Job { map, corner, rectangle, draws, front_draws } in jobs {
        pass.raw.set_viewport(corner.x as f32, corner.y as f32, map.side as f32, map.side as f32, 0.0, 1.0);
        if let Some([first, last]) = *rectangle {
            pass.scissor(Some([corner + first, corner + last]));
            pass.count_traffic(0, (last + 1 - first).as_u64vec2().element_product() * 4);
            pass.bind(&[&inputs]);
            pass.full_screen(Program::depth_fill("load", source.map(|_| "copy_depth")));
        }
        pass.bind(&[&view.for_shadow_map(map.clip_from_world()).bind(gpu, frame.stage)]);
        for (draws, culls_back_faces) in [(draws, false), (front_draws, true)] {
            draw_meshes(&mut pass, frame, draws, MeshPass::Shadow { culls_back_faces, is_sky: map.is_sky, casters });
        }
    }
}
