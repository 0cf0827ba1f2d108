// Every function, used well and used badly. It is run under AddressSanitizer, in an empty folder.

#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <intercut.h>

#define OK(call) assert((call) == INTERCUT_RESULT_OK || !puts(intercut_last_error()))
#define FAILS(call, code, words) \
    assert(((call) == INTERCUT_RESULT_##code && strstr(intercut_last_error(), words)) || !puts(intercut_last_error()))
#define SAYS(text, words) assert((text) && strcmp(text, words) == 0)

static const char *const NAMES[] = {"story.toml", "de.po"};
static const char *const FILES[] = {
    "translations.de = 'de.po'\n[scenes.toll]\nlength = 6\nroles = ['payer']\nvalues = ['toll']\nsummary = 'A toll.'\n"
    "actors = [{ name = 'Clerk', kind = 'goblin', at = [5, 5] }]\n"
    "shots = [{ at = 0, kind = 'conversation', between = ['Grask', 'payer'] }]\n"
    "lines = [{ at = 0, speaker = 'payer', text = '{toll} gold, {player}?', fill = ['toll', 'player'] }, { at = 2, text = 'Yes.' }]\n"
    "sounds = [{ at = 0, cue = 'horn' }]\nsignals = [{ at = 0, until = 5, name = 'mark', on = 'Grask' }]\n"
    "beats = [{ at = 3, name = 'bell' }]\n"
    "ask = { at = 4, text = 'Pay?', options = [{ id = 'pay', text = 'Pay.' }, { id = 'no', text = 'No.' }], default = 'no' }",
    "msgid \"Yes.\"\nmsgstr \"Ja.\"\n",
};
static const char *const SEATS[] = {"Red", "Blue"};

static IntercutScenes *scenes;
static IntercutPresenter *presenter;
static IntercutFrame frame = {.size = sizeof frame};
static IntercutView view = {.size = sizeof view, .camera = {{0, 9, 9}, {0, 0, 0, 1}, 45}, .width = 1600, .height = 900, .speed = 1};
// What every callback's numbers are multiplied by.
static float factor = 1;

static uint8_t named(void *user, const char *name, uint32_t index, IntercutSubject *out) {
    FAILS(intercut_presenter_skip(presenter), BAD_HANDLE, "in use");
    assert(user == &factor && strcmp(name, "Grask") == 0);
    out->id = 1;
    out->position[0] = 3 * factor;
    return index == 0;
}

static uint8_t with_id(void *user, uint64_t id, IntercutSubject *out) {
    (void)user;
    out->height = 2 * factor;
    return id == 7;
}

static const char *label(void *user, uint64_t id) {
    (void)user, (void)id;
    return factor == 1 ? "Hilde" : "\xff";
}

static float ground(void *user, const float *point) {
    (void)user, (void)point;
    return 0.5f * factor;
}

static uint8_t cast(void *user, const IntercutProbe *probe, float *distance) {
    (void)user;
    *distance = probe->radius * factor;
    return factor != 1;
}

static uint8_t is_under_attack(void *user, int32_t seat) { return user && seat == 0; }

static const IntercutStage STAGE = {sizeof STAGE, &factor, named, with_id, label, NULL, ground, cast, is_under_attack};

static void play_toll(IntercutLedger *ledger) {
    IntercutPlayOptions options = {
        .size = sizeof options,
        .role_count = 1, .roles = (const char *[]){"payer"}, .cast = (uint64_t[]){7},
        .value_count = 1, .value_names = (const char *[]){"toll"}, .values = (int64_t[]){50},
    };
    OK(intercut_ledger_play(ledger, scenes, "toll", INTERCUT_EVERYONE, &options));
}

static void show(IntercutLedger *ledger) { OK(intercut_presenter_frame(presenter, ledger, &STAGE, &view, &frame)); }

static IntercutLedgerState state_of(IntercutLedger *ledger) {
    IntercutLedgerState state = {.size = sizeof state};
    OK(intercut_ledger_state(ledger, &state));
    return state;
}

static void a_game_with_its_own_netcode_skips_votes_and_rolls_back(void) {
    IntercutLedger *ledger;
    OK(intercut_ledger_new(3, 0, &ledger));
    OK(intercut_ledger_begin_tick(ledger));
    play_toll(ledger);
    OK(intercut_presenter_catch_up(presenter, ledger, &STAGE, &view));
    show(ledger);
    SAYS(frame.speaker, "Hilde");
    SAYS(frame.line, "50 gold, Red?");
    assert(frame.is_locked && frame.is_under_attack && frame.performance_count == 3);
    IntercutSound sound = {.size = sizeof sound};
    IntercutSignal span = {.size = sizeof span};
    IntercutPerformance clerk = {.size = sizeof clerk};
    OK(intercut_presenter_sound(presenter, 0, &sound));
    OK(intercut_presenter_signal(presenter, 0, &span));
    for (uint32_t i = 0; !clerk.is_actor; i++) OK(intercut_presenter_performance(presenter, i, &clerk));
    assert(span.is_span && span.position[0] == 3 && clerk.position[1] == 0.5f && sound.gain == 1);
    size_t length;
    OK(intercut_cue_samples(sound.cue, NULL, 0, &length));
    assert(length > 96000);
    OK(intercut_presenter_set_comfort(presenter, "effects_volume", 0.5f));
    OK(intercut_presenter_end_pan(presenter));
    OK(intercut_presenter_next_line(presenter));
    show(ledger);
    OK(intercut_presenter_sound(presenter, 0, &sound));
    SAYS(frame.line, "Ja.");
    assert(sound.gain == 0.5f);

    uint8_t saved[4096];
    uint64_t hash = state_of(ledger).hash;
    FAILS(intercut_ledger_save(ledger, saved, 3, &length), BAD_ARGUMENT, "room for 3");
    OK(intercut_ledger_save(ledger, saved, sizeof saved, &length));
    OK(intercut_presenter_skip(presenter));
    show(ledger);
    SAYS(frame.summary, "A toll.");
    FAILS(intercut_presenter_vote(presenter, "haggle"), REFUSED, "haggle");
    OK(intercut_presenter_vote(presenter, "pay"));
    show(ledger);
    IntercutOption option = {.size = sizeof option};
    OK(intercut_presenter_option(presenter, 0, &option));
    assert(!frame.is_locked && frame.waiting_for == 2 && option.voters == 1 && !option.is_default);
    for (int attempt = 0; attempt < 2; attempt++) {
        OK(intercut_ledger_begin_tick(ledger));
        OK(intercut_ledger_commands(ledger, 0, frame.commands));
        OK(intercut_ledger_set_connected(ledger, 1, 0));
        OK(intercut_ledger_end_records(ledger));
        char told[200] = "";
        for (uint32_t i = 0; i < state_of(ledger).change_count; i++) {
            IntercutChange change = {.size = sizeof change};
            OK(intercut_ledger_change(ledger, i, &change));
            sprintf(told + strlen(told), "%u%s ", change.kind, change.name);
        }
        SAYS(&told[0], "3 5pay 8 4bell 6pay 7answered ");
        FAILS(intercut_ledger_load(ledger, saved, length - 1), BAD_DATA, "no saved ledger");
        assert(state_of(ledger).is_idle && state_of(ledger).hash != hash);
        OK(intercut_ledger_load(ledger, saved, length));
        assert(state_of(ledger).hash == hash);
    }
    OK(intercut_ledger_stop(ledger, "toll"));
    assert(state_of(ledger).is_idle);
    OK(intercut_free(ledger));
}

static void callbacks_that_give_nonsense_leave_a_finite_picture(void) {
    IntercutLedger *ledger;
    OK(intercut_ledger_new(1, 0, &ledger));
    const float factors[] = {NAN, INFINITY, -1e38f, 0, -1};
    for (int i = 0; i < 100; i++) {
        factor = view.fraction = view.camera.rotation[0] = view.camera.position[1] = factors[i / 20];
        OK(intercut_ledger_begin_tick(ledger));
        if (i % 10 == 0) play_toll(ledger);
        show(ledger);
        const float *turn = frame.camera.rotation, *eye = frame.camera.position;
        assert(isfinite(eye[0] + eye[1] + eye[2] + turn[0] + turn[1] + turn[2] + turn[3] + frame.camera.fov_degrees));
    }
    factor = 1;
    OK(intercut_presenter_forget(presenter));
    OK(intercut_presenter_frame(presenter, ledger, NULL, &view, &frame));
    OK(intercut_free(ledger));
}

static void bad_handles_pointers_sizes_and_texts_are_errors(void) {
    IntercutLedger *ledger, *stale;
    OK(intercut_ledger_new(1, 0, &stale));
    OK(intercut_free(stale));
    OK(intercut_ledger_new(1, 0, &ledger));
    FAILS(intercut_ledger_begin_tick(NULL), BAD_HANDLE, "ledger is null");
    FAILS(intercut_ledger_begin_tick(stale), BAD_HANDLE, "freed");
    FAILS(intercut_ledger_begin_tick((IntercutLedger *)presenter), BAD_HANDLE, "another kind");
    FAILS(intercut_ledger_begin_tick((IntercutLedger *)&frame), BAD_HANDLE, "never a handle");
    FAILS(intercut_free(stale), BAD_HANDLE, "already");
    OK(intercut_free(NULL));
    FAILS(intercut_ledger_new(1, 0, NULL), BAD_ARGUMENT, "null");
    FAILS(intercut_ledger_commands(ledger, 16, frame.commands), BAD_ARGUMENT, "no seat 16");
    FAILS(intercut_ledger_commands(ledger, 0, NULL), BAD_ARGUMENT, "`commands` is null");
    FAILS(intercut_ledger_play(ledger, scenes, "to\xc3", 1, NULL), BAD_ARGUMENT, "`scene` is not UTF-8, from its byte 2");
    FAILS(intercut_ledger_play(ledger, scenes, "other", 1, NULL), REFUSED, "no scene named");
    FAILS(intercut_presenter_signal(presenter, 99, &(IntercutSignal){.size = sizeof(IntercutSignal)}), BAD_ARGUMENT, "index 99");
    FAILS(intercut_ledger_state(ledger, &(IntercutLedgerState){0}), BAD_ARGUMENT, "Set its `size`");
    FAILS(intercut_presenter_set_comfort(presenter, "volume", 1), BAD_ARGUMENT, "no setting");

    // A program that was built for a later release has larger structs.
    struct { IntercutLedgerState known; uint64_t later; } larger = {{.size = sizeof larger}, 42};
    OK(intercut_ledger_state(ledger, &larger.known));
    assert(larger.known.is_idle && larger.known.size == sizeof larger && larger.later == 42);

    IntercutScenes *broken = scenes;
    FAILS(intercut_scenes_parse(NAMES, (const char *[]){"[scenes.a]\nlength = 'long'"}, 1, &broken), BAD_DATA, "story.toml:2");
    FAILS(intercut_scenes_open("missing.toml", &broken), BAD_DATA, "missing.toml");
    assert(!broken);
    IntercutPresenter *other;
    FAILS(intercut_presenter_new(scenes, &(IntercutPresenterOptions){.size = sizeof(IntercutPresenterOptions), .axes = 9}, &other), BAD_ARGUMENT, "axes");
    IntercutStream *stream;
    FAILS(intercut_stream_join("nonsense", "game", 1, NULL, &stream), BAD_ARGUMENT, "invite");
    IntercutPlayer with_spare = {.size = sizeof with_spare, .spare = "no such place"};
    const char *invite = "intercut://127.0.0.1:1/0123456789abcdef/0123456789abcdef0123456789abcdef";
    FAILS(intercut_stream_join(invite, "game", 1, &with_spare, &stream), BAD_ARGUMENT, "not an address");
    FAILS(intercut_stream_host(NULL, &(IntercutMatch){.size = sizeof(IntercutMatch), .game = "game"}, NULL, &stream), MATCH_FAILED, "seats");
    OK(intercut_free(ledger));
}

// Runs a game whose state is the sum of its orders, and gives the last poll's result.
static IntercutResult run_sums(IntercutStream *stream, IntercutLedger *ledger, double *now, int frames, uint64_t *sum) {
    IntercutDue due = {.size = sizeof due};
    for (; frames > 0; frames -= due.kind == INTERCUT_DUE_KIND_NOTHING) {
        IntercutResult result = intercut_stream_poll(stream, ledger, *now += 0.01, &due);
        if (result != INTERCUT_RESULT_OK) return result;
        if (due.kind != INTERCUT_DUE_KIND_TURN) continue;
        FAILS(intercut_stream_poll(stream, ledger, *now, &due), BAD_ARGUMENT, "not been ended");
        IntercutOrder order = {.size = sizeof order};
        for (uint32_t i = 0; i < due.order_count; i++) {
            OK(intercut_stream_order(stream, i, &order));
            *sum += order.bytes[0];
        }
        OK(intercut_stream_end_turn(stream, ledger, *sum, due.wants_snapshot ? (uint8_t *)sum : NULL, sizeof *sum, 0));
    }
    return INTERCUT_RESULT_OK;
}

static void a_match_alone_pauses_chats_and_leaves_a_log_that_replays(void) {
    IntercutMatch terms = {sizeof terms, "sums", 1, 5, 1, SEATS, scenes, (const uint8_t *)"map", 3, 300};
    IntercutPlayer player = {.size = sizeof player, .name = "One", .log = "sums.iclog"};
    IntercutStream *stream;
    IntercutLedger *ledger;
    double now = 0;
    uint64_t sum = 0;
    OK(intercut_stream_host(NULL, &terms, &player, &stream));
    OK(intercut_ledger_new(0, 0, &ledger));
    FAILS(intercut_stream_end_turn(stream, ledger, 0, NULL, 0, 0), BAD_ARGUMENT, "no turn");
    FAILS(intercut_stream_poll(stream, ledger, NAN, &(IntercutDue){.size = sizeof(IntercutDue)}), BAD_ARGUMENT, "`now`");
    OK(run_sums(stream, ledger, &now, 20, &sum));
    OK(intercut_stream_send(stream, (uint8_t[]){9}, 1));
    OK(intercut_stream_chat(stream, "Hello"));
    OK(intercut_stream_set_paused(stream, 1));
    OK(run_sums(stream, ledger, &now, 20, &sum));
    OK(intercut_stream_wait(stream, 1));
    IntercutStreamState state = {.size = sizeof state};
    IntercutNotice notice = {.size = sizeof notice};
    IntercutSeat seat = {.size = sizeof seat};
    OK(intercut_stream_state(stream, &state));
    assert(state.status == INTERCUT_STATUS_PAUSED && state.speed == 0 && state.seed == 5 && !memcmp(state.setup, "map", 3));
    OK(intercut_stream_notice(stream, &notice));
    SAYS(notice.text, "Red (One): Hello");
    OK(intercut_stream_seat(stream, 0, &seat));
    SAYS(seat.player, "One");
    OK(intercut_stream_set_paused(stream, 0));
    OK(intercut_stream_set_speed(stream, 400));
    OK(run_sums(stream, ledger, &now, 500, &sum));
    OK(intercut_stream_state(stream, &state));
    assert(state.status == INTERCUT_STATUS_FINISHED && sum == 9);
    OK(intercut_free(stream));

    for (uint64_t start = 0; start < 2; start++) {
        sum = start;
        OK(intercut_stream_replay("sums.iclog", "sums", 1, &stream));
        FAILS(intercut_stream_send(stream, NULL, 0), REFUSED, "replay");
        if (start == 0) OK(run_sums(stream, ledger, &now, 1, &sum));
        else FAILS(run_sums(stream, ledger, &now, 1, &sum), MATCH_FAILED, "differs from the log on tick 0");
        OK(intercut_free(stream));
    }
    OK(intercut_free(ledger));
}

int main(void) {
    setbuf(stdout, NULL);
    IntercutPresenterOptions options = {.size = sizeof options, .language = "de", .seat_count = 2, .seat_names = SEATS};
    OK(intercut_scenes_parse(NAMES, FILES, 2, &scenes));
    void (*const tests[])(void) = {
        a_game_with_its_own_netcode_skips_votes_and_rolls_back,
        callbacks_that_give_nonsense_leave_a_finite_picture,
        bad_handles_pointers_sizes_and_texts_are_errors,
        a_match_alone_pauses_chats_and_leaves_a_log_that_replays,
    };
    for (int i = 0; i < 4; i++) {
        OK(intercut_presenter_new(scenes, &options, &presenter));
        tests[i]();
        OK(intercut_free(presenter));
    }
    OK(intercut_free(scenes));
    puts("all four passed");
}
