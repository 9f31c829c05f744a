// A channel's time cap when ticks cost different amounts in different tiers.
#include "budget/fixture.h"

enum {
    POPULATION = 1200,
    TIERS = 3
};

#define US UINT64_C(1000)
#define CAP_NS (1000 * US)

typedef enum report_mode {
    TOTALS,
    EACH_TIER,
    /// Tier 0 has a report of its own, and one more stands for the others.
    BEST_TIER_AND_THE_REST,
    EACH_TICK,
} report_mode;

typedef struct costed_scene {
    scene* scene;
    report_mode report_mode;
    uint64_t tick_ns[TIERS];
    /// Added to the next frame's first report.
    uint64_t stall_ns;
    heed_object_id ids[POPULATION];
} costed_scene;

static void init_costed_scene(costed_scene* c) {
    heed_channel_def def = make_band_channel_def();
    def.cap.max_ns = CAP_NS;
    for (uint32_t tier = 0; tier < TIERS; tier++) {
        def.tiers[tier].rate.max_stretch = HEED_MAX_STRETCH;
    }
    c->scene = create_scene_with_channel(def);
    add_member_row(c->scene, BEYOND, 0, POPULATION, c->ids);
}

/// The rest of the crowd sleeps.
static void set_mix(costed_scene* c, uint32_t close, uint32_t medium, uint32_t far) {
    for (uint32_t i = 0; i < POPULATION; i++) {
        float distance = i < close ? CLOSE : i < close + medium ? MEDIUM : i < close + medium + far ? FAR : BEYOND;
        move_member(c->scene, c->ids[i], distance);
    }
}

/// Returns what the frame's ticks cost.
static uint64_t run_and_report(costed_scene* c) {
    step_frame(c->scene);
    heed_budget* budget = c->scene->budget;
    heed_member_ticks ticks = heed_budget_get_ticks(budget, 0);
    uint64_t work_ns[TIERS] = {c->stall_ns};
    for (uint32_t i = 0; i < ticks.count; i++) {
        uint8_t tier = ticks.items[i].tier;
        work_ns[tier] += c->tick_ns[tier];
        if (c->report_mode == EACH_TICK) {
            CHECK_OK(heed_budget_report_tier(budget, 0, tier, c->tick_ns[tier] + (i == 0 ? c->stall_ns : 0)));
        }
    }
    if (c->report_mode == TOTALS) {
        CHECK_OK(heed_budget_report(budget, 0, work_ns[0] + work_ns[1] + work_ns[2]));
    } else if (c->report_mode == BEST_TIER_AND_THE_REST) {
        CHECK_OK(heed_budget_report(budget, 0, work_ns[1] + work_ns[2]));
        CHECK_OK(heed_budget_report_tier(budget, 0, 0, work_ns[0]));
    }
    for (uint32_t tier = 0; tier < TIERS && c->report_mode == EACH_TIER; tier++) {
        CHECK_OK(heed_budget_report_tier(budget, 0, tier, work_ns[tier]));
    }
    uint64_t total_ns = work_ns[0] + work_ns[1] + work_ns[2] - c->stall_ns;
    c->stall_ns = 0;
    return total_ns;
}

/// Counts the frames that spend over a fifth more or less than the cap.
typedef struct miss_counts {
    uint32_t over, under;
} miss_counts;

static miss_counts count_misses(costed_scene* c, uint32_t frames) {
    miss_counts measured = {0};
    for (uint32_t frame = 0; frame < frames; frame++) {
        uint64_t work_ns = run_and_report(c);
        measured.over += work_ns > CAP_NS + CAP_NS / 5;
        measured.under += work_ns < CAP_NS - CAP_NS / 5;
    }
    return measured;
}

/// Each mix asks for more than the cap.
static void check_cuts(report_mode kind, uint32_t allowed_misses) {
    const uint32_t mixes[][TIERS] = {{10, 100, 1000}, {200, 0, 0}, {0, 600, 0}, {30, 500, 500}, {0, 200, 1000}};
    costed_scene c = {.report_mode = kind, .tick_ns = {25 * US, 6 * US, 3 * US}};
    init_costed_scene(&c);
    set_mix(&c, 10, 100, 1000);
    count_misses(&c, 40);
    for (size_t cut = 1; cut < 2 * COUNT_OF(mixes); cut++) {
        const uint32_t* mix = mixes[cut % COUNT_OF(mixes)];
        set_mix(&c, mix[0], mix[1], mix[2]);
        miss_counts measured = count_misses(&c, 40);
        CHECK(measured.over <= allowed_misses && measured.under <= allowed_misses);
    }
    destroy_scene(c.scene);
}

