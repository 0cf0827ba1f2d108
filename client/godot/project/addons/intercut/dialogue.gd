extends CanvasLayer
## The default bars, lines, portraits and questions. Copy this scene to make your own.
##
## `ui_cancel` skips, `ui_accept` goes to the next line, and the digits vote.

const PICTURES: PackedStringArray = ["png", "jpg", "jpeg", "webp", "svg"]

var cutscenes: IntercutCutscenes

var _options: Array = []
var _pictures: Dictionary[String, Texture2D] = {}


func _ready() -> void:
	cutscenes.presented.connect(_follow)
	_follow(cutscenes.frame)


func _unhandled_input(event: InputEvent) -> void:
	var frame := cutscenes.frame
	var is_key := event is InputEventKey and event.is_pressed()
	var digit: int = event.physical_keycode - KEY_1 if is_key else -1
	if event.is_action_pressed("ui_cancel") and frame.is_skippable:
		cutscenes.skip()
	elif event.is_action_pressed("ui_accept") and frame.has_next_line:
		cutscenes.next_line()
	elif digit >= 0 and digit < _options.size():
		cutscenes.vote(_options[digit])
	else:
		return
	get_viewport().set_input_as_handled()


func _follow(frame: Dictionary) -> void:
	%TopBar.anchor_bottom = frame.bars
	%BottomBar.anchor_top = 1.0 - frame.bars
	%Fade.color = frame.fade if frame.fade != null else Color.TRANSPARENT
	%Slide.texture = _picture(frame.slide.file) if frame.slide else null

	var line: Dictionary = frame.line if frame.line else {"look": "", "text": "", "portrait": null}
	%Box.visible = line.look in ["dialogue", "page"]
	if %Box.visible:
		_write(%Speaker, line.title if line.title else line.speaker)
		%Line.text = line.text
	_show_portrait(line.portrait)
	_write(%Title, line.text if line.look == "title" else null)
	_write(%Caption, line.text if line.look == "caption" else frame.caption)
	_write(%Summary, frame.summary)
	_write(%Hint, _hint(frame))
	_ask(frame.question)


func _write(label: Label, text: Variant) -> void:
	label.text = text if text else ""
	label.visible = not label.text.is_empty()


func _names(seats: PackedInt32Array) -> String:
	return ", ".join(Array(seats).map(cutscenes.seat_name))


func _hint(frame: Dictionary) -> String:
	if frame.waiting_for:
		return tr("Waiting for %s") % _names(frame.waiting_for)
	return tr("Esc: skip") if frame.is_skippable else ""


func _picture(file: String) -> Texture2D:
	if not _pictures.has(file):
		var path := cutscenes.assets_folder.path_join(file)
		# A scene may come from another player, so it can name nothing but a picture.
		var is_there := path.get_extension().to_lower() in PICTURES and ResourceLoader.exists(path)
		_pictures[file] = load(path) as Texture2D if is_there else null
		if not is_there:
			push_warning("Intercut: %s is not shown, since it is no picture or is missing" % path)
	return _pictures[file]


func _show_portrait(portrait: Variant) -> void:
	var is_filmed := portrait is Dictionary
	%Inset.render_target_update_mode = (
		SubViewport.UPDATE_ALWAYS if is_filmed else SubViewport.UPDATE_DISABLED
	)
	if is_filmed:
		%InsetCamera.global_transform = portrait.transform
		%InsetCamera.fov = clampf(portrait.fov, 1.0, 179.0)
		%Portrait.texture = %Inset.get_texture()
	else:
		%Portrait.texture = _picture(portrait) if portrait else null
	%Portrait.visible = %Portrait.texture != null


func _ask(question: Variant) -> void:
	var options: Array = question.options if question else []
	_options = options.map(func(option: Dictionary) -> String: return option.id)
	%Question.visible = question != null
	if question:
		var left := "" if question.time_left == null else "  (%d s)" % ceili(question.time_left)
		%Asked.text = question.text + left
	while %Options.get_child_count() < options.size():
		var button := Button.new()
		button.alignment = HORIZONTAL_ALIGNMENT_LEFT
		button.pressed.connect(func() -> void: cutscenes.vote(_options[button.get_index()]))
		%Options.add_child(button)
	for button: Button in %Options.get_children():
		var index := button.get_index()
		button.visible = index < options.size()
		if button.visible:
			var voters := _names(options[index].voters)
			button.text = "%d. %s" % [index + 1, options[index].text]
			button.text += "  [%s]" % voters if voters else ""
