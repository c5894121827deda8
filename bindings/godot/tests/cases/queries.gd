extends "res://case.gd"
## The queries of a space, and the nodes that make them.


func _probe(shape: Shape3D, at: Vector3, motion := Vector3.ZERO) -> PhysicsShapeQueryParameters3D:
	var query := PhysicsShapeQueryParameters3D.new()
	query.shape = shape
	query.transform.origin = at
	query.motion = motion
	return query


func _colliders(hits: Array[Dictionary]) -> Array:
	return hits.map(func(hit: Dictionary) -> Object: return hit.collider)


func test_a_ray_finds_the_nearest_surface() -> void:
	var ball := fixed(sphere(5.0), Vector3(10, 0, 0))
	fixed(box(), Vector3(20, 3, 0))
	await steps(1)
	var hit := ray(Vector3(0, 3, 0), Vector3(30, 3, 0))
	near(hit.position, Vector3(6, 3, 0), 1e-3, "the point")
	near(hit.normal, Vector3(-0.8, 0.6, 0), 1e-3, "the normal")
	equal(hit.collider, ball, "the collider")
	equal(hit.rid, ball.get_rid(), "its RID")
	equal(hit.collider_id, ball.get_instance_id(), "its id")
	equal(ray(Vector3(0, 3, 0), Vector3(5.9, 3, 0)), {}, "the hit of a ray that is too short")


func test_a_ray_heeds_its_filters() -> void:
	var zone := area(box(), Vector3(2, 0, 0))
	var first := fixed(box(), Vector3(4, 0, 0))
	var second := rigid(box(), Vector3(6, 0, 0))
	var third := fixed(box(), Vector3(8, 0, 0))
	second.collision_layer = 2
	await steps(1)
	var query := PhysicsRayQueryParameters3D.create(Vector3.ZERO, Vector3(10, 0, 0))
	equal(queries().intersect_ray(query).collider, first, "the hit by default")
	query.exclude = [first.get_rid()]
	equal(queries().intersect_ray(query).collider, second, "the hit past an exclusion")
	query.collision_mask = 1
	equal(queries().intersect_ray(query).collider, third, "the hit past a mask")
	query.collide_with_areas = true
	equal(queries().intersect_ray(query).collider, zone, "the hit with areas")
	query.collide_with_bodies = false
	query.from = Vector3(3, 0, 0)
	equal(queries().intersect_ray(query), {}, "the hit without bodies")


func test_a_ray_from_inside_hits_only_if_it_asks() -> void:
	var around := fixed(box())
	var beyond := fixed(box(), Vector3(3, 0, 0))
	await steps(1)
	var query := PhysicsRayQueryParameters3D.create(Vector3(0.1, 0, 0), Vector3(9, 0, 0))
	query.hit_back_faces = false
	equal(queries().intersect_ray(query).collider, beyond, "the hit by default")
	query.hit_from_inside = true
	var hit := queries().intersect_ray(query)
	equal([hit.collider, hit.position, hit.normal], [around, query.from, Vector3.ZERO], "the hit")


func test_a_ray_hits_backs_only_if_it_asks() -> void:
	var sheet := mesh([tile(Vector3.ZERO, 2)])
	sheet.backface_collision = true
	fixed(sheet)
	fixed(HeightMapShape3D.new(), Vector3(10, 0, 0))
	var roof := fixed(box(Vector3(40, 1, 4)), Vector3(0, 3, 0))
	await steps(1)
	for x: float in [0.2, 10.2]:
		var query := PhysicsRayQueryParameters3D.create(Vector3(x, -1, 0.1), Vector3(x, 9, 0.1))
		var hit := queries().intersect_ray(query)
		near(hit.position.y, 0.0, 1e-4, "the height of the back")
		near(hit.normal, Vector3.DOWN, 1e-4, "its normal")
		query.hit_back_faces = false
		equal(queries().intersect_ray(query).collider, roof, "the hit without backs")


func test_a_point_finds_what_it_is_in() -> void:
	var ball := fixed(sphere(1.0))
	var zone := area(box(Vector3.ONE * 2))
	await steps(1)
	var query := PhysicsPointQueryParameters3D.new()
	query.position = Vector3(0.5, 0.5, 0.5)
	equal(_colliders(queries().intersect_point(query)), [ball], "the hits in the ball")
	query.position = Vector3(0.7, 0.7, 0.7)
	query.collide_with_areas = true
	equal(_colliders(queries().intersect_point(query)), [zone], "the hits in the corner")


