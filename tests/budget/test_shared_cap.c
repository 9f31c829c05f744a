// One time cap over several channels.
#include "budget/fixture.h"

enum {
    POPULATION = 400
};

#define US UINT64_C(1000)
#define CAP_NS (1200 * US)

/// What one tick costs in each channel. The crowd asks each channel for at least the whole cap.
static const uint64_t TICK_NS[SCENE_CHANNELS] = {10 * US, 5 * US, 20 * US, 4 * US};

typedef struct time_usage {
    /// The mean for a frame.
    double channel_ns[SCENE_CHANNELS];
    /// The slowest frame of the channels that have a weight.
    uint64_t max_shared_ns;
} time_usage;

/// Its members tick in every frame unless a cap stretches them, and no longest wait interferes.
static heed_channel_def make_weighted_channel_def(uint32_t weight) {
    heed_channel_def def = make_band_channel_def();
    def.tiers[0].rate.max_stretch = HEED_MAX_STRETCH;
    def.shared_cap_weight = weight;
    return def;
}

static scene* create_overloaded_scene(const heed_channel_def* defs, uint32_t count, heed_object_id ids[POPULATION]) {
    scene* s = create_scene(HEED_PRESET_NONE);
    for (uint32_t channel = 0; channel < count; channel++) {
        CHECK_OK(heed_budget_add_channel(s->budget, &defs[channel], NULL));
    }
    CHECK_OK(heed_budget_set_shared_cap(s->budget, CAP_NS));
    add_member_row(s, 2, 0.01f, POPULATION, ids);
    return s;
}

static time_usage measure_time_usage(scene* s, uint32_t frames) {
    time_usage spent = {0};
    for (uint32_t frame = 0; frame < frames; frame++) {
        step_frame(s);
        uint64_t shared_ns = 0;
        for (uint32_t channel = 0; channel < get_channel_count(s); channel++) {
            uint64_t work_ns = get_channel_stats(s, channel).tick_count * TICK_NS[channel];
            CHECK_OK(heed_budget_report(s->budget, channel, work_ns));
            spent.channel_ns[channel] += (double)work_ns / frames;
            shared_ns += get_channel_def(s, channel).shared_cap_weight > 0 ? work_ns : 0;
        }
        spent.max_shared_ns = shared_ns > spent.max_shared_ns ? shared_ns : spent.max_shared_ns;
    }
    return spent;
}

/// Gives the budget time to learn the costs, and then checks the microseconds that each channel spends in a frame.
static void check_quotas(scene* s, const double expected_us[SCENE_CHANNELS]) {
    measure_time_usage(s, 30);
    time_usage spent = measure_time_usage(s, 60);
    for (uint32_t channel = 0; channel < get_channel_count(s); channel++) {
        CHECK_NEAR(spent.channel_ns[channel] / US, expected_us[channel], 0.07 * expected_us[channel]);
    }
    CHECK(spent.max_shared_ns <= CAP_NS + CAP_NS / 20);
}

static void channels_share_the_cap_by_weight(void) {
    heed_object_id ids[POPULATION];
    scene* s = create_overloaded_scene((heed_channel_def[]){make_weighted_channel_def(1), make_weighted_channel_def(2),
                                                            make_weighted_channel_def(6), make_weighted_channel_def(3)},
                                       4, ids);
    check_quotas(s, (double[SCENE_CHANNELS]){100, 200, 600, 300});
    CHECK(get_channel_stats(s, 0).deferred_count > 0 && get_channel_stats(s, 0).over_cap_count == 0);
    destroy_scene(s);
}

static void only_the_ratio_of_weights_matters(void) {
    heed_object_id ids[POPULATION];
    scene* s = create_overloaded_scene(
        (heed_channel_def[]){make_weighted_channel_def(UINT32_MAX), make_weighted_channel_def(UINT32_MAX / 3)}, 2, ids);
    check_quotas(s, (double[SCENE_CHANNELS]){900, 300});
    destroy_scene(s);
}

