// What the default occlusion_limit saves in open terrain and loses in levels, and what large meshes take to prepare.
#include "harness/cpu_time.h"
#include "harness/options.h"
#include "harness/report.h"
#include "scenes/level.h"
#include "suites/suites.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    ROUNDS = 3
};

typedef struct limit_result {
    double median_us, worst_us, hidden_count, polygons;
} limit_result;

static uint32_t count_visible(const level_data* level, const heed_view* view, const heed_depth_buffer* buffer,
                              visible_list* visible) {
    heed_cull_def spheres = heed_default_cull_def();
    spheres.depth_buffer = buffer;
    spheres.kernel = get_selected_kernel();
    heed_cull_def boxes = spheres;
    spheres.spheres = level->spheres;
    spheres.count = level->sphere_count;
    boxes.boxes = level->boxes;
    boxes.count = level->box_count;
    heed_cull_stats sphere_stats = {.size = sizeof sphere_stats}, box_stats = sphere_stats;
    require(heed_cull_to_indices(view, &spheres, visible->spheres, &sphere_stats));
    require(heed_cull_to_indices(view, &boxes, visible->boxes, &box_stats));
    return sphere_stats.visible_count + box_stats.visible_count;
}

/// Times the drawing and the tests, with no history. Each camera counts with its fastest round.
static limit_result time_frames(const level_data* level, const heed_scene* scene, uint32_t limit) {
    heed_depth_buffer_def def = heed_default_depth_buffer_def();
    def.kernel = get_selected_kernel();
    heed_depth_buffer* buffer;
    require(heed_depth_buffer_create(&def, &buffer));
    visible_list visible = make_visible_list(level);
    double* times = allocate_zeroed(level->camera_count, sizeof *times);
    limit_result result = {0};
    for (uint32_t frame = 0; frame < ROUNDS * level->camera_count; frame++) {
        uint32_t i = frame % level->camera_count;
        heed_view view = level->cameras[i].view;
        view.occlusion_limit = limit;
        double start = get_cpu_time_us();
        require(heed_depth_buffer_draw(buffer, scene, &view));
        uint32_t visible_count = count_visible(level, &view, buffer, &visible);
        times[i] = fmin(get_cpu_time_us() - start, frame == i ? INFINITY : times[i]);
        if (frame == i) {
            result.hidden_count += count_visible(level, &view, nullptr, &visible) - visible_count;
            result.polygons += (double)heed_depth_buffer_get_stats(buffer).polygon_count / level->camera_count;
        }
    }
    result.median_us = compute_percentile(times, level->camera_count, 0.5);
    result.worst_us = compute_percentile(times, level->camera_count, 1);
    free(times);
    free_visible_list(&visible);
    heed_depth_buffer_destroy(buffer);
    return result;
}

static heed_scene* prepare_scene(const level_data* level) {
    heed_occluder_id* ids = allocate_zeroed(level->occluders.placement_count, sizeof *ids);
    heed_scene_def def = heed_default_scene_def();
    heed_scene* scene;
    double start = get_cpu_time_us();
    require(heed_scene_create(&def, &scene));
    require(add_occluders_to_scene(&level->occluders, scene, ids));
    report_figure(get_cpu_time_us() - start, "occlusion_limit.%s.prepare_us", level->name);
    free(ids);
    return scene;
}

/// Returns the result with the default limit, and sets `unlimited` to that with none.
static limit_result compare_limits(const level_data* level, limit_result* unlimited) {
    heed_scene* scene = prepare_scene(level);
    *unlimited = time_frames(level, scene, 0);
    limit_result limited = time_frames(level, scene, heed_default_view().occlusion_limit);
    heed_scene_destroy(scene);
    report_figure(unlimited->median_us, "occlusion_limit.%s.unlimited_us", level->name);
    report_figure(unlimited->polygons, "occlusion_limit.%s.unlimited_polygons", level->name);
    report_figure(limited.median_us, "occlusion_limit.%s.median_us", level->name);
    report_figure(limited.worst_us, "occlusion_limit.%s.worst_us", level->name);
    return limited;
}

static bool is_level_selected(const char* level_name) {
    char name[128];
    snprintf(name, sizeof name, "occlusion_limit.%s", level_name);
    return is_selected(name) || is_selected("occlusion_limit.open_over_level");
}

/// `context` is the greatest median so far with no limit, as a double.
static void measure_level(level_data* level, void* context) {
    if (!is_level_selected(level->name)) {
        return;
    }
    limit_result unlimited, limited = compare_limits(level, &unlimited);
    report_figure(100 * (unlimited.hidden_count - limited.hidden_count) / fmax(unlimited.hidden_count, 1),
                  "occlusion_limit.%s.lost_percent", level->name);
    double* slowest_us = context;
    *slowest_us = fmax(*slowest_us, unlimited.median_us);
}

/// Frees the level. Returns the median with the default limit, or 0 if the level is not selected.
static double measure_open_level(level_data level) {
    limit_result unlimited, limited = {0};
    if (is_level_selected(level.name)) {
        limited = compare_limits(&level, &unlimited);
    }
    free_level(&level);
    return limited.median_us;
}

void run_occlusion_limit_suite(void) {
    if (!is_selected("occlusion_limit")) {
        return;
    }
    double level_us = 0;
    visit_levels(get_level_directory(), measure_level, &level_us);
    double open_us = measure_open_level(generate_pebbles(100000));
    open_us = fmax(open_us, measure_open_level(generate_terrain(1000000)));
    open_us = fmax(open_us, measure_open_level(generate_terrain(10000000)));
    if (is_selected("occlusion_limit.open_over_level")) {
        report_figure(open_us / level_us, "occlusion_limit.open_over_level");
    }
}
