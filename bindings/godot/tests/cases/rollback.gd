extends "res://case.gd"
## Saving a space, restoring it and stepping it again.

const ONLY_ON_DOLMEN := true

var _bodies: Array[RigidBody3D] = []


class Thruster:
	extends RigidBody3D

	func _integrate_forces(state: PhysicsDirectBodyState3D) -> void:
		state.apply_central_impulse(-state.transform.origin * 0.01)


## A heap that tumbles, with one of each thing that the server adds to a step.
func _heap() -> void:
	ground().constant_angular_velocity = Vector3(0, 0.3, 0)
	var updraught := area(box(Vector3(2, 9, 9)), Vector3(1.5, 0, 0))
	updraught.gravity_space_override = Area3D.SPACE_OVERRIDE_COMBINE
	updraught.gravity_direction = Vector3(0.3, 0.5, 0)
	for index in 30:
		var turn := Basis.from_euler(Vector3(index, 2 * index, 0))
		_bodies.append(rigid(box(), Vector3(sin(index), 1 + 0.9 * index, cos(2 * index)), 1.0, turn))
	_bodies[3].physics_material_override = surface(0.2, 0.5)
	_bodies[4].constant_force = Vector3(1, 0, 0)
	_bodies[5].max_contacts_reported = 4
	_bodies.append(place(Thruster.new(), sphere(), Vector3(4, 1, 0)))
	join(HingeJoint3D.new(), _bodies[0], _bodies[1], Vector3(0, 1.5, 0))


func _transforms() -> Array:
	return _bodies.map(func(body: Node3D) -> Transform3D: return body.transform)


func test_a_replay_gives_the_same_bits() -> void:
	_heap()
	await steps(60)
	var snapshot := Dolmen.space_save(space())
	var saved := [Dolmen.space_get_hash(space()), _transforms()]
	await steps(90)
	var ended := [Dolmen.space_get_hash(space()), _transforms()]
	check(ended[1] != saved[1], "the heap has moved")

	Dolmen.space_restore(snapshot)
	check([Dolmen.space_get_hash(space()), _transforms()] == saved, "it is as it was saved")
	await steps(90)
	check([Dolmen.space_get_hash(space()), _transforms()] == ended, "frames end as they did")

	Dolmen.space_restore(snapshot)
	for _step in 90:
		Dolmen.space_step(space(), STEP)
	check([Dolmen.space_get_hash(space()), _transforms()] == ended, "steps by hand do too")


func test_a_late_input_changes_the_present() -> void:
	var body := rigid(sphere())
	await steps(1)
	var snapshot := Dolmen.space_save(space())
	await steps(29)
	Dolmen.space_restore(snapshot)
	body.apply_central_impulse(Vector3(6, 0, 0))
	for _step in 30:
		Dolmen.space_step(space(), STEP)
	near(body.position.x, 3.0, 1e-3, "how far it has gone")
	near(body.linear_velocity.y, -GRAVITY * 31 * STEP, 1e-3, "its speed of fall")


func test_what_nodes_have_set_is_kept() -> void:
	ground()
	var kept := rigid(box(), Vector3(0, 3, 0))
	var freed := rigid(box(), Vector3(0, 0.5, 0))
	var pin := join(PinJoint3D.new(), null, kept, Vector3(0, 4, 0))
	await steps(1)
	var snapshot := Dolmen.space_save(space())
	freed.free()
	pin.free()
	kept.get_child(0).shape = sphere(0.25)
	kept.physics_material_override = surface(0.1)
	kept.mass = 8
	var added := rigid(box(), Vector3(5, 2, 0))
	await steps(60)
	var landed := added.position

	Dolmen.space_restore(snapshot)
	near(kept.position, Vector3(0, 3, 0), 1e-3, "where the old body is")
	near(added.position, landed, 1e-6, "where the new body is")
	await steps(90)
	near(kept.position.y, 0.25, 0.005, "its height, with its new shape and no joint or box")
	kept.apply_central_impulse(Vector3(0, 8, 0))
	near(state_of(kept).linear_velocity.y, 1.0, 0.01, "its speed, with its new mass")


func test_areas_and_platforms_go_back_too() -> void:
	var zone := area(box(), Vector3(0, -1, 0))
	var ball := rigid(sphere(0.1))
	var lift: AnimatableBody3D = place(AnimatableBody3D.new(), box(), Vector3(5, 0, 0))
	await steps(1)
	var snapshot := Dolmen.space_save(space())
	lift.position.y = 1
	await steps(27)
	equal([zone.overlaps_body(ball), lift.position.y], [true, 1.0], "the state before")
	Dolmen.space_restore(snapshot)
	equal([zone.overlaps_body(ball), lift.position.y], [false, 0.0], "the state after")
