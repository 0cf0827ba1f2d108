// Intercut: cutscenes for deterministic lockstep games. This file is generated.
//
// Every function returns INTERCUT_RESULT_OK or else a code, and then intercut_last_error() gives the cause.
// Text is UTF-8, and ends in a zero. A flag is a uint8_t, which is false at 0.
// Zero each struct and set its `size`, also one that is to be filled in. Later releases only add fields at the end.
// A pointer that is not null must point at as much as its function says. None is kept after the call.
// A handle that is null, freed or of another kind gives an error. Any thread may use one, but only one at a time.

#ifndef INTERCUT_H
#define INTERCUT_H

#include <stddef.h>
#include <stdint.h>

// The length of a frame's commands. They are the same bytes on every machine, and all zero when there are none.
#define INTERCUT_COMMAND_BYTES 24

// Every seat, as a set of bits. Seat 0 is the lowest bit.
#define INTERCUT_EVERYONE 65535

// Where a seat is expected, this is nobody, or a spectator.
#define INTERCUT_NO_SEAT -1

// What every function returns. After any but the first, `intercut_last_error` says more.
enum IntercutResult
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // It worked.
  INTERCUT_RESULT_OK = 0,
  // A handle is null, freed, of another kind, or in use by another call.
  INTERCUT_RESULT_BAD_HANDLE = 1,
  // A pointer is null, a struct has no size, a number is out of range, a text is not UTF-8, or a call is out of turn.
  INTERCUT_RESULT_BAD_ARGUMENT = 2,
  // Scenes, a saved ledger or a log cannot be read.
  INTERCUT_RESULT_BAD_DATA = 3,
  // It cannot be done just now, as with a spectator's order. Nothing has changed.
  INTERCUT_RESULT_REFUSED = 4,
  // The match could not be entered, or has ended for this player.
  INTERCUT_RESULT_MATCH_FAILED = 5,
  // Intercut has a bug. Free the handles that the call was given.
  INTERCUT_RESULT_INTERNAL = 6,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum IntercutResult IntercutResult;
#else
typedef uint32_t IntercutResult;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The axes and units of every point, length and rotation that a presenter takes and gives.
enum IntercutAxes
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Right-handed, with Y up and -Z north, in metres. Intercut, Bevy, glTF and raylib have these.
  INTERCUT_AXES_BEVY = 0,
  // The same.
  INTERCUT_AXES_GODOT = 1,
  // Left-handed, with Y up and Z north, in metres.
  INTERCUT_AXES_UNITY = 2,
  // Left-handed, with Z up and X north, in centimetres.
  INTERCUT_AXES_UNREAL = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum IntercutAxes IntercutAxes;
#else
typedef uint32_t IntercutAxes;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a change is. Pass over any kind that you do not know.
enum IntercutChangeKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // A scene started.
  INTERCUT_CHANGE_KIND_STARTED = 1,
  // It began to wait its turn.
  INTERCUT_CHANGE_KIND_QUEUED = 2,
  // A seat skipped it.
  INTERCUT_CHANGE_KIND_SKIPPED = 3,
  // The beat with this name came.
  INTERCUT_CHANGE_KIND_BEAT = 4,
  // A seat voted for the option with this name.
  INTERCUT_CHANGE_KIND_VOTED = 5,
  // Its question was decided, for the option with this name.
  INTERCUT_CHANGE_KIND_ANSWERED = 6,
  // It ended. The name is the reason, such as `played_out` or `skipped`.
  INTERCUT_CHANGE_KIND_ENDED = 7,
  // A seat's connection went.
  INTERCUT_CHANGE_KIND_LEFT = 8,
  // It came back.
  INTERCUT_CHANGE_KIND_RETURNED = 9,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum IntercutChangeKind IntercutChangeKind;
