//! The server's methods for soft bodies, which keep their properties and do nothing else.

use crate::class::Class;
use crate::physics::{Physics, SOFT_BODY_AMOUNTS};
use godot::builtin::{Aabb, Array, Rid, Variant, Vector3};

const WITHOUT_EFFECT: [&str; 14] = [
    "update_rendering_server",
    "set_ray_pickable",
    "add_collision_exception",
    "remove_collision_exception",
    "set_state",
    "set_transform",
    "set_mesh",
    "move_point",
    "remove_all_pinned_points",
    "pin_point",
    "apply_point_impulse",
    "apply_point_force",
    "apply_central_impulse",
    "apply_central_force",
];

pub fn add(class: &mut Class) {
    class.edits("soft_body_create", Physics::create_soft_body);
    class.edits("soft_body_set_space", Physics::set_soft_body_space);
    class.reads("soft_body_get_space", |all: &Physics, rid: Rid| Ok(Some(all.soft_body(rid)?.space)));
    class.edits("soft_body_set_collision_layer", |all: &mut Physics, rid: Rid, layer: u32| {
        all.soft_body_mut(rid).map(|body| body.layer = layer)
    });
    class.reads("soft_body_get_collision_layer", |all: &Physics, rid: Rid| Ok(all.soft_body(rid)?.layer));
    class.edits("soft_body_set_collision_mask", |all: &mut Physics, rid: Rid, mask: u32| {
        all.soft_body_mut(rid).map(|body| body.mask = mask)
    });
    class.reads("soft_body_get_collision_mask", |all: &Physics, rid: Rid| Ok(all.soft_body(rid)?.mask));
    class.edits("soft_body_set_simulation_precision", |all: &mut Physics, rid: Rid, precision: i32| {
        all.soft_body_mut(rid).map(|body| body.precision = precision)
    });
    class.reads("soft_body_get_simulation_precision", |all: &Physics, rid: Rid| Ok(all.soft_body(rid)?.precision));
    for (index, (name, _)) in SOFT_BODY_AMOUNTS.into_iter().enumerate() {
        class.edits(&format!("soft_body_set_{name}"), move |all: &mut Physics, rid: Rid, amount: f32| {
            all.soft_body_mut(rid).map(|body| body.amounts[index] = amount)
        });
        class.reads(&format!("soft_body_get_{name}"), move |all: &Physics, rid: Rid| {
            Ok(all.soft_body(rid)?.amounts[index])
        });
    }

    WITHOUT_EFFECT.into_iter().for_each(|name| class.ignore(&format!("soft_body_{name}")));
    class.add("soft_body_get_collision_exceptions", |_: Rid| Array::<Rid>::new());
    class.add("soft_body_get_state", |_: (Rid, i32)| Variant::nil());
    class.add("soft_body_get_bounds", |_: Rid| Aabb::default());
    class.add("soft_body_get_point_global_position", |_: (Rid, i32)| Vector3::ZERO);
    class.add("soft_body_is_point_pinned", |_: (Rid, i32)| false);
}
