// Memory and work stay flat under endless churn. The argument is the number of frames.
#include "robustness/game.h"

#include <time.h>

enum {
    LAP_COUNT = 10
};

/// WASI has no clock(), and mingw no timespec_get.
static double get_time_us(void) {
#ifdef TIME_UTC
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
#else
    return (double)clock() * 1e6 / CLOCKS_PER_SEC;
#endif
}

static uint32_t frame_count;

static void memory_and_work_stay_flat(void) {
    static game g;
    game_start(&g, 0);
    uint64_t settled_bytes = 0, settled_work = 0;
    // Each row has a block of its own, and by chance all of them may come to have the same shape.
    uint32_t capacity = GAME_OBJECTS + GAME_ROWS * 48;
    CHECK_OK(heed_world_reserve(g.world, capacity, capacity));
    uint32_t lap_length = frame_count / LAP_COUNT;
    for (uint32_t lap = 0; lap < LAP_COUNT; lap++) {
        uint64_t peak_bytes = 0;
        double start = get_time_us();
        g.work = 0;
        for (uint32_t i = 0; i < lap_length; i++) {
            game_run_frame(&g);
            peak_bytes = g.tracker.bytes > peak_bytes ? g.tracker.bytes : peak_bytes;
        }
        double microseconds = get_time_us() - start;
        printf("  frame %7u: %.0f bytes, %.1f units of work and %.1f us a frame\n", g.frame, (double)peak_bytes,
               (double)g.work / lap_length, microseconds / lap_length);
        if (lap <= 1) {
            settled_bytes = peak_bytes;
            settled_work = g.work;
        }
        // A tree may reach a new largest size by chance. Over a million frames, this allows a byte in every hundred.
        CHECK(peak_bytes <= settled_bytes + 8192);
        CHECK(g.work < settled_work + settled_work / 5);
    }
    CHECK_EQUAL(heed_world_get_stats(g.world).slot_count, GAME_OBJECTS);
    CHECK_EQUAL(heed_scene_get_stats(heed_world_get_scene(g.world)).mesh_count, GAME_WALLS);
    game_end(&g);
}

int main(int argc, char** argv) {
    uint32_t default_frame_count = is_quick_run() ? 2000 : 10000;
    frame_count = argc > 1 ? (uint32_t)strtoul(argv[1], NULL, 0) : default_frame_count;
    RUN(memory_and_work_stay_flat);
    return 0;
}
