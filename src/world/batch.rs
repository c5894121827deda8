//! Calls on many bodies or rays. Each checks every element before it acts on any.

use super::World;
use crate::api::{Body, Filter, Hit, Ray, check};
use crate::error::Result;
use crate::math::Pose;

impl World {
    /// The pose of each body.
    pub fn poses(&self, bodies: &[Body]) -> Result<impl Iterator<Item = Pose>> {
        check::each("bodies", bodies, |&body| self.pose(body))?;
        Ok(bodies.iter().flat_map(|&body| self.pose(body)))
    }

    /// Teleports each body to its pose, as [`World::set_pose`] does.
    pub fn set_poses(&mut self, bodies: &[Body], poses: impl ExactSizeIterator<Item = Pose> + Clone) -> Result<()> {
        check::within("the number of poses", poses.len() as f64, bodies.len() as f64, bodies.len() as f64)?;
        check::each("bodies", bodies, |&body| self.pose(body))?;
        check::each("poses", poses.clone(), |pose| check::pose("pose", &pose))?;
        bodies.iter().zip(poses).try_for_each(|(&body, pose)| self.set_pose(body, &pose))
    }

    /// The closest hit along each ray, as [`World::cast_ray`] finds it.
    pub fn cast_rays(&self, rays: &[Ray], filter: &dyn Filter) -> Result<impl Iterator<Item = Option<Hit>>> {
        self.filtered(filter)?;
        check::each("rays", rays, Ray::checked)?;
        Ok(rays.iter().flat_map(|ray| self.cast_ray(ray, filter)))
    }
}
