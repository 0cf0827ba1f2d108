extends Node
## Answers a camera's questions from the physics world.

## The ground is looked for from so many tiles above and below the level 0.
const REACH := 1000.0

var _cutscenes: IntercutCutscenes
var _sphere := SphereShape3D.new()
var _sweep := PhysicsShapeQueryParameters3D.new()


func _init(cutscenes: IntercutCutscenes) -> void:
	_cutscenes = cutscenes
	_sweep.shape = _sphere


func ground(point: Vector3) -> Variant:
	var reach := Vector3.UP * REACH * _cutscenes.tile
	var ray := PhysicsRayQueryParameters3D.create(
		point + reach, point - reach, _cutscenes.ground_layers
	)
	var hit := _space().intersect_ray(ray)
	return hit.position.y if hit else null


func cast(from: Vector3, to: Vector3, radius: float) -> Variant:
	_sphere.radius = maxf(radius, 0.01 * _cutscenes.tile)
	_sweep.collision_mask = _cutscenes.scenery_layers
	_sweep.transform = Transform3D(Basis.IDENTITY, from)
	_sweep.motion = Vector3.ZERO
	# A sweep passes over whatever it starts inside.
	if not _space().intersect_shape(_sweep, 1).is_empty():
		return 0.0
	_sweep.motion = to - from
	var share := _space().cast_motion(_sweep)[0]
	if share < 1.0:
		return share * from.distance_to(to)
	return null


func _space() -> PhysicsDirectSpaceState3D:
	return get_viewport().find_world_3d().direct_space_state
