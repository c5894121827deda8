//! Line and bar charts, as SVG files with a grid of panels.

use crate::Result;
use plotters::coord::Shift;
use plotters::prelude::*;
use std::path::Path;

/// Okabe and Ito's palette, which readers with a colour deficiency can tell apart.
const COLOURS: [RGBColor; 8] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(0, 0, 0),
    RGBColor(140, 140, 140),
];
const FONT: &str = "sans-serif";
const WIDTH: u32 = 960;
const PANEL_HEIGHT: u32 = 240;
const LEGEND_HEIGHT: u32 = 30;
/// A curve is thinned to about this many points, to keep the files small.
const MOST_POINTS: usize = 120;

#[derive(Clone, Copy)]
pub struct Axis {
    pub label: &'static str,
    /// For a logarithmic axis, the least value shown; smaller ones are drawn there.
    pub floor: Option<f64>,
}

impl Axis {
    pub const fn linear(label: &'static str) -> Self {
        Axis { label, floor: None }
    }

    pub const fn logarithmic(label: &'static str, floor: f64) -> Self {
        Axis { label, floor: Some(floor) }
    }

    fn place(self, value: f64) -> f64 {
        self.floor.map_or(value, |floor| libm::log10(if value > floor { value } else { floor }))
    }

    fn tick(self, place: f64) -> String {
        match self.floor {
            None => format!("{}", (place * 1e6).round() / 1e6),
            Some(_) if (place - place.round()).abs() > 1e-6 => String::new(),
            Some(_) if place.abs() < 3.5 => format!("{}", libm::exp10(place.round())),
            Some(_) => format!("1e{}", place.round()),
        }
    }

    fn range(self, places: impl Iterator<Item = f64> + Clone) -> std::ops::Range<f64> {
        let least = places.clone().min_by(f64::total_cmp).unwrap_or(0.0);
        let most = places.max_by(f64::total_cmp).unwrap_or(0.0);
        match self.floor {
            Some(_) => least.floor()..(most + 1e-9).ceil(),
            None if most > least => least..most,
            None => least..least + 1.0,
        }
    }
}

/// Curves with one name have one colour throughout a figure.
#[derive(Clone)]
pub struct Curve {
    pub name: String,
    pub points: Vec<[f64; 2]>,
}

impl Curve {
    /// Adds a point to the curve of that name, which it begins if need be.
    pub fn extend(curves: &mut Vec<Curve>, name: &str, point: [f64; 2]) {
        match curves.iter_mut().find(|curve| curve.name == name) {
            Some(curve) => curve.points.push(point),
            None => curves.push(Curve { name: name.into(), points: vec![point] }),
        }
    }
}

/// Named values on a scale of their own, from zero.
pub struct BarPanel {
    pub title: String,
    pub bars: Vec<(String, f64)>,
}

pub fn draw_bars(file: &Path, columns: usize, panels: &[BarPanel]) -> Result {
    const LINE: i32 = 20;
    const NAME_WIDTH: i32 = 76;
    const VALUE_WIDTH: i32 = 64;
    let rows = panels.len().div_ceil(columns);
    let lines = panels.iter().map(|panel| panel.bars.len() + 2).max().unwrap_or(0);
    let page = SVGBackend::new(file, (WIDTH, (rows * lines) as u32 * LINE as u32)).into_drawing_area();
    page.fill(&WHITE)?;
    for (panel, area) in panels.iter().zip(page.split_evenly((rows, columns))) {
        area.draw(&Text::new(panel.title.as_str(), (10, 10), (FONT, 17)))?;
        let most = panel.bars.iter().map(|bar| bar.1).max_by(f64::total_cmp).unwrap_or(1.0);
        let room = f64::from(area.dim_in_pixel().0 as i32 - NAME_WIDTH - VALUE_WIDTH);
        for ((line, (name, value)), colour) in (1..).zip(&panel.bars).zip(COLOURS.iter().cycle()) {
            let (top, end) = (12 + LINE * line, NAME_WIDTH + (room * value / most).round() as i32);
            let decimals = (2.0 - libm::log10(*value).floor()).clamp(0.0, 6.0) as usize;
            area.draw(&Text::new(name.as_str(), (10, top + 2), (FONT, 15)))?;
            area.draw(&Rectangle::new([(NAME_WIDTH, top), (end, top + LINE - 5)], colour.filled()))?;
            area.draw(&Text::new(format!("{value:.decimals$}"), (end + 5, top + 2), (FONT, 15)))?;
        }
    }
    Ok(page.present()?)
}

