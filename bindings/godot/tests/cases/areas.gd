extends "res://case.gd"
## What areas report, and their gravity and damping.

var _log: Array[String] = []


func _watch(zone: Area3D) -> Area3D:
	zone.body_entered.connect(func(body: Node) -> void: _log.append("+" + body.name))
	zone.body_exited.connect(func(body: Node) -> void: _log.append("-" + body.name))
	zone.area_entered.connect(func(other: Node) -> void: _log.append("+" + other.name))
	zone.area_exited.connect(func(other: Node) -> void: _log.append("-" + other.name))
	return zone


func _pulling(mode: Area3D.SpaceOverride, pull: Vector3, priority: int) -> Area3D:
	var zone := area(box(Vector3.ONE * 200))
	zone.gravity_space_override = mode
	zone.gravity_direction = pull.normalized()
	zone.gravity = pull.length()
	zone.priority = priority
	return zone


func test_a_body_enters_and_leaves_on_time() -> void:
	no_gravity()
	_watch(area(box(Vector3(2, 2, 2))))
	var body := rigid(sphere(), Vector3(-3.5, 0, 0))
	body.name = "ball"
	body.linear_velocity = Vector3(6, 0, 0)
	await steps(18)
	equal(_log, [], "the log before it arrives")
	await steps(5)
	equal(_log, ["+ball"], "the log once it has")
	await steps(25)
	equal(_log, ["+ball"], "the log before it leaves")
	await steps(5)
	equal(_log, ["+ball", "-ball"], "the log afterwards")
	near(body.linear_velocity, Vector3(6, 0, 0), 1e-5, "its velocity")


func test_every_kind_of_body_is_seen() -> void:
	ground()
	var zone := area(box(Vector3(20, 1, 20)), Vector3(0, 1, 0))
	var sleeper := rigid(box(), Vector3(0, 0.5, 0))
	fixed(box(), Vector3(3, 1, 0))
	place(CharacterBody3D.new(), box(), Vector3(-3, 1, 0))
	await steps(90)
	check(sleeper.sleeping, "the rigid body sleeps")
	equal(zone.get_overlapping_bodies().size(), 3, "the number of bodies")
	zone.position.y = 10
	await steps(3)
	equal(zone.get_overlapping_bodies(), [], "the bodies once it has moved")
	zone.position.y = 1
	await steps(3)
	equal(zone.get_overlapping_bodies().size(), 3, "the number once it is back")


func test_the_mask_of_the_area_decides() -> void:
	no_gravity()
	var zone := _watch(area(box()))
	zone.collision_mask = 4
	var body := rigid(sphere())
	body.name = "ball"
	body.can_sleep = false
	await steps(3)
	equal(_log, [], "the log while only the body sees the area")
	body.collision_layer = 4
	await steps(3)
	equal(_log, ["+ball"], "the log once the area sees the body")
	zone.collision_mask = 1
	await steps(3)
	equal(_log, ["+ball", "-ball"], "the log once it does not")


func test_an_area_sees_those_that_are_monitorable() -> void:
	_watch(area(box()))
	var other := area(box(), Vector3(0.5, 0, 0))
	other.name = "other"
	other.collision_mask = 0
	other.monitoring = false
	await steps(3)
	equal(_log, ["+other"], "the log")
	other.monitorable = false
	await steps(3)
	equal(_log, ["+other", "-other"], "the log once it hides")


func test_monitoring_starts_with_what_is_there() -> void:
	var zone := _watch(area(box()))
	zone.monitoring = false
	fixed(sphere()).name = "rock"
	await steps(3)
	equal(_log, [], "the log while it is off")
	zone.monitoring = true
	await steps(3)
	equal(_log, ["+rock"], "the log once it is on")


func test_shapes_are_reported_by_index() -> void:
	no_gravity()
	var zone := _watch(area(box()))
	add_shape(zone, box(), Vector3(1, 0, 0))
	var pairs: Array[Vector2i] = []
	zone.body_shape_entered.connect(
		func(_rid: RID, _body: Node, theirs: int, own: int) -> void: pairs.append(Vector2i(theirs, own))
	)
	var body := rigid(sphere(0.1), Vector3(-1, 9, 0))
	body.name = "ball"
	add_shape(body, sphere(0.1), Vector3(0, -9, 0))
	body.linear_velocity = Vector3(3, 0, 0)
	await steps(60)
	equal(pairs, [Vector2i(1, 0), Vector2i(1, 1)], "the pairs of shapes")
	equal(_log, ["+ball", "-ball"], "the log")


