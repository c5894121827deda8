//! Questions about where the colliders are. They read the state and the broad phase, and change neither.

mod ray;

pub(crate) use ray::cast_ray;
