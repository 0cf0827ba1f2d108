class_name IntercutMatch
extends Node
## A lockstep match through Intercut's relay. Orders are any values but objects.
##
## Keep the game in whole numbers, change it only in `ticked` and in the scenes' shared signals, and
## return all of it from `get_state`.

## This player is in the match. A host now has the `invite`.
signal entered
## Put the game in its state before tick 0.
signal started
## Go to a state that `get_state` gave, after a return or a repair.
signal restored(state: Variant)
## An order of this tick. It comes from another machine, so check it.
signal ordered(seat: int, order: Variant)
## Step the game. It comes twenty times a second, after the tick's orders.
signal ticked(tick: int)
## Something to tell the player, such as `chat`, `paused` or `reconnecting`. The text is plain.
signal noticed(kind: String, text: String)
## Every player agrees on the end.
signal finished(state_hash: String)
## The match could not be entered, or is over for this player.
signal failed(message: String)

## The most ticks on one frame, so that a player who is far behind still gets frames.
const TICKS_PER_FRAME := 40
const BLANK := {"fraction": 0.0, "speed": 0.0, "is_live": false}

@export var cutscenes: IntercutCutscenes
## Tells this game's matches from others'.
@export var game := ""
## Raise it whenever the game's behaviour or its state changes.
@export var rules := 1
## The match starts when all of them are taken.
@export var seats: PackedStringArray = ["Red", "Blue"]
## What others see. With a state folder, the same name and invite return to a seat after a crash.
@export var player_name := ""
@export var state_folder := "user://seats"
## A new file for this player's log of the match, or nothing.
@export var log_file := ""
## A second relay's address, or nothing. The match goes on there if the first is lost.
@export var spare := ""

## It returns the whole game, which is hashed on every tick.
var get_state := Callable()
## This player's. A spectator's is -1.
var seat := -1
var invite := ""
var spectator_invite := ""
## As the host gave them.
var setup: Variant
var random_seed := 0
## Draw the game this far from the tick before to the last one.
var fraction := 0.0

# The cutscenes read these.
var _clock := BLANK
var _is_in_turn := false

var _stream: IntercutStream
var _is_last_turn := false
var _now := 0.0


func _init() -> void:
	process_priority = -1000
	process_mode = PROCESS_MODE_ALWAYS


func _exit_tree() -> void:
	leave()


func _process(delta: float) -> void:
	_now += delta
	for count in TICKS_PER_FRAME:
		var due := _stream.poll(cutscenes._screen, _now) if _stream else {}
		if due.is_empty():
			break
		_take(due)
	while _stream:
		var notice := _stream.take_notice()
		if notice.is_empty():
			break
		noticed.emit(notice[0], notice[1])
	var state := _stream.state() if _stream else {}
	if not state.is_empty():
		_clock = state
		fraction = state.fraction
		if state.is_finished:
			leave()
			finished.emit(state.hash)


## Makes a match on a relay, and takes its first seat. With no relay, it is for this player alone.
## Every player gets `with_setup` as `setup`.
func host(relay := "", with_setup: Variant = null, host_key := "") -> void:
	if _begin():
		var terms := _terms()
		terms.merge({"setup": var_to_bytes(with_setup), "seed": randi(), "host_key": host_key})
		_fail_on(_stream.host(relay, terms, cutscenes._screen))


## Enters the match that an invite names, or returns to it.
func join(with_invite: String) -> void:
	if _begin():
		_fail_on(_stream.join(with_invite, _terms()))


## Says goodbye. The cutscenes then play alone.
func leave() -> void:
	_stream = null
	_clock = BLANK
	if is_instance_valid(cutscenes) and cutscenes._match == self:
		cutscenes._match = null
		cutscenes._screen.leave_match()


## Sends an order, and says whether it went. It comes back as `ordered`, on one tick everywhere.
func send(order: Variant) -> bool:
	return _stream != null and _note(_stream.send(var_to_bytes(order)))


## Makes this tick the last. Call it on the same tick everywhere.
func finish() -> void:
	_is_last_turn = cutscenes._report("" if _is_in_turn else "a match can finish only in a tick")


## Asks to pause the match out of this player's budget, or ends anyone's pause.
func set_paused(is_paused: bool) -> bool:
	return _stream != null and _note(_stream.set_paused(is_paused))


func chat(text: String) -> bool:
	return _stream != null and _note(_stream.chat(text))


func _begin() -> bool:
	leave()
	if not cutscenes or not get_state.is_valid():
		failed.emit("an IntercutMatch needs its `cutscenes` and its `get_state`")
		return false
	_stream = IntercutStream.new()
	_is_last_turn = false
	cutscenes._match = self
	return true


func _terms() -> Dictionary:
	return {
		"game": game if game else ProjectSettings.get_setting("application/config/name"),
		"rules": rules,
		"seats": seats,
		"name": player_name,
		"log": ProjectSettings.globalize_path(log_file),
		"state": ProjectSettings.globalize_path(state_folder),
		"spare": spare,
	}


func _take(due: Dictionary) -> void:
	match due.kind:
		"entered":
			seat = due.seat
			setup = bytes_to_var(due.setup)
			random_seed = due.seed
			invite = due.invite if due.invite else ""
			spectator_invite = due.spectator_invite if due.spectator_invite else ""
			cutscenes._subjects.look_for(cutscenes._screen.names())
			entered.emit()
		"start":
			started.emit()
		"restore":
			restored.emit(bytes_to_var(due.state))
		"turn":
			_run_turn(due)
		"failed":
			_fail_on(due.message)


func _run_turn(due: Dictionary) -> void:
	# A handler may leave the match.
	var stream := _stream
	_is_in_turn = true
	for order: Dictionary in due.orders:
		ordered.emit(order.seat, bytes_to_var(order.bytes))
	cutscenes._emit_changes()
	ticked.emit(due.tick)
	cutscenes._emit_changes()
	_is_in_turn = false
	if stream == _stream:
		_fail_on(stream.end_turn(cutscenes._screen, var_to_bytes(get_state.call()), _is_last_turn))


func _send_commands() -> void:
	_stream.send_commands(cutscenes._screen)


func _note(error: String) -> bool:
	if error:
		noticed.emit("declined", error)
	return error.is_empty()


func _fail_on(error: String) -> void:
	if error:
		leave()
		failed.emit(error)
