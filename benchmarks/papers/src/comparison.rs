//! Draws the figures that `cargo xtask bench --out` wrote, for `docs/performance.md`.

use crate::Result;
use crate::figures::{self, Row};
use crate::manual::image;
use crate::plot::{self, Axis, BarPanel, Curve, Panel};

/// The file's name, the metrics that it shows, and their units.
const BAR_CHARTS: [(&str, &[(&str, &str)]); 3] = [
    ("mean-step", &[("mean_ms", "ms"), ("ns_per_ray", "ns a ray")]),
    ("worst-step", &[("worst_ms", "ms")]),
    ("peak-memory", &[("peak_rss_mb", "MB")]),
];

/// A panel for each scene that has only one case.
fn bars(rows: &[&Row], metrics: &[(&str, &str)]) -> Vec<BarPanel> {
    let unit = |row: &Row| metrics.iter().find(|metric| metric.0 == row.metric).map(|metric| metric.1);
    let shown: Vec<_> = rows.iter().filter(|row| row.case == "-").filter_map(|row| Some((row, unit(row)?))).collect();
    let panels = shown.chunk_by(|a, b| a.0.scene == b.0.scene).map(|scene| BarPanel {
        title: format!("{}, {}", scene[0].0.scene, scene[0].1),
        bars: scene.iter().map(|(row, _)| (row.engine.into(), row.value)).collect(),
    });
    panels.collect()
}

fn scaling(rows: &[&Row]) -> Result<Vec<Panel>> {
    let charts = [
        ("awake", "us_per_body", "All bodies awake", Axis::logarithmic("µs a body", 1e-2)),
        ("million", "mean_ms", "Among a million that sleep", Axis::logarithmic("ms a step", 1e-3)),
    ];
    let mut panels = Vec::new();
    for (scene, metric, title, up) in charts {
        let mut curves = Vec::new();
        for row in rows.iter().filter(|row| row.scene == scene && row.metric == metric) {
            Curve::extend(&mut curves, row.engine, [row.case.parse()?, row.value]);
        }
        if !curves.is_empty() {
            panels.push(Panel { title: title.into(), axes: [Axis::logarithmic("awake bodies", 1.0), up], curves });
        }
    }
    Ok(panels)
}

/// Each chart is drawn for each number of threads, as in `mean-step-1.svg`.
pub fn draw(file: &str) -> Result {
    let text = std::fs::read_to_string(file).map_err(|error| format!("{file}: {error}"))?;
    let rows = figures::rows(&text)?;
    for threads in rows.iter().map(|row| row.threads).collect::<std::collections::BTreeSet<_>>() {
        let rows: Vec<_> = rows.iter().filter(|row| row.threads == threads).collect();
        let file = |name: &str| {
            println!("docs/images/{name}-{threads}.svg");
            image(&format!("{name}-{threads}"))
        };
        for (name, metrics) in BAR_CHARTS {
            let panels = bars(&rows, metrics);
            if !panels.is_empty() {
                plot::draw_bars(&file(name), 3, &panels)?;
            }
        }
        let panels = scaling(&rows)?;
        if !panels.is_empty() {
            plot::draw(&file("scaling"), panels.len(), &panels)?;
        }
    }
    Ok(())
}
