use crate::engine::*;
use dolmen_neutral_scenes::glam::{Quat, Vec3};
use dolmen_neutral_scenes::*;
use physx_sys::*;
use std::{
    cell::OnceCell,
    mem::zeroed,
    ptr::{null, null_mut},
};

/// The TGS solver, or PGS when `TGS` is false. Effort multiplies the 4 position iterations;
/// the 1 velocity iteration stays. The library itself is never released: a run is a short process.
pub struct PhysX<const TGS: bool> {
    physics: *mut PxPhysics,
    dispatcher: *mut PxDefaultCpuDispatcher,
    scene: *mut PxScene,
    bodies: Vec<(*mut PxRigidActor, Kind)>,
    kinematic: Vec<(usize, Velocity)>,
    materials: Vec<([f32; 2], *mut PxMaterial)>,
    last_shape: Option<((Collider, bool), *mut PxShape)>,
    config: Config,
}

thread_local! {
    /// PhysX allows one of these per process.
    static PHYSICS: OnceCell<*mut PxPhysics> = const { OnceCell::new() };
}

fn vector(v: Vec3) -> PxVec3 {
    PxVec3 { x: v.x, y: v.y, z: v.z }
}

fn back(v: PxVec3) -> Vec3 {
    Vec3::new(v.x, v.y, v.z)
}

fn transform(pose: Pose) -> PxTransform {
    let [x, y, z, w] = pose.q.to_array();
    PxTransform { q: PxQuat { x, y, z, w }, p: vector(pose.p) }
}

fn scale() -> PxTolerancesScale {
    unsafe { PxTolerancesScale_new(1.0, 10.0) }
}

fn lend<T>(target: &mut PxBoundedData, items: &[T]) {
    (target.data, target.count, target.stride) = (items.as_ptr().cast(), items.len() as u32, size_of::<T>() as u32);
}

/// Word 0 of the filter data is the collision group, word 1 the ccd flag.
unsafe extern "C" fn filter(info: *mut FilterShaderCallbackInfo) -> PxFilterFlags {
    let info = unsafe { &*info };
    let (a, b) = (&info.filterData0, &info.filterData1);
    if a.word0 != 0 && a.word0 == b.word0 {
        return PxFilterFlags::Kill;
    }
    let ccd = if a.word1 | b.word1 != 0 { PxPairFlags::DetectCcdContact } else { PxPairFlags::empty() };
    unsafe { *info.pairFlags = PxPairFlags::ContactDefault | ccd };
    PxFilterFlags::empty()
}

impl<const TGS: bool> PhysX<TGS> {
    fn material(&mut self, c: &Collider) -> *mut PxMaterial {
        let key = [c.friction, c.restitution];
        if let Some(known) = self.materials.iter().find(|known| known.0 == key) {
            return known.1;
        }
        let material = unsafe { PxPhysics_createMaterial_mut(self.physics, c.friction, c.friction, c.restitution) };
        self.materials.push((key, material));
        material
    }

    fn shape(&mut self, c: &Collider, ccd: bool) -> *mut PxShape {
        let material = self.material(c);
        let flags = PxShapeFlags::SimulationShape | PxShapeFlags::SceneQueryShape;
        unsafe {
            let create = |geometry| PxPhysics_createShape_mut(self.physics, geometry, material, false, flags);
            let cooking = PxCookingParams_new(&scale());
            let insertion = PxPhysics_getPhysicsInsertionCallback_mut(self.physics);
            let shape = match &c.shape {
                &Shape::Sphere { radius } => create(std::ptr::from_ref(&PxSphereGeometry_new(radius)).cast()),
                Shape::Box { half } => create(std::ptr::from_ref(&PxBoxGeometry_new(half.x, half.y, half.z)).cast()),
                &Shape::Capsule { half_length, radius } => {
                    let shape = create(std::ptr::from_ref(&PxCapsuleGeometry_new(radius, half_length)).cast());
                    let x_to_y = Pose { p: Vec3::ZERO, q: Quat::from_rotation_arc(Vec3::X, Vec3::Y) };
                    PxShape_setLocalPose_mut(shape, &transform(x_to_y));
                    shape
                }
                Shape::Hull { points } => {
                    let mut desc = PxConvexMeshDesc_new();
                    lend(&mut desc.points, points);
                    desc.flags = PxConvexFlags::ComputeConvex;
                    let hull = phys_PxCreateConvexMesh(&cooking, &desc, insertion, null_mut());
                    assert!(!hull.is_null(), "hull");
                    let geometry =
                        PxConvexMeshGeometry_new(hull, &PxMeshScale_new(), PxConvexMeshGeometryFlags::TightBounds);
                    create((&raw const geometry).cast())
                }
                Shape::Mesh { points, triangles } => {
                    let mut desc = PxTriangleMeshDesc_new();
                    lend(&mut desc.points, points);
                    lend(&mut desc.triangles, triangles);
                    let mesh = phys_PxCreateTriangleMesh(&cooking, &desc, insertion, null_mut());
                    assert!(!mesh.is_null(), "mesh");
                    let geometry = PxTriangleMeshGeometry_new(mesh, &PxMeshScale_new(), PxMeshGeometryFlags::empty());
                    create((&raw const geometry).cast())
                }
            };
            PxShape_setSimulationFilterData_mut(
                shape,
                &PxFilterData { word0: c.group, word1: ccd.into(), word2: 0, word3: 0 },
            );
            shape
        }
    }
}

