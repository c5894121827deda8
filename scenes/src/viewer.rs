//! What passes between a scene and a person who watches it.

use dolmen::{Body, Point, Vec3};

/// The keys that are held down.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Keys {
    /// 1 for forward, -1 for back.
    pub forward: f32,
    /// 1 for right, -1 for left.
    pub right: f32,
    /// The same two as a level unit vector in the world, as the camera sees them, or zero.
    pub heading: Vec3,
    /// Jump or brake.
    pub action: bool,
    pub crouch: bool,
}

/// What the camera should show. Without one it takes in the bodies that move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    /// The middle of the picture, unless there is a body to follow.
    pub centre: Point,
    pub followed: Option<Body>,
    /// Of the sphere that fills the picture, in metres.
    pub radius: f32,
    /// Radians about y, from the z axis to the eye.
    pub yaw: f32,
    /// Radians above the horizon.
    pub pitch: f32,
}

impl View {
    pub fn around(centre: impl crate::Xyz, radius: f32) -> Self {
        View { centre: centre.point(), followed: None, radius, yaw: 0.45, pitch: 0.32 }
    }

    pub fn following(body: Body, radius: f32) -> Self {
        View { followed: Some(body), ..Self::around(Vec3::ZERO, radius) }
    }

    pub fn from(self, yaw: f32, pitch: f32) -> Self {
        View { yaw, pitch, ..self }
    }
}
