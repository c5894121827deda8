extends SceneTree
## Runs each test of cases/ in a world of its own.
##
## godot --headless --fixed-fps 60 --script run.gd -- ENGINE [PART_OF_A_NAME]

const Case := preload("res://case.gd")
const Messages := preload("res://messages.gd")

var _messages := Messages.new()


func _initialize() -> void:
	OS.add_logger(_messages)
	_run_all()


func _run_all() -> void:
	var arguments := OS.get_cmdline_user_args()
	var engine := arguments[0]
	var wanted := arguments[1] if arguments.size() > 1 else "."
	var passed := 0
	var failed := 0
	await physics_frame
	# Godot falls back to its default without a word.
	var state := root.world_3d.direct_space_state.get_class()
	if not state.begins_with(engine):
		printerr("A space has a %s, which is not of %s." % [state, engine])
		failed += 1
	for file in DirAccess.get_files_at("res://cases"):
		if file.get_extension() != "gd":
			continue
		var script: GDScript = load("res://cases/" + file)
		if not script.can_instantiate():
			failed += 1
			continue
		if script.get_script_constant_map().has("ONLY_ON_DOLMEN") and engine != "Dolmen":
			continue
		for method in script.get_script_method_list():
			var title: String = file.get_basename() + "." + method.name
			if method.name.begins_with("test_") and title.contains(wanted):
				var faults := await _run(script, method.name)
				for fault in faults:
					print("FAILED %s: %s" % [title, fault])
				passed += int(faults.is_empty())
				failed += int(not faults.is_empty())
	print("%s: %d passed, %d failed" % [engine, passed, failed])
	OS.remove_logger(_messages)
	quit(int(failed > 0 or passed == 0))


func _run(script: GDScript, method: String) -> PackedStringArray:
	await physics_frame
	var viewport := SubViewport.new()
	viewport.own_world_3d = true
	var case: Case = script.new()
	case.messages = _messages
	viewport.add_child(case)
	root.add_child(viewport)
	await case.call(method)
	var faults := case.faults
	if case.check_count == 0:
		faults.append("it checks nothing")
	viewport.queue_free()
	await process_frame
	faults.append_array(_messages.take_all())
	return faults
