extends Node3D
## A luffing crane of Godot's own bodies and joints. It lifts 5 tonnes on a chain of 2 kg links.

const HEIGHT := 10.0
const REACH := 9.0
const LINKS := 16
const LINK_LENGTH := 0.5
const LOAD_SIZE := Vector3(2, 2, 3)
const LOAD_MASS := 5000.0
const TRUCK_BED := Vector3(0, 1.2, -REACH)
const YELLOW := Color(0.95, 0.7, 0.1)

var cargo: RigidBody3D

var _slew: HingeJoint3D
var _luff: HingeJoint3D
## For each joint of the chain, the two bodies and where it is in each.
var _pins: Array[Array] = []


func _ready() -> void:
	var top := Vector3(0, HEIGHT, 0)
	_part(StaticBody3D.new(), Vector3(80, 1, 80), Vector3(0, -0.5, 0), Color(0.4, 0.45, 0.35))
	_part(StaticBody3D.new(), Vector3(5, TRUCK_BED.y, 4), TRUCK_BED * Vector3(1, 0.5, 1), Color.SLATE_GRAY)
	var mast := _part(StaticBody3D.new(), Vector3(1, HEIGHT - 2, 1), top / 2 + Vector3.DOWN, YELLOW)
	var cab := _rigid(Vector3(3, 2, 2), top + Vector3.DOWN, 4000, Color.DIM_GRAY)
	var jib := _rigid(Vector3(REACH, 0.5, 0.5), top + Vector3(REACH / 2, 0, 0), 1000, YELLOW)
	_slew = _motor(mast, cab, Basis(Vector3.RIGHT, PI / 2))
	_luff = _motor(cab, jib, Basis(Vector3.UP, PI))

	var above := jib
	for index in LINKS:
		var end := top + Vector3(REACH, -LINK_LENGTH * index, 0)
		var link := _rigid(Vector3(0.12, LINK_LENGTH, 0.12), end + Vector3.DOWN * LINK_LENGTH / 2, 2, Color.BLACK)
		_pin(above, link, end)
		above = link
	cargo = _rigid(LOAD_SIZE, Vector3(REACH, LOAD_SIZE.y / 2, 0), LOAD_MASS, Color.FIREBRICK)
	_pin(above, cargo, Vector3(REACH, LOAD_SIZE.y, 0))
	drive(0, 0)


## In rad/s: about the mast, and of the jib upward.
func drive(slew_speed: float, luff_speed: float) -> void:
	_slew.set_param(HingeJoint3D.PARAM_MOTOR_TARGET_VELOCITY, slew_speed)
	_luff.set_param(HingeJoint3D.PARAM_MOTOR_TARGET_VELOCITY, luff_speed)


## The sum of the gaps in the chain's joints, in metres.
func stretch() -> float:
	var sum := 0.0
	for pin in _pins:
		sum += (pin[0].transform * pin[1]).distance_to(pin[2].transform * pin[3])
	return sum


func _motor(first: PhysicsBody3D, second: PhysicsBody3D, axes: Basis) -> HingeJoint3D:
	var hinge := HingeJoint3D.new()
	hinge.basis = axes
	hinge.set_flag(HingeJoint3D.FLAG_ENABLE_MOTOR, true)
	hinge.set_param(HingeJoint3D.PARAM_MOTOR_MAX_IMPULSE, 30000)
	_join(hinge, first, second, Vector3(0, HEIGHT, 0))
	return hinge


func _pin(first: PhysicsBody3D, second: PhysicsBody3D, at: Vector3) -> void:
	_join(PinJoint3D.new(), first, second, at)
	_pins.append([first, at - first.position, second, at - second.position])


func _rigid(size: Vector3, at: Vector3, mass: float, color: Color) -> RigidBody3D:
	var body := RigidBody3D.new()
	body.mass = mass
	return _part(body, size, at, color)


func _part(body: PhysicsBody3D, size: Vector3, at: Vector3, color: Color) -> PhysicsBody3D:
	var shape := CollisionShape3D.new()
	shape.shape = BoxShape3D.new()
	shape.shape.size = size
	body.add_child(shape)
	body.add_child(_look(size, color))
	body.position = at
	add_child(body)
	return body


func _look(size: Vector3, color: Color) -> MeshInstance3D:
	var look := MeshInstance3D.new()
	look.mesh = BoxMesh.new()
	look.mesh.size = size
	look.material_override = StandardMaterial3D.new()
	look.material_override.albedo_color = color
	return look


func _join(joint: Joint3D, first: PhysicsBody3D, second: PhysicsBody3D, at: Vector3) -> void:
	joint.position = at
	joint.node_a = first.get_path()
	joint.node_b = second.get_path()
	add_child(joint)
