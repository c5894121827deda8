//! The modulus family and NNCG against PGS.

use crate::convergence::{Run, by_iteration, by_time, scene};
use crate::explicit::Pool;
use crate::{Findings, Result};
use dolmen_scenes::prelude::*;
use std::process::Command;

const SWEEPS: f64 = 1000.0;
const GOAL: f32 = 1e-3;
const ALPHAS: [f64; 5] = [0.1, 0.2, 0.5, 1.0, 2.0];
const SCENES: [&str; 2] = ["ball_pool", "small_pyramid"];
/// It needs the rows of a step, which only the library's own tests can see.
const EXPLICIT_TEST: &str = "the_modulus_family_gives_the_iterates_of_its_explicit_matrices";

pub fn run(findings: &mut Findings) -> Result {
    let runs = SCENES.map(|name| {
        let run = |label: String, solver, alpha| {
            let params = [(PARAM_ITERATIONS, SWEEPS), (PARAM_KEEP_BEST, 0.0), (PARAM_MODULUS_ALPHA, alpha)];
            Run::new(label, scene(name), solver, &params)
        };
        let mut runs = vec![run("PGS".into(), SOLVER_PGS, 1.0), run("NNCG".into(), SOLVER_NNCG, 1.0)];
        runs.extend(ALPHAS.map(|alpha| run(format!("AMGS, α = {alpha}"), SOLVER_AMGS, alpha)));
        runs
    });
    let count = |run: &Run| run.reaches(GOAL).map_or(f32::INFINITY, |(count, _)| count as f32);
    let gains = runs.each_ref().map(|runs| {
        let best = runs[2..].iter().min_by(|a, b| count(a).total_cmp(&count(b))).unwrap_or(&runs[0]);
        (count(best) / count(&runs[0]), &best.name)
    });
    let words =
        gains.iter().zip(SCENES).map(|((share, name), scene)| format!("{share:.2} of PGS's on `{scene}` ({name})"));
    findings.claim(
        "AMGS needs fewer iterations than PGS",
        format!("At its best α, {}", words.collect::<Vec<_>>().join("; ")),
        gains.iter().all(|gain| gain.0 < 1.0),
    );
    against_explicit(findings);

    let mut test = Command::new(std::env::var("CARGO").unwrap_or("cargo".into()));
    let output =
        test.args(["test", "--quiet", "--package=dolmen", "--lib", EXPLICIT_TEST, "--", "--nocapture"]).output()?;
    let text = String::from_utf8(output.stdout)?;
    let measured =
        text.lines().find(|line| line.starts_with("All eight")).ok_or(format!("{EXPLICIT_TEST} did not run"))?;
    findings.claim("The matrix-free form gives the iterates of the explicit one", measured, output.status.success());

    let rows = (0..runs[0].len()).map(|index| {
        [runs[0][index].name.clone()].into_iter().chain(runs.iter().map(|runs| runs[index].describe(GOAL))).collect()
    });
    findings.table(&["Iterations to 1 mm/s", "`ball_pool`", "`small_pyramid`"], &rows.collect::<Vec<_>>());
    let panels = SCENES.iter().zip(&runs).flat_map(|(name, runs)| [by_iteration(name, runs), by_time(name, runs)]);
    findings.figure(
        "modulus",
        "Residual of PGS, NNCG and AMGS by iteration and by time",
        2,
        &panels.collect::<Vec<_>>(),
    )
}

/// The same sweeps on the same contacts. The explicit form is scalar, so the engine gets one lane too.
fn against_explicit(findings: &mut Findings) {
    const COUNT: usize = 100;
    const ALPHA: f64 = 0.5;
    let pool = scene("ball_pool");
    let params = [(PARAM_ITERATIONS, COUNT as f64), (PARAM_KEEP_BEST, 0.0), (PARAM_MODULUS_ALPHA, ALPHA)];
    let [scalar, wide] = [1, 0].map(|lanes| {
        let run = Run::with_lanes("", pool, SOLVER_AMGS, &params, lanes);
        run.iterations.last().map_or(f64::NAN, |entry| 1e3 * f64::from(entry.seconds))
    });
    let mut stage = pool.build(Size::Full);
    stage.run(pool.warm_up);
    let pool = Pool::of(&stage);
    let [dense, sparse] = [false, true].map(|skips_zeros| 1e3 * pool.time(COUNT, ALPHA, skips_zeros));
    let measured = format!(
        "{COUNT} iterations of `ball_pool` take {scalar:.1} ms on one lane and {wide:.1} ms on all. Forming the matrix of its \
         {} touching points and iterating on that takes {dense:.1} ms, or {sparse:.1} ms if the iterations skip its zeros",
        pool.rows()
    );
    findings.claim("The matrix-free form takes less time than the explicit one", measured, scalar < dense);
}
