//! A window, its surface, and egui drawn onto it.

use std::{sync::Arc, time::Duration};

use anyhow::{Context, Result};
use wgpu::CurrentSurfaceTexture;
use winit::{
    dpi::{LogicalSize, PhysicalSize},
    event::WindowEvent,
    event_loop::ActiveEventLoop,
    window::Window,
};

use super::{picture::ShownPictures, theme, viewer::Viewer};
use crate::gpu::{AdapterChoice, Gpu, NO_ADAPTER};

const RETRY: Duration = Duration::from_millis(100);

pub struct Display {
    renderer: egui_wgpu::Renderer,
    pictures: ShownPictures,
    input: egui_winit::State,
    surface: wgpu::Surface<'static>,
    configuration: wgpu::SurfaceConfiguration,
    instance: wgpu::Instance,
    pub gpu: Arc<Gpu>,
    pub window: Arc<Window>,
    title: String,
    hidden: bool,
}

impl Display {
    pub fn open(event_loop: &ActiveEventLoop, window: Arc<Window>, choice: &AdapterChoice, zoom: f32) -> Result<Self> {
        let instance = choice
            .instance(wgpu::InstanceDescriptor::new_with_display_handle(Box::new(event_loop.owned_display_handle())));
        choice.all(&instance)?;
        let surface = instance.create_surface(window.clone()).ok().context(NO_ADAPTER)?;
        let gpu = Arc::new(Gpu::open(choice.find(&instance, Some(&surface))?, |_| ())?);
        let mut configuration =
            surface.get_default_config(&gpu.adapter, 1, 1).context("the adapter cannot draw to the window")?;
        // The picture is already sRGB-encoded and dithered, and must pass through unchanged.
        let formats = surface.get_capabilities(&gpu.adapter).formats;
        let plain = [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Rgba8Unorm]
            .into_iter()
            .find(|format| formats.contains(format));
        configuration.format = plain.unwrap_or(configuration.format);
        configuration.present_mode = wgpu::PresentMode::AutoVsync;

        let context = egui::Context::default();
        theme::apply(&context);
        context.set_zoom_factor(zoom);
        context.add_font_provider(Arc::new(egui_system_font_provider::SystemFontProvider::new()));
        // For other threads. What the interface itself asks for comes back in each frame's output.
        let waker = Arc::downgrade(&window);
        let own_thread = std::thread::current().id();
        context.set_request_repaint_callback(move |_| {
            if std::thread::current().id() != own_thread
                && let Some(window) = waker.upgrade()
            {
                window.request_redraw();
            }
        });
        let scale = window.scale_factor() as f32;
        let texture_limit = gpu.device.limits().max_texture_dimension_2d as usize;
        let input =
            egui_winit::State::new(context, egui::ViewportId::ROOT, &window, Some(scale), None, Some(texture_limit));
        window.request_redraw();
        let options = egui_wgpu::RendererOptions { dithering: false, ..Default::default() };
        let renderer = egui_wgpu::Renderer::new(&gpu.device, configuration.format, options);
        Ok(Self {
            renderer,
            pictures: ShownPictures::default(),
            input,
            surface,
            configuration,
            instance,
            gpu,
            window,
            title: String::new(),
            hidden: false,
        })
    }

    /// Gives back all that is on the device, whoever still holds it.
    pub fn into_window(self) -> Arc<Window> {
        self.gpu.device.destroy();
        self.window
    }

    pub fn handle(&mut self, event: &WindowEvent) {
        if let WindowEvent::Occluded(hidden) = event {
            self.hidden = *hidden;
        }
        if self.input.on_window_event(&self.window, event).repaint {
            self.window.request_redraw();
        }
    }

