//! A steady step allocates nothing.

use crate::support::*;
use dolmen_heap::use_on_this_thread;
use dolmen_scenes::find;
use dolmen_scenes::prelude::*;

/// How often the calling thread allocates during `work`.
pub fn allocations<T>(work: impl FnOnce() -> T) -> usize {
    let before = use_on_this_thread().allocations;
    std::hint::black_box(work());
    use_on_this_thread().allocations - before
}

/// The bytes that the result of `work` keeps.
pub fn kept_bytes<T>(work: impl FnOnce() -> T) -> usize {
    let before = use_on_this_thread().bytes;
    let _result = std::hint::black_box(work());
    use_on_this_thread().bytes.wrapping_sub(before)
}

#[test]
fn the_counter_sees_a_first_step_allocate() {
    let mut stage = find("stack").unwrap().build(Size::Full);
    assert!(allocations(|| stage.step()) > 0);
}

#[test]
fn a_steady_step_allocates_nothing() {
    let names = ["pyramid", "many_pyramids", "pile", "joint_grid", "ragdolls", "sleepy_world", "mesh", "restitution"];
    for (name, solver) in names.into_iter().flat_map(|name| SOLVERS.map(|solver| (name, solver))) {
        let mut stage = find(name).unwrap().play(Size::Reduced, solver);
        stage.run(240);
        assert_eq!(allocations(|| stage.run(120)), 0, "{name} under solver {solver}");
    }
}

#[test]
fn pooling_waking_and_sleeping_allocate_nothing_once_they_have_happened_before() {
    let mut stage = find("many_pyramids").unwrap().build(Size::Reduced);
    stage.enable_sleep();
    let ball = stage.add(sphere(0.3).at([-6, 7, -6]).mass(1.0));
    let round = |stage: &mut Stage| {
        stage.world.set_pose(ball, &stage.start(ball)).unwrap();
        for is_enabled in [true, false] {
            stage.world.set_body_enabled(ball, is_enabled).unwrap();
            stage.run_for(1.5);
        }
        assert_eq!(stage.world.moved_bodies().count(), 0);
    };
    (0..3).for_each(|_| round(&mut stage));
    assert_eq!(allocations(|| (0..3).for_each(|_| round(&mut stage))), 0);
}
