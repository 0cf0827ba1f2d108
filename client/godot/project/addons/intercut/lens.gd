extends Node
## Makes the scene's camera current while it is wanted. The player's own is never moved.

var _cutscenes: IntercutCutscenes
var _own: Camera3D
var _made := Camera3D.new()
var _blur := CameraAttributesPractical.new()


func _init(cutscenes: IntercutCutscenes) -> void:
	_cutscenes = cutscenes
	cutscenes.presented.connect(_follow)
	tree_exiting.connect(_give_back)


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE and is_instance_valid(_made) and not _made.get_parent():
		_made.free()


## The camera that was current before a scene's.
func own_camera() -> Camera3D:
	var current := get_viewport().get_camera_3d()
	if current and current != _driven():
		_own = current
	return _own if is_instance_valid(_own) and _own.is_inside_tree() else null


func _driven() -> Camera3D:
	return _cutscenes.camera if is_instance_valid(_cutscenes.camera) else _made


func _give_back() -> void:
	if own_camera() and _driven().current:
		_own.make_current()


func _follow(frame: Dictionary) -> void:
	if frame.camera == null:
		_give_back()
		return
	var camera := _driven()
	if camera == _made:
		_copy_own(frame)
	camera.physics_interpolation_mode = Node.PHYSICS_INTERPOLATION_MODE_OFF
	camera.global_transform = frame.camera.transform
	camera.keep_aspect = Camera3D.KEEP_HEIGHT
	camera.fov = clampf(frame.camera.fov, 1.0, 179.0)
	camera.make_current()


func _copy_own(frame: Dictionary) -> void:
	if not _made.get_parent():
		add_child(_made)
	_made.attributes = null
	if own_camera():
		for property: String in ["cull_mask", "environment", "attributes", "near", "far", "size"]:
			_made.set(property, _own.get(property))
		# A pan keeps the player's own angle and zoom.
		var is_pan: bool = frame.framing == "pan"
		_made.projection = _own.projection if is_pan else Camera3D.PROJECTION_PERSPECTIVE
	# The Compatibility renderer has no depth of field, and a game's own attributes come first.
	var can_blur := RenderingServer.get_current_rendering_method() != "gl_compatibility"
	if frame.focus != null and can_blur and not _made.attributes:
		var focus: Vector2 = frame.focus
		_blur.dof_blur_far_enabled = true
		_blur.dof_blur_far_distance = 1.2 * focus.x
		_blur.dof_blur_far_transition = 2.0 * focus.x
		_blur.dof_blur_near_enabled = true
		_blur.dof_blur_near_distance = 0.8 * focus.x
		_blur.dof_blur_near_transition = 0.4 * focus.x
		_blur.dof_blur_amount = minf(
			focus.y / focus.x / tan(deg_to_rad(frame.camera.fov) / 2.0), 0.2
		)
		_made.attributes = _blur