#else
typedef uint32_t IntercutChangeKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What the game must do next.
enum IntercutDueKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Nothing, so draw a frame.
  INTERCUT_DUE_KIND_NOTHING = 0,
  // Put the game in its state before tick 0.
  INTERCUT_DUE_KIND_START = 1,
  // Load the snapshot.
  INTERCUT_DUE_KIND_RESTORE = 2,
  // Run one tick with the orders and the ledger's changes, and then call `intercut_stream_end_turn`.
  INTERCUT_DUE_KIND_TURN = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum IntercutDueKind IntercutDueKind;
#else
typedef uint32_t IntercutDueKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How a line is drawn. Draw any that you do not know as dialogue.
enum IntercutLook
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // In a box, with the speaker's name.
  INTERCUT_LOOK_DIALOGUE = 0,
  // Large, in the middle of the picture.
  INTERCUT_LOOK_TITLE = 1,
  // Small, at the foot of the picture.
  INTERCUT_LOOK_CAPTION = 2,
  // Paragraphs of any length under a title.
  INTERCUT_LOOK_PAGE = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum IntercutLook IntercutLook;
#else
typedef uint32_t IntercutLook;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Where a stream stands.
enum IntercutStatus
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // The relay is waiting for players.
  INTERCUT_STATUS_LOBBY = 0,
  // Turns come as they fall due.
  INTERCUT_STATUS_PLAYING = 1,
  // The next turn is overdue.
  INTERCUT_STATUS_STALLED = 2,
  // The match stands still.
  INTERCUT_STATUS_PAUSED = 3,
  // The relay is being dialled again.
  INTERCUT_STATUS_RECONNECTING = 4,
  // The game is well behind, and runs as fast as it can.
  INTERCUT_STATUS_CATCHING_UP = 5,
  // The game has finished here, and the others' hashes are awaited.
  INTERCUT_STATUS_CONFIRMING = 6,
  // Everyone agrees on the end, or a replay has run out.
  INTERCUT_STATUS_FINISHED = 7,
  // A poll has failed.
  INTERCUT_STATUS_CLOSED = 8,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum IntercutStatus IntercutStatus;
#else
typedef uint32_t IntercutStatus;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Which scenes are playing, and for whom. It is part of the game's state, and the same on every machine.
typedef struct IntercutLedger IntercutLedger;

// Shows one screen the scenes that are for it. It is local: never save it, and leave it alone in a rollback.
typedef struct IntercutPresenter IntercutPresenter;

// The scenes of one TOML file, with the files that it names.
typedef struct IntercutScenes IntercutScenes;

// The turns of one match: through a relay, alone, or from a log.
typedef struct IntercutStream IntercutStream;

// How to play a scene. All zeros is the plain way.
typedef struct IntercutPlayOptions {
  // Set this to the struct's `sizeof`.
  uint32_t size;
  // Whether a cutscene waits its turn, where it would have replaced another.
  uint8_t is_queued;
  // Among those that wait, a higher one goes ahead.
  int32_t priority;
  // How long it may wait for its start. With 0, there is no limit.
  uint32_t expiry_ticks;
  // The length of the next two.
  uint32_t role_count;
  // Names of the scene's roles.
  const char *const *roles;
  // The id of the subject who takes each.
  const uint64_t *cast;
  // The length of the next two.
  uint32_t value_count;
  // Names of the scene's values.
  const char *const *value_names;
  // The number for each.
  const int64_t *values;
} IntercutPlayOptions;

// How a ledger stands.
typedef struct IntercutLedgerState {
  // Set this to the struct's `sizeof`.
  uint32_t size;
  // The tick that it is on.
  uint32_t tick;
  // The hash of what `intercut_ledger_save` gives.
  uint64_t hash;
  // The seats that are connected, as bits.
  uint32_t connected;
  // How many things have happened on this tick.
  uint32_t change_count;
  // Whether nothing is playing or waiting.
  uint8_t is_idle;
} IntercutLedgerState;

