//! A hull's part in portable bytes: its vertices and faces, from which the packs are filled again.

use super::Hull;
use crate::api;
use crate::error::Result;
use crate::geometry::{check, mass::Moments};
use crate::math::{Aabb, Vec3};
use crate::persist::{Reader, Writer, as_damage, damaged, portable_fields};

#[derive(Default)]
pub(super) struct StoredHull {
    pub vertices: Vec<Vec3>,
    pub faces: Vec<Side>,
    pub moments: Moments,
    pub fingerprint: u64,
}

#[derive(Default)]
pub(super) struct Side {
    pub normal: Vec3,
    pub offset: f32,
    pub corners: Vec<u32>,
}

portable_fields! {
    StoredHull { vertices, faces, moments, fingerprint }
    Side { normal, offset, corners }
    Moments { volume, centre, spread }
}

impl Hull {
    pub(in crate::geometry) fn write(&self, writer: &mut Writer) {
        if !writer.can_hold(self.face_count as usize * size_of::<Side>() + size_of_val(&*self.faces)) {
            return;
        }
        let side = |face| {
            let (normal, offset) = self.plane(face);
            Side { normal, offset, corners: self.corners(face).to_vec() }
        };
        let (vertices, faces) = (self.vertices().collect(), (0..self.face_count).map(side).collect());
        writer.one(&StoredHull { vertices, faces, moments: *self.moments, fingerprint: self.fingerprint });
    }

    pub(in crate::geometry) fn read(reader: &mut Reader) -> Result<Self> {
        let stored: StoredHull = reader.one()?;
        api::check::count("vertices", stored.vertices.len(), api::MAX_HULL_POINTS).map_err(as_damage)?;
        check::points(&stored.vertices).map_err(as_damage)?;
        if !stored.is_whole() {
            let (vertices, faces) = (stored.vertices.len(), stored.faces.len());
            return Err(damaged(format_args!(
                "a hull's {vertices} vertices, {faces} faces and mass do not fit together"
            )));
        }
        Ok(Self::packed(stored))
    }
}

impl StoredHull {
    /// It leaves out convexity, which would take time in the square of the size.
    fn is_whole(&self) -> bool {
        let bounds = self.vertices.iter().fold(Aabb::EMPTY, |bounds, &vertex| bounds.including(vertex));
        let extent = bounds.size().largest();
        let slop = 1e-3 * extent + 1e-5 * bounds.centre().length();
        let is_flat = |Side { normal, offset, corners }: &Side| {
            let lies_on = |vertex: &Vec3| (normal.dot(*vertex) - offset).abs() <= slop;
            (normal.length_squared() - 1.0).abs() < 1e-3
                && corners.len() >= 2
                && corners.iter().all(|&corner| self.vertices.get(corner as usize).is_some_and(lies_on))
        };
        let (Moments { volume, centre, spread }, span) = (self.moments, f64::from(2.0 * extent));
        let mut spreads = spread.to_matrix().columns().into_iter().map(|column| column.abs().largest());
        self.vertices.len() >= 3
            && (3..=2 * self.vertices.len()).contains(&self.faces.len())
            && extent > 0.0
            && self.faces.iter().all(is_flat)
            && (0.0..=span * span * span).contains(&volume)
            && bounds.padded(slop).contains(&Aabb::around(centre.to_f32(), Vec3::ZERO))
            && spreads.all(|spread| spread <= volume * span * span)
    }
}
