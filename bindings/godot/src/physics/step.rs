//! What is done before and after a world's step, and what the nodes are then to be told.

use super::area::OverlapChange;
use super::{Mode, Physics};
use crate::class::Callback;
use crate::convert::{vec3, vector};
use crate::log::{self, Result};
use dolmen::{EVENT_SENSOR_ENTER, EVENT_SENSOR_LEAVE, MAX_STEP, MIN_STEP, PARAM_SUBSTEPS, Pose, Quat, Velocity};
use godot::builtin::{Rid, Vector3};
use std::sync::Arc;

#[derive(Default)]
pub struct Notices {
    pub moved: Vec<Rid>,
    pub overlap_changes: Vec<OverlapChange>,
}

impl Physics {
    pub(super) fn step_active_spaces(&mut self, length: f32) {
        for space in self.active_spaces() {
            log::or_report("step", self.step(space, length));
        }
    }

    pub fn step(&mut self, rid: Rid, length: f32) -> Result {
        if !(0.0..=MAX_STEP).contains(&length) {
            return Err(format!("the step is {length}; expected 0 to {MAX_STEP} s").into());
        }
        self.push_steadily(rid, length)?;
        self.aim_driven_bodies(rid, length)?;
        self.note_velocities(rid)?;

        let space = self.spaces.get_mut(rid)?;
        space.world.step(length)?;
        (space.last_step, space.step_count) = (length, space.step_count + 1);

        space.moved.clear();
        for moved in space.world.moved_bodies().filter(|_| length >= MIN_STEP) {
            if moved.has_failed == 1 {
                log::warn_once(
                    "a body has left the range of coordinates, and is stopped until it is given a transform.",
                );
            }
            let body = Rid::new(moved.user_data);
            space.moved.extend((!space.driven.contains(&body)).then_some(body));
        }
        let overlaps =
            space.world.events().iter().filter(|event| matches!(event.kind, EVENT_SENSOR_ENTER | EVENT_SENSOR_LEAVE));
        let areas = overlaps.filter_map(|event| self.objects.at(super::parts::untag(event.user_data_a).0));
        let areas = areas.filter(|object| object.area.is_some() && object.home.is_some_and(|home| home.space == rid));
        space.stale_areas.extend(areas.map(|area| area.rid));

        self.list_contacts(rid, length)?;
        self.settle_driven_bodies(rid)?;
        self.recheck_stale_areas(rid, true)
    }

    /// Applies constant forces, and the gravity that a world cannot.
    fn push_steadily(&mut self, rid: Rid, length: f32) -> Result {
        let space = self.spaces.get(rid)?;
        // A force that is spread over the substeps acts as one kick at this time. Taken there, it keeps an orbit's energy.
        let lead = 0.5 * length * (1.0 - 1.0 / space.world.param(PARAM_SUBSTEPS)? as f32);
        let mut pushes = Vec::new();
        for &pushed in &space.pushed {
            let object = self.objects.get(pushed)?;
            let Some(home) = object.home.filter(|home| space.world.is_awake(home.body).unwrap_or(false)) else {
                continue;
            };
            let gravity = if self.has_own_gravity(object)? { self.gravity_ahead(object, lead)? } else { Vector3::ZERO };
            let force = object.body.constant_force + gravity * object.body.weight.total;
            pushes.push((home.body, vec3(force), vec3(object.body.constant_torque)));
        }
        let world = &mut self.spaces.get_mut(rid)?.world;
        for (body, force, torque) in pushes {
            log::or_report("a constant force", world.apply_steady_force(body, force, torque).map_err(Into::into));
        }
        Ok(())
    }

    /// A body with a moving surface really moves, and is put back after the step. Friction then turns what lies on a
    /// turntable, as no velocity at one point of a contact could.
    fn aim_driven_bodies(&mut self, rid: Rid, length: f32) -> Result {
        let space = self.spaces.get_mut(rid)?;
        let mut driven = std::mem::take(&mut space.driven);
        driven.retain(|&body| {
            self.objects.find(body).is_some_and(|object| match object.body.mode {
                Mode::Kinematic => true,
                _ => object.body.has_moving_surface(),
            })
        });
        space.driven = driven;
        for &body in &space.driven {
            let object = self.objects.get_mut(body)?;
            let Some(home) = object.home else { continue };
            let end = object.body.target.as_ref().map_or(object.placement, |target| target.0);
            let is_jump =
                length < MIN_STEP || end.origin.distance_to(object.placement.origin) > space.teleport_speed * length;
            let mut aim = || {
                if is_jump {
                    space.world.set_pose(home.body, &end.pose())?;
                }
                space.world.set_target_pose(home.body, &carried(end.pose(), &object.body.velocity, length))
            };
            log::or_report("a kinematic body", aim().map_err(Into::into));
        }
        Ok(())
    }

    fn settle_driven_bodies(&mut self, rid: Rid) -> Result {
        let space = self.spaces.get_mut(rid)?;
        for rid in std::mem::take(&mut space.driven) {
            let object = self.objects.get_mut(rid)?;
            let (Some(home), body) = (object.home, &mut object.body) else { continue };
            let (total, target) = (space.world.velocity(home.body)?, body.target.take());
            body.last_motion = Velocity::default();
            if let Some(target) = &target {
                (object.placement, object.transform) = **target;
                let (linear, angular) = (total.linear - body.velocity.linear, total.angular - body.velocity.angular);
                body.last_motion = Velocity { linear, angular };
            }
            log::or_report(
                "a kinematic body",
                space.world.set_pose(home.body, &object.placement.pose()).map_err(Into::into),
            );
            // One that has moved stays for a step more, to tell its node that it has stopped.
            space.driven.extend((target.is_some() || body.has_moving_surface()).then_some(rid));
            space.moved.extend((body.mode == Mode::Kinematic).then_some(rid));
        }
        Ok(())
    }

    pub fn take_notices(&mut self, space: Rid) -> Notices {
        self.spaces.find_mut(space).map_or_else(Notices::default, |space| Notices {
            moved: std::mem::take(&mut space.moved),
            overlap_changes: std::mem::take(&mut space.overlap_changes),
        })
    }

    /// For when the nodes already know where their bodies are.
    pub fn mark_as_told(&mut self, space: Rid) {
        self.spaces.find_mut(space).into_iter().for_each(|space| space.moved.clear());
    }

    /// A body's callbacks in the order to call them, unless an earlier callback has taken it out of its space.
    #[inline]
    pub fn listeners(&self, rid: Rid) -> Option<[Option<Arc<Callback>>; 2]> {
        let body = &self.objects.find(rid).filter(|object| object.home.is_some())?.body;
        (body.on_integrate.is_some() || body.on_sync.is_some())
            .then(|| [body.on_integrate.clone(), body.on_sync.clone()])
    }

    pub fn monitor_of(&self, change: &OverlapChange) -> Option<Arc<Callback>> {
        let area = self.objects.find(change.area).filter(|object| object.home.is_some())?.area.as_ref()?;
        area.monitors[usize::from(change.overlap.is_area)].clone()
    }
}

/// Where a velocity takes a pose in some time.
fn carried(pose: Pose, velocity: &Velocity, time: f32) -> Pose {
    let turn = vector(velocity.angular)
        .try_normalized()
        .map(|axis| Quat::from_axis_angle(vec3(axis), velocity.angular.length() * time));
    Pose {
        position: pose.position + (velocity.linear * time).to_f64(),
        rotation: turn.map_or(pose.rotation, |turn| turn * pose.rotation),
    }
}
