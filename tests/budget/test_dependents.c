// Channels that tick with another. The invariants check in every frame that their ticks are paired.
#include "budget/fixture.h"

#include <stddef.h>

enum {
    ANIMATION = HEED_GAME_ANIMATION,
    IK = HEED_GAME_IK,
    CROWD_SIZE = 200
};

static uint32_t get_tick_count(const scene* s, uint32_t channel) {
    return heed_budget_get_ticks(s->budget, channel).count;
}

static float get_blend(const scene* s, uint32_t channel, heed_object_id id) {
    float blend = -1;
    CHECK_OK(heed_budget_get_blend(s->budget, channel, id, &blend));
    return blend;
}

static heed_tier_explanation explain_tier(const scene* s, uint32_t channel, heed_object_id id) {
    heed_tier_explanation why = {.size = sizeof why};
    CHECK_OK(heed_budget_explain(s->budget, channel, id, &why));
    return why;
}

static void ik_shares_the_ticks_times_and_blends_of_animation(void) {
    scene* s = create_scene(HEED_PRESET_GAME);
    heed_object_id medium = add_member(s, MEDIUM), far = add_member(s, FAR);
    for (uint32_t frame = 0; frame < 20; frame++) {
        step_frame(s);
        const member_log *animation = &s->logs[ANIMATION][medium.slot], *ik = &s->logs[IK][medium.slot];
        CHECK(ik->tick_frame == animation->tick_frame && ik->delivered_ns == animation->delivered_ns);
        CHECK(ik->last_tick.is_first == animation->last_tick.is_first);
        CHECK(get_blend(s, IK, medium) == get_blend(s, ANIMATION, medium) && get_blend(s, IK, far) == 1);
        CHECK_EQUAL(explain_tier(s, IK, medium).next_tick_frames, explain_tier(s, ANIMATION, medium).next_tick_frames);
        CHECK_EQUAL(explain_tier(s, IK, far).next_tick_frames, 0);
    }
    CHECK(s->logs[IK][medium.slot].tick_count >= 10 && s->logs[IK][far.slot].tick_count == 0);
    destroy_scene(s);
}

static void pausing_the_source_stops_the_dependent_but_not_the_reverse(void) {
    scene* s = create_scene(HEED_PRESET_GAME);
    heed_object_id id = add_member(s, CLOSE);
    step_frame(s);
    for (uint32_t channel = ANIMATION; channel <= IK; channel++) {
        CHECK_OK(heed_budget_set_paused(s->budget, channel, true));
        step_frames(s, 5);
        CHECK(get_tick_count(s, IK) == 0 && get_tick_count(s, ANIMATION) == (channel == IK));
        CHECK(explain_tier(s, IK, id).is_paused);
        CHECK_OK(heed_budget_set_paused(s->budget, channel, false));
        step_frame(s);
        CHECK(get_tick_count(s, IK) == 1 && s->logs[IK][id.slot].last_tick.elapsed_ns == FRAME);
    }
    destroy_scene(s);
}

static void time_off_in_the_source_is_time_off_in_the_dependent(void) {
    scene* s = create_scene(HEED_PRESET_GAME);
    heed_object_id id = add_member(s, -CLOSE);
    CHECK_OK(heed_budget_set_floor(s->budget, IK, id, 0, HEED_FOREVER));
    step_frames(s, 50);
    const member_log* log = &s->logs[IK][id.slot];
    CHECK(log->tier == 0 && log->tick_count == 0 && explain_tier(s, IK, id).next_tick_frames == 0);
    move_member(s, id, CLOSE);
    step_frame(s);
    CHECK(log->tick_count == 1 && log->last_tick.is_first && log->last_tick.elapsed_ns == FRAME);
    destroy_scene(s);
}

static void a_set_in_the_dependent_is_a_set_in_the_source(void) {
    scene* s = create_scene(HEED_PRESET_GAME);
    heed_object_id follower = add_member(s, MEDIUM), leader = add_member(s, FAR);
    CHECK_OK(heed_budget_set_leaders_masked(s->budget, &follower, 1, leader, 1 << IK));
    step_frames(s, 20);
    for (uint32_t frame = 0; frame < 8; frame++) {
        step_frame(s);
        heed_member_ticks ticks = heed_budget_get_ticks(s->budget, IK);
        CHECK(ticks.count == 0 || (ticks.count == 2 && is_same_id(ticks.items[0].id, leader)));
    }
    CHECK(get_channel_tier(s, ANIMATION, leader) == 1 && s->logs[IK][leader.slot].tick_count >= 14);

    heed_channel_def def = get_channel_def(s, IK);
    def.ticks_with = HEED_NO_CHANNEL;
    def.tiers[1].rate = heed_every_frames(1);
    CHECK_OK(heed_budget_set_channel(s->budget, IK, &def));
    step_frames(s, 20);
    CHECK(get_channel_tier(s, ANIMATION, leader) == 2 && get_tick_count(s, IK) == 2);
    destroy_scene(s);
}

typedef enum cap_kind {
    DEPENDENT_TICKS,
    DEPENDENT_TIME,
    SOURCE_TIME,
    SHARED_TIME,
    SOURCE_AND_SHARED_TIME,
    CAP_KIND_COUNT
} cap_kind;

