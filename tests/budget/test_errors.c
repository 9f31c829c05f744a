// Bad input and failing allocations in the calls for floors, sets, time and explanations.
#include "budget/fixture.h"

enum {
    /// More than a budget reserves timed floors and sets for.
    POPULATION = 6000
};

static void check_all(const heed_result* results, size_t count, heed_result expected) {
    for (size_t i = 0; i < count; i++) {
        CHECK_EQUAL(results[i], expected);
    }
}

static void a_bad_id_rejects_its_whole_batch(void) {
    scene* s = create_scene_with_channel(make_band_channel_def());
    heed_budget* budget = s->budget;
    heed_object_id gone = add_member(s, CLOSE);
    CHECK_OK(heed_world_remove_object(s->world, gone));
    heed_object_id id = add_member(s, FAR), leader = add_member(s, CLOSE), non_member = add_sphere_at(s->world, 0, -5);
    step_frame(s);
    const heed_object_id bad[] = {gone, non_member, {UINT32_MAX, 1}};
    heed_floors floors[2] = {{.lasting_tier = 9}};
    heed_object_id leaders[2] = {{9, 9}};
    uint32_t bits[2] = {9};
    heed_tier_explanation explanation = {.size = sizeof explanation, .tier = 9};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        heed_object_id ids[] = {id, bad[i]};
        const heed_result results[] = {
            heed_budget_set_soft_floors(budget, 0, ids, 2, 0, FRAME),
            heed_budget_set_soft_floors(budget, HEED_ALL_CHANNELS, ids, 2, 0, HEED_FOREVER),
            heed_budget_get_floors(budget, 0, ids, 2, floors),
            heed_budget_set_leaders_masked(budget, ids, 2, leader, 1),
            heed_budget_set_leaders_masked(budget, ids, 1, bad[i], 1),
            heed_budget_get_leaders(budget, ids, 2, leaders, bits),
            heed_budget_explain(budget, 0, bad[i], &explanation),
        };
        check_all(results, COUNT_OF(results), HEED_ERROR_NOT_A_MEMBER);
    }
    CHECK(floors[0].lasting_tier == 9 && leaders[0].slot == 9 && bits[0] == 9 && explanation.tier == 9);
    CHECK_EQUAL(step_frame(s).count, 0);
    destroy_scene(s);
}

static void missing_channels_nulls_and_excesses_are_rejected(void) {
    scene* s = create_scene_with_channel(make_band_channel_def());
    heed_budget* budget = s->budget;
    heed_object_id id = add_member(s, CLOSE), leader;
    heed_floors floors;
    heed_tier_explanation explanation = {.size = sizeof explanation};
    const heed_result missing[] = {
        heed_budget_set_paused(budget, 1, true),
        heed_budget_set_soft_floors(budget, 1, &id, 1, 0, FRAME),
        heed_budget_get_floors(budget, 1, &id, 1, &floors),
        heed_budget_get_floors(budget, HEED_ALL_CHANNELS, &id, 1, &floors),
        heed_budget_report_tier(budget, 1, 0, FRAME),
        heed_budget_report_tier(budget, HEED_ALL_CHANNELS, 0, FRAME),
        heed_budget_explain(budget, 1, id, &explanation),
        heed_budget_explain(budget, HEED_ALL_CHANNELS, id, &explanation),
    };
    check_all(missing, COUNT_OF(missing), HEED_ERROR_NO_SUCH_CHANNEL);
    const heed_result nulls[] = {
        heed_budget_set_shared_cap(NULL, FRAME),
        heed_budget_set_paused(NULL, 0, true),
        heed_budget_set_soft_floors(NULL, 0, &id, 1, 0, FRAME),
        heed_budget_set_soft_floors(budget, 0, NULL, 1, 0, FRAME),
        heed_budget_get_floors(NULL, 0, &id, 1, &floors),
        heed_budget_get_floors(budget, 0, NULL, 1, &floors),
        heed_budget_get_floors(budget, 0, &id, 1, NULL),
        heed_budget_set_leaders_masked(NULL, &id, 1, id, 1),
        heed_budget_set_leaders_masked(budget, NULL, 1, id, 1),
        heed_budget_get_leaders(NULL, &id, 1, &leader, NULL),
        heed_budget_get_leaders(budget, NULL, 1, &leader, NULL),
        heed_budget_get_leaders(budget, &id, 1, NULL, NULL),
        heed_budget_update_with_real_time(NULL, FRAME, FRAME),
        heed_budget_snap(NULL),
        heed_budget_report_tier(NULL, 0, 0, FRAME),
        heed_budget_explain(NULL, 0, id, &explanation),
        heed_budget_explain(budget, 0, id, NULL),
    };
    check_all(nulls, COUNT_OF(nulls), HEED_ERROR_NULL_POINTER);
    const heed_result too_long[] = {
        heed_budget_update_with_real_time(budget, HEED_MAX_PERIOD_NS + 1, FRAME),
        heed_budget_update_with_real_time(budget, FRAME, HEED_MAX_PERIOD_NS + 1),
        heed_budget_report_tier(budget, 0, 0, HEED_MAX_PERIOD_NS + 1),
    };
    check_all(too_long, COUNT_OF(too_long), HEED_ERROR_TIME_TOO_LONG);
    const heed_result too_many[] = {
        heed_budget_set_soft_floors(budget, 0, &id, UINT32_MAX, 0, FRAME),
        heed_budget_get_floors(budget, 0, &id, UINT32_MAX, &floors),
        heed_budget_set_leaders_masked(budget, &id, UINT32_MAX, id, 1),
        heed_budget_get_leaders(budget, &id, UINT32_MAX, &leader, NULL),
    };
    check_all(too_many, COUNT_OF(too_many), HEED_ERROR_TOO_MANY_OBJECTS);
    explanation.size = 0;
    CHECK_EQUAL(heed_budget_explain(budget, 0, id, &explanation), HEED_ERROR_STRUCT_SIZE);
    CHECK_OK(heed_budget_get_floors(budget, 0, NULL, 0, NULL));
    CHECK_OK(heed_budget_report_tier(budget, 0, HEED_LAST_TIER, FRAME));
    CHECK(step_frame(s).count == 1 && get_member_log(s, id)->delivered_ns == FRAME);
    destroy_scene(s);
}

