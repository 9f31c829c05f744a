// What overrides the table: caps on tiers, dwell and floors.
#include "budget/fixture.h"

static heed_channel_def make_capped_channel_def(uint32_t best, uint32_t second) {
    heed_channel_def def = make_band_channel_def();
    def.tiers[0].max_members = best;
    def.tiers[1].max_members = second;
    return def;
}

static void only_the_nearest_get_a_capped_tier_and_the_rest_try_the_next(void) {
    heed_object_id ids[20];
    scene* s = create_scene_with_channel(make_capped_channel_def(3, 5));
    add_member_row(s, 2, 0.25f, 20, ids);
    heed_object_id medium = add_member(s, MEDIUM);
    CHECK(step_frames(s, 5) == 21 && get_tier(s, medium) == 2);
    for (uint32_t i = 0; i < 20; i++) {
        CHECK_EQUAL(get_tier(s, ids[i]), (i >= 3) + (i >= 8));
    }
    heed_channel_stats stats = get_channel_stats(s, 0);
    CHECK(stats.member_counts[0] == 3 && stats.member_counts[1] == 5 && stats.member_counts[2] == 13);
    destroy_scene(s);
}

static void equal_distances_neither_break_the_cap_nor_flicker(void) {
    heed_object_id ids[20];
    heed_channel_def def = make_capped_channel_def(3, 5);
    def.incumbent_bias = 0;
    scene* s = create_scene_with_channel(def);
    add_member_row(s, CLOSE, 0, 20, ids);
    CHECK(step_frames(s, 10) == 20 && get_channel_stats(s, 0).member_counts[0] == 3 &&
          get_channel_stats(s, 0).member_counts[1] == 5);
    destroy_scene(s);
}

static void nearest_means_to_any_player_but_not_to_a_mirror(void) {
    scene* s = create_scene_with_channel(make_capped_channel_def(1, 0));
    heed_object_id first = add_member(s, CLOSE), second = add_sphere_at(s->world, 500, -3);
    register_member(s, second);
    add_view(s->world, make_view_at(500, HEED_COUNTS_BOTH));
    heed_view mirror = make_view_at(0, HEED_COUNTS_VISIBILITY);
    mirror.reference.z = -CLOSE;
    add_view(s->world, mirror);
    step_frame(s);
    CHECK(get_tier(s, first) == 1 && get_tier(s, second) == 0);
    destroy_scene(s);
}

static void nearest_uses_the_objects_distance_scale(void) {
    scene* s = create_scene_with_channel(make_capped_channel_def(1, 0));
    heed_object_id tower = add_member(s, MEDIUM), hut = add_member(s, CLOSE);
    CHECK_OK(heed_world_set_distance_scales(s->world, &tower, (float[]){0.1f}, 1, 0));
    step_frame(s);
    CHECK(get_tier(s, tower) == 0 && get_tier(s, hut) == 1);
    destroy_scene(s);
}

static void nearest_ignores_a_view_that_does_not_see_the_layer(void) {
    scene* s = create_scene_with_channel(make_capped_channel_def(1, 0));
    heed_object_id nearer = add_member(s, 3), farther = add_member(s, 8);
    heed_view blind = make_simple_view();
    blind.reference.z = -8;
    blind.layers = 2;
    add_view(s->world, blind);
    step_frame(s);
    CHECK(get_tier(s, nearer) == 0 && get_tier(s, farther) == 1);
    destroy_scene(s);
}

static void an_incumbent_yields_only_to_one_clearly_nearer(void) {
    scene* s = create_scene_with_channel(make_capped_channel_def(1, 0));
    heed_object_id incumbent = add_member(s, 8), competitor = add_member(s, 8.1f);
    step_frame(s);
    for (uint32_t frame = 0; frame < 10; frame++) {
        move_member(s, competitor, frame % 2 ? 7.3f : 8.5f);
        CHECK_EQUAL(step_frame(s).count, 0);
    }
    move_member(s, competitor, 7.1f);
    heed_transitions changes = step_frame(s);
    CHECK(changes.count == 2 && is_transition(changes.items[0], incumbent, 0, 1));
    CHECK(is_transition(changes.items[1], competitor, 1, 0));
    destroy_scene(s);
}

static void a_removed_object_frees_its_capacity(void) {
    heed_object_id ids[3];
    scene* s = create_scene_with_channel(make_capped_channel_def(1, 1));
    add_member_row(s, 2, 2, 3, ids);
    step_frame(s);
    CHECK_OK(heed_world_remove_object(s->world, ids[0]));
    CHECK_EQUAL(get_channel_stats(s, 0).member_counts[0], 0);
    CHECK(step_frame(s).count == 2 && get_tier(s, ids[1]) == 0 && get_tier(s, ids[2]) == 1);
    destroy_scene(s);
}

