#include "budget/fixture.h"

static void check_preset(heed_preset preset, uint32_t channels, const uint32_t periods[8][SCENE_CHANNELS]) {
    static const float distances[] = {CLOSE, -CLOSE, MEDIUM, -MEDIUM, FAR, -FAR, BEYOND, -BEYOND};
    scene* s = create_scene(preset);
    CHECK_EQUAL(get_channel_count(s), channels);
    heed_object_id ids[COUNT_OF(distances)];
    for (size_t i = 0; i < COUNT_OF(distances); i++) {
        ids[i] = add_member(s, distances[i]);
    }
    step_frames(s, 1200);
    for (uint32_t channel = 0; channel < channels; channel++) {
        CHECK(get_channel_def(s, channel).name[0] != 0);
        for (size_t i = 0; i < COUNT_OF(distances); i++) {
            uint32_t period = periods[i][channel];
            CHECK_EQUAL(s->logs[channel][ids[i].slot].tick_count, period == 0 ? 0 : 1200 / period);
        }
    }
    destroy_scene(s);
}

static void the_game_preset_follows_its_table(void) {
    // Periods of AI, animation, IK and effects: visible and then hidden, for each band.
    static const uint32_t periods[8][SCENE_CHANNELS] = {{1, 1, 1, 1}, {1}, {4, 2, 2}, {4}, {16, 4}, {16}, {0}, {0}};
    check_preset(HEED_PRESET_GAME, 4, periods);
}

static void the_server_preset_follows_its_table(void) {
    static const uint32_t periods[8][SCENE_CHANNELS] = {{1, 1},    {1, 1},    {20, 10}, {20, 10},
                                                        {100, 50}, {100, 50}, {0},      {0}};
    check_preset(HEED_PRESET_SERVER, 2, periods);
}

static void turning_round_shows_no_frozen_characters(void) {
    static heed_object_id ids[1500];
    scene* s = create_scene(HEED_PRESET_GAME);
    CHECK_EQUAL(get_channel_def(s, HEED_GAME_ANIMATION).max_transitions, 0);
    add_member_row(s, -2, -0.005f, COUNT_OF(ids), ids);
    step_frames(s, 3);
    CHECK_EQUAL(heed_budget_get_ticks(s->budget, HEED_GAME_ANIMATION).count, 0);
    heed_view view = make_simple_view();
    view.camera.lens.forward.z = 1;
    view.camera.lens.right.x = -1;
    set_view(s->world, s->player, view);
    step_frame(s);
    CHECK(heed_budget_get_ticks(s->budget, HEED_GAME_ANIMATION).count == COUNT_OF(ids));
    destroy_scene(s);
}

/// Tiers 0 to 3 are the bands when visible, and 4 to 7 when hidden.
static heed_channel_def make_state_channel_def(void) {
    heed_channel_def def = heed_default_channel_def();
    def.tier_count = HEED_MAX_TIERS;
    for (uint8_t tier = 0; tier < HEED_MAX_TIERS; tier++) {
        (tier < 4 ? def.visible_tiers : def.hidden_tiers)[tier % 4] = tier;
        def.tiers[tier].rate = heed_every_frames(1);
    }
    return def;
}

static heed_view make_rear_view(float z, heed_counts counts) {
    heed_view view = make_view_at(0, counts);
    view.reference.z = view.camera.lens.position.z = z;
    return view;
}

static void behind_one_player_and_far_before_another_is_not_close_and_visible(void) {
    scene* s = create_scene_with_channel(make_state_channel_def());
    heed_object_id id = add_member(s, -2);
    heed_view_id other = add_view(s->world, make_rear_view(103, HEED_COUNTS_BOTH));
    step_frame(s);
    CHECK(get_combined_state(s->world, id) == VISIBLE_IN(0) && get_tier(s, id) == 3);
    set_view(s->world, other, make_rear_view(30, HEED_COUNTS_BOTH));
    step_frame(s);
    CHECK_EQUAL(get_tier(s, id), 1);
    CHECK_OK(heed_world_remove_view(s->world, other));
    step_frame(s);
    CHECK_EQUAL(get_tier(s, id), 4);
    destroy_scene(s);
}