    /// Draws one frame, and returns how soon the next is due if no event comes first.
    pub fn frame(&mut self, viewer: &mut Viewer) -> Result<Option<Duration>> {
        let size = self.window.inner_size();
        if self.hidden || size.width == 0 || size.height == 0 {
            return Ok(None);
        }

        let context = self.input.egui_ctx().clone();
        let mut output = context.run_ui(self.input.take_egui_input(&self.window), |ui| viewer.show(ui));
        self.input.handle_platform_output(&self.window, output.platform_output);
        for (id, changes) in output.textures_delta.set.drain() {
            for change in &changes {
                self.renderer.update_texture(&self.gpu.device, &self.gpu.queue, id, change);
            }
        }
        let unused = std::mem::take(&mut output.textures_delta.free);
        let viewer_pause = viewer.draw();

        self.pictures.resolve(&self.gpu, &mut self.renderer, &mut output.shapes, output.pixels_per_point);
        let shapes = context.tessellate(output.shapes, output.pixels_per_point);
        let is_presented = self.present(size, &shapes, output.pixels_per_point)?;
        for id in &unused {
            self.renderer.free_texture(id);
        }
        if self.title != viewer.title() {
            self.title = viewer.title();
            self.window.set_title(&self.title);
        }
        if let Some(size) = viewer.take_wanted_size() {
            _ = self.window.request_inner_size(LogicalSize::new(size.x, size.y));
        }
        viewer.preferences.maximized = self.window.is_maximized();
        if !viewer.preferences.maximized {
            viewer.preferences.window_size = size.to_logical::<u32>(self.window.scale_factor()).into();
        }
        let egui_pause = output.viewport_output.values().map(|viewport| viewport.repaint_delay);
        Ok(egui_pause.chain(viewer_pause).chain((!is_presented).then_some(RETRY)).min())
    }

    /// Returns whether the surface took the frame.
    fn present(&mut self, size: PhysicalSize<u32>, shapes: &[egui::ClippedPrimitive], scale: f32) -> Result<bool> {
        let Some(texture) = self.acquire(size)? else { return Ok(false) };
        let gpu = self.gpu.clone();
        let presented = gpu.unless_lost(move || {
            self.paint(&texture.texture, shapes, scale);
            // Only while unwinding does wgpu let go of a lost device's surface texture, which the surface needs to close.
            if self.gpu.fault().is_some() {
                std::panic::resume_unwind(Box::new(()));
            }
            self.window.pre_present_notify();
            self.gpu.queue.present(texture);
        });
        Ok(presented.is_ok())
    }

    fn paint(&mut self, target: &wgpu::Texture, shapes: &[egui::ClippedPrimitive], pixels_per_point: f32) {
        let Gpu { device, queue, .. } = &*self.gpu;
        let screen =
            egui_wgpu::ScreenDescriptor { size_in_pixels: [target.width(), target.height()], pixels_per_point };
        let mut encoder = device.create_command_encoder(&Default::default());
        let uploads = self.renderer.update_buffers(device, queue, &mut encoder, shapes, &screen);

        let [r, g, b, a] = theme::PANEL.to_normalized_gamma_f32().map(f64::from);
        let attachment = wgpu::RenderPassColorAttachment {
            view: &target.create_view(&Default::default()),
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations {
                load: wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a }),
                store: wgpu::StoreOp::Store,
            },
        };
        let descriptor = wgpu::RenderPassDescriptor {
            label: Some("interface"),
            color_attachments: &[Some(attachment)],
            ..Default::default()
        };
        self.renderer.render(&mut encoder.begin_render_pass(&descriptor).forget_lifetime(), shapes, &screen);
        self.gpu.submit(uploads.into_iter().chain([encoder.finish()]));
    }

    fn acquire(&mut self, PhysicalSize { width, height }: PhysicalSize<u32>) -> Result<Option<wgpu::SurfaceTexture>> {
        if self.gpu.fault().is_some() {
            return Ok(None);
        }
        if (self.configuration.width, self.configuration.height) != (width, height)
            || self.surface.get_configuration().is_none()
        {
            (self.configuration.width, self.configuration.height) = (width, height);
            self.gpu.configure(&self.surface, &self.configuration);
        }
        let Ok(current) = self.gpu.unless_lost(|| self.surface.get_current_texture()) else { return Ok(None) };
        match current {
            CurrentSurfaceTexture::Success(texture) | CurrentSurfaceTexture::Suboptimal(texture) => {
                return Ok(Some(texture));
            }
            CurrentSurfaceTexture::Outdated => self.gpu.configure(&self.surface, &self.configuration),
            CurrentSurfaceTexture::Lost => self.surface = self.instance.create_surface(self.window.clone())?,
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded | CurrentSurfaceTexture::Validation => {}
        }
        Ok(None)
    }
}
