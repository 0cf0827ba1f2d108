extends Node3D
## Two heroes meet a toll-keeper, vote, and walk through his gate. The arrow keys move.
##
## It plays alone. After `--`, `host ADDRESS` prints an invite for `join INVITE`.

## Places are in centimetres, since floats differ between machines. North is -Z.
const GATE := -300
const TOLL := 120
const PACE := 20

var road := {}
var sent := Vector2i.ZERO

@onready var cutscenes: IntercutCutscenes = $Cutscenes
@onready var lockstep: IntercutMatch = $Match
@onready var figures: Array[Node3D] = [$Hilde, $Orm]


func _ready() -> void:
	start()
	lockstep.get_state = func() -> Dictionary: return road
	lockstep.started.connect(start)
	lockstep.restored.connect(func(state: Dictionary) -> void: road = state)
	lockstep.ordered.connect(take_order)
	lockstep.ticked.connect(step)
	cutscenes.answered.connect(func(_scene: String, _option: String) -> void: road.is_open = true)
	cutscenes.player_left.connect(func(seat: int) -> void: road.heroes[seat].is_here = false)
	cutscenes.player_returned.connect(func(seat: int) -> void: road.heroes[seat].is_here = true)
	lockstep.entered.connect(print_invite)
	lockstep.finished.connect(
		func(state: String) -> void: end("finished with the hash " + state, 0)
	)
	lockstep.failed.connect(end.bind(1))
	match Array(OS.get_cmdline_user_args()):
		["host", var address]:
			lockstep.host(address)
		["join", var invite]:
			lockstep.join(invite)
		_:
			lockstep.host()


func _process(_delta: float) -> void:
	var way := Vector2i(Input.get_vector("ui_left", "ui_right", "ui_up", "ui_down").sign())
	if way != sent and not cutscenes.is_locked and lockstep.send(way):
		sent = way
	$Gate.position.y = 4.0 if road.is_open else 1.3
	for seat in figures.size():
		var hero: Dictionary = road.heroes[seat]
		var at := Vector2(hero.was).lerp(hero.at, lockstep.fraction) / 100.0
		figures[seat].position = Vector3(at.x, 0.0, at.y)
		if hero.at != hero.was:
			figures[seat].rotation.y = Vector2(hero.at - hero.was).angle_to(Vector2.UP)


func print_invite() -> void:
	if lockstep.invite:
		print("invite ", lockstep.invite)


func start() -> void:
	road = {"is_open": false, "heroes": []}
	for at: Vector2i in [Vector2i(-80, 200), Vector2i(140, 300)]:
		road.heroes.append({"at": at, "was": at, "way": Vector2i.ZERO, "is_here": true})


func take_order(seat: int, order: Variant) -> void:
	if order is Vector2i:
		road.heroes[seat].way = order.sign()


func step(tick: int) -> void:
	if tick == 40:
		cutscenes.play("toll")
	var furthest := 3 * GATE if road.is_open else TOLL
	var all_are_through := true
	for hero: Dictionary in road.heroes:
		hero.was = hero.at
		hero.at = (hero.at + PACE * hero.way).clamp(Vector2i(-180, furthest), Vector2i(180, 600))
		all_are_through = all_are_through and (hero.at.y < 2 * GATE or not hero.is_here)
	if all_are_through:
		lockstep.finish()


func end(words: String, status: int) -> void:
	print(words)
	get_tree().quit(status)