static void a_mirror_contributes_visibility_but_not_distance(void) {
    scene* s = create_scene_with_channel(make_state_channel_def());
    heed_object_id id = add_member(s, -MEDIUM);
    add_view(s->world, make_rear_view(MEDIUM + 5, HEED_COUNTS_VISIBILITY));
    step_frame(s);
    CHECK_EQUAL(get_tier(s, id), 1);
    destroy_scene(s);
}

static void a_listener_contributes_distance_but_not_visibility(void) {
    scene* s = create_scene_with_channel(make_state_channel_def());
    heed_object_id id = add_member(s, -FAR);
    add_view(s->world, make_rear_view(FAR + 5, HEED_COUNTS_DISTANCE));
    step_frame(s);
    CHECK_EQUAL(get_tier(s, id), 4);
    destroy_scene(s);
}

static void a_minimap_counts_for_nothing(void) {
    scene* s = create_scene_with_channel(make_state_channel_def());
    heed_object_id id = add_member(s, -FAR);
    add_view(s->world, make_rear_view(FAR + 5, HEED_COUNTS_NONE));
    step_frame(s);
    CHECK_EQUAL(get_tier(s, id), 6);
    destroy_scene(s);
}

static void a_view_without_a_camera_gives_only_distance(void) {
    scene* s = create_scene_with_channel(make_state_channel_def());
    heed_object_id id = add_member(s, -FAR);
    heed_view view = heed_default_view();
    view.reference.z = FAR - MEDIUM;
    heed_view_id server = add_view(s->world, view);
    step_frame(s);
    CHECK_EQUAL(get_tier(s, id), 5);
    // With no view to say otherwise, it is visible. With no view at all, it keeps its tier.
    CHECK_OK(heed_world_remove_view(s->world, s->player));
    step_frame(s);
    CHECK_EQUAL(get_tier(s, id), 1);
    CHECK_OK(heed_world_remove_view(s->world, server));
    step_frame(s);
    CHECK_EQUAL(get_tier(s, id), 1);
    destroy_scene(s);
}

static void a_default_channel_keeps_all_in_its_last_tier(void) {
    heed_channel_def def = heed_default_channel_def();
    CHECK(def.tier_count == 2 && def.tiers[0].rate.period_frames == 1 && def.tiers[1].rate.period_frames == 0);
    CHECK(def.incumbent_bias == 0.1f && def.max_demotion_wait == 120 && def.max_transitions == 0);
    def.visible_tiers[1] = 2;
    scene* s = create_scene_with_channel(def);
    heed_object_id close = add_member(s, CLOSE), medium = add_member(s, MEDIUM);
    CHECK(step_frames(s, 3) == 0 && get_tier(s, close) == 1 && get_tier(s, medium) == 1);
    destroy_scene(s);
}

static void a_channel_can_be_named_and_retuned(void) {
    heed_channel_def def = make_band_channel_def();
    snprintf(def.name, sizeof def.name, "cloth");
    scene* s = create_scene_with_channel(def);
    heed_object_id moved = add_member(s, MEDIUM), hurried = add_member(s, FAR);
    step_frames(s, 8);
    def = get_channel_def(s, 0);
    CHECK(strcmp(def.name, "cloth") == 0);
    def.visible_tiers[1] = 0;
    def.tiers[2].rate = heed_every_frames(1);
    CHECK_OK(heed_budget_set_channel(s->budget, 0, &def));
    CHECK(get_tier(s, moved) == 1 && step_frames(s, 8) == 1 && get_tier(s, moved) == 0);
    CHECK(get_member_log(s, hurried)->tick_count == 10 && get_member_log(s, hurried)->delivered_ns == 16 * FRAME);
    destroy_scene(s);
}

