extends Node
## Spawns a scene's actors, plays their clips, and hides those whom they double.

## From this speed on, an actor is walking.
const WALKING_SPEED := 0.25
const Subjects := preload("subjects.gd")

var _cutscenes: IntercutCutscenes
## By their names and kinds. One that has no body is null.
var _spawned: Dictionary[Array, Node3D] = {}
var _hidden: Array[Node3D] = []
var _sizes: Dictionary[String, Vector2] = {}


func _init(cutscenes: IntercutCutscenes) -> void:
	_cutscenes = cutscenes
	cutscenes.presented.connect(_follow)


func size_of(kind: String) -> Variant:
	if not _cutscenes.actor_scenes.has(kind):
		return null
	if not _sizes.has(kind):
		var sample := _cutscenes.actor_scenes[kind].instantiate()
		_sizes[kind] = Subjects.size_of(sample, _cutscenes.tile)
		sample.free()
	return _sizes[kind]


func _follow(frame: Dictionary) -> void:
	var leaving := _spawned.duplicate()
	var doubled: Array[Node3D] = []
	for part: Dictionary in frame.performances:
		if not part.is_actor:
			continue
		var key: Array = [part.name, part.kind]
		var unit: Node3D = _cutscenes._subjects.node_with(part.id) if part.is_double else null
		if not leaving.erase(key):
			_spawned[key] = _spawn(part, unit)
		if is_instance_valid(_spawned[key]):
			_spawned[key].global_transform = part.transform
			_animate(_spawned[key], part, frame.time)
			if unit and (unit.visible or _hidden.has(unit)):
				unit.hide()
				doubled.append(unit)
	for key: Array in leaving:
		if is_instance_valid(_spawned[key]):
			_spawned[key].queue_free()
		_spawned.erase(key)
	for unit: Variant in _hidden:
		if is_instance_valid(unit) and not doubled.has(unit):
			unit.show()
	_hidden = doubled


func _spawn(part: Dictionary, unit: Node3D) -> Node3D:
	var body: Node
	if part.kind and _cutscenes.actor_scenes.has(part.kind):
		body = _cutscenes.actor_scenes[part.kind].instantiate()
	elif unit:
		# Only its looks are copied, so none of the game's scripts runs twice.
		body = unit.duplicate(0)
		for solid in body.find_children("*", "CollisionShape3D", true, false):
			solid.free()
	if not body is Node3D:
		push_warning("Intercut: %s is not shown, since `actor_scenes` lacks its kind" % part.name)
		return null
	body.name = part.name
	body.physics_interpolation_mode = Node.PHYSICS_INTERPOLATION_MODE_OFF
	add_child(body)
	return body


## Each clip is put at the frame's own time, so that a pause and a late entry need no care.
func _animate(body: Node3D, part: Dictionary, time: float) -> void:
	var players := body.find_children("*", "AnimationPlayer", true, false)
	if players.is_empty():
		return
	var player: AnimationPlayer = players[0]
	var act := _find_clip(player, part.clip) if part.clip else ""
	var word := "walk" if part.speed > WALKING_SPEED else "talk" if part.talk > 0.5 else "idle"
	var clip := act if act else _find_clip(player, word)
	clip = clip if clip else _find_clip(player, "idle")
	if clip:
		var length := player.get_animation(clip).length
		player.callback_mode_process = AnimationMixer.ANIMATION_CALLBACK_MODE_PROCESS_MANUAL
		player.assigned_animation = clip
		player.seek(minf(part.clip_time, length) if act else fmod(time, length), true, true)


## The shortest name that has the word.
func _find_clip(player: AnimationPlayer, word: String) -> String:
	var found := ""
	for clip in player.get_animation_list():
		if clip.containsn(word) and (found.is_empty() or clip.length() < found.length()):
			found = clip
	return found
