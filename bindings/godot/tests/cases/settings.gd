extends "res://case.gd"
## The solver's settings, and what only dolmen's server has.

const ONLY_ON_DOLMEN := true


## A case in a new space, which has read these settings.
func _with(settings: Dictionary[String, Variant]) -> Node3D:
	for path in settings:
		ProjectSettings.set_setting("physics/dolmen/" + path, settings[path])
	var viewport := SubViewport.new()
	viewport.own_world_3d = true
	var inner: Node3D = get_script().new()
	viewport.add_child(inner)
	add_child(viewport)
	inner.space()
	for path in settings:
		var full := "physics/dolmen/" + path
		ProjectSettings.set_setting(full, ProjectSettings.property_get_revert(full))
	return inner


func test_every_solver_holds_a_stack() -> void:
	check(Dolmen.is_active(), "the server is in use")
	ground()
	var top: RigidBody3D
	for index in 3:
		top = rigid(box(), Vector3(0, 0.5 + index, 0))
		top.can_sleep = false
	for solver in Dolmen.get_solver_names():
		Dolmen.space_set_solver(space(), solver)
		equal(Dolmen.space_get_solver(space()), solver, "the solver")
		await steps(60)
		near(top.position, Vector3(0, 2.5, 0), 0.01, "the top under " + solver)


func test_substeps_decide_the_error_of_a_fall() -> void:
	var from_project := _with({"parameters/substeps": 1, "solver/method": 1})
	equal(Dolmen.space_get_solver(from_project.space()), "pgs", "the solver of the project")
	Dolmen.space_set_parameter(space(), "substeps", 10)
	equal(Dolmen.space_get_parameter(space(), "substeps"), 10.0, "the substeps")
	var coarse: RigidBody3D = from_project.rigid(sphere())
	var fine := rigid(sphere())
	await steps(60)
	# Semi-implicit Euler falls too far by g h t / 2.
	near(coarse.position.y, -GRAVITY / 2 * (1 + STEP), 1e-3, "the fall with one")
	near(fine.position.y, -GRAVITY / 2 * (1 + STEP / 10), 1e-3, "the fall with ten")


func test_the_project_caps_speed_and_turns_sleep_off() -> void:
	var inner := _with({"motion/max_linear_speed": 2.0, "sleep/enabled": false})
	inner.ground()
	var resting: RigidBody3D = inner.rigid(box(), Vector3(0, 0.5, 0))
	var falling: RigidBody3D = inner.rigid(box(), Vector3(0, 50, 0))
	await steps(90)
	check(not resting.sleeping, "a body at rest is awake")
	near(falling.linear_velocity.y, -2.0, 1e-3, "the speed of a long fall")


func test_gyroscopic_torque_keeps_angular_momentum() -> void:
	var body: RigidBody3D = _with({"motion/gyroscopic_torque": true}).rigid(box(Vector3(1, 2, 3)))
	body.apply_torque_impulse(Vector3(1, 1, 1))
	await steps(120)
	var momentum := body.get_inverse_inertia_tensor().inverse() * body.angular_velocity
	near(momentum, Vector3(1, 1, 1), 0.02, "its angular momentum")


func test_threads_change_no_bit() -> void:
	var spaces: Array[RID] = []
	for count: int in [1, 4]:
		var inner := _with({"solver/threads": count})
		inner.ground()
		for index in 600:
			inner.rigid(sphere(), Vector3(4 * sin(index), 1 + 0.02 * index, 4 * cos(3 * index)))
		spaces.append(inner.space())
	await steps(60)
	equal(Dolmen.space_get_hash(spaces[0]), Dolmen.space_get_hash(spaces[1]), "the hash")


func test_the_monitors_count_bodies_and_islands() -> void:
	for index in 4:
		rigid(sphere(), Vector3(2 * index, 0, 0))
	join(PinJoint3D.new(), get_child(0), get_child(1), Vector3.RIGHT)
	Performance.get_monitor(Performance.PHYSICS_3D_ACTIVE_OBJECTS)
	await steps(1)
	equal(Performance.get_monitor(Performance.PHYSICS_3D_ACTIVE_OBJECTS), 4.0, "the bodies")
	equal(Performance.get_monitor(Performance.PHYSICS_3D_ISLAND_COUNT), 3.0, "the islands")


func test_a_body_can_refuse_more_effort() -> void:
	var sags: Array[float] = []
	for accuracy: int in [Dolmen.ACCURACY_NEVER, Dolmen.ACCURACY_ALWAYS]:
		var link := rigid(sphere(0.1), Vector3(5 * accuracy, -1, 0), 1.0)
		var weight := rigid(sphere(0.1), link.position + Vector3.DOWN, 1000.0)
		join(PinJoint3D.new(), null, link, link.position + Vector3.UP)
		join(PinJoint3D.new(), link, weight, link.position)
		Dolmen.body_set_accuracy(weight.get_rid(), accuracy)
		equal(Dolmen.body_get_accuracy(weight.get_rid()), accuracy, "the accuracy")
		await steps(60)
		sags.append(-2 - weight.position.y)
	check(sags[0] > 0.01 and sags[1] < 0.001, "only the one that refuses sags, and not %s" % [sags])


func test_a_slider_turns_within_its_angular_limits() -> void:
	var body := rigid(sphere())
	var slider := SliderJoint3D.new()
	slider.set_param(SliderJoint3D.PARAM_ANGULAR_LIMIT_LOWER, -0.5)
	join(slider, null, body, Vector3.ZERO)
	body.constant_torque = Vector3(0.2, 0, 0)
	await steps(90)
	near(body.rotation, Vector3(0.5, 0, 0), 0.01, "its rotation")


func test_joined_bodies_that_overlap_swing_freely() -> void:
	var post := fixed(box())
	var arm := rigid(box(), Vector3(0.8, 0, 0))
	arm.angular_damp = 3
	arm.linear_damp = 3
	var joint := PhysicsServer3D.joint_create()
	PhysicsServer3D.joint_make_pin(joint, post.get_rid(), Vector3(0.4, 0, 0), arm.get_rid(), Vector3(-0.4, 0, 0))
	await steps(300)
	near(arm.position, Vector3(0.4, -0.4, 0), 0.01, "where it hangs, joined as a physical bone is")
	PhysicsServer3D.free_rid(joint)


func test_a_body_can_start_asleep() -> void:
	var body := RigidBody3D.new()
	body.sleeping = true
	place(body, box(), Vector3(1, 2, 3), Basis(Vector3.UP, 1.0))
	await steps(30)
	equal(body.position, Vector3(1, 2, 3), "its position")


func test_a_world_boundary_lies_at_its_distance() -> void:
	var boundary := WorldBoundaryShape3D.new()
	boundary.plane = Plane(Vector3.UP, 2.0)
	fixed(boundary)
	near(ray(Vector3(5000, 9, 0), Vector3(5000, -9, 0)).position.y, 2.0, 1e-3, "its height")


func test_a_ray_names_its_face() -> void:
	fixed(mesh([tile(Vector3.ZERO, 1), tile(Vector3(2, 0, 0), 1)]))
	equal(ray(Vector3(2.5, 1, -0.5), Vector3(2.5, -1, -0.5)).face_index, 2, "the face")
