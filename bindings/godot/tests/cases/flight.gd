extends "res://case.gd"
## Rigid bodies that touch nothing: gravity, damping, forces, mass and locks.


func test_a_body_falls_at_its_scale_of_gravity() -> void:
	var plain := rigid(sphere(), Vector3.ZERO, 7.0)
	var light := rigid(sphere(), Vector3(5, 0, 0))
	light.gravity_scale = 0.5
	await steps(60)
	near(plain.linear_velocity, Vector3.DOWN * GRAVITY, 1e-3, "the velocity after 1 s")
	near(plain.position.y, -GRAVITY / 2, GRAVITY * STEP, "the fall")
	near(light.linear_velocity.y, -GRAVITY / 2, 1e-3, "the velocity at half gravity")


func test_a_space_has_its_own_gravity() -> void:
	var body := rigid(sphere())
	PhysicsServer3D.area_set_param(space(), PhysicsServer3D.AREA_PARAM_GRAVITY, 3.0)
	PhysicsServer3D.area_set_param(space(), PhysicsServer3D.AREA_PARAM_GRAVITY_VECTOR, Vector3.BACK)
	await steps(60)
	near(body.linear_velocity, Vector3(0, 0, 3), 1e-3, "the velocity")
	near(body.get_gravity(), Vector3(0, 0, 3), 1e-5, "the gravity that it reports")


func test_damping_adds_to_that_of_the_space_or_replaces_it() -> void:
	no_gravity()
	PhysicsServer3D.area_set_param(space(), PhysicsServer3D.AREA_PARAM_LINEAR_DAMP, 0.5)
	var added := rigid(sphere())
	var replaced := rigid(sphere(), Vector3(0, 5, 0))
	replaced.linear_damp_mode = RigidBody3D.DAMP_MODE_REPLACE
	for body: RigidBody3D in [added, replaced]:
		body.linear_damp = 0.25
		body.angular_damp = 1.0
		body.linear_velocity = Vector3(10, 0, 0)
		body.angular_velocity = Vector3(0, 10, 0)
	await steps(60)
	near(added.linear_velocity.x, 10 * exp(-0.75), 0.05, "the speed under both")
	near(replaced.linear_velocity.x, 10 * exp(-0.25), 0.05, "the speed under its own")
	near(added.angular_velocity.y, 10 * exp(-1.0), 0.05, "the spin")


func test_an_impulse_off_centre_gives_speed_and_spin() -> void:
	no_gravity()
	var body := rigid(box(Vector3(1, 2, 3)), Vector3(4, 5, 6), 12.0)
	body.apply_impulse(Vector3(6, 0, 0), Vector3(0, 1, 0))
	await steps(1)
	near(body.linear_velocity, Vector3(0.5, 0, 0), 1e-4, "the velocity")
	# About z the moment is m (1 + 4) / 12.
	near(body.angular_velocity, Vector3(0, 0, -6.0 / 5.0), 1e-3, "the spin")


func test_central_and_angular_impulses() -> void:
	no_gravity()
	var body := rigid(sphere(1.0), Vector3.ZERO, 5.0)
	body.apply_central_impulse(Vector3(10, 5, 0))
	body.apply_torque_impulse(Vector3(0, 4, 0))
	body.set_axis_velocity(Vector3(0, -3, 0))
	await steps(1)
	near(body.angular_velocity, Vector3(0, 2, 0), 1e-3, "the spin, at a moment of 2 m r r / 5")
	near(body.linear_velocity.y, -3.0, 1e-4, "the speed along the axis that was set")


func test_a_force_lasts_one_step() -> void:
	no_gravity()
	var body := rigid(sphere(1.0), Vector3.ZERO, 5.0)
	body.apply_central_force(Vector3(300, 0, 0))
	body.apply_force(Vector3(0, 0, 300), Vector3(0, 1, 0))
	body.apply_torque(Vector3(0, 120, 0))
	await steps(5)
	near(body.linear_velocity, Vector3(1, 0, 1), 1e-3, "the velocity")
	near(body.angular_velocity, Vector3(2.5, 1, 0), 1e-2, "the spin")


func test_a_constant_force_lasts_until_it_is_cleared() -> void:
	no_gravity()
	var body := rigid(sphere(1.0), Vector3.ZERO, 5.0)
	body.add_constant_central_force(Vector3(5, 0, 0))
	body.add_constant_force(Vector3(5, 0, 0), Vector3(0, 0, 1))
	body.add_constant_torque(Vector3(0, 1, 0))
	near(body.constant_torque, Vector3(0, 6, 0), 1e-5, "the sum of the torques")
	await steps(60)
	body.constant_force = Vector3.ZERO
	body.constant_torque = Vector3.ZERO
	await steps(30)
	near(body.linear_velocity, Vector3(2, 0, 0), 1e-3, "the velocity")
	near(body.angular_velocity, Vector3(0, 3, 0), 1e-2, "the spin")


