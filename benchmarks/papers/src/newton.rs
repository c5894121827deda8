//! The Fischer-Newton paper's figures 2 to 5 and 8 to 10.

use crate::convergence::{Run, by_iteration, by_time, scene};
use crate::{Findings, Result};
use dolmen_scenes::papers::pick;
use dolmen_scenes::prelude::*;

const GOAL: f32 = 1e-5;
const FIGURE_5: [&str; 3] = ["heavy_box", "sparse_stack", "dense_stack"];
const QUASI: (u32, f64) = (PARAM_SUBSOLVER, SUBSOLVER_CONJUGATE_GRADIENTS as f64);
const ALONE: [(u32, f64); 2] = [(PARAM_SWEEPS, 0.0), (PARAM_ITERATIONS, 30.0)];
/// One jolt may favour either variant, so the techniques are judged on many. The plots show one.
const JOLTS: u64 = 100;
/// The limits under the paper's figure 10, with no sweeps to help.
const PUBLISHED: [(u32, f64); 4] = [QUASI, (PARAM_SWEEPS, 0.0), (PARAM_ITERATIONS, 10.0), (PARAM_STAGGER, 1.0)];

pub fn run(findings: &mut Findings) -> Result {
    techniques(findings)?;
    three_scenes(findings)?;
    heavy_box(findings);
    moving_scene(findings);
    Ok(())
}

/// Newton's method alone, with no sweeps.
fn newton(label: &str, name: &str, params: &[(u32, f64)]) -> Run {
    Run::new(label, scene(name), SOLVER_FISCHER_NEWTON, &[&ALONE, params].concat())
}

/// Totals over the jolts.
#[derive(Default)]
struct Jolts {
    converged: usize,
    /// The Newton steps that raised the merit.
    rises: usize,
}

/// Newton's method alone on a scene whose boxes are jolted at random, with the exact and then the quasi subsolver.
fn jolts(name: &str, params: &[(u32, f64)]) -> [Jolts; 2] {
    [SUBSOLVER_FACTORIZATION, SUBSOLVER_CONJUGATE_GRADIENTS].map(|subsolver| {
        let own = [(PARAM_SUBSOLVER, subsolver.into()), (PARAM_WORK_BUDGET, u32::MAX.into())];
        let mut totals = Jolts::default();
        for seed in 0..JOLTS {
            let (mut stage, mut random) = (scene(name).build(Size::Full), Random::new(seed));
            for body in stage.dynamic_bodies().collect::<Vec<_>>() {
                stage.set_velocity(body, random.vector(-0.2, 0.2), Vec3::ZERO);
            }
            pick(&mut stage, SOLVER_FISCHER_NEWTON, &[&ALONE, &own, params].concat());
            stage.world.set_report_level(REPORT_ITERATIONS).unwrap();
            stage.step();
            totals.converged += usize::from(stage.world.step_report().residual <= GOAL);
            let steps = stage.world.iteration_reports().windows(2);
            totals.rises += steps.filter(|pair| pair[0].body == pair[1].body && pair[1].merit > pair[0].merit).count();
        }
        totals
    })
}

fn compare(with: &[Jolts; 2], without: &[Jolts; 2]) -> String {
    let [[exact, quasi], [exact_off, quasi_off]] = [with, without].map(|runs| runs.each_ref().map(|it| it.converged));
    format!(
        "Of {JOLTS} jolts, exact Newton solves {exact} with it and {exact_off} without, and quasi Newton {quasi} and \
         {quasi_off}"
    )
}

