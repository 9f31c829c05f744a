// Bad input and failing allocations.
#include "throttle/fixture.h"

static agent agents[MAX_AGENTS];

static void check_same_throttles(heed_throttle* throttle, heed_throttle* reference) {
    check_same_results(heed_throttle_get_budget(throttle), heed_throttle_get_budget(reference));
    CHECK_EQUAL(heed_world_get_stats(heed_throttle_get_world(throttle)).object_count,
                heed_world_get_stats(heed_throttle_get_world(reference)).object_count);
}

static void test_null_throttle(void) {
    heed_throttle_def def = heed_default_throttle_def();
    heed_throttle* throttle = NULL;
    CHECK_EQUAL(heed_throttle_create(NULL, &throttle), HEED_ERROR_NULL_POINTER);
    CHECK_EQUAL(heed_throttle_create(&def, NULL), HEED_ERROR_NULL_POINTER);
    def.preset = 99;
    CHECK_EQUAL(heed_throttle_create(&def, &throttle), HEED_ERROR_UNKNOWN_OPTION);
    CHECK_EQUAL(update_throttle(throttle, NULL, agents, 1), HEED_ERROR_NULL_POINTER);
    CHECK_EQUAL(heed_throttle_erase_swap_back(throttle, 0, 1), HEED_ERROR_NULL_POINTER);
    CHECK(heed_throttle_get_ticks(throttle, 0).count == 0 && heed_throttle_get_transitions(throttle).count == 0);
    CHECK(heed_throttle_get_world(throttle) == NULL && heed_throttle_get_budget(throttle) == NULL);
    CHECK(heed_throttle_get_view_id(throttle).generation == 0 && heed_throttle_get_invalid_count(throttle) == 0);
    CHECK_EQUAL(heed_throttle_get_object_id(throttle, 0).generation, 0);
    heed_throttle_destroy(throttle);
}

static void test_rejected_calls_change_nothing(void) {
    scatter_agents(agents, 1);
    heed_throttle *throttle = create_default_throttle(), *reference = create_default_throttle();
    heed_view other_view = make_view(90, 3), bad_view = other_view;
    bad_view.margin = -1;
    const heed_sphere* spheres = &agents[0].bounds;
    for (uint32_t count = 100; count < 2000; count += 100) {
        heed_view view = make_view(0, (float)count);
        CHECK_OK(update_throttle(throttle, count % 200 == 0 ? NULL : &view, agents, count));
        CHECK_OK(update_throttle(reference, count % 200 == 0 ? NULL : &view, agents, count));
        CHECK_EQUAL(update_throttle(throttle, &bad_view, agents, count + 250), HEED_ERROR_MARGIN);
        CHECK_EQUAL(update_throttle(throttle, &bad_view, agents, 1), HEED_ERROR_MARGIN);
        CHECK_EQUAL(update_throttle(throttle, &other_view, agents, UINT32_MAX), HEED_ERROR_TOO_MANY_OBJECTS);
        CHECK_EQUAL(heed_throttle_update(throttle, &other_view, NULL, 1, 0, 1), HEED_ERROR_NULL_POINTER);
        CHECK_EQUAL(heed_throttle_update(throttle, &other_view, spheres, 1, 4, 1), HEED_ERROR_STRIDE);
        CHECK_EQUAL(heed_throttle_update(throttle, &other_view, spheres, 1, 0, UINT64_MAX), HEED_ERROR_TIME_TOO_LONG);
        CHECK_EQUAL(heed_throttle_erase_swap_back(throttle, 5, 5), HEED_ERROR_INDEX_OUT_OF_RANGE);
        check_same_throttles(throttle, reference);
    }
    CHECK_OK(heed_throttle_update(throttle, NULL, NULL, 0, 0, FRAME_NS));
    CHECK_EQUAL(heed_throttle_get_ticks(throttle, HEED_GAME_AI).count, 0);
    heed_throttle_destroy(throttle);
    heed_throttle_destroy(reference);
}

static void test_failed_creation_leaks_nothing(void) {
    heed_result result = HEED_ERROR_OUT_OF_MEMORY;
    for (uint32_t failing = 1; result != HEED_OK; failing++) {
        allocation_tracker tracker = {.fail_in = failing};
        heed_throttle_def def = heed_default_throttle_def();
        def.capacity = 100;
        def.allocator = make_test_allocator(&tracker);
        heed_throttle* throttle = NULL;
        result = heed_throttle_create(&def, &throttle);
        CHECK(result == HEED_OK ? tracker.fail_in > 0 : result == HEED_ERROR_OUT_OF_MEMORY && throttle == NULL);
        heed_throttle_destroy(throttle);
        CHECK_EQUAL(tracker.bytes, 0);
    }
}