// Something that the ledger recorded on this tick. Its texts last until the next change is asked for.
typedef struct IntercutChange {
  // Set this to the struct's `sizeof`.
  uint32_t size;
  // An `IntercutChangeKind`.
  uint32_t kind;
  // The number of the playing, or 0.
  uint32_t playing;
  // Whose doing it was, or `INTERCUT_NO_SEAT`.
  int32_t seat;
  // The id of the scene. It is empty for a skip, a vote and a connection.
  const char *scene;
  // What its kind says, or empty.
  const char *name;
} IntercutChange;

// One thing that a player can vote for.
typedef struct IntercutOption {
  // Set this to the struct's `sizeof`.
  uint32_t size;
  // For `intercut_presenter_vote`.
  const char *id;
  // What to show.
  const char *text;
  // The seats that have voted for it, as bits.
  uint32_t voters;
  // Whether it wins if nobody votes.
  uint8_t is_default;
} IntercutOption;

// Something for the game's own effects. Pass over any whose name you do not know.
typedef struct IntercutSignal {
  // Set this to the struct's `sizeof`.
  uint32_t size;
  // It is the same on every frame and every screen.
  uint64_t id;
  // Its name.
  const char *name;
  // The name that it is on, or null.
  const char *subject;
  // Its `data`, as a JSON object.
  const char *data;
  // How long ago it began.
  double time;
  // A span is on every frame while it lasts. Any other comes once.
  uint8_t is_span;
  // Whether it has the next.
  uint8_t has_position;
  // Where it is.
  float position[3];
} IntercutSignal;

// What an actor, or one of the game's own subjects, does on this frame.
typedef struct IntercutPerformance {
  // Set this to the struct's `sizeof`.
  uint32_t size;
  // That of its subject.
  uint64_t id;
  // What the scene calls it.
  const char *name;
  // An actor's kind, or null.
  const char *kind;
  // An actor's model, or null.
  const char *model;
  // Whether it is an actor, which the game must draw. Any other only changes its pose.
  uint8_t is_actor;
  // Whether it stands in for the subject with its id. Hide that one.
  uint8_t is_double;
  // Whether the line that is up is its own.
  uint8_t is_speaking;
  // Where its feet are.
  float position[3];
  // Where its body faces.
  float rotation[4];
  // How far to turn its head to its right.
  float head_turn_degrees;
  // How far to bow its head.
  float head_tilt_degrees;
  // In units a second.
  float speed;
  // How much its mouth moves, from 0 to 1.
  float talk;
  // That of its line, or null.
  const char *mood;
  // What it plays, or null.
  const char *clip;
  // How long that has been playing.
  double clip_time;
  // How much of it to blend in.
  float clip_weight;
} IntercutPerformance;

// A sound that should be sounding. Start a new one at its offset, keep the rest to their gains, and stop what has gone.
typedef struct IntercutSound {
  // Set this to the struct's `sizeof`.
  uint32_t size;
  // It is the same on every frame.
  uint64_t id;
  // Its path below the game's assets, or null.
  const char *file;
  // Otherwise its name for `intercut_cue_samples`.
  const char *cue;
  // For a voice, the folder to look in first, or null.
  const char *language;
  // `effects`, `music`, `ambience` or `voice`.
  const char *bus;
  // How far it has played. A loop's is not wrapped.
  double offset;
  // With 1, it plays as it is.
  float gain;
  // Its speed, which is 0 in a pause.
  float rate;
  // Whether it starts again at its end.
  uint8_t loops;
  // Whether it has the next.
  uint8_t has_position;
  // Where it comes from.
  float position[3];
} IntercutSound;

// How to make a presenter. All zeros will do.
typedef struct IntercutPresenterOptions {
  // Set this to the struct's `sizeof`.
  uint32_t size;
  // An `IntercutAxes`.
  uint32_t axes;
  // How many of the engine's units make one of a scene's tiles. With 0, that is a metre.
  float tile;
  // How long the camera takes to glide back as a scene ends. With 0, it cuts.
  float hand_back_seconds;
  // Such as `de`. With null, or with no such translation, scenes are shown as written.
  const char *language;
  // The length of the next.
  uint32_t seat_count;
  // For `{player}` in a text.
  const char *const *seat_names;
} IntercutPresenterOptions;

