//! Draws error against cost on the bridge, for dolmen and other engines, from `docs/data/bridge-effort.tsv`.

use crate::Result;
use crate::figures;
use crate::manual::Findings;
use crate::plot::{Axis, Curve, Panel};

const DATA: &str = include_str!("../../../docs/data/bridge-effort.tsv");

pub fn run(findings: &mut Findings) -> Result {
    let mut curves: Vec<Curve> = Vec::new();
    let mut rows = figures::rows(DATA)?;
    rows.sort_by_key(|row| (row.engine, row.effort));
    for run in rows.chunk_by(|a, b| (a.engine, a.effort) == (b.engine, b.effort)) {
        let engine = run[0].engine;
        let value = |metric| {
            let row = run.iter().find(|row| row.metric == metric);
            row.map(|row| row.value).ok_or(format!("a run of {engine} has no {metric}"))
        };
        Curve::extend(&mut curves, engine, [value("us_per_step")?, value("worst_gap_mm")?]);
    }
    let axes = [Axis::logarithmic("µs for each step", 10.0), Axis::logarithmic("worst gap, mm", 1e-3)];
    let panel = Panel { title: "The bridge, at 1, 4, 16 and 64 times the default effort".into(), axes, curves };
    findings.figure("effort", "The bridge's worst joint gap against the time of a step, for five engines", 1, &[panel])
}
