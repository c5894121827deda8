//! The impulse that a blast gives each body: that of rays from its centre, which stop at the faces that they meet.

use crate::api::{ExplosionDef, QueryFilter, Ray};
use crate::broad::BroadPhase;
use crate::collide::Polytope;
use crate::geometry::Shape;
use crate::math::{Aabb, Point, Pose, Quat, Real, Vec3};
use crate::query::{Probe, View};
use crate::state::{Kind, State};

/// A blast pushes as if from at least this share of its radius away. From on a face, every ray would only graze it.
const STANDOFF: f32 = 0.25;
/// Faces are cut up until no edge is longer than this share of the radius. That integrates the falloff to about 1%.
const SAMPLE_SPACING: f32 = 0.125;
/// Where anything can shield, no edge is longer than this share of its collider either, so that partial cover counts.
const COVER_SPACING: f32 = 0.3;

/// Each dynamic body that is struck, in order, with the impulse and its moment about the centre of mass.
pub(crate) fn blast(state: &State, broad: &BroadPhase, def: &ExplosionDef) -> Vec<(u32, Vec3, Vec3)> {
    let mut colliders = Vec::new();
    broad.moving_overlaps(
        &Aabb::around(Vec3::ZERO, Vec3::splat(def.radius)).placed_at(def.position),
        def.mask,
        |collider| {
            let record = &state.colliders[collider];
            if state.bodies[record.body].kind == Kind::Dynamic && record.settings.is_solid() {
                colliders.push((record.body, collider));
            }
            true
        },
    );
    colliders.sort_unstable();
    let shields = View::new(state, broad, &QueryFilter { mask: def.shield_mask, ..QueryFilter::default() });
    let (blast, mut scratch) = (Blast { state, def, shields }, Polytope::default());
    let on_body = |own: &[(u32, u32)]| {
        let sum = own.iter().map(|&(_, collider)| blast.on_collider(collider, &mut scratch));
        let [impulse, moment] = sum.fold([Point::zero(); 2], |sum, part| [sum[0] + part[0], sum[1] + part[1]]);
        let lever = state.centre_of_mass(own[0].0) - def.position;
        (own[0].0, impulse.to_f32(), (moment - lever.cross(impulse)).to_f32())
    };
    colliders.chunk_by(|a, b| a.0 == b.0).map(on_body).filter(|&(_, impulse, _)| impulse != Vec3::ZERO).collect()
}

/// Places are from the centre.
struct Blast<'a> {
    state: &'a State,
    def: &'a ExplosionDef,
    shields: View<'a>,
}

impl Blast<'_> {
    /// The impulse, and its moment about the centre.
    fn on_collider(&self, collider: u32, scratch: &mut Polytope) -> [Point; 2] {
        let (def, mut nearest, mut sum) = (self.def, None, [Point::zero(); 2]);
        let centre =
            Probe { shape: &Shape::Sphere { radius: 0.0 }, pose: Pose { position: def.position, ..Pose::default() } };
        self.shields.near_collider(collider, &centre, [def.radius; 2], scratch, &mut |touch| {
            touch.keep_if_nearer(&mut nearest)
        });
        let Some(nearest) = nearest else { return sum };
        let source = (nearest.normal * (STANDOFF * def.radius - nearest.distance).at_least(0.0)).to_f64();
        let (shape, pose) = (self.state.colliders[collider].shape(), self.state.collider_pose(collider));
        // A mesh is struck from either side, and a closed one has two in each ray's way.
        let (is_solid, share) = (shape.is_solid(), if shape.volume() == 0.0 { 1.0 } else { 0.5 });
        let bounds = shape.bounds(Quat::IDENTITY);
        let cover =
            if def.shield_mask == 0 { f32::MAX } else { COVER_SPACING * (bounds.upper - bounds.lower).length() };
        let (spacing, mut enclosed) = (f64::from(cover.at_most(SAMPLE_SPACING * def.radius)), 0.0);
        shape.facets(&mut |corners| {
            enclosed += f64::from(corners[0].dot((corners[1] - corners[0]).cross(corners[2] - corners[0]))) / 6.0;
            let [a, b, c] = corners.map(|corner| pose.position - def.position + pose.rotation.rotate(corner).to_f64());
            if !is_solid || (b - a).cross(c - a).dot(a - source) < 0.0 {
                self.on_triangle([a, b, c], source, spacing, &mut sum);
            }
        });
        // The facets of a round shape are smaller than it is.
        let size = libm::cbrt((f64::from(shape.volume()) * enclosed.inverse_or_zero()).within(1.0, 2.0));
        sum.map(|part| part * if is_solid { size * size } else { share })
    }

    fn on_triangle(&self, corners: [Point; 3], source: Point, spacing: f64, sum: &mut [Point; 2]) {
        let (def, radius, middle) =
            (self.def, f64::from(self.def.radius), (corners[0] + corners[1] + corners[2]) / 3.0);
        let lengths = [0, 1, 2].map(|edge| (corners[(edge + 1) % 3] - corners[edge]).length());
        let longest = (1..3).fold(0, |best, edge| if lengths[edge] > lengths[best] { edge } else { best });
        let ([a, b, c], distance) = ([0, 1, 2].map(|turn| corners[(longest + turn) % 3]), middle.length());
        if distance - lengths[longest] > radius {
            return;
        }
        if lengths[longest] > spacing {
            let cut = (a + b) * 0.5;
            return [[a, cut, c], [cut, b, c]]
                .into_iter()
                .for_each(|half| self.on_triangle(half, source, spacing, sum));
        }
        if distance < radius && !self.is_shielded(middle) {
            let direction = (middle - source).normalized();
            let shown = 0.5 * (b - a).cross(c - a).dot(direction).abs();
            let strength = f64::from(def.impulse_per_area) * libm::pow(1.0 - distance / radius, def.falloff.into());
            let impulse = direction * (shown * strength);
            *sum = [sum[0] + impulse, sum[1] + middle.cross(impulse)];
        }
    }

    fn is_shielded(&self, place: Point) -> bool {
        let ray =
            Ray { origin: self.def.position, direction: place.normalized().to_f32(), length: place.length() as f32 };
        let mut is_shielded = false;
        if self.def.shield_mask != 0 && ray.length > 0.0 {
            self.shields.cast_ray(&ray, |touch, length| {
                let record = &self.state.colliders[touch.collider];
                is_shielded |= self.state.bodies[record.body].kind != Kind::Dynamic && record.settings.is_solid();
                if is_shielded { -1.0 } else { length }
            });
        }
        is_shielded
    }
}
