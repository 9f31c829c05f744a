// Retuning a channel disturbs only what it changes.
#include "budget/fixture.h"

enum {
    POPULATION = 150
};

/// Two scenes that are given the same game.
typedef struct scene_pair {
    scene* scenes[2];
    heed_object_id ids[POPULATION];
    rng r;
} scene_pair;

static heed_channel_def make_busy_channel_def(void) {
    heed_channel_def def = make_band_channel_def();
    def.tiers[0].max_members = 6;
    def.tiers[2].rate = heed_every_ns(55 * MS);
    def.min_dwell_ns = 7 * FRAME;
    def.max_transitions = 3;
    def.max_demotion_wait = 9;
    def.tick_cost_ns = MS;
    return def;
}

static void init_scene_pair(scene_pair* t, heed_channel_def def) {
    for (uint32_t i = 0; i < 2; i++) {
        scene* s = t->scenes[i] = create_scene_with_channel(def);
        add_member_row(s, 1, 0.6f, POPULATION, t->ids);
        CHECK_OK(heed_budget_set_leaders(s->budget, t->ids + 40, 3, t->ids[20]));
        set_floor(s, t->ids[POPULATION - 1], 0, 50 * FRAME);
    }
}

static void check_same_frame(scene_pair* t) {
    uint32_t mover = random_below(&t->r, POPULATION);
    float distance = random_float(&t->r, 1, 100);
    heed_transitions changes[2];
    heed_member_ticks ticks[2];
    for (uint32_t i = 0; i < 2; i++) {
        scene* s = t->scenes[i];
        move_member(s, t->ids[mover], distance);
        changes[i] = step_frame(s);
        ticks[i] = heed_budget_get_ticks(s->budget, 0);
        CHECK_OK(heed_budget_report(s->budget, 0, ticks[i].count * MS / 4));
    }
    CHECK(changes[0].count == changes[1].count && ticks[0].count == ticks[1].count);
    CHECK(memcmp(changes[0].items, changes[1].items, changes[0].count * sizeof(heed_transition)) == 0);
    CHECK(memcmp(ticks[0].items, ticks[1].items, ticks[0].count * sizeof(heed_member_tick)) == 0);
}

static void an_identical_def_changes_nothing(void) {
    scene_pair t = {.r = {1}};
    heed_channel_def def = make_busy_channel_def();
    def.cap.max_ns = 6 * MS;
    init_scene_pair(&t, def);
    for (uint32_t frame = 0; frame < 120; frame++) {
        heed_channel_def same = frame % 2 == 0 ? def : get_channel_def(t.scenes[0], 0);
        CHECK_OK(heed_budget_set_channel(t.scenes[0]->budget, 0, &same));
        check_same_frame(&t);
    }
    CHECK(get_channel_stats(t.scenes[0], 0).deferred_count > 0);
    destroy_scene(t.scenes[0]);
    destroy_scene(t.scenes[1]);
}

static void new_caps_with_free_capacity_change_nothing(void) {
    scene_pair t = {.r = {2}};
    heed_channel_def def = make_busy_channel_def();
    def.cap.max_ticks = POPULATION;
    init_scene_pair(&t, def);
    for (uint32_t frame = 0; frame < 120; frame++) {
        def.cap = (heed_cap){.max_ns = (200 + frame) * MS, .max_ticks = POPULATION + frame};
        CHECK_OK(heed_budget_set_channel(t.scenes[0]->budget, 0, &def));
        check_same_frame(&t);
    }
    destroy_scene(t.scenes[0]);
    destroy_scene(t.scenes[1]);
}