static void a_cycle_is_rejected_even_across_channels(void) {
    heed_channel_def def = make_band_channel_def();
    scene* s = create_scene_with_channel(def);
    CHECK_OK(heed_budget_add_channel(s->budget, &def, NULL));
    heed_object_id horse = add_member(s, CLOSE), rider = add_member(s, FAR);
    CHECK_OK(heed_budget_set_leaders_masked(s->budget, &rider, 1, horse, 1));
    CHECK_EQUAL(heed_budget_set_leaders_masked(s->budget, &rider, 1, horse, 0), HEED_ERROR_NO_SUCH_CHANNEL);
    CHECK_EQUAL(heed_budget_set_leaders_masked(s->budget, &horse, 1, rider, 2), HEED_ERROR_LEADER_CYCLE);
    step_frame(s);
    CHECK(get_channel_tier(s, 0, rider) == 0 && get_channel_tier(s, 1, rider) == 2);
    destroy_scene(s);
}

static void a_budget_without_its_world_rejects_the_rest(void) {
    scene* s = create_scene_with_channel(make_band_channel_def());
    heed_object_id id = add_member(s, CLOSE), other = add_member(s, FAR);
    set_leader(s, other, id);
    set_floor(s, id, 0, FRAME);
    step_frame(s);
    heed_world_destroy(s->world);
    s->world = NULL;
    heed_tier_explanation explanation = {.size = sizeof explanation};
    CHECK_EQUAL(heed_budget_update_with_real_time(s->budget, FRAME, FRAME), HEED_ERROR_NO_WORLD);
    CHECK_EQUAL(heed_budget_explain(s->budget, 0, id, &explanation), HEED_ERROR_NOT_A_MEMBER);
    destroy_scene(s);
}

// ---- Memory ----

/// One member is close and the others sleep. The scene's logs are too small for them, so `step_frame` is not used.
static scene* create_large_scene(heed_object_id ids[POPULATION]) {
    scene* s = create_scene(HEED_PRESET_SERVER);
    for (uint32_t i = 0; i < POPULATION; i++) {
        ids[i] = add_sphere_with_def(s->world, heed_default_object_def(), make_sphere_ahead(i == 0 ? CLOSE : BEYOND));
    }
    CHECK_OK(heed_budget_reserve(s->budget, POPULATION));
    CHECK_OK(heed_budget_add_members(s->budget, ids, POPULATION));
    update(s->world);
    return s;
}

/// Updates, and says whether this many members are in tier 0 of both channels.
static bool update_and_check_awake_count(scene* s, uint32_t count) {
    uint32_t allocations = s->tracker.allocation_count;
    CHECK_OK(heed_budget_snap(s->budget));
    CHECK_OK(heed_budget_update(s->budget, FRAME));
    CHECK(s->tracker.allocation_count == allocations && heed_budget_get_stats(s->budget).bytes == s->tracker.bytes);
    return get_channel_stats(s, 0).member_counts[0] == count && get_channel_stats(s, 1).member_counts[0] == count;
}

