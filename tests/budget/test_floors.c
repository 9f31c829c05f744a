// Soft floors, and reading floors back.
#include "budget/fixture.h"

enum {
    POPULATION = 40,
    CAP = 10,
    OFF = 3
};

static void set_soft_floors(scene* s, const heed_object_id* ids, uint32_t count, uint32_t tier, uint64_t duration_ns) {
    CHECK_OK(heed_budget_set_soft_floors(s->budget, 0, ids, count, tier, duration_ns));
}

static heed_floors get_floors(const scene* s, uint32_t channel, heed_object_id id) {
    heed_floors floors;
    memset(&floors, 0x55, sizeof floors);
    CHECK_OK(heed_budget_get_floors(s->budget, channel, &id, 1, &floors));
    return floors;
}

/// A sleeping crowd, which is four times what the cap allows.
static scene* create_capped_scene(heed_object_id ids[POPULATION]) {
    heed_channel_def def = make_band_channel_def();
    def.cap.max_ticks = CAP;
    scene* s = create_scene_with_channel(def);
    add_member_row(s, BEYOND, 0.1f, POPULATION, ids);
    return s;
}

static uint32_t step_and_count_ticks(scene* s) {
    step_frame(s);
    return get_channel_stats(s, 0).tick_count;
}

static void a_soft_floor_bypasses_pacing_and_the_tiers_cap_but_not_the_caps_on_ticks_and_time(void) {
    const heed_cap caps[] = {{.max_ticks = CAP}, {.max_ns = CAP * MS}};
    for (size_t i = 0; i < COUNT_OF(caps); i++) {
        heed_object_id ids[POPULATION];
        heed_channel_def def = make_band_channel_def();
        def.cap = caps[i];
        def.tick_cost_ns = MS;
        def.max_transitions = 1;
        def.tiers[0].max_members = 2;
        scene* s = create_scene_with_channel(def);
        add_member_row(s, BEYOND, 0.1f, POPULATION, ids);
        set_soft_floors(s, ids, POPULATION, 0, HEED_FOREVER);
        for (uint32_t frame = 0; frame < 20; frame++) {
            CHECK(step_and_count_ticks(s) == CAP && get_channel_stats(s, 0).member_counts[0] == POPULATION);
        }
        for (uint32_t member = 0; member < POPULATION; member++) {
            CHECK_EQUAL(get_member_log(s, ids[member])->tick_count, 20.0 * CAP / POPULATION);
        }
        destroy_scene(s);
    }
}

static void a_soft_floor_replaces_only_a_worse_ordinary_one(void) {
    const uint64_t durations_ns[] = {HEED_FOREVER, 100 * FRAME};
    for (size_t i = 0; i < COUNT_OF(durations_ns); i++) {
        heed_object_id ids[POPULATION];
        scene* s = create_capped_scene(ids);
        for (uint32_t round = 0; round < 2; round++) {
            CHECK_OK(heed_budget_set_floors(s->budget, 0, ids, POPULATION, 1, durations_ns[i]));
            const uint32_t no_better[] = {1, 2, HEED_LAST_TIER};
            for (size_t j = 0; j < COUNT_OF(no_better); j++) {
                set_soft_floors(s, ids, POPULATION, no_better[j], durations_ns[i]);
                step_and_count_ticks(s);
                heed_floors kept = get_floors(s, 0, ids[0]);
                CHECK(get_tier(s, ids[0]) == 1 && !kept.is_lasting_soft && !kept.is_timed_soft);
            }
            set_soft_floors(s, ids, POPULATION, 0, durations_ns[i]);
            CHECK_EQUAL(step_and_count_ticks(s), CAP);
        }
        set_soft_floors(s, ids, POPULATION, HEED_LAST_TIER, durations_ns[i]);
        CHECK(step_and_count_ticks(s) == 0 && get_tier(s, ids[0]) == OFF);
        destroy_scene(s);
    }
}

static void an_ordinary_timed_floor_lifts_the_cap_over_a_soft_one_while_it_lasts(void) {
    heed_object_id ids[POPULATION];
    scene* s = create_capped_scene(ids);
    set_soft_floors(s, ids, POPULATION, 0, HEED_FOREVER);
    CHECK_OK(heed_budget_set_floors(s->budget, 0, ids, POPULATION, 2, 3 * FRAME));
    for (uint32_t frame = 0; frame < 6; frame++) {
        CHECK_EQUAL(step_and_count_ticks(s), frame < 3 ? POPULATION : CAP);
    }
    destroy_scene(s);
}

static void a_soft_floor_lifts_its_set_and_leaves_it_under_the_cap(void) {
    heed_object_id ids[POPULATION];
    scene* s = create_capped_scene(ids);
    for (uint32_t i = 0; i < POPULATION; i += 2) {
        set_leader(s, ids[i + 1], ids[i]);
        set_soft_floors(s, ids + i + 1, 1, 0, 8 * FRAME);
    }
    for (uint32_t frame = 0; frame < 8; frame++) {
        CHECK(step_and_count_ticks(s) == CAP && get_channel_stats(s, 0).member_counts[0] == POPULATION);
    }
    CHECK_EQUAL(step_and_count_ticks(s), 0);
    destroy_scene(s);
}

