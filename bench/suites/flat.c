// The group and the stateless calls, against loops that also look at every object.
#include "baselines/culling.h"
#include "harness/agreement.h"
#include "harness/benchmark.h"
#include "harness/options.h"
#include "harness/report.h"
#include "suites/suites.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct field_size {
    const char* name;
    uint32_t count, frames;
} field_size;

static const field_size sizes[] = {
    {"1k", 1000, 10000}, {"10k", 10000, 3000}, {"100k", 100000, 1000}, {"1m", 1000000, 200}};

/// Calls `run` with "PREFIX.SIZE" for each size that is selected.
static void for_each_size(const char* prefix, void (*run)(const char* name, const field* scene, uint32_t frames)) {
    for (size_t i = 0; i < sizeof sizes / sizeof sizes[0]; i++) {
        char name[64];
        snprintf(name, sizeof name, "%s.%s", prefix, sizes[i].name);
        if (is_selected(name)) {
            field scene = make_field(sizes[i].count, sizes[i].count);
            run(name, &scene, sizes[i].frames);
            free_field(&scene);
        }
    }
}

// ---- States and events ----

typedef struct group_case {
    const field* scene;
    heed_group* group;
    uint64_t event_total;
} group_case;

typedef struct loop_case {
    baseline_loop loop;
    void (*run)(void* loop, const camera_pose* camera);
    uint64_t event_total;
} loop_case;

static void run_group(void* self, const camera_pose* camera) {
    group_case* data = self;
    require(
        heed_group_update(data->group, &camera->view, data->scene->spheres, data->scene->count, sizeof(heed_sphere)));
    data->event_total += heed_group_get_events(data->group).count;
}

static void run_loop(void* self, const camera_pose* camera) {
    loop_case* baseline = self;
    baseline->run(&baseline->loop, camera);
    baseline->event_total += baseline->loop.event_count;
}

static void check_group(const benchmark* bench, const camera_pose* camera) {
    const group_case* data = bench->implementations[0].self;
    const loop_case* baseline = bench->implementations[1].self;
    heed_state* states = allocate_zeroed(data->scene->count, sizeof *states);
    require(heed_group_get_states(data->group, 0, data->scene->count, states));
    check_agreement(bench->name, data->scene, camera, states, baseline->loop.states);
    check_event_counts(bench->name, data->event_total, baseline->event_total);
    free(states);
}

static void measure_group_against(const char* name, const field* scene, uint32_t frames, const char* baseline_name,
                                  void (*run_baseline)(void* loop, const camera_pose* camera)) {
    group_case data = {.scene = scene};
    loop_case baseline = {.loop = make_loop(scene), .run = run_baseline};
    heed_group_def def = heed_default_group_def();
    def.capacity = scene->count;
    def.kernel = get_selected_kernel();
    def.bands = get_field_bands(scene);
    require(heed_group_create(&def, &data.group));

    implementation implementations[] = {{.name = "heed", .self = &data, .scene = scene, .run = run_group},
                                        {.name = baseline_name, .self = &baseline, .scene = scene, .run = run_loop}};
    benchmark bench = {name, implementations, 2, frames, check_group};
    run_benchmark(&bench);
    report_ratio(&bench, "", 1, 0);

    heed_group_destroy(data.group);
    free_loop(&baseline.loop);
}

static void measure_vector_loop(const char* name, const field* scene, uint32_t frames) {
    measure_group_against(name, scene, frames, "vector_loop", run_vector_loop);
}

static void measure_early_exit_loop(const char* name, const field* scene, uint32_t frames) {
    measure_group_against(name, scene, frames / 2, "loop", run_early_exit_loop);
}

// ---- Bounds to an index list ----

typedef struct culler {
    const field* scene;
    /// Has either the field's spheres or their boxes.
    heed_cull_def def;
    /// Null for heed.
    cull_function* baseline;
    uint32_t* indices;
    uint32_t visible_count;
} culler;

static void run_cull(void* self, const camera_pose* camera) {
    culler* side = self;
    heed_cull_stats stats = {.size = sizeof stats};
    require(heed_cull_to_indices(&camera->view, &side->def, side->indices, &stats));
    side->visible_count = stats.visible_count;
}

static void run_baseline_cull(void* self, const camera_pose* camera) {
    culler* side = self;
    const void* bounds = side->def.boxes != nullptr ? (const void*)side->def.boxes : side->def.spheres;
    side->visible_count = side->baseline(bounds, side->def.count, camera, side->indices);
}

static void check_cull(const benchmark* bench, const camera_pose* camera) {
    const culler* a = bench->implementations[0].self;
    const culler* b = bench->implementations[1].self;
    check_lists_agree(bench->name, a->scene, camera, a->def.boxes != nullptr, a->indices, a->visible_count, b->indices,
                      b->visible_count);
}

/// With no `boxes`, both sides cull the field's spheres.
static void measure_cull_against(const char* name, const field* scene, uint32_t frames, const heed_box* boxes,
                                 const char* baseline_name, cull_function* baseline) {
    heed_cull_def def = heed_default_cull_def();
    def.count = scene->count;
    def.spheres = boxes == nullptr ? scene->spheres : nullptr;
    def.boxes = boxes;
    def.kernel = get_selected_kernel();
    culler heed_side = {scene, def, nullptr, allocate_blocks(scene->count, sizeof(uint32_t)), 0};
    culler baseline_side = {scene, def, baseline, allocate_blocks(scene->count, sizeof(uint32_t)), 0};

    implementation implementations[] = {
        {.name = "heed", .self = &heed_side, .scene = scene, .run = run_cull},
        {.name = baseline_name, .self = &baseline_side, .scene = scene, .run = run_baseline_cull}};
    benchmark bench = {name, implementations, 2, frames, check_cull};
    run_benchmark(&bench);
    report_ratio(&bench, "", 1, 0);

    free(heed_side.indices);
    free(baseline_side.indices);
}

static heed_box* make_boxes(const field* scene) {
    heed_box* boxes = allocate_blocks(scene->count, sizeof *boxes);
    for (uint32_t i = 0; i < scene->count; i++) {
        boxes[i] = heed_box_from_sphere(scene->spheres[i]);
    }
    return boxes;
}

static void measure_spheres(const char* name, const field* scene, uint32_t frames) {
    measure_cull_against(name, scene, frames, nullptr, "vector_loop", vector_cull_spheres);
}

static void measure_boxes(const char* name, const field* scene, uint32_t frames) {
    heed_box* boxes = make_boxes(scene);
    measure_cull_against(name, scene, frames, boxes, "vector_loop", vector_cull_boxes);
    free(boxes);
}

static void measure_cglm(const char* name, const field* scene, uint32_t frames) {
    heed_box* boxes = make_boxes(scene);
    measure_cull_against(name, scene, frames / 2, boxes, "cglm", cglm_cull_boxes);
    free(boxes);
}

void run_flat_suite(void) {
    for_each_size("group.vs_vector_loop", measure_vector_loop);
    for_each_size("group.vs_early_exit_loop", measure_early_exit_loop);
    for_each_size("cull.spheres.vs_vector_loop", measure_spheres);
    for_each_size("cull.boxes.vs_vector_loop", measure_boxes);
    for_each_size("cull.vs_cglm", measure_cglm);
}
