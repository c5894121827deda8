//! Friction, impacts and overlaps, against closed forms.

use crate::support::*;
use dolmen_scenes::prelude::*;

/// Tilts gravity rather than the ground, so that x is downhill. Returns the sine and cosine of the slope's angle.
fn tilt_gravity(stage: &mut Stage, slope: f64) -> (f64, f64) {
    let (sin, cos) = libm::sincos(libm::atan(slope));
    stage.set_gravity([GRAVITY * sin, -GRAVITY * cos, 0.0]);
    (sin, cos)
}

fn block() -> Part {
    cuboid([1.0, 0.5, 1.0]).at([0.0, 0.25, 0.0])
}

#[test]
fn a_block_slides_the_same_distance_in_every_heading() {
    each_case([0.0, 10.0, 22.5, 45.0, 100.0, 200.0_f64], |stage, degrees| {
        let (sin, cos) = libm::sincos(degrees.to_radians());
        let heading = Point::new(cos, 0.0, sin);
        // The pair's coefficient is the geometric mean, 0.5.
        stage.add(ground(40.0).friction(1.0));
        let block = stage.add(block().friction(0.25).moving(heading * 5.0));
        stage.run_for(2.0);
        let lag = 5.0 * substep(stage) / 2.0;
        assert_close(stage.displacement(block), heading * (25.0 / GRAVITY), lag + 0.005);
        assert_near(stage.speed(block), 0.0, 1e-3);
    });
}

#[test]
fn static_friction_holds_a_block_that_would_keep_sliding() {
    each_case([(0.5, 0.0, false), (0.5, 0.5, true), (0.7, 0.0, true)], |stage, (slope, push, slides)| {
        let (sin, cos) = tilt_gravity(stage, slope);
        let material = |part: Part| part.friction(0.3).with_collider(|def| def.static_friction = 0.6);
        stage.add(material(ground(200.0)));
        let block = stage.add(material(block()).moving([push, 0.0, 0.0]));
        stage.run_for(1.0);
        let early = stage.velocity(block).x;
        stage.run_for(2.0);
        if slides {
            assert_share((stage.velocity(block).x - early) / 2.0, GRAVITY * (sin - 0.3 * cos), 0.01);
        } else {
            assert_close(stage.displacement(block), Vec3::ZERO, 0.005);
        }
    });
}

#[test]
fn a_block_that_has_slid_to_a_stop_has_static_friction_again() {
    each_solver(|stage| {
        let material = |part: Part| part.friction(0.3).with_collider(|def| def.static_friction = 0.6);
        stage.add(material(ground(40.0)));
        let block = stage.add(material(block()).moving([1, 0, 0]));
        stage.run_for(1.0);
        let stop = stage.position(block);
        tilt_gravity(stage, 0.5);
        stage.run_for(2.0);
        assert_close(stage.position(block), stop, 0.005);
    });
}

#[test]
fn a_ball_rolls_down_a_slope_or_skids_if_friction_is_too_low() {
    each_case([0.6, 0.05], |stage, friction| {
        let (sin, cos) = tilt_gravity(stage, 0.4);
        stage.add(ground(100.0).friction(friction));
        let ball = stage.add(sphere(0.5).at([0.0, 0.5, 0.0]).friction(friction));
        stage.run_for(3.0);
        // Rolling needs a friction force of 2/7 of the pull.
        let grip = GRAVITY * if friction > 0.5 { 2.0 / 7.0 * sin } else { f64::from(friction) * cos };
        assert_share(stage.velocity(ball).x, 3.0 * (GRAVITY * sin - grip), 0.01);
        assert_share(stage.spin(ball).z, -3.0 * grip / (0.4 * 0.5), 0.01);
        assert_near(stage.position(ball).y, 0.5, 0.005);
    });
}

#[test]
fn a_capsule_rolls_down_a_slope_as_its_inertia_says() {
    each_solver(|stage| {
        let (sin, _) = tilt_gravity(stage, 0.3);
        stage.add(ground(100.0));
        let log = stage.add(capsule(0.3, 0.6).at([0.0, 0.3, 0.0]).turned(turn(Vec3::X, PI / 2.0)));
        stage.run_for(3.0);
        // The tube has three times the volume of the two caps.
        let inertia = 0.75 * 0.5 + 0.25 * 0.4;
        assert_share(stage.velocity(log).x, 3.0 * GRAVITY * sin / (1.0 + inertia), 0.01);
    });
}

