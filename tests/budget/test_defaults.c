// With the presets, nothing in view is frozen, and nothing wakes the whole map.
#include "budget/fixture.h"

enum {
    AI = HEED_GAME_AI,
    ANIMATION = HEED_GAME_ANIMATION,
    IK = HEED_GAME_IK,
    OFF = 3,
    CROWD_SIZE = 120
};

static heed_view make_turned_view(void) {
    heed_view view = make_simple_view();
    view.camera.lens.forward.z = 1;
    view.camera.lens.right.x = -1;
    return view;
}

static uint32_t get_tick_count(const scene* s, uint32_t channel) {
    return heed_budget_get_ticks(s->budget, channel).count;
}

static bool has_ticked(const scene* s, uint32_t channel, heed_object_id id) {
    return s->logs[channel][id.slot].tick_frame == s->frame;
}

// ---- A visible member whose AI runs is animated ----

static void animation_follows_ai_that_a_floor_or_a_set_keeps_running(void) {
    scene* s = create_scene(HEED_PRESET_GAME);
    heed_object_id courier = add_member(s, -BEYOND), escort = add_member(s, -BEYOND), idle = add_member(s, -BEYOND);
    heed_object_id ahead = add_member(s, BEYOND);
    step_frames(s, 3);
    CHECK_OK(heed_budget_set_floors(s->budget, AI, (heed_object_id[]){courier, ahead}, 2, 2, HEED_FOREVER));
    CHECK_OK(heed_budget_set_leaders_masked(s->budget, &escort, 1, courier, 1 << AI));
    step_frame(s);
    CHECK(get_channel_tier(s, ANIMATION, courier) == OFF && has_ticked(s, ANIMATION, ahead));
    step_frames(s, 40);

    set_view(s->world, s->player, make_turned_view());
    step_frame(s);
    CHECK(has_ticked(s, ANIMATION, courier) && has_ticked(s, ANIMATION, escort));
    CHECK(get_channel_tier(s, ANIMATION, idle) == OFF && get_channel_tier(s, ANIMATION, ahead) == OFF);
    heed_tier_explanation why = {.size = sizeof why};
    CHECK_OK(heed_budget_explain(s->budget, ANIMATION, escort, &why));
    CHECK(why.rule == HEED_RULE_RUNS_WITH && why.earned_tier == OFF && why.tier == 2);

    step_frames(s, 40);
    set_floor(s, courier, HEED_LAST_TIER, HEED_FOREVER);
    step_frame(s);
    CHECK(get_channel_tier(s, AI, escort) == OFF && get_channel_tier(s, ANIMATION, escort) == OFF);
    destroy_scene(s);
}

static void animation_follows_ai_that_dwell_keeps_running(void) {
    scene* s = create_scene(HEED_PRESET_GAME);
    heed_object_id id = add_member(s, -FAR);
    step_frame(s);
    move_member(s, id, -BEYOND);
    step_frames(s, 2);
    set_view(s->world, s->player, make_turned_view());
    step_frame(s);
    CHECK(get_channel_tier(s, AI, id) == 2 && has_ticked(s, ANIMATION, id));
    step_frames(s, 60);
    CHECK(get_channel_tier(s, AI, id) == OFF && get_channel_tier(s, ANIMATION, id) == OFF);
    destroy_scene(s);
}

static void animation_follows_ai_that_another_player_keeps_running(void) {
    scene* s = create_scene(HEED_PRESET_GAME);
    heed_object_id id = add_member(s, -BEYOND);
    heed_view listener = heed_default_view();
    listener.reference = make_sphere_ahead(-BEYOND).center;
    add_view(s->world, listener);
    step_frames(s, 3);
    CHECK(get_channel_tier(s, AI, id) == 0 && get_channel_tier(s, ANIMATION, id) == OFF);
    set_view(s->world, s->player, make_turned_view());
    step_frame(s);
    CHECK(has_ticked(s, ANIMATION, id));
    destroy_scene(s);
}

static void animation_follows_ai_with_any_number_of_bands(void) {
    static const float distances[] = {10, 20, 30, 40, 50, 60};
    heed_object_id ids[CROWD_SIZE];
    for (uint32_t variant = 0; variant < 2 * (COUNT_OF(distances) + 1); variant++) {
        scene* s = create_scene(HEED_PRESET_GAME);
        CHECK_OK(heed_world_set_bands(s->world, &(heed_bands){.distances = distances, .count = variant / 2}));
        add_member_row(s, -2, -0.75f, CROWD_SIZE, ids);
        heed_channel_def ai = get_channel_def(s, AI);
        ai.tiers[OFF].rate = heed_every_frames(variant % 2 * 120);
        CHECK_OK(heed_budget_set_channel(s->budget, AI, &ai));
        step_frames(s, 3);
        set_view(s->world, s->player, make_turned_view());
        step_frame(s);
        for (uint32_t i = 0; i < CROWD_SIZE; i++) {
            bool is_ai_on = ai.tiers[get_channel_tier(s, AI, ids[i])].rate.period_frames > 0;
            CHECK(has_ticked(s, ANIMATION, ids[i]) == is_ai_on);
        }
        destroy_scene(s);
    }
}

