extends "res://case.gd"
## Each kind of shape, and changes to shapes that are in use.

## Godot's Jolt lets a body rest this deep in another.
const SLOP := 0.021


func _height_map(width: int, depth: int, height_at: Callable) -> HeightMapShape3D:
	var shape := HeightMapShape3D.new()
	shape.map_width = width
	shape.map_depth = depth
	var heights := PackedFloat32Array()
	for row in depth:
		for column in width:
			heights.append(height_at.call(column, row))
	shape.map_data = heights
	return shape


func _height_at(x: float, z: float) -> float:
	var hit := ray(Vector3(x, 50, z), Vector3(x, -50, z))
	return hit.position.y if hit else -INF


func test_each_solid_rests_at_its_size() -> void:
	ground()
	var capsule := CapsuleShape3D.new()
	capsule.radius = 0.3
	var cylinder := CylinderShape3D.new()
	cylinder.height = 0.8
	var pyramid := ConvexPolygonShape3D.new()
	pyramid.points = tile(Vector3(0, -0.2, 0), 0.5) + PackedVector3Array([Vector3(0, 0.5, 0)])
	var lying := Basis(Vector3.BACK, PI / 2)
	var bodies: Dictionary[float, RigidBody3D] = {
		0.7: rigid(sphere(0.7), Vector3(0, 1, 0)),
		0.25: rigid(box(Vector3(1, 0.5, 2)), Vector3(4, 1, 0)),
		0.3: rigid(capsule, Vector3(8, 1, 0), 1.0, lying),
		0.4: rigid(cylinder, Vector3(12, 1, 0)),
		0.2: rigid(pyramid, Vector3(16, 1, 0)),
	}
	await steps(120)
	for height in bodies:
		near(bodies[height].position.y, height, SLOP, "the height of rest")


func test_round_shapes_roll_by_their_inertia() -> void:
	var tilt := Basis(Vector3.BACK, 0.2)
	ground(tilt)
	var ball := rigid(sphere(), tilt * Vector3(0, 0.5, 0))
	var roller := rigid(CylinderShape3D.new(), tilt * Vector3(0, 0.5, 5), 1.0, Basis(Vector3.RIGHT, PI / 2))
	await steps(120)
	var free_speed := 2 * GRAVITY * sin(0.2)
	near(ball.linear_velocity.length(), free_speed * 5 / 7, 0.03, "the speed of a ball")
	near(roller.linear_velocity.length(), free_speed * 2 / 3, 0.06, "the speed of a cylinder")


func test_a_world_boundary_is_where_its_plane_says() -> void:
	var boundary := WorldBoundaryShape3D.new()
	boundary.plane = Plane(Vector3(0.6, 0.8, 0), 0.0)
	fixed(boundary, Vector3(0, 1, 0))
	var ball := rigid(sphere(), Vector3(0.3, 1.4, 0))
	await steps(60)
	near(_height_at(-4, 30), 1 + 0.6 * 4 / 0.8, 1e-3, "its height")
	near(boundary.plane.distance_to(ball.position - Vector3.UP), 0.5, SLOP, "a ball's distance")


func test_a_mesh_has_a_back_only_if_it_asks() -> void:
	no_gravity()
	fixed(mesh([tile(Vector3.ZERO, 2)]))
	var two_sided := mesh([tile(Vector3.ZERO, 2)])
	two_sided.backface_collision = true
	fixed(two_sided, Vector3(10, 0, 0))
	var from_above := rigid(sphere(), Vector3(-1, 2, 0))
	from_above.linear_velocity = Vector3(0, -4, 0)
	var stopped := rigid(sphere(), Vector3(10, -2, 0))
	var passing := rigid(sphere(), Vector3(1, -2, 0))
	for body: RigidBody3D in [stopped, passing]:
		body.linear_velocity = Vector3(0, 4, 0)
	await steps(60)
	near(from_above.position.y, 0.5, SLOP, "the height of a ball from the front")
	near(stopped.position.y, -0.5, SLOP, "the height of a ball from a back that collides")
	check(passing.position.y > 1.9, "a ball passes from behind")


