//! What the welds of an assembly carry.
//!
//! Statics gives the loads of a tree. Where welds make loops, the true loads are those of least strain energy
//! (Menabrea's theorem), which conjugate gradients approach from the last step's. Every iterate is in equilibrium, so
//! one that overloads no weld proves that the assembly holds (the lower bound theorem of plasticity).

use super::{Start, at};
use crate::api::Reaction;
use crate::graph::{Assembly, Weld};
use crate::math::{Mat3, Real, Vec3};
use crate::memory::refill;
use crate::solver::records::Records;
use crate::solver::sides::Spatial;

/// The visits to a weld, of about 20 ns, that a step may spend on sharing loads: in any step, in one of every 32, and
/// before it breaks a weld.
const VISITS: [usize; 3] = [1 << 10, 1 << 16, 1 << 20];
/// The loads are right to 1% once the strain energy is within this share of its least.
const TOLERANCE: f32 = 1e-4;

type Wrench = Spatial<f32>;

/// Scratch memory.
#[derive(Default)]
pub(super) struct Network {
    /// By part: sums over its subtree, and how far the tree's strain displaces it.
    sums: Vec<Wrench>,
    /// By weld.
    direction: Vec<Wrench>,
    /// By weld that closes a loop: how far its strain is from fitting the tree's.
    misfits: Vec<Wrench>,
    changes: Vec<Wrench>,
}

impl Network {
    /// `forces` are all that act on each part but its welds. It spoils them.
    pub fn share_out(
        &mut self,
        state: &Records,
        assembly: &Assembly,
        start: &Start,
        forces: &mut [Wrench],
        loads: &mut [Wrench],
    ) {
        let (welds, tree) = (&state.assemblies.welds[assembly.welds.clone()], forces.len() - 1);
        subtract_inertia(state, assembly, start.spin, forces);
        for (weld, load) in welds.iter().zip(&mut *loads).skip(tree) {
            let Reaction { force, torque } = state.joints[weld.joint].reaction;
            *load =
                at(weld.anchor, start.axes.apply_transposed(force), start.axes.apply_transposed(torque)) * weld.sign;
        }
        balance(welds, forces, loads);
        if welds.len() == tree {
            return;
        }
        let is_overloaded = |loads: &[Wrench]| overloads(state, assembly, start, loads).next().is_some();
        let [usual, most] = [VISITS[usize::from(state.is_upkeep_due)], VISITS[2]].map(|visits| visits / welds.len());
        self.relax(welds, tree, loads, |done, loads| done < usual || done < most && is_overloaded(loads));
    }

    /// Lowers the strain energy by conjugate gradients on the loads of the loops, for as long as `goes_on`.
    fn relax(&mut self, welds: &[Weld], tree: usize, loads: &mut [Wrench], goes_on: impl Fn(usize, &[Wrench]) -> bool) {
        if !goes_on(0, loads) {
            return;
        }
        let mut energy = find_misfits(welds, tree, loads, &mut self.sums, &mut self.misfits);
        refill(&mut self.direction, welds.len(), Wrench::default());
        let mut last_size = f32::INFINITY;
        for done in 1.. {
            let loops = || welds[tree..].iter().zip(&self.misfits);
            let size: f32 = loops().map(|(weld, misfit)| stress(weld, misfit).dot(misfit)).sum();
            // No load on a loop costs less than the strain of its own weld, so this bounds what is left to gain.
            if !(size > TOLERANCE * energy && size.is_finite()) {
                return;
            }
            for ((weld, misfit), direction) in loops().zip(&mut self.direction[tree..]) {
                *direction = *direction * (size / last_size) - stress(weld, misfit);
            }
            refill(&mut self.sums, tree + 1, Wrench::default());
            balance(welds, &mut self.sums, &mut self.direction);
            let length =
                size * find_misfits(welds, tree, &self.direction, &mut self.sums, &mut self.changes).inverse_or_zero();
            loads.iter_mut().zip(&self.direction).for_each(|(load, direction)| *load = *load + *direction * length);
            self.misfits
                .iter_mut()
                .zip(&self.changes)
                .for_each(|(misfit, change)| *misfit = *misfit + *change * length);
            (energy, last_size) = (energy - length * size, size);
            if !goes_on(done, loads) {
                return;
            }
        }
    }
}

