//! The edits that can be made at once or recorded, each listed once.

use super::CommandBuffer;
use super::arguments::{Argument, HoldsIds, Made, Visit};
use crate::api::*;
use crate::error::Result;
use crate::geometry::{Geometry, Heights, Path};
use crate::math::{Point, Pose, Quat, Vec3};
use crate::persist::{Reader, Writer, damaged};
use crate::world::World;
use crate::world::body_states::BodyMotion;

/// No other crate can implement `Edit`, so it can gain methods.
mod sealed {
    pub trait Sealed {}
    impl Sealed for super::World {}
    impl Sealed for super::CommandBuffer {}
}

/// A row is a signature, the checks that need no world, and the call on a world.
macro_rules! edits {
    (|$world:ident| $(fn $name:ident($($argument:ident: $type:ty),*) -> $made:ty {
        $(check $check:expr;)*
        apply $apply:expr;
    })*) => {
        /// The edits that a [`World`] makes at once, and a [`CommandBuffer`] records for later.
        #[allow(clippy::extra_unused_lifetimes, reason = "every row gets the lifetime that some of them need")]
        pub trait Edit: sealed::Sealed {
            $(
                #[doc = concat!("See [`World::", stringify!($name), "`].")]
                fn $name<'a>(&mut self, $($argument: $type),*) -> Result<$made>;
            )*

            /// See [`World::set_poses`]. A buffer records an edit for each body.
            fn set_poses(&mut self, bodies: &[Body], pose_at: &dyn Fn(usize) -> Pose) -> Result<()>;
        }

        impl Edit for World {
            $(
                #[inline]
                fn $name<'a>(&mut self, $($argument: $type),*) -> Result<$made> {
                    let apply = |$world: &mut World| -> Result<$made> { $apply };
                    let made = apply(self).map_err(|error| self.with_name(error$(.about($argument.subject_id()))*))?;
                    if let Some(recorder) = &mut self.recorder {
                        recorder.note(&Command::$name { $($argument: $argument.keep()),* });
                    }
                    Ok(made)
                }
            )*

            #[inline]
            fn set_poses(&mut self, bodies: &[Body], pose_at: &dyn Fn(usize) -> Pose) -> Result<()> {
                World::set_poses(self, bodies, (0..bodies.len()).map(pose_at))?;
                if let Some(recorder) = &mut self.recorder {
                    let each = bodies.iter().enumerate();
                    each.for_each(|(index, &body)| recorder.note(&Command::set_pose { body, pose: pose_at(index) }));
                }
                Ok(())
            }
        }

        impl Edit for CommandBuffer {
            $(
                fn $name<'a>(&mut self, $($argument: $type),*) -> Result<$made> {
                    $($check?;)*
                    self.record(Command::$name { $($argument: $argument.keep()),* })
                }
            )*

            fn set_poses(&mut self, bodies: &[Body], pose_at: &dyn Fn(usize) -> Pose) -> Result<()> {
                check::each("bodies", bodies, |body| self.check_id("body", Body::KIND, body.id))?;
                check::each("poses", 0..bodies.len(), |index| check::pose("pose", &pose_at(index)))?;
                bodies.iter().enumerate().try_for_each(|(index, &body)| self.set_pose(body, &pose_at(index)))
            }
        }

        /// It borrows nothing. The lifetime only lets the rows' types be named.
        #[allow(non_camel_case_types)]
        pub(in crate::world) enum Command<'a> {
            $($name { $($argument: <$type as Argument<'a>>::Kept),* }),*
        }

        /// A recording numbers the edits by their order here.
        #[allow(non_camel_case_types)]
        enum Number {
            $($name),*
        }

        impl Command<'_> {
            #[cold]
            pub fn write(&self, writer: &mut Writer) {
                match self {
                    $(Command::$name { $($argument),* } => {
                        writer.one(&(Number::$name as u8));
                        $(writer.one($argument);)*
                    })*
                }
            }

            #[cold]
            pub fn read(reader: &mut Reader) -> Result<Self> {
                match reader.one::<u8>()? {
                    $(number if number == Number::$name as u8 => Ok(Command::$name { $($argument: reader.one()?),* }),)*
                    number => Err(damaged(format_args!("a call is of kind {number}, which there is not"))),
                }
            }

            /// Its name, and the kind of handle that it makes or 0.
            pub fn describe(&self) -> (&'static str, u32) {
                match self {
                    $(Command::$name { .. } => (stringify!($name), <$made as Made>::MAKES)),*
                }
            }

            pub fn visit_ids(&mut self, visit: Visit) -> Result<()> {
                match self {
                    $(Command::$name { $($argument),* } => { $($argument.visit_ids(stringify!($argument), visit)?;)* })*
                }
                Ok(())
            }

            /// Returns the id of what it made, or 0.
            pub fn apply(&self, world: &mut World) -> Result<u64> {
                match self {
                    $(Command::$name { $($argument),* } => {
                        Edit::$name(world, $(Argument::lend($argument)),*).map(Made::made_id)
                    })*
                }
            }
        }
    };
}

