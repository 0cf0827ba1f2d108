extends SceneTree
## Uses the add-on as a game would. It prints each check that fails, and then how many were made.

var _checks := 0
var _heard: Array = []
var _cutscenes := IntercutCutscenes.new()
var _own := Camera3D.new()


func _initialize() -> void:
	_own.position = Vector3(0, 9, 20)
	root.add_child(_own)
	_cutscenes.scene_file = "res://scenes.toml"
	_cutscenes.actor_scenes["goblin"] = _goblin()
	root.add_child(_cutscenes)
	_cutscenes.beat.connect(func(_scene: String, name: String) -> void: _heard.append(name))
	_cutscenes.answered.connect(func(_scene: String, option: String) -> void: _heard.append(option))
	_cutscenes.lock_changed.connect(_heard.append)
	_cutscenes.view_left.connect(_heard.append)
	_cutscenes.line_started.connect(func(who: String, _text: String) -> void: _heard.append(who))
	_cutscenes.signalled.connect(
		func(_name: String, at: Variant, data: Dictionary) -> void: _heard.append([at, data])
	)
	await process_frame
	await _a_scene_is_shown_skipped_and_answered()
	await _broken_subjects_and_files_leave_a_sane_picture()
	await _scenery_comes_from_physics()
	await _a_match_alone_pauses_and_finishes_and_a_bad_invite_fails()
	print("%d checks" % _checks)
	quit()


func _check(found: Variant, expected: Variant = true) -> void:
	_checks += 1
	if found != expected:
		print("check %d FAILED: %s is not %s" % [_checks, found, expected])


func _add(name: String, place: Vector3) -> Node3D:
	var node := Node3D.new()
	node.name = name
	node.position = place
	root.add_child(node)
	return node


func _goblin() -> PackedScene:
	var body := Node3D.new()
	var player := AnimationPlayer.new()
	var clips := AnimationLibrary.new()
	for name: String in ["Idle", "Walking_A", "Bow"]:
		clips.add_animation(name, Animation.new())
	player.add_animation_library("", clips)
	body.add_child(player)
	player.owner = body
	var scene := PackedScene.new()
	scene.pack(body)
	body.free()
	return scene


func _run_to(seconds: float) -> void:
	await process_frame
	while _cutscenes.frame.time < seconds:
		await process_frame


func _wait(seconds: float) -> void:
	await create_timer(seconds).timeout


func _press(key: Key) -> void:
	var event := InputEventKey.new()
	event.keycode = key
	event.physical_keycode = key
	event.pressed = true
	root.push_input(event)
	await process_frame


func _all(type: String) -> Array[Node]:
	return _cutscenes.find_children("*", type, true, false)


func _shown_texts() -> Array:
	var shown := _all("Control").filter(func(it: Control) -> bool: return it.is_visible_in_tree())
	return shown.map(func(it: Control) -> Variant: return it.get("text"))


func _a_scene_is_shown_skipped_and_answered() -> void:
	_add("grask", Vector3(30, 0, 0))
	_add("Guard", Vector3(7, 0, 7)).add_to_group("guards")
	var hilde := _add("Hilde", Vector3(30, 0, -3))
	_check(
		_cutscenes.play(
			"toll", {"cast": {"payer": _add("Orm", Vector3.ZERO)}, "values": {"toll": 50}}
		)
	)
	await _run_to(1.0)
	_check(root.get_camera_3d().global_position.distance_to(Vector3(30, 1.5, 0)) < 4.0)
	_check([_own.position, hilde.visible], [Vector3(0, 9, 20), false])
	_check(_shown_texts().has("[b]50[/b] gold?"))
	_check(_all("TextureRect").any(func(it: TextureRect) -> bool: return it.texture != null))
	_check(_all("AudioStreamPlayer")[0].playing)
	var clerk: AnimationPlayer = _all("AnimationPlayer")[0]
	_check(clerk.get_parent().position.distance_to(Vector3(5, 0, 2)) < 0.2)
	_check(clerk.assigned_animation, "Walking_A")
	await _press(KEY_SPACE)
	await _run_to(2.5)
	_check(clerk.assigned_animation, "Bow")
	await _press(KEY_ESCAPE)
	_check([root.get_camera_3d(), hilde.visible, _cutscenes.is_locked], [_own, true, false])
	_check(_shown_texts().has("2. No."))
	await _press(KEY_1)
	await _wait(0.3)
	var alarm := [Vector3(7, 0, 7), {"loud": true}]
	_check(_heard, [true, "Orm", alarm, "Grask", false, Vector3(30, 0, 0), "bell", "pay"])
	_check(_all("AnimationPlayer").size() + _all("AudioStreamPlayer").size(), 0)


