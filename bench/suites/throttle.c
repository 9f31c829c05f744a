// The throttle against the same frame written on a world with rows and a budget. Every agent of the field moves.
#include "harness/benchmark.h"
#include "harness/options.h"
#include "harness/report.h"
#include "suites/suites.h"

#include <stdlib.h>

enum {
    FRAME_NS = 16666667,
    CHANNEL_COUNT = HEED_GAME_EFFECTS + 1,
};

/// The baseline has no `throttle`, and the other implementation has no `world` or `view`.
typedef struct crowd {
    const field* scene;
    heed_throttle* throttle;
    heed_world* world;
    heed_view_id view;
    heed_budget* budget;
    /// Over every transition and tick so far.
    uint64_t checksum;
} crowd;

static void read_results(crowd* self) {
    heed_transitions transitions = heed_budget_get_transitions(self->budget);
    for (uint32_t i = 0; i < transitions.count; i++) {
        self->checksum += transitions.items[i].user_data + transitions.items[i].tier;
    }
    for (uint32_t channel = 0; channel < CHANNEL_COUNT; channel++) {
        heed_member_ticks ticks = heed_budget_get_ticks(self->budget, channel);
        for (uint32_t i = 0; i < ticks.count; i++) {
            self->checksum += ticks.items[i].user_data + ticks.items[i].elapsed_ns;
        }
    }
}

static void run_throttle(void* context, const camera_pose* camera) {
    crowd* self = context;
    require(heed_throttle_update(self->throttle, &camera->view, self->scene->spheres, self->scene->count,
                                 sizeof(heed_sphere), FRAME_NS));
    read_results(self);
}

static void run_baseline(void* context, const camera_pose* camera) {
    crowd* self = context;
    require(heed_world_move_sphere_rows(self->world, 0, self->scene->spheres, self->scene->count, sizeof(heed_sphere)));
    require(heed_world_set_view(self->world, self->view, &camera->view));
    require(heed_world_update(self->world));
    require(heed_budget_update(self->budget, FRAME_NS));
    read_results(self);
}

/// It gets the bands of `def` and the channels of `throttle_budget`.
static crowd create_baseline(const field* scene, const heed_throttle_def* def, const heed_budget* throttle_budget) {
    crowd self = {.scene = scene};
    heed_world_def world_def = heed_default_world_def();
    world_def.sphere_capacity = scene->count;
    world_def.bands = def->bands;
    world_def.kernel = def->kernel;
    require(heed_world_create(&world_def, &self.world));
    heed_view view = heed_default_view();
    require(heed_world_add_view(self.world, &view, 0, &self.view));
    heed_budget_def budget_def = heed_default_budget_def();
    budget_def.world = self.world;
    budget_def.capacity = scene->count;
    require(heed_budget_create(&budget_def, &self.budget));
    for (uint32_t channel = 0; channel < CHANNEL_COUNT; channel++) {
        heed_channel_def channel_def = heed_default_channel_def();
        require(heed_budget_get_channel(throttle_budget, channel, &channel_def));
        require(heed_budget_add_channel(self.budget, &channel_def, nullptr));
    }

    heed_object_id* ids = allocate_zeroed(scene->count, sizeof *ids);
    heed_object_def object_def = heed_default_object_def();
    for (uint32_t i = 0; i < scene->count; i++) {
        object_def.user_data = i;
        require(heed_world_add_sphere(self.world, &object_def, scene->spheres[i], &ids[i]));
    }
    require(heed_world_set_rows(self.world, 0, ids, scene->count));
    require(heed_budget_add_members(self.budget, ids, scene->count));
    free(ids);
    return self;
}

static void check_results_agree(const benchmark* bench, [[maybe_unused]] const camera_pose* camera) {
    const crowd *throttled = bench->implementations[0].self, *baseline = bench->implementations[1].self;
    if (throttled->checksum != baseline->checksum) {
        exit_with_message("%s: the throttle's transitions or ticks differ from the baseline's", bench->name);
    }
}

static void measure_crowd(const char* name, uint32_t count, uint32_t frame_count) {
    if (!is_selected(name)) {
        return;
    }
    field scene = make_field(count, count);
    start_movers(&scene, count);
    heed_throttle_def def = heed_default_throttle_def();
    def.capacity = count;
    def.kernel = get_selected_kernel();
    crowd throttled = {.scene = &scene};
    require(heed_throttle_create(&def, &throttled.throttle));
    throttled.budget = heed_throttle_get_budget(throttled.throttle);
    crowd baseline = create_baseline(&scene, &def, throttled.budget);

    implementation implementations[] = {
        {.name = "heed", .self = &throttled, .scene = &scene, .run = run_throttle},
        {.name = "baseline", .self = &baseline, .scene = &scene, .run = run_baseline},
    };
    benchmark bench = {name, implementations, 2, frame_count, check_results_agree};
    run_benchmark(&bench);
    report_ratio(&bench, "", 1, 0);
    heed_throttle_destroy(throttled.throttle);
    heed_budget_destroy(baseline.budget);
    heed_world_destroy(baseline.world);
    free_field(&scene);
}

void run_throttle_suite(void) {
    measure_crowd("throttle.vs_world_and_budget.1k", 1000, 4000);
    measure_crowd("throttle.vs_world_and_budget.20k", 20000, 2000);
    measure_crowd("throttle.vs_world_and_budget.1m", 1000000, 100);
}
