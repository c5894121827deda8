//! Finds the sets of dynamic bodies that closed welds make rigid. The default solver moves each as one body.
//!
//! They follow from the state alone. An assembly's first part is its *root*, which takes a row in the solver, and the
//! others are its *passengers*.

use crate::math::{Point, Quat, Quaternion, Real, Sym3, Vec3, Vector};
use crate::memory::refill;
use crate::state::{Inertia, MotionState, NONE, Principal, State};
use std::ops::Range;

/// A weld is closed within this many radians, and this many metres for each metre of its levers and one more. That is
/// far above rounding, and under what shows when the rest is snapped shut.
const CLOSED: f32 = 1e-4;

/// Vectors and tensors are in the root's axes.
#[derive(Clone)]
pub(crate) struct Assembly {
    pub parts: Range<usize>,
    /// The first make a spanning tree: each holds a passenger, in their order. The rest close loops.
    pub welds: Range<usize>,
    /// The whole, as the root's motion state would be if it had all the colliders.
    pub motion: MotionState,
    /// The moment of the parts' weights about the centre, in kg m. It is 0 unless their gravity scales differ.
    pub weight_moment: Vec3,
    pub is_breakable: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Part {
    pub assembly: u32,
    pub motion: u32,
    pub body: u32,
    /// Its pose in the root's frame.
    pub position: Point,
    pub rotation: Quat,
    /// From the assembly's centre of mass to its own.
    pub offset: Vec3,
    pub mass: f32,
    pub tensor: Sym3,
}

#[derive(Clone, Copy)]
pub(crate) struct Weld {
    pub joint: u32,
    /// The places of its parts within the assembly. In the tree, the parent comes first.
    pub parts: [u32; 2],
    /// -1 if the joint has them the other way round.
    pub sign: f32,
    /// From the assembly's centre of mass.
    pub anchor: Vec3,
    /// The square of its lever, which says how a torque strains it beside a force.
    pub area: f32,
    /// One over the force and the torque that break it, or 0.
    pub frailty: [f32; 2],
}

#[derive(Default)]
pub(crate) struct Assemblies {
    pub list: Vec<Assembly>,
    pub parts: Vec<Part>,
    pub welds: Vec<Weld>,
    /// The other joints between the parts of an assembly, which have nothing to do.
    pub idle_joints: Vec<u32>,
    /// By motion state: its place in `parts`. It is empty if there are none.
    place_of: Vec<u32>,
    /// The welds that only need to close.
    open_welds: Vec<u32>,
    /// Scratch memory.
    roots: Vec<u32>,
    loops: Vec<Weld>,
    rotations: Vec<Quaternion<f64>>,
}

impl Assemblies {
    #[inline]
    pub fn place_of(&self, motion: u32) -> Option<usize> {
        self.place_of.get(motion as usize).filter(|&&place| place != NONE).map(|&place| place as usize)
    }

    /// The motion state that stands for this one's assembly.
    #[inline]
    pub fn root_of(&self, motion: u32) -> Option<u32> {
        self.place_of(motion).map(|place| self.parts[self.list[self.parts[place].assembly as usize].parts.start].motion)
    }

    pub fn is_stale(&self, state: &State) -> bool {
        state.welds_changed || self.open_welds.iter().any(|&joint| is_closed(state, joint))
    }

    pub fn clear(&mut self) {
        self.list.clear();
        self.parts.clear();
        self.welds.clear();
        self.idle_joints.clear();
        self.place_of.clear();
        self.open_welds.clear();
    }

