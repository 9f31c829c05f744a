#include "budget/fixture.h"

static uint32_t get_member_count(const heed_budget* budget) {
    return heed_budget_get_stats(budget).member_count;
}

static void bad_budget_defs_are_rejected(void) {
    heed_budget* budget = NULL;
    heed_budget_def good = heed_default_budget_def(), def = good;
    CHECK_EQUAL(heed_budget_create(&def, &budget), HEED_ERROR_NO_WORLD);
    good.world = create_world(make_banded_def());
    CHECK_EQUAL(heed_budget_create(NULL, &budget), HEED_ERROR_NULL_POINTER);
    CHECK_EQUAL(heed_budget_create(&good, NULL), HEED_ERROR_NULL_POINTER);
    def = good;
    def.size = 0;
    CHECK_EQUAL(heed_budget_create(&def, &budget), HEED_ERROR_STRUCT_SIZE);
    def = good;
    def.preset = HEED_PRESET_SERVER + 1;
    CHECK_EQUAL(heed_budget_create(&def, &budget), HEED_ERROR_UNKNOWN_OPTION);
    def = good;
    def.capacity = HEED_MAX_OBJECTS + 1;
    CHECK_EQUAL(heed_budget_create(&def, &budget), HEED_ERROR_TOO_MANY_OBJECTS);
    def = good;
    def.allocator.allocate = make_test_allocator(NULL).allocate;
    CHECK_EQUAL(heed_budget_create(&def, &budget), HEED_ERROR_INCOMPLETE_HOOKS);
    CHECK(budget == NULL);
    heed_budget_destroy(NULL);
    heed_world_destroy(good.world);
}

/// Tries make_band_channel_def with one `fault` in `def`, as a new channel and in place of the first.
#define CHECK_BAD_CHANNEL(s, fault, expected)                                                                          \
    do {                                                                                                               \
        heed_channel_def def = make_band_channel_def();                                                                \
        def.visible_tiers[0] = 1;                                                                                      \
        fault;                                                                                                         \
        CHECK_EQUAL(heed_budget_add_channel((s)->budget, &def, NULL), expected);                                       \
        CHECK_EQUAL(heed_budget_set_channel((s)->budget, 0, &def), expected);                                          \
        CHECK(get_channel_count(s) == 1 && step_frame(s).count == 0);                                                  \
    } while (0)

