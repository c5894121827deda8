extends "res://case.gd"
## Animatable bodies, and static ones with a constant velocity.


func test_a_platform_carries_a_box() -> void:
	var platform: AnimatableBody3D = place(AnimatableBody3D.new(), box(Vector3(6, 1, 6)), Vector3.ZERO)
	var body := rigid(box(), Vector3(0, 1, 0))
	await steps(10)
	var velocity := Vector3(1, 0.5, 0)
	for step in 60:
		platform.position = velocity * STEP * (step + 1)
		await steps(1)
	near(platform.position, velocity, 1e-4, "where the platform is")
	near(state_of(platform).linear_velocity, velocity, 1e-3, "its velocity")
	near(body.linear_velocity, velocity, 0.01, "the velocity of the box")
	await steps(60)
	equal(state_of(platform).linear_velocity, Vector3.ZERO, "the platform's velocity at rest")
	near(body.linear_velocity, Vector3.ZERO, 0.01, "that of the box")


func test_a_paddle_wakes_and_pushes_a_box() -> void:
	ground()
	var paddle: AnimatableBody3D = place(AnimatableBody3D.new(), box(), Vector3(-2, 0.6, 0))
	var body := rigid(box(), Vector3(0, 0.5, 0), 1000.0)
	body.physics_material_override = surface(0.3)
	await steps(60)
	check(body.sleeping, "the box sleeps")
	for step in 120:
		paddle.position = Vector3(-2 + 1.5 * STEP * (step + 1), 0.6, 0)
		await steps(1)
	near(body.position.x, 2.0, 0.03, "where the box is, ahead of the paddle")


func test_a_turning_platform_has_the_velocity_of_each_point() -> void:
	var platform: AnimatableBody3D = place(AnimatableBody3D.new(), box(), Vector3(7, 0, 0))
	await steps(2)
	for step in 10:
		platform.rotation.y = 2 * STEP * (step + 1)
		await steps(1)
	var velocity := state_of(platform).get_velocity_at_local_position(Vector3(3, 0, 0))
	near(velocity, Vector3(0, 0, -6), 0.01, "the velocity 3 m from its axis")


func test_a_door_turns_about_its_origin() -> void:
	var door: AnimatableBody3D = place(AnimatableBody3D.new(), box(), Vector3.ZERO)
	door.get_child(0).position.x = 2
	await steps(2)
	for step in 10:
		door.rotation.y = 2 * STEP * (step + 1)
		await steps(1)
	var state := state_of(door)
	near(state.get_velocity_at_local_position(Vector3.ZERO), Vector3.ZERO, 0.1, "the velocity at its hinge")
	near(state.get_velocity_at_local_position(door.basis.x * 2), -door.basis.z * 4, 0.1, "that of its leaf")


func test_a_conveyor_carries_a_box_and_stays_put() -> void:
	var belt := ground()
	var body := rigid(box(), Vector3(0, 0.5, 0))
	body.physics_material_override = surface(0.5)
	belt.constant_linear_velocity = Vector3(3, 0, 0)
	await steps(18)
	near(body.linear_velocity.x, 0.5 * GRAVITY * 0.3, 0.1, "the speed while it slips")
	await steps(100)
	near(body.linear_velocity, Vector3(3, 0, 0), 0.01, "the velocity once it grips")
	near(ray(Vector3(60, -1, 0), Vector3(0, -1, 0)).position.x, 50.0, 1e-3, "the end of the belt")
	belt.constant_linear_velocity = Vector3.ZERO
	await steps(60)
	near(body.linear_velocity, Vector3.ZERO, 0.01, "the velocity once it stops")


func test_a_turntable_turns_a_box() -> void:
	ground().constant_angular_velocity = Vector3(0, 1, 0)
	var body := rigid(box(), Vector3(2, 0.5, 0))
	await steps(90)
	near(body.angular_velocity, Vector3(0, 1, 0), 0.02, "its spin")
	near(body.linear_velocity, Vector3.UP.cross(body.position), 0.05, "its velocity")
	near(body.position.slide(Vector3.UP).length(), 2.0, 0.1, "its distance from the axis")


func test_a_frozen_kinematic_body_pushes() -> void:
	no_gravity()
	var hand := rigid(box(), Vector3(-2, 0, 0))
	hand.freeze_mode = RigidBody3D.FREEZE_MODE_KINEMATIC
	hand.freeze = true
	var body := rigid(box(), Vector3.ZERO, 100.0)
	await steps(2)
	for step in 60:
		hand.position.x = -2 + 2 * STEP * (step + 1)
		await steps(1)
	near(body.linear_velocity, Vector3(2, 0, 0), 0.05, "the velocity of the box")


func test_a_respawn_strikes_nothing_on_the_way() -> void:
	no_gravity()
	var player: CharacterBody3D = place(CharacterBody3D.new(), box(), Vector3(-30, 0, 0))
	var bystander := rigid(box())
	await steps(2)
	player.position = Vector3(30, 0, 0)
	await steps(1)
	equal(ray(Vector3(30, 5, 0), Vector3(30, 0, 0)).get("collider"), player, "what is there")
	await steps(10)
	equal(bystander.position, Vector3.ZERO, "the position of a box on the way")
