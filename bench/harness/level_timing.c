#include "harness/level_timing.h"

#include "harness/cpu_time.h"
#include "harness/options.h"
#include "harness/report.h"
#include "harness/workers.h"

#include <math.h>
#include <stdlib.h>

enum {
    ROUNDS = 3
};

typedef struct level_world {
    heed_world* world;
    heed_view_id view;
    heed_object_id* ids;
    uint32_t object_count;
    bool has_workers;
} level_world;

typedef struct path_samples {
    double (*read_clock_us)(void);
    /// By timed frame.
    double* fastest_us;
    uint32_t frame_count;
    double hidden_count, in_frustum_count;
    uint64_t state_hash;
} path_samples;

static void add_level_contents(const level_data* level, level_world* fixture) {
    heed_occluder_id* occluder_ids = allocate_zeroed(level->occluders.placement_count, sizeof *occluder_ids);
    require(add_occluders_to_scene(&level->occluders, heed_world_get_scene(fixture->world), occluder_ids));
    free(occluder_ids);
    heed_object_def object = heed_default_object_def();
    object.flags = HEED_OBJECT_STATIC;
    require(heed_world_add_spheres(fixture->world, &object, level->spheres, level->sphere_count, sizeof(heed_sphere),
                                   nullptr, fixture->ids));
    require(heed_world_add_boxes(fixture->world, &object, level->boxes, level->box_count, sizeof(heed_box), nullptr,
                                 fixture->ids + level->sphere_count));
    require(heed_world_optimize(fixture->world));
}

static void update_world(const level_world* fixture, const heed_view* view) {
    require(heed_world_set_view(fixture->world, fixture->view, view));
    require(heed_world_update(fixture->world));
}

static void run_frame(const level_world* fixture, const heed_view* view) {
    if (fixture->has_workers) {
#pragma omp parallel num_threads(2)
#pragma omp masked
        update_world(fixture, view);
    } else {
        update_world(fixture, view);
    }
}

/// The world has had one update, from the level's last camera, so that no timed frame has the objects' first events.
static level_world make_level_world(const level_data* level, bool has_workers) {
    level_world fixture = {.object_count = level->sphere_count + level->box_count, .has_workers = has_workers};
    fixture.ids = allocate_zeroed(fixture.object_count, sizeof *fixture.ids);
    heed_world_def def = heed_default_world_def();
    def.kernel = get_selected_kernel();
    if (has_workers) {
        def.workers = make_two_workers();
    }
    require(heed_world_create(&def, &fixture.world));
    add_level_contents(level, &fixture);
    const heed_view* view = &level->cameras[level->camera_count - 1].view;
    require(heed_world_add_view(fixture.world, view, 0, &fixture.view));
    run_frame(&fixture, view);
    return fixture;
}

static void record_states(const level_world* fixture, path_samples* samples) {
    heed_view_stats stats = {.size = sizeof stats};
    require(heed_world_read_view_stats(fixture->world, fixture->view, &stats));
    samples->hidden_count += stats.culled_by_occlusion;
    samples->in_frustum_count += stats.culled_by_occlusion + stats.visible_count;
    heed_state* states = allocate_zeroed(fixture->object_count, sizeof *states);
    require(heed_world_get_states(fixture->world, fixture->view, fixture->ids, fixture->object_count, states));
    constexpr uint64_t FNV_PRIME = 0x100000001B3;
    for (uint32_t i = 0; i < fixture->object_count; i++) {
        samples->state_hash = (samples->state_hash ^ states[i]) * FNV_PRIME;
    }
    free(states);
}

/// Each round has a new world, so that a frame does the same work in all of them. Only the first records states.
static void run_round(const level_data* level, const camera_path* path, bool has_workers, path_samples* samples) {
    bool is_first_round = samples->fastest_us == nullptr;
    if (is_first_round) {
        samples->frame_count = path->segment_count * path->timed_frames;
        samples->fastest_us = allocate_zeroed(samples->frame_count, sizeof *samples->fastest_us);
    }
    level_world fixture = make_level_world(level, has_workers);
    for (uint32_t segment = 0; segment < path->segment_count; segment++) {
        for (uint32_t frame = 0; frame < path->warm_up_frames + path->timed_frames; frame++) {
            heed_view view = get_path_view(level, path, segment, frame);
            double start = samples->read_clock_us();
            run_frame(&fixture, &view);
            double time_us = samples->read_clock_us() - start;
            if (frame < path->warm_up_frames) {
                continue;
            }
            double* fastest_us = &samples->fastest_us[segment * path->timed_frames + frame - path->warm_up_frames];
            if (is_first_round) {
                *fastest_us = time_us;
                record_states(&fixture, samples);
            }
            *fastest_us = fmin(*fastest_us, time_us);
        }
    }
    heed_world_destroy(fixture.world);
    free(fixture.ids);
}

/// Frees the samples.
static path_timing summarize_samples(const path_samples* samples) {
    path_timing timing = {.hidden_percent = 100 * samples->hidden_count / fmax(samples->in_frustum_count, 1),
                          .state_hash = samples->state_hash};
    for (uint32_t i = 0; i < samples->frame_count; i++) {
        timing.mean_us += samples->fastest_us[i] / samples->frame_count;
        timing.worst_us = fmax(timing.worst_us, samples->fastest_us[i]);
    }
    free(samples->fastest_us);
    return timing;
}

path_timing time_path(const level_data* level, const camera_path* path) {
    path_samples samples = {.read_clock_us = get_cpu_time_us};
    for (uint32_t round = 0; round < ROUNDS; round++) {
        run_round(level, path, false, &samples);
    }
    return summarize_samples(&samples);
}

double measure_path_speedup(const level_data* level, const camera_path* path) {
    path_samples serial_samples = {.read_clock_us = get_time_us}, parallel_samples = serial_samples;
    for (uint32_t round = 0; round < ROUNDS; round++) {
        run_round(level, path, false, &serial_samples);
        run_round(level, path, true, &parallel_samples);
    }
    path_timing serial = summarize_samples(&serial_samples), parallel = summarize_samples(&parallel_samples);
    if (serial.state_hash != parallel.state_hash) {
        exit_with_message("%s: the states with two workers differ from those with one", level->name);
    }
    return serial.mean_us / parallel.mean_us;
}

void report_path_timing(const char* name, path_timing timing) {
    report_figure(timing.mean_us, "%s.mean_us", name);
    report_figure(timing.worst_us, "%s.worst_us", name);
    report_figure(timing.hidden_percent, "%s.hidden_percent", name);
}
