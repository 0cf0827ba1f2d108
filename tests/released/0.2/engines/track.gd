extends SceneTree
## Prints what the camera and the signals are on each frame of parity.toml.


func _initialize() -> void:
	var screen := SubViewport.new()
	screen.size = Vector2i(1920, 1080)
	root.add_child(screen)
	for it: Array in [["Hilde", 14, 16, 90, 1.4], ["Orm", 17, 15, 250, 1.7]]:
		var figure := _figure(it[4])
		figure.name = it[0]
		figure.position = Vector3(it[1], 0, it[2])
		figure.rotation_degrees.y = -it[3]
		screen.add_child(figure)
	var sample := _figure(1.7)
	var archer := PackedScene.new()
	archer.pack(sample)
	sample.free()
	var cutscenes := IntercutCutscenes.new()
	cutscenes.scene_file = "res://parity.toml"
	cutscenes.actor_scenes["archer"] = archer
	screen.add_child(Camera3D.new())
	screen.add_child(cutscenes)
	var signals: Array = []
	var note := func(name: String, at: Vector3, data: Dictionary) -> void:
		signals.append({"name": name, "at": [at.x, at.y, at.z], "data": data})
	cutscenes.signalled.connect(note)
	await process_frame
	cutscenes.play("all")
	await process_frame
	while cutscenes.frame.scene:
		var camera := screen.get_camera_3d()
		var eye := camera.global_position
		var turn := camera.global_basis.get_rotation_quaternion()
		var row := {
			"t": cutscenes.frame.time,
			"eye": [eye.x, eye.y, eye.z],
			"rotation": [turn.x, turn.y, turn.z, turn.w],
			"fov": camera.fov,
			"line": cutscenes.frame.line.text if cutscenes.frame.line else null,
			"signals": signals,
		}
		print(JSON.stringify(row))
		signals.clear()
		await process_frame
	quit()


func _figure(height: float) -> Node3D:
	var figure := Node3D.new()
	figure.set_meta("intercut_height", height)
	figure.set_meta("intercut_radius", 0.36)
	return figure
