//! A space's `PhysicsDirectSpaceState3D`.

use crate::class::{Class, Exclusions, Out, OutList, object_pointer};
use crate::log::Result;
use crate::physics::{Object, Physics, Scene, Sight, Touch};
use godot::builtin::{Rid, Transform3D, Vector3};
use godot::classes::native::{
    ObjectId, PhysicsServer3DExtensionRayResult as RayResult, PhysicsServer3DExtensionShapeRestInfo as RestInfo,
    PhysicsServer3DExtensionShapeResult as ShapeResult,
};

/// The mask, whether to see bodies, whether to see areas, and what to leave out.
type Filter = (u32, bool, bool, Exclusions);
/// A shape, its transform, its motion and its margin.
type Probe = (Rid, Transform3D, Vector3, f32);

pub fn class() -> Class {
    let mut class = Class::new("DolmenDirectSpaceState3D", "PhysicsDirectSpaceState3DExtension", true);
    class.reads("intersect_ray", intersect_ray);
    class.reads("intersect_point", intersect_point);
    class.reads("intersect_shape", intersect_shape);
    class.reads("cast_motion", cast_motion);
    class.reads("collide_shape", collide_shape);
    class.reads("rest_info", rest_info);
    class.reads("get_closest_point_to_object_volume", Physics::closest_point_of);
    class
}

fn ask<'a, T>(
    all: &'a Physics,
    space: Rid,
    filter: Filter,
    query: impl FnOnce(Scene<'a, '_>) -> Result<T>,
) -> Result<T> {
    let (mask, sees_bodies, sees_areas, exclusions) = filter;
    query(all.scene(space, Sight { mask, sees_bodies, sees_areas, accepts: &|object, _| !exclusions.has(object.rid) })?)
}

fn intersect_ray(
    all: &Physics,
    space: Rid,
    (from, to): (Vector3, Vector3),
    filter: Filter,
    (hits_inside, hits_backs, is_picking): (bool, bool, bool),
    mut out: Out<RayResult>,
) -> Result<bool> {
    let is_seen = |object: &Object, _| object.is_pickable || !is_picking;
    let hit = ask(all, space, filter, |scene| {
        scene.narrowed(is_seen, |scene| scene.intersect_ray([from, to], hits_inside, hits_backs))
    })?;
    let Some(touch) = hit else { return Ok(false) };
    let ShapeResult { rid, collider_id, raw_collider_ptr, shape } = shape_result(touch);
    let (position, normal, face_index) = (touch.position, touch.normal, touch.face().map_or(-1, |face| face as i32));
    out.put(RayResult { position, normal, rid, collider_id, raw_collider_ptr, shape, face_index });
    Ok(true)
}

fn intersect_point(all: &Physics, space: Rid, at: Vector3, filter: Filter, out: OutList<ShapeResult>) -> Result<i32> {
    Ok(out.put(ask(all, space, filter, |scene| scene.intersect_point(at))?.into_iter().map(shape_result)))
}

fn intersect_shape(all: &Physics, space: Rid, probe: Probe, filter: Filter, out: OutList<ShapeResult>) -> Result<i32> {
    let (shape, transform, _, margin) = probe;
    let touches = ask(all, space, filter, |scene| scene.intersect_shape(shape, transform, margin))?;
    Ok(out.put(touches.into_iter().map(shape_result)))
}

fn cast_motion(
    all: &Physics,
    space: Rid,
    (shape, transform, motion, margin): Probe,
    filter: Filter,
    (mut safe, mut not_safe, mut info): (Out<f32>, Out<f32>, Out<RestInfo>),
) -> Result<bool> {
    let hit = ask(all, space, filter, |scene| scene.cast_motion(shape, transform, motion, margin))?;
    let shares = hit.map_or([1.0; 2], |(shares, _)| shares);
    safe.put(shares[0]);
    not_safe.put(shares[1]);
    if let Some((_, touch)) = hit {
        info.put(rest(all, touch)?);
    }
    Ok(true)
}

/// Each result is a point on the shape with its margin, and a point on what it is in.
fn collide_shape(
    all: &Physics,
    space: Rid,
    (shape, transform, _, margin): Probe,
    filter: Filter,
    (out, mut out_count): (OutList<[Vector3; 2]>, Out<i32>),
) -> Result<bool> {
    let touches = ask(all, space, filter, |scene| scene.collide_shape(shape, transform, margin))?;
    let count = out
        .put(touches.iter().map(|touch| [touch.position + touch.normal * (touch.distance - margin), touch.position]));
    out_count.put(count);
    Ok(count > 0)
}

fn rest_info(all: &Physics, space: Rid, probe: Probe, filter: Filter, mut out: Out<RestInfo>) -> Result<bool> {
    let (shape, transform, _, margin) = probe;
    let touches = ask(all, space, filter, |scene| scene.collide_shape(shape, transform, margin))?;
    let Some(&deepest) = touches.first() else { return Ok(false) };
    out.put(rest(all, deepest)?);
    Ok(true)
}

fn shape_result(Touch { object, part, .. }: Touch) -> ShapeResult {
    let (collider_id, raw_collider_ptr) = (ObjectId { id: object.instance }, object_pointer(object.instance));
    ShapeResult { rid: object.rid, collider_id, raw_collider_ptr, shape: part as i32 }
}

fn rest(all: &Physics, Touch { object, part, position, normal, .. }: Touch) -> Result<RestInfo> {
    let (collider_id, linear_velocity) = (ObjectId { id: object.instance }, all.velocity_at(object, position)?);
    Ok(RestInfo { point: position, normal, rid: object.rid, collider_id, shape: part as i32, linear_velocity })
}
