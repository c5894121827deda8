//! AMGS as Zheng and Yin give it, on the matrix A = JM⁻¹Jᵀ, to time the matrix-free form against.

use dolmen_scenes::prelude::*;
use std::hint::black_box;
use std::time::Instant;

/// A contact between frictionless balls, which turns neither.
struct Row {
    /// For each dynamic body: the body, and its part of J over the root of its mass.
    sides: Vec<(Body, Point)>,
    /// b.
    offset: f64,
}

/// The contacts of a pool of balls, for a step from rest.
pub struct Pool(Vec<Row>);

impl Pool {
    pub fn of(stage: &Stage) -> Self {
        let balls: Vec<Body> = stage.dynamic_bodies().collect();
        let fall = Point::new(0.0, -GRAVITY * f64::from(stage.step_length), 0.0);
        let mut rows = Vec::new();
        for (index, &ball) in balls.iter().enumerate() {
            for point in stage.world.contacts(ball).unwrap().filter(|it| !balls[..index].contains(&it.other_body)) {
                let normal = point.normal.to_f64();
                let sides = [(ball, normal), (point.other_body, -normal)];
                let sides = sides.into_iter().filter(|side| balls.contains(&side.0));
                rows.push(Row {
                    offset: sides.clone().map(|(_, normal)| normal.dot(fall)).sum(),
                    sides: sides.map(|(body, normal)| (body, normal / stage.mass(body).sqrt())).collect(),
                });
            }
        }
        Pool(rows)
    }

    pub fn rows(&self) -> usize {
        self.0.len()
    }

    /// The least of three times, in seconds, to form A and make these sweeps with or without its zeros.
    pub fn time(&self, sweeps: usize, alpha: f64, skips_zeros: bool) -> f64 {
        let once = |_| {
            let start = Instant::now();
            black_box(self.solve(sweeps, alpha, skips_zeros));
            start.elapsed().as_secs_f64()
        };
        (0..3).map(once).fold(f64::INFINITY, smaller)
    }

    /// With Ω = αD, a row's step is Δx = 2(α(λ − x) − (Aλ + b)/D)/(α + 1), and λ = max(x, 0).
    fn solve(&self, sweeps: usize, alpha: f64, skips_zeros: bool) -> Vec<f64> {
        let entry = |a: &Row, b: &Row| -> f64 {
            let pairs = a.sides.iter().flat_map(|a| b.sides.iter().map(move |b| (a, b)));
            pairs.filter(|(a, b)| a.0 == b.0).map(|(a, b)| a.1.dot(b.1)).sum()
        };
        let row_of = |row: &Row| {
            let entries = self.0.iter().map(|other| entry(row, other)).enumerate();
            (entries.filter(|&(_, entry)| entry != 0.0 || !skips_zeros).collect(), 1.0 / entry(row, row))
        };
        let matrix: Vec<(Vec<(usize, f64)>, f64)> = self.0.iter().map(row_of).collect();
        let (mut unknowns, mut impulses) = (vec![0.0; self.rows()], vec![0.0; self.rows()]);
        for _ in 0..sweeps {
            for (i, ((entries, mass), row)) in matrix.iter().zip(&self.0).enumerate() {
                let speed = entries.iter().map(|&(j, entry)| entry * impulses[j]).sum::<f64>() + row.offset;
                unknowns[i] += 2.0 * (alpha * (impulses[i] - unknowns[i]) - speed * mass) / (alpha + 1.0);
                impulses[i] = larger(unknowns[i], 0.0);
            }
        }
        impulses
    }
}