static void what_one_channel_does_not_need_goes_to_the_others(void) {
    heed_object_id ids[POPULATION];
    for (uint32_t modest = 0; modest < 3; modest++) {
        heed_channel_def defs[] = {make_weighted_channel_def(1), make_weighted_channel_def(1),
                                   make_weighted_channel_def(1)};
        defs[modest].tiers[0].rate = heed_every_frames(40);
        scene* s = create_overloaded_scene(defs, 3, ids);
        double needed_us = POPULATION / 40.0 * (double)TICK_NS[modest] / US, rest_us = (1200 - needed_us) / 2;
        double expected_us[SCENE_CHANNELS] = {rest_us, rest_us, rest_us};
        expected_us[modest] = needed_us;
        check_quotas(s, expected_us);
        CHECK_EQUAL(get_channel_stats(s, modest).deferred_count, 0);
        destroy_scene(s);
    }
}

static void a_cap_with_free_capacity_stretches_nothing_and_0_is_no_cap(void) {
    heed_object_id ids[POPULATION];
    scene* s = create_overloaded_scene(
        (heed_channel_def[]){make_weighted_channel_def(1), make_weighted_channel_def(100)}, 2, ids);
    const uint64_t caps_ns[] = {6600 * US, 0, UINT64_MAX};
    for (size_t i = 0; i < COUNT_OF(caps_ns); i++) {
        CHECK_OK(heed_budget_set_shared_cap(s->budget, CAP_NS));
        measure_time_usage(s, 30);
        CHECK(get_channel_stats(s, 0).tick_count < POPULATION && get_channel_stats(s, 1).tick_count < POPULATION);
        CHECK_OK(heed_budget_set_shared_cap(s->budget, caps_ns[i]));
        measure_time_usage(s, 1);
        CHECK(get_channel_stats(s, 0).tick_count == POPULATION && get_channel_stats(s, 1).tick_count == POPULATION);
    }
    destroy_scene(s);
}

static void a_channel_without_a_weight_is_outside_the_cap(void) {
    heed_object_id ids[POPULATION];
    scene* s = create_overloaded_scene(
        (heed_channel_def[]){make_weighted_channel_def(1), make_weighted_channel_def(0), make_weighted_channel_def(1)},
        3, ids);
    check_quotas(s, (double[SCENE_CHANNELS]){600, 2000, 600});
    heed_channel_def joined = make_weighted_channel_def(2);
    CHECK_OK(heed_budget_set_channel(s->budget, 1, &joined));
    CHECK(measure_time_usage(s, 1).max_shared_ns <= CAP_NS + CAP_NS / 20);
    check_quotas(s, (double[SCENE_CHANNELS]){300, 600, 300});
    destroy_scene(s);
}

static void a_channels_own_cap_holds_and_frees_the_rest_of_its_quota(void) {
    heed_object_id ids[POPULATION];
    const heed_cap caps[] = {{.max_ticks = 20}, {.max_ns = 205 * US}};
    for (size_t i = 0; i < COUNT_OF(caps); i++) {
        heed_channel_def defs[] = {make_weighted_channel_def(5), make_weighted_channel_def(1)};
        defs[0].cap = caps[i];
        scene* s = create_overloaded_scene(defs, 2, ids);
        check_quotas(s, (double[SCENE_CHANNELS]){200, 1000});
        destroy_scene(s);
    }
}

static void a_paused_channel_leaves_its_quota_to_the_others(void) {
    heed_object_id ids[POPULATION];
    scene* s = create_overloaded_scene(
        (heed_channel_def[]){make_weighted_channel_def(2), make_weighted_channel_def(1), make_weighted_channel_def(1)},
        3, ids);
    check_quotas(s, (double[SCENE_CHANNELS]){600, 300, 300});
    CHECK_OK(heed_budget_set_paused(s->budget, 0, true));
    check_quotas(s, (double[SCENE_CHANNELS]){0, 600, 600});
    CHECK_OK(heed_budget_set_paused(s->budget, 0, false));
    CHECK(measure_time_usage(s, 1).max_shared_ns <= CAP_NS + CAP_NS / 20);
    check_quotas(s, (double[SCENE_CHANNELS]){600, 300, 300});
    destroy_scene(s);
}

