// Real time apart from game time, paused channels, and snaps.
#include "budget/fixture.h"

enum {
    OFF = 3
};

/// It leaves the scene's logs behind, so read tiers with `get_reported_tier`.
static void run_with_real_time(scene* s, uint32_t frames, uint64_t game_ns, uint64_t real_ns) {
    for (uint32_t frame = 0; frame < frames; frame++) {
        update(s->world);
        CHECK_OK(heed_budget_update_with_real_time(s->budget, game_ns, real_ns));
    }
}

static uint8_t get_reported_tier(const scene* s, heed_object_id id) {
    uint8_t tier = HEED_LAST_TIER;
    CHECK_OK(heed_budget_get_tier(s->budget, 0, id, &tier));
    return tier;
}

static void set_paused(scene* s, uint32_t channel, bool is_paused) {
    CHECK_OK(heed_budget_set_paused(s->budget, channel, is_paused));
}

static scene* create_two_channel_scene(heed_channel_def def) {
    scene* s = create_scene_with_channel(def);
    CHECK_OK(heed_budget_add_channel(s->budget, &def, NULL));
    return s;
}

// ---- Real time ----

static void dwell_uses_real_time(void) {
    const uint64_t game_frames_ns[] = {0, FRAME / 10, 100 * FRAME};
    for (size_t i = 0; i < COUNT_OF(game_frames_ns); i++) {
        heed_channel_def def = make_band_channel_def();
        def.min_dwell_ns = 10 * FRAME;
        def.tiers[0].max_members = 1;
        scene* s = create_scene_with_channel(def);
        heed_object_id extra = add_member(s, 8), hero = add_member(s, MEDIUM);
        run_with_real_time(s, 1, game_frames_ns[i], FRAME);
        move_member(s, hero, 3);
        run_with_real_time(s, 9, game_frames_ns[i], FRAME);
        CHECK(get_reported_tier(s, extra) == 0 && get_reported_tier(s, hero) == 1);
        run_with_real_time(s, 1, game_frames_ns[i], FRAME);
        CHECK(get_reported_tier(s, extra) == 1 && get_reported_tier(s, hero) == 0);
        destroy_scene(s);
    }
}

static void an_update_of_no_time_freezes_dwell_and_still_counts_as_a_frame(void) {
    heed_channel_def def = make_band_channel_def();
    def.min_dwell_ns = FRAME;
    scene* s = create_scene_with_channel(def);
    heed_object_id id = add_member(s, CLOSE);
    step_frame(s);
    move_member(s, id, BEYOND);
    for (uint32_t frame = 0; frame < 20; frame++) {
        step_frame_by(s, 0);
    }
    CHECK(get_tier(s, id) == 0 && get_member_log(s, id)->tick_count == 21 &&
          get_member_log(s, id)->delivered_ns == FRAME);
    destroy_scene(s);
}

static void periods_and_elapsed_times_use_game_time(void) {
    heed_channel_def def = make_band_channel_def();
    def.tiers[0].rate = heed_every_ns(2 * FRAME);
    scene* s = create_scene_with_channel(def);
    add_member(s, CLOSE);
    step_frames(s, 4);
    uint32_t tick_count = 0;
    for (uint32_t frame = 0; frame < 80; frame++) {
        run_with_real_time(s, 1, FRAME / 4, FRAME);
        heed_member_ticks ticks = heed_budget_get_ticks(s->budget, 0);
        CHECK(ticks.count == 0 || tick_count == 0 || ticks.items[0].elapsed_ns == 2 * FRAME);
        tick_count += ticks.count;
    }
    CHECK_EQUAL(tick_count, 10);
    destroy_scene(s);
}

static void timed_floors_use_game_time(void) {
    scene* s = create_scene_with_channel(make_band_channel_def());
    heed_object_id id = add_member(s, BEYOND);
    set_floor(s, id, 0, 3 * FRAME);
    run_with_real_time(s, 20, 0, 100 * FRAME);
    run_with_real_time(s, 2, FRAME, 0);
    CHECK_EQUAL(get_reported_tier(s, id), 0);
    run_with_real_time(s, 1, FRAME, 0);
    CHECK_EQUAL(get_reported_tier(s, id), OFF);
    destroy_scene(s);
}