/// Leaves forces that add up to nothing, by d'Alembert's principle.
fn subtract_inertia(state: &Records, assembly: &Assembly, spin: Vec3, forces: &mut [Wrench]) {
    let (inertia, total) = (&assembly.motion.inertia, forces.iter().fold(Wrench::default(), |sum, &force| sum + force));
    let linear = total.linear * inertia.inverse_mass;
    let angular = inertia.inverse_tensor.apply(total.angular - spin.cross(inertia.tensor.apply(spin)));
    for (part, force) in state.assemblies.parts[assembly.parts.clone()].iter().zip(forces) {
        let acceleration = linear + angular.cross(part.offset) + spin.cross(spin.cross(part.offset));
        let torque = part.tensor.apply(angular) + spin.cross(part.tensor.apply(spin));
        *force = *force - at(part.offset, acceleration * part.mass, torque);
    }
}

/// Gives the tree the loads that balance these forces and the loads of the loops. It spoils the forces.
fn balance(welds: &[Weld], forces: &mut [Wrench], loads: &mut [Wrench]) {
    let tree = forces.len() - 1;
    for (place, (weld, load)) in welds.iter().zip(loads).enumerate().rev() {
        let [first, second] = weld.parts.map(|part| part as usize);
        if place < tree {
            *load = forces[second] * -1.0;
        }
        (forces[first], forces[second]) = (forces[first] - *load, forces[second] + *load);
    }
}

/// Returns twice the strain energy.
fn find_misfits(
    welds: &[Weld],
    tree: usize,
    loads: &[Wrench],
    moves: &mut Vec<Wrench>,
    misfits: &mut Vec<Wrench>,
) -> f32 {
    refill(moves, 1, Wrench::default());
    misfits.clear();
    let mut energy = 0.0;
    for (place, (weld, load)) in welds.iter().zip(loads).enumerate() {
        let turn = (load.angular - weld.anchor.cross(load.linear)) * (1.0 / weld.area);
        let strain = Spatial { linear: load.linear - turn.cross(weld.anchor), angular: turn };
        let moved = moves[weld.parts[0] as usize] + strain;
        if place < tree {
            moves.push(moved)
        } else {
            misfits.push(moved - moves[weld.parts[1] as usize])
        }
        energy += load.linear.length_squared() + turn.length_squared() * weld.area;
    }
    energy
}

/// The load that gives a weld this strain.
#[inline]
fn stress(weld: &Weld, strain: &Wrench) -> Wrench {
    at(weld.anchor, strain.linear + strain.angular.cross(weld.anchor), strain.angular * weld.area)
}

/// On the joint's second body, about its anchor and in world axes.
#[inline]
pub(super) fn reaction(weld: &Weld, load: &Wrench, axes: &Mat3<f32>) -> Reaction {
    let (force, torque) = (axes.apply(load.linear), axes.apply(load.angular - weld.anchor.cross(load.linear)));
    let is_finite = (force.length_squared() + torque.length_squared()).is_finite();
    if is_finite { Reaction { force: force * weld.sign, torque: torque * weld.sign } } else { Reaction::default() }
}

/// Each weld that is loaded past its strength: its joint, by how many times, and its load.
pub(super) fn overloads<'a>(
    state: &'a Records,
    assembly: &Assembly,
    start: &'a Start,
    loads: &'a [Wrench],
) -> impl Iterator<Item = (u32, f32, Reaction)> + use<'a> {
    let welds = if assembly.is_breakable { &state.assemblies.welds[assembly.welds.clone()] } else { &[] };
    welds.iter().zip(loads).filter_map(|(weld, load)| {
        let torque = load.angular - weld.anchor.cross(load.linear);
        let [force, torque] = [load.linear * weld.frailty[0], torque * weld.frailty[1]].map(Vec3::length_squared);
        let squared = force.at_least(torque);
        (squared > 1.0 && squared.is_finite()).then(|| (weld.joint, squared.sqrt(), reaction(weld, load, &start.axes)))
    })
}
