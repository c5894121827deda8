extends Node3D
## The scenes that are timed. No body may sleep, so that each server moves them all in every frame.

var bodies: Array[PhysicsBody3D] = []

var _walkers: Array[CharacterBody3D] = []
var _random := RandomNumberGenerator.new()


func _init() -> void:
	_random.seed = 1


func _physics_process(delta: float) -> void:
	for walker in _walkers:
		var heading := -walker.position.slide(Vector3.UP).normalized().rotated(Vector3.UP, 1.4)
		walker.velocity = heading * 3 + Vector3(0, walker.velocity.y - 9.8 * delta, 0)
		walker.move_and_slide()


## Twenty pyramids of 120 boxes.
func pyramids() -> void:
	_add(StaticBody3D.new(), _box(Vector3(200, 2, 200)), Vector3.DOWN)
	var shape := _box(Vector3.ONE)
	for pyramid in 20:
		for row in 15:
			for column in 15 - row:
				_rigid(shape, Vector3(column * 1.05 + row * 0.525, 0.5 + row, 3 * pyramid))


## 3,000 boxes, balls, capsules, cylinders and rocks fall into a valley.
func heap() -> void:
	_valley(0.01)
	var rock := ConvexPolygonShape3D.new()
	var points := PackedVector3Array()
	for _point in 16:
		points.append(Vector3(_random.randfn(), _random.randfn(), _random.randfn()).normalized() * 0.6)
	rock.points = points
	var can := CylinderShape3D.new()
	can.height = 0.8
	var shapes: Array[Shape3D] = [_box(Vector3.ONE * 0.8), SphereShape3D.new(), _capsule(0.3, 1.2), can, rock]
	for layer in 10:
		for row in 15:
			for column in 20:
				var at := Vector3(column - 9.5, layer + 4, row - 7) * 1.5
				_rigid(shapes[_random.randi() % shapes.size()], at + Vector3(_random.randf() * 0.1, 0, 0))


## 200 figures of eleven parts and ten joints fall on each other, two deep.
func ragdolls() -> void:
	_add(StaticBody3D.new(), _box(Vector3(200, 2, 200)), Vector3.DOWN)
	for layer in 2:
		for row in 10:
			for column in 10:
				_ragdoll(Vector3(column * 2.5 + 0.2 * layer, 0.5 + 2.5 * layer, row * 2.5 + 0.1 * layer))


## 400 characters circle on hills.
func crowd() -> void:
	_valley(0.0)
	var shape := _capsule(0.4, 1.8)
	for row in 20:
		for column in 20:
			_walkers.append(_add(CharacterBody3D.new(), shape, Vector3(column - 9.5, 1, row - 9.5) * 2.5))
	bodies.assign(_walkers)


func _valley(steepness: float) -> void:
	var shape := HeightMapShape3D.new()
	shape.map_width = 96
	shape.map_depth = 96
	var heights := PackedFloat32Array()
	for z in range(-48, 48):
		for x in range(-48, 48):
			heights.append(steepness * (x * x + z * z) + 0.5 * sin(0.4 * x) * cos(0.3 * z))
	shape.map_data = heights
	_add(StaticBody3D.new(), shape, Vector3.ZERO)


func _ragdoll(at: Vector3) -> void:
	var limb := _capsule(0.07, 0.4)
	var hips := _rigid(_box(Vector3(0.34, 0.24, 0.2)), at + Vector3(0, 1.0, 0), 12)
	var chest := _rigid(_box(Vector3(0.36, 0.36, 0.2)), at + Vector3(0, 1.32, 0), 20)
	_join(ConeTwistJoint3D.new(), hips, chest, 0.19)
	_join(ConeTwistJoint3D.new(), chest, _rigid(_capsule(0.1, 0.24), at + Vector3(0, 1.64, 0), 5), 0.13)
	for side: float in [-1, 1]:
		for start: Vector3 in [Vector3(0.1 * side, 0.66, 0), Vector3(0.27 * side, 1.28, 0)]:
			var upper := _rigid(limb, at + start, 5)
			var lower := _rigid(limb, at + start + Vector3(0, -0.42, 0), 3)
			_join(ConeTwistJoint3D.new(), hips if start.y < 1 else chest, upper, -0.21)
			var hinge := HingeJoint3D.new()
			hinge.set_flag(HingeJoint3D.FLAG_USE_LIMIT, true)
			_join(hinge, upper, lower, -0.21)
	chest.linear_velocity = Vector3(_random.randfn(), 0, _random.randfn())


## The joint lies `below` metres under the centre of the second body, with its x upright.
func _join(joint: Joint3D, first: RigidBody3D, second: RigidBody3D, below: float) -> void:
	joint.transform = Transform3D(Basis(Vector3.BACK, PI / 2), second.position + Vector3.DOWN * below)
	joint.node_a = first.get_path()
	joint.node_b = second.get_path()
	if joint is ConeTwistJoint3D:
		joint.twist_span = 0.5
	add_child(joint)


func _box(size: Vector3) -> Shape3D:
	var shape := BoxShape3D.new()
	shape.size = size
	return shape


func _capsule(radius: float, height: float) -> Shape3D:
	var shape := CapsuleShape3D.new()
	shape.radius = radius
	shape.height = height
	return shape


func _rigid(shape: Shape3D, at: Vector3, mass := 1.0) -> RigidBody3D:
	var body := RigidBody3D.new()
	body.mass = mass
	body.can_sleep = false
	bodies.append(body)
	return _add(body, shape, at)


func _add(body: PhysicsBody3D, shape: Shape3D, at: Vector3) -> PhysicsBody3D:
	var node := CollisionShape3D.new()
	node.shape = shape
	body.add_child(node)
	body.position = at
	add_child(body)
	return body
