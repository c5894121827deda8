extends "res://case.gd"
## VehicleBody3D, which Godot drives with rays and impulses. It faces +z.

const MASS := 1000.0
const WHEELBASE := 3.0
const STIFFNESS := 50.0


func _car() -> VehicleBody3D:
	var car := VehicleBody3D.new()
	car.mass = MASS
	for corner in tile(Vector3.ZERO, 1):
		var wheel := VehicleWheel3D.new()
		wheel.position = corner * Vector3(0.9, 0, WHEELBASE / 2)
		wheel.use_as_steering = corner.z > 0
		wheel.use_as_traction = corner.z < 0
		wheel.wheel_radius = 0.4
		wheel.wheel_rest_length = 0.3
		wheel.suspension_stiffness = STIFFNESS
		wheel.suspension_max_force = 1e5
		car.add_child(wheel)
	return place(car, box(Vector3(1.8, 0.4, 4)), Vector3(0, 0.7, 0))


func test_it_rests_on_its_springs() -> void:
	ground()
	var car := _car()
	await steps(180)
	# A stiffness is for each kilogram of the car. A wheel's ray starts a radius above its mount,
	# and Godot takes the share of that ray as a share of the 0.7 m below the mount.
	near(car.position.y, 0.7 - GRAVITY / (4 * STIFFNESS) * 1.1 / 0.7, 0.005, "its height")
	check(car.get_child(0).is_in_contact(), "a wheel is on the ground")


func test_it_speeds_up_by_its_force_and_brakes() -> void:
	fixed(mesh([tile(Vector3.ZERO, 100)]))
	var car := _car()
	await steps(60)
	car.engine_force = 1000
	await steps(120)
	near(car.linear_velocity, Vector3(0, 0, 2 * 2 * 1000 / MASS), 0.1, "its velocity after 2 s")
	car.engine_force = 0
	car.brake = 30
	var start := car.position
	await steps(180)
	var slowing := 4 * 30 / STEP / MASS
	near(car.position.z - start.z, 4 * 4 / (2 * slowing), 0.1, "how far it goes on its brakes")


func test_it_turns_as_its_wheels_point() -> void:
	ground()
	var car := _car()
	await steps(60)
	car.linear_velocity = Vector3(0, 0, 3)
	car.steering = 0.2
	await steps(120)
	var curvature := car.angular_velocity.y / car.linear_velocity.length()
	near(curvature, tan(0.2) / WHEELBASE, 0.005, "the curvature of its path")
