// The update with two workers against the update with one, when everything moves.
#include "harness/benchmark.h"
#include "harness/report.h"
#include "harness/workers.h"
#include "harness/world_fixture.h"
#include "suites/suites.h"

static void update_in_parallel(void* set, const camera_pose* camera) {
#pragma omp parallel num_threads(2)
#pragma omp masked
    update_fixture(set, camera);
}

static void measure_two_workers(const char* name) {
    field scene = make_field(1000000, 1000000);
    start_movers(&scene, scene.count);
    heed_workers workers = make_two_workers();
    world_fixture one = make_optimized_fixture(&scene, nullptr);
    world_fixture two = make_optimized_fixture(&scene, &workers);
    implementation implementations[] = {
        {.name = "one", .self = &one, .scene = &scene, .prepare = move_fixture_objects, .run = update_fixture},
        {.name = "two", .self = &two, .scene = &scene, .prepare = move_fixture_objects, .run = update_in_parallel}};
    benchmark bench = {name, implementations, 2, 300, check_two_fixtures};
    run_benchmark(&bench);
    report_ratio(&bench, "", 0, 1);
    free_fixture(&one);
    free_fixture(&two);
    free_field(&scene);
}

void run_threads_suite(void) {
    run_if_selected("world.threads.speedup_2", measure_two_workers);
}
