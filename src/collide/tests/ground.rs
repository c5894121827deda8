//! Smooth ground against brute force.

use super::model::{Model, random_shape};
use super::*;
use crate::api::MESH_TWO_SIDED;
use crate::collide::job::Job;
use crate::geometry::{Child, Heights};
use crate::math::Frame;
use crate::simd::Simd;

const CELLS: u32 = 12;
const MARGIN: f32 = 0.01;

/// A shape over bumpy ground, both turned any way.
struct Trial {
    ground: Geometry,
    triangles: Vec<Model>,
    shape: Geometry,
    models: Vec<Model>,
    turns: [Quat; 2],
    offset: Vec3,
}

impl Trial {
    fn new(random: &mut Random, round: usize) -> Self {
        let width = [0.4, 0.7, 3.0][random.below(3)];
        let heights: Vec<f32> = (0..(CELLS + 1) * (CELLS + 1)).map(|_| width * random.range(-0.07, 0.07)).collect();
        let (mut points, indices) = grid(CELLS, width, |_, _| 0.0);
        let (start, mirror) = (points[0], Vec3::new([1.0, -1.0][random.below(2)], 1.0, 1.0));
        points.iter_mut().zip(&heights).for_each(|(point, &y)| *point = Vec3 { y, ..*point - start });
        let ground = match random.below(3) {
            0 => Geometry::heightfield(
                &Heights { counts: [CELLS + 1; 2], heights: &heights, materials: &[] },
                [width; 2],
            ),
            sides => Geometry::mesh(&points, &indices, [0, MESH_TWO_SIDED][sides - 1]),
        };
        let turns = [random.rotation(), random.rotation()];
        let place = |point: Vec3| turns[0].rotate(point.scaled(mirror));
        let (shape, models) = Self::shape(random, round);
        let mut trial = Trial {
            ground: ground.unwrap().scaled(mirror).unwrap(),
            triangles: indices.iter().map(|corners| Model::of(corners.map(|at| place(points[at as usize])))).collect(),
            shape,
            models,
            turns,
            offset: place(Vec3::new(random.range(-0.5, 0.5), 1.6, random.range(-0.5, 0.5)) - start),
        };
        // Half of those with a flat side lie on it.
        if round % 8 < 4 {
            trial.turns[1] = turns[0] * Quat::from_arc(Vec3::Y, Vec3::X);
        }
        trial
    }

    fn shape(random: &mut Random, round: usize) -> (Geometry, Vec<Model>) {
        let (shape, mut model) = random_shape(random, round % 4, 0.8);
        match round % 3 {
            0 if model.radius == 0.0 => {
                let scale = Vec3::new(-0.7, 1.2, 0.9);
                model.points.iter_mut().for_each(|point| *point = point.scaled(scale.to_f64()));
                (shape.scaled(scale).unwrap(), vec![model])
            }
            1 => {
                let frames = [-0.3, 0.3].map(|z| Frame { position: Vec3::Z * z, rotation: random.rotation() });
                let compound = Geometry::compound(&frames.map(|frame| Child::new(&shape, frame))).unwrap();
                (compound, frames.iter().map(|frame| model.placed(frame.rotation, frame.position)).collect())
            }
            _ => (shape, vec![model]),
        }
    }

    /// Up to 0.3 m.
    fn distance(&self, shift: Vec3) -> f32 {
        let mut least = 0.3;
        for model in self.models.iter().map(|model| model.placed(self.turns[1], self.offset + shift)) {
            for triangle in &self.triangles {
                let axes = [Vec3::X, Vec3::Y, Vec3::Z].map(|axis| self.turns[0].rotate(axis).to_f64());
                if axes
                    .iter()
                    .all(|&axis| triangle.gap_along(&model, axis).at_least(model.gap_along(triangle, axis)) < least)
                {
                    least = triangle.distance(&model).at_most(least);
                }
            }
        }
        least as f32
    }

    fn lower_to(&mut self, gap: f32) {
        while let distance = self.distance(Vec3::ZERO)
            && distance > gap + 1e-3
        {
            self.offset -= self.turns[0].rotate(Vec3::Y) * (distance - gap);
        }
    }