static void a_tighter_cap_demotes_the_farthest(void) {
    heed_object_id ids[5];
    scene* s = create_scene_with_channel(make_capped_channel_def(5, 0));
    add_member_row(s, 2, 1, 5, ids);
    step_frame(s);
    heed_channel_def def = make_capped_channel_def(2, 0);
    CHECK_OK(heed_budget_set_channel(s->budget, 0, &def));
    CHECK(step_frame(s).count == 3 && get_tier(s, ids[0]) == 0 && get_tier(s, ids[1]) == 0);
    destroy_scene(s);
}

static void dwell_delays_demotions_but_not_promotions(void) {
    heed_channel_def def = make_band_channel_def();
    def.min_dwell_ns = 5 * FRAME;
    scene* s = create_scene_with_channel(def);
    heed_object_id id = add_member(s, MEDIUM);
    step_frame(s);
    move_member(s, id, CLOSE);
    CHECK_EQUAL(step_frame(s).count, 1);
    move_member(s, id, FAR);
    CHECK(step_frames(s, 4) == 0 && step_frame(s).count == 1 && get_tier(s, id) == 2);
    step_frames(s, 5);
    move_member(s, id, BEYOND);
    CHECK_EQUAL(step_frame(s).count, 1);
    destroy_scene(s);
}

static void a_dwelling_member_keeps_its_capped_tier(void) {
    heed_channel_def def = make_capped_channel_def(1, 0);
    def.min_dwell_ns = 5 * FRAME;
    scene* s = create_scene_with_channel(def);
    heed_object_id incumbent = add_member(s, 8);
    step_frame(s);
    heed_object_id competitor = add_member(s, 2);
    step_frames(s, 4);
    CHECK(get_tier(s, incumbent) == 0 && get_tier(s, competitor) == 1);
    step_frame(s);
    CHECK(get_tier(s, incumbent) == 1 && get_tier(s, competitor) == 0);
    destroy_scene(s);
}

static void a_lasting_floor_never_sleeps_and_never_holds_back(void) {
    scene* s = create_scene_with_channel(make_band_channel_def());
    heed_object_id id = add_member(s, BEYOND);
    set_floor(s, id, 1, HEED_FOREVER);
    CHECK_EQUAL(get_tier(s, id), 3);
    step_frame_by(s, HEED_MAX_PERIOD_NS);
    CHECK(step_frames(s, 19) == 0 && get_tier(s, id) == 1 && get_member_log(s, id)->tick_count == 10);
    move_member(s, id, CLOSE);
    CHECK(step_frame(s).count == 1 && get_tier(s, id) == 0);
    move_member(s, id, BEYOND);
    set_floor(s, id, HEED_LAST_TIER, HEED_FOREVER);
    CHECK(step_frame(s).count == 1 && get_tier(s, id) == 3);
    destroy_scene(s);
}

static void a_timed_floor_counts_from_the_next_update_and_falls_to_the_lasting_one(void) {
    scene* s = create_scene_with_channel(make_band_channel_def());
    heed_object_id id = add_member(s, BEYOND);
    set_floor(s, id, 0, 5 * FRAME);
    set_floor(s, id, 2, HEED_FOREVER);
    // A hitch before the floor begins does not use it up.
    step_frame_by(s, 100 * FRAME);
    CHECK(step_frames(s, 4) == 0 && get_tier(s, id) == 0);
    CHECK(step_frame(s).count == 1 && get_tier(s, id) == 2);
    destroy_scene(s);
}

static void a_floor_replaces_the_last_of_its_kind(void) {
    scene* s = create_scene_with_channel(make_band_channel_def());
    heed_object_id id = add_member(s, BEYOND);
    set_floor(s, id, 0, HEED_FOREVER - 1);
    CHECK(step_frames(s, 3) == 1 && get_tier(s, id) == 0);
    set_floor(s, id, 1, 2 * FRAME);
    CHECK(step_frames(s, 2) == 1 && get_tier(s, id) == 1);
    CHECK(step_frame(s).count == 1 && get_tier(s, id) == 3);
    // A number beyond the last tier is no floor, even one whose low byte is 0.
    set_floor(s, id, 256, HEED_FOREVER);
    CHECK_EQUAL(step_frame(s).count, 0);
    destroy_scene(s);
}

static void a_floor_covers_one_channel_or_all(void) {
    scene* s = create_scene(HEED_PRESET_GAME);
    heed_object_id one = add_member(s, BEYOND), all = add_member(s, BEYOND);
    CHECK_OK(heed_budget_set_floor(s->budget, HEED_GAME_IK, one, 0, HEED_FOREVER));
    CHECK_OK(heed_budget_set_floor(s->budget, HEED_ALL_CHANNELS, all, 0, HEED_FOREVER));
    CHECK(step_frame(s).count == 5 && get_channel_tier(s, HEED_GAME_IK, one) == 0);
    for (uint32_t channel = 0; channel < 4; channel++) {
        CHECK_EQUAL(get_channel_tier(s, channel, all), 0);
    }
    destroy_scene(s);
}

