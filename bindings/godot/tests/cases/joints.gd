extends "res://case.gd"
## The five joints. Godot measures their angles clockwise. A hinge turns about its z.


func _generic(body: RigidBody3D, properties: Dictionary[String, Variant]) -> Generic6DOFJoint3D:
	var joint := Generic6DOFJoint3D.new()
	for property in properties:
		joint.set(property, properties[property])
	return join(joint, fixed(box(), Vector3(0, 20, 0)), body, body.position)


func test_a_pin_swings_with_the_period_of_a_pendulum() -> void:
	var pivot := Vector3(1, 5, 2)
	var bob := rigid(sphere(0.1), pivot + Vector3(2 * sin(0.1), -2 * cos(0.1), 0))
	bob.can_sleep = false
	join(PinJoint3D.new(), null, bob, pivot)
	await steps(roundi(PI * sqrt(2 / GRAVITY) / STEP))
	near(bob.position.x - pivot.x, -2 * sin(0.1), 0.004, "the swing after half a period")
	await steps(roundi(PI * sqrt(2 / GRAVITY) / STEP / 2))
	near(bob.position, pivot + Vector3(0, -2, 0), 0.01, "where it is a quarter later")


func test_a_pin_passes_momentum_on() -> void:
	no_gravity()
	var first := rigid(sphere(), Vector3.ZERO, 1.0)
	var second := rigid(sphere(), Vector3(2, 0, 0), 3.0)
	join(PinJoint3D.new(), first, second, Vector3(1, 0, 0))
	first.linear_velocity = Vector3(-4, 0, 0)
	await steps(30)
	near(second.linear_velocity, Vector3(-1, 0, 0), 0.01, "the shared velocity")


func test_a_hinge_stops_at_each_limit() -> void:
	no_gravity()
	var door := rigid(box(), Vector3(1, 0, 0))
	var hinge := HingeJoint3D.new()
	hinge.set_flag(HingeJoint3D.FLAG_USE_LIMIT, true)
	hinge.set_param(HingeJoint3D.PARAM_LIMIT_LOWER, -0.3)
	hinge.set_param(HingeJoint3D.PARAM_LIMIT_UPPER, 0.8)
	join(hinge, fixed(box(), Vector3(-5, 0, 0)), door, Vector3.ZERO)
	door.constant_torque = Vector3(2, 2, 2)
	await steps(120)
	near(door.rotation, Vector3(0, 0, 0.3), 0.02, "its rotation at the lower limit")
	door.constant_torque = Vector3(0, 0, -2)
	await steps(120)
	near(door.position, Vector3(cos(0.8), -sin(0.8), 0), 0.02, "its position at the upper one")


func test_a_hinge_motor_has_a_speed_and_a_strength() -> void:
	var wheel := rigid(sphere(1.0), Vector3.ZERO, 5.0)
	var hinge := HingeJoint3D.new()
	hinge.set_flag(HingeJoint3D.FLAG_ENABLE_MOTOR, true)
	hinge.set_param(HingeJoint3D.PARAM_MOTOR_TARGET_VELOCITY, 5.0)
	hinge.set_param(HingeJoint3D.PARAM_MOTOR_MAX_IMPULSE, 0.1)
	join(hinge, null, wheel, Vector3.ZERO)
	await steps(30)
	near(wheel.angular_velocity, Vector3(0, 0, -30 * 0.1 / 2), 0.02, "the spin after 30 impulses")
	await steps(120)
	near(wheel.angular_velocity, Vector3(0, 0, -5), 0.01, "the spin at its target")


func test_a_limit_does_not_unwind_a_hinge_that_has_turned() -> void:
	var wheel := rigid(sphere(1.0))
	var hinge: HingeJoint3D = join(HingeJoint3D.new(), null, wheel, Vector3.ZERO)
	wheel.angular_velocity = Vector3(0, 0, TAU)
	await steps(120)
	wheel.angular_velocity = Vector3.ZERO
	hinge.set_flag(HingeJoint3D.FLAG_USE_LIMIT, true)
	await steps(20)
	near(wheel.rotation.z, 0.0, 0.05, "its angle after two whole turns")


func test_a_slider_runs_along_its_x_to_its_limit() -> void:
	var tilt := Basis(Vector3.BACK, -PI / 6)
	var body := rigid(box())
	var slider := SliderJoint3D.new()
	slider.basis = tilt
	slider.set_param(SliderJoint3D.PARAM_LINEAR_LIMIT_UPPER, 2.0)
	join(slider, fixed(box(), Vector3(0, 9, 0)), body, Vector3.ZERO)
	body.apply_torque_impulse(Vector3.ONE)
	await steps(30)
	near(body.linear_velocity, tilt.x * GRAVITY / 4, 0.02, "its velocity down the slope")
	await steps(90)
	near(body.position, tilt.x * 2, 0.01, "where it stops")
	near(body.rotation, Vector3.ZERO, 0.01, "its rotation")


