// Which views a channel uses, and as of when.
#include "budget/fixture.h"

enum {
    PLAYER = 1,
    SHADOW = 2,
    LISTENER = 4,
    OFF = 3
};

static heed_view make_tagged_view(float x, heed_counts counts, uint32_t tags) {
    heed_view view = make_view_at(x, counts);
    view.tags = tags;
    return view;
}

static heed_view make_listener_view(float x, uint32_t tags) {
    heed_view view = heed_default_view();
    view.reference.x = x;
    view.tags = tags;
    return view;
}

/// It sees everything, and measures from far away.
static heed_view make_shadow_view(uint32_t tags) {
    heed_view view = make_listener_view(9000, tags);
    view.planes[view.plane_count++] = (heed_plane){{0, 1, 0}, -1000};
    view.counts = HEED_COUNTS_VISIBILITY;
    return view;
}

static heed_channel_def make_distance_channel_def(uint32_t view_tags) {
    heed_channel_def def = make_band_channel_def();
    def.view_tags = view_tags;
    return def;
}

static heed_channel_def make_visibility_channel_def(uint32_t view_tags) {
    heed_channel_def def = make_distance_channel_def(view_tags);
    memset(def.hidden_tiers, HEED_LAST_TIER, sizeof def.hidden_tiers);
    return def;
}

/// The scene's own view is tagged as the player.
static scene* create_tagged_scene(const heed_channel_def* defs, uint32_t count, bool sleeps_without_views) {
    scene* s = create_scene(HEED_PRESET_NONE);
    heed_budget_destroy(s->budget);
    heed_budget_def def = heed_default_budget_def();
    def.world = s->world;
    def.allocator = make_test_allocator(&s->tracker);
    def.sleep_without_views = sleeps_without_views;
    CHECK_OK(heed_budget_create(&def, &s->budget));
    for (uint32_t channel = 0; channel < count; channel++) {
        CHECK_OK(heed_budget_add_channel(s->budget, &defs[channel], NULL));
    }
    set_view(s->world, s->player, make_tagged_view(0, HEED_COUNTS_BOTH, PLAYER));
    return s;
}

static heed_object_id add_member_at(scene* s, float x, float z) {
    heed_object_id id = add_sphere_at(s->world, x, z);
    register_member(s, id);
    return id;
}

static void remove_view(scene* s, heed_view_id view) {
    CHECK_OK(heed_world_remove_view(s->world, view));
}

// ---- Tags ----

static void a_shadow_wakes_animation_but_not_ik(void) {
    scene* s =
        create_tagged_scene((heed_channel_def[]){make_visibility_channel_def(PLAYER | SHADOW),
                                                 make_visibility_channel_def(PLAYER), make_visibility_channel_def(0)},
                            3, false);
    heed_object_id behind = add_member(s, -MEDIUM);
    CHECK_EQUAL(step_frame(s).count, 0);
    heed_view_id shadow = add_view(s->world, make_shadow_view(SHADOW));
    step_frame(s);
    CHECK(get_channel_tier(s, 0, behind) == 1 && get_channel_tier(s, 1, behind) == OFF &&
          get_channel_tier(s, 2, behind) == 1);
    set_view(s->world, shadow, make_shadow_view(0));
    step_frame(s);
    CHECK(get_channel_tier(s, 0, behind) == OFF && get_channel_tier(s, 1, behind) == OFF &&
          get_channel_tier(s, 2, behind) == 1);
    destroy_scene(s);
}

static void audio_follows_the_listener_alone(void) {
    // The player's camera is not among the channel's views, so it does not make what the listener hears hidden.
    scene* s = create_tagged_scene(
        (heed_channel_def[]){make_visibility_channel_def(LISTENER), make_distance_channel_def(PLAYER)}, 2, false);
    heed_view_id listener = add_view(s->world, make_listener_view(500, LISTENER));
    heed_object_id by_player = add_member(s, CLOSE), by_listener = add_member_at(s, 500, 5);
    step_frame(s);
    CHECK(get_channel_tier(s, 0, by_player) == OFF && get_channel_tier(s, 0, by_listener) == 0);
    CHECK(get_channel_tier(s, 1, by_player) == 0 && get_channel_tier(s, 1, by_listener) == OFF);
    set_view(s->world, listener, make_listener_view(30, LISTENER));
    CHECK_EQUAL(step_frame(s).count, 2);
    CHECK(get_channel_tier(s, 0, by_player) == 1 && get_channel_tier(s, 0, by_listener) == OFF);
    destroy_scene(s);
}

