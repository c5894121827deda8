//! A `Problem` restated as very stiff springs, which gives redundant rows one well-defined answer.
//!
//! A row's *speed* is Jv less its rest speed, and its *slack* is that plus its compliance times its impulse.
//! Slack and impulse are complementary, as in `Problem`.

use super::plane::Plane;
use crate::math::{Real, Sym3, Vector};
use crate::solver::problem::{Bound, LinkKind, Problem};
use crate::sparse::Six;

/// The island's whole weight compresses a contact by this share of its lever. The contact's spring keeps its load from
/// one substep to the next, so each substep is one update of an augmented Lagrangian.
const CONTACT_SAG: f64 = 4e-6;
/// The least and the most stiffness of a contact, in masses of the whole island. The least keeps impacts dead.
const CONTACT_STIFFNESS: [f64; 2] = [300.0, 1e7];
/// How many times stiffer a joint's linear and angular rows are. One whose error is fed back starts each substep
/// unloaded, since doing both is unstable. Any other would creep unless it kept its load as a contact does.
const JOINT_STIFFNESS: [f64; 2] = [10.0, 300.0];
/// A contact springs back no faster than this share of what external forces add in a substep. Otherwise a light body
/// would be launched when its load is taken off.
const MOST_KEPT: f64 = 0.25;
/// The stiffness of a contact when no force acts, as in a bounce.
const IMPACT_STIFFNESS: f64 = 1e4;
/// No row is stiffer than this many times the mass that it acts on, which leaves three digits in the factors.
const MOST_STIFFNESS: f64 = 1e13;
/// The error allowed in a speed, as a share of what external forces add in one substep.
const TOLERANCE: f64 = 2e-3;
/// The error allowed in an impulse, as a share of its link's load.
const LOAD_TOLERANCE: f64 = 2e-3;
/// The error allowed in a speed, as a share of the hardest impact.
const IMPACT_TOLERANCE: f64 = 2e-4;
/// A row whose impulse is this many times what would stop the whole island is fighting another row.
const CONTRADICTION: f64 = 10.0;
/// In m/s.
const LEAST_TOLERANCE: f64 = 1e-6;
/// Stands in for the inverse mass of a locked axis.
const LOCKED: f64 = 1e-40;

#[derive(Clone, Default)]
pub(super) struct Model {
    pub bodies: Vec<Mass>,
    pub springs: Vec<Spring>,
    pub unilaterals: Vec<UnilateralRow>,
    pub cones: Vec<FrictionCone>,
    /// In m/s.
    pub tolerance: f64,
    /// The same before impacts or the caller raise it.
    pub least_tolerance: f64,
    /// The most impulse that the island's own motion could explain, in kg m/s.
    momentum: f64,
    mass: f64,
}

#[derive(Clone, Copy)]
pub(super) struct Mass {
    pub linear: Vector<f64>,
    pub inertia: Sym3<f64>,
    /// See `swing.rs`.
    pub added_inertia: Sym3<f64>,
    pub last_spin: Vector<f64>,
    pub kept_spin: Vector<f64>,
}

/// One for each row.
#[derive(Clone, Copy)]
pub(super) struct Spring {
    pub rest_speed: f64,
    /// The part of that which is the last substep's load.
    kept: f64,
    /// The problem's, plus `give`.
    pub compliance: f64,
    pub give: f64,
    /// The impulse that the row needs for a unit of speed if no other row acts.
    pub mass: f64,
    /// The metres for each unit of the row: 1, or a lever's length for an angular row.
    pub reach: f64,
}

/// A row with one bound: `sign * (impulse - bound) >= 0`.
#[derive(Clone, Copy)]
pub(super) struct UnilateralRow {
    pub row: usize,
    pub link: usize,
    pub sign: f64,
    pub bound: f64,
}

/// One or two rows whose impulse stays within `least_radius + ratio * load` of `centre`: friction, or a motor.
#[derive(Clone, Copy)]
pub(super) struct FrictionCone {
    pub row: usize,
    pub paired: bool,
    pub link: usize,
    pub centre: f64,
    pub least_radius: f64,
    pub ratio: f64,
}

