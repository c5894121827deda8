/* The valid values that the misuse test cannot infer. It looks here by name, in this order:
 *
 * - A macro PREPARE_<function> runs after that function's arguments are filled in, and may change them.
 * - valid_<name> is the value of every argument, or handle in a def, that has this name.
 * - stale_<name> is a dead handle for an argument that has this name.
 * - valid_<type> and stale_<type> are a live and a dead handle of each type. */

static DolmenWorld valid_world, stale_world, valid_view, stale_view, valid_commands, stale_commands;
static DolmenGeometry valid_heightfield, valid_geometry, stale_geometry;
static DolmenBody valid_body, valid_body_b, valid_character, valid_ragdoll, stale_body;
static DolmenCollider valid_terrain, valid_sensor, valid_collider, valid_collider_b, stale_collider;
static DolmenJoint valid_joint, valid_drag, valid_rail, stale_joint;
static DolmenSnapshot valid_snapshot, stale_snapshot;

#define valid_wheel 0
#define valid_axis DOLMEN_AXIS_ANGULAR_X

#define TETRAHEDRON (points[0].x = points[1].y = points[2].z = -1)
#define PREPARE_dolmen_geometry_create_hull TETRAHEDRON, count = 4
#define PREPARE_dolmen_geometry_create_simplified_hull TETRAHEDRON, count = max_vertices = 4
#define PREPARE_dolmen_geometry_get_child \
    must(dolmen_geometry_create_compound(&(DolmenCompoundChild){valid_geometry, {{0, 0, 0}, {0, 0, 0, 1}}, 0}, 1, &geometry))
#define PREPARE_dolmen_geometry_create_mesh TETRAHEDRON, point_count = 3, triangle_count = 1, indices[1] = 1, indices[2] = 2
#define valid_max_parts 4
#define PREPARE_dolmen_geometry_create_decomposition \
    static uint32_t faces[12] = {0, 1, 2, 0, 3, 1, 1, 3, 2, 2, 3, 0}; \
    TETRAHEDRON, point_count = triangle_count = 4, indices = faces
#define valid_index_size 4
#define PREPARE_dolmen_geometry_create_strided_mesh TETRAHEDRON, point_count = 3, triangle_count = 1, indices[4] = 1, indices[8] = 2
#define PREPARE_dolmen_geometry_get_heights geometry = valid_heightfield
#define PREPARE_dolmen_collider_set_heights collider = valid_terrain
#define PREPARE_dolmen_body_set_target_pose must(dolmen_body_set_kind(valid_world, valid_body, DOLMEN_BODY_KINEMATIC))
#define PREPARE_dolmen_world_set_pair_ignored second = valid_collider_b
#define PREPARE_dolmen_world_set_param value = 2
#define PREPARE_dolmen_joint_set_drag joint = valid_drag
#define PREPARE_dolmen_joint_get_drag joint = valid_drag
#define PREPARE_dolmen_snapshot_create_from_bytes \
    must(dolmen_snapshot_get_bytes(valid_snapshot, 0, bytes = buffer, sizeof buffer, &count, NULL))
#define PREPARE_dolmen_geometry_create_from_bytes \
    must(dolmen_geometry_get_bytes(valid_geometry, bytes = buffer, sizeof buffer, &count, NULL))
#define PREPARE_dolmen_collider_set_fluid collider = valid_sensor
#define PREPARE_dolmen_joint_set_path joint = valid_rail, points[0].position.x = -1
#define PREPARE_dolmen_joint_get_path joint = valid_rail
#define PREPARE_dolmen_joint_get_path_length joint = valid_rail
#define PREPARE_dolmen_joint_get_path_pose joint = valid_rail
#define PREPARE_dolmen_world_add_ragdoll bones[1].parent = 0, bones[1].pose.position.y = 1
#define PREPARE_dolmen_world_set_body_states \
    must(dolmen_world_get_body_states(valid_world, bodies, count, bytes = buffer, sizeof buffer, &byte_count, NULL))
#define PREPARE_dolmen_world_start_recording strcpy(path, SCRATCH_FILE)
#define PREPARE_dolmen_world_replay \
    must(dolmen_snapshot_get_bytes(valid_snapshot, 0, bytes = buffer, sizeof buffer, &count, NULL))

static uint8_t buffer[1 << 16];

/* Two balls that touch, on a hinge. */
static void add_pair(DolmenBody *body, DolmenCollider *collider, DolmenJoint *joint) {
    DolmenBodyDef body_def;
    DolmenColliderDef collider_def;
    DolmenJointDef joint_def;
    must(dolmen_body_def_init(&body_def, sizeof body_def));
    must(dolmen_collider_def_init(&collider_def, sizeof collider_def));
    must(dolmen_joint_def_init(&joint_def, sizeof joint_def));

    must(dolmen_world_add_body(valid_world, &body_def, &valid_body_b));
    body_def.pose.position.x = 1;
    must(dolmen_world_add_body(valid_world, &body_def, body));

    collider_def.geometry = valid_geometry;
    must(dolmen_body_add_collider(valid_world, valid_body_b, &collider_def, &valid_collider_b));
    must(dolmen_body_add_collider(valid_world, *body, &collider_def, collider));

    joint_def.kind = DOLMEN_JOINT_HINGE;
    joint_def.body_a = *body;
    joint_def.body_b = valid_body_b;
    joint_def.frame_b.position.x = 1;
    joint_def.collide_connected = 1;
    must(dolmen_world_add_joint(valid_world, &joint_def, joint));
}

