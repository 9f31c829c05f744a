// Small queries among movers that the world keeps in its index, as their number grows at the same density.
#include "harness/replay.h"
#include "harness/report.h"
#include "suites/suites.h"

#include <stdio.h>

enum {
    QUERIES = 1000,
    /// Untimed frames, in which many movers leave the leaves that they started in and upkeep reinserts them.
    WALKING_FRAMES = 200,
    TIMED_FRAMES = 100,
    /// Movers get this many metres, and so thin out the edge of the field. Queries keep away from it.
    EDGE = (WALKING_FRAMES + TIMED_FRAMES) / 10,
    MAX_RESULTS = 64,
};

static uint32_t count_near(const world_fixture* fixture, heed_sphere probe) {
    uint32_t slots[MAX_RESULTS];
    heed_page page = heed_default_page();
    page.slots = slots;
    page.capacity = MAX_RESULTS;
    require(heed_world_query_sphere(fixture->world, probe, &page));
    return page.count;
}

static void check_against_a_scan(const char* name, const world_fixture* fixture, heed_sphere probe, uint32_t found) {
    uint32_t expected = 0;
    for (uint32_t i = 0; i < fixture->scene->count; i++) {
        expected += heed_sphere_intersects_sphere(probe, fixture->scene->spheres[i]);
    }
    if (found != expected) {
        exit_with_message("%s: a query found %u objects, and a scan %u", name, found, expected);
    }
}

static double time_queries(const char* name, const world_fixture* fixture, rng* r) {
    heed_sphere probes[QUERIES];
    uint32_t found[QUERIES];
    for (uint32_t i = 0; i < QUERIES; i++) {
        probes[i] = (heed_sphere){random_field_sphere(r, fixture->scene->side - 2 * EDGE).center, 1};
    }
    double start = get_time_us();
    for (uint32_t i = 0; i < QUERIES; i++) {
        found[i] = count_near(fixture, probes[i]);
    }
    double time = get_time_us() - start;
    check_against_a_scan(name, fixture, probes[0], found[0]);
    return time;
}

/// Returns the median time of a frame's queries.
static double measure_crowd(const char* name, const char* size_name, uint32_t count) {
    field scene = make_field(count, count);
    start_movers(&scene, count);
    heed_world_def def = heed_default_world_def();
    def.index_movers = true;
    world_fixture fixture = make_fixture_from_def(&scene, def);
    require(heed_world_optimize(fixture.world));

    double query_times[TIMED_FRAMES], upkeep_times[TIMED_FRAMES];
    rng r = {4};
    for (uint32_t frame = 0; frame < WALKING_FRAMES + TIMED_FRAMES; frame++) {
        camera_pose camera = get_field_camera_pose(&scene, frame, 0);
        set_mover_positions(&scene, frame);
        double start = get_time_us();
        move_fixture_objects(&fixture, &camera);
        update_fixture(&fixture, &camera);
        if (frame >= WALKING_FRAMES) {
            upkeep_times[frame - WALKING_FRAMES] = get_time_us() - start;
            query_times[frame - WALKING_FRAMES] = time_queries(name, &fixture, &r);
        }
    }
    free_fixture(&fixture);
    free_field(&scene);

    char crowd[64];
    snprintf(crowd, sizeof crowd, "%s.%s", name, size_name);
    frame_times queries = summarize_frames(query_times, TIMED_FRAMES);
    report_frame_times(crowd, "queries", queries);
    report_frame_times(crowd, "moves_and_update", summarize_frames(upkeep_times, TIMED_FRAMES));
    return queries.median_us;
}

static void measure_growth(const char* name) {
    double small_us = measure_crowd(name, "10k", 10000);
    double medium_us = measure_crowd(name, "100k", 100000);
    double large_us = measure_crowd(name, "1m", 1000000);
    report_figure(medium_us / small_us, "%s.10k_to_100k", name);
    report_figure(large_us / medium_us, "%s.100k_to_1m", name);
    report_figure(fmax(medium_us / small_us, large_us / medium_us), "%s", name);
}

void run_queries_suite(void) {
    run_if_selected("world.query_movers.growth", measure_growth);
}