#[test]
fn a_sliding_ball_ends_up_rolling_at_five_sevenths_of_its_speed() {
    each_solver(|stage| {
        stage.add(ground(100.0));
        let ball = stage.add(sphere(0.25).at([0.0, 0.25, 0.0]).moving([4.2, 0.0, 5.6]));
        stage.run_for(3.0);
        assert_close(stage.velocity(ball), [3, 0, 4], 0.01);
    });
}

/// The heights of a body's centre at the top of each flight.
fn peaks(stage: &mut Stage, body: Body, seconds: f32) -> Vec<f64> {
    let (mut peaks, mut heights) = (Vec::new(), [stage.position(body).y; 2]);
    stage.watch(seconds, |stage| {
        let height = stage.position(body).y;
        if heights[0] < heights[1] && heights[1] >= height {
            peaks.push(heights[1]);
        }
        heights = [heights[1], height];
    });
    peaks
}

#[test]
fn a_ball_bounces_to_the_square_of_its_restitution_whenever_in_a_step_it_lands() {
    let cases = [0.5, 0.8].into_iter().flat_map(|restitution| [2.0, 2.03, 2.06, 2.09].map(|drop| (restitution, drop)));
    each_case(cases, |stage, (restitution, drop): (f64, f64)| {
        stage.add(ground(40.0));
        let ball = stage.add(sphere(0.25).at([0.0, drop + 0.25, 0.0]).restitution(restitution as f32));
        let peaks = peaks(stage, ball, 2.5);
        let kept = restitution * restitution;
        assert_near(peaks[0] - 0.25, kept * drop, 0.01 * drop);
        assert_near(peaks[1] - 0.25, kept * kept * drop, 0.01 * drop);
    });
}

#[test]
fn an_impact_under_the_threshold_does_not_bounce() {
    each_case([(1.9, 0.0), (2.1, 2.1)], |stage, (speed, rebound)| {
        stage.set_gravity(Vec3::ZERO);
        stage.configure(|def| def.bounce_speed = 2.0);
        stage.add(ground(40.0));
        let ball = stage.add(sphere(0.25).at([0, 1, 0]).moving([0.0, -speed, 0.0]).restitution(1.0));
        stage.run_for(1.0);
        assert_near(stage.velocity(ball).y, rebound, 0.02);
    });
}

#[test]
fn a_perfectly_elastic_ball_neither_gains_nor_loses_height() {
    each_solver(|stage| {
        stage.add(ground(40.0).restitution(1.0));
        let ball = stage.add(sphere(0.5).at([0.0, 5.5, 0.0]).restitution(1.0));
        let peaks = peaks(stage, ball, 60.0);
        assert!(peaks[9] > 5.0 && worst(peaks.clone()) <= 5.55, "{peaks:?}");
    });
}

#[test]
fn a_perfectly_elastic_cube_bounces_flat_off_a_narrow_post_and_gains_no_height() {
    each_solver(|stage| {
        stage.add(cuboid([0.75, 1.0, 0.75]).at([0.0, -0.5, 0.0]).fixed().restitution(1.0));
        let cube = stage.add(cube().at([0.0, 5.5, 0.0]).restitution(1.0));
        let peaks = peaks(stage, cube, 60.0);
        assert!(peaks[0] > 5.0 && worst(peaks.clone()) <= 5.55, "{peaks:?}");
    });
}

#[test]
fn balls_that_meet_head_on_part_as_newtons_law_of_impact_says() {
    each_case([0.0, 0.5, 1.0], |stage, restitution: f64| {
        stage.set_gravity(Vec3::ZERO);
        let ball = sphere(0.5).restitution(restitution as f32);
        let light = stage.add(ball.clone().mass(1.0).at([-1, 0, 0]).moving([5, 0, 0]));
        let heavy = stage.add(ball.mass(3.0).at([1, 0, 0]).moving([-1, 0, 0]));
        stage.run_for(1.0);
        assert_close(stage.velocity(light), [0.5 - 4.5 * restitution, 0.0, 0.0], 0.02);
        assert_close(stage.velocity(heavy), [0.5 + 1.5 * restitution, 0.0, 0.0], 0.02);
    });
}

