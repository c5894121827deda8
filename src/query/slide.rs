//! Collide and slide, for any solid shape.

use super::{Gait, MOST_PUSHES, MOST_SLIDES, Planes, Probe, Slopes, Touch, View, WALL};
use crate::api::{COLLIDER_SENSOR, FOOTING_AIR, FOOTING_GROUND, FOOTING_STEEP, Slide, SlideDef, check};
use crate::collide::Polytope;
use crate::math::{Point, Real, Vec3};

/// A cast goes this many skins farther than the move, to find a surface that it nears at down to 7 degrees. The shape
/// is pushed back out from any that it nears more gently.
const LOOKAHEAD: f32 = 8.0;
/// A direction that is within this many radians of a surface slides along it. It is far above the rounding of a normal.
const ALONG: f32 = 1e-5;
/// The shape touches what is within this many skins.
const TOUCHING: f32 = 2.0;

impl View<'_> {
    /// Lists in `met` what stopped the shape on its way, with the distance that it had come, and then what else it
    /// touches at the end.
    pub fn slide(&self, mut probe: Probe, def: &SlideDef, met: &mut Vec<Touch>) -> Slide {
        let (view, scratch) = (View { hidden: COLLIDER_SENSOR, ..*self }, &mut Polytope::default());
        let slopes = Slopes { up: def.up.to_f64(), least_upright: Slopes::cosine_of(def.max_slope).into() };
        let gait = if def.up == Vec3::ZERO { Gait::Pushed } else { Gait::Falling };
        let (mut planes, mut left, mut travelled) = (Planes::default(), 1.0, 0.0);
        view.depenetrate(&mut probe, def.skin, scratch);
        for _ in 0..MOST_SLIDES {
            let shift = slopes.deflect(def.motion.to_f64(), &planes, gait) * left;
            let stop = view.first_stop(&probe, shift, def.skin, scratch);
            let share = stop.map_or(1.0, |stop| f64::from(stop.distance) / shift.length());
            probe.pose.position += shift * share;
            (left, travelled) = (left * (1.0 - share), travelled + (shift.length() * share) as f32);
            let Some(stop) = stop else { break };
            planes.add(stop.normal.to_f64());
            met.push(Touch { distance: travelled, ..stop });
        }
        let is_stuck = view.depenetrate(&mut probe, def.skin, scratch);

        let mut touching = Vec::new();
        view.near(&probe, TOUCHING * def.skin, scratch, |touch| {
            touching.push(touch);
            TOUCHING * def.skin
        });
        Touch::sort(&mut touching);
        let mut ground_normal = Vec3::ZERO;
        for (index, touch) in touching.iter().enumerate() {
            // The edges of a surface's other triangles are within reach too, with normals that lean.
            let is_alike = |other: &Touch| other.collider == touch.collider && other.normal.dot(touch.normal) > 0.98;
            let hides = |other: &Touch| {
                let height = (touch.position - other.position).to_f32().dot(other.normal);
                other.collider == touch.collider && height < 0.25 * def.skin
            };
            if touching[..index].iter().any(|other| is_alike(other) || hides(other)) {
                continue;
            }
            if touch.normal.dot(def.up) > ground_normal.dot(def.up).at_least(WALL as f32) {
                ground_normal = touch.normal;
            }
            if !met.iter().any(is_alike) {
                met.push(Touch { distance: travelled, ..*touch });
            }
        }
        Slide {
            position: check::kept_in_range(probe.pose.position),
            motion: slopes.deflect(def.motion.to_f64(), &planes, gait).to_f32(),
            ground_normal,
            footing: match f64::from(ground_normal.dot(def.up)) {
                upright if upright >= slopes.least_upright => FOOTING_GROUND,
                upright if upright > 0.0 => FOOTING_STEEP,
                _ => FOOTING_AIR,
            },
            is_stuck: is_stuck.into(),
        }
    }

    /// The first surface that a move comes within `skin` of, with the distance to there.
    fn first_stop(&self, probe: &Probe, shift: Point, skin: f32, scratch: &mut Polytope) -> Option<Touch> {
        let (direction, length, mut first) = (shift.normalized().to_f32(), shift.length() as f32, None);
        if length < ALONG * skin {
            return None;
        }
        // Each hit is taken back by its own amount, so none may cut the cast short.
        self.sweep(probe, direction, length + LOOKAHEAD * skin, scratch, |touch, reach| {
            let closing = -touch.normal.dot(direction);
            let distance = (touch.distance - skin / closing).at_least(0.0);
            if closing > ALONG && distance < length {
                Touch { distance, merit: -touch.distance, ..touch }.keep_if_nearer(&mut first);
            }
            reach
        });
        first
    }

    /// Moves the shape until it is `skin` from everything. Returns whether it still overlaps something.
    fn depenetrate(&self, probe: &mut Probe, skin: f32, scratch: &mut Polytope) -> bool {
        let mut planes = Planes::default();
        for push in 0..=MOST_PUSHES {
            let mut deepest = None;
            self.near(probe, 0.99 * skin, scratch, |touch| touch.keep_if_nearer(&mut deepest));
            let Some(Touch { normal, distance, .. }) = deepest else { break };
            // Along the surfaces that it has already left, so that it gets out of a narrow wedge.
            let (normal, depth) = (normal.to_f64(), f64::from(skin - distance));
            let way = planes.clip(normal);
            if push == MOST_PUSHES || way.dot(normal) < WALL {
                return distance < 0.0;
            }
            probe.pose.position += way * (depth / way.dot(normal));
            planes.add(normal);
        }
        false
    }
}
