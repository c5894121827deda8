extends "res://case.gd"
## Friction, bounce, layers, exceptions and sleep.


## The friction that a box shows as it slides to a stop on the ground.
func _friction_between(own: PhysicsMaterial, other: PhysicsMaterial) -> float:
	var floor_body := ground()
	floor_body.physics_material_override = other
	var body := rigid(box(Vector3(2, 0.5, 2)), Vector3(0, 0.25, 0))
	body.physics_material_override = own
	await steps(10)
	body.linear_velocity = Vector3(10, 0, 0)
	await steps(30)
	var friction := (10 - body.linear_velocity.x) / (GRAVITY / 2)
	body.free()
	floor_body.free()
	return friction


## The share of its speed that a ball keeps when it meets the ground.
func _bounce_between(own: PhysicsMaterial, other: PhysicsMaterial) -> float:
	no_gravity()
	var floor_body := ground()
	floor_body.physics_material_override = other
	var body := rigid(sphere(), Vector3(0, 1, 0))
	body.physics_material_override = own
	body.linear_velocity = Vector3(0, -4, 0)
	await steps(20)
	var bounce := body.linear_velocity.y / 4
	body.free()
	floor_body.free()
	return bounce


func test_friction_is_the_lower_unless_one_is_rough() -> void:
	near(await _friction_between(surface(0.3), null), 0.3, 0.01, "0.3 on the default")
	near(await _friction_between(surface(0.8), surface(0.2)), 0.2, 0.01, "0.8 on 0.2")
	var rough := surface(0.8)
	rough.rough = true
	near(await _friction_between(rough, surface(0.2)), 0.8, 0.01, "a rough 0.8 on 0.2")


func test_bounces_add_unless_one_is_absorbent() -> void:
	near(await _bounce_between(null, null), 0.0, 0.01, "the default")
	near(await _bounce_between(surface(1, 0.5), null), 0.5, 0.01, "0.5 on the default")
	near(await _bounce_between(surface(1, 0.5), surface(1, 0.3)), 0.8, 0.01, "0.5 on 0.3")
	var absorbent := surface(1, 0.3)
	absorbent.absorbent = true
	near(await _bounce_between(surface(1, 0.5), absorbent), 0.2, 0.01, "0.5 on an absorbent 0.3")


func test_the_rules_hold_among_a_hundred_materials() -> void:
	for index in 100:
		fixed(box(), Vector3(index, -20, 0)).physics_material_override = surface(index / 101.0)
	near(await _friction_between(surface(0.7), surface(0.25)), 0.25, 0.01, "the friction")
	near(await _bounce_between(surface(1, 0.4), surface(1, 0.3)), 0.7, 0.01, "the bounce")


func test_a_box_holds_on_a_slope_only_within_its_friction() -> void:
	var tilt := Basis(Vector3.BACK, atan(0.5))
	ground(tilt)
	var holding := rigid(box(), tilt * Vector3(0, 0.5, 0), 1.0, tilt)
	holding.physics_material_override = surface(0.6)
	var sliding := rigid(box(), tilt * Vector3(0, 0.5, 5), 1.0, tilt)
	sliding.physics_material_override = surface(0.3)
	await steps(60)
	near(holding.position, tilt * Vector3(0, 0.5, 0), 0.02, "where the one that holds is")
	var gain := GRAVITY * cos(atan(0.5)) * (0.5 - 0.3)
	near(sliding.linear_velocity.length(), gain, 0.05, "the speed of the other")


func test_a_collision_keeps_momentum() -> void:
	no_gravity()
	var heavy := rigid(sphere(), Vector3(-2, 0, 0), 3.0)
	var light := rigid(sphere(), Vector3.ZERO, 1.0)
	heavy.physics_material_override = surface(0, 1)
	heavy.linear_velocity = Vector3(4, 0, 0)
	await steps(40)
	near(heavy.linear_velocity.x, 2.0, 0.02, "the speed of the heavy ball")
	near(light.linear_velocity.x, 6.0, 0.02, "the speed of the light ball")


