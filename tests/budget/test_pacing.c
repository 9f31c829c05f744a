#include "budget/fixture.h"

enum {
    POPULATION = 1000
};

static heed_object_id member_ids[POPULATION];

static heed_channel_def make_paced_channel_def(uint32_t max_transitions) {
    heed_channel_def def = make_band_channel_def();
    def.max_transitions = max_transitions;
    return def;
}

/// The player has just arrived among the dormant crowd, which is sorted nearest first.
static scene* create_scene_after_teleport(void) {
    scene* s = create_scene_with_channel(make_paced_channel_def(50));
    teleport_player(s, 5000);
    add_member_row(s, 2, 0.005f, POPULATION, member_ids);
    CHECK_EQUAL(step_frames(s, 2), 0);
    teleport_player(s, 0);
    return s;
}

static void a_thousand_promotions_at_fifty_take_twenty_frames_nearest_first(void) {
    scene* s = create_scene_after_teleport();
    for (uint32_t promoted_count = 50; promoted_count <= POPULATION; promoted_count += 50) {
        heed_transitions changes = step_frame(s);
        CHECK_EQUAL(changes.count, 50);
        for (uint32_t i = 0; i < 50; i++) {
            CHECK(is_transition(changes.items[i], member_ids[promoted_count - 50 + i], 3, 0));
        }
        heed_channel_stats stats = get_channel_stats(s, 0);
        CHECK(stats.transition_count == 50 && stats.pending_count == POPULATION - promoted_count &&
              stats.over_pace_count == 0);
        // Only those that have had their transition tick.
        CHECK(stats.tick_count == promoted_count && stats.member_counts[0] == promoted_count);
    }
    CHECK_EQUAL(step_frame(s).count, 0);
    destroy_scene(s);
}

static void going_back_after_three_frames_demotes_150_and_the_rest_get_no_transition(void) {
    scene* s = create_scene_after_teleport();
    CHECK_EQUAL(step_frames(s, 3), 150);
    teleport_player(s, 5000);
    for (uint32_t frame = 1; frame <= 3; frame++) {
        CHECK(step_frame(s).count == 50 && get_channel_stats(s, 0).tick_count == 150 - 50 * frame);
    }
    CHECK(step_frames(s, 200) == 0 && get_channel_stats(s, 0).pending_count == 0);
    for (uint32_t i = 0; i < POPULATION; i++) {
        CHECK(get_tier(s, member_ids[i]) == 3 &&
              get_member_log(s, member_ids[i])->transition_count == (i < 150 ? 2 : 0));
    }
    destroy_scene(s);
}

static void a_waiting_member_transitions_only_to_its_latest_tier(void) {
    scene* s = create_scene_after_teleport();
    step_frame(s);
    move_member(s, member_ids[500], FAR);
    CHECK_OK(heed_world_remove_object(s->world, member_ids[600]));
    CHECK_EQUAL(step_frames(s, 30), POPULATION - 51);
    CHECK(get_tier(s, member_ids[500]) == 2 && get_member_log(s, member_ids[500])->transition_count == 1);
    destroy_scene(s);
}

static void promotions_go_before_demotions(void) {
    scene* s = create_scene_with_channel(make_paced_channel_def(2));
    heed_object_id removed_id = add_member(s, CLOSE);
    step_frame(s);
    move_member(s, removed_id, MEDIUM);
    add_member_row(s, FAR, 1, 3, member_ids);
    CHECK(step_frame(s).count == 2 && get_tier(s, removed_id) == 0);
    heed_transitions changes = step_frame(s);
    CHECK(changes.count == 2 && is_transition(changes.items[0], member_ids[2], 3, 2));
    CHECK(is_transition(changes.items[1], removed_id, 0, 1));
    destroy_scene(s);
}

static void a_demotion_has_a_longest_wait(void) {
    static const uint32_t waits[] = {0, 1, 10, 120};
    for (size_t i = 0; i < COUNT_OF(waits); i++) {
        heed_channel_def def = make_paced_channel_def(1);
        def.max_demotion_wait = waits[i];
        scene* s = create_scene_with_channel(def);
        heed_object_id removed_id = add_member(s, CLOSE);
        step_frame(s);
        move_member(s, removed_id, BEYOND);
        add_member_row(s, 2, 0.01f, 200, member_ids);
        CHECK_EQUAL(step_frames(s, waits[i] + 1), waits[i] + 1);
        CHECK_EQUAL(get_tier(s, removed_id), 3);
        destroy_scene(s);
    }
}

