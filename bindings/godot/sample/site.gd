extends Node3D
## Has the crane lift its load, swing it a quarter turn and set it on a truck's bed.
##
## With `-- --report` it prints how that went and quits, with 0 if the load arrived.

const Crane := preload("res://crane.gd")
## The feature tags under which project.godot picks the built-in engines.
const OTHERS: Array[String] = ["jolt", "godot_physics"]
const LIFT := 2.0
## When each stage begins and ends, in seconds. A faster slew would land the load while it still swings.
const LIFTING := Vector2(1, 6)
const SLEWING := Vector2(6, 26)
const LOWERING := Vector2(26, 30)
const END := 32.0

var _time := 0.0
var _worst_stretch := 0.0

@onready var _crane: Crane = $Crane


func _ready() -> void:
	# Only the editor's own program takes feature tags from the environment.
	$Compare.visible = OS.has_feature("editor") and not OTHERS.any(OS.has_feature)


func _physics_process(delta: float) -> void:
	_time += delta
	var raised := asin(LIFT / Crane.REACH)
	var lowered := raised - asin(Crane.TRUCK_BED.y / Crane.REACH)
	_crane.drive(PI / 2 * _pace(SLEWING), raised * _pace(LIFTING) - lowered * _pace(LOWERING))
	_worst_stretch = maxf(_worst_stretch, _crane.stretch())
	var miss := _crane.cargo.position.distance_to(Crane.TRUCK_BED + Vector3.UP * Crane.LOAD_SIZE.y / 2)
	$Caption.text = (
		"%s\nThe chain has stretched by up to %.3f m\nThe load is %.2f m from its place"
		% [ProjectSettings.get_setting_with_override("physics/3d/physics_engine"), _worst_stretch, miss]
	)
	if _time >= END and "--report" in OS.get_cmdline_user_args():
		print($Caption.text)
		get_tree().quit(int(not (miss < 0.5 and _worst_stretch < 0.05)))


## The share of a stage's way that is covered in a second. It starts and ends gently.
func _pace(stage: Vector2) -> float:
	var length := stage.y - stage.x
	return (1 - cos(TAU * clampf((_time - stage.x) / length, 0, 1))) / length


## A process has one physics server, so each of the others gets its own.
func _compare() -> void:
	var window := get_window()
	window.position.x = DisplayServer.screen_get_position().x
	for index in OTHERS.size():
		var at := window.position + Vector2i(window.size.x * (index + 1), 0)
		var folder := ProjectSettings.globalize_path("res://")
		OS.set_environment("GODOT_EDITOR_CUSTOM_FEATURES", OTHERS[index])
		OS.create_instance(["--path", folder, "--position", "%d,%d" % [at.x, at.y]])
	OS.unset_environment("GODOT_EDITOR_CUSTOM_FEATURES")
	get_tree().reload_current_scene()
