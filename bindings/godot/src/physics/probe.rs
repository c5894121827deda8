//! Dolmen's queries, as they see Godot's objects.

use super::Physics;
use super::object::Object;
use super::shape::{Form, Shape, ShapeKind};
use super::space::Space;
use crate::convert::{point, position, vec3, vector};
use crate::log::Result;
use dolmen::{CustomFilter, Filter, Geometry, Hit, Pose, QueryFilter, Ray};
use godot::builtin::Vector3;

/// Which objects a query sees.
#[derive(Clone, Copy)]
pub struct Sight<'a> {
    pub mask: u32,
    pub sees_bodies: bool,
    pub sees_areas: bool,
    /// Gets an object, and the index of one of its parts.
    pub accepts: &'a dyn Fn(&Object, usize) -> bool,
}

/// Where a query met a part of an object.
#[derive(Clone, Copy)]
pub struct Touch<'a> {
    pub object: &'a Object,
    pub part: usize,
    /// On the part.
    pub position: Vector3,
    /// Out of the part.
    pub normal: Vector3,
    /// Along a cast, or else between the surfaces, and then negative where they overlap.
    pub distance: f32,
    pub is_overlapping: bool,
    pub(super) shape: &'a Shape,
    pub(super) triangle: u32,
}

impl Touch<'_> {
    /// That of a concave polygon.
    pub fn face(&self) -> Option<u32> {
        (self.shape.kind == ShapeKind::ConcavePolygon).then_some(self.triangle)
    }

    pub(super) fn is_on(&self, object: &Object, part: usize) -> bool {
        self.object.rid == object.rid && self.part == part
    }
}

/// A space, as a query sees it.
#[derive(Clone, Copy)]
pub struct Scene<'a, 'b> {
    pub physics: &'a Physics,
    pub space: &'a Space,
    pub sight: Sight<'b>,
}

impl<'a> Scene<'a, '_> {
    /// Runs `query` on the scene without the parts for which `accepts` is false.
    pub fn narrowed<T>(&self, accepts: impl Fn(&Object, usize) -> bool, query: impl FnOnce(Scene<'a, '_>) -> T) -> T {
        let accepts = |object: &Object, part| accepts(object, part) && (self.sight.accepts)(object, part);
        query(Scene { physics: self.physics, space: self.space, sight: Sight { accepts: &accepts, ..self.sight } })
    }

    pub fn shape_of(&self, object: &Object, part: usize) -> Option<&'a Shape> {
        self.physics.shapes.find(object.parts[part].shape)
    }

    fn filtered<T>(&self, query: impl FnOnce(&CustomFilter) -> dolmen::Result<T>) -> Result<T> {
        let (Sight { mask, sees_bodies, sees_areas, accepts }, mut def) = (self.sight, QueryFilter::default());
        (def.mask, def.sees_sensors, def.lists_every_piece) = (mask.into(), sees_areas.into(), 1);
        let predicate = |_, _, tag| {
            self.physics.objects.tagged(tag).is_some_and(|(object, part)| {
                let is_solid = self.shape_of(object, part).is_some_and(|shape| shape.kind != ShapeKind::SeparationRay);
                (sees_bodies || object.area.is_some()) && is_solid && accepts(object, part)
            })
        };
        let mut filter = def.parts();
        filter.predicate = Some(&predicate);
        Ok(query(&filter)?)
    }

    fn touch(&self, hit: Hit) -> Option<Touch<'a>> {
        let (object, part) = self.physics.objects.tagged(hit.user_data)?;
        Some(Touch {
            object,
            part,
            position: position(hit.position),
            normal: vector(hit.normal),
            distance: hit.distance,
            is_overlapping: hit.is_overlapping == 1,
            shape: self.shape_of(object, part)?,
            triangle: hit.triangle,
        })
    }

    pub fn cast_ray(&self, origin: Vector3, direction: Vector3, length: f32) -> Result<Option<Touch<'a>>> {
        let ray = Ray { origin: point(origin), direction: vec3(direction), length };
        Ok(self.filtered(|filter| self.space.world.cast_ray(&ray, filter))?.and_then(|hit| self.touch(hit)))
    }

    /// Every hit on each part, nearest first.
    pub fn cast_ray_through(&self, origin: Vector3, direction: Vector3, length: f32) -> Result<Vec<Touch<'a>>> {
        let ray = Ray { origin: point(origin), direction: vec3(direction), length };
        let hits = self.filtered(|filter| self.space.world.cast_ray_all(&ray, filter))?;
        Ok(hits.into_iter().filter_map(|hit| self.touch(hit)).collect())
    }

    pub fn cast_shape(
        &self,
        geometry: &Geometry,
        pose: &Pose,
        direction: Vector3,
        length: f32,
    ) -> Result<Option<Touch<'a>>> {
        let hit =
            self.filtered(|filter| self.space.world.cast_shape(geometry, pose, vec3(direction), length, filter))?;
        Ok(hit.and_then(|hit| self.touch(hit)))
    }

    /// Each convex part and each triangle that is within `reach` of a shape, nearest first.
    pub fn near(&self, geometry: &Geometry, pose: &Pose, reach: f32) -> Result<Vec<Touch<'a>>> {
        let hits = self.filtered(|filter| self.space.world.all_near_shape(geometry, pose, reach, filter))?;
        Ok(hits.into_iter().filter_map(|hit| self.touch(hit)).collect())
    }

    pub fn closest_point(&self, to: Vector3) -> Result<Option<Touch<'a>>> {
        let hit = self.filtered(|filter| self.space.world.closest_point(point(to), f32::MAX, filter))?;
        Ok(hit.and_then(|hit| self.touch(hit)))
    }

    /// Whether a point is behind the triangle that was touched, in a mesh with this many sides.
    pub fn is_behind(&self, touch: &Touch, at: Vector3, two_sided: bool) -> Result<bool> {
        if !matches!(touch.shape.form, Form::Mesh { is_two_sided, .. } if is_two_sided == two_sided) {
            return Ok(false);
        }
        let body = self.physics.transform(touch.object.rid)?;
        let local = (body * touch.object.parts[touch.part].transform).affine_inverse() * at;
        Ok(touch.shape.form.side_of(touch.triangle, local).is_some_and(|side| side < 0.0))
    }
}