static void a_channel_added_later_takes_in_the_members(void) {
    heed_channel_def def = make_band_channel_def();
    scene* s = create_scene_with_channel(def);
    heed_object_id id = add_member(s, CLOSE), follower = add_member(s, FAR);
    set_leader(s, follower, id);
    step_frame(s);
    uint32_t channel = 0;
    CHECK_OK(heed_budget_add_channel(s->budget, &def, &channel));
    s->logs[1][id.slot].tier = s->logs[1][follower.slot].tier = 3;
    CHECK(channel == 1 && get_channel_tier(s, 1, id) == 3);
    CHECK(step_frame(s).count == 2 && get_channel_tier(s, 1, follower) == 0 &&
          heed_budget_get_ticks(s->budget, 1).count == 2);
    destroy_scene(s);
}

static void any_number_of_players_can_come_and_go(void) {
    enum {
        PLAYERS = 7
    };
    heed_object_id neighbours[PLAYERS];
    heed_view_id players[PLAYERS];
    scene* s = create_scene_with_channel(make_band_channel_def());
    for (uint32_t i = 0; i < PLAYERS; i++) {
        neighbours[i] =
            add_sphere_with_def(s->world, heed_default_object_def(), make_sphere(1000 * (float)(i + 1), -CLOSE));
        register_member(s, neighbours[i]);
    }
    for (uint32_t i = 0; i < PLAYERS; i++) {
        players[i] = add_view(s->world, make_view_at(1000 * (float)(i + 1), HEED_COUNTS_BOTH));
        CHECK(step_frame(s).count == 1 && get_tier(s, neighbours[i]) == 0);
    }
    for (uint32_t i = 0; i < PLAYERS; i++) {
        CHECK_OK(heed_world_remove_view(s->world, players[i]));
        CHECK(step_frame(s).count == 1 && get_tier(s, neighbours[i]) == 3);
    }
    destroy_scene(s);
}

static void user_data_is_read_in_bulk(void) {
    heed_object_id ids[150];
    uint64_t written[150], read[150] = {0};
    scene* s = create_scene_with_channel(make_band_channel_def());
    add_member_row(s, CLOSE, 0.01f, 150, ids);
    for (uint32_t i = 0; i < 150; i++) {
        written[i] = UINT64_MAX - ids[i].slot;
    }
    CHECK_OK(heed_world_set_user_data(s->world, ids, written, 150, sizeof written[0]));
    heed_transitions transitions = step_frame(s);
    CHECK_EQUAL(transitions.count, 150);
    for (uint32_t i = 0; i < 150; i++) {
        CHECK(transitions.items[i].user_data == UINT64_MAX - transitions.items[i].id.slot);
        CHECK(get_member_log(s, ids[i])->last_tick.user_data == written[i]);
    }
    CHECK_OK(heed_world_remove_object(s->world, ids[149]));
    CHECK(heed_world_get_user_data(s->world, ids, 150, read) == HEED_ERROR_NO_SUCH_OBJECT && read[0] == 0);
    CHECK(heed_world_get_user_data(s->world, ids, 1, NULL) == HEED_ERROR_NULL_POINTER);
    CHECK_OK(heed_world_get_user_data(s->world, ids, 149, read));
    CHECK(memcmp(read, written, 149 * sizeof read[0]) == 0);
    destroy_scene(s);
}

int main(void) {
    RUN(any_number_of_players_can_come_and_go);
    RUN(user_data_is_read_in_bulk);
    RUN(the_game_preset_follows_its_table);
    RUN(the_server_preset_follows_its_table);
    RUN(turning_round_shows_no_frozen_characters);
    RUN(behind_one_player_and_far_before_another_is_not_close_and_visible);
    RUN(a_mirror_contributes_visibility_but_not_distance);
    RUN(a_listener_contributes_distance_but_not_visibility);
    RUN(a_minimap_counts_for_nothing);
    RUN(a_view_without_a_camera_gives_only_distance);
    RUN(a_default_channel_keeps_all_in_its_last_tier);
    RUN(a_channel_can_be_named_and_retuned);
    RUN(a_channel_added_later_takes_in_the_members);
}