// ---- The first visible frame ----

static void a_member_ticks_in_its_first_visible_frame_and_the_load_is_level_in_the_next(void) {
    heed_object_id ids[CROWD_SIZE];
    for (uint32_t variant = 0; variant < 8; variant++) {
        bool is_far = variant & 1, is_snapped = variant & 2, is_capped = variant & 4;
        scene* s = create_scene(HEED_PRESET_GAME);
        heed_channel_def def = get_channel_def(s, ANIMATION);
        def.cap.max_ticks = is_capped ? 20 : 0;
        CHECK_OK(heed_budget_set_channel(s->budget, ANIMATION, &def));
        add_member_row(s, is_far ? -FAR : -MEDIUM, -0.01f, CROWD_SIZE, ids);
        set_leader(s, ids[1], ids[0]);
        step_frames(s, 30);
        set_view(s->world, s->player, make_turned_view());
        if (is_snapped) {
            CHECK_OK(heed_budget_snap(s->budget));
        }
        step_frame(s);
        CHECK_EQUAL(get_tick_count(s, ANIMATION), CROWD_SIZE);
        CHECK_EQUAL(get_tick_count(s, IK), is_far ? 0 : CROWD_SIZE);
        uint32_t expected_count = is_capped ? 20 : CROWD_SIZE / (is_far ? 4 : 2);
        for (uint32_t frame = 0; frame < 40; frame++) {
            step_frame(s);
            CHECK(get_tick_count(s, ANIMATION) + 2 >= expected_count &&
                  get_tick_count(s, ANIMATION) <= expected_count + 2);
        }
        destroy_scene(s);
    }
}

static void a_member_that_ticks_slowly_while_hidden_ticks_in_its_first_visible_frame(void) {
    heed_object_id ids[CROWD_SIZE];
    heed_channel_def def = make_band_channel_def();
    def.hidden_tiers[1] = 2;
    scene* s = create_scene_with_channel(def);
    add_member_row(s, -MEDIUM, -0.01f, CROWD_SIZE, ids);
    step_frame(s);
    CHECK_EQUAL(4 * get_tick_count(s, 0), CROWD_SIZE);
    step_frames(s, 9);
    set_view(s->world, s->player, make_turned_view());
    step_frame(s);
    CHECK_EQUAL(get_tick_count(s, 0), CROWD_SIZE);
    destroy_scene(s);
}

static void a_teleport_does_not_run_all_ai_in_one_frame(void) {
    heed_object_id ids[160];
    scene* s = create_scene(HEED_PRESET_GAME);
    add_member_row(s, FAR, 0.01f, 160, ids);
    teleport_player(s, 1000);
    step_frames(s, 3);
    teleport_player(s, 0);
    CHECK_OK(heed_budget_snap(s->budget));
    step_frame(s);
    CHECK(get_tick_count(s, AI) == 10 && get_tick_count(s, ANIMATION) == 160);
    destroy_scene(s);
}

// ---- No views ----

static void a_channel_that_loses_its_last_view_holds_its_tiers(void) {
    heed_object_id ids[CROWD_SIZE];
    for (uint32_t cause = 0; cause < 3; cause++) {
        scene* s = create_scene(HEED_PRESET_GAME);
        heed_view view = make_simple_view();
        view.tags = 1;
        set_view(s->world, s->player, view);
        for (uint32_t channel = 0; channel < SCENE_CHANNELS; channel++) {
            heed_channel_def def = get_channel_def(s, channel);
            def.view_tags = 1;
            def.tiers[0].max_members = 3;
            CHECK_OK(heed_budget_set_channel(s->budget, channel, &def));
        }
        add_member_row(s, 1, 1, CROWD_SIZE, ids);
        step_frames(s, 60);
        view.counts = cause == 1 ? HEED_COUNTS_NONE : HEED_COUNTS_BOTH;
        view.tags = cause == 2 ? 2 : 1;
        view.reference.z = -8;
        set_view(s->world, s->player, view);
        if (cause == 0) {
            CHECK_OK(heed_world_remove_view(s->world, s->player));
        }
        heed_object_id added = add_member(s, CLOSE);
        CHECK_EQUAL(step_frames(s, 60), 0);
        CHECK(has_ticked(s, AI, ids[0]) && get_channel_tier(s, AI, added) == OFF);

        view = make_turned_view();
        view.tags = 1;
        add_view(s->world, view);
        step_frame(s);
        CHECK(get_channel_tier(s, AI, added) < OFF && get_channel_tier(s, ANIMATION, ids[0]) == OFF);
        destroy_scene(s);
    }
}

