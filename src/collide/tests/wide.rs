//! The lanes against brute force, and against one pair at a time.

use super::convex::check_points;
use super::model::{Model, random_shape};
use super::*;
use crate::collide::wide::WideCollision;
use crate::simd::Simd;

/// Those of `random_shape` that lanes take.
const KINDS: usize = 4;

struct Trial {
    shapes: [(Geometry, Model); 2],
    turns: [Quat; 2],
    offset: Vec3,
    size: f32,
    request: Request<'static>,
}

impl Trial {
    fn new(random: &mut Random, round: usize) -> Self {
        let size = [0.01, 1.0, 1.0, 100.0][random.below(4)];
        Trial {
            shapes: [round % KINDS, round / KINDS % KINDS].map(|kind| random_shape(random, kind, size)),
            turns: [random.rotation(), random.rotation()],
            offset: random.direction() * size * random.range(0.5, 1.3),
            size,
            request: Request { size: 0.1 * size, ..Request::within(size * random.range(0.0, 0.2)) },
        }
    }

    fn placed(&self) -> [Placed<'_>; 2] {
        [0, 1].map(|side| Placed::new(self.shapes[side].0.shape(), self.turns[side]))
    }

    /// With A at the origin, at a share of the step.
    fn models(&self, time: f32) -> [Model; 2] {
        let places = [Vec3::ZERO, self.offset + self.request.relative.shift * time];
        [0, 1].map(|side| self.shapes[side].1.placed(self.turns[side], places[side]))
    }
}

fn collided(trials: &[Trial], simd: Simd) -> WideCollision<'_> {
    let mut wide = WideCollision::default();
    for trial in trials {
        assert!(wide.push(trial.placed(), trial.offset.to_f64(), &trial.request, Default::default()));
    }
    wide.run(simd);
    wide
}

#[test]
fn pairs_in_lanes_agree_with_brute_force() {
    let mut random = Random::new(4);
    let trials: Vec<_> = (0..KINDS * KINDS * 150).map(|round| Trial::new(&mut random, round)).collect();
    let (wide, mut touching, mut given_up) = (collided(&trials, Simd::widest()), 0, 0);
    for (index, trial) in trials.iter().enumerate() {
        let [a, b] = trial.models(0.0);
        let Some((finding, patches)) = wide.finding(index) else {
            given_up += usize::from(a.distance(&b) + a.radius + b.radius > 0.0);
            continue;
        };
        let (distance, margin, close) = (a.distance(&b), trial.request.margin, 1e-3 * f64::from(trial.size));
        let Separation { axis, distance: bound } = finding.separation;
        assert!(f64::from(bound) <= a.gap_along(&b, axis.to_f64()) + 0.01 * close, "trial {index}: {bound}");
        let [patch] = patches else {
            assert!(distance > f64::from(margin) - close, "trial {index} missed a gap of {distance}");
            continue;
        };
        for gap in [a.gap_along(&b, patch.normal.to_f64()), patch.deepest().into()] {
            // Cores that overlap a little may part by a way that is not the shortest. See `Terms::shallow`.
            let allowance = if distance + a.radius + b.radius < 0.0 { 50.0 * close } else { close };
            assert!((gap - distance).abs() < allowance, "trial {index}: {gap} against {distance}");
        }
        check_points(patch, [&a, &b], trial.offset, trial.size);
        touching += 1;
    }
    assert!(touching > trials.len() / 5, "{touching}");
    assert!(given_up < touching / 5, "it gave up on {given_up} whose cores are apart, and took {touching}");
}

#[test]
fn a_pair_in_flight_has_contacts_if_its_path_goes_in() {
    let mut random = Random::new(5);
    let mut flying = |round| {
        let mut trial = Trial::new(&mut random, round);
        trial.offset = random.direction() * 2.5 * trial.size;
        trial.request.margin = 0.01 * trial.size;
        trial.request.relative.shift = (random.direction() * 0.8 * trial.size - trial.offset) * random.range(0.5, 2.0);
        trial
    };
    let trials: Vec<_> = (0..KINDS * KINDS * 12).map(&mut flying).collect();
    let (wide, mut counts) = (collided(&trials, Simd::widest()), [0; 2]);
    for (index, trial) in trials.iter().enumerate() {
        let Some((_, patches)) = wide.finding(index) else { continue };
        let distances = (0..=40).map(|n| trial.models(n as f32 / 40.0)).map(|[a, b]| a.distance(&b));
        let nearest = distances.fold(f64::MAX, Real::at_most) / f64::from(trial.size);
        if !(-0.05..0.15).contains(&nearest) {
            assert_eq!(patches.is_empty(), nearest > 0.0, "trial {index} passes at {nearest}");
            counts[patches.len()] += 1;
        }
    }
    assert!(counts.iter().all(|&count| count > 20), "{counts:?}");
}

#[test]
fn a_pair_gives_the_same_bits_in_any_lane_and_at_any_width() {
    let mut random = Random::new(6);
    let trials: Vec<_> = (0..KINDS * KINDS * 10).map(|round| Trial::new(&mut random, round)).collect();
    let told = |wide: &WideCollision, index| {
        wide.finding(index).map(|(finding, patches)| {
            let points: Vec<_> = patches.iter().map(|patch| (patch.normal, patch.points())).collect();
            format!("{:?} {points:?}", finding.separation)
        })
    };
    for simd in [1, 4, 8].map(Simd::no_wider_than) {
        let together = collided(&trials, simd);
        for index in 0..trials.len() {
            assert_eq!(told(&together, index), told(&collided(&trials[index..=index], Simd::widest()), 0));
        }
    }
}
