#include "budget/fixture.h"

static const heed_object_id NULL_ID = {0, 0};

static void check_together(scene* s, const heed_object_id* ids, uint32_t count, uint8_t tier) {
    uint32_t before = get_member_log(s, ids[0])->tick_count;
    for (uint32_t frame = 0; frame < 8; frame++) {
        step_frame(s);
        for (uint32_t i = 0; i < count; i++) {
            CHECK_EQUAL(get_tier(s, ids[i]), tier);
            CHECK_EQUAL(get_member_log(s, ids[i])->tick_frame == s->frame,
                        get_member_log(s, ids[0])->tick_frame == s->frame);
        }
    }
    CHECK_NEAR(get_member_log(s, ids[0])->tick_count - before, 8 >> tier, 1);
}

static void a_set_takes_its_best_tier_and_ticks_on_one_frame(void) {
    heed_object_id train[6], crowd[30];
    scene* s = create_scene_with_channel(make_band_channel_def());
    add_member_row(s, FAR, 0.1f, 30, crowd);
    add_member_row(s, BEYOND, 1, 6, train);
    CHECK_OK(heed_budget_set_leaders(s->budget, train + 1, 5, train[0]));
    move_member(s, train[4], FAR);
    check_together(s, train, 6, 2);
    move_member(s, train[0], MEDIUM);
    check_together(s, train, 6, 1);
    destroy_scene(s);
}

static void a_long_chain_is_one_set(void) {
    static heed_object_id train[1000];
    scene* s = create_scene_with_channel(make_band_channel_def());
    add_member_row(s, BEYOND, 1, 1000, train);
    for (uint32_t i = 999; i > 0; i--) {
        set_leader(s, train[i], train[i - 1]);
    }
    move_member(s, train[999], FAR);
    check_together(s, train, 1000, 2);
    destroy_scene(s);
}

static void joining_and_leaving_a_set_loses_no_time(void) {
    heed_object_id ids[4];
    scene* s = create_scene_with_channel(make_band_channel_def());
    add_member_row(s, FAR, 1, 4, ids);
    step_frames(s, 6);
    CHECK_OK(heed_budget_set_leaders(s->budget, ids + 1, 3, ids[0]));
    check_together(s, ids, 4, 2);
    step_frame(s);
    CHECK_OK(heed_budget_set_leaders(s->budget, ids + 1, 3, NULL_ID));
    step_frames(s, 8);
    for (uint32_t i = 0; i < 4; i++) {
        CHECK(s->frame - get_member_log(s, ids[i])->tick_frame < 4 && !get_member_log(s, ids[i])->last_tick.is_first);
        CHECK_EQUAL(get_member_log(s, ids[i])->delivered_ns, get_member_log(s, ids[i])->tick_frame * FRAME);
    }
    destroy_scene(s);
}

static void a_member_follows_only_its_latest_leader(void) {
    scene* s = create_scene_with_channel(make_band_channel_def());
    heed_object_id horse = add_member(s, CLOSE), cart = add_member(s, MEDIUM), rider = add_member(s, FAR);
    const heed_object_id leaders[] = {horse, cart, NULL_ID};
    for (uint8_t i = 0; i < 3; i++) {
        set_leader(s, rider, leaders[i]);
        step_frame(s);
        CHECK(get_tier(s, rider) == i && get_tier(s, cart) == 1);
    }
    destroy_scene(s);
}

static void a_cycle_is_rejected(void) {
    scene* s = create_scene_with_channel(make_band_channel_def());
    heed_object_id ids[] = {add_member(s, FAR), add_member(s, FAR), add_member(s, FAR)}, free = add_member(s, CLOSE);
    set_leader(s, ids[1], ids[0]);
    set_leader(s, ids[2], ids[1]);
    for (uint32_t i = 0; i < 3; i++) {
        CHECK_EQUAL(heed_budget_set_leader(s->budget, ids[0], ids[i]), HEED_ERROR_LEADER_CYCLE);
        CHECK_EQUAL(heed_budget_set_leaders(s->budget, (heed_object_id[]){free, ids[i]}, 2, ids[2]),
                    HEED_ERROR_LEADER_CYCLE);
    }
    check_together(s, ids, 3, 2);
    destroy_scene(s);
}

