//! The server's methods for spaces.

use super::SPACE_STATE;
use crate::class::{Class, Instance, ObjectPointer};
use crate::log::{self, Result};
use crate::physics::{self, Physics};
use crate::settings::Settings;
use godot::builtin::{PackedVector3Array, Rid};

pub fn add(class: &mut Class) {
    class.add("space_create", |()| {
        let settings = log::or_report("the default settings are used", Settings::read());
        log::or_report("space_create", physics::edit(|all| all.create_space(&settings)))
    });
    class.edits("space_set_active", |all: &mut Physics, rid: Rid, is_active: bool| {
        all.space_mut(rid).map(|space| space.is_active = is_active)
    });
    class.reads("space_is_active", |all: &Physics, rid: Rid| Ok(all.space(rid)?.is_active));
    class.edits("space_set_param", Physics::set_space_parameter);
    class.reads("space_get_param", Physics::space_parameter);
    class.reads("space_get_direct_state", state_of);
    class.edits("space_set_debug_contacts", |all: &mut Physics, rid: Rid, count: i32| {
        all.space_mut(rid).map(|space| space.max_debug_contacts = count.try_into().unwrap_or(0))
    });
    class.reads("space_get_contacts", |all: &Physics, rid: Rid| {
        Ok(all.space(rid)?.debug_contacts().collect::<PackedVector3Array>())
    });
    class.reads("space_get_contact_count", |all: &Physics, rid: Rid| {
        Ok(all.space(rid)?.debug_contacts().count() as i32)
    });
}

pub fn state_of(all: &Physics, space: Rid) -> Result<ObjectPointer> {
    Ok(all.space(space)?.state.get_or_init(|| Instance::new(&SPACE_STATE, space)).pointer())
}
