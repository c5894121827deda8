//! A body's `PhysicsDirectBodyState3D`.

use super::{bodies, spaces};
use crate::class::{Class, ObjectPointer, Returned};
use crate::physics::{Contact, Physics};
use godot::builtin::Rid;

pub fn class() -> Class {
    let mut class = Class::new("DolmenDirectBodyState3D", "PhysicsDirectBodyState3DExtension", true);
    class.reads("get_total_gravity", Physics::total_gravity);
    class.reads("get_total_linear_damp", |all: &Physics, rid: Rid| Ok(all.total_damp(rid)?[0]));
    class.reads("get_total_angular_damp", |all: &Physics, rid: Rid| Ok(all.total_damp(rid)?[1]));
    class.reads("get_center_of_mass", Physics::centre_of_mass);
    class.reads("get_center_of_mass_local", Physics::local_centre_of_mass);
    class.reads("get_principal_inertia_axes", Physics::principal_axes);
    class.reads("get_inverse_mass", Physics::inverse_mass);
    class.reads("get_inverse_inertia", Physics::inverse_inertia);
    class.reads("get_inverse_inertia_tensor", Physics::inverse_inertia_tensor);

    class.edits("set_transform", Physics::set_transform);
    class.reads("get_transform", Physics::transform);
    class.edits("set_linear_velocity", Physics::set_linear_velocity);
    class.reads("get_linear_velocity", Physics::linear_velocity);
    class.edits("set_angular_velocity", Physics::set_angular_velocity);
    class.reads("get_angular_velocity", Physics::angular_velocity);
    class.reads("get_velocity_at_local_position", Physics::velocity_at_offset);
    class.edits("set_sleep_state", Physics::set_sleeping);
    class.reads("is_sleeping", Physics::is_sleeping);
    class.edits("set_collision_layer", Physics::set_layer);
    class.reads("get_collision_layer", |all: &Physics, rid: Rid| Ok(all.object(rid)?.layer));
    class.edits("set_collision_mask", Physics::set_mask);
    class.reads("get_collision_mask", |all: &Physics, rid: Rid| Ok(all.object(rid)?.mask));
    bodies::add_forces(&mut class, "");

    class.reads("get_step", Physics::last_step);
    class.edits("integrate_forces", Physics::integrate_forces);
    class.reads("get_space_state", |all: &Physics, rid: Rid| {
        spaces::state_of(all, all.space_of(rid)?.ok_or("the body is in no space")?)
    });
    add_contacts(&mut class);
    class
}

fn add_contacts(class: &mut Class) {
    fn add<T: Returned + Default + 'static>(class: &mut Class, name: &str, get: fn(&Contact) -> T) {
        let get = move |all: &Physics, rid: Rid, index: i32| all.contact(rid, index).map(get);
        class.reads(&format!("get_contact_{name}"), get);
    }
    class.reads("get_contact_count", |all: &Physics, rid: Rid| Ok(all.body(rid)?.contacts.len() as i32));
    // To Godot, local means of this body. All is in world axes.
    add(class, "local_position", |contact| contact.position);
    add(class, "local_normal", |contact| contact.normal);
    add(class, "local_shape", |contact| contact.own_part);
    add(class, "local_velocity_at_position", |contact| contact.own_velocity);
    add(class, "impulse", |contact| contact.impulse);
    add(class, "collider", |contact| Some(contact.other));
    add(class, "collider_position", |contact| contact.position + contact.normal * contact.depth);
    add(class, "collider_id", |contact| contact.other_instance);
    add(class, "collider_object", |contact| ObjectPointer::of(contact.other_instance));
    add(class, "collider_shape", |contact| contact.other_part);
    add(class, "collider_velocity_at_position", |contact| contact.other_velocity);
}
