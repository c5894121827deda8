extends "res://case.gd"
## CharacterBody3D, and the test of motion under it. A capsule's origin is 1 m above its foot.


func _character(at: Vector3, shape: Shape3D = CapsuleShape3D.new()) -> CharacterBody3D:
	return place(CharacterBody3D.new(), shape, at)


## Returns the number of steps that it ended on a floor.
func _walk(body: CharacterBody3D, velocity: Vector3, count: int) -> int:
	var grounded := 0
	for _step in count:
		body.velocity = velocity + Vector3(0, body.velocity.y - GRAVITY * STEP, 0)
		body.move_and_slide()
		grounded += int(body.is_on_floor())
		await steps(1)
	return grounded


func _wall(x: float) -> StaticBody3D:
	return fixed(box(Vector3(2, 10, 100)), Vector3(x + 1, 0, 0))


func test_a_move_stops_where_it_meets_and_says_what() -> void:
	var wall := _wall(3)
	var body := _character(Vector3.ZERO, sphere(0.1))
	add_shape(body, sphere(), Vector3(0, 2, 0))
	await steps(1)
	var hit := body.move_and_collide(Vector3(5, 0, 0))
	near(body.position, Vector3(2.5, 0, 0), 0.003, "where it stops")
	near(hit.get_remainder(), Vector3(2.5, 0, 0), 0.003, "the remainder")
	near(hit.get_normal(), Vector3.LEFT, 1e-3, "the normal")
	near(hit.get_position(), Vector3(3, 2, 0), 0.003, "the point")
	equal(hit.get_collider(), wall, "the collider")
	equal(hit.get_local_shape(), body.get_child(1), "its own shape")
	equal(body.move_and_collide(Vector3(-1, 0, 0)), null, "the collision as it leaves")


func test_a_move_heeds_masks_exceptions_and_exclusions() -> void:
	var walls: Array[StaticBody3D] = [_wall(2), _wall(6), _wall(10), _wall(14), _wall(18)]
	area(box(), Vector3(1, 0, 0))
	var body := _character(Vector3.ZERO)
	walls[0].collision_layer = 2
	body.add_collision_exception_with(walls[1])
	var test := PhysicsTestMotionParameters3D.new()
	test.motion = Vector3(30, 0, 0)
	test.exclude_bodies = [walls[2].get_rid()]
	test.exclude_objects = [walls[3].get_instance_id()]
	var result := PhysicsTestMotionResult3D.new()
	await steps(1)
	check(PhysicsServer3D.body_test_motion(body.get_rid(), test, result), "it meets something")
	equal(result.get_collider(), walls[4], "the first wall that counts")
	near(result.get_collision_safe_fraction(), 17.5 / 30, 1e-3, "the safe share")


func test_it_lands_and_then_stands_still() -> void:
	ground()
	var body := _character(Vector3(0, 2, 0))
	await _walk(body, Vector3.ZERO, 60)
	var landed := body.position
	near(landed, Vector3(0, 1, 0), 0.003, "where it lands")
	equal(await _walk(body, Vector3.ZERO, 60), 60, "the number of steps on the floor")
	near(body.position, landed, 1e-3, "where it is a second later")
	near(body.get_floor_normal(), Vector3.UP, 1e-3, "the floor's normal")


func test_it_crosses_the_seams_of_a_floor_at_full_speed() -> void:
	var quads: Array[PackedVector3Array] = []
	for x in 12:
		for z in 6:
			quads.append(tile(Vector3(x, 0, z), 0.5))
			fixed(box(), Vector3(x, -0.5, z + 20))
	fixed(mesh(quads))
	for shape: Shape3D in [CapsuleShape3D.new(), box(Vector3(1, 2, 1)), CylinderShape3D.new()]:
		for z: float in [1, 21]:
			var body := _character(Vector3(1, 1.01, z), shape)
			await _walk(body, Vector3.ZERO, 10)
			equal(await _walk(body, Vector3(4, 0, 1), 120), 120, "the steps on the floor")
			near(body.position, Vector3(9, 1, z + 2), 0.07, "where a %s ends" % shape.get_class())
			body.free()


func test_it_slides_along_a_wall_of_the_same_mesh_as_its_floor() -> void:
	var wall: PackedVector3Array = [Vector3(2, 0, -20), Vector3(2, 5, -20), Vector3(2, 5, 20), Vector3(2, 0, 20)]
	fixed(mesh([tile(Vector3.ZERO, 20), wall]))
	for shape: Shape3D in [CapsuleShape3D.new(), box(Vector3(1, 2, 1))]:
		var body := _character(Vector3(0, 1.01, 0), shape)
		await _walk(body, Vector3.ZERO, 10)
		equal(await _walk(body, Vector3(3, 0, 3), 120), 120, "the steps on the floor")
		near(body.position, Vector3(1.5, 1, 6), 0.06, "where it ends")
		check(body.is_on_wall(), "it is on the wall")
		near(body.get_wall_normal(), Vector3.LEFT, 1e-2, "the wall's normal")
		body.free()