func _broken_subjects_and_files_leave_a_sane_picture() -> void:
	_check(_cutscenes.play("no such scene"), false)
	_check(_cutscenes.play("toll", {"valeus": {}}), false)
	_cutscenes.open("res://missing.toml")
	_cutscenes.play("toll")
	await _run_to(0.3)
	root.get_node("grask").scale = Vector3.ONE * 1e-20
	root.get_node("Hilde").free()
	await _run_to(0.6)
	root.get_node("grask").free()
	await _run_to(1.5)
	_check(root.get_camera_3d().global_position.distance_to(Vector3(30, 1, 0)) < 5.0)
	_cutscenes.stop("toll")
	await _wait(1.0)
	_check(root.get_camera_3d(), _own)


func _add_box(place: Vector3, size: Vector3, layer: int) -> void:
	var body := StaticBody3D.new()
	var solid := CollisionShape3D.new()
	solid.shape = BoxShape3D.new()
	solid.shape.size = size
	body.add_child(solid)
	body.position = place
	body.collision_layer = layer
	root.add_child(body)


func _scenery_comes_from_physics() -> void:
	_add("Runner", Vector3(0, 2, 0))
	_add_box(Vector3(0, 1, 0), Vector3(100, 2, 100), 1)
	_add_box(Vector3(0, 10, 3), Vector3(100, 20, 1), 2)
	_cutscenes.camera = Camera3D.new()
	root.add_child(_cutscenes.camera)
	_cutscenes.ground_layers = 1
	for layers: int in [0, 2]:
		_cutscenes.scenery_layers = layers
		_cutscenes.play("chase")
		await _wait(1.0)
		_check(_cutscenes.camera.current and _cutscenes.camera.position.z < 2.5, layers == 2)
	_cutscenes.play("toll")
	await _wait(0.5)
	_check(is_equal_approx(_all("AnimationPlayer")[0].get_parent().position.y, 2.0))


func _a_match_alone_pauses_and_finishes_and_a_bad_invite_fails() -> void:
	var lockstep := IntercutMatch.new()
	var orders: Array = []
	lockstep.cutscenes = _cutscenes
	lockstep.get_state = func() -> Array: return orders
	lockstep.ordered.connect(func(_seat: int, order: Variant) -> void: orders.append(order))
	lockstep.failed.connect(orders.append)
	root.add_child(lockstep)
	lockstep.join("nonsense")
	_check(orders.pop_back().contains("invite"))
	lockstep.spare = "no such place"
	lockstep.host("127.0.0.1:1")
	_check(orders.pop_back().contains("the spare"))
	lockstep.spare = ""
	lockstep.host("", {"map": 3})
	await lockstep.ticked
	_check([lockstep.seat, lockstep.setup], [0, {"map": 3}])
	_check(_cutscenes.play("chase"))
	await process_frame
	_check(_cutscenes.play("chase"), false)
	lockstep.chat("Hello")
	_check(await lockstep.noticed, ["chat", "Red: Hello"])
	lockstep.set_paused(true)
	await _wait(0.5)
	var time: float = _cutscenes.frame.time
	lockstep.send({"go": Vector2i(1, 2)})
	await _wait(0.5)
	_check([_cutscenes.frame.time, orders], [time, []])
	lockstep.set_paused(false)
	await lockstep.ordered
	lockstep.finish()
	_check((await lockstep.finished).length(), 16)
	_check(orders, [{"go": Vector2i(1, 2)}])
