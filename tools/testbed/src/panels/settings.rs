//! The solver and its parameters, the world's settings, and what is drawn.

use super::{SIDE_COLOURS, figure};
use crate::bench::Bench;
use crate::input::HELP;
use crate::look::{LAYERS, Look};
use crate::simulation::{Sample, Simulation};
use anyhow::Result;
use dolmen::{ParamInfo, SOLVER_AUTO, SOLVER_PGS, World, solver_names};
use three_d::egui::{CollapsingHeader, ComboBox, DragValue, Grid, RichText, ScrollArea, Slider, Ui};

/// `side` is the one whose settings are open.
pub fn show(ui: &mut Ui, bench: &mut Bench, side: &mut usize) -> Result<()> {
    ui.add_space(4.0);
    solvers(ui, bench, side)?;
    ui.separator();
    let scrolled = ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        section(ui, "Drawing", true, |ui| drawing(ui, &mut bench.look));
        let simulation = &mut bench.sides[*side];
        section(ui, "Last step", false, |ui| report(ui, simulation));
        section(ui, "World", false, |ui| world_settings(ui, &mut simulation.stage.world)).transpose()?;
        section(ui, "Parameters", true, |ui| parameters(ui, &mut simulation.stage.world)).transpose()?;
        section(ui, "Mouse and keys", false, |ui| {
            for (input, action) in HELP {
                ui.horizontal_wrapped(|ui| (ui.strong(input), ui.label(action)));
            }
        });
        Ok(())
    });
    scrolled.inner
}

fn section<T>(ui: &mut Ui, title: &str, is_open: bool, fill: impl FnOnce(&mut Ui) -> T) -> Option<T> {
    CollapsingHeader::new(title).default_open(is_open).show(ui, fill).body_returned
}

fn solvers(ui: &mut Ui, bench: &mut Bench, open_side: &mut usize) -> Result<()> {
    let mut is_split = bench.sides.len() == 2;
    for (side, colour) in SIDE_COLOURS.into_iter().enumerate().take(bench.sides.len()) {
        let mut picked = None;
        ui.horizontal(|ui| {
            let name = RichText::new(if is_split { ["Left", "Right"][side] } else { "Solver" }).color(colour);
            ui.radio_value(open_side, side, name).on_hover_text("Show this side's settings");
            ComboBox::from_id_salt(side).selected_text(bench.sides[side].solver_name()).show_ui(ui, |ui| {
                for (solver, name) in (0..).zip(solver_names()) {
                    if ui.selectable_label(solver == bench.sides[side].world().solver(), *name).clicked() {
                        picked = Some(solver);
                    }
                }
            });
        });
        if let Some(solver) = picked {
            bench.pick_solver(side, solver)?;
        }
    }
    if ui.checkbox(&mut is_split, "Two side by side").changed() {
        let other = if bench.sides[0].world().solver() == SOLVER_AUTO { SOLVER_PGS } else { SOLVER_AUTO };
        *open_side = 0;
        bench.compare_with(is_split.then_some(other))?;
    }
    Ok(())
}

fn parameters(ui: &mut Ui, world: &mut World) -> Result<()> {
    let listing: Vec<_> = ParamInfo::list(world.solver())?.filter(|info| info.is_used == 1).collect();
    let grid = Grid::new("parameters").striped(true).show(ui, |ui| {
        for info in &listing {
            let mut value = world.param(info.param)?;
            let name = RichText::new(info.name());
            let help = format!(
                "{}\nFrom {} to {}; default {}",
                info.meaning(),
                info.min_value,
                info.max_value,
                info.default_value
            );
            ui.label(if value == info.default_value { name } else { name.strong().underline() }).on_hover_text(&help);
            // In proportion to the value, since ranges span many powers of ten.
            let speed = (0.01 * value).max(if info.is_whole == 1 { 0.05 } else { 1e-5 * info.max_value.min(1000.0) });
            let mut field = DragValue::new(&mut value).range(info.min_value..=info.max_value).speed(speed);
            field = if info.is_whole == 1 {
                field.fixed_decimals(0)
            } else {
                field.max_decimals(12).custom_formatter(|value, _| figure(value))
            };
            if ui.add(field).on_hover_text(help).changed() {
                world.set_param(info.param, if info.is_whole == 1 { value.round() } else { value })?;
            }
            ui.end_row();
        }
        anyhow::Ok(())
    });
    if ui.button("Defaults").clicked() {
        world.set_solver(world.solver())?;
    }
    grid.inner
}

fn world_settings(ui: &mut Ui, world: &mut World) -> Result<()> {
    let mut def = world.def();
    let mut sleeps = def.enable_sleep == 1;
    ui.checkbox(&mut sleeps, "Sleep");
    def.enable_sleep = sleeps.into();
    ui.add(DragValue::new(&mut def.gravity.y).speed(0.05).prefix("gravity ").suffix(" m/s²"));
    ui.add(DragValue::new(&mut def.thread_count).range(1..=256).speed(0.05).prefix("threads "));
    if def != world.def() {
        world.set_def(&def)?;
    }
    Ok(())
}

fn drawing(ui: &mut Ui, look: &mut Look) {
    ui.horizontal_wrapped(|ui| {
        ui.toggle_value(&mut look.is_solid, "solid");
        let meaning = "Orange is awake, blue asleep, and purple on the accurate path";
        ui.toggle_value(&mut look.shows_state, "state").on_hover_text(meaning);
        for (bit, name, meaning) in LAYERS {
            if ui.selectable_label(look.layers & bit != 0, name).on_hover_text(meaning).clicked() {
                look.layers ^= bit;
            }
        }
    });
    if look.layers & dolmen::DRAW_CONTACTS != 0 {
        ui.add(Slider::new(&mut look.impulse_gain, 1e-3..=1e6).logarithmic(true).show_value(false).text("impulses"));
    }
}

fn report(ui: &mut Ui, simulation: &Simulation) {
    let Some(report) = simulation.history.iter().rev().find_map(Sample::report) else { return };
    Grid::new("report").show(ui, |ui| {
        for (name, count) in [
            ("awake bodies", report.awake_bodies),
            ("contact points", report.contact_points),
            ("joints", report.joints),
            ("islands", report.islands),
            ("not converged", report.unconverged_islands),
            ("over budget", report.over_budget_islands),
            ("iterations", report.iterations),
            ("factorizations", report.factorizations),
        ] {
            ui.label(name);
            ui.label(count.to_string());
            ui.end_row();
        }
    });
}
