// Two heroes meet a toll-keeper, vote, and walk through his gate. The arrow keys move.
//
// `gate` plays alone. `gate host ADDRESS [LOG]` prints an invite for `gate join INVITE`. `gate replay LOG` checks a log.

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <intercut.h>
#include <raylib.h>
#include <raymath.h>

// Places are in centimetres, since floats differ between machines. North is -Z.
enum { GATE = -300, TOLL = 120, PACE = 20, RULES = 1 };
static const char *const GAME = "gate-c";
static const char *const SEATS[] = {"Red", "Blue"};
static const char *const NAMES[] = {"Hilde", "Orm", "Grask"};

// The whole game. It has no padding, so its bytes are its snapshot.
typedef struct Road {
    struct { int32_t at[2], moved[2], way[2]; } heroes[2];
    int32_t is_open;
} Road;

typedef struct Game {
    Road road;
    IntercutStream *stream;
    IntercutScenes *scenes;
    IntercutLedger *ledger;
    IntercutPresenter *presenter;
} Game;

static void check(IntercutResult result) {
    if (result != INTERCUT_RESULT_OK) {
        fprintf(stderr, "error: %s\n", intercut_last_error());
        exit(1);
    }
}

static int32_t clamp(int32_t value, int32_t least, int32_t most) {
    return value < least ? least : value > most ? most : value;
}

static uint64_t hash(const Road *road) {
    uint64_t sum = 0;
    for (size_t i = 0; i < sizeof *road; i++) sum = sum * 1099511628211u + ((const uint8_t *)road)[i];
    return sum;
}

static void run_turn(Game *game, const IntercutDue *due) {
    Road *road = &game->road;
    for (uint32_t i = 0; i < due->order_count; i++) {
        IntercutOrder order = {.size = sizeof order};
        check(intercut_stream_order(game->stream, i, &order));
        if (order.length != 2 || order.seat > 1) continue;
        for (int axis = 0; axis < 2; axis++) road->heroes[order.seat].way[axis] = clamp((int8_t)order.bytes[axis], -1, 1);
    }
    IntercutLedgerState ledger = {.size = sizeof ledger};
    check(intercut_ledger_state(game->ledger, &ledger));
    for (uint32_t i = 0; i < ledger.change_count; i++) {
        IntercutChange change = {.size = sizeof change};
        check(intercut_ledger_change(game->ledger, i, &change));
        if (change.kind == INTERCUT_CHANGE_KIND_ANSWERED) road->is_open = 1;
    }
    if (ledger.tick == 40) check(intercut_ledger_play(game->ledger, game->scenes, "toll", INTERCUT_EVERYONE, NULL));

    const int32_t least[] = {-180, road->is_open ? 3 * GATE : TOLL}, most[] = {180, 600};
    uint8_t all_are_through = 1;
    for (int seat = 0; seat < 2; seat++) {
        for (int axis = 0; axis < 2; axis++) {
            int32_t was = road->heroes[seat].at[axis];
            road->heroes[seat].at[axis] = clamp(was + PACE * road->heroes[seat].way[axis], least[axis], most[axis]);
            road->heroes[seat].moved[axis] = road->heroes[seat].at[axis] - was;
        }
        if (ledger.connected >> seat & 1 && road->heroes[seat].at[1] >= 2 * GATE) all_are_through = 0;
    }
    const uint8_t *snapshot = due->wants_snapshot ? (const uint8_t *)road : NULL;
    check(intercut_stream_end_turn(game->stream, game->ledger, hash(road), snapshot, sizeof *road, all_are_through));
}

// Does all that is due, and says how the match stands.
static IntercutStreamState update(Game *game, double now) {
    IntercutDue due = {.size = sizeof due};
    do {
        check(intercut_stream_poll(game->stream, game->ledger, now, &due));
        if (due.kind == INTERCUT_DUE_KIND_START) game->road = (Road){.heroes = {{.at = {-80, 200}}, {.at = {140, 300}}}};
        if (due.kind == INTERCUT_DUE_KIND_RESTORE && due.snapshot_length == sizeof game->road) {
            memcpy(&game->road, due.snapshot, sizeof game->road);
        }
        if (due.kind == INTERCUT_DUE_KIND_TURN) run_turn(game, &due);
    } while (due.kind != INTERCUT_DUE_KIND_NOTHING);
    IntercutStreamState state = {.size = sizeof state};
    check(intercut_stream_state(game->stream, &state));
    return state;
}

