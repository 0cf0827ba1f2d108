extends SceneTree
## Prints how unevenly the camera moves after a runner, as the worst error in one frame's step.

const SPEED := 4.0

var _runner := Node3D.new()
var _is_moved_by_physics := true


func _initialize() -> void:
	_runner.name = "Runner"
	_runner.rotation_degrees.y = -90
	root.add_child(_runner)
	var cutscenes := IntercutCutscenes.new()
	cutscenes.scene_file = "res://scenes.toml"
	root.add_child(cutscenes)
	# The rate of physics, whether it is interpolated, and whether it moves the runner.
	for it: Array in [[47, true, true], [47, false, true], [13, true, true], [60, false, false]]:
		Engine.physics_ticks_per_second = it[0]
		physics_interpolation = it[1]
		_is_moved_by_physics = it[2]
		for scene: String in ["chase", "close"]:
			await process_frame
			cutscenes.play(scene)
			await create_timer(5.0).timeout
			print(JSON.stringify({"case": it + [scene], "error": await _worst_error()}))
	quit()


func _physics_process(delta: float) -> bool:
	_runner.position.x += SPEED * delta if _is_moved_by_physics else 0.0
	return false


func _process(delta: float) -> bool:
	_runner.position.x += 0.0 if _is_moved_by_physics else SPEED * delta
	return false


func _worst_error() -> float:
	var worst := 0.0
	await process_frame
	for frame in 200:
		var before := root.get_camera_3d().global_position
		await process_frame
		var step := root.get_camera_3d().global_position - before
		worst = maxf(worst, step.distance_to(Vector3.RIGHT * SPEED * root.get_process_delta_time()))
	return worst