impl Model {
    #[inline(always)]
    pub fn build(&mut self, problem: &Problem) {
        self.bodies.clear();
        let (mut mass, mut inertia, mut kick) = (0.0, 0.0, 0.0);
        for body in &problem.bodies {
            let unlocked = Vector::from(body.inverse_mass.to_array().map(|inverse| 1.0 / (inverse + LOCKED)));
            // Rounded to f32, a singular matrix may be slightly indefinite.
            let Sym3 { xx, yy, zz, .. } = body.inverse_inertia;
            let padding = Sym3::from_diagonal(Vector::new(xx, yy, zz) * 4e-7 + Vector::splat(LOCKED));
            let tensor = (body.inverse_inertia + padding).inverse(0.0);
            self.bodies.push(Mass {
                linear: unlocked,
                inertia: tensor,
                added_inertia: Sym3::default(),
                last_spin: angular(&body.velocity),
                kept_spin: Vector::zero(),
            });
            mass += body.inverse_mass.largest().inverse_or_zero();
            inertia += 3.0 * body.inverse_inertia.trace().inverse_or_zero();
            kick = (linear(&body.free_velocity) - linear(&body.velocity)).length_squared().at_least(kick);
        }
        self.tolerance = (TOLERANCE * kick.sqrt()).at_least(LEAST_TOLERANCE);
        self.least_tolerance = self.tolerance;
        // Bodies that can only turn have no mass to go by.
        let mass = if mass > 0.0 { mass } else { inertia.at_least(LOCKED) };
        let fall = kick.sqrt() * problem.substep;
        self.mass = mass;
        self.springs.clear();
        self.unilaterals.clear();
        self.cones.clear();
        for (index, link) in problem.links.iter().enumerate() {
            let contact = link.kind != LinkKind::Joint;
            let lever_squared = link.levers[0].length_squared().at_least(link.levers[1].length_squared());
            let reach = (inertia / mass + lever_squared).at_least(1e-12).sqrt();
            let stiffness = if fall > 0.0 { fall / (CONTACT_SAG * reach) } else { IMPACT_STIFFNESS };
            let stiffness = mass * stiffness.within(CONTACT_STIFFNESS[0], CONTACT_STIFFNESS[1]);
            let [linear_factor, angular_factor] =
                if contact { [1.0; 2] } else { [JOINT_STIFFNESS[0], JOINT_STIFFNESS[1]] };
            let gives = [linear_factor, angular_factor * reach * reach].map(|factor| 1.0 / (factor * stiffness));
            for (at, row) in link.rows.clone().zip(&problem.rows[link.rows.clone()]) {
                let mut inverse_mass = 0.0;
                for (&body, part) in link.bodies.iter().zip(&row.jacobian) {
                    if let Some(body) = problem.bodies.get(body as usize) {
                        inverse_mass += linear(part).scaled(body.inverse_mass).dot(linear(part))
                            + body.inverse_inertia.apply(angular(part)).dot(angular(part));
                    }
                }
                let (give, reach) = if row.is_angular() { (gives[1], reach) } else { (gives[0], 1.0) };
                let mut give = give.at_least(inverse_mass * (1.0 / MOST_STIFFNESS));
                if row.bound == Bound::DiscPartner {
                    give = self.springs[at - 1].give;
                }
                let most_kept = MOST_KEPT * kick.sqrt() / reach;
                let keeps_load = contact || (row.error == 0.0 && row.compliance == 0.0);
                let kept = if keeps_load { (give * row.impulse).within(-most_kept, most_kept) } else { 0.0 };
                let compliance = row.compliance + give;
                let mass = 1.0 / (inverse_mass + compliance);
                self.springs.push(Spring { rest_speed: row.target + kept, kept, compliance, give, mass, reach });
                self.add_bound(at, index, row.bound);
            }
        }
    }

    /// Allows for how fast the rows are being violated before the solve.
    pub fn note_impacts(&mut self, speeds: &[f64]) {
        let impact =
            |unilateral: &UnilateralRow| -unilateral.sign * speeds[unilateral.row] * self.springs[unilateral.row].reach;
        let impact = self.unilaterals.iter().map(impact).fold(0.0, f64::at_least);
        self.momentum = self.mass * impact.at_least(self.tolerance / TOLERANCE);
        self.tolerance = self.tolerance.at_least(IMPACT_TOLERANCE * impact);
    }

    /// Whether any row has two fixed bounds. A wrong guess about those gives impulses of no meaning.
    pub fn has_motors(&self) -> bool {
        self.cones.iter().any(|cone| cone.least_radius > 0.0)
    }

    /// The most impulse that is not a sign of rows fighting each other, in kg m/s.
    pub fn most_impulse(&self) -> f64 {
        CONTRADICTION * self.momentum
    }

