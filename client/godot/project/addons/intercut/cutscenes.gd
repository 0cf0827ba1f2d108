class_name IntercutCutscenes
extends Node
## Shows the scenes of a TOML file. It plays alone, unless an [IntercutMatch] steps it.
##
## Any [Node3D] whose name or group a scene uses is filmed, with its feet at its origin.

## These six come on the same tick for every player, whoever watched. Hang the game on them.
signal scene_started(scene: String)
signal beat(scene: String, name: String)
signal answered(scene: String, option: String)
signal scene_ended(scene: String, reason: String)
signal player_left(seat: int)
signal player_returned(seat: int)
## The rest are of this screen alone, so they must never change the game.
signal line_started(speaker: String, text: String)
## A moment of a scene's signals. The position may be null.
signal signalled(name: String, position: Variant, data: Dictionary)
signal lock_changed(is_locked: bool)
## The scene asks the game to move the player's own camera to this place.
signal view_left(position: Vector3)
## Each frame, once everything else has moved.
signal presented(frame: Dictionary)

const TICK := 0.05
## After a hitch, no more than this many seconds are caught up.
const LONGEST_FRAME := 0.5
const Actors := preload("actors.gd")
const Lens := preload("lens.gd")
const Scenery := preload("scenery.gd")
const Sound := preload("sound.gd")
const Subjects := preload("subjects.gd")

## The scenes. In a match, a player who has none is shown the host's.
@export_file("*.toml") var scene_file := "":
	set = open
## The camera that scenes drive and make current. With none, one is made like the player's own.
@export var camera: Camera3D
## It is given this node as its `cutscenes`. Clear it to draw the frame yourself.
@export var dialogue_scene: PackedScene = preload("dialogue.tscn")
## What to spawn for each `kind` or `model` of actor.
@export var actor_scenes: Dictionary[String, PackedScene] = {}
## Where a scene's sounds, voices and pictures are.
@export_dir var assets_folder := "res://"
@export var plays_sound := true
## How many of the world's units make one of a scene's tiles.
@export var tile := 1.0
## How long the camera takes to glide back as a scene ends.
@export var hand_back_seconds := 0.7
## The physics layers of the ground. With none, it is level at 0.
@export_flags_3d_physics var ground_layers := 0
## The physics layers of what cameras must keep out of and see round.
@export_flags_3d_physics var scenery_layers := 0

## What this screen shows now.
var frame := {}
## Whether to drop the player's orders and camera moves.
var is_locked := false

# The add-on's own scripts share these.
var _screen := IntercutScreen.new()
var _match: IntercutMatch
var _subjects := Subjects.new(self)

var _since_tick := -1.0
var _line: Array = []
var _lens := Lens.new(self)
var _scenery := Scenery.new(self)
var _actors := Actors.new(self)


func _init() -> void:
	process_priority = 1000
	process_physics_priority = 1000
	frame = _screen.frame(0.0, 1.0, false)


func _ready() -> void:
	for part: Node in [_subjects, _lens, _scenery, _actors, Sound.new(self)]:
		add_child(part, false, INTERNAL_MODE_BACK)
	if dialogue_scene:
		var dialogue := dialogue_scene.instantiate()
		dialogue.set("cutscenes", self)
		add_child(dialogue)


func _physics_process(_delta: float) -> void:
	_subjects.note_physics_step()


func _process(delta: float) -> void:
	var clock: Dictionary = _match._clock if _match else _step_alone(delta)
	var fraction: float = clock.fraction
	var own := _lens.own_camera()
	_screen.configure(tile, TranslationServer.get_locale(), hand_back_seconds)
	_screen.set_scenery(
		_scenery.ground if ground_layers else Callable(),
		_scenery.cast if scenery_layers else Callable(),
		_actors.size_of
	)
	var window := Vector2i(get_viewport().get_visible_rect().size)
	if own:
		_screen.begin_frame(fraction, own.get_global_transform_interpolated(), own.fov, window)
	else:
		_screen.begin_frame(fraction, Transform3D(), 45.0, window)
	_subjects.call_the_roll(_screen)
	frame = _screen.frame(fraction, clock.speed, clock.is_live)
	if _match:
		_match._send_commands()
	_announce()


## Reads a file of scenes, also in mid-scene. After an error, the scenes that it had stay.
func open(path: String) -> void:
	scene_file = path
	if not path.is_empty():
		_report(_screen.open(ResourceUID.ensure_path(path)))
		_subjects.look_for(_screen.names())


## Plays a scene. In a match, call it from `ticked` or from one of the first signals above.
## The options are `seats`, `queue`, `priority`, `expires`, `values`, and `cast`, which gives each
## role a node.
func play(scene: String, options := {}) -> bool:
	if not _may_change_ledger():
		return false
	var given := options.duplicate()
	if given.get("cast") is Dictionary:
		given.cast = _subjects.ids_of(given.cast)
	return _report(_screen.play(scene, given))


## Ends every playing of a scene.
func stop(scene: String) -> void:
	if _may_change_ledger():
		_screen.stop(scene)


## Skips the scene on this screen, if it may be skipped.
func skip() -> void:
	_screen.skip()


## Goes on to the next line, on this screen alone.
func next_line() -> void:
	_screen.next_line()


## Votes for the option with this id, and says whether a question offers it.
func vote(option: String) -> bool:
	return _screen.vote(option)


## Call it when the player moves their camera or gives an order. It ends a transmission's pan.
func end_pan() -> void:
	_screen.end_pan()


## Changes a comfort setting by its key, such as `shake` or `reduced_motion`. A switch is off at 0.
func set_comfort(key: String, value: float) -> void:
	if not _screen.set_comfort(key, value):
		_report("there is no comfort setting named " + key)


## The name of a seat in the match.
func seat_name(seat: int) -> String:
	var names := _screen.seat_names()
	return names[seat] if seat >= 0 and seat < names.size() else ""


func _step_alone(delta: float) -> Dictionary:
	_since_tick = TICK if _since_tick < 0.0 else _since_tick + minf(delta, LONGEST_FRAME)
	_emit_changes()
	while _since_tick >= TICK and not _match:
		_since_tick -= TICK
		_screen.tick_alone()
		_emit_changes()
		if _since_tick >= TICK:
			_screen.catch_up()
	return {"fraction": _since_tick / TICK, "speed": Engine.time_scale, "is_live": true}


func _emit_changes() -> void:
	var change := _screen.take_change()
	while not change.is_empty():
		callv("emit_signal", change)
		change = _screen.take_change()


func _may_change_ledger() -> bool:
	var is_outside_tick := _match and not _match._is_in_turn
	return _report("in a match, scenes start and stop only in a tick" if is_outside_tick else "")


func _report(error: String) -> bool:
	if not error.is_empty():
		push_error("Intercut: " + error)
	return error.is_empty()


func _announce() -> void:
	presented.emit(frame)
	if frame.is_locked != is_locked:
		is_locked = frame.is_locked
		lock_changed.emit(is_locked)
	var line: Array = [frame.scene, frame.line.at] if frame.line else []
	if line != _line and frame.line:
		line_started.emit(frame.line.speaker, frame.line.text)
	_line = line
	for moment: Dictionary in frame.signals:
		signalled.emit(moment.name, moment.position, moment.data)
	if frame.leave_view != null:
		view_left.emit(frame.leave_view)
	if frame.notice:
		push_warning("Intercut: " + frame.notice)