static void a_channel_can_change_its_views(void) {
    scene* s = create_tagged_scene((heed_channel_def[]){make_distance_channel_def(PLAYER)}, 1, false);
    add_view(s->world, make_listener_view(500, 1u << 31));
    heed_object_id by_player = add_member(s, CLOSE), by_listener = add_member_at(s, 500, 5);
    step_frames(s, 2);
    heed_channel_def def = make_distance_channel_def(1u << 31);
    CHECK_OK(heed_budget_set_channel(s->budget, 0, &def));
    step_frame(s);
    CHECK(get_tier(s, by_player) == OFF && get_tier(s, by_listener) == 0 &&
          get_channel_def(s, 0).view_tags == 1u << 31);
    destroy_scene(s);
}

static void a_capped_tier_ranks_by_the_channels_own_views(void) {
    heed_channel_def defs[] = {make_distance_channel_def(PLAYER), make_distance_channel_def(LISTENER),
                               make_distance_channel_def(0)};
    for (size_t i = 0; i < COUNT_OF(defs); i++) {
        defs[i].tiers[0].max_members = 1;
    }
    scene* s = create_tagged_scene(defs, 3, false);
    add_view(s->world, make_listener_view(8, LISTENER));
    heed_object_id by_player = add_member_at(s, 0, -3), by_listener = add_member_at(s, 8, -2);
    step_frame(s);
    CHECK(get_channel_tier(s, 0, by_player) == 0 && get_channel_tier(s, 0, by_listener) == 1);
    CHECK(get_channel_tier(s, 1, by_player) == 1 && get_channel_tier(s, 1, by_listener) == 0);
    CHECK(get_channel_tier(s, 2, by_player) == 1 && get_channel_tier(s, 2, by_listener) == 0);
    destroy_scene(s);
}

static void a_mirror_takes_its_band_from_the_channels_views_or_else_from_the_world(void) {
    scene* s = create_tagged_scene(
        (heed_channel_def[]){make_visibility_channel_def(PLAYER | SHADOW), make_visibility_channel_def(SHADOW)}, 2,
        false);
    add_view(s->world, make_shadow_view(SHADOW));
    heed_view_id listener = add_view(s->world, make_listener_view(500, LISTENER));
    heed_object_id id = add_member_at(s, 70, 5);
    step_frame(s);
    CHECK(get_channel_tier(s, 0, id) == 2 && get_channel_tier(s, 1, id) == 2);
    set_view(s->world, listener, make_listener_view(70, LISTENER));
    step_frame(s);
    CHECK(get_channel_tier(s, 0, id) == 2 && get_channel_tier(s, 1, id) == 0);
    remove_view(s, listener);
    set_view(s->world, s->player, make_tagged_view(40, HEED_COUNTS_BOTH, PLAYER));
    step_frame(s);
    CHECK(get_channel_tier(s, 0, id) == 1 && get_channel_tier(s, 1, id) == 1);
    destroy_scene(s);
}

static void a_mirror_follows_the_worlds_first_and_last_distance_view(void) {
    scene* s = create_tagged_scene((heed_channel_def[]){make_visibility_channel_def(SHADOW)}, 1, true);
    add_view(s->world, make_shadow_view(SHADOW));
    heed_object_id id = add_member(s, BEYOND);
    step_frame(s);
    CHECK_EQUAL(get_tier(s, id), OFF);
    remove_view(s, s->player);
    step_frame(s);
    CHECK_EQUAL(get_tier(s, id), 0);
    add_view(s->world, make_listener_view(0, LISTENER));
    step_frame(s);
    CHECK_EQUAL(get_tier(s, id), OFF);
    destroy_scene(s);
}

static void what_a_mirror_saw_while_a_distant_player_came_and_went_is_not_lost(void) {
    scene* s = create_tagged_scene((heed_channel_def[]){make_visibility_channel_def(0)}, 1, false);
    set_view(s->world, s->player, make_tagged_view(0, HEED_COUNTS_VISIBILITY, 0));
    heed_object_id id = add_member(s, -CLOSE);
    step_frame(s);
    CHECK_EQUAL(get_tier(s, id), OFF);
    heed_view_id transient = add_view(s->world, make_listener_view(500, 0));
    update(s->world);
    move_member(s, id, CLOSE);
    update(s->world);
    remove_view(s, transient);
    step_frame(s);
    CHECK_EQUAL(get_tier(s, id), 0);
    destroy_scene(s);
}

