extends "res://case.gd"
## PhysicsServer3D itself, with no nodes.

var _rids: Array[RID] = []


func _exit_tree() -> void:
	for rid in _rids:
		PhysicsServer3D.free_rid(rid)


func _owned(rid: RID) -> RID:
	_rids.push_front(rid)
	return rid


func _ball(at: Vector3, in_space := space()) -> RID:
	var shape := _owned(PhysicsServer3D.sphere_shape_create())
	PhysicsServer3D.shape_set_data(shape, 0.5)
	var body := _owned(PhysicsServer3D.body_create())
	PhysicsServer3D.body_add_shape(body, shape)
	PhysicsServer3D.body_set_state(body, PhysicsServer3D.BODY_STATE_TRANSFORM, Transform3D(Basis(), at))
	PhysicsServer3D.body_set_space(body, in_space)
	return body


func _position(body: RID) -> Vector3:
	return PhysicsServer3D.body_get_state(body, PhysicsServer3D.BODY_STATE_TRANSFORM).origin


func test_what_is_set_is_read_back() -> void:
	var body := _ball(Vector3.ZERO)
	var values: Dictionary[PhysicsServer3D.BodyParameter, Variant] = {
		PhysicsServer3D.BODY_PARAM_BOUNCE: 0.25,
		PhysicsServer3D.BODY_PARAM_FRICTION: 0.5,
		PhysicsServer3D.BODY_PARAM_MASS: 3.0,
		PhysicsServer3D.BODY_PARAM_INERTIA: Vector3(2, 3, 4),
		PhysicsServer3D.BODY_PARAM_CENTER_OF_MASS: Vector3(0, 1, 0),
		PhysicsServer3D.BODY_PARAM_GRAVITY_SCALE: 2.0,
		PhysicsServer3D.BODY_PARAM_LINEAR_DAMP_MODE: PhysicsServer3D.BODY_DAMP_MODE_REPLACE,
		PhysicsServer3D.BODY_PARAM_LINEAR_DAMP: 1.5,
		PhysicsServer3D.BODY_PARAM_ANGULAR_DAMP: 2.5,
	}
	for parameter in values:
		PhysicsServer3D.body_set_param(body, parameter, values[parameter])
	for parameter in values:
		equal(PhysicsServer3D.body_get_param(body, parameter), values[parameter], "a parameter")
	PhysicsServer3D.body_set_collision_layer(body, 0x80000001)
	equal(PhysicsServer3D.body_get_collision_layer(body), 0x80000001, "the layer")
	equal(PhysicsServer3D.body_get_space(body), space(), "the space")
	equal(PhysicsServer3D.body_get_mode(body), PhysicsServer3D.BODY_MODE_RIGID, "the mode")
	var shape := PhysicsServer3D.body_get_shape(body, 0)
	equal(PhysicsServer3D.shape_get_type(shape), PhysicsServer3D.SHAPE_SPHERE, "the shape's type")
	equal(PhysicsServer3D.shape_get_data(shape), 0.5, "its data")


func test_callbacks_get_the_state_and_their_data() -> void:
	var body := _ball(Vector3.ZERO)
	var seen := []
	var integrate := func(state: PhysicsDirectBodyState3D, data: String) -> void:
		seen.append(data)
		state.linear_velocity = Vector3.UP
	var note := func(state: PhysicsDirectBodyState3D) -> void: seen.append(state.linear_velocity)
	PhysicsServer3D.body_set_force_integration_callback(body, integrate, "mine")
	PhysicsServer3D.body_set_state_sync_callback(body, note)
	await steps(1)
	equal(seen, ["mine", Vector3.UP], "what they saw")


func test_a_body_moves_between_spaces_that_do_not_meet() -> void:
	ground()
	var other := _owned(PhysicsServer3D.space_create())
	PhysicsServer3D.space_set_active(other, true)
	PhysicsServer3D.area_set_param(other, PhysicsServer3D.AREA_PARAM_GRAVITY, 2.0)
	PhysicsServer3D.area_set_param(other, PhysicsServer3D.AREA_PARAM_GRAVITY_VECTOR, Vector3.DOWN)
	PhysicsServer3D.area_set_param(other, PhysicsServer3D.AREA_PARAM_LINEAR_DAMP, 0.0)
	var body := _ball(Vector3(0, 0.5, 0))
	await steps(10)
	PhysicsServer3D.body_set_space(body, other)
	await steps(60)
	near(_position(body).y, 0.5 - 1, 0.04, "its height, through the ground of the first")


func test_a_freed_shape_leaves_its_bodies() -> void:
	ground()
	var body := _ball(Vector3(0, 2, 0))
	var big := PhysicsServer3D.sphere_shape_create()
	PhysicsServer3D.shape_set_data(big, 2.0)
	PhysicsServer3D.body_add_shape(body, big)
	await steps(10)
	PhysicsServer3D.free_rid(big)
	await steps(90)
	equal(PhysicsServer3D.body_get_shape_count(body), 1, "the number of shapes")
	near(_position(body).y, 0.5, 0.021, "its height on the other")


func test_a_pin_takes_new_anchors() -> void:
	var body := _ball(Vector3.ZERO)
	var joint := _owned(PhysicsServer3D.joint_create())
	PhysicsServer3D.joint_make_pin(joint, body, Vector3.ZERO, _anchor(), Vector3.ZERO)
	equal(PhysicsServer3D.joint_get_type(joint), PhysicsServer3D.JOINT_TYPE_PIN, "the type")
	PhysicsServer3D.pin_joint_set_local_b(joint, Vector3(0, 0.1, 0))
	equal(PhysicsServer3D.pin_joint_get_local_b(joint), Vector3(0, 0.1, 0), "the anchor")
	await steps(30)
	near(_position(body), Vector3(0, 0.1, 0), 0.005, "where the body is")


func _anchor() -> RID:
	var body := _owned(PhysicsServer3D.body_create())
	PhysicsServer3D.body_set_mode(body, PhysicsServer3D.BODY_MODE_STATIC)
	PhysicsServer3D.body_set_space(body, space())
	return body


func test_a_signal_may_wait_for_a_thread_that_makes_shapes() -> void:
	var made: Array[Shape3D] = []
	var load_level := func(_body: Node) -> void:
		var make := func() -> void: made.append(box(Vector3(2, 6, 2)))
		WorkerThreadPool.wait_for_task_completion(WorkerThreadPool.add_task(make))
	area(box()).body_entered.connect(load_level)
	fixed(box())
	await steps(3)
	fixed(made[0], Vector3(9, 0, 0))
	await steps(1)
	near(ray(Vector3(9, 9, 0), Vector3(9, 0, 0)).position.y, 3.0, 1e-3, "the top of the shape")


func test_a_pile_of_many_bodies_comes_to_rest() -> void:
	ground()
	var bodies: Array[RigidBody3D] = []
	var shape := box()
	for index in 600:
		var cell := Vector3(index % 10, index % 3, floorf(index / 30.0))
		bodies.append(rigid(shape, cell * Vector3(1.5, 1.01, 1.5) + Vector3(0, 0.5, 0)))
	await steps(180)
	var sum := 0.0
	for body in bodies:
		sum += body.position.y
	near(sum / bodies.size(), 1.5, 0.04, "their mean height, in stacks of three")
