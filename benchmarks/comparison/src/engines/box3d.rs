use crate::engine::*;
use box3d_sys::*;
use dolmen_neutral_scenes::glam::{Quat, Vec3};
use dolmen_neutral_scenes::*;

/// Effort multiplies the 4 substeps. `TUNED` also multiplies the contact and joint spring
/// frequencies by the effort.
pub struct Box3d<const TUNED: bool> {
    world: b3WorldId,
    bodies: Vec<b3BodyId>,
    meshes: Vec<*mut b3MeshData>,
    last_hull: Option<(Vec<Vec3>, *mut b3HullData)>,
    effort: u32,
}

fn vector(v: Vec3) -> b3Vec3 {
    b3Vec3 { x: v.x, y: v.y, z: v.z }
}

fn back(v: b3Vec3) -> Vec3 {
    Vec3::new(v.x, v.y, v.z)
}

fn transform(p: Pose) -> b3Transform {
    b3Transform { p: vector(p.p), q: b3Quat { v: vector(p.q.xyz()), s: p.q.w } }
}

impl<const TUNED: bool> Box3d<TUNED> {
    fn attach(&self, base: &mut b3JointDef, joint: &Joint) {
        base.bodyIdA = self.bodies[joint.a];
        base.bodyIdB = self.bodies[joint.b];
        base.localFrameA = transform(joint.frame(self.pose(joint.a), Vec3::Z));
        base.localFrameB = transform(joint.frame(self.pose(joint.b), Vec3::Z));
        if TUNED {
            base.constraintHertz *= self.effort as f32;
        }
    }
}

impl<const TUNED: bool> Engine for Box3d<TUNED> {
    fn new(config: Config) -> Self {
        let mut def = unsafe { b3DefaultWorldDef() };
        def.gravity = vector(Vec3::new(0.0, -G, 0.0));
        def.enableSleep = config.sleep;
        def.workerCount = config.threads;
        if TUNED {
            def.contactHertz *= config.effort as f32;
        }
        let world = unsafe { b3CreateWorld(&def) };
        Self { world, bodies: Vec::new(), meshes: Vec::new(), last_hull: None, effort: config.effort }
    }

    fn add_body(&mut self, body: &Body) {
        let c = &body.collider;
        let vectors = |points: &[Vec3]| points.iter().map(|&p| vector(p)).collect::<Vec<_>>();
        unsafe {
            let mut def = b3DefaultBodyDef();
            def.type_ = match body.kind {
                Kind::Static => b3BodyType_b3_staticBody,
                Kind::Dynamic => b3BodyType_b3_dynamicBody,
                Kind::Kinematic => b3BodyType_b3_kinematicBody,
            };
            b3Transform { p: def.position, q: def.rotation } = transform(body.pose);
            def.linearVelocity = vector(body.velocity.linear);
            def.angularVelocity = vector(body.velocity.angular);
            def.isBullet = body.ccd;
            def.isAwake = !body.asleep;
            let id = b3CreateBody(self.world, &def);
            self.bodies.push(id);

            let mut def = b3DefaultShapeDef();
            def.density = c.density;
            def.baseMaterial.friction = c.friction;
            def.baseMaterial.restitution = c.restitution;
            // Masks, unlike group indices, let the broad phase skip whole subtrees.
            def.filter.categoryBits = 1 << c.group;
            def.filter.maskBits = if c.group == 0 { !0 } else { !(1 << c.group) };
            def.invokeContactCreation = false;
            match &c.shape {
                &Shape::Sphere { radius } => {
                    b3CreateSphereShape(id, &def, &b3Sphere { center: vector(Vec3::ZERO), radius });
                }
                Shape::Box { half } => {
                    let hull = b3MakeBoxHull(half.x, half.y, half.z);
                    b3CreateHullShape(id, &def, (&raw const hull).cast());
                }
                &Shape::Capsule { half_length, radius } => {
                    let end = Vec3::Y * half_length;
                    let capsule = b3Capsule { center1: vector(-end), center2: vector(end), radius };
                    b3CreateCapsuleShape(id, &def, &capsule);
                }
                Shape::Hull { points } => {
                    if let Some((_, old)) = self.last_hull.take_if(|last| last.0 != *points) {
                        b3DestroyHull(old);
                    }
                    let count = points.len() as i32;
                    let create = || (points.clone(), b3CreateHull(vectors(points).as_ptr(), count, count));
                    let hull = self.last_hull.get_or_insert_with(create).1;
                    assert!(!hull.is_null(), "hull");
                    b3CreateHullShape(id, &def, hull);
                }
                Shape::Mesh { points, triangles } => {
                    let mut vertices = vectors(points);
                    let mut indices: Vec<i32> = triangles.iter().flatten().map(|&i| i as i32).collect();
                    let source = b3MeshDef {
                        vertices: vertices.as_mut_ptr(),
                        vertexCount: points.len() as i32,
                        indices: indices.as_mut_ptr(),
                        triangleCount: triangles.len() as i32,
                        identifyEdges: true,
                        ..Default::default()
                    };
                    let mesh = b3CreateMesh(&source, std::ptr::null_mut(), 0);
                    assert!(!mesh.is_null(), "mesh");
                    b3CreateMeshShape(id, &def, mesh, vector(Vec3::ONE));
                    self.meshes.push(mesh);
                }
            }
        }
    }