static void floors_beyond_a_channels_quota_come_out_of_the_others(void) {
    heed_object_id ids[POPULATION];
    scene* s = create_overloaded_scene(
        (heed_channel_def[]){make_weighted_channel_def(1), make_weighted_channel_def(1), make_weighted_channel_def(1)},
        3, ids);
    CHECK_OK(heed_budget_set_floors(s->budget, 0, ids, 80, 0, HEED_FOREVER));
    check_quotas(s, (double[SCENE_CHANNELS]){800, 200, 200});
    CHECK_EQUAL(get_member_log(s, ids[0])->tick_count, s->frame);
    destroy_scene(s);
}

static void longest_waits_beyond_a_channels_quota_come_out_of_the_others(void) {
    heed_object_id ids[POPULATION];
    heed_channel_def defs[] = {make_weighted_channel_def(1), make_weighted_channel_def(3)};
    defs[0].tiers[0].rate.max_stretch = 5;
    scene* s = create_overloaded_scene(defs, 2, ids);
    measure_time_usage(s, 30);
    time_usage spent = measure_time_usage(s, 60);
    CHECK_NEAR(spent.channel_ns[0] / US, 800, 40);
    CHECK_NEAR(spent.channel_ns[1] / US, 400, 40);
    CHECK(spent.max_shared_ns <= CAP_NS + CAP_NS / 20);
    destroy_scene(s);
}

static void guarantees_beyond_the_whole_cap_win_and_the_stats_say_so(void) {
    heed_object_id ids[POPULATION];
    heed_channel_def defs[] = {make_weighted_channel_def(1), make_weighted_channel_def(1)};
    defs[1].tiers[0].rate.max_stretch = 20;
    scene* s = create_overloaded_scene(defs, 2, ids);
    CHECK_OK(heed_budget_set_floors(s->budget, 0, ids, 150, 0, HEED_FOREVER));
    measure_time_usage(s, 40);
    CHECK(get_channel_stats(s, 0).tick_count <= 151 && get_channel_stats(s, 0).over_cap_count > 0);
    for (uint32_t i = 0; i < POPULATION; i++) {
        CHECK(i >= 150 || get_member_log(s, ids[i])->tick_count == s->frame);
        CHECK(s->frame - s->logs[1][ids[i].slot].tick_frame < 20);
    }
    CHECK_NEAR(measure_time_usage(s, 40).channel_ns[1] / US, 100, 10);
    destroy_scene(s);
}

static void a_quota_of_less_than_a_tick_still_keeps_the_longest_wait(void) {
    heed_object_id ids[POPULATION];
    heed_channel_def defs[] = {make_weighted_channel_def(1000), make_weighted_channel_def(1000),
                               make_weighted_channel_def(1)};
    defs[2].tiers[0].rate.max_stretch = 80;
    scene* s = create_overloaded_scene(defs, 3, ids);
    check_quotas(s, (double[SCENE_CHANNELS]){550, 550, 100});
    for (uint32_t i = 0; i < POPULATION; i++) {
        CHECK(s->frame - s->logs[2][ids[i].slot].tick_frame < 80);
    }
    destroy_scene(s);
}

