use super::static_tree::{Cast, Overlaps};
use super::*;
use crate::math::random::Random;
use crate::math::{Aabb, Point, Real, Vec3};
use crate::simd::Simd;

/// Where a moving box first touches another, by the slab test in `f64`.
pub(crate) fn first_touch(bounds: &Aabb, origin: Point, direction: Vec3, half: Vec3, length: f32) -> Option<f64> {
    let (mut enter, mut leave) = (0.0, f64::from(length));
    for axis in 0..3 {
        let lower = f64::from(bounds.lower[axis]) - f64::from(half[axis]) - origin[axis];
        let upper = f64::from(bounds.upper[axis]) + f64::from(half[axis]) - origin[axis];
        let speed = f64::from(direction[axis]);
        if speed != 0.0 {
            enter = (lower / speed).at_most(upper / speed).at_least(enter);
            leave = (lower / speed).at_least(upper / speed).at_most(leave);
        } else if lower > 0.0 || upper < 0.0 {
            return None;
        }
    }
    (enter <= leave).then_some(enter)
}

fn scattered(random: &mut Random, count: usize) -> Vec<Aabb> {
    let half = |random: &mut Random| if random.below(100) == 0 { 30.0 } else { 1.0 };
    (0..count).map(|_| Aabb::around(random.vector(-20.0, 20.0), random.vector(0.0, 1.0) * half(random))).collect()
}

fn tiles(side: usize) -> Vec<Aabb> {
    let centre = |index: usize| Vec3::new((index % side) as f32, 0.0, (index / side) as f32);
    (0..side * side).map(|index| Aabb::around(centre(index), Vec3::new(0.5, 0.0, 0.5))).collect()
}

fn samples(random: &mut Random) -> Vec<Vec<Aabb>> {
    let mut sets: Vec<_> = [1, 2, 4, 5, 32, 33, 257, 3000].map(|count| scattered(random, count)).into();
    sets.push(tiles(40));
    sets.push(vec![Aabb::around(Vec3::X, Vec3::splat(1.0)); 10_000]);
    // Every split by area peels only a few boxes off a geometric series.
    let series = std::iter::successors(Some(1e-15_f32), |x| Some(x * 1.02)).take(3400);
    sets.push(series.map(|x| Aabb::around(Vec3::splat(x), Vec3::splat(x * 0.001))).collect());
    sets
}

/// What a kernel reports, having checked that every width reports the same.
fn at_every_width(query: impl Fn(Simd, &mut Vec<u32>)) -> Vec<u32> {
    let [mut one, four, eight] = [1, 4, 8].map(|lanes| {
        let mut found = Vec::new();
        query(Simd::no_wider_than(lanes), &mut found);
        found
    });
    assert!(one == four && one == eight);
    one.sort_unstable();
    assert!(one.windows(2).all(|pair| pair[0] != pair[1]));
    one
}

#[test]
fn overlaps_find_all_that_brute_force_does() {
    let random = &mut Random::new(1);
    for boxes in samples(random) {
        let (tree, order) = &StaticTree::build(&boxes);
        assert_eq!(tree.bounds(), boxes.iter().fold(Aabb::EMPTY, |all, bounds| all.union(bounds)));
        let mut sorted = order.clone();
        sorted.sort_unstable();
        assert!(sorted.into_iter().eq(0..boxes.len() as u32));
        for _ in 0..50 {
            let bounds =
                &Aabb::around(boxes[random.below(boxes.len())].upper, random.vector(-1.0, 2.0).at_least(Vec3::ZERO));
            let found = at_every_width(|simd, found| {
                simd.run(Overlaps { tree, bounds, visit: |position| found.push(order[position as usize]) });
            });
            for (index, other) in (0..).zip(&boxes) {
                assert!(!other.overlaps(bounds) || found.binary_search(&index).is_ok());
            }
        }
    }
}

#[test]
fn casts_find_all_that_brute_force_does_even_when_grazing() {
    let random = &mut Random::new(2);
    for boxes in samples(random) {
        let (tree, order) = &StaticTree::build(&boxes);
        for round in 0..100 {
            let corner = boxes[random.below(boxes.len())].lower;
            let mut direction = random.direction();
            for _ in 0..round % 3 {
                direction[random.below(3)] = [0.0, -0.0][random.below(2)];
            }
            let (origin, length) = (corner - direction * 10.0, [10.0, 50.0, f32::INFINITY][random.below(3)]);
            let half_extent = if round % 4 == 0 { random.vector(0.0, 1.0) } else { Vec3::ZERO };
            let found = at_every_width(|simd, found| {
                let visit = |position: u32, length| {
                    found.push(order[position as usize]);
                    length
                };
                simd.run(Cast { tree, origin, direction, half_extent, length, visit });
            });
            for (index, bounds) in (0..).zip(&boxes) {
                let touch = first_touch(bounds, origin.to_f64(), direction, half_extent, length);
                assert!(touch.is_none() || found.binary_search(&index).is_ok());
            }
        }
    }
}

#[test]
fn a_shortened_cast_skips_what_lies_beyond() {
    let boxes = tiles(100);
    let (tree, order) = StaticTree::build(&boxes);
    let origin = Vec3::new(120.0, 0.0, 50.0);
    let (mut visits, mut nearest) = (0, f32::INFINITY);
    tree.cast(origin, -Vec3::X, Vec3::ZERO, 1000.0, |position, length| {
        let touch =
            first_touch(&boxes[order[position as usize] as usize], origin.to_f64(), -Vec3::X, Vec3::ZERO, length);
        visits += 1;
        nearest = touch.map_or(length, |distance| distance as f32);
        nearest
    });
    assert_eq!(nearest, 20.5);
    assert!(visits <= 16, "{visits}");

    visits = 0;
    tree.cast(origin, -Vec3::X, Vec3::ZERO, 1000.0, |_, _| {
        visits += 1;
        -1.0
    });
    assert_eq!(visits, 1);
}

#[test]
fn an_empty_tree_reports_nothing() {
    let (tree, order) = StaticTree::build(&[]);
    assert!(order.is_empty());
    tree.overlaps(&Aabb::around(Vec3::ZERO, Vec3::splat(f32::INFINITY)), |_| panic!());
    tree.cast(Vec3::ZERO, Vec3::ZERO, Vec3::ZERO, f32::INFINITY, |_, _| panic!());
}

#[test]
fn large_trees_keep_under_twelve_bytes_an_item() {
    for boxes in [tiles(300), scattered(&mut Random::new(3), 50_000)] {
        let bytes = StaticTree::build(&boxes).0.bytes();
        assert!(bytes < 12 * boxes.len(), "{bytes} for {}", boxes.len());
    }
}