pub struct Panel {
    pub title: String,
    pub axes: [Axis; 2],
    pub curves: Vec<Curve>,
}

pub fn draw(file: &Path, columns: usize, panels: &[Panel]) -> Result {
    let mut names: Vec<&str> = Vec::new();
    for curve in panels.iter().flat_map(|panel| &panel.curves) {
        if !names.contains(&curve.name.as_str()) {
            names.push(&curve.name);
        }
    }
    let rows = panels.len().div_ceil(columns);
    let page = SVGBackend::new(file, (WIDTH, LEGEND_HEIGHT + rows as u32 * PANEL_HEIGHT)).into_drawing_area();
    page.fill(&WHITE)?;
    let (legend, grid) = page.split_vertically(LEGEND_HEIGHT);
    let mut left = 20;
    for (name, colour) in names.iter().zip(COLOURS.iter().cycle()) {
        legend.draw(&PathElement::new([(left, 15), (left + 18, 15)], colour.stroke_width(3)))?;
        legend.draw(&Text::new(*name, (left + 23, 9), (FONT, 15)))?;
        left += 42 + 7 * name.chars().count() as i32;
    }
    for (panel, area) in panels.iter().zip(grid.split_evenly((rows, columns))) {
        draw_panel(panel, &area, &names)?;
    }
    Ok(page.present()?)
}

fn draw_panel(panel: &Panel, area: &DrawingArea<SVGBackend, Shift>, names: &[&str]) -> Result {
    let [across, up] = panel.axes;
    let place = |curve: &Curve| -> Vec<(f64, f64)> {
        let finite = curve.points.iter().filter(|point| point.iter().all(|value| value.is_finite()));
        finite.map(|&[x, y]| (across.place(x), up.place(y))).collect()
    };
    let placed: Vec<_> = panel.curves.iter().map(place).collect();
    let ranges = [
        across.range(placed.iter().flatten().map(|point| point.0)),
        up.range(placed.iter().flatten().map(|point| point.1)),
    ];
    let mut chart = ChartBuilder::on(area)
        .caption(&panel.title, (FONT, 15))
        .margin(6)
        .margin_right(16)
        .x_label_area_size(34)
        .y_label_area_size(52)
        .build_cartesian_2d(ranges[0].clone(), ranges[1].clone())?;
    chart
        .configure_mesh()
        .max_light_lines(0)
        .bold_line_style(RGBColor(228, 228, 228))
        .label_style((FONT, 13))
        .x_labels(6)
        .y_labels(7)
        .x_desc(across.label)
        .y_desc(up.label)
        .x_label_formatter(&|&place| across.tick(place))
        .y_label_formatter(&|&place| up.tick(place))
        .draw()?;
    for (curve, points) in panel.curves.iter().zip(placed) {
        let colour = COLOURS[names.iter().position(|name| *name == curve.name).unwrap_or(0) % COLOURS.len()];
        let points = thinned(&points, (ranges[0].end - ranges[0].start) / MOST_POINTS as f64);
        let marks = if points.len() <= 16 { 2 } else { 0 };
        chart.draw_series(LineSeries::new(points, colour.stroke_width(2)).point_size(marks))?;
    }
    Ok(())
}

/// Of the points within each `spacing`, keeps the lowest and the highest, so that spikes stay.
fn thinned(points: &[(f64, f64)], spacing: f64) -> Vec<(f64, f64)> {
    let columns = points.chunk_by(|a, b| (a.0 / spacing).floor() == (b.0 / spacing).floor());
    let mut kept = Vec::new();
    for column in columns {
        let by_height = |a: &usize, b: &usize| column[*a].1.total_cmp(&column[*b].1);
        let ends = [(0..column.len()).min_by(by_height), (0..column.len()).max_by(by_height)];
        kept.extend((0..column.len()).filter(|&index| ends.contains(&Some(index))).map(|index| column[index]));
    }
    kept
}