static void with_reports_by_tier_the_cap_holds_through_every_cut(void) {
    check_cuts(EACH_TIER, 0);
}

static void reports_for_one_tier_add_up(void) {
    check_cuts(EACH_TICK, 0);
}

static void with_totals_alone_a_cut_costs_a_few_frames(void) {
    check_cuts(TOTALS, 3);
}

static void a_total_stands_for_the_tiers_without_a_report(void) {
    costed_scene c = {.report_mode = BEST_TIER_AND_THE_REST, .tick_ns = {40 * US, 4 * US, 4 * US}};
    init_costed_scene(&c);
    set_mix(&c, 10, 300, 800);
    count_misses(&c, 40);
    const uint32_t close_counts[] = {100, 0, 15};
    for (size_t i = 0; i < COUNT_OF(close_counts); i++) {
        set_mix(&c, close_counts[i], 300, 800);
        miss_counts measured = count_misses(&c, 20);
        CHECK(measured.over == 0 && measured.under == 0);
    }
    destroy_scene(c.scene);
}

static void totals_follow_a_mix_that_drifts(void) {
    costed_scene c = {.report_mode = TOTALS, .tick_ns = {30 * US, 2 * US, 2 * US}};
    init_costed_scene(&c);
    set_mix(&c, 0, 1100, 0);
    count_misses(&c, 30);
    uint32_t miss_count = 0;
    for (uint32_t frame = 0; frame < 240; frame++) {
        uint32_t phase = frame % 120;
        set_mix(&c, phase < 60 ? phase : 120 - phase, 1100, 0);
        miss_counts measured = count_misses(&c, 1);
        miss_count += measured.over + measured.under;
    }
    CHECK(miss_count <= 4);
    destroy_scene(c.scene);
}

static void one_outlier_is_a_spike_and_two_are_a_change(void) {
    for (uint32_t kind = TOTALS; kind <= EACH_TICK; kind++) {
        costed_scene c = {.report_mode = (report_mode)kind, .tick_ns = {5 * US, 5 * US, 5 * US}};
        init_costed_scene(&c);
        set_mix(&c, POPULATION, 0, 0);
        count_misses(&c, 40);
        c.stall_ns = 300 * MS;
        miss_counts measured = count_misses(&c, 20);
        CHECK(measured.over == 0 && measured.under == 0);
        c.tick_ns[0] = 100;
        run_and_report(&c);
        c.tick_ns[0] = 5 * US;
        measured = count_misses(&c, 20);
        CHECK(measured.over == 0 && measured.under == 0);
        c.tick_ns[0] = 50 * US;
        measured = count_misses(&c, 20);
        CHECK(measured.over == 2 && measured.under == 0);
        c.tick_ns[0] = 2 * US;
        measured = count_misses(&c, 20);
        CHECK(measured.over == 0 && measured.under == 2);
        destroy_scene(c.scene);
    }
}

static void the_stats_give_the_mean_cost_of_the_last_ticks(void) {
    costed_scene c = {.report_mode = EACH_TIER, .tick_ns = {9 * US, 3 * US, US}};
    init_costed_scene(&c);
    set_mix(&c, 10, 60, 0);
    count_misses(&c, 30);
    CHECK_NEAR(get_channel_stats(c.scene, 0).tick_cost_ns, (10 * 9000 + 30 * 3000) / 40.0, 200);
    set_mix(&c, 0, 60, 0);
    run_and_report(&c);
    CHECK_NEAR(get_channel_stats(c.scene, 0).tick_cost_ns, 3000, 150);
    destroy_scene(c.scene);
}

int main(void) {
    RUN(with_reports_by_tier_the_cap_holds_through_every_cut);
    RUN(reports_for_one_tier_add_up);
    RUN(with_totals_alone_a_cut_costs_a_few_frames);
    RUN(a_total_stands_for_the_tiers_without_a_report);
    RUN(totals_follow_a_mix_that_drifts);
    RUN(one_outlier_is_a_spike_and_two_are_a_change);
    RUN(the_stats_give_the_mean_cost_of_the_last_ticks);
}