// ---- Pauses ----

static void a_paused_channel_has_no_ticks_and_no_time_passes_in_it(void) {
    heed_object_id ids[60];
    heed_channel_def def = make_band_channel_def();
    def.tiers[1].rate = heed_every_ns(3 * FRAME);
    def.max_off_ns = UINT64_MAX;
    scene* s = create_two_channel_scene(def);
    add_member_row(s, 1, 1.25f, 60, ids);
    set_floor(s, ids[0], 0, HEED_FOREVER);
    step_frames(s, 12);
    uint32_t usual_count = get_channel_stats(s, 0).tick_count;
    set_paused(s, 0, true);
    CHECK_EQUAL(heed_budget_get_ticks(s->budget, 0).count, usual_count);
    for (uint32_t frame = 0; frame < 50; frame++) {
        step_frame(s);
        CHECK(get_channel_stats(s, 0).tick_count == 0 && get_channel_stats(s, 0).deferred_count == 0 &&
              get_channel_stats(s, 1).tick_count > 0);
    }
    set_paused(s, 0, false);
    for (uint32_t frame = 0; frame < 4; frame++) {
        step_frame(s);
        CHECK_NEAR(get_channel_stats(s, 0).tick_count, usual_count, 2);
    }
    for (uint32_t i = 0; i < 60; i++) {
        const member_log* log = get_member_log(s, ids[i]);
        CHECK(log->tick_frame > 62 && !log->last_tick.is_first);
        CHECK_EQUAL(log->delivered_ns, (log->tick_frame - 50) * FRAME);
    }
    destroy_scene(s);
}

static void transitions_and_dwell_go_on_in_a_pause(void) {
    heed_channel_def def = make_band_channel_def();
    def.min_dwell_ns = 3 * FRAME;
    def.max_transitions = 1;
    scene* s = create_two_channel_scene(def);
    set_paused(s, HEED_ALL_CHANNELS, true);
    heed_object_id near = add_member(s, CLOSE), far = add_member(s, FAR);
    CHECK(step_frame(s).count == 2 && get_tier(s, near) == 0 && get_tier(s, far) == OFF);
    move_member(s, near, MEDIUM);
    CHECK(step_frames(s, 2) == 2 && get_tier(s, near) == 0 && get_tier(s, far) == 2);
    CHECK(step_frame(s).count == 2 && get_tier(s, near) == 1);
    CHECK(get_member_log(s, near)->tick_count == 0 && s->logs[1][near.slot].tick_count == 0);
    set_paused(s, 1, false);
    step_frames(s, 2);
    CHECK(get_member_log(s, near)->tick_count == 0 && s->logs[1][near.slot].tick_count == 1);
    CHECK(s->logs[1][near.slot].last_tick.is_first && s->logs[1][near.slot].delivered_ns <= 2 * FRAME);
    destroy_scene(s);
}

static void a_pause_stops_the_timed_floors_of_its_channel_alone(void) {
    scene* s = create_two_channel_scene(make_band_channel_def());
    heed_object_id id = add_member(s, BEYOND);
    CHECK_OK(heed_budget_set_floor(s->budget, HEED_ALL_CHANNELS, id, 0, 5 * FRAME));
    step_frames(s, 2);
    set_paused(s, 0, true);
    step_frames(s, 30);
    CHECK(get_channel_tier(s, 0, id) == 0 && get_channel_tier(s, 1, id) == OFF);
    set_paused(s, 0, false);
    step_frames(s, 10);
    CHECK(get_channel_tier(s, 0, id) == OFF && get_member_log(s, id)->tick_count == 5 &&
          s->logs[1][id.slot].tick_count == 5);
    destroy_scene(s);
}

static void retuning_a_channel_leaves_it_paused(void) {
    heed_channel_def def = make_band_channel_def();
    scene* s = create_scene_with_channel(def);
    heed_object_id id = add_member(s, CLOSE);
    set_paused(s, 0, true);
    def.tiers[0].rate = heed_every_ns(FRAME);
    CHECK_OK(heed_budget_set_channel(s->budget, 0, &def));
    step_frames(s, 5);
    CHECK(get_tier(s, id) == 0 && get_member_log(s, id)->tick_count == 0);
    destroy_scene(s);
}