    /// The patches, and the distance.
    fn collide(&self, shift: Vec3, simd: Simd) -> Option<(Vec<Patch>, f32)> {
        let relative = RelativeMotion { shift, ..RelativeMotion::default() };
        let request = Request { size: self.shape.shape().inner_radius(), relative, ..Request::within(MARGIN) };
        let shapes = [
            (Placed::new(self.ground.shape(), self.turns[0]), -self.offset.to_f64()),
            (Placed::new(self.shape.shape(), self.turns[1]), Point::zero()),
        ];
        let mut collision = Collision::default();
        collision.ground.simd = simd;
        let distance = collision.collide_ground(&Job::new(&request, false, 0.0), shapes, 0.2)?;
        Some((collision.patches, distance))
    }
}

#[test]
fn a_shape_near_smooth_ground_has_its_true_gap() {
    let (mut random, mut taken) = (Random::new(1), 0);
    for round in 0..240 {
        let mut trial = Trial::new(&mut random, round);
        for gap in [0.1, 0.002] {
            trial.lower_to(gap);
            let Some((patches, bound)) = trial.collide(Vec3::ZERO, Simd::widest()) else { continue };
            let distance = trial.distance(Vec3::ZERO);
            assert!(bound <= distance + 1e-5, "{round}: {bound} against {distance}");
            assert_eq!(patches.is_empty(), distance > MARGIN, "{round}: {distance} {patches:?}");
            // A plane may pass a little nearer than the ridge that it ends at.
            assert!(
                patches.is_empty() || (deepest(&patches) / distance - 1.0).abs() < 0.1,
                "{round}: {distance} {patches:?}"
            );
            sorted_ids(&patches);
            taken += 1;
        }
    }
    assert!(taken > 400, "{taken}");
}

#[test]
fn a_shape_that_keeps_to_its_planes_stops_on_the_ground_and_no_sooner() {
    let (mut random, mut counts) = (Random::new(2), [0; 2]);
    for round in 0..480 {
        let mut trial = Trial::new(&mut random, round);
        trial.lower_to([0.001, 0.03][random.below(2)]);
        let way = Vec3::new(random.range(-0.1, 0.1), random.range(-0.06, 0.01), random.range(-0.1, 0.1));
        let shift = trial.turns[0].rotate(way);
        let Some((patches, _)) = trial.collide(shift, Simd::widest()) else { continue };
        let shares = patches.iter().map(|patch| patch.deepest() / (-shift.dot(patch.normal)).at_least(1e-9));
        let share = shares.fold(1.0, f32::at_most);
        // Planes within a tenth of a radian share a patch.
        let (distance, allowance) = (trial.distance(shift * share), 0.002 + 0.1 * share * shift.length());
        assert!(distance > -allowance, "{round}: {distance} at {share} {patches:?}");
        assert!(share == 1.0 || distance < allowance, "{round}: {distance} at {share} {patches:?}");
        counts[usize::from(share < 1.0)] += 1;
    }
    assert!(counts.iter().all(|&count| count > 100), "{counts:?}");
}

#[test]
fn smooth_ground_gives_the_same_bits_at_any_width() {
    let mut random = Random::new(3);
    for round in 0..96 {
        let mut trial = Trial::new(&mut random, round);
        trial.lower_to(0.001);
        let shift = random.vector(-0.05, 0.05);
        let [one, four, eight] =
            [1, 4, 8].map(|lanes| format!("{:?}", trial.collide(shift, Simd::no_wider_than(lanes))));
        assert!(one == four && four == eight, "{round}: {one} {four} {eight}");
    }
}

#[test]
fn a_rod_that_is_stuck_aslant_through_small_triangles_is_held() {
    let (points, triangles) = grid(60, 0.05, |_, _| 0.0);
    let floor = Geometry::mesh(&points, &triangles, 0).unwrap();
    let turn = Quat::from_axis_angle(Vec3::Z, 1.2);
    for rod in [Geometry::capsule(0.01, 0.8).unwrap(), Geometry::cuboid(Vec3::new(0.01, 0.8, 0.01)).unwrap()] {
        let found = patches((&floor, Quat::IDENTITY), (&rod, turn), Vec3::new(0.01, 0.1, 0.02), 0.005);
        assert!(deepest(&found) < -0.005, "{found:?}");
    }
}