func test_a_cone_twist_holds_its_swing_and_its_twist() -> void:
	no_gravity()
	var swung := rigid(sphere(), Vector3(1, 0, 0))
	var twisted := rigid(sphere(), Vector3(1, 0, 5))
	for body: RigidBody3D in [swung, twisted]:
		var joint := ConeTwistJoint3D.new()
		joint.swing_span = 0.5
		joint.twist_span = 0.3
		join(joint, null, body, body.position + Vector3.LEFT)
	swung.constant_force = Vector3(0, -3, 0)
	twisted.constant_torque = Vector3(0.2, 0, 0)
	await steps(120)
	near(swung.position, Vector3(cos(0.5), -sin(0.5), 0), 0.02, "where the swing ends")
	near(twisted.rotation, Vector3(0.3, 0, 0), 0.02, "where the twist ends")


func test_a_generic_joint_starts_as_a_weld() -> void:
	var body := rigid(box())
	_generic(body, {})
	body.apply_impulse(Vector3(1, 2, 3), Vector3(1, 0, 0))
	await steps(60)
	near(body.position, Vector3.ZERO, 0.002, "its position")
	near(body.rotation, Vector3.ZERO, 0.005, "its rotation")


func test_a_generic_joint_has_limits_on_each_axis() -> void:
	no_gravity()
	for axis in 3:
		var letter := "xyz"[axis]
		var body := rigid(sphere(), Vector3(0, 0, 5 * axis))
		var start := body.position
		_generic(
			body,
			{
				"linear_limit_%s/lower_distance" % letter: -0.2,
				"linear_limit_%s/upper_distance" % letter: 0.7,
				"angular_limit_%s/lower_angle" % letter: -0.4,
				"angular_limit_%s/upper_angle" % letter: 0.9,
			}
		)
		body.constant_force = Vector3.ONE * 2
		body.constant_torque = Vector3.ONE * 0.2
		await steps(120)
		near(body.position - start, Basis()[axis] * 0.7, 0.01, "its shift along " + letter)
		near(body.rotation, Basis()[axis] * 0.4, 0.02, "its turn about " + letter)


func test_a_generic_joint_has_motors() -> void:
	var body := rigid(sphere(1.0), Vector3.ZERO, 5.0)
	_generic(
		body,
		{
			"linear_limit_x/enabled": false,
			"linear_motor_x/enabled": true,
			"linear_motor_x/target_velocity": 3.0,
			"linear_motor_x/force_limit": 10.0,
			"angular_limit_y/enabled": false,
			"angular_motor_y/enabled": true,
			"angular_motor_y/target_velocity": 0.5,
		}
	)
	await steps(60)
	near(body.linear_velocity, Vector3(2, 0, 0), 0.02, "the velocity that 10 N gives in 1 s")
	await steps(60)
	near(body.linear_velocity, Vector3(3, 0, 0), 0.02, "the velocity at its target")
	near(body.angular_velocity, Vector3(0, -0.5, 0), 0.01, "the spin")


func test_a_generic_joint_has_springs() -> void:
	var body := rigid(sphere(1.0), Vector3.ZERO, 5.0)
	body.can_sleep = false
	_generic(
		body,
		{
			"linear_limit_y/enabled": false,
			"linear_spring_y/enabled": true,
			"linear_spring_y/stiffness": 200.0,
			"linear_spring_y/damping": 50.0,
			"linear_spring_y/equilibrium_point": 1.0,
			"angular_limit_x/enabled": false,
			"angular_spring_x/enabled": true,
			"angular_spring_x/stiffness": 100.0,
			"angular_spring_x/damping": 25.0,
			"angular_spring_x/equilibrium_point": 0.5,
		}
	)
	await steps(180)
	near(body.position.y, 1 - 5 * GRAVITY / 200, 0.005, "its height, by Hooke's law")
	near(body.rotation.x, -0.5, 0.01, "its angle of rest")


func test_joined_bodies_collide_only_if_asked() -> void:
	var post := fixed(box())
	var body := rigid(box(), Vector3(0, 1, 0))
	var slider := SliderJoint3D.new()
	slider.rotation.z = PI / 2
	join(slider, post, body, body.position)
	await steps(60)
	near(body.position.y, 0.0, 0.01, "its height, inside the post")
	body.position.y = 1
	await steps(1)
	slider.exclude_nodes_from_collision = false
	await steps(60)
	near(body.position.y, 1.0, 0.021, "its height, on the post")


func test_a_joint_ends_with_its_node_or_with_a_body() -> void:
	var first := rigid(box())
	var second := rigid(box(), Vector3(5, 0, 0))
	var anchor := fixed(box(), Vector3(5, 3, 0))
	var pin := join(PinJoint3D.new(), null, first, Vector3(0, 1, 0))
	join(PinJoint3D.new(), anchor, second, Vector3(5, 1, 0))
	await steps(60)
	near(first.position.y + second.position.y, 0.0, 0.005, "the sum of their heights")
	pin.free()
	anchor.free()
	await steps(30)
	near(first.linear_velocity.y, -GRAVITY / 2, 0.01, "the speed without the joint")
	near(second.linear_velocity.y, -GRAVITY / 2, 0.01, "the speed without the anchor")
