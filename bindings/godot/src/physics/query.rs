//! The queries of `PhysicsDirectSpaceState3D`.

use super::Physics;
use super::probe::{Scene, Sight, Touch};
use super::shape::ShapeKind;
use crate::convert::{larger, point, smaller};
use crate::log::{self, Result};
use dolmen::{Geometry, MIN_SIZE, Pose};
use godot::builtin::{Rid, Transform3D, Vector3};
use std::sync::LazyLock;

/// A cast's safe and unsafe places are at least this far on either side of where it touches, in metres.
const CLEARANCE: f32 = 1e-4;
/// A cast backs off by its margin as if it met the surface at no less than this sine, about 3 degrees.
const LEAST_SINE: f32 = 0.05;

/// How much of a motion is safe, and how much surely is not, given how far along it the shapes touch. Godot adds these
/// to a position in `f32`, so they allow for its rounding.
pub fn bracket(start: Vector3, distance: f32, length: f32) -> [f32; 2] {
    let clearance = larger(CLEARANCE, 2.0 * f32::EPSILON * (start.length() + distance));
    [larger(distance - clearance, 0.0) / length, smaller((distance + clearance) / length, 1.0)]
}

impl Physics {
    pub fn scene<'a, 'b>(&'a self, space: Rid, sight: Sight<'b>) -> Result<Scene<'a, 'b>> {
        Ok(Scene { physics: self, space: self.spaces.get(space)?, sight })
    }

    /// The point of an object's solid that is nearest to another point.
    pub fn closest_point_of(&self, space: Rid, rid: Rid, to: Vector3) -> Result<Vector3> {
        let sight =
            Sight { mask: u32::MAX, sees_bodies: true, sees_areas: true, accepts: &|object, _| object.rid == rid };
        Ok(match self.scene(space, sight)?.closest_point(to)? {
            Some(touch) if touch.distance > 0.0 => touch.position,
            Some(_) => to,
            None => self.transform(rid)?.origin,
        })
    }
}

impl<'a> Scene<'a, '_> {
    /// A hit from inside is at the start, and has no normal.
    pub fn intersect_ray(
        &self,
        [from, to]: [Vector3; 2],
        hits_inside: bool,
        hits_backs: bool,
    ) -> Result<Option<Touch<'a>>> {
        if let Some(&around) = hits_inside.then(|| self.intersect_point(from)).transpose()?.iter().flatten().next() {
            return Ok(Some(Touch { position: from, normal: Vector3::ZERO, ..around }));
        }
        let Some(direction) = (to - from).try_normalized() else { return Ok(None) };
        let length = from.distance_to(to);
        let nearest = self.cast_ray(from, direction, length)?;
        if hits_backs {
            let reach = nearest.map_or(length, |touch| touch.distance);
            return Ok(self.back_of_height_map(from, direction, reach)?.or(nearest));
        }
        if !nearest.map_or(Ok(false), |touch| self.is_behind(&touch, from, true))? {
            return Ok(nearest);
        }
        for touch in self.cast_ray_through(from, direction, length)? {
            if !self.is_behind(&touch, from, true)? {
                return Ok(Some(touch));
            }
        }
        Ok(None)
    }

    /// Dolmen's heightfields have one side, so a ray finds their backs by going the other way.
    fn back_of_height_map(&self, from: Vector3, direction: Vector3, reach: f32) -> Result<Option<Touch<'a>>> {
        if !self.space.has_height_maps {
            return Ok(None);
        }
        // The ray must stop short of a front that it has met, or it would start in that.
        let length = bracket(from, reach, 1.0)[0];
        let is_height_map =
            |object: &_, part| self.shape_of(object, part).is_some_and(|shape| shape.kind == ShapeKind::HeightMap);
        let touches =
            self.narrowed(is_height_map, |maps| maps.cast_ray_through(from + direction * length, -direction, length))?;
        Ok(touches.last().map(|&touch| Touch { normal: -touch.normal, distance: length - touch.distance, ..touch }))
    }

    /// Meshes and height maps are only surfaces, and have no inside.
    pub fn intersect_point(&self, at: Vector3) -> Result<Vec<Touch<'a>>> {
        static DOT: LazyLock<Geometry> = LazyLock::new(|| Geometry::sphere(MIN_SIZE).expect("the least size is valid"));
        let mut touches = self.near(&DOT, &Pose { position: point(at), ..Pose::default() }, 0.0)?;
        touches.retain(|touch| !matches!(touch.shape.kind, ShapeKind::ConcavePolygon | ShapeKind::HeightMap));
        Ok(touches)
    }

    fn probe(&self, shape: Rid, transform: Transform3D) -> Result<Option<(Geometry, Pose)>> {
        let shape = self.physics.shapes.get(shape)?;
        if !shape.is_convex() {
            log::warn_once(&format!("a query with a {:?}Shape3D finds nothing; give it a convex shape.", shape.kind));
            return Ok(None);
        }
        Ok(shape.placed(transform)?.map(|(geometry, placement)| (geometry, placement.pose())))
    }

    /// What is within `margin` of a shape, triangle by triangle, deepest first.
    pub fn collide_shape(&self, shape: Rid, transform: Transform3D, margin: f32) -> Result<Vec<Touch<'a>>> {
        let Some((geometry, pose)) = self.probe(shape, transform)? else { return Ok(Vec::new()) };
        self.near(&geometry, &pose, larger(margin, 0.0))
    }

    /// The same, part by part.
    pub fn intersect_shape(&self, shape: Rid, transform: Transform3D, margin: f32) -> Result<Vec<Touch<'a>>> {
        let mut touches = self.collide_shape(shape, transform, margin)?;
        let mut seen = std::collections::BTreeSet::new();
        touches.retain(|touch| seen.insert((touch.object.rid, touch.part)));
        Ok(touches)
    }

    /// The safe and the unsafe share of a motion, and what is met there. It passes what it starts in.
    pub fn cast_motion(
        &self,
        shape: Rid,
        transform: Transform3D,
        motion: Vector3,
        margin: f32,
    ) -> Result<Option<([f32; 2], Touch<'a>)>> {
        let (Some((geometry, pose)), Some(direction)) = (self.probe(shape, transform)?, motion.try_normalized()) else {
            return Ok(None);
        };
        let (length, margin) = (motion.length(), larger(margin, 0.0));
        let mut around = self.near(&geometry, &pose, margin)?;
        around.retain(|touch| touch.distance < margin - CLEARANCE || touch.is_overlapping);
        let is_apart = |object: &_, part| around.iter().all(|touch| !touch.is_on(object, part));
        let hit =
            self.narrowed(is_apart, |rest| rest.cast_shape(&geometry, &pose, direction, length + margin / LEAST_SINE))?;
        Ok(hit.and_then(|touch| {
            let distance = larger(touch.distance - margin / larger(-touch.normal.dot(direction), LEAST_SINE), 0.0);
            (distance <= length).then(|| (bracket(transform.origin, distance, length), touch))
        }))
    }
}
