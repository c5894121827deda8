//! Asking where the colliders are. Queries see every edit at once.

use super::World;
use crate::api::{Hit, QueryFilter, Ray, check};
use crate::error::Result;
use crate::query;

impl World {
    /// The closest hit along a ray. A ray that starts inside a solid shape does not hit that shape.
    #[inline]
    pub fn cast_ray(&self, ray: &Ray, filter: &QueryFilter) -> Result<Option<Hit>> {
        self.check_filter(filter)?;
        Ok(query::cast_ray(&self.state, &self.broad, &ray.checked()?, filter))
    }

    #[inline]
    pub(super) fn check_filter(&self, filter: &QueryFilter) -> Result<()> {
        check::within("filter.reserved", filter.reserved, 0, 0)?;
        if filter.ignored_body.id != 0 {
            self.state.bodies.find("filter.ignored_body", filter.ignored_body)?;
        }
        Ok(())
    }
}
