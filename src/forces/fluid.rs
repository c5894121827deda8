//! Finds the fluids that each awake body is in, and what they do to it in the coming step.

use super::wetting::{Bath, Wetted};
use crate::api::{FluidDef, WorldDef};
use crate::collide::Polytope;
use crate::geometry::Shape;
use crate::jobs::ThreadPool;
use crate::math::{Point, Quat, Real, Vec3};
use crate::narrow;
use crate::state::{HAS_BEGUN, IS_SENSOR, Immersion, State};

/// The bodies in a block of work.
const GRAIN: usize = 8;

/// Scratch memory.
#[derive(Default)]
pub(crate) struct Fluids {
    /// In order of motion state, and then with the fluid that prevails first.
    candidates: Vec<Candidate>,
    polytope: Polytope,
}

/// A fluid that a body may be in.
struct Candidate {
    motion: u32,
    def: FluidDef,
    /// 0 for the body's own, 1 for a sensor's and 2 for the world's.
    rank: u8,
    owner: u64,
    up: Vec3,
    /// Of the surface above the body's centre of mass.
    level: f32,
}

impl Fluids {
    /// Adds their forces to the bodies, and lists the immersions for the solver.
    pub fn apply(&mut self, state: &mut State, world: &WorldDef, step: f32, pool: &ThreadPool) {
        state.immersions.clear();
        if state.fluids.is_empty() {
            return;
        }
        self.list_candidates(state, world.gravity);
        let mut immersions = std::mem::take(&mut state.immersions);
        let by_body = self.candidates.chunk_by(|a, b| a.motion == b.motion);
        immersions.extend(by_body.map(|own| Immersion { motion: own[0].motion, ..Immersion::default() }));
        pool.for_chunks(&mut immersions[..], GRAIN, |_, immersions| {
            for immersion in immersions {
                let own = &self.candidates[self.candidates.partition_point(|it| it.motion < immersion.motion)..];
                let own = &own[..own.partition_point(|it| it.motion == immersion.motion)];
                immerse(immersion, state, own, world.gravity.length(), step);
            }
        });
        let is_usable = |it: &Immersion| {
            it.force.is_finite() && it.torque.is_finite() && (it.mass + it.inertia.trace()).is_finite()
        };
        immersions.retain(|it| (it.mass > 0.0 || it.force != Vec3::ZERO) && is_usable(it));
        for immersion in &immersions {
            let motion = &mut state.motions[immersion.motion];
            (motion.force, motion.torque) = (motion.force + immersion.force, motion.torque + immersion.torque);
        }
        state.immersions = immersions;
    }

    fn list_candidates(&mut self, state: &State, gravity: Vec3) {
        let Fluids { candidates, polytope } = self;
        candidates.clear();
        let is_moved = |motion: u32| {
            state.is_awake(motion) && state.motions[motion].is_dynamic && !state.motions[motion].is_character
        };
        let mut add = |motion: u32, (owner, def): (u64, &FluidDef), rank: u8, sensor: Option<u32>| {
            let given = [def.surface_normal, -gravity.normalized()].into_iter().find(|&up| up != Vec3::ZERO);
            let (up, centre, mut def) =
                (given.unwrap_or(Vec3::Y), state.centre_of_mass(state.motions[motion].body), *def);
            if let Some(sensor) = sensor {
                def.surface_position = top_of(state, sensor, up);
                def.flow += state.motions[state.bodies[state.colliders[sensor].body].active_motion()].velocity.linear;
            }
            let level =
                if def.has_surface == 1 { (def.surface_position - centre).dot(up.to_f64()) as f32 } else { f32::MAX };
            candidates.push(Candidate { motion, def, rank, owner, up, level });
        };
        for &motion in state.awake.iter().filter(|&&motion| is_moved(motion)) {
            for (owner, rank) in [(state.bodies.handle(state.motions[motion].body).id, 0), (0, 2)] {
                state.fluids.get(&owner).into_iter().for_each(|def| add(motion, (owner, def), rank, None));
            }
        }
        for &index in state.active_pairs.iter().filter(|&&pair| state.events.note(pair) & IS_SENSOR != 0) {
            let (pair, has_begun) = (&state.pairs[index], state.events.note(index) & HAS_BEGUN != 0);
            let owner = state.colliders.handle(pair.colliders[0]).id;
            let Some(def) = state.fluids.get(&owner).filter(|_| is_moved(pair.motions[1])) else { continue };
            // A body that was put there since the last step has yet to be seen.
            if has_begun || !state.ignored.contains(pair.colliders) && narrow::senses(state, pair.colliders, polytope) {
                add(pair.motions[1], (owner, def), 1, Some(pair.colliders[0]));
            }
        }
        let order = |it: &Candidate| (it.motion, -it.def.density, it.rank, -it.level, it.owner);
        candidates.sort_unstable_by(|a, b| order(a).partial_cmp(&order(b)).unwrap_or(std::cmp::Ordering::Equal));
    }
}

