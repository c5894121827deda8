//! The server's methods for shapes.

use crate::class::Class;
use crate::physics::{Physics, ShapeKind};
use godot::builtin::Rid;

pub fn add(class: &mut Class) {
    for (name, kind) in [
        ("world_boundary", ShapeKind::WorldBoundary),
        ("separation_ray", ShapeKind::SeparationRay),
        ("sphere", ShapeKind::Sphere),
        ("box", ShapeKind::Box),
        ("capsule", ShapeKind::Capsule),
        ("cylinder", ShapeKind::Cylinder),
        ("convex_polygon", ShapeKind::ConvexPolygon),
        ("concave_polygon", ShapeKind::ConcavePolygon),
        ("heightmap", ShapeKind::HeightMap),
        ("custom", ShapeKind::Custom),
    ] {
        class.edits(&format!("{name}_shape_create"), move |all: &mut Physics| Ok(Some(all.create_shape(kind))));
    }
    class.edits("shape_set_data", Physics::set_shape_data);
    class.edits("shape_set_margin", Physics::set_shape_margin);
    class.edits("shape_set_custom_solver_bias", Physics::set_shape_solver_bias);
    class.reads("shape_get_type", |all: &Physics, rid: Rid| Ok(all.shape(rid)?.kind as i32));
    class.reads("shape_get_data", |all: &Physics, rid: Rid| Ok(all.shape(rid)?.data.clone()));
    class.reads("shape_get_margin", |all: &Physics, rid: Rid| Ok(all.shape(rid)?.margin));
    class.reads("shape_get_custom_solver_bias", |all: &Physics, rid: Rid| Ok(all.shape(rid)?.solver_bias));
}
