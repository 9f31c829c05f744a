// One view's occlusion with two workers against the same with one, as a geometric mean over the levels.
#include "harness/level_timing.h"
#include "harness/options.h"
#include "harness/report.h"
#include "suites/suites.h"

#include <math.h>

enum {
    OBJECT_COUNT = 100000
};

typedef struct speedup_figure {
    const char* name;
    camera_motion motion;
    double log_sum;
    uint32_t level_count;
} speedup_figure;

static void measure_level(level_data* level, void* context) {
    speedup_figure* figure = context;
    pad_objects(level, OBJECT_COUNT);
    camera_path path = make_camera_path(level, figure->motion);
    double speedup = measure_path_speedup(level, &path);
    report_figure(speedup, "%s.%s", figure->name, level->name);
    figure->log_sum += log(speedup);
    figure->level_count++;
}

static void measure_speedup(const char* name, camera_motion motion) {
    if (is_selected(name)) {
        speedup_figure figure = {.name = name, .motion = motion};
        visit_levels(get_level_directory(), measure_level, &figure);
        report_figure(exp(figure.log_sum / figure.level_count), "%s", name);
    }
}

void run_occlusion_threads_suite(void) {
    measure_speedup("occlusion.threads.speedup_2", MOTION_CUT);
    measure_speedup("occlusion.threads.walk.speedup_2", MOTION_WALK);
}