static void a_cap_that_changes_in_every_frame_holds_at_once_and_loses_no_time(void) {
    heed_object_id ids[POPULATION];
    heed_channel_def def = make_band_channel_def();
    def.tiers[0].rate.max_stretch = 100;
    scene* s = create_scene_with_channel(def);
    add_member_row(s, 1, 0.05f, POPULATION, ids);
    step_frame(s);
    for (uint32_t frame = 0; frame < 60; frame++) {
        def.cap.max_ticks = 10 + frame * 7 % 50;
        CHECK_OK(heed_budget_set_channel(s->budget, 0, &def));
        CHECK(step_frame(s).count == 0 && get_channel_stats(s, 0).tick_count == def.cap.max_ticks);
    }
    for (uint32_t i = 0; i < POPULATION; i++) {
        const member_log* log = get_member_log(s, ids[i]);
        CHECK_NEAR(log->tick_count, get_member_log(s, ids[0])->tick_count, 1);
        CHECK(log->delivered_ns == log->tick_frame * FRAME && !log->last_tick.is_first);
    }
    destroy_scene(s);
}

static void a_crowd_whose_tier_gets_one_new_rate_after_another_makes_no_burst(void) {
    static heed_object_id ids[1200];
    heed_channel_def def = make_band_channel_def();
    def.tiers[2].rate = heed_every_frames(100);
    scene* s = create_scene_with_channel(def);
    add_member_row(s, FAR, 0.001f, 1200, ids);
    const uint32_t periods[] = {100, 60, 80, 24, 12};
    for (size_t i = 0; i < COUNT_OF(periods); i++) {
        def.tiers[2].rate = i % 2 == 0 ? heed_every_frames(periods[i]) : heed_every_ns(periods[i] * FRAME);
        CHECK_OK(heed_budget_set_channel(s->budget, 0, &def));
        for (uint32_t frame = 0; frame < 12; frame++) {
            step_frame(s);
            CHECK(get_channel_stats(s, 0).tick_count <= 2 * 1200 / (i == 2 ? 60 : periods[i]));
        }
    }
    for (uint32_t i = 0; i < 1200; i++) {
        const member_log* log = get_member_log(s, ids[i]);
        CHECK(s->frame - log->tick_frame < 12 && log->delivered_ns == log->tick_frame * FRAME);
    }
    destroy_scene(s);
}

static void a_crowd_that_runs_through_the_tiers_makes_no_burst(void) {
    static heed_object_id ids[1200];
    heed_channel_def def = make_band_channel_def();
    const uint32_t periods[] = {10, 40, 160};
    for (uint32_t tier = 0; tier < 3; tier++) {
        def.tiers[tier].rate = heed_every_frames(periods[tier]);
    }
    scene* s = create_scene_with_channel(def);
    add_member_row(s, CLOSE, 0.001f, 1200, ids);
    for (uint32_t tier = 3; tier-- > 0;) {
        teleport_player(s, (float[]){0, MEDIUM, FAR}[tier]);
        for (uint32_t frame = 0; frame < 45 - 15 * (tier % 2); frame++) {
            step_frame(s);
            CHECK(get_channel_stats(s, 0).member_counts[tier] == 1200 &&
                  get_channel_stats(s, 0).tick_count <= 2 * 1200 / periods[tier]);
        }
    }
    destroy_scene(s);
}

static void a_shorter_dwell_applies_to_those_who_are_dwelling(void) {
    heed_channel_def def = make_band_channel_def();
    def.min_dwell_ns = 1000 * FRAME;
    scene* s = create_scene_with_channel(def);
    heed_object_id id = add_member(s, CLOSE);
    step_frame(s);
    move_member(s, id, FAR);
    step_frames(s, 3);
    def.min_dwell_ns = 6 * FRAME;
    CHECK_OK(heed_budget_set_channel(s->budget, 0, &def));
    CHECK(step_frames(s, 2) == 0 && step_frame(s).count == 1);
    destroy_scene(s);
}

int main(void) {
    RUN(an_identical_def_changes_nothing);
    RUN(new_caps_with_free_capacity_change_nothing);
    RUN(a_cap_that_changes_in_every_frame_holds_at_once_and_loses_no_time);
    RUN(a_crowd_whose_tier_gets_one_new_rate_after_another_makes_no_burst);
    RUN(a_crowd_that_runs_through_the_tiers_makes_no_burst);
    RUN(a_shorter_dwell_applies_to_those_who_are_dwelling);
}