// Someone or something that a camera can film, as of the last tick and in the engine's axes and units. A callback gets
// it filled in for a figure 1.8 tiles high. One with a number that is not finite counts as absent.
typedef struct IntercutSubject {
  // Set this to the struct's `sizeof`.
  uint32_t size;
  // It must stay the same from tick to tick.
  uint64_t id;
  // Where its feet are.
  float position[3];
  // A quaternion, with w last. With none, it faces north.
  float rotation[4];
  // How far it went during the last tick, so that cameras can follow it between ticks.
  float moved[3];
  // How far it turned to its right during the last tick.
  float turned_degrees;
  // Its height.
  float height;
  // Its radius, seen from above.
  float radius;
  // Whether it is off the ground.
  uint8_t is_airborne;
  // Whether it lies dead.
  uint8_t is_fallen;
} IntercutSubject;

// A ray, or a sphere that moves along one.
typedef struct IntercutProbe {
  // Set this to the struct's `sizeof`.
  uint32_t size;
  // Where it starts.
  float from[3];
  // Where it ends, which may be where it starts.
  float to[3];
  // It is 0 for a ray.
  float radius;
} IntercutProbe;

// What cameras ask of the game. Any callback may be null. None may unwind, and each returns 0 for nothing.
typedef struct IntercutStage {
  // Set this to the struct's `sizeof`.
  uint32_t size;
  // It is passed to each.
  void *user;
  // Whoever goes by a name. For a group, it is asked with each index until it has no more.
  uint8_t (*subject_named)(void *user, const char *name, uint32_t index, struct IntercutSubject *out);
  // Whoever has an id. Scenes with roles need it.
  uint8_t (*subject_with_id)(void *user, uint64_t id, struct IntercutSubject *out);
  // What a scene calls them in a role. The text must last until the presenter's call returns.
  const char *(*label)(void *user, uint64_t id);
  // The height and the radius of an actor of this kind or model.
  uint8_t (*actor_of_kind)(void *user, const char *kind, struct IntercutSubject *out);
  // The height of the ground at a point of three floats. It is otherwise 0.
  float (*ground)(void *user, const float *point);
  // How far a probe goes before scenery stops it. Neither the ground nor a figure is scenery.
  uint8_t (*cast)(void *user, const struct IntercutProbe *probe, float *distance);
  // Whether to warn a seat that is watching a scene.
  uint8_t (*is_under_attack)(void *user, int32_t seat);
} IntercutStage;

// A camera in the engine's axes and units. It is a plain value, and will never grow.
typedef struct IntercutCamera {
  // Where it is.
  float position[3];
  // A quaternion, with w last. With none, it looks north.
  float rotation[4];
  // Its field of view over the whole window: horizontal for Unreal, and else vertical.
  float fov_degrees;
} IntercutCamera;

// A screen at one moment.
typedef struct IntercutView {
  // Set this to the struct's `sizeof`.
  uint32_t size;
  // Whose it is, or `INTERCUT_NO_SEAT` for a spectator.
  int32_t seat;
  // The player's own camera. Scenes are laid over it.
  struct IntercutCamera camera;
  // In pixels.
  uint32_t width;
  // In pixels.
  uint32_t height;
  // How far the clock has gone from the ledger's tick toward the next, from 0 to 1.
  float fraction;
  // How fast the match runs: 1 as a rule, and 0 in a pause. It is the rate of every sound.
  float speed;
  // Whether a reader's scene goes on by itself, as it should where nobody is there to go on.
  uint8_t auto_advances;
} IntercutView;