func test_two_shapes_share_the_mass_by_volume() -> void:
	var body := rigid(box(), Vector3.ZERO, 3.0)
	add_shape(body, box(Vector3(1, 1, 2)), Vector3(3, 0, 0))
	await steps(1)
	var state := state_of(body)
	near(state.center_of_mass_local, Vector3(2, 0, 0), 1e-4, "the centre of mass")
	near(state.inverse_mass, 1.0 / 3.0, 1e-6, "the inverse mass")
	near(1.0 / state.inverse_inertia_tensor.z.z, 3.0 / 6.0 + 4 + 2, 1e-3, "the moment about z")


func test_a_given_centre_of_mass_is_what_the_body_turns_about() -> void:
	no_gravity()
	var body := rigid(sphere(1.0), Vector3.ZERO, 5.0)
	body.center_of_mass_mode = RigidBody3D.CENTER_OF_MASS_MODE_CUSTOM
	body.center_of_mass = Vector3(1, 1, 0)
	await steps(1)
	var tensor := state_of(body).inverse_inertia_tensor.inverse()
	near(tensor.x, Vector3(7, -5, 0), 0.01, "the inertia, by the parallel axis theorem")
	near(tensor.z, Vector3(0, 0, 12), 0.01, "the inertia about z")
	body.angular_velocity = Vector3(0, 0, PI)
	await steps(60)
	near(body.position, Vector3(2, 2, 0), 0.01, "the origin after half a turn")
	near(state_of(body).center_of_mass, Vector3(-1, -1, 0), 0.01, "the centre, from the origin")


func test_a_given_inertia_turns_with_the_body() -> void:
	no_gravity()
	var body := rigid(box(), Vector3.ZERO, 6.0, Basis(Vector3.BACK, PI / 2))
	body.inertia = Vector3(2, 4, 0)
	body.apply_torque_impulse(Vector3(4, 4, 4))
	near(state_of(body).angular_velocity, Vector3(1, 2, 4), 1e-3, "the spin")
	var state := state_of(body)
	var axes := state.principal_inertia_axes
	near((axes * axes.transposed()).x, Vector3.RIGHT, 1e-4, "the principal axes times their inverse")
	var inverse := state.inverse_inertia
	near(inverse.x + inverse.y + inverse.z, 0.5 + 0.25 + 1, 1e-4, "the sum of the inverse moments")


func test_locked_axes_hold() -> void:
	var body := rigid(box())
	body.axis_lock_linear_y = true
	body.axis_lock_angular_x = true
	var upright := rigid(box(), Vector3(0, 0, 9))
	upright.lock_rotation = true
	for pushed: RigidBody3D in [body, upright]:
		pushed.apply_central_impulse(Vector3(1, 1, 0))
		pushed.apply_torque_impulse(Vector3(1, 1, 0) / 6)
	await steps(30)
	near(body.position, Vector3(0.5, 0, 0), 1e-3, "the position")
	near(body.angular_velocity, Vector3(0, 1, 0), 1e-3, "the spin")
	near(upright.rotation, Vector3.ZERO, 1e-6, "the rotation of one that cannot turn")


func test_a_teleport_keeps_the_velocity() -> void:
	no_gravity()
	var body := rigid(box())
	body.linear_velocity = Vector3(6, 0, 0)
	await steps(2)
	var turn := Basis(Vector3(1, 2, 3).normalized(), 3.0)
	body.global_transform = Transform3D(turn, Vector3(0, 50, 0))
	await steps(10)
	near(body.position, Vector3(1, 50, 0), 1e-3, "the position")
	near(body.basis.x, turn.x, 1e-4, "the x axis")
	near(body.basis.y, turn.y, 1e-4, "the y axis")


func test_a_frozen_body_stays_and_then_falls() -> void:
	var body := rigid(box())
	body.freeze = true
	await steps(30)
	equal(body.position, Vector3.ZERO, "the frozen position")
	body.freeze = false
	await steps(30)
	near(body.linear_velocity.y, -GRAVITY / 2, 1e-3, "the speed after it is let go")


func test_a_body_keeps_its_velocity_outside_the_tree() -> void:
	var body := rigid(box())
	await steps(30)
	remove_child(body)
	await steps(30)
	add_child(body)
	await steps(30)
	near(body.linear_velocity.y, -GRAVITY, 1e-3, "the speed after a second in the tree")


func test_an_inactive_space_stands_still() -> void:
	var body := rigid(box())
	PhysicsServer3D.space_set_active(space(), false)
	await steps(10)
	equal(body.position, Vector3.ZERO, "the position")
	PhysicsServer3D.space_set_active(space(), true)
	await steps(6)
	near(body.linear_velocity.y, -GRAVITY / 10, 1e-3, "the speed afterwards")
