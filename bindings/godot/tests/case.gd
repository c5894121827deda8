extends Node3D
## What every test has: a world, things to put in it, and checks.
##
## A test runs inside physics frames. After `await steps(n)` the nodes show n more steps.

const Messages := preload("res://messages.gd")
const GRAVITY := 9.8
const STEP := 1.0 / 60.0

var messages: Messages
var faults := PackedStringArray()
var check_count := 0


func steps(count: int) -> void:
	for _step in count:
		await get_tree().physics_frame


func check(is_true: bool, what: String) -> void:
	check_count += 1
	if not is_true:
		faults.append("expected that " + what)


func equal(found: Variant, expected: Variant, what: String) -> void:
	check(found == expected, "%s is %s, and not %s" % [what, expected, found])


## For two numbers, or two vectors.
func near(found: Variant, expected: Variant, tolerance: float, what: String) -> void:
	var error: float = (found - expected).length() if found is Vector3 else absf(found - expected)
	check(error <= tolerance, "%s is %s to %s, and not %s" % [what, expected, tolerance, found])


## Takes what has been printed, which must be one message for each of the phrases, in order.
func printed(phrases: Array[String]) -> void:
	var taken := messages.take_all()
	var is_match := taken.size() == phrases.size()
	for index in taken.size() if is_match else 0:
		is_match = is_match and taken[index].contains(phrases[index])
	check(is_match, "the messages have %s, and not %s" % [phrases, taken])


func space() -> RID:
	return get_world_3d().space


func queries() -> PhysicsDirectSpaceState3D:
	return get_world_3d().direct_space_state


func state_of(body: PhysicsBody3D) -> PhysicsDirectBodyState3D:
	return PhysicsServer3D.body_get_direct_state(body.get_rid())


func no_gravity() -> void:
	PhysicsServer3D.area_set_param(space(), PhysicsServer3D.AREA_PARAM_GRAVITY, 0.0)


func box(size := Vector3.ONE) -> BoxShape3D:
	var shape := BoxShape3D.new()
	shape.size = size
	return shape


func sphere(radius := 0.5) -> SphereShape3D:
	var shape := SphereShape3D.new()
	shape.radius = radius
	return shape


## Each quad is four corners, clockwise from its front.
func mesh(quads: Array[PackedVector3Array]) -> ConcavePolygonShape3D:
	var faces := PackedVector3Array()
	for quad in quads:
		faces.append_array([quad[0], quad[1], quad[2], quad[0], quad[2], quad[3]])
	var shape := ConcavePolygonShape3D.new()
	shape.set_faces(faces)
	return shape


## A level quad that faces up.
func tile(centre: Vector3, half: float) -> PackedVector3Array:
	var corners := PackedVector3Array()
	for corner: Vector2 in [Vector2(-1, -1), Vector2(1, -1), Vector2(1, 1), Vector2(-1, 1)]:
		corners.append(centre + Vector3(corner.x, 0, corner.y) * half)
	return corners


func surface(friction: float, bounce := 0.0) -> PhysicsMaterial:
	var made := PhysicsMaterial.new()
	made.friction = friction
	made.bounce = bounce
	return made


func add_shape(object: CollisionObject3D, shape: Shape3D, at := Vector3.ZERO) -> CollisionShape3D:
	var node := CollisionShape3D.new()
	node.shape = shape
	node.position = at
	object.add_child(node)
	return node


func place(object: CollisionObject3D, shape: Shape3D, at: Vector3, turn := Basis()) -> Node3D:
	object.transform = Transform3D(turn, at)
	add_shape(object, shape)
	add_child(object)
	return object


func rigid(shape: Shape3D, at := Vector3.ZERO, mass := 1.0, turn := Basis()) -> RigidBody3D:
	var body := RigidBody3D.new()
	body.mass = mass
	return place(body, shape, at, turn)


func fixed(shape: Shape3D, at := Vector3.ZERO, turn := Basis()) -> StaticBody3D:
	return place(StaticBody3D.new(), shape, at, turn)


func area(shape: Shape3D, at := Vector3.ZERO) -> Area3D:
	return place(Area3D.new(), shape, at)


## Its top passes through the origin.
func ground(turn := Basis()) -> StaticBody3D:
	return fixed(box(Vector3(100, 2, 100)), turn * Vector3.DOWN, turn)


## With no first body, it holds the second to the world.
func join(joint: Joint3D, first: PhysicsBody3D, second: PhysicsBody3D, at: Vector3) -> Joint3D:
	joint.position = at
	if first:
		joint.node_a = first.get_path()
	joint.node_b = second.get_path()
	add_child(joint)
	return joint


func ray(from: Vector3, to: Vector3) -> Dictionary:
	return queries().intersect_ray(PhysicsRayQueryParameters3D.create(from, to))