// What to draw, play and allow. A text is null where there is none, is never markup, and lasts until the next frame.
typedef struct IntercutFrame {
  // Set this to the struct's `sizeof`.
  uint32_t size;
  // Outside scenes it is your own.
  struct IntercutCamera camera;
  // How far away the sharp plane is. With 0, everything is sharp.
  float focus_distance;
  // The width of the lens's opening.
  float aperture;
  // The height of the bar at the top and of that at the bottom, in pixels.
  float bars;
  // The colour over the picture: red, green and blue in sRGB, and opacity, each from 0 to 1.
  float fade[4];
  // The id of the scene on this screen.
  const char *scene;
  // This screen's place in it, in seconds.
  double time;
  // The name to show with the line.
  const char *speaker;
  // The line that is up.
  const char *line;
  // A page's heading.
  const char *title;
  // An `IntercutLook`.
  uint32_t look;
  // The file of the speaker's picture.
  const char *portrait;
  // Whether the portrait is instead the world through the next camera, in a square.
  uint8_t has_portrait_camera;
  // That camera.
  struct IntercutCamera portrait_camera;
  // Words for a sound that has just played.
  const char *caption;
  // The file of a still or a video to lay over the world.
  const char *slide;
  // How long that has been shown.
  double slide_time;
  // What to tell someone who has just skipped.
  const char *summary;
  // The question, which a skipper gets too.
  const char *question;
  // The seconds until it runs out. It is below 0 until it opens.
  double question_time_left;
  // The seats that this viewer waits for, as bits.
  uint32_t waiting_for;
  // Whether to drop the player's orders, selections and camera moves.
  uint8_t is_locked;
  // Whether `intercut_presenter_skip` would do anything.
  uint8_t is_skippable;
  // The same for `intercut_presenter_next_line`.
  uint8_t has_next_line;
  // Whether to warn the viewer.
  uint8_t is_under_attack;
  // Whether to move the player's own camera to the next point. It comes once.
  uint8_t has_leave_view;
  // That point.
  float leave_view[3];
  // Something to tell the viewer or the author. It comes once.
  const char *notice;
  // How many there are for `intercut_presenter_option`.
  uint32_t option_count;
  // How many there are for `intercut_presenter_signal`.
  uint32_t signal_count;
  // How many there are for `intercut_presenter_performance`.
  uint32_t performance_count;
  // How many there are for `intercut_presenter_sound`.
  uint32_t sound_count;
  // The viewer's skip, vote and progress. Send them on every frame, by `intercut_stream_commands` or in your own input.
  uint8_t commands[INTERCUT_COMMAND_BYTES];
} IntercutFrame;

// What a host decides, and every player is sent.
typedef struct IntercutMatch {
  // Set this to the struct's `sizeof`.
  uint32_t size;
  // Tells your game's matches from others'.
  const char *game;
  // Raise it whenever the game's behaviour or its snapshots change.
  uint32_t rules;
  // For the game's random numbers, and for lotteries.
  uint64_t seed;
  // From 1 to 16. The match starts when all are taken.
  uint32_t seat_count;
  // The name of each.
  const char *const *seat_names;
  // It may be null.
  const struct IntercutScenes *scenes;
  // Anything that the game starts from, such as its map.
  const uint8_t *setup;
  // Its length.
  size_t setup_length;
  // The tick after which it ends, whatever the game does. With 0, there is none.
  uint32_t last_tick;
} IntercutMatch;

// A player's own choices. Any text may be null.
typedef struct IntercutPlayer {
  // Set this to the struct's `sizeof`.
  uint32_t size;
  // What others see.
  const char *name;
  // A new file, for their log of the match.
  const char *log;
  // A folder, with which the same invite and name return to the seat after a crash.
  const char *state;
  // What a relay may need before it makes a match.
  const char *host_key;
  // A second relay's address. For a host, the match goes on there if the first is lost. It is shown the same key.
  const char *spare;
} IntercutPlayer;