    /// Leaves out the `broken` joints, which are sorted.
    pub fn find(&mut self, state: &State, broken: &[u32]) {
        self.clear();
        self.roots.clear();
        for joint in state.all_joints().filter(|&joint| can_fuse(state, joint)) {
            if !is_closed(state, joint) {
                self.open_welds.push(joint);
            } else if broken.binary_search(&joint).is_err() {
                self.roots.extend(state.joints[joint].bodies);
            }
        }
        if self.roots.is_empty() {
            return;
        }
        self.open_welds.sort_unstable();
        self.roots.sort_unstable();
        refill(&mut self.place_of, state.motions.len(), NONE);
        for index in 0..self.roots.len() {
            if self.place_of(state.bodies[self.roots[index]].motion).is_none() {
                self.gather(state, self.roots[index], broken);
            }
        }
    }

    /// Breadth first, so that the tree's paths are short.
    fn gather(&mut self, state: &State, root: u32, broken: &[u32]) {
        let (first, first_weld) = (self.parts.len(), self.welds.len());
        self.rotations.clear();
        self.add_part(state, root, Point::zero(), Quat::IDENTITY.to_f64());
        let mut next = first;
        while let Some(&Part { body, position, .. }) = self.parts.get(next) {
            for edge in state.joints_of(body) {
                let (index, joint) = (edge.item(), &state.joints[edge.item()]);
                if broken.binary_search(&index).is_ok()
                    || !can_fuse(state, index)
                    || self.open_welds.binary_search(&index).is_ok()
                {
                    continue;
                }
                let (near, far) = (joint.frames[edge.side()], joint.frames[edge.other_side()]);
                let (other, rotation) = (joint.bodies[edge.other_side()], self.rotations[next - first]);
                let anchor = position + rotation.rotate(near.position.to_f64());
                let place = self.place_of(state.bodies[other].motion).unwrap_or(self.parts.len());
                let weld = Weld {
                    joint: index,
                    parts: [next - first, place - first].map(|place| place as u32),
                    sign: if edge.side() == 0 { 1.0 } else { -1.0 },
                    anchor: anchor.to_f32(),
                    area: 0.0,
                    frailty: [0.0; 2],
                };
                if place == self.parts.len() {
                    let rotation = (rotation * near.rotation.to_f64() * far.rotation.to_f64().inverse()).normalized();
                    self.add_part(state, other, anchor - rotation.rotate(far.position.to_f64()), rotation);
                    self.welds.push(weld);
                } else if place > next {
                    self.loops.push(weld);
                }
            }
            next += 1;
        }
        self.welds.append(&mut self.loops);
        let assembly = self.weigh(state, first..next, first_weld..self.welds.len());
        self.list.push(assembly);
        self.find_idle_joints(state, first..next);
    }

    fn add_part(&mut self, state: &State, body: u32, position: Point, rotation: Quaternion<f64>) {
        let motion = state.bodies[body].motion;
        let inertia = &state.motions[motion].inertia;
        self.place_of[motion as usize] = self.parts.len() as u32;
        self.rotations.push(rotation);
        self.parts.push(Part {
            assembly: self.list.len() as u32,
            motion,
            body,
            position,
            rotation: rotation.to_f32(),
            offset: (position + rotation.rotate(inertia.centre.to_f64())).to_f32(),
            mass: 1.0 / inertia.inverse_mass,
            tensor: inertia.tensor.in_basis(&rotation.to_f32().inverse().to_matrix()),
        });
    }

