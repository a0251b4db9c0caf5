//! Keeps the atlas, and draws only the maps whose light or casters have changed.

use std::{
    collections::{HashMap, hash_map::Entry},
    hash::{DefaultHasher, Hash, Hasher},
};

use anyhow::Result;
use bytemuck::Zeroable;
use glam::UVec2;
use wgpu::TextureFormat;

use super::{
    atlas::{Layout, corner},
    budget::ShadowCounts,
    casters::{Caster, casters_in, casts},
    jobs::{self, Job},
    map::{Map, MapRecord},
    plan::{MapKey, Plan, PlannedMap},
};
use crate::{
    gpu::{Recorder, Rectangle, Texture},
    render::{
        draws::{list::DrawList, objects::Objects},
        stage::Stage,
        view::Frame,
    },
    scene::{material::Factor, settings::Choice},
};

#[derive(Default)]
pub struct ShadowCache {
    /// Of the last frame.
    pub counts: ShadowCounts,
    atlas: Option<Texture>,
    /// The same without the moving casters, while there are any.
    static_atlas: Option<Texture>,
    tiles: HashMap<MapKey, Tile>,
    /// When the tiles were last checked.
    checked: CasterVersion,
}

/// While this stays the same, so do all casters.
#[derive(Clone, Copy, Default, PartialEq)]
struct CasterVersion {
    still: u64,
    moving: u64,
}

struct Tile {
    map: Map,
    /// Its first, in the atlas's layout.
    cell: usize,
    /// The fingerprints of the casters that are drawn in it. `None` if they are not drawn yet.
    still: Option<u64>,
    moving: Option<u64>,
    /// The texels in which the atlas may differ from the still one.
    dirty: Option<Rectangle>,
}

/// What is to be drawn in this frame.
#[derive(Default)]
struct Work {
    list: DrawList,
    static_jobs: Vec<Job>,
    moving_jobs: Vec<Job>,
}

impl ShadowCache {
    pub fn atlas(&self) -> Option<&Texture> {
        self.atlas.as_ref()
    }

    pub fn bytes(&self) -> u64 {
        self.atlas.iter().chain(&self.static_atlas).map(Texture::bytes).sum()
    }

    /// Returns a record for each of the plan's maps.
    pub(super) fn update(&mut self, recorder: &mut Recorder, frame: &Frame, plan: &Plan) -> Result<Vec<MapRecord>> {
        self.counts = plan.counts;
        if plan.maps.iter().all(Option::is_none) {
            self.tiles.clear();
            // A still view's sky maps come and go, so the atlas is kept while they may come again.
            if !frame.settings.shadows && !frame.settings.ao {
                self.atlas = None;
                self.static_atlas = None;
            }
        } else {
            let stage = frame.stage;
            let movers: Vec<_> =
                stage.pose.moving.objects.iter().copied().filter(|&object| casts(stage, object)).collect();
            self.make_room(frame, plan, !movers.is_empty());
            let work = self.find_work(frame, caster_version(frame, &movers));
            self.draw(recorder, frame, work)?;
        }
        let record = |planned: PlannedMap| planned.map.record(corner(self.tiles[&planned.key].cell));
        Ok(plan.maps.iter().map(|planned| planned.map_or(MapRecord::zeroed(), record)).collect())
    }

    /// Leaves a tile for each map, and none for any other.
    fn make_room(&mut self, frame: &Frame, plan: &Plan, has_movers: bool) {
        let mut maps: Vec<_> = plan.maps.iter().flatten().copied().collect();
        maps.sort_by_key(|planned| std::cmp::Reverse(planned.map.side));
        let texels: u64 = maps.iter().map(|planned| u64::from(planned.map.side).pow(2)).sum();
        let needed = ((texels as f64).sqrt().ceil() as u32).next_power_of_two().min(plan.largest_atlas);

        // It never shrinks, so that maps do not lose their tiles as lights leave the view.
        let present = self.atlas.as_ref().map_or(0, |atlas| atlas.size().x);
        let side = present.max(needed);
        if side != present || self.static_atlas.is_some() != has_movers {
            let new = || Texture::target(frame.gpu, "shadow atlas", UVec2::splat(side), TextureFormat::Depth32Float);
            self.atlas = Some(new());
            self.static_atlas = has_movers.then(new);
            self.tiles.clear();
        }
        let kept = arrange(side, &maps, std::mem::take(&mut self.tiles));
        self.tiles = kept.or_else(|| arrange(side, &maps, HashMap::new())).expect("the plan fits the atlas");
    }

    /// Marks the stale tiles as drawn, and returns the jobs that draw them.
    fn find_work(&mut self, frame: &Frame, version: CasterVersion) -> Work {
        let stage = frame.stage;
        let last_version = std::mem::replace(&mut self.checked, version);
        let mut work = Work::default();
        for tile in self.tiles.values_mut() {
            let is_new = tile.still.is_none();
            if is_new || last_version.still != version.still {
                let casters = casters_in(stage, &stage.trees.still, &tile.map);
                tile.redraw_static(frame, &casters, version, &mut work);
            }
            if (is_new || last_version != version) && self.static_atlas.is_some() {
                let casters = casters_in(stage, &stage.trees.moving, &tile.map);
                tile.redraw_moving(frame, &casters, version, &mut work);
            }
        }
        work
    }

