//! Moves each assembly as one body. For the length of a solve, its root's motion state is that of the whole, and the
//! levers of its contacts and joints start at the whole's centre of mass.

mod loads;

use super::effort::Judge;
use super::records::Records;
use super::sides::Spatial;
use super::{Schedule, Solver};
use crate::api::{Reaction, Velocity, check};
use crate::graph::{Assembly, ClusterPlan, Part};
use crate::math::{Mat3, Pose, Vec3};
use crate::simd::{LANES, Pack};
use crate::state::{MotionState, NONE};
use loads::Network;

/// Scratch memory.
#[derive(Default)]
pub(super) struct Fusion {
    /// For each of the cluster's assemblies.
    starts: Vec<Start>,
    /// By place in `Assemblies::list`: its place among those.
    local: Vec<u32>,
    /// By part, and then by weld: what acts on it, in the root's axes and about the centre of mass.
    forces: Vec<Spatial<f32>>,
    loads: Vec<Spatial<f32>>,
    contacts: Vec<Attachment>,
    joints: Vec<Attachment>,
    network: Network,
    /// By batch of contacts: how many manifolds join each lane's two rows. It is empty if there are no assemblies.
    pub repeats: Vec<Pack>,
    /// The rows, batch and lane of each manifold.
    manifolds: Vec<([u32; 2], usize, usize)>,
}

/// An assembly as the step began.
struct Start {
    root: MotionState,
    pose: Pose,
    axes: Mat3<f32>,
    /// In the root's axes.
    spin: Vec3,
    /// Its first places in `forces` and `loads`.
    first: [usize; 2],
}

/// One side of a constraint on a part.
struct Attachment {
    batch: usize,
    lane: usize,
    side: usize,
    item: u32,
    /// Its assembly's place in `starts`, and its own in `forces`.
    assembly: usize,
    part: usize,
    motion: u32,
    /// For a contact, what was added to its lever. For a joint, the part's own centre of mass.
    undo: Vec3,
}

impl Fusion {
    pub fn fuse(&mut self, state: &mut Records, plan: ClusterPlan, schedule: &Schedule) {
        self.starts.clear();
        self.forces.clear();
        self.loads.clear();
        self.contacts.clear();
        self.joints.clear();
        self.repeats.clear();
        if plan.assemblies.is_empty() {
            return;
        }
        self.local.resize(state.assemblies.list.len(), NONE);
        for &id in plan.assemblies {
            self.local[id as usize] = self.starts.len() as u32;
            self.replace_root(state, &state.assemblies.list[id as usize], schedule);
        }
        self.attach(state, plan);
        self.count_repeats(plan);
    }

    /// Manifolds between the same two rows repeat each other, as the points of one do.
    fn count_repeats(&mut self, plan: ClusterPlan) {
        self.repeats.resize(plan.contacts.len(), Pack([1.0; LANES]));
        self.manifolds.clear();
        self.manifolds.extend(self.contacts.iter().map(|&Attachment { batch, lane, .. }| {
            let [a, b] = plan.contacts[batch].rows.map(|rows| rows[lane]);
            ([a.min(b), a.max(b)], batch, lane)
        }));
        self.manifolds.sort_unstable();
        self.manifolds.dedup();
        for alike in self.manifolds.chunk_by(|a, b| a.0 == b.0) {
            alike.iter().for_each(|&(_, batch, lane)| self.repeats[batch].0[lane] = alike.len() as f32);
        }
    }

