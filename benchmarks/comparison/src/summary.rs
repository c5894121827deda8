//! The figures as Markdown tables, with a column for each engine.

use crate::engines::PEERS;
use crate::figures::{Figure, rounded};

/// A title, and the metrics that it covers. Less is better in all of them.
const COSTS: [(&str, &[&str]); 5] = [
    ("Mean time", &["mean_ms", "ns_per_ray", "us_per_step"]),
    ("Processor time", &["cpu_ms"]),
    ("Time for each body", &["us_per_body"]),
    ("Worst step", &["worst_ms"]),
    ("Peak memory", &["peak_rss_mb"]),
];
/// These are only in the TSV.
const DETAILS: [&str; 3] = ["first_step_ms", "build_ms", "stage_"];

/// The distinct items, in the order that they first appear.
fn distinct<T: PartialEq>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut seen = Vec::new();
    for item in items {
        if !seen.contains(&item) {
            seen.push(item);
        }
    }
    seen
}

fn markdown(rows: &[Vec<String>]) -> String {
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let rule: Vec<_> = (0..rows[0].len()).map(|column| "-".repeat(width(column))).collect();
    let line = |row: &Vec<String>| {
        let cells: Vec<_> = row.iter().enumerate().map(|(column, cell)| format!("{cell:<0$}", width(column))).collect();
        format!("| {} |\n", cells.join(" | "))
    };
    [&rows[0], &rule].into_iter().chain(&rows[1..]).map(line).collect()
}

/// A table of costs also gives each rival's over dolmen's, so that above 1 dolmen wins.
fn table(title: &str, figures: &[&Figure], is_cost: bool) -> String {
    let engines = distinct(figures.iter().map(|figure| figure.engine.as_str()));
    let mut rivals: Vec<(&str, &[&str])> = vec![("best peer", &PEERS), ("baseline", &["baseline"])];
    rivals.retain(|rival| is_cost && engines.contains(&"dolmen") && rival.1.iter().any(|name| engines.contains(name)));

    let heads = ["Scene", "Metric"].iter().chain(&engines).map(|head| head.to_string());
    let mut rows = vec![heads.chain(rivals.iter().map(|rival| format!("{} / dolmen", rival.0))).collect::<Vec<_>>()];
    let mut ratios = vec![Vec::new(); rivals.len()];
    for key @ (scene, case, metric) in distinct(figures.iter().map(|it| (&it.scene, &it.case, &it.metric))) {
        let value = |engine: &str| {
            let found = figures.iter().rfind(|it| (&it.scene, &it.case, &it.metric) == key && it.engine == engine);
            found.map(|figure| figure.value)
        };
        let cell = |value: Option<f64>| value.map_or("-".into(), |value| rounded(value, 3));
        let mut row = vec![if case == "-" { scene.clone() } else { format!("{scene}:{case}") }, metric.clone()];
        row.extend(engines.iter().map(|engine| cell(value(engine))));
        for ((_, names), ratios) in rivals.iter().zip(&mut ratios) {
            let best = names.iter().filter_map(|name| value(name)).reduce(f64::min);
            let ratio = best.zip(value("dolmen")).map(|(best, ours)| best / ours);
            ratios.extend(ratio);
            row.push(cell(ratio));
        }
        rows.push(row);
    }
    let mut text = format!("### {title}\n\n{}\n", markdown(&rows));
    for ((name, _), ratios) in rivals.iter().zip(ratios).filter(|(_, ratios)| ratios.len() > 1) {
        let mean = (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
        let least = ratios.into_iter().fold(f64::INFINITY, f64::min);
        text += &format!("The {name} over dolmen: {mean:.2} as a geometric mean, and {least:.2} at least.\n\n");
    }
    text
}

/// The mean time with one thread over that with `threads`.
fn speed_ups(figures: &[Figure], threads: u32) -> Vec<Figure> {
    let speed_up = |it: &Figure| {
        let is_twin = |one: &&Figure| {
            (&one.scene, &one.case, &one.engine, &one.metric, one.threads)
                == (&it.scene, &it.case, &it.engine, &it.metric, 1)
        };
        let value = figures.iter().rfind(is_twin)?.value / it.value;
        let [scene, case, engine] = [&it.scene, &it.case, &it.engine].map(String::clone);
        Some(Figure { scene, case, engine, metric: "speed_up".into(), value, ..*it })
    };
    figures
        .iter()
        .filter(|it| threads > 1 && it.threads == threads && it.metric == "mean_ms")
        .filter_map(speed_up)
        .collect()
}

pub fn summarize(figures: &[Figure]) -> String {
    let mut text = String::new();
    for threads in distinct(figures.iter().map(|figure| figure.threads)) {
        let mut add = |title: &str, figures: Vec<&Figure>, is_cost| {
            if !figures.is_empty() {
                let plural = if threads == 1 { "" } else { "s" };
                text += &table(&format!("{title}, {threads} thread{plural}"), &figures, is_cost);
            }
        };
        let select = |is_wanted: &dyn Fn(&str) -> bool| {
            figures.iter().filter(|figure| figure.threads == threads && is_wanted(&figure.metric)).collect()
        };
        for (title, metrics) in COSTS {
            add(title, select(&|metric| metrics.contains(&metric)), true);
        }
        add("Gain over one thread", speed_ups(figures, threads).iter().collect(), false);
        let is_quality = |metric: &str| {
            COSTS.iter().all(|cost| !cost.1.contains(&metric)) && DETAILS.iter().all(|start| !metric.starts_with(start))
        };
        add("Quality", select(&is_quality), false);
    }
    text
}