static void a_floor_bypasses_both_caps_and_pacing(void) {
    heed_object_id guards[10];
    heed_channel_def def = make_capped_channel_def(1, 0);
    def.max_transitions = 1;
    def.cap.max_ticks = 2;
    scene* s = create_scene_with_channel(def);
    heed_object_id near = add_member(s, CLOSE);
    step_frame(s);
    add_member_row(s, BEYOND, 1, 10, guards);
    CHECK_OK(heed_budget_set_floors(s->budget, 0, guards, 10, 0, 20 * FRAME));
    CHECK(step_frame(s).count == 10 && get_channel_stats(s, 0).over_pace_count == 0);
    CHECK(step_frames(s, 19) == 0 && get_tier(s, near) == 0 && get_channel_stats(s, 0).over_cap_count >= 8);
    for (uint32_t i = 0; i < 10; i++) {
        CHECK_EQUAL(get_member_log(s, guards[i])->tick_count, 20);
    }
    // Once the floors end, both caps hold again.
    step_frames(s, 20);
    CHECK(get_channel_stats(s, 0).member_counts[0] == 1 && get_channel_stats(s, 0).tick_count == 1);
    destroy_scene(s);
}

static void a_floor_at_the_present_tier_still_lifts_the_channels_cap(void) {
    heed_object_id ids[8];
    heed_channel_def def = make_band_channel_def();
    def.cap.max_ticks = 2;
    scene* s = create_scene_with_channel(def);
    add_member_row(s, CLOSE, 0.1f, 8, ids);
    step_frames(s, 8);
    uint32_t before = get_member_log(s, ids[7])->tick_count;
    set_floor(s, ids[7], 0, 10 * FRAME);
    CHECK(step_frames(s, 10) == 0 && get_member_log(s, ids[7])->tick_count == before + 10);
    CHECK(step_frames(s, 12) == 0 && get_member_log(s, ids[7])->tick_count <= before + 14);
    destroy_scene(s);
}

static void a_floor_lifts_the_channels_cap_in_a_better_tier_too(void) {
    heed_object_id ids[8];
    heed_channel_def def = make_band_channel_def();
    def.cap.max_ticks = 2;
    scene* s = create_scene_with_channel(def);
    add_member_row(s, CLOSE, 0.1f, 8, ids);
    step_frames(s, 8);
    uint32_t before = get_member_log(s, ids[7])->tick_count;
    set_floor(s, ids[7], 2, HEED_FOREVER);
    CHECK(step_frames(s, 10) == 0 && get_tier(s, ids[7]) == 0 && get_member_log(s, ids[7])->tick_count == before + 10);
    set_floor(s, ids[7], HEED_LAST_TIER, HEED_FOREVER);
    CHECK(step_frames(s, 12) == 0 && get_member_log(s, ids[7])->tick_count <= before + 14);
    destroy_scene(s);
}

static void a_dwell_survives_the_removal_of_another_member(void) {
    heed_channel_def def = make_band_channel_def();
    def.min_dwell_ns = 20 * FRAME;
    scene* s = create_scene_with_channel(def);
    heed_object_id older = add_member(s, CLOSE);
    step_frames(s, 30);
    heed_object_id inserted = add_member(s, CLOSE);
    step_frame(s);
    CHECK_OK(heed_budget_remove_member(s->budget, older));
    move_member(s, inserted, BEYOND);
    CHECK_EQUAL(step_frames(s, 19), 0);
    CHECK(step_frame(s).count == 1 && get_tier(s, inserted) == 3);
    destroy_scene(s);
}

int main(void) {
    RUN(only_the_nearest_get_a_capped_tier_and_the_rest_try_the_next);
    RUN(equal_distances_neither_break_the_cap_nor_flicker);
    RUN(nearest_means_to_any_player_but_not_to_a_mirror);
    RUN(nearest_uses_the_objects_distance_scale);
    RUN(nearest_ignores_a_view_that_does_not_see_the_layer);
    RUN(an_incumbent_yields_only_to_one_clearly_nearer);
    RUN(a_removed_object_frees_its_capacity);
    RUN(a_tighter_cap_demotes_the_farthest);
    RUN(dwell_delays_demotions_but_not_promotions);
    RUN(a_dwelling_member_keeps_its_capped_tier);
    RUN(a_lasting_floor_never_sleeps_and_never_holds_back);
    RUN(a_timed_floor_counts_from_the_next_update_and_falls_to_the_lasting_one);
    RUN(a_floor_replaces_the_last_of_its_kind);
    RUN(a_floor_covers_one_channel_or_all);
    RUN(a_floor_bypasses_both_caps_and_pacing);
    RUN(a_floor_at_the_present_tier_still_lifts_the_channels_cap);
    RUN(a_floor_lifts_the_channels_cap_in_a_better_tier_too);
    RUN(a_dwell_survives_the_removal_of_another_member);
}
