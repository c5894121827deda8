extends "res://case.gd"
## Valid calls in any order print nothing, and leave the world as the server says it is.

const ONLY_ON_DOLMEN := true

var _random := RandomNumberGenerator.new()
var _shapes: Array[RID] = []
var _bodies: Array[RID] = []
var _areas: Array[RID] = []
var _joints: Array[RID] = []
var _snapshots: Array[DolmenSnapshot] = []
## How many more entries than exits each area has reported for each pair of shapes.
var _inside: Dictionary[Array, int] = {}


func _any(items: Array) -> Variant:
	return items[_random.randi() % items.size()]


func _vector(size: float) -> Vector3:
	return Vector3(_random.randfn(), _random.randfn(), _random.randfn()) * size


func _transform(size: float) -> Transform3D:
	return Transform3D(Basis.from_euler(_vector(1)), _vector(size))


func _new_shape() -> RID:
	var is_ball := _random.randf() < 0.5
	var shape := PhysicsServer3D.sphere_shape_create() if is_ball else PhysicsServer3D.box_shape_create()
	var data: Variant = Vector3(0.3, 0.5, 0.7)
	if is_ball:
		data = 0.5
	PhysicsServer3D.shape_set_data(shape, data)
	return shape


func _new_body() -> RID:
	var body := PhysicsServer3D.body_create()
	PhysicsServer3D.body_add_shape(body, _any(_shapes))
	PhysicsServer3D.body_set_state(body, PhysicsServer3D.BODY_STATE_TRANSFORM, _transform(2))
	PhysicsServer3D.body_set_space(body, space())
	return body


func _new_area() -> RID:
	var zone := PhysicsServer3D.area_create()
	var count := func(status: int, other: RID, _id: int, theirs: int, own: int) -> void:
		var key := [zone, other, theirs, own]
		_inside[key] = _inside.get(key, 0) + (1 if status == PhysicsServer3D.AREA_BODY_ADDED else -1)
		check(_inside[key] in [0, 1], "entries and exits take turns")
	PhysicsServer3D.area_set_monitor_callback(zone, count)
	PhysicsServer3D.area_add_shape(zone, _any(_shapes), Transform3D().scaled(Vector3.ONE * 4))
	PhysicsServer3D.area_set_space(zone, space())
	return zone


func _replace(rids: Array[RID], make: Callable) -> void:
	var index := _random.randi() % rids.size()
	PhysicsServer3D.free_rid(rids[index])
	rids[index] = make.call()


func _edit_body(body: RID, other: RID) -> void:
	var shapes := PhysicsServer3D.body_get_shape_count(body)
	match _random.randi() % 14:
		0:
			PhysicsServer3D.body_set_mode(body, _any([0, 1, 2, 2, 2, 3]))
		1:
			PhysicsServer3D.body_set_space(body, _any([RID(), space(), space(), space()]))
		2:
			PhysicsServer3D.body_add_shape(body, _any(_shapes), _transform(0.3))
		3 when shapes > 0:
			PhysicsServer3D.body_remove_shape(body, _random.randi() % shapes)
		4 when shapes > 0:
			PhysicsServer3D.body_set_shape_disabled(body, _random.randi() % shapes, _any([true, false]))
		5:
			var scaled := _transform(2).scaled_local(Vector3.ONE * _any([1, 1, 1.5]))
			PhysicsServer3D.body_set_state(body, PhysicsServer3D.BODY_STATE_TRANSFORM, scaled)
		6:
			PhysicsServer3D.body_set_state(body, PhysicsServer3D.BODY_STATE_LINEAR_VELOCITY, _vector(1))
		7:
			PhysicsServer3D.body_set_collision_layer(body, _random.randi() % 4)
		8:
			PhysicsServer3D.body_set_collision_mask(body, _random.randi() % 4)
		9:
			PhysicsServer3D.body_add_collision_exception(body, other)
		10:
			PhysicsServer3D.body_remove_collision_exception(body, other)
		11:
			PhysicsServer3D.body_set_param(body, _any([0, 1, 2, 5, 8]), _random.randf_range(0.1, 1))
		12:
			PhysicsServer3D.body_set_max_contacts_reported(body, _random.randi() % 3)
		13:
			PhysicsServer3D.body_set_constant_force(body, _vector(1))


func _edit_anything() -> void:
	var body: RID = _any(_bodies)
	var other: RID = _any(_bodies)
	match _random.randi() % 30:
		0:
			_replace(_bodies, _new_body)
		1:
			_replace(_areas, _new_area)
		2 when _random.randf() < 0.2:
			_replace(_shapes, _new_shape)
		3:
			_replace(_joints, PhysicsServer3D.joint_create)
		4 when body != other:
			PhysicsServer3D.joint_make_hinge(_any(_joints), body, _transform(1), other, _transform(1))
		5:
			PhysicsServer3D.joint_make_pin(_any(_joints), body, _vector(1), RID(), _vector(1))
		6:
			PhysicsServer3D.area_set_transform(_any(_areas), _transform(2))
		7:
			PhysicsServer3D.area_set_param(_any(_areas), _any([0, 5, 9]), _random.randi() % 5)
		8:
			_snapshots.append(Dolmen.space_save(space()))
		9 when not _snapshots.is_empty():
			Dolmen.space_restore(_any(_snapshots))
		_:
			_edit_body(body, other)


## Each ball or box has its centre at the origin of its transform, where a query must find it unless it is disabled.
func _check_shapes_are_in_place() -> void:
	var query := PhysicsPointQueryParameters3D.new()
	for body in _bodies:
		if PhysicsServer3D.body_get_space(body) != space() or PhysicsServer3D.body_get_collision_layer(body) == 0:
			continue
		var at: Transform3D = PhysicsServer3D.body_get_state(body, PhysicsServer3D.BODY_STATE_TRANSFORM)
		for index in PhysicsServer3D.body_get_shape_count(body):
			PhysicsServer3D.body_set_shape_disabled(body, index, false)
			query.position = (at * PhysicsServer3D.body_get_shape_transform(body, index)).origin
			var is_it := func(hit: Dictionary) -> bool: return hit.rid == body and hit.shape == index
			check(queries().intersect_point(query, 999).any(is_it), "a shape is where its body is")


func test_thousands_of_edits_steps_and_restores() -> void:
	no_gravity()
	_random.seed = 1
	for _count in 4:
		_shapes.append(_new_shape())
	for _count in 4:
		_areas.append(_new_area())
		_joints.append(PhysicsServer3D.joint_create())
		_bodies.append_array([_new_body(), _new_body(), _new_body()])
	for step in 2000:
		for _edit in 5:
			_edit_anything()
		if step % 10 == 0:
			_check_shapes_are_in_place()
		await steps(1)
	for rid: RID in _bodies + _joints:
		PhysicsServer3D.free_rid(rid)
	await steps(2)
	for key in _inside:
		check(_inside[key] == 0 or key[0] not in _areas, "all that entered an area has left")
	for rid: RID in _areas + _shapes:
		PhysicsServer3D.free_rid(rid)