// How a stream stands. What it points at lasts as long as the stream.
typedef struct IntercutStreamState {
  // Set this to the struct's `sizeof`.
  uint32_t size;
  // An `IntercutStatus`.
  uint32_t status;
  // This player's, or `INTERCUT_NO_SEAT`.
  int32_t seat;
  // For the view. Draw the game that far from the tick before to the last one.
  float fraction;
  // For the view.
  float speed;
  // Whether the game has caught up. Until it has, its ticks are the past, so take no frames for them.
  uint8_t is_live;
  // What the players compare: the hash of the game and the ledger after the last turn.
  uint64_t hash;
  // What others join with. Only a host has it.
  const char *invite;
  // The same for those who only watch.
  const char *spectator_invite;
  // As the host gave it.
  uint64_t seed;
  // As the host gave it.
  uint32_t seat_count;
  // As the host gave it.
  const uint8_t *setup;
  // Its length.
  size_t setup_length;
} IntercutStreamState;

// One seat. Its texts last as long as the stream.
typedef struct IntercutSeat {
  // Set this to the struct's `sizeof`.
  uint32_t size;
  // As the host gave it.
  const char *name;
  // The name of whoever holds it, or null if nobody does.
  const char *player;
  // Whether they are there.
  uint8_t is_connected;
} IntercutSeat;

// Something to tell the player. Its texts last until the next is asked for.
typedef struct IntercutNotice {
  // Set this to the struct's `sizeof`.
  uint32_t size;
  // Such as `chat`, `paused`, `reconnecting` or `desync`. It is null when there is nothing to tell.
  const char *kind;
  // It in English. Show it as plain text.
  const char *text;
} IntercutNotice;

// What a poll found. What it points at lasts until the next poll.
typedef struct IntercutDue {
  // Set this to the struct's `sizeof`.
  uint32_t size;
  // An `IntercutDueKind`.
  uint32_t kind;
  // How many there are for `intercut_stream_order`.
  uint32_t order_count;
  // Whether to end this turn with a snapshot. That is every ten seconds, and after a desync.
  uint8_t wants_snapshot;
  // For a restore, what this player or another saved.
  const uint8_t *snapshot;
  // Its length.
  size_t snapshot_length;
} IntercutDue;

// One order of a turn. It comes from another machine, so check it.
typedef struct IntercutOrder {
  // Set this to the struct's `sizeof`.
  uint32_t size;
  // Who gave it.
  int32_t seat;
  // What they sent. It lasts until the next poll.
  const uint8_t *bytes;
  // Its length.
  size_t length;
} IntercutOrder;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The cause of this thread's last failure, in English. It lasts until the next one.
const char *intercut_last_error(void);

// Frees a handle of any kind. Null does nothing. A stream says goodbye to its relay, and closes its log.
IntercutResult intercut_free(const void *handle);

// Makes a ledger before tick 0, for these seats as bits. Lotteries draw from the seed.
IntercutResult intercut_ledger_new(uint32_t seats, uint64_t seed, struct IntercutLedger **out);

// With your own netcode, call this twenty times a second. Then give it the turn's commands and connections, in the same
// order on every machine, and call `intercut_ledger_end_records`. A stream does all that by itself.
IntercutResult intercut_ledger_begin_tick(struct IntercutLedger *ledger);

// Records the `commands` of a seat's frame. A repeat does nothing.
IntercutResult intercut_ledger_commands(struct IntercutLedger *ledger, int32_t seat, const uint8_t *commands);

// Records that a seat's connection went or came back.
IntercutResult intercut_ledger_set_connected(struct IntercutLedger *ledger, int32_t seat, uint8_t is_connected);

// Brings what the turn caused. After it, the game's step may play and stop scenes, and reads the changes.
IntercutResult intercut_ledger_end_records(struct IntercutLedger *ledger);

// Plays a scene for these seats as bits. Call it in the game's step, on the same tick everywhere. `options` may be null.
IntercutResult intercut_ledger_play(struct IntercutLedger *ledger,
                                    const struct IntercutScenes *scenes,
                                    const char *scene,
                                    uint32_t audience,
                                    const struct IntercutPlayOptions *options);

