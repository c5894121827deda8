//! Hard scenes made from a seed. Each is stable by construction, and knows from statics or a closed form where its
//! bodies belong at any time.

mod frames;
mod moving;
mod stacks;

use crate::prelude::*;

pub const SCENES: &[Scene] =
    &[Scene::new("generated", "A structure with masses spread over six decades. The case is the seed.", |stage| {
        generate(stage, stage.case as u64);
    })
    .steps(600)
    .cases(&[0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0], 3.0)];

/// Each builds its bodies about the origin, and returns their size in metres.
type Family = (&'static str, fn(&mut Site) -> f32);

const FAMILIES: &[Family] = &[
    ("stack", stacks::stack),
    ("platforms", stacks::platforms),
    ("hanging load", frames::hanging_load),
    ("truss", frames::truss),
    ("welded beam", frames::welded_beam),
    ("skids", moving::skids),
    ("rollers", moving::rollers),
    ("cart", moving::cart),
];

/// What a seed made.
#[derive(Clone, Copy, Debug)]
pub struct Generated {
    pub family: &'static str,
    /// The greatest extent of the moving bodies, in metres.
    pub size: f32,
}

/// Fills an empty stage and sets its step length. The stage gets two figures: `worst_error_pct`, the farthest that any
/// body has been from its place less 1 mm, as a share of the size; and `worst_gain_pct`, the most that the energy has been above
/// its start, as a share of the weight times the size.
pub fn generate(stage: &mut Stage, seed: u64) -> Generated {
    let mut random = Random::new(seed);
    let (family, build) = FAMILIES[seed as usize % FAMILIES.len()];
    stage.step_length = 1.0 / random.pick(&[30.0, 50.0, 60.0, 90.0, 120.0, 240.0]);
    let scale = 0.03 * libm::powf(1e3, random.range(0.0, 1.0));
    let heading = turn(Vec3::Y, random.range(0.0, 2.0 * PI));
    let mut site = Site { stage, random, scale, heading, motions: Vec::new() };
    let size = build(&mut site);

    let motions = site.motions;
    stage.worst_figure("worst_error_pct", 1, move |stage| {
        let error = |(body, motion): &(Body, Motion)| (stage.displacement(*body) - motion.after(stage.time())).length();
        100.0 * worse(worst(motions.iter().map(error)) - 1e-3, 0.0) / f64::from(size)
    });
    let weight: f64 = stage.dynamic_bodies().map(|body| GRAVITY * stage.mass(body)).sum();
    let start = stage.energy();
    stage.worst_figure("worst_gain_pct", 1, move |stage| 100.0 * (stage.energy() - start) / (weight * f64::from(size)));
    Generated { family, size }
}

/// A straight run that slows evenly, and stays where it stops.
#[derive(Clone, Copy, Default)]
struct Motion {
    velocity: Vec3,
    /// m/s².
    braking: f32,
}

impl Motion {
    fn after(&self, time: f32) -> Point {
        let speed = self.velocity.length();
        if self.braking == 0.0 {
            return (self.velocity * time).to_f64();
        }
        let time = smaller(time, speed / self.braking);
        (self.velocity * (time - 0.5 * self.braking * time * time / speed)).to_f64()
    }
}

/// A stage in axes that are turned about the vertical.
struct Site<'a> {
    stage: &'a mut Stage,
    random: Random,
    /// About how large the scene should be: from 3 cm to 30 m.
    scale: f32,
    heading: Quat,
    motions: Vec<(Body, Motion)>,
}

impl Site<'_> {
    /// A mass from the given decades, out of 0 to 6.
    fn mass(&mut self, least: f32, most: f32) -> f32 {
        self.scale * self.scale * self.scale * libm::powf(10.0, self.random.range(least, most))
    }

    fn length(&mut self, least: f32, most: f32) -> f32 {
        self.scale * self.random.range(least, most)
    }

    fn count(&mut self, least: usize, most: usize) -> usize {
        least + self.random.below(most - least + 1)
    }

    fn add_ground(&mut self, friction: f32) {
        let slab = cuboid(vec3(40.0, 1.0, 40.0) * self.scale).at(Vec3::Y * (-0.5 * self.scale));
        self.stage.add(slab.friction(friction).fixed());
    }

    /// Adds a body that should keep its velocity, but for `braking`.
    fn add_braking(&mut self, mut part: Part, braking: f32) -> Body {
        let BodyDef { pose, velocity, .. } = &mut part.body;
        *pose = Pose { position: self.place(pose.position.to_f32()), rotation: self.heading * pose.rotation };
        [velocity.linear, velocity.angular] = [velocity.linear, velocity.angular].map(|v| self.heading.rotate(v));
        let motion = Motion { velocity: velocity.linear, braking };
        let body = self.stage.add(part);
        self.motions.push((body, motion));
        body
    }

    fn add(&mut self, part: Part) -> Body {
        self.add_braking(part, 0.0)
    }

    /// A bar between two points, which collides with no other bar.
    fn add_bar(&mut self, from: Vec3, to: Vec3, mass: f32) -> Body {
        let length = (to - from).length();
        let width = length * self.random.range(0.05, 0.25);
        let bar = cuboid([length, width, width]).turned(Quat::from_arc(Vec3::X, (to - from) / length));
        self.add(bar.at((from + to) * 0.5).mass(mass).group(1))
    }

    /// A hinge turns about the site's z.
    fn join(&mut self, kind: u32, a: Body, b: Body, anchor: Vec3) {
        self.stage.join(kind, a, b, self.place(anchor), self.heading.rotate(Vec3::Z));
    }

    fn place(&self, point: Vec3) -> Point {
        let (sin, cos) = (f64::from(self.heading.y), f64::from(self.heading.w));
        let angle = 2.0 * libm::atan2(sin, cos);
        let ((sin, cos), Point { x, y, z }) = (libm::sincos(angle), point.to_f64());
        Point::new(cos * x + sin * z, y, cos * z - sin * x)
    }
}
