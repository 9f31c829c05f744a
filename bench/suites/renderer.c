// A renderer's whole frame: against an engine's chunked culling, and with two workers against one.
#include "baselines/chunked_culler.h"
#include "harness/benchmark.h"
#include "harness/options.h"
#include "harness/report.h"
#include "harness/workers.h"
#include "renderer_frame.h"
#include "suites/suites.h"

#include <string.h>

/// Either `heed` or `baseline` is set.
typedef struct renderer_fixture {
    renderer_scene* scene;
    renderer* heed;
    chunked_culler* baseline;
    heed_draws draws[RENDERER_VIEW_COUNT];
    /// The time in whole frames and in their parallel steps, if the world has the profiler.
    double frame_us, parallel_us;
} renderer_fixture;

static void prepare_frame(void* data, const camera_pose* camera) {
    renderer_fixture* fixture = data;
    prepare_renderer_frame(fixture->scene, camera);
}

static void load_fixture(renderer_fixture* fixture, renderer_scene* scene, heed_world_def def) {
    const field* objects = &scene->objects;
    def.kernel = get_selected_kernel();
    fixture->scene = scene;
    fixture->heed = create_empty_renderer(&def, scene->tables, RENDERER_TABLE_COUNT, RENDERER_VIEW_COUNT);
    load_renderer(fixture->heed, scene->boxes == nullptr ? objects->spheres : nullptr, scene->boxes,
                  scene->table_indices, objects->count, objects->mover_count);
}

static void run_heed_frame(void* data, [[maybe_unused]] const camera_pose* camera) {
    renderer_fixture* fixture = data;
    const renderer_scene* scene = fixture->scene;
    if (scene->boxes == nullptr) {
        cull_frame(fixture->heed, scene->objects.spheres, scene->views, fixture->draws);
        return;
    }
    require(
        heed_world_move_box_rows(fixture->heed->world, 0, scene->boxes, scene->objects.mover_count, sizeof(heed_box)));
    cull_views(fixture->heed, scene->views, fixture->draws);
}

static implementation make_implementation(const char* name, renderer_fixture* fixture,
                                          void (*run)(void*, const camera_pose*)) {
    return (implementation){
        .name = name, .self = fixture, .scene = &fixture->scene->objects, .prepare = prepare_frame, .run = run};
}

// ---- Against chunked culling ----

static void run_baseline_frame(void* data, [[maybe_unused]] const camera_pose* camera) {
    renderer_fixture* fixture = data;
    run_chunked_culler(fixture->baseline);
}

static void check_batch_counts(const benchmark* bench, [[maybe_unused]] const camera_pose* camera) {
    const renderer_fixture *heed_side = bench->implementations[0].self, *other = bench->implementations[1].self;
    for (uint32_t view = 0; view < RENDERER_VIEW_COUNT; view++) {
        heed_draws draws = heed_side->draws[view];
        uint32_t counts[RENDERER_TABLE_COUNT][RENDERER_LEVEL_COUNT] = {}, difference = 0;
        for (uint32_t i = 0; i < draws.batch_count; i++) {
            counts[draws.batches[i].table][draws.batches[i].level] = draws.batches[i].count;
        }
        for (uint32_t table = 0; table < RENDERER_TABLE_COUNT; table++) {
            for (uint32_t level = 0; level < RENDERER_LEVEL_COUNT; level++) {
                difference +=
                    abs((int)(counts[table][level] - count_chunked_draws(other->baseline, view, table, level)));
            }
        }
        // Both test plane by plane, but the boxes around their objects hide different near misses.
        if (difference > 8 + draws.count / 200) {
            exit_with_message("%s: view %u differs by %u of %u draws", bench->name, view, difference, draws.count);
        }
    }
}

