extends "res://case.gd"
## Heavy loads on light parts, under which Godot's own servers give.

const ONLY_ON_DOLMEN := true


func test_a_light_chain_holds_a_tonne() -> void:
	var above: RigidBody3D = null
	var joints: Array[Joint3D] = []
	for index in 20:
		var link := rigid(sphere(0.1), Vector3(0, -0.25 - 0.5 * index, 0), 1.0)
		joints.append(join(PinJoint3D.new(), above, link, Vector3(0, -0.5 * index, 0)))
		above = link
	var weight := rigid(box(), Vector3(0, -10.5, 0), 1000.0)
	join(PinJoint3D.new(), above, weight, Vector3(0, -10, 0))
	await steps(120)
	near(weight.position.y, -10.5, 0.01, "the height of the load")
	near(Dolmen.joint_get_force(joints[0].get_rid()), Vector3.UP * 1020 * GRAVITY, 100, "the pull")


func test_a_light_box_bears_a_heavy_one() -> void:
	ground()
	var light := rigid(box(), Vector3(0, 0.5, 0), 1.0)
	var heavy := rigid(box(), Vector3(0, 1.5, 0), 10000.0)
	await steps(180)
	near(light.position, Vector3(0, 0.5, 0), 0.005, "where the light one is")
	near(heavy.position, Vector3(0, 1.5, 0), 0.01, "where the heavy one is")


func test_a_welded_beam_stays_straight() -> void:
	var last: RigidBody3D = null
	var root: Joint3D = null
	for index in 10:
		var part := rigid(box(), Vector3(index + 0.5, 0, 0), 10.0)
		var weld := join(Generic6DOFJoint3D.new(), last, part, Vector3(index, 0, 0))
		root = root if root else weld
		last = part
	await steps(120)
	near(last.position.y, 0.0, 0.01, "the height of its tip")
	near(Dolmen.joint_get_torque(root.get_rid()).z, 100 * GRAVITY * 5, 50, "the moment at its root")
