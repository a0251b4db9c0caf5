//! Bevy with no window and no main loop, stepped one whole frame at a time.

use bevy::{
    app::SubApps,
    asset::UnapprovedPathMode,
    light::cluster::GlobalClusterSettings,
    log::{Level, LogPlugin},
    pbr::DefaultOpaqueRendererMethod,
    prelude::*,
    render::{
        RenderPlugin, pipelined_rendering::PipelinedRenderingPlugin, render_resource::PollType, renderer::RenderDevice,
    },
    window::ExitCondition,
};

use crate::options::{Options, RenderPath};

pub struct Engine(SubApps);

impl Engine {
    pub fn new(options: &Options) -> Self {
        let no_window = WindowPlugin { exit_condition: ExitCondition::DontExit, primary_window: None, ..default() };
        let any_folder = AssetPlugin { unapproved_path_mode: UnapprovedPathMode::Allow, ..default() };
        let errors_only = LogPlugin { level: Level::ERROR, ..default() };
        // Otherwise early frames leave out the objects whose pipelines are still compiling.
        let whole_frames = RenderPlugin { synchronous_pipeline_compilation: true, ..default() };
        let plugins = DefaultPlugins.set(no_window).set(whole_frames).set(any_folder).set(errors_only);

        let mut app = App::new();
        // latelight's timed frames do not overlap either.
        app.add_plugins(plugins.disable::<PipelinedRenderingPlugin>());
        app.insert_resource(ClearColor(Color::BLACK));
        app.insert_resource(GlobalAmbientLight { brightness: 0.0, ..default() });
        if matches!(options.path, RenderPath::Deferred) {
            app.insert_resource(DefaultOpaqueRendererMethod::deferred());
        }
        app.finish();
        app.cleanup();

        let mut engine = Self(std::mem::take(app.sub_apps_mut()));
        if options.cpu_clustering {
            engine.world().resource_mut::<GlobalClusterSettings>().gpu_clustering = None;
        }
        engine
    }

    pub fn world(&mut self) -> &mut World {
        self.0.main.world_mut()
    }

    pub fn update(&mut self) {
        self.0.update();
    }

    pub fn wait_for_gpu(&self) {
        let device = self.0.main.world().resource::<RenderDevice>().wgpu_device();
        device.poll(PollType::wait_indefinitely()).expect("the GPU finishes its work");
    }
}
