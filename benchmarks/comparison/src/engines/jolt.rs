use crate::engine::*;
use dolmen_neutral_scenes::glam::{Quat, Vec3};
use dolmen_neutral_scenes::*;
use oxijolt_sys::*;
use std::{mem::zeroed, ptr::null};

/// Effort multiplies the 10 velocity and 2 position iterations. `TUNED` instead takes
/// `effort` collision steps, and lowers the allowed overlap from 20 mm to 1 mm.
pub struct Jolt<const TUNED: bool> {
    system: *mut JPH_PhysicsSystem,
    jobs: *mut JPH_JobSystem,
    scratch: *mut JPH_TempAllocator,
    bodies: Vec<*mut JPH_Body>,
    last_shape: Option<(Collider, *mut JPH_Shape)>,
    config: Config,
}

/// An object layer is the collision group, plus this for a static body.
const STATIC: u32 = 16;
const LAYERS: u32 = 32;

fn vector(v: Vec3) -> JPH_Vec3 {
    JPH_Vec3 { x: v.x, y: v.y, z: v.z }
}

fn read(get: impl FnOnce(*mut JPH_Vec3)) -> Vec3 {
    let mut v = vector(Vec3::ZERO);
    get(&mut v);
    Vec3::new(v.x, v.y, v.z)
}

fn shape(c: &Collider) -> *mut JPH_Shape {
    let vectors = |points: &[Vec3]| points.iter().map(|&p| vector(p)).collect::<Vec<_>>();
    unsafe {
        let convex: *mut JPH_ConvexShape = match &c.shape {
            &Shape::Sphere { radius } => JPH_SphereShape_Create(radius).cast(),
            // The default rounding of 5 cm, scaled down for boxes thinner than 1 m.
            &Shape::Box { half } => JPH_BoxShape_Create(&vector(half), (0.1 * half.min_element()).min(0.05)).cast(),
            &Shape::Capsule { half_length, radius } => JPH_CapsuleShape_Create(half_length, radius).cast(),
            Shape::Hull { points } => {
                let source = JPH_ConvexHullShapeSettings_Create(vectors(points).as_ptr(), points.len() as u32, 0.05);
                let hull = JPH_ConvexHullShapeSettings_CreateShape(source);
                JPH_ShapeSettings_Destroy(source.cast());
                hull.cast()
            }
            Shape::Mesh { points, triangles } => {
                let indexed =
                    |&[i1, i2, i3]: &[u32; 3]| JPH_IndexedTriangle { i1, i2, i3, materialIndex: 0, userData: 0 };
                let faces: Vec<_> = triangles.iter().map(indexed).collect();
                let source = JPH_MeshShapeSettings_Create2(
                    vectors(points).as_ptr(),
                    points.len() as u32,
                    faces.as_ptr(),
                    faces.len() as u32,
                );
                let mesh = JPH_MeshShapeSettings_CreateShape(source);
                JPH_ShapeSettings_Destroy(source.cast());
                assert!(!mesh.is_null(), "mesh");
                return mesh.cast();
            }
        };
        assert!(!convex.is_null(), "convex shape");
        JPH_ConvexShape_SetDensity(convex, c.density);
        convex.cast()
    }
}