static void bad_channel_defs_are_rejected(void) {
    scene* s = create_scene_with_channel(make_band_channel_def());
    add_member(s, CLOSE);
    step_frame(s);
    CHECK_BAD_CHANNEL(s, def.size = 0, HEED_ERROR_STRUCT_SIZE);
    CHECK_BAD_CHANNEL(s, def.tier_count = 0, HEED_ERROR_TIER_COUNT);
    CHECK_BAD_CHANNEL(s, def.tier_count = HEED_MAX_TIERS + 1, HEED_ERROR_TIER_COUNT);
    CHECK_BAD_CHANNEL(s, memset(def.name, 'x', sizeof def.name), HEED_ERROR_CHANNEL_NAME);
    CHECK_BAD_CHANNEL(s, def.tiers[3].max_members = 1, HEED_ERROR_LAST_TIER_CAPPED);
    CHECK_BAD_CHANNEL(s, def.incumbent_bias = -0.1f, HEED_ERROR_INCUMBENT_BIAS);
    CHECK_BAD_CHANNEL(s, def.incumbent_bias = 1.1f, HEED_ERROR_INCUMBENT_BIAS);
    CHECK_BAD_CHANNEL(s, def.incumbent_bias = NAN, HEED_ERROR_INCUMBENT_BIAS);
    CHECK_BAD_CHANNEL(s, def.max_demotion_wait = HEED_MAX_DEMOTION_WAIT + 1, HEED_ERROR_DEMOTION_WAIT);
    CHECK_BAD_CHANNEL(s, def.tiers[2].rate.period_ns = 1, HEED_ERROR_TWO_PERIODS);
    CHECK_BAD_CHANNEL(s, def.tiers[2].rate = heed_every_ns(UINT64_MAX), HEED_ERROR_TIME_TOO_LONG);
    CHECK_BAD_CHANNEL(s, def.tiers[2].rate.max_stretch = 0, HEED_ERROR_STRETCH);
    heed_channel_def def = heed_default_channel_def();
    CHECK_EQUAL(heed_budget_set_channel(s->budget, 0, &def), HEED_ERROR_TIER_COUNT);
    def.tier_count = 1;
    for (uint32_t i = 1; i < HEED_MAX_CHANNELS; i++) {
        CHECK_OK(heed_budget_add_channel(s->budget, &def, NULL));
    }
    CHECK_EQUAL(heed_budget_add_channel(s->budget, &def, NULL), HEED_ERROR_TOO_MANY_CHANNELS);
    CHECK_OK(heed_budget_update(s->budget, FRAME));
    CHECK_EQUAL(heed_budget_get_ticks(s->budget, HEED_MAX_CHANNELS - 1).count, 1);
    destroy_scene(s);
}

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
    uint8_t tiers[2] = {9, 9};
    float blends[2] = {9, 9};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        heed_object_id ids[] = {id, bad[i]};
        const heed_result results[] = {
            heed_budget_remove_members(budget, ids, 2),      heed_budget_set_floors(budget, 0, ids, 2, 0, FRAME),
            heed_budget_set_leaders(budget, ids, 2, leader), heed_budget_set_leader(budget, id, bad[i]),
            heed_budget_get_tiers(budget, 0, ids, 2, tiers), heed_budget_get_blends(budget, 0, ids, 2, blends),
        };
        check_all(results, COUNT_OF(results), HEED_ERROR_NOT_A_MEMBER);
    }
    CHECK_EQUAL(heed_budget_remove_member(budget, (heed_object_id){0, 0}), HEED_ERROR_NOT_A_MEMBER);
    CHECK_EQUAL(heed_budget_add_members(budget, (heed_object_id[]){non_member, gone}, 2), HEED_ERROR_NO_SUCH_OBJECT);
    CHECK_EQUAL(heed_budget_add_members(budget, (heed_object_id[]){non_member, id}, 2), HEED_ERROR_ALREADY_A_MEMBER);
    CHECK_EQUAL(heed_budget_add_members(budget, (heed_object_id[]){non_member, non_member}, 2),
                HEED_ERROR_DUPLICATE_ID);
    CHECK_EQUAL(heed_budget_remove_members(budget, (heed_object_id[]){id, id}, 2), HEED_ERROR_DUPLICATE_ID);
    CHECK(tiers[0] == 9 && blends[0] == 9 && !heed_budget_get_transitions(budget).items[0].removed);
    CHECK(get_member_count(budget) == 2 && step_frame(s).count == 0 && get_tier(s, id) == 2);
    register_member(s, non_member);
    destroy_scene(s);
}

static void missing_channels_nulls_and_excesses_are_rejected(void) {
    heed_channel_def def = make_band_channel_def();
    scene* s = create_scene_with_channel(def);
    heed_budget* budget = s->budget;
    heed_object_id id = add_member(s, MEDIUM);
    heed_channel_stats stats = {.size = sizeof stats};
    uint8_t tier;
    float blend;
    const heed_result missing[] = {
        heed_budget_get_channel(budget, 1, &def),
        heed_budget_set_channel(budget, 1, &def),
        heed_budget_set_floor(budget, 1, id, 0, FRAME),
        heed_budget_report(budget, HEED_ALL_CHANNELS, FRAME),
        heed_budget_get_tier(budget, HEED_ALL_CHANNELS, id, &tier),
        heed_budget_get_blend(budget, 1, id, &blend),
        heed_budget_read_channel_stats(budget, 1, &stats),
    };
    check_all(missing, COUNT_OF(missing), HEED_ERROR_NO_SUCH_CHANNEL);
    const heed_result nulls[] = {
        heed_budget_reserve(NULL, 1),
        heed_budget_add_channel(NULL, &def, NULL),
        heed_budget_add_channel(budget, NULL, NULL),
        heed_budget_get_channel(budget, 0, NULL),
        heed_budget_set_channel(budget, 0, NULL),
        heed_budget_add_member(NULL, id),
        heed_budget_add_members(budget, NULL, 1),
        heed_budget_remove_member(NULL, id),
        heed_budget_remove_members(budget, NULL, 1),
        heed_budget_set_floor(NULL, 0, id, 0, FRAME),
        heed_budget_set_floors(budget, 0, NULL, 1, 0, FRAME),
        heed_budget_set_leader(NULL, id, id),
        heed_budget_set_leaders(budget, NULL, 1, id),
        heed_budget_update(NULL, FRAME),
        heed_budget_report(NULL, 0, FRAME),
        heed_budget_get_tier(budget, 0, id, NULL),
        heed_budget_get_blend(budget, 0, id, NULL),
        heed_budget_read_stats(budget, NULL),
        heed_budget_read_channel_stats(budget, 0, NULL),
    };
    check_all(nulls, COUNT_OF(nulls), HEED_ERROR_NULL_POINTER);
    CHECK(!heed_budget_has_member(NULL, id) && heed_budget_get_transitions(NULL).count == 0);
    CHECK(heed_budget_get_ticks(NULL, 0).count == 0 && heed_budget_get_ticks(budget, 1).count == 0);
    stats.size = def.size = 0;
    CHECK_EQUAL(heed_budget_read_channel_stats(budget, 0, &stats), HEED_ERROR_STRUCT_SIZE);
    CHECK_EQUAL(heed_budget_get_channel(budget, 0, &def), HEED_ERROR_STRUCT_SIZE);
    CHECK_EQUAL(heed_budget_reserve(budget, HEED_MAX_OBJECTS + 1), HEED_ERROR_TOO_MANY_OBJECTS);
    CHECK_EQUAL(heed_budget_update(budget, HEED_MAX_PERIOD_NS + 1), HEED_ERROR_TIME_TOO_LONG);
    CHECK(step_frames(s, 4) == 1 && get_member_log(s, id)->delivered_ns == get_member_log(s, id)->tick_frame * FRAME);
    destroy_scene(s);
}

