//! What two surfaces make of a contact: its friction and bounce, or that there is none.

use crate::api::*;
use crate::math::{Point, Quat, Real, Vec3, both};
use crate::state::{ColliderRecord, ColliderSettings, State};

/// A one-way surface stops what presses on it within this cosine of its direction, about 80 degrees.
const ONE_WAY_SPREAD: f32 = 0.17;

/// Where two colliders touch, or are about to.
pub(crate) struct Meeting {
    pub colliders: [u32; 2],
    /// Those of the triangles or children that meet.
    pub materials: [u16; 2],
    pub position: Point,
    pub normal: Vec3,
    pub gap: f32,
    /// Whether they came to this from outside each other, and not by passing through.
    pub is_from_outside: bool,
}

/// Whether a pair has only its colliders' own friction and restitution.
#[inline]
pub(super) fn is_plain(state: &State, [a, b]: [&ColliderRecord; 2]) -> bool {
    state.materials.is_empty() && (a.settings.flags | b.settings.flags) & COLLIDER_CALLBACK == 0
}

/// The materials of the parts that meet, or else of their colliders.
#[inline]
pub(super) fn numbers(colliders: [&ColliderRecord; 2], parts: [u16; 2]) -> [u16; 2] {
    both([0, 1], |side| if parts[side] == NO_MATERIAL { colliders[side].settings.material } else { parts[side] })
}

/// How a contact is to be solved, or nothing if it is refused.
pub(crate) fn judge(state: &State, meeting: &Meeting, filter: Option<&ContactFilter>) -> Option<ContactEdit> {
    let colliders = meeting.colliders.map(|collider| &state.colliders[collider]);
    let numbers = numbers(colliders, meeting.materials);
    let [a, b] = [0, 1].map(|side| state.materials.get(numbers[side]).copied().unwrap_or_else(|| own(colliders[side])));
    let mut surface_velocity = Vec3::ZERO;
    for (material, collider, sign) in [(&a, meeting.colliders[0], 1.0), (&b, meeting.colliders[1], -1.0)] {
        if material.one_way == Vec3::ZERO && material.surface_velocity == Vec3::ZERO {
            continue;
        }
        let rotation: Quat = state.collider_pose(collider).rotation;
        let is_stopped =
            meeting.is_from_outside && sign * rotation.rotate(material.one_way).dot(meeting.normal) > ONE_WAY_SPREAD;
        if material.one_way != Vec3::ZERO && !is_stopped {
            return None;
        }
        surface_velocity += rotation.rotate(material.surface_velocity) * sign;
    }

    let pair = state.materials.pair(numbers).copied().unwrap_or_else(|| combine(&a, &b));
    let proposed = ContactEdit {
        collider_a: state.colliders.handle(meeting.colliders[0]),
        collider_b: state.colliders.handle(meeting.colliders[1]),
        user_data_a: colliders[0].settings.user_data,
        user_data_b: colliders[1].settings.user_data,
        position: meeting.position,
        normal: meeting.normal,
        gap: meeting.gap,
        material_a: numbers[0].into(),
        material_b: numbers[1].into(),
        friction: pair.friction,
        static_friction: pair.static_friction,
        restitution: pair.restitution,
        rolling_resistance: pair.rolling_resistance,
        spinning_resistance: pair.spinning_resistance,
        surface_velocity,
        inverse_mass_scale_a: 1.0,
        inverse_mass_scale_b: 1.0,
    };
    match filter.filter(|_| (colliders[0].settings.flags | colliders[1].settings.flags) & COLLIDER_CALLBACK != 0) {
        Some(filter) => ask(filter, proposed),
        None => Some(proposed),
    }
}

fn ask(filter: &ContactFilter, old: ContactEdit) -> Option<ContactEdit> {
    let mut new = old;
    let is_kept = filter(&mut new);
    let pick = |new: f32, old: f32, most: f32| if (0.0..=most).contains(&new) { new } else { old };
    let has_velocity = new.surface_velocity.length() <= FASTEST_SURFACE;
    // Only their ratio moves anything, so the larger is made 1.
    let [a, b] = [new.inverse_mass_scale_a, new.inverse_mass_scale_b].map(|scale| pick(scale, 1.0, MOST_MASS_SCALE));
    let larger = a.at_least(b);
    (is_kept && larger > 0.0).then(|| ContactEdit {
        inverse_mass_scale_a: a / larger,
        inverse_mass_scale_b: b / larger,
        friction: pick(new.friction, old.friction, MOST_FRICTION),
        static_friction: pick(new.static_friction, old.static_friction, MOST_FRICTION),
        restitution: pick(new.restitution, old.restitution, 1.0),
        rolling_resistance: pick(new.rolling_resistance, old.rolling_resistance, MOST_FRICTION),
        spinning_resistance: pick(new.spinning_resistance, old.spinning_resistance, MOST_FRICTION),
        surface_velocity: if has_velocity { new.surface_velocity } else { old.surface_velocity },
        ..old
    })
}

#[inline]
pub(super) fn own(collider: &ColliderRecord) -> MaterialDef {
    let ColliderSettings { friction, static_friction, restitution, .. } = collider.settings;
    MaterialDef { friction, static_friction, restitution, ..MaterialDef::default() }
}

/// A static friction that adds nothing comes out as 0, so that lowering the sliding friction later lowers both.
#[inline(always)]
pub(super) fn combine(a: &MaterialDef, b: &MaterialDef) -> MaterialPairDef {
    let by_mode = |mode: u32, a: f32, b: f32, usual: f32| match mode {
        COMBINE_DEFAULT => usual,
        COMBINE_AVERAGE => 0.5 * (a + b),
        COMBINE_MINIMUM => a.at_most(b),
        COMBINE_MULTIPLY => a * b,
        _ => a.at_least(b),
    };
    let mode = a.friction_combine.max(b.friction_combine);
    let mix = |a: f32, b: f32| by_mode(mode, a, b, if a == b { a } else { (a * b).sqrt() });
    let friction = mix(a.friction, b.friction);
    let at_rest = mix(a.static_friction.at_least(a.friction), b.static_friction.at_least(b.friction));
    let mode = a.restitution_combine.max(b.restitution_combine);
    MaterialPairDef {
        friction,
        static_friction: if at_rest > friction { at_rest } else { 0.0 },
        restitution: by_mode(mode, a.restitution, b.restitution, a.restitution.at_least(b.restitution)),
        rolling_resistance: a.rolling_resistance.at_least(b.rolling_resistance),
        spinning_resistance: a.spinning_resistance.at_least(b.spinning_resistance),
        ..MaterialPairDef::default()
    }
}