func test_a_height_map_is_centred_and_split_as_godot_draws_it() -> void:
	var peak := func(column: int, row: int) -> float: return float(column == 3 and row == 1)
	fixed(_height_map(5, 4, peak))
	await steps(1)
	near(_height_at(1, -0.5), 1.0, 1e-3, "the peak")
	near(_height_at(0.5, 0), 0.5, 1e-3, "the middle of a cell whose diagonal meets the peak")
	near(_height_at(1.5, 0), 0.0, 1e-3, "the middle of a cell whose diagonal does not")
	equal(_height_at(2.1, 0), -INF, "the height past its edge")


func test_a_height_map_bears_a_body_and_has_holes() -> void:
	var holed := func(column: int, row: int) -> float: return NAN if column + row == 14 else 2.0
	fixed(_height_map(8, 8, holed))
	var body := rigid(box(), Vector3(0, 3, 0))
	await steps(60)
	near(body.position.y, 2.5, SLOP, "the height of a box")
	equal(_height_at(3.4, 3.4), -INF, "the height in the hole")


func test_a_separation_ray_holds_a_rigid_body_up() -> void:
	ground()
	var body := rigid(sphere(0.2), Vector3(0, 1.2, 0))
	body.lock_rotation = true
	add_shape(body, SeparationRayShape3D.new()).rotation.x = PI / 2
	await steps(90)
	near(body.position.y, 1.0, SLOP, "its height")


func test_scale_and_mirror_images() -> void:
	var stretched := fixed(box(), Vector3.ZERO, Basis.from_scale(Vector3(2, 4, 2)))
	add_shape(stretched, box(), Vector3(3, 1, 0))
	fixed(mesh([tile(Vector3(1, 1, 0), 0.5)]), Vector3(0, 0, 10), Basis.from_scale(Vector3(-3, 2, 1)))
	await steps(1)
	near(_height_at(0.9, 0), 2.0, 1e-3, "the top of a scaled box")
	near(_height_at(6, 0), 6.0, 1e-3, "the top of its second shape")
	near(_height_at(-3, 10), 2.0, 1e-3, "the top of a mirrored mesh")
	stretched.scale = Vector3.ONE
	await steps(1)
	near(_height_at(0, 0), 0.5, 1e-3, "the top once the scale is gone")


func test_changes_reach_every_user_of_a_shape() -> void:
	var shared := box()
	fixed(shared)
	var other := fixed(shared, Vector3(5, 0, 0))
	var node: CollisionShape3D = other.get_child(0)
	shared.size = Vector3(1, 3, 1)
	await steps(1)
	near(_height_at(0, 0) + _height_at(5, 0), 3.0, 1e-3, "the sum of the new tops")
	node.position.y = 1
	await steps(1)
	near(_height_at(5, 0), 2.5, 1e-3, "the top of a shape that was moved")
	node.shape = sphere(2.0)
	await steps(1)
	near(_height_at(5, 0), 3.0, 1e-3, "the top of a shape that was replaced")
	node.disabled = true
	await steps(1)
	equal(_height_at(5, 0), -INF, "the top of a shape that was disabled")


func test_later_shapes_move_up_when_one_is_removed() -> void:
	var body := fixed(box())
	add_shape(body, box(), Vector3(2, 0, 0))
	add_shape(body, box(), Vector3(4, 0, 0))
	await steps(1)
	equal(ray(Vector3(4, 5, 0), Vector3(4, 0, 0)).shape, 2, "the index of the last")
	body.get_child(1).free()
	await steps(1)
	equal(ray(Vector3(4, 5, 0), Vector3(4, 0, 0)).shape, 1, "its index afterwards")
	equal(_height_at(2, 0), -INF, "the height where the other was")