#[test]
fn collisions_of_tumbling_shapes_keep_momentum_and_make_no_energy() {
    each_case(0..20, |stage, seed| {
        stage.set_gravity(Vec3::ZERO);
        let mut random = Random::new(seed);
        let mut scale = 0.0;
        for side in [-1.0, 1.0] {
            let part = random_shape(&mut random).turned(random.rotation());
            let part = part.at(Vec3::X * side + random.vector(-0.15, 0.15)).restitution(random.range(0.0, 0.9));
            let body = stage.add(part.moving(Vec3::X * (-2.0 * side)).spinning(random.vector(-2.0, 2.0)));
            scale += 2.0 * stage.mass(body);
        }
        let (momentum, angular_momentum, energy) = (stage.momentum(), stage.angular_momentum(), stage.energy());
        stage.run_for(1.0);
        assert_close(stage.momentum(), momentum, 1e-5 * scale);
        // The impulse's two ends may be a step's travel apart.
        assert_close(stage.angular_momentum(), angular_momentum, scale * 2.0 / 60.0);
        assert!(stage.energy() < 0.999 * energy, "{} from {energy}", stage.energy());
    });
}

#[test]
fn equal_shapes_in_one_place_part_gently_about_their_midpoint() {
    each_case([sphere(0.5), cube(), capsule(0.3, 0.6)].into_iter().enumerate(), |stage, (kind, part)| {
        stage.set_gravity(Vec3::ZERO);
        let [a, b] = [(); 2].map(|()| stage.add(part.clone()));
        let mut last = Point::splat(0.0);
        stage.watch(2.0, |stage| {
            let apart = stage.position(b) - stage.position(a);
            assert!((stage.velocity(b) - stage.velocity(a)).length() <= 5.0 && (apart - last).length() <= 5.0 / 60.0);
            last = apart;
        });
        assert_close((stage.position(a) + stage.position(b)) * 0.5, Vec3::ZERO, 0.005);
        // Points all over the second's core or surface, in the first's axes.
        let samples = (0..21 * 21 * 21).map(|n| [n % 21, n / 21 % 21, n / 441].vector() / 20.0 - Vec3::splat(0.5));
        let seen = |local: Vec3| stage.pose(a).to_local(stage.pose(b).to_world(local));
        let overlap = worst(samples.map(|sample| match kind {
            0 => 1.0 - last.length(),
            1 => 0.5 - worst(seen(sample).to_array().map(|x| x.abs().into())),
            _ => {
                let at = seen(Vec3::Y * (1.2 * sample.y));
                0.6 - (at - Vec3::Y * at.y.clamp(-0.6, 0.6)).to_f64().length()
            }
        }));
        assert_near(overlap, 0.0, 0.005);
    });
}

#[test]
fn overlaps_open_no_faster_than_the_cap() {
    each_solver(|stage| {
        stage.set_gravity(Vec3::ZERO);
        stage.configure(|def| def.max_push_out_speed = 0.2);
        stage.add(ground(40.0));
        let ball = stage.add(sphere(0.5).at([0.0, 0.1, 0.0]));
        stage.run_for(1.0);
        assert!((0.16..0.2001).contains(&stage.displacement(ball).y));
    });
}

#[test]
fn a_kinematic_body_keeps_its_course_and_shoves_what_is_in_its_way() {
    each_solver(|stage| {
        stage.add(ground(40.0));
        stage.add(cube().at([1.0, 0.5, 0.0]).fixed().group(1));
        let ram = stage.add(cube().at([0.0, 0.5, 0.0]).moving([1, 0, 0]).kinematic());
        let load = stage.add(cube().at([2.0, 0.5, 0.0]).density(1e6).group(1));
        stage.world.apply_impulse(ram, Vec3::Y * 1e6, None).unwrap();
        stage.run_for(4.0);
        assert_close(stage.position(ram), [4.0, 0.5, 0.0], 1e-5);
        assert_near(stage.position(load).x, 5.0, 0.005);
    });
}

#[test]
fn a_turntable_carries_a_block_round() {
    each_solver(|stage| {
        let table = stage.add(ground(8.0).kinematic().spinning([0.0, 0.5, 0.0]));
        let block = stage.add(block().at([2.0, 0.25, 0.0]).moving([0, 0, -1]).spinning([0.0, 0.5, 0.0]));
        stage.run_for(4.0);
        // Each step along the tangent leaves the circle by v² dt² / 2r.
        let outward = 240.0 / (3600.0 * 2.0 * 2.0);
        assert_close(stage.pose(table).to_local(stage.position(block)), [2.0, 1.25, 0.0], outward + 0.005);
        assert_near(angle_between(stage.pose(block).rotation, turn(Vec3::Y, 2.0)), 0.0, 0.01);
    });
}

