//! Debug drawing shows what is in the world.

use dolmen_scenes::features::basics::add_stack;
use dolmen_scenes::prelude::*;
use std::collections::BTreeSet;

const IMPULSE_COLOUR: u32 = 0xf5_c4_00;

fn def(flags: u32) -> DrawDef {
    let mut def = DrawDef::default();
    def.flags = flags;
    def
}

fn lines(stage: &Stage, def: &DrawDef) -> Vec<DrawLine> {
    let mut lines = Vec::new();
    stage.world.draw_lines(def, |line| lines.push(line)).unwrap();
    lines
}

fn triangles(stage: &Stage, def: &DrawDef) -> Vec<DrawTriangle> {
    let mut triangles = Vec::new();
    stage.world.draw_triangles(def, |triangle| triangles.push(triangle)).unwrap();
    triangles
}

fn instance(stage: &Stage, def: &DrawDef, body: Body) -> Option<DrawInstance> {
    let mut found = None;
    stage.world.draw_instances(def, |instance| found = found.or((instance.body == body).then_some(instance))).unwrap();
    found
}

fn length(lines: &[DrawLine]) -> f32 {
    lines.iter().map(|line| (line.end - line.start).length()).sum()
}

/// Each with its volume and the length of its outline.
fn solids() -> Vec<(Part, f32, f32)> {
    vec![
        (cuboid([1, 2, 3]), 6.0, 24.0),
        (hull(&corners([1, 2, 3])), 6.0, 24.0),
        (sphere(1.0), 4.0 / 3.0 * PI, 6.0 * PI),
        (capsule(1.0, 2.0), 4.0 / 3.0 * PI + 4.0 * PI, 8.0 * PI + 16.0),
        (shape(Geometry::cylinder(1.0, 2.0)), 4.0 * PI, 4.0 * PI + 24.0),
        (shape(Geometry::cone(3.0, 2.0)), 12.0 * PI, 6.0 * PI + 32.0),
        (shape(Geometry::cone(1.0, 1.0).unwrap().scaled(vec3(-3.0, 2.0, 3.0))), 12.0 * PI, 6.0 * PI + 32.0),
        (tapered_cylinder([1.0, 4.0], 2.0), 28.0 * PI, 10.0 * PI + 40.0),
        // Its side leans by 30 degrees. It is two caps and a frustum, and each outline is two arcs and two lines.
        (tapered_capsule([3.0, 1.0], 2.0), 40.333 * PI, 4.0 * 3.0_f32.sqrt() * (PI + 2.0) + 28.0 / 3.0 * PI),
    ]
}

#[test]
fn triangles_enclose_the_volume_and_face_outward() {
    for (part, volume, outline) in solids() {
        let mut stage = Stage::new();
        stage.add(part.at([5, 6, 7]).turned(Random::new(1).rotation()));
        let mut enclosed = 0.0;
        for DrawTriangle { corners: [a, b, c], normals, .. } in triangles(&stage, &def(0)) {
            // The origin is outside, so a gap or a reversed triangle spoils the sum.
            enclosed += a.dot(b.cross(c)) / 6.0;
            let facing = (b - a).cross(c - a).normalized();
            assert!(normals.iter().all(|normal| normal.dot(facing) > 0.95 && (normal.length() - 1.0).abs() < 1e-5));
        }
        // Facets lie inside a curved surface.
        assert!((0.97..1.0001).contains(&(enclosed / volume)), "{enclosed} for {volume}");
        let drawn = length(&lines(&stage, &def(DRAW_SHAPES)));
        assert!((0.99..1.0001).contains(&(drawn / outline)), "{drawn} for {outline}");
    }
}

