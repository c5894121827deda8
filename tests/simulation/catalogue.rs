//! Every named scene runs.

use crate::support::*;
use dolmen_scenes::prelude::*;
use dolmen_scenes::{catalogue, find};

#[test]
fn scenes_have_names_of_their_own() {
    for scene in catalogue() {
        assert_eq!(find(scene.name).unwrap().description, scene.description, "two are called {}", scene.name);
    }
}

/// The comparison checks its adapters with these scenes. Here they check how the catalogue builds a neutral scene.
#[test]
fn the_selftests_pass() {
    for name in ["selftest", "selftest_sleep"] {
        let stage = find(name).unwrap().play(Size::Full, SOLVER_AUTO);
        stage.figures().for_each(|(verdict, value)| assert_eq!(value, 1.0, "{verdict}"));
    }
}

#[test]
fn every_scene_stays_finite_under_every_solver() {
    for scene in catalogue() {
        for solver in 0..solver_names().len() as u32 {
            let mut stage = scene.build(Size::Reduced);
            stage.world.set_solver(solver).unwrap();
            for step in 0..120 {
                stage.step();
                assert!(stage.is_sound(), "{} under solver {solver}, step {step}", scene.name);
            }
        }
    }
}

#[test]
fn every_simd_width_gives_the_same_bits() {
    for scene in catalogue() {
        for solver in SOLVERS {
            let [scalar, four, eight] = [1, 4, 8].map(|lanes| {
                let mut stage = scene.build(Size::Reduced);
                stage.world.set_solver(solver).unwrap();
                stage.configure(|def| def.max_simd_lanes = lanes);
                stage.run(90);
                stage.world.validate().unwrap_or_else(|fault| panic!("{}: {fault}", scene.name));
                stage.world.hash()
            });
            assert_eq!([four, eight], [scalar; 2], "{} under solver {solver}", scene.name);
        }
    }
}
