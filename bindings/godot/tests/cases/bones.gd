extends "res://case.gd"
## Physical bones, on an arm of three bones of 1 m that starts along x.

var _bones: Array[PhysicalBone3D] = []


func _arm(at: Vector3, joint_type: PhysicalBone3D.JointType) -> PhysicalBoneSimulator3D:
	var skeleton := Skeleton3D.new()
	skeleton.position = at
	var simulator := PhysicalBoneSimulator3D.new()
	skeleton.add_child(simulator)
	for index in 3:
		skeleton.add_bone("bone%d" % index)
		skeleton.set_bone_parent(index, index - 1)
		skeleton.set_bone_rest(index, Transform3D(Basis(), Vector3(mini(index, 1), 0, 0)))
	skeleton.reset_bone_poses()
	add_child(skeleton)
	for index in 3:
		var bone := PhysicalBone3D.new()
		bone.set("bone_name", "bone%d" % index)
		add_shape(bone, box(Vector3(0.6, 0.2, 0.2)))
		simulator.add_child(bone)
		bone.body_offset = Transform3D(Basis(), Vector3(0.5, 0, 0))
		bone.joint_offset = Transform3D(Basis(), Vector3(-0.5, 0, 0))
		bone.joint_type = joint_type
		bone.linear_damp = 2
		bone.angular_damp = 2
		_bones.append(bone)
	return simulator


func test_a_limp_arm_hangs_from_its_shoulder() -> void:
	var simulator := _arm(Vector3(0, 5, 0), PhysicalBone3D.JOINT_TYPE_PIN)
	await steps(5)
	near(_bones[2].global_position, Vector3(2.5, 5, 0), 1e-3, "where the hand starts")
	simulator.physical_bones_start_simulation([&"bone1"])
	await steps(480)
	near(_bones[0].global_position, Vector3(0.5, 5, 0), 1e-3, "where the shoulder stays")
	near(_bones[2].global_position, Vector3(1, 3.5, 0), 0.05, "where the hand hangs")


func test_a_cone_limits_how_far_a_hand_droops() -> void:
	var simulator := _arm(Vector3(0, 5, 0), PhysicalBone3D.JOINT_TYPE_CONE)
	for bone in _bones:
		bone.set("joint_constraints/swing_span", 20)
	await steps(5)
	simulator.physical_bones_start_simulation([&"bone2"])
	await steps(240)
	near(_bones[2].global_rotation.z, deg_to_rad(-20), 0.03, "the angle of the hand")


func test_a_ragdoll_falls_and_stays_whole() -> void:
	ground()
	var simulator := _arm(Vector3(0, 2, 0), PhysicalBone3D.JOINT_TYPE_HINGE)
	await steps(5)
	simulator.physical_bones_start_simulation()
	_bones[0].apply_central_impulse(Vector3(-1, 0, 0))
	await steps(240)
	for index in 3:
		near(_bones[index].global_position.y, 0.1, 0.03, "the height of a bone")
	var elbow := _bones[0].global_transform * Vector3(0.5, 0, 0)
	near(_bones[1].global_transform * Vector3(-0.5, 0, 0), elbow, 0.01, "the end of the forearm")