static void the_cap_needs_a_report_or_a_guess(void) {
    heed_object_id ids[POPULATION];
    heed_channel_def defs[] = {make_weighted_channel_def(1), make_weighted_channel_def(1)};
    scene* s = create_overloaded_scene(defs, 2, ids);
    step_frames(s, 3);
    CHECK(get_channel_stats(s, 0).tick_count == POPULATION && get_channel_stats(s, 1).tick_count == POPULATION);
    destroy_scene(s);
    defs[0].tick_cost_ns = TICK_NS[0];
    defs[1].tick_cost_ns = TICK_NS[1];
    s = create_overloaded_scene(defs, 2, ids);
    step_frame(s);
    CHECK_NEAR(get_channel_stats(s, 0).tick_count, 60, 2);
    CHECK_NEAR(get_channel_stats(s, 1).tick_count, 120, 3);
    destroy_scene(s);
}

// ---- Whole ticks and sets ----

/// Three channels that go by guesses. Channel `odd` has its own weight and cost, and the others' ticks take 4 µs.
static scene* create_scene_with_odd_channel(uint32_t odd, uint32_t weight, uint64_t tick_ns,
                                            heed_object_id ids[POPULATION]) {
    heed_channel_def defs[3];
    for (uint32_t i = 0; i < 3; i++) {
        defs[i] = make_weighted_channel_def(i == odd ? weight : 10);
        defs[i].tick_cost_ns = i == odd ? tick_ns : 4 * US;
    }
    return create_overloaded_scene(defs, 3, ids);
}

/// Checks that every frame fills the cap and keeps within it, and that the other two channels fare alike. Returns the
/// odd channel's mean microseconds in a frame.
static double measure_odd_channel_usage(scene* s, uint32_t odd, uint32_t frames) {
    double spent_us[3] = {0};
    for (uint32_t frame = 0; frame < frames; frame++) {
        step_frame(s);
        uint64_t sum_ns = 0;
        for (uint32_t i = 0; i < 3; i++) {
            uint64_t work_ns = get_channel_stats(s, i).tick_count * get_channel_def(s, i).tick_cost_ns;
            spent_us[i] += (double)work_ns / US / frames;
            sum_ns += work_ns;
            CHECK_EQUAL(get_channel_stats(s, i).over_cap_count, 0);
        }
        CHECK(sum_ns <= CAP_NS && sum_ns > CAP_NS - 4 * US);
    }
    CHECK_NEAR(spent_us[(odd + 1) % 3], spent_us[(odd + 2) % 3], 5);
    return spent_us[odd];
}

/// So few are awake in the channel that their longest waits ask for next to nothing.
static void set_member_limit(scene* s, uint32_t channel, uint32_t max_members) {
    heed_channel_def def = get_channel_def(s, channel);
    def.tiers[0].max_members = max_members;
    def.tiers[1].rate = heed_off();
    CHECK_OK(heed_budget_set_channel(s->budget, channel, &def));
}

static void a_quota_of_less_than_a_tick_accumulates_credit(void) {
    heed_object_id ids[POPULATION];
    for (uint32_t odd = 0; odd < 3; odd++) {
        scene* s = create_scene_with_odd_channel(odd, 4, 900 * US, ids);
        set_member_limit(s, odd, 2);
        CHECK_NEAR(measure_odd_channel_usage(s, odd, 180), 200, 10);
        destroy_scene(s);
    }
}

static void the_fraction_of_a_tick_in_a_quota_accumulates_credit(void) {
    heed_object_id ids[POPULATION];
    for (uint32_t odd = 0; odd < 3; odd++) {
        scene* s = create_scene_with_odd_channel(odd, 10, 250 * US, ids);
        set_member_limit(s, odd, 4);
        CHECK_NEAR(measure_odd_channel_usage(s, odd, 180), 400, 10);
        destroy_scene(s);
    }
}

static void a_quota_of_less_than_a_set_accumulates_credit(void) {
    heed_object_id ids[POPULATION];
    for (uint32_t odd = 0; odd < 3; odd++) {
        scene* s = create_scene_with_odd_channel(odd, 4, 100 * US, ids);
        set_member_limit(s, odd, 7);
        CHECK_OK(heed_budget_set_leaders_masked(s->budget, ids + 1, 6, ids[0], 1u << odd));
        CHECK_NEAR(measure_odd_channel_usage(s, odd, 180), 200, 10);
        destroy_scene(s);
    }
}

