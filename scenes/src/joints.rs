//! Joints, given in world coordinates with the bodies as they stand.

use crate::{Stage, Xyz};
use dolmen::{AXIS_ANGULAR_X, Body, Frame, JOINT_BALL, JOINT_FIXED, JOINT_HINGE, Joint, JointDef, Pose, Quat, Vec3};

/// The world, as one side of a joint.
pub const WORLD: Body = Body { id: 0 };

impl Stage {
    /// Describes a joint of a `JOINT_*` kind, whose two frames both lie at `place`.
    #[track_caller]
    pub fn joint_def(&self, kind: u32, a: Body, b: Body, place: Pose) -> JointDef {
        let mut def = JointDef::default();
        (def.kind, def.body_a, def.body_b) = (kind, a, b);
        [def.frame_a, def.frame_b] = [self.pose(a), self.pose(b)].map(|pose| Frame {
            position: pose.to_local(place.position),
            rotation: (pose.rotation.inverse() * place.rotation).normalized(),
        });
        def
    }

    #[track_caller]
    pub fn add_joint(&mut self, def: &JointDef) -> Joint {
        let joint = self.world.add_joint(def).unwrap();
        self.joints.push(joint);
        joint
    }

    /// Adds a joint of a `JOINT_*` kind, whose x lies along `axis`.
    #[track_caller]
    pub fn join(&mut self, kind: u32, a: Body, b: Body, anchor: impl Xyz, axis: impl Xyz) -> Joint {
        let place = Pose { position: anchor.point(), rotation: Quat::from_arc(Vec3::X, axis.vector().normalized()) };
        self.add_joint(&self.joint_def(kind, a, b, place))
    }

    #[track_caller]
    pub fn ball(&mut self, a: Body, b: Body, anchor: impl Xyz) -> Joint {
        self.join(JOINT_BALL, a, b, anchor, Vec3::X)
    }

    #[track_caller]
    pub fn hinge(&mut self, a: Body, b: Body, anchor: impl Xyz, axis: impl Xyz) -> Joint {
        self.join(JOINT_HINGE, a, b, anchor, axis)
    }

    /// Adds a fixed joint.
    #[track_caller]
    pub fn weld(&mut self, a: Body, b: Body, anchor: impl Xyz) -> Joint {
        self.join(JOINT_FIXED, a, b, anchor, Vec3::X)
    }

    #[track_caller]
    pub fn limit_hinge(&mut self, hinge: Joint, lower: f32, upper: f32) {
        self.world.set_joint_limit(hinge, AXIS_ANGULAR_X, lower, upper).unwrap();
    }

    #[track_caller]
    pub fn drive_hinge(&mut self, hinge: Joint, speed: f32, max_torque: f32) {
        self.world.set_joint_motor(hinge, AXIS_ANGULAR_X, speed, max_torque).unwrap();
    }

    #[track_caller]
    pub fn hinge_angle(&self, hinge: Joint) -> f64 {
        self.world.joint_position(hinge, AXIS_ANGULAR_X).unwrap().into()
    }
}