static uint8_t subject_named(void *user, const char *name, uint32_t index, IntercutSubject *out) {
    const Road *road = user;
    while (out->id < 3 && strcmp(name, NAMES[out->id]) != 0) out->id++;
    if (index > 0 || out->id == 3) return 0;
    if (out->id == 2) {
        out->position[2] = -1;
        memcpy(out->rotation, (float[]){0, 1, 0, 0}, sizeof out->rotation);
        return 1;
    }
    for (int axis = 0; axis < 2; axis++) {
        out->position[2 * axis] = (float)road->heroes[out->id].at[axis] / 100;
        out->moved[2 * axis] = (float)road->heroes[out->id].moved[axis] / 100;
    }
    return 1;
}

static Vector3 vector(const float parts[3]) { return (Vector3){parts[0], parts[1], parts[2]}; }

static Vector3 turned(Vector3 way, const float rotation[4]) {
    return Vector3RotateByQuaternion(way, (Quaternion){rotation[0], rotation[1], rotation[2], rotation[3]});
}

static void draw_figure(Vector3 feet, const float rotation[4], Color colour) {
    Vector3 head = Vector3Add(feet, (Vector3){0, 1.56f, 0});
    DrawCylinder(feet, 0.2f, 0.3f, 1.32f, 12, colour);
    DrawSphereEx(head, 0.22f, 8, 12, (Color){230, 184, 148, 255});
    DrawSphereEx(Vector3Add(head, turned((Vector3){0, -0.02f, -0.22f}, rotation)), 0.05f, 4, 6, BROWN);
}

static void draw_world(Game *game, const IntercutFrame *frame, float fraction) {
    const IntercutCamera *lens = &frame->camera;
    Vector3 eye = vector(lens->position), ahead = turned((Vector3){0, 0, -1}, lens->rotation);
    BeginMode3D((Camera3D){eye, Vector3Add(eye, ahead), turned((Vector3){0, 1, 0}, lens->rotation), lens->fov_degrees, 0});
    DrawPlane(Vector3Zero(), (Vector2){200, 200}, (Color){90, 140, 76, 255});
    DrawCube((Vector3){-12, 1.5f, -3}, 19.6f, 3, 0.8f, GRAY);
    DrawCube((Vector3){12, 1.5f, -3}, 19.6f, 3, 0.8f, GRAY);
    DrawCube((Vector3){0, game->road.is_open ? 4 : 1.3f, -3}, 4.4f, 2.6f, 0.2f, DARKBROWN);
    for (int i = 0; i < 3; i++) {
        IntercutSubject it = {.size = sizeof it, .rotation = {0, 0, 0, 1}};
        subject_named(&game->road, NAMES[i], 0, &it);
        Vector3 feet = Vector3Add(vector(it.position), Vector3Scale(vector(it.moved), fraction - 1));
        draw_figure(feet, it.rotation, (Color[]){MAROON, DARKBLUE, DARKGREEN}[i]);
    }
    for (uint32_t i = 0; i < frame->performance_count; i++) {
        IntercutPerformance it = {.size = sizeof it};
        check(intercut_presenter_performance(game->presenter, i, &it));
        if (it.is_actor) draw_figure(vector(it.position), it.rotation, DARKPURPLE);
    }
    EndMode3D();
}

static void draw_row(const char *text, int y, Color ink) {
    DrawRectangle(160, y, GetScreenWidth() - 320, 36, (Color){8, 8, 10, 235});
    DrawText(text, 176, y + 8, 20, ink);
}

