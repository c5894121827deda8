use crate::engine::{Config, Engine};
use dolmen_neutral_scenes::glam::{Quat, Vec3};
use dolmen_neutral_scenes::{self as e, JointKind, Kind, Shape};
use rapier3d::prelude::*;

/// Effort multiplies the 4 solver substeps. `TUNED` also warm-starts joints and multiplies
/// the contact spring frequencies by the effort.
pub struct Rapier<const TUNED: bool> {
    world: PhysicsWorld,
    bodies: Vec<RigidBodyHandle>,
    last_shape: Option<(Shape, SharedShape)>,
    sleep: bool,
}

fn vector(v: Vec3) -> Vector {
    Vector::from_array(v.to_array())
}

fn pose(p: e::Pose) -> Pose {
    Pose::from_parts(vector(p.p), Rotation::from_array(p.q.to_array()))
}

fn shape(shape: &Shape) -> SharedShape {
    let vectors = |points: &[Vec3]| points.iter().map(|&p| vector(p)).collect::<Vec<_>>();
    match shape {
        Shape::Sphere { radius } => SharedShape::ball(*radius),
        Shape::Box { half } => SharedShape::cuboid(half.x, half.y, half.z),
        Shape::Capsule { half_length, radius } => SharedShape::capsule_y(*half_length, *radius),
        Shape::Hull { points } => SharedShape::convex_hull(&vectors(points)).expect("hull"),
        Shape::Mesh { points, triangles } => {
            let flags = TriMeshFlags::FIX_INTERNAL_EDGES;
            SharedShape::trimesh_with_flags(vectors(points), triangles.clone(), flags).expect("mesh")
        }
    }
}

impl<const TUNED: bool> Engine for Rapier<TUNED> {
    fn new(config: Config) -> Self {
        // The caller joins the pool, so a step costs no hand-over between threads. Only the
        // first call in a process takes effect, and a process has one thread count.
        let pool = rayon::ThreadPoolBuilder::new().num_threads(config.threads as usize);
        let _ = pool.use_current_thread().build_global();
        assert_eq!(rayon::current_num_threads(), config.threads as usize);

        let mut world = PhysicsWorld::new();
        world.gravity = Vector::new(0.0, -e::G, 0.0);
        if !config.profile {
            world.physics_pipeline.counters.disable();
        }
        let parameters = &mut world.integration_parameters;
        parameters.num_solver_iterations *= config.effort as usize;
        if TUNED {
            parameters.warmstart_joints = true;
            parameters.contact_softness.natural_frequency *= config.effort as f32;
            parameters.static_contact_softness.natural_frequency *= config.effort as f32;
        }
        Self { world, bodies: Vec::new(), last_shape: None, sleep: config.sleep }
    }

    fn add_body(&mut self, body: &e::Body) {
        let builder = match body.kind {
            Kind::Static => RigidBodyBuilder::fixed(),
            Kind::Dynamic => RigidBodyBuilder::dynamic(),
            Kind::Kinematic => RigidBodyBuilder::kinematic_velocity_based(),
        }
        .pose(pose(body.pose))
        .linvel(vector(body.velocity.linear))
        .angvel(vector(body.velocity.angular))
        .can_sleep(self.sleep)
        .sleeping(body.asleep)
        .ccd_enabled(body.ccd);

        let c = &body.collider;
        self.last_shape.take_if(|last| last.0 != c.shape);
        let shared = &self.last_shape.get_or_insert_with(|| (c.shape.clone(), shape(&c.shape))).1;
        let member = Group::from_bits_retain(1 << c.group);
        let filter = if c.group == 0 { Group::ALL } else { !member };
        let collider = ColliderBuilder::new(shared.clone())
            .density(c.density)
            .friction(c.friction)
            .restitution(c.restitution)
            .collision_groups(InteractionGroups::new(member, filter, InteractionTestMode::And));
        self.bodies.push(self.world.insert(builder, collider).0);
    }

    fn remove_body(&mut self, body: usize) {
        self.world.remove_body(self.bodies[body]);
    }

    fn add_joint(&mut self, joint: &e::Joint) {
        let mut builder = GenericJointBuilder::new(match joint.kind {
            JointKind::Ball => JointAxesMask::LOCKED_SPHERICAL_AXES,
            JointKind::Hinge { .. } => JointAxesMask::LOCKED_REVOLUTE_AXES,
            JointKind::Fixed => JointAxesMask::LOCKED_FIXED_AXES,
        })
        .local_frame1(pose(joint.frame(self.pose(joint.a), Vec3::X)))
        .local_frame2(pose(joint.frame(self.pose(joint.b), Vec3::X)));
        if let JointKind::Hinge { limits: Some(limits) } = joint.kind {
            builder = builder.limits(JointAxis::AngX, limits);
        }
        self.world.insert_impulse_joint(self.bodies[joint.a], self.bodies[joint.b], builder);
    }

    fn step(&mut self, dt: f32) {
        self.world.integration_parameters.dt = dt;
        self.world.step();
    }

    fn pose(&self, body: usize) -> e::Pose {
        let p = self.world.bodies[self.bodies[body]].position();
        e::Pose { p: p.translation.to_array().into(), q: Quat::from_array(p.rotation.to_array()) }
    }

    fn velocity(&self, body: usize) -> e::Velocity {
        let b = &self.world.bodies[self.bodies[body]];
        e::Velocity { linear: b.linvel().to_array().into(), angular: b.angvel().to_array().into() }
    }

    fn drive(&mut self, body: usize, velocity: e::Velocity) {
        let b = &mut self.world.bodies[self.bodies[body]];
        b.set_linvel(vector(velocity.linear), true);
        b.set_angvel(vector(velocity.angular), true);
    }

    fn cast_ray(&self, origin: Vec3, direction: Vec3, length: f32) -> Option<f32> {
        let ray = Ray::new(vector(origin), vector(direction));
        self.world.cast_ray(&ray, length, true, QueryFilter::default()).map(|hit| hit.1)
    }

    fn profile(&self) -> Vec<(&'static str, f64)> {
        let c = &self.world.physics_pipeline.counters;
        vec![
            ("broad", c.cd.broad_phase_time.time_ms() + c.cd.final_broad_phase_time.time_ms()),
            ("narrow", c.cd.narrow_phase_time.time_ms()),
            ("solver", c.stages.solver_time.time_ms()),
            ("islands", c.stages.island_construction_time.time_ms()),
            ("collect", c.stages.island_constraints_collection_time.time_ms()),
            ("update", c.stages.update_time.time_ms()),
            ("ccd", c.stages.ccd_time.time_ms()),
        ]
    }
}
