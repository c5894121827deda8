//! What bodies and areas have in common: a space, a place in it, and layers.

use super::Physics;
use super::area::Area;
use super::body::{Body, Mode};
use super::parts::Part;
use super::space::Space;
use super::table::missing;
use crate::convert::{Placement, is_same_scale};
use crate::log::Result;
use dolmen::{BODY_STATIC, BodyDef, World};
use godot::builtin::{Rid, Transform3D};

/// The space that an object is in, and its body in that space's world.
#[derive(Clone, Copy)]
pub struct Home {
    pub space: Rid,
    pub body: dolmen::Body,
    /// The number of steps that the space had taken when the object came.
    pub since: u64,
}

/// A body or an area.
pub struct Object {
    pub rid: Rid,
    /// The id of the node that it belongs to, or 0.
    pub instance: u64,
    pub layer: u32,
    pub mask: u32,
    pub is_pickable: bool,
    pub(super) home: Option<Home>,
    /// Of a rigid body in a space, only the scale is up to date here.
    pub(super) placement: Placement,
    /// The same, exactly as it was given.
    pub(super) transform: Transform3D,
    pub parts: Vec<Part>,
    /// An area has that of a kinematic body, and leaves it as it is.
    pub body: Body,
    pub area: Option<Box<Area>>,
}

impl Physics {
    pub fn create_body(&mut self) -> Result<Option<Rid>> {
        Ok(Some(self.create_object(Mode::Rigid, None)))
    }

    pub fn create_area(&mut self) -> Result<Option<Rid>> {
        Ok(Some(self.create_object(Mode::Kinematic, Some(Box::default()))))
    }

    fn create_object(&mut self, mode: Mode, area: Option<Box<Area>>) -> Rid {
        self.objects.insert(|rid| Object {
            rid,
            instance: 0,
            layer: 1,
            mask: 1,
            is_pickable: area.is_none(),
            home: None,
            placement: Placement::IDENTITY,
            transform: Transform3D::IDENTITY,
            parts: Vec::new(),
            body: Body::new(mode),
            area,
        })
    }

    pub(super) fn free_object(&mut self, rid: Rid) -> Result {
        self.set_space(rid, Rid::Invalid)?;
        self.remove_parts(rid, |_, _| true)?;
        let object = self.objects.remove(rid)?;
        for other in object.body.exceptions.iter().chain(&object.body.excepted_by) {
            if let Some(other) = self.objects.find_mut(*other) {
                other.body.exceptions.retain(|&listed| listed != rid);
                other.body.excepted_by.retain(|&listed| listed != rid);
            }
        }
        self.discard(object);
        Ok(())
    }

    #[inline]
    pub fn object(&self, rid: Rid) -> Result<&Object> {
        self.objects.get(rid)
    }

    #[inline]
    pub fn body(&self, rid: Rid) -> Result<&Body> {
        let object = self.objects.find(rid).filter(|object| object.area.is_none());
        object.map(|object| &object.body).ok_or_else(|| missing("body", rid))
    }

    pub fn body_mut(&mut self, rid: Rid) -> Result<&mut Body> {
        let object = self.objects.find_mut(rid).filter(|object| object.area.is_none());
        object.map(|object| &mut object.body).ok_or_else(|| missing("body", rid))
    }

    /// An object, with its space and its body there if it has them.
    #[inline]
    pub(super) fn housed(&mut self, rid: Rid) -> Result<(&mut Object, Option<(&mut Space, dolmen::Body)>)> {
        let object = self.objects.get_mut(rid)?;
        let space = object.home.and_then(|home| Some((self.spaces.find_mut(home.space)?, home.body)));
        Ok((object, space))
    }

    #[inline]
    pub(super) fn world_of(&self, object: &Object) -> Option<(&World, dolmen::Body)> {
        object.home.and_then(|home| Some((&self.spaces.find(home.space)?.world, home.body)))
    }

    pub fn space_of(&self, rid: Rid) -> Result<Option<Rid>> {
        Ok(self.objects.get(rid)?.home.map(|home| home.space))
    }

    pub fn set_space(&mut self, rid: Rid, space: Rid) -> Result {
        let wanted = space.is_valid().then(|| self.spaces.get(space).map(|_| space)).transpose()?;
        if self.space_of(rid)? == wanted {
            return Ok(());
        }
        self.leave_space(rid)?;
        let entered = wanted.map_or(Ok(()), |space| self.enter_space(rid, space));
        if entered.is_err() {
            self.leave_space(rid)?;
        }
        entered
    }

    pub(super) fn enter_space(&mut self, rid: Rid, space_rid: Rid) -> Result {
        let (object, space) = (self.objects.get_mut(rid)?, self.spaces.get_mut(space_rid)?);
        let mut def = BodyDef::default();
        (def.kind, def.pose, def.user_data) = (BODY_STATIC, object.placement.pose(), rid.to_u64());
        let body = space.world.add_body(&def)?;
        object.home = Some(Home { space: space_rid, body, since: space.step_count });
        self.sync_body(rid)?;
        self.rebuild_parts(rid, |_, _| true)?;
        self.sync_joints_of(rid)?;
        let object = self.objects.get(rid)?;
        if object.body.mode.is_rigid() {
            let world = &mut self.spaces.get_mut(space_rid)?.world;
            world.set_velocity(body, &object.body.velocity)?;
            world.set_awake(body, !object.body.was_sleeping)?;
        }
        Ok(())
    }