#[test]
fn a_crate_that_slides_over_a_groove_meets_only_the_floor() {
    let (mut vertices, triangles) = grid(4, 1.0, |_, _| 0.0);
    for vertex in &mut vertices {
        (vertex.x, vertex.y) =
            [(-2.0, 0.0), (-0.04, 0.0), (0.0, -0.025), (0.04, 0.0), (2.0, 0.0)][(vertex.x + 2.0) as usize];
    }
    let (floor, cube) =
        (Geometry::mesh(&vertices, &triangles, 0).unwrap(), Geometry::cuboid(Vec3::splat(0.25)).unwrap());
    let (a, b) = (Placed::new(floor.shape(), Quat::IDENTITY), Placed::new(cube.shape(), Quat::IDENTITY));
    let relative = RelativeMotion { shift: Vec3::X * 0.08, ..RelativeMotion::default() };
    let old_floors = &[Floor { normal: Vec3::Y, gap: -2e-4 }];
    let (request, mut collision) =
        (Request { size: 0.25, relative, old_floors, ..Request::within(MARGIN) }, Collision::default());
    for step in 0..100 {
        collision.collide(
            a,
            b,
            Vec3::new(-0.38 + 0.002 * step as f32, 0.2498, 0.1),
            &request,
            &mut PairCache::default(),
        );
        let is_in_way = |patch: &Patch| patch.deepest() < -relative.shift.dot(patch.normal) && patch.normal.x < -1e-3;
        assert!(
            !collision.patches.is_empty() && !collision.patches.iter().any(is_in_way),
            "{step}: {:?}",
            collision.patches
        );
    }
}

/// The valley's far side is `fold` radians steep, and the step takes the ball onto it.
#[test]
fn a_ball_that_rolls_into_a_gentle_valley_has_the_plane_ahead() {
    for fold in [0.005, 0.02, 0.08] {
        let (vertices, triangles) = grid(4, 1.0, |x, _| x.at_least(0.0) * fold);
        let (floor, ball) = (Geometry::mesh(&vertices, &triangles, 0).unwrap(), Geometry::sphere(0.1).unwrap());
        let (a, b) = (Placed::new(floor.shape(), Quat::IDENTITY), Placed::new(ball.shape(), Quat::IDENTITY));
        let relative = RelativeMotion { shift: Vec3::X * 0.1, ..RelativeMotion::default() };
        let (request, mut collision) =
            (Request { size: 0.1, relative, ..Request::within(MARGIN) }, Collision::default());
        collision.collide(a, b, Vec3::new(-0.02, 0.1, 0.4), &request, &mut PairCache::default());
        let has = |slope: f32| collision.patches.iter().any(|it| (it.normal.x + slope * it.normal.y).abs() < 1e-3);
        assert!(has(0.0) && has(fold), "{fold}: {:?}", collision.patches);
    }
}

#[test]
fn a_fast_ball_that_skims_a_floor_meets_no_edge() {
    let ((vertices, triangles), mut random) = (grid(16, 0.25, |_, _| 0.0), Random::new(5));
    let (floor, ball) = (Geometry::mesh(&vertices, &triangles, 0).unwrap(), Geometry::sphere(0.1).unwrap());
    let (a, b) = (Placed::new(floor.shape(), Quat::IDENTITY), Placed::new(ball.shape(), Quat::IDENTITY));
    let mut collision = Collision::default();
    for _ in 0..2000 {
        let shift = Vec3::new(random.range(-0.4, 0.4), random.range(-0.1, 0.0), random.range(-0.4, 0.4));
        let place = Vec3::new(random.range(-1.0, 1.0), random.range(0.1, 0.2), random.range(-1.0, 1.0));
        let relative = RelativeMotion { shift, ..RelativeMotion::default() };
        let request = Request { size: 0.1, relative, ..Request::within(MARGIN) };
        collision.collide(a, b, place, &request, &mut PairCache::default());
        assert!(collision.patches.iter().all(|it| it.normal.y > 0.999), "{place:?} {shift:?}: {:?}", collision.patches);
    }
}
