// A time cap under load: the town's agents all ask for all their work in every frame, and a third of it fits.
#include "game/crowd.h"
#include "harness/options.h"
#include "harness/report.h"
#include "suites/suites.h"

#include "heed/budget.h"

enum {
    AGENT_COUNT = 6000,
    OVERLOAD = 3,
    UNCAPPED_FRAMES = 100,
    CAPPED_FRAMES = 2000,
};

typedef struct overrun_fixture {
    crowd_state* crowd;
    heed_world* world;
    heed_budget* budget;
    /// The features are distributed evenly: all to one channel, or one to each.
    uint32_t channel_count;
} overrun_fixture;

static overrun_fixture make_overrun_fixture(const town_map* town, uint32_t channel_count) {
    overrun_fixture fixture = {.crowd = make_crowd(town, AGENT_COUNT), .channel_count = channel_count};
    heed_world_def world_def = heed_default_world_def();
    world_def.kernel = get_selected_kernel();
    require(heed_world_create(&world_def, &fixture.world));
    heed_budget_def budget_def = heed_default_budget_def();
    budget_def.world = fixture.world;
    require(heed_budget_create(&budget_def, &fixture.budget));
    heed_channel_def channel_def = heed_default_channel_def();
    channel_def.visible_tiers[0] = 0;
    for (uint32_t i = 0; i < channel_count; i++) {
        require(heed_budget_add_channel(fixture.budget, &channel_def, nullptr));
    }

    // With no bands, every agent is in band 0 at any position.
    heed_view view = heed_default_view();
    heed_view_id view_id;
    require(heed_world_add_view(fixture.world, &view, 0, &view_id));
    heed_object_def def = heed_default_object_def();
    for (uint32_t i = 0; i < AGENT_COUNT; i++) {
        heed_object_id id;
        def.user_data = i;
        require(heed_world_add_sphere(fixture.world, &def, fixture.crowd->bounds[i], &id));
        require(heed_budget_add_member(fixture.budget, id));
        for (feature_kind feature = 0; feature < FEATURE_COUNT; feature++) {
            set_tier(fixture.crowd, i, feature, 0);
        }
    }
    return fixture;
}

/// The ticks that a channel has run, and what they took by the wall clock.
typedef struct channel_work {
    uint32_t tick_count;
    double us;
} channel_work;

/// Adds to `total`, and returns what this frame's ticks took.
static double run_channel(overrun_fixture* fixture, uint32_t channel, channel_work* total) {
    uint32_t feature_count = FEATURE_COUNT / fixture->channel_count;
    heed_member_ticks ticks = heed_budget_get_ticks(fixture->budget, channel);
    double start = get_time_us();
    for (uint32_t i = 0; i < ticks.count; i++) {
        for (feature_kind feature = channel * feature_count; feature < (channel + 1) * feature_count; feature++) {
            run_feature(fixture->crowd, (uint32_t)ticks.items[i].user_data, feature,
                        (float)ticks.items[i].elapsed_ns * 1e-9f);
        }
    }
    double work_us = get_time_us() - start;
    require(heed_budget_report(fixture->budget, channel, (uint64_t)(work_us * 1000)));
    total->tick_count += ticks.count;
    total->us += work_us;
    return work_us;
}

/// Writes what each frame's ticks took. Returns what a tick of every agent would take at the mean cost of these.
static double run_frames(overrun_fixture* fixture, double* work_us, uint32_t count) {
    channel_work totals[FEATURE_COUNT] = {0};
    for (uint32_t frame = 0; frame < count; frame++) {
        require(heed_world_update(fixture->world));
        require(heed_budget_update(fixture->budget, FRAME_NS));
        work_us[frame] = 0;
        for (uint32_t channel = 0; channel < fixture->channel_count; channel++) {
            work_us[frame] += run_channel(fixture, channel, &totals[channel]);
        }
    }
    double demand_us = 0;
    for (uint32_t channel = 0; channel < fixture->channel_count; channel++) {
        demand_us += totals[channel].us / totals[channel].tick_count * AGENT_COUNT;
    }
    return demand_us;
}

static void measure_overrun(const char* name, uint32_t channel_count,
                            void (*set_cap)(overrun_fixture* fixture, uint64_t ns)) {
    town_map* town = make_town();
    overrun_fixture fixture = make_overrun_fixture(town, channel_count);
    double* work_us = allocate_zeroed(CAPPED_FRAMES, sizeof *work_us);

    run_frames(&fixture, work_us, UNCAPPED_FRAMES);
    double cap_us = compute_percentile(work_us, UNCAPPED_FRAMES, 0.5) / OVERLOAD;
    set_cap(&fixture, (uint64_t)(cap_us * 1000));

    double demand_us = run_frames(&fixture, work_us, CAPPED_FRAMES);
    double total_us = 0;
    for (uint32_t i = 0; i < CAPPED_FRAMES; i++) {
        total_us += work_us[i];
    }
    report_figure(cap_us, "%s.cap_us", name);
    report_figure(demand_us / cap_us, "%s.demand", name);
    report_figure(total_us / CAPPED_FRAMES / cap_us, "%s.mean", name);
    report_figure(compute_percentile(work_us, CAPPED_FRAMES, 0.99) / cap_us, "%s.p99", name);
    report_figure(compute_percentile(work_us, CAPPED_FRAMES, 1) / cap_us, "%s.worst", name);

    free(work_us);
    heed_budget_destroy(fixture.budget);
    heed_world_destroy(fixture.world);
    free_crowd(fixture.crowd);
    free(town);
}

static void set_own_cap(overrun_fixture* fixture, uint64_t ns) {
    heed_channel_def def = heed_default_channel_def();
    require(heed_budget_get_channel(fixture->budget, 0, &def));
    def.cap.max_ns = ns;
    require(heed_budget_set_channel(fixture->budget, 0, &def));
}

/// The weights are equal and the costs are not, so each channel is stretched by a different amount.
static void set_shared_cap(overrun_fixture* fixture, uint64_t ns) {
    for (uint32_t channel = 0; channel < fixture->channel_count; channel++) {
        heed_channel_def def = heed_default_channel_def();
        require(heed_budget_get_channel(fixture->budget, channel, &def));
        def.shared_cap_weight = 1;
        require(heed_budget_set_channel(fixture->budget, channel, &def));
    }
    require(heed_budget_set_shared_cap(fixture->budget, ns));
}

static void measure_own_cap(const char* name) {
    measure_overrun(name, 1, set_own_cap);
}

static void measure_shared_cap(const char* name) {
    measure_overrun(name, FEATURE_COUNT, set_shared_cap);
}

void run_overrun_suite(void) {
    run_if_selected("budget.overrun", measure_own_cap);
    run_if_selected("budget.shared_cap.overrun", measure_shared_cap);
}