func test_a_shape_finds_what_is_within_its_margin() -> void:
	var touched := fixed(box(), Vector3(1.4, 0, 0))
	fixed(box(), Vector3(-1.7, 0, 0))
	await steps(1)
	var query := _probe(sphere(1.0), Vector3.ZERO)
	equal(_colliders(queries().intersect_shape(query)), [touched], "the hits")
	query.margin = 0.3
	equal(queries().intersect_shape(query).size(), 2, "the number with a margin")
	equal(queries().intersect_shape(query, 1).size(), 1, "the number with room for one")
	query.margin = 0
	query.transform = query.transform.scaled(Vector3.ONE * 1.5)
	equal(queries().intersect_shape(query).size(), 2, "the number with a scale")


func test_a_cast_brackets_the_touch() -> void:
	fixed(box(), Vector3(5, 0, 0))
	fixed(box())
	await steps(1)
	var shares := queries().cast_motion(_probe(sphere(), Vector3.ZERO, Vector3(10, 0, 0)))
	near(shares[0], 0.4, 1e-3, "the safe share, past what it starts in")
	near(shares[1], 0.4, 1e-3, "the unsafe share")
	check(shares[0] < shares[1], "the safe one is less")
	var clear := queries().cast_motion(_probe(sphere(), Vector3(0, 2, 0), Vector3(10, 0, 0)))
	equal(clear, PackedFloat32Array([1, 1]), "the shares of a miss")
	var padded := _probe(sphere(), Vector3(2, 0, 0), Vector3(10, 0, 0))
	padded.margin = 0.5
	near(queries().cast_motion(padded)[0], 0.15, 1e-3, "the safe share with a margin")


func test_a_shape_reports_its_depth_and_its_rest() -> void:
	var belt := ground()
	belt.constant_linear_velocity = Vector3(2, 0, 0)
	await steps(1)
	var query := _probe(sphere(), Vector3(3, 0.4, 0))
	var points := queries().collide_shape(query)
	equal(points.size(), 2, "the number of points")
	near(points[0], Vector3(3, -0.1, 0), 1e-3, "the point on the shape")
	near(points[1], Vector3(3, 0, 0), 1e-3, "the point on the ground")
	var rest := queries().get_rest_info(query)
	near(rest.point, Vector3(3, 0, 0), 1e-3, "the point of rest")
	near(rest.normal, Vector3.UP, 1e-3, "its normal")
	near(rest.linear_velocity, Vector3(2, 0, 0), 1e-4, "its velocity")
	equal(rest.rid, belt.get_rid(), "its RID")


func test_the_nodes_that_cast() -> void:
	var floor_body := ground()
	var line := RayCast3D.new()
	var swept := ShapeCast3D.new()
	swept.shape = sphere()
	line.target_position = Vector3(0, -5, 0)
	swept.target_position = Vector3(3, -5, 0)
	var arm := SpringArm3D.new()
	arm.spring_length = 9
	arm.shape = sphere()
	arm.rotation.x = PI / 2
	for node: Node3D in [line, swept, arm]:
		node.position = Vector3(0, 3, 0)
		add_child(node)
	await steps(3)
	near(line.get_collision_point(), Vector3.ZERO, 1e-3, "the point of a RayCast3D")
	equal(swept.get_collider(0), floor_body, "the collider of a ShapeCast3D")
	near(swept.get_collision_point(0), Vector3(1.5, 0, 0), 0.01, "its point")
	near(arm.get_hit_length(), 2.5, 0.01, "the length of a SpringArm3D")


func test_the_mouse_picks_only_what_is_pickable() -> void:
	var viewport: SubViewport = get_viewport()
	viewport.physics_object_picking = true
	add_child(Camera3D.new())
	var picked: Array[Node] = []
	var glass := fixed(box(), Vector3(0, 0, -2))
	var button := area(box(), Vector3(0, 0, -5))
	glass.input_ray_pickable = false
	for object: CollisionObject3D in [glass, button]:
		object.mouse_entered.connect(picked.append.bind(object))
	await steps(1)
	var event := InputEventMouseMotion.new()
	event.position = viewport.size / 2.0
	viewport.notify_mouse_entered()
	viewport.push_input(event)
	await steps(2)
	equal(picked, [button], "what the mouse is over")


func test_many_threads_query_at_once() -> void:
	for index in 8:
		fixed(box(Vector3(1, 2 * index + 2, 1)), Vector3(2 * index, 0, 0))
	await steps(1)
	var state := queries()
	var sums := PackedFloat64Array()
	sums.resize(8)
	var cast := func(index: int) -> void:
		var top := Vector3(2 * index, 20, 0)
		var query := PhysicsRayQueryParameters3D.create(top, top + Vector3(0, -20, 0))
		for _repeat in 500:
			sums[index] += state.intersect_ray(query).position.y
	WorkerThreadPool.wait_for_group_task_completion(WorkerThreadPool.add_group_task(cast, 8, -1, true))
	for index in 8:
		near(sums[index] / 500, index + 1.0, 1e-3, "the height of a pillar")
