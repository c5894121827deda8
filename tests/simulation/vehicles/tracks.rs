//! Tracked vehicles, against the speeds of their tracks.

use super::*;
use dolmen_scenes::features::vehicles::{GAUGE, add_tank};

fn tank_on_ground(stage: &mut Stage) -> Body {
    stage.add(ground(10_000.0));
    let tank = add_tank(stage, Pose::default());
    stage.run_for(1.0);
    tank
}

/// Of the track at -x, and the one at x.
fn track_speeds(stage: &Stage, tank: Body) -> [f64; 2] {
    let speeds: Vec<f64> =
        (0..12).map(|wheel| 0.4 * f64::from(stage.world.wheel_state(tank, wheel).unwrap().spin)).collect();
    speeds.iter().enumerate().for_each(|(wheel, &speed)| assert_near(speed, speeds[wheel % 2], 0.05));
    [speeds[0], speeds[1]]
}

#[test]
fn a_tank_turns_on_the_spot() {
    under_every_solver([-1.0, 1.0], |stage, steering| {
        let tank = tank_on_ground(stage);
        let start = stage.world.centre_of_mass(tank).unwrap();
        drive(stage, tank, |input| (input.throttle, input.steering) = (1.0, steering));
        let mut turned = 0.0;
        stage.watch(16.0, |stage| turned += stage.spin(tank).y / 60.0);
        let ([first, second], drift) =
            (track_speeds(stage, tank), horizontal(stage.world.centre_of_mass(tank).unwrap() - start));
        println!("{turned} rad, {drift} m, {first} {second} m/s, {} rad/s", stage.spin(tank).y);
        assert!(turned * f64::from(steering) > 2.0 * f64::from(PI) && drift < 0.2);
        assert_share(first, -second, 0.02);
        // The tracks skid, so it turns more slowly than they would have it.
        assert!((0.3..1.0).contains(&(stage.spin(tank).y * f64::from(GAUGE) / (first - second))));
    });
}

#[test]
fn steering_sets_the_ratio_of_the_tracks_speeds() {
    each_case([0.0, 0.1, 0.25, 0.5], |stage, steering| {
        let tank = tank_on_ground(stage);
        edit_vehicle(stage, tank, |def| def.is_automatic = 0);
        drive(stage, tank, |input| (input.throttle, input.steering, input.gear) = (1.0, steering, 1));
        stage.run_for(8.0);
        let [outer, inner] = track_speeds(stage, tank);
        // The engine's limit, through first gear and the final drive.
        assert_share(outer, 280.0 / (3.2 * 9.0) * 0.4, 0.03);
        assert_near(inner / outer, f64::from(1.0 - 2.0 * steering), 0.01);
        assert_eq!(stage.spin(tank).y > 0.02, steering > 0.0);
    });
}

#[test]
fn a_track_on_ice_does_not_spin_away_and_the_brakes_hold_on_a_slope() {
    each_solver(|stage| {
        stage.add(ground(200.0).at([-100, -1, 0]));
        stage.add(ground(200.0).at([100, -1, 0]).friction(0.001));
        let tank = add_tank(stage, Pose::default());
        drive(stage, tank, |input| input.throttle = 0.3);
        stage.run_for(2.0);
        let [gripping, icy] = track_speeds(stage, tank);
        assert!(stage.speed(tank) > 1.0);
        assert_share(icy, gripping, 0.02);
    });
    each_solver(|stage| {
        let slope = Pose { rotation: turn(Vec3::X, 0.4), ..Pose::default() };
        stage.add(plane().turned(slope.rotation));
        let tank = add_tank(stage, slope);
        drive(stage, tank, |input| input.brake = 1.0);
        stage.run_for(3.0);
        let start = stage.position(tank);
        stage.run_for(10.0);
        assert_close(stage.position(tank), start, 0.005);
    });
}
