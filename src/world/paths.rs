//! Giving a path joint its path.

use super::World;
use crate::api::*;
use crate::error::{Cause, Error, Result};
use crate::geometry::Path;
use crate::math::{Frame, Pose, Vec3};
use crate::state::{NONE, State};
use std::sync::Arc;

impl World {
    /// Gives a path joint a smooth curve through points of its first frame, and wakes the bodies. The second body joins
    /// it where it is nearest. An open path limits `AXIS_X` to its length, and a closed one frees it.
    pub fn set_joint_path(&mut self, joint: Joint, points: &[PathPoint], is_closed: bool) -> Result<()> {
        let (joint, path) = (self.find_path_joint(joint)?, Arc::new(Path::new(points, is_closed)?));
        if self.controls(joint).path.as_ref() != Some(&path) {
            self.change_controls(joint, |controls| {
                let along = &mut controls.axes[AXIS_X as usize].def;
                (along.has_limit, along.lower, along.upper) = (u32::from(!is_closed), 0.0, path.length() as f32);
                controls.path = Some(path);
            });
            find_place(&mut self.state, joint);
        }
        Ok(())
    }

    /// The points of a joint's path, and whether it is closed. There are none until it is given one.
    pub fn joint_path(&self, joint: Joint) -> Result<(&[PathPoint], bool)> {
        Ok(self.path(joint)?.map_or((&[], false), |path| (&path.points, path.is_closed)))
    }

    /// The length of a joint's path in metres, or 0 until it is given one.
    pub fn joint_path_length(&self, joint: Joint) -> Result<f32> {
        Ok(self.path(joint)?.map_or(0.0, |path| path.length() as f32))
    }

    /// The place and the axes of a joint's path at a distance along it, in the world.
    pub fn joint_path_pose(&self, joint: Joint, distance: f32) -> Result<Pose> {
        let (path, distance) = (self.path(joint)?, check::within("distance", distance, -FARTHEST, FARTHEST)?);
        let record = &self.state.joints[self.find_path_joint(joint)?];
        let straight = Frame { position: Vec3::X * distance, ..Frame::IDENTITY };
        let base = self.state.bodies[record.bodies[0]].pose.carry(&record.frames[0]);
        Ok(base.carry(&path.map_or(straight, |path| path.at(distance.into()).frame)))
    }

    fn path(&self, joint: Joint) -> Result<Option<&Path>> {
        Ok(self.state.controls[self.state.joints[self.find_path_joint(joint)?].controls].path.as_deref())
    }

    fn find_path_joint(&self, joint: Joint) -> Result<u32> {
        let index = self.state.joints.find("joint", joint)?;
        if u32::from(self.state.joints[index].kind) == JOINT_PATH {
            return Ok(index);
        }
        let message = format_args!("joint is {:#x}, of another kind; expected a path joint", joint.id);
        Err(Error::new(Cause::Incompatible, message).about(joint.id))
    }
}

/// After an edit that may have made a joint's second frame jump along its path. Nothing for a joint that has none.
pub(super) fn find_place(state: &mut State, joint: u32) {
    let record = &state.joints[joint];
    let Some(path) = (record.controls != NONE).then(|| state.controls[record.controls].path.as_ref()).flatten() else {
        return;
    };
    let point = state.bodies[record.bodies[1]].pose.to_world(record.frames[1].position);
    let point = record.frames[0].to_local(state.bodies[record.bodies[0]].pose.to_local(point));
    let distance = path.find(point, state.controls[record.controls].axes[AXIS_X as usize].position.into()) as f32;
    state.controls[record.controls].axes[AXIS_X as usize].position = distance;
}
