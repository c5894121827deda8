//! A body with one collider, described before it is added.

use crate::{Random, Xyz, neutral};
use dolmen::{BODY_KINEMATIC, BODY_STATIC, BodyDef, Child, ColliderDef, Frame, Geometry, Quat, Vec3};
use dolmen_neutral_scenes::parts;

/// A shape with a material, a place and a motion. It starts dynamic and at rest at the origin, with density 1,000,
/// friction 0.6 and no bounce. Clones share their geometry.
#[derive(Clone, Debug)]
pub struct Part {
    pub body: BodyDef,
    pub collider: ColliderDef,
    pub geometry: Geometry,
    /// Overrides the collider's density.
    pub(crate) mass: Option<f32>,
}

/// A part from the result of any of `Geometry`'s constructors.
#[track_caller]
pub fn shape(geometry: dolmen::Result<Geometry>) -> Part {
    Part { body: BodyDef::default(), collider: ColliderDef::default(), geometry: geometry.unwrap(), mass: None }
}

pub fn sphere(radius: f32) -> Part {
    shape(Geometry::sphere(radius))
}

/// A box, from its full edge lengths.
pub fn cuboid(size: impl Xyz) -> Part {
    shape(Geometry::cuboid(size.vector() * 0.5))
}

/// A box one metre each way.
pub fn cube() -> Part {
    cuboid([1, 1, 1])
}

/// An upright capsule.
pub fn capsule(radius: f32, half_length: f32) -> Part {
    shape(Geometry::capsule(radius, half_length))
}

/// An upright cylinder.
pub fn cylinder(radius: f32, half_length: f32) -> Part {
    shape(Geometry::cylinder(radius, half_length))
}

/// A cone with its tip up.
pub fn cone(radius: f32, half_length: f32) -> Part {
    shape(Geometry::cone(radius, half_length))
}

/// The radii are the lower ball's and the upper one's.
pub fn tapered_capsule([lower, upper]: [f32; 2], half_length: f32) -> Part {
    shape(Geometry::tapered_capsule(lower, upper, half_length))
}

/// The radii are the lower disc's and the upper one's.
pub fn tapered_cylinder([lower, upper]: [f32; 2], half_length: f32) -> Part {
    shape(Geometry::tapered_cylinder(lower, upper, half_length))
}

/// All of space below y = 0, static.
pub fn plane() -> Part {
    shape(Ok(Geometry::plane())).fixed()
}

/// The parts' shapes as one, each where its pose puts it.
pub fn compound(parts: &[Part]) -> Part {
    let child = |Part { body, geometry, .. }: &Part| {
        Child::new(geometry, Frame { position: body.pose.position.to_f32(), rotation: body.pose.rotation })
    };
    shape(Geometry::compound(&parts.iter().map(child).collect::<Vec<_>>()))
}

pub fn hull(points: &[Vec3]) -> Part {
    shape(Geometry::hull(points))
}

/// The hull of points spread evenly over an ellipsoid.
pub fn pebble(count: usize, radii: Vec3) -> Part {
    neutral::part(&parts::pebble(count, [radii.x, radii.y, radii.z].into()))
}

/// A box, sphere, capsule or hull, as in the pile.
pub fn random_shape(random: &mut Random) -> Part {
    neutral::part(&parts::random_shape(&mut random.0))
}

/// The corners of a box with these full edge lengths.
pub fn corners(size: impl Xyz) -> [Vec3; 8] {
    let size = size.vector();
    std::array::from_fn(|corner| [0, 1, 2].map(|axis| size[axis] * ((corner >> axis & 1) as f32 - 0.5)).into())
}

/// A static square slab, 2 m thick, whose top is y = 0.
pub fn ground(side: f32) -> Part {
    cuboid([side, 2.0, side]).at([0, -1, 0]).fixed()
}

/// A static mesh of `count` by `count` squares about the origin, at `height(x, z)`.
pub fn terrain(count: u32, width: f32, height: impl Fn(f32, f32) -> f32) -> Part {
    let (points, triangles) = terrain_mesh(count, width, height);
    shape(Geometry::mesh(&points, &triangles, 0)).fixed()
}

/// The points and triangles of a [`terrain`].
pub fn terrain_mesh(count: u32, width: f32, height: impl Fn(f32, f32) -> f32) -> (Vec<Vec3>, Vec<[u32; 3]>) {
    let (points, triangles) = parts::terrain_mesh(count, width, height);
    (points.into_iter().map(neutral::vector).collect(), triangles)
}

/// A level [`terrain`].
pub fn grid(count: u32, width: f32) -> Part {
    terrain(count, width, |_, _| 0.0)
}

impl Part {
    /// Changes any setting of the body.
    pub fn with_body(mut self, change: impl FnOnce(&mut BodyDef)) -> Self {
        change(&mut self.body);
        self
    }

    /// Changes any setting of the collider.
    pub fn with_collider(mut self, change: impl FnOnce(&mut ColliderDef)) -> Self {
        change(&mut self.collider);
        self
    }

    pub fn at(self, position: impl Xyz) -> Self {
        self.with_body(|body| body.pose.position = position.point())
    }

    pub fn turned(self, rotation: Quat) -> Self {
        self.with_body(|body| body.pose.rotation = rotation)
    }

    pub fn moving(self, velocity: impl Xyz) -> Self {
        self.with_body(|body| body.velocity.linear = velocity.vector())
    }

    pub fn spinning(self, spin: impl Xyz) -> Self {
        self.with_body(|body| body.velocity.angular = spin.vector())
    }

    /// Takes a `BODY_*` constant.
    pub fn kind(self, kind: u32) -> Self {
        self.with_body(|body| body.kind = kind)
    }

    /// Makes the body static.
    pub fn fixed(self) -> Self {
        self.kind(BODY_STATIC)
    }

    pub fn kinematic(self) -> Self {
        self.kind(BODY_KINEMATIC)
    }

    /// Takes `LOCK_*` bits.
    pub fn locked(self, axes: u32) -> Self {
        self.with_body(|body| body.locked_axes = axes)
    }

    pub fn bullet(self) -> Self {
        self.with_body(|body| body.is_bullet = 1)
    }

    pub fn scaled(self, scale: impl Xyz) -> Self {
        self.with_collider(|collider| collider.scale = scale.vector())
    }

    pub fn density(self, density: f32) -> Self {
        self.with_collider(|collider| collider.density = density)
    }

    /// Picks the density that gives this many kilograms.
    pub fn mass(self, mass: f32) -> Self {
        Part { mass: Some(mass), ..self }
    }

    pub fn friction(self, friction: f32) -> Self {
        self.with_collider(|collider| collider.friction = friction)
    }

    pub fn restitution(self, restitution: f32) -> Self {
        self.with_collider(|collider| collider.restitution = restitution)
    }

    /// Adds `COLLIDER_*` bits.
    pub fn flags(self, flags: u32) -> Self {
        self.with_collider(|collider| collider.flags |= flags)
    }

    /// Takes the number of one of the world's materials.
    pub fn material(self, number: u32) -> Self {
        self.with_collider(|collider| collider.material = number)
    }

    /// Parts that share a group, from 1 to 63, do not collide with each other.
    pub fn group(self, group: u32) -> Self {
        assert!((1..64).contains(&group), "group is {group}; expected 1 to 63");
        self.with_collider(|collider| (collider.category, collider.mask) = (1 << group, !(1 << group)))
    }
}
