//! Heavy loads that swing, fall and collide.

use super::*;
use crate::support::*;
use dolmen_scenes::hard::upsets;

#[test]
fn a_chain_neither_stretches_nor_gains_energy() {
    for scene in find("wrecking_ball").unwrap().each_case() {
        let stage = scene.play(Size::Full, SOLVER_AUTO);
        let (most_stretch, least_energy) = if scene.case < 100.0 { (0.1, 85.0) } else { (0.05, 99.0) };
        assert_below(&stage, "worst_stretch_pct", most_stretch);
        let energy = stage.read("energy_kept_pct");
        assert!((least_energy..=101.0).contains(&energy), "{energy}% at {} kg", scene.case);
    }
}

#[test]
fn a_chain_that_is_thrown_out_of_its_plane_or_snaps_taut_gains_no_energy() {
    for velocity in [vec3(0.0, 0.0, 3.0), vec3(-2.0, 1.0, 1.0)] {
        let mut stage = build("wrecking_ball:10000", Size::Full);
        stage.set_velocity(stage.bodies[31], velocity, Vec3::ZERO);
        stage.step();
        let start = stage.read("energy_kept_pct");
        stage.watch(6.0, |stage| assert!(stage.read("energy_kept_pct") < start + 1.0));
        assert_below(&stage, "worst_stretch_pct", 1.0);
    }
}

#[test]
fn a_bridge_carries_its_load() {
    let stage = play("bridge");
    assert_eq!(stage.read("stays_up"), 1.0);
    assert_below(&stage, "worst_gap_mm", 0.5);
}

#[test]
fn a_heavy_cube_lands_on_a_light_one() {
    for mass in [100.0, 1000.0] {
        let mut stage = Stage::new();
        stage.add(ground(40.0));
        let light = stage.add(cube().at([0.0, 0.5, 0.0]).mass(1.0));
        let heavy = stage.add(cube().at([0.0, 2.5, 0.0]).mass(mass));
        stage.watch(3.0, |stage| {
            let [low, high] = [light, heavy].map(|body| stage.position(body).y);
            assert!(low > 0.48 && high - low > 0.98, "they are at {low} and {high}");
        });
        assert_close(stage.position(light), [0.0, 0.5, 0.0], 0.005);
        assert_close(stage.position(heavy), [0.0, 1.5, 0.0], 0.005);
        assert!(worse(stage.speed(light), stage.speed(heavy)) < 1e-3);
    }
}

#[test]
fn upset_structures_neither_overlap_nor_gain_energy() {
    for scene in upsets::SCENES.iter().flat_map(|scene| scene.each_case()) {
        println!("{}", scene.name);
        let stage = scene.play(Size::Full, SOLVER_AUTO);
        // The top of the tallest tower lands at 40 m/s, and its cubes strike others that no contact was found with.
        let is_flung = scene.name == "tower_toppled" && scene.case == 100.0;
        assert_below(&stage, "worst_overlap_mm", if is_flung { 40e3 * f64::from(stage.step_length) } else { 20.0 });
        assert_below(&stage, "worst_gain_mm", 5.0);
        assert!(scene.name != "capstone_struck" || stage.read("upright_moved_m") > 1.0);
    }
}

#[test]
fn a_chain_keeps_its_length_in_a_pile() {
    let mut stage = build("ball_on_pile", Size::Reduced);
    stage.run_for(5.0);
    assert_below(&stage, "worst_stretch_pct", 1.0);
}

#[test]
fn a_heavy_block_is_stopped_by_a_light_one_against_a_wall() {
    for ratio in [20.0, 200.0, 2000.0] {
        let mut stage = Stage::new();
        stage.set_gravity(Vec3::ZERO);
        stage.add(cuboid([1, 9, 9]).at([1, 0, 0]).fixed());
        let light = stage.add(cube().mass(1.0));
        let heavy = stage.add(cube().at([-2.03, 0.0, 0.0]).mass(ratio).moving([5, 0, 0]));
        stage.watch(1.0, |stage| assert!(stage.position(light).x < 0.01 && stage.position(heavy).x < -0.99, "{ratio}"));
    }
}

#[test]
fn a_heavy_ball_bounces_off_a_light_plate_as_off_the_ground() {
    let mut stage = Stage::new();
    stage.add(ground(40.0));
    stage.add(cuboid([1.0, 0.2, 1.0]).at([0.0, 0.1, 0.0]).mass(1.0));
    let ball = stage.add(sphere(0.25).at([0.0, 2.45, 0.0]).mass(1e4).restitution(0.8));
    stage.run_for(0.75);
    let mut peak = 0.0;
    stage.watch(0.75, |stage| peak = worse(peak, stage.position(ball).y - 0.45));
    assert_share(peak, 0.8 * 0.8 * 2.0, 0.06);
}

#[test]
fn a_light_body_stays_put_when_its_load_is_taken_off() {
    let mut stage = build("heavy_on_light:1000000", Size::Full);
    let [_, light, load] = stage.bodies[..] else { unreachable!() };
    stage.run_for(0.5);
    stage.world.remove_body(load).unwrap();
    stage.watch(1.0, |stage| assert_close(stage.displacement(light), Vec3::ZERO, 1e-3));
}