// ---- Snaps ----

static void a_snap_ignores_dwell_and_pacing_for_one_update(void) {
    heed_object_id here[50], there[50];
    heed_channel_def def = make_band_channel_def();
    def.min_dwell_ns = 1000 * FRAME;
    def.max_transitions = 5;
    scene* s = create_two_channel_scene(def);
    add_member_row(s, 2, 0.1f, 50, here);
    add_member_row(s, BEYOND, 0.1f, 50, there);
    step_frames(s, 10);
    for (uint32_t i = 0; i < 50; i++) {
        move_member(s, here[i], BEYOND);
        move_member(s, there[i], 2);
    }
    // Some are dwelling and some are waiting for the pace before the snap is asked for.
    CHECK_EQUAL(step_frames(s, 2), 2 * 10);
    CHECK_OK(heed_budget_snap(s->budget));
    CHECK_EQUAL(step_frame(s).count, 2 * 90);
    heed_channel_stats stats = get_channel_stats(s, 1);
    CHECK(stats.member_counts[0] == 50 && stats.pending_count == 0 && stats.over_pace_count == 0);
    for (uint32_t i = 0; i < 50; i++) {
        CHECK(get_tier(s, here[i]) == OFF && get_tier(s, there[i]) == 0);
        move_member(s, here[i], 2);
        move_member(s, there[i], BEYOND);
    }
    CHECK_EQUAL(step_frame(s).count, 2 * 5);
    destroy_scene(s);
}

static void a_snap_keeps_to_caps_and_floors(void) {
    heed_object_id old[4], crowd[30];
    heed_channel_def def = make_band_channel_def();
    def.min_dwell_ns = 1000 * FRAME;
    def.tiers[0].max_members = 4;
    def.cap.max_ticks = 8;
    scene* s = create_scene_with_channel(def);
    add_member_row(s, 9, 0.1f, 4, old);
    heed_object_id guard = add_member(s, BEYOND);
    set_floor(s, guard, 2, 100 * FRAME);
    step_frame(s);
    add_member_row(s, 2, 0.1f, 30, crowd);
    CHECK_OK(heed_budget_snap(s->budget));
    step_frame(s);
    CHECK(get_channel_stats(s, 0).member_counts[0] == 4 && get_channel_stats(s, 0).tick_count <= 8);
    CHECK(get_tier(s, crowd[3]) == 0 && get_tier(s, crowd[4]) == 1 && get_tier(s, old[0]) == 1 &&
          get_tier(s, guard) == 2);
    destroy_scene(s);
}

static void a_rejected_update_does_not_use_up_a_snap(void) {
    heed_object_id ids[10];
    heed_channel_def def = make_band_channel_def();
    def.max_transitions = 1;
    scene* s = create_scene_with_channel(def);
    add_member_row(s, 2, 0.1f, 10, ids);
    CHECK_OK(heed_budget_snap(s->budget));
    CHECK_EQUAL(heed_budget_update(s->budget, UINT64_MAX), HEED_ERROR_TIME_TOO_LONG);
    CHECK_EQUAL(step_frame(s).count, 10);
    destroy_scene(s);
}

int main(void) {
    RUN(dwell_uses_real_time);
    RUN(an_update_of_no_time_freezes_dwell_and_still_counts_as_a_frame);
    RUN(periods_and_elapsed_times_use_game_time);
    RUN(timed_floors_use_game_time);
    RUN(a_paused_channel_has_no_ticks_and_no_time_passes_in_it);
    RUN(transitions_and_dwell_go_on_in_a_pause);
    RUN(a_pause_stops_the_timed_floors_of_its_channel_alone);
    RUN(retuning_a_channel_leaves_it_paused);
    RUN(a_snap_ignores_dwell_and_pacing_for_one_update);
    RUN(a_snap_keeps_to_caps_and_floors);
    RUN(a_rejected_update_does_not_use_up_a_snap);
}
