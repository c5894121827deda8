//! Joints, given in world coordinates with the bodies as they stand.

use crate::{Stage, Xyz};
use dolmen::*;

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
        self.axis_position(hinge, AXIS_ANGULAR_X)
    }

    /// Adds a six-axis joint in the world's axes, with these `LOCK_*` bits.
    #[track_caller]
    pub fn six_axis(&mut self, a: Body, b: Body, anchor: impl Xyz, locks: u32) -> Joint {
        let mut def = self.joint_def(JOINT_SIX_AXIS, a, b, Pose { position: anchor.point(), ..Pose::default() });
        def.locked_axes = locks;
        self.add_joint(&def)
    }

    /// Adds a joint between a point of one body and another point of another.
    #[track_caller]
    pub fn connect(&mut self, kind: u32, (a, on_a): (Body, impl Xyz), (b, on_b): (Body, impl Xyz)) -> Joint {
        let mut def = self.joint_def(kind, a, b, Pose { position: on_a.point(), ..Pose::default() });
        def.frame_b.position = self.pose(b).to_local(on_b.point());
        self.add_joint(&def)
    }

    /// Adds a gear, or a rack and pinion, between the second frames of two other joints.
    #[track_caller]
    pub fn mesh(&mut self, kind: u32, first: Joint, second: Joint, ratio: f32) -> Joint {
        let [first, mut def] = [first, second].map(|joint| self.world.joint_def(joint).unwrap());
        (def.kind, def.body_a, def.frame_a, def.ratio) = (kind, first.body_b, first.frame_b, ratio);
        self.add_joint(&def)
    }

    /// Hangs two bodies by their origins from a rope over two points.
    #[track_caller]
    pub fn pulley(&mut self, bodies: [Body; 2], anchors: [impl Xyz; 2], ratio: f32) -> Joint {
        let mut def = JointDef::default();
        (def.kind, [def.body_a, def.body_b], def.ratio) = (JOINT_PULLEY, bodies, ratio);
        [def.anchor_a, def.anchor_b] = anchors.map(Xyz::point);
        self.add_joint(&def)
    }

    /// Changes any setting of a joint.
    #[track_caller]
    pub fn edit_joint(&mut self, joint: Joint, change: impl FnOnce(&mut JointDef)) {
        let mut def = self.world.joint_def(joint).unwrap();
        change(&mut def);
        self.world.set_joint_def(joint, &def).unwrap();
    }

    /// Changes the limit, drive or friction of an axis.
    #[track_caller]
    pub fn edit_axis(&mut self, joint: Joint, axis: u32, change: impl FnOnce(&mut AxisDef)) {
        let mut def = self.world.joint_axis(joint, axis).unwrap();
        change(&mut def);
        self.world.set_joint_axis(joint, axis, &def).unwrap();
    }

    #[track_caller]
    pub fn servo(&mut self, joint: Joint, axis: u32, position: f32, max_force: f32) {
        self.edit_axis(joint, axis, |def| {
            (def.drive, def.target_position, def.max_force) = (DRIVE_POSITION, position, max_force)
        });
    }

    #[track_caller]
    pub fn axis_position(&self, joint: Joint, axis: u32) -> f64 {
        self.world.joint_position(joint, axis).unwrap().into()
    }

    #[track_caller]
    pub fn axis_speed(&self, joint: Joint, axis: u32) -> f64 {
        self.world.joint_speed(joint, axis).unwrap().into()
    }

    #[track_caller]
    pub fn reaction(&self, joint: Joint) -> Reaction {
        self.world.joint_reaction(joint).unwrap()
    }
}
