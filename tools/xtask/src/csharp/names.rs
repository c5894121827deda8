//! What the header's names and types are called in C#.

use crate::declarations::{Item, Variable};

/// Types that would clash with those of `UnityEngine`, or with a field of their own.
const RENAMED: [(&str, &str); 11] = [
    ("Body", "BodyId"),
    ("Collider", "ColliderId"),
    ("Joint", "JointId"),
    ("Pose", "WorldPose"),
    ("Ray", "WorldRay"),
    ("Event", "WorldEvent"),
    ("ContactPoint", "BodyContact"),
    ("Mass", "MassProperties"),
    ("Bounds", "WorldBounds"),
    ("Name", "BodyName"),
    ("Replay", "ReplayProgress"),
];

/// Constants that share a prefix, and become an enum.
pub struct Family {
    pub prefix: &'static str,
    pub name: &'static str,
    pub is_bits: bool,
    pub summary: &'static str,
}

const fn choice(prefix: &'static str, name: &'static str, summary: &'static str) -> Family {
    Family { prefix, name, is_bits: false, summary }
}

const fn bits(prefix: &'static str, name: &'static str, summary: &'static str) -> Family {
    Family { prefix, name, is_bits: true, summary }
}

/// A constant belongs to the first family whose prefix it has. One with none is a member of `Library`.
pub const FAMILIES: &[Family] = &[
    choice("DOLMEN_ERROR_", "Status", "Why a call failed."),
    choice("DOLMEN_BODY_", "BodyKind", "What moves a body."),
    bits("DOLMEN_LOCK_", "Locks", "The axes that a body or joint holds still."),
    choice("DOLMEN_ACCURACY_", "Accuracy", "Whether a body's island takes the accurate path."),
    choice("DOLMEN_FOOTING_", "Footing", "What a character stands on."),
    bits("DOLMEN_COLLIDER_", "ColliderOptions", "What a collider does and reports."),
    choice("DOLMEN_DRAW_STATE_", "DrawState", "The state that gives a drawn body its colour."),
    bits("DOLMEN_DRAW_", "DrawOptions", "What to draw."),
    choice("DOLMEN_EVENT_", "EventKind", "What happened in a step."),
    bits("DOLMEN_MESH_", "MeshOptions", "Which sides of a mesh's triangles collide."),
    choice("DOLMEN_JOINT_", "JointKind", "What a joint holds."),
    choice("DOLMEN_AXIS_", "JointAxis", "One of the ways in which a joint can move."),
    choice("DOLMEN_DRIVE_", "Drive", "What drives an axis of a joint."),
    choice("DOLMEN_SPRING_", "SpringUnits", "How a spring is given."),
    choice("DOLMEN_BONE_", "BoneKind", "What a bone of a ragdoll is."),
    choice("DOLMEN_RAGDOLL_", "RagdollMode", "What moves a bone of a ragdoll."),
    choice("DOLMEN_STEERING_", "SteeringKind", "How a vehicle turns."),
    choice("DOLMEN_COMBINE_", "Combine", "How two materials' values make one."),
    choice("DOLMEN_SOLVER_", "Solver", "A method of solving contacts and joints."),
    choice("DOLMEN_PARAM_", "Param", "A setting of the solver."),
    choice("DOLMEN_CACHE_", "CacheMode", "The values of <see cref=\"Param.Cache\"/>."),
    choice("DOLMEN_FRICTION_", "FrictionModel", "The values of <see cref=\"Param.FrictionModel\"/>."),
    choice("DOLMEN_STABILIZATION_", "Stabilization", "The values of <see cref=\"Param.Stabilization\"/>."),
    choice("DOLMEN_MODULUS_", "ModulusSplitting", "The values of <see cref=\"Param.ModulusSplitting\"/>."),
    choice("DOLMEN_SUBSOLVER_", "Subsolver", "The values of <see cref=\"Param.Subsolver\"/>."),
    choice("DOLMEN_REPORT_", "ReportLevel", "How much a step measures."),
    bits("DOLMEN_SNAPSHOT_", "SnapshotOptions", "What a snapshot's bytes leave out."),
];

pub fn pascal(snake: &str) -> String {
    snake
        .split('_')
        .filter(|word| !word.is_empty())
        .map(|word| word[..1].to_uppercase() + &word[1..].to_lowercase())
        .collect()
}

