//! The window's loop: steps, panels, input, drawing.

use crate::bench::Bench;
use crate::image::Image;
use crate::input::Input;
use crate::panels::{self, Panels};
use crate::render::Renderer;
use anyhow::{Context as _, Result};
use std::path::Path;
use three_d::egui::Rect;
use three_d::{ClearState, Context, Event, FrameInput, FrameOutput, GUI, Key, RenderTarget, Viewport, Window};

pub struct App {
    bench: Bench,
    renderer: Renderer,
    gui: GUI,
    panels: Panels,
    input: Input,
    /// Where each side is drawn.
    views: Vec<Viewport>,
}

impl App {
    pub fn new(context: &Context, bench: Bench, shows_panels: bool) -> Result<Self> {
        let (renderer, gui) = (Renderer::new(context)?, panels::new_gui(context));
        Ok(App { bench, renderer, gui, panels: Panels::new(shows_panels), input: Input::default(), views: Vec::new() })
    }

    pub fn run(mut self, window: Window) {
        window.render_loop(move |mut frame| match self.frame(&mut frame) {
            Ok(exit) => FrameOutput { exit, ..Default::default() },
            Err(error) => crate::fail(&error),
        });
    }

    /// Draws the window as it stands.
    pub fn draw_still(&mut self, target: &RenderTarget, pixel_ratio: f32) -> Result<()> {
        // Panels and plots take their sizes from the frame before.
        for _ in 0..3 {
            self.lay_out(&mut [], 0.0, target.viewport(), pixel_ratio);
            target.write(|| self.gui.render())?;
        }
        self.lay_out(&mut [], 0.0, target.viewport(), pixel_ratio);
        self.draw(target)
    }

    /// Returns whether to quit.
    fn frame(&mut self, frame: &mut FrameInput) -> Result<bool> {
        self.bench.advance(1e-3 * frame.elapsed_time as f32)?;
        self.lay_out(&mut frame.events, frame.accumulated_time, frame.viewport, frame.device_pixel_ratio);
        let mut keys = Vec::new();
        for event in &frame.events {
            let key = self.input.handle(event, &mut self.bench, &self.views);
            keys.extend(self.panels.show_if_refused(key).flatten());
        }
        let applied = self.input.apply(&mut self.bench);
        self.panels.show_if_refused(applied);
        self.draw(&frame.screen())?;

        self.panels.are_shown ^= keys.contains(&Key::H);
        if keys.contains(&Key::F12) {
            let saved = self.save_screenshot(&frame.screen());
            self.panels.show_if_refused(saved);
        }
        if keys.contains(&Key::F5) {
            let saved = self.save_snapshot();
            self.panels.show_if_refused(saved);
        }
        Ok(keys.contains(&Key::Escape))
    }

    fn lay_out(&mut self, events: &mut [Event], milliseconds: f64, window: Viewport, pixel_ratio: f32) {
        let mut places = Vec::new();
        self.gui.update(events, milliseconds, window, pixel_ratio, |ui| places = self.panels.show(ui, &mut self.bench));
        self.views = places.iter().map(|place| viewport(place, window, pixel_ratio)).collect();
        self.renderer.pixel_ratio = pixel_ratio;
    }

    fn draw(&mut self, target: &RenderTarget) -> Result<()> {
        target.clear(ClearState::color_and_depth(1.0, 1.0, 1.0, 1.0, 1.0));
        for (side, &view) in self.bench.sides.iter().zip(&self.views) {
            self.renderer.draw(target, view, side, &self.bench.camera, &self.bench.look)?;
        }
        target.write(|| self.gui.render())?;
        Ok(())
    }

    fn file_name(&self, extension: &str) -> String {
        format!("{}-{}.{extension}", self.bench.subject.scene.name, self.bench.sides[0].stage.steps_taken)
    }

    fn save_snapshot(&mut self) -> Result<()> {
        let (name, bytes) = (self.file_name("dolmen"), self.bench.sides[0].stage.world.save().to_bytes(0)?);
        std::fs::write(&name, bytes).with_context(|| format!("cannot write {name}"))?;
        println!("saved {name}");
        Ok(())
    }

    fn save_screenshot(&self, screen: &RenderTarget) -> Result<()> {
        let name = self.file_name("png");
        Image::read(screen).save(Path::new(&name))?;
        self.bench.print_summary();
        println!("saved {name}");
        Ok(())
    }
}

/// From points down from the top, to pixels up from the bottom.
pub fn viewport(place: &Rect, window: Viewport, pixel_ratio: f32) -> Viewport {
    let pixels = |points: f32| (points * pixel_ratio).round() as i32;
    Viewport {
        x: pixels(place.left()),
        y: window.height as i32 - pixels(place.bottom()),
        width: pixels(place.width()).max(1) as u32,
        height: pixels(place.height()).max(1) as u32,
    }
}
