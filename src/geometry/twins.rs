//! Lets colliders share a shape that was made anew for each, so that a step finds it in the cache.

use super::{Geometry, Shape};
use std::sync::{Arc, Weak};

/// A level has a few hundred kinds of prop at most. One that is forgotten costs only memory.
const REMEMBERED: usize = 1024;

#[derive(Default)]
pub(crate) struct Twins {
    /// By fingerprint. It is empty until it is needed.
    recent: Vec<Weak<Shape>>,
}

impl Twins {
    /// A geometry that has the same bits as this one, and is already in use if any is.
    pub fn shared(&mut self, geometry: &Geometry) -> Geometry {
        let shape = geometry.shape();
        if !matches!(
            shape,
            Shape::Sphere { .. } | Shape::Capsule { .. } | Shape::Cuboid { .. } | Shape::Revolved(_) | Shape::Hull(_)
        ) {
            return geometry.clone();
        }
        self.recent.resize(REMEMBERED, Weak::new());
        let slot = &mut self.recent[(shape.fingerprint() >> 32) as usize % REMEMBERED];
        match slot.upgrade().filter(|twin| Arc::ptr_eq(twin, &geometry.0) || are_twins(twin, shape)) {
            Some(twin) => Geometry(twin),
            None => {
                *slot = Arc::downgrade(&geometry.0);
                geometry.clone()
            }
        }
    }
}

fn are_twins(first: &Shape, second: &Shape) -> bool {
    first.fingerprint() == second.fingerprint()
        && match (first, second) {
            // Another release may have cooked the same points in another way.
            (Shape::Hull(a), Shape::Hull(b)) => a.vertex_packs() == b.vertex_packs() && a.planes() == b.planes(),
            _ => true,
        }
}