fn techniques(findings: &mut Findings) -> Result {
    let small = [newton("exact", "skidding_box", &[])];
    let residuals = small[0].iterations.iter().map(|entry| entry.residual);
    let last: Vec<f32> = residuals.filter(|residual| (1e-11..0.1).contains(residual)).collect();
    let order = match last[..] {
        [.., a, b, c] => libm::logf(c / b) / libm::logf(b / a),
        _ => f32::NAN,
    };
    let measured = last.iter().map(|residual| format!("{residual:.0e}")).collect::<Vec<_>>().join(", ");
    findings.claim(
        "It converges quadratically on a small problem (figure 2)",
        format!("The residuals run {measured}, ending at order {order:.1}"),
        order > 1.8,
    );

    let four = |name: &str, on: &[(u32, f64)], off: &[(u32, f64)]| {
        let quasi = |label: &str, params: &[(u32, f64)]| newton(label, name, &[&[QUASI], params].concat());
        [
            newton("exact", name, on),
            newton("exact, without", name, off),
            quasi("quasi", on),
            quasi("quasi, without", off),
        ]
    };
    let searched = four("small_pyramid:0.2", &[], &[(PARAM_LINE_SEARCH_TRIALS, 0.0)]);
    let [with, without] = [&[][..], &[(PARAM_LINE_SEARCH_TRIALS, 0.0)]].map(|params| jolts("small_pyramid", params));
    let rises = |runs: &[Jolts; 2]| runs[0].rises + runs[1].rises;
    let measured = format!(
        "The merit rises in {} steps with it and {} without. {}",
        rises(&with),
        rises(&without),
        compare(&with, &without)
    );
    let holds = rises(&with) < rises(&without);
    findings.claim("The line search smooths convergence on a jolted pyramid (figure 3)", measured, holds);

    let staggered = four("heavy_box:0.2", &[(PARAM_STAGGER, 1.0)], &[]);
    let [with, without] = [1.0, 0.0].map(|stagger| jolts("heavy_box", &[(PARAM_STAGGER, stagger)]));
    let helps = with.iter().zip(&without).any(|(with, without)| with.converged > without.converged);
    let claim = "The semi-staggered start helps under a jolted heavy box (figure 4), with one subsolver or both";
    findings.claim(claim, compare(&with, &without), helps);

    let panels = [
        by_iteration("skidding_box", &small),
        by_iteration("small_pyramid: line search", &searched),
        by_iteration("heavy_box: staggered start", &staggered),
    ];
    findings.figure(
        "newton-techniques",
        "Newton's residual with and without the line search and the staggered start",
        3,
        &panels,
    )
}

fn three_scenes(findings: &mut Findings) -> Result {
    let runs = FIGURE_5.map(|name| {
        [
            Run::pgs(scene(name), 10_000),
            newton("exact", name, &[]),
            newton("quasi", name, &[QUASI, (PARAM_STAGGER, 1.0)]),
        ]
    });
    let claims = [
        ("It beats PGS under a heavy box (figure 8a)", true),
        ("It beats PGS on a sparse stack (figure 8b)", true),
        ("It ends less accurate than PGS on a dense stack (figure 8c)", false),
    ];
    for ([pgs, exact, quasi], (claim, should_win)) in runs.iter().zip(claims) {
        let measured = format!(
            "To 10 µm/s, PGS {}, exact {}, quasi {}",
            pgs.describe(GOAL),
            exact.describe(GOAL),
            quasi.describe(GOAL)
        );
        let [pgs_end, exact_end, quasi_end] = [pgs, exact, quasi].map(Run::best);
        let measured = format!("{measured}. They end at {pgs_end:.0e}, {exact_end:.0e} and {quasi_end:.0e}");
        let holds = if should_win { exact.beats(pgs, GOAL) } else { quasi.best() > pgs.best() };
        findings.claim(
            &format!("{claim}, with the {} subsolver", if should_win { "exact" } else { "quasi" }),
            measured,
            holds,
        );
    }
    let panels =
        [by_iteration, by_time].map(|panel| FIGURE_5.iter().zip(&runs).map(move |(name, runs)| panel(name, runs)));
    let panels: Vec<_> = panels.into_iter().flatten().collect();
    findings.figure("newton-scenes", "Residual of PGS and Fischer-Newton by iteration and by time", 3, &panels)
}

