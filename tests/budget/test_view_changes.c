// A view that joins, leaves or changes its role makes the budget read only the members that it can affect.
#include "budget/budget.h"
#include "budget/fixture.h"

enum {
    AHEAD_COUNT = 10,
    BEHIND_COUNT = 1000,
    PLAYER_TAG = 1
};

/// Channel 0 runs by distance from the player. Channel 1 runs for what is visible in any view. All members are beyond
/// the player's bands, and most are behind the player.
static scene* create_distant_crowd_scene(void) {
    static heed_object_id ids[BEHIND_COUNT];
    heed_channel_def def = make_band_channel_def();
    def.view_tags = PLAYER_TAG;
    scene* s = create_scene_with_channel(def);
    def.view_tags = 0;
    memset(def.hidden_tiers, HEED_LAST_TIER, sizeof def.hidden_tiers);
    CHECK_OK(heed_budget_add_channel(s->budget, &def, NULL));
    heed_view player = make_simple_view();
    player.tags = PLAYER_TAG;
    set_view(s->world, s->player, player);
    add_member_row(s, BEYOND, 0.01f, AHEAD_COUNT, ids);
    add_member_row(s, -200, 0.1f, BEHIND_COUNT, ids);
    CHECK_EQUAL(step_frames(s, 2), 0);
    return s;
}

static heed_view make_scope_view(void) {
    heed_view view = make_simple_view();
    view.distance_scale = 1.0f / 8;
    return view;
}

static void check_next_frame(scene* s, uint32_t changed_count, uint32_t transition_count) {
    update(s->world);
    CHECK_EQUAL(s->budget->reader.changes.changed.count, changed_count);
    CHECK_EQUAL(step_frame(s).count, transition_count);
}

static void a_scope_affects_only_what_it_sees(void) {
    scene* s = create_distant_crowd_scene();
    heed_view view = make_scope_view();
    heed_view_id scope = add_view(s->world, view);
    check_next_frame(s, AHEAD_COUNT, AHEAD_COUNT);
    view.tags = 2;
    set_view(s->world, scope, view);
    check_next_frame(s, AHEAD_COUNT, 0);
    for (uint32_t i = 0; i < 2; i++) {
        view.counts = i == 0 ? HEED_COUNTS_NONE : HEED_COUNTS_BOTH;
        set_view(s->world, scope, view);
        check_next_frame(s, AHEAD_COUNT, AHEAD_COUNT);
    }
    CHECK_OK(heed_world_remove_view(s->world, scope));
    check_next_frame(s, AHEAD_COUNT, AHEAD_COUNT);
    destroy_scene(s);
}

static void a_visibility_only_view_affects_only_what_it_sees(void) {
    scene* s = create_distant_crowd_scene();
    heed_view_id scope = add_view(s->world, make_scope_view());
    step_frame(s);
    heed_view view = make_simple_view();
    view.counts = HEED_COUNTS_VISIBILITY;
    heed_view_id cascade = add_view(s->world, view);
    check_next_frame(s, AHEAD_COUNT, 0);
    CHECK_OK(heed_world_remove_view(s->world, scope));
    check_next_frame(s, AHEAD_COUNT, AHEAD_COUNT);
    CHECK_OK(heed_world_remove_view(s->world, cascade));
    check_next_frame(s, 0, 0);
    destroy_scene(s);
}

static void a_demotion_backlog_is_not_polled_and_is_animated_when_seen(void) {
    static heed_object_id ids[BEHIND_COUNT];
    scene* s = create_scene(HEED_PRESET_GAME);
    heed_channel_def ai = get_channel_def(s, HEED_GAME_AI);
    ai.max_transitions = 1;
    ai.max_demotion_wait = HEED_MAX_DEMOTION_WAIT;
    CHECK_OK(heed_budget_set_channel(s->budget, HEED_GAME_AI, &ai));
    add_member_row(s, -FAR, 0.001f, 300, ids);
    CHECK_OK(heed_budget_snap(s->budget));
    step_frames(s, 40);
    for (uint32_t i = 0; i < 300; i++) {
        move_member(s, ids[i], -BEYOND - 0.001f * (float)i);
    }
    step_frames(s, 3);
    CHECK_EQUAL(s->budget->reader.changes.changed.count, 0);

    // The farthest are demoted last: the first while many are pending, and the second while few are.
    uint32_t off_tier = get_channel_def(s, HEED_GAME_ANIMATION).tier_count - 1;
    for (uint32_t i = 298; i < 300; i++) {
        CHECK_EQUAL(get_channel_tier(s, HEED_GAME_ANIMATION, ids[i]), off_tier);
        move_member(s, ids[i], BEYOND + 1);
        step_frame(s);
        CHECK(get_channel_tier(s, HEED_GAME_ANIMATION, ids[i]) < off_tier);
        step_frames(s, 250);
    }
    destroy_scene(s);
}

int main(void) {
    RUN(a_demotion_backlog_is_not_polled_and_is_animated_when_seen);
    RUN(a_scope_affects_only_what_it_sees);
    RUN(a_visibility_only_view_affects_only_what_it_sees);
}
