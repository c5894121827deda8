//! Ray casts.

use super::{Touch, View};
use crate::api::Ray;
use crate::collide::{self, ShapeHit};
use crate::geometry::Triangle;
use crate::math::{Pose, Vec3};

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
            collide::cast_ray(shape, origin, direction, length)
                .map_or(length, |hit| visit(touch(ray, collider, &pose, hit), length))
        });
    }

    /// The hit on each triangle and convex child. A ray through an edge meets the surface there once.
    pub fn cast_ray_through(&self, ray: &Ray) -> Vec<Touch> {
        let mut all = Vec::new();
        self.cast_ray(ray, |Touch { collider, .. }, length| {
            let (shape, pose, mut own) =
                (self.state.colliders[collider].shape(), self.state.collider_pose(collider), Vec::new());
            let (origin, direction) = (pose.to_local(ray.origin), pose.rotation.unrotate(ray.direction));
            collide::cast_ray_through(shape, origin, direction, length, &mut |hit| {
                own.push(touch(ray, collider, &pose, hit))
            });
            Touch::sort(&mut own);
            let rounding = Triangle::ROUNDING * origin.length();
            own.dedup_by(|later, first| {
                later.label.child == first.label.child
                    && later.distance - first.distance <= rounding + Triangle::ROUNDING * later.distance
            });
            all.append(&mut own);
            length
        });
        all
    }
}

#[inline]
fn touch(ray: &Ray, collider: u32, pose: &Pose, ShapeHit { distance, normal, label }: ShapeHit) -> Touch {
    let (position, normal) = (ray.origin + ray.direction.to_f64() * f64::from(distance), pose.rotation.rotate(normal));
    Touch { collider, label, distance, position, normal, is_overlapping: false, merit: 0.0 }
}
