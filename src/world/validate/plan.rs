//! That the last step's plan gave no two threads or lanes the same thing to write, which `jobs::Disjoint` needs.

use super::Check;
use crate::graph::colours::joint_motions;
use crate::graph::{Batch, ClusterPlan, Plan};
use crate::state::State;
use std::collections::BTreeSet;

pub(super) fn check_plan(plan: &Plan, state: &State) -> Check {
    let [mut motions, mut manifolds, mut joints] = [const { BTreeSet::new() }; 3];
    let mut has_met_kinematic = false;
    for (index, cluster) in plan.clusters.iter().map(|cluster| plan.of(cluster)).enumerate() {
        // Other clusters read kinematic bodies, so those must move after all of them.
        has_met_kinematic |= cluster.islands[0].is_kinematic;
        ensure!(cluster.islands.iter().all(|island| island.is_kinematic == has_met_kinematic), index);
        ensure!(cluster.motions.iter().all(|&motion| motions.insert(motion)), index);
        ensure!(cluster.contacts.iter().flat_map(Batch::items).all(|&manifold| manifolds.insert(manifold)), index);
        ensure!(cluster.joints.iter().flat_map(Batch::items).all(|&joint| joints.insert(joint)), index);
        check_batches(cluster.contacts)?;
        check_batches(cluster.joints)?;
        if !state.graph_changed && !state.contacts_changed {
            let contact = |manifold| state.contacts.get(state.manifolds[manifold].contact_slot as usize);
            let roots =
                |motions: [u32; 2]| motions.map(|motion| plan.graph.assemblies.root_of(motion).unwrap_or(motion));
            check_rows(cluster, cluster.contacts, state, |manifold| Some(roots(contact(manifold)?.motions)))?;
            check_rows(cluster, cluster.joints, state, |joint| Some(roots(joint_motions(state, joint))))?;
        }
    }
    Ok(())
}

/// Batches that may run at once share no row but 0, which is never written. Idle lanes have that row.
fn check_batches(mut batches: &[Batch]) -> Check {
    while let Some(first) = batches.first() {
        let (count, mut rows) = (first.independent as usize, BTreeSet::new());
        ensure!((1..=batches.len()).contains(&count), count);
        let together;
        (together, batches) = batches.split_at(count);
        for (left, batch) in (1..).zip(together.iter().rev()) {
            ensure!(batch.independent == left, batch);
            ensure!(batch.rows.as_flattened().iter().all(|&row| row == 0 || rows.insert(row)), batch);
            ensure!(batch.rows.iter().flat_map(|side| &side[batch.items().len()..]).all(|&row| row == 0), batch);
        }
    }
    Ok(())
}

/// Each moving body of a constraint is the cluster's own or, if it is kinematic, a ghost.
fn check_rows(
    cluster: ClusterPlan,
    batches: &[Batch],
    state: &State,
    sides: impl Fn(u32) -> Option<[u32; 2]>,
) -> Check {
    for batch in batches {
        for (lane, &item) in batch.items().iter().enumerate() {
            let motions = sides(item).ok_or_else(|| format!("the plan has manifold {item}, which is not active"))?;
            for (motion, row) in motions.into_iter().zip(batch.rows.map(|side| side[lane] as usize)) {
                let found = match row.checked_sub(1) {
                    Some(place) if state.motions[motion].is_dynamic => cluster.motions.get(place),
                    Some(place) => cluster.ghosts.get(place.wrapping_sub(cluster.motions.len())),
                    None => None,
                };
                ensure!(found.copied() == state.is_awake(motion).then_some(motion), item, motion, row);
                ensure!(found.is_some() || row == 0, item, row);
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::*;

    #[test]
    fn a_plan_that_shares_a_body_is_caught() {
        let mut world = World::new(&WorldDef::default()).unwrap();
        let [a, b, c] = [(); 3].map(|()| world.add_body(&BodyDef::default()).unwrap());
        for body_b in [a, c] {
            world.add_joint(&JointDef { body_a: b, body_b, ..JointDef::default() }).unwrap();
        }
        world.step(0.01).unwrap();
        assert_eq!(check_plan(&world.plan, &world.state), Ok(()));

        (world.state.joints[1].colour, world.state.graph_changed) = (world.state.joints[0].colour, true);
        world.plan.update(&mut world.state, &crate::jobs::ThreadPool::default(), |_| ());
        assert!(check_plan(&world.plan, &world.state).unwrap_err().contains("rows.insert(row)"));
    }
}