static void measure_against_chunks(const char* name, uint32_t count, bool has_boxes, uint32_t frames) {
    if (!is_selected(name)) {
        return;
    }
    renderer_scene* scene = create_renderer_scene(count, has_boxes);
    camera_pose camera = get_field_camera_pose(&scene->objects, 0, 0);
    prepare_renderer_frame(scene, &camera);
    renderer_fixture heed_side = {}, baseline = {.scene = scene, .baseline = create_chunked_culler(scene)};
    load_fixture(&heed_side, scene, heed_default_world_def());
    implementation implementations[] = {make_implementation("heed", &heed_side, run_heed_frame),
                                        make_implementation("chunks", &baseline, run_baseline_frame)};
    benchmark bench = {name, implementations, 2, frames, check_batch_counts};
    run_benchmark(&bench);
    report_ratio(&bench, "", 1, 0);
    report_figure(implementations[1].result.cut_us / implementations[0].result.cut_us, "%s.cut", name);
    destroy_renderer(heed_side.heed);
    free_chunked_culler(baseline.baseline);
    free_renderer_scene(scene);
}

// ---- With two workers ----

static bool is_parallel_zone(const char* name) {
    return strcmp(name, "heed: move rows") == 0 || strcmp(name, "heed: draw cull") == 0 ||
           strcmp(name, "heed: draw sort") == 0;
}

static void begin_zone(const char* name, void* context) {
    renderer_fixture* fixture = context;
    fixture->parallel_us -= is_parallel_zone(name) ? get_time_us() : 0;
}

static void end_zone(const char* name, void* context) {
    renderer_fixture* fixture = context;
    fixture->parallel_us += is_parallel_zone(name) ? get_time_us() : 0;
}

static void run_parallel_frame(void* data, const camera_pose* camera) {
    renderer_fixture* fixture = data;
#pragma omp parallel num_threads(2)
#pragma omp masked
    {
        double start_us = get_time_us();
        run_heed_frame(fixture, camera);
        fixture->frame_us += get_time_us() - start_us;
    }
}

static void check_same_draws(const benchmark* bench, [[maybe_unused]] const camera_pose* camera) {
    const renderer_fixture *one = bench->implementations[0].self, *two = bench->implementations[1].self;
    for (uint32_t view = 0; view < RENDERER_VIEW_COUNT; view++) {
        heed_draws a = one->draws[view], b = two->draws[view];
        if (a.count != b.count || memcmp(a.indices, b.indices, a.count * sizeof *a.indices) != 0) {
            exit_with_message("%s: the draws of view %u depend on the workers", bench->name, view);
        }
    }
}

static void measure_two_workers(const char* name) {
    renderer_scene* scene = create_renderer_scene(1000000, false);
    renderer_fixture one = {}, two = {};
    heed_world_def def = heed_default_world_def();
    load_fixture(&one, scene, def);
    def.workers = make_two_workers();
    def.profiler = (heed_profiler){begin_zone, end_zone, &two};
    load_fixture(&two, scene, def);
    // The first frame computes every draw range.
    camera_pose camera = get_field_camera_pose(&scene->objects, 0, 0);
    prepare_frame(&two, &camera);
    run_parallel_frame(&two, &camera);
    two.frame_us = two.parallel_us = 0;

    implementation implementations[] = {make_implementation("one", &one, run_heed_frame),
                                        make_implementation("two", &two, run_parallel_frame)};
    benchmark bench = {name, implementations, 2, 600, check_same_draws};
    run_benchmark(&bench);
    report_ratio(&bench, "", 0, 1);
    report_figure(two.parallel_us / two.frame_us, "%s.parallel_fraction", name);
    destroy_renderer(one.heed);
    destroy_renderer(two.heed);
    free_renderer_scene(scene);
}

void run_renderer_suite(void) {
    measure_against_chunks("renderer.vs_chunks.spheres.10k", 10000, false, 1000);
    measure_against_chunks("renderer.vs_chunks.spheres.100k", 100000, false, 500);
    measure_against_chunks("renderer.vs_chunks.spheres.1m", 1000000, false, 200);
    measure_against_chunks("renderer.vs_chunks.boxes.10k", 10000, true, 1000);
    measure_against_chunks("renderer.vs_chunks.boxes.100k", 100000, true, 500);
    measure_against_chunks("renderer.vs_chunks.boxes.1m", 1000000, true, 200);
    run_if_selected("renderer.threads.speedup_2", measure_two_workers);
}