static void a_quota_that_nothing_fits_goes_to_the_others_in_any_order(void) {
    heed_object_id ids[POPULATION];
    for (uint32_t odd = 0; odd < 3; odd++) {
        scene* s = create_scene_with_odd_channel(odd, 40, 200 * US, ids);
        set_member_limit(s, odd, 7);
        CHECK_OK(heed_budget_set_leaders_masked(s->budget, ids + 1, 6, ids[0], 1u << odd));
        CHECK_NEAR(measure_odd_channel_usage(s, odd, 60), 0, 0);
        destroy_scene(s);
    }
}

static void the_last_channels_unused_quota_goes_back_by_weight_at_once(void) {
    heed_object_id ids[POPULATION];
    scene* s = create_scene_with_odd_channel(2, 40, 2000 * US, ids);
    set_member_limit(s, 2, 2);
    step_frame(s);
    CHECK(get_channel_stats(s, 0).tick_count == 150 && get_channel_stats(s, 1).tick_count == 150 &&
          get_channel_stats(s, 2).tick_count == 0);
    CHECK(get_channel_stats(s, 0).deferred_count == POPULATION - 150 && get_channel_stats(s, 0).over_cap_count == 0);
    destroy_scene(s);
}

static void channels_whose_ticks_never_fit_together_take_turns_by_weight(void) {
    heed_object_id ids[POPULATION];
    for (uint32_t light = 0; light < 2; light++) {
        heed_channel_def defs[] = {make_weighted_channel_def(light == 0 ? 1 : 9),
                                   make_weighted_channel_def(light == 0 ? 9 : 1)};
        defs[0].tick_cost_ns = defs[1].tick_cost_ns = 1100 * US;
        scene* s = create_overloaded_scene(defs, 2, ids);
        set_member_limit(s, 0, 2);
        set_member_limit(s, 1, 2);
        uint32_t light_count = 0;
        for (uint32_t frame = 0; frame < 200; frame++) {
            step_frame(s);
            CHECK_EQUAL(get_channel_stats(s, 0).tick_count + get_channel_stats(s, 1).tick_count, 1);
            light_count += get_channel_stats(s, light).tick_count;
        }
        CHECK_NEAR(light_count, 20, 3);
        destroy_scene(s);
    }
}

int main(void) {
    RUN(channels_share_the_cap_by_weight);
    RUN(only_the_ratio_of_weights_matters);
    RUN(what_one_channel_does_not_need_goes_to_the_others);
    RUN(a_cap_with_free_capacity_stretches_nothing_and_0_is_no_cap);
    RUN(a_channel_without_a_weight_is_outside_the_cap);
    RUN(a_channels_own_cap_holds_and_frees_the_rest_of_its_quota);
    RUN(a_paused_channel_leaves_its_quota_to_the_others);
    RUN(floors_beyond_a_channels_quota_come_out_of_the_others);
    RUN(longest_waits_beyond_a_channels_quota_come_out_of_the_others);
    RUN(guarantees_beyond_the_whole_cap_win_and_the_stats_say_so);
    RUN(a_quota_of_less_than_a_tick_still_keeps_the_longest_wait);
    RUN(the_cap_needs_a_report_or_a_guess);
    RUN(a_quota_of_less_than_a_tick_accumulates_credit);
    RUN(the_fraction_of_a_tick_in_a_quota_accumulates_credit);
    RUN(a_quota_of_less_than_a_set_accumulates_credit);
    RUN(a_quota_that_nothing_fits_goes_to_the_others_in_any_order);
    RUN(the_last_channels_unused_quota_goes_back_by_weight_at_once);
    RUN(channels_whose_ticks_never_fit_together_take_turns_by_weight);
}