// Ends every playing of a scene.
IntercutResult intercut_ledger_stop(struct IntercutLedger *ledger, const char *scene);

// Says how it stands.
IntercutResult intercut_ledger_state(struct IntercutLedger *ledger, struct IntercutLedgerState *out);

// Gives one of this tick's changes. What a scene leads to must hang on these, since they come whoever watched.
IntercutResult intercut_ledger_change(struct IntercutLedger *ledger, uint32_t index, struct IntercutChange *out);

// Saves it as bytes that are the same on every machine. With a null buffer, it gives only their length.
IntercutResult intercut_ledger_save(struct IntercutLedger *ledger, uint8_t *buffer, size_t capacity, size_t *length);

// Goes to a saved state, as for a rollback. After a failure it is as it was.
IntercutResult intercut_ledger_load(struct IntercutLedger *ledger, const uint8_t *bytes, size_t length);

// Gives one of the question's options.
IntercutResult intercut_presenter_option(struct IntercutPresenter *presenter,
                                         uint32_t index,
                                         struct IntercutOption *out);

// Gives one of the signals: the moments in their order, and then the spans.
IntercutResult intercut_presenter_signal(struct IntercutPresenter *presenter,
                                         uint32_t index,
                                         struct IntercutSignal *out);

// Gives one of those who have a part in the scene.
IntercutResult intercut_presenter_performance(struct IntercutPresenter *presenter,
                                              uint32_t index,
                                              struct IntercutPerformance *out);

// Gives one of the sounds.
IntercutResult intercut_presenter_sound(struct IntercutPresenter *presenter, uint32_t index, struct IntercutSound *out);

// Makes a presenter, which keeps its own copy of the scenes. `options` may be null.
IntercutResult intercut_presenter_new(const struct IntercutScenes *scenes,
                                      const struct IntercutPresenterOptions *options,
                                      struct IntercutPresenter **out);

// Gives the frame to draw now. `stage` may be null, for scenes that film nobody.
IntercutResult intercut_presenter_frame(struct IntercutPresenter *presenter,
                                        const struct IntercutLedger *ledger,
                                        const struct IntercutStage *stage,
                                        const struct IntercutView *view,
                                        struct IntercutFrame *out);

// Lets the cameras see a tick that may get no frame, so that every frame rate gives the same film. It is optional. Do
// not call it for the ticks that a rollback plays over.
IntercutResult intercut_presenter_catch_up(struct IntercutPresenter *presenter,
                                           const struct IntercutLedger *ledger,
                                           const struct IntercutStage *stage,
                                           const struct IntercutView *view);

// Skips the last frame's scene, if it may be skipped. The next frame is free of it, and has the skip in its commands.
IntercutResult intercut_presenter_skip(struct IntercutPresenter *presenter);

// Goes on to the next line, on this screen alone.
IntercutResult intercut_presenter_next_line(struct IntercutPresenter *presenter);

// Votes for the option with this id. It is refused unless the last frame's question has one.
IntercutResult intercut_presenter_vote(struct IntercutPresenter *presenter, const char *option);

// Call it when the player moves their camera or gives an order. It ends a transmission's pan.
IntercutResult intercut_presenter_end_pan(struct IntercutPresenter *presenter);

// Call it after a load or a seek. The next frame is that of a viewer who has just come, and has skipped nothing.
IntercutResult intercut_presenter_forget(struct IntercutPresenter *presenter);

// Changes one of the viewer's comfort settings by its key, such as `shake` or `reduced_motion`. A switch is off at 0.
IntercutResult intercut_presenter_set_comfort(struct IntercutPresenter *presenter, const char *key, float value);

// Reads the `[scenes.ID]` tables of a file, and the scene files, translations and scripts beside it.
IntercutResult intercut_scenes_open(const char *path, struct IntercutScenes **out);

// The same from memory. The first file is the main one, and the rest are those that it names.
IntercutResult intercut_scenes_parse(const char *const *names,
                                     const char *const *contents,
                                     size_t count,
                                     struct IntercutScenes **out);