static void the_followers_of_a_removed_leader_become_independent(void) {
    for (uint32_t through_world = 0; through_world < 2; through_world++) {
        scene* s = create_scene_with_channel(make_band_channel_def());
        heed_object_id engine = add_member(s, CLOSE), coupling = add_member(s, FAR), other = add_member(s, FAR);
        heed_object_id tail[] = {add_member(s, BEYOND), add_member(s, MEDIUM)};
        set_leader(s, coupling, engine);
        set_leader(s, other, coupling);
        set_leader(s, tail[0], coupling);
        set_leader(s, tail[1], tail[0]);
        CHECK(step_frame(s).count == 5 && get_channel_stats(s, 0).member_counts[0] == 5);
        CHECK_OK(through_world ? heed_world_remove_object(s->world, coupling)
                               : heed_budget_remove_member(s->budget, coupling));
        // Whoever reuses the leader's slot must not take its followers.
        add_member(s, CLOSE);
        check_together(s, tail, 2, 1);
        CHECK(get_tier(s, engine) == 0 && get_tier(s, other) == 2 && get_member_log(s, other)->tick_count >= 3);
        destroy_scene(s);
    }
}

static void one_members_floor_lifts_its_set(void) {
    scene* s = create_scene_with_channel(make_band_channel_def());
    heed_object_id ids[] = {add_member(s, BEYOND), add_member(s, BEYOND)};
    set_leader(s, ids[1], ids[0]);
    set_floor(s, ids[1], 1, HEED_FOREVER);
    check_together(s, ids, 2, 1);
    destroy_scene(s);
}

static void a_set_is_never_split_by_the_cap_on_ticks(void) {
    heed_object_id ids[12];
    heed_channel_def def = make_band_channel_def();
    def.cap.max_ticks = 6;
    scene* s = create_scene_with_channel(def);
    add_member_row(s, CLOSE, 0.1f, 12, ids);
    for (uint32_t i = 0; i < 12; i += 3) {
        CHECK_OK(heed_budget_set_leaders(s->budget, ids + i + 1, 2, ids[i]));
    }
    for (uint32_t frame = 0; frame < 20; frame++) {
        step_frame(s);
        CHECK_EQUAL(get_channel_stats(s, 0).tick_count, 6);
        for (uint32_t i = 0; i < 12; i++) {
            CHECK_EQUAL(get_member_log(s, ids[i])->tick_frame, get_member_log(s, ids[i - i % 3])->tick_frame);
        }
    }
    destroy_scene(s);
}

static void a_set_too_large_for_the_pace_still_moves_as_one(void) {
    heed_object_id train[5];
    heed_channel_def def = make_band_channel_def();
    def.max_transitions = 2;
    scene* s = create_scene_with_channel(def);
    add_member_row(s, CLOSE, 0.1f, 5, train);
    CHECK_OK(heed_budget_set_leaders(s->budget, train + 1, 4, train[0]));
    CHECK(step_frame(s).count == 5 && get_channel_stats(s, 0).over_pace_count == 3);
    destroy_scene(s);
}

static void a_set_that_fits_the_pace_waits_for_a_frame_with_free_capacity(void) {
    heed_object_id train[3];
    heed_channel_def def = make_band_channel_def();
    def.max_transitions = 3;
    scene* s = create_scene_with_channel(def);
    add_member(s, 2);
    add_member_row(s, CLOSE, 0.1f, 3, train);
    CHECK_OK(heed_budget_set_leaders(s->budget, train + 1, 2, train[0]));
    CHECK(step_frame(s).count == 1 && get_channel_stats(s, 0).pending_count == 3);
    CHECK_EQUAL(step_frame(s).count, 3);
    destroy_scene(s);
}

int main(void) {
    RUN(a_set_takes_its_best_tier_and_ticks_on_one_frame);
    RUN(a_long_chain_is_one_set);
    RUN(joining_and_leaving_a_set_loses_no_time);
    RUN(a_member_follows_only_its_latest_leader);
    RUN(a_cycle_is_rejected);
    RUN(the_followers_of_a_removed_leader_become_independent);
    RUN(one_members_floor_lifts_its_set);
    RUN(a_set_is_never_split_by_the_cap_on_ticks);
    RUN(a_set_too_large_for_the_pace_still_moves_as_one);
    RUN(a_set_that_fits_the_pace_waits_for_a_frame_with_free_capacity);
}