static void longest_waits_win_over_the_pace_and_the_stats_say_so(void) {
    heed_channel_def def = make_paced_channel_def(2);
    def.max_demotion_wait = 4;
    scene* s = create_scene_with_channel(def);
    add_member_row(s, 2, 0.1f, 40, member_ids);
    step_frames(s, 20);
    teleport_player(s, 5000);
    for (uint32_t frame = 0; frame < 5; frame++) {
        uint32_t count = step_frame(s).count;
        CHECK(count >= 2 && get_channel_stats(s, 0).over_pace_count == count - 2);
    }
    CHECK_EQUAL(get_channel_stats(s, 0).member_counts[3], 40);
    destroy_scene(s);
}

static void a_demotion_that_frees_capacity_goes_before_its_promotion(void) {
    for (uint32_t pace = 1; pace <= 3; pace++) {
        heed_channel_def def = make_paced_channel_def(pace);
        def.tiers[0].max_members = 4;
        scene* s = create_scene_with_channel(def);
        add_member_row(s, 7, 0.1f, 4, member_ids);
        step_frames(s, 4);
        add_member_row(s, 2, 0.1f, 4, member_ids + 4);
        // These would hold an ordinary demotion back for a long time.
        add_member_row(s, FAR, 0.01f, 100, member_ids + 8);
        uint32_t held = 4;
        for (uint32_t frame = 0; frame < 8; frame++) {
            heed_transitions changes = step_frame(s);
            CHECK(changes.count <= pace);
            for (uint32_t i = 0; i < changes.count; i++) {
                held += (uint32_t)((changes.items[i].tier == 0) - (changes.items[i].previous_tier == 0));
                CHECK(held <= 4);
            }
        }
        for (uint32_t i = 0; i < 8; i++) {
            CHECK_EQUAL(get_tier(s, member_ids[i]), i < 4);
        }
        destroy_scene(s);
    }
}

static void an_exchange_of_capped_capacity_that_could_never_fit_wins(void) {
    heed_channel_def def = make_paced_channel_def(1);
    def.tiers[0].max_members = def.tiers[1].max_members = 1;
    scene* s = create_scene_with_channel(def);
    heed_object_id first = add_member(s, CLOSE), second = add_member(s, MEDIUM);
    step_frames(s, 2);
    move_member(s, first, MEDIUM);
    move_member(s, second, CLOSE);
    CHECK(step_frame(s).count == 2 && get_channel_stats(s, 0).over_pace_count == 1);
    CHECK(get_tier(s, first) == 1 && get_tier(s, second) == 0);
    destroy_scene(s);
}

static void each_channel_has_its_own_pace(void) {
    scene* s = create_scene_with_channel(make_paced_channel_def(3));
    heed_channel_def def = make_paced_channel_def(0);
    CHECK_OK(heed_budget_add_channel(s->budget, &def, NULL));
    add_member_row(s, 2, 0.1f, 20, member_ids);
    CHECK(step_frame(s).count == 23 && get_channel_stats(s, 0).transition_count == 3 &&
          get_channel_stats(s, 1).pending_count == 0);
    CHECK_OK(heed_budget_set_channel(s->budget, 0, &def));
    CHECK_EQUAL(step_frame(s).count, 17);
    destroy_scene(s);
}

static void demotions_that_have_waited_as_long_go_nearest_first(void) {
    scene* s = create_scene_with_channel(make_paced_channel_def(1));
    add_member_row(s, 2, 0.1f, 10, member_ids);
    step_frames(s, 10);
    for (uint32_t i = 0; i < 10; i++) {
        move_member(s, member_ids[i], MEDIUM + (float)i);
    }
    for (uint32_t i = 0; i < 10; i++) {
        heed_transitions changes = step_frame(s);
        CHECK(changes.count == 1 && is_transition(changes.items[0], member_ids[i], 0, 1));
    }
    destroy_scene(s);
}

int main(void) {
    RUN(a_thousand_promotions_at_fifty_take_twenty_frames_nearest_first);
    RUN(going_back_after_three_frames_demotes_150_and_the_rest_get_no_transition);
    RUN(a_waiting_member_transitions_only_to_its_latest_tier);
    RUN(promotions_go_before_demotions);
    RUN(a_demotion_has_a_longest_wait);
    RUN(longest_waits_win_over_the_pace_and_the_stats_say_so);
    RUN(a_demotion_that_frees_capacity_goes_before_its_promotion);
    RUN(an_exchange_of_capped_capacity_that_could_never_fit_wins);
    RUN(each_channel_has_its_own_pace);
    RUN(demotions_that_have_waited_as_long_go_nearest_first);
}