// Gives a built-in sound as left and right samples in turn, 48,000 of each a second. With a null buffer, it gives only
// how many floats that takes.
IntercutResult intercut_cue_samples(const char *cue, float *buffer, size_t capacity, size_t *length);

// Makes a match on a relay, and takes its first seat. It blocks until the relay has answered. With a null `relay`, the match
// is for this player alone, and needs no network. `player` may be null.
IntercutResult intercut_stream_host(const char *relay,
                                    const struct IntercutMatch *terms,
                                    const struct IntercutPlayer *player,
                                    struct IntercutStream **out);

// Enters a match of this game and these rules, or returns to it. It blocks until the setup has come.
IntercutResult intercut_stream_join(const char *invite,
                                    const char *game,
                                    uint32_t rules,
                                    const struct IntercutPlayer *player,
                                    struct IntercutStream **out);

// Opens a log. Its turns are always due, and a poll fails at the first hash that is not the game's.
IntercutResult intercut_stream_replay(const char *path, const char *game, uint32_t rules, struct IntercutStream **out);

// Gives the scenes that the host sent, as a new handle. A fault in them spoils only the show, so it is no error here.
IntercutResult intercut_stream_scenes(struct IntercutStream *stream, struct IntercutScenes **out);

// Says how it stood at its last poll.
IntercutResult intercut_stream_state(struct IntercutStream *stream, struct IntercutStreamState *out);

// Says who is in a seat.
IntercutResult intercut_stream_seat(struct IntercutStream *stream, int32_t seat, struct IntercutSeat *out);

// Takes the next notice.
IntercutResult intercut_stream_notice(struct IntercutStream *stream, struct IntercutNotice *out);

// Asks to pause the match out of this player's budget, or ends anyone's pause. The answer comes as a notice.
IntercutResult intercut_stream_set_paused(struct IntercutStream *stream, uint8_t is_paused);

// Asks for another speed, where 100 is the usual one. Only the first connected seat may.
IntercutResult intercut_stream_set_speed(struct IntercutStream *stream, uint16_t percent);

// Writes to everyone who is connected.
IntercutResult intercut_stream_chat(struct IntercutStream *stream, const char *message);

// Says what is due. On each frame, call it until nothing is. The first answer is a start or a restore, which also fills
// the ledger. Give it that same ledger from then on, and never step or load that yourself. `now` is any steady clock in
// seconds, and only a match that is played alone reads it.
IntercutResult intercut_stream_poll(struct IntercutStream *stream,
                                    struct IntercutLedger *ledger,
                                    double now,
                                    struct IntercutDue *out);

// Gives one of the turn's orders.
IntercutResult intercut_stream_order(struct IntercutStream *stream, uint32_t index, struct IntercutOrder *out);

// Ends a turn with the hash of the game's state. `snapshot` may be null. Players return and are repaired from snapshots,
// which must be the same bytes on every machine. Without them, they run the match again from its start. With `is_last`,
// the match ends here.
IntercutResult intercut_stream_end_turn(struct IntercutStream *stream,
                                        struct IntercutLedger *ledger,
                                        uint64_t hash,
                                        const uint8_t *snapshot,
                                        size_t length,
                                        uint8_t is_last);

// Sends an order of up to 64 KiB. It comes back once, in the same turn everywhere. In a pause or an outage it waits.
IntercutResult intercut_stream_send(struct IntercutStream *stream, const uint8_t *bytes, size_t length);

// Sends a frame's `commands`, unless they are on their way. Call it on every frame. A replay passes over them.
IntercutResult intercut_stream_commands(struct IntercutStream *stream,
                                        const struct IntercutLedger *ledger,
                                        const uint8_t *commands);

// Blocks until something may be due, for at most this long. It is for loops that have no frames to pace them.
IntercutResult intercut_stream_wait(struct IntercutStream *stream, uint32_t milliseconds);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* INTERCUT_H */