    fn leave_space(&mut self, rid: Rid) -> Result {
        self.keep_motion(rid)?;
        self.forget_overlaps(rid)?;
        let (_, Some((space, body))) = self.housed(rid)? else { return Ok(()) };
        space.world.remove_body(body)?;
        space.forget(rid);
        self.forget_handles(rid)
    }

    /// For an object whose body is no longer in a world.
    pub(super) fn forget_handles(&mut self, rid: Rid) -> Result {
        let object = self.objects.get_mut(rid)?;
        object.home = None;
        object.parts.iter_mut().for_each(|part| part.collider = None);
        object.body.contacts.clear();
        for &joint in &object.body.joints {
            self.joints.get_mut(joint)?.built = None;
        }
        Ok(())
    }

    /// Copies an object's motion out of its world, and ends any that is under way.
    pub(super) fn keep_motion(&mut self, rid: Rid) -> Result {
        let (object, Some((space, body))) = self.housed(rid)? else { return Ok(()) };
        if object.body.mode.is_rigid() {
            object.placement = object.placement.at(&space.world.pose(body)?);
            object.transform = object.placement.transform();
            object.body.velocity = space.world.velocity(body)?;
            object.body.was_sleeping = !space.world.is_awake(body)?;
        } else if let Some(target) = object.body.target.take() {
            (object.placement, object.transform) = *target;
            space.world.set_pose(body, &object.placement.pose())?;
        }
        Ok(())
    }

    #[inline]
    pub(super) fn placement_of(&self, object: &Object) -> Result<Placement> {
        match self.world_of(object).filter(|_| object.body.mode.is_rigid()) {
            Some((world, body)) => Ok(object.placement.at(&world.pose(body)?)),
            None => Ok(object.placement),
        }
    }

    #[inline]
    pub fn transform(&self, rid: Rid) -> Result<Transform3D> {
        let object = self.objects.get(rid)?;
        let is_simulated = object.home.is_some() && object.body.mode.is_rigid();
        Ok(if is_simulated { self.placement_of(object)?.transform() } else { object.transform })
    }

    /// A kinematic body goes there in the next step. Any other object is there at once.
    pub fn set_transform(&mut self, rid: Rid, transform: Transform3D) -> Result {
        let is_unchanged = self.transform(rid)? == transform;
        let (object, space) = self.housed(rid)?;
        if is_unchanged {
            object.body.target = None;
            return Ok(());
        }
        let mut placement = Placement::of(&transform)?;
        let is_rescaled = !is_same_scale(object.placement.scale, placement.scale);
        if !is_rescaled {
            placement.scale = object.placement.scale;
        }
        let mut is_there = true;
        if let (Some((space, body)), Some(home)) = (space, object.home) {
            if object.body.mode == Mode::Kinematic && object.area.is_none() {
                space.driven.insert(rid);
                // A body that has just come is being put in its first place.
                is_there = home.since == space.step_count;
            }
            if is_there {
                space.world.set_pose(body, &placement.pose())?;
                space.world.set_body_enabled(body, true)?;
            }
        }
        object.placement.scale = placement.scale;
        if is_there {
            (object.placement, object.transform, object.body.target) = (placement, transform, None);
        } else {
            object.body.target = Some(Box::new((placement, transform)));
        }
        if is_rescaled {
            self.rebuild_parts(rid, |_, _| true)?;
            self.sync_joints_of(rid)?;
        }
        Ok(())
    }

    pub fn set_instance(&mut self, rid: Rid, instance: u64) -> Result {
        // A soft body's node calls this too.
        if self.soft_bodies.has(rid) {
            Ok(())
        } else {
            self.objects.get_mut(rid).map(|object| object.instance = instance)
        }
    }

    pub fn set_pickable(&mut self, rid: Rid, is_pickable: bool) -> Result {
        self.objects.get_mut(rid).map(|object| object.is_pickable = is_pickable)
    }

    pub fn set_layer(&mut self, rid: Rid, layer: u32) -> Result {
        let old = std::mem::replace(&mut self.objects.get_mut(rid)?.layer, layer);
        if old == layer { Ok(()) } else { self.refilter(rid) }
    }

    pub fn set_mask(&mut self, rid: Rid, mask: u32) -> Result {
        let old = std::mem::replace(&mut self.objects.get_mut(rid)?.mask, mask);
        if old == mask { Ok(()) } else { self.refilter(rid) }
    }

    /// For after a change in what an object meets or reports.
    pub(super) fn refilter(&mut self, rid: Rid) -> Result {
        self.recheck_areas_at(rid)?;
        self.sync_colliders(rid)
    }
}