// An animation tick costs 1 us and an IK tick 3 us. Each cap allows 50 of the 100 pairs that are due in a frame.
static void every_cap_delays_both_ticks(void) {
    heed_object_id ids[CROWD_SIZE];
    for (uint32_t kind = 0; kind < CAP_KIND_COUNT; kind++) {
        scene* s = create_scene(HEED_PRESET_GAME);
        add_member_row(s, MEDIUM, 0.01f, CROWD_SIZE, ids);
        heed_channel_def animation = get_channel_def(s, ANIMATION), ik = get_channel_def(s, IK);
        ik.shared_cap_weight = 1;
        ik.cap.max_ticks = kind == DEPENDENT_TICKS ? 50 : 0;
        ik.cap.max_ns = kind == DEPENDENT_TIME ? 150000 : 0;
        animation.cap.max_ns = kind == SOURCE_TIME || kind == SOURCE_AND_SHARED_TIME ? 50000 : 0;
        CHECK_OK(heed_budget_set_channel(s->budget, ANIMATION, &animation));
        CHECK_OK(heed_budget_set_channel(s->budget, IK, &ik));
        if (kind >= SHARED_TIME) {
            CHECK_OK(heed_budget_set_shared_cap(s->budget, kind == SHARED_TIME ? 200000 : 300000));
        }
        for (uint32_t frame = 0; frame < 40; frame++) {
            step_frame(s);
            CHECK_OK(heed_budget_report(s->budget, ANIMATION, get_tick_count(s, ANIMATION) * UINT64_C(1000)));
            CHECK_OK(heed_budget_report(s->budget, IK, get_tick_count(s, IK) * UINT64_C(3000)));
            heed_channel_stats stats = get_channel_stats(s, IK);
            if (frame > 0) {
                CHECK(stats.tick_count == 50 && stats.over_cap_count == 0 && stats.tick_cost_ns == 3000);
                CHECK(get_channel_stats(s, ANIMATION).deferred_count == 50 && explain_tier(s, IK, ids[0]).is_stretched);
            }
        }
        destroy_scene(s);
    }
}

static void a_cap_on_the_dependent_does_not_delay_tiers_without_it(void) {
    heed_object_id ids[CROWD_SIZE];
    scene* s = create_scene(HEED_PRESET_GAME);
    add_member_row(s, MEDIUM, 0.01f, CROWD_SIZE, ids);
    add_member_row(s, FAR, 0.01f, CROWD_SIZE, ids);
    heed_channel_def ik = get_channel_def(s, IK);
    ik.cap.max_ticks = 50;
    CHECK_OK(heed_budget_set_channel(s->budget, IK, &ik));
    step_frames(s, 20);
    CHECK(get_tick_count(s, IK) == 50 && get_tick_count(s, ANIMATION) == 50 + CROWD_SIZE / 4);
    destroy_scene(s);
}

static void a_source_must_be_an_earlier_channel(void) {
    scene* s = create_scene(HEED_PRESET_GAME);
    for (uint32_t source = ANIMATION; source <= HEED_MAX_CHANNELS; source++) {
        heed_channel_def def = get_channel_def(s, ANIMATION);
        def.ticks_with = source;
        CHECK_EQUAL(heed_budget_set_channel(s->budget, ANIMATION, &def), HEED_ERROR_CHANNEL_ORDER);
        def = get_channel_def(s, ANIMATION);
        def.runs_with = source;
        CHECK_EQUAL(heed_budget_set_channel(s->budget, ANIMATION, &def), HEED_ERROR_CHANNEL_ORDER);
    }
    heed_channel_def def = get_channel_def(s, ANIMATION);
    CHECK(def.ticks_with == HEED_NO_CHANNEL && def.runs_with == HEED_GAME_AI);
    def.ticks_with = get_channel_count(s);
    CHECK_EQUAL(heed_budget_add_channel(s->budget, &def, NULL), HEED_ERROR_CHANNEL_ORDER);
    destroy_scene(s);
}

static void a_def_from_an_older_header_keeps_the_sources(void) {
    scene* s = create_scene(HEED_PRESET_GAME);
    heed_channel_def def = {.size = offsetof(heed_channel_def, ticks_with)};
    CHECK_OK(heed_budget_get_channel(s->budget, IK, &def));
    CHECK_OK(heed_budget_set_channel(s->budget, IK, &def));
    CHECK_EQUAL(get_channel_def(s, IK).ticks_with, ANIMATION);
    destroy_scene(s);
}

int main(void) {
    RUN(ik_shares_the_ticks_times_and_blends_of_animation);
    RUN(pausing_the_source_stops_the_dependent_but_not_the_reverse);
    RUN(time_off_in_the_source_is_time_off_in_the_dependent);
    RUN(a_set_in_the_dependent_is_a_set_in_the_source);
    RUN(every_cap_delays_both_ticks);
    RUN(a_cap_on_the_dependent_does_not_delay_tiers_without_it);
    RUN(a_source_must_be_an_earlier_channel);
    RUN(a_def_from_an_older_header_keeps_the_sources);
}