static void add_terrain(void) {
    static const float heights[4] = {0};
    DolmenBodyDef body_def;
    DolmenColliderDef collider_def;
    DolmenBody body;
    must(dolmen_body_def_init(&body_def, sizeof body_def));
    must(dolmen_collider_def_init(&collider_def, sizeof collider_def));
    must(dolmen_geometry_create_heightfield(heights, 2, 2, NULL, 1, 1, &valid_heightfield));
    body_def.kind = DOLMEN_BODY_STATIC;
    body_def.pose.position.y = -100;
    collider_def.geometry = valid_heightfield;
    must(dolmen_world_add_body(valid_world, &body_def, &body));
    must(dolmen_body_add_collider(valid_world, body, &collider_def, &valid_terrain));
    collider_def.geometry = valid_geometry;
    collider_def.flags = DOLMEN_COLLIDER_SENSOR;
    must(dolmen_body_add_collider(valid_world, body, &collider_def, &valid_sensor));
}

/* Each stale object is made and destroyed first, so that a live one takes its slot. */
static void set_up(void) {
    DolmenWorldDef world_def;
    must(dolmen_world_def_init(&world_def, sizeof world_def));
    must(dolmen_world_create(&world_def, &stale_world));
    must(dolmen_world_destroy(stale_world));
    must(dolmen_world_create(&world_def, &valid_world));

    must(dolmen_geometry_create_sphere(0.5f, &stale_geometry));
    must(dolmen_geometry_release(stale_geometry));
    must(dolmen_geometry_create_sphere(0.5f, &valid_geometry));

    add_pair(&stale_body, &stale_collider, &stale_joint);
    must(dolmen_world_remove_body(valid_world, stale_body));
    must(dolmen_world_remove_body(valid_world, valid_body_b));
    add_pair(&valid_body, &valid_collider, &valid_joint);
    add_terrain();

    DolmenJointDef drag_def;
    must(dolmen_joint_def_init(&drag_def, sizeof drag_def));
    drag_def.kind = DOLMEN_JOINT_DRAG;
    drag_def.body_b = valid_body_b;
    must(dolmen_world_add_joint(valid_world, &drag_def, &valid_drag));
    drag_def.kind = DOLMEN_JOINT_PATH;
    must(dolmen_world_add_joint(valid_world, &drag_def, &valid_rail));

    DolmenRagdollDef ragdoll_def;
    DolmenBoneDef bones[2];
    must(dolmen_ragdoll_def_init(&ragdoll_def, sizeof ragdoll_def));
    must(dolmen_bone_def_init(&bones[0], sizeof bones[0]));
    bones[0].pose.position.z = -10;
    bones[1] = bones[0];
    bones[1].parent = 0;
    bones[1].pose.position.y = 1;
    must(dolmen_world_add_ragdoll(valid_world, &ragdoll_def, bones, 2, &valid_ragdoll));

    DolmenVehicleDef vehicle_def;
    DolmenWheelDef wheel_def;
    must(dolmen_vehicle_def_init(&vehicle_def, sizeof vehicle_def));
    must(dolmen_wheel_def_init(&wheel_def, sizeof wheel_def));
    must(dolmen_body_set_vehicle(valid_world, valid_body, &vehicle_def));
    must(dolmen_vehicle_add_wheel(valid_world, valid_body, &wheel_def, NULL));

    DolmenCharacterDef character_def;
    DolmenPose feet = {{0, 0, 10}, {0, 0, 0, 1}};
    must(dolmen_character_def_init(&character_def, sizeof character_def));
    must(dolmen_world_add_character(valid_world, &character_def, &feet, &valid_character));

    must(dolmen_world_save(valid_world, &stale_snapshot));
    must(dolmen_snapshot_destroy(stale_snapshot));
    must(dolmen_world_save(valid_world, &valid_snapshot));
    must(dolmen_world_step(valid_world, 0.01f));

    must(dolmen_world_create_view(valid_world, &stale_view));
    must(dolmen_world_destroy(stale_view));
    must(dolmen_world_create_view(valid_world, &valid_view));
    must(dolmen_world_create_commands(valid_world, &stale_commands));
    must(dolmen_world_destroy(stale_commands));
    must(dolmen_world_create_commands(valid_world, &valid_commands));
}

/* The call under test may have destroyed one already. */
static void tear_down(void) {
    dolmen_world_destroy(valid_world);
    dolmen_geometry_release(valid_geometry);
    dolmen_geometry_release(valid_heightfield);
    dolmen_snapshot_destroy(valid_snapshot);
}