    fn replace_root(&mut self, state: &mut Records, assembly: &Assembly, schedule: &Schedule) {
        let parts = &state.assemblies.parts[assembly.parts.clone()];
        let (root, pose) = (state.motions[parts[0].motion], state.bodies[parts[0].body].pose);
        let (axes, first) = (pose.rotation.to_matrix(), [self.forces.len(), self.loads.len()]);
        let spin = root.velocity.angular;
        let velocity = root.velocity.linear - spin.cross(axes.apply(parts[0].offset));
        // Only a blow on a part makes it stray from the root's motion. Summing that alone keeps rounding from adding
        // up.
        let (mut blows, mut applied) = (Spatial::default(), Spatial::default());
        let gravity = axes.apply_transposed(schedule.world.gravity);
        for part in parts {
            let motion = &state.motions[part.motion];
            let stray = motion.velocity.linear - velocity - spin.cross(axes.apply(part.offset));
            let twist = part.tensor.apply(axes.apply_transposed(motion.velocity.angular - spin));
            let blow = at(part.offset, axes.apply_transposed(stray) * part.mass, twist);
            let mut force = blow * (1.0 / schedule.step)
                + at(part.offset, gravity * (part.mass * motion.settings.gravity_scale), Vec3::ZERO);
            if (motion.force, motion.torque) != (Vec3::ZERO, Vec3::ZERO) {
                let push = at(part.offset, axes.apply_transposed(motion.force), axes.apply_transposed(motion.torque));
                (applied, force) = (applied + push, force + push);
            }
            blows = blows + blow;
            self.forces.push(force);
        }
        let inertia = &assembly.motion.inertia;
        let angular = spin + axes.apply(inertia.inverse_tensor.apply(blows.angular));
        state.motions[parts[0].motion] = MotionState {
            velocity: Velocity { linear: velocity + axes.apply(blows.linear) * inertia.inverse_mass, angular },
            force: axes.apply(applied.linear),
            torque: axes.apply(applied.angular + assembly.weight_moment.cross(gravity)),
            inertia: *inertia,
            principal: assembly.motion.principal,
            settings: assembly.motion.settings,
            reach: assembly.motion.reach,
            core_reach: assembly.motion.core_reach,
            core_extent: Vec3::splat(assembly.motion.core_reach),
            inner_radius: assembly.motion.inner_radius,
            contact_colours: 0,
            joint_count: 0,
            ..root
        };
        self.loads.resize(first[1] + assembly.welds.len(), Spatial::default());
        self.starts.push(Start { root, pose, axes, spin: axes.apply_transposed(angular), first });
    }

    fn attach(&mut self, state: &mut Records, plan: ClusterPlan) {
        let assemblies = state.assemblies;
        for (is_joint, batches) in [(false, plan.contacts), (true, plan.joints)] {
            for (batch, lanes) in batches.iter().map(|batch| batch.lanes()).enumerate() {
                for (lane, item) in lanes {
                    let motions = match is_joint {
                        true => state.joints[item].bodies.map(|body| state.bodies[body].active_motion()),
                        false => state.contacts[state.manifolds[item].contact_slot as usize].motions,
                    };
                    for (side, place) in (0..2).filter_map(|side| Some((side, assemblies.place_of(motions[side])?))) {
                        let (part, motion) = (&assemblies.parts[place], motions[side]);
                        let (whole, assembly) =
                            (&assemblies.list[part.assembly as usize], self.local[part.assembly as usize] as usize);
                        let (start, root) = (&self.starts[assembly], assemblies.parts[whole.parts.start].motion);
                        let undo = if is_joint {
                            state.motions[root].joint_count += 1;
                            let centre = part.rotation.unrotate(whole.motion.inertia.centre - part.position.to_f32());
                            std::mem::replace(&mut state.motions[motion].inertia.centre, centre)
                        } else {
                            state.motions[root].contact_colours = 1;
                            let offset = start.axes.apply(part.offset);
                            state.manifolds[item].lengthen_lever(side, offset);
                            offset
                        };
                        let part = start.first[0] + place - whole.parts.start;
                        let list = if is_joint { &mut self.joints } else { &mut self.contacts };
                        list.push(Attachment { batch, lane, side, item, assembly, part, motion, undo });
                    }
                }
            }
        }
    }