static void floors_can_be_read_back(void) {
    heed_channel_def def = make_band_channel_def();
    scene* s = create_scene_with_channel(def);
    CHECK_OK(heed_budget_add_channel(s->budget, &def, NULL));
    heed_object_id ids[] = {add_member(s, BEYOND), add_member(s, BEYOND)};
    set_leader(s, ids[1], ids[0]);
    CHECK_OK(heed_budget_set_soft_floors(s->budget, HEED_ALL_CHANNELS, ids, 1, 2, HEED_FOREVER));
    set_floor(s, ids[0], 1, 4 * FRAME);
    heed_floors floors[2];
    CHECK_OK(heed_budget_get_floors(s->budget, 0, ids, 2, floors));
    const heed_floors expected[] = {{4 * FRAME, 2, 1, true, false, 0}, {0, HEED_LAST_TIER, HEED_LAST_TIER, 0, 0, 0}};
    CHECK(memcmp(floors, expected, sizeof floors) == 0);
    CHECK(get_floors(s, 1, ids[0]).lasting_tier == 2 && get_floors(s, 1, ids[0]).timed_tier == HEED_LAST_TIER);
    for (uint64_t left = 4; left > 0; left--) {
        step_frame(s);
        CHECK(get_floors(s, 0, ids[0]).remaining_ns == left * FRAME && get_tier(s, ids[0]) == 1);
    }
    step_frame(s);
    heed_floors ended = get_floors(s, 0, ids[0]);
    CHECK(ended.remaining_ns == 0 && ended.timed_tier == HEED_LAST_TIER && get_tier(s, ids[0]) == 2);
    set_floor(s, ids[0], 0, HEED_FOREVER);
    set_soft_floors(s, ids, 1, 1, HEED_FOREVER - 1);
    step_frames(s, 2);
    heed_floors swapped = get_floors(s, 0, ids[0]);
    CHECK(!swapped.is_lasting_soft && swapped.is_timed_soft && swapped.remaining_ns > HEED_FOREVER / 2);
    set_floor(s, ids[0], HEED_LAST_TIER, HEED_FOREVER);
    set_soft_floors(s, ids, 1, HEED_LAST_TIER, FRAME);
    heed_floors cleared = get_floors(s, 0, ids[0]);
    CHECK(memcmp(&cleared, &expected[1], sizeof cleared) == 0);
    destroy_scene(s);
}

static void many_timed_floors_each_end_on_time(void) {
    heed_object_id ids[300];
    uint32_t last_frames[300] = {0};
    rng r = {5};
    scene* s = create_scene_with_channel(make_band_channel_def());
    add_member_row(s, BEYOND, 0.1f, 300, ids);
    for (uint32_t frame = 0; frame < 150; frame++) {
        for (uint32_t edit = 0; edit < 10; edit++) {
            uint32_t i = random_below(&r, 300), frames = 1 + random_below(&r, 60);
            set_floor(s, ids[i], 1, frames * FRAME);
            last_frames[i] = s->frame + frames;
        }
        uint32_t removed_id = random_below(&r, 300);
        CHECK_OK(heed_budget_remove_member(s->budget, ids[removed_id]));
        register_member(s, ids[removed_id]);
        last_frames[removed_id] = 0;
        step_frame(s);
        for (uint32_t i = 0; i < 300; i++) {
            CHECK_EQUAL(get_tier(s, ids[i]), s->frame <= last_frames[i] ? 1 : OFF);
        }
    }
    destroy_scene(s);
}

static void a_floor_whose_end_wraps_the_clock_outlasts_a_short_one(void) {
    scene* s = create_scene_with_channel(make_band_channel_def());
    heed_object_id endless = add_member(s, BEYOND), brief = add_member(s, BEYOND);
    step_frames(s, 3);
    set_floor(s, endless, 1, HEED_FOREVER - 1);
    set_floor(s, brief, 1, 10 * FRAME);
    step_frames(s, 11);
    CHECK(get_tier(s, endless) == 1 && get_tier(s, brief) == OFF);
    heed_floors floors;
    CHECK_OK(heed_budget_get_floors(s->budget, 0, &endless, 1, &floors));
    CHECK(floors.remaining_ns == HEED_FOREVER - 1 - 10 * FRAME);
    destroy_scene(s);
}

int main(void) {
    RUN(a_soft_floor_bypasses_pacing_and_the_tiers_cap_but_not_the_caps_on_ticks_and_time);
    RUN(a_soft_floor_replaces_only_a_worse_ordinary_one);
    RUN(an_ordinary_timed_floor_lifts_the_cap_over_a_soft_one_while_it_lasts);
    RUN(a_soft_floor_lifts_its_set_and_leaves_it_under_the_cap);
    RUN(floors_can_be_read_back);
    RUN(many_timed_floors_each_end_on_time);
    RUN(a_floor_whose_end_wraps_the_clock_outlasts_a_short_one);
}
