//! The last seconds of each simulation's residual, penetration and step time.

use super::{SIDE_COLOURS, figure};
use crate::simulation::{HISTORY, Sample, Simulation};
use egui_plot::{GridInput, GridMark, Line, Plot};
use three_d::egui::{Color32, Ui};

struct Quantity {
    name: &'static str,
    unit: &'static str,
    of: fn(&Sample) -> Option<f32>,
    /// The least value of a logarithmic scale; a linear one has none.
    floor: Option<f64>,
}

const QUANTITIES: [Quantity; 4] = [
    Quantity {
        name: "Residual",
        unit: "m/s",
        of: |sample| sample.report().map(|report| report.residual),
        floor: Some(1e-8),
    },
    Quantity {
        name: "Penetration",
        unit: "mm",
        of: |sample| sample.report().map(|report| 1e3 * report.penetration),
        floor: Some(1e-4),
    },
    Quantity {
        name: "Joint gap",
        unit: "mm",
        of: |sample| sample.report().map(|report| 1e3 * report.joint_distance),
        floor: Some(1e-4),
    },
    Quantity { name: "Step", unit: "ms", of: |sample| sample.seconds().map(|seconds| 1e3 * seconds), floor: None },
];

pub fn show(ui: &mut Ui, simulations: &[Simulation]) {
    ui.columns(QUANTITIES.len(), |columns| {
        for (ui, quantity) in columns.iter_mut().zip(&QUANTITIES) {
            quantity.show(ui, simulations);
        }
    });
}

impl Quantity {
    fn show(&self, ui: &mut Ui, simulations: &[Simulation]) {
        ui.strong(format!("{}, {}", self.name, self.unit));
        ui.horizontal(|ui| {
            for (simulation, colour) in simulations.iter().zip(SIDE_COLOURS) {
                if let Some(value) = simulation.history.iter().rev().find_map(self.of) {
                    ui.colored_label(colour, figure(value.into()));
                }
            }
        });
        let value_at = |height: f64| if self.floor.is_some() { 10f64.powf(height) } else { height };
        let now = simulations[0].stage.steps_taken as f64;
        let mut plot = Plot::new(self.name)
            .allow_drag(false)
            .allow_zoom(false)
            .allow_scroll(false)
            .allow_boxed_zoom(false)
            .allow_axis_zoom_drag(false)
            .include_x((now - HISTORY as f64).max(0.0))
            .include_x(now.max(HISTORY as f64))
            .show_axes([false, true])
            .show_grid([false, true])
            .grid_fade(0.0)
            .grid_color(Color32::from_gray(220))
            .y_axis_min_width(34.0)
            .y_axis_formatter(|mark, _| figure(value_at(mark.value)))
            .label_formatter(|_, point| format!("step {:.0}\n{} {}", point.x, figure(value_at(point.y)), self.unit));
        plot = match self.floor {
            Some(floor) => plot.include_y(floor.log10()).include_y(floor.log10() + 6.0).y_grid_spacer(decades),
            None => plot.include_y(0.0).y_grid_spacer(round_steps),
        };
        plot.show(ui, |plot| {
            for (simulation, colour) in simulations.iter().zip(SIDE_COLOURS) {
                let points = simulation.history.iter().filter_map(|sample| {
                    let value = f64::from((self.of)(sample)?);
                    Some([sample.step as f64, self.floor.map_or(value, |floor| value.max(floor).log10())])
                });
                plot.line(Line::new("", points.collect::<Vec<_>>()).color(colour).width(1.5));
            }
        });
    }
}

fn decades(input: GridInput) -> Vec<GridMark> {
    marks(input, 2.0)
}

fn round_steps(input: GridInput) -> Vec<GridMark> {
    let least = 0.2 * (input.bounds.1 - input.bounds.0).max(1e-6);
    let power = 10f64.powf(least.log10().floor());
    marks(input, power * [2.0, 5.0].into_iter().find(|factor| factor * power >= least).unwrap_or(10.0))
}

fn marks(input: GridInput, spacing: f64) -> Vec<GridMark> {
    let (first, last) = ((input.bounds.0 / spacing).ceil() as i32, (input.bounds.1 / spacing).floor() as i32);
    // The plot fades the labels of marks that it is told are close together.
    (first..=last).map(|index| GridMark { value: spacing * f64::from(index), step_size: 4.0 * spacing }).collect()
}