// Draws the bars and the words, and takes the keys that answer them.
static void overlay(Game *game, const IntercutFrame *frame) {
    int width = GetScreenWidth(), height = GetScreenHeight(), bars = (int)frame->bars, key = GetKeyPressed();
    DrawRectangle(0, 0, width, bars, BLACK);
    DrawRectangle(0, height - bars, width, bars, BLACK);
    int y = height - 52 - 36 * (int)frame->option_count;
    if (frame->question) draw_row(frame->question, y, GOLD);
    else if (frame->line) draw_row(TextFormat("%s: %s", frame->speaker ? frame->speaker : "", frame->line), y, WHITE);
    if (frame->summary) draw_row(frame->summary, y - 44, WHITE);
    const char *hint = frame->is_skippable ? "Esc: skip" : NULL;
    if (frame->waiting_for) hint = TextFormat("Waiting for %s", SEATS[frame->waiting_for > 1]);
    if (hint) draw_row(hint, 16, WHITE);
    for (uint32_t i = 0; i < frame->option_count; i++) {
        IntercutOption option = {.size = sizeof option};
        check(intercut_presenter_option(game->presenter, i, &option));
        const char *red = option.voters & 1 ? " [Red]" : "", *blue = option.voters & 2 ? " [Blue]" : "";
        draw_row(TextFormat("%u. %s%s%s", i + 1, option.text, red, blue), y += 36, WHITE);
        if (key == KEY_ONE + (int)i) check(intercut_presenter_vote(game->presenter, option.id));
    }
    if (key == KEY_ESCAPE) check(intercut_presenter_skip(game->presenter));
    if (key == KEY_SPACE) check(intercut_presenter_next_line(game->presenter));
}

static void play(Game *game) {
    IntercutPresenterOptions options = {.size = sizeof options, .hand_back_seconds = 0.7f};
    check(intercut_presenter_new(game->scenes, &options, &game->presenter));
    IntercutStage stage = {.size = sizeof stage, .user = &game->road, .subject_named = subject_named};
    IntercutView view = {.size = sizeof view, .camera = {{0, 7, 11}, {-0.281f, 0, 0, 0.96f}, 45}, .width = 960, .height = 540};
    SetTraceLogLevel(LOG_WARNING);
    InitWindow((int)view.width, (int)view.height, "Intercut in C");
    SetExitKey(KEY_NULL);
    SetTargetFPS(60);
    int8_t sent[2] = {0, 0};
    while (!WindowShouldClose()) {
        IntercutStreamState state = update(game, GetTime());
        if (state.status == INTERCUT_STATUS_FINISHED) break;
        view.seat = state.seat;
        view.fraction = state.fraction;
        view.speed = state.speed;
        IntercutFrame frame = {.size = sizeof frame};
        check(intercut_presenter_frame(game->presenter, game->ledger, &stage, &view, &frame));
        check(intercut_stream_commands(game->stream, game->ledger, frame.commands));
        int8_t way[] = {(int8_t)(IsKeyDown(KEY_RIGHT) - IsKeyDown(KEY_LEFT)), (int8_t)(IsKeyDown(KEY_DOWN) - IsKeyDown(KEY_UP))};
        if (!frame.is_locked && memcmp(way, sent, 2) != 0 && intercut_stream_send(game->stream, (uint8_t *)way, 2) == 0) {
            memcpy(sent, way, 2);
        }
        BeginDrawing();
        ClearBackground(SKYBLUE);
        draw_world(game, &frame, state.fraction);
        overlay(game, &frame);
        EndDrawing();
    }
    CloseWindow();
}

int main(int count, char **words) {
    const char *mode = count > 2 ? words[1] : "alone", *place = count > 2 ? words[2] : NULL;
    IntercutPlayer player = {.size = sizeof player, .log = count > 3 ? words[3] : NULL};
    Game game = {0};
    if (strcmp(mode, "join") == 0) {
        check(intercut_stream_join(place, GAME, RULES, &player, &game.stream));
    } else if (strcmp(mode, "replay") == 0) {
        check(intercut_stream_replay(place, GAME, RULES, &game.stream));
    } else {
        check(intercut_scenes_open("gate.toml", &game.scenes));
        IntercutMatch terms = {.size = sizeof terms, .game = GAME, .rules = RULES, .seat_count = 2, .seat_names = SEATS, .scenes = game.scenes};
        check(intercut_stream_host(place, &terms, &player, &game.stream));
        intercut_free(game.scenes);
    }
    check(intercut_stream_scenes(game.stream, &game.scenes));
    check(intercut_ledger_new(0, 0, &game.ledger));
    IntercutStreamState state = {.size = sizeof state};
    check(intercut_stream_state(game.stream, &state));
    if (state.invite) printf("invite %s\n", state.invite);
    fflush(stdout);

    if (strcmp(mode, "replay") != 0) play(&game);
    state = update(&game, 0);
    if (state.status == INTERCUT_STATUS_FINISHED) printf("finished with the hash %016" PRIx64 "\n", state.hash);
    void *handles[] = {game.presenter, game.ledger, game.scenes, game.stream};
    for (int i = 0; i < 4; i++) check(intercut_free(handles[i]));
    return 0;
}
