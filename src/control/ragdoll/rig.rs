//! Fits a capsule and a joint to each bone of a skeleton.

use crate::api::*;
use crate::collide::nearest_on_segments;
use crate::error::{Cause, Error, Result};
use crate::math::{Frame, Point, Pose, Quat, Real, Vec3};

/// What a kind of bone is like in a human.
struct Anatomy {
    /// As a share of the skeleton's height.
    radius: f32,
    /// The same, for a bone that has no child to end at.
    length: f32,
    /// In radians: the twist each way, how far it bends back and forth, and how far aside. A hinge has only the middle
    /// two.
    range: [f32; 4],
}

/// By `BONE_*` constant. The sizes are those of an adult's limbs, and the ranges a little under a supple one's.
const ANATOMY: [Anatomy; 9] = [
    Anatomy { radius: 0.04, length: 0.1, range: [0.4, 0.6, 0.6, 0.6] },
    Anatomy { radius: 0.072, length: 0.1, range: [0.35, 0.3, 0.55, 0.3] },
    Anatomy { radius: 0.056, length: 0.13, range: [1.0, 0.7, 0.7, 0.5] },
    Anatomy { radius: 0.028, length: 0.17, range: [1.2, 0.7, 1.9, 1.5] },
    Anatomy { radius: 0.023, length: 0.2, range: [0.0, 0.0, 2.4, 0.0] },
    Anatomy { radius: 0.02, length: 0.09, range: [1.0, 0.4, 0.4, 1.0] },
    Anatomy { radius: 0.044, length: 0.25, range: [0.6, 0.35, 1.9, 0.6] },
    Anatomy { radius: 0.032, length: 0.25, range: [0.0, 0.0, 2.4, 0.0] },
    Anatomy { radius: 0.024, length: 0.11, range: [0.3, 0.7, 0.35, 0.3] },
];
/// A human is this many times as tall as the distance between its farthest joints.
const HEIGHT_PER_SPAN: f32 = 1.15;
/// A hinge that is given bent by more radians than this shows its own plane and sense, as a hind leg's does.
const PLAINLY_BENT: f32 = 0.35;
/// Capsules that are given within this share of the thinner one's radius of each other count as touching.
const TOUCHING: f32 = 0.25;

/// One bone's capsule and joint.
pub(crate) struct Rigged {
    pub radius: f32,
    pub half_length: f32,
    /// Of the capsule, in the bone.
    pub frame: Frame,
    pub joint_kind: u32,
    /// In the world. Its x lies along a cone, or is a hinge's axis.
    pub joint_pose: Pose,
    /// By angular axis. A hinge has only the first.
    pub limits: [[f32; 2]; 3],
    /// In the world.
    core: [Point; 2],
}

impl Rigged {
    pub fn volume(&self) -> f32 {
        std::f32::consts::PI * self.radius * self.radius * (2.0 * self.half_length + 4.0 / 3.0 * self.radius)
    }

    pub fn touches(&self, other: &Self) -> bool {
        let (own, others) =
            nearest_on_segments([Point::zero(), self.core[1] - self.core[0]], other.core.map(|end| end - self.core[0]));
        ((own - others).length() as f32) < self.radius + other.radius + TOUCHING * self.radius.at_most(other.radius)
    }
}

/// The def and the bones have been checked.
pub(crate) fn rig(def: &RagdollDef, bones: &[BoneDef]) -> Result<Vec<Rigged>> {
    let between = |from: &BoneDef, to: &BoneDef| (to.pose.position - from.pose.position).to_f32();
    let spans =
        bones.iter().flat_map(|from| bones.iter().map(|to| between(from, to).length().at_least(to.tip.length())));
    let height = HEIGHT_PER_SPAN * spans.fold(0.0, f32::at_least);
    if height < 1e-3 {
        let message = format_args!("bones span {height} m; expected their poses or tips to span at least a millimetre");
        return Err(Error::new(Cause::BadGeometry, message));
    }
    let (mut directions, mut rigged) = (Vec::<Vec3>::new(), Vec::new());
    for (index, bone) in (0..).zip(bones) {
        let (anatomy, inherited) =
            (&ANATOMY[bone.kind as usize], directions.get(bone.parent as usize).copied().unwrap_or(def.up));
        let children = bones.iter().filter(|child| child.parent == index).map(|child| between(bone, child));
        let in_line = |child: &Vec3| child.normalized().dot(inherited);
        let child =
            children.filter(|child| child.length() > 1e-3 * height).max_by(|a, b| in_line(a).total_cmp(&in_line(b)));
        let given = Some(bone.pose.rotation.normalized().rotate(bone.tip)).filter(|tip| tip.length() > 1e-3 * height);
        let onward = if bone.kind == BONE_FOOT { def.forward } else { inherited };
        let tip = given.or(child).unwrap_or(onward * (anatomy.length * height));
        let (along, length) = (tip.normalized(), tip.length());
        directions.push(along);

        let radius = match (bone.radius, bone.kind) {
            (0.0, BONE_OTHER) => (0.25 * length).within(0.25 * anatomy.radius * height, 2.0 * anatomy.radius * height),
            (0.0, _) => anatomy.radius * height,
            (radius, _) => radius.at_least(MIN_SIZE),
        };
        // Neighbours overlap at their joint, so that no gap there catches an edge.
        let half_length = (0.5 * (length - radius)).at_least(0.0);
        let half_length = if half_length < 0.01 * radius { 0.0 } else { half_length };
        let (middle, rotation) = (bone.pose.position + (tip * 0.5).to_f64(), bone.pose.rotation.normalized());
        let (joint_kind, joint_rotation, limits) = joint(def, bone.kind, inherited, along);
        rigged.push(Rigged {
            radius,
            half_length,
            frame: Frame {
                position: rotation.unrotate(tip * 0.5),
                rotation: Quat::from_arc(Vec3::Y, rotation.unrotate(along)),
            },
            joint_kind,
            joint_pose: Pose { position: bone.pose.position, rotation: joint_rotation },
            limits,
            core: [-half_length, half_length].map(|end| middle + (along * end).to_f64()),
        });
    }
    Ok(rigged)
}

/// The kind, the rotation and the limits of the joint between bones that point these ways.
fn joint(def: &RagdollDef, kind: u32, parent: Vec3, along: Vec3) -> (u32, Quat, [[f32; 2]; 3]) {
    let [twist, back, forth, aside] = ANATOMY[kind as usize].range;
    let ahead = if kind == BONE_SHIN { -def.forward } else { def.forward };
    // A bone that points ahead bends up.
    let bend = if ahead.dot(along).abs() < 0.8 { ahead } else { def.up }.across(along).normalized();
    if aside > 0.0 {
        return (JOINT_SWING_TWIST, Quat::from_axes(along, bend), [[-twist, twist], [-aside, aside], [-back, forth]]);
    }
    let shown = parent.cross(along);
    let axis = if shown.length() > libm::sinf(PLAINLY_BENT) { shown.normalized() } else { along.cross(bend) };
    let bent = libm::atan2f(shown.dot(axis), parent.dot(along));
    (JOINT_HINGE, Quat::from_axes(axis, along), [[(-bent).negative_part(), (forth - bent).at_least(0.0)]; 3])
}