edits! { |world|
    fn set_def(def: &'a WorldDef) -> () {
        check def.checked();
        apply world.set_def(&def.over(|| Ok(world.def()))?);
    }
    fn set_solver(solver: u32) -> () {
        check Params::defaults(solver);
        apply world.set_solver(solver);
    }
    fn set_param(param: u32, value: f64) -> () {
        check Params::defaults(SOLVER_AUTO)?.set(param, value);
        apply world.set_param(param, value);
    }
    fn set_material(number: u32, def: Option<&'a MaterialDef>) -> () {
        check material_number("number", number);
        check def.map(MaterialDef::checked).transpose();
        apply {
            let def = def.map(|def| def.over(|| Ok(world.material(number)?.unwrap_or_default())));
            world.set_material(number, def.transpose()?.as_ref())
        };
    }
    fn set_material_pair(first: u32, second: u32, def: Option<&'a MaterialPairDef>) -> () {
        check material_number("first", first).and(material_number("second", second));
        check def.map(MaterialPairDef::checked).transpose();
        apply {
            let def = def.map(|def| def.over(|| Ok(world.material_pair(first, second)?.unwrap_or_default())));
            world.set_material_pair(first, second, def.transpose()?.as_ref())
        };
    }
    fn set_fluid(def: Option<&'a FluidDef>) -> () {
        check def.map(FluidDef::checked).transpose();
        apply world.set_fluid(whole_fluid(def, Ok(world.fluid()))?.as_ref());
    }
    fn set_body_fluid(body: Body, def: Option<&'a FluidDef>) -> () {
        check def.map(FluidDef::checked).transpose();
        apply world.set_body_fluid(body, whole_fluid(def, world.body_fluid(body))?.as_ref());
    }
    fn set_collider_fluid(collider: Collider, def: Option<&'a FluidDef>) -> () {
        check def.map(FluidDef::checked).transpose();
        apply world.set_collider_fluid(collider, whole_fluid(def, world.collider_fluid(collider))?.as_ref());
    }
    fn apply_explosion(def: &'a ExplosionDef) -> () {
        check def.checked();
        apply world.apply_explosion(def);
    }

    fn add_body(def: &'a BodyDef) -> Body {
        check def.checked();
        apply world.add_body(def);
    }
    fn remove_body(body: Body) -> () {
        apply world.remove_body(body);
    }
    fn set_body_def(body: Body, def: &'a BodyDef) -> () {
        check def.checked();
        apply world.set_body_def(body, &def.over(|| world.body_def(body))?);
    }
    fn set_body_kind(body: Body, kind: u32) -> () {
        check body_kind("kind", kind);
        apply world.set_body_kind(body, kind);
    }
    fn set_body_enabled(body: Body, is_enabled: bool) -> () {
        apply world.set_body_enabled(body, is_enabled);
    }
    fn set_awake(body: Body, is_awake: bool) -> () {
        apply world.set_awake(body, is_awake);
    }
    fn set_pose(body: Body, pose: &'a Pose) -> () {
        check check::pose("pose", pose);
        apply world.set_pose(body, pose);
    }
    fn set_target_pose(body: Body, pose: &'a Pose) -> () {
        check check::pose("pose", pose);
        apply world.set_target_pose(body, pose);
    }
    fn set_velocity(body: Body, velocity: &'a Velocity) -> () {
        check velocity.checked("velocity");
        apply world.set_velocity(body, velocity);
    }
    fn set_linear_velocity(body: Body, linear: Vec3) -> () {
        check check::vector("linear", linear);
        apply world.set_linear_velocity(body, linear);
    }
    fn set_angular_velocity(body: Body, angular: Vec3) -> () {
        check check::vector("angular", angular);
        apply world.set_angular_velocity(body, angular);
    }
    fn set_body_states(bodies: &'a [Body], bytes: &'a [u8]) -> () {
        check BodyMotion::read_all(bytes);
        apply world.set_body_states(bodies, bytes);
    }
    fn set_body_name(body: Body, name: &'a Name) -> () {
        apply world.set_body_name(body, name);
    }
    fn set_total_mass(body: Body, kilograms: f32) -> () {
        check check::within("kilograms", kilograms, MIN_MASS, MAX_MASS);
        apply world.set_total_mass(body, kilograms);
    }
    fn set_mass(body: Body, mass: Option<&'a Mass>) -> () {
        check mass.map(Mass::checked).transpose();
        apply world.set_mass(body, mass);
    }
    fn apply_force(body: Body, force: Vec3, point: Option<Point>) -> () {
        check check::vector("force", force);
        check check::point("point", point.unwrap_or_default());
        apply world.apply_force(body, force, point);
    }
    fn apply_torque(body: Body, torque: Vec3) -> () {
        check check::vector("torque", torque);
        apply world.apply_torque(body, torque);
    }
    fn apply_steady_force(body: Body, force: Vec3, torque: Vec3) -> () {
        check check::vector("force", force);
        check check::vector("torque", torque);
        apply world.apply_steady_force(body, force, torque);
    }
    fn apply_impulse(body: Body, impulse: Vec3, point: Option<Point>) -> () {
        check check::vector("impulse", impulse);
        check check::point("point", point.unwrap_or_default());
        apply world.apply_impulse(body, impulse, point);
    }
    fn apply_angular_impulse(body: Body, impulse: Vec3) -> () {
        check check::vector("impulse", impulse);
        apply world.apply_angular_impulse(body, impulse);
    }

    fn add_collider(body: Body, geometry: &'a Geometry, def: &'a ColliderDef) -> Collider {
        check Geometry::check_scale(def.scale);
        check def.checked();
        apply world.add_collider(body, geometry, def);
    }
    fn remove_collider(collider: Collider) -> () {
        apply world.remove_collider(collider);
    }
    fn set_collider_def(collider: Collider, geometry: Option<&'a Geometry>, def: &'a ColliderDef) -> () {
        check Geometry::check_scale(def.scale);
        check def.checked();
        apply world.set_collider_def(collider, geometry, &def.over(|| world.collider_def(collider))?);
    }
    fn set_collider_enabled(collider: Collider, is_enabled: bool) -> () {
        apply world.set_collider_enabled(collider, is_enabled);
    }
    fn set_pair_ignored(first: Collider, second: Collider, is_ignored: bool) -> () {
        apply world.set_pair_ignored(first, second, is_ignored);
    }
    fn set_heights(collider: Collider, first: [u32; 2], patch: Heights<'a>) -> () {
        check patch.check_as_patch();
        apply world.set_heights(collider, first, &patch);
    }

    fn add_joint(def: &'a JointDef) -> Joint {
        check def.checked();
        apply world.add_joint(def);
    }
    fn add_joint_at(def: &'a JointDef, pose: &'a Pose, pose_b: Option<&'a Pose>) -> Joint {
        check def.checked().and(check::pose("pose", pose));
        check pose_b.map(|pose| check::pose("pose_b", pose)).transpose();
        apply world.add_joint_at(def, pose, pose_b);
    }
    fn remove_joint(joint: Joint) -> () {
        apply world.remove_joint(joint);
    }
    fn set_joint_def(joint: Joint, def: &'a JointDef) -> () {
        check def.checked();
        apply world.set_joint_def(joint, &def.over(|| world.joint_def(joint))?);
    }
    fn set_joint_enabled(joint: Joint, is_enabled: bool) -> () {
        apply world.set_joint_enabled(joint, is_enabled);
    }
    fn set_joint_axis(joint: Joint, axis: u32, def: &'a AxisDef) -> () {
        check axis_number(axis);
        check def.checked();
        apply world.set_joint_axis(joint, axis, &def.over(|| world.joint_axis(joint, axis))?);
    }
    fn set_joint_limit(joint: Joint, axis: u32, lower: f32, upper: f32) -> () {
        check axis_number(axis).and(check_limit(lower, upper));
        apply world.set_joint_limit(joint, axis, lower, upper);
    }
    fn clear_joint_limit(joint: Joint, axis: u32) -> () {
        check axis_number(axis);
        apply world.clear_joint_limit(joint, axis);
    }
    fn set_joint_motor(joint: Joint, axis: u32, speed: f32, max_force: f32) -> () {
        check axis_number(axis).and(check_motor(speed, max_force));
        apply world.set_joint_motor(joint, axis, speed, max_force);
    }
    fn set_joint_target_rotation(joint: Joint, rotation: Option<Quat>) -> () {
        check check::rotation("rotation", rotation.unwrap_or(Quat::IDENTITY));
        apply world.set_joint_target_rotation(joint, rotation);
    }
    fn set_joint_drag(joint: Joint, target: Point, max_force: f32) -> () {
        check check::point("target", target).and(check::not_negative("max_force", max_force));
        apply world.set_joint_drag(joint, target, max_force);
    }
    fn set_joint_path(joint: Joint, points: &'a [PathPoint], is_closed: bool) -> () {
        check Path::new(points, is_closed);
        apply world.set_joint_path(joint, points, is_closed);
    }

    fn add_ragdoll(def: &'a RagdollDef, bones: &'a [BoneDef]) -> Body {
        check def.checked().and(BoneDef::check_all(bones));
        apply world.add_ragdoll(def, bones);
    }
    fn remove_ragdoll(ragdoll: Body) -> () {
        apply world.remove_ragdoll(ragdoll);
    }
    fn set_ragdoll_drive(ragdoll: Body, bone: u32, drive: &'a RagdollDrive) -> () {
        check drive.checked();
        apply world.set_ragdoll_drive(ragdoll, bone, &drive.over(|| world.ragdoll_drive(ragdoll, bone))?);
    }
    fn set_ragdoll_targets(ragdoll: Body, poses: &'a [Pose]) -> () {
        check check::each("poses", poses, |pose| check::pose("pose", pose));
        apply world.set_ragdoll_targets(ragdoll, poses);
    }

    fn add_character(def: &'a CharacterDef, pose: &'a Pose) -> Body {
        check def.checked().and(check::pose("pose", pose));
        apply world.add_character(def, pose);
    }
    fn set_character_def(character: Body, def: &'a CharacterDef) -> () {
        check def.checked();
        apply world.set_character_def(character, &def.over(|| world.character_def(character))?);
    }
    fn set_character_input(character: Body, input: &'a CharacterInput) -> () {
        check input.checked();
        apply world.set_character_input(character, &input.over(|| world.character_input(character))?);
    }
    fn move_character(character: Body, dt: f32) -> () {
        check check::within("dt", dt, 0.0, MAX_STEP);
        apply world.move_character(character, dt);
    }

    fn set_vehicle(body: Body, def: &'a VehicleDef) -> () {
        check def.checked();
        apply world.set_vehicle(body, &def.over(|| Ok(world.vehicle_def(body).unwrap_or_default()))?);
    }
    fn remove_vehicle(body: Body) -> () {
        apply world.remove_vehicle(body);
    }
    fn add_wheel(body: Body, def: &'a WheelDef) -> u32 {
        check def.checked();
        apply world.add_wheel(body, def);
    }
    fn set_wheel_def(body: Body, wheel: u32, def: &'a WheelDef) -> () {
        check def.checked();
        apply world.set_wheel_def(body, wheel, &def.over(|| world.wheel_def(body, wheel))?);
    }
    fn set_wheel_input(body: Body, wheel: u32, input: &'a WheelInput) -> () {
        check input.checked();
        apply world.set_wheel_input(body, wheel, &input.over(|| world.wheel_input(body, wheel))?);
    }
    fn set_vehicle_input(body: Body, input: &'a VehicleInput) -> () {
        check input.checked(VEHICLE_MAX_GEARS);
        apply world.set_vehicle_input(body, &input.over(|| world.vehicle_input(body))?);
    }
}

fn whole_fluid(def: Option<&FluidDef>, old: Result<Option<FluidDef>>) -> Result<Option<FluidDef>> {
    def.map(|def| def.over(|| Ok(old?.unwrap_or_default()))).transpose()
}
