//! Saving the motion of a space, and going back to it.
//!
//! The scene tree is not rolled back, so what nodes have set stays as it is now: which objects there are, and their
//! shapes, masses, layers and joints. After a restore the world is made to agree with that, which changes nothing in it
//! if none of that has changed.

use super::parts::untag;
use super::table::index_of;
use super::{Mode, Physics};
use crate::convert::Placement;
use crate::log::Result;
use dolmen::Velocity;
use godot::builtin::{Rid, Transform3D, Vector3};

/// What a body's motion depends on beside its world.
struct SavedBody {
    rid: Rid,
    mode: Mode,
    place: (Placement, Transform3D),
    target: Option<Box<(Placement, Transform3D)>>,
    last_motion: Velocity,
    constant_push: [Vector3; 2],
    contacts: Vec<super::Contact>,
    exceptions: Vec<Rid>,
    is_driven: bool,
}

pub struct Snapshot {
    space: Rid,
    world: dolmen::Snapshot,
    bodies: Vec<SavedBody>,
}

impl Physics {
    pub fn save(&mut self, space_rid: Rid) -> Result<Snapshot> {
        let rids = self.objects_in(space_rid);
        let space = self.spaces.get_mut(space_rid)?;
        let objects = rids.into_iter().filter_map(|rid| self.objects.find(rid)).filter(|object| object.area.is_none());
        let bodies = objects.map(|object| SavedBody {
            rid: object.rid,
            mode: object.body.mode,
            place: (object.placement, object.transform),
            target: object.body.target.clone(),
            last_motion: object.body.last_motion,
            constant_push: [object.body.constant_force, object.body.constant_torque],
            contacts: object.body.contacts.clone(),
            exceptions: object.body.exceptions.clone(),
            is_driven: space.driven.contains(&object.rid),
        });
        Ok(Snapshot { space: space_rid, bodies: bodies.collect(), world: space.world.save() })
    }

    /// Returns the space, in which every body that can move is then listed as moved.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<Rid> {
        let (space_rid, rids) = (snapshot.space, self.objects_in(snapshot.space));
        self.spaces.get(space_rid)?;
        for &rid in &rids {
            // In case it came after the save, and so has to enter the world again.
            self.keep_motion(rid)?;
            self.forget_handles(rid)?;
        }
        self.restore_world(snapshot)?;
        self.adopt_handles(space_rid, &rids)?;
        snapshot.bodies.iter().try_for_each(|saved| self.restore_body(space_rid, saved))?;

        for &rid in &rids {
            if self.space_of(rid)?.is_some() { self.resync(rid)? } else { self.enter_space(rid, space_rid)? }
        }
        for saved in &snapshot.bodies {
            saved.exceptions.iter().try_for_each(|&other| self.sync_exception(saved.rid, other))?;
        }
        let space = self.spaces.get_mut(space_rid)?;
        space.moved.clear();
        for object in rids.iter().filter_map(|&rid| self.objects.find(rid)) {
            space.stale_areas.extend(object.area.is_some().then_some(object.rid));
            space.moved.extend((object.area.is_none() && object.body.mode != Mode::Static).then_some(object.rid));
        }
        self.recheck_stale_areas(space_rid, false)?;
        Ok(space_rid)
    }

    /// Keeps the present settings.
    fn restore_world(&mut self, snapshot: &Snapshot) -> Result {
        let space = self.spaces.get_mut(snapshot.space)?;
        let world = &mut space.world;
        let (def, solver) = (world.def(), world.solver());
        let parameters = dolmen::ParamInfo::list(solver)?.map(|info| Ok((info.param, world.param(info.param)?)));
        let parameters = parameters.collect::<Result<Vec<_>>>()?;
        world.restore(&snapshot.world);
        world.set_def(&def)?;
        if world.solver() != solver {
            world.set_solver(solver)?;
        }
        for (parameter, value) in parameters {
            if world.param(parameter)? != value {
                world.set_param(parameter, value)?;
            }
        }
        space.surfaces.define_all(world)
    }

    /// Gives each body, collider and joint of a restored world to the owner that its user data names, or else removes
    /// it. `rids` are the objects of the space, in the order of their indices.
    fn adopt_handles(&mut self, space_rid: Rid, rids: &[Rid]) -> Result {
        let world = &mut self.spaces.get_mut(space_rid)?.world;
        for body in world.bodies().collect::<Vec<_>>() {
            let rid = Rid::new(world.body_def(body)?.user_data);
            let is_here = rids.binary_search_by_key(&index_of(rid), |&rid| index_of(rid)).is_ok();
            let Some(object) = self.objects.find_mut(rid).filter(|_| is_here) else {
                world.remove_body(body)?;
                continue;
            };
            object.home = Some(super::object::Home { space: space_rid, body, since: u64::MAX });
            let colliders: Vec<_> = world.colliders(body)?.collect();
            for collider in colliders {
                match object.parts.get_mut(untag(world.collider_def(collider)?.user_data).1) {
                    Some(part) if part.solid.is_some() => part.collider = Some(collider),
                    _ => world.remove_collider(collider)?,
                }
            }
        }
        for handle in world.all_joints().collect::<Vec<_>>() {
            let def = world.joint_def(handle)?;
            let rid = Rid::new(def.user_data);
            let holds = |body| world.body_def(body).ok().and_then(|def| self.objects.find(Rid::new(def.user_data)));
            let is_held = holds(def.body_b).is_some_and(|object| object.body.joints.contains(&rid));
            match self.joints.find_mut(rid).filter(|joint| is_held && joint.built.is_none()) {
                Some(joint) => joint.built = Some((space_rid, handle)),
                None => world.remove_joint(handle)?,
            }
        }
        Ok(())
    }

    fn restore_body(&mut self, space_rid: Rid, saved: &SavedBody) -> Result {
        let Some(object) = self.objects.find_mut(saved.rid) else { return Ok(()) };
        let Some(home) = object.home.filter(|home| home.space == space_rid) else { return Ok(()) };
        let (space, body) = (self.spaces.get_mut(space_rid)?, &mut object.body);
        [body.constant_force, body.constant_torque] = saved.constant_push;
        (body.last_motion, body.contacts) = Default::default();
        if body.mode == saved.mode {
            body.last_motion = saved.last_motion;
            body.contacts.extend(saved.contacts.iter().take(body.max_contacts));
        } else {
            space.world.set_velocity(home.body, &Velocity::default())?;
        }
        if body.mode == Mode::Kinematic
            && saved.mode == Mode::Kinematic
            && saved.place.0.scale == object.placement.scale
        {
            ((object.placement, object.transform), body.target) = (saved.place, saved.target.clone());
            let _ = if saved.is_driven { space.driven.insert(saved.rid) } else { space.driven.remove(&saved.rid) };
        }
        Ok(())
    }

    fn resync(&mut self, rid: Rid) -> Result {
        if self.objects.get(rid)?.body.mode.is_rigid() {
            self.sync_colliders(rid)?;
            self.sync_body(rid)?;
        } else {
            self.sync_body(rid)?;
            self.sync_colliders(rid)?;
            if let (object, Some((space, body))) = self.housed(rid)? {
                space.world.set_pose(body, &object.placement.pose())?;
            }
        }
        self.sync_mass(rid)?;
        self.sync_exceptions_of(rid)?;
        self.sync_joints_of(rid)
    }
}