impl<const TGS: bool> Engine for PhysX<TGS> {
    fn new(config: Config) -> Self {
        unsafe {
            let physics = PHYSICS.with(|cell| *cell.get_or_init(|| physx_create_physics(physx_create_foundation())));
            // With no workers the caller does the work; with any, the caller only waits.
            let workers = if config.threads == 1 { 0 } else { config.threads };
            let wait = PxDefaultCpuDispatcherWaitForWorkMode::WaitForWork;
            let dispatcher = phys_PxDefaultCpuDispatcherCreate(workers, null_mut(), wait, 0);
            let mut desc = PxSceneDesc_new(&scale());
            desc.gravity = vector(Vec3::new(0.0, -G, 0.0));
            desc.cpuDispatcher = dispatcher.cast();
            desc.solverType = if TGS { PxSolverType::Tgs } else { PxSolverType::Pgs };
            desc.flags.set(PxSceneFlags::EnableCcd, config.ccd);
            enable_custom_filter_shader(&mut desc, filter, 0);
            let scene = PxPhysics_createScene_mut(physics, &desc);
            assert!(!scene.is_null(), "scene");
            let (bodies, kinematic, materials) = Default::default();
            Self { physics, dispatcher, scene, bodies, kinematic, materials, last_shape: None, config }
        }
    }

    fn add_body(&mut self, body: &Body) {
        let key = (body.collider.clone(), body.ccd);
        if let Some((_, old)) = self.last_shape.take_if(|last| last.0 != key) {
            // From here on its bodies keep it alive.
            unsafe { PxShape_release_mut(old) };
        }
        let shape = match &self.last_shape {
            Some((_, shape)) => *shape,
            None => self.shape(&body.collider, body.ccd),
        };
        self.last_shape = Some((key, shape));
        unsafe {
            let actor: *mut PxRigidActor = match body.kind {
                Kind::Static => PxPhysics_createRigidStatic_mut(self.physics, &transform(body.pose)).cast(),
                _ => PxPhysics_createRigidDynamic_mut(self.physics, &transform(body.pose)).cast(),
            };
            PxRigidActor_attachShape_mut(actor, shape);
            if body.kind == Kind::Kinematic {
                PxRigidBody_setRigidBodyFlag_mut(actor.cast(), PxRigidBodyFlag::Kinematic, true);
                self.kinematic.push((self.bodies.len(), body.velocity));
            }
            if body.kind == Kind::Dynamic {
                PxRigidBodyExt_updateMassAndInertia_1(actor.cast(), body.collider.density, null(), false);
                PxRigidBody_setLinearDamping_mut(actor.cast(), 0.0);
                PxRigidBody_setAngularDamping_mut(actor.cast(), 0.0);
                PxRigidBody_setRigidBodyFlag_mut(actor.cast(), PxRigidBodyFlag::EnableCcd, body.ccd);
                PxRigidBody_setRigidBodyFlag_mut(
                    actor.cast(),
                    PxRigidBodyFlag::EnableGyroscopicForces,
                    body.gyroscopic,
                );
                PxRigidDynamic_setLinearVelocity_mut(actor.cast(), &vector(body.velocity.linear), true);
                PxRigidDynamic_setAngularVelocity_mut(actor.cast(), &vector(body.velocity.angular), true);
                PxRigidDynamic_setSolverIterationCounts_mut(actor.cast(), (4 * self.config.effort).min(255), 1);
                if !self.config.sleep {
                    PxRigidDynamic_setSleepThreshold_mut(actor.cast(), 0.0);
                }
            }
            PxScene_addActor_mut(self.scene, actor.cast(), null());
            if body.asleep {
                PxRigidDynamic_putToSleep_mut(actor.cast());
            }
            self.bodies.push((actor, body.kind));
        }
    }

