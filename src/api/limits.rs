//! The limits of the engine. A later release may widen one, and never narrows it.

/// The most bodies in a world.
pub const MAX_BODIES: u32 = 16_777_216;
/// The most colliders in a world.
pub const MAX_COLLIDERS: u32 = 16_777_216;
/// The most joints in a world.
pub const MAX_JOINTS: u32 = 16_777_216;
/// The most threads in a step.
pub const MAX_THREADS: u32 = 256;
/// The most moving colliders that may be upon one, if they could not all fit there. Beyond that it starts no contact with
/// them until it has room.
pub const MAX_CROWD: u32 = 512;

/// The most points that a hull is made from.
pub const MAX_HULL_POINTS: u32 = 4_194_304;
/// The most points in a mesh.
pub const MAX_MESH_POINTS: u32 = 268_435_456;
/// The most triangles in a mesh.
pub const MAX_MESH_TRIANGLES: u32 = 268_435_456;
/// The most heights along a side of a heightfield.
pub const MAX_HEIGHTFIELD_SIDE: u32 = 32_769;
/// The most shapes in a compound, with those in its nested compounds counted each time that they occur.
pub const MAX_COMPOUND_PARTS: u32 = 1_048_576;
/// The most compounds that lie one inside another.
pub const MAX_COMPOUND_DEPTH: u32 = 8;
/// The most points in a path.
pub const MAX_PATH_POINTS: u32 = 65_536;
/// The most bones in a ragdoll.
pub const MAX_BONES: u32 = 256;

/// The farthest that a position may be from the origin along any axis, in metres.
pub const MAX_COORDINATE: f64 = 1e9;
/// The farthest that a frame may be from its body's origin along any axis, in metres.
pub const MAX_OFFSET: f32 = 1e6;
/// The least radius, half length or spacing of a shape, in metres, and the least factor of a scale.
pub const MIN_SIZE: f32 = 1e-6;
/// The greatest radius, half length or spacing of a shape, in metres, and the greatest factor of a scale.
pub const MAX_SIZE: f32 = 1e6;
/// The least mass of a body, in kg.
pub const MIN_MASS: f32 = 1e-12;
/// The greatest mass of a body or collider, in kg.
pub const MAX_MASS: f32 = 1e18;
/// The least moment of inertia, in kg m².
pub const MIN_INERTIA: f32 = 1e-24;
/// The greatest moment of inertia, in kg m².
pub const MAX_INERTIA: f32 = 1e30;
/// The greatest component of a velocity, force, torque or impulse, in SI units. Its square is still finite.
pub const MAX_MAGNITUDE: f32 = 1e18;
/// The highest that a world's cap on speed can be set, in m/s.
pub const MAX_LINEAR_SPEED: f32 = 1e8;
/// The highest that a world's cap on spin can be set, in rad/s.
pub const MAX_ANGULAR_SPEED: f32 = 1e6;
/// A shorter step counts as 0, in seconds.
pub const MIN_STEP: f32 = 1e-6;
/// The longest step, in seconds.
pub const MAX_STEP: f32 = 10.0;
