extends Node
## Finds the nodes that scenes film, and says where each is drawn.

## A node in this group can be cast in a role, whatever its name.
const GROUP := &"intercut_subjects"
## A node that goes so many tiles in one step has teleported.
const LEAP := 5.0


class Track:
	var id: int
	## Where it was when it was last looked at, and how far the last step of physics moved it.
	var seen: Transform3D
	var step_offset := Vector3.ZERO
	var turn := 0.0


var _cutscenes: IntercutCutscenes
## The scenes' names by their lower case, and the nodes that have one of them.
var _names: Dictionary[String, String] = {}
var _named: Dictionary[Node3D, bool] = {}
var _tracks: Dictionary[Node3D, Track] = {}


func _init(cutscenes: IntercutCutscenes) -> void:
	_cutscenes = cutscenes


func _enter_tree() -> void:
	get_tree().node_added.connect(_consider)
	get_tree().node_renamed.connect(_consider)
	get_tree().node_removed.connect(_forget)
	_search()


func _exit_tree() -> void:
	get_tree().node_added.disconnect(_consider)
	get_tree().node_renamed.disconnect(_consider)
	get_tree().node_removed.disconnect(_forget)
	_named.clear()
	_tracks.clear()


## Its height and its radius, from its metadata.
static func size_of(node: Node, tile: float) -> Vector2:
	var height: float = node.get_meta("intercut_height", 1.8 * tile)
	var radius: float = node.get_meta("intercut_radius", 0.3 * tile)
	return Vector2(height, radius)


func look_for(names: PackedStringArray) -> void:
	_names.clear()
	for spelling in names:
		_names[spelling.to_lower()] = spelling
	if is_inside_tree():
		_search()


func ids_of(cast: Dictionary) -> Dictionary:
	var ids := cast.duplicate()
	for role: Variant in cast:
		if is_instance_valid(cast[role]) and cast[role] is Node3D and cast[role].is_inside_tree():
			var node: Node3D = cast[role]
			node.add_to_group(GROUP)
			ids[role] = _track(node).id
	return ids


func node_with(id: int) -> Node3D:
	for node in _tracks:
		if _tracks[node].id == id:
			return node
	return null


func note_physics_step() -> void:
	for node in _tracks:
		var track := _tracks[node]
		track.step_offset = node.global_position - track.seen.origin
		track.turn = track.seen.basis.z.signed_angle_to(node.global_basis.z, Vector3.UP)
		track.seen = node.global_transform


func call_the_roll(screen: IntercutScreen) -> void:
	var labelled := _named.duplicate()
	for node in get_tree().get_nodes_in_group(GROUP):
		if node is Node3D:
			labelled[node] = true
	for node: Node3D in labelled:
		_add(screen, node.name, node)
	for group: String in _names.values():
		for node in get_tree().get_nodes_in_group(group):
			if node is Node3D and not (labelled.has(node) and node.name.nocasecmp_to(group) == 0):
				_add(screen, group, node)


func _add(screen: IntercutScreen, label: String, node: Node3D) -> void:
	# What physics moved is taken back to where physics interpolation draws it. So the camera is
	# smooth at any two rates, also in a project that has interpolation off.
	var track := _track(node)
	var back := 1.0 - Engine.get_physics_interpolation_fraction()
	var drawn := node.global_transform
	track.seen = drawn
	if track.step_offset.length() < LEAP * _cutscenes.tile:
		drawn.origin -= track.step_offset * back
		drawn.basis = drawn.basis.rotated(Vector3.UP, -track.turn * back)
	screen.add_subject(label, track.id, drawn, size_of(node, _cutscenes.tile))


func _track(node: Node3D) -> Track:
	if not _tracks.has(node):
		var track := Track.new()
		track.id = node.get_meta("intercut_id", str(node.get_path()).hash())
		track.seen = node.global_transform
		_tracks[node] = track
	return _tracks[node]


func _search() -> void:
	for node in get_tree().root.find_children("*", "Node3D", true, false):
		_consider(node)


func _consider(node: Node) -> void:
	if not node is Node3D or _cutscenes._actors.is_ancestor_of(node):
		return
	if _names.has(node.name.to_lower()):
		_named[node as Node3D] = true
	else:
		_named.erase(node)


func _forget(node: Node) -> void:
	if node is Node3D:
		_named.erase(node)
		_tracks.erase(node)