func test_it_stops_in_a_corner() -> void:
	ground()
	_wall(2)
	fixed(box(Vector3(100, 10, 2)), Vector3(0, 0, 4))
	var body := _character(Vector3(0, 1.01, 0))
	await _walk(body, Vector3(3, 0, 3), 90)
	near(body.position, Vector3(1.5, 1, 2.5), 0.005, "where it is")
	await _walk(body, Vector3(-3, 0, 0), 20)
	near(body.position.x, 0.5, 0.005, "where it gets to on its way out")


func test_it_stands_on_a_gentle_slope_and_climbs_it() -> void:
	var tilt := Basis(Vector3.BACK, deg_to_rad(30))
	ground(tilt)
	var body := _character(Vector3(0, 1.2, 0))
	body.floor_constant_speed = true
	await _walk(body, Vector3.ZERO, 30)
	var start := body.position
	await _walk(body, Vector3.ZERO, 120)
	near(body.position, start, 0.002, "where it is after standing")
	near(body.get_floor_angle(), deg_to_rad(30), 0.01, "the floor's angle")
	equal(await _walk(body, Vector3(2, 0, 0), 60), 60, "the steps on the floor, going up")
	near(body.position, start + tilt.x * 2, 0.1, "where it gets to")
	equal(await _walk(body, Vector3(-2, 0, 0), 60), 60, "the steps on the floor, going down")


func test_it_slides_down_a_steep_slope() -> void:
	var tilt := Basis(Vector3.BACK, deg_to_rad(60))
	ground(tilt)
	var body := _character(Vector3(0, 1.6, 0))
	equal(await _walk(body, Vector3.ZERO, 60), 0, "the steps on a floor")
	check(body.is_on_wall() and body.position.y < -1, "it slides down a wall")
	near((body.position + Vector3(0, -0.5, 0)).dot(tilt.y), 0.5, 0.005, "its distance from it")


func test_a_ceiling_ends_a_jump() -> void:
	ground()
	fixed(box(Vector3(9, 1, 9)), Vector3(0, 3, 0))
	var body := _character(Vector3(0, 1.01, 0))
	body.velocity.y = 20
	await _walk(body, Vector3.ZERO, 2)
	check(body.is_on_ceiling(), "it is on the ceiling")
	near(body.position.y, 1.5, 0.003, "its height")


func test_it_jumps_up_through_a_mesh_and_lands_on_it() -> void:
	fixed(mesh([tile(Vector3(0, 2.5, 0), 5)]))
	var body := _character(Vector3(1, 1, 0))
	body.velocity.y = 9
	await _walk(body, Vector3.ZERO, 120)
	near(body.position, Vector3(1, 3.5, 0), 0.005, "where it ends")


func test_it_is_pushed_out_of_what_it_starts_in() -> void:
	ground()
	_wall(0.3)
	var body := _character(Vector3(0, 0.8, 0))
	await _walk(body, Vector3.ZERO, 10)
	near(body.position, Vector3(-0.2, 1, 0), 0.005, "where it ends")


func test_a_platform_carries_it() -> void:
	var platform: AnimatableBody3D = place(AnimatableBody3D.new(), box(Vector3(4, 2, 4)), Vector3.DOWN)
	var body := _character(Vector3(0, 1.01, 0))
	await _walk(body, Vector3.ZERO, 10)
	var velocity := Vector3(2, 1, 0)
	var grounded := 0
	for step in 120:
		platform.position = Vector3.DOWN + velocity * STEP * (step + 1)
		grounded += await _walk(body, Vector3.ZERO, 1)
	equal(grounded, 120, "the steps on the floor")
	near(body.position, Vector3(4, 3, 0), 0.05, "where it ends")
	near(body.get_platform_velocity(), velocity, 0.01, "the platform's velocity")


func test_a_separation_ray_lifts_it_on_to_a_stair() -> void:
	ground()
	fixed(box(Vector3(10, 0.6, 10)), Vector3(7, 0, 0))
	var body := _character(Vector3(0, 1.01, 0), sphere(0.4))
	add_shape(body, SeparationRayShape3D.new()).rotation.x = PI / 2
	await _walk(body, Vector3.ZERO, 20)
	near(body.position.y, 1.0, 0.005, "its height on the ground")
	await _walk(body, Vector3(2, 0, 0), 120)
	near(body.position, Vector3(4, 1.3, 0), 0.04, "where it ends")
	check(body.is_on_floor(), "it is on the floor")


func test_it_walks_as_well_far_from_the_origin() -> void:
	var far := Vector3(2000, 100, -2000)
	fixed(box(Vector3(100, 2, 100)), far + Vector3.DOWN)
	var body := _character(far + Vector3(0, 1.01, 0))
	await _walk(body, Vector3.ZERO, 10)
	equal(await _walk(body, Vector3(3, 0, 0), 120), 120, "the steps on the floor")
	near(body.position - far, Vector3(6, 1, 0), 0.03, "where it ends")
