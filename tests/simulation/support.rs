//! What the tests share.

use dolmen_scenes::prelude::*;

/// The solvers that every ordinary scene must suit.
pub const SOLVERS: [u32; 2] = [SOLVER_AUTO, SOLVER_PGS];

/// Runs a test on a fresh stage under each of the `SOLVERS`.
pub fn each_solver(mut test: impl FnMut(&mut Stage)) {
    for solver in SOLVERS {
        println!("solver {solver}");
        test(&mut Stage::with_solver(solver));
    }
}

/// The same, for each of some cases.
pub fn each_case<T: Clone + std::fmt::Debug>(cases: impl IntoIterator<Item = T>, mut test: impl FnMut(&mut Stage, T)) {
    for case in cases {
        println!("case {case:?}");
        each_solver(|stage| test(stage, case.clone()));
    }
}

/// Runs a test for each of some cases, on a fresh stage under every solver that there is.
pub fn under_every_solver<T: Clone + std::fmt::Debug>(
    cases: impl IntoIterator<Item = T>,
    mut test: impl FnMut(&mut Stage, T),
) {
    for case in cases {
        println!("case {case:?}");
        for solver in 0..solver_names().len() as u32 {
            println!("solver {solver}");
            test(&mut Stage::with_solver(solver), case.clone());
        }
    }
}

/// The mean time between the moments at which a signal falls through 0, over a run.
#[track_caller]
pub fn period(stage: &mut Stage, seconds: f32, mut signal: impl FnMut(&Stage) -> f64) -> f64 {
    let (mut crossings, mut last) = (Vec::new(), signal(stage));
    stage.watch(seconds, |stage| {
        let now = signal(stage);
        if last > 0.0 && now <= 0.0 {
            crossings.push((stage.steps_taken as f64 + now / (last - now)) * f64::from(stage.step_length));
        }
        last = now;
    });
    assert!(crossings.len() > 2, "it fell through 0 only at {crossings:?}");
    (crossings[crossings.len() - 1] - crossings[0]) / (crossings.len() - 1) as f64
}

/// Seconds. Semi-implicit Euler runs half of this ahead, which bounds its error in many tests.
pub fn substep(stage: &Stage) -> f64 {
    f64::from(stage.step_length) / stage.world.param(PARAM_SUBSTEPS).unwrap()
}

#[track_caller]
pub fn assert_near(actual: f64, expected: f64, tolerance: f64) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not within {tolerance} of {expected}");
}

/// Within a share of the expected value.
#[track_caller]
pub fn assert_share(actual: f64, expected: f64, share: f64) {
    assert_near(actual, expected, share * expected.abs());
}

#[track_caller]
pub fn assert_close(actual: impl Xyz, expected: impl Xyz, tolerance: f64) {
    let (actual, expected) = (actual.point(), expected.point());
    assert!((actual - expected).length() <= tolerance, "{actual:?} is not within {tolerance} of {expected:?}");
}

/// The distance to what a ray straight down hits.
pub fn depth_below(stage: &Stage, origin: impl Xyz) -> Option<f64> {
    let ray = Ray { origin: origin.point(), direction: -Vec3::Y, length: 100.0 };
    stage.world.cast_ray(&ray, &QueryFilter::default()).unwrap().map(|hit| hit.distance.into())
}

/// How far a body is from a room's origin, along the room's axis on which that is greatest.
pub fn furthest_axis(stage: &Stage, room: Body, body: Body) -> f64 {
    let place = stage.pose(room).to_local(stage.position(body));
    worst([place.x, place.y, place.z].map(|part| f64::from(part.abs())))
}
