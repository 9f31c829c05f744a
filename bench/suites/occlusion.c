// A world's occlusion in each level: with a cut in every frame, on a walk, and with a still camera.
#include "harness/level_timing.h"
#include "harness/options.h"
#include "harness/report.h"
#include "suites/suites.h"

#include <stdio.h>

static const uint32_t object_counts[] = {3000, 100000};

static void measure_level(level_data* level, [[maybe_unused]] void* context) {
    for (size_t i = 0; i < sizeof object_counts / sizeof *object_counts; i++) {
        pad_objects(level, object_counts[i]);
        for (camera_motion motion = 0; motion < MOTION_COUNT; motion++) {
            char name[128];
            snprintf(name, sizeof name, "occlusion.%s.%uk.%s", motion_names[motion], object_counts[i] / 1000,
                     level->name);
            if (is_selected(name)) {
                camera_path path = make_camera_path(level, motion);
                report_path_timing(name, time_path(level, &path));
            }
        }
    }
}

void run_occlusion_suite(void) {
    if (is_selected("occlusion")) {
        visit_levels(get_level_directory(), measure_level, nullptr);
    }
}
