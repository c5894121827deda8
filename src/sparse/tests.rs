use super::*;
use crate::math::random::Random;
use crate::simd::Simd;

const WORLD: u32 = u32::MAX;

fn six(random: &mut Random) -> Six {
    std::array::from_fn(|_| random.range(-1.0, 1.0).into())
}

fn sheet(side: u32) -> Vec<[u32; 2]> {
    let along = (0..side * side).filter(|node| node % side > 0).map(|node| [node - 1, node]);
    along.chain((side..side * side).map(|node| [node - side, node])).collect()
}

/// Solves (I + Σ weight row rowᵀ) x = b on a random graph, and checks x against the one that b was made from.
fn solve_random_system(matrix: &mut Cholesky, seed: u64, simd: Simd) -> Vec<Six> {
    let mut random = Random::new(seed);
    let nodes = 1 + random.below(40);
    let edges: Vec<[u32; 2]> = (0..random.below(4 * nodes))
        .map(|_| [random.below(nodes) as u32, random.below(nodes) as u32])
        .map(|[a, b]| if a == b { [WORLD, b] } else { [a, b] })
        .collect();
    let expected: Vec<Six> = (0..nodes).map(|_| six(&mut random)).collect();
    let mut vector = expected.clone();
    matrix.analyze(nodes, edges.iter().copied(), u64::MAX).unwrap();
    matrix.clear();
    (0..6 * nodes).for_each(|entry| matrix.diagonal_mut(entry / 6)[entry % 6][entry % 6] = 1.0);
    for (edge, ends) in edges.iter().enumerate() {
        let mut term = |_| ([six(&mut random), six(&mut random)], f64::from(random.range(0.0, 1e6)));
        let terms: Vec<_> = (0..1 + edge % 4).map(&mut term).collect();
        matrix.add_outer::<Six>(edge, terms.iter().map(|(row, weight)| (row, *weight)));
        for (row, weight) in &terms {
            let parts = || ends.iter().zip(row).filter(|(end, _)| **end != WORLD);
            let speed: f64 = parts().map(|(&end, part)| dot(part, &expected[end as usize])).sum();
            parts().for_each(|(&end, part)| add_scaled(&mut vector[end as usize], part, weight * speed));
        }
    }
    assert!(matrix.factor(simd));
    matrix.solve(simd, &mut vector);
    for (found, expected) in vector.iter().flatten().zip(expected.iter().flatten()) {
        assert!((found - expected).abs() < 1e-7, "seed {seed}: {found} is not {expected}");
    }
    vector
}

#[test]
fn solutions_are_right_and_depend_on_neither_the_width_nor_earlier_use() {
    let mut reused = Cholesky::default();
    for seed in 0..200 {
        let fresh = solve_random_system(&mut Cholesky::default(), seed, Simd::no_wider_than(1));
        assert_eq!(fresh, solve_random_system(&mut reused, seed, Simd::widest()));
        assert_eq!(fresh, solve_random_system(&mut reused, seed, Simd::no_wider_than(4)));
    }
}

#[test]
fn a_tree_is_ordered_without_fill() {
    let mut random = Random::new(1);
    let edges: Vec<_> = (1..100).map(|node| [node as u32, random.below(node) as u32]).collect();
    assert_eq!(Pattern::default().analyze(100, edges.iter().copied(), u64::MAX), Some(99 * 4 + 1));
}

#[test]
fn a_sheet_costs_less_than_its_band_and_is_refused_only_past_the_limit() {
    let edges = sheet(30);
    let analyze = |pattern: &mut Pattern, limit| pattern.analyze(900, edges.iter().copied(), limit);
    let mut pattern = Pattern::default();
    let work = analyze(&mut pattern, u64::MAX).unwrap();
    assert!(work < 900 * 31 * 31 / 4, "{work}");
    assert_eq!(analyze(&mut pattern, work - 1), None);
    assert_eq!(analyze(&mut Pattern::default(), work - 1), None);
    assert_eq!(analyze(&mut Pattern::default(), work), Some(work));
}

#[test]
fn a_singular_matrix_is_reported() {
    let mut matrix = Cholesky::default();
    matrix.analyze(1, [[0, WORLD]].into_iter(), u64::MAX).unwrap();
    matrix.clear();
    matrix.add_outer::<Six>(0, [(&[[1.0; 6]; 2], 1.0)].into_iter());
    assert!(!matrix.factor(Simd::widest()));
}