    /// Rows that contradict each other settle on a compromise, but with huge impulses that cancel. If these impulses
    /// are such, it makes that compromise the rows' aim and returns true. Solving again then finds only real loads.
    pub fn give_in(&mut self, impulses: &[f64]) -> bool {
        let most = self.most_impulse();
        let stretch = |spring: &Spring, impulse: f64| spring.give * impulse - spring.kept;
        let fights = (self.springs.iter().zip(impulses))
            .any(|(spring, &impulse)| stretch(spring, impulse).abs() > most * spring.reach * spring.give);
        if fights {
            for (spring, &impulse) in self.springs.iter_mut().zip(impulses) {
                spring.rest_speed -= stretch(spring, impulse);
            }
        }
        fights
    }

    #[inline(always)]
    fn add_bound(&mut self, row: usize, link: usize, bound: Bound) {
        let cone = FrictionCone { row, paired: false, link, centre: 0.0, least_radius: 0.0, ratio: 0.0 };
        match bound {
            Bound::Between { lower, upper } => match (lower.is_finite(), upper.is_finite()) {
                (true, true) => self.cones.push(FrictionCone {
                    centre: 0.5 * (lower + upper),
                    least_radius: 0.5 * (upper - lower),
                    ..cone
                }),
                (true, false) => self.unilaterals.push(UnilateralRow { row, link, sign: 1.0, bound: lower }),
                (false, true) => self.unilaterals.push(UnilateralRow { row, link, sign: -1.0, bound: upper }),
                (false, false) => {}
            },
            Bound::Disc { ratio } => self.cones.push(FrictionCone { paired: true, ratio, ..cone }),
            Bound::Proportional { ratio } => self.cones.push(FrictionCone { ratio, ..cone }),
            Bound::DiscPartner => {}
        }
    }

    /// Each link's load: the sum of what its stops carry.
    #[inline(always)]
    pub fn find_loads(&self, impulses: &[f64], loads: &mut [f64]) {
        loads.fill(0.0);
        for unilateral in &self.unilaterals {
            loads[unilateral.link] += unilateral.carried(impulses);
        }
        loads.iter_mut().for_each(|load| *load = load.at_least(0.0));
    }

    /// The errors that a row may have in its speed and in its impulse, if it carries about `load`.
    #[inline(always)]
    pub fn allowance(&self, row: usize, load: f64) -> (f64, f64) {
        let spring = &self.springs[row];
        let speed = self.tolerance / spring.reach;
        (speed, (speed * spring.mass).at_least(LOAD_TOLERANCE * load))
    }

    /// How far a unilateral row is from complementarity, in allowances.
    #[inline(always)]
    pub fn unilateral_error(&self, unilateral: &UnilateralRow, speeds: &[f64], impulses: &[f64], load: f64) -> f64 {
        let (speed, impulse) = self.allowance(unilateral.row, load);
        let slack = unilateral.sign
            * (speeds[unilateral.row] + self.springs[unilateral.row].compliance * impulses[unilateral.row]);
        (unilateral.carried(impulses) / impulse).at_most(slack / speed).abs()
    }

    /// How far a cone of this radius is from complementarity, in allowances.
    #[inline(always)]
    pub fn cone_error(&self, cone: &FrictionCone, speeds: &[f64], impulses: &[f64], radius: f64) -> f64 {
        let (speed, impulse) = self.allowance(cone.row, radius);
        let slack = cone.read(speeds) + cone.read(impulses) * self.springs[cone.row].compliance;
        let carried = cone.carried(impulses);
        (carried - (carried - slack * (impulse / speed)).no_longer_than(radius)).length() / impulse
    }
}

impl UnilateralRow {
    #[inline(always)]
    pub fn carried(&self, impulses: &[f64]) -> f64 {
        self.sign * (impulses[self.row] - self.bound)
    }
}

impl FrictionCone {
    #[inline(always)]
    pub fn radius(&self, loads: &[f64]) -> f64 {
        self.least_radius + self.ratio * loads[self.link]
    }

    #[inline(always)]
    pub fn read(&self, values: &[f64]) -> Plane {
        Plane(values[self.row], if self.paired { values[self.row + 1] } else { 0.0 })
    }

    #[inline(always)]
    pub fn write(&self, values: &mut [f64], value: Plane) {
        values[self.row] = value.0;
        if self.paired {
            values[self.row + 1] = value.1;
        }
    }

    #[inline(always)]
    pub fn middle(&self) -> Plane {
        Plane(self.centre, 0.0)
    }

    #[inline(always)]
    pub fn carried(&self, impulses: &[f64]) -> Plane {
        self.read(impulses) - self.middle()
    }
}

#[inline(always)]
pub(super) fn linear(six: &Six) -> Vector<f64> {
    Vector::new(six[0], six[1], six[2])
}

#[inline(always)]
pub(super) fn angular(six: &Six) -> Vector<f64> {
    Vector::new(six[3], six[4], six[5])
}