static void a_shadow_view_alone_does_not_wake_hidden_members(void) {
    scene* s = create_scene(HEED_PRESET_GAME);
    heed_object_id distant = add_member(s, -500), behind = add_member(s, -MEDIUM);
    add_view(s->world, make_view_at(0, HEED_COUNTS_VISIBILITY));
    step_frame(s);
    CHECK_OK(heed_world_remove_view(s->world, s->player));
    CHECK_EQUAL(step_frames(s, 30), 0);
    CHECK(get_channel_tier(s, AI, distant) == OFF && get_channel_tier(s, AI, behind) == 1);
    destroy_scene(s);
}

static void a_shadow_view_alone_does_not_wake_what_it_sees(void) {
    scene* s = create_scene(HEED_PRESET_GAME);
    heed_object_id distant = add_member(s, 500), medium = add_member(s, MEDIUM);
    heed_view cascade = make_view_at(0, HEED_COUNTS_VISIBILITY);
    cascade.margin = 1000;
    add_view(s->world, cascade);
    step_frame(s);
    CHECK_OK(heed_world_remove_view(s->world, s->player));
    step_frames(s, 30);
    CHECK(get_channel_tier(s, AI, distant) == OFF && get_channel_tier(s, ANIMATION, distant) == OFF);
    CHECK(get_channel_tier(s, AI, medium) == 1 && get_channel_tier(s, ANIMATION, medium) == 1);
    destroy_scene(s);
}

static void a_budget_that_has_never_had_a_view_runs_only_floors(void) {
    scene* s = create_scene(HEED_PRESET_GAME);
    CHECK_OK(heed_world_remove_view(s->world, s->player));
    add_member(s, CLOSE);
    set_floor(s, add_member(s, CLOSE), 0, HEED_FOREVER);
    CHECK_EQUAL(step_frames(s, 5), 1);
    CHECK(get_tick_count(s, AI) == 1 && get_tick_count(s, ANIMATION) == 0);
    destroy_scene(s);
}

static void the_server_preset_sleeps_without_a_client(void) {
    scene* s = create_scene(HEED_PRESET_SERVER);
    heed_object_id id = add_member(s, CLOSE);
    step_frames(s, 60);
    CHECK(has_ticked(s, HEED_SERVER_AI, id));
    CHECK_OK(heed_world_remove_view(s->world, s->player));
    step_frame(s);
    CHECK(get_tick_count(s, HEED_SERVER_AI) == 0 && get_tick_count(s, HEED_SERVER_REPLICATION) == 0);
    destroy_scene(s);
}

// ---- The shared cap ----

static void a_shared_cap_without_weights_applies_to_every_channel(void) {
    heed_object_id ids[400];
    scene* s = create_scene(HEED_PRESET_GAME);
    add_member_row(s, 1, 0.2f, 400, ids);
    CHECK_OK(heed_budget_set_shared_cap(s->budget, 200000));
    for (uint32_t frame = 0; frame < 100; frame++) {
        step_frame(s);
        uint32_t tick_count = 0;
        for (uint32_t channel = 0; channel < SCENE_CHANNELS; channel++) {
            CHECK_OK(heed_budget_report(s->budget, channel, get_tick_count(s, channel) * UINT64_C(1000)));
            tick_count += get_tick_count(s, channel);
        }
        CHECK(frame < 30 || (tick_count >= 195 && tick_count <= 200));
    }
    destroy_scene(s);
}

int main(void) {
    RUN(animation_follows_ai_that_a_floor_or_a_set_keeps_running);
    RUN(animation_follows_ai_that_dwell_keeps_running);
    RUN(animation_follows_ai_that_another_player_keeps_running);
    RUN(animation_follows_ai_with_any_number_of_bands);
    RUN(a_member_ticks_in_its_first_visible_frame_and_the_load_is_level_in_the_next);
    RUN(a_member_that_ticks_slowly_while_hidden_ticks_in_its_first_visible_frame);
    RUN(a_teleport_does_not_run_all_ai_in_one_frame);
    RUN(a_channel_that_loses_its_last_view_holds_its_tiers);
    RUN(a_shadow_view_alone_does_not_wake_hidden_members);
    RUN(a_shadow_view_alone_does_not_wake_what_it_sees);
    RUN(a_budget_that_has_never_had_a_view_runs_only_floors);
    RUN(the_server_preset_sleeps_without_a_client);
    RUN(a_shared_cap_without_weights_applies_to_every_channel);
}
