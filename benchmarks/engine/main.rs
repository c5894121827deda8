//! Benchmarks of the hot kernels and of whole steps, all through the public interface.
//!
//! `cargo bench -- contact_sweep` runs one group.

mod geometry;
mod kernels;
mod rollback;
mod steps;
mod streaming;

use criterion::{Criterion, criterion_group, criterion_main};
use std::time::Duration;

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(200)).measurement_time(Duration::from_secs(1));
    targets = kernels::sweeps, kernels::shape_pairs, kernels::broad_phase, kernels::rays, steps::scenes, steps::edits,
        steps::characters, rollback::save_and_restore, rollback::publish, streaming::static_colliders, geometry::building,
        geometry::terrain_edits
}
criterion_main!(benches);
