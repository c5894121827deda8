//! Asking where the colliders are. Queries see every edit at once.

use super::World;
use crate::api::{Body, Bounds, Collider, Filter, Hit, Ray, Slide, SlideDef, check};
use crate::collide::Polytope;
use crate::error::{Cause, Error, Result};
use crate::geometry::{Geometry, Shape};
use crate::math::{Point, Pose, Vec3};
use crate::query::{Probe, Touch, View};

impl World {
    /// The closest hit along a ray. A ray that starts inside a solid shape does not hit that shape.
    #[inline]
    pub fn cast_ray(&self, ray: &Ray, filter: &dyn Filter) -> Result<Option<Hit>> {
        let (view, mut nearest) = (self.filtered(filter)?, None);
        view.cast_ray(&ray.checked()?, |touch, _| touch.keep_if_nearer(&mut nearest));
        Ok(nearest.map(|touch| view.report(&touch)))
    }

    /// Whether a ray hits anything. It stops at the first hit that it finds.
    pub fn cast_ray_any(&self, ray: &Ray, filter: &dyn Filter) -> Result<bool> {
        let mut is_hit = false;
        self.filtered(filter)?.cast_ray(&ray.checked()?, |_, _| {
            is_hit = true;
            -1.0
        });
        Ok(is_hit)
    }

    /// Where a ray first hits each collider, or each piece if the filter asks for that, nearest first.
    pub fn cast_ray_all(&self, ray: &Ray, filter: &dyn Filter) -> Result<Vec<Hit>> {
        let (view, mut touches) = (self.filtered(filter)?, Vec::new());
        match view.lists_every_piece {
            true => touches = view.cast_ray_through(&ray.checked()?),
            false => view.cast_ray(&ray.checked()?, |touch, length| {
                touches.push(touch);
                length
            }),
        }
        Ok(report_all(&view, touches))
    }

    /// The first thing that a solid shape meets as it moves from `pose` along the unit `direction` for `length`
    /// metres. Something that it overlaps from the start is a hit at 0, marked as overlapping.
    pub fn cast_shape(
        &self,
        geometry: &Geometry,
        pose: &Pose,
        direction: Vec3,
        length: f32,
        filter: &dyn Filter,
    ) -> Result<Option<Hit>> {
        let (view, probe, mut nearest) = (self.filtered(filter)?, probe(geometry, pose)?, None);
        let (direction, length) = (check::direction("direction", direction)?, reach("length", length)?);
        view.sweep(&probe, direction, length, &mut Polytope::default(), |touch, _| touch.keep_if_nearer(&mut nearest));
        Ok(nearest.map(|touch| view.report(&touch)))
    }

    /// Like `cast_shape`, with the first hit on each collider, nearest first.
    pub fn cast_shape_all(
        &self,
        geometry: &Geometry,
        pose: &Pose,
        direction: Vec3,
        length: f32,
        filter: &dyn Filter,
    ) -> Result<Vec<Hit>> {
        let (view, probe, mut touches) = (self.filtered(filter)?, probe(geometry, pose)?, Vec::new());
        let (direction, length) = (check::direction("direction", direction)?, reach("length", length)?);
        view.sweep(&probe, direction, length, &mut Polytope::default(), |touch, length| {
            touch.keep_in(&mut touches, view.lists_every_piece);
            length
        });
        Ok(report_all(&view, touches))
    }

    /// Moves a solid shape, and slides it along what it meets. It first leaves whatever it overlaps, and it sees no
    /// sensors. The hits are what stopped it, each with the distance that it had come, and then what else it ends up
    /// touching.
    pub fn cast_shape_sliding(
        &self,
        geometry: &Geometry,
        pose: &Pose,
        def: &SlideDef,
        filter: &dyn Filter,
    ) -> Result<(Slide, Vec<Hit>)> {
        let (view, mut met) = (self.filtered(filter)?, Vec::new());
        let slide = view.slide(probe(geometry, pose)?, &def.checked()?, &mut met);
        Ok((slide, met.iter().map(|touch| view.report(touch)).collect()))
    }

    /// The colliders whose bounds overlap a box, in order of their slots. It tests no shapes, so it is the cheapest
    /// search.
    pub fn overlap_bounds(&self, bounds: &Bounds, filter: &dyn Filter) -> Result<Vec<Collider>> {
        let found = self.filtered(filter)?.within(&bounds.checked()?);
        Ok(found.into_iter().map(|collider| self.state.colliders.handle(collider)).collect())
    }

