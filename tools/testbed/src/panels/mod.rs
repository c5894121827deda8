//! The user interface around the picture.

mod plots;
mod scenes;
mod settings;

use crate::bench::Bench;
use crate::camera::Camera;
use crate::playback::Playback;
use anyhow::Result;
use dolmen::World;
use three_d::egui::{self, Align2, Color32, FontId, Panel, Rect, Ui, vec2};
use three_d::{Context, GUI};

const SIDE_COLOURS: [Color32; 2] = [Color32::from_rgb(0x1c, 0x64, 0xc8), Color32::from_rgb(0xd0, 0x48, 0x18)];
pub const INK: Color32 = Color32::from_rgb(0x24, 0x2a, 0x32);

/// More would hide the picture.
const MOST_NAMES: usize = 40;

pub fn new_gui(context: &Context) -> GUI {
    let gui = GUI::new(context);
    gui.context().set_theme(egui::Theme::Light);
    gui.context().all_styles_mut(|style| style.animation_time = 0.0);
    gui
}

pub struct Panels {
    pub are_shown: bool,
    /// The side whose settings are open.
    side: usize,
    search: String,
    /// Why the last thing that was refused was refused.
    message: Option<String>,
}

impl Panels {
    pub fn new(are_shown: bool) -> Self {
        Panels { are_shown, side: 0, search: String::new(), message: None }
    }

    /// Returns the room that is left for each side's picture.
    pub fn show(&mut self, ui: &mut Ui, bench: &mut Bench) -> Vec<Rect> {
        if self.are_shown {
            let outcomes = [
                Panel::top("controls").show_inside(ui, |ui| self.controls(ui, bench)).inner,
                Panel::left("scenes")
                    .default_size(160.0)
                    .show_inside(ui, |ui| scenes::show(ui, bench, &mut self.search))
                    .inner,
                Panel::right("settings")
                    .default_size(230.0)
                    .show_inside(ui, |ui| settings::show(ui, bench, &mut self.side))
                    .inner,
            ];
            self.show_if_refused(outcomes.into_iter().collect::<Result<()>>());
            let plots = Panel::bottom("plots").resizable(true).default_size(170.0);
            plots.show_inside(ui, |ui| plots::show(ui, &bench.sides));
        }
        let (room, count) = (ui.available_rect_before_wrap(), bench.sides.len());
        let size = vec2((room.width() + 2.0) / count as f32, room.height());
        let place =
            |side: usize| Rect::from_min_size(room.min + vec2(size.x * side as f32, 0.0), size - vec2(2.0, 0.0));
        let places: Vec<Rect> = (0..count).map(place).collect();
        for ((side, place), colour) in bench.sides.iter().zip(&places).zip(SIDE_COLOURS) {
            let figures = side.stage.figures().map(|(name, value)| format!("{name}  {}", figure(value)));
            let figures = figures.chain(side.playback.as_ref().map(Playback::status));
            names(ui, *place, side.world(), &bench.camera);
            caption(ui, *place, side.solver_name(), colour, &figures.collect::<Vec<_>>().join("\n"));
        }
        places
    }

    pub fn show_if_refused<T>(&mut self, outcome: Result<T>) -> Option<T> {
        outcome.map_err(|error| self.message = Some(format!("{error:#}"))).ok()
    }

    fn controls(&mut self, ui: &mut Ui, bench: &mut Bench) -> Result<()> {
        let row = ui.horizontal(|ui| {
            ui.toggle_value(&mut bench.is_paused, "Pause").on_hover_text("P");
            if ui.button("Step").on_hover_text("N").clicked() {
                bench.is_paused = true;
                bench.run(1)?;
            }
            if ui.button("Restart").on_hover_text("R").clicked() {
                bench.restart()?;
            }
            ui.add(egui::DragValue::new(&mut bench.speed).range(0.01..=10.0).speed(0.01).prefix("speed ").suffix("×"));
            let stage = &bench.sides[0].stage;
            ui.monospace(format!("step {:<5} {:6.2} s", stage.steps_taken, stage.time()));
            ui.separator();
            match &self.message {
                Some(message) => {
                    if ui.button(egui::RichText::new(message).color(ui.visuals().error_fg_color)).clicked() {
                        self.message = None;
                    }
                }
                None => _ = ui.add(egui::Label::new(bench.subject.scene.description).truncate()),
            }
            Ok(())
        });
        row.inner
    }
}

/// Writes in the top left corner of a picture.
pub fn caption(ui: &Ui, place: Rect, title: &str, colour: Color32, details: &str) {
    let (painter, corner) = (ui.painter().with_clip_rect(place), place.min + vec2(8.0, 6.0));
    let title = painter.text(corner, Align2::LEFT_TOP, title, FontId::proportional(16.0), colour);
    painter.text(title.left_bottom(), Align2::LEFT_TOP, details, FontId::proportional(12.0), INK);
}

/// Writes the names of the bodies that are nearest to the camera's target.
fn names(ui: &Ui, place: Rect, world: &World, camera: &Camera) {
    let named = world.bodies().filter_map(|body| {
        let name = world.body_name(body).ok().filter(|name| !name.as_str().is_empty())?;
        Some(((world.pose(body).ok()?.position - camera.target).to_f32(), name))
    });
    let (mut named, projection) = (named.collect::<Vec<_>>(), camera.projection(place.aspect_ratio()));
    named.sort_by(|a, b| a.0.length().total_cmp(&b.0.length()));
    for (offset, name) in named.iter().take(MOST_NAMES) {
        let clip = projection * three_d::vec4(offset.x, offset.y, offset.z, 1.0);
        if clip.w > 0.0 {
            let point = place.center() + 0.5 * place.size() * vec2(clip.x, -clip.y) / clip.w;
            let painter = ui.painter().with_clip_rect(place);
            painter.text(point, Align2::CENTER_BOTTOM, name.as_str(), FontId::proportional(12.0), INK);
        }
    }
}

/// About three significant digits.
fn figure(value: f64) -> String {
    match value.abs() {
        0.0 => "0".into(),
        size if !(0.00995..99_999.5).contains(&size) => format!("{value:.1e}").replace(".0e", "e"),
        size => {
            let text = format!("{value:.*}", (2.0 - size.log10().floor()).max(0.0) as usize);
            if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.').into() } else { text }
        }
    }
}
