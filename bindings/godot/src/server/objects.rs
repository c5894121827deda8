//! The server's methods that are the same for bodies and areas.

use crate::class::Class;
use crate::physics::Physics;
use godot::builtin::Rid;

pub fn add(class: &mut Class) {
    for noun in ["body", "area"] {
        let name = |method: &str| format!("{noun}_{method}");
        class.edits(&name("set_space"), Physics::set_space);
        class.reads(&name("get_space"), Physics::space_of);
        class.edits(&name("attach_object_instance_id"), Physics::set_instance);
        class.reads(&name("get_object_instance_id"), |all: &Physics, rid: Rid| Ok(all.object(rid)?.instance));
        class.edits(&name("set_collision_layer"), Physics::set_layer);
        class.reads(&name("get_collision_layer"), |all: &Physics, rid: Rid| Ok(all.object(rid)?.layer));
        class.edits(&name("set_collision_mask"), Physics::set_mask);
        class.reads(&name("get_collision_mask"), |all: &Physics, rid: Rid| Ok(all.object(rid)?.mask));
        class.edits(&name("set_ray_pickable"), Physics::set_pickable);

        class.edits(&name("add_shape"), Physics::add_part);
        class.edits(&name("set_shape"), Physics::set_part_shape);
        class.edits(&name("set_shape_transform"), Physics::set_part_transform);
        class.edits(&name("set_shape_disabled"), Physics::set_part_disabled);
        class.edits(&name("remove_shape"), Physics::remove_part);
        class.edits(&name("clear_shapes"), |all: &mut Physics, rid: Rid| all.remove_parts(rid, |_, _| true));
        class.reads(&name("get_shape_count"), |all: &Physics, rid: Rid| Ok(all.object(rid)?.parts.len() as i32));
        class.reads(&name("get_shape"), |all: &Physics, rid: Rid, index: i32| Ok(Some(all.part(rid, index)?.shape)));
        class.reads(&name("get_shape_transform"), |all: &Physics, rid: Rid, index: i32| {
            Ok(all.part(rid, index)?.transform)
        });
    }
}
