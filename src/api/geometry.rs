//! The options of shapes.

use super::GeometryHandle;
use crate::math::Frame;

/// A mesh flag: triangles collide and stop rays on both sides.
pub const MESH_TWO_SIDED: u32 = 1;
/// A mesh flag: triangles wind clockwise when seen from outside.
pub const MESH_CLOCKWISE: u32 = 2;

/// In place of a material's number: the triangle, cell or child has its collider's material.
pub const NO_MATERIAL: u16 = 0xFFFF;
/// In place of a material's number: the heightfield has no surface in this cell.
pub const HOLE: u16 = 0xFFFE;

/// One shape of a compound.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct CompoundChild {
    /// Anything but a plane. The compound keeps its own reference.
    pub(crate) geometry: GeometryHandle,
    /// Where it lies in the compound.
    pub frame: Frame,
    /// The number of the material of those of its parts that have none of their own, or `DOLMEN_NO_MATERIAL`.
    pub material: u32,
}