#[test]
fn a_hull_of_repeated_and_coplanar_points_is_the_plain_cube() {
    each_solver(|stage| {
        let mut points = corners([1, 1, 1]).repeat(10);
        let lattice = (0..125).map(|n| [n % 5, n / 5 % 5, n / 25]);
        let on_faces = lattice.filter(|cell| cell.contains(&0) || cell.contains(&4));
        points.extend(on_faces.map(|cell| cell.vector() / 4.0 - Vec3::splat(0.5)));
        stage.add(ground(40.0));
        let body = stage.add(hull(&points).at([0.0, 0.5, 0.0]));
        stage.run_for(2.0);
        assert_share(stage.mass(body), 1000.0, 1e-5);
        assert_close(stage.position(body), [0.0, 0.5, 0.0], 0.005);
    });
}

#[test]
fn a_plate_with_no_thickness_stops_a_ball() {
    each_case([cuboid([4, 0, 4]), hull(&corners([4, 0, 4]))], |stage, plate| {
        stage.add(plate.fixed());
        let ball = stage.add(sphere(0.25).at([0, 1, 0]));
        stage.run_for(2.0);
        assert_close(stage.position(ball), [0.0, 0.25, 0.0], 0.005);
    });
}

#[test]
fn points_that_span_no_area_make_no_hull_and_the_error_says_why() {
    let line: Vec<_> = (0..9).map(|n| vec3(1.0, 2.0, 3.0) * n as f32).collect();
    let speck = corners([1e-23; 3]);
    let cases = [(&line[..0], "3"), (&line[..1], "3"), (&line[..2], "3"), (&line, "line"), (&speck, "across")];
    for (points, reason) in cases {
        let error = Geometry::hull(points).unwrap_err();
        assert_eq!(error.cause(), Cause::BadGeometry);
        assert!(error.to_string().contains(reason), "{error}");
    }
}

#[test]
fn far_from_the_origin_a_stack_is_still_and_a_slow_ball_rolls() {
    each_solver(|stage| {
        let far = |x: f64, y: f64| [5000.0 + x, 5000.0 + y, 5000.0];
        stage.add(ground(40.0).at(far(0.0, -1.0)));
        let cubes: Vec<_> = (0..5).map(|level| stage.add(cube().at(far(0.0, 0.5 + f64::from(level))))).collect();
        let ball = stage.add(sphere(0.5).at(far(5.0, 0.5)).moving([0.01, 0.0, 0.0]).spinning([0.0, 0.0, -0.02]));
        stage.run_for(2.0);
        stage.watch(8.0, |stage| assert_near(worst(cubes.iter().map(|&cube| stage.speed(cube))), 0.0, 1e-3));
        assert_share(stage.displacement(ball).x, 0.1, 0.01);
    });
}

#[test]
fn a_body_may_touch_more_things_than_there_are_colours() {
    each_case([BODY_DYNAMIC, BODY_STATIC, BODY_KINEMATIC], |stage, kind| {
        stage.add(ground(40.0));
        let feet: Vec<_> = (0..64)
            .map(|n| {
                stage.add(cube().at([1.5 * f64::from(n % 8) - 5.25, 0.5, 1.5 * f64::from(n / 8) - 5.25]).kind(kind))
            })
            .collect();
        let slab = stage.add(cuboid([12.0, 0.2, 12.0]).at([0.0, 1.15, 0.0]));
        stage.watch(2.0, |stage| stage.world.validate().unwrap());
        assert_close(stage.position(slab), [0.0, 1.1, 0.0], 0.005);
        assert_near(stage.speed(slab), 0.0, 1e-3);
        // The slab then rests on the feet that came last.
        feet[..40].iter().step_by(2).for_each(|&foot| stage.world.remove_body(foot).unwrap());
        stage.watch(1.0, |stage| stage.world.validate().unwrap());
        assert_close(stage.position(slab), [0.0, 1.1, 0.0], 0.005);
    });
}

/// As in a game seen from above, whose bodies keep their height.
#[test]
fn a_floor_that_a_locked_body_cannot_leave_does_not_jam_it() {
    each_solver(|stage| {
        stage.add(ground(40.0));
        let part = cylinder(0.5, 0.5).at([0.3, 0.25, 0.7]).turned(turn([1, 2, 3], 1.0)).moving([0, 0, 2]);
        let body = stage.add(part.locked(LOCK_Y | LOCK_ANGULAR_X | LOCK_ANGULAR_Z));
        stage.run_for(2.0);
        assert_close(stage.position(body), [0.3, 0.25, 4.7], 0.01);
    });
}