impl<const TUNED: bool> Engine for Jolt<TUNED> {
    fn new(config: Config) -> Self {
        unsafe {
            assert!(JPH_Init());
            let trees = JPH_BroadPhaseLayerInterfaceTable_Create(LAYERS, 2);
            let pairs = JPH_ObjectLayerPairFilterTable_Create(LAYERS);
            for a in 0..LAYERS {
                JPH_BroadPhaseLayerInterfaceTable_MapObjectToBroadPhaseLayer(trees, a, (a < STATIC).into());
                for b in (0..STATIC).filter(|&b| b == 0 || b != a % STATIC) {
                    JPH_ObjectLayerPairFilterTable_EnableCollision(pairs, a, b);
                }
            }
            // Jolt's buffers are fixed; `step` checks that they sufficed.
            let contacts = config.contacts;
            let system = JPH_PhysicsSystem_Create(&JPH_PhysicsSystemSettings {
                maxBodies: config.bodies,
                maxBodyPairs: 2 * contacts,
                maxContactConstraints: contacts,
                broadPhaseLayerInterface: trees,
                objectLayerPairFilter: pairs,
                objectVsBroadPhaseLayerFilter: JPH_ObjectVsBroadPhaseLayerFilterTable_Create(trees, 2, pairs, LAYERS),
                ..zeroed()
            });
            JPH_PhysicsSystem_SetGravity(system, &vector(Vec3::new(0.0, -G, 0.0)));

            let mut settings: JPH_PhysicsSettings = zeroed();
            JPH_PhysicsSystem_GetPhysicsSettings(system, &mut settings);
            settings.allowSleeping = config.sleep;
            if TUNED {
                settings.penetrationSlop = 0.001;
            } else {
                settings.numVelocitySteps *= config.effort;
                settings.numPositionSteps *= config.effort;
            }
            JPH_PhysicsSystem_SetPhysicsSettings(system, &mut settings);

            // The thread pool reads "0 workers" as "one per core".
            let jobs = match config.threads as i32 - 1 {
                0 => JPH_JobSystemSingleThreaded_Create(2048),
                workers => {
                    JPH_JobSystemThreadPool_Create(&JobSystemThreadPoolConfig { numThreads: workers, ..zeroed() })
                }
            };
            let scratch = JPH_TempAllocator_Create((256 << 20).max(2048 * contacts));
            Self { system, jobs, scratch, bodies: Vec::new(), last_shape: None, config }
        }
    }

    fn add_body(&mut self, body: &Body) {
        let c = &body.collider;
        let (motion, layer, activation) = match body.kind {
            Kind::Static => (JPH_MotionType_Static, c.group + STATIC, JPH_Activation_DontActivate),
            Kind::Dynamic if body.asleep => (JPH_MotionType_Dynamic, c.group, JPH_Activation_DontActivate),
            Kind::Dynamic => (JPH_MotionType_Dynamic, c.group, JPH_Activation_Activate),
            Kind::Kinematic => (JPH_MotionType_Kinematic, c.group, JPH_Activation_Activate),
        };
        unsafe {
            if let Some((_, old)) = self.last_shape.take_if(|last| last.0 != *c) {
                JPH_Shape_Destroy(old);
            }
            let shape = self.last_shape.get_or_insert_with(|| (c.clone(), shape(c))).1;
            let [x, y, z, w] = body.pose.q.to_array();
            let s =
                JPH_BodyCreationSettings_Create3(shape, &vector(body.pose.p), &JPH_Quat { x, y, z, w }, motion, layer);
            JPH_BodyCreationSettings_SetLinearVelocity(s, &vector(body.velocity.linear));
            JPH_BodyCreationSettings_SetAngularVelocity(s, &vector(body.velocity.angular));
            JPH_BodyCreationSettings_SetFriction(s, c.friction);
            JPH_BodyCreationSettings_SetRestitution(s, c.restitution);
            JPH_BodyCreationSettings_SetLinearDamping(s, 0.0);
            JPH_BodyCreationSettings_SetAngularDamping(s, 0.0);
            JPH_BodyCreationSettings_SetAllowSleeping(s, self.config.sleep);
            JPH_BodyCreationSettings_SetApplyGyroscopicForce(s, body.gyroscopic);
            if body.ccd {
                JPH_BodyCreationSettings_SetMotionQuality(s, JPH_MotionQuality_LinearCast);
            }
            let interface = JPH_PhysicsSystem_GetBodyInterfaceNoLock(self.system);
            let created = JPH_BodyInterface_CreateBody(interface, s);
            assert!(!created.is_null(), "body");
            JPH_BodyCreationSettings_Destroy(s);
            JPH_BodyInterface_AddBody(interface, JPH_Body_GetID(created), activation);
            self.bodies.push(created);
        }
    }

    fn remove_body(&mut self, body: usize) {
        unsafe {
            let interface = JPH_PhysicsSystem_GetBodyInterfaceNoLock(self.system);
            JPH_BodyInterface_RemoveAndDestroyBody(interface, JPH_Body_GetID(self.bodies[body]));
        }
    }

