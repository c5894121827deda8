//! The options of shapes.

/// A mesh flag: triangles collide and stop rays on both sides.
pub const MESH_TWO_SIDED: u32 = 1;
/// A mesh flag: triangles wind clockwise when seen from outside.
pub const MESH_CLOCKWISE: u32 = 2;