func test_a_removed_or_disabled_body_leaves() -> void:
	var zone := _watch(area(box(Vector3.ONE * 4)))
	var first := fixed(sphere())
	first.name = "first"
	await steps(3)
	var second := fixed(sphere())
	second.name = "second"
	await steps(3)
	first.free()
	second.get_child(0).disabled = true
	await steps(3)
	equal(_log, ["+first", "+second", "-first", "-second"], "the log")
	check(not zone.has_overlapping_bodies(), "it is empty")


func test_gravity_combines_by_priority() -> void:
	var body := rigid(sphere())
	var low := _pulling(Area3D.SPACE_OVERRIDE_COMBINE, Vector3(1, 0, 0), 1)
	var high := _pulling(Area3D.SPACE_OVERRIDE_COMBINE, Vector3(0, 0, 2), 3)
	var middle := _pulling(Area3D.SPACE_OVERRIDE_COMBINE, Vector3(0, 4, 0), 2)
	var expected: Dictionary[Area3D.SpaceOverride, Vector3] = {
		Area3D.SPACE_OVERRIDE_COMBINE: Vector3(1, 4 - GRAVITY, 2),
		Area3D.SPACE_OVERRIDE_COMBINE_REPLACE: Vector3(0, 4, 2),
		Area3D.SPACE_OVERRIDE_REPLACE: Vector3(0, 4, 0),
		Area3D.SPACE_OVERRIDE_REPLACE_COMBINE: Vector3(1, 4 - GRAVITY, 0),
		Area3D.SPACE_OVERRIDE_DISABLED: Vector3(1, -GRAVITY, 2),
	}
	for mode in expected:
		middle.gravity_space_override = mode
		await steps(3)
		var before := body.linear_velocity
		await steps(6)
		near((body.linear_velocity - before) * 10, expected[mode], 0.01, "the acceleration")
	for zone: Area3D in [low, middle, high]:
		zone.free()
	await steps(3)
	near(body.get_gravity(), Vector3.DOWN * GRAVITY, 1e-4, "the gravity once they are gone")


func test_a_point_of_gravity_holds_an_orbit() -> void:
	var zone := area(sphere(50), Vector3(5, 0, 0))
	zone.gravity_space_override = Area3D.SPACE_OVERRIDE_REPLACE
	zone.gravity_point = true
	zone.gravity_point_center = Vector3(-5, 0, 0)
	zone.gravity_point_unit_distance = 2
	zone.gravity = 16
	var moon := rigid(sphere(), Vector3(4, 0, 0), 3.0)
	await steps(3)
	near(moon.get_gravity().length(), 4.0, 0.01, "the gravity at twice the unit distance")
	moon.position = Vector3(4, 0, 0)
	moon.linear_velocity = Vector3(0, 0, 4)
	await steps(roundi(3 * TAU / STEP))
	near(moon.position, Vector3(4, 0, 0), 0.1, "where it is after three periods")


func test_a_body_sleeps_in_the_gravity_of_an_area() -> void:
	fixed(box(Vector3(2, 20, 20)), Vector3(1.5, 0, 0))
	_pulling(Area3D.SPACE_OVERRIDE_REPLACE, Vector3(5, 0, 0), 0)
	var body := rigid(box())
	await steps(120)
	near(body.position.x, 0.0, 0.021, "where it rests")
	check(body.sleeping, "it sleeps")


func test_a_character_feels_the_gravity_of_an_area() -> void:
	_pulling(Area3D.SPACE_OVERRIDE_REPLACE, Vector3(5, 0, 0), 0)
	var body: CharacterBody3D = place(CharacterBody3D.new(), box(), Vector3.ZERO)
	await steps(3)
	near(body.get_gravity(), Vector3(5, 0, 0), 1e-5, "its gravity")


func test_damping_gives_a_terminal_speed() -> void:
	var water := area(box(Vector3(4, 100, 4)))
	water.linear_damp_space_override = Area3D.SPACE_OVERRIDE_REPLACE
	water.linear_damp = 4
	water.angular_damp_space_override = Area3D.SPACE_OVERRIDE_COMBINE
	water.angular_damp = 0.5
	var body := rigid(sphere())
	body.angular_velocity = Vector3(0, 10, 0)
	await steps(120)
	near(body.linear_velocity.y, -GRAVITY / 4, GRAVITY * STEP / 2, "its speed")
	near(body.angular_velocity.y, 10 * exp(-1.0), 0.06, "its spin")
	near(state_of(body).total_linear_damp, 4.0, 1e-6, "the damping that it reports")
