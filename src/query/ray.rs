//! Ray casts.

use super::{Touch, View};
use crate::api::Ray;
use crate::collide;
use crate::math::Vec3;

impl View<'_> {
    /// Visits each collider's first hit. `visit` gets the length so far and returns the new one; a negative one stops.
    #[inline]
    pub fn cast_ray(&self, ray: &Ray, mut visit: impl FnMut(Touch, f32) -> f32) {
        self.broad.cast(ray.origin, ray.direction, Vec3::ZERO, ray.length, self.mask, |collider, length| {
            if !self.sees(collider) {
                return length;
            }
            let (shape, pose) = (self.state.colliders[collider].shape(), self.state.collider_pose(collider));
            let (origin, direction) = (pose.to_local(ray.origin), pose.rotation.unrotate(ray.direction));
            let Some(hit) = collide::cast_ray(shape, origin, direction, length) else { return length };
            let (distance, normal) = (hit.distance, pose.rotation.rotate(hit.normal));
            let position = ray.origin + ray.direction.to_f64() * f64::from(distance);
            let label = hit.label;
            visit(Touch { collider, label, distance, position, normal, is_overlapping: false, merit: 0.0 }, length)
        });
    }
}
