// A walk where occlusion hides next to nothing: the same frames in a new world, and in one that has backed off.
#include "harness/level_timing.h"
#include "harness/report.h"
#include "suites/suites.h"

#include <math.h>
#include <stdio.h>

enum {
    /// Each ends at another camera. Their warm-ups differ in length, so that periodic work is sampled in every phase.
    WALK_COUNT = 8,
    /// With the short warm-up, these end before a view backs off.
    TIMED_FRAMES = 6,
    SHORT_WARM_UP_FRAMES = 1,
    LONG_WARM_UP_FRAMES = 48,
};

/// Returns the mean time of a frame.
static double measure_walks(const level_data* level, const char* name, const char* phase, uint32_t warm_up_frames) {
    path_timing total = {0};
    for (uint32_t walk = 0; walk < WALK_COUNT; walk++) {
        camera_path path = {.first_camera = walk * level->camera_count / WALK_COUNT,
                            .segment_count = 1,
                            .warm_up_frames = warm_up_frames + walk,
                            .timed_frames = TIMED_FRAMES,
                            .is_walking = true};
        path_timing timing = time_path(level, &path);
        total.mean_us += timing.mean_us / WALK_COUNT;
        total.worst_us = fmax(total.worst_us, timing.worst_us);
        total.hidden_percent += timing.hidden_percent / WALK_COUNT;
    }
    char phase_name[128];
    snprintf(phase_name, sizeof phase_name, "%s.%s", name, phase);
    report_path_timing(phase_name, total);
    return total.mean_us;
}

static void measure_back_off(const char* name) {
    level_data level = generate_terrain(1000000);
    double before_us = measure_walks(&level, name, "before", SHORT_WARM_UP_FRAMES);
    double after_us = measure_walks(&level, name, "after", LONG_WARM_UP_FRAMES);
    report_figure(before_us / after_us, "%s.speedup", name);
    free_level(&level);
}

void run_occlusion_back_off_suite(void) {
    run_if_selected("occlusion_limit.back_off", measure_back_off);
}