static void timed_floors_allocate_only_past_what_is_reserved(void) {
    static heed_object_id ids[POPULATION];
    for (uint32_t is_soft = 0; is_soft < 2; is_soft++) {
        scene* s = create_large_scene(ids);
        heed_budget* b = s->budget;
        uint32_t allocations = s->tracker.allocation_count;
        CHECK_OK(heed_budget_set_floors(b, HEED_ALL_CHANNELS, ids, POPULATION, 2, HEED_FOREVER));
        heed_result (*set_floors)(heed_budget*, uint32_t, const heed_object_id*, uint32_t, uint32_t, uint64_t) =
            is_soft ? heed_budget_set_soft_floors : heed_budget_set_floors;
        CHECK_OK(set_floors(b, HEED_ALL_CHANNELS, ids, 4096, 0, 100 * FRAME));
        CHECK_OK(set_floors(b, HEED_ALL_CHANNELS, ids, 4096, 0, 200 * FRAME));
        CHECK(s->tracker.allocation_count == allocations && update_and_check_awake_count(s, 4096));
        CHECK_EACH_ALLOCATION_FAILURE(s->tracker, set_floors(b, HEED_ALL_CHANNELS, ids, POPULATION, 1, FRAME),
                                      update_and_check_awake_count(s, 4096));
        CHECK(update_and_check_awake_count(s, 1) && get_channel_stats(s, 1).member_counts[1] == POPULATION - 1);
        CHECK(update_and_check_awake_count(s, 1) && get_channel_stats(s, 1).member_counts[2] == POPULATION - 1);
        destroy_scene(s);
    }
}

static void floors_that_have_ended_free_capacity_for_others(void) {
    static heed_object_id ids[POPULATION];
    scene* s = create_large_scene(ids);
    uint32_t allocations = s->tracker.allocation_count;
    for (uint32_t first = 1; first + 1000 <= POPULATION; first += 1000) {
        CHECK_OK(heed_budget_set_floors(s->budget, HEED_ALL_CHANNELS, ids + first, 1000, 0, FRAME));
        CHECK(update_and_check_awake_count(s, 1001));
    }
    CHECK_EQUAL(s->tracker.allocation_count, allocations);
    destroy_scene(s);
}

static void sets_allocate_only_past_what_is_reserved(void) {
    static heed_object_id ids[POPULATION];
    scene* s = create_large_scene(ids);
    heed_budget* b = s->budget;
    uint32_t allocations = s->tracker.allocation_count;
    CHECK_OK(heed_budget_set_leaders(b, ids + POPULATION - 4095, 4095, ids[0]));
    CHECK_OK(heed_budget_set_leaders(b, ids + 1, POPULATION - 1, (heed_object_id){0, 0}));
    CHECK(update_and_check_awake_count(s, 1));
    CHECK_OK(heed_budget_set_leaders(b, ids + 1, 4095, ids[0]));
    CHECK_OK(heed_budget_set_leaders_masked(b, ids + 1, 4095, ids[0], 3));
    CHECK(s->tracker.allocation_count == allocations && update_and_check_awake_count(s, 4096));
    CHECK_EACH_ALLOCATION_FAILURE(s->tracker, heed_budget_set_leaders_masked(b, ids + 2, POPULATION - 2, ids[1], 3),
                                  update_and_check_awake_count(s, 4096));
    CHECK(update_and_check_awake_count(s, POPULATION));
    heed_channel_def def = make_band_channel_def();
    CHECK_EACH_ALLOCATION_FAILURE(s->tracker, heed_budget_add_channel(b, &def, NULL),
                                  update_and_check_awake_count(s, POPULATION));
    CHECK(update_and_check_awake_count(s, POPULATION) && get_channel_stats(s, 2).member_counts[0] == 1);
    destroy_scene(s);
}

int main(void) {
    RUN(a_bad_id_rejects_its_whole_batch);
    RUN(missing_channels_nulls_and_excesses_are_rejected);
    RUN(a_cycle_is_rejected_even_across_channels);
    RUN(a_budget_without_its_world_rejects_the_rest);
    RUN(timed_floors_allocate_only_past_what_is_reserved);
    RUN(floors_that_have_ended_free_capacity_for_others);
    RUN(sets_allocate_only_past_what_is_reserved);
}
