//! What a world should hold, going only by the manual and the calls that it accepted.

use crate::call::Kind;
use dolmen::*;
use std::collections::{BTreeMap, BTreeSet};

/// The heights along each side of the terrain.
pub(crate) const TERRAIN: u32 = 5;

#[derive(Clone, Default)]
pub(crate) struct Model {
    pub def: WorldDef,
    pub solver: u32,
    /// Those that were set since the solver was.
    pub params: BTreeMap<u32, f64>,
    pub materials: BTreeMap<u32, Option<MaterialDef>>,
    pub material_pairs: BTreeMap<[u32; 2], Option<MaterialPairDef>>,
    pub bodies: BTreeMap<Body, BodyModel>,
    pub colliders: BTreeMap<Collider, ColliderModel>,
    pub joints: BTreeMap<Joint, JointModel>,
    pub ignored: BTreeSet<[Collider; 2]>,
}

#[derive(Clone, Default)]
pub(crate) struct BodyModel {
    /// Its velocity is not kept up to date.
    pub def: BodyDef,
    pub mass: Option<Mass>,
    pub character: Option<(CharacterDef, CharacterInput)>,
    pub vehicle: Option<VehicleModel>,
    /// Of the ragdoll whose first body it is.
    pub bones: Vec<(Body, Joint)>,
}

#[derive(Clone, Default)]
pub(crate) struct VehicleModel {
    pub def: VehicleDef,
    pub input: VehicleInput,
    pub wheels: Vec<WheelDef>,
}

#[derive(Clone, Default)]
pub(crate) struct ColliderModel {
    pub body: Body,
    pub def: ColliderDef,
    pub form: Form,
    /// Whether it is a character's own, whose shape, scale and frame change as that crouches.
    pub is_capsule: bool,
}

#[derive(Clone, Default, PartialEq)]
pub(crate) enum Form {
    #[default]
    Solid,
    Mesh,
    Plane,
    Terrain(Vec<f32>),
}

impl Form {
    pub fn can_be_dynamic(&self) -> bool {
        matches!(self, Form::Solid | Form::Mesh)
    }
}

#[derive(Clone)]
pub(crate) struct JointModel {
    pub def: JointDef,
    pub axes: [AxisDef; 7],
    pub target_rotation: Option<Quat>,
}

impl JointModel {
    /// A new joint, or one of a new kind. The limits and springs that it starts with depend on poses and masses.
    pub fn new(joint: Joint, mut def: JointDef, world: &World) -> Self {
        if def.kind == JOINT_DRAG {
            def.anchor_a = world.joint_drag(joint).unwrap().0;
        }
        let axes = std::array::from_fn(|axis| world.joint_axis(joint, axis as u32).unwrap());
        JointModel { def, axes, target_rotation: None }
    }

    pub fn free_axes(&self) -> Vec<u32> {
        let turns = [AXIS_ANGULAR_X, AXIS_ANGULAR_Y, AXIS_ANGULAR_Z];
        let mut free = match self.def.kind {
            JOINT_DRAG => return [&[AXIS_X][..], &turns].concat(),
            JOINT_PATH => [&[AXIS_X][..], &turns].concat(),
            JOINT_FIXED => vec![],
            JOINT_BALL | JOINT_SWING_TWIST => turns.to_vec(),
            JOINT_HINGE => vec![AXIS_ANGULAR_X],
            JOINT_SLIDER => vec![AXIS_X],
            JOINT_CYLINDRICAL => vec![AXIS_X, AXIS_ANGULAR_X],
            JOINT_WHEEL => vec![AXIS_Y, AXIS_ANGULAR_X, AXIS_ANGULAR_Y],
            JOINT_SIX_AXIS => (0..6).filter(|axis| self.def.locked_axes >> axis & 1 == 0).collect(),
            _ => (0..6).collect(),
        };
        free.extend(free.iter().any(|axis| !turns.contains(axis)).then_some(AXIS_DISTANCE));
        free
    }
}

pub(crate) fn in_order<T: Ord>(mut pair: [T; 2]) -> [T; 2] {
    pair.sort();
    pair
}

fn set_of<T: Ord>(items: impl IntoIterator<Item = T>) -> BTreeSet<T> {
    items.into_iter().collect()
}

impl Model {
    pub fn ids(&self, kind: Kind) -> Vec<u64> {
        match kind {
            Kind::Body => self.bodies.keys().map(|body| body.id).collect(),
            Kind::Collider => self.colliders.keys().map(|collider| collider.id).collect(),
            Kind::Joint => self.joints.keys().map(|joint| joint.id).collect(),
        }
    }

    pub fn has(&self, kind: Kind, id: u64) -> bool {
        self.ids(kind).contains(&id)
    }

    pub fn body(&mut self, body: Body) -> &mut BodyModel {
        self.bodies.get_mut(&body).unwrap()
    }

    pub fn collider(&mut self, collider: Collider) -> &mut ColliderModel {
        self.colliders.get_mut(&collider).unwrap()
    }

    pub fn joint(&mut self, joint: Joint) -> &mut JointModel {
        self.joints.get_mut(&joint).unwrap()
    }

    pub fn vehicle(&mut self, body: Body) -> &mut VehicleModel {
        self.body(body).vehicle.as_mut().unwrap()
    }

    pub fn is_dynamic(&self, body: Body) -> bool {
        self.bodies[&body].def.kind == BODY_DYNAMIC
    }

    pub fn has_ground(&self, body: Body) -> bool {
        self.colliders.values().any(|collider| collider.body == body && !collider.form.can_be_dynamic())
    }

