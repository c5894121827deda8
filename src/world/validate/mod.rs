//! Checks the invariants of a world's state from scratch, for the tests and for the loader.

/// Returns from the check, with the condition and the items that broke it.
macro_rules! ensure {
    ($condition:expr $(, $item:ident)*) => {
        if !$condition {
            let items: &[String] = &[$(format!("{} {:?}", stringify!($item), $item)),*];
            return Err(format!("`{}` is false for {items:?}", stringify!($condition)));
        }
    };
}

mod bodies;
mod pairs;
mod plan;
mod values;

use super::World;
use crate::graph::colours::{COLOURS, coloured};
use crate::state::{Edge, Linked, Slab, State};
pub(super) use pairs::check_held_back;

type Check<T = ()> = Result<T, String>;

impl World {
    /// Says which internal invariant is broken, if any is. It is for tests, and takes time in the square of the
    /// number of colliders.
    #[doc(hidden)]
    pub fn validate(&self) -> Result<(), String> {
        self.check_structure()?;
        bodies::check_boxes(&self.state, &self.broad)?;
        plan::check_plan(&self.plan, &self.state)?;
        check_held_back(&self.state, &self.broad)?;
        pairs::check_recycle_distances(&self.state)?;
        pairs::check_against_broad_phase(&self.state, &self.broad)
    }

    /// The invariants that keep a call from panicking, hanging or racing. It takes time in proportion to the world,
    /// and never panics itself while the indices are in range. The loader refuses what fails here, so nothing belongs
    /// here that rounding or an extreme scene could break.
    pub(super) fn check_structure(&self) -> Check {
        bodies::check_bodies(&self.state)?;
        bodies::check_colliders(&self.state)?;
        bodies::check_joints(&self.state)?;
        pairs::check_pairs(&self.state)?;
        check_colours(&self.state)?;
        values::check_bodies(self)?;
        values::check_joints(self)?;
        values::check_vehicles(&self.state)?;
        values::check_ragdolls(&self.state)?;
        values::check_fluids(&self.state)?;
        values::check_characters(&self.state)
    }
}

/// The edges of a list, once each is seen to link back to the one before.
fn checked_edges<T: Linked>(slab: &Slab<T>, first: Edge) -> Check<Vec<Edge>> {
    let mut edges = Vec::new();
    for edge in slab.edges(first) {
        ensure!(slab.previous(edge) == edges.last().copied().unwrap_or(Edge::END), edge);
        edges.push(edge);
    }
    Ok(edges)
}

fn check_colours(state: &State) -> Check {
    let mut taken = vec![[0_u32; 2]; state.motions.len()];
    for (palette, motions, colour) in coloured(state) {
        ensure!(usize::from(colour) < COLOURS, palette, motions, colour);
        for motion in motions.into_iter().filter(|&motion| state.motions[motion].is_dynamic) {
            let taken = &mut taken[motion as usize][palette as usize];
            ensure!(*taken & 1 << colour == 0, palette, motion, colour);
            *taken |= 1 << colour;
        }
    }
    for (motion, taken) in (0..).zip(taken) {
        ensure!(taken == [state.motions[motion].contact_colours, state.motions[motion].joint_colours], motion);
        let record = &state.motions[motion];
        let joints =
            state.joints_of(record.body).filter(|edge| record.is_dynamic && state.joints[edge.item()].is_enabled);
        ensure!(!record.is_dynamic && record.joint_count == 0 || joints.count() == record.joint_count as usize, motion);
    }
    Ok(())
}