    fn remove_body(&mut self, body: usize) {
        self.kinematic.retain(|driven| driven.0 != body);
        unsafe { PxActor_release_mut(std::mem::replace(&mut self.bodies[body].0, null_mut()).cast()) }
    }

    fn add_joint(&mut self, joint: &Joint) {
        let (a, b) = (self.bodies[joint.a].0, self.bodies[joint.b].0);
        let in_a = transform(joint.frame(self.pose(joint.a), Vec3::X));
        let in_b = transform(joint.frame(self.pose(joint.b), Vec3::X));
        unsafe {
            match joint.kind {
                JointKind::Ball => _ = phys_PxSphericalJointCreate(self.physics, a, &in_a, b, &in_b),
                JointKind::Fixed => _ = phys_PxFixedJointCreate(self.physics, a, &in_a, b, &in_b),
                JointKind::Hinge { limits } => {
                    let hinge = phys_PxRevoluteJointCreate(self.physics, a, &in_a, b, &in_b);
                    if let Some([lower, upper]) = limits {
                        PxRevoluteJoint_setLimit_mut(hinge, &PxJointAngularLimitPair_new(lower, upper, -1.0));
                        PxRevoluteJoint_setRevoluteJointFlag_mut(hinge, PxRevoluteJointFlag::LimitEnabled, true);
                    }
                }
            }
        }
    }

    fn step(&mut self, dt: f32) {
        unsafe {
            for &(body, v) in &self.kinematic {
                let Pose { p, q } = self.pose(body);
                let target = Pose { p: p + v.linear * dt, q: (Quat::from_scaled_axis(v.angular * dt) * q).normalize() };
                PxRigidDynamic_setKinematicTarget_mut(self.bodies[body].0.cast(), &transform(target));
            }
            PxScene_simulate_mut(self.scene, dt, null_mut(), null_mut(), 0, true);
            PxScene_fetchResults_mut(self.scene, true, null_mut());
        }
    }

    fn pose(&self, body: usize) -> Pose {
        let PxTransform { p, q } = unsafe { PxRigidActor_getGlobalPose(self.bodies[body].0) };
        Pose { p: back(p), q: Quat::from_xyzw(q.x, q.y, q.z, q.w) }
    }

    fn velocity(&self, body: usize) -> Velocity {
        match self.bodies[body] {
            (_, Kind::Static) => Velocity::default(),
            (actor, _) => unsafe {
                Velocity {
                    linear: back(PxRigidBody_getLinearVelocity(actor.cast())),
                    angular: back(PxRigidBody_getAngularVelocity(actor.cast())),
                }
            },
        }
    }

    fn drive(&mut self, body: usize, velocity: Velocity) {
        self.kinematic.iter_mut().find(|driven| driven.0 == body).expect("the body is kinematic").1 = velocity;
    }

    fn cast_ray(&self, origin: Vec3, direction: Vec3, length: f32) -> Option<f32> {
        unsafe {
            let mut hit: PxRaycastHit = zeroed();
            let (origin, direction, all) = (vector(origin), vector(direction), PxQueryFilterData_new());
            PxSceneQueryExt_raycastSingle(
                self.scene,
                &origin,
                &direction,
                length,
                PxHitFlags::empty(),
                &mut hit,
                &all,
                null_mut(),
                null(),
            )
            .then_some(hit.distance)
        }
    }
}

impl<const TGS: bool> Drop for PhysX<TGS> {
    fn drop(&mut self) {
        unsafe {
            PxScene_release_mut(self.scene);
            for &(actor, _) in self.bodies.iter().filter(|body| !body.0.is_null()) {
                PxActor_release_mut(actor.cast());
            }
            PxDefaultCpuDispatcher_release_mut(self.dispatcher);
        }
    }
}
