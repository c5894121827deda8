//! PGS-SM against PGS on the eight scenes of its paper's figure 2.

use crate::convergence::{Run, by_iteration, by_time};
use crate::{Findings, Result};
use dolmen_scenes::papers::subspace::SCENES;
use dolmen_scenes::prelude::*;

const GOAL: f32 = 1e-5;
const ROUNDS: f64 = 12.0;
/// The scenes that the paper calls small or jointed, and the others.
const SMALL: [usize; 5] = [0, 1, 3, 4, 5];
const LARGE: [usize; 3] = [2, 6, 7];

pub fn run(findings: &mut Findings) -> Result {
    let runs = SCENES.iter().map(|&scene| {
        let subspace = |name: &str, subsolver: u32| {
            Run::new(name, scene, SOLVER_PGS_SM, &[(PARAM_ITERATIONS, ROUNDS), (PARAM_SUBSOLVER, subsolver.into())])
        };
        let published = subspace("PGS-SM, conjugate gradients", SUBSOLVER_CONJUGATE_GRADIENTS);
        [Run::pgs(scene, 10_000), published, subspace("PGS-SM, factorization", SUBSOLVER_FACTORIZATION)]
    });
    let runs: Vec<[Run; 3]> = runs.collect();
    let wins = |scenes: &[usize], variant: usize| {
        scenes.iter().filter(|&&scene| runs[scene][variant].beats(&runs[scene][0], GOAL)).count()
    };
    let score = |scenes: &[usize]| {
        let [published, factored] = [1, 2].map(|variant| wins(scenes, variant));
        format!("Of {}, it beats PGS on {published} as published and on {factored} by factorization", scenes.len())
    };
    findings.claim(
        "PGS-SM beats PGS on the small and the jointed scenes (a, b, d, e, f)",
        score(&SMALL),
        wins(&SMALL, 1) == SMALL.len(),
    );
    findings.claim("On the large ones (c, g, h) it is no better than PGS", score(&LARGE), wins(&LARGE, 1) == 0);

    let spikes = |run: &Run| {
        run.iterations.windows(2).any(|pair| pair[0].residual > GOAL && pair[1].merit > 10.0 * pair[0].merit)
    };
    let spiky = runs.iter().filter(|runs| spikes(&runs[1])).count();
    findings.claim(
        "A wrong active set makes the merit jump",
        format!("It jumps tenfold or more in {spiky} of 8"),
        spiky > 0,
    );

    // The paper returns its last iterate. To keep the best is our remedy.
    let [published, factored, remedied] =
        [(SUBSOLVER_CONJUGATE_GRADIENTS, 0.0), (SUBSOLVER_FACTORIZATION, 0.0), (SUBSOLVER_FACTORIZATION, 1.0)]
            .map(|(subsolver, keep_best)| worst(SCENES.iter().map(|scene| energy_gain(scene, subsolver, keep_best))));
    let measured = format!(
        "With `keep_best` off, the most energy that a scene gains in 5 s would lift it {:.1} m as published and {:.1} m \
         by factorization. At the defaults it is {:.2} mm",
        published,
        factored,
        1e3 * remedied
    );
    findings.claim("It can blow up", measured, worse(published, factored) > 0.05);

    let titles: Vec<String> = ('a'..).zip(SCENES).map(|(letter, scene)| format!("({letter}) {}", scene.name)).collect();
    let rows = titles
        .iter()
        .zip(&runs)
        .map(|(title, runs)| [title.clone()].into_iter().chain(runs.iter().map(|run| run.describe(GOAL))).collect());
    findings
        .table(&["Iterations to 10 µm/s", "PGS", "Conjugate gradients", "Factorization"], &rows.collect::<Vec<_>>());
    for (name, across, panel) in [
        ("subspace-iterations", "iteration", by_iteration as fn(&str, &[Run]) -> _),
        ("subspace-time", "time", by_time),
    ] {
        let panels: Vec<_> = titles.iter().zip(&runs).map(|(title, runs)| panel(title, runs)).collect();
        findings.figure(name, &format!("Residual of PGS and PGS-SM by {across}"), 4, &panels)?;
    }
    Ok(())
}

/// The most that the energy rises above its start, as a height in metres.
fn energy_gain(scene: &Scene, subsolver: u32, keep_best: f64) -> f64 {
    let mut stage = scene.build(Size::Full);
    stage.world.set_param(PARAM_SUBSOLVER, subsolver.into()).unwrap();
    stage.world.set_param(PARAM_KEEP_BEST, keep_best).unwrap();
    let weight: f64 = stage.dynamic_bodies().map(|body| GRAVITY * stage.mass(body)).sum();
    let (start, mut gain) = (stage.energy(), 0.0);
    stage.watch(5.0, |stage| gain = worse(gain, (stage.energy() - start) / weight));
    gain
}