    /// A box around a collider, which is tight for a convex shape.
    pub fn collider_bounds(&self, collider: Collider) -> Result<Bounds> {
        Ok(self.state.collider_bounds(self.state.colliders.find("collider", collider)?))
    }

    /// The box around those of all a body's colliders. For one that has none, it is its origin.
    pub fn body_bounds(&self, body: Body) -> Result<Bounds> {
        let body = self.state.bodies.find("body", body)?;
        let (origin, all) = (self.state.bodies[body].pose.position, self.state.colliders_of(body));
        let union = all.map(|collider| self.state.collider_bounds(collider)).reduce(Bounds::union);
        Ok(union.unwrap_or(Bounds { lower: origin, upper: origin }))
    }

    /// The colliders that a solid shape touches, deepest first. A hit's distance is minus the depth, and moving the
    /// shape that far along the normal parts the two. For a mesh or a compound, that is of the deepest piece.
    pub fn overlap(&self, geometry: &Geometry, pose: &Pose, filter: &dyn Filter) -> Result<Vec<Hit>> {
        self.all_near_shape(geometry, pose, 0.0, filter)
    }

    /// The colliders that are within `max_distance` metres of a solid shape, nearest first. The distance is between the
    /// surfaces, and is as in `overlap` where they meet.
    pub fn all_near_shape(
        &self,
        geometry: &Geometry,
        pose: &Pose,
        max_distance: f32,
        filter: &dyn Filter,
    ) -> Result<Vec<Hit>> {
        let (view, mut touches, reach) = (self.filtered(filter)?, Vec::new(), reach("max_distance", max_distance)?);
        view.near(&probe(geometry, pose)?, reach, &mut Polytope::default(), |touch| {
            touch.keep_in(&mut touches, view.lists_every_piece);
            reach
        });
        Ok(report_all(&view, touches))
    }

    /// The collider that is nearest to a solid shape, within `max_distance` metres. The distance is between the
    /// surfaces, and is as in `overlap` where they meet.
    pub fn closest_to_shape(
        &self,
        geometry: &Geometry,
        pose: &Pose,
        max_distance: f32,
        filter: &dyn Filter,
    ) -> Result<Option<Hit>> {
        self.closest(&probe(geometry, pose)?, max_distance, filter)
    }

    /// The closest point on any collider's surface, within `max_distance` metres. Inside a solid, the distance is
    /// negative.
    pub fn closest_point(&self, point: Point, max_distance: f32, filter: &dyn Filter) -> Result<Option<Hit>> {
        let pose = Pose { position: check::point("point", point)?, ..Pose::default() };
        self.closest(&Probe { shape: &Shape::Sphere { radius: 0.0 }, pose }, max_distance, filter)
    }

    fn closest(&self, probe: &Probe, max_distance: f32, filter: &dyn Filter) -> Result<Option<Hit>> {
        let view = self.filtered(filter)?;
        let nearest = view.nearest(probe, reach("max_distance", max_distance)?, &mut Polytope::default());
        Ok(nearest.map(|touch| view.report(&touch)))
    }

    #[inline]
    pub(super) fn filtered<'a>(&'a self, filter: &'a dyn Filter) -> Result<View<'a>> {
        let parts = filter.parts();
        let filter = parts.def;
        check::flag("filter.lists_every_piece", filter.lists_every_piece)?;
        check::each("filter.ignored_bodies", parts.ignored_bodies, |&body| self.state.bodies.find("body", body))?;
        check::flag("filter.sees_sensors", filter.sees_sensors)?;
        if filter.ignored_body.id != 0 {
            self.state.bodies.find("filter.ignored_body", filter.ignored_body)?;
        }
        if filter.only_collider.id != 0 {
            self.state.colliders.find("filter.only_collider", filter.only_collider)?;
        }
        Ok(View::custom(&self.state, &self.broad, parts))
    }
}

fn probe<'a>(geometry: &'a Geometry, pose: &Pose) -> Result<Probe<'a>> {
    let shape = geometry.shape();
    if !shape.is_solid() {
        let message = format_args!("geometry is a {} with no volume of its own; expected a solid shape", shape.name());
        return Err(Error::new(Cause::Incompatible, message));
    }
    Ok(Probe { shape, pose: check::pose("pose", pose)? })
}

fn reach(name: &str, length: f32) -> Result<f32> {
    check::within(name, length, 0.0, f32::MAX)
}

fn report_all(view: &View, mut touches: Vec<Touch>) -> Vec<Hit> {
    Touch::sort(&mut touches);
    touches.iter().map(|touch| view.report(touch)).collect()
}