    fn draw(&self, recorder: &mut Recorder, frame: &Frame, work: Work) -> Result<()> {
        let Some(atlas) = &self.atlas else { return Ok(()) };
        if !work.static_jobs.is_empty() || !work.moving_jobs.is_empty() {
            let casters = Objects::upload(recorder, work.list, Default::default())?;
            jobs::run(recorder, frame, &casters, &work.static_jobs, None, self.static_atlas.as_ref().unwrap_or(atlas));
            jobs::run(recorder, frame, &casters, &work.moving_jobs, self.static_atlas.as_ref(), atlas);
        }
        Ok(())
    }
}

impl Tile {
    /// Unless it already holds these.
    fn redraw_static(&mut self, frame: &Frame, casters: &[Caster], version: CasterVersion, work: &mut Work) {
        let wanted = Some(fingerprint(frame.stage, casters, version));
        if self.still == wanted {
            return;
        }
        let whole = Some(Rectangle::whole(UVec2::splat(self.map.side)));
        let mut job = Job::new(frame, &mut work.list, self.map, corner(self.cell), whole, casters);
        // The sky has hundreds of maps, and no one of them shows as an edge.
        if self.map.is_sky {
            job.coarsen(frame, &work.list);
        }
        work.static_jobs.push(job);
        self.still = wanted;
        self.moving = None;
        self.dirty = whole;
    }

    /// The same, after mending the texels that the last ones covered.
    fn redraw_moving(&mut self, frame: &Frame, casters: &[Caster], version: CasterVersion, work: &mut Work) {
        let wanted = Some(fingerprint(frame.stage, casters, version));
        if self.moving == wanted {
            return;
        }
        work.moving_jobs.push(Job::new(frame, &mut work.list, self.map, corner(self.cell), self.dirty, casters));
        let all_bounds = frame.stage.pose.object_bounds();
        self.moving = wanted;
        self.dirty =
            casters.iter().map(|caster| self.map.rectangle(&all_bounds[caster.object])).reduce(Rectangle::union);
    }
}

/// `maps` are the largest first. `None` if the tiles that are kept leave the room in pieces that are too small.
fn arrange(side: u32, maps: &[PlannedMap], mut old: HashMap<MapKey, Tile>) -> Option<HashMap<MapKey, Tile>> {
    let mut layout = Layout::new(side);
    let mut tiles = HashMap::new();
    for planned in maps {
        if let Some(tile) = old.remove(&planned.key).filter(|tile| tile.map == planned.map) {
            layout.keep(tile.cell, tile.map.side);
            tiles.insert(planned.key, tile);
        }
    }
    for &PlannedMap { key, map, .. } in maps {
        if let Entry::Vacant(entry) = tiles.entry(key) {
            entry.insert(Tile { map, cell: layout.take(map.side)?, still: None, moving: None, dirty: None });
        }
    }
    Some(tiles)
}

fn caster_version(frame: &Frame, movers: &[usize]) -> CasterVersion {
    let stage = frame.stage;
    let mut hasher = DefaultHasher::new();
    stage.versions.pose.hash(&mut hasher);
    // A surface shader may follow the clock and the camera.
    if movers.iter().any(|&object| stage.scene.material_of(object).is_restless()) {
        hash_floats(&frame.camera.rotation.to_array(), &mut hasher);
        hash_floats(&frame.camera.eye.extend(stage.clock).to_array(), &mut hasher);
    }
    CasterVersion { still: stage.versions.still_objects, moving: hasher.finish() }
}

/// Changes with anything that their shadows depend on, but not with their order.
fn fingerprint(stage: &Stage, casters: &[Caster], version: CasterVersion) -> u64 {
    let mut sum = 0u64;
    for caster in casters {
        let object = stage.scene.objects[caster.object];
        let material = &stage.pose.values.materials[object.material];
        let mut hasher = DefaultHasher::new();
        (stage.versions.stage, caster.object, caster.faces, material.alpha).hash(&mut hasher);
        hash_floats(&stage.pose.world_from_object(caster.object).to_cols_array(), &mut hasher);
        if object.rig.is_some() || material.is_restless() || stage.pose.moving.materials.contains(&object.material) {
            version.moving.hash(&mut hasher);
        }
        if material.lets_light_through() || material.moves_vertices() {
            for &factor in Factor::ALL {
                hash_floats(material.factor(factor), &mut hasher);
            }
        }
        sum = sum.wrapping_add(hasher.finish());
    }
    sum
}

fn hash_floats(numbers: &[f32], hasher: &mut DefaultHasher) {
    hasher.write(bytemuck::cast_slice(numbers));
}
