//! Normal stabilization against Baumgarte, and friction with and without anchors, at steps of 0.1 s.

use crate::convergence::scene;
use crate::plot::{Axis, Curve, Panel};
use crate::{Findings, Result};
use dolmen_scenes::papers::stabilization::TIPPING;
use dolmen_scenes::prelude::*;

const TIME: Axis = Axis::linear("simulated time (s)");

pub fn run(findings: &mut Findings) -> Result {
    normals(findings)?;
    anchors(findings)
}

/// Runs a scene, and reads each gauge after every step.
fn follow<const N: usize>(label: &str, scene: Scene, cache: u32, gauges: [fn(&Stage) -> f64; N]) -> [Curve; N] {
    let mut stage = scene.build(Size::Full);
    stage.world.set_param(PARAM_CACHE, cache.into()).unwrap();
    stage.world.set_report_level(REPORT_ISLANDS).unwrap();
    let mut curves = [(); N].map(|()| Curve { name: label.into(), points: Vec::new() });
    for _ in 0..scene.steps {
        stage.step();
        curves.iter_mut().zip(gauges).for_each(|(curve, read)| curve.points.push([stage.time().into(), read(&stage)]));
    }
    curves
}

fn peak(curve: &Curve, from: f32, to: f32) -> f64 {
    worst(curve.points.iter().filter(|point| (from..to).contains(&(point[0] as f32))).map(|point| point[1]))
}

fn mean(curve: &Curve) -> f64 {
    curve.points.iter().map(|point| point[1]).sum::<f64>() / curve.points.len() as f64
}

fn normals(findings: &mut Findings) -> Result {
    let gauges: [fn(&Stage) -> f64; 3] = [
        |stage| stage.read("tilt_deg"),
        |stage| 1e3 * f64::from(stage.world.step_report().penetration),
        |stage| 1e3 * worst(stage.bodies.iter().map(|&body| stage.speed(body))),
    ];
    let runs = [("normal stabilization", STABILIZATION_NORMAL), ("Baumgarte", STABILIZATION_BAUMGARTE)]
        .map(|(label, case)| follow(label, scene("tipped_stack").case(case as f32), CACHE_OFF, gauges));
    let [tipped, lowering, _] = TIPPING;
    let deepest = runs.each_ref().map(|curves| peak(&curves[1], 0.0, f32::INFINITY));
    let [normal, baumgarte] = runs.each_ref().map(|curves| mean(&curves[1]));
    let measured = format!(
        "A step's deepest overlap is {normal:.3} mm on average, against {baumgarte:.3} mm. At worst it is {:.3} mm, \
         against {:.3} mm",
        deepest[0], deepest[1]
    );
    findings.claim("Normal stabilization overlaps less than Baumgarte", measured, normal < baumgarte);
    let [normal, baumgarte] = runs.each_ref().map(|curves| peak(&curves[2], tipped + 3.0, lowering));
    let measured = format!(
        "While the stack is held tipped, its fastest box moves at {normal:.3} mm/s, against {baumgarte:.3} mm/s"
    );
    findings.claim(
        "Baumgarte jitters visibly (over 1 mm/s), and normal stabilization does not",
        measured,
        normal < 1.0 && baumgarte > 1.0,
    );
    let [normal, baumgarte] = runs.each_ref().map(|curves| peak(&curves[2], 0.0, f32::INFINITY));
    let measured = format!("No box exceeds {baumgarte:.0} mm/s, or {normal:.0} mm/s under normal stabilization");
    findings.claim("Baumgarte blows up", measured, baumgarte > 1e3 && normal < 1e3);

    let axes = [
        Axis::linear("tilt (degrees)"),
        Axis::logarithmic("overlap (mm)", 1e-4),
        Axis::logarithmic("speed (mm/s)", 1e-3),
    ];
    let panels = ["The lowest box", "The deepest overlap", "The fastest box"].into_iter().zip(axes).enumerate().map(
        |(index, (title, up))| Panel {
            title: title.into(),
            axes: [TIME, up],
            curves: runs.iter().map(|curves| curves[index].clone()).collect(),
        },
    );
    findings.figure("normal-stabilization", "A stack that a drag presses and tips", 3, &panels.collect::<Vec<_>>())
}

fn anchors(findings: &mut Findings) -> Result {
    let settings = [
        ("anchors, no cache", 0.8, CACHE_OFF),
        ("neither", 0.0, CACHE_OFF),
        ("anchors and cache", 0.8, CACHE_FEATURE_OR_NEAREST),
        ("cache alone", 0.0, CACHE_FEATURE_OR_NEAREST),
    ];
    let (mut panels, mut rows) = (Vec::new(), Vec::new());
    for (name, noun) in [("anchored_wall", "wall"), ("anchored_stack", "stack")] {
        let runs = settings
            .map(|(label, rate, cache)| follow(label, scene(name).case(rate), cache, [|stage| stage.read("drift_mm")]));
        let curves = runs.map(|[curve]| curve);
        let drifts = curves.each_ref().map(|curve| curve.points.last().map_or(f64::NAN, |point| point[1]));
        // The paper has no cache, so it claims nothing of the other two runs.
        let [with, without, ..] = drifts;
        let measured = format!("In 60 s it drifts {with:.0} mm with them, and {without:.0} mm without");
        findings.claim(&format!("Friction anchors steady a {noun} at 12 iterations"), measured, with < 0.1 * without);
        rows.push([format!("`{name}`")].into_iter().chain(drifts.map(|drift| format!("{drift:.0}"))).collect());
        panels.push(Panel {
            title: name.into(),
            axes: [TIME, Axis::logarithmic("drift (mm)", 0.1)],
            curves: curves.into(),
        });
    }
    findings.table(&[&["Drift in 60 s, mm"], &settings.map(|setting| setting.0)[..]].concat(), &rows);
    findings.figure("friction-anchors", "Drift of a wall and a stack with and without friction anchors", 2, &panels)
}
