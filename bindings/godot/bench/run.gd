extends SceneTree
## Times the frames of one scene of scenes.gd, with the nodes and scripts that a game would have.
##
## godot --headless --fixed-fps 60 --script run.gd -- SCENE [FRAMES]

const Scenes := preload("res://scenes.gd")
const FRAMES := 600


func _initialize() -> void:
	var arguments := OS.get_cmdline_user_args()
	_run(arguments[0], arguments[1].to_int() if arguments.size() > 1 else FRAMES)


func _run(title: String, frames: int) -> void:
	await physics_frame
	var scene := Scenes.new()
	root.add_child(scene)
	scene.call(title)
	var times := PackedFloat64Array()
	var sum := 0.0
	for _frame in frames:
		var began := Time.get_ticks_usec()
		await physics_frame
		times.append((Time.get_ticks_usec() - began) / 1000.0)
		sum += times[-1]
	times.sort()
	# The height shows that both servers did the same work.
	var height := 0.0
	for body in scene.bodies:
		height += body.position.y / scene.bodies.size()
	var server := root.world_3d.direct_space_state.get_class()
	print(
		(
			"%s, %s, %d bodies: mean %.2f ms, median %.2f ms, worst %.1f ms, mean height %.2f m"
			% [server, title, scene.bodies.size(), sum / frames, times[frames >> 1], times[-1], height]
		)
	)
	quit()
