//! Seeded small problems.

use crate::math::random::Random;
use crate::math::{Point, Sym3, Vec3};
use crate::solver::problem::{Bound, FIXED, Link, LinkKind, Problem, ProblemBody, Row};

const NORMAL: Bound = Bound::Between { lower: 0.0, upper: f64::INFINITY };
const EQUALITY: Bound = Bound::Between { lower: f64::NEG_INFINITY, upper: f64::INFINITY };
/// What gravity adds to a speed in one step.
pub const FALL: f64 = 9.81 / 60.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Friction {
    None,
    Fixed,
    Cone,
    Pyramid,
}

#[derive(Default)]
struct Builder {
    problem: Problem,
    centres: Vec<Point>,
}

impl Builder {
    fn body(&mut self, centre: Point, mass: f64, inverse_inertia: Sym3<f64>, free_velocity: [f64; 6]) {
        self.centres.push(centre);
        let (inverse_mass, inverse_inertia) = (Point::splat(1.0 / mass), inverse_inertia * (1.0 / mass));
        self.problem.bodies.push(ProblemBody { inverse_mass, inverse_inertia, free_velocity, velocity: [0.0; 6] });
    }

    fn link(&mut self, bodies: [u32; 2], kind: LinkKind) {
        let start = self.problem.rows.len();
        self.problem.links.push(Link { bodies, rows: start..start, kind, levers: Default::default() });
    }

    /// A row that pushes along `force` at `point` and turns about `torque`.
    fn row(&mut self, point: Point, force: Point, torque: Point, target: f64, bound: Bound) {
        let link = self.problem.links.last_mut().unwrap();
        link.rows.end += 1;
        let jacobian = [(link.bodies[0], -1.0), (link.bodies[1], 1.0)].map(|(body, sign)| {
            let centre = self.centres.get(body as usize).copied().unwrap_or_default();
            let turn = (point - centre).cross(force) + torque;
            [force.x, force.y, force.z, turn.x, turn.y, turn.z].map(|entry| entry * sign)
        });
        self.problem.rows.push(Row { error: 0.0, jacobian, target, compliance: 0.0, bound, impulse: 0.0 });
    }

    /// A manifold with a corner of a square for each target.
    fn contact(
        &mut self,
        bodies: [u32; 2],
        centre: Point,
        normal: Point,
        targets: &[f64],
        friction: Friction,
        ratio: f64,
    ) {
        self.link(bodies, LinkKind::Contact { normals: targets.len() });
        let ([along, across], zero) = (normal.tangents(), Point::zero());
        for ([x, y], &target) in [[0.5, 0.5], [-0.5, 0.5], [-0.5, -0.5], [0.5, -0.5]].into_iter().zip(targets) {
            self.row(centre + along * x + across * y, normal, zero, target, NORMAL);
        }
        let bounds = match friction {
            Friction::None => return,
            Friction::Fixed => [Bound::Between { lower: -ratio, upper: ratio }; 2],
            Friction::Cone => [Bound::Disc { ratio }, Bound::DiscPartner],
            Friction::Pyramid => [Bound::Proportional { ratio }; 2],
        };
        self.row(centre, along, zero, 0.0, bounds[0]);
        self.row(centre, across, zero, 0.0, bounds[1]);
        if friction != Friction::Fixed {
            self.row(centre, zero, normal, 0.0, Bound::Proportional { ratio: 0.4 * ratio });
        }
    }
}

/// A chain of tilted manifolds and joints, some with redundant points whose targets disagree, thrown at the ground.
pub fn random(seed: u64, friction: Friction) -> Problem {
    let random = &mut Random::new(seed);
    let mut builder = Builder::default();
    let count = 1 + random.below(if friction == Friction::Fixed { 2 } else { 3 }) as u32;
    for body in 0..count {
        let axes = random.rotation().to_f64().normalized().to_matrix();
        let inverse_inertia = Sym3::from_principal(&axes, random.vector(3.0, 9.0).to_f64());
        let [x, y, z, a, b, c] = [(); 6].map(|()| f64::from(random.range(-1.0, 1.0)));
        let centre = random.vector(-0.2, 0.2).to_f64() + Point::new(0.0, f64::from(body) + 0.5, 0.0);
        builder.body(centre, random.range(0.5, 4.0).into(), inverse_inertia, [x, y - 1.0, z, a, b, c]);
        let (bodies, point) = ([body.checked_sub(1).unwrap_or(FIXED), body], Point::new(0.0, body.into(), 0.0));
        let normal = (Vec3::Y + random.vector(-0.3, 0.3)).to_f64().normalized();
        if random.below(4) > 0 {
            let uneven = [0.0, 0.1][random.below(2)];
            let targets = [(); 4].map(|()| f64::from(random.range(-1.0, 1.0)) * uneven);
            let points = [1, 2, 3, 4, 4, 4][random.below(6)];
            builder.contact(bodies, point, normal, &targets[..points], friction, random.range(0.1, 0.8).into());
        } else {
            builder.link(bodies, LinkKind::Joint);
            let ([along, across], zero) = (normal.tangents(), Point::zero());
            [normal, along, across].into_iter().for_each(|axis| builder.row(point, axis, zero, 0.01, EQUALITY));
            builder.row(point, zero, along, 1.0, Bound::Between { lower: -0.1, upper: 0.1 });
            builder.row(point, zero, along, 0.0, Bound::Between { lower: f64::NEG_INFINITY, upper: 0.0 });
            builder.row(point, zero, across, 0.5, EQUALITY);
            builder.problem.rows.last_mut().unwrap().compliance = 2.0;
        }
    }
    builder.problem
}

/// Unit cubes of these masses, each a little off the one below. The top one moves along x and z at `push`.
pub fn stack(masses: &[f64], push: f64, unevenness: f64) -> Problem {
    let random = &mut Random::new(7);
    let mut builder = Builder::default();
    for (body, &mass) in (0..).zip(masses) {
        let push = if body as usize + 1 == masses.len() { push } else { 0.0 };
        let point = Point::new(random.range(-0.01, 0.01).into(), f64::from(body), random.range(-0.01, 0.01).into());
        let inverse_inertia = Sym3::from_diagonal(Point::splat(6.0));
        let centre = Point::new(point.z, point.y + 0.5, point.x);
        builder.body(centre, mass, inverse_inertia, [0.6 * push, -FALL, 0.8 * push, 0.0, 0.0, 0.0]);
        let bodies = [u32::checked_sub(body, 1).unwrap_or(FIXED), body];
        let targets = [(); 4].map(|()| f64::from(random.range(-1.0, 1.0)) * unevenness);
        builder.contact(bodies, point, Vec3::Y.to_f64(), &targets, Friction::Cone, 0.5);
    }
    builder.problem
}
