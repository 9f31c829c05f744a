// Worlds in which nothing moves.
#include "baselines/culling.h"
#include "harness/benchmark.h"
#include "harness/report.h"
#include "harness/world_fixture.h"
#include "suites/suites.h"

enum {
    MILLION = 1000000
};

/// Leaves the tree to upkeep, and returns the number of updates that it took.
static uint32_t settle_world(world_fixture* fixture) {
    camera_pose camera = get_field_camera_pose(fixture->scene, 0, 0);
    uint32_t updates = 0;
    for (; heed_world_get_stats(fixture->world).resting_count < fixture->scene->count; updates++) {
        update_fixture(fixture, &camera);
    }
    return updates;
}

static void check_against_loop(const benchmark* bench, const camera_pose* camera) {
    const baseline_loop* loop = bench->implementations[2].self;
    check_fixture_states(bench->name, bench->implementations[0].self, camera, loop->states);
    check_fixture_states(bench->name, bench->implementations[1].self, camera, loop->states);
}

static void measure_against_loop(const char* name, bool is_clumped, implementation baseline, uint32_t frames) {
    if (!is_selected(name)) {
        return;
    }
    field scene = make_field(MILLION, MILLION);
    if (is_clumped) {
        clump_field(&scene);
    }
    world_fixture optimized = make_fixture(&scene, nullptr);
    double start = get_time_us();
    require(heed_world_optimize(optimized.world));
    report_figure((get_time_us() - start) / 1000, "%s.optimize_ms", name);
    world_fixture settled = make_fixture(&scene, nullptr);
    report_figure(settle_world(&settled), "%s.updates_to_settle", name);
    baseline_loop loop = make_loop(&scene);
    baseline.self = &loop;
    baseline.scene = &scene;

    implementation implementations[] = {
        {.name = "heed", .self = &optimized, .scene = &scene, .run = update_fixture},
        {.name = "heed_settled", .self = &settled, .scene = &scene, .run = update_fixture},
        baseline};
    benchmark bench = {name, implementations, 3, frames, check_against_loop};
    run_benchmark(&bench);
    report_ratio(&bench, "", 2, 0);
    report_ratio(&bench, ".settled", 2, 1);

    free_loop(&loop);
    free_fixture(&settled);
    free_fixture(&optimized);
    free_field(&scene);
}

static void measure_growth(const char* name) {
    field scenes[] = {make_field(MILLION, MILLION), make_field(10 * MILLION, MILLION)};
    world_fixture fixtures[] = {make_optimized_fixture(&scenes[0], nullptr),
                                make_optimized_fixture(&scenes[1], nullptr)};
    implementation implementations[] = {
        {.name = "1m", .self = &fixtures[0], .scene = &scenes[0], .run = update_fixture},
        {.name = "10m", .self = &fixtures[1], .scene = &scenes[1], .run = update_fixture}};
    benchmark bench = {name, implementations, 2, 1000, check_two_fixtures};
    run_benchmark(&bench);
    report_ratio(&bench, "", 1, 0);
    for (int i = 0; i < 2; i++) {
        free_fixture(&fixtures[i]);
        free_field(&scenes[i]);
    }
}

static void measure_memory(const char* name) {
    field scene = make_field(MILLION, MILLION);
    world_fixture fixture = make_optimized_fixture(&scene, nullptr);
    camera_pose camera = get_field_camera_pose(&scene, 0, 0);
    update_fixture(&fixture, &camera);
    report_figure((double)heed_world_get_stats(fixture.world).bytes / MILLION, "%s", name);
    free_fixture(&fixture);
    free_field(&scene);
}

void run_static_world_suite(void) {
    implementation vector_loop = {.name = "vector_loop", .run = run_vector_loop};
    implementation early_exit_loop = {.name = "loop", .run = run_early_exit_loop};
    measure_against_loop("world.vs_vector_loop.static_1m", false, vector_loop, 300);
    measure_against_loop("world.vs_vector_loop.clumped_1m", true, vector_loop, 300);
    measure_against_loop("world.vs_early_exit_loop.static_1m", false, early_exit_loop, 100);
    measure_against_loop("world.vs_early_exit_loop.clumped_1m", true, early_exit_loop, 100);
    run_if_selected("world.growth.1m_to_10m", measure_growth);
    run_if_selected("world.bytes_per_object", measure_memory);
}