// ---- No views ----

static void a_channel_with_none_of_its_views_acts_as_with_no_views(void) {
    for (uint32_t sleeps = 0; sleeps < 2; sleeps++) {
        scene* s = create_tagged_scene(
            (heed_channel_def[]){make_distance_channel_def(LISTENER), make_distance_channel_def(PLAYER)}, 2, sleeps);
        heed_object_id id = add_member(s, FAR);
        step_frame(s);
        CHECK(get_channel_tier(s, 0, id) == OFF && get_channel_tier(s, 1, id) == 2);
        heed_view_id listener = add_view(s->world, make_listener_view(0, LISTENER));
        step_frame(s);
        CHECK_EQUAL(get_channel_tier(s, 0, id), 2);
        set_view(s->world, listener, make_tagged_view(0, HEED_COUNTS_NONE, LISTENER));
        step_frame(s);
        CHECK(get_channel_tier(s, 0, id) == (sleeps ? OFF : 2) && get_channel_tier(s, 1, id) == 2);
        destroy_scene(s);
    }
}

static void an_empty_server_sleeps_but_for_floors(void) {
    heed_object_id ids[100];
    scene* s = create_tagged_scene((heed_channel_def[]){make_distance_channel_def(0)}, 1, true);
    add_member_row(s, 0.5f, 1, 100, ids);
    set_floor(s, ids[99], 0, HEED_FOREVER);
    set_leader(s, ids[98], ids[99]);
    step_frames(s, 5);
    remove_view(s, s->player);
    for (uint32_t frame = 0; frame < 10; frame++) {
        step_frame(s);
        CHECK(get_channel_stats(s, 0).tick_count == 2 && get_channel_stats(s, 0).member_counts[OFF] == 98 + frame);
        add_member(s, CLOSE);
    }
    add_view(s->world, make_listener_view(0, 0));
    step_frame(s);
    CHECK(get_tier(s, ids[5]) == 0 && get_tier(s, ids[60]) == 2 && get_tier(s, ids[90]) == OFF);
    CHECK_EQUAL(get_channel_stats(s, 0).member_counts[0], 10 + 10 + 2);
    destroy_scene(s);
}

// ---- Between the two updates ----

typedef enum view_edit {
    ADD_PLAYER,
    ADD_LISTENER,
    REMOVE_PLAYER,
    REPLACE_PLAYER,
    MOVE_PLAYER,
    STOP_COUNTING,
    DROP_CAMERA,
    DROP_TAG,
    DROP_LAYER,
    VIEW_EDIT_COUNT
} view_edit;

static void edit_views(scene* s, view_edit edit) {
    if (edit == REMOVE_PLAYER || edit == REPLACE_PLAYER) {
        remove_view(s, s->player);
    }
    heed_view view = make_tagged_view(0, edit == STOP_COUNTING ? HEED_COUNTS_NONE : HEED_COUNTS_BOTH, PLAYER);
    if (edit == ADD_PLAYER || edit == REPLACE_PLAYER) {
        add_view(s->world, make_tagged_view(500, HEED_COUNTS_BOTH, PLAYER));
    } else if (edit == ADD_LISTENER) {
        add_view(s->world, make_listener_view(500, PLAYER));
    } else if (edit != REMOVE_PLAYER) {
        view = edit == DROP_CAMERA ? make_listener_view(0, PLAYER) : view;
        view.reference.z = edit == MOVE_PLAYER ? -9.0f : 0.0f;
        view.tags = edit == DROP_TAG ? 0 : PLAYER;
        view.layers = edit == DROP_LAYER ? 2 : HEED_ALL_LAYERS;
        set_view(s->world, s->player, view);
    }
}

