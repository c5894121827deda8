//! The server's methods that are for areas alone.

use crate::class::Class;
use crate::physics::Physics;
use godot::builtin::{Callable, Rid};

pub fn add(class: &mut Class) {
    class.edits("area_create", Physics::create_area);
    class.edits("area_set_param", Physics::set_area_parameter);
    class.reads("area_get_param", Physics::area_parameter);
    class.edits("area_set_transform", Physics::set_transform);
    class.reads("area_get_transform", Physics::transform);
    class.edits("area_set_monitorable", Physics::set_monitorable);
    for (name, is_for_areas) in [("area_set_monitor_callback", false), ("area_set_area_monitor_callback", true)] {
        class.edits(name, move |all: &mut Physics, rid: Rid, callable: Callable| {
            all.set_monitor(rid, is_for_areas, callable)
        });
    }
}
