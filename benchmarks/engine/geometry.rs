//! Building and editing shapes. Sizes come ten times apart, to show how the cost grows.

use criterion::{Criterion, Throughput};
use dolmen_scenes::prelude::*;

pub fn building(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("build_geometry");
    for (name, side) in [("100k", 224), ("1m", 708)] {
        group.throughput(Throughput::Elements(u64::from(2 * side * side)));
        group.bench_function(format!("mesh_{name}"), |bencher| {
            let (points, triangles) = terrain_mesh(side, 0.5, |x, z| 0.5 * libm::sinf(0.6 * x) * libm::cosf(0.6 * z));
            bencher.iter(|| Geometry::mesh(&points, &triangles, 0));
        });
    }
    for count in [1000, 10_000] {
        let (mut random, block) = (Random::new(1), cube().geometry);
        let points: Vec<Vec3> = (0..count).map(|_| random.vector(-1.0, 1.0).normalized()).collect();
        let child = |&point: &Vec3| Child::new(&block, Frame { position: point * 100.0, rotation: random.rotation() });
        let children: Vec<Child> = points.iter().map(child).collect();
        group.throughput(Throughput::Elements(count));
        group.bench_function(format!("hull_{count}"), |bencher| bencher.iter(|| Geometry::hull(&points)));
        group.bench_function(format!("compound_{count}"), |bencher| bencher.iter(|| Geometry::compound(&children)));
    }
}

/// A patch of 8 by 8 heights, in a field that another user shares.
pub fn terrain_edits(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("edit_heightfield");
    for side in [257, 4097] {
        group.bench_function(side.to_string(), |bencher| {
            let heights = vec![0.0; (side * side) as usize];
            let field =
                Geometry::heightfield(&Heights { counts: [side; 2], heights: &heights, materials: &[] }, [1.0; 2]);
            let (field, patch) = (field.unwrap(), Heights { counts: [8; 2], heights: &[1.0; 64], materials: &[] });
            bencher.iter(|| field.with_heights([100, 100], &patch));
        });
    }
}