func test_a_body_rests_only_on_what_its_mask_names() -> void:
	var floor_body := ground()
	floor_body.collision_layer = 1 << 31
	floor_body.collision_mask = 1
	var seeing := rigid(box(), Vector3(0, 0.5, 0))
	seeing.collision_mask = 1 << 31
	seeing.collision_layer = 0
	var blind := rigid(box(), Vector3(5, 0.5, 0))
	await steps(30)
	near(seeing.position.y, 0.5, 0.021, "the height of the one that sees the ground")
	near(blind.linear_velocity.y, -GRAVITY / 2, 0.01, "the speed of the one that does not")
	seeing.collision_mask = 0
	seeing.sleeping = false
	await steps(30)
	near(seeing.linear_velocity.y, -GRAVITY / 2, 0.2, "its speed once its mask is cleared")


func test_only_the_body_that_sees_the_other_gives_way() -> void:
	no_gravity()
	var blind := rigid(sphere(), Vector3(-2, 0, 0), 1.0)
	blind.collision_mask = 0
	var seeing := rigid(sphere(), Vector3.ZERO, 50.0)
	seeing.collision_layer = 2
	blind.linear_velocity = Vector3(3, 0, 0)
	await steps(60)
	near(blind.linear_velocity.x, 3.0, 1e-3, "the speed of the light, blind ball")
	near(seeing.linear_velocity.x, 3.0, 0.05, "the speed of the heavy one")


func test_an_exception_holds_until_it_is_removed() -> void:
	ground()
	var shelf := fixed(box(), Vector3(0, 2, 0))
	var body := rigid(box(), Vector3(0, 3, 0))
	shelf.add_collision_exception_with(body)
	add_shape(body, sphere(0.4))
	equal(shelf.get_collision_exceptions(), [body], "the list of exceptions")
	await steps(90)
	near(body.position.y, 0.5, 0.03, "its height, through the shelf")
	shelf.remove_collision_exception_with(body)
	body.position = Vector3(0, 3.1, 0)
	await steps(60)
	near(body.position.y, 3.0, 0.03, "its height, on the shelf")


func test_a_body_at_rest_sleeps_and_an_impulse_wakes_it() -> void:
	ground()
	var body := rigid(box(), Vector3(0, 0.5, 0))
	var sleepless := rigid(box(), Vector3(5, 0.5, 0))
	sleepless.can_sleep = false
	var changes: Array[bool] = []
	body.sleeping_state_changed.connect(func() -> void: changes.append(body.sleeping))
	await steps(90)
	check(not sleepless.sleeping, "one that cannot sleep is awake")
	body.apply_central_impulse(Vector3(0, 2, 0))
	await steps(2)
	equal(changes, [true, false], "the list of changes")


func test_a_script_puts_a_body_to_sleep() -> void:
	var body := rigid(box())
	await steps(2)
	var start := body.position
	body.sleeping = true
	await steps(30)
	equal(body.position, start, "the position while it sleeps")
	body.sleeping = false
	await steps(6)
	near(body.linear_velocity.y, -GRAVITY / 10, 1e-3, "the speed once it is woken")


func test_a_constant_force_lets_a_body_sleep() -> void:
	ground()
	var body := rigid(box(), Vector3(0, 0.5, 0))
	body.constant_force = Vector3(1, -5, 0)
	await steps(120)
	check(body.sleeping, "it sleeps, held by friction")
	body.constant_force = Vector3(0, 2 * GRAVITY, 0)
	await steps(30)
	near(body.linear_velocity.y, GRAVITY / 2, 0.01, "its speed under a new force")


func test_a_bullet_does_not_pass_a_thin_wall() -> void:
	no_gravity()
	fixed(box(Vector3(0.02, 4, 4)), Vector3(10, 0, 0))
	var bullet := rigid(sphere(0.05))
	bullet.continuous_cd = true
	bullet.linear_velocity = Vector3(330, 0, 0)
	await steps(10)
	near(bullet.position.x, 10 - 0.01 - 0.05, 0.03, "where it stops")
