// An IK throttle: close characters are solved in every frame, farther ones take turns, and hidden ones are skipped.
#include "check.h"

#include <heed/heed.h>

#include <stdio.h>

enum {
    CHARACTER_COUNT = 400,
    FRAME_NS = 16000000
};

typedef struct character {
    heed_sphere bounds;
    uint64_t solved_ns;
} character;

static character characters[CHARACTER_COUNT];

/// A game would plant the feet here. With `tick->is_first`, the last pose is stale, so it would snap rather than ease.
static void solve_ik(character* self, const heed_member_tick* tick) {
    self->solved_ns += tick->elapsed_ns;
}

/// Returns how many characters were solved.
static uint32_t run_frame(heed_throttle* throttle, const heed_view* view) {
    check(heed_throttle_update(throttle, view, &characters[0].bounds, CHARACTER_COUNT, sizeof *characters, FRAME_NS));
    heed_member_ticks ticks = heed_throttle_get_ticks(throttle, HEED_GAME_IK);
    for (uint32_t i = 0; i < ticks.count; i++) {
        solve_ik(&characters[ticks.items[i].user_data], &ticks.items[i]);
    }
    return ticks.count;
}

static void run_second_looking_at(heed_throttle* throttle, const char* name, heed_vec3 target) {
    heed_lens lens;
    check(heed_lens_look_at((heed_vec3){0, 1, 0}, target, (heed_vec3){0, 1, 0}, 1.05f, 16.0f / 9, 0.1f, 500, &lens));
    heed_view view = heed_lens_view(&lens);
    uint32_t solved_count = 0;
    for (int frame = 0; frame < 60; frame++) {
        solved_count = run_frame(throttle, &view);
    }
    printf("looking %s: %u of %d solved in a frame\n", name, solved_count, CHARACTER_COUNT);
}

int main(void) {
    heed_throttle_def def = heed_default_throttle_def();
    heed_throttle* throttle;
    check(heed_throttle_create(&def, &throttle));

    // They stand in a line ahead: 40 are within 20 m, and another 80 within 60 m.
    for (int i = 0; i < CHARACTER_COUNT; i++) {
        characters[i].bounds = (heed_sphere){{0, 1, -0.75f - 0.5f * (float)i}, 0.5f};
    }
    run_second_looking_at(throttle, "ahead", (heed_vec3){0, 1, -1});
    run_second_looking_at(throttle, "behind", (heed_vec3){0, 1, 1});

    heed_throttle_destroy(throttle);
    return 0;
}