    fn remove_body(&mut self, body: usize) {
        unsafe { b3DestroyBody(self.bodies[body]) }
    }

    fn add_joint(&mut self, joint: &Joint) {
        unsafe {
            match joint.kind {
                JointKind::Ball => {
                    let mut def = b3DefaultSphericalJointDef();
                    self.attach(&mut def.base, joint);
                    b3CreateSphericalJoint(self.world, &def);
                }
                JointKind::Hinge { limits } => {
                    let mut def = b3DefaultRevoluteJointDef();
                    self.attach(&mut def.base, joint);
                    def.enableLimit = limits.is_some();
                    [def.lowerAngle, def.upperAngle] = limits.unwrap_or_default();
                    b3CreateRevoluteJoint(self.world, &def);
                }
                JointKind::Fixed => {
                    let mut def = b3DefaultWeldJointDef();
                    self.attach(&mut def.base, joint);
                    b3CreateWeldJoint(self.world, &def);
                }
            }
        }
    }

    fn prepare(&mut self) {
        unsafe { b3World_RebuildStaticTree(self.world) }
    }

    fn step(&mut self, dt: f32) {
        unsafe { b3World_Step(self.world, dt, 4 * self.effort as i32) }
    }

    fn pose(&self, body: usize) -> Pose {
        let b3Transform { p, q } = unsafe { b3Body_GetTransform(self.bodies[body]) };
        Pose { p: back(p), q: Quat::from_xyzw(q.v.x, q.v.y, q.v.z, q.s) }
    }

    fn velocity(&self, body: usize) -> Velocity {
        let id = self.bodies[body];
        unsafe { Velocity { linear: back(b3Body_GetLinearVelocity(id)), angular: back(b3Body_GetAngularVelocity(id)) } }
    }

    fn drive(&mut self, body: usize, velocity: Velocity) {
        unsafe {
            b3Body_SetLinearVelocity(self.bodies[body], vector(velocity.linear));
            b3Body_SetAngularVelocity(self.bodies[body], vector(velocity.angular));
        }
    }

    fn cast_ray(&self, origin: Vec3, direction: Vec3, length: f32) -> Option<f32> {
        let (origin, reach) = (vector(origin), vector(direction * length));
        let result = unsafe { b3World_CastRayClosest(self.world, origin, reach, b3DefaultQueryFilter()) };
        result.hit.then_some(result.fraction * length)
    }

    fn profile(&self) -> Vec<(&'static str, f64)> {
        let p = unsafe { b3World_GetProfile(self.world) };
        // `solve` contains the last three.
        let stages = [
            ("pairs", p.pairs),
            ("collide", p.collide),
            ("solve", p.solve),
            ("constraints", p.constraints),
            ("transforms", p.transforms),
            ("refit", p.refit),
        ];
        stages.map(|(name, ms)| (name, f64::from(ms))).to_vec()
    }
}

impl<const TUNED: bool> Drop for Box3d<TUNED> {
    fn drop(&mut self) {
        unsafe {
            b3DestroyWorld(self.world);
            self.meshes.iter().for_each(|&mesh| b3DestroyMesh(mesh));
            self.last_hull.iter().for_each(|last| b3DestroyHull(last.1));
        }
    }
}
