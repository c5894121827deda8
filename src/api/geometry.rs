//! The options of shapes.

use super::GeometryHandle;
use crate::math::{Frame, Vec3};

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

/// A kind of geometry: a ball.
pub const GEOMETRY_SPHERE: u32 = 0;
/// A kind of geometry: a capsule.
pub const GEOMETRY_CAPSULE: u32 = 1;
/// A kind of geometry: a box.
pub const GEOMETRY_BOX: u32 = 2;
/// A kind of geometry: a cylinder.
pub const GEOMETRY_CYLINDER: u32 = 3;
/// A kind of geometry: a cone with its tip up.
pub const GEOMETRY_CONE: u32 = 4;
/// A kind of geometry: a capsule whose two radii differ.
pub const GEOMETRY_TAPERED_CAPSULE: u32 = 5;
/// A kind of geometry: any other solid between two discs.
pub const GEOMETRY_TAPERED_CYLINDER: u32 = 6;
/// A kind of geometry: a convex hull, or a box with a side of 0.
pub const GEOMETRY_HULL: u32 = 7;
/// A kind of geometry: a plane.
pub const GEOMETRY_PLANE: u32 = 8;
/// A kind of geometry: a mesh.
pub const GEOMETRY_MESH: u32 = 9;
/// A kind of geometry: a heightfield.
pub const GEOMETRY_HEIGHTFIELD: u32 = 10;
/// A kind of geometry: a compound, or a decomposition.
pub const GEOMETRY_COMPOUND: u32 = 11;

/// What a geometry is. All is in its own frame. Fields that its kind lacks are 0.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct GeometryInfo {
    /// A `DOLMEN_GEOMETRY_*` constant.
    pub kind: u32,
    /// Of a round shape, in metres; where it has two, the lower.
    pub radius: f32,
    /// The upper one, in metres.
    pub upper_radius: f32,
    /// Along y, in metres.
    pub half_length: f32,
    /// Of a box, in metres.
    pub half_extents: Vec3,
    /// Where a scale has taken the x axis that the sizes above are measured along: a factor on each axis. It is (1, 0, 0) unless the kind
    /// cannot absorb the scale, as for an ellipsoid, a hull or a mesh. For a heightfield it is the step from one column to the next.
    pub stretch_x: Vec3,
    /// The same for y, a factor on each axis.
    pub stretch_y: Vec3,
    /// The same for z, a factor on each axis.
    pub stretch_z: Vec3,
    /// The lower corner of its bounds, in metres. A plane's reach `DOLMEN_MAX_COORDINATE`.
    pub lower: Vec3,
    /// The upper corner, in metres.
    pub upper: Vec3,
    /// m³. A mesh has that of the solid that it encloses.
    pub volume: f32,
    /// The centre of that volume, in metres.
    pub center: Vec3,
    /// Of a compound.
    pub child_count: u32,
    /// Of a hull, a heightfield, or a mesh once it is welded.
    pub vertex_count: u32,
    /// A hull's faces, a heightfield's cells, or a mesh's triangles that have an area.
    pub face_count: u32,
}