#[test]
fn an_overlap_under_a_heavy_load_is_undone_without_a_hop() {
    let mut stage = Stage::new();
    stage.add(ground(40.0));
    stage.add(cube().at([0.0, 0.5, 0.0]).mass(1.0));
    let load = stage.add(cube().at([0.0, 1.2, 0.0]).mass(1e4));
    stage.watch(2.0, |stage| assert!(stage.position(load).y < 1.501));
    assert_near(stage.position(load).y, 1.5, 1e-3);
}

#[test]
fn a_heavy_crate_does_not_crush_a_pile() {
    let mut stage = build("crate_on_pile:1000", Size::Reduced);
    stage.run(270);
    stage.world.set_report_level(REPORT_ISLANDS).unwrap();
    stage.step();
    let report = stage.world.step_report();
    assert!(report.penetration < 0.02, "{report:?}");
}

/// Four light cubes under a heavy one, with no budget for more effort.
fn refused_stack(stage: &mut Stage, velocity: [f32; 3]) -> [Body; 5] {
    stage.world.set_param(PARAM_WORK_BUDGET, 1.0).unwrap();
    [0.5, 1.5, 2.5, 3.5, 4.5].map(|y| {
        stage.add(cube().at([0.0, y, 0.0]).mass(if y > 4.0 { 1000.0 } else { 1.0 }).moving(velocity).friction(0.0))
    })
}

#[test]
fn a_refused_island_keeps_its_momentum_in_flight_and_on_ice() {
    for has_ground in [false, true] {
        let mut stage = Stage::new();
        if has_ground {
            stage.add(ground(40.0).friction(0.0));
        }
        let cubes = refused_stack(&mut stage, [5.0, 0.0, 0.0]);
        stage.run_for(0.5);
        assert_share(stage.momentum().x, 5.0 * 1004.0, 1e-4);
        for cube in cubes {
            assert!(has_ground || (stage.velocity(cube).y + 0.5 * GRAVITY).abs() < 0.01);
        }
    }
}

#[test]
fn a_body_that_is_taken_from_under_a_load_falls_freely() {
    let mut stage = Stage::new();
    stage.enable_sleep();
    stage.add(ground(40.0));
    let taken = refused_stack(&mut stage, [0.0; 3])[3];
    stage.run(20);
    stage.world.set_pose(taken, &Pose { position: Point::new(10.0, 20.0, 0.0), ..stage.pose(taken) }).unwrap();
    stage.set_velocity(taken, Vec3::ZERO, Vec3::ZERO);
    stage.run_for(1.0);
    assert_near(stage.velocity(taken).y, -GRAVITY, 0.2);
}

#[test]
fn a_chain_in_a_pile_reports_the_forces_that_move_its_links() {
    let mut stage = build("ball_on_pile", Size::Reduced);
    stage.world.set_param(PARAM_WORK_BUDGET, 1e5).unwrap();
    while stage.joints.is_empty() {
        stage.step();
    }
    let [above, below] = [stage.joints[0], stage.joints[1]];
    let link = stage.world.joint_def(above).unwrap().body_b;
    for _ in 0..300 {
        let before = stage.velocity(link);
        stage.step();
        let force = |joint| stage.world.joint_reaction(joint).unwrap().force.point();
        let acceleration = (stage.velocity(link) - before) * (1.0 / f64::from(stage.step_length));
        let needed = (acceleration + [0.0, GRAVITY, 0.0].point()) * stage.mass(link);
        assert!((force(above) - force(below) - needed).length() < 0.05 * needed.length());
    }
}

/// Bars in space that branch along one line, with braces that close loops. Returns their greatest gain in energy.
fn tumble_braced_bars(seed: u64) -> f64 {
    let (mut stage, mut random) = (Stage::new(), Random::new(seed));
    stage.set_gravity(Vec3::ZERO);
    let (spin, thickness) = (random.vector(-1.5, 1.5), random.range(0.08, 0.2));
    let add_bar = |stage: &mut Stage, from: Vec3, to: Vec3| {
        let (middle, length) = ((from + to) * 0.5, (to - from).length());
        let bar = cuboid([length, thickness, thickness]).mass(length).group(1);
        stage.add(bar.at(middle).moving(spin.cross(middle - Vec3::X * 1.5)).spinning(spin))
    };
    let mut ends = vec![(Vec3::X * 0.3, add_bar(&mut stage, Vec3::ZERO, Vec3::X * 0.3))];
    for count in 1..30 {
        let (from, parent) = ends[if random.below(4) == 0 { random.below(count) } else { count - 1 }];
        let to = from + Vec3::X * random.range(0.2, 0.4);
        ends.push((to, add_bar(&mut stage, from, to)));
        stage.ball(parent, ends[count].1, from);
    }
    for [first, second] in [(); 3].map(|()| [random.pick(&ends), random.pick(&ends)]) {
        if (first.0 - second.0).length() > 0.2 {
            let brace = add_bar(&mut stage, first.0, second.0);
            [first, second].into_iter().for_each(|(end, bar)| _ = stage.ball(bar, brace, end));
        }
    }
    let (first, mut most) = (stage.energy(), 0.0);
    stage.watch(8.0, |stage| most = larger(most, stage.energy() / first - 1.0));
    most
}

/// Nothing does work on them. These seeds turn a loop through a pose in which it locks.
#[test]
fn a_loop_that_locks_does_not_double_its_energy() {
    for seed in [561, 718, 845, 1485] {
        let gain = tumble_braced_bars(seed);
        assert!(gain < 0.5, "seed {seed} gains {gain}");
    }
}