#[test]
fn an_instance_places_its_geometry_where_the_worlds_triangles_are() {
    let mut stage = Stage::new();
    let mut def = def(0);
    def.origin = Point::new(1e8, 0.0, 0.0);
    let body = stage.add_body(&cube().at(Point::new(1e8 + 0.125, 0.0, 0.0)).turned(turn(Vec3::Z, PI / 2.0)).body);
    stage.attach(body, cuboid([1, 2, 3]).at([2, 0, 0]));
    let placed = instance(&stage, &def, body).unwrap();
    assert!((placed.frame.position - vec3(0.125, 2.0, 0.0)).length() < 1e-6);

    let mut corners = Vec::new();
    let geometry = stage.world.collider_geometry(placed.collider).unwrap();
    geometry.draw_triangles(|triangle| corners.push(triangle.corners.map(|corner| placed.frame.to_parent(corner))));
    assert_eq!(corners, triangles(&stage, &def).iter().map(|triangle| triangle.corners).collect::<Vec<_>>());

    let [same, other] = [cuboid([1, 2, 3]), cuboid([1, 2, 4])].map(|part| stage.add(part));
    assert_eq!(instance(&stage, &def, same).unwrap().geometry_key, placed.geometry_key);
    assert_ne!(instance(&stage, &def, other).unwrap().geometry_key, placed.geometry_key);
}

#[test]
fn a_region_leaves_out_far_colliders_and_far_parts_of_a_mesh() {
    let mut stage = Stage::new();
    stage.add(grid(100, 1.0).turned(turn(Vec3::Y, PI / 2.0)));
    let [near, far] = [20, -20].map(|x| stage.add(cube().at([x, 3, 0])));
    let mut def = def(0);
    (def.origin, def.region_lower, def.region_upper) =
        (Point::new(20.0, 0.0, 0.0), Vec3::splat(-2.6), Vec3::splat(2.6));
    assert!(instance(&stage, &def, near).is_some() && instance(&stage, &def, far).is_none());
    let drawn = triangles(&stage, &def);
    assert_eq!(drawn.len(), 12 + 2 * 6 * 6);
    assert!(drawn.iter().flat_map(|triangle| triangle.corners).all(|corner| corner.x.abs() < 3.01));

    stage.world.set_body_enabled(near, false).unwrap();
    assert!(instance(&stage, &def, near).is_none());
}

#[test]
fn contact_impulses_carry_the_weight_on_a_slope() {
    let mut stage = Stage::new();
    let slope = turn(Vec3::Z, 0.3);
    stage.add(cuboid([20, 2, 20]).turned(slope).fixed());
    stage.add(cube().at(slope.rotate(Vec3::Y * 1.5)).turned(slope).mass(60.0));
    stage.run_for(1.0);
    let mut def = def(DRAW_CONTACTS);
    def.impulse_scale = 1.0;
    let impulses: Vec<_> = lines(&stage, &def).into_iter().filter(|line| line.color == IMPULSE_COLOUR).collect();
    assert_eq!(impulses.len(), 4);
    assert!(impulses.iter().all(|line| (slope.unrotate(line.start).y - 1.0).abs() < 0.005));
    let total = impulses.iter().fold(Vec3::ZERO, |total, line| total + (line.end - line.start));
    assert!((total - Vec3::Y * GRAVITY as f32).length() < 0.05, "{total:?}");
}

#[test]
fn islands_and_sleep_show() {
    let mut stage = Stage::new();
    stage.enable_sleep();
    let floor = stage.add(ground(40.0));
    let (left, right) = (add_stack(&mut stage, 3, -3.0, 0.0), add_stack(&mut stage, 2, 3.0, 0.0));
    let tied = stage.add(cube().at([6.0, 0.5, 0.0]));
    stage.ball(right[0], tied, [4.5, 0.5, 0.0]);
    stage.run_for(3.0);
    stage.world.set_awake(left[0], true).unwrap();

    let def = def(DRAW_ISLANDS);
    let looks = |bodies: &[Body]| -> Vec<_> {
        let each = bodies.iter().map(|&body| instance(&stage, &def, body).unwrap());
        // Either path counts as awake here.
        each.map(|instance| (instance.state.min(DRAW_STATE_AWAKE), instance.island))
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect()
    };
    assert_eq!(looks(&[floor]), [(DRAW_STATE_STATIC, 0)]);
    let ([(DRAW_STATE_AWAKE, first)], [(DRAW_STATE_ASLEEP, second)]) =
        (&looks(&left)[..], &looks(&[right[0], right[1], tied])[..])
    else {
        panic!("expected one island that is awake and one that is asleep");
    };
    assert!(first != second && *first != 0 && *second != 0);
    assert_eq!(lines(&stage, &def).len(), 2 * 12);
}