fn heavy_box(findings: &mut Findings) {
    let sink = |ratio: f32, cache: u32, solver: u32, params: &[(u32, f64)]| {
        let mut stage = scene("heavy_on_light").case(ratio).build(Size::Full);
        pick(&mut stage, solver, &[&[(PARAM_SUBSTEPS, 1.0), (PARAM_CACHE, cache.into())], params].concat());
        stage.run_for(10.0);
        stage.read("sink_mm").abs()
    };
    let sinks = [CACHE_OFF, CACHE_FEATURE_OR_NEAREST].map(|cache| {
        let pgs = sink(1e4, cache, SOLVER_PGS, &[(PARAM_ITERATIONS, 150.0)]);
        [pgs, sink(1e4, cache, SOLVER_FISCHER_NEWTON, &[]), sink(1e4, cache, SOLVER_FISCHER_NEWTON, &PUBLISHED)]
    });
    let [cold, warm] = sinks.map(|[pgs, exact, quasi]| {
        format!("{pgs:.0} mm under PGS, {exact:.3} mm under exact and {quasi:.3} mm under quasi Newton")
    });
    let measured = format!("At 10,000 to 1 it sinks {warm}. With no cache, {cold}");
    findings.claim(
        "It carries a heavy box that 150 PGS iterations drop (figure 10)",
        measured,
        sinks.iter().all(|sinks| sinks[0] > 100.0 && sinks[1] < 5.0),
    );
}

/// Means over a run of the tray.
struct Means {
    milliseconds: f64,
    points: f64,
    /// Geometric.
    residual: f64,
    converged: f64,
}

/// The times come from runs that measure nothing, which go the same way. Each step keeps its shortest.
fn play_tray(solver: u32, params: &[(u32, f64)]) -> Means {
    let tray = scene("rocking_tray");
    let start = |level: u32| {
        let mut stage = tray.build(Size::Full);
        stage.run(tray.warm_up);
        pick(
            &mut stage,
            solver,
            &[&[(PARAM_SUBSTEPS, 1.0), (PARAM_BAUMGARTE, 0.2), (PARAM_TOLERANCE, 1e-5)], params].concat(),
        );
        stage.world.set_report_level(level).unwrap();
        stage
    };
    let (mut timed, mut measured) = ([(); 2].map(|()| start(REPORT_OFF)), start(REPORT_ISLANDS));
    let mut sums = [0.0; 4];
    for _ in 0..tray.steps {
        let time = timed.iter_mut().map(Stage::step).min().unwrap_or_default();
        measured.step();
        let report = measured.world.step_report();
        let log_residual = libm::log(f64::from(report.residual) + 1e-12);
        let terms = [
            1e3 * time.as_secs_f64(),
            report.contact_points.into(),
            log_residual,
            (report.unconverged_islands == 0).into(),
        ];
        sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term / tray.steps as f64);
    }
    Means { milliseconds: sums[0], points: sums[1], residual: libm::exp(sums[2]), converged: 100.0 * sums[3] }
}

fn moving_scene(findings: &mut Findings) {
    let newton = play_tray(SOLVER_FISCHER_NEWTON, &[(PARAM_ITERATIONS, 10.0)]);
    let measured = format!(
        "{:.2} ms a step at the paper's limit of 10 Newton steps, with {:.0} points on average",
        newton.milliseconds, newton.points
    );
    findings.claim(
        "A moving scene of about 280 contacts takes under 2 ms (figure 9 took 6)",
        measured,
        newton.milliseconds < 2.0,
    );

    let pgs_with = |sweeps: f64| play_tray(SOLVER_PGS, &[(PARAM_ITERATIONS, sweeps)]);
    let sweeps = (500.0 * newton.milliseconds / pgs_with(500.0).milliseconds).ceil().clamp(1.0, 1e5);
    let pgs = pgs_with(sweeps);
    let measured = format!(
        "Geometric mean {:.0e} m/s, against {:.0e} for {sweeps} PGS iterations in {:.2} ms. Within 10 µm/s in {:.0}% of steps, against {:.0}%",
        newton.residual, pgs.residual, pgs.milliseconds, newton.converged, pgs.converged
    );
    findings.claim(
        "There it leaves a smaller residual than PGS does in the same time",
        measured,
        newton.residual < pgs.residual,
    );
}
