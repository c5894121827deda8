//! Asking where the colliders are. Queries see every edit at once.

use super::World;
use crate::api::{Hit, QueryFilter, Ray};
use crate::error::Result;
use crate::query;

impl World {
    /// The closest hit along a ray. A ray that starts inside a solid shape does not hit that shape.
    #[inline]
    pub fn cast_ray(&self, ray: &Ray, filter: &QueryFilter) -> Result<Option<Hit>> {
        Ok(query::cast_ray(&self.state, &self.broad, &ray.checked()?, filter))
    }
}
