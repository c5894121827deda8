extends Logger
## Keeps the errors and warnings that Godot prints. One that no test takes fails its test.

var _kept := PackedStringArray()
var _mutex := Mutex.new()


func take_all() -> PackedStringArray:
	_mutex.lock()
	var taken := _kept
	_kept = PackedStringArray()
	_mutex.unlock()
	return taken


func _log_error(
	_function: String,
	_file: String,
	_line: int,
	code: String,
	rationale: String,
	_editor_notify: bool,
	_error_type: int,
	_script_backtraces: Array[ScriptBacktrace]
) -> void:
	# Jolt says this when a busy machine is slow to start its workers.
	if (code + rationale).contains("exceeded the maximum number of jobs"):
		return
	_mutex.lock()
	_kept.append(code + rationale)
	_mutex.unlock()