    /// Undoes `fuse`, and has each part and weld follow the whole, unless its island was rejected.
    pub fn unfuse(&self, state: &mut Records, plan: ClusterPlan, judge: &Judge) {
        self.contacts
            .iter()
            .for_each(|contact| state.manifolds[contact.item].lengthen_lever(contact.side, -contact.undo));
        self.joints.iter().rev().for_each(|joint| state.motions[joint.motion].inertia.centre = joint.undo);
        for ((island, assembly), start) in assemblies_of(state, plan).zip(&self.starts) {
            let parts = &state.assemblies.parts[assembly.parts.clone()];
            let whole = std::mem::replace(&mut state.motions[parts[0].motion], start.root);
            if !judge.is_rejected[island] {
                carry_parts(state, parts, &whole, start);
                for (weld, load) in
                    state.assemblies.welds[assembly.welds.clone()].iter().zip(&self.loads[start.first[1]..])
                {
                    let joint = &mut state.joints[weld.joint];
                    joint.reaction = loads::reaction(weld, load, &start.axes);
                    joint.cached = joint.reaction;
                }
            }
        }
    }
}

impl Solver {
    /// Finds what each weld carried, and notes those that it overloads.
    pub(super) fn find_weld_loads(&mut self, state: &Records, plan: ClusterPlan, schedule: &Schedule) {
        let Fusion { starts, forces, loads, contacts, joints, network, .. } = &mut self.fusion;
        let of_contacts = contacts.iter().map(|on| (on, self.contacts.mean_force(on.batch, on.lane, schedule)));
        let of_joints = joints.iter().map(|on| (on, self.joints.mean_force(on.batch, on.lane, schedule)));
        for (on, (Reaction { force, torque }, levers)) in of_contacts.chain(of_joints) {
            let local = |vector: Vec3| starts[on.assembly].axes.apply_transposed(vector);
            forces[on.part] =
                forces[on.part] + at(local(levers[on.side]), local(force), local(torque)) * [-1.0, 1.0][on.side];
        }
        for ((island, assembly), start) in assemblies_of(state, plan).zip(&*starts) {
            if self.judge.is_rejected[island] {
                continue;
            }
            let forces = &mut forces[start.first[0]..][..assembly.parts.len()];
            let loads = &mut loads[start.first[1]..][..assembly.welds.len()];
            network.share_out(state, assembly, start, forces, loads);
            for (joint, overload, reaction) in loads::overloads(state, assembly, start, loads) {
                self.joints.overloads.push((island, overload, joint, reaction));
            }
        }
    }
}

/// The cluster's assemblies, each after its island's place in the cluster.
fn assemblies_of<'a>(
    state: &Records<'a>,
    plan: ClusterPlan<'a>,
) -> impl Iterator<Item = (usize, &'a Assembly)> + use<'a> {
    let islands =
        plan.islands.iter().enumerate().flat_map(|(place, island)| island.assemblies.clone().map(move |_| place));
    let list = &state.assemblies.list;
    islands.zip(plan.assemblies.iter().map(|&id| &list[id as usize]))
}

fn carry_parts(state: &mut Records, parts: &[Part], whole: &MotionState, start: &Start) {
    let (pose, shift) = (state.bodies[parts[0].body].pose, state.travel[parts[0].motion as usize].last);
    let (exact, axes) = (pose.rotation.to_f64().normalized().to_matrix(), pose.rotation.to_matrix());
    for part in parts {
        let position = check::kept_in_range(pose.position + exact.apply(part.position));
        state.bodies[part.body].pose = Pose { position, rotation: pose.rotation * part.rotation };
        let (motion, offset) = (&mut state.motions[part.motion], axes.apply(part.offset));
        motion.velocity =
            Velocity { linear: whole.velocity.linear + whole.velocity.angular.cross(offset), ..whole.velocity };
        (motion.force, motion.torque, motion.demand) = (Vec3::ZERO, Vec3::ZERO, whole.demand);
        (motion.rest_time, motion.rest_velocity) = (whole.rest_time, whole.rest_velocity);
        let swing =
            if pose.rotation == start.pose.rotation { Vec3::ZERO } else { offset - start.axes.apply(part.offset) };
        let (turned, _) = motion.lever().of_turn(pose.rotation * part.rotation, whole.last_turn);
        motion.note_travel(&mut state.travel[part.motion as usize], shift + swing, whole.last_turn, turned);
    }
}

/// A force at a point and a torque, as one about the origin.
#[inline]
fn at(point: Vec3, force: Vec3, torque: Vec3) -> Spatial<f32> {
    Spatial { linear: force, angular: torque + point.cross(force) }
}