static void a_change_of_views_waits_for_the_worlds_next_update(void) {
    for (uint32_t edit = 0; edit < VIEW_EDIT_COUNT; edit++) {
        heed_channel_def def = make_visibility_channel_def(PLAYER);
        def.hidden_tiers[0] = 2;
        def.tiers[0].max_members = 1;
        scene* s = create_tagged_scene(&def, 1, edit % 2 == 0);
        heed_object_id ids[] = {add_member(s, 2), add_member(s, 8), add_member(s, -CLOSE), add_member_at(s, 500, -5),
                                add_member(s, BEYOND)};
        // The change that this update finds has yet to reach the budget when the views are edited.
        update(s->world);
        edit_views(s, (view_edit)edit);
        uint8_t tiers[COUNT_OF(ids)];
        const uint8_t before[] = {0, 1, 2, OFF, OFF};
        for (uint32_t frame = 0; frame < 3; frame++) {
            CHECK_OK(heed_budget_update(s->budget, FRAME));
            CHECK_OK(heed_budget_get_tiers(s->budget, 0, ids, COUNT_OF(ids), tiers));
            CHECK(memcmp(tiers, before, sizeof tiers) == 0);
            // A new table makes the budget look at the members again.
            def.visible_tiers[2] = (uint8_t)frame;
            CHECK_OK(heed_budget_set_channel(s->budget, 0, &def));
        }
        update(s->world);
        CHECK_OK(heed_budget_update(s->budget, FRAME));
        bool holds_tiers = edit % 2 != 0 && (edit == REMOVE_PLAYER || edit == STOP_COUNTING || edit == DROP_TAG);
        CHECK((heed_budget_get_transitions(s->budget).count == 0) == holds_tiers);
        destroy_scene(s);
    }
}

static void budgets_with_unpaired_updates_lose_no_change(void) {
    scene* s = create_tagged_scene((heed_channel_def[]){make_distance_channel_def(0)}, 1, true);
    heed_object_id ids[50];
    add_member_row(s, 1, 2, 50, ids);
    heed_budget_def def = heed_default_budget_def();
    def.world = s->world;
    def.preset = HEED_PRESET_SERVER;
    heed_budget* budgets[3] = {NULL};
    for (uint32_t round = 0; round < 40; round++) {
        // Each budget begins later than the last, gains its members late, and updates more seldom.
        teleport_player(s, (float)(round * 37 % 90));
        move_member(s, ids[round], (float)(round * 53 % 100));
        step_frame(s);
        for (uint32_t b = 0; b < 3 && round >= 4 * b; b++) {
            if (budgets[b] == NULL) {
                CHECK_OK(heed_budget_create(&def, &budgets[b]));
            }
            uint32_t count = heed_budget_get_stats(budgets[b]).member_count;
            CHECK_OK(heed_budget_add_member(budgets[b], ids[count]));
            if (round % (3 * b + 2) != 0) {
                continue;
            }
            uint8_t tiers[50];
            CHECK_OK(heed_budget_update(budgets[b], 1000 * MS));
            CHECK_OK(heed_budget_get_tiers(budgets[b], HEED_SERVER_AI, ids, count + 1, tiers));
            for (uint32_t i = 0; i <= count; i++) {
                CHECK_EQUAL(tiers[i], heed_state_band(get_combined_state(s->world, ids[i])));
            }
        }
    }
    for (uint32_t b = 0; b < 3; b++) {
        heed_budget_destroy(budgets[b]);
    }
    destroy_scene(s);
}

static void a_change_that_is_undone_before_the_budget_looks_is_no_transition(void) {
    heed_object_id ids[40];
    scene* s = create_scene_with_channel(make_band_channel_def());
    add_member_row(s, 1, 3, 40, ids);
    step_frame(s);
    teleport_player(s, 900);
    update(s->world);
    heed_view_id transient = add_view(s->world, make_view_at(0, HEED_COUNTS_BOTH));
    update(s->world);
    remove_view(s, transient);
    teleport_player(s, 0);
    CHECK_EQUAL(step_frame(s).count, 0);
    destroy_scene(s);
}

int main(void) {
    RUN(a_shadow_wakes_animation_but_not_ik);
    RUN(audio_follows_the_listener_alone);
    RUN(a_channel_can_change_its_views);
    RUN(a_capped_tier_ranks_by_the_channels_own_views);
    RUN(a_mirror_takes_its_band_from_the_channels_views_or_else_from_the_world);
    RUN(a_mirror_follows_the_worlds_first_and_last_distance_view);
    RUN(what_a_mirror_saw_while_a_distant_player_came_and_went_is_not_lost);
    RUN(a_channel_with_none_of_its_views_acts_as_with_no_views);
    RUN(an_empty_server_sleeps_but_for_floors);
    RUN(a_change_of_views_waits_for_the_worlds_next_update);
    RUN(budgets_with_unpaired_updates_lose_no_change);
    RUN(a_change_that_is_undone_before_the_budget_looks_is_no_transition);
}