#[test]
fn only_the_hard_island_shows_as_accurate() {
    let mut stage = dolmen_scenes::find("heavy_on_light").unwrap().build(Size::Full);
    let (load, easy) = (stage.bodies[2], stage.add(cube().at([5.0, 0.5, 0.0])));
    stage.run_for(1.0);
    let states = |stage: &Stage| [load, easy].map(|body| instance(stage, &def(0), body).unwrap().state);
    assert_eq!(states(&stage), [DRAW_STATE_ACCURATE, DRAW_STATE_AWAKE]);
    stage.world.set_solver(SOLVER_PGS).unwrap();
    stage.step();
    assert_eq!(states(&stage), [DRAW_STATE_AWAKE; 2]);
}

#[test]
fn a_parked_cars_wheels_are_drawn_on_the_ground() {
    let mut stage = Stage::new();
    stage.add(ground(40.0));
    dolmen_scenes::features::vehicles::add_car(&mut stage, Pose::default());
    stage.run_for(3.0);
    let lines = lines(&stage, &def(DRAW_JOINTS));
    let lowest = lines.iter().map(|line| line.end.y).min_by(f32::total_cmp).unwrap();
    assert!(lowest.abs() < 0.01, "{lowest}");
    // Each wheel has two rims, two spokes and a strut.
    assert!((2.3..2.5).contains(&(length(&lines) / (4.0 * 2.0 * PI * WheelDef::default().radius))));
}

#[test]
fn bounds_centres_and_limits_are_where_they_belong() {
    let mut stage = Stage::new();
    let door = stage.add_body(&cube().at([0, 5, 0]).body);
    stage.attach(door, cuboid([1, 2, 3]).at([0, 0, 4]));
    let hinge = stage.hinge(WORLD, door, [0, 5, 0], Vec3::X);
    stage.limit_hinge(hinge, -0.25, 1.0);

    assert!((length(&lines(&stage, &def(DRAW_BOUNDS))) - 24.0).abs() < 1e-3);
    let axes = lines(&stage, &def(DRAW_CENTERS));
    assert!(axes.len() == 3 && axes.iter().all(|line| (line.start - vec3(0.0, 5.0, 4.0)).length() < 1e-5));

    let joint = lines(&stage, &def(DRAW_JOINTS));
    let on_arc = joint.iter().map(|line| line.end - Vec3::Y * 5.0).filter(|end| (end.length() - 0.375).abs() < 1e-4);
    let angles: Vec<f32> = on_arc.map(|end| libm::atan2f(end.z, end.y)).collect();
    assert!((angles[0] + 0.25).abs() < 1e-4 && (angles[angles.len() - 1] - 1.0).abs() < 1e-4, "{angles:?}");
}

#[test]
fn a_cone_is_drawn_where_its_limit_stops_the_body() {
    let mut stage = Stage::new();
    let body = stage.add(sphere(0.1));
    let joint = stage.join(JOINT_SWING_TWIST, WORLD, body, Vec3::ZERO, Vec3::X);
    stage.world.set_joint_limit(joint, AXIS_ANGULAR_Y, -0.2, 0.6).unwrap();
    stage.world.set_joint_limit(joint, AXIS_ANGULAR_Z, -1.0, 0.4).unwrap();
    let def = def(DRAW_JOINTS);
    let ends = lines(&stage, &def).into_iter().map(|line| line.end / (2.0 * def.mark_size));
    let rim: Vec<_> = ends.filter(|end| (end.length() - 1.0).abs() < 1e-4).collect();
    // A turn about y takes x toward -z, and one about z takes it toward y.
    for (way, angle) in [(-Vec3::Z, 0.6), (Vec3::Z, 0.2), (Vec3::Y, 0.4), (-Vec3::Y, 1.0)] {
        assert!((worst(rim.iter().map(|end| end.dot(way).into())) - libm::sin(angle)).abs() < 1e-3);
    }
}