    /// The colliders that queries see.
    pub fn present(&self) -> impl Iterator<Item = (Collider, &ColliderModel)> {
        let is_present = |own: &ColliderModel| own.def.is_enabled == 1 && self.bodies[&own.body].def.is_enabled == 1;
        self.colliders.iter().map(|(&collider, own)| (collider, own)).filter(move |(_, own)| is_present(own))
    }

    /// Drops what belonged to something that was removed.
    pub fn drop_orphans(&mut self) {
        let is_live = |body: &Body| body.id == 0 || self.bodies.contains_key(body);
        self.colliders.retain(|_, collider| is_live(&collider.body));
        self.joints.retain(|_, joint| is_live(&joint.def.body_a) && is_live(&joint.def.body_b));
        self.ignored.retain(|pair| pair.iter().all(|collider| self.colliders.contains_key(collider)));
    }

    /// Takes in what a step says that it did. Anything that it did not report must be as it was.
    pub fn follow_step(&mut self, world: &World) {
        for moved in world.moved_bodies() {
            let def = &mut self.body(moved.body).def;
            assert!(def.kind != BODY_STATIC && def.is_enabled == 1, "{moved:?} should have stayed");
            (def.pose, def.is_enabled) = (moved.pose, 1 - moved.has_failed);
        }
        world.broken_joints().iter().for_each(|&joint| self.joint(joint).def.is_enabled = 0);
        self.follow_muscles(world);
        for (_, input) in self.bodies.values_mut().filter_map(|body| body.character.as_mut()) {
            input.jump_speed = 0.0;
        }
    }

    pub fn assert_matches(&self, world: &World) {
        let mut def = world.def();
        (def.thread_count, def.max_simd_lanes) = (self.def.thread_count, self.def.max_simd_lanes);
        assert_eq!((def, world.solver()), (self.def, self.solver));
        for info in ParamInfo::list(self.solver).unwrap() {
            assert_eq!(world.param(info.param), Ok(*self.params.get(&info.param).unwrap_or(&info.default_value)));
        }
        self.materials.iter().for_each(|(&number, &def)| assert_eq!(world.material(number), Ok(def)));
        self.material_pairs.iter().for_each(|(&[a, b], &def)| assert_eq!(world.material_pair(b, a), Ok(def)));

        assert_eq!(set_of(world.bodies()), set_of(self.bodies.keys().copied()));
        assert_eq!(set_of(world.all_joints()), set_of(self.joints.keys().copied()));
        self.bodies.iter().for_each(|(&body, own)| self.assert_body_matches(world, body, own));
        self.colliders.iter().for_each(|(&collider, own)| self.assert_collider_matches(world, collider, own));
        for (&joint, own) in &self.joints {
            let mut def = world.joint_def(joint).unwrap();
            if def.kind != JOINT_SIX_AXIS {
                def.locked_axes = own.def.locked_axes;
            }
            assert_eq!((def, world.joint_target_rotation(joint)), (own.def, Ok(own.target_rotation)));
            (0..).zip(own.axes).for_each(|(axis, def)| assert_eq!(world.joint_axis(joint, axis), Ok(def)));
        }
    }

    fn assert_body_matches(&self, world: &World, body: Body, own: &BodyModel) {
        let mut def = world.body_def(body).unwrap();
        assert!(def.kind != BODY_STATIC || def.velocity == Velocity::default() && world.is_awake(body) == Ok(false));
        def.velocity = own.def.velocity;
        assert_eq!(def, own.def, "{body:?}");
        own.mass.inspect(|&mass| assert_eq!(world.mass(body), Ok(mass)));

        let colliders = self.colliders.iter().filter(|(_, own)| own.body == body).map(|(&collider, _)| collider);
        assert_eq!(set_of(world.colliders(body).unwrap()), set_of(colliders));
        let joints = self.joints.iter().filter(|(_, own)| [own.def.body_a, own.def.body_b].contains(&body));
        assert_eq!(set_of(world.joints(body).unwrap()), set_of(joints.map(|(&joint, _)| joint)));

        assert_eq!(world.character_def(body).ok().zip(world.character_input(body).ok()), own.character);
        assert_eq!(world.characters().any(|other| other == body), own.character.is_some());
        assert_eq!(world.vehicles().any(|other| other == body), own.vehicle.is_some());
        if let Some(VehicleModel { def, input, wheels }) = &own.vehicle {
            assert_eq!((world.vehicle_def(body), world.vehicle_input(body)), (Ok(*def), Ok(*input)));
            assert_eq!(&(0..).map_while(|wheel| world.wheel_def(body, wheel).ok()).collect::<Vec<_>>(), wheels);
        }
    }

    fn assert_collider_matches(&self, world: &World, collider: Collider, own: &ColliderModel) {
        let mut def = world.collider_def(collider).unwrap();
        if own.is_capsule {
            (def.frame, def.scale) = (own.def.frame, own.def.scale);
        }
        assert_eq!((def, world.collider_body(collider)), (own.def, Ok(own.body)));
        if let Form::Terrain(heights) = &own.form {
            assert_eq!(&world.collider_geometry(collider).unwrap().heights([0; 2], [TERRAIN; 2]).unwrap().0, heights);
        }
        for &other in self.colliders.keys().filter(|&&other| other > collider) {
            assert_eq!(world.is_pair_ignored(other, collider), Ok(self.ignored.contains(&[collider, other])));
        }
    }
}