pub fn camel(snake: &str) -> String {
    let name = pascal(snake);
    let name = name[..1].to_lowercase() + &name[1..];
    let is_keyword =
        ["out", "in", "ref", "event", "base", "params", "object", "lock", "field"].contains(&name.as_str());
    if is_keyword { format!("@{name}") } else { name }
}

/// The enum of a constant, if it has one, and its name there.
pub fn constant(name: &str) -> (Option<&'static Family>, String) {
    if name == "DOLMEN_OK" {
        return (FAMILIES.first(), "Ok".into());
    }
    match FAMILIES.iter().find_map(|family| Some((family, name.strip_prefix(family.prefix)?))) {
        Some((family, rest)) => (Some(family), pascal(rest)),
        None => (None, pascal(name.trim_start_matches("DOLMEN_"))),
    }
}

/// The C# type with the same bits as a C type.
pub fn plain_type(name: &str) -> String {
    let bare = name.strip_prefix("Dolmen").unwrap_or(name);
    let numbers = [
        ("uint8_t", "byte"),
        ("char", "byte"),
        ("uint16_t", "ushort"),
        ("int32_t", "int"),
        ("uint32_t", "uint"),
        ("int64_t", "long"),
        ("uint64_t", "ulong"),
    ];
    numbers.iter().chain(&RENAMED).find(|pair| pair.0 == bare).map_or(bare, |pair| pair.1).into()
}

/// The enum or `bool` that a `uint32_t` field stands for, or else its plain type.
pub fn field_type(field: &Variable) -> String {
    let is_flag = is_flag_name(&field.name)
        || ["Whether ", "1 if ", "1 while "].iter().any(|start| field.comment.trim().starts_with(start));
    match family_in(&field.comment) {
        _ if field.type_name != "uint32_t" => plain_type(&field.type_name),
        _ if is_flag => "bool".into(),
        Some(family) => family.name.into(),
        None if field.name == "distance_ignores" => "Locks".into(),
        None => "uint".into(),
    }
}

/// The same for an argument, or for what it points to.
pub fn argument_type(function: &Item, argument: &Variable) -> String {
    let name = argument.name.trim_start_matches("out_");
    let is_answer = name == "out" && (function.name.contains("_is_") || function.comment.contains("Writes 1 "));
    let by_name =
        [("axis", "JointAxis"), ("solver", "Solver"), ("param", "Param")].into_iter().find(|pair| pair.0 == name);
    let by_comment = match name {
        "flags" if function.name.contains("snapshot") => Some("SnapshotOptions"),
        "kind" | "level" | "flags" | "out" => family_in(&function.comment).map(|family| family.name),
        _ => None,
    };
    match by_name.map(|pair| pair.1).or(by_comment) {
        _ if argument.type_name != "uint32_t" => plain_type(&argument.type_name),
        _ if is_answer || is_flag_name(name) => "bool".into(),
        Some(family) => family.into(),
        None => "uint".into(),
    }
}

fn is_flag_name(name: &str) -> bool {
    name.starts_with("is_") || name.starts_with("has_")
}

/// The family that a comment names, as in "a `DOLMEN_BODY_*` constant".
fn family_in(comment: &str) -> Option<&'static Family> {
    FAMILIES.iter().find(|family| comment.contains(&format!("`{}*`", family.prefix)))
}

/// The class and name of a function's method. A first argument that belongs to the process is the receiver, and a
/// prefix that only names an argument's type is dropped: `dolmen_body_get_pose` is `World.GetPose`, and
/// `dolmen_vehicle_get_def` is `World.GetVehicleDef`.
pub fn method(function: &Item) -> (String, String) {
    let name = function.name.trim_start_matches("dolmen_");
    let owner = ["world", "geometry", "snapshot"].into_iter().find(|owner| name.starts_with(&format!("{owner}_")));
    if let Some(owner) = owner {
        return (pascal(owner), pascal(&name[owner.len()..]));
    }
    let (noun, rest) = name.split_once('_').unwrap_or((name, ""));
    if function.variables.first().is_none_or(|first| first.type_name != "DolmenWorld" || first.is_pointer) {
        return ("Library".into(), if noun == "worker" { "RunWorker".into() } else { pascal(name) });
    }
    let (verb, object) = rest.split_once('_').unwrap_or((rest, ""));
    let is_argument = ["body", "collider", "joint"].contains(&noun) || object.starts_with("wheel") || verb == "take";
    ("World".into(), pascal(&if is_argument { rest.into() } else { format!("{verb}_{noun}_{object}") }))
}
