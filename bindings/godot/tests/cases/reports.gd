extends "res://case.gd"
## Contact reports and _integrate_forces.


class Scripted:
	extends RigidBody3D
	var integrate: Callable

	func _integrate_forces(state: PhysicsDirectBodyState3D) -> void:
		integrate.call(state)


func _scripted(shape: Shape3D, at: Vector3, integrate: Callable) -> RigidBody3D:
	var body := Scripted.new()
	body.integrate = integrate
	body.max_contacts_reported = 8
	return place(body, shape, at)


func _impulse_on(state: PhysicsDirectBodyState3D) -> Vector3:
	var sum := Vector3.ZERO
	for index in state.get_contact_count():
		sum += state.get_contact_impulse(index)
	return sum


func test_a_resting_box_reports_its_weight_at_its_corners() -> void:
	var floor_body := fixed(box(), Vector3(0, -9, 0))
	add_shape(floor_body, box(Vector3(9, 2, 9)), Vector3(0, 8, 0))
	var body := rigid(box(), Vector3(2, 0.5, 0), 3.0)
	body.max_contacts_reported = 8
	body.can_sleep = false
	await steps(30)
	var state := state_of(body)
	equal(state.get_contact_count(), 4, "the number of contacts")
	for index in state.get_contact_count():
		var corner := state.get_contact_local_position(index) - Vector3(2, 0, 0)
		near(corner.abs(), Vector3(0.5, 0, 0.5), 0.06, "a corner")
		near(state.get_contact_collider_position(index).y, 0.0, 0.005, "the height on the floor")
		near(state.get_contact_local_normal(index), Vector3.UP, 1e-3, "the normal")
		equal(state.get_contact_collider_object(index), floor_body, "the other body")
		equal(state.get_contact_collider(index), floor_body.get_rid(), "its RID")
		equal(state.get_contact_collider_shape(index), 1, "its shape")
		equal(state.get_contact_local_shape(index), 0, "the own shape")
	near(_impulse_on(state) / STEP, Vector3.UP * 3 * GRAVITY, 1.0, "the force")
	body.max_contacts_reported = 2
	await steps(2)
	equal(body.get_contact_count(), 2, "the number with room for two")


func test_a_sliding_box_reports_its_friction() -> void:
	ground()
	var body := rigid(box(Vector3(2, 0.2, 2)), Vector3(0, 0.1, 0), 2.0)
	body.physics_material_override = surface(0.4)
	body.max_contacts_reported = 8
	body.linear_velocity = Vector3(8, 0, 0)
	await steps(30)
	var expected := Vector3(-0.4, 1, 0) * 2 * GRAVITY
	near(_impulse_on(state_of(body)) / STEP, expected, 1.0, "the force")


func test_a_bounce_reports_its_impulse_and_its_speed() -> void:
	no_gravity()
	ground()
	var seen: Array[Vector3] = []
	var note := func(state: PhysicsDirectBodyState3D) -> void:
		if state.get_contact_count() > 0 and seen.is_empty():
			seen.assign([_impulse_on(state), state.get_contact_local_velocity_at_position(0)])
			seen.append(state.get_contact_collider_velocity_at_position(0))
	var ball := _scripted(sphere(), Vector3(0, 1.03, 0), note)
	ball.mass = 2
	ball.physics_material_override = surface(1, 0.5)
	ball.linear_velocity = Vector3(0, -6, 0)
	await steps(20)
	near(seen[0], Vector3(0, 2 * 6 * 1.5, 0), 0.2, "the impulse")
	near(seen[1], Vector3(0, -6, 0), 0.01, "its velocity at the impact")
	near(seen[2], Vector3.ZERO, 0.01, "that of the ground")


func test_each_bounce_signals_an_entry_and_an_exit() -> void:
	no_gravity()
	var walls: Array[Node] = [fixed(box(), Vector3(2, 0, 0)), fixed(box(), Vector3(-2, 0, 0))]
	var ball := rigid(sphere())
	ball.physics_material_override = surface(0, 1)
	ball.contact_monitor = true
	ball.max_contacts_reported = 1
	var entered: Array[Node] = []
	var exited: Array[Node] = []
	ball.body_entered.connect(entered.append)
	ball.body_exited.connect(exited.append)
	ball.linear_velocity = Vector3(4.1, 0, 0)
	await steps(120)
	equal(entered, walls + walls, "the list of entries")
	equal(exited, walls + walls, "the list of exits")


func test_a_sleeping_body_keeps_its_contacts() -> void:
	var floor_body := ground()
	var body := rigid(box(), Vector3(0, 0.5, 0))
	body.contact_monitor = true
	body.max_contacts_reported = 4
	await steps(90)
	check(body.sleeping, "it sleeps")
	equal(body.get_colliding_bodies(), [floor_body], "what it touches")


func test_a_frozen_kinematic_body_reports_what_lands_on_it() -> void:
	var plate := rigid(box())
	plate.freeze_mode = RigidBody3D.FREEZE_MODE_KINEMATIC
	plate.freeze = true
	plate.contact_monitor = true
	plate.max_contacts_reported = 4
	var ball := rigid(sphere(), Vector3(0, 1.5, 0))
	await steps(30)
	equal(plate.get_colliding_bodies(), [ball], "what it touches")


func test_integrate_forces_runs_once_a_step_and_steers() -> void:
	var seen: Array[float] = []
	var hover := func(state: PhysicsDirectBodyState3D) -> void:
		seen.append(state.step)
		state.apply_central_force(-state.total_gravity / state.inverse_mass)
		state.linear_velocity = Vector3(2, 0, 0)
	var body := _scripted(sphere(), Vector3.ZERO, hover)
	body.mass = 4
	await steps(61)
	equal(seen.size(), 61, "the number of calls")
	near(seen[0], STEP, 1e-6, "the step")
	near(body.position, Vector3(2, 0, 0), GRAVITY * STEP * STEP * 1.1, "where it is")


func test_a_custom_integrator_has_only_what_it_adds() -> void:
	var idle := _scripted(sphere(), Vector3.ZERO, func(_state: Object) -> void: pass)
	var usual := func(state: PhysicsDirectBodyState3D) -> void: state.integrate_forces()
	var falling := _scripted(sphere(), Vector3(0, 0, 5), usual)
	for body: RigidBody3D in [idle, falling]:
		body.custom_integrator = true
		body.linear_velocity = Vector3(1, 0, 0)
	idle.linear_damp = 5
	idle.constant_force = Vector3(0, 9, 0)
	await steps(60)
	near(idle.linear_velocity, Vector3(1, 0, 0), 1e-5, "the velocity with nothing added")
	near(falling.linear_velocity, Vector3(1, -GRAVITY, 0), 1e-3, "that with the usual forces")


func test_the_state_moves_its_body_and_queries_its_space() -> void:
	ground()
	var hold := func(state: PhysicsDirectBodyState3D) -> void:
		var from := state.transform.origin
		var query := PhysicsRayQueryParameters3D.create(from, from + Vector3(0, -50, 0))
		var hit := state.get_space_state().intersect_ray(query)
		state.transform.origin = hit.position + Vector3(0, 3, 0)
	var body := _scripted(sphere(), Vector3(1, 10, 2), hold)
	await steps(10)
	near(body.position, Vector3(1, 3, 2), 1e-3, "where it is")