/// Fails one allocation of a call that grows the throttle. Returns false if the call makes fewer allocations.
static bool run_with_failing_allocation(uint32_t failing, bool is_erase) {
    allocation_tracker tracker = {0};
    heed_throttle_def def = heed_default_throttle_def();
    def.allocator = make_test_allocator(&tracker);
    heed_throttle *throttle, *reference = create_default_throttle();
    CHECK_OK(heed_throttle_create(&def, &throttle));
    heed_view view = make_view(0, 0), occluding_view = make_view(50, 2);
    occluding_view.resolution = (heed_resolution){64, 36};
    CHECK_OK(update_throttle(throttle, &view, agents, 70));
    CHECK_OK(update_throttle(reference, &view, agents, 70));

    tracker.fail_in = failing;
    heed_result result = is_erase ? heed_throttle_erase_swap_back(throttle, 3, MAX_AGENTS)
                                  : update_throttle(throttle, &occluding_view, agents, MAX_AGENTS);
    bool has_failed = tracker.fail_in == 0;
    tracker.fail_in = 0;
    CHECK_EQUAL(result, has_failed ? HEED_ERROR_OUT_OF_MEMORY : HEED_OK);
    for (uint32_t count = 70; has_failed && count < 500; count += 200) {
        check_same_throttles(throttle, reference);
        CHECK_OK(update_throttle(throttle, NULL, agents, count));
        CHECK_OK(update_throttle(reference, NULL, agents, count));
        check_same_throttles(throttle, reference);
    }
    heed_throttle_destroy(throttle);
    heed_throttle_destroy(reference);
    CHECK_EQUAL(tracker.bytes, 0);
    return has_failed;
}

static void test_failed_allocations_change_nothing(void) {
    scatter_agents(agents, 2);
    for (int is_erase = 0; is_erase < 2; is_erase++) {
        uint32_t failing = 1;
        while (run_with_failing_allocation(failing, is_erase)) {
            failing += is_quick_run() ? 7 : 1;
        }
        CHECK(failing > 20);
    }
}

static void test_invalid_spheres_harm_no_other_agent(void) {
    static agent corrupted[MAX_AGENTS];
    scatter_agents(agents, 3);
    memcpy(corrupted, agents, sizeof agents);
    const uint32_t invalid[] = {0, 1023, 1024, MAX_AGENTS - 1};
    corrupted[invalid[0]].bounds.center.x = NAN;
    corrupted[invalid[1]].bounds.radius = NAN;
    corrupted[invalid[2]].bounds.center.z = -INFINITY;
    corrupted[invalid[3]].bounds.radius = INFINITY;
    corrupted[500].bounds.radius *= -1;
    heed_throttle *throttle = create_default_throttle(), *reference = create_default_throttle();
    heed_throttle* throttles[] = {throttle, reference};
    for (size_t i = 0; i < COUNT_OF(throttles); i++) {
        heed_occluder_id wall;
        CHECK_OK(heed_scene_add_box(heed_world_get_scene(heed_throttle_get_world(throttles[i])),
                                    (heed_box){{-1e4f, -1e4f, -11}, {1e4f, 1e4f, -10}}, NULL, &wall));
    }
    for (uint32_t frame = 0; frame < 16; frame++) {
        heed_view view = make_view(frame < 8 ? 100 : 5000, 0);
        view.resolution = frame % 2 ? (heed_resolution){320, 180} : (heed_resolution){0, 0};
        view.occlusion_mode = frame / 2 % 2;
        view.exact = frame / 4 % 2;
        // In the reference, those agents are at the camera.
        for (size_t i = 0; i < COUNT_OF(invalid); i++) {
            agents[invalid[i]].bounds = (heed_sphere){view.camera.lens.position, 1};
        }
        CHECK_OK(update_throttle(throttle, &view, corrupted, MAX_AGENTS));
        CHECK_OK(update_throttle(reference, &view, agents, MAX_AGENTS));
        CHECK(heed_throttle_get_invalid_count(throttle) == COUNT_OF(invalid));
        for (size_t i = 0; i < COUNT_OF(invalid); i++) {
            CHECK_EQUAL(get_agent_state(throttle, invalid[i]), HEED_STATE_VISIBLE);
        }
        check_same_throttles(throttle, reference);
    }
    CHECK_OK(update_throttle(throttle, NULL, agents, MAX_AGENTS));
    CHECK_EQUAL(heed_throttle_get_invalid_count(throttle), 0);
    heed_throttle_destroy(throttle);
    heed_throttle_destroy(reference);
}

int main(void) {
    RUN(test_null_throttle);
    RUN(test_rejected_calls_change_nothing);
    RUN(test_failed_creation_leaks_nothing);
    RUN(test_failed_allocations_change_nothing);
    RUN(test_invalid_spheres_harm_no_other_agent);
    return 0;
}
