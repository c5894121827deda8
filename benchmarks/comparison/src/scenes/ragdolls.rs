use super::prelude::*;

pub fn height(x: f32, z: f32) -> f32 {
    0.5 * (0.6 * x).sin() * (0.6 * z).cos()
}

pub fn terrain() -> Body {
    let (mut points, mut triangles) = (Vec::new(), Vec::new());
    for j in 0..=200 {
        for i in 0..=200 {
            let (x, z) = (0.5 * i as f32 - 50.0, 0.5 * j as f32 - 50.0);
            points.push(vec3(x, height(x, z), z));
            if i < 200 && j < 200 {
                let n = 201 * j + i;
                triangles.extend([[n, n + 201, n + 1], [n + 1, n + 201, n + 202]]);
            }
        }
    }
    Body::new(Shape::Mesh { points, triangles }, Vec3::ZERO).kind(Kind::Static)
}

pub fn add_ragdoll(scene: &mut Scene, frame: Pose, group: u32) {
    let limb = |scene: &mut Scene, from: Vec3, to: Vec3, radius| {
        let shape = Shape::Capsule { half_length: from.distance(to) / 2.0, radius };
        let q = frame.q * Quat::from_rotation_arc(Vec3::Y, (to - from).normalize());
        scene.add(Body::new(shape, frame.to_world(from.midpoint(to))).turned(q.normalize()).group(group))
    };
    let hinge = |scene: &mut Scene, a, b, anchor, axis: Vec3, limits| {
        scene.join(
            JointKind::Hinge { limits: Some(limits) },
            a,
            b,
            frame.to_world(anchor),
            (frame.q * axis).normalize(),
        );
    };
    let pelvis = limb(scene, vec3(-0.08, 0.0, 0.0), vec3(0.08, 0.0, 0.0), 0.12);
    let chest = limb(scene, vec3(0.0, 0.22, 0.0), vec3(0.0, 0.42, 0.0), 0.14);
    let head = limb(scene, vec3(0.0, 0.66, 0.0), vec3(0.0, 0.72, 0.0), 0.1);
    hinge(scene, pelvis, chest, vec3(0.0, 0.1, 0.0), Vec3::X, [-0.5, 0.5]);
    hinge(scene, chest, head, vec3(0.0, 0.56, 0.0), Vec3::X, [-0.6, 0.6]);
    for s in [-1.0, 1.0] {
        let arm = limb(scene, vec3(0.22 * s, 0.45, 0.0), vec3(0.44 * s, 0.45, 0.0), 0.05);
        let forearm = limb(scene, vec3(0.52 * s, 0.45, 0.0), vec3(0.76 * s, 0.45, 0.0), 0.045);
        let thigh = limb(scene, vec3(0.1 * s, -0.46, 0.0), vec3(0.1 * s, -0.16, 0.0), 0.075);
        let shin = limb(scene, vec3(0.1 * s, -0.9, 0.0), vec3(0.1 * s, -0.58, 0.0), 0.06);
        scene.ball(chest, arm, frame.to_world(vec3(0.18 * s, 0.45, 0.0)));
        hinge(scene, arm, forearm, vec3(0.48 * s, 0.45, 0.0), -s * Vec3::Y, [-0.1, 2.2]);
        scene.ball(pelvis, thigh, frame.to_world(vec3(0.1 * s, -0.09, 0.0)));
        hinge(scene, thigh, shin, vec3(0.1 * s, -0.52, 0.0), Vec3::X, [-0.1, 2.2]);
    }
}

pub fn ragdolls(run: &Run) {
    let mut scene = Scene::default();
    scene.add(terrain());
    let mut rng = Rng(3);
    for n in 0..300 {
        let (i, j, layer) = (n % 10, n / 10 % 10, n / 100);
        let p = vec3(4.0 * (i as f32 - 4.5), 2.0 + 2.2 * layer as f32, 4.0 * (j as f32 - 4.5));
        add_ragdoll(&mut scene, Pose { p, q: rng.rotation() }, 1 + layer + 3 * (i % 2) + 6 * (j % 2));
    }
    let limbs = 1..scene.bodies.len();
    let mut sim = run.start("-", scene);
    let mut gap = 0.0;
    for step in 1..=run.steps(300) {
        sim.step();
        if step % 10 == 0 {
            gap = worse(gap, sim.worst_gap());
        }
    }
    sim.report_speed();
    let above = limbs.clone().map(|body| sim.position(body)).filter(|p| p.y > height(p.x, p.z) - 0.02).count();
    sim.report("limbs_under_terrain", (limbs.len() - above) as f32);
    sim.report("worst_gap_mm", 1e3 * gap);
    sim.report("mean_speed_mm_s", 1e3 * sim.mean_speed(limbs));
}
