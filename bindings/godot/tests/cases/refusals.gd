extends "res://case.gd"
## What the server cannot do warns once by name, and a bad call is an error that harms nothing.

const ONLY_ON_DOLMEN := true


func test_soft_bodies_warn_once_and_keep_their_properties() -> void:
	for _count in 2:
		var cloth := SoftBody3D.new()
		cloth.mesh = PlaneMesh.new()
		cloth.total_mass = 3
		add_child(cloth)
		await steps(3)
		equal(cloth.total_mass, 3.0, "the mass")
	printed(["SoftBody3D"])


func test_settings_without_effect_warn_once() -> void:
	var body := rigid(box())
	for bias: float in [0.5, 0.6]:
		var pin: PinJoint3D = join(PinJoint3D.new(), null, body, Vector3.ZERO)
		pin.set_param(PinJoint3D.PARAM_BIAS, bias)
		pin.solver_priority = 2
		var wind := PhysicsServer3D.AREA_PARAM_WIND_FORCE_MAGNITUDE
		PhysicsServer3D.area_set_param(area(box()).get_rid(), wind, bias)
	printed(["bias of a PinJoint3D", "solver_priority", "wind"])


func test_a_rigid_body_leaves_out_a_shape_that_cannot_move() -> void:
	var body := rigid(WorldBoundaryShape3D.new())
	await steps(6)
	printed(["WorldBoundaryShape3D"])
	near(body.linear_velocity.y, -GRAVITY / 10, 1e-3, "its speed")
	body.freeze = true
	check(not ray(Vector3(9, 9, 9), Vector3(9, -9, 9)).is_empty(), "it has the shape while frozen")


func test_bad_values_are_refused() -> void:
	var body := rigid(box())
	var rid := body.get_rid()
	var nowhere := Transform3D(Basis(), Vector3(NAN, 0, 0))
	PhysicsServer3D.body_set_state(rid, PhysicsServer3D.BODY_STATE_TRANSFORM, nowhere)
	PhysicsServer3D.body_set_state(rid, PhysicsServer3D.BODY_STATE_LINEAR_VELOCITY, "fast")
	PhysicsServer3D.body_set_param(rid, PhysicsServer3D.BODY_PARAM_MASS, 0.0)
	PhysicsServer3D.body_apply_central_impulse(rid, Vector3.INF)
	PhysicsServer3D.body_set_constant_force(rid, Vector3.INF)
	PhysicsServer3D.body_remove_shape(rid, 1)
	Dolmen.space_set_parameter(space(), "substeps", 0)
	Dolmen.space_set_solver(space(), "magic")
	printed(["finite", "body_set_state", "mass", "impulse", "finite", "index", "substeps", "magic"])
	await steps(6)
	near(body.linear_velocity, Vector3.DOWN * GRAVITY / 10, 1e-3, "its velocity")


func test_a_freed_or_wrong_rid_is_refused() -> void:
	var gone := PhysicsServer3D.body_create()
	PhysicsServer3D.free_rid(gone)
	var body := rigid(box())
	PhysicsServer3D.body_set_mode(gone, PhysicsServer3D.BODY_MODE_STATIC)
	PhysicsServer3D.body_set_space(body.get_rid(), body.get_rid())
	PhysicsServer3D.free_rid(gone)
	printed(["no body", "no space", "not one of"])
	await steps(6)
	near(body.linear_velocity.y, -GRAVITY / 10, 1e-3, "the speed of the body in its slot")


func test_a_shape_with_no_volume_is_an_error_until_it_is_mended() -> void:
	var line := ConvexPolygonShape3D.new()
	line.points = [Vector3.ZERO, Vector3.UP]
	fixed(line)
	printed(["ConvexPolygon"])
	line.points = tile(Vector3.ZERO, 1) + tile(Vector3.UP, 1)
	near(ray(Vector3(0, 5, 0), Vector3.ZERO).position.y, 1.0, 1e-4, "its top")


func test_a_body_at_scale_zero_gets_its_shape_back() -> void:
	var body := fixed(box())
	var state := PhysicsServer3D.BODY_STATE_TRANSFORM
	PhysicsServer3D.body_set_state(body.get_rid(), state, Transform3D().scaled(Vector3.ZERO))
	equal(ray(Vector3(0, 5, 0), Vector3.DOWN), {}, "the hit at scale 0")
	PhysicsServer3D.body_set_state(body.get_rid(), state, Transform3D())
	near(ray(Vector3(0, 5, 0), Vector3.DOWN).position.y, 0.5, 1e-4, "its top at scale 1")


func test_a_signal_cannot_step() -> void:
	var step := func(_body: Node) -> void: Dolmen.space_step(space(), STEP)
	area(box()).body_entered.connect(step)
	fixed(box())
	await steps(3)
	printed(["physics signal"])