static uint32_t count_next_frame_ticks(heed_budget* budget) {
    CHECK_OK(heed_budget_update(budget, FRAME));
    return heed_budget_get_ticks(budget, HEED_SERVER_REPLICATION).count;
}

static void any_allocation_may_fail(void) {
    enum {
        COUNT = 300
    };
    heed_object_id ids[COUNT];
    allocation_tracker tracker = {0};
    heed_budget_def def = heed_default_budget_def();
    def.world = create_world(make_banded_def());
    def.allocator = make_test_allocator(&tracker);
    def.capacity = 10;
    def.preset = HEED_PRESET_SERVER;
    rng r = {1};
    scatter_spheres(def.world, &r, 0, 0, 5, COUNT, ids);
    heed_view client = heed_default_view();
    client.distance_scale = 0;
    add_view(def.world, client);
    update(def.world);
    heed_channel_def channel = make_band_channel_def();
    heed_budget* b = NULL;
    CHECK_EACH_ALLOCATION_FAILURE(tracker, heed_budget_create(&def, &b), b == NULL && tracker.bytes == 0);
    CHECK_OK(heed_budget_add_members(b, ids, 5));
    CHECK_EACH_ALLOCATION_FAILURE(tracker, heed_budget_add_members(b, ids + 5, COUNT - 5),
                                  get_member_count(b) == 5 && count_next_frame_ticks(b) == 5);
    CHECK_EACH_ALLOCATION_FAILURE(tracker, heed_budget_add_channel(b, &channel, NULL),
                                  heed_budget_get_stats(b).channel_count == 2 && count_next_frame_ticks(b) == COUNT);
    CHECK_EACH_ALLOCATION_FAILURE(tracker, heed_budget_reserve(b, 4 * COUNT), count_next_frame_ticks(b) == COUNT);
    CHECK_EQUAL(heed_budget_get_stats(b).bytes, tracker.bytes);
    heed_budget_destroy(b);
    CHECK_EQUAL(tracker.bytes, 0);
    CHECK_OK(heed_world_remove_objects(def.world, ids, COUNT));
    heed_world_destroy(def.world);
}

static void what_is_reserved_needs_no_more_memory(void) {
    static heed_object_id ids[2000];
    scene* s = create_scene(HEED_PRESET_GAME);
    uint64_t bytes = s->tracker.bytes;
    CHECK_OK(heed_budget_reserve(s->budget, 2000));
    CHECK_NEAR((double)(s->tracker.bytes - bytes) / 2000, 33 + 4 * 93 + 28 + 4 * 28, 10);
    uint32_t allocations = s->tracker.allocation_count;
    add_member_row(s, 2, 0.05f, 2000, ids);
    CHECK_OK(heed_budget_set_floors(s->budget, HEED_ALL_CHANNELS, ids + 1000, 500, 0, FRAME));
    CHECK_OK(heed_budget_set_leaders(s->budget, ids + 1, 500, ids[0]));
    step_frames(s, 3);
    CHECK_EQUAL(s->tracker.allocation_count, allocations);
    destroy_scene(s);
}

int main(void) {
    RUN(bad_budget_defs_are_rejected);
    RUN(bad_channel_defs_are_rejected);
    RUN(a_bad_id_rejects_its_whole_batch);
    RUN(missing_channels_nulls_and_excesses_are_rejected);
    RUN(any_allocation_may_fail);
    RUN(what_is_reserved_needs_no_more_memory);
}