/// A point of the plane that touches a sensor from above.
fn top_of(state: &State, sensor: u32, up: Vec3) -> Point {
    let pose = state.collider_pose(sensor);
    match state.colliders[sensor].shape() {
        Shape::Plane { .. } => pose.position,
        shape => pose.position + (up * shape.bounds(Quat::from_arc(up, Vec3::Y) * pose.rotation).upper.y).to_f64(),
    }
}

/// The densest fluid fills all below its surface, so volumes that overlap count once. The first without a surface has
/// the rest.
fn immerse(immersion: &mut Immersion, state: &State, candidates: &[Candidate], gravity: f32, step: f32) {
    let lower = &candidates[0];
    add_fluid(immersion, state, (lower, lower.up, lower.level), gravity, step);
    if let Some(upper) = candidates.iter().find(|it| it.def.has_surface == 0).filter(|_| lower.def.has_surface == 1) {
        add_fluid(immersion, state, (upper, -lower.up, -lower.level), gravity, step);
    }
}

fn add_fluid(
    sum: &mut Immersion,
    state: &State,
    (fluid, side, level): (&Candidate, Vec3, f32),
    gravity: f32,
    step: f32,
) {
    let (motion, def, up) = (&state.motions[sum.motion], &fluid.def, fluid.up);
    let bath =
        Bath { def, up: side, level, velocity: motion.velocity.linear - def.flow, spin: motion.velocity.angular };
    let (mut wetted, rotation) = (Wetted::default(), state.bodies[motion.body].pose.rotation);
    for record in state.colliders_of(motion.body).map(|collider| &state.colliders[collider]) {
        if record.is_present && record.settings.is_solid() && record.settings.category & def.mask != 0 {
            let position = rotation.rotate(record.frame().position - motion.inertia.centre);
            wetted.add(&bath, record.shape(), position, rotation * record.frame().rotation);
        }
    }
    let (weight, volume) = (def.density * gravity, wetted.volume.at_least(0.0));
    sum.force += up * (weight * volume) + wetted.drag;
    sum.torque += wetted.moment.cross(up) * weight + wetted.drag_torque;
    let [linear, angular] = wetted.resistance;
    let most = linear.to_matrix().columns().map(|column| column.x.abs() + column.y.abs() + column.z.abs());
    // The inertia is doubled to cover what ties turning to moving, which the solver's masses cannot hold.
    (sum.mass, sum.inertia) = (sum.mass + step * Vec3::from(most).largest(), sum.inertia + angular * (2.0 * step));

    // A body that starts from rest has no drag yet, but must not pass the speed at which drag would bear its lift.
    let mass = 1.0 / motion.inertia.inverse_mass;
    let lift = (weight * volume - mass * gravity).at_least(0.0);
    sum.mass += 0.5 * ((mass * mass + 2.0 * def.density * wetted.rising_area * step * step * lift).sqrt() - mass);

    let (area, first, second) = wetted.waterplane;
    if area > 0.0 && def.has_surface == 1 {
        // The buoyancy is taken `lead` steps ahead: at the middle of the step, for most bodies.
        // A body that would bob faster than the steps can follow is brought to rest in two of them (dead-beat control).
        let stiffness = weight * area * step * step;
        let lead = 0.5 + stiffness / (mass + stiffness);
        let damping = 2.0 * def.wave_damping * def.density * (gravity * volume / area).sqrt() + lead * step * weight;
        let rising = bath.velocity.dot(up);
        sum.force -= up * (damping * (area * rising + first.dot(bath.spin)));
        sum.torque -= (first * rising + second.apply(bath.spin)) * damping;
        let added = step * (damping + (0.625 - 0.75 * lead) * step * weight);
        (sum.mass, sum.inertia) = (sum.mass + added * area, sum.inertia + second * (2.0 * added));
    }
}