    /// Also moves the origin of the offsets and anchors to the centre of mass.
    fn weigh(&mut self, state: &State, places: Range<usize>, welds: Range<usize>) -> Assembly {
        let parts = &mut self.parts[places.clone()];
        let mass: f64 = parts.iter().map(|part| f64::from(part.mass)).sum();
        let moment = parts.iter().fold(Point::zero(), |sum, part| sum + part.offset.to_f64() * f64::from(part.mass));
        let (centre, root) = ((moment * (1.0 / mass)).to_f32(), state.motions[parts[0].motion]);
        let (mut whole, mut tensor, mut weight_moment) = (root, Sym3::from_diagonal(Vector::splat(0.0)), Vec3::ZERO);
        let mut spin_damping = 0.0;
        for part in parts.iter_mut() {
            part.offset -= centre;
            let MotionState { settings, reach, core_reach, inner_radius, .. } = state.motions[part.motion];
            let (share, distance) = ((f64::from(part.mass) / mass) as f32, part.offset.length());
            let orbit =
                Sym3::from_diagonal(Vec3::splat(part.mass * distance * distance)) - Sym3::outer(part.offset, part.mass);
            tensor = tensor + part.tensor + orbit;
            spin_damping += part.tensor.trace() * settings.angular_damping + orbit.trace() * settings.linear_damping;
            let extra_weight = settings.gravity_scale - root.settings.gravity_scale;
            weight_moment += part.offset * (part.mass * extra_weight);
            whole.settings.gravity_scale += share * extra_weight;
            whole.settings.linear_damping += share * (settings.linear_damping - root.settings.linear_damping);
            whole.settings.allow_sleep &= settings.allow_sleep;
            whole.settings.is_gyroscopic |= settings.is_gyroscopic;
            (whole.reach, whole.core_reach) =
                (whole.reach.at_least(distance + reach), whole.core_reach.at_least(distance + core_reach));
            whole.inner_radius = whole.inner_radius.at_most(inner_radius);
        }
        whole.settings.angular_damping = spin_damping / tensor.trace();
        whole.inertia = Inertia::new(mass as f32, centre, tensor);
        whole.principal = Principal::of(&whole.inertia);

        let mut is_breakable = false;
        for weld in &mut self.welds[welds.clone()] {
            let (sides, controls) = (weld.parts.map(|part| &parts[part as usize]), state.joints[weld.joint].controls);
            weld.anchor -= centre;
            let area =
                |part: &Part| (weld.anchor - part.offset).length_squared() + 0.5 * part.tensor.trace() / part.mass;
            weld.area = area(sides[0]).at_most(area(sides[1])) / 3.0;
            if controls != NONE {
                let options = &state.controls[controls].options;
                weld.frailty = [options.break_force, options.break_torque].map(Real::inverse_or_zero);
                is_breakable |= options.is_breakable();
            }
        }
        Assembly { parts: places, welds, motion: whole, weight_moment, is_breakable }
    }

    fn find_idle_joints(&mut self, state: &State, places: Range<usize>) {
        for part in &self.parts[places.clone()] {
            for edge in state.joints_of(part.body).filter(|edge| edge.side() == 0) {
                let (index, joint) = (edge.item(), &state.joints[edge.item()]);
                let is_inside = self
                    .place_of(state.bodies[joint.bodies[1]].active_motion())
                    .is_some_and(|place| places.contains(&place));
                if is_inside && joint.is_enabled && (!joint.is_weld() || self.open_welds.binary_search(&index).is_ok())
                {
                    self.idle_joints.push(index);
                }
            }
        }
    }
}

fn can_fuse(state: &State, joint: u32) -> bool {
    let joint = &state.joints[joint];
    let is_free = |&body: &u32| {
        let motion = &state.motions[state.bodies[body].active_motion()];
        state.bodies[body].is_enabled && motion.is_dynamic && !motion.is_character && motion.settings.locked_axes == 0
    };
    joint.is_weld() && joint.is_enabled && joint.bodies.iter().all(is_free)
}

fn is_closed(state: &State, joint: u32) -> bool {
    let joint = &state.joints[joint];
    let [a, b] = [0, 1].map(|side| state.bodies[joint.bodies[side]].pose.carry(&joint.frames[side]));
    let [first, second] = joint.bodies.map(|body| state.is_awake(state.bodies[body].motion));
    let levers = joint.frames[0].position.length() + joint.frames[1].position.length();
    first == second
        && (b.position - a.position).to_f32().length() <= CLOSED * (1.0 + levers)
        && 2.0 * (a.rotation.inverse() * b.rotation).vector().length() <= CLOSED
}
