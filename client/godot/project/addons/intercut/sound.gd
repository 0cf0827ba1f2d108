extends Node
## Plays what each frame lists. A sound goes to the audio bus named as its own, if there is one.

## A sound that is noticed within this many seconds of its start is played whole.
const KEEPS_ITS_ATTACK := 0.12
## One that is this many seconds from its place is put back there.
const DRIFT := 0.4
const FADE := 0.05

var _cutscenes: IntercutCutscenes
## An AudioStreamPlayer or an AudioStreamPlayer3D for each id.
var _players: Dictionary[int, Node] = {}
var _cues: Dictionary[String, AudioStreamWAV] = {}


func _init(cutscenes: IntercutCutscenes) -> void:
	_cutscenes = cutscenes
	cutscenes.presented.connect(_follow)


func _follow(frame: Dictionary) -> void:
	var leaving := _players.duplicate()
	for sound: Dictionary in frame.sounds if _cutscenes.plays_sound else []:
		if not leaving.erase(sound.id):
			_players[sound.id] = _make_player(sound)
		_keep_in_step(_players[sound.id], sound)
	for id: int in leaving:
		var fade := create_tween()
		fade.tween_property(_players[id], "volume_linear", 0.0, FADE)
		fade.tween_callback(_players[id].queue_free)
		_players.erase(id)


func _make_player(sound: Dictionary) -> Node:
	var player: Node = AudioStreamPlayer.new()
	if sound.position != null:
		player.free()
		player = AudioStreamPlayer3D.new()
		player.unit_size = 10.0 * _cutscenes.tile
	player.stream = _cue(sound.cue) if sound.cue else _file(sound)
	for bus in AudioServer.bus_count:
		if AudioServer.get_bus_name(bus).nocasecmp_to(sound.bus) == 0:
			player.bus = AudioServer.get_bus_name(bus)
	if sound.loops:
		player.finished.connect(player.play)
	add_child(player)
	return player


func _keep_in_step(player: Node, sound: Dictionary) -> void:
	if not player.stream:
		return
	player.volume_linear = sound.gain
	player.stream_paused = sound.rate == 0.0
	if sound.position != null:
		player.global_position = sound.position
	if sound.rate == 0.0:
		return
	player.pitch_scale = sound.rate
	var length: float = player.stream.get_length()
	var due: float = fmod(sound.offset, length) if sound.loops else sound.offset
	var out := absf(player.get_playback_position() - due)
	if sound.loops:
		out = minf(out, length - out)
	var is_new: bool = not player.has_meta("has_begun")
	if due < length and (is_new or (player.playing and out > DRIFT)):
		player.set_meta("has_begun", true)
		player.play(0.0 if sound.offset < KEEPS_ITS_ATTACK else due)


func _file(sound: Dictionary) -> AudioStream:
	for folder: String in [sound.language if sound.language else "", ""]:
		var path := _cutscenes.assets_folder.path_join(folder).path_join(sound.file)
		# A scene may come from another player, so it can name nothing but a sound.
		if path.get_extension().to_lower() in ["wav", "ogg", "mp3"] and ResourceLoader.exists(path):
			return load(path) as AudioStream
	push_warning("Intercut: the sound %s stays silent, since it was not found" % sound.file)
	return null


func _cue(cue: String) -> AudioStream:
	if not _cues.has(cue):
		var stream := AudioStreamWAV.new()
		stream.format = AudioStreamWAV.FORMAT_16_BITS
		stream.mix_rate = 48000
		stream.stereo = true
		stream.data = IntercutScreen.cue_samples(cue)
		_cues[cue] = stream
	return _cues[cue]
