// Prints each frame of parity.toml, at 40 a second and in Unreal's axes.

#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include <intercut.h>

static uint8_t archer(void *user, const char *kind, IntercutSubject *out) {
    (void)user, (void)kind;
    out->height = 170;
    out->radius = 36;
    return 1;
}

static uint8_t subject_named(void *user, const char *name, uint32_t index, IntercutSubject *out) {
    int is_orm = strcmp(name, "Orm") == 0;
    float half_turn = (is_orm ? 250.0f : 90.0f) * 3.14159265f / 360;
    archer(user, name, out);
    out->id = (uint64_t)is_orm;
    out->position[0] = is_orm ? -1500 : -1600;
    out->position[1] = is_orm ? 1700 : 1400;
    out->rotation[2] = sinf(half_turn);
    out->rotation[3] = cosf(half_turn);
    out->height = is_orm ? 170 : 140;
    return index == 0;
}

int main(int count, char **words) {
    IntercutScenes *scenes;
    IntercutLedger *ledger;
    IntercutPresenter *presenter;
    IntercutPresenterOptions options = {.size = sizeof options, .axes = INTERCUT_AXES_UNREAL};
    assert(count == 2 && !intercut_scenes_open(words[1], &scenes) && !intercut_ledger_new(1, 0, &ledger));
    assert(!intercut_presenter_new(scenes, &options, &presenter));
    IntercutStage stage = {.size = sizeof stage, .subject_named = subject_named, .actor_of_kind = archer};
    IntercutView view = {.size = sizeof view, .camera = {.fov_degrees = 90}, .width = 1920, .height = 1080, .speed = 1};
    for (int index = 0;; index++) {
        if (index % 2 == 0) assert(!intercut_ledger_begin_tick(ledger) && !intercut_ledger_end_records(ledger));
        if (index == 0) assert(!intercut_ledger_play(ledger, scenes, "all", INTERCUT_EVERYONE, NULL));
        view.fraction = (float)(index % 2) / 2;
        IntercutFrame frame = {.size = sizeof frame};
        assert(!intercut_presenter_frame(presenter, ledger, &stage, &view, &frame));
        if (!frame.scene) break;
        const float *eye = frame.camera.position, *turn = frame.camera.rotation, *at;
        printf("{\"t\":%f,\"eye\":[%f,%f,%f],", frame.time, eye[0], eye[1], eye[2]);
        printf("\"rotation\":[%f,%f,%f,%f],\"fov\":%f,", turn[0], turn[1], turn[2], turn[3], frame.camera.fov_degrees);
        printf(frame.line ? "\"line\":\"%s\",\"signals\":[" : "\"line\":%s,\"signals\":[", frame.line ? frame.line : "null");
        for (uint32_t i = 0; i < frame.signal_count; i++) {
            IntercutSignal signal = {.size = sizeof signal};
            assert(!intercut_presenter_signal(presenter, i, &signal));
            at = signal.position;
            printf("{\"name\":\"%s\",\"at\":[%f,%f,%f],\"data\":%s}", signal.name, at[0], at[1], at[2], signal.data);
        }
        puts("]}");
    }
    assert(!intercut_free(presenter) && !intercut_free(ledger) && !intercut_free(scenes));
}
