//! The server's test of a body's motion.

use crate::class::{Class, Exclusions, Out};
use crate::log::Result;
use crate::physics::{MotionTest, Object, Physics, Touch};
use godot::builtin::{Rid, Transform3D, Vector3};
use godot::classes::native::{
    ObjectId, PhysicsServer3DExtensionMotionCollision as MotionCollision,
    PhysicsServer3DExtensionMotionResult as MotionResult,
};

pub fn add(class: &mut Class) {
    class.reads("body_test_motion", test_motion);
}

fn test_motion(
    all: &Physics,
    rid: Rid,
    (from, motion, margin, max_collisions): (Transform3D, Vector3, f32, i32),
    (casts_rays, reports_recovery, exclusions): (bool, bool, Exclusions),
    mut out: Out<MotionResult>,
) -> Result<bool> {
    let is_excluded = &|object: &Object| exclusions.has_in_motion(object.rid, object.instance);
    let outcome =
        all.test_motion(rid, &MotionTest { from, motion, margin, casts_rays, reports_recovery, is_excluded })?;
    if let Some(result) = out.get() {
        (result.travel, result.remainder, result.collision_count) = (outcome.travel, outcome.remainder, 0);
        [result.collision_safe_fraction, result.collision_unsafe_fraction] = outcome.shares;
        result.collision_depth = outcome.collisions.first().map_or(0.0, |deepest| deepest.depth);
        let wanted = outcome.collisions.iter().take(max_collisions.max(1) as usize);
        for (slot, collision) in result.collisions.iter_mut().zip(wanted) {
            let Touch { object, part, position, normal, .. } = collision.touch;
            *slot = MotionCollision {
                position,
                normal,
                collider_velocity: all.velocity_at(object, position)?,
                collider_angular_velocity: all.angular_velocity(object.rid)?,
                depth: collision.depth,
                local_shape: collision.own_part as i32,
                collider_id: ObjectId { id: object.instance },
                collider: object.rid,
                collider_shape: part as i32,
            };
            result.collision_count += 1;
        }
    }
    Ok(!outcome.collisions.is_empty())
}