    fn add_joint(&mut self, joint: &Joint) {
        let (a, b) = (self.bodies[joint.a], self.bodies[joint.b]);
        let anchor = vector(joint.anchor);
        // All three kinds of settings default to world space.
        unsafe {
            let constraint: *mut JPH_Constraint = match joint.kind {
                JointKind::Ball => {
                    let mut s: JPH_PointConstraintSettings = zeroed();
                    JPH_PointConstraintSettings_Init(&mut s);
                    (s.point1, s.point2) = (anchor, anchor);
                    JPH_PointConstraint_Create(&s, a, b).cast()
                }
                JointKind::Hinge { limits } => {
                    let mut s: JPH_HingeConstraintSettings = zeroed();
                    JPH_HingeConstraintSettings_Init(&mut s);
                    let (axis, normal) = (vector(joint.axis), vector(joint.axis.any_orthonormal_vector()));
                    (s.point1, s.hingeAxis1, s.normalAxis1) = (anchor, axis, normal);
                    (s.point2, s.hingeAxis2, s.normalAxis2) = (anchor, axis, normal);
                    if let Some(limits) = limits {
                        [s.limitsMin, s.limitsMax] = limits;
                    }
                    JPH_HingeConstraint_Create(&s, a, b).cast()
                }
                JointKind::Fixed => {
                    let mut s: JPH_FixedConstraintSettings = zeroed();
                    JPH_FixedConstraintSettings_Init(&mut s);
                    (s.point1, s.point2) = (anchor, anchor);
                    JPH_FixedConstraint_Create(&s, a, b).cast()
                }
            };
            JPH_PhysicsSystem_AddConstraint(self.system, constraint);
            JPH_Constraint_Destroy(constraint);
        }
    }

    fn prepare(&mut self) {
        unsafe { JPH_PhysicsSystem_OptimizeBroadPhase(self.system) }
    }

    fn step(&mut self, dt: f32) {
        let steps = if TUNED { self.config.effort as i32 } else { 1 };
        let error = unsafe { JPH_PhysicsSystem_Update2(self.system, dt, steps, self.scratch, self.jobs) };
        assert_eq!(error, 0, "a Jolt buffer overflowed");
    }

    fn pose(&self, body: usize) -> Pose {
        let mut q = JPH_Quat { x: 0.0, y: 0.0, z: 0.0, w: 1.0 };
        unsafe { JPH_Body_GetRotation(self.bodies[body], &mut q) };
        Pose {
            p: read(|v| unsafe { JPH_Body_GetPosition(self.bodies[body], v) }),
            q: Quat::from_xyzw(q.x, q.y, q.z, q.w),
        }
    }

    fn velocity(&self, body: usize) -> Velocity {
        Velocity {
            linear: read(|v| unsafe { JPH_Body_GetLinearVelocity(self.bodies[body], v) }),
            angular: read(|v| unsafe { JPH_Body_GetAngularVelocity(self.bodies[body], v) }),
        }
    }

    fn drive(&mut self, body: usize, velocity: Velocity) {
        let (mut linear, mut angular) = (vector(velocity.linear), vector(velocity.angular));
        unsafe {
            let interface = JPH_PhysicsSystem_GetBodyInterfaceNoLock(self.system);
            let id = JPH_Body_GetID(self.bodies[body]);
            JPH_BodyInterface_SetLinearAndAngularVelocity(interface, id, &mut linear, &mut angular);
        }
    }

    fn cast_ray(&self, origin: Vec3, direction: Vec3, length: f32) -> Option<f32> {
        unsafe {
            let query = JPH_PhysicsSystem_GetNarrowPhaseQueryNoLock(self.system);
            let mut hit: JPH_RayCastResult = zeroed();
            JPH_NarrowPhaseQuery_CastRay(
                query,
                &vector(origin),
                &vector(direction * length),
                &mut hit,
                null(),
                null(),
                null(),
            )
            .then_some(hit.fraction * length)
        }
    }
}

impl<const TUNED: bool> Drop for Jolt<TUNED> {
    fn drop(&mut self) {
        unsafe {
            JPH_PhysicsSystem_Destroy(self.system);
            JPH_JobSystem_Destroy(self.jobs);
            JPH_TempAllocator_Destroy(self.scratch);
            if let Some((_, shape)) = self.last_shape.take() {
                JPH_Shape_Destroy(shape);
            }
        }
    }
}
