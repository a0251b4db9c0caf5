//! An animation that follows the frame number, not the clock.

use bevy::prelude::*;

const FRAMES_PER_SECOND: f32 = 60.0;

pub fn attach(world: &mut World, clip: Handle<AnimationClip>) {
    let (graph, clip_node) = AnimationGraph::from_clip(clip);
    let graph = world.resource_mut::<Assets<AnimationGraph>>().add(graph);
    let mut animated = world.query_filtered::<Entity, With<AnimationPlayer>>();
    for entity in animated.iter(world).collect::<Vec<Entity>>() {
        let mut entity = world.entity_mut(entity);
        entity.insert(AnimationGraphHandle(graph.clone()));
        entity.get_mut::<AnimationPlayer>().expect("the query asked for one").play(clip_node).pause();
    }
}

pub fn seek(world: &mut World, frame: u32) {
    let seconds = frame as f32 / FRAMES_PER_SECOND;
    let mut players = world.query::<&mut AnimationPlayer>();
    for mut player in players.iter_mut(world) {
        for (_, playing) in player.playing_animations_mut() {
            playing.set_seek_time(seconds);
        }
    }
}
