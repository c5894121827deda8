//! The closest hit along a ray.

use crate::api::{Hit, QueryFilter, Ray};
use crate::broad::BroadPhase;
use crate::collide::{self, ShapeHit};
use crate::math::Vec3;
use crate::state::{NONE, State};

pub(crate) fn cast_ray(state: &State, broad: &BroadPhase, ray: &Ray, filter: &QueryFilter) -> Option<Hit> {
    let ignored = state.bodies.get(filter.ignored_body).unwrap_or(NONE);
    let mut closest: Option<(u32, ShapeHit)> = None;
    broad.cast(ray.origin, ray.direction, Vec3::ZERO, ray.length, filter.mask, |collider, length| {
        let record = &state.colliders[collider];
        if record.body == ignored {
            return length;
        }
        let pose = state.collider_pose(collider);
        let (origin, direction) = (pose.to_local(ray.origin), pose.rotation.unrotate(ray.direction));
        let Some(hit) = collide::cast_ray(record.shape(), origin, direction, length) else { return length };
        let distance = hit.distance;
        // A tie goes to the lower index, so that the shape of the tree never shows.
        if closest.as_ref().is_none_or(|(other, best)| (distance, collider) < (best.distance, *other)) {
            closest = Some((collider, hit));
        }
        distance
    });
    closest.map(|(collider, hit)| Hit {
        body: state.bodies.handle(state.colliders[collider].body),
        distance: hit.distance,
        normal: state.collider_pose(collider).rotation.rotate(hit.normal),
        collider: state.colliders.handle(collider),
        position: ray.origin + ray.direction.to_f64() * f64::from(hit.distance),
        triangle: hit.label.triangle,
        reserved: 0,
    })
}
